//! Reads a site, in steps: its settings, the listing of its files, the shared inputs, and each page.
//!
//! A step is given the keys of the earlier ones that it uses, and the world records what it reads.
//! That alone decides whether its previous result is reused.

use std::path::Path;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Findings};

use super::pages::{PageLoader, PageSteps};
use super::prepared::Prepared;
use super::{Tick, unreferenced};
use crate::config::{self, ReadFor, Settings};
use crate::render::highlight::Highlighter;
use crate::render::layout::{self, Layout};
use crate::site::{
    EMPTY_SITE, File, History, Listing, PageFilter, SharedInputs, Site, SpecCopies, mermaid,
};
use crate::world::{Key, Look, Step, World};

/// Which site to read.
pub struct SiteRequest {
    pub world: World,
    /// Replaces the site's own `base_url`.
    pub base_url: Option<String>,
    pub purpose: Purpose,
    /// Specs that are not written yet, and count as if they were.
    pub drafts: Vec<spec::Spec>,
    /// Keeps its grammars from one reading to the next. `None` if only findings are wanted.
    pub highlighter: Option<Arc<Highlighter>>,
}

/// What a site is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Check,
    /// Loading fails if the site might show what it means to withhold.
    Preview,
    /// Loading also fails if the site is empty, since building it would delete the published one.
    Build,
}

/// A site that has been read, with all that it takes to check and render any of its pages.
#[derive(Clone)]
pub struct LoadedSite {
    pub site: Site,
    pub prepared: Arc<Step<Prepared>>,
    pub layout: Arc<Layout>,
    /// See [`SiteRequest::highlighter`].
    pub(super) highlighter: Option<Arc<Highlighter>>,
    /// What is wrong outside the pages' text.
    pub findings: Findings,
    /// Stands for the whole site: if two keys are equal, so is every page.
    pub key: Key,
    /// Stands for what lies at each output path, and so for where any link leads.
    outputs_key: Key,
    /// Say which suspect files are left out. They are among the findings too.
    unreferenced: Vec<Diagnostic>,
    steps: Arc<Steps>,
}

/// The steps that a site was assembled from.
struct Steps {
    settings: Arc<Step<Option<Settings>>>,
    walk: Arc<Step<Listing>>,
    spec_copies: Arc<Step<Arc<SpecCopies>>>,
    listing: Arc<Step<Arc<Listing>>>,
    history: Arc<Step<Arc<History>>>,
    pages: PageSteps,
    /// Stands for every step but the pages.
    around_pages: Key,
}

/// The steps that come before any page is read.
struct FirstSteps {
    settings: Arc<Step<Option<Settings>>>,
    walk: Arc<Step<Listing>>,
    spec_copies: Arc<Step<Arc<SpecCopies>>>,
    listing: Arc<Step<Arc<Listing>>>,
    prepared: Arc<Step<Prepared>>,
}

impl SiteRequest {
    pub fn new(world: World, purpose: Purpose) -> Self {
        let highlighter = (purpose != Purpose::Check).then(Arc::default);
        Self { world, base_url: None, purpose, drafts: Vec::new(), highlighter }
    }

    fn first_steps(
        &self,
        world: &World,
        previous: Option<&LoadedSite>,
    ) -> Result<FirstSteps, Vec<Diagnostic>> {
        let old = previous.map(|previous| &*previous.steps);
        let file = config::file_in(world.root()).unwrap_or(config::OWN_FILE);
        let settings = world.step(old.map(|old| &old.settings), file, |world, faults| {
            let mut settings = config::read(world, file, ReadFor::ThisRun, faults)?;
            settings.config.base_url = self.base_url.clone().or(settings.config.base_url);
            Some(settings)
        });
        let Some(read) = &settings.value else { return Err(settings.faults.clone()) };
        let walk =
            world.step_keyed_by_value(old.map(|old| &old.walk), settings.key, |world, faults| {
                Listing::walk(world, read, faults)
            });
        let spec_copies =
            world.step_keyed_by_value(old.map(|old| &old.spec_copies), &walk.specs, |world, _| {
                Arc::new(walk.spec_copies(world))
            });
        let given = (settings.key, walk.key, spec_copies.key);
        let listing = world.step(old.map(|old| &old.listing), given, |world, faults| {
            Arc::new(walk.value.clone().sift(world, read, &spec_copies, faults))
        });
        let Listing { specs, lost_specs, templates, .. } = &*listing.value;
        let folders = listing.folders_with_settings(&read.config);
        let given = (settings.key, specs, lost_specs, templates, folders, spec_copies.key);
        let prepared = world.step(previous.map(|old| &old.prepared), given, |world, faults| {
            let (read, spec_copies) = (read.clone(), Arc::clone(&spec_copies.value));
            let inputs = SharedInputs::read(world, read, specs, &listing, spec_copies, faults);
            Prepared::new(inputs.with_specs(&self.drafts))
        });
        Ok(FirstSteps { settings, walk, spec_copies, listing, prepared })
    }

    /// Reads the settings and the specs, and no page. `None` if the settings are unreadable.
    pub(super) fn prepare(
        &self,
        previous: &LoadedSite,
        look: Look<'_>,
    ) -> Option<Arc<Step<Prepared>>> {
        Some(self.first_steps(&self.world.look(look), Some(previous)).ok()?.prepared)
    }

    /// Reads the site. The error holds why there is none, and is empty if `tick` said to stop.
    pub fn load(
        &self,
        previous: Option<&LoadedSite>,
        look: Look<'_>,
        tick: &Tick<'_>,
    ) -> Result<LoadedSite, Vec<Diagnostic>> {
        let world = &self.world.look(look);
        let old = previous.map(|previous| &*previous.steps);
        let FirstSteps { settings, walk, spec_copies, listing, prepared } =
            self.first_steps(world, previous)?;
        let inputs = &prepared.inputs;
        let filter = world.step(None, (), |_, faults| PageFilter::new(inputs, faults));
        let faults =
            [&settings.faults, &walk.faults, &listing.faults, &prepared.faults, &filter.faults];
        let mut faults: Vec<_> = faults.into_iter().flatten().cloned().collect();
        let may_leak = |fault: &Diagnostic| config::may_leak(fault, &inputs.places);
        if self.purpose != Purpose::Check && faults.iter().any(may_leak) {
            return Err(faults);
        }

        let loader = PageLoader { world, prepared: &prepared, filter: &filter };
        let (pages, history) = rayon::join(
            || loader.read(&listing.pages, old.map(|old| &old.pages), tick),
            || {
                world.step(old.map(|old| &old.history), settings.key, |world, faults| {
                    Arc::new(History::read(world, inputs, faults))
                })
            },
        );
        faults.extend_from_slice(&history.faults);
        let steps = Arc::new(Steps {
            around_pages: Key::of([listing.key, prepared.key, filter.key, history.key]),
            pages: pages.ok_or_else(Vec::new)?,
            settings,
            walk,
            spec_copies,
            listing,
            history,
        });
        if let (Some(previous), Look::At(_)) = (previous, look)
            && let Some(mut site) = previous.with_edited_pages(&steps)
        {
            site.world = world.clone();
            let key = steps.key(previous.outputs_key);
            return Ok(LoadedSite { site, key, steps, ..previous.clone() });
        }

        // To see what refers to a suspect file takes every page, which a quick look does not wait for.
        let is_quick = |it: &&LoadedSite| {
            matches!(look, Look::At(_)) && it.steps.around_pages == steps.around_pages
        };
        let (listing, unreferenced) = match previous.filter(is_quick) {
            Some(previous) => (Arc::clone(&previous.site.listing), previous.unreferenced.clone()),
            None => without_unreferenced(&steps, &loader),
        };
        faults.extend_from_slice(&unreferenced);
        let site = assemble(&steps, &loader, listing, &mut faults);
        // A site that has moved may be one page of HTML.
        let is_home = |file: &File| file.path == "index.html";
        let is_empty = site.pages.is_empty() && !site.listing.files.iter().any(is_home);
        // If the folder or a spec cannot be read, that is the one fault to report.
        if is_empty && !steps.listing.lacks_content && inputs.unreadable.is_empty() {
            faults.push(empty_site(inputs));
        }
        if is_empty && self.purpose == Purpose::Build {
            return Err(faults);
        }
        let mut findings = prepared.findings.clone();
        findings.diagnostics.extend(faults);
        let layout = Arc::new(Layout::new(&site));
        let outputs_key = Key::of(&site.outputs);
        let (key, highlighter) = (steps.key(outputs_key), self.highlighter.clone());
        let prepared = Arc::clone(&prepared);
        Ok(LoadedSite {
            site,
            prepared,
            layout,
            highlighter,
            findings,
            key,
            outputs_key,
            unreferenced,
            steps,
        })
    }
}

/// The listing without the suspect files that nothing refers to, and the notes that say so.
fn without_unreferenced(steps: &Steps, loader: &PageLoader<'_>) -> (Arc<Listing>, Vec<Diagnostic>) {
    let (mut listing, mut notes) = (Arc::clone(&steps.listing.value), Vec::new());
    if listing.pages.iter().chain(&listing.files).any(|file| file.suspicion.is_some()) {
        let with_suspects = assemble(steps, loader, listing, &mut Vec::new());
        let templates = &loader.prepared.templates;
        listing = Arc::new(unreferenced::leave_out(with_suspects, templates, &mut notes));
    }
    (listing, notes)
}

/// Relates the pages of a listing to each other.
fn assemble(
    steps: &Steps,
    loader: &PageLoader<'_>,
    listing: Arc<Listing>,
    faults: &mut Vec<Diagnostic>,
) -> Site {
    let Prepared { inputs, spec_files, .. } = &loader.prepared.value;
    let mut generated: Vec<String> = (layout::files(&inputs.config).map(str::to_owned))
        .chain(inputs.theme.assets.keys().cloned())
        .chain(spec_files.iter().map(|(path, _)| path.clone()))
        .collect();
    let pages = loader.published(&steps.pages, &listing, faults);
    if pages.iter().any(|page| page.has_diagram) || mermaid::is_in_templates(&inputs.theme) {
        generated.extend(mermaid::paths());
    }
    let (inputs, history) = (Arc::clone(inputs), Arc::clone(&steps.history.value));
    Site::assemble(loader.world.clone(), inputs, listing, pages, &generated, history, faults)
}

fn empty_site(inputs: &SharedInputs) -> Diagnostic {
    let message = format!("`{}` has no page to publish", inputs.config.content_folder());
    Diagnostic::new(&EMPTY_SITE, inputs.places.get("content"), message)
        .help("add an `index.md`, or see why the pages are missing or left out")
}

impl LoadedSite {
    /// The site of `steps`, if they differ from this one's only in the bodies of some pages. That
    /// spares a quick look from assembling the site again.
    fn with_edited_pages(&self, steps: &Steps) -> Option<Site> {
        if steps.around_pages != self.steps.around_pages {
            return None;
        }
        let mut site = self.site.clone();
        for (path, edited) in &steps.pages {
            if self.steps.pages.get(path)?.key == edited.key {
                continue;
            }
            let page = edited.value.as_ref().ok()?;
            let mut earlier = self.findings.diagnostics.iter();
            if !edited.faults.is_empty() || earlier.any(|old| old.span.path() == page.source.path) {
                return None;
            }
            site.replace_page(Arc::clone(page))?;
        }
        Some(site)
    }

    /// Whether a real path is that of a page's file, or of one that the page includes.
    pub(super) fn is_made_of(&self, index: usize, file: &Path) -> bool {
        self.steps.pages.get(&self.site.pages[index].path).is_some_and(|it| it.has_read(file))
    }

    /// Stands for the tree of a page, for the settings, and for where its links lead.
    pub(super) fn page_key(&self, index: usize) -> Key {
        let page = &self.site.pages[index];
        let tree = match page.generated {
            true => Key::of((self.prepared.key, &page.source.text)),
            false => self.steps.pages[&page.path].key,
        };
        Key::of((index, tree, self.steps.settings.key, self.outputs_key))
    }
}

impl Steps {
    /// The outputs count too, since stylesheets and scripts decide on some of the suspect files.
    fn key(&self, outputs_key: Key) -> Key {
        let pages = Key::of_unordered(self.pages.values().map(|page| page.key));
        Key::of((self.around_pages, pages, outputs_key))
    }
}
