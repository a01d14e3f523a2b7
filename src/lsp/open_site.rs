//! A site as the editor has it, and the quick check of one of its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use rustc_hash::FxHashSet;

use crate::pipeline::{ExaminedSite, LoadedSite, Purpose, SiteRequest, SiteVerdict};
use crate::world::{Look, World};

/// A clone costs little, and can try other texts without changing its original.
#[derive(Clone, Default)]
pub struct OpenSite {
    /// The latest that could be read. It serves completion while the settings are being mended.
    pub examined: Option<Arc<ExaminedSite>>,
    /// Why the site cannot be read now. Empty if it can.
    pub faults: Vec<Diagnostic>,
    /// The real paths that the editor has changed since the whole site was last checked.
    pub changed: FxHashSet<PathBuf>,
}

impl OpenSite {
    pub fn loaded(&self) -> Option<&LoadedSite> {
        self.examined.as_ref().map(|examined| &*examined.loaded)
    }

    /// The findings in the file at a real path, allowed ones included.
    pub fn check(&mut self, world: &World, file: &Path) -> Vec<Diagnostic> {
        let request = SiteRequest::new(world.clone(), Purpose::Check);
        self.changed.insert(file.to_owned());
        let verdict = self.of_spec(&request, file).unwrap_or_else(|| self.of_file(&request, file));
        verdict.in_files(world, |real| real == file).findings.diagnostics
    }

    /// A site that cannot be read may have been broken or mended anywhere.
    fn look(&self) -> Look<'_> {
        if self.faults.is_empty() { Look::At(&self.changed) } else { Look::Everywhere }
    }

    /// A spec is often invalid while it is typed, and every page would then be parsed again.
    fn of_spec(&self, request: &SiteRequest, file: &Path) -> Option<SiteVerdict> {
        let has_it = |it: &&LoadedSite| it.site.listing.specs.iter().any(|spec| spec.real == file);
        let loaded = self.loaded().filter(has_it)?;
        Some(request.verdict_on_specs(loaded, self.look())?.with_baseline(&loaded.site))
    }

    fn of_file(&mut self, request: &SiteRequest, file: &Path) -> SiteVerdict {
        match request.load(self.loaded(), self.look(), &|_| true) {
            Ok(loaded) => {
                let previous = self.examined.as_deref();
                let (examined, verdict) = ExaminedSite::for_file(loaded.into(), previous, file);
                let verdict = verdict.with_baseline(&examined.loaded.site);
                (self.examined, self.faults) = (Some(examined.into()), Vec::new());
                verdict
            }
            Err(faults) => {
                self.faults.clone_from(&faults);
                SiteVerdict::of_faults(faults)
            }
        }
    }
}
