//! Blogs in the navigation, as Material has them: no posts, and a section for each kind of listing.

use base::paths;

use crate::config::{Config, NavEntry, NavTarget};
use crate::site::{NavItem, NavLink};

/// Takes out the entries of the pages that `is_unlisted`, and the sections that only held those.
pub fn remove(items: &mut Vec<NavItem>, is_unlisted: &dyn Fn(usize) -> bool) {
    items.retain_mut(|item| {
        remove(&mut item.children, is_unlisted);
        if matches!(item.link, NavLink::Page(page) if is_unlisted(page)) {
            item.link = NavLink::None;
        }
        item.link != NavLink::None || !item.children.is_empty()
    });
}

/// A blog's own page, whose entry decides where its listings go.
pub struct Entrance<'a> {
    pub page: usize,
    pub path: &'a str,
    pub config: &'a Config,
}

impl Entrance<'_> {
    /// Moves `sections` to the end of the section that holds the page. At the top level they would
    /// stand among the site's own sections, so they go there only if the whole site is the blog.
    pub fn attach(&self, items: &mut Vec<NavItem>, sections: &mut Vec<NavItem>, is_top: bool) {
        let is_site = !self.path.contains('/');
        match items.iter().position(|item| item.link == NavLink::Page(self.page)) {
            Some(at) if self.heads(&items[at]) => items[at].children.append(sections),
            Some(_) if is_site || !is_top => items.append(sections),
            Some(_) => {}
            None => {
                items.iter_mut().for_each(|item| self.attach(&mut item.children, sections, false))
            }
        }
    }

    /// Whether the page's entry is a section that has it as its own page, if now with nothing else.
    fn heads(&self, item: &NavItem) -> bool {
        let is_named_alone = match &self.config.nav {
            Some(entries) => self.is_named_alone(entries, None, &item.title),
            None => false,
        };
        !item.children.is_empty() || (self.path.contains('/') && !is_named_alone)
    }

    /// Whether `nav` has the page in another section than one with this title, or in none.
    fn is_named_alone(&self, entries: &[NavEntry], section: Option<&str>, title: &str) -> bool {
        entries.iter().any(|entry| match &entry.target {
            NavTarget::Path(path) => paths::from_top(path) == self.path && section != Some(title),
            NavTarget::Section(inner) => self.is_named_alone(inner, entry.title.as_deref(), title),
        })
    }
}
