//! Cross-validation. Each check takes values and returns findings.

pub mod baseline;
pub mod context;
pub mod directives;
pub mod examples;
pub mod levels;
pub mod links;
pub mod mermaid;
pub mod script_text;
pub mod tables;
