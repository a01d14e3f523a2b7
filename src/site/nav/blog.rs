//! Blogs in the navigation, as Material has them: no posts, and a section for each kind of listing.

use super::draft::{Draft, Kind, Node};
use crate::site::SharedInputs;
use crate::site::blog::{Blogs, ViewKind};

/// Whether a blog keeps a page out of what its folder lists. `literate_nav` sees posts all the same.
pub fn is_unlisted(blogs: &Blogs, inputs: &SharedInputs, page: usize) -> bool {
    let navigation = &inputs.config.navigation;
    match blogs.view(page) {
        Some((view, number)) => view.kind != ViewKind::Index || number > 0,
        None if navigation.literate_nav.is_some() && navigation.awesome_nav.is_none() => false,
        None => blogs.post(page).is_some(),
    }
}

/// In MkDocs, a blog's pages have their own titles, whatever their entries call them.
pub fn keep_own_titles(draft: &Draft<'_>, nodes: &mut [Node]) {
    if !draft.inputs.config.navigation.names_pages {
        return;
    }
    for Node { title, kind } in nodes {
        match kind {
            Kind::Page(page) if draft.blogs.has_page(*page) => *title = None,
            Kind::Section { children, .. } => keep_own_titles(draft, children),
            _ => {}
        }
    }
}

/// Adds each blog's listings to the end of the section that holds its own page. At the top level they
/// would stand among the site's own sections, so they go there only if the whole site is the blog.
pub fn add_listings(draft: &Draft<'_>, nodes: &mut Vec<Node>) {
    for view in draft.blogs.views.iter().filter(|view| view.kind == ViewKind::Index) {
        let page = view.pages[0];
        if holds(nodes, page) && draft.pages[page].path.contains('/') {
            continue;
        }
        let section = |(title, listings): (&str, Vec<usize>)| {
            let children = listings.into_iter().map(|it| Node::page(None, it)).collect();
            Node::section(Some(title.to_owned()), None, children)
        };
        if let Some(siblings) = list_with(nodes, page) {
            siblings.extend(draft.blogs.sections(draft.inputs, view.blog).into_iter().map(section));
        }
    }
}

fn holds(nodes: &[Node], page: usize) -> bool {
    nodes.iter().any(|node| matches!(node.kind, Kind::Page(own) if own == page))
}

/// The first list that holds a page.
fn list_with(nodes: &mut Vec<Node>, page: usize) -> Option<&mut Vec<Node>> {
    if holds(nodes, page) {
        return Some(nodes);
    }
    nodes.iter_mut().find_map(|node| match &mut node.kind {
        Kind::Section { children, .. } => list_with(children, page),
        _ => None,
    })
}
