//! What a run leaves behind: the site in a folder, and the findings on the terminal.

pub mod console;
pub mod folder;
pub mod report;
