//! The navigation tree, from the `nav` setting or else from the folders.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Example, Rule};
use base::places::child_key;
use base::{paths, suggest, url};

use super::page::title_from_name;
use super::{Outputs, Page, SharedInputs, Target};
use crate::config::{NavEntry, NavTarget, SectionPage};
use crate::markdown::markup::{Refusal, Use, runs_as_script};

pub static BROKEN_NAV_ENTRY: Rule = Rule {
    summary: "An entry of the navigation names a page that does not exist.",
    explanation: "The entry is left out. Paths in `nav` start in the content folder, and may name \
                  a page, a folder, a static file or a whole address.",
    failing: Example::site(&[
        ("site.toml", "title = \"Docs\"\nnav = [\"job.md\"]\n"),
        ("content/jobs.md", "# Jobs\n"),
    ]),
    passing: Example::site(&[
        ("site.toml", "title = \"Docs\"\nnav = [\"jobs.md\"]\n"),
        ("content/jobs.md", "# Jobs\n"),
    ]),
    ..Rule::warning("broken-nav-entry")
};

/// Suggestions cost a pass over every page, so only the first faults get one.
const MAX_SUGGESTIONS: usize = 50;

pub struct Nav {
    pub items: Vec<NavItem>,
    /// For each page, its first entry.
    entries: Vec<Option<NavPosition>>,
}

/// Where a page stands in the navigation.
#[derive(Clone)]
struct NavPosition {
    /// The titles of the sections above it.
    trail: Arc<[String]>,
    title: String,
}

pub struct NavItem {
    pub title: String,
    pub link: NavLink,
    pub children: Vec<NavItem>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NavLink {
    /// A section without a page of its own.
    None,
    /// An index into the site's pages.
    Page(usize),
    /// An address, or a path in the site: see [`url::Url::href_to_setting`].
    Address(String),
}

impl Nav {
    pub(super) fn new(
        inputs: &SharedInputs,
        pages: &[Arc<Page>],
        outputs: &Outputs,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut builder = NavBuilder { inputs, pages, outputs, diagnostics, faults: 0 };
        let items = match &inputs.config.nav {
            Some(entries) => builder.entries(entries, "nav"),
            None => builder.folder(""),
        };
        let mut nav = Self { items, entries: vec![None; pages.len()] };
        record(&nav.items, &Arc::default(), &mut nav.entries);
        if inputs.config.nav.is_some() {
            nav.add_generated(inputs, pages);
            record(&nav.items, &Arc::default(), &mut nav.entries);
        }
        nav
    }

    /// Changes the tree, and finds each page in it again.
    pub(super) fn rearrange(&mut self, change: impl FnOnce(&mut Vec<NavItem>)) {
        change(&mut self.items);
        self.entries.fill(None);
        record(&self.items, &Arc::default(), &mut self.entries);
    }

    pub fn first_page(&self) -> Option<usize> {
        fn first(items: &[NavItem]) -> Option<usize> {
            items.iter().find_map(|item| match item.link {
                NavLink::Page(index) => Some(index),
                _ => first(&item.children),
            })
        }
        first(&self.items)
    }

    /// The titles of the sections that hold a page, outermost first.
    pub fn trail(&self, page: usize) -> &[String] {
        self.entries[page].as_ref().map_or(&[], |position| &position.trail)
    }

    /// What the navigation calls a page.
    pub fn title(&self, page: usize) -> Option<&str> {
        self.entries[page].as_ref().map(|position| position.title.as_str())
    }

    /// Adds the generated pages that `nav` does not name, since nothing else would lead to them.
    fn add_generated(&mut self, inputs: &SharedInputs, pages: &[Arc<Page>]) {
        for spec in &inputs.specs {
            let of_spec = |page: &Page| paths::parent(&page.path) == spec.folder;
            let home = pages.iter().position(|page| of_spec(page) && url::is_index(&page.path));
            let mut unnamed: Vec<NavItem> = (0..pages.len())
                .filter(|&i| pages[i].generated && of_spec(&pages[i]) && self.entries[i].is_none())
                .map(|index| page_item(None, index, pages))
                .collect();
            let home = home.map(NavLink::Page);
            if let Some(at) = unnamed.iter().position(|item| Some(&item.link) == home.as_ref()) {
                let section = unnamed.remove(at);
                self.items.push(NavItem { children: unnamed, ..section });
            } else if home.is_none_or(|home| !place_beside(&mut self.items, &home, &mut unnamed)) {
                let title = spec.cluster.name.clone();
                let section = NavItem { title, link: NavLink::None, children: unnamed };
                self.items.extend(Some(section).filter(|section| !section.children.is_empty()));
            }
        }
    }
}

/// Moves `added` into the section that `home` heads, or else to just after `home`.
fn place_beside(items: &mut Vec<NavItem>, home: &NavLink, added: &mut Vec<NavItem>) -> bool {
    match items.iter().position(|item| item.link == *home) {
        Some(at) if items[at].children.is_empty() => {
            drop(items.splice(at + 1..at + 1, added.drain(..)))
        }
        Some(at) => items[at].children.append(added),
        None => return items.iter_mut().any(|item| place_beside(&mut item.children, home, added)),
    }
    true
}

fn record(items: &[NavItem], trail: &Arc<[String]>, entries: &mut [Option<NavPosition>]) {
    for item in items {
        if let NavLink::Page(page) = item.link {
            let position = || NavPosition { trail: Arc::clone(trail), title: item.title.clone() };
            entries[page].get_or_insert_with(position);
        }
        if !item.children.is_empty() {
            record(&item.children, &trail.iter().chain([&item.title]).cloned().collect(), entries);
        }
    }
}

fn page_item(title: Option<&String>, index: usize, pages: &[Arc<Page>]) -> NavItem {
    let title = title.unwrap_or(&pages[index].title).clone();
    NavItem { title, link: NavLink::Page(index), children: Vec::new() }
}

struct NavBuilder<'a> {
    inputs: &'a SharedInputs,
    pages: &'a [Arc<Page>],
    outputs: &'a Outputs,
    diagnostics: &'a mut Vec<Diagnostic>,
    faults: usize,
}

impl NavBuilder<'_> {
    fn entries(&mut self, entries: &[NavEntry], key: &str) -> Vec<NavItem> {
        let mut items = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let key = child_key(key, index);
            let key = entry.title.as_ref().map_or(key.clone(), |title| child_key(&key, title));
            items.extend(match &entry.target {
                NavTarget::Path(path) => self.path(entry.title.as_ref(), path, &key),
                NavTarget::Section(inner) => {
                    let untitled = inner.first().is_some_and(|first| first.title.is_none());
                    let children = self.entries(inner, &key);
                    self.section(entry.title.clone().unwrap_or_default(), children, untitled)
                }
            });
        }
        items
    }

    /// A section, which takes one of its pages as its own. `None` if it is empty.
    fn section(
        &self,
        title: String,
        mut children: Vec<NavItem>,
        first_is_untitled: bool,
    ) -> Option<NavItem> {
        let page = |item: &NavItem| match item.link {
            NavLink::Page(index) if item.children.is_empty() => Some(&self.pages[index]),
            _ => None,
        };
        let is_index = |item: &NavItem| page(item).is_some_and(|page| url::is_index(&page.path));
        let first = children.first()?;
        let own = match self.inputs.config.section_page {
            SectionPage::Index => children.iter().position(is_index),
            SectionPage::First => {
                (is_index(first) || first_is_untitled && page(first).is_some()).then_some(0)
            }
            SectionPage::None => None,
        };
        let link = own.map_or(NavLink::None, |at| children.remove(at).link);
        Some(NavItem { title, link, children })
    }

    fn path(&mut self, title: Option<&String>, typed: &str, key: &str) -> Option<NavItem> {
        let address = |link: String| {
            let title = title.map_or(typed, String::as_str).to_owned();
            Some(NavItem { title, link: NavLink::Address(link), children: Vec::new() })
        };
        if runs_as_script(typed, Use::Link) {
            let at = self.inputs.places.get(key);
            self.diagnostics.push(Refusal::of_address(typed).diagnostic(at));
            return None;
        }
        if url::is_external(typed) {
            return address(typed.to_owned());
        }
        let whole = paths::from_top(typed);
        if let Some(index) = self.outputs.page_at(&whole) {
            return Some(page_item(title, index, self.pages));
        }
        let (path, suffix) = url::split_suffix(&whole);
        let path = url::decode(path);
        let folder = format!("{path}/");
        if suffix.is_empty()
            && let Some(item) = self.subfolder(&folder)
        {
            return Some(NavItem { title: title.cloned().unwrap_or(item.title), ..item });
        }
        let target = self.outputs.page_at(&path).map(Target::Page);
        match target.or_else(|| self.outputs.at_url(&path)) {
            Some(Target::Page(index)) if suffix.is_empty() => {
                Some(page_item(title, index, self.pages))
            }
            Some(Target::Page(index)) => {
                address(url::encode(self.pages[index].url.as_str()) + suffix)
            }
            Some(_) => address(typed.to_owned()),
            None if typed.starts_with('/') && self.inputs.config.urls.shared_host => {
                let origin = self.inputs.base.origin().unwrap_or("");
                address(format!("{origin}{typed}"))
            }
            None if self.outputs.withholds(&path) => None,
            None => {
                self.report(typed, &path, key);
                None
            }
        }
    }

    fn report(&mut self, typed: &str, path: &str, key: &str) {
        self.faults += 1;
        let paths = self.pages.iter().map(|page| page.path.as_str());
        let meant = (self.faults <= MAX_SUGGESTIONS).then(|| suggest::closest_path(path, paths));
        let help = suggest::meant_or(meant.flatten(), "correct the path, or remove the entry");
        let message = format!("the navigation names `{typed}`, which is not a page of the site");
        let at = self.inputs.places.get(key);
        self.diagnostics.push(Diagnostic::new(&BROKEN_NAV_ENTRY, at, message).help(help));
    }

    /// The entries for the pages whose paths start with `folder`: the index page, the other pages,
    /// then the folders, with any `weight` in the front matter coming first.
    fn folder(&self, folder: &str) -> Vec<NavItem> {
        let weight = |page: &Page| page.document.front_matter.get("weight")?.as_f64();
        let (mut items, mut folders) = (Vec::new(), BTreeSet::new());
        for index in self.outputs.pages_in(folder, self.pages) {
            let page = &self.pages[index];
            if let Some(slash) = page.path[folder.len()..].find('/') {
                folders.insert(&page.path[..=folder.len() + slash]);
                continue;
            }
            let weight = match (url::is_index(&page.path), page.generated) {
                (true, _) => f64::NEG_INFINITY,
                (false, true) => f64::INFINITY,
                (false, false) => weight(page).unwrap_or(f64::MAX),
            };
            items.push((weight, page_item(None, index, self.pages)));
        }
        for folder in folders {
            let weight = self.index_of(folder).and_then(weight).unwrap_or(f64::MAX);
            items.extend(self.subfolder(folder).map(|item| (weight, item)));
        }
        items.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        items.into_iter().map(|(_, item)| item).collect()
    }

    fn subfolder(&self, folder: &str) -> Option<NavItem> {
        let title = match self.index_of(folder) {
            Some(page) if self.inputs.config.section_page != SectionPage::None => {
                page.title.clone()
            }
            _ => title_from_name(folder.trim_end_matches('/')),
        };
        self.section(title, self.folder(folder), false)
    }

    fn index_of(&self, folder: &str) -> Option<&Page> {
        let Target::Page(index) = self.outputs.at_url(folder)? else { return None };
        Some(&*self.pages[index]).filter(|page| url::is_index(&page.path))
    }
}
