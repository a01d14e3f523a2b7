//! The text of an input file, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

const BLOCK_BYTES: usize = 1024;

/// A decoded input file.
pub struct Source {
    /// The name shown in findings: relative to the site's root, with `/` between folders.
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters start before each block, so that a column is cheap in any line.
    characters: OnceLock<Vec<usize>>,
    cut_from: Option<CutFrom>,
}

/// The file that a text was made from by taking parts out.
struct CutFrom {
    file: Arc<Source>,
    /// Where each part was in the shorter text, and how many bytes are gone after it.
    gaps: Vec<(usize, usize)>,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let (line_starts, characters) = Default::default();
        let (path, text) = (path.into(), text.into());
        Arc::new(Self { path, text, line_starts, characters, cut_from: None })
    }

    /// This file without some parts, which are in order and apart. See [`Span::as_written`].
    pub fn without(self: &Arc<Self>, cuts: &[Range<usize>]) -> Arc<Self> {
        if cuts.is_empty() {
            return Arc::clone(self);
        }
        let (mut text, mut gaps, mut done) = (String::new(), Vec::new(), 0);
        for cut in cuts {
            text.push_str(&self.text[done..cut.start]);
            gaps.push((text.len(), cut.end - text.len()));
            done = cut.end;
        }
        text.push_str(&self.text[done..]);
        let (line_starts, characters) = Default::default();
        let cut_from = Some(CutFrom { file: Arc::clone(self), gaps });
        Arc::new(Self { path: self.path.clone(), text, line_starts, characters, cut_from })
    }

    /// The text before any part was taken out.
    pub fn as_written(&self) -> &str {
        self.cut_from.as_ref().map_or(&self.text, |from| from.file.as_written())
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

impl Span {
    /// Stands for a file whose text is not at hand, such as an image or one that cannot be read.
    pub fn file(path: impl Into<String>) -> Self {
        Source::new(path, "").span(0..0)
    }

    /// The same place in the file as its author sees it, if parts were taken out of this text.
    pub fn as_written(&self) -> Self {
        let Some(CutFrom { file, gaps }) = &self.source.cut_from else { return self.clone() };
        let gone = |passed: usize| passed.checked_sub(1).map_or(0, |last| gaps[last].1);
        let Range { start, end } = self.range;
        let start = start + gone(gaps.partition_point(|gap| gap.0 <= start));
        file.span(start..end + gone(gaps.partition_point(|gap| gap.0 < end))).as_written()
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
    fn a_range_past_the_end_or_inside_a_character_is_clamped() {
        let source = Source::new("a.md", "aü");
        assert_eq!(source.span(2..99).text(), "ü");
        assert_eq!(source.span(50..99).column(), 3);
    }
}
