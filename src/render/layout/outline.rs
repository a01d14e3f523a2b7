//! The navigation as a tree in which no list is long, with each page's place in it.

use base::paths;
use base::url::{self, Url};
use rustc_hash::FxHashMap;

use super::links::{Link, Origin};
use crate::render::html;
use crate::site::{NavItem, NavLink, Site};

/// A longer list is split into ranges, so that the size of a page does not depend on the site's.
const LONGEST_LIST: usize = 80;
const RANGE: usize = 30;
/// How much of its first and last titles names a range, in characters.
const RANGE_TITLE: usize = 24;

/// The node that holds the top-level entries.
pub const TOP: usize = 0;

pub struct Outline {
    /// Each comes before its children.
    pub nodes: Vec<Node>,
    /// For each page, its first entry, or else that of the nearest index page above it.
    places: Vec<Option<Place>>,
    /// The first entries of pages, in reading order.
    order: Vec<usize>,
}

#[derive(Default)]
pub struct Node {
    pub title: String,
    /// An `<svg>`, from the front matter of its page.
    pub icon: Option<String>,
    pub target: Option<Target>,
    pub children: Vec<usize>,
    /// The first entry, this or one below it, whose page shows this section open.
    pub door: Option<usize>,
    parent: usize,
    /// How many entries, from this one down, repeat a page.
    repeats: usize,
    is_range: bool,
}

#[derive(Clone)]
pub enum Target {
    Page(Url),
    Address(String),
}

#[derive(Clone, Copy)]
pub struct Place {
    pub node: usize,
    /// Whether the node is the page's own entry.
    pub is_own: bool,
}

impl Outline {
    pub fn of_site(site: &Site) -> Self {
        let urls: Vec<&Url> = site.pages.iter().map(|page| &page.url).collect();
        let mut outline = Self::new(&site.nav.items, &urls);
        for (page, place) in site.pages.iter().zip(&outline.places) {
            let icon = page.document.front_matter.get("icon").and_then(|name| name.as_str());
            if let Some((name, place)) = icon.zip(*place) {
                outline.nodes[place.node].icon = html::icon(name);
            }
        }
        let paths = site.pages.iter().map(|page| page.path.as_str());
        let folders: FxHashMap<&str, usize> = (paths.clone().zip(&outline.places))
            .filter(|(path, _)| url::is_index(path))
            .filter_map(|(path, place)| Some((paths::parent(path), place.as_ref()?.node)))
            .collect();
        for (path, place) in paths.zip(&mut outline.places).filter(|(_, place)| place.is_none()) {
            let above =
                std::iter::successors(Some(paths::parent(path)), |at| Some(paths::parent(at)));
            let node = above.take_while(|at| !at.is_empty()).find_map(|at| folders.get(at));
            *place = node.map(|&node| Place { node, is_own: false });
        }
        outline
    }

    pub(super) fn new(items: &[NavItem], urls: &[&Url]) -> Self {
        let places = vec![None; urls.len()];
        let mut outline = Self { nodes: vec![Node::default()], places, order: Vec::new() };
        outline.add_list(TOP, items, urls);
        outline
    }

    fn add_list(&mut self, parent: usize, items: &[NavItem], urls: &[&Url]) {
        let size = range_size(items.len());
        for range in items.chunks(size) {
            let id = self.nodes.len();
            let (node, inner) = match range {
                [item] => (self.entry(item, id, urls), item.children.as_slice()),
                _ => (Node { title: range_title(range), is_range: true, ..Node::default() }, range),
            };
            self.nodes.push(Node { parent, ..node });
            self.add_list(id, inner, urls);
            self.shorten_repeat(id);
            let Node { door, repeats, .. } = self.nodes[id];
            let parent = &mut self.nodes[parent];
            parent.children.push(id);
            parent.door = parent.door.or(door);
            parent.repeats += repeats;
        }
    }

    /// A section that only repeats pages has no door, so every page beside it carries all of it.
    /// A large one becomes a link to its first entry.
    fn shorten_repeat(&mut self, id: usize) {
        if self.nodes[id].door.is_none() && self.nodes[id].repeats > LONGEST_LIST {
            let target = self.nodes[id..].iter().find_map(|node| node.target.clone());
            self.nodes.truncate(id + 1);
            let node = &mut self.nodes[id];
            (node.target, node.children, node.repeats) = (target, Vec::new(), 1);
        }
    }

    fn entry(&mut self, item: &NavItem, id: usize, urls: &[&Url]) -> Node {
        let mut node = Node { title: item.title.clone(), ..Node::default() };
        match item.link {
            NavLink::None => {}
            NavLink::Address(ref address) => node.target = Some(Target::Address(address.clone())),
            NavLink::Page(page) => {
                node.target = Some(Target::Page(urls[page].clone()));
                if self.places[page].is_none() {
                    self.places[page] = Some(Place { node: id, is_own: true });
                    self.order.push(id);
                    node.door = Some(id);
                } else {
                    node.repeats = 1;
                }
            }
        }
        node
    }

    pub fn place(&self, page: usize) -> Option<Place> {
        self.places[page]
    }

    /// `node` and the sections above it, innermost first.
    pub fn path_up(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&at| Some(self.nodes[at].parent))
            .take_while(|&at| at != TOP)
    }

    /// The sections that hold a page, outermost first.
    pub fn breadcrumbs(&self, place: Option<Place>) -> Vec<usize> {
        let Some(place) = place else { return Vec::new() };
        let above = self.path_up(place.node).skip(usize::from(place.is_own));
        let mut sections: Vec<usize> = above.filter(|&at| !self.nodes[at].is_range).collect();
        sections.reverse();
        sections
    }

    /// The entry of the page that is `step` pages further on.
    pub fn neighbour(&self, page: usize, step: isize) -> Option<usize> {
        let place = self.places[page].filter(|place| place.is_own)?;
        let position = self.order.binary_search(&place.node).ok()?;
        self.order.get(position.checked_add_signed(step)?).copied()
    }

    /// A section without a page of its own leads to its first page.
    pub fn link(&self, node: usize, origin: Origin<'_>) -> Link<'_> {
        let Node { title, target, door, .. } = &self.nodes[node];
        let target = target.as_ref().or_else(|| self.nodes[(*door)?].target.as_ref());
        let href = target.map(|target| match target {
            Target::Page(url) => origin.href(url.as_str()),
            Target::Address(address) => origin.href_to_setting(address),
        });
        Link { title, href }
    }
}

/// How many entries of a list stand behind each line of it.
fn range_size(entries: usize) -> usize {
    let mut size = 1;
    while entries.div_ceil(size) > LONGEST_LIST {
        size *= RANGE;
    }
    size
}

fn range_title(range: &[NavItem]) -> String {
    let short = |item: &NavItem| match item.title.char_indices().nth(RANGE_TITLE) {
        Some((cut, _)) => format!("{}…", item.title[..cut].trim_end()),
        None => item.title.clone(),
    };
    [range.first(), range.last()].into_iter().flatten().map(short).collect::<Vec<_>>().join(" – ")
}
