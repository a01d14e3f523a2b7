//! The spec against itself.

pub static RULES: &[&crate::diagnostic::Rule] = &[];
