//! The work on each page: its article, its checks and its entry in the search index.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Loaded, Tick};
use crate::check;
use crate::diagnostic::Findings;
use crate::highlight::Highlighter;
use crate::render::article::{self, Article};
use crate::search::{self, PageInfo};
use crate::site::Page;
use crate::source::Span;

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Only findings are wanted, so code is not highlighted and nothing is indexed.
    Check,
    Publish(&'a Highlighter),
}

pub struct Study {
    page: Arc<Page>,
    /// What the navigation said of the page, which its search entry holds.
    placed: (String, Vec<String>),
    pub article: Article,
    pub findings: Findings,
    pub diagram: Option<Span>,
    pub entry: Option<search::Entry>,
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
            Arc::ptr_eq(&old.loaded.tools, &loaded.tools)
                && old.loaded.site.published == site.published
        });
        let reusable = |index: usize| {
            let study = &previous?.studies[index];
            let (title, trail) = &study.placed;
            let is_same = Arc::ptr_eq(&study.page, &site.pages[index])
                && !study.article.shows_others
                && (title.as_str(), trail.as_slice()) == (site.title(index), site.nav.trail(index));
            is_same.then(|| Arc::clone(study))
        };
        let study =
            |index| reusable(index).unwrap_or_else(|| Arc::new(loaded.study(index, purpose)));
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
            self.studies.iter().filter_map(|study| study.entry.as_ref()).collect();
        let setup = &self.loaded.site.setup;
        search::build(&entries, &setup.specs, &setup.config.search)
    }
}

impl Loaded {
    pub fn study(&self, index: usize, purpose: Purpose<'_>) -> Study {
        let (site, tools) = (&self.site, &self.tools);
        let page = &site.pages[index];
        let highlighter =
            if let Purpose::Publish(highlighter) = purpose { Some(highlighter) } else { None };
        let article = article::render(site, index, &tools.templates, highlighter);
        let mut findings = check::examples::check(page, &tools.clusters);
        findings.merge(check::tables::check(page, &tools.clusters));
        findings
            .diagnostics
            .extend(page.document.diagnostics.iter().chain(&article.diagnostics).cloned());
        let front_matter = &page.document.front_matter;
        let info = PageInfo {
            url: &page.url,
            title: site.title(index),
            cluster: site.setup.cluster_of(&page.path, front_matter).map(|spec| spec.id.as_str()),
            tags: site.tags.of_page(index),
            trail: site.nav.trail(index),
            front_matter,
        };
        Study {
            page: Arc::clone(page),
            placed: (info.title.to_owned(), info.trail.to_vec()),
            entry: highlighter.map(|_| search::extract(&info, &article.html)),
            diagram: check::scripts::diagram_in(page),
            article,
            findings,
        }
    }
}
