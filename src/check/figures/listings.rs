//! Checks what commands printed, where a page shows that in a block of code.
//!
//! Each listing becomes a grid with plain headings, which is judged as a table is. What only held
//! at that moment, such as the number of idle nodes or the space in use, is left out of it.

mod columns;
mod limits;
mod lscpu;
mod quota;
mod scontrol;
mod slurm_tables;

use base::diagnostic::Findings;
use base::source::Span;
use base::text::offset_in;

use super::prose::PageSentences;
use super::statements::FIGURE_MISMATCH;
use super::tables::grid::Grid;
use super::tables::{self, Medium, Setting};
use crate::check::clusters::Clusters;
use crate::site::inventory::{CodeBlock, Inventory};

/// A stretch of a line of the listing, and its place.
#[derive(Clone, Copy)]
struct Field<'a> {
    text: &'a str,
    line: &'a str,
    line_span: &'a Span,
}

impl<'a> Field<'a> {
    /// A part of the same line.
    fn part(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    fn words(self) -> impl Iterator<Item = Self> {
        self.text.split_whitespace().map(move |word| self.part(word))
    }

    /// The columns of the screen that it takes.
    fn extent(self) -> std::ops::Range<usize> {
        let start = self.line[..offset_in(self.line, self.text)].chars().count();
        start..start + self.text.chars().count()
    }

    fn span(self) -> Span {
        let start = self.line_span.range().start + offset_in(self.line, self.text);
        match self.line_span.text() == self.line {
            true => self.line_span.source().span(start..start + self.text.len()),
            false => self.line_span.clone(),
        }
    }
}

/// The listings in a block of code.
pub fn grids(block: &CodeBlock<'_>) -> Vec<Grid> {
    let lines =
        block.code.placed_lines().map(|(line, line_span)| Field { text: line, line, line_span });
    let lines = Vec::from_iter(lines);
    let mut of_queues = slurm_tables::read(&lines);
    if of_queues.iter().all(columns::Listing::is_empty) {
        of_queues = limits::read(&lines);
    }
    let all = [of_queues, scontrol::read(&lines), lscpu::read(&lines), quota::read(&lines)];
    all.into_iter().flatten().filter_map(columns::Listing::into_grid).collect()
}

pub fn check<'a>(
    block: &'a CodeBlock<'a>,
    page: &Inventory<'_>,
    sentences: &'a PageSentences<'_>,
    clusters: &'a Clusters,
) -> Findings {
    let mut findings = Findings::default();
    for listing in grids(block) {
        let setting = Setting::new(Medium::Listing, page, &block.surroundings, sentences, clusters);
        findings.merge(tables::check_listing(listing, &setting, &FIGURE_MISMATCH));
    }
    findings
}
