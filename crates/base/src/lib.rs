//! What every part of clusterdoc is built from: spans, findings, and values as people type them.
//!
//! This crate reads no file and prints nothing. It knows neither clusters nor pages.

pub mod diagnostic;
pub mod escape;
pub mod hostlist;
pub mod numeral;
pub mod paths;
pub mod places;
#[cfg(any(test, feature = "testing"))]
pub mod seeded;
pub mod shell;
pub mod source;
pub mod suggest;
pub mod text;
pub mod toml_file;
pub mod units;
pub mod url;
pub mod yaml;
