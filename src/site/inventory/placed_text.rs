//! Plain text that knows where in the file each part of it stands.

use std::ops::Range;

use base::source::Span;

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

    /// A part may differ from its source, so a character is found by how many like it come before.
    /// Entities can spoil that count, and the whole part's place is given if it fails.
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
        let earlier = self.text[part.start..character.start].matches(wanted).count();
        match part.span.text().match_indices(wanted).nth(earlier) {
            Some((at, _)) => {
                let start = part.span.range().start + at;
                part.span.source().span(start..start + wanted.len())
            }
            None => part.span.clone(),
        }
    }
}
