//! Finds what a page lays out as rows: its tables, its data sheets and its pasted listings.

use std::cmp::Reverse;

use spec::EntryKind;

use super::{NAMELESS, RowReader, TableRow, columns, described, kind, sheet};
use crate::check::figures::listings;
use crate::check::figures::tables::grid::{Grid, Layout};
use crate::check::figures::tables::heading::Topic;
use crate::check::figures::vocabulary::Noun;
use crate::draft::field::Field;
use crate::draft::titles::{self, noun_in};
use crate::site::inventory::{Inventory, Surroundings, TypedTable};

/// How a page gives some entries, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TableForm {
    /// One to a row, or to a column.
    Rows,
    /// The properties of one thing, which its title names less surely than a row would.
    Properties,
    /// What a command printed, which nobody keeps up to date.
    Listing,
}

pub struct TableEntries<'a> {
    pub surroundings: &'a Surroundings<'a>,
    pub kind: EntryKind,
    pub form: TableForm,
    /// The headings and tabs above it, nearest first, and then the page's name and its folders.
    pub titles: Vec<String>,
    pub rows: Vec<TableRow>,
    /// Whether it has a row whose name could not be read.
    pub has_unread_row: bool,
}

impl TableEntries<'_> {
    fn figures(&self) -> usize {
        self.rows.iter().map(|row| row.entry.figures()).sum()
    }
}

/// Those that give figures. `cluster` holds the words of the cluster's name.
pub fn in_page<'a>(page: &'a Inventory<'a>, cluster: &[String]) -> Vec<TableEntries<'a>> {
    let tables = page.tables.iter().filter(|table| !table.surroundings.is_ignored);
    let tables: Vec<_> = tables.map(|table| (table, Grid::layouts(table))).collect();
    let grids = tables.iter().flat_map(|(_, layouts)| layouts);
    let ranges = grids.flat_map(columns::headings_of_ranges).map(str::to_owned).collect();
    let reader = GridReader { page, cluster, ranges };
    let tables = tables.into_iter().filter_map(|(table, layouts)| reader.table(table, layouts));
    let mut all = Vec::from_iter(tables.chain(reader.sheets()).chain(reader.listings()));
    all.retain(|it| it.figures() > 0);
    all
}

struct GridReader<'a, 'c> {
    page: &'a Inventory<'a>,
    cluster: &'c [String],
    /// The page's headings that stand above ranges.
    ranges: Vec<String>,
}

impl<'a> GridReader<'a, '_> {
    /// The layout that gives most figures.
    fn table(&self, table: &'a TypedTable<'a>, mut layouts: Vec<Grid>) -> Option<TableEntries<'a>> {
        let surroundings = &table.surroundings;
        // In "| Item | Details |", the second heading names nothing.
        let has_properties = layouts.iter().any(|it| it.layout == Layout::Properties);
        layouts.retain(|grid| {
            let is_unnamed = grid.topic(0) == Some(Topic::Name) && !grid.head[0].text.is_empty();
            !(has_properties && grid.layout == Layout::Columns && is_unnamed)
        });
        let described = TableEntries {
            surroundings,
            kind: EntryKind::NodeType,
            form: TableForm::Rows,
            titles: titles::above(self.page, surroundings),
            rows: described::rows(table),
            has_unread_row: false,
        };
        let readings = layouts.into_iter().filter_map(|grid| self.read(grid, surroundings));
        readings.chain([described]).min_by_key(|it| Reverse(it.figures()))
    }

    /// Instructions have labelled lines too, so a heading has to say what they describe.
    fn sheets(&self) -> impl Iterator<Item = TableEntries<'a>> {
        let sheets = sheet::in_page(self.page).into_iter();
        sheets.filter_map(|(surroundings, grid)| self.read(grid, surroundings)).filter(|it| {
            let nouns: &[Noun] = match it.kind {
                EntryKind::Partition | EntryKind::Qos => &[Noun::Partition, Noun::Qos],
                EntryKind::FileSystem => &[Noun::FileSystem, Noun::Space, Noun::Quota],
                _ => &[Noun::Node, Noun::Hardware],
            };
            it.titles.iter().take(2).any(|title| noun_in(title, nouns).is_some())
        })
    }

    /// Only their limits: the nodes of a listing are those that were up, as Slurm counts them.
    fn listings(&self) -> impl Iterator<Item = TableEntries<'a>> {
        let blocks = self.page.code.iter().filter(|block| !block.surroundings.is_ignored);
        let all = blocks.flat_map(|block| {
            listings::grids(block).into_iter().filter_map(|it| self.read(it, &block.surroundings))
        });
        all.filter(|it| matches!(it.kind, EntryKind::Partition | EntryKind::Qos)).map(|mut it| {
            for row in &mut it.rows {
                row.entry.facts.retain(|fact| matches!(fact.field, Field::Limit(_)));
                row.entry.facts.iter_mut().for_each(|fact| fact.is_incidental = true);
            }
            TableEntries { form: TableForm::Listing, ..it }
        })
    }

    fn read(&self, mut grid: Grid, surroundings: &'a Surroundings<'a>) -> Option<TableEntries<'a>> {
        let titles = titles::above(self.page, surroundings);
        let before = surroundings.previous.map(|index| self.page.prose[index].text.plain());
        for heading in grid.headings.iter_mut().flatten() {
            heading.unknown_words.retain(|word| !self.cluster.contains(word));
        }
        columns::find_models(&mut grid);
        let (kind, name) = kind::of(&grid, &titles, before.as_deref())?;
        columns::settle_headings(&mut grid, kind, &titles, &self.ranges);
        let (rows, has_unread_row) =
            RowReader { grid: &grid, kind, name, cluster: self.cluster }.rows();
        // Runs of a program have nodes, cores and memory too, but neither names nor models.
        let is_nameless = |row: &TableRow| {
            row.entry.key == NAMELESS && matches!(grid.topic(name), Some(Topic::Figure(_)))
        };
        if rows.iter().all(is_nameless)
            && titles.first().is_none_or(|it| noun_in(it, &[Noun::Node, Noun::Hardware]).is_none())
        {
            return None;
        }
        let form = match grid.layout {
            Layout::Properties => TableForm::Properties,
            _ => TableForm::Rows,
        };
        Some(TableEntries { surroundings, kind, form, titles, rows, has_unread_row })
    }
}
