//! The navigation tree, from the `nav` setting, from a file in each folder, or from the folders alone.
//!
//! Each way of arranging it makes a `draft`, and `finish` turns any draft into what the theme shows.

mod awesome_nav;
mod awesome_pages;
mod blog;
mod draft;
mod finish;
mod folders;
mod item;
mod literate;
mod order;
mod pattern;
mod title;

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::{paths, url};

pub use self::draft::BROKEN_NAV_ENTRY;
use self::draft::{Draft, Node};
use self::folders::Folders;
pub use self::item::{NavItem, NavLink};
use super::blog::Blogs;
use super::nav_files::Entry;
use super::page_keys::folders_above;
use super::{Outputs, Page, SharedInputs, filter};

pub struct Nav {
    pub items: Vec<NavItem>,
    /// For each page, its first entry.
    entries: Vec<Option<NavPosition>>,
    /// For each page, the title that an author gave it in the navigation.
    given_titles: Vec<Option<String>>,
}

/// Where a page stands in the navigation.
#[derive(Clone)]
struct NavPosition {
    /// The titles of the sections above it.
    trail: Arc<[String]>,
    title: String,
}

impl Nav {
    pub(super) fn new(
        inputs: &SharedInputs,
        pages: &[Arc<Page>],
        outputs: &Outputs,
        blogs: &Blogs,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let (config, places) = (&inputs.config, &inputs.places);
        let excluded = filter::own_patterns(
            &config.navigation.exclude,
            "navigation.exclude",
            places,
            diagnostics,
        );
        let is_listed = |page: &Page| !filter::matches(&excluded, &page.path);
        let listed = pages.iter().enumerate().filter(|(_, page)| is_listed(page));
        let listed = listed.filter(|(index, _)| !blog::is_unlisted(blogs, inputs, *index));
        let folders = Folders::new(listed.map(|(index, page)| (index, page.path.as_str())));
        let mut draft = Draft::new(inputs, pages, outputs, blogs, &folders, diagnostics);
        let mut nodes = arrange(&mut draft);
        blog::add_listings(&draft, &mut nodes);
        let (items, given_titles) = finish::finish(draft, nodes);
        let mut nav = Self { items, entries: vec![None; pages.len()], given_titles };
        record(&nav.items, &Arc::default(), &mut nav.entries);
        if !inputs.specs.is_empty() {
            nav.add_generated(inputs, pages, is_listed);
            record(&nav.items, &Arc::default(), &mut nav.entries);
        }
        nav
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

    /// The title that an author gave a page in the navigation.
    pub fn given_title(&self, page: usize) -> Option<&str> {
        self.given_titles[page].as_deref()
    }

    /// Adds the generated pages that no entry names, since nothing else would lead to them.
    fn add_generated(
        &mut self,
        inputs: &SharedInputs,
        pages: &[Arc<Page>],
        is_listed: impl Fn(&Page) -> bool,
    ) {
        let is_hidden = |folder| inputs.nav_files.settings.get(folder).is_some_and(|it| it.hide);
        for spec in &inputs.specs {
            if folders_above(&spec.folder).chain([spec.folder.as_str()]).any(is_hidden) {
                continue;
            }
            let of_spec = |page: &Page| paths::parent(&page.path) == spec.folder;
            let home = pages.iter().position(|page| of_spec(page) && url::is_index(&page.path));
            let mut unnamed: Vec<NavItem> = (0..pages.len())
                .filter(|&i| pages[i].generated && of_spec(&pages[i]) && self.entries[i].is_none())
                .filter(|&index| is_listed(&pages[index]))
                .map(|index| page_item(index, pages))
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

/// `awesome_nav` leaves nothing to the other two. `awesome_pages` rearranges whatever it is given.
fn arrange(draft: &mut Draft<'_>) -> Vec<Node> {
    let SharedInputs { config, places, .. } = draft.inputs;
    let written = config.nav.as_ref().map(|nav| Entry::in_settings(nav, "nav", places));
    let (written, navigation) = (written.as_deref(), &config.navigation);
    let mut nodes = match (&navigation.awesome_nav, &navigation.literate_nav) {
        (Some(_), _) => Some(awesome_nav::arrange(draft, written)),
        (None, Some(plugin)) => Some(literate::arrange(draft, written, plugin)),
        (None, None) => written.map(|entries| draft.written(entries)),
    };
    blog::keep_own_titles(draft, nodes.as_deref_mut().unwrap_or_default());
    match navigation.awesome_pages.as_ref().filter(|_| navigation.awesome_nav.is_none()) {
        Some(plugin) => awesome_pages::arrange(draft, nodes, plugin),
        None => nodes.unwrap_or_else(|| draft.contents("")),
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

fn page_item(index: usize, pages: &[Arc<Page>]) -> NavItem {
    NavItem { title: pages[index].title.clone(), link: NavLink::Page(index), children: Vec::new() }
}
