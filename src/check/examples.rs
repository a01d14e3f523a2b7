//! Job examples in pages.

pub static RULES: &[&crate::diagnostic::Rule] = &[];
