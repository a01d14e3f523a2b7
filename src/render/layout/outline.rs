//! The navigation as a tree in which no list is long, with each page's position in it.

use base::url::{self, Url};
use base::{escape, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{LinkBase, ThemeLink};
use crate::config::Theme;
use crate::render::html;
use crate::site::{NavItem, NavLink, Site};

/// A longer list is split into ranges, so that the size of a page does not depend on the site's.
const LONGEST_LIST: usize = 80;
const RANGE: usize = 30;
/// For the same reason, a page carries at most so many entries of sections that it is not in.
const MOST_UNFOLDED: usize = 500;
/// How much of its first and last titles names a range, in characters.
const RANGE_TITLE: usize = 24;

/// The node that holds the top-level entries.
pub const TOP: usize = 0;

pub struct Outline {
    /// Each comes before its children.
    pub nodes: Vec<OutlineNode>,
    /// For each page, its first entry, or else that of the nearest index page above it.
    positions: Vec<Option<NavPosition>>,
    /// The first entries of pages, in reading order.
    order: Vec<usize>,
}

/// An entry or a section.
#[derive(Default)]
pub struct OutlineNode {
    pub title: String,
    /// An `<svg>`, from the front matter of its page.
    pub icon: Option<String>,
    /// The mark of the `status` of its page, as HTML.
    pub status: Option<String>,
    pub target: Option<NavTarget>,
    pub children: Vec<usize>,
    /// The first entry, this or one below it, whose page shows this section open.
    pub opened_by: Option<usize>,
    parent: usize,
    /// How many entries, from this one down, repeat a page.
    repeats: usize,
    is_range: bool,
}

#[derive(Clone)]
pub enum NavTarget {
    Page(Url),
    Address(String),
}

/// Where a page is in the navigation.
#[derive(Clone, Copy)]
pub struct NavPosition {
    pub node: usize,
    /// Whether the node is the page's own entry.
    pub is_own: bool,
}

impl Outline {
    pub fn of_site(site: &Site) -> Self {
        let urls: Vec<&Url> = site.pages.iter().map(|page| &page.url).collect();
        let mut outline = Self::new(&site.nav.items, &urls);
        for (page, position) in site.pages.iter().zip(&outline.positions) {
            let Some(position) = position else { continue };
            let text = |key| page.document.front_matter.get(key).and_then(|name| name.as_str());
            let node = &mut outline.nodes[position.node];
            node.icon = text("icon").and_then(html::icon);
            node.status = text("status").and_then(|it| status_mark(it, &site.inputs.config.theme));
        }
        let paths = site.pages.iter().map(|page| page.path.as_str());
        let folders: FxHashMap<&str, usize> = (paths.clone().zip(&outline.positions))
            .filter(|(path, _)| url::is_index(path))
            .filter_map(|(path, position)| Some((paths::parent(path), position.as_ref()?.node)))
            .collect();
        for (path, position) in
            paths.zip(&mut outline.positions).filter(|(_, position)| position.is_none())
        {
            let node = paths::folders_above(path).find_map(|folder| folders.get(folder));
            *position = node.map(|&node| NavPosition { node, is_own: false });
        }
        outline
    }

    pub(super) fn new(items: &[NavItem], urls: &[&Url]) -> Self {
        let positions = vec![None; urls.len()];
        let mut outline =
            Self { nodes: vec![OutlineNode::default()], positions, order: Vec::new() };
        outline.add_list(TOP, items, urls);
        outline
    }

    fn add_list(&mut self, parent: usize, items: &[NavItem], urls: &[&Url]) {
        let size = range_size(items.len());
        for range in items.chunks(size) {
            let id = self.nodes.len();
            let (mut node, mut inner) = (OutlineNode { parent, ..OutlineNode::default() }, range);
            if let [item] = range {
                self.fill_entry(&mut node, item, id, urls);
                inner = &item.children;
            } else {
                (node.title, node.is_range) = (range_title(range), true);
            }
            self.nodes.push(node);
            self.add_list(id, inner, urls);
            self.shorten_repeat(id);
            let OutlineNode { opened_by, repeats, .. } = self.nodes[id];
            let parent = &mut self.nodes[parent];
            parent.children.push(id);
            parent.opened_by = parent.opened_by.or(opened_by);
            parent.repeats += repeats;
        }
    }

    /// No page opens a section that only repeats pages, so every page beside it would carry all of
    /// it. A large one becomes a link to its first entry.
    fn shorten_repeat(&mut self, id: usize) {
        if self.nodes[id].opened_by.is_none() && self.nodes[id].repeats > LONGEST_LIST {
            let target = self.nodes[id..].iter().find_map(|node| node.target.clone());
            self.nodes.truncate(id + 1);
            let node = &mut self.nodes[id];
            (node.target, node.children, node.repeats) = (target, Vec::new(), 1);
        }
    }

    fn fill_entry(&mut self, node: &mut OutlineNode, item: &NavItem, id: usize, urls: &[&Url]) {
        node.title.clone_from(&item.title);
        match item.link {
            NavLink::None => {}
            NavLink::Address(ref address) => {
                node.target = Some(NavTarget::Address(address.clone()))
            }
            NavLink::Page(page) => {
                node.target = Some(NavTarget::Page(urls[page].clone()));
                if self.positions[page].is_none() {
                    self.positions[page] = Some(NavPosition { node: id, is_own: true });
                    self.order.push(id);
                    node.opened_by = Some(id);
                } else {
                    node.repeats = 1;
                }
            }
        }
    }

    pub fn position(&self, page: usize) -> Option<NavPosition> {
        self.positions[page]
    }

    /// `node` and the sections above it, innermost first.
    pub fn path_up(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&at| Some(self.nodes[at].parent))
            .take_while(|&at| at != TOP)
    }

    /// The sections in the first `levels` levels below `node`. A level that would bring their
    /// entries above [`MOST_UNFOLDED`] is left out, with all below it.
    pub fn sections_below(&self, node: usize, levels: usize) -> FxHashSet<usize> {
        let children = |id: &usize| &self.nodes[*id].children;
        let is_section = |id: &usize| !children(id).is_empty() && !self.nodes[*id].is_range;
        let (mut sections, mut level, mut entries) = (FxHashSet::default(), vec![node], 0);
        for _ in 0..levels {
            level = level.iter().flat_map(children).copied().filter(is_section).collect();
            entries += level.iter().map(|id| children(id).len()).sum::<usize>();
            if level.is_empty() || entries > MOST_UNFOLDED {
                break;
            }
            sections.extend(&level);
        }
        sections
    }

    /// The sections that hold a page, outermost first.
    pub fn breadcrumbs(&self, position: Option<NavPosition>) -> Vec<usize> {
        let Some(position) = position else { return Vec::new() };
        let above = self.path_up(position.node).skip(usize::from(position.is_own));
        let mut sections: Vec<usize> = above.filter(|&at| !self.nodes[at].is_range).collect();
        sections.reverse();
        sections
    }

    /// The entry of the page that is `step` pages further on.
    pub fn neighbour(&self, page: usize, step: isize) -> Option<usize> {
        let position = self.positions[page].filter(|position| position.is_own)?;
        let index = self.order.binary_search(&position.node).ok()?;
        self.order.get(index.checked_add_signed(step)?).copied()
    }

    /// A section without a page of its own leads to its first page.
    pub fn link(&self, node: usize, from: LinkBase<'_>) -> ThemeLink<'_> {
        let OutlineNode { title, target, opened_by, .. } = &self.nodes[node];
        let target = target.as_ref().or_else(|| self.nodes[(*opened_by)?].target.as_ref());
        let href = target.map(|target| match target {
            NavTarget::Page(url) => from.href(url.as_str()),
            NavTarget::Address(address) => from.href_to_setting(address),
        });
        ThemeLink { title, href }
    }
}

/// Sites use the key for other things too, so only a status that has a meaning is shown.
fn status_mark(status: &str, theme: &Theme) -> Option<String> {
    let meaning = escape::html(match (theme.statuses.get(status), status) {
        (Some(meaning), _) => meaning.as_str(),
        (None, "new") => "New",
        (None, "deprecated") => "Deprecated",
        (None, _) => return None,
    });
    let class = format!("md-status md-status--{}", escape::html(status));
    Some(format!("<span class=\"{class}\" role=\"img\" title=\"{meaning}\"></span>"))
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
