//! Compares a table with one spec, on the supposition that its rows are entries of one kind.

mod column;

use base::diagnostic::Diagnostic;
use base::suggest;
use rustc_hash::FxHashMap;
use spec::{EntryKind, List, Spec, State};

use super::grid::{Grid, GridCell};
use super::heading::Topic;
use super::names::{EntryNames, bare_name, is_total};
use super::outcome::CellOutcome;
use super::{STALE_TABLE_ROW, TABLE_MISMATCH};
use crate::check::figures::claim::Quantity;
use crate::check::figures::judge;
use crate::check::figures::subject::{Partners, Subject};

/// Words with which a row itself says that its entry is not in service.
const NOT_IN_SERVICE: &str = "retired, removed, decommissioned, deprecated, disabled, no longer, discontinued, planned, coming, closed";

/// How well a table fits one spec and one kind of entry, and what is wrong with it if so.
#[derive(Default)]
pub struct TableReading {
    pub diagnostics: Vec<Diagnostic>,
    /// How many rows name an entry.
    pub found: usize,
    /// How many cells agree with the spec.
    pub agreeing: usize,
    pub differing: usize,
    /// Whether the heading above the names says what they are, as "Partition" does.
    pub explicit: bool,
}

struct EntryRow<'a> {
    cells: &'a [GridCell],
    subject: Subject<'a>,
    /// Other rows have the same name, so this one may be about a part of the entry.
    is_repeated: bool,
    /// It names several entries, whose sizes it may add up.
    names_several: bool,
}

struct TableReader<'a> {
    grid: &'a Grid,
    spec: &'a Spec,
    names: EntryNames<'a>,
    rows: Vec<EntryRow<'a>>,
    /// Rows that name nothing in the spec, each with its name.
    unknown_rows: Vec<(&'a [GridCell], &'a GridCell)>,
    total: Option<&'a [GridCell]>,
    reading: TableReading,
    /// Columns with a bare heading that most cells contradict. They count if the others hold.
    doubtful: TableReading,
}

/// `others` are the site's specs, which a row may name. `None` if the rows are not of this kind.
pub fn read(grid: &Grid, kind: EntryKind, spec: &Spec, others: &[Spec]) -> Option<TableReading> {
    let explicit = grid.column(Topic::Names(kind));
    // A column of variables or paths names file systems as well as any.
    let first = (matches!(grid.topic(0), None | Some(Topic::Name))
        || (kind == EntryKind::FileSystem
            && matches!(grid.topic(0), Some(Topic::Path | Topic::Variable))))
    .then_some(0);
    let key = explicit.or(grid.column(Topic::Name).filter(|&column| column < 2)).or(first)?;
    // Names further right are a property of what stands first, as the node types of a partition are.
    let is_label = |column: usize| match grid.topic(column) {
        Some(Topic::Cluster) => true,
        Some(Topic::Names(EntryKind::Partition)) => kind == EntryKind::Qos,
        _ => false,
    };
    let follows_other = !(0..key).all(is_label);
    let has_names = |column| matches!(grid.topic(column), Some(Topic::Names(_) | Topic::Name));
    if follows_other && (explicit.is_none() || (0..key).any(has_names)) {
        return None;
    }
    let reading =
        TableReading { explicit: explicit.is_some() && !follows_other, ..TableReading::default() };
    let mut reader = TableReader {
        grid,
        spec,
        names: EntryNames::new(&spec.cluster, kind),
        rows: Vec::new(),
        unknown_rows: Vec::new(),
        total: None,
        reading,
        doubtful: TableReading::default(),
    };
    reader.find_rows(key, others);
    let is_likely = reader.reading.explicit
        || (!reader.rows.is_empty() && reader.rows.len() >= reader.unknown_rows.len());
    if !is_likely {
        return None;
    }
    // After something else, such as a program's name, a partition's figures are that thing's.
    let is_example = grid.is_example || follows_other;
    let mut asked = false;
    for column in (0..grid.headings.len()).filter(|&column| column != key) {
        let headings = grid.headings[column].iter().filter(|it| it.unknown_words.is_empty());
        for heading in headings {
            // Disks have partitions with a size too.
            asked |= reader.column(column, heading, is_example)
                && heading.topic != Topic::Figure(Quantity::Size);
        }
    }
    if reader.reading.agreeing >= reader.rows.len() {
        reader.reading.add(std::mem::take(&mut reader.doubtful));
    }
    reader.stale_rows(key, asked);
    // Names such as `small` and `gpu` occur in all sorts of tables, so they alone prove little.
    let TableReading { explicit, agreeing, differing, .. } = reader.reading;
    let is_borne_out = match grid.topic(key) {
        Some(_) => agreeing > 0 || reader.unknown_rows.is_empty(),
        None => agreeing > 0 && agreeing >= differing,
    };
    (explicit || is_borne_out).then_some(reader.reading)
}

/// Whether `text` has one of the names of the spec's cluster.
fn names_cluster(spec: &Spec, text: &str) -> bool {
    let cluster = &spec.cluster;
    let others = cluster.aliases.iter().chain(cluster.systems.keys());
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').chain([text]);
    let mut names = [&spec.id, &cluster.name].into_iter().chain(others);
    names.any(|name| words.clone().any(|word| word.eq_ignore_ascii_case(name)))
}

impl<'a> TableReader<'a> {
    /// Sorts the rows into those that name an entry, those that name none, and the total.
    fn find_rows(&mut self, key: usize, others: &[Spec]) {
        let (grid, spec, kind) = (self.grid, self.spec, self.names.kind);
        let paired = match kind {
            EntryKind::Partition => Some(EntryKind::Qos),
            EntryKind::Qos => Some(EntryKind::Partition),
            _ => None,
        };
        let paired = paired.and_then(|kind| {
            Some((grid.column(Topic::Names(kind))?, EntryNames::new(&spec.cluster, kind)))
        });
        let mut above: Option<&Vec<GridCell>> = None;
        let mut cluster_above = "";
        for cells in grid.rows.iter().map(|row| &row.cells) {
            // An empty cell repeats the one above, as a merged cell would.
            let name = if cells[key].text.is_empty() && !cells[key].struck {
                &above.unwrap_or(cells)[key]
            } else {
                &above.insert(cells)[key]
            };
            if let Some(column) = grid.column(Topic::Cluster)
                && !cells[column].text.is_empty()
            {
                cluster_above = &cells[column].text;
            }
            let found = self.names.find(&name.text);
            let mut partitions = spec.cluster.partitions.values();
            let in_slurm_cluster = partitions.any(|p| p.cluster.as_deref() == Some(cluster_above));
            let remark = name.text.split_once('(').map_or("", |(_, remark)| remark);
            let elsewhere = !(cluster_above.is_empty()
                || names_cluster(spec, cluster_above)
                || in_slurm_cluster)
                || (!names_cluster(spec, remark)
                    && others.iter().any(|other| names_cluster(other, remark)));
            let partners = paired.as_ref().map_or_else(Partners::default, |(column, names)| {
                Partners { keys: names.find_all(&cells[*column].text), comes_first: *column < key }
            });
            // A row for a QoS that is not known has limits that are not known.
            let is_unknown_qos = kind == EntryKind::Partition
                && partners.keys.is_empty()
                && !spec.cluster.is_complete(List::Qos)
                && paired.as_ref().is_some_and(|(column, _)| {
                    let text = &cells[*column].text;
                    text.contains(char::is_alphabetic) && !text.contains([',', '/', ' '])
                });
            let parts = name.text.split([',', '/', '\n']).map(|part| self.names.find(part.trim()));
            let several: Vec<&str> = parts.collect::<Option<_>>().unwrap_or_default();
            // A row that pairs several names with others may give the figures of any one pair.
            let is_ambiguous = paired.is_some() && several.len() > 1;
            if elsewhere || name.text.is_empty() || is_unknown_qos || is_ambiguous {
                continue;
            }
            let names_several = several.len() > 1 || found.is_none();
            let keys = if names_several { several } else { Vec::from_iter(found) };
            let has_figures = cells.iter().filter(|cell| !cell.text.is_empty()).count() > 1;
            if keys.is_empty() && is_total(&name.text) {
                self.total = Some(cells);
            } else if keys.is_empty() && has_figures && !cells[key].text.is_empty() {
                self.unknown_rows.push((cells, name));
            }
            self.rows.extend(keys.into_iter().map(|key| {
                let subject = Subject::new(&spec.cluster, kind, key, &partners);
                EntryRow { cells, subject, is_repeated: false, names_several }
            }));
        }
        let pair = |EntryRow { subject, .. }: &EntryRow<'a>| {
            (subject.key, subject.qos.map(|(key, _)| key), subject.partition.map(|(key, _)| key))
        };
        let mut counts: FxHashMap<_, usize> = FxHashMap::default();
        self.rows.iter().for_each(|row| *counts.entry(pair(row)).or_default() += 1);
        self.rows.iter_mut().for_each(|row| row.is_repeated = counts[&pair(row)] > 1);
        self.reading.found = self.rows.len();
    }

    /// Reports rows for entries that the spec lacks or has retired. `asked` is whether some column
    /// asks about a property of such entries.
    fn stale_rows(&mut self, key: usize, asked: bool) {
        let (spec, kind) = (self.spec, self.names.kind);
        let is_formal = !self.names.are_informal() && self.reading.explicit;
        let is_sure = if is_formal {
            asked || !self.rows.is_empty()
        } else {
            self.reading.agreeing > 0 && self.rows.len() >= self.unknown_rows.len()
        };
        let in_service = |cells: &[GridCell]| {
            let says = |cell: &GridCell| {
                NOT_IN_SERVICE.split(", ").any(|words| cell.text.to_lowercase().contains(words))
            };
            is_sure && !cells.iter().any(says)
        };
        let stale = &mut self.reading.diagnostics;
        for (cells, name) in &self.unknown_rows {
            if !in_service(cells) || !self.names.rules_out(&spec.cluster, &name.text) {
                continue;
            }
            let typed = bare_name(&name.text);
            let message = format!(
                "this table lists {} `{typed}`, which {} does not have",
                kind.noun(),
                spec.cluster.name
            );
            let near = suggest::closest(&typed, self.names.keys.iter().copied());
            let advice = format!("remove the row, or add the {} to the spec", kind.noun());
            stale.push(
                Diagnostic::new(&STALE_TABLE_ROW, name.span.clone(), message)
                    .help(suggest::meant_or(near, &advice))
                    .related(spec.places.get(kind.table()), "those that it has"),
            );
        }
        for row in &self.rows {
            let is_retired =
                row.subject.partition.is_some_and(|(_, it)| it.state == State::Retired);
            if kind == EntryKind::Partition && is_retired && in_service(row.cells) {
                let message =
                    format!("this table lists partition `{}`, which is retired", row.subject.key);
                let place = spec.places.get(&format!("{}.state", row.subject.place()));
                stale.push(
                    Diagnostic::new(&STALE_TABLE_ROW, row.cells[key].span.clone(), message)
                        .help("remove the row, or say in it that it is retired")
                        .related(place, "its state"),
                );
            }
        }
    }
}

impl TableReading {
    fn add(&mut self, other: Self) {
        self.agreeing += other.agreeing;
        self.differing += other.differing;
        self.diagnostics.extend(other.diagnostics);
    }

    fn count(
        &mut self,
        outcome: CellOutcome,
        cell: &GridCell,
        text: &str,
        subject: &str,
        spec: &Spec,
    ) {
        match outcome {
            CellOutcome::Agrees => self.agreeing += 1,
            CellOutcome::Differs(difference) => {
                self.differing += 1;
                let typed = (text, &cell.span);
                self.diagnostics.push(judge::mismatch(
                    &TABLE_MISMATCH,
                    "table",
                    typed,
                    subject,
                    &difference,
                    spec,
                ));
            }
            CellOutcome::Unknown | CellOutcome::Unread => {}
        }
    }
}
