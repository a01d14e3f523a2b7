//! The top level of the navigation as a row of tabs, with Material's class names.

use std::fmt::Write;

use base::escape;

use super::links::LinkBase;
use super::outline::{NavPosition, Outline, TOP};
use crate::config::Navigation;

/// Empty unless the site asks for tabs.
pub fn html(
    outline: &Outline,
    position: Option<NavPosition>,
    from: LinkBase<'_>,
    style: Navigation,
) -> String {
    let tabs = &outline.nodes[TOP].children;
    if !style.tabs || tabs.is_empty() {
        return String::new();
    }
    let current = position.and_then(|position| outline.path_up(position.node).last());
    let mut out = String::from("<ul class=\"md-tabs__list\">");
    for &id in tabs {
        // A section that holds only addresses leads to the first of them.
        let mut firsts =
            std::iter::successors(Some(id), |&at| outline.nodes[at].children.first().copied());
        let Some(href) = firsts.find_map(|at| outline.link(at, from).href) else { continue };
        let (class, mark) = match current == Some(id) {
            true => (" md-tabs__item--active", " aria-current=\"true\""),
            false => ("", ""),
        };
        let node = &outline.nodes[id];
        let _ = write!(
            out,
            "<li class=\"md-tabs__item{class}\"><a class=\"md-tabs__link\" href=\"{}\"{mark}>{}{}</a></li>",
            escape::html(&href),
            node.icon.as_deref().unwrap_or(""),
            escape::html(&node.title),
        );
    }
    out + "</ul>"
}
