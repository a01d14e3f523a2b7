//! Which cluster a block is about.

pub static RULES: &[&crate::diagnostic::Rule] = &[];
