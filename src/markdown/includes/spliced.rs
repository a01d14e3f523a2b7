//! A text that is put together from parts of several files, and still knows where each came from.

use std::ops::Range;
use std::sync::Arc;

use base::source::{Pieces, Source, Span};

use super::LinkFolders;
use crate::markdown::limits::{Budget, MAX_LINES};
use crate::markdown::lines::{self, TAB};

#[derive(Default)]
pub struct Spliced {
    text: String,
    /// In order, and without gaps.
    pieces: Vec<Piece>,
}

#[derive(Clone)]
struct Piece {
    /// Its place in the whole text.
    range: Range<usize>,
    /// Its file, and its offset there. Text that we add has none.
    origin: Option<(Arc<Source>, usize)>,
    heading_shift: i8,
}

/// A line of a page with its includes in place.
pub struct IncludedLine {
    pub source: Arc<Source>,
    pub range: Range<usize>,
    /// Columns of indentation to add.
    pub pad: usize,
    /// Levels to add, if it is a heading.
    pub heading_shift: i8,
}

impl Piece {
    fn span(&self) -> Option<Span> {
        let (source, start) = self.origin.as_ref()?;
        Some(source.span(*start..start + self.range.len()))
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        let follows = match (&self.origin, &next.origin) {
            (Some((source, start)), Some((other, at))) => {
                Arc::ptr_eq(source, other) && start + self.range.len() == *at
            }
            (one, other) => one.is_none() && other.is_none(),
        };
        follows && self.heading_shift == next.heading_shift
    }
}

impl Spliced {
    pub fn of(source: &Arc<Source>, range: Range<usize>) -> Self {
        let mut out = Self::default();
        out.push_from(source, range);
        out
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn push_from(&mut self, source: &Arc<Source>, range: Range<usize>) {
        self.push_piece(&source.text[range.clone()], Some((Arc::clone(source), range.start)), 0);
    }

    /// Adds text that stands in no file.
    pub fn push_str(&mut self, text: &str) {
        self.push_piece(text, None, 0);
    }

    pub fn push_part(&mut self, other: &Self, range: Range<usize>) {
        for Piece { range, origin, heading_shift } in other.pieces_in(range) {
            self.push_piece(&other.text[range], origin, heading_shift);
        }
    }

    pub fn push(&mut self, other: &Self) {
        self.push_part(other, 0..other.text.len());
    }

    fn push_piece(&mut self, text: &str, origin: Option<(Arc<Source>, usize)>, heading_shift: i8) {
        let range = self.text.len()..self.text.len() + text.len();
        let piece = Piece { range, origin, heading_shift };
        self.text.push_str(text);
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.is_continued_by(&piece) => last.range.end = piece.range.end,
            _ => self.pieces.push(piece),
        }
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        let mut out = Self::default();
        out.push_part(self, range);
        out
    }

    /// The pieces that a range is made of, cut to fit it.
    fn pieces_in(&self, range: Range<usize>) -> impl Iterator<Item = Piece> {
        let first = self.pieces.partition_point(|piece| piece.range.end <= range.start);
        let pieces = self.pieces[first..].iter().take_while(move |it| it.range.start < range.end);
        pieces.map(move |piece| {
            let start = piece.range.start.max(range.start);
            let skipped = start - piece.range.start;
            let origin = piece.origin.clone().map(|(source, at)| (source, at + skipped));
            Piece { range: start..piece.range.end.min(range.end), origin, ..*piece }
        })
    }

    /// The place of a range, as far as it is in one file.
    pub fn span(&self, range: Range<usize>) -> Option<Span> {
        self.pieces_in(range).find_map(|piece| piece.span())
    }

    /// The range of each line, with its line feed.
    pub fn whole_lines(&self) -> impl Iterator<Item = Range<usize>> {
        lines::ranges(&self.text, 0).map(|line| line.start..self.text.len().min(line.end + 1))
    }

    pub fn shift_headings(&mut self, levels: i8) {
        for piece in &mut self.pieces {
            piece.heading_shift = piece.heading_shift.saturating_add(levels);
        }
    }

    /// The level of the last line from `from` on that starts with `#`.
    pub fn last_heading_level(&self, from: usize) -> Option<i8> {
        let starts = self.text[from..].rmatch_indices('#').map(|(at, _)| from + at);
        let start = starts.into_iter().find(|&at| at == 0 || self.text[..at].ends_with('\n'))?;
        let marks = self.text[start..].bytes().take(6).take_while(|&byte| byte == b'#').count();
        Some((marks as i8).saturating_add(self.pieces_in(start..start + 1).next()?.heading_shift))
    }

    /// Without the indentation that all the lines share.
    pub fn dedented(&self) -> Self {
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let filled = self.text.lines().filter(|line| !line.trim().is_empty());
        let least = filled.map(indent).min().unwrap_or(0);
        let mut out = Self::default();
        for line in self.whole_lines() {
            out.push_part(self, line.start + indent(&self.text[line.clone()]).min(least)..line.end);
        }
        out
    }

    /// The text as a source, whose places lead back to the files.
    pub fn to_source(&self, page: &Arc<Source>) -> Arc<Source> {
        Source::of_pieces(&page.path, self.text.clone(), self.places(&page.span(0..0)))
    }

    /// The offset and place of each piece. Text that stands in no file has the place `otherwise`.
    pub fn places(&self, otherwise: &Span) -> Vec<(usize, Span)> {
        let placed = |it: &Piece| (it.range.start, it.span().unwrap_or_else(|| otherwise.clone()));
        self.pieces.iter().map(placed).collect()
    }

    /// The same text, all of which stands in one such source.
    pub fn in_one_source(&self, page: &Arc<Source>, links: &mut LinkFolders) -> Self {
        let own = self.to_source(page);
        self.rewritten(
            &own,
            self.text.clone(),
            vec![(0, own.span(0..self.text.len()))].into(),
            links,
        )
    }

    /// A text that was made from this one, which is `own`. The pieces that were copied from it keep
    /// the shift of their headings and the folder of their links.
    pub fn rewritten(
        &self,
        own: &Arc<Source>,
        text: String,
        pieces: Pieces,
        links: &mut LinkFolders,
    ) -> Self {
        let places = pieces.places.clone();
        let source = Source::of_pieces(&own.path, text, pieces);
        let ends = places.iter().skip(1).map(|(start, _)| *start).chain([source.text.len()]);
        let (mut out, elsewhere) = (Self::default(), own.span(0..0));
        for ((start, place), end) in places.iter().zip(ends) {
            let mut push = |text: &str, origin: Option<Span>, heading_shift| {
                let at = out.text.len();
                links.inherit(&source, at, origin.as_ref().unwrap_or(&elsewhere));
                out.push_piece(text, Some((Arc::clone(&source), at)), heading_shift);
            };
            let text = &source.text[*start..end];
            if Arc::ptr_eq(place.source(), own) && place.text() == text {
                for piece in self.pieces_in(place.range()) {
                    push(&self.text[piece.range.clone()], piece.span(), piece.heading_shift);
                }
            } else {
                push(text, None, 0);
            }
        }
        out
    }

    /// Each line as a range of its own file, as far as the budget goes.
    pub fn lines(
        &self,
        page: &Arc<Source>,
        links: &mut LinkFolders,
        budget: &Budget,
    ) -> Vec<IncludedLine> {
        let affordable = lines::ranges(&self.text, 0).take_while(|_| !budget.is_spent());
        affordable.take(MAX_LINES + 1).map(|range| self.line(range, page, links, budget)).collect()
    }

    fn line(
        &self,
        line: Range<usize>,
        page: &Arc<Source>,
        links: &mut LinkFolders,
        budget: &Budget,
    ) -> IncludedLine {
        let is_filled = |piece: &Piece| !self.text[piece.range.clone()].trim().is_empty();
        let filled: Vec<Piece> = self.pieces_in(line.clone()).filter(is_filled).collect();
        let Some(first) = filled.first() else {
            // The line feed is in the file that the line belongs to.
            let at = self.span(line.start..line.end + 1).unwrap_or_else(|| page.span(0..0));
            let range = at.range().start..at.range().start + at.text().trim_end_matches('\n').len();
            return IncludedLine { source: at.source().clone(), range, pad: 0, heading_shift: 0 };
        };
        let is_heading = self.text[line.clone()].starts_with('#');
        let heading_shift = if is_heading { first.heading_shift } else { 0 };
        if let (Some(at), 1) = (first.span(), filled.len()) {
            let before = self.text[line.start..first.range.start].chars();
            let pad =
                before.fold(0, |at, space| at + if space == '\t' { TAB - at % TAB } else { 1 });
            return IncludedLine {
                source: at.source().clone(),
                range: at.range(),
                pad,
                heading_shift,
            };
        }
        // A line of several pieces stands in for the line that most of it comes from, in a copy
        // of that file. Findings then have its number.
        let main = filled.iter().filter_map(Piece::span).max_by_key(|at| at.range().len());
        let main = main.unwrap_or_else(|| page.span(0..0));
        let start = main.source().line_around(main.range().start).start;
        budget.scan(2 * start);
        let copy = [&main.source().text[..start], &self.text[line.clone()]].concat();
        let source = Source::new(main.path(), copy);
        for piece in &filled {
            if let Some(at) = piece.span() {
                links.inherit(&source, start + piece.range.start - line.start, &at);
            }
        }
        IncludedLine { source, range: start..start + line.len(), pad: 0, heading_shift }
    }
}
