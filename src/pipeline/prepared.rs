//! What is made once from a site's shared inputs, and then serves every page.

use std::sync::Arc;

use base::diagnostic::Findings;
use spec::published::Publication;

use crate::check::clusters::Clusters;
use crate::render::generated;
use crate::render::templates::Templates;
use crate::site::{Page, PageText, SharedInputs};
use crate::world::{Key, World};

pub struct Prepared {
    pub inputs: Arc<SharedInputs>,
    /// See [`SharedInputs::key_for_parsing`].
    pub key_for_parsing: Key,
    pub templates: Templates,
    pub clusters: Clusters,
    /// One for each spec.
    pub publications: Arc<[Publication]>,
    /// The files that are published for the specs besides their pages, by output path.
    pub spec_files: Vec<(String, Vec<u8>)>,
    /// Those of the specs and the templates.
    pub findings: Findings,
}

impl Prepared {
    /// Compiles the templates and checks the specs.
    pub fn new(inputs: SharedInputs) -> Self {
        let inputs = Arc::new(inputs);
        let publications: Arc<[Publication]> = inputs.specs.iter().map(Publication::of).collect();
        let spec_files = publications.iter().flat_map(generated::files).collect();
        let ((templates, faults), (clusters, mut findings)) = rayon::join(
            || Templates::new(&inputs, Arc::clone(&publications)),
            || (Clusters::new(&inputs), spec::check::check(&inputs.specs)),
        );
        findings.diagnostics.extend(inputs.specs.iter().flat_map(jobs::check_settings));
        findings.diagnostics.extend(faults.into_iter().chain(clusters.check_setting()));
        let key_for_parsing = inputs.key_for_parsing();
        Self { inputs, key_for_parsing, templates, clusters, publications, spec_files, findings }
    }

    /// Parses a page. If that is a step, its world has to offer the key of `self`.
    pub fn parse(&self, world: &World, path: &str, text: PageText) -> Arc<Page> {
        let values = |at: &_, cluster: Option<&_>| {
            world.depend_on_offer();
            self.templates.value(at, cluster)
        };
        Arc::new(Page::parse(world, path, text, &self.inputs, &values))
    }
}
