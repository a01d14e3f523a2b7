//! The HTML inside a page's `<article>`. Writing it finds no faults: the checks have done that.

use std::sync::Arc;

use super::highlight::{self, Highlighter};
use super::html::{self, Host};
use crate::markdown::LinkKind;
use crate::site::{Page, Site, without_html_comments};

/// Renders the page at `index`. `expanded` is what its components and listings print, in order.
/// Without a highlighter, code is plain text.
pub fn render(
    site: &Site,
    index: usize,
    expanded: Vec<String>,
    highlighter: Option<&Highlighter>,
) -> String {
    let html = with_comments(site, index, expanded, highlighter);
    if site.inputs.config.withhold.html_comments { without_html_comments(&html) } else { html }
}

/// Like [`render`], but with the comments that the site may withhold.
pub(super) fn with_comments(
    site: &Site,
    index: usize,
    expanded: Vec<String>,
    highlighter: Option<&Highlighter>,
) -> String {
    let page = &site.pages[index];
    let mut host = PageHost { site, index, highlighter, expanded: expanded.into_iter() };
    let options = Page::options(&page.path, page.generated, &site.inputs);
    let mut html = html::render(&page.document, &options, &mut host);
    html.extend(host.expanded);
    html
}

struct PageHost<'a> {
    site: &'a Site,
    index: usize,
    highlighter: Option<&'a Highlighter>,
    expanded: std::vec::IntoIter<String>,
}

impl Host for PageHost<'_> {
    fn link(&mut self, target: &str, kind: LinkKind) -> String {
        self.site.href(self.index, target, kind)
    }

    fn reference(&mut self, id: &str) -> Option<String> {
        self.site.reference_href(self.index, id)
    }

    fn expansion(&mut self) -> String {
        self.expanded.next().unwrap_or_default()
    }

    fn highlight(&mut self, language: &str, code: &str) -> Arc<[String]> {
        match self.highlighter {
            Some(highlighter) => highlighter.lines(language, code),
            None => highlight::plain(code),
        }
    }
}
