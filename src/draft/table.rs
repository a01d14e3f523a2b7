//! Reads a typed table as entries of a spec, without asking which cluster it is about.

mod cell;
mod columns;
mod described;
mod kind;

use cell::CellFact;

use spec::EntryKind;

use super::entry::{DraftEntry, Fact, FieldValue};
use super::field::Field;
use super::names;
use super::titles::noun_in;
use crate::check::figures::tables::grid::{Grid, GridCell, GridRow, Layout};
use crate::check::figures::tables::heading::Topic;
use crate::check::figures::value::Value;
use crate::check::figures::vocabulary::{Noun, words_of};
use crate::site::inventory::{Inventory, TypedTable};

pub struct TableRow {
    pub entry: DraftEntry,
    /// Its cell in a column of clusters, if the table has one.
    pub cluster: Option<String>,
    /// What else may name its cluster: its own name, that of its group, and the table's corner.
    pub labels: Vec<String>,
    /// Its cells of sentences, each after its heading.
    pub notes: Vec<(GridCell, GridCell)>,
}

pub struct TableEntries<'a> {
    pub table: &'a TypedTable<'a>,
    pub kind: EntryKind,
    pub layout: Layout,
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

/// The tables of a page that give figures. `cluster` holds the words of the cluster's name.
pub fn in_page<'a>(page: &'a Inventory<'a>, cluster: &[String]) -> Vec<TableEntries<'a>> {
    let tables = page.tables.iter().filter(|table| !table.surroundings.is_ignored);
    let tables: Vec<_> = tables.map(|table| (table, Grid::layouts(table))).collect();
    let grids = tables.iter().flat_map(|(_, layouts)| layouts);
    let ranges: Vec<String> =
        grids.flat_map(columns::headings_of_ranges).map(str::to_owned).collect();
    let best = |(table, layouts): (&'a TypedTable<'a>, Vec<Grid>)| {
        let titles = super::titles::above(page, &table.surroundings);
        let before = table.surroundings.previous.map(|index| page.prose[index].text.plain());
        let read = |mut grid: Grid| {
            for heading in grid.headings.iter_mut().flatten() {
                heading.unknown_words.retain(|word| !cluster.contains(word));
            }
            columns::find_models(&mut grid);
            let (kind, name) = kind::of(&grid, &titles, before.as_deref())?;
            columns::settle_headings(&mut grid, kind, &titles, &ranges);
            let reader = RowReader { grid: &grid, kind, name, cluster };
            let (rows, has_unread_row) = reader.rows();
            Some(TableEntries {
                table,
                kind,
                layout: grid.layout,
                titles: titles.clone(),
                rows,
                has_unread_row,
            })
        };
        let described = TableEntries {
            table,
            kind: EntryKind::NodeType,
            layout: Layout::Rows,
            titles: titles.clone(),
            rows: described::rows(table),
            has_unread_row: false,
        };
        let readings = layouts.into_iter().filter_map(read).chain([described]);
        readings.min_by_key(|it| std::cmp::Reverse(it.figures())).filter(|it| it.figures() > 0)
    };
    tables.into_iter().filter_map(best).collect()
}

struct RowReader<'a> {
    grid: &'a Grid,
    kind: EntryKind,
    /// The column of names.
    name: usize,
    cluster: &'a [String],
}

impl RowReader<'_> {
    /// The rows, and whether the name of one could not be read.
    fn rows(&self) -> (Vec<TableRow>, bool) {
        let grid = self.grid;
        let (mut rows, mut has_unread_row) = (Vec::new(), false);
        let mut cluster = None;
        let mut above: Option<GridCell> = None;
        for row in &grid.rows {
            let mut row = row.clone();
            match &above {
                Some(above)
                    if row.cells[self.name].text.is_empty() && self.kind == EntryKind::NodeType =>
                {
                    row.cells[self.name] =
                        GridCell { span: row.cells[self.name].span.clone(), ..above.clone() }
                }
                _ => above = Some(row.cells[self.name].clone()),
            }
            let (row, name) = (&row, &row.cells[self.name]);
            // An empty cell continues the one above it.
            let own = grid.column(Topic::Cluster).map(|column| &row.cells[column].text);
            cluster = own.filter(|text| !text.is_empty()).cloned().or(cluster);
            if name.struck
                || names::is_sum(&name.text)
                || (self.kind == EntryKind::NodeType && names::is_housing(&name.text))
            {
                continue;
            }
            let entries = self.entries(row);
            has_unread_row |= entries.is_empty();
            let labels = [Some(name), row.group.as_ref(), Some(&grid.head[self.name])];
            // A path may have the name of one cluster, and be mounted on all.
            let labels = labels.into_iter().flatten().filter_map(|it| it.text.split('/').next());
            let labels = Vec::from_iter(labels.map(str::to_owned));
            let notes = (0..grid.head.len()).filter(|&it| grid.topic(it) == Some(Topic::Notes));
            let notes =
                Vec::from_iter(notes.map(|it| (grid.head[it].clone(), row.cells[it].clone())));
            rows.extend(entries.into_iter().map(|entry| TableRow {
                entry,
                cluster: cluster.clone(),
                labels: labels.clone(),
                notes: notes.clone(),
            }));
        }
        share_totals(&mut rows);
        (rows, has_unread_row)
    }

    /// A row may name several entries, and so may the values of one cell.
    fn entries(&self, row: &GridRow) -> Vec<DraftEntry> {
        let name = &row.cells[self.name];
        let cells = row.cells.iter().zip(&self.grid.headings).enumerate();
        let cells = cells.filter(|(column, (cell, _))| {
            // The title of a list of properties is no cell of it.
            !cell.struck && (*column > 0 || self.grid.layout != Layout::Properties)
        });
        let facts = cells.flat_map(|(_, (cell, headings))| cell::facts(self.kind, cell, headings));
        let (variants, common): (Vec<CellFact>, Vec<_>) =
            facts.partition(|it| it.variant.is_some());
        let mut blank = DraftEntry::new(self.kind, "", &name.span);
        common.into_iter().for_each(|it| blank.add(it.fact));
        // If two columns give one field, one of them was misread.
        let blank = blank.undisputed();
        let named = |key: String| DraftEntry { key, ..blank.clone() };
        match self.kind {
            EntryKind::NodeType => self.node_types(row, blank, variants),
            EntryKind::Processor => {
                Vec::from_iter(blank.text(&Field::CpuModel).map(names::key).map(named))
            }
            EntryKind::FileSystem => {
                let by_path = || names::file_system(blank.text(&Field::Path)?);
                Vec::from_iter(names::file_system(&name.text).or_else(by_path).map(named))
            }
            _ => {
                let mut entries = Vec::from_iter(self.queues(name).into_iter().map(named));
                if let ([only], true) = (&mut entries[..], name.text.contains("(default")) {
                    only.fill(Fact::new(Field::Default, FieldValue::Flag(true), name.span.clone()));
                }
                entries
            }
        }
    }

    fn queues(&self, name: &GridCell) -> Vec<String> {
        if self.grid.layout != Layout::Properties {
            return names::queues(&name.text).unwrap_or_default();
        }
        // "The `short` partition"
        let is_name = |word: &&str| {
            let lower = word.to_lowercase();
            noun_in(word, &[Noun::Partition, Noun::Qos]).is_none()
                && !["the", "limits"].contains(&lower.as_str())
                && !self.cluster.contains(&lower)
        };
        let words = Vec::from_iter(name.text.split(' ').filter(is_name));
        let is_of_one = !name.text.to_lowercase().contains("partitions");
        names::queues(&words.join(" ")).filter(|_| is_of_one).unwrap_or_default()
    }

    fn node_types(
        &self,
        row: &GridRow,
        blank: DraftEntry,
        variants: Vec<CellFact>,
    ) -> Vec<DraftEntry> {
        let named = |mut entry: DraftEntry, name: &str| {
            entry.set_name(name);
            entry
        };
        let Some(name) = self.node_name(row, &blank) else { return Vec::new() };
        let mut entries: Vec<DraftEntry> = Vec::new();
        // "256 GB (standard), 1 TB (fat)" in a table of all nodes makes two types.
        let is_split = name.is_empty() && blank.get(&Field::Count).is_none();
        for CellFact { fact, variant } in variants.into_iter().filter(|_| is_split) {
            let Some(name) = variant.as_deref().and_then(names::node_type) else { continue };
            match entries.iter_mut().find(|it| it.key == names::key(&name)) {
                Some(entry) => entry.add(fact),
                None => {
                    entries.push(named(blank.clone(), &name));
                    entries.last_mut().into_iter().for_each(|entry| entry.add(fact.clone()));
                }
            }
        }
        if entries.is_empty() { vec![named(blank, &name)] } else { entries }
    }

    /// Empty if the row is about the compute nodes in general.
    fn node_name(&self, row: &GridRow, entry: &DraftEntry) -> Option<String> {
        let (grid, own) = (self.grid, &row.cells[self.name].text);
        if grid.layout == Layout::Properties {
            return Some(names::node_type_in_title(own, self.cluster));
        }
        let is_name = |column: &usize| {
            let topic = grid.topic(*column);
            let is_of_names =
                matches!(topic, Some(Topic::Name | Topic::Names(EntryKind::NodeType)));
            (is_of_names || (*column == self.name && topic.is_none()))
                && names::hosts(&row.cells[*column].text, false).is_none()
        };
        let typed = (0..grid.head.len()).filter(is_name);
        let typed = typed.filter_map(|column| names::node_type(&row.cells[column].text)).next();
        let of_hosts = || {
            let (prefix, _) = entry.hosts()?.by_prefix().next()?;
            Some(prefix.trim_end_matches(['-', '_']).to_owned())
        };
        let of_model = || entry.text(&Field::GpuModel).or(entry.text(&Field::CpuModel));
        // A row that is named after the cluster is about its nodes in general, or about one class.
        let class = grid.headings.iter().flatten().find_map(|heading| heading.node_class);
        let of_cluster = || Some(class.unwrap_or_default().to_owned());
        match typed {
            Some(name) if words_of(&name) == self.cluster => of_cluster(),
            Some(name) => Some(names::without_cluster(&name, self.cluster)),
            None if grid.topic(self.name) == Some(Topic::Cluster) => of_cluster(),
            None => of_hosts().or_else(|| of_model().map(names::key)),
        }
    }
}

/// A column that is too large in one row to be of one node holds totals. Each node has its share.
fn share_totals(rows: &mut [TableRow]) {
    let facts = rows.iter().flat_map(|row| &row.entry.facts);
    let is_total = |fact: &&Fact| {
        fact.value.figure().is_some_and(|it| it.size() > 0 && !fact.field.is_plausible(it))
    };
    let totals: Vec<Field> = facts.filter(is_total).map(|fact| fact.field.clone()).collect();
    for TableRow { entry, .. } in rows {
        let count = entry.node_count();
        entry.facts.retain_mut(|fact| {
            let Some(mut value) = fact.value.figure() else { return true };
            if totals.contains(&fact.field) {
                // A total of memory is rounded, so its share is not what a node has.
                let Value::Count(all) = value else { return false };
                let Some(count) = count.filter(|it| *it > 0 && all.is_multiple_of(*it)) else {
                    return false;
                };
                fact.remark = Some(format!("{value} in {count} nodes"));
                value = Value::Count(all / count);
                fact.value = FieldValue::Figure(value);
            }
            fact.field.is_plausible(value)
        });
    }
}
