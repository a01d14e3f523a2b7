//! Tags in raw HTML: where they end, what they link to, and which are not meant as tags at all.

use std::cell::OnceCell;
use std::ops::Range;

use base::source::Span;
use base::text::{leading, offset_in};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::attributes;
use super::escapes::unescape;
use super::limits::MAX_ATTRIBUTES;
use super::lines::Run;
use super::parser::PageParser;
use super::tree::{Attributes, Html, HtmlLink, InlineKind};
use super::values::TextPart;
use crate::markdown::markup::{self, Draft};

/// Elements that are commonly left open, so that a lone start tag is no sign of a placeholder.
const LEFT_OPEN: &[&str] = &[
    "b", "br", "center", "dd", "div", "dt", "hr", "i", "li", "ol", "p", "tbody", "td", "th",
    "thead", "tr", "u", "ul", "wbr",
];

/// The name of a tag, from the text after its `<` or `</`.
fn name_at(text: &str) -> &str {
    leading(text, |c| c.is_ascii_alphanumeric() || c == '-')
}

/// The name of the tag that `text` starts with, and whether it is an end tag.
pub fn tag_name(text: &str) -> Option<(&str, bool)> {
    let rest = text.strip_prefix('<')?;
    let (rest, is_end) = rest.strip_prefix('/').map_or((rest, false), |rest| (rest, true));
    let name = name_at(rest);
    let after = &rest[name.len()..];
    let is_whole = after.is_empty() || after.starts_with([' ', '\t', '\n', '>']);
    (name.starts_with(char::is_alphabetic) && (is_whole || after.starts_with("/>")))
        .then_some((name, is_end))
}

/// Finds the `>` of a tag whose text comes in pieces.
#[derive(Default)]
pub struct TagEnd {
    quote: Option<u8>,
    after_equals: bool,
}

impl TagEnd {
    /// The offset after the `>`, if it is in this piece.
    pub fn find(&mut self, piece: &str) -> Option<usize> {
        for (at, byte) in piece.bytes().enumerate() {
            match (self.quote, byte) {
                (Some(quote), _) if quote == byte => self.quote = None,
                (None, b'"' | b'\'') if self.after_equals => self.quote = Some(byte),
                (None, b'>') => return Some(at + 1),
                _ => {}
            }
            self.after_equals = byte == b'=' || (self.after_equals && byte == b' ');
        }
        None
    }
}

fn start_tags(html: &str) -> impl Iterator<Item = StartTag<usize>> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten().filter_map(|token| match token {
        Token::StartTag(tag) => Some(tag),
        _ => None,
    })
}

/// The attributes of the start tag that `html` opens with.
pub fn attributes_of(html: &str) -> Attributes {
    let mut found = Attributes::default();
    let all = start_tags(html).take(1).flat_map(|tag| tag.attributes);
    for (name, value) in all.take(MAX_ATTRIBUTES) {
        let name = attributes::name(&String::from_utf8_lossy(&name));
        found.set(&name, &String::from_utf8_lossy(&value.value));
    }
    found
}

impl PageParser<'_> {
    /// Whether a tag is a placeholder such as `<username>`: it has no values, and is never closed.
    pub fn is_placeholder(&self, tag: &str) -> bool {
        let Some((name, false)) = tag_name(tag) else { return false };
        let name = name.to_ascii_lowercase();
        !(tag.contains('=')
            || tag.ends_with("/>")
            || LEFT_OPEN.contains(&name.as_str())
            || self.has_end_tag(&name))
    }

    /// Whether the page has `</name>` anywhere. The name is in lower case.
    fn has_end_tag(&self, name: &str) -> bool {
        let closed = self.closed_tags.get_or_init(|| {
            let ends = self.input.sources.iter().flat_map(|source| source.text.split("</").skip(1));
            ends.map(|end| name_at(end).to_ascii_lowercase()).collect()
        });
        closed.contains(name)
    }

    /// The raw HTML in a range of a run, with its values printed and its links and ids found.
    pub fn html(&mut self, run: &Run, range: Range<usize>) -> Html {
        let typed = &run.text[range.clone()];
        let mut html = Html::default();
        let place = |part: Range<usize>| run.span(range.start + part.start..range.start + part.end);
        if self.definitions.is_none() {
            typed.clone_into(&mut html.text);
            return html;
        }
        if typed.starts_with("<!--") {
            html.text = self.comment(typed, place);
            return html;
        }
        html.text = self.printed(typed, place);
        let as_typed = OnceCell::new();
        for (index, tag) in markup::boundaries(&html.text).into_iter().enumerate() {
            let as_typed = as_typed.get_or_init(|| markup::boundaries(typed));
            let span = place(as_typed.get(index).map_or(0..1, |tag| tag.range.clone()));
            html.boundaries.push((tag, span));
        }
        if !html.text.contains('=') {
            return html;
        }
        let is_as_typed = html.text == typed;
        for tag in start_tags(&html.text) {
            for (name, value) in &tag.attributes {
                let text = || String::from_utf8_lossy(&value.value).into_owned();
                match (tag.name.as_slice(), name.as_slice()) {
                    (_, b"id") | (b"a", b"name") => html.ids.push(text()),
                    (_, b"href" | b"src" | b"srcset" | b"poster") | (b"object", b"data") => {
                        let whole = value.span.start..value.span.end;
                        let Some((range, is_quoted)) = value_range(&html.text, whole) else {
                            continue;
                        };
                        let addresses = if name.as_slice() == b"srcset" {
                            candidates(&html.text, range)
                        } else {
                            vec![(range, text())]
                        };
                        let is_whole =
                            |(_, target): &(_, String)| !target.contains(markup::REFUSED);
                        for (range, target) in addresses.into_iter().filter(is_whole) {
                            let span =
                                place(if is_as_typed { range.clone() } else { 0..typed.len() });
                            html.links.push(HtmlLink { range, is_quoted, target, span });
                        }
                    }
                    _ => {}
                }
            }
        }
        self.budget.elements(html.links.len() + html.ids.len());
        html.links.sort_by_key(|link| link.range.start);
        self.input.link_folders.rewrite(&mut html);
        html
    }

    /// Raw HTML with its values printed, and with nothing left open in it but enclosures.
    fn printed(&mut self, typed: &str, place: impl Fn(Range<usize>) -> Span) -> String {
        let (mut draft, mut places) = (Draft::default(), Vec::new());
        for part in self.parts(typed, &place) {
            match part {
                TextPart::Typed(text) => draft.push_markup(text),
                TextPart::Value(text, span) => {
                    // The settings can add scripts to a page in any case.
                    let is_setting = span.text().trim_start_matches(['{', ' ']).starts_with("site");
                    draft.push_value(text, span.range().len(), is_setting);
                    places.push(span);
                }
            }
        }
        for (fault, _) in draft.close(false) {
            self.report(fault.open.diagnostic(place(fault.range)));
        }
        let (html, refusals) = draft.finish();
        for refusal in refusals {
            self.report(refusal.diagnostic(places[refusal.index].clone()));
        }
        html
    }

    /// An element such as `<script>` that starts at `at` and ends in the same run, and its length.
    /// Its content is not Markdown.
    pub fn text_element(&mut self, run: &Run, at: usize) -> Option<(InlineKind, usize)> {
        let text = &run.text[at..];
        let (name, false) = tag_name(text)? else { return None };
        if !(markup::is_text_element(name) && self.budget.scan(text.len())) {
            return None;
        }
        let start = TagEnd::default().find(text)?;
        let content = start + markup::content_len(&name.to_ascii_lowercase(), &text[start..])?;
        let len = content + text[content..].find('>')? + 1;
        let ends_in_code = text[..content].ends_with('`') && text[len..].starts_with('`');
        (!ends_in_code).then(|| (InlineKind::Html(Box::new(self.html(run, at..at + len))), len))
    }
}

/// Whether this is a start tag such as `<script>` with no values. One that is closed is read by
/// [`PageParser::text_element`].
pub fn is_bare_text_element(tag: &str) -> bool {
    let is_bare = !tag.contains('=') && !tag.ends_with("/>");
    is_bare && matches!(tag_name(tag), Some((name, false)) if markup::is_text_element(name))
}

/// The range of an attribute's value and whether it is in quotes, from that of its name and value.
fn value_range(html: &str, attribute: Range<usize>) -> Option<(Range<usize>, bool)> {
    let equals = attribute.start + html.get(attribute)?.find('=')?;
    let value = html[equals + 1..].trim_start();
    let start = html.len() - value.len();
    Some(match value.chars().next()? {
        quote @ ('"' | '\'') => (start + 1..start + 1 + value[1..].find(quote)?, true),
        _ => (start..start + value.find(|c: char| c.is_ascii_whitespace() || c == '>')?, false),
    })
}

/// The addresses in a `srcset`, such as `a.png, b.png 2x`, and their ranges.
fn candidates(html: &str, value: Range<usize>) -> Vec<(Range<usize>, String)> {
    let (mut found, mut rest) = (Vec::new(), &html[value]);
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == ',');
        let Some(word) = rest.split_ascii_whitespace().next() else { return found };
        let (address, start) = (word.trim_end_matches(','), offset_in(html, word));
        found.push((start..start + address.len(), unescape(address).into_owned()));
        // A comma ends the size that may follow.
        rest = rest[address.len()..].split_once(',').map_or("", |(_, next)| next);
    }
}
