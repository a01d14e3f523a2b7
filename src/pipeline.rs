//! The stages in their order: load, examine, judge, and then each file on demand.
//!
//! `check`, `build` and `serve` all go through these, so they cannot disagree. A stage may be given
//! its previous result, and reuses each [`Step`](crate::world::Step) of it whose inputs are the same.

mod examine;
mod files;
mod load;
mod one_file;
mod pages;
mod prepared;
pub mod rules;
mod unreferenced;
mod verdict;

pub use examine::{ExaminedPage, ExaminedSite};
pub use files::Content;
pub use load::{LoadedSite, Purpose, SiteRequest};
pub use verdict::SiteVerdict;

/// Called before the work on each page with the number of pages, and told whether to go on.
pub type Tick<'a> = dyn Fn(usize) -> bool + Sync + 'a;
