//! What the rows of a table are, where no spec can tell.

use spec::EntryKind;

use super::columns::{asks, has};
use crate::check::figures::claim::Quantity;
use crate::check::figures::tables::grid::{Grid, GridRow, Layout};
use crate::check::figures::tables::heading::{self, Topic};
use crate::check::figures::vocabulary::{Noun, is_everyday};
use crate::draft::names;
use crate::draft::titles::noun_in;

/// The kind of the rows' entries, and the column that names them. `titles` has the nearest first,
/// and `before` is the paragraph before the table.
pub fn of(grid: &Grid, titles: &[String], before: Option<&str>) -> Option<(EntryKind, usize)> {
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
    // "Quantity" does not say what it counts, but cores and memory beside it do.
    let has_quantity = grid.head.iter().any(|cell| {
        let words = heading::words(&cell.text);
        !words.is_empty() && words.iter().all(|word| heading::WORDS.counting.contains(word))
    });
    let is_counted = has(grid, &[Nodes])
        || grid.column(Topic::Hosts).is_some()
        || (has_quantity && has(grid, &[Memory]) && has(grid, &[Cores, Cpus]))
        || grid.rows.iter().all(|row| names::hosts(name_in(row, first), false).is_some());
    let is_storage = || {
        let is_area = |row: &_| names::is_area(name_in(row, first));
        has(grid, &[Quota, Files, Purge, Size]) && grid.rows.iter().any(is_area)
    };
    let kind_of_queues = || {
        // A first heading such as "Profile" outweighs the title of the page.
        let far = if second.is_some() { titles } else { &[] };
        let near = titles.iter().map(String::as_str).take(1).chain(before);
        let mut around = near.chain(far.iter().map(String::as_str));
        let said = around.find_map(|text| noun_in(text, &[Noun::Partition, Noun::Qos]));
        let is_limited = asks(grid, |it| it.topic == Topic::Figure(Time) && it.bound.is_some());
        let has_usual_name = grid.rows.iter().map(|row| name_in(row, first)).any(|name| {
            is_everyday(name) && (second.is_some() || !name.starts_with(char::is_uppercase))
        });
        match said {
            Some(Noun::Qos) => Some(Qos),
            _ => (said.is_some() || (is_limited && has_usual_name)).then_some(Partition),
        }
    };
    // One heading such as "Speed" does not make measurements of a table that counts each type's nodes.
    let is_inventory = second == Some(Topic::Names(NodeType))
        && is_counted
        && !has_limits
        && !titles.first().is_some_and(|title| heading::suggests_example(title));
    if grid.is_example && !is_inventory {
        return None;
    }
    // In a table of clusters, each row is all the nodes of one.
    let name = if matches!(second, Some(Topic::Figure(_))) { 0 } else { first };
    Some(match second {
        Some(Topic::Names(Partition)) => match named(Qos) {
            Some(column) if repeats_names(grid, first) => (Qos, column),
            _ => (Partition, first),
        },
        Some(Topic::Names(NodeType)) if has_limits => (Partition, named(Partition)?),
        // What to ask for on each type is listed so too, with a program's own settings.
        Some(Topic::Names(NodeType))
            if !is_counted
                && grid.headings.iter().any(Vec::is_empty)
                && titles.iter().all(|it| noun_in(it, &[Noun::Node, Noun::Hardware]).is_none()) =>
        {
            return None;
        }
        Some(Topic::Names(kind @ (Qos | NodeType))) => (kind, first),
        _ if is_storage() => (FileSystem, first),
        _ if has_limits && named(Qos).is_some() => (Qos, named(Qos)?),
        _ if has_limits && named(Partition).is_some() => (Partition, named(Partition)?),
        None | Some(Topic::Name) if has_limits => (kind_of_queues()?, first),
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
