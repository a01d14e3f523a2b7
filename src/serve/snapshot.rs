//! The site as the preview knows it at one moment.

use std::sync::{Arc, OnceLock};

use base::diagnostic::Diagnostic;
use base::url::Base;
use rustc_hash::FxHashMap;

use super::known::KnownFindings;
use crate::pipeline::{ExaminedSite, LoadedSite};

#[derive(Clone, Default)]
pub struct Snapshot {
    /// Changes whenever a page might. A browser that has seen another reloads.
    pub version: u64,
    /// Changes whenever anything here does.
    pub revision: u64,
    /// The latest site that could be read.
    pub loaded: Option<Arc<LoadedSite>>,
    /// Whether the files have changed since then, and cannot be read as they are.
    pub is_outdated: bool,
    /// What is shown in place of `loaded` while one of its specs cannot be read.
    pub stand_in: Option<Arc<LoadedSite>>,
    /// The latest site whose templates worked.
    pub last_good: Option<Arc<LoadedSite>>,
    /// The latest site that was checked in full.
    pub examined: Option<Arc<ExaminedSite>>,
    /// The search index of `examined`, made when it is first asked for.
    pub search: Arc<OnceLock<FxHashMap<String, Vec<u8>>>>,
    /// Whether all checks have run since the last change.
    pub is_settled: bool,
    /// Those that are not allowed. Until the site has settled, the ones in pages may be out of date.
    pub findings: Arc<[Diagnostic]>,
    /// Those that the site had at the start, once it has been checked.
    pub known: Option<Arc<KnownFindings>>,
}

impl Snapshot {
    /// The site whose pages a browser gets.
    pub fn shown(&self) -> Option<&Arc<LoadedSite>> {
        self.stand_in.as_ref().or(self.loaded.as_ref())
    }

    pub fn base(&self) -> Base {
        self.loaded.as_ref().map(|loaded| loaded.site.inputs.base.clone()).unwrap_or_default()
    }
}
