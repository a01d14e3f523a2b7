//! Cross-validation. Each check takes values and returns findings.

pub mod baseline;
pub mod context;
pub mod directives;
pub mod examples;
pub mod levels;
pub mod links;
pub mod script_text;
pub mod scripts;
pub mod spec;
pub mod tables;
