//! The work on each page: its inventory, its checks and, if it is to be shown, its HTML.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Loaded, Tick};
use crate::check::{self, PageReport};
use crate::render::article;
use crate::render::expansion::Expansion;
use crate::render::highlight::Highlighter;
use crate::search::{self, PageInfo};
use crate::site::inventory::Inventory;
use crate::site::{Leads, Page};

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Only findings are wanted, so nothing is highlighted or indexed.
    Check,
    Publish(&'a Highlighter),
}

pub struct ExaminedPage {
    page: Arc<Page>,
    pub report: PageReport,
    /// The ids that its components and listings of tags add to its own.
    pub added_ids: Vec<String>,
    /// Empty if it was only checked, unless it has a template of the site's own.
    pub rendered: Arc<RenderedPage>,
    /// Whether it shows anything of other pages besides their addresses.
    shows_others: bool,
    /// Whether it shows anything of the specs, data or templates besides the values in its tree.
    has_components: bool,
}

#[derive(Default)]
pub struct RenderedPage {
    pub article: String,
    pub entry: Option<search::Entry>,
    /// What the entry holds of the site around the page.
    title: String,
    trail: Vec<String>,
    cluster: Option<String>,
}

pub struct Examined {
    pub loaded: Arc<Loaded>,
    /// In the order of the site's pages.
    pub pages: Vec<Arc<ExaminedPage>>,
}

impl Examined {
    /// `None` if `tick` said to stop.
    pub fn new(
        loaded: Arc<Loaded>,
        purpose: Purpose<'_>,
        previous: Option<&Self>,
        tick: &Tick<'_>,
    ) -> Option<Self> {
        let site = &loaded.site;
        let previous = previous.filter(|old| {
            old.loaded.tools.settings == loaded.tools.settings
                && old.loaded.site.published == site.published
        });
        let same_tools = previous.is_some_and(|old| Arc::ptr_eq(&old.loaded.tools, &loaded.tools));
        let examine = |index: usize| {
            let kept = previous.map(|old| &old.pages[index]).filter(|old| {
                let (info, then) = (loaded.info(index), &old.rendered);
                Arc::ptr_eq(&old.page, &site.pages[index])
                    && !old.shows_others
                    && (same_tools || !old.has_components)
                    && (info.title, info.trail) == (&then.title, &then.trail)
                    && info.cluster == then.cluster.as_deref()
            });
            match kept {
                Some(old) if same_tools => Arc::clone(old),
                // A spec has changed, which leaves this page's HTML as it was, but not its findings.
                Some(old) => {
                    let rendered = Arc::clone(&old.rendered);
                    Arc::new(ExaminedPage { rendered, ..loaded.examine(index, Purpose::Check) })
                }
                None => Arc::new(loaded.examine(index, purpose)),
            }
        };
        let count = site.pages.len();
        let pages = (0..count).into_par_iter().with_max_len(4);
        let pages = pages.map(|index| tick(count).then(|| examine(index)));
        Some(Self { pages: pages.collect::<Option<_>>()?, loaded })
    }

    /// The files of the search index, by output path.
    pub fn search_files(&self) -> Vec<(String, Vec<u8>)> {
        let entries: Vec<_> =
            self.pages.iter().filter_map(|page| page.rendered.entry.as_ref()).collect();
        let Loaded { site, tools, .. } = &*self.loaded;
        search::build(&entries, &tools.publications, &site.setup.config.search)
    }
}

impl Loaded {
    pub fn examine(&self, index: usize, purpose: Purpose<'_>) -> ExaminedPage {
        let page = &self.site.pages[index];
        let inventory = Inventory::of(&self.site, index);
        let expansion = Expansion::of(&self.site, index, &inventory.calls, &self.tools.templates);
        let mut report = check::page(inventory, &self.tools.clusters);
        let faults = page.document.diagnostics.iter().cloned().chain(expansion.diagnostics);
        report.findings.diagnostics.extend(faults);
        let has_references = report.links.iter().any(|it| matches!(it.leads, Leads::Reference(_)));
        let rendered = match purpose {
            // A template of the site's own is given the article, and may fail on what it holds.
            Purpose::Check if self.has_own_template(index) => {
                let article = article::render(&self.site, index, expansion.html, None);
                RenderedPage { article, ..RenderedPage::default() }
            }
            Purpose::Check => RenderedPage::default(),
            Purpose::Publish(highlighter) => self.render(index, expansion.html, highlighter),
        };
        ExaminedPage {
            page: Arc::clone(page),
            report,
            added_ids: expansion.ids,
            rendered: Arc::new(rendered),
            shows_others: expansion.lists_pages || has_references,
            has_components: expansion.has_components,
        }
    }

    fn render(
        &self,
        index: usize,
        expanded: Vec<String>,
        highlighter: &Highlighter,
    ) -> RenderedPage {
        let article = article::render(&self.site, index, expanded, Some(highlighter));
        let info = self.info(index);
        RenderedPage {
            entry: Some(search::extract(&info, &article)),
            article,
            title: info.title.to_owned(),
            trail: info.trail.to_vec(),
            cluster: info.cluster.map(str::to_owned),
        }
    }

    fn info(&self, index: usize) -> PageInfo<'_> {
        let (site, page) = (&self.site, &self.site.pages[index]);
        let front_matter = &page.document.front_matter;
        PageInfo {
            url: &page.url,
            title: site.title(index),
            cluster: page.clusters.spec(&site.setup).map(|spec| spec.id.as_str()),
            tags: site.tags.of_page(index),
            trail: site.nav.trail(index),
            front_matter,
        }
    }
}
