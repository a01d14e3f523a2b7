//! What the rows of a table are, and what its open headings ask, where no spec can tell.

use spec::{EntryKind, Scope};

use crate::check::figures::claim::{Bound, Quantity};
use crate::check::figures::tables::cell_value::read_under;
use crate::check::figures::tables::grid::{Grid, GridRow, Layout};
use crate::check::figures::tables::heading::{ColumnHeading, Topic};
use crate::check::figures::vocabulary::Noun;
use crate::draft::names;
use crate::draft::titles::noun_in;

/// A size from which storage is taken for a whole file system, and not for a quota.
const LEAST_CAPACITY: u64 = 100_000_000_000_000;

fn asks(grid: &Grid, wanted: impl Fn(&ColumnHeading) -> bool) -> bool {
    grid.headings.iter().flatten().any(|it| it.unknown_words.is_empty() && wanted(it))
}

fn has(grid: &Grid, quantities: &[Quantity]) -> bool {
    asks(grid, |it| it.measure().is_some_and(|it| quantities.contains(&it.quantity)))
}

/// The kind of the rows' entries, and the column that names them. `titles` has the nearest first.
pub fn of(grid: &Grid, titles: &[String]) -> Option<(EntryKind, usize)> {
    use EntryKind::{FileSystem, NodeType, Partition, Processor, Qos};
    use Quantity::*;
    let first = usize::from(grid.topic(0) == Some(Topic::Cluster) && grid.layout == Layout::Rows);
    let second = grid.headings.get(first).and_then(|it| it.first()).map(|it| it.topic);
    let named = |kind| grid.column(Topic::Names(kind));
    let has_limits = has(grid, &[Time, Jobs, RunningJobs, SubmittedJobs, QueuedJobs])
        || asks(grid, |it| {
            it.bound.is_some() && it.measure().is_some_and(|it| it.quantity == Nodes)
        });
    let has_hardware = has(grid, &[Cores, Cpus, Memory, Sockets, Gpus])
        || asks(grid, |it| matches!(it.topic, Topic::CpuModel | Topic::GpuModel));
    let is_counted = has(grid, &[Nodes]) || grid.column(Topic::Hosts).is_some();
    let is_storage = || {
        let is_area = |row: &_| names::is_area(name_in(row, first));
        has(grid, &[Quota, Files, Purge, Size]) && grid.rows.iter().any(is_area)
    };
    let of_titles = |nouns: &[Noun]| titles.iter().find_map(|title| noun_in(title, nouns));
    // In a table of clusters, each row is all the nodes of one.
    let name = if matches!(second, Some(Topic::Figure(_))) { 0 } else { first };
    Some(match second {
        Some(Topic::Names(Partition)) => match named(Qos) {
            Some(column) if repeats_names(grid, first) => (Qos, column),
            _ => (Partition, first),
        },
        Some(Topic::Names(NodeType)) if has_limits => (Partition, named(Partition)?),
        Some(Topic::Names(kind @ (Qos | NodeType))) => (kind, first),
        _ if is_storage() => (FileSystem, first),
        _ if has_limits && named(Qos).is_some() => (Qos, named(Qos)?),
        _ if has_limits && named(Partition).is_some() => (Partition, named(Partition)?),
        None | Some(Topic::Name) if has_limits => match of_titles(&[Noun::Partition, Noun::Qos])? {
            Noun::Qos => (Qos, first),
            _ => (Partition, first),
        },
        _ if has_limits => return None,
        _ if has_hardware && is_counted => (NodeType, name),
        Some(Topic::CpuModel) => (Processor, first),
        None | Some(Topic::Name) if has_hardware => {
            let nearest = &titles[..titles.len().min(2)];
            nearest.iter().find_map(|it| noun_in(it, &[Noun::Node, Noun::Hardware]))?;
            (NodeType, name)
        }
        _ => return None,
    })
}

fn name_in(row: &GridRow, column: usize) -> &str {
    row.cells.get(column).map_or("", |cell| &cell.text)
}

fn repeats_names(grid: &Grid, column: usize) -> bool {
    grid.rows
        .windows(2)
        .any(|pair| ["", name_in(&pair[0], column)].contains(&name_in(&pair[1], column)))
}

/// The headings of the columns that give a job's size as a range, such as `1 – 16`.
pub fn headings_of_ranges(grid: &Grid) -> impl Iterator<Item = &str> {
    let has_range = |column: &usize| match &grid.headings[*column][..] {
        [heading] => grid.rows.iter().any(|row| {
            read_under(&row.cells[*column].text, heading).is_some_and(|it| it.typed.from.is_some())
        }),
        _ => false,
    };
    (0..grid.head.len()).filter(has_range).map(|column| grid.head[column].text.as_str())
}

/// Settles the headings that may ask two things. `ranges` are those of the page that head ranges.
pub fn settle_headings(grid: &mut Grid, kind: EntryKind, titles: &[String], ranges: &[String]) {
    let tells_of_quotas = has(grid, &[Quantity::Files])
        || titles.iter().take(2).any(|title| noun_in(title, &[Noun::Quota]).is_some());
    let has_quotas = has(grid, &[Quantity::Quota]);
    for (column, headings) in grid.headings.iter_mut().enumerate() {
        let [heading] = &mut headings[..] else { continue };
        let Topic::Figure(quantity) = heading.topic else { continue };
        let sizes = grid.rows.iter().filter_map(|row| read_under(&row.cells[column].text, heading));
        let most = sizes.map(|it| it.typed.value.size()).max().unwrap_or(0);
        let is_open = heading.bound.is_none() && heading.scope.is_none();
        match (kind, quantity) {
            (EntryKind::Partition, _) if is_open && ranges.contains(&grid.head[column].text) => {
                (heading.bound, heading.scope) = (Some(Bound::Max), Some(Scope::Job));
            }
            // These may be of a job, of a node or of the whole partition.
            (EntryKind::Partition, Quantity::Gpus | Quantity::Cores | Quantity::Cpus)
                if is_open && grid.layout != Layout::Properties =>
            {
                headings.clear()
            }
            (EntryKind::FileSystem, Quantity::Size) if is_open && most < LEAST_CAPACITY => {
                match tells_of_quotas && !has_quotas {
                    true => heading.topic = Topic::Figure(Quantity::Quota),
                    false => headings.clear(),
                }
            }
            _ => {}
        }
    }
}
