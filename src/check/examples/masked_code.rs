//! Code with its placeholders masked, and the way back from an offset in it to the author's file.

use std::ops::Range;

use base::source::Span;
use base::text::offset_in;

use super::placeholder;
use crate::markdown::Code;

pub(super) struct MaskedCode<'a> {
    /// The code with each placeholder made one word. Offsets are those of the typed code.
    pub(super) text: String,
    /// Never empty.
    lines: Vec<CodeLine<'a>>,
}

#[derive(Clone, Copy)]
struct CodeLine<'a> {
    /// Its offset in the code.
    start: usize,
    /// Its text before masking.
    line: &'a str,
    place: &'a Span,
}

impl<'a> MaskedCode<'a> {
    /// `code` must have a line.
    pub(super) fn of_code(code: &'a Code) -> Self {
        let placed = |(line, place)| CodeLine { start: offset_in(&code.text, line), line, place };
        Self {
            text: placeholder::mask(&code.text),
            lines: code.placed_lines().map(placed).collect(),
        }
    }

    pub(super) fn of_inline(line: &'a str, place: &'a Span) -> Self {
        Self { text: placeholder::mask(line), lines: vec![CodeLine { start: 0, line, place }] }
    }

    /// The place of a range, cut at the end of its first line.
    pub(super) fn span(&self, range: Range<usize>) -> Span {
        let after = self.lines.partition_point(|line| line.start <= range.start);
        let CodeLine { start, line, place } = self.lines[after.saturating_sub(1)];
        let within = range.start - start..(range.end - start).min(line.len());
        let (typed, whole) = (place.text(), place.range());
        // Where values were printed into the line, only its two ends are as typed.
        let begins = if typed.len() == line.len()
            || typed.get(..within.end) == line.get(..within.end)
        {
            whole.start + within.start
        } else if let Some(tail) = line.get(within.start..).filter(|tail| typed.ends_with(tail)) {
            whole.end - tail.len()
        } else {
            return place.clone();
        };
        place.source().span(begins..begins + within.len())
    }
}
