//! Reports the figures of a table that differ, and counts each as checked or as skipped.

use base::diagnostic::{Diagnostic, Findings, Rule, Skipped};
use base::source::Span;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::cell_value::read_under;
use super::grid::{Grid, GridCell, GridRow, Layout};
use super::heading::{self, ColumnHeading, Topic};
use super::outcome::CellOutcome;
use super::reading::{JudgedFigure, TableReading};
use super::reason::Reason;
use super::rows::Table;
use super::setting::Medium;
use super::{cell, fix};
use crate::check::figures::claim::Quantity;
use crate::check::figures::judge;

/// The skipped cells of one table, by their reason.
#[derive(Default)]
struct Skips(IndexMap<(Reason, Option<usize>), (Span, usize)>);

impl Skips {
    /// Cells with the same reason and `column` get one note, at the first `span`.
    fn add(&mut self, reason: Reason, column: Option<usize>, span: &Span) {
        self.0.entry((reason, column)).or_insert_with(|| (span.clone(), 0)).1 += 1;
    }

    fn count_in(self, findings: &mut Findings, medium: Medium) {
        for ((Reason { why, remedy }, _), (span, count)) in self.0 {
            match (medium, count) {
                (Medium::Table, 1) => findings.skip(Skipped::Cell, span, why, remedy),
                (Medium::Table, _) => findings.skip(Skipped::Cells(count), span, why, remedy),
                (Medium::Listing, _) => findings.skip(Skipped::Figures(count), span, why, remedy),
            }
        }
    }
}

/// The finding for a figure that differs, whether or not it is in doubt.
pub fn mismatch(
    figure: &JudgedFigure<'_>,
    rule: &'static Rule,
    table: &Table<'_>,
) -> Option<Diagnostic> {
    let CellOutcome::Differs(difference) = &figure.outcome else { return None };
    let (teller, typed) = match table.setting.medium {
        Medium::Table => ("table", figure.text.as_str()),
        Medium::Listing => ("listing", figure.span.text()),
    };
    let (subject, spec) = (&figure.subject, figure.spec);
    let finding = judge::mismatch(rule, teller, (typed, &figure.span), subject, difference, spec);
    Some(finding.fix(fix::of(figure, table)))
}

pub fn of_reading(reading: &TableReading<'_>, rule: &'static Rule) -> Findings {
    let (grid, medium) = (reading.table.grid, reading.table.setting.medium);
    let (mut findings, mut skips) = (Findings::default(), Skips::default());
    // A cell that spans rows, or whose row names several entries, is judged for each.
    let mut figures: IndexMap<_, &JudgedFigure> = IndexMap::new();
    let weight = |it: &JudgedFigure| match (&it.doubt, &it.outcome) {
        (None, CellOutcome::Differs(_)) => 2,
        (None, _) => 1,
        (Some(_), _) => 0,
    };
    for figure in &reading.figures {
        let kept = figures
            .entry((figure.span.range(), figure.span.path(), &figure.text))
            .or_insert(figure);
        if weight(figure) > weight(kept) {
            *kept = figure;
        }
    }
    for figure in figures.into_values() {
        if let Some(reason) = &figure.doubt {
            skips.add(reason.clone(), Some(figure.place.1), &figure.span);
            continue;
        }
        findings.diagnostics.extend(mismatch(figure, rule, &reading.table));
        match medium {
            Medium::Table => findings.tally.cells.checked += 1,
            Medium::Listing => findings.tally.figures.checked += 1,
        }
    }
    let judged: FxHashSet<_> = reading.figures.iter().map(|figure| figure.place).collect();
    let named: FxHashSet<usize> = reading.rows.entries.iter().map(|row| row.index).collect();
    for (place @ (row, column), cell) in figure_cells(grid) {
        if judged.contains(&place) || Some(column) == reading.key {
            continue;
        }
        let is_asked = grid.headings[column].iter().any(|heading| {
            let has_words = matches!(heading.topic, Topic::Notes | Topic::Resources);
            heading.unknown_words.is_empty()
                && (has_words || !cell::questions(reading.kind, heading).is_empty())
        });
        let (reason, column) = if reading.rows.elsewhere.contains(&row) {
            let reason = reading.table.setting.specs.as_ref().err();
            (reason.cloned().unwrap_or(Reason::OTHER_MACHINE), None)
        } else if !named.contains(&row) && reading.rows.total != Some(row) {
            (Reason::UNKNOWN_ROW, None)
        } else {
            (if is_asked { Reason::UNREAD_CELL } else { Reason::UNREAD_HEADING }, Some(column))
        };
        skips.add(reason, column, &cell.span);
    }
    skips.count_in(&mut findings, medium);
    findings
}

/// Counts the figures of a table that no spec has a reading for, if it looks like one of a cluster.
pub fn of_unread(layouts: &[Table<'_>]) -> Findings {
    let (mut findings, mut skips) = (Findings::default(), Skips::default());
    let Some(table) = layouts.iter().find(|table| looks_like_facts(table.grid)) else {
        return findings;
    };
    let reason = table.setting.specs.as_ref().err().cloned().unwrap_or(Reason::UNKNOWN_ROW);
    figure_cells(table.grid).for_each(|(_, cell)| skips.add(reason.clone(), None, &cell.span));
    skips.count_in(&mut findings, table.setting.medium);
    findings
}

/// Whether a heading names entries and another asks for their figures, or several ask for figures.
fn looks_like_facts(grid: &Grid) -> bool {
    let understood = || {
        grid.headings.iter().filter_map(|it| it.first()).filter(|it| it.unknown_words.is_empty())
    };
    let topics = || understood().map(|heading| heading.topic);
    let names_entries =
        topics().any(|it| matches!(it, Topic::Names(_) | Topic::Hosts | Topic::Cluster));
    let is_figure = |topic: &Topic| match topic {
        // Any table may have a time or a size.
        Topic::Figure(Quantity::Size) => false,
        Topic::Figure(Quantity::Time | Quantity::Files) => names_entries,
        Topic::Figure(_) | Topic::CpuModel | Topic::GpuModel => true,
        _ => false,
    };
    let figures = topics().filter(is_figure).count();
    let asks_enough =
        figures > 0 && (names_entries || (figures > 1 && figures * 2 >= grid.head.len()));
    !grid.is_example && (asks_enough || grid.rows.iter().any(gives_amount_for_part))
}

/// Whether a row is labelled as some nodes or a queue, and has a size or a time with its unit.
fn gives_amount_for_part(row: &GridRow) -> bool {
    let names_part = |word: &String| {
        matches!(heading::WORDS.spelling(word), Some("node" | "partition" | "queue"))
    };
    let is_amount = |cell: &GridCell| {
        let bare = |quantity| ColumnHeading::bare(Topic::Figure(quantity));
        [Quantity::Disk, Quantity::Time]
            .into_iter()
            .any(|it| read_under(&cell.text, &bare(it)).is_some())
    };
    heading::words(&row.cells[0].text).iter().any(names_part) && row.cells.iter().any(is_amount)
}

/// The cells that hold a figure, or stand where one should, each once and with its row and column.
fn figure_cells(grid: &Grid) -> impl Iterator<Item = ((usize, usize), &GridCell)> {
    let rows = grid.rows.iter().enumerate();
    let cells = rows.flat_map(|(row, it)| {
        it.cells.iter().enumerate().map(move |(column, cell)| ((row, column), cell))
    });
    let mut seen = FxHashSet::default();
    cells.filter(move |((_, column), cell)| {
        let has_number = cell
            .text
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| word.starts_with(char::is_numeric));
        let is_figure = match grid.topic(*column) {
            _ if *column == 0 && grid.layout != Layout::Rows => false,
            Some(Topic::Names(_) | Topic::Cluster | Topic::Path | Topic::Variable) => false,
            _ => has_number,
        };
        is_figure && !cell.is_printed() && seen.insert(std::rc::Rc::as_ptr(&cell.placed))
    })
}
