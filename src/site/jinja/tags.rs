//! Finds Jinja's comments and statements in a page. Like Jinja, it knows nothing of Markdown.

use std::ops::Range;
use std::sync::LazyLock;

use base::text::{is_word, leading};
use regex::Regex;

use crate::config::Jinja;

/// The marks of a site's Jinja, ready to be searched for.
#[derive(Clone)]
pub struct JinjaSyntax {
    marks: Jinja,
    openers: Regex,
    end_of_raw: Regex,
}

pub struct Tag<'a> {
    pub kind: TagKind<'a>,
    /// With the white space that a `-` at either end takes away.
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TagKind<'a> {
    Comment,
    /// Runs to the end of the text.
    UnclosedComment,
    /// Its first word, and the rest.
    Statement(&'a str, &'a str),
    /// Its expression.
    Value(&'a str),
}

impl JinjaSyntax {
    /// `None` if a mark is empty, or absurdly long.
    pub fn new(marks: &Jinja) -> Option<Self> {
        let pairs = [&marks.comment, &marks.block, &marks.variable];
        if pairs.iter().copied().flatten().any(String::is_empty) {
            return None;
        }
        let mut openers = pairs.map(|[opener, _]| regex::escape(opener));
        openers.sort_by_key(|opener| std::cmp::Reverse(opener.len()));
        let [open, close] = marks.block.each_ref().map(|mark| regex::escape(mark));
        Some(Self {
            marks: marks.clone(),
            openers: Regex::new(&openers.join("|")).ok()?,
            end_of_raw: Regex::new(&format!(r"{open}[-+]?\s*endraw\s*[-+]?{close}")).ok()?,
        })
    }

    /// The tags of a text, in order.
    pub fn tags<'a>(&self, text: &'a str) -> Vec<Tag<'a>> {
        let (mut tags, mut from) = (Vec::new(), 0);
        let mut may_end_raw = true;
        while let Some(opener) = self.openers.find_at(text, from) {
            from = opener.end();
            let Some((kind, range)) = self.tag_at(text, opener.range()) else { continue };
            from = range.end;
            tags.push(self.tag(kind, text, range));
            if may_end_raw && matches!(kind, TagKind::Statement("raw", "")) {
                let end = self.end_of_raw.find_at(text, from);
                tags.extend(
                    end.map(|end| self.tag(TagKind::Statement("endraw", ""), text, end.range())),
                );
                (from, may_end_raw) = end.map_or((from, false), |end| (end.end(), true));
            }
        }
        tags
    }

    fn tag_at<'a>(
        &self,
        text: &'a str,
        opener: Range<usize>,
    ) -> Option<(TagKind<'a>, Range<usize>)> {
        let (mark, rest) = (&text[opener.clone()], &text[opener.end..]);
        let closed = |inside: usize, closer: &str| opener.start..opener.end + inside + closer.len();
        if mark == self.marks.comment[0] {
            let closer = &self.marks.comment[1];
            // What looks like something else is a comment only if a closer is left over for it.
            if is_look_alike(&text[..opener.start], &text[opener.start..]) {
                let before_next = &rest[..rest.find(mark).unwrap_or(rest.len())];
                return Some((TagKind::Comment, closed(before_next.find(closer)?, closer)));
            }
            return Some(match rest.find(closer) {
                Some(inside) => (TagKind::Comment, closed(inside, closer)),
                None => (TagKind::UnclosedComment, opener.start..text.len()),
            });
        }
        let is_statement = mark == self.marks.block[0];
        let closer = if is_statement { &self.marks.block[1] } else { &self.marks.variable[1] };
        let inside = self.length_of_code(rest, closer)?;
        let code = rest[..inside].trim_matches(['-', '+']).trim();
        let word = leading(code, is_word);
        let more = code[word.len()..].trim();
        let kind = if is_statement { TagKind::Statement(word, more) } else { TagKind::Value(code) };
        Some((kind, closed(inside, closer)))
    }

    /// How far it is to `closer`, past any strings. `None` if another tag opens first.
    fn length_of_code(&self, text: &str, closer: &str) -> Option<usize> {
        let openers = [&self.marks.comment[0], &self.marks.block[0], &self.marks.variable[0]];
        let mut quote = None;
        let mut letters = text.char_indices();
        while let Some((at, letter)) = letters.next() {
            match (quote, letter) {
                (_, '\\') => drop(letters.next()),
                (Some(open), _) => quote = (open != letter).then_some(open),
                (None, '"' | '\'') => quote = Some(letter),
                _ if text[at..].starts_with(closer) => return Some(at),
                _ if openers.iter().any(|opener| text[at..].starts_with(*opener)) => return None,
                _ => {}
            }
        }
        None
    }

    fn tag<'a>(&self, kind: TagKind<'a>, text: &str, mut range: Range<usize>) -> Tag<'a> {
        let [opener, closer] = match kind {
            TagKind::Comment => &self.marks.comment,
            TagKind::Statement(..) => &self.marks.block,
            TagKind::Value(_) | TagKind::UnclosedComment => return Tag { kind, range },
        };
        let inside = &text[range.start + opener.len()..range.end - closer.len()];
        if inside.starts_with('-') {
            range.start = text[..range.start].trim_end().len();
        }
        if inside.ends_with('-') {
            range.end = text.len() - text[range.end..].trim_start().len();
        }
        Tag { kind, range }
    }
}

/// Whether `{#` starts a shell's `${#array[@]}`, an attribute list such as `{#id}`, or `{#}`.
fn is_look_alike(before: &str, from_opener: &str) -> bool {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        let attribute = r#"[.#][^\s{}]+|[^\s{}=]+=("[^"{}\n]*"|'[^'{}\n]*'|[^\s{}]*)"#;
        Regex::new(&format!(r"^\{{#[^\s{{}}]*( +({attribute}))* *\}}")).expect("a valid pattern")
    });
    let in_shell = before.ends_with('$') && !from_opener.starts_with("{# ");
    from_opener.starts_with("{#") && (in_shell || SHAPE.is_match(from_opener))
}
