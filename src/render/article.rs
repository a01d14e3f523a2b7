//! The content of a page's `<article>`, and the links that were met on the way.

use std::fmt::Write;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::escape;
use base::source::Span;

use super::templates::{Components, Templates};
use crate::markdown::{BlockKind, Ids, LinkKind};
use crate::render::highlight::Highlighter;
use crate::render::html::{self, Host};
use crate::site::{Leads, Link, Page, Selection, Site, Tags, without_html_comments};

#[derive(Default)]
pub struct Article {
    pub html: String,
    pub links: Vec<Link>,
    /// The ids that components and listings added to those of the page's tree.
    pub ids: Vec<String>,
    /// Whether it shows anything of other pages besides their addresses.
    pub shows_others: bool,
    /// Whether it shows anything of the specs, data or templates besides the values in its tree.
    pub has_components: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// Renders the page at `index`. Without a highlighter, code is plain text.
pub fn render(
    site: &Site,
    index: usize,
    templates: &Templates,
    highlighter: Option<&Highlighter>,
) -> Article {
    let page = &site.pages[index];
    let mut host = PageHost {
        site,
        index,
        templates,
        highlighter,
        components: None,
        tag_ids: Ids::default(),
        listing_levels: None,
        article: Article::default(),
    };
    let options = Page::options(&page.path, page.generated, &site.setup);
    let mut html = html::render(&page.document, &options, &mut host);
    if Tags::ends_with_listing(&site.setup, page) {
        html.push_str(&host.tags(&Selection::default(), 2));
    }
    if site.setup.config.withhold.html_comments {
        html = without_html_comments(&html);
    }
    host.article.has_components = host.components.is_some();
    host.article.ids.extend(host.components.into_iter().flat_map(Components::into_ids));
    Article { html, ..host.article }
}

struct PageHost<'a> {
    site: &'a Site,
    index: usize,
    templates: &'a Templates,
    highlighter: Option<&'a Highlighter>,
    components: Option<Components<'a>>,
    tag_ids: Ids,
    /// The level of the headings of each listing that is still to come, the last first.
    listing_levels: Option<Vec<u8>>,
    article: Article,
}

impl PageHost<'_> {
    fn tags(&mut self, selection: &Selection, level: u8) -> String {
        self.article.shows_others = true;
        let (site, mut out) = (self.site, String::new());
        for (tag, pages) in site.tags.list(selection, &site.pages) {
            let id = self.tag_ids.suffixed(&Tags::id(tag));
            let (name, shown_id) = (escape::html(tag), escape::html(&id));
            let _ = writeln!(
                out,
                "<h{level} id=\"{shown_id}\"><span class=\"md-tag\">{name}</span></h{level}>\n<ul>"
            );
            for index in pages {
                let href = site.pages[self.index].url.href_to(site.pages[index].url.as_str());
                let _ = writeln!(
                    out,
                    "<li><a href=\"{href}\">{}</a></li>",
                    escape::html(site.title(index))
                );
            }
            out.push_str("</ul>\n");
            self.article.ids.push(id);
        }
        out
    }
}

impl Host for PageHost<'_> {
    fn link(&mut self, target: &str, kind: LinkKind, at: Span) -> String {
        let (leads, href) = self.site.resolve(self.index, target, kind);
        self.article.links.push(Link { typed: target.to_owned(), kind, at, leads });
        href
    }

    fn reference(&mut self, id: &str, at: Span) -> Option<String> {
        self.article.shows_others = true;
        let href = self.site.reference(self.index, id);
        let leads = Leads::Reference { found: href.is_some() };
        self.article.links.push(Link { typed: id.to_owned(), kind: LinkKind::Link, at, leads });
        href
    }

    fn component(&mut self, call: &Span) -> String {
        let (site, templates) = (self.site, self.templates);
        let page = &site.pages[self.index];
        let components = self.components.get_or_insert_with(|| {
            let cluster = site.setup.cluster_of(&page.path, &page.document.front_matter);
            let taken = page.document.anchors.iter().map(|anchor| anchor.id.as_str());
            templates.components(&page.url, cluster, taken)
        });
        let (html, faults) = components.render(call).unwrap_or_else(|fault| {
            (format!("<p>{}</p>\n", escape::html(call.text())), vec![*fault])
        });
        self.article.diagnostics.extend(faults);
        html
    }

    fn highlight(&mut self, language: &str, code: &str) -> Arc<[String]> {
        match self.highlighter {
            Some(highlighter) => highlighter.lines(language, code),
            None => {
                code.split_terminator('\n').map(|line| escape::html(line).to_string()).collect()
            }
        }
    }

    fn listing(&mut self, marker: &Span) -> String {
        if !self.site.setup.config.tags.enabled {
            let is_comment = marker.text().starts_with("<!--");
            return if is_comment {
                String::new()
            } else {
                format!("<p>{}</p>\n", escape::html(marker.text()))
            };
        }
        let page = &self.site.pages[self.index];
        let levels = self.listing_levels.get_or_insert_with(|| listing_levels(page));
        let level = levels.pop().unwrap_or(2);
        self.tags(&Selection::of_marker(marker, page), level)
    }
}

/// For each listing from the last to the first, the level below that of the heading above it.
fn listing_levels(page: &Page) -> Vec<u8> {
    let (mut above, mut levels) = (1, Vec::new());
    page.document.walk(|block, _| match block.kind {
        BlockKind::Heading(heading) => above = heading,
        BlockKind::Listing => levels.push((above + 1).min(6)),
        _ => {}
    });
    levels.reverse();
    levels
}
