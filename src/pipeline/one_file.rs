//! The findings of one file, without the work on the pages that have no part in it.
//!
//! An editor needs them at each keystroke. The stages are those of `check`. What the other pages
//! add, such as the ids that a link may name, is taken from when they were last examined.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{ExaminedSite, LoadedSite, SiteRequest, SiteVerdict};
use crate::world::{Look, World, real_path_once_saved};

impl SiteRequest {
    /// The findings in the specs, for which no page is read. `None` if the settings are unreadable.
    pub fn verdict_on_specs(&self, previous: &LoadedSite, look: Look<'_>) -> Option<SiteVerdict> {
        let prepared = self.prepare(previous, look)?;
        let mut findings = prepared.findings.clone();
        findings.diagnostics.extend_from_slice(&prepared.faults);
        Some(SiteVerdict::new(findings, Some(&prepared.inputs)))
    }
}

impl LoadedSite {
    /// The index of the page whose file has this real path, or else of those that include it.
    pub fn pages_showing(&self, file: &Path) -> Vec<usize> {
        let listed = self.site.listing.pages.iter().filter(|page| page.real.as_os_str() == file);
        let own = Vec::from_iter(listed.filter_map(|page| self.site.outputs.page_at(&page.path)));
        let including = (0..self.site.pages.len()).filter(|&index| self.is_made_of(index, file));
        if own.is_empty() { including.collect() } else { own }
    }
}

impl ExaminedSite {
    /// Examines the pages that may have findings in a file, and those that are new. The others stay
    /// as `previous` has them, so the site is fit for no verdict but the one that comes with it.
    pub fn for_file(
        loaded: Arc<LoadedSite>,
        previous: Option<&Self>,
        file: &Path,
    ) -> (Self, SiteVerdict) {
        let site = &loaded.site;
        let earlier = |index: usize| {
            let Self { loaded, pages } = previous?;
            pages.get(loaded.site.outputs.page_at(&site.pages[index].path)?)
        };
        let shown = file.strip_prefix(site.world.root()).ok().and_then(Path::to_str);
        let is_in_file = |finding: &Diagnostic| Some(finding.span.path()) == shown;
        // The faults of a template show when some page is put into it.
        let is_template = site.listing.templates.iter().any(|it| it.real == file);
        let has_part = |index: usize| {
            loaded.is_made_of(index, file)
                || (is_template && index == 0)
                || earlier(index).is_none_or(|page| {
                    page.has_read(file) || page.report.findings.diagnostics.iter().any(is_in_file)
                })
        };
        let wanted = Vec::from_iter((0..site.pages.len()).map(has_part));
        let indexes = Vec::from_iter((0..wanted.len()).filter(|&index| wanted[index]));
        let fresh = indexes.into_par_iter().map(|it| (it, loaded.examine(it, earlier(it))));
        let mut fresh: FxHashMap<_, _> = fresh.collect();
        let pages = (0..wanted.len()).filter_map(|it| fresh.remove(&it).or(earlier(it).cloned()));
        let examined = Self { pages: pages.collect(), loaded };
        let verdict = examined.verdict_of(&|index| wanted[index], None);
        (examined, verdict)
    }
}

impl SiteVerdict {
    /// Leaves the findings in the files whose real paths are wanted.
    pub fn in_files(mut self, world: &World, is_wanted: impl Fn(&Path) -> bool) -> Self {
        let mut known: FxHashMap<String, PathBuf> = FxHashMap::default();
        self.findings.diagnostics.retain(|finding| {
            let real = known.entry(finding.span.path().to_owned());
            is_wanted(real.or_insert_with_key(|it| real_path_once_saved(&world.root().join(it))))
        });
        self
    }
}
