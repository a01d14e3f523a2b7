//! Writes a page's tree as HTML, with Material's markup so that a site's own styles go on working.

mod block;
mod code;
mod inline;
#[cfg(test)]
mod tests;
mod text;
mod video;

use std::sync::Arc;

use base::escape;

use self::text::Typesetter;
use crate::markdown::{Attributes, Document, Heading, Html, LinkKind, Options, icons};

/// What a page's HTML needs from the site around it.
pub trait Host {
    /// The address to print for `target`, not yet escaped for HTML.
    fn link(&mut self, target: &str, kind: LinkKind) -> String;

    /// The address of a site-wide reference, if some page has that id.
    fn reference(&mut self, id: &str) -> Option<String>;

    /// The HTML of the page's next component or listing of tags.
    fn expansion(&mut self) -> String;

    /// The HTML of each line of `code`, without line feeds.
    fn highlight(&mut self, language: &str, code: &str) -> Arc<[String]>;
}

/// The content of a page's `<article>`.
pub fn render(document: &Document, options: &Options, host: &mut dyn Host) -> String {
    let mut writer = HtmlWriter {
        out: String::with_capacity(document.front_matter_places.source().text.len() * 2),
        typesetter: Typesetter::new(&document.abbreviations, options),
        document,
        options,
        host,
        tab_sets: 0,
        has_contents: false,
    };
    writer.blocks(&document.blocks);
    writer.out
}

/// An icon as `<svg>`, by a name such as `material/check` or `fontawesome-brands-github`.
pub fn icon(name: &str) -> Option<String> {
    icons::svg(&name.replace('/', "-"))
}

/// Nested lists of links to headings. `encode` writes an id, and `gap` stands before each item.
pub fn contents_list<'a>(
    headings: impl IntoIterator<Item = &'a Heading>,
    encode: fn(&str) -> String,
    gap: &str,
) -> String {
    let (mut out, mut open_levels) = (String::new(), Vec::new());
    for heading in headings {
        // A heading goes below the nearest earlier one of a higher rank.
        let depth = open_levels.partition_point(|&level| level < heading.level);
        match open_levels.drain(depth..).len() {
            0 => out.push_str("<ul>"),
            closed => out.extend([&"</li></ul>".repeat(closed - 1), "</li>"]),
        }
        open_levels.push(heading.level);
        out.extend([gap, "<li><a href=\"#", &encode(&heading.id), "\">"]);
        escape::push_html(&mut out, &heading.text);
        out.push_str("</a>");
    }
    out + &"</li></ul>".repeat(open_levels.len())
}

struct HtmlWriter<'a> {
    out: String,
    document: &'a Document,
    options: &'a Options,
    host: &'a mut dyn Host,
    typesetter: Typesetter<'a>,
    tab_sets: usize,
    has_contents: bool,
}

impl HtmlWriter<'_> {
    fn push(&mut self, html: &str) {
        self.out.push_str(html);
    }

    fn escaped(&mut self, text: &str) {
        escape::push_html(&mut self.out, text);
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.out.extend([" ", name, "=\""]);
        self.escaped(value);
        self.out.push('"');
    }

    /// Writes a start tag that has none of the author's attributes.
    fn start(&mut self, tag: &str, attributes: &[(&str, &str)]) {
        self.open_with(tag, "", &Attributes::default(), attributes);
    }

    fn open(&mut self, tag: &str, class: &str, authors: &Attributes) {
        self.open_with(tag, class, authors, &[]);
    }

    /// Writes a start tag. `class` comes before the author's classes, and `own` comes last.
    fn open_with(&mut self, tag: &str, class: &str, authors: &Attributes, own: &[(&str, &str)]) {
        self.out.extend(["<", tag]);
        match (class, authors.get("class")) {
            ("", None) => {}
            (class, None) | ("", Some(class)) => self.attribute("class", class),
            (class, Some(more)) => self.attribute("class", &format!("{class} {more}")),
        }
        let others = authors.iter().filter(|(name, _)| *name != "class");
        others.chain(own.iter().copied()).for_each(|(name, value)| self.attribute(name, value));
        self.out.push('>');
    }

    fn close(&mut self, tag: &str) {
        self.out.extend(["</", tag, ">"]);
    }

    /// Writes an element that holds only text.
    fn text_element(&mut self, tag: &str, attributes: &[(&str, &str)], text: &str) {
        self.start(tag, attributes);
        self.escaped(text);
        self.close(tag);
    }

    /// Writes raw HTML, with its links as the host gives them.
    fn raw(&mut self, html: &Html) {
        let mut done = 0;
        for link in &html.links {
            let href = self.host.link(&link.target, LinkKind::Html);
            if href != link.target && link.range.start >= done {
                let (before, quote) =
                    (&html.text[done..link.range.start], if link.is_quoted { "" } else { "\"" });
                self.out.extend([before, quote, &escape::html(&href), quote]);
                done = link.range.end;
            }
        }
        self.push(&html.text[done..]);
    }

    /// Writes a formula in a `div` or a `span`.
    fn maths(&mut self, tag: &str, tex: &str, attributes: &Attributes) {
        let is_block = tag == "div";
        self.open(tag, "arithmatex", attributes);
        match crate::markdown::mathml(tex, is_block) {
            Ok(mathml) => self.push(&mathml),
            Err(_) if is_block => self.escaped(&format!("\\[{tex}\\]")),
            Err(_) => self.escaped(&format!("\\({tex}\\)")),
        }
        self.close(tag);
    }
}
