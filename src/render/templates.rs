//! Tera, with our filters and components.

pub static RULES: &[&crate::diagnostic::Rule] = &[];
