//! Cross-validation.

mod context;
mod examples;
mod spec;
mod tables;
