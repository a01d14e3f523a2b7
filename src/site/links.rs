//! Where a link in a page leads.

use std::sync::Arc;

use base::source::Span;
use base::{paths, url};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use unicode_normalization::UnicodeNormalization;

use super::page::UNKNOWN_VALUE;
use super::{Page, SPEC_PAGES, Site, Target};
use crate::markdown::{AnchorKind, LinkKind};

/// A link, image or site-wide reference that a page's author wrote.
pub struct Link {
    pub typed: String,
    pub kind: LinkKind,
    pub at: Span,
    pub leads: Leads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leads {
    To(Target),
    /// To another site, or to what a file that cannot be read decides on. It is not checked.
    Elsewhere,
    Nowhere,
    /// `[text][id]`, to whichever page has that id. Holds that page's index, if there is one.
    Reference(Option<usize>),
}

impl Link {
    /// A link in the page at index `from`.
    pub(super) fn new(site: &Site, from: usize, typed: &str, kind: LinkKind, at: &Span) -> Self {
        let (page, (path, _)) = (&site.pages[from], url::split_suffix(typed.trim()));
        let is_unknown =
            !page.unknown_values.is_empty() && url::decode(typed).contains(UNKNOWN_VALUE);
        let leads = if is_unknown {
            Leads::Elsewhere
        } else if url::is_external(typed.trim()) {
            site.by_own_address(path).unwrap_or(Leads::Elsewhere)
        } else if path.is_empty() {
            Leads::To(Target::Page(from))
        } else if let Some((target, _)) = site.find(page, path, kind) {
            Leads::To(target)
        } else {
            // On a host that the site shares, an address above its folder may be another site's.
            let path = url::decode(path);
            let leaves =
                path.starts_with('/') || paths::join(page.url.folder(), &path).starts_with("..");
            let is_shared =
                site.inputs.config.urls.shared_host && leaves && url::page_stem(&path).is_none();
            if is_shared || site.awaits(page, &path) { Leads::Elsewhere } else { Leads::Nowhere }
        };
        Self { typed: typed.to_owned(), kind, at: at.clone(), leads }
    }

    pub(super) fn reference(site: &Site, from: usize, id: &str, at: &Span) -> Self {
        let leads = match site.referent(from, id) {
            None if site.may_lack_id(id) => Leads::Elsewhere,
            found => Leads::Reference(found.map(|(page, _)| page)),
        };
        Self { typed: id.to_owned(), kind: LinkKind::Link, at: at.clone(), leads }
    }
}

impl Site {
    /// The address to print for a link in the page at index `from`.
    pub fn href(&self, from: usize, typed: &str, kind: LinkKind) -> String {
        let (page, (path, suffix)) = (&self.pages[from], url::split_suffix(typed.trim()));
        if path.is_empty() || url::is_external(typed.trim()) {
            return typed.to_owned();
        }
        let href = match self.find(page, path, kind) {
            None => return typed.to_owned(),
            Some((Target::Page(index), _)) => page.url.href_to(self.pages[index].url.as_str()),
            Some((_, found)) if found.is_empty() || self.outputs.at(&found).is_some() => {
                page.url.href_to(&found)
            }
            Some((_, folder)) => page.url.href_to(&format!("{folder}/")),
        };
        href + suffix
    }

    /// Where a whole address leads, if it is one of this site's.
    fn by_own_address(&self, address: &str) -> Option<Leads> {
        let base = &self.inputs.base;
        let host = base.origin()?.split_once("://")?.1;
        let (scheme, rest) = address.split_once("//")?;
        let (its_host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        if !["", "http:", "https:"].contains(&scheme) || !its_host.eq_ignore_ascii_case(host) {
            return None;
        }
        let path = paths::from_top(base.strip(&url::decode(path))?);
        let is_shared = self.inputs.config.urls.shared_host && base.path() == "/";
        let is_broken = !is_shared && !self.inputs.awaits(&path);
        self.outputs.at_url(&path).map(Leads::To).or(is_broken.then_some(Leads::Nowhere))
    }

    /// Whether the decoded path of a link may name what a spec that cannot be read would make.
    fn awaits(&self, page: &Page, path: &str) -> bool {
        let starts = [paths::parent(&page.path), page.url.folder()];
        match path.strip_prefix('/') {
            Some(rest) => self.inputs.awaits(self.inputs.base.strip(path).unwrap_or(rest)),
            None => starts.iter().any(|folder| self.inputs.awaits(&paths::join(folder, path))),
        }
    }

    /// Whether a spec that cannot be read may have given a page this id: in a page that it makes,
    /// or as a value in a heading.
    fn may_lack_id(&self, id: &str) -> bool {
        let [index, builder] = SPEC_PAGES;
        let is_written = |folder| {
            self.outputs.at_url(folder).is_some()
                || self.outputs.page_at(&paths::join(folder, index)).is_some()
        };
        let lacks_heading = |page: &Arc<Page>| {
            !page.unknown_values.is_empty()
                && page.document.headings.iter().any(|it| it.text.contains(UNKNOWN_VALUE))
        };
        let unread = &self.inputs.unreadable;
        !unread.is_empty()
            && (url::page_stem(builder) == Some(id)
                || unread.iter().any(|spec| !is_written(&spec.folder))
                || self.pages.iter().any(lacks_heading))
    }

    /// What the path of a link names, and its path from the top of the site.
    fn find(&self, page: &Page, path: &str, kind: LinkKind) -> Option<(Target, String)> {
        let path = url::decode(path);
        let find = |path: &str| self.find_as_spelt(page, path, kind);
        // Some systems store `ü` in a file's name as two characters.
        let respelt =
            || [path.nfc().collect::<String>(), path.nfd().collect()].iter().find_map(|p| find(p));
        find(&path).or_else(|| (!path.is_ascii()).then(respelt)?)
    }

    /// Tries a path as that of a source file and as an address, in the order that MkDocs has them.
    fn find_as_spelt(&self, page: &Page, path: &str, kind: LinkKind) -> Option<(Target, String)> {
        let as_source = |path: String| match self.outputs.page_at(&path) {
            Some(index) => Some((Target::Page(index), path)),
            None => self.file_at(path),
        };
        let as_address = |path: String| self.outputs.at_url(&path).map(|target| (target, path));
        if path.starts_with('/') {
            let inside = [self.inputs.base.strip(path), Some(path.trim_start_matches('/'))];
            let mut inside = inside.into_iter().flatten().map(paths::normalise);
            return inside.find_map(|path| as_source(path.clone()).or_else(|| as_address(path)));
        }
        let by_address = || {
            let joined = paths::join(page.url.folder(), path);
            // A browser stops at the top of the host, however many `..` there are.
            let at_top = self.inputs.base.path() == "/";
            let clamped = if at_top { joined.trim_start_matches("../") } else { &joined };
            as_address(if at_top && clamped == ".." { String::new() } else { clamped.to_owned() })
        };
        let by_source = || as_source(paths::join(paths::parent(&page.path), path));
        // In the list of `literate_nav`, a link may name a folder. It leads to its first page.
        let by_folder = || {
            let folder =
                self.inputs.nav_files.linked_folder(&self.inputs.config, &page.path, path)?;
            let inside = self.outputs.pages_in(&format!("{folder}/"), &self.pages);
            let is_own_index = |path: &str| url::is_index(path) && paths::parent(path) == folder;
            let first = inside.min_by_key(|&index| !is_own_index(&self.pages[index].path))?;
            as_source(self.pages[first].path.clone())
        };
        match kind {
            LinkKind::Link | LinkKind::Image => by_source().or_else(by_address).or_else(by_folder),
            // MkDocs leaves raw HTML alone, so a source's path is a broken link there.
            LinkKind::Html if self.inputs.is_mkdocs() => by_address(),
            LinkKind::Html => by_address().or_else(by_source),
        }
    }

    /// The file at a path in the content folder, and where it is published.
    fn file_at(&self, path: String) -> Option<(Target, String)> {
        let published = |path: String| match self.outputs.at(&path)? {
            target @ (Target::File(_) | Target::Generated) => Some((target, path)),
            Target::Page(_) | Target::Redirect(_) => None,
        };
        let moved = self.inputs.config.blog.iter().find_map(|blog| blog.attachment_path(&path));
        published(path).or_else(|| published(moved?))
    }

    /// The address to print for a site-wide reference in the page at index `from`.
    pub fn reference_href(&self, from: usize, id: &str) -> Option<String> {
        let (index, id) = self.referent(from, id)?;
        if index == from {
            return Some(format!("#{id}"));
        }
        Some(format!("{}#{id}", self.pages[from].url.href_to(self.pages[index].url.as_str())))
    }

    /// The page and id that a site-wide reference leads to. An anchor of that id wins over a
    /// heading, and a heading of the page itself over those of other pages.
    fn referent(&self, from: usize, id: &str) -> Option<(usize, &str)> {
        let all = self.references.get_or_init(|| references(&self.pages));
        let slug = || id.trim().to_lowercase().replace(' ', "-");
        let (id, holders) = all.get_key_value(id).or_else(|| all.get_key_value(&slug()))?;
        let first = holders.first_anchor.unwrap_or(0);
        let chosen = match holders.on_each_page.binary_search_by_key(&from, |(page, _)| *page) {
            Ok(own) if holders.on_each_page[first].1 == AnchorKind::Heading => own,
            _ => first,
        };
        match &holders.on_each_page[chosen] {
            (page, AnchorKind::Target(Some(heading))) => Some((*page, heading)),
            (page, _) => Some((*page, id)),
        }
    }

    /// Every id that a site-wide reference can name, in the order of the pages.
    pub fn reference_ids(&self) -> impl Iterator<Item = &str> {
        self.references.get_or_init(|| references(&self.pages)).keys().map(String::as_str)
    }
}

/// Where each id is that a site-wide reference can name.
pub(super) type References = IndexMap<String, Holders, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Holders {
    /// Each page that has the id, in order, and what has it first there.
    on_each_page: Vec<(usize, AnchorKind)>,
    /// Which of those is the first to have it as an anchor, and not only as a heading.
    first_anchor: Option<usize>,
}

fn references(pages: &[Arc<Page>]) -> References {
    let mut all = References::default();
    for (index, page) in pages.iter().enumerate() {
        for anchor in page.shared_anchors() {
            let holders = all.entry(anchor.id.clone()).or_default();
            if holders.on_each_page.last().is_none_or(|(page, _)| *page != index) {
                holders.on_each_page.push((index, anchor.kind.clone()));
            }
            if anchor.kind != AnchorKind::Heading {
                holders.first_anchor.get_or_insert(holders.on_each_page.len() - 1);
            }
        }
    }
    all
}
