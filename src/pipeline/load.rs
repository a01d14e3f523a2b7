//! Reads a site.

use std::path::PathBuf;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Findings};
use base::paths;
use rustc_hash::FxHashSet;
use spec::published::Publication;

use super::pages::Reader;
use super::{Tick, referred};
use crate::check::clusters::Clusters;
use crate::config::{self, Lasting};
use crate::render::layout::{self, Layout};
use crate::render::templates::Templates;
use crate::render::view;
use crate::site::{EMPTY_SITE, File, History, Listing, Page, PageText, Screen, Setup, Site};
use crate::world::{self, Root};

/// Which site to read.
pub struct Request {
    pub root: Root,
    /// Replaces the site's own `base_url`.
    pub base_url: Option<String>,
    pub aim: Aim,
}

/// What a site is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// To work on one of its specs.
    Cluster,
    Check,
    /// To show it, so there is no site if it might show too much.
    Preview,
    /// To replace what is published, so there is none either if it is empty.
    Build,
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
    /// One for each spec.
    pub publications: Arc<[Publication]>,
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
    /// The site's listing, with the doubtful files that it does not refer to.
    found: Arc<Listing>,
}

impl Request {
    /// Reads all but the pages. There is no setup if the settings cannot be read.
    pub fn setup(
        &self,
        known: Option<&Arc<Listing>>,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<(Setup, Arc<Listing>)> {
        let file = config::file_in(self.root.dir()).unwrap_or(config::OWN_FILE);
        self.root.look_again();
        let parsed = config::read(&self.root, file, Lasting::ThisRun);
        faults.extend(parsed.diagnostics);
        let mut config = parsed.value?;
        config.base_url = self.base_url.clone().or(config.base_url);
        let read = || {
            let mut listing = Listing::read(&self.root, &config, &parsed.places, faults);
            if self.aim == Aim::Cluster {
                listing.specs.append(&mut listing.ignored_specs);
            }
            Arc::new(listing)
        };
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
            let listing = &previous.found;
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
        let Some((setup, found)) = self.setup(known_listing, &mut faults) else {
            return Err(faults);
        };
        let (fingerprint, setup) = (setup.fingerprint(), Arc::new(setup));
        let tools = match previous.map(|previous| &previous.tools) {
            Some(tools) if tools.fingerprint == fingerprint => Arc::clone(tools),
            _ => Arc::new(Tools::new(&setup, fingerprint)),
        };
        let screen = Screen::new(&setup, &found, &mut faults);
        let may_leak = |fault: &Diagnostic| config::may_leak(fault, &setup.places);
        if matches!(self.aim, Aim::Preview | Aim::Build) && faults.iter().any(may_leak) {
            return Err(faults);
        }
        let reader = Reader::new(&setup, &tools, screen, previous, look);
        let known_history = previous.map(|previous| &previous.site.history);
        let (pages, history) = rayon::join(
            || reader.written(&found, tick),
            || match (known_history, look) {
                (Some(history), Look::At(_)) => Arc::clone(history),
                _ => History::read(&setup, known_history),
            },
        );
        let written = pages.ok_or_else(Vec::new)?;
        faults.extend(history.diagnostics.iter().cloned());

        let generated = (layout::FILES.iter().map(|path| (*path).to_owned()))
            .chain(setup.theme.assets.keys().cloned())
            .chain(tools.spec_files.iter().map(|(path, _)| path.clone()));
        let generated: Vec<String> = generated.collect();
        let assemble = |listing: &Arc<Listing>, faults: &mut Vec<Diagnostic>| {
            let pages = reader.listed(&written, listing, faults);
            let (setup, listing) = (Arc::clone(&setup), Arc::clone(listing));
            Site::assemble(setup, listing, pages, &generated, Arc::clone(&history), faults)
        };
        let listing = if referred::has_doubts(&found) {
            let whole = assemble(&found, &mut Vec::new());
            Arc::new(referred::listing(whole, &tools.templates, &mut faults))
        } else {
            Arc::clone(&found)
        };
        let site = assemble(&listing, &mut faults);
        // A site that has moved may be one page of HTML.
        let is_home = |file: &File| file.path == "index.html";
        let is_empty = site.pages.is_empty() && !listing.files.iter().any(is_home);
        // If the folder or a spec cannot be read, that is the one fault to report.
        if is_empty && !found.lacks_content && setup.unreadable.is_empty() {
            faults.push(empty_site(&setup));
        }
        if is_empty && self.aim == Aim::Build {
            return Err(faults);
        }
        let mut findings = tools.findings.clone();
        findings.diagnostics.extend(faults);
        Ok(Loaded { layout: Arc::new(Layout::new(&site)), site, tools, findings, found })
    }
}

fn empty_site(setup: &Setup) -> Diagnostic {
    let message = format!("`{}` has no page to publish", setup.config.content_folder());
    Diagnostic::new(&EMPTY_SITE, setup.places.get("content"), message)
        .help("add an `index.md`, or see why the pages are missing or left out")
}

/// Whether a file is still there, and has not become a link that the listing has to vouch for.
fn is_plain(file: &File) -> bool {
    file.real.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
}

impl Tools {
    fn new(setup: &Arc<Setup>, fingerprint: u128) -> Self {
        let publications: Arc<[Publication]> = setup.specs.iter().map(Publication::of).collect();
        let spec_files = publications.iter().flat_map(view::files).collect();
        let ((templates, faults), (clusters, mut findings)) = rayon::join(
            || Templates::new(setup, Arc::clone(&publications)),
            || (Clusters::new(setup), spec::check::check(&setup.specs)),
        );
        findings.diagnostics.extend(setup.specs.iter().flat_map(jobs::check_settings));
        findings.diagnostics.extend(faults.into_iter().chain(clusters.check_setting()));
        let settings = (format!("{:?}", setup.config), setup.is_mkdocs());
        Self { templates, clusters, publications, spec_files, fingerprint, settings, findings }
    }

    pub fn parse(&self, path: &str, text: PageText, setup: &Setup) -> Arc<Page> {
        let values = |at: &_, cluster: Option<&_>| self.templates.value(at, cluster);
        Arc::new(Page::parse(path, text, setup, &values))
    }
}

impl Loaded {
    /// The site after a change to nothing but the body of some pages, at the cost of those alone.
    fn with_edited_pages(&self, paths: &FxHashSet<PathBuf>) -> Option<Self> {
        let mut site = self.site.clone();
        let mut faults = Vec::new();
        let screen = Screen::new(&self.site.setup, &self.site.listing, &mut Vec::new());
        for path in paths {
            let file = self
                .site
                .listing
                .pages
                .iter()
                .find(|file| file.real.as_os_str() == path.as_os_str());
            let file = file.filter(|file| is_plain(file))?;
            let mut snippets = self.site.pages.iter().flat_map(|page| &page.snippets);
            if snippets.any(|(path, _)| paths::normalise(path) == file.shown) {
                return None;
            }
            let source = world::read_text(&file.real, &file.shown).ok()?;
            let text = screen.page(&file.path, source, &mut faults).ok()?;
            let mut earlier = self.findings.diagnostics.iter();
            if !faults.is_empty() || earlier.any(|fault| fault.span.path() == file.shown) {
                return None;
            }
            site.replace_page(self.tools.parse(&file.path, text, &site.setup))?;
        }
        Some(Self {
            site,
            tools: Arc::clone(&self.tools),
            layout: Arc::clone(&self.layout),
            findings: self.findings.clone(),
            found: Arc::clone(&self.found),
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
