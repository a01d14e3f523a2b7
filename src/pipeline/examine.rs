//! The work on each page: its inventory, its checks and, if it is to be shown, its HTML.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use rayon::prelude::*;

use super::{LoadedSite, SiteRequest, Tick};
use crate::check::{self, PageReport};
use crate::kept::{self, BlockUse, KeptPage};
use crate::render::article;
use crate::render::expansion::Expansion;
use crate::search::{self, PageInfo};
use crate::site::Leads;
use crate::site::inventory::Inventory;
use crate::world::{Key, Look, Step};

pub struct ExaminedPage {
    pub report: PageReport,
    /// The ids that its components and listings of tags add to its own.
    pub added_ids: Vec<String>,
    /// Whether it lacks values or tables, and so perhaps ids, because a file could not be read.
    pub is_partial: bool,
    pub block_uses: Vec<BlockUse>,
    /// Empty if it was only checked, unless it has a template of the site's own.
    pub rendered: Arc<Step<RenderedPage>>,
}

#[derive(Default)]
pub struct RenderedPage {
    pub article: String,
    pub entry: Option<search::SearchEntry>,
}

pub struct ExaminedSite {
    pub loaded: Arc<LoadedSite>,
    /// In the order of the site's pages.
    pub pages: Vec<Arc<Step<ExaminedPage>>>,
}

impl ExaminedSite {
    /// `None` if `tick` said to stop.
    pub fn new(loaded: Arc<LoadedSite>, previous: Option<&Self>, tick: &Tick<'_>) -> Option<Self> {
        let examine = |index| loaded.examine(index, previous.and_then(|old| old.pages.get(index)));
        let count = loaded.site.pages.len();
        let pages = (0..count).into_par_iter().with_max_len(4);
        let pages = pages.map(|index| tick(count).then(|| examine(index)));
        Some(Self { pages: pages.collect::<Option<_>>()?, loaded })
    }

    /// Reads and examines a site that may be read once more, reusing what holds of `previous`.
    pub fn again(request: &SiteRequest, previous: Option<&Self>) -> Result<Self, Vec<Diagnostic>> {
        let loaded = request.load(previous.map(|it| &*it.loaded), Look::Everywhere, &|_| true)?;
        Self::new(loaded.into(), previous, &|_| true).ok_or_else(Vec::new)
    }

    /// A note with its fix for each table of the page at `index` that can become a kept block. They
    /// are worked out on request, and are in no verdict.
    pub fn typed_tables(&self, index: usize) -> Vec<Diagnostic> {
        kept::typed_tables(self.loaded.kept_page(index))
    }

    /// The files of the search index, by output path.
    pub fn search_files(&self) -> Vec<(String, Vec<u8>)> {
        let entries: Vec<_> =
            self.pages.iter().filter_map(|page| page.rendered.entry.as_ref()).collect();
        let LoadedSite { site, prepared, .. } = &*self.loaded;
        if !site.inputs.config.search.enabled {
            return Vec::new();
        }
        search::build(&entries, &prepared.publications, &site.inputs.config.search)
    }
}

impl LoadedSite {
    /// Examines the page at `index`, unless `previous` still holds.
    pub fn examine(
        &self,
        index: usize,
        previous: Option<&Arc<Step<ExaminedPage>>>,
    ) -> Arc<Step<ExaminedPage>> {
        let (site, prepared, info) = (&self.site, &self.prepared, self.info(index));
        let page_key = Key::of((self.page_key(index), info.title, info.trail, info.cluster));
        site.world.offering(self.key).step(previous, (page_key, prepared.key), |world, _| {
            let inventory = Inventory::of(site, index);
            let expansion = Expansion::of(site, index, &inventory.embeds, &prepared.templates);
            let (of_scripts, suspects) =
                check::examples::check_downloads(&inventory, site, world, &prepared.clusters);
            let (of_blocks, block_uses) = kept::check(self.kept_page(index), &inventory);
            let mut report = check::page(inventory, &prepared.clusters);
            kept::offer_conversions(self.kept_page(index), &mut report.findings.diagnostics);
            report.findings.diagnostics.extend(of_blocks);
            report.findings.merge(of_scripts);
            report.suspect_options.extend(suspects);
            let page = &site.pages[index];
            report.findings.diagnostics.extend(check::page_template::check(page, &site.inputs));
            let faults = page.document.diagnostics.iter().cloned();
            report.findings.diagnostics.extend(faults.chain(expansion.diagnostics));
            // A listing or a site-wide reference shows more of other pages than their addresses.
            let has_references =
                report.links.iter().any(|it| matches!(it.leads, Leads::Reference(_)));
            if has_references || expansion.lists_pages {
                world.depend_on_offer();
            }
            // A change to a spec may change the findings of any page, but the HTML of few.
            let given = Key::of((page_key, &expansion.html, has_references.then_some(self.key)));
            let rendered = site.world.step(previous.map(|old| &old.rendered), given, |_, _| {
                self.render(index, expansion.html)
            });
            let is_partial = expansion.is_partial || !page.unknown_values.is_empty();
            ExaminedPage { report, added_ids: expansion.ids, is_partial, block_uses, rendered }
        })
    }

    fn kept_page(&self, index: usize) -> KeptPage<'_> {
        let (site, prepared) = (&self.site, &self.prepared);
        let (templates, clusters) = (&prepared.templates, &prepared.clusters);
        KeptPage { site, index, templates, clusters, publications: &prepared.publications }
    }

    fn render(&self, index: usize, expanded: Vec<String>) -> RenderedPage {
        let highlighter = self.highlighter.as_deref();
        // `check` needs an article only for a template of the site's own. That may fail on what
        // the article says, and `check` has to report all that `build` would.
        if highlighter.is_none() && !self.has_own_template(index) {
            return RenderedPage::default();
        }
        let article = article::render(&self.site, index, expanded, highlighter);
        let is_shown = self.site.outputs.replacement(index).is_none();
        let is_indexed =
            is_shown && highlighter.is_some() && self.site.inputs.config.search.enabled;
        let entry = is_indexed.then(|| search::extract(&self.info(index), &article));
        RenderedPage { article, entry }
    }

    fn info(&self, index: usize) -> PageInfo<'_> {
        let (site, page) = (&self.site, &self.site.pages[index]);
        PageInfo {
            url: &page.url,
            title: site.title(index),
            cluster: page.clusters.spec(&site.inputs).map(|spec| spec.id.as_str()),
            tags: site.tags.of_page(index),
            trail: site.nav.trail(index),
            front_matter: &page.document.front_matter,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::Purpose;
    use crate::world::World;

    #[test]
    fn only_what_an_edit_can_change_is_rendered_again_and_check_renders_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let write = |path, text: &str| std::fs::write(folder.path().join(path), text).unwrap();
        let examine = |purpose, old: Option<&ExaminedSite>| {
            let request = SiteRequest::new(World::open(folder.path(), &[], &[]).unwrap(), purpose);
            ExaminedSite::again(&request, old).unwrap()
        };
        write("site.toml", "title = 'Docs'\ncontent = '.'\ndata.nodes = 'nodes.yml'\n");
        write("nodes.yml", "count: 4\n");
        write("a.md", "{{ data.nodes.count }} nodes\n");
        write("b.md", "[Nodes](a.md)\n");
        let checked = examine(Purpose::Check, None);
        assert!(checked.pages.iter().all(|page| page.rendered.article.is_empty()));

        let mut old = examine(Purpose::Preview, None);
        for (path, text, expected) in [
            ("b.md", "[The nodes](a.md)\n", [true, false]),
            ("nodes.yml", "count: 8\n", [false, true]),
            (".b.md.swp", "", [true, true]),
        ] {
            write(path, text);
            let new = examine(Purpose::Preview, Some(&old));
            let is_kept = |at: usize| Arc::ptr_eq(&old.pages[at].rendered, &new.pages[at].rendered);
            assert_eq!([0, 1].map(is_kept), expected, "{path}");
            old = new;
        }
    }
}
