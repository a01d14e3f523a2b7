//! A cluster's facts.

pub static RULES: &[&crate::diagnostic::Rule] = &[];
