//! The navigation of one page: the top-level entries, and the sections that lead to the page.
//!
//! A closed section links to a page on which it is open. That is how a reader without scripts gets
//! there, and where the theme's script fetches the section's entries from.

use std::fmt::Write;

use base::{escape, url};
use rustc_hash::FxHashSet;

use super::links::LinkBase;
use super::outline::{NavPosition, NavTarget, Outline, TOP};
use crate::config::Navigation;

pub fn html(
    outline: &Outline,
    position: Option<NavPosition>,
    from: LinkBase<'_>,
    style: Navigation,
) -> String {
    let open: Vec<usize> = position.iter().flat_map(|at| outline.path_up(at.node)).collect();
    let shown = if style.tabs { open.last().copied() } else { Some(TOP) };
    let levels = if style.expand { usize::MAX } else { usize::from(style.sections) };
    let mut sidebar = Sidebar {
        outline,
        from,
        style,
        open,
        shown,
        unfolded: shown.map(|node| outline.sections_below(node, levels)).unwrap_or_default(),
        current: position.filter(|position| position.is_own).map(|position| position.node),
        out: String::with_capacity(4096),
    };
    sidebar.list(TOP, "<ul>");
    sidebar.out
}

struct Sidebar<'a> {
    outline: &'a Outline,
    from: LinkBase<'a>,
    style: Navigation,
    /// The sections that lead to the page.
    open: Vec<usize>,
    /// The node whose entries a column shows: the top, or else the page's tab if it has one.
    shown: Option<usize>,
    /// The sections that are open in a column, but not in the menu of a narrow screen.
    unfolded: FxHashSet<usize>,
    current: Option<usize>,
    out: String,
}

impl Sidebar<'_> {
    fn list(&mut self, parent: usize, start_tag: &str) {
        let children = &self.outline.nodes[parent].children;
        if !children.is_empty() {
            self.out.push_str(start_tag);
            children.iter().for_each(|&child| self.entry(child, parent));
            self.out.push_str("</ul>");
        }
    }

    fn entry(&mut self, id: usize, parent: usize) {
        let node = &self.outline.nodes[id];
        let is_unfolded = self.unfolded.contains(&id);
        self.out.push_str("<li");
        if !node.children.is_empty() {
            let pageless = if node.target.is_none() { " data-pageless" } else { "" };
            let _ = write!(self.out, " data-section=\"{id}\"{pageless}");
        }
        if self.shown == Some(id) {
            self.out.push_str(" data-tab data-group");
        } else if self.style.sections && is_unfolded && self.shown == Some(parent) {
            self.out.push_str(" data-group");
        }
        self.out.push('>');
        self.title(id);
        // Where the link leads to no page that shows the section, it is on every page with its title.
        let link_opens_it =
            node.opened_by.is_some_and(|entry| entry == id || node.target.is_none());
        if self.open.contains(&id) {
            self.list(id, "<ul>");
        } else if is_unfolded {
            self.list(id, "<ul data-folded=\"menu\">");
        } else if !link_opens_it {
            self.list(id, "<ul data-folded>");
        }
        self.out.push_str("</li>");
    }

    fn title(&mut self, id: usize) {
        let link = self.outline.link(id, self.from);
        let Some(href) = link.href else {
            self.out.extend(["<span>", &escape::html(link.title), "</span>"]);
            return;
        };
        self.out.push_str("<a href=\"");
        escape::push_html(&mut self.out, &href);
        self.out.push_str(match &self.outline.nodes[id].target {
            _ if self.current == Some(id) => "\" aria-current=\"page\">",
            Some(NavTarget::Address(address)) if url::is_external(address) => {
                "\" rel=\"external\">"
            }
            _ => "\">",
        });
        self.out.extend(self.outline.nodes[id].icon.as_deref());
        escape::push_html(&mut self.out, link.title);
        self.out.extend(self.outline.nodes[id].status.as_deref());
        self.out.push_str("</a>");
    }
}

#[cfg(test)]
mod tests {
    use base::url::Url;

    use super::*;
    use crate::site::{NavItem, NavLink};

    fn item(title: &str, link: NavLink, children: Vec<NavItem>) -> NavItem {
        NavItem { title: title.to_owned(), link, children }
    }

    fn page(index: usize) -> NavItem {
        item(&format!("P{index}"), NavLink::Page(index), Vec::new())
    }

    /// The navigation of any of `pages` pages, which are at `0/`, `1/` and so on.
    fn sidebars(items: &[NavItem], pages: usize) -> impl Fn(usize) -> String + use<> {
        let urls: Vec<Url> = (0..pages).map(|index| Url::new(format!("{index}/"))).collect();
        let outline = Outline::new(items, &urls.iter().collect::<Vec<_>>());
        move |index| {
            html(
                &outline,
                outline.position(index),
                LinkBase::Page(&urls[index]),
                Navigation::default(),
            )
        }
    }

    #[test]
    fn only_the_sections_above_the_page_are_open() {
        let items = [
            item("A & B", NavLink::Page(0), vec![page(1)]),
            item("C", NavLink::None, vec![page(1), page(2)]),
        ];
        assert_eq!(
            sidebars(&items, 3)(1),
            "<ul><li data-section=\"1\"><a href=\"../0/\">A &amp; B</a>\
             <ul><li><a href=\"./\" aria-current=\"page\">P1</a></li></ul></li>\
             <li data-section=\"3\" data-pageless><a href=\"../2/\">C</a></li></ul>"
        );
    }

    #[test]
    fn a_section_that_no_page_would_open_is_carried_folded() {
        let outside = item("X", NavLink::Address("https://example.org/".into()), Vec::new());
        let html = sidebars(&[page(0), item("Links", NavLink::None, vec![outside])], 1)(0);
        let list = "<ul data-folded><li><a href=\"https://example.org/\" rel=\"external\">X</a>";
        assert!(html.contains(&format!("<span>Links</span>{list}")), "{html}");
    }

    #[test]
    fn a_large_section_that_only_repeats_pages_is_a_link() {
        let section = |title| item(title, NavLink::None, (0..500).map(page).collect());
        let html = sidebars(&[section("All"), section("Again")], 500)(7);
        assert!(html.ends_with("<li><a href=\"../0/\">Again</a></li></ul>"), "{html}");
    }

    #[test]
    fn any_of_ten_thousand_pages_in_one_list_is_three_short_lists_away() {
        let sidebar = sidebars(&(0..10_000).map(page).collect::<Vec<_>>(), 10_000);
        assert!(sidebar(0).contains("<a href=\"../9900/\">P9900 – P9999</a>"));
        assert!(sidebar(9_900).contains("<a href=\"../9990/\">P9990 – P9999</a>"));
        assert!(sidebar(9_990).contains("<a href=\"../9999/\">P9999</a>"));
        assert_eq!(sidebar(5_000).matches("<li").count(), 12 + 30 + 30);
    }
}
