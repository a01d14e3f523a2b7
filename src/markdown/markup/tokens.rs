//! Splits HTML where a browser does, but stops at what is left open and goes on after it.

use std::ops::Range;

use base::text::{after_prefix, among, leading};
use html5gum::{DefaultEmitter, Tokenizer};
use rustc_hash::FxHashMap;

use super::comment::CommentEnd;
use super::script::ScriptContext;

/// Elements whose content is not markup, up to their end tag. `plaintext` has none.
const TEXT_ELEMENTS: [&str; 6] = ["script", "style", "textarea", "title", "xmp", "plaintext"];

/// Each thing that is left open costs a search to the end of the text.
const MAX_LEFT_OPEN: usize = 20;

pub enum HtmlToken {
    Text,
    /// Also a doctype, and whatever else a browser passes over.
    Comment,
    Start(StartTag),
    End(String),
    /// The content of the text element of this name.
    Content(String),
    /// Covers the `<` of a tag, the text of a comment, or the start tag of an element.
    Unclosed(LeftOpen),
}

/// What an author has opened and never closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LeftOpen {
    Comment,
    /// A tag that lacks its `>`, or a quote.
    Tag,
    Element(String),
    /// Any `<` after too many faults.
    Rest,
}

pub struct StartTag {
    pub name: String,
    pub attributes: Vec<Attribute>,
    is_self_closing: bool,
}

pub struct Attribute {
    pub name: String,
    /// With its entities resolved.
    pub value: String,
    pub is_quoted: bool,
}

pub fn is_text_element(name: &str) -> bool {
    among(&TEXT_ELEMENTS, name).is_some()
}

/// Whether a start tag, within a text element of its own name and after `line`, shows that the
/// element was left open. It does not in a string or a comment of a script.
pub fn reopens(line: &str) -> bool {
    let line = line.trim_end();
    let mut script = ScriptContext::default();
    script.read(line.trim_end_matches('`'));
    line.is_empty() || (line.ends_with(['>', '`']) && !script.is_in_text())
}

/// The first comment or text element that `html` leaves open.
pub fn first_left_open(html: &str) -> Option<LeftOpen> {
    HtmlTokens::new(html).find_map(|(token, _)| match token {
        HtmlToken::Unclosed(open @ (LeftOpen::Comment | LeftOpen::Element(_))) => Some(open),
        _ => None,
    })
}

pub struct HtmlTokens<'a> {
    html: &'a str,
    at: usize,
    /// The content that follows the start tag just given.
    content: Option<(HtmlToken, usize)>,
    open_drawings: usize,
    left_open: usize,
}

impl<'a> HtmlTokens<'a> {
    pub fn new(html: &'a str) -> Self {
        Self { html, at: 0, content: None, open_drawings: 0, left_open: 0 }
    }

    /// The token that `rest` starts with, and its length.
    fn token(&mut self, rest: &str) -> (HtmlToken, usize) {
        match rest.as_bytes() {
            [b'<', ..] if self.left_open >= MAX_LEFT_OPEN => {
                (HtmlToken::Unclosed(LeftOpen::Rest), 1)
            }
            [b'<', b'!', b'-', b'-', ..] => comment(rest),
            [b'<', b'/', first, ..] | [b'<', first, ..] if first.is_ascii_alphabetic() => {
                match tag(rest) {
                    (HtmlToken::Start(tag), len) => self.start(tag, rest, len),
                    (HtmlToken::End(name), len) => {
                        let is_drawing = usize::from(name == "svg");
                        self.open_drawings = self.open_drawings.saturating_sub(is_drawing);
                        (HtmlToken::End(name), len)
                    }
                    other => other,
                }
            }
            [b'<', b'!' | b'?' | b'/', ..] => match rest.find('>') {
                Some(end) => (HtmlToken::Comment, end + 1),
                None => (HtmlToken::Unclosed(LeftOpen::Tag), 1),
            },
            bytes => (
                HtmlToken::Text,
                memchr::memchr(b'<', &bytes[1..]).map_or(rest.len(), |len| len + 1),
            ),
        }
    }

    fn start(&mut self, tag: StartTag, rest: &str, len: usize) -> (HtmlToken, usize) {
        self.open_drawings += usize::from(tag.name == "svg" && !tag.is_self_closing);
        // SVG is the one place where `<title/>` closes itself.
        let is_empty = tag.is_self_closing && self.open_drawings > 0;
        if is_text_element(&tag.name) && !is_empty {
            match content_len(&tag.name, &rest[len..]) {
                Some(content) => {
                    self.content = Some((HtmlToken::Content(tag.name.clone()), content))
                }
                None => return (HtmlToken::Unclosed(LeftOpen::Element(tag.name)), len),
            }
        }
        (HtmlToken::Start(tag), len)
    }
}

impl Iterator for HtmlTokens<'_> {
    type Item = (HtmlToken, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let rest = Some(&self.html[self.at..]).filter(|rest| !rest.is_empty())?;
        let (token, len) = self.content.take().unwrap_or_else(|| self.token(rest));
        self.left_open += usize::from(matches!(token, HtmlToken::Unclosed(_)));
        self.at += len;
        Some((token, self.at - len..self.at))
    }
}

/// Whether the tag that `html` starts with lacks a quote or its `>`.
pub fn starts_with_open_tag(html: &str) -> bool {
    matches!(tag(html).0, HtmlToken::Unclosed(_))
}

/// This HTML is published as typed, so a comment whose first `-->` is only an arrow is unclosed.
fn comment(text: &str) -> (HtmlToken, usize) {
    let end = text.find("-->");
    let within = &text[..end.unwrap_or(text.len())];
    let first_line = within.find('\n').unwrap_or(within.len());
    let later = within[first_line..].find("<!--").map(|at| first_line + at);
    let is_meant = |end: usize| {
        let mut finder = CommentEnd::default();
        let line_end = text[end..].find('\n').map_or(text.len(), |len| end + len);
        text[..line_end].lines().any(|line| {
            let body = line.trim_start();
            finder.find(body, line.len() - body.len()).is_some()
        })
    };
    match end {
        Some(end) if end == first_line || (later.is_none() && is_meant(end)) => {
            (HtmlToken::Comment, end + "-->".len())
        }
        _ => (
            HtmlToken::Unclosed(LeftOpen::Comment),
            hidden_len(&text[..later.unwrap_or(text.len())]),
        ),
    }
}

/// How much an unclosed comment takes: the rest of its element, but not the page's `<main>`.
fn hidden_len(text: &str) -> usize {
    let mut opened = FxHashMap::<&str, usize>::default();
    for (at, _) in text.match_indices('<') {
        let tag = text[at + 1..].trim_start_matches('/');
        let name = leading(tag, |c| c.is_ascii_alphanumeric());
        let open = opened.entry(name).or_default();
        match text[at..].starts_with("</") {
            true if *open > 0 => *open -= 1,
            false if name != "main" => *open += 1,
            _ => return at,
        }
    }
    text.len()
}

fn tag(html: &str) -> (HtmlToken, usize) {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let emitter = DefaultEmitter::<usize>::new_with_span();
    let mut tokens = Tokenizer::new_with_emitter(html, emitter).flatten();
    let start = match tokens.find(|token| !matches!(token, html5gum::Token::Error(_))) {
        Some(html5gum::Token::StartTag(start)) => start,
        Some(html5gum::Token::EndTag(end)) if !html[1..end.span.end].contains('<') => {
            return (HtmlToken::End(text(&end.name)), end.span.end);
        }
        _ => return (HtmlToken::Unclosed(LeftOpen::Tag), 1),
    };
    let attributes = start.attributes.iter().map(|(name, value)| {
        let typed = html.get(value.span.start..).and_then(|typed| typed.split_once('='));
        let is_quoted = !value.value.is_empty()
            && typed.is_some_and(|(_, value)| value.trim_start().starts_with(['"', '\'']));
        Attribute { name: text(name), value: text(&value.value), is_quoted }
    });
    let attributes: Vec<Attribute> = attributes.collect();
    // What closes an open quote is the first quote of a later tag, and an open tag its `>`.
    let takes_tags = |it: &Attribute| {
        let after_tag = it.value.split_once('>').map_or("", |(_, after)| after);
        it.name.contains('<') || (after_tag.contains('<') && after_tag.ends_with('='))
    };
    if start.name.contains(&b'<') || attributes.iter().any(takes_tags) {
        return (HtmlToken::Unclosed(LeftOpen::Tag), 1);
    }
    let tag = StartTag { name: text(&start.name), attributes, is_self_closing: start.self_closing };
    (HtmlToken::Start(tag), start.span.end)
}

/// The distance to the end tag of a text element, if it has one of its own.
pub fn content_len(name: &str, text: &str) -> Option<usize> {
    if name == "plaintext" {
        return None;
    }
    let is_named = |rest: &str| {
        after_prefix(rest, name).is_some_and(|after| after.starts_with([' ', '\t', '\n', '/', '>']))
    };
    // After `<!--` in a script, a browser lets a start tag use up the next end tag.
    let (mut is_in_comment, mut has_inner, mut unread) = (false, false, 0);
    for at in memchr::memchr2_iter(b'<', b'>', text.as_bytes()) {
        let Some(rest) = text[at..].strip_prefix('<') else {
            if text[..at].ends_with("--") {
                (is_in_comment, has_inner) = (false, false);
            }
            continue;
        };
        if rest.strip_prefix('/').is_some_and(is_named) && !std::mem::take(&mut has_inner) {
            return Some(at);
        }
        is_in_comment |= name == "script" && rest.starts_with("!--");
        has_inner |= is_in_comment && is_named(rest);
        // Only the first start tag of a line is judged, which keeps this linear.
        if is_named(rest) {
            let line = text[unread..at].rsplit_once('\n').map(|(_, line)| line);
            if line.or((unread == 0).then(|| &text[..at])).is_some_and(reopens) {
                return None;
            }
            unread = at;
        }
    }
    None
}
