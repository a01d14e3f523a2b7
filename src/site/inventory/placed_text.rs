//! Plain text that knows where in the file each part of it stands.

use std::ops::Range;

use base::diagnostic::Edit;
use base::source::Span;
use base::text::leading;

const LONGEST_ENTITY: usize = 32;

/// Where a part of a text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Typed,
    /// Typed as inline code.
    Code,
    /// Printed by `{{ … }}`.
    Printed,
}

#[derive(Clone)]
struct Part {
    start: usize,
    span: Span,
    origin: Origin,
}

/// A line feed in it is a break that readers see. The end of a source line is a space.
#[derive(Clone, Default)]
pub struct PlacedText {
    text: String,
    parts: Vec<Part>,
    /// Whether something was left out because it is struck through.
    pub has_struck_text: bool,
}

impl PlacedText {
    /// Adds text, which the file has at `span`, perhaps with escapes, entities or indentation.
    pub fn push(&mut self, text: &str, span: &Span, origin: Origin) {
        self.parts.push(Part { start: self.text.len(), span: span.clone(), origin });
        self.text.extend(text.chars().map(|c| if c == '\n' { ' ' } else { c }));
    }

    pub fn push_break(&mut self, span: &Span) {
        self.push("", span, Origin::Typed);
        self.text.push('\n');
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The stretches of the text, each with its origin.
    pub fn stretches(&self) -> impl Iterator<Item = (Range<usize>, Origin)> {
        let ends = self.parts.iter().skip(1).map(|part| part.start).chain([self.text.len()]);
        self.parts.iter().zip(ends).map(|(part, end)| (part.start..end, part.origin))
    }

    /// The place of a range of the text, which is not empty.
    pub fn span(&self, range: Range<usize>) -> Span {
        let first = self.text[range.clone()].chars().next().map_or(0, char::len_utf8);
        let last = self.text.floor_char_boundary(range.end - 1);
        let start = self.place_of_character(range.start..range.start + first);
        let end = self.place_of_character(last..range.end);
        if start.path() == end.path() {
            start.source().span(start.range().start..end.range().end)
        } else {
            start
        }
    }

    /// Writes `new` in place of a range of the text, which is not empty, if the author typed just that.
    pub fn edit(&self, range: Range<usize>, new: &str) -> Option<Edit> {
        let is_printed = |(own, origin): (Range<usize>, Origin)| {
            origin == Origin::Printed && own.start < range.end && range.start < own.end
        };
        let edit = Edit::new(&self.span(range.clone()), &self.text[range.clone()], new);
        edit.filter(|_| !self.stretches().any(is_printed))
    }

    /// A part may differ from its source, so a character is found by how many like it come before.
    /// If an entity stands for it, that may fail, and the whole part's place is given.
    fn place_of_character(&self, character: Range<usize>) -> Span {
        let next = self.parts.partition_point(|it| it.start <= character.start);
        let (part, wanted) = (&self.parts[next - 1], &self.text[character.clone()]);
        let length = self.parts.get(next).map_or(self.text.len(), |it| it.start) - part.start;
        let offset = character.start - part.start;
        // Most parts are as long as their source, and counting in each would take quadratic time.
        if part.span.text().len() == length
            && part.span.text().get(offset..offset + wanted.len()) == Some(wanted)
        {
            let start = part.span.range().start + offset;
            return part.span.source().span(start..start + wanted.len());
        }
        let earlier = outside_entities(&self.text[part.start..part.start + length], wanted)
            .take_while(|at| *at < offset)
            .count();
        match outside_entities(part.span.text(), wanted).nth(earlier) {
            Some(at) => {
                let start = part.span.range().start + at;
                part.span.source().span(start..start + wanted.len())
            }
            None => part.span.clone(),
        }
    }
}

/// Where a text has a character, but for the letters and digits of `&nbsp;` and `&#160;`.
fn outside_entities(text: &str, character: &str) -> impl Iterator<Item = usize> {
    let is_of_name = |c: char| c.is_ascii_alphanumeric() || c == '#';
    text.match_indices(character).map(|(at, _)| at).filter(move |&at| {
        let near = &text[text.floor_char_boundary(at.saturating_sub(LONGEST_ENTITY))..at];
        !near.trim_end_matches(is_of_name).ends_with('&')
            || !text[at + leading(&text[at..], is_of_name).len()..].starts_with(';')
    })
}
