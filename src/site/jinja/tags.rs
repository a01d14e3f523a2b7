//! Splits a text into Jinja's tags and what stands between them.
//!
//! The engine's own lexer gives up at the first fault. This goes on, so that a page loses only the
//! tag, and it leaves alone what merely looks like one.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::expression;
use crate::config::Macros;

/// The marks of a site's Jinja, ready to be searched for.
pub struct Syntax {
    marks: Macros,
    openers: Regex,
    end_of_raw: Regex,
}

pub struct Part<'a> {
    pub kind: PartKind<'a>,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartKind<'a> {
    Text,
    /// Its expression.
    Value(&'a str),
    Statement(&'a str),
    /// A comment, or either end of `raw`.
    Silent,
    /// The start of a value that has no proper end.
    UnclosedValue,
    UnclosedStatement,
    /// Runs to the end of the text.
    UnclosedComment,
}

impl Syntax {
    /// `None` if a mark is empty, or absurdly long.
    pub fn new(marks: &Macros) -> Option<Self> {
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

    pub fn has_tags(&self, text: &str) -> bool {
        self.openers.is_match(text)
    }

    /// The parts of a text in order, less the white space that tags take away. `None` if so many
    /// tags are unclosed that the search for their ends takes too long.
    pub fn parts<'a>(&self, text: &'a str) -> Option<Vec<Part<'a>>> {
        let (mut parts, mut from, mut done) = (Vec::new(), 0, 0);
        let (mut may_end_raw, mut budget) = (true, 64 * text.len());
        let mut push = |kind, range: Range<usize>| {
            let taken = self.with_spaces(kind, text, range.clone());
            parts.push(Part { kind: PartKind::Text, range: done..taken.start.max(done) });
            parts.push(Part { kind, range });
            done = taken.end;
        };
        while let Some(opener) = self.openers.find_at(text, from) {
            from = opener.end();
            let Some((kind, range)) = self.tag_at(text, opener.range(), &mut budget) else {
                continue;
            };
            if budget == 0 {
                return None;
            }
            from = range.end;
            if kind != PartKind::Statement("raw") {
                push(kind, range);
            } else if let Some(end) =
                may_end_raw.then(|| self.end_of_raw.find_at(text, from)).flatten()
            {
                push(PartKind::Silent, range);
                push(PartKind::Silent, end.range());
                from = end.end();
            } else {
                may_end_raw = false;
                push(kind, range);
            }
        }
        parts.push(Part { kind: PartKind::Text, range: done..text.len() });
        parts.retain(|part| !part.range.is_empty() && part.kind != PartKind::Silent);
        Some(parts)
    }

    /// `None` if the opener is text.
    fn tag_at<'a>(
        &self,
        text: &'a str,
        opener: Range<usize>,
        budget: &mut usize,
    ) -> Option<(PartKind<'a>, Range<usize>)> {
        let (mark, rest) = (&text[opener.clone()], &text[opener.end..]);
        let closed = |inside: usize, closer: &str| opener.start..opener.end + inside + closer.len();
        if mark == self.marks.comment[0] {
            let closer = &self.marks.comment[1];
            // What looks like something else is a comment only if a closer is left over for it.
            if is_look_alike(&text[..opener.start], &text[opener.start..]) {
                let before_next = &rest[..rest.find(mark).unwrap_or(rest.len())];
                return Some((PartKind::Silent, closed(before_next.find(closer)?, closer)));
            }
            return Some(match rest.find(closer) {
                Some(inside) => (PartKind::Silent, closed(inside, closer)),
                None => (PartKind::UnclosedComment, opener.start..text.len()),
            });
        }
        // One of our own components.
        if mark == "{{" && rest.trim_start().starts_with('<') {
            return None;
        }
        let is_statement = mark == self.marks.block[0];
        let closer = if is_statement { &self.marks.block[1] } else { &self.marks.variable[1] };
        let length = self.length_of_code(rest, closer);
        *budget = budget.saturating_sub(length.unwrap_or_else(|searched| searched));
        if let Ok(inside) = length {
            let code = rest[..inside].strip_prefix(['-', '+']).unwrap_or(&rest[..inside]);
            let code = code.strip_suffix(['-', '+']).unwrap_or(code).trim();
            if is_statement {
                return Some((PartKind::Statement(code), closed(inside, closer)));
            }
            // A stray apostrophe must not swallow the tags that follow it.
            if !self.has_tags(code) || expression::translate(code).is_ok() {
                return Some((PartKind::Value(code), closed(inside, closer)));
            }
        }
        let before_next = &rest[..self.openers.find(rest).map_or(rest.len(), |next| next.start())];
        let line = base::text::first_line(before_next);
        let last = closer.chars().next_back()?;
        let end =
            line.find(last).map_or(0, |at| line.len() - line[at..].trim_start_matches(last).len());
        let kind = if is_statement { PartKind::UnclosedStatement } else { PartKind::UnclosedValue };
        Some((kind, closed(end, "")))
    }

    /// How far it is to `closer`, past strings and brackets, or else how far the search has gone.
    fn length_of_code(&self, text: &str, closer: &str) -> Result<usize, usize> {
        let openers = [&self.marks.comment[0], &self.marks.block[0], &self.marks.variable[0]];
        let (mut quote, mut depth) = (None, 0_usize);
        let mut letters = text.char_indices();
        while let Some((at, letter)) = letters.next() {
            let opens = |opener: &&String| text[at..].starts_with(*opener);
            match (quote, letter) {
                (Some(_), '\\') => drop(letters.next()),
                (Some(open), _) => quote = (open != letter).then_some(open),
                (None, '"' | '\'') => quote = Some(letter),
                _ if depth == 0 && text[at..].starts_with(closer) => return Ok(at),
                // A mark such as `[[` may as well open two lists.
                (_, '(' | '[') => depth += 1,
                _ if openers.iter().any(opens) => return Err(at),
                (_, '{') => depth += 1,
                (_, ')' | ']' | '}') => depth = depth.checked_sub(1).ok_or(at)?,
                _ => {}
            }
        }
        Err(text.len())
    }

    /// The range of a tag, with the white space that it takes away at either end.
    fn with_spaces(&self, kind: PartKind<'_>, text: &str, mut range: Range<usize>) -> Range<usize> {
        let tag = &text[range.clone()];
        let [opener, closer] = match kind {
            PartKind::Value(_) => &self.marks.variable,
            PartKind::Silent if tag.starts_with(&self.marks.comment[0]) => &self.marks.comment,
            PartKind::Silent | PartKind::Statement(_) => &self.marks.block,
            _ => return range,
        };
        let inside = tag.strip_prefix(opener).and_then(|it| it.strip_suffix(closer)).unwrap_or("");
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let is_block = !matches!(kind, PartKind::Value(_));
        if inside.starts_with('-') {
            range.start = before.trim_end().len();
        } else if is_block && self.marks.lstrip_blocks && !inside.starts_with('+') {
            let kept = before.trim_end_matches([' ', '\t']);
            range.start = if kept.is_empty() || kept.ends_with('\n') { kept } else { before }.len();
        }
        if inside.ends_with('-') {
            range.end = text.len() - after.trim_start().len();
        } else if is_block && self.marks.trim_blocks && !inside.ends_with('+') {
            range.end += usize::from(after.starts_with('\n'));
        }
        range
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

/// The ranges of a text that look like fenced or inline code, in order. Braces there may be meant
/// for readers. Markdown is only read after Jinja, so this is a guess.
pub fn code_ranges(text: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut fence) = (Vec::new(), None::<&str>);
    for line in text.split('\n') {
        let start = base::text::offset_in(text, line);
        let body = line.trim_start_matches([' ', '\t', '>']);
        let marks = ['`', '~'].map(|mark| base::text::leading(body, |it| it == mark));
        let marks = marks.into_iter().find(|it| it.len() >= 3 && !body[it.len()..].contains('`'));
        match (fence, marks) {
            (None, Some(_)) => fence = marks,
            (Some(open), Some(close)) if close.starts_with(open) && close == body.trim_end() => {
                fence = None;
            }
            (Some(_), _) => ranges.push(start..start + line.len()),
            (None, None) => {
                let between = line.split('`').filter(|part| !part.is_empty());
                let spans = between.skip(usize::from(!line.starts_with('`'))).step_by(2);
                ranges.extend(spans.map(|span| {
                    let start = base::text::offset_in(text, span);
                    start..start + span.len()
                }));
            }
        }
    }
    ranges
}
