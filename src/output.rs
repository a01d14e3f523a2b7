//! What a run leaves behind: the site in a folder, and the findings on the terminal.

#![expect(clippy::disallowed_methods, reason = "what is written is no input of the site")]

pub mod atomic;
pub mod console;
pub mod folder;
pub mod patch;
pub mod report;
