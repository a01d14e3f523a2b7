//! Reads the pages of a site, keeping the tree of any whose inputs have not changed.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::paths;
use base::source::Source;
use base::url::Url;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::load::Tools;
use super::{Loaded, Look, Tick};
use crate::render::{builder, view};
use crate::site::{File, Listing, Page, PageClusters, PageText, Screen, Setup, Withheld, left_out};

/// What came of each page's file, by its path, and what was wrong on the way to its text.
pub type Written<'a> = FxHashMap<&'a str, (Result<Arc<Page>, Withheld>, Vec<Diagnostic>)>;

pub struct Reader<'a> {
    setup: &'a Setup,
    tools: &'a Tools,
    screen: Screen<'a>,
    look: Look<'a>,
    reusable: Option<&'a Loaded>,
    /// What each snippet of the previous pages holds now.
    snippets: FxHashMap<&'a str, Option<Arc<Source>>>,
}

impl<'a> Reader<'a> {
    pub fn new(
        setup: &'a Setup,
        tools: &'a Tools,
        screen: Screen<'a>,
        previous: Option<&'a Loaded>,
        look: Look<'a>,
    ) -> Self {
        let reusable = previous.filter(|previous| {
            let (old, new) = (&previous.site.setup.config, &setup.config);
            (&old.markdown, old.urls.directories, &old.content, &old.withhold)
                == (&new.markdown, new.urls.directories, &new.content, &new.withhold)
        });
        let mut snippets = FxHashMap::default();
        for (path, _) in
            reusable.iter().flat_map(|old| &old.site.pages).flat_map(|page| &page.snippets)
        {
            snippets.entry(path.as_str()).or_insert_with(|| setup.include(path).ok());
        }
        Self { setup, tools, screen, look, reusable, snippets }
    }

    /// Reads the pages that have files. `None` if `tick` said to stop.
    pub fn written<'l>(&self, listing: &'l Listing, tick: &Tick<'_>) -> Option<Written<'l>> {
        let read = |file: &'l File| {
            let mut faults = Vec::new();
            let may_differ = match self.look {
                Look::At(paths) => paths.contains(&file.real) || self.screen.has_settings(),
                Look::Everywhere => true,
            };
            let page = match self.previous(&file.path).filter(|page| !may_differ && !page.generated)
            {
                Some(page) => Ok(Arc::clone(page)),
                None => {
                    let source = Page::text_of(file, &mut faults);
                    let text = self.screen.page(&file.path, source, &mut faults);
                    text.map(|text| self.page(&file.path, text))
                }
            };
            (file.path.as_str(), (page, faults))
        };
        listing.pages.par_iter().map(|file| tick(listing.pages.len()).then(|| read(file))).collect()
    }

    /// The pages that readers get of a listing, generated ones included, in the order of their paths.
    pub fn listed(
        &self,
        written: &Written<'_>,
        listing: &Listing,
        faults: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<Page>> {
        let (mut pages, mut with_password) = (Vec::new(), Vec::new());
        for file in &listing.pages {
            let Some((page, found)) = written.get(file.path.as_str()) else { continue };
            faults.extend(found.iter().cloned());
            match page {
                Ok(page) => pages.push(Arc::clone(page)),
                Err(Withheld::Password) => with_password.push(file.clone()),
                Err(Withheld::Draft | Withheld::InDoubt) => {}
            }
        }
        let help = "clusterdoc encrypts nothing: publish such a page behind a login";
        faults.extend(left_out(&with_password, "having a password").map(|note| note.help(help)));
        pages.extend(self.generated(listing));
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        pages
    }

    /// The pages of each cluster that its author has not written.
    fn generated(&self, listing: &Listing) -> Vec<Arc<Page>> {
        let url_of = |path: &str| Url::of_page(path, self.setup.config.urls.directories);
        let mut pages = Vec::new();
        for publication in self.tools.publications.iter() {
            let spec = &publication.concealed;
            let texts: [(&str, &dyn Fn() -> Option<String>); 2] = [
                ("index.md", &|| Some(view::default_page(publication))),
                ("job-builder.md", &|| builder::page(spec)),
            ];
            let near = || listing.pages.iter().filter(|file| file.path.starts_with(&spec.folder));
            for (name, text) in texts {
                let path = paths::join(&spec.folder, name);
                let url = url_of(&path);
                let output = url.output_path();
                let is_taken = near().any(|file| url_of(&file.path) == url)
                    || listing.files.iter().any(|file| file.path == output);
                if !is_taken && let Some(text) = text() {
                    let shown = paths::join(&self.setup.config.content_folder(), &path);
                    pages.push(self.page(&path, PageText::new(Source::new(shown, text), true)));
                }
            }
        }
        pages
    }

    fn page(&self, path: &str, text: PageText) -> Arc<Page> {
        match self.previous(path) {
            Some(page) if page.is_made_from(&text) => Arc::clone(page),
            _ => self.tools.parse(path, text, self.setup),
        }
    }

    /// The previous tree of a page, if all of its inputs but its own text are known to be the same.
    fn previous(&self, path: &str) -> Option<&'a Arc<Page>> {
        let old = self.reusable?;
        let page = &old.site.pages[old.site.published.page_at(path)?];
        // Why a snippet could not be read may have changed, so that page is always read again.
        let is_same = |(path, then): &(String, Option<Arc<Source>>)| match (
            then,
            self.snippets.get(path.as_str()),
        ) {
            (Some(then), Some(Some(now))) => then.as_written() == now.as_written(),
            (None, Some(None)) => page.document.diagnostics.is_empty(),
            _ => false,
        };
        let values_hold = !page.has_values || old.tools.fingerprint == self.tools.fingerprint;
        let clusters = PageClusters::of(self.setup, path, &page.document.front_matter);
        (page.path == path
            && page.clusters == clusters
            && values_hold
            && page.snippets.iter().all(is_same))
        .then_some(page)
    }
}
