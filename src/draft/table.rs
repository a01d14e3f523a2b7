//! Reads a typed table as entries of a spec, without asking which cluster it is about.

mod cell;
mod columns;
mod described;
mod kind;
mod readings;
mod sheet;

use cell::CellFact;
pub use readings::{TableEntries, TableForm, in_page};
use spec::EntryKind;

use super::entry::{DraftEntry, Fact, FieldValue};
use super::field::Field;
use super::names;
use super::titles::noun_in;
use crate::check::figures::tables::grid::{Grid, GridCell, GridRow, Layout};
use crate::check::figures::tables::heading::Topic;
use crate::check::figures::value::Value;
use crate::check::figures::vocabulary::{Noun, terms_in, words_of};

/// The key of nodes whose row has nothing but figures.
const NAMELESS: &str = "compute";

pub struct TableRow {
    pub entry: DraftEntry,
    /// Its cell in a column of clusters, if the table has one.
    pub cluster: Option<String>,
    /// What else may name its cluster: its own name, that of its group, and the table's corner.
    pub labels: Vec<String>,
    /// Its cells of sentences, each after its heading.
    pub notes: Vec<(GridCell, GridCell)>,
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
                || self.is_other_cluster(name)
                || names::is_sum(&name.text)
                || (self.kind == EntryKind::NodeType && names::is_no_node(&name.text))
            {
                continue;
            }
            let mut entries = self.entries(row);
            let partition = self.partition_of_usual_qos(row);
            if let Some(name) = partition {
                entries.iter_mut().for_each(|qos| qos.facts.clear());
                entries.extend(Self { kind: EntryKind::Partition, name, ..*self }.entries(row));
            }
            has_unread_row |= entries.is_empty();
            let labels = [Some(name), row.group.as_ref(), Some(&grid.head[self.name])];
            // A path may have the name of one cluster, and be mounted on all.
            let labels = labels.into_iter().flatten().filter_map(|it| it.text.split('/').next());
            let labels = Vec::from_iter(labels.map(str::to_owned));
            let notes = (0..grid.head.len()).filter(|&it| grid.topic(it) == Some(Topic::Notes));
            let notes =
                Vec::from_iter(notes.map(|it| (grid.head[it].clone(), row.cells[it].clone())));
            let described = if partition.is_some() { EntryKind::Partition } else { self.kind };
            rows.extend(entries.into_iter().map(|entry| TableRow {
                notes: if entry.kind == described { notes.clone() } else { Vec::new() },
                entry,
                cluster: cluster.clone(),
                labels: labels.clone(),
            }));
        }
        share_totals(&mut rows);
        (rows, has_unread_row)
    }

    /// Beside a row that has just the cluster's name, other single words name other clusters.
    fn is_other_cluster(&self, name: &GridCell) -> bool {
        let is_own = |name: &GridCell| words_of(&name.text) == self.cluster;
        self.kind == EntryKind::NodeType
            && self.grid.topic(self.name) == Some(Topic::Name)
            && self.grid.rows.iter().any(|row| is_own(&row.cells[self.name]))
            && !is_own(name)
            && names::is_capitalised(&name.text)
            && terms_in(&name.text).is_empty()
    }

    /// A QoS that has a row for each of several partitions gives the limits of those partitions.
    /// Returns their column.
    fn partition_of_usual_qos(&self, row: &GridRow) -> Option<usize> {
        let column = self.grid.column(Topic::Names(EntryKind::Partition));
        let column = column.filter(|it| self.kind == EntryKind::Qos && *it < self.name)?;
        let differs = |other: &GridRow, at: usize| other.cells[at].text != row.cells[at].text;
        let is_repeated =
            self.grid.rows.iter().any(|it| !differs(it, self.name) && differs(it, column));
        let is_first = self.grid.rows.iter().find(|it| !differs(it, column));
        let is_first = is_first.is_some_and(|it| !differs(it, self.name));
        (is_repeated && is_first && !row.cells[column].text.is_empty()).then_some(column)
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
        let hosts = names::hosts_in_name(&name.text).filter(|_| self.kind == EntryKind::NodeType);
        if let Some(hosts) = hosts {
            blank.fill(Fact::new(Field::Hosts, FieldValue::Hosts(hosts), name.span.clone()));
        }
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
            // Beside "Work" and "Express", "GPU" is in capitals for the table's sake too.
            let is_in_title_case =
                self.grid.rows.iter().any(|row| names::is_capitalised(&row.cells[self.name].text));
            let text = if is_in_title_case { name.text.to_lowercase() } else { name.text.clone() };
            return names::queues(&text).unwrap_or_default();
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
            (is_of_names || (*column == self.name && matches!(topic, None | Some(Topic::Notes))))
                && names::hosts(&row.cells[*column].text, false).is_none()
        };
        let typed = (0..grid.head.len()).filter(is_name);
        let typed = typed
            .filter_map(|column| names::node_type(row.cells[column].text.lines().next()?))
            .next();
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
            None => {
                let is_counted =
                    entry.get(&Field::Count).is_some() && entry.get(&Field::Memory).is_some();
                let general = is_counted.then(|| NAMELESS.to_owned());
                of_hosts().or_else(|| of_model().map(names::key)).or(general)
            }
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
