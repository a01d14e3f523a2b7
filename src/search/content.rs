//! The tags and text of a rendered page, without what nobody searches for, such as scripts, icons
//! and line numbers.

use std::convert::Infallible;

use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer};

pub enum ArticleContent<'a> {
    Open(&'a Element),
    Close(&'a str),
    Text(&'a str),
}

/// A start tag, with those of its attributes that the index needs.
#[derive(Default)]
pub struct Element {
    pub name: String,
    pub class: String,
    pub id: Option<String>,
    pub href: Option<String>,
    /// `data-fact`: the entry of a spec that a row is about.
    pub fact: Option<String>,
    /// `data-limits`: how many limits of that entry the row shows.
    pub limits: usize,
    /// Whether it has `data-search-exclude`.
    pub is_excluded: bool,
    is_self_closing: bool,
}

impl Element {
    pub fn heading_level(&self) -> Option<u8> {
        match self.name.as_bytes() {
            [b'h', level @ b'1'..=b'6'] => Some(level - b'0'),
            _ => None,
        }
    }

    /// Of an attribute that is given twice, the first value counts.
    fn set(&mut self, attribute: &[u8], value: &str) {
        let field = match attribute {
            b"class" => &mut self.class,
            b"id" => self.id.get_or_insert_default(),
            b"href" => self.href.get_or_insert_default(),
            b"data-fact" => self.fact.get_or_insert_default(),
            b"data-limits" => {
                self.limits = value.parse().unwrap_or_default();
                return;
            }
            _ => return,
        };
        if field.is_empty() {
            field.push_str(value);
        }
    }

    fn has_class(&self, names: &[&str]) -> bool {
        self.class.split(' ').any(|class| names.contains(&class))
    }

    /// Whether it is a tab or a collapsible, which a reader may have to open.
    pub fn is_panel(&self) -> bool {
        self.name == "details" || self.has_class(&["tabbed-block"])
    }

    fn is_code(&self) -> bool {
        matches!(self.name.as_str(), "script" | "style" | "textarea")
    }

    fn is_left_out(&self) -> bool {
        let is_furniture = match self.name.as_str() {
            "script" | "style" | "svg" | "button" | "select" | "textarea" | "template" => true,
            "noscript" | "nav" | "math" => true,
            "a" => self.has_class(&["headerlink", "footnote-ref", "footnote-backref"]),
            "span" => self.has_class(&["linenos"]),
            // An excluded heading takes its whole section with it, which is for the caller to do.
            _ if self.heading_level().is_some() => return false,
            _ => self.has_class(&["toc", "linenos", "mermaid"]),
        };
        is_furniture || self.is_excluded
    }

    fn has_end_tag(&self) -> bool {
        const VOID: [&str; 12] = [
            "area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
            "wbr",
        ];
        !self.is_self_closing && !VOID.contains(&self.name.as_str())
    }
}

/// Calls `visit` with each tag and text of `html`, in order.
pub fn read(html: &str, visit: impl FnMut(ArticleContent)) {
    let filter = ContentFilter {
        visit,
        tag: Element::default(),
        attribute: Vec::new(),
        left_out: String::new(),
        depth: 0,
    };
    let mut emitter = CallbackEmitter::new(filter);
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(html, Lenient(emitter)).finish();
}

/// Gathers html5gum's events into tags. It reuses its buffers, since a page has many tags.
struct ContentFilter<F> {
    visit: F,
    tag: Element,
    /// The name of the attribute whose value comes next.
    attribute: Vec<u8>,
    /// The name of the element that is being left out, and how many of that name are open.
    left_out: String,
    depth: usize,
}

impl<F: FnMut(ArticleContent)> Callback<Infallible, ()> for ContentFilter<F> {
    fn handle_event(&mut self, event: CallbackEvent, _: Span<()>) -> Option<Infallible> {
        let text = |bytes| str::from_utf8(bytes).unwrap_or_default();
        let tag = &mut self.tag;
        match event {
            CallbackEvent::OpenStartTag { name } => {
                text(name).clone_into(&mut tag.name);
                tag.class.clear();
                (tag.id, tag.href, tag.fact, tag.is_excluded) = (None, None, None, false);
                tag.limits = 0;
            }
            CallbackEvent::AttributeName { name } => {
                tag.is_excluded |= name == b"data-search-exclude";
                // An empty value has no event of its own.
                tag.set(name, "");
                name.clone_into(&mut self.attribute);
            }
            CallbackEvent::AttributeValue { value } => tag.set(&self.attribute, text(value)),
            CallbackEvent::CloseStartTag { self_closing } => {
                // `<script/>` closes itself only in an SVG.
                let is_in_svg = self.depth > 0 && self.left_out == "svg";
                tag.is_self_closing = self_closing && (is_in_svg || !tag.is_code());
                if self.depth > 0 {
                    self.depth += usize::from(tag.name == self.left_out && tag.has_end_tag());
                } else if tag.is_left_out() {
                    self.left_out.clone_from(&tag.name);
                    self.depth = usize::from(tag.has_end_tag());
                } else {
                    (self.visit)(ArticleContent::Open(tag));
                }
            }
            CallbackEvent::EndTag { name } if self.depth > 0 => {
                self.depth -= usize::from(name == self.left_out.as_bytes());
            }
            CallbackEvent::EndTag { name } => (self.visit)(ArticleContent::Close(text(name))),
            CallbackEvent::String { value } if self.depth == 0 => {
                (self.visit)(ArticleContent::Text(text(value)));
            }
            _ => {}
        }
        None
    }
}

/// Turns off two habits of html5gum's emitter.
struct Lenient<F: FnMut(ArticleContent)>(CallbackEmitter<ContentFilter<F>>);

impl<F: FnMut(ArticleContent)> ForwardingEmitter for Lenient<F> {
    type Token = Infallible;

    fn inner(&mut self) -> &mut impl Emitter<Token = Infallible> {
        &mut self.0
    }

    /// Looking for errors, which nobody would be told of, takes much of the tokenizer's time.
    fn should_emit_errors(&mut self) -> bool {
        false
    }

    /// Only code is read as raw text. `<title/>` in an SVG would otherwise take the rest of the page.
    fn emit_current_tag(&mut self) -> Option<State> {
        let state = self.0.emit_current_tag();
        let tag = &self.0.callback_mut().tag;
        if tag.is_code() && !tag.is_self_closing { state } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(html: &str) -> String {
        let mut outline = String::new();
        read(html, |token| {
            outline += &match token {
                ArticleContent::Open(tag) => {
                    format!("({}:{})", tag.name, tag.id.as_deref().unwrap_or(""))
                }
                ArticleContent::Close(name) => format!("(/{name})"),
                ArticleContent::Text(text) => text.to_owned(),
            }
        });
        outline
    }

    #[test]
    fn tags_attributes_and_references_are_read_as_a_browser_reads_them() {
        let cases = [
            ("<P>é</P>", "(p:)é(/p)"),
            ("<a title=\"x > id=y\" hidden id = 'a&amp;b'>", "(a:a&b)"),
            ("<a data-id=\"x\" id=y z>", "(a:y)"),
            ("a<!-- <b> -->c < d", "ac < d"),
            ("&lt;&copy;&#x41;&nope; & &amp;lt;", "<©A&nope; & &lt;"),
            ("<svg><title/><style/><svg></svg>a</svg>b", "b"),
            ("<script>'<script>'</script>a", "a"),
            ("<script src=\"x\"/>a</script>b", "b"),
            ("<h2 id=a id=b><p class=x class=toc>c", "(h2:a)(p:)c"),
        ];
        for (html, expected) in cases {
            assert_eq!(outline(html), expected);
        }
    }
}
