//! Turns a draft into the navigation: follows its links, drops what leads nowhere, and gives each
//! section its own page.

use base::source::Span;
use base::{paths, url};

use super::draft::{Draft, Kind, Node};
use super::item::{NavItem, NavLink};
use super::title;
use crate::config::SectionPage;
use crate::markdown::Dialect;
use crate::markdown::markup::{Refusal, Use, runs_as_script};
use crate::site::Target;

/// The navigation, and for each page the title that its first entry gives it.
pub fn finish(draft: Draft<'_>, nodes: Vec<Node>) -> (Vec<NavItem>, Vec<Option<String>>) {
    let mut finish = Finish { titles: vec![None; draft.pages.len()], draft };
    let items = nodes.into_iter().filter_map(|node| Some(finish.node(node)?.item)).collect();
    (items, finish.titles.into_iter().map(Option::flatten).collect())
}

struct Finish<'a> {
    draft: Draft<'a>,
    /// For each page that has an entry so far, the title of the first, if that has one.
    titles: Vec<Option<Option<String>>>,
}

struct Finished {
    item: NavItem,
    /// Set for a page, but not for a section that has taken one.
    page: Option<usize>,
    has_title: bool,
}

impl Finish<'_> {
    fn node(&mut self, Node { mut title, kind }: Node) -> Option<Finished> {
        if self.draft.inputs.config.markdown.dialect == Dialect::Mkdocs {
            title = title.as_deref().map(title::without_html);
        }
        // MkDocs finds a page only by its whole path. No other link renames the page that it leads to.
        let outputs = self.draft.outputs;
        let is_link = matches!(&kind, Kind::Link { typed, .. } if outputs.page_at(typed).is_none());
        let (link, own_title) = match kind {
            Kind::Section { children, .. } => {
                let item = self.section(title.unwrap_or_default(), children)?;
                return Some(Finished { item, page: None, has_title: true });
            }
            Kind::Page(index) => (NavLink::Page(index), String::new()),
            Kind::Link { folder, typed, at } => (self.follow(&folder, &typed, at)?, typed),
        };
        let (page, own_title) = match link {
            NavLink::Page(index) if is_link => (Some(index), self.own_title(index)),
            NavLink::Page(index) => {
                let first = self.titles[index].get_or_insert_with(|| title.clone());
                if self.draft.inputs.config.navigation.names_pages {
                    title.clone_from(first);
                }
                (Some(index), self.own_title(index))
            }
            _ => (None, own_title),
        };
        let has_title = title.is_some();
        let title = title.unwrap_or(own_title);
        Some(Finished { item: NavItem { title, link, children: Vec::new() }, page, has_title })
    }

    /// The title of a page whose entry gives it none.
    fn own_title(&self, index: usize) -> String {
        let page = &self.draft.pages[index];
        if self.draft.inputs.config.navigation.names_pages && !page.generated {
            title::of_page(page)
        } else {
            page.title.clone()
        }
    }

    /// A section, which takes one of its pages as its own. `None` if it is empty.
    fn section(&mut self, title: String, children: Vec<Node>) -> Option<NavItem> {
        let opens_untitled = children.first()?.title.is_none();
        let mut children: Vec<Finished> =
            children.into_iter().filter_map(|child| self.node(child)).collect();
        let pages = self.draft.pages;
        let is_index = |it: &Finished| it.page.is_some_and(|page| url::is_index(&pages[page].path));
        let first = children.first()?;
        let untitled = first.page.filter(|_| opens_untitled && !first.has_title);
        let own = match self.draft.inputs.config.section_page {
            SectionPage::Index => children.iter().position(is_index),
            SectionPage::First => (is_index(first) || untitled.is_some()).then_some(0),
            // The plugin `section-index` leaves the home page alone, and renames any other.
            SectionPage::Untitled => {
                untitled.filter(|&page| !pages[page].url.as_str().is_empty()).map(|page| {
                    self.titles[page] = Some(Some(title.clone()));
                    0
                })
            }
            SectionPage::None => None,
        };
        let link = own.map_or(NavLink::None, |at| children.remove(at).item.link);
        if self.draft.inputs.config.navigation.names_pages {
            children.retain(|child| child.page.is_none() || child.item.link != link);
        }
        Some(NavItem { title, link, children: children.into_iter().map(|it| it.item).collect() })
    }

    /// Where a link leads that was typed in a file of `folder`.
    fn follow(&mut self, folder: &str, typed: &str, at: Span) -> Option<NavLink> {
        let Draft { inputs, pages, outputs, .. } = self.draft;
        if runs_as_script(typed, Use::Link) {
            self.draft.faults.push(Refusal::of_address(typed).diagnostic(at));
            return None;
        }
        if url::is_external(typed) {
            return Some(NavLink::Address(typed.to_owned()));
        }
        let (spelt, suffix) = url::split_suffix(typed);
        let from = |folder: &str| paths::from_top(&paths::join(folder, &url::decode(spelt)));
        // MkDocs takes an address from the top of the site, wherever it is typed.
        let starts = if url::page_stem(spelt).is_some() { [folder, ""] } else { ["", folder] };
        for path in starts.map(from) {
            let address = match (outputs.page_at(&path), outputs.at_url(&path)) {
                (Some(index), _) if suffix.is_empty() => return Some(NavLink::Page(index)),
                (Some(index), _) | (_, Some(Target::Page(index))) => pages[index].url.as_str(),
                (_, Some(_)) if outputs.at(&path).is_none() => &format!("{path}/"),
                (_, Some(_)) => &path,
                _ if outputs.withholds(&path) => return None,
                _ => continue,
            };
            return Some(NavLink::Address(url::encode(address) + suffix));
        }
        if typed.starts_with('/') && inputs.config.urls.shared_host {
            let origin = inputs.base.origin().unwrap_or("");
            return Some(NavLink::Address(format!("{origin}{typed}")));
        }
        self.draft.report_unmatched(folder, typed, &at);
        None
    }
}
