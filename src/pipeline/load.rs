//! Reads a site.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tick;
use crate::check::{self, context::Clusters};
use crate::config;
use crate::diagnostic::{Diagnostic, Findings};
use crate::files::{self, Root};
use crate::render::layout::{self, Layout};
use crate::render::templates::Templates;
use crate::render::{builder, view};
use crate::site::{File, History, Listing, Page, Setup, Site};
use crate::source::Source;
use crate::url::Url;

/// Which site to read.
pub struct Request {
    pub root: Root,
    /// Replaces the site's own `base_url`.
    pub base_url: Option<String>,
}

/// How much to read again.
#[derive(Clone, Copy)]
pub enum Look<'a> {
    Everywhere,
    /// Takes any page that is not among these real paths to be as it was.
    At(&'a FxHashSet<PathBuf>),
}

/// All that is made once from the setup, and then used for every page.
pub struct Tools {
    pub templates: Templates,
    pub clusters: Clusters,
    /// What is published for each spec besides its pages.
    pub spec_files: Vec<(String, Vec<u8>)>,
    pub fingerprint: u128,
    /// The settings alone, and whether they are those of an MkDocs site.
    pub settings: (String, bool),
    findings: Findings,
}

#[derive(Clone)]
pub struct Loaded {
    pub site: Site,
    pub tools: Arc<Tools>,
    pub layout: Arc<Layout>,
    /// What is wrong outside the pages' text.
    pub findings: Findings,
}

impl Request {
    /// Reads all but the pages. There is no setup if the settings cannot be read.
    pub fn setup(
        &self,
        known: Option<&Arc<Listing>>,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<(Setup, Arc<Listing>)> {
        let file = config::file_in(self.root.dir()).unwrap_or(config::OWN_FILE);
        let parsed = config::read(&self.root, file);
        faults.extend(parsed.diagnostics);
        let mut config = parsed.value?;
        config.base_url = self.base_url.clone().or(config.base_url);
        let read = || Arc::new(Listing::read(&self.root, &config, &parsed.places, faults));
        let listing = known.cloned().unwrap_or_else(read);
        Some((Setup::read(&self.root, config, parsed.places, &listing, faults), listing))
    }

    /// Reads the site. The error holds why there is none, and is empty if `tick` said to stop.
    pub fn load(
        &self,
        previous: Option<&Loaded>,
        look: Look<'_>,
        tick: &Tick<'_>,
    ) -> Result<Loaded, Vec<Diagnostic>> {
        let mut known_listing = None;
        if let (Some(previous), Look::At(paths)) = (previous, look) {
            if let Some(loaded) = previous.with_edited_pages(paths) {
                return Ok(loaded);
            }
            let listing = &previous.site.listing;
            let is_kept = |path: &PathBuf| {
                listing
                    .specs
                    .iter()
                    .chain(&listing.pages)
                    .any(|file| file.real == *path && is_plain(file))
            };
            known_listing = Some(listing).filter(|_| paths.iter().all(is_kept));
        }
        let mut faults = Vec::new();
        let Some((setup, listing)) = self.setup(known_listing, &mut faults) else {
            return Err(faults);
        };
        let (fingerprint, setup) = (setup.fingerprint(), Arc::new(setup));
        let tools = match previous.map(|previous| &previous.tools) {
            Some(tools) if tools.fingerprint == fingerprint => Arc::clone(tools),
            _ => Arc::new(Tools::new(&setup, fingerprint)),
        };
        let reader = Reader::new(&setup, &tools, previous, look);
        let known_history = previous.map(|previous| &previous.site.history);
        let (pages, history) = rayon::join(
            || reader.pages(&listing, tick),
            || match (known_history, look) {
                (Some(history), Look::At(_)) => Arc::clone(history),
                _ => History::read(&setup, known_history),
            },
        );
        let (pages, unread) = pages.ok_or_else(Vec::new)?;
        faults.extend(unread.into_iter().chain(history.diagnostics.iter().cloned()));

        let generated = (layout::FILES.iter().map(|path| (*path).to_owned()))
            .chain(setup.theme.assets.keys().cloned())
            .chain(tools.spec_files.iter().map(|(path, _)| path.clone()));
        let generated: Vec<String> = generated.collect();
        let site = Site::assemble(setup, listing, pages, &generated, history, &mut faults);
        let mut findings = tools.findings.clone();
        findings.diagnostics.extend(faults);
        Ok(Loaded { layout: Arc::new(Layout::new(&site)), site, tools, findings })
    }
}

/// Whether a file is still there, and has not become a link that the listing has to vouch for.
fn is_plain(file: &File) -> bool {
    file.real.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
}

impl Tools {
    fn new(setup: &Arc<Setup>, fingerprint: u128) -> Self {
        let ((templates, faults), (clusters, mut findings)) = rayon::join(
            || Templates::new(setup),
            || (Clusters::new(setup), check::spec::check(&setup.specs)),
        );
        findings.diagnostics.extend(faults.into_iter().chain(clusters.check_setting()));
        let spec_files = setup.specs.iter().flat_map(view::files).collect();
        let settings = (format!("{:?}", setup.config), setup.is_mkdocs());
        Self { templates, clusters, spec_files, fingerprint, settings, findings }
    }

    pub fn parse(
        &self,
        path: &str,
        source: Arc<Source>,
        generated: bool,
        setup: &Setup,
    ) -> Arc<Page> {
        let values = |at: &_, cluster: Option<&_>| self.templates.value(at, cluster);
        Arc::new(Page::parse(path, source, generated, setup, &values))
    }
}

impl Loaded {
    /// The site after a change to nothing but the body of some pages, at the cost of those alone.
    fn with_edited_pages(&self, paths: &FxHashSet<PathBuf>) -> Option<Self> {
        let mut site = self.site.clone();
        for path in paths {
            let file = self
                .site
                .listing
                .pages
                .iter()
                .find(|file| file.real.as_os_str() == path.as_os_str());
            let file = file.filter(|file| is_plain(file))?;
            let mut snippets = self.site.pages.iter().flat_map(|page| &page.snippets);
            if snippets.any(|(path, _)| files::normalise(path) == file.shown) {
                return None;
            }
            let source = files::read_text(&file.real, &file.shown).ok()?;
            site.replace_page(self.tools.parse(&file.path, source, false, &site.setup))?;
        }
        Some(Self {
            site,
            tools: Arc::clone(&self.tools),
            layout: Arc::clone(&self.layout),
            findings: self.findings.clone(),
        })
    }

    /// Whether both were read from the same text.
    pub fn is_same(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.site, &other.site);
        Arc::ptr_eq(&self.tools, &other.tools)
            && Arc::ptr_eq(&ours.history, &theirs.history)
            && ours.listing == theirs.listing
            && ours.pages.iter().map(Arc::as_ptr).eq(theirs.pages.iter().map(Arc::as_ptr))
    }
}

/// Reads pages, keeping the tree of any whose inputs have not changed.
struct Reader<'a> {
    setup: &'a Setup,
    tools: &'a Tools,
    look: Look<'a>,
    reusable: Option<&'a Loaded>,
    /// What each snippet of the previous pages holds now.
    snippets: FxHashMap<&'a str, Option<Arc<Source>>>,
}

impl<'a> Reader<'a> {
    fn new(
        setup: &'a Setup,
        tools: &'a Tools,
        previous: Option<&'a Loaded>,
        look: Look<'a>,
    ) -> Self {
        let reusable = previous.filter(|previous| {
            let (old, new) = (&previous.site.setup.config, &setup.config);
            (&old.markdown, old.urls.directories, &old.content)
                == (&new.markdown, new.urls.directories, &new.content)
        });
        let mut snippets = FxHashMap::default();
        for (path, _) in
            reusable.iter().flat_map(|old| &old.site.pages).flat_map(|page| &page.snippets)
        {
            snippets.entry(path.as_str()).or_insert_with(|| setup.root.read(path).ok());
        }
        Self { setup, tools, look, reusable, snippets }
    }

    fn pages(
        &self,
        listing: &Listing,
        tick: &Tick<'_>,
    ) -> Option<(Vec<Arc<Page>>, Vec<Diagnostic>)> {
        let read = |file: &File| {
            let mut faults = Vec::new();
            let is_touched = match self.look {
                Look::At(paths) => paths.contains(&file.real),
                Look::Everywhere => true,
            };
            let page = match self.previous(&file.path).filter(|page| !is_touched && !page.generated)
            {
                Some(page) => Arc::clone(page),
                None => self.page(&file.path, Page::text_of(file, &mut faults), false),
            };
            (page, faults)
        };
        let read =
            listing.pages.par_iter().map(|file| tick(listing.pages.len()).then(|| read(file)));
        let (mut pages, faults): (Vec<_>, Vec<_>) = read.collect::<Option<_>>()?;
        let generated = self.generated(&pages, listing);
        pages.extend(generated);
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        Some((pages, faults.into_iter().flatten().collect()))
    }

    /// The pages of each cluster that its author has not written.
    fn generated(&self, written: &[Arc<Page>], listing: &Listing) -> Vec<Arc<Page>> {
        let mut pages = Vec::new();
        for spec in &self.setup.specs {
            let texts = [
                ("index.md", Some(view::default_page(spec))),
                ("job-builder.md", builder::page(spec)),
            ];
            for (name, text) in texts {
                let path = files::join(&spec.folder, name);
                let url = Url::of_page(&path, self.setup.config.urls.directories);
                let output = url.output_path();
                let is_taken = written.iter().any(|page| page.url == url)
                    || listing.files.iter().any(|file| file.path == output);
                if let Some(text) = text.filter(|_| !is_taken) {
                    let shown = files::join(&self.setup.config.content_folder(), &path);
                    pages.push(self.page(&path, Source::new(shown, text), true));
                }
            }
        }
        pages
    }

    fn page(&self, path: &str, source: Arc<Source>, generated: bool) -> Arc<Page> {
        match self.previous(path) {
            Some(page) if page.generated == generated && page.source.text == source.text => {
                Arc::clone(page)
            }
            _ => self.tools.parse(path, source, generated, self.setup),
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
            (Some(then), Some(Some(now))) => then.text == now.text,
            (None, Some(None)) => page.document.diagnostics.is_empty(),
            _ => false,
        };
        let values_hold = !page.has_values || old.tools.fingerprint == self.tools.fingerprint;
        (page.path == path && values_hold && page.snippets.iter().all(is_same)).then_some(page)
    }
}
