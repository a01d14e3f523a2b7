//! Tables typed in pages.

pub static RULES: &[&crate::diagnostic::Rule] = &[];
