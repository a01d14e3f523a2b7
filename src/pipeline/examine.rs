//! The work on each page: its article, its checks and its entry in the search index.

use std::sync::Arc;

use base::diagnostic::Findings;
use base::source::Span;
use rayon::prelude::*;

use super::{Loaded, Tick};
use crate::check;
use crate::render::article::{self, Article};
use crate::render::highlight::Highlighter;
use crate::search::{self, PageInfo};
use crate::site::Page;

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Only findings are wanted, so code is not highlighted and nothing is indexed.
    Check,
    Publish(&'a Highlighter),
}

pub struct Study {
    page: Arc<Page>,
    /// The page's title, sections and cluster, which its search entry holds.
    placed: (String, Vec<String>, Option<String>),
    pub article: Arc<Article>,
    pub findings: Findings,
    pub doubts: Vec<check::examples::Doubt>,
    pub diagram: Option<Span>,
    pub entry: Option<Arc<search::Entry>>,
}

pub struct Examined {
    pub loaded: Arc<Loaded>,
    /// One for each page.
    pub studies: Vec<Arc<Study>>,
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
        let study = |index: usize| {
            let rendered = previous.map(|old| &old.studies[index]).filter(|old| {
                let (info, (title, trail, cluster)) = (loaded.info(index), &old.placed);
                Arc::ptr_eq(&old.page, &site.pages[index])
                    && !old.article.shows_others
                    && (same_tools || !old.article.has_components)
                    && (info.title, info.trail, info.cluster) == (title, trail, cluster.as_deref())
            });
            match rendered {
                Some(old) if same_tools => Arc::clone(old),
                // A spec has changed, which leaves this page's HTML as it was, but not its findings.
                Some(old) => {
                    Arc::new(loaded.check(index, Arc::clone(&old.article), old.entry.clone()))
                }
                None => Arc::new(loaded.study(index, purpose)),
            }
        };
        let count = site.pages.len();
        let studies = (0..count)
            .into_par_iter()
            .with_max_len(4)
            .map(|index| tick(count).then(|| study(index)));
        Some(Self { studies: studies.collect::<Option<_>>()?, loaded })
    }

    /// The files of the search index, by output path.
    pub fn search_files(&self) -> Vec<(String, Vec<u8>)> {
        let entries: Vec<_> =
            self.studies.iter().filter_map(|study| study.entry.as_deref()).collect();
        let Loaded { site, tools, .. } = &*self.loaded;
        search::build(&entries, &tools.publications, &site.setup.config.search)
    }
}

impl Loaded {
    pub fn study(&self, index: usize, purpose: Purpose<'_>) -> Study {
        let highlighter =
            if let Purpose::Publish(highlighter) = purpose { Some(highlighter) } else { None };
        let article = article::render(&self.site, index, &self.tools.templates, highlighter);
        let entry =
            highlighter.map(|_| Arc::new(search::extract(&self.info(index), &article.html)));
        self.check(index, Arc::new(article), entry)
    }

    fn check(
        &self,
        index: usize,
        article: Arc<Article>,
        entry: Option<Arc<search::Entry>>,
    ) -> Study {
        let (page, info) = (&self.site.pages[index], self.info(index));
        let check::examples::Checked { mut findings, doubts } =
            check::examples::check(page, &self.tools.clusters);
        findings.merge(check::tables::check(page, &self.tools.clusters));
        findings
            .diagnostics
            .extend(page.document.diagnostics.iter().chain(&article.diagnostics).cloned());
        Study {
            page: Arc::clone(page),
            placed: (info.title.to_owned(), info.trail.to_vec(), info.cluster.map(str::to_owned)),
            diagram: check::mermaid::diagram_in(page),
            article,
            findings,
            doubts,
            entry,
        }
    }

    fn info(&self, index: usize) -> PageInfo<'_> {
        let (site, page) = (&self.site, &self.site.pages[index]);
        let front_matter = &page.document.front_matter;
        PageInfo {
            url: &page.url,
            title: site.title(index),
            cluster: site.setup.cluster_of(&page.path, front_matter).map(|spec| spec.id.as_str()),
            tags: site.tags.of_page(index),
            trail: site.nav.trail(index),
            front_matter,
        }
    }
}
