//! The target and title of a link. As in Python-Markdown, a target may hold spaces.

use std::ops::Range;

use base::source::Span;
use base::text::offset_in;

use crate::markdown::escapes::unescape;
use crate::markdown::lines::Run;
use crate::markdown::markup::Use;
use crate::markdown::parser::PageParser;

pub struct Destination {
    pub target: String,
    pub title: String,
    pub span: Span,
}

/// Splits `target "title"` into two slices of it. A definition may have `(title)` as well.
pub fn split_title(text: &str, is_definition: bool) -> (&str, Option<&str>) {
    let open = match text.chars().next_back() {
        Some(quote @ ('"' | '\'')) => quote,
        Some(')') if is_definition => '(',
        _ => return (text, None),
    };
    let inside = &text[..text.len() - 1];
    let starts_title = |&at: &usize| at == 0 || inside[..at].ends_with(char::is_whitespace);
    match inside.match_indices(open).map(|(at, _)| at).find(starts_title) {
        Some(at) => (inside[..at].trim_end(), Some(&inside[at + 1..])),
        None => (text, None),
    }
}

impl PageParser<'_> {
    /// Reads the destination that starts at `from`, after `](`. Also gives where its `)` is.
    pub(super) fn destination(
        &mut self,
        run: &Run,
        from: usize,
        used_as: Use,
    ) -> Option<(Destination, usize)> {
        let text = &run.text[from..];
        let len = self.destination_len(text)?;
        let (target, title) = split_title(text[..len].trim(), false);
        let bracketed = target.strip_prefix('<').and_then(|target| target.strip_suffix('>'));
        let target = bracketed.unwrap_or(target);
        let start = offset_in(&run.text, target);
        let place = |part: Range<usize>| run.span(start + part.start..start + part.end);
        let destination = Destination {
            target: self.address(target, place, used_as),
            title: super::one_line(&unescape(title.unwrap_or(""))),
            span: if target.is_empty() {
                run.span(from - 1..from + len + 1)
            } else {
                place(0..target.len())
            },
        };
        Some((destination, from + len))
    }

    fn destination_len(&self, text: &str) -> Option<usize> {
        let (mut at, mut depth) = (0, 0);
        let bytes = text.as_bytes();
        while let Some(&byte) = bytes.get(at)
            && self.budget.scan(1)
        {
            let closed_by =
                |end: &str| self.budget.find(&text[at + 1..], end).map_or(0, |len| len + 1);
            at += 1 + match byte {
                b')' if depth == 0 => return Some(at),
                b'\\' => 1,
                b'<' if at == 0 => closed_by(">"),
                b'"' if at > 0 && bytes[at - 1] == b' ' => closed_by("\""),
                _ => 0,
            };
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
        }
        None
    }
}
