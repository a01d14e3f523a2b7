//! Evaluates the components and tag listings of a page.
//!
//! Their faults, and the ids that links may point at, are known only once they have run. So `check`
//! runs this step too, although it writes no HTML for the page's Markdown. A page that has none
//! costs nothing here.

use std::fmt::Write;

use base::diagnostic::Diagnostic;
use base::escape;

use super::templates::{Components, Templates};
use crate::markdown::Ids;
use crate::site::inventory::Embed;
use crate::site::{Selection, Site, Tags};

#[derive(Default)]
pub struct Expansion {
    /// What each of them prints, in order, and then any listing that the settings add to the page.
    pub html: Vec<String>,
    /// The ids in that HTML.
    pub ids: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub lists_pages: bool,
    /// See [`Components::is_partial`].
    pub is_partial: bool,
}

impl Expansion {
    /// Evaluates the components and listings of the page at `index`.
    pub fn of(site: &Site, index: usize, embeds: &[Embed<'_>], templates: &Templates) -> Self {
        let page = &site.pages[index];
        let (mut expansion, mut tag_ids) = (Self::default(), Ids::default());
        let mut components = None;
        let as_typed = |text| format!("<p>{}</p>\n", escape::html(text));
        for embed in embeds {
            let html = match *embed {
                Embed::Component(call) => {
                    let components = components.get_or_insert_with(|| {
                        let cluster = page.clusters.spec(&site.inputs);
                        Components::new(templates, &page.url, cluster, page.ids())
                    });
                    let (html, faults) = components
                        .render(call)
                        .unwrap_or_else(|fault| (as_typed(call.text()), vec![*fault]));
                    expansion.diagnostics.extend(faults);
                    html
                }
                Embed::Listing { marker, level } if site.inputs.config.tags.enabled => {
                    let selection = Selection::of_marker(marker, page);
                    expansion.listing(site, index, &selection, level, &mut tag_ids)
                }
                Embed::Listing { marker, .. } if marker.text().starts_with("<!--") => String::new(),
                Embed::Listing { marker, .. } => as_typed(marker.text()),
            };
            expansion.html.push(html);
        }
        if Tags::ends_with_listing(&site.inputs, page) {
            let html = expansion.listing(site, index, &Selection::default(), 2, &mut tag_ids);
            expansion.html.push(html);
        }
        expansion.is_partial = components.as_ref().is_some_and(Components::is_partial);
        expansion.ids.extend(components.into_iter().flat_map(Components::into_ids));
        expansion
    }

    /// A heading of the given level for each selected tag, with links to its pages below.
    fn listing(
        &mut self,
        site: &Site,
        from: usize,
        selection: &Selection,
        level: u8,
        tag_ids: &mut Ids,
    ) -> String {
        self.lists_pages = true;
        let mut out = String::new();
        for (tag, pages) in site.tags.list(selection, site) {
            let id = tag_ids.suffixed(&Tags::id(tag));
            let (name, shown_id) = (escape::html(tag), escape::html(&id));
            let _ = writeln!(
                out,
                "<h{level} id=\"{shown_id}\"><span class=\"md-tag\">{name}</span></h{level}>\n<ul>"
            );
            for index in pages {
                let href = site.pages[from].url.href_to(site.pages[index].url.as_str());
                let title = escape::html(site.title(index));
                let _ = writeln!(out, "<li><a href=\"{href}\">{title}</a></li>");
            }
            out.push_str("</ul>\n");
            self.ids.push(id);
        }
        out
    }
}
