//! The site with the last readable text of each spec that cannot be read now.
//!
//! A spec is unreadable for much of the time that it is being edited. Its tables are then shown from
//! this site, while the findings are those of the real one.

use std::path::PathBuf;
use std::sync::Arc;

use spec::Spec;

use crate::pipeline::{LoadedSite, SiteRequest};
use crate::site::{SharedInputs, Site};
use crate::world::{Look, Unsaved};

#[derive(Default)]
pub struct LastReadSpecs(Vec<LastRead>);

struct LastRead {
    shown: String,
    /// The real path and the text of its file, and of each that it takes entries from.
    files: Vec<(PathBuf, Arc<[u8]>)>,
    inputs: Arc<SharedInputs>,
}

impl LastReadSpecs {
    /// Records the specs that a site has read, and keeps only those of the others that it still has.
    pub fn note(&mut self, Site { inputs, listing, .. }: &Site) {
        self.0.retain(|last| inputs.unreadable.iter().any(|spec| spec.shown == last.shown));
        let file_of = |spec: &Spec| {
            let source = spec.places.source();
            let file = listing.specs.iter().find(|file| file.shown == source.path)?;
            Some((file.real.clone(), source.text.as_bytes().into()))
        };
        for spec in &inputs.specs {
            let lenders = spec.cluster.shared_with.keys().filter_map(|id| inputs.spec(id));
            let files = lenders.chain([spec]).filter_map(file_of).collect();
            let shown = spec.places.source().path.clone();
            self.0.push(LastRead { shown, files, inputs: Arc::clone(inputs) });
        }
    }

    /// The stand-in for a site, if it needs one and there is one. A spec has none once its new text
    /// hides something that the last one showed.
    pub fn stand_in(
        &self,
        request: &SiteRequest,
        Site { inputs, .. }: &Site,
        previous: Option<&LoadedSite>,
        look: Look<'_>,
    ) -> Option<Arc<LoadedSite>> {
        let is_needed = |last: &&LastRead| {
            inputs.unreadable.iter().any(|spec| spec.shown == last.shown)
                && !inputs.hides_more_than(&last.inputs)
        };
        let files: Unsaved =
            self.0.iter().filter(is_needed).flat_map(|it| it.files.clone()).collect();
        if files.is_empty() {
            return None;
        }
        let (world, highlighter) = (request.world.with_unsaved(files), request.highlighter.clone());
        let request = SiteRequest { highlighter, ..SiteRequest::new(world, request.purpose) };
        request.load(previous, look, &|_| true).ok().map(Arc::new)
    }
}
