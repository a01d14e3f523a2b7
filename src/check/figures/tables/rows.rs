//! Finds the entry of a spec that each row of a table is about.

mod cluster;
mod fit;
pub mod nodes;
mod titled;

use rustc_hash::FxHashMap;
use spec::{EntryKind, LimitsInEffect, List, Origin, Spec};

use self::cluster::{RowCluster, clusters_of_rows};
use super::cell_parts::CellPart;
use super::grid::{Grid, GridCell, Layout};
use super::heading::Topic;
use super::names::{EntryNames, is_total};
use super::setting::{Medium, Setting};
use crate::check::figures::models::{self, Device};
use crate::check::figures::referent::{NodeTrait, QueueName, Referent};
use crate::check::figures::subject::{Partners, Subject};

/// A grid with what its cells state, and what stands around it.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub grid: &'a Grid,
    /// For each row, the parts of its cells with their columns.
    pub parts: &'a [Vec<(usize, CellPart)>],
    pub setting: &'a Setting<'a>,
}

/// How a row was found to be about its subject, the surest way first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// By a name that the spec gives, such as a key, an alias or a host list.
    Exact,
    /// By words that are all understood, such as "GPU nodes".
    Plain,
    /// By some of its words, or by a heading further up.
    Hinted,
    /// By its figures alone.
    Fitted,
}

pub struct EntryRow<'a> {
    /// Its index in the grid.
    pub index: usize,
    pub spec: &'a Spec,
    pub subject: Subject<'a>,
    pub naming: Naming,
    /// The row itself names its cluster.
    pub names_cluster: bool,
    /// Other rows have the same subject, so this one may be about a part of it.
    pub is_repeated: bool,
    /// It names several entries, whose sizes it may add up.
    pub names_several: bool,
}

/// The rows of a table, on the supposition that one column names entries of one kind.
#[derive(Default)]
pub struct Rows<'a> {
    pub entries: Vec<EntryRow<'a>>,
    /// Rows that name nothing in the spec, each with the spec that they were looked for in.
    pub unknown: Vec<(usize, &'a Spec)>,
    /// Rows about a machine that has no spec.
    pub elsewhere: Vec<usize>,
    pub total: Option<usize>,
}

impl EntryRow<'_> {
    /// The subject, as a sentence in one of the row's cells would have to name it.
    pub fn referent(&self) -> Referent {
        let Subject { kind, key, partition, qos, .. } = self.subject;
        let name = |name: &str, kind| QueueName { name: name.to_owned(), kind: Some(kind) };
        match kind {
            EntryKind::FileSystem => Referent::Storage(vec![key.to_owned()]),
            EntryKind::Partition | EntryKind::Qos => {
                let partition = partition.filter(|_| kind == EntryKind::Partition);
                let partition = partition.map(|(key, _)| name(key, EntryKind::Partition));
                let qos = qos.map(|(key, _)| name(key, EntryKind::Qos));
                Referent::Jobs {
                    names: partition.into_iter().chain(qos).collect(),
                    hints: Vec::new(),
                }
            }
            _ => {
                let is_one = !self.subject.is_several_types();
                let traits = Vec::from_iter(is_one.then(|| NodeTrait::Word(key.to_owned())));
                Referent::Nodes { traits, is_inferred: false }
            }
        }
    }

    fn identity(&self) -> impl std::hash::Hash + Eq {
        let Subject { key, qos, partition, is_whole_cluster, .. } = self.subject;
        let hosts =
            (self.naming == Naming::Exact && self.subject.is_loosely_named).then_some(self.index);
        let pair = (qos.map(|it| it.0.to_owned()), partition.map(|it| it.0.to_owned()));
        let types = (is_whole_cluster, self.subject.node_types().count());
        (self.spec.id.clone(), key.to_owned(), pair, types, hosts)
    }
}

impl<'a> Rows<'a> {
    /// `key` is the column of names, if there is one. A row that names no cluster is about `usual`.
    pub fn find(
        table: Table<'a>,
        kind: EntryKind,
        key: Option<usize>,
        usual: Option<&'a Spec>,
    ) -> Self {
        let Table { grid, setting, .. } = table;
        let mut finder = RowFinder { table, kind, names: FxHashMap::default() };
        let (mut rows, mut above) = (Self::default(), None);
        let clusters = clusters_of_rows(grid, key, setting);
        for ((index, row), cluster) in grid.rows.iter().enumerate().zip(clusters) {
            // An empty cell repeats the one above, as a merged cell would.
            let own = key.map(|key| &row.cells[key]);
            let name = match own {
                Some(cell)
                    if cell.text.is_empty() && !cell.struck && kind != EntryKind::NodeType =>
                {
                    above
                }
                _ => own,
            };
            above = name;
            if name.is_some_and(|name| name.struck && name.text.is_empty()) {
                continue;
            }
            let name = name.map_or("", |name| name.text.as_str());
            let (specs, names_cluster) = match (cluster, usual) {
                (RowCluster::Named(specs), _) => (specs, true),
                (RowCluster::Unsaid, Some(usual)) => {
                    let others = setting.specs.iter().flatten().filter(|it| it.id != usual.id);
                    (std::iter::once(usual).chain(others.copied()).collect(), false)
                }
                _ => {
                    rows.elsewhere.push(index);
                    continue;
                }
            };
            // Of several clusters, the row is about the first that has its name.
            let found = specs.iter().filter_map(|spec| finder.entries(index, name, spec));
            match found.min_by_key(|entries| entries.first().map(|it| it.naming)) {
                Some(entries) => {
                    let entries = entries.into_iter();
                    rows.entries.extend(entries.map(|it| EntryRow { names_cluster, ..it }));
                }
                None if is_total(name) => rows.total = Some(index),
                None => rows.unknown.push((index, specs[0])),
            }
        }
        if kind == EntryKind::NodeType {
            fit::fit(table, key, &mut rows);
        }
        if setting.medium == Medium::Table {
            let mut counts: FxHashMap<_, usize> = FxHashMap::default();
            rows.entries.iter().for_each(|row| *counts.entry(row.identity()).or_default() += 1);
            let repeated = Vec::from_iter(rows.entries.iter().map(|it| counts[&it.identity()] > 1));
            drop(counts);
            for (row, is_repeated) in rows.entries.iter_mut().zip(repeated) {
                row.is_repeated = is_repeated;
                row.subject.is_loosely_named |= is_repeated;
            }
        }
        rows
    }
}

struct RowFinder<'a> {
    table: Table<'a>,
    kind: EntryKind,
    names: FxHashMap<(&'a str, &'static str), EntryNames<'a>>,
}

impl<'a> RowFinder<'a> {
    fn names(&mut self, spec: &'a Spec, kind: EntryKind) -> &EntryNames<'a> {
        let names = self.names.entry((&spec.id, kind.table()));
        names.or_insert_with(|| EntryNames::new(&spec.cluster, kind))
    }

    /// What a row names in one spec. `None` if nothing, and empty if the row cannot be judged.
    fn entries(&mut self, index: usize, name: &str, spec: &'a Spec) -> Option<Vec<EntryRow<'a>>> {
        let (table, kind) = (self.table, self.kind);
        let entry = |subject, naming, names_several| EntryRow {
            index,
            spec,
            subject,
            naming,
            names_cluster: false,
            is_repeated: false,
            names_several,
        };
        let names = self.names(spec, kind);
        let is_separator =
            |c: char| c == ',' || c == '/' || (c == '\n' && kind != EntryKind::NodeType);
        let parts = name.split(is_separator).map(|part| names.find(part.trim()));
        let mut keys: Vec<&str> = parts.collect::<Option<_>>().unwrap_or_default();
        keys.dedup();
        if keys.len() < 2 {
            keys = Vec::from_iter(names.find(name));
        }
        // A model says more than a family's name beside it.
        if kind == EntryKind::Processor && !models::numbers(name, Device::Processor).is_empty() {
            keys.clear();
        }
        let mut naming = Naming::Exact;
        if keys.is_empty() && table.grid.layout == Layout::Properties {
            let found = titled::entry(table, names);
            (keys, naming) = found.map_or((keys, naming), |(key, naming)| (vec![key], naming));
        }
        if keys.is_empty() {
            let (subject, naming) = match kind {
                EntryKind::NodeType => nodes::of_row(table, index, name, spec)?,
                EntryKind::Processor => (nodes::processor(name, spec)?, Naming::Exact),
                EntryKind::FileSystem => {
                    let places = [Topic::Path, Topic::Variable].map(|it| table.grid.column(it));
                    let cells = &table.grid.rows[index].cells;
                    let places = places.into_iter().flatten().map(|it| cells[it].text.as_str());
                    let places = places.filter(|it| it.starts_with(['/', '$']));
                    let like = |text| names.file_system_like(&spec.cluster, text);
                    // A place may lie in another row's file system, and have a quota of its own.
                    let is_free = |key: &&str| {
                        table.grid.rows.iter().all(|it| names.find(&it.cells[0].text) != Some(*key))
                    };
                    let key = like(name).or_else(|| places.filter_map(like).find(is_free))?;
                    (Subject::of_entry(&spec.cluster, kind, key), Naming::Plain)
                }
                _ => return None,
            };
            return Some(vec![entry(subject, naming, false)]);
        }
        let Some(partners) = self.partners(index, spec, keys.len()) else {
            return Some(Vec::new());
        };
        let subject = |key: &'a str| {
            let mut subject = Subject::new(&spec.cluster, kind, key, &partners);
            if table.setting.medium == Medium::Listing {
                show_own_limits(&mut subject);
            }
            subject
        };
        Some(keys.iter().map(|key| entry(subject(key), naming, keys.len() > 1)).collect())
    }

    /// The QoS in the row of a partition, or the reverse. `None` if they leave its limits open.
    fn partners(&mut self, index: usize, spec: &'a Spec, names: usize) -> Option<Partners<'a>> {
        let grid = self.table.grid;
        let other = match self.kind {
            EntryKind::Partition => EntryKind::Qos,
            EntryKind::Qos => EntryKind::Partition,
            _ => return Some(Partners::default()),
        };
        let Some(column) = grid.column(Topic::Names(other)) else {
            return Some(Partners::default());
        };
        let GridCell { text, .. } = &grid.rows[index].cells[column];
        let keys = self.names(spec, other).find_all(text);
        let is_unknown_qos = other == EntryKind::Qos
            && keys.is_empty()
            && !spec.cluster.is_complete(List::Qos)
            && text.contains(char::is_alphabetic)
            && !text.contains([',', '/', ' ']);
        let comes_first = grid.column(Topic::Names(self.kind)).is_some_and(|own| column < own);
        // A row that pairs several names with others may give the figures of any one pair.
        (!is_unknown_qos && names == 1).then_some(Partners { keys, comes_first })
    }
}

/// Slurm prints a partition's own limits, whatever a QoS makes of them.
fn show_own_limits(subject: &mut Subject<'_>) {
    let (EntryKind::Partition, Some((name, partition))) = (subject.kind, subject.partition) else {
        return;
    };
    let all = partition.own_limits(Origin::Partition(name));
    let mut in_effect = subject.cluster.limits_in_effect(subject.partition, None);
    in_effect.all.retain(|limit| !matches!(limit.origin, Origin::PartitionQos(..)));
    subject.limits = vec![LimitsInEffect { all, deny_on_limit: false }, in_effect];
}
