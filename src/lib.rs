//! A static site generator for the user documentation of HPC clusters.
//!
//! The command line is the only supported interface. `docs/architecture.md` explains the stages.

mod check;
mod cli;
mod config;
mod csv_dialect;
mod draft;
mod fix;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzz;
mod kept;
mod lsp;
mod markdown;
mod output;
mod pipeline;
mod render;
mod search;
mod serve;
mod site;
mod watch;
mod world;

#[doc(hidden)]
pub use cli::run;
