//! Lines and columns as an editor counts them.

use base::source::Span;
use lsp_types::{Position, PositionEncodingKind, Range};

/// What a column counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    Utf16,
    Utf32,
}

impl Unit {
    /// The first that the editor offers. Every editor knows UTF-16.
    pub fn among(offered: &[PositionEncodingKind]) -> Self {
        let all = [Self::Utf8, Self::Utf16, Self::Utf32];
        let known = |kind: &_| all.into_iter().find(|unit| unit.kind() == *kind);
        offered.iter().find_map(known).unwrap_or(Self::Utf16)
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    pub fn count(self, text: &str) -> u32 {
        text.chars().map(|c| self.width(c)).sum()
    }

    fn width(self, c: char) -> u32 {
        match self {
            Self::Utf8 => c.len_utf8() as u32,
            Self::Utf16 => c.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }

    /// The range of a span in its own source.
    pub fn range(self, span: &Span) -> Range {
        let source = span.source();
        let position = |offset: usize| {
            let before = &source.text[source.line_around(offset).start..offset];
            Position::new(source.line_of(offset) as u32 - 1, self.count(before))
        };
        Range::new(position(span.range().start), position(span.range().end))
    }

    /// The offset of a position in a text with any line ends. One that lies past the end of its
    /// line or of the text stands for that end.
    pub fn offset(self, text: &str, position: Position) -> usize {
        let mut start = 0;
        for _ in 0..position.line {
            let Some(end) = text[start..].find(['\r', '\n']) else { return text.len() };
            start += end + if text[start + end..].starts_with("\r\n") { 2 } else { 1 };
        }
        let mut column = 0;
        let mut rest = text[start..].char_indices();
        let end = rest.find(|&(_, c)| {
            column += self.width(c);
            matches!(c, '\r' | '\n') || column > position.character
        });
        end.map_or(text.len(), |(at, _)| start + at)
    }
}
