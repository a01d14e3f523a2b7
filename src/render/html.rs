//! Writes a page's tree as HTML, with Material's markup so that a site's own styles go on working.

mod block;
mod code;
mod inline;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use base::escape;

use self::text::Typesetter;
use crate::markdown::{Attributes, Document, Html, LinkKind, Options, icons};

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

    /// Writes a start tag without its `>`. `class` comes before the author's classes.
    fn begin(&mut self, tag: &str, class: &str, attributes: &Attributes) {
        self.out.extend(["<", tag]);
        match (class, attributes.get("class")) {
            ("", None) => {}
            (class, None) | ("", Some(class)) => self.attribute("class", class),
            (class, Some(own)) => self.attribute("class", &format!("{class} {own}")),
        }
        for (name, value) in attributes.iter().filter(|(name, _)| *name != "class") {
            self.attribute(name, value);
        }
    }

    fn open(&mut self, tag: &str, class: &str, attributes: &Attributes) {
        self.begin(tag, class, attributes);
        self.out.push('>');
    }

    fn close(&mut self, tag: &str) {
        self.out.extend(["</", tag, ">"]);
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

    fn maths(&mut self, tex: &str, is_block: bool) {
        match crate::markdown::mathml(tex, is_block) {
            Ok(mathml) => self.push(&mathml),
            Err(_) if is_block => self.escaped(&format!("\\[{tex}\\]")),
            Err(_) => self.escaped(&format!("\\({tex}\\)")),
        }
    }
}
