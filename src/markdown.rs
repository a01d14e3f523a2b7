//! Parses a page into a tree with byte ranges.

pub static RULES: &[&crate::diagnostic::Rule] = &[];
