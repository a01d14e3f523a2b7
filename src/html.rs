//! Writes a page's tree as HTML, with Material's markup so that a site's own styles go on working.

use std::sync::Arc;

use crate::markdown::{Document, Options};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// A Markdown link, relative to the page's source file.
    Link,
    Image,
    /// An attribute in raw HTML, which MkDocs leaves relative to the page's URL.
    Html,
}

/// What a page's HTML needs from the site around it.
pub trait Host {
    /// The address to print for `target`, not yet escaped for HTML.
    fn link(&mut self, target: &str, kind: LinkKind, at: Span) -> String;

    /// The address of a site-wide reference, if some page has that id.
    fn reference(&mut self, id: &str, at: Span) -> Option<String>;

    /// The HTML of `{{ <name … /> }}`. The span includes the braces.
    fn component(&mut self, call: &Span) -> String;

    /// The HTML of each line of `code`, without line feeds.
    fn highlight(&mut self, language: &str, code: &str) -> Arc<[String]>;

    /// The HTML of `[TAGS]` or `<!-- material/tags … -->`.
    fn listing(&mut self, marker: &Span) -> String;
}

/// The content of a page's `<article>`.
pub fn render(_document: &Document, _options: &Options, _host: &mut dyn Host) -> String {
    String::new()
}

/// An icon as `<svg>`, by a name such as `material/check` or `fontawesome-brands-github`.
pub fn icon(_name: &str) -> Option<String> {
    None
}
