//! A typed table whose every row has been understood, for turning it into a kept block.

use base::suggest;
use rustc_hash::FxHashSet;
use spec::EntryKind;

use super::cell::{self, ColumnQuestion};
use super::grid::{Grid, Layout};
use super::heading::ColumnHeading;
use super::membership;
use super::names::bare_name;
use super::outcome::CellOutcome;
use super::reading::TableReading;
use super::rows::Naming;
use crate::check::figures::judge::Question;
use crate::site::inventory::{Inventory, TypedTable};

/// Rows are looked up one by one, and nobody types a longer table of entries.
const MAX_ROWS: usize = 1000;

pub struct Transcript {
    /// The id of its cluster.
    pub cluster: String,
    pub kind: EntryKind,
    /// Whether it has an entry in each column.
    pub is_transposed: bool,
    /// Whether it is meant to list every entry.
    pub is_whole: bool,
    /// The first holds the names.
    pub columns: Vec<TranscribedColumn>,
    pub rows: Vec<TranscribedRow>,
}

pub struct TranscribedColumn {
    pub title: String,
    /// `None` if it is not understood, or asks several things.
    pub heading: Option<ColumnHeading>,
    /// The figures that it may ask for, likeliest first.
    pub questions: Vec<Question>,
    /// Whether any of its cells is checked.
    pub is_checked: bool,
}

pub struct TranscribedRow {
    pub subject: RowSubject,
    pub cells: Vec<TranscribedCell>,
}

pub struct TranscribedCell {
    pub text: String,
    /// Whether it is reported as contradicting the spec.
    pub is_wrong: bool,
}

pub enum RowSubject {
    /// Holds the key.
    Entry(String),
    Total,
    /// An entry that the cluster does not have. Holds the key of one that may have been meant.
    Stale(Option<String>),
}

impl Transcript {
    /// `None` unless the table is a plain grid, each of whose rows is surely about one thing.
    pub(super) fn of(
        reading: &TableReading<'_>,
        table: &TypedTable<'_>,
        page: &Inventory<'_>,
    ) -> Option<Self> {
        let (grid, rows) = (reading.table.grid, &reading.rows);
        let spec = rows.entries.first()?.spec;
        let is_sure = reading.key == Some(0)
            && grid.rows.len() <= MAX_ROWS
            && !reading.is_example
            && reading.is_about_cluster(reading.score())
            && rows.entries.iter().all(|row| {
                row.spec.id == spec.id
                    && row.naming <= Naming::Plain
                    && !(row.is_repeated || row.names_several || row.subject.is_several_types())
            });
        if !is_sure || !is_plain(grid, table) {
            return None;
        }
        let stale = membership::stale_rows(reading);
        let is_listed = |key: &str| rows.entries.iter().any(|row| row.subject.key == key);
        let unlisted =
            Vec::from_iter(membership::offered(spec, reading.kind).filter(|key| !is_listed(key)));
        let checked = || reading.figures.iter().filter(|it| it.doubt.is_none());
        let wrong = checked().filter(|it| matches!(it.outcome, CellOutcome::Differs(_)));
        let wrong = FxHashSet::from_iter(wrong.map(|it| it.place));
        let row = |index: usize| {
            let typed = &grid.rows[index].cells;
            let is_stale = stale.iter().any(|it| it.span.range() == typed[0].span.range());
            let subject = match rows.entries.iter().find(|row| row.index == index) {
                Some(row) => RowSubject::Entry(row.subject.key.to_owned()),
                None if rows.total == Some(index) => RowSubject::Total,
                None if is_stale && reading.table.setting.is_named => {
                    let near = suggest::closest(&bare_name(&typed[0].text), unlisted.clone());
                    RowSubject::Stale(near.map(str::to_owned))
                }
                None => return None,
            };
            let cell = |column: usize| {
                let is_wrong = wrong.contains(&(index, column));
                TranscribedCell { text: typed[column].text.clone(), is_wrong }
            };
            Some(TranscribedRow { subject, cells: (0..typed.len()).map(cell).collect() })
        };
        let column = |index: usize| {
            let heading = match &grid.headings[index][..] {
                [only] => Some(only.clone()),
                _ => None,
            };
            let asked = heading.iter().flat_map(|it| cell::questions(reading.kind, it));
            let questions = Vec::from_iter(asked.filter_map(|question| match question {
                ColumnQuestion::Figure(question) => Some(question),
                ColumnQuestion::Text(_) => None,
            }));
            let is_checked = checked().any(|it| it.place.1 == index);
            TranscribedColumn {
                title: grid.head[index].text.clone(),
                heading,
                questions,
                is_checked,
            }
        };
        let rows: Vec<_> = (0..grid.rows.len()).map(row).collect::<Option<_>>()?;
        let is_meant = |key: &&str| {
            rows.iter().any(|row| matches!(&row.subject, RowSubject::Stale(Some(it)) if it == key))
        };
        Some(Self {
            cluster: spec.id.clone(),
            kind: reading.kind,
            is_transposed: grid.layout == Layout::Columns,
            is_whole: unlisted.iter().all(is_meant)
                || !membership::missing_rows(reading, 0, page).is_empty(),
            columns: (0..grid.head.len()).map(column).collect(),
            rows,
        })
    }
}

/// Whether the grid holds each cell of the table: none was read as a second header or a group.
fn is_plain(grid: &Grid, table: &TypedTable<'_>) -> bool {
    let typed = (table.rows.len(), table.rows.first().map_or(0, Vec::len));
    let read = (grid.rows.len() + 1, grid.head.len());
    grid.rows.iter().all(|row| row.group.is_none())
        && match grid.layout {
            Layout::Rows => typed == read,
            Layout::Columns => typed == (read.1, read.0),
            Layout::Properties => false,
        }
}
