//! Reads and parses the pages of a site. Each is a step of its own.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::paths;
use base::source::Source;
use base::url::Url;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Tick;
use super::prepared::Prepared;
use crate::render::{builder, generated};
use crate::site::{
    File, Listing, Page, PageFilter, PageText, SPEC_PAGES, Withheld, left_out, missing_blog_pages,
};
use crate::world::{Step, World};

/// What came of each page's file, suspect ones included, by its path in the content folder.
pub type PageSteps = FxHashMap<String, Arc<Step<Result<Arc<Page>, Withheld>>>>;

pub struct PageLoader<'a> {
    pub world: &'a World,
    pub prepared: &'a Step<Prepared>,
    pub filter: &'a Step<PageFilter<'a>>,
}

impl PageLoader<'_> {
    /// Reads the pages that have files. `None` if `tick` said to stop.
    pub fn read(
        &self,
        files: &[File],
        previous: Option<&PageSteps>,
        tick: &Tick<'_>,
    ) -> Option<PageSteps> {
        // Only a page that prints a value depends on all the shared inputs, so that the others
        // outlive a change to a spec's figures.
        let world = self.world.offering(self.prepared.key);
        let read = |file: &File| {
            let previous = previous.and_then(|steps| steps.get(&file.path));
            let given = (self.prepared.key_for_parsing, self.filter.key, &file.path);
            world.step(previous, (given, file.real.as_os_str()), |world, faults| {
                // A page that cannot be read is empty, so that links to it still hold.
                let source = file.read(world, faults);
                let source = source.unwrap_or_else(|| Source::new(&file.shown, ""));
                let text = self.filter.page(world, &file.path, source, faults)?;
                Ok(self.prepared.parse(world, &file.path, text))
            })
        };
        files.par_iter().map(|it| tick(files.len()).then(|| (it.path.clone(), read(it)))).collect()
    }

    /// The pages that readers get of a listing, generated ones included, in the order of their paths.
    pub fn published(
        &self,
        steps: &PageSteps,
        listing: &Listing,
        faults: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<Page>> {
        let (mut pages, mut with_password) = (Vec::new(), Vec::new());
        for file in &listing.pages {
            let Some(step) = steps.get(&file.path) else { continue };
            faults.extend_from_slice(&step.faults);
            match &step.value {
                Ok(page) => pages.push(Arc::clone(page)),
                Err(Withheld::Password) => with_password.push(file.clone()),
                Err(Withheld::Draft | Withheld::Uncertain) => {}
            }
        }
        let help = "clusterdoc encrypts nothing: publish such a page behind a login";
        faults.extend(left_out(&with_password, "having a password").map(|note| note.help(help)));
        pages.extend(self.generated(listing));
        for (path, text) in missing_blog_pages(&self.prepared.inputs, &pages) {
            pages.push(self.parse_generated(&path, text));
        }
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        pages
    }

    /// The pages of each cluster that its author has not written.
    fn generated(&self, listing: &Listing) -> Vec<Arc<Page>> {
        let config = &self.prepared.inputs.config;
        let url_of = |path: &str| Url::of_page(path, config.urls.directories);
        let mut pages = Vec::new();
        for publication in self.prepared.publications.iter() {
            let spec = &publication.concealed;
            let texts: [&dyn Fn() -> Option<String>; SPEC_PAGES.len()] =
                [&|| Some(generated::default_page(publication)), &|| builder::page(spec)];
            let near = || listing.pages.iter().filter(|file| file.path.starts_with(&spec.folder));
            for (name, text) in SPEC_PAGES.into_iter().zip(texts) {
                let path = paths::join(&spec.folder, name);
                let url = url_of(&path);
                let output = url.output_path();
                let is_taken = near().any(|file| url_of(&file.path) == url)
                    || listing.files.iter().any(|file| file.path == output);
                if !is_taken && let Some(text) = text() {
                    pages.push(self.parse_generated(&path, text));
                }
            }
        }
        pages
    }

    fn parse_generated(&self, path: &str, text: String) -> Arc<Page> {
        let shown = paths::join(&self.prepared.inputs.config.content_folder(), path);
        self.prepared.parse(self.world, path, PageText::new(Source::new(shown, text), true))
    }
}
