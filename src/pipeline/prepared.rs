//! What is made once from a site's setup, and then serves every page.

use std::sync::Arc;

use base::diagnostic::Findings;
use spec::published::Publication;

use crate::check::clusters::Clusters;
use crate::render::generated;
use crate::render::templates::Templates;
use crate::site::{Page, PageText, Setup};
use crate::world::{Key, World};

pub struct Prepared {
    pub setup: Arc<Setup>,
    /// See [`Setup::key_for_parsing`].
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
    pub fn new(setup: Setup) -> Self {
        let setup = Arc::new(setup);
        let publications: Arc<[Publication]> = setup.specs.iter().map(Publication::of).collect();
        let spec_files = publications.iter().flat_map(generated::files).collect();
        let ((templates, faults), (clusters, mut findings)) = rayon::join(
            || Templates::new(&setup, Arc::clone(&publications)),
            || (Clusters::new(&setup), spec::check::check(&setup.specs)),
        );
        findings.diagnostics.extend(setup.specs.iter().flat_map(jobs::check_settings));
        findings.diagnostics.extend(faults.into_iter().chain(clusters.check_setting()));
        let key_for_parsing = setup.key_for_parsing();
        Self { setup, key_for_parsing, templates, clusters, publications, spec_files, findings }
    }

    /// Parses a page. If that is a step, its world has to offer the key of `self`.
    pub fn parse(&self, world: &World, path: &str, text: PageText) -> Arc<Page> {
        let values = |at: &_, cluster: Option<&_>| {
            world.depend_on_offer();
            self.templates.value(at, cluster)
        };
        Arc::new(Page::parse(world, path, text, &self.setup, &values))
    }
}
