//! A static site generator for the user documentation of HPC clusters.
//!
//! The command line is the only supported interface. `docs/architecture.md` explains the stages.

mod check;
mod commands;
mod config;
mod console;
mod diagnostic;
mod escape;
mod files;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzz;
mod highlight;
mod hostlist;
mod html;
mod import;
mod markdown;
mod markup;
mod numeral;
mod output;
mod pipeline;
mod places;
mod published;
mod render;
mod report;
mod rules;
mod search;
#[cfg(test)]
mod seeded;
mod serve;
mod shell;
mod site;
mod slurm;
mod source;
mod spec;
mod suggest;
mod toml_file;
mod units;
mod url;
mod yaml;

#[doc(hidden)]
pub use commands::run;
