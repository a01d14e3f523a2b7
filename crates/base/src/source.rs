//! The text of an input file, and places in it.
//!
//! Parsers see UTF-8 with a line feed at the end of each line, however the file was saved, and a
//! page may have had parts cut out or put in. A [`Span`] leads back through both: to the place that
//! the author sees, and to the bytes on disk.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

const BLOCK_BYTES: usize = 1024;

/// A text that findings can point into.
pub struct Source {
    /// The name shown in findings: relative to the site's root, with `/` between folders.
    pub path: String,
    pub text: String,
    origin: TextOrigin,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters start before each block, so that a column is cheap in any line.
    characters: OnceLock<Vec<usize>>,
}

/// How a file was saved. "Marked" means that it starts with a byte-order mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    MarkedUtf8,
    MarkedUtf16,
}

/// Where a text came from.
enum TextOrigin {
    /// A program made it.
    Generated,
    File {
        /// `None` if some of the bytes were not text.
        encoding: Option<Encoding>,
        /// Whether the text lacks the byte-order mark that the file has, if it has one.
        drops_mark: bool,
        /// The offset of each line feed that follows a carriage return on disk.
        crlf: Vec<usize>,
    },
    /// It is another text with parts taken out.
    Cut {
        whole: Arc<Source>,
        gaps: Vec<Gap>,
    },
    Pieces(Pieces),
}

/// The pieces that a text is put together from.
#[derive(Default)]
pub struct Pieces {
    /// Where each starts in the text, in order, and the place that it stands for. A piece is a copy
    /// of the text at its place, or else was printed for it.
    pub places: Vec<(usize, Span)>,
    /// The indexes, in order, of those that a loop or a macro has printed. Even if such a piece is a
    /// copy, its place may stand for many others.
    pub repeatable: Vec<usize>,
}

impl From<Vec<(usize, Span)>> for Pieces {
    fn from(places: Vec<(usize, Span)>) -> Self {
        Self { places, repeatable: Vec::new() }
    }
}

/// Where a part was taken out of a text.
struct Gap {
    /// Its offset in the shorter text.
    at: usize,
    /// How many bytes are gone here and before.
    gone: usize,
}

impl Source {
    /// A text that is not that of a file on disk.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Self::with_origin(path.into(), text.into(), TextOrigin::Generated)
    }

    /// The decoded text of a file, without its byte-order mark. Each line end becomes a line feed.
    /// `encoding` is `None` if some of the bytes were not text.
    pub fn of_file(path: &str, mut text: String, encoding: Option<Encoding>) -> Arc<Self> {
        let mut crlf = Vec::new();
        if text.contains('\r') {
            let on_disk = text.match_indices("\r\n").map(|(at, _)| at);
            crlf = on_disk.enumerate().map(|(earlier, at)| at - earlier).collect();
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self::with_origin(path.into(), text, TextOrigin::File { encoding, drops_mark: true, crlf })
    }

    /// Like [`Source::of_file`], for a text that keeps its byte-order mark and its own line ends.
    pub fn of_file_verbatim(path: &str, text: String, encoding: Option<Encoding>) -> Arc<Self> {
        let origin = TextOrigin::File { encoding, drops_mark: false, crlf: Vec::new() };
        Self::with_origin(path.into(), text, origin)
    }

    fn with_origin(path: String, text: String, origin: TextOrigin) -> Arc<Self> {
        let (line_starts, characters) = Default::default();
        Arc::new(Self { path, text, origin, line_starts, characters })
    }

    /// This text without some parts, which are in order and apart. See [`Span::as_written`].
    pub fn without(self: &Arc<Self>, cuts: &[Range<usize>]) -> Arc<Self> {
        if cuts.is_empty() {
            return Arc::clone(self);
        }
        let (mut text, mut gaps, mut done) = (String::new(), Vec::new(), 0);
        for cut in cuts {
            text.push_str(&self.text[done..cut.start]);
            gaps.push(Gap { at: text.len(), gone: cut.end - text.len() });
            done = cut.end;
        }
        text.push_str(&self.text[done..]);
        let origin = TextOrigin::Cut { whole: Arc::clone(self), gaps };
        Self::with_origin(self.path.clone(), text, origin)
    }

    pub fn of_pieces(path: &str, text: String, pieces: impl Into<Pieces>) -> Arc<Self> {
        Self::with_origin(path.into(), text, TextOrigin::Pieces(pieces.into()))
    }

    /// The place that a range of such a text stands for, as far as it runs on in one other text.
    fn place_among(&self, pieces: &Pieces, range: Range<usize>) -> Option<Trace> {
        let Pieces { places, repeatable } = pieces;
        let place_of = |offset: usize| {
            let index = places.partition_point(|(start, _)| *start <= offset).checked_sub(1)?;
            let (start, place) = &places[index];
            let end = places.get(index + 1).map_or(self.text.len(), |(next, _)| *next);
            if self.text.get(*start..end) != Some(place.text()) {
                return Some(Trace { is_printed: true, ..place.trace() });
            }
            let moved = |at: usize| place.range.start + at.clamp(*start, end) - start;
            let mut trace = place.source.span(moved(range.start)..moved(range.end)).trace();
            trace.is_printed |= repeatable.binary_search(&index).is_ok();
            Some(trace)
        };
        let (first, last) = (place_of(range.start)?, place_of(range.end.max(range.start + 1) - 1)?);
        let is_printed = first.is_printed || last.is_printed;
        let (first, last) = (first.place, last.place);
        let runs_on = first.path() == last.path() && last.range.end > first.range.end;
        let place =
            if runs_on { first.source.span(first.range.start..last.range.end) } else { first };
        Some(Trace { place, is_printed })
    }

    /// Whether this is a file in which any line ends in CRLF on disk.
    pub fn had_crlf(&self) -> bool {
        matches!(&self.origin, TextOrigin::File { crlf, .. } if !crlf.is_empty())
    }

    /// How the line that holds an offset ends on disk. The last line goes by the one before it.
    pub fn line_end_near(&self, offset: usize) -> &'static str {
        let TextOrigin::File { crlf, .. } = &self.origin else { return "\n" };
        let line = self.line_around(offset);
        let end = if line.end < self.text.len() { line.end } else { line.start.saturating_sub(1) };
        if crlf.binary_search(&end).is_ok() { "\r\n" } else { "\n" }
    }

    fn offset_on_disk(&self, offset: usize) -> Option<usize> {
        let TextOrigin::File { encoding, drops_mark, crlf } = &self.origin else { return None };
        let returns = crlf.partition_point(|&line_feed| line_feed < offset);
        let marks = usize::from(*drops_mark);
        Some(match (*encoding)? {
            Encoding::Utf8 => offset + returns,
            Encoding::MarkedUtf8 => 3 * marks + offset + returns,
            Encoding::MarkedUtf16 => {
                2 * (marks + self.text[..offset].encode_utf16().count() + returns)
            }
        })
    }

    /// A place in this file. The range is clamped to whole characters, so any span can be shown.
    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(range.start);
        let end = self.text.ceil_char_boundary(range.end).max(start);
        Span { source: Arc::clone(self), range: start..end }
    }

    /// The line that holds a byte offset, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of the line that holds an offset, without its line feed.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let starts = self.line_starts();
        let line = self.line_of(offset);
        starts[line - 1]..starts.get(line).map_or(self.text.len(), |next| next - 1)
    }

    fn characters_before(&self, offset: usize) -> usize {
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        let (bytes, block) = (self.text.as_bytes(), offset / BLOCK_BYTES);
        let sums = self.characters.get_or_init(|| {
            let mut sums = vec![0];
            for block in bytes.chunks(BLOCK_BYTES) {
                sums.push(sums[sums.len() - 1] + count(block));
            }
            sums
        });
        sums[block] + count(&bytes[block * BLOCK_BYTES..offset])
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)
    }
}

/// A range of bytes in a file, always on character boundaries.
#[derive(Clone, Debug)]
pub struct Span {
    source: Arc<Source>,
    range: Range<usize>,
}

/// Where a span leads in its author's file.
struct Trace {
    place: Span,
    /// Whether a template has printed its start or its end.
    is_printed: bool,
}

impl Span {
    /// Stands for a file whose text is not at hand, such as an image or one that cannot be read.
    pub fn file(path: impl Into<String>) -> Self {
        Source::new(path, "").span(0..0)
    }

    /// The same place in the file as its author sees it, if this text was made from others.
    pub fn as_written(&self) -> Self {
        self.trace().place
    }

    fn trace(&self) -> Trace {
        let itself = || Trace { place: self.clone(), is_printed: false };
        let (whole, gaps) = match &self.source.origin {
            TextOrigin::Cut { whole, gaps } => (whole, gaps),
            TextOrigin::Pieces(pieces) => {
                return self.source.place_among(pieces, self.range()).unwrap_or_else(itself);
            }
            TextOrigin::Generated | TextOrigin::File { .. } => return itself(),
        };
        let gone = |passed: usize| passed.checked_sub(1).map_or(0, |last| gaps[last].gone);
        let Range { start, end } = self.range;
        let start = start + gone(gaps.partition_point(|gap| gap.at <= start));
        whole.span(start..end + gone(gaps.partition_point(|gap| gap.at < end))).trace()
    }

    /// The bytes of the file that hold exactly this span's text. There are none if the text was
    /// generated or printed by a template, if a part was cut out of the span, or if the file has bytes that are not text.
    pub fn bytes_on_disk(&self) -> Option<Range<usize>> {
        let Trace { place: Self { source, range }, is_printed } = self.trace();
        if is_printed || source.text[range.clone()] != *self.text() {
            return None;
        }
        Some(source.offset_on_disk(range.start)?..source.offset_on_disk(range.end)?)
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// The first line, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_of(self.range.start)
    }

    /// The first column, counted from 1 in characters.
    pub fn column(&self) -> usize {
        let line = self.source.line_around(self.range.start);
        self.source.characters_before(self.range.start) - self.source.characters_before(line.start)
            + 1
    }

    /// The empty place just past this one.
    pub fn end(&self) -> Self {
        self.source.span(self.range.end..self.range.end)
    }

    /// A range of this span's text.
    pub fn part(&self, range: Range<usize>) -> Self {
        self.source.span(self.range.start + range.start..self.range.start + range.end)
    }

    /// Whether `other` starts within this span, in the same file.
    pub fn contains(&self, other: &Span) -> bool {
        self.path() == other.path() && self.range.contains(&other.range.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let span = Source::new("a.md", "one\nJülich x\n").span(12..13);
        assert_eq!((span.line(), span.column(), span.text()), (2, 8, "x"));
    }

    #[test]
    fn a_generated_text_and_a_span_across_a_cut_have_no_bytes_on_disk() {
        assert_eq!(Source::new("a.md", "one").span(0..3).bytes_on_disk(), None);
        let file = Source::of_file("a.md", "a\r\n{x}b".into(), Some(Encoding::MarkedUtf8));
        let cut = file.without(std::slice::from_ref(&(2..5)));
        assert_eq!(cut.span(2..3).bytes_on_disk(), Some(9..10));
        assert_eq!(cut.span(1..3).bytes_on_disk(), None);
    }

    #[test]
    fn a_copied_piece_leads_to_its_bytes_and_a_printed_one_to_its_tag() {
        let file = Source::of_file("a.md", "ab {x} cd".into(), Some(Encoding::Utf8));
        let pieces = vec![(0, file.span(0..3)), (3, file.span(3..6)), (6, file.span(6..9))];
        let page = Source::of_pieces("a.md", "ab 123 cd".into(), pieces);
        assert_eq!(page.span(7..9).bytes_on_disk(), Some(7..9));
        assert_eq!(page.span(4..5).as_written().text(), "{x}");
        assert_eq!(page.span(1..8).as_written().text(), "b {x} c");
        assert_eq!(page.span(3..6).bytes_on_disk(), None);
    }

    #[test]
    fn a_range_past_the_end_or_inside_a_character_is_clamped() {
        let source = Source::new("a.md", "aü");
        assert_eq!(source.span(2..99).text(), "ü");
        assert_eq!(source.span(50..99).column(), 3);
    }
}
