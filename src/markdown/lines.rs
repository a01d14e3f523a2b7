//! Lines that keep their place in a file while containers take their markers and indentation off.

use std::ops::Range;
use std::sync::Arc;

use base::source::{Source, Span};
use base::text::offset_in;

/// The width of a tab, and of a level of indentation.
pub const TAB: usize = 4;

/// No-break spaces count, because they are typed by accident and cannot be seen.
pub const SPACES: [char; 3] = [' ', '\t', '\u{a0}'];

/// One line, less what the containers around it have taken off.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub source: &'a Arc<Source>,
    /// The text after the indentation.
    pub body: &'a str,
    /// Where `body` starts in the file.
    pub at: usize,
    /// The width of the indentation that is left.
    pub indent: usize,
    /// Whether it continues a paragraph without the marker or indentation of its container.
    pub is_lazy: bool,
    /// The levels that an include adds, if it is a heading.
    pub heading_shift: i8,
    /// Where the indentation starts in the file, and in which column.
    start: usize,
    column: usize,
    /// The part of `indent` that is not in the file: a snippet's offset, or the rest of a tab.
    pad: usize,
}

impl<'a> Line<'a> {
    pub fn new(source: &'a Arc<Source>, range: Range<usize>) -> Self {
        Self::in_column(source, range, 0)
    }

    fn in_column(source: &'a Arc<Source>, range: Range<usize>, column: usize) -> Self {
        let text = &source.text[range.clone()];
        let body = text.trim_start_matches(SPACES);
        let spaces = &text[..text.len() - body.len()];
        let indent = spaces.chars().fold(column, |at, space| at + width(space, at)) - column;
        let (start, at) = (range.start, range.end - body.len());
        Self { source, body, at, indent, is_lazy: false, heading_shift: 0, start, column, pad: 0 }
    }

    pub fn is_blank(&self) -> bool {
        self.body.is_empty()
    }

    /// The body without the spaces at its end.
    pub fn trimmed(&self) -> &'a str {
        self.body.trim_end_matches(SPACES)
    }

    pub fn end(&self) -> usize {
        self.at + self.body.len()
    }

    pub fn indented(self, columns: usize) -> Self {
        Self { indent: self.indent + columns, pad: self.pad + columns, ..self }
    }

    /// Takes off up to `columns` of indentation.
    pub fn strip(&mut self, columns: usize) {
        let columns = columns.min(self.indent);
        self.indent -= columns;
        let mut left = columns.saturating_sub(self.pad);
        self.pad = self.pad.saturating_sub(columns);
        for space in self.source.text[self.start..self.at].chars() {
            if left == 0 {
                break;
            }
            let width = width(space, self.column);
            self.start += space.len_utf8();
            self.column += width;
            self.pad = width.saturating_sub(left);
            left = left.saturating_sub(width);
        }
    }

    /// What follows the first `bytes` of the body.
    pub fn after(&self, bytes: usize) -> Self {
        let column = self.column + self.indent - self.pad + bytes;
        Self::in_column(self.source, self.at + bytes..self.end(), column)
    }

    /// The line up to `bytes` of the body.
    pub fn until(self, bytes: usize) -> Self {
        Self { body: &self.body[..bytes], ..self }
    }

    /// The line that consists of `part`, which is a slice of the body, without spaces around it.
    pub fn part(&self, part: &str) -> Self {
        let offset = offset_in(self.body, part);
        let mut line = self.until(offset + part.trim_end_matches(SPACES).len()).after(offset);
        line.strip(usize::MAX);
        line
    }

    /// The place of the body.
    pub fn span(&self) -> Span {
        self.source.span(self.at..self.at + self.trimmed().len())
    }

    /// The line with its indentation: spaces that are not in the file, then a range that is.
    pub fn whole(&self) -> (usize, Range<usize>) {
        (self.pad, self.start..self.end())
    }
}

fn width(space: char, column: usize) -> usize {
    if space == '\t' { TAB - column % TAB } else { 1 }
}

/// The ranges of the lines of `text` from an offset on, without their line feeds.
pub fn ranges(text: &str, mut from: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(from..).filter(|rest| !rest.is_empty())?;
        let line = from..from + memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        from = line.end + 1;
        Some(line)
    })
}

/// The place of some lines, of which there is at least one, as far as they are in one file.
pub fn span_of(lines: &[Line]) -> Span {
    let first = &lines[0];
    let follows = |line: &&Line| Arc::ptr_eq(line.source, first.source) && line.at >= first.at;
    let last = lines.iter().rev().filter(|line| !line.is_blank()).find(follows).unwrap_or(first);
    first.source.span(first.at..last.at + last.trimmed().len())
}

/// `first`, stretched to the end of `last` if that follows it in the same file.
pub fn join_spans(first: &Span, last: &Span) -> Span {
    let follows = first.path() == last.path() && last.range().end > first.range().end;
    if follows { first.source().span(first.range().start..last.range().end) } else { first.clone() }
}

/// The index of the first line from `from` on that is not blank.
pub fn next_filled(lines: &[Line], from: usize) -> Option<usize> {
    Some(from + lines.get(from..)?.iter().position(|line| !line.is_blank())?)
}

/// Takes off the indentation that all the lines share.
pub fn dedent(lines: &mut [Line]) {
    let least = lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent).min();
    lines.iter_mut().for_each(|line| line.strip(least.unwrap_or(0)));
}

/// The lines of a paragraph, heading or cell as one text, from which places can be traced back.
pub struct Run<'a> {
    pub text: String,
    /// For each line: where it starts in `text`, its file, and its range there.
    pieces: Vec<(usize, &'a Arc<Source>, Range<usize>)>,
}

impl<'a> Run<'a> {
    /// Where the lines start in the text of [`Run::paragraph`].
    pub const START: usize = 2;

    /// Joins lines so that CommonMark can only read them as one paragraph: a word comes before the
    /// first, and the others are indented too far to start a block.
    pub fn paragraph(lines: &[Line<'a>]) -> Self {
        let mut run = Self::with_room_for(lines);
        for line in lines.iter().filter(|line| !line.is_blank()) {
            run.text.push_str(if run.pieces.is_empty() { "x " } else { "\n    " });
            run.push(line.source, line.at..line.end());
        }
        run.text.truncate(run.text.trim_end_matches([' ', '\t']).len());
        run
    }

    /// Joins lines as they stand.
    pub fn verbatim(lines: &[Line<'a>]) -> Self {
        let mut run = Self::with_room_for(lines);
        for line in lines {
            let (pad, range) = line.whole();
            if run.pieces.is_empty() {
                run.push(line.source, line.at..line.end());
            } else {
                run.text.push('\n');
                run.text.extend(std::iter::repeat_n(' ', pad));
                run.push(line.source, range);
            }
        }
        run
    }

    fn with_room_for(lines: &[Line]) -> Self {
        let bytes = lines.iter().map(|line| line.body.len() + 1 + TAB).sum();
        Self { text: String::with_capacity(bytes), pieces: Vec::with_capacity(lines.len()) }
    }

    fn push(&mut self, source: &'a Arc<Source>, range: Range<usize>) {
        self.pieces.push((self.text.len(), source, range.clone()));
        self.text.push_str(&source.text[range]);
    }

    /// The place of a range of the text, as far as it is in one file. There must be a line.
    pub fn span(&self, range: Range<usize>) -> Span {
        let locate = |offset: usize| {
            let index = self.pieces.partition_point(|piece| piece.0 <= offset).saturating_sub(1);
            let (start, source, place) = &self.pieces[index];
            (*source, (place.start + offset.saturating_sub(*start)).min(place.end), place.end)
        };
        let ((source, start, line_end), (last, end, _)) = (locate(range.start), locate(range.end));
        source.span(start..if Arc::ptr_eq(source, last) && end >= start { end } else { line_end })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stripping_part_of_a_tab_leaves_spaces() {
        let source = Source::new("a.md", "\t x");
        let mut line = Line::new(&source, 0..3);
        line.strip(1);
        assert_eq!((line.indent, line.whole()), (4, (3, 1..3)));
        line.strip(9);
        assert_eq!((line.indent, line.whole()), (0, (0, 2..3)));
    }

    #[test]
    fn a_place_in_a_run_leads_back_to_its_line() {
        let source = Source::new("a.md", "  one\n> two three");
        let run = Run::paragraph(&[Line::new(&source, 0..5), Line::new(&source, 6..17).after(1)]);
        let at = run.text.find("three").unwrap();
        let span = run.span(at..at + 5);
        assert_eq!((span.line(), span.column(), span.text()), (2, 7, "three"));
    }
}
