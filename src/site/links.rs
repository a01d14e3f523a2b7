//! Where a link in a page leads.

use std::sync::Arc;

use base::source::Span;
use base::{paths, url};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use unicode_normalization::UnicodeNormalization;

use super::{Page, Site, Target};
use crate::markdown::{AnchorKind, LinkKind};

/// A link as it was met while a page was rendered, kept for the link check.
pub struct Link {
    pub typed: String,
    pub kind: LinkKind,
    pub at: Span,
    pub leads: Leads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leads {
    To(Target),
    /// To another site, which is not checked.
    Elsewhere,
    Nowhere,
    /// `[text][id]`, to whichever page has that id.
    Reference {
        found: bool,
    },
}

impl Site {
    /// What `typed`, in the page at index `from`, leads to, and the address to print for it.
    pub fn resolve(&self, from: usize, typed: &str, kind: LinkKind) -> (Leads, String) {
        let trimmed = typed.trim();
        let (path, suffix) = trimmed.split_at(trimmed.find(['#', '?']).unwrap_or(trimmed.len()));
        if url::is_external(trimmed) {
            return (Leads::Elsewhere, typed.to_owned());
        }
        if path.is_empty() {
            return (Leads::To(Target::Page(from)), typed.to_owned());
        }
        let page = &self.pages[from];
        let path = url::decode(path);
        let find = |path: &str| self.find(page, path, kind);
        // Some systems store `ü` in a file's name as two characters.
        let respelt =
            || [path.nfc().collect::<String>(), path.nfd().collect()].iter().find_map(|p| find(p));
        let Some((target, found)) = find(&path).or_else(|| (!path.is_ascii()).then(respelt)?)
        else {
            let leaves =
                path.starts_with('/') || paths::join(page.url.folder(), &path).starts_with("..");
            let shared =
                self.setup.config.urls.shared_host && leaves && url::page_stem(&path).is_none();
            return (if shared { Leads::Elsewhere } else { Leads::Nowhere }, typed.to_owned());
        };
        let href = match target {
            Target::Page(index) => page.url.href_to(self.pages[index].url.as_str()),
            _ if found.is_empty() || self.published.at(&found).is_some() => {
                page.url.href_to(&found)
            }
            _ => page.url.href_to(&format!("{found}/")),
        };
        (Leads::To(target), href + suffix)
    }

    /// Tries a path as that of a source file and as an address, in the order that MkDocs has them.
    fn find(&self, page: &Page, path: &str, kind: LinkKind) -> Option<(Target, String)> {
        let as_source = |path: String| match self.published.page_at(&path) {
            Some(index) => Some((Target::Page(index), path)),
            None => self
                .published
                .at(&path)
                .filter(|t| matches!(t, Target::File(_) | Target::Generated))
                .map(|t| (t, path)),
        };
        let as_address = |path: String| self.published.at_url(&path).map(|target| (target, path));
        if path.starts_with('/') {
            let inside = [self.setup.base.strip(path), Some(path.trim_start_matches('/'))];
            let mut inside = inside.into_iter().flatten().map(paths::normalise);
            return inside.find_map(|path| as_source(path.clone()).or_else(|| as_address(path)));
        }
        let by_address = || {
            let joined = paths::join(page.url.folder(), path);
            // A browser stops at the top of the host, however many `..` there are.
            let at_top = self.setup.base.path() == "/";
            let clamped = if at_top { joined.trim_start_matches("../") } else { &joined };
            as_address(if at_top && clamped == ".." { String::new() } else { clamped.to_owned() })
        };
        let by_source = || as_source(paths::join(paths::parent(&page.path), path));
        match kind {
            LinkKind::Link | LinkKind::Image => by_source().or_else(by_address),
            // MkDocs leaves raw HTML alone, so a source's path is a broken link there.
            LinkKind::Html if self.setup.is_mkdocs() => by_address(),
            LinkKind::Html => by_address().or_else(by_source),
        }
    }

    /// The address of a site-wide reference: to an anchor of that id if there is one, else to a
    /// heading, on the page itself if it has one.
    pub fn reference(&self, from: usize, id: &str) -> Option<String> {
        let references = self.references.get_or_init(|| References::new(&self.pages));
        let slug = || id.trim().to_lowercase().replace(' ', "-");
        let (id, places) =
            references.0.get_key_value(id).or_else(|| references.0.get_key_value(&slug()))?;
        let own = places.on_each_page.binary_search_by_key(&from, |(page, _)| *page).ok();
        let first = places.first_anchor.unwrap_or(0);
        let own = own.filter(|_| places.on_each_page[first].1 == AnchorKind::Heading);
        let (index, ref kind) = places.on_each_page[own.unwrap_or(first)];
        let id = if let AnchorKind::Target(Some(heading)) = kind { heading } else { id };
        let page = if index == from {
            String::new()
        } else {
            self.pages[from].url.href_to(self.pages[index].url.as_str())
        };
        Some(format!("{page}#{id}"))
    }

    /// Every id that a site-wide reference can name, in the order of the pages.
    pub fn reference_ids(&self) -> impl Iterator<Item = &str> {
        self.references.get_or_init(|| References::new(&self.pages)).0.keys().map(String::as_str)
    }
}

/// Where each id is that a site-wide reference can name.
pub(super) struct References(IndexMap<String, Places, FxBuildHasher>);

#[derive(Default)]
struct Places {
    /// Each page that has the id, in order, and what has it first there.
    on_each_page: Vec<(usize, AnchorKind)>,
    /// Which of those is the first to have it as an anchor, and not only as a heading.
    first_anchor: Option<usize>,
}

impl References {
    fn new(pages: &[Arc<Page>]) -> Self {
        let mut all: IndexMap<String, Places, FxBuildHasher> = IndexMap::default();
        for (index, page) in pages.iter().enumerate() {
            for anchor in page.shared_anchors() {
                let places = all.entry(anchor.id.clone()).or_default();
                if places.on_each_page.last().is_none_or(|(page, _)| *page != index) {
                    places.on_each_page.push((index, anchor.kind.clone()));
                }
                if anchor.kind != AnchorKind::Heading {
                    places.first_anchor.get_or_insert(places.on_each_page.len() - 1);
                }
            }
        }
        Self(all)
    }
}
