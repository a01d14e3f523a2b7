//! Reports rows for entries that a cluster lacks, and the one partition that a table lacks.

use base::diagnostic::{Diagnostic, Example, Rule};
use base::suggest;
use spec::{EntryKind, Spec, State};

use super::cell;
use super::grid::{GridRow, Layout};
use super::heading::Topic;
use super::names::{EntryNames, bare_name};
use super::reading::TableReading;
use super::rows::Naming;
use crate::check::figures::claim::Quantity;
use crate::site::inventory::Inventory;

/// Words with which a row itself says that its entry is not in service.
const NOT_IN_SERVICE: &str = "retired, removed, decommissioned, deprecated, disabled, no longer, discontinued, planned, coming, closed";

const PAGE: &str = "content/a/jobs.md";
const SPEC: (&str, &str) =
    ("content/a/cluster.toml", "name = \"A\"\n\n[partitions.batch]\nmax_time = \"48 hours\"\n");
const THREE: (&str, &str) = (
    "content/a/cluster.toml",
    "name = \"A\"\n\n[partitions.batch]\n[partitions.debug]\n[partitions.gpu]\n",
);

pub static STALE_TABLE_ROW: Rule = Rule {
    summary: "A table lists a partition, QoS, node type or file system that the cluster does not have.",
    explanation: "It has been removed or renamed, or the spec lacks it. Remove the row, strike its \
                  name through, or add the entry to the spec. If the spec leaves some entries out \
                  on purpose, name that list in `partial`.",
    failing: Example::site(&[
        SPEC,
        (PAGE, "| Partition | Time limit |\n|---|---|\n| `batch` | 2 days |\n| `knl` | 1 day |\n"),
    ]),
    passing: Example::site(&[
        SPEC,
        (PAGE, "| Partition | Time limit |\n|---|---|\n| `batch` | 2 days |\n"),
    ]),
    ..Rule::error("stale-table-row")
};

pub static MISSING_TABLE_ROW: Rule = Rule {
    summary: "A table lists all but one of a cluster's partitions.",
    explanation: "The partition may be newer than the table. Add its row, or let \
                  `{{ <partitions /> }}` print the table. A partition is not missed if it is \
                  `hidden` or not up, or if another table on the page names it.",
    failing: Example::site(&[
        THREE,
        (PAGE, "| Partition | Use |\n|---|---|\n| `batch` | Most jobs |\n| `debug` | Tests |\n"),
    ]),
    passing: Example::site(&[
        THREE,
        (
            PAGE,
            "| Partition | Use |\n|---|---|\n| `batch` | Most jobs |\n| `debug` | Tests |\n| `gpu` | Training |\n",
        ),
    ]),
    ..Rule::note("missing-table-row")
};

/// The rows for entries that the spec lacks or has retired.
pub fn stale_rows(reading: &TableReading<'_>) -> Vec<Diagnostic> {
    let TableReading { table, kind, key: Some(key), rows, .. } = reading else { return Vec::new() };
    let (grid, kind) = (table.grid, *kind);
    let is_formal = matches!(kind, EntryKind::Partition | EntryKind::Qos);
    let named = rows.entries.iter().filter(|row| row.naming == Naming::Exact).count();
    // Disks have partitions with a size too.
    let asks = grid.headings.iter().flatten().any(|heading| {
        heading.unknown_words.is_empty()
            && heading.topic != Topic::Figure(Quantity::Size)
            && !cell::questions(kind, heading).is_empty()
    });
    let heads_names = reading.is_explicit
        || matches!(grid.topic(*key), None | Some(Topic::Name | Topic::Path | Topic::Variable));
    let is_sure = match is_formal && reading.is_explicit {
        true => (asks && !reading.is_example) || named > 0,
        false => heads_names && reading.score().has(1, 1) && named >= rows.unknown.len(),
    };
    if !is_sure || grid.layout == Layout::Properties || kind == EntryKind::Processor {
        return Vec::new();
    }
    let in_service = |row: &GridRow| {
        let text = Vec::from_iter(row.cells.iter().map(|cell| cell.text.to_lowercase())).join(" ");
        !NOT_IN_SERVICE.split(", ").any(|words| text.contains(words))
    };
    let mut stale = Vec::new();
    for &(index, spec) in &rows.unknown {
        let (row, names) = (&grid.rows[index], EntryNames::new(&spec.cluster, kind));
        let name = &row.cells[*key];
        let has_figures = row.cells.iter().filter(|cell| !cell.text.is_empty()).count() > 1;
        // The row may be labelled freely, and give the name in the option that selects it.
        let selects_known = row.cells.iter().any(|cell| names.is_selected_in(&cell.text));
        if !has_figures
            || selects_known
            || !in_service(row)
            || !names.rules_out(&spec.cluster, &name.text)
        {
            continue;
        }
        let (typed, noun) = (bare_name(&name.text), kind.noun());
        let message =
            format!("this table lists {noun} `{typed}`, which {} does not have", spec.cluster.name);
        let near = suggest::closest(&typed, names.keys.iter().copied());
        let advice = format!("remove the row, or add the {noun} to the spec");
        stale.push(
            Diagnostic::new(&STALE_TABLE_ROW, name.span.clone(), message)
                .help(suggest::meant_or(near, &advice))
                .related(spec.places.get(kind.table()), "those that it has"),
        );
    }
    for entry in rows.entries.iter().filter(|_| kind == EntryKind::Partition) {
        let (row, subject) = (&grid.rows[entry.index], &entry.subject);
        if subject.partition.is_some_and(|(_, it)| it.state == State::Retired) && in_service(row) {
            let message = format!("this table lists partition `{}`, which is retired", subject.key);
            let place = entry.spec.places.get(&format!("{}.state", subject.place()));
            stale.push(
                Diagnostic::new(&STALE_TABLE_ROW, row.cells[*key].span.clone(), message)
                    .help("remove the row, or say in it that it is retired")
                    .related(place, "its state"),
            );
        }
    }
    stale
}

/// The keys of the entries that a whole table lists.
pub fn offered(spec: &Spec, kind: EntryKind) -> impl Iterator<Item = &str> {
    let is_in_service = move |key: &str| {
        let partition = spec.cluster.partitions.get(key).filter(|_| kind == EntryKind::Partition);
        partition.is_none_or(|it| !it.unnamed && it.state == State::Up)
    };
    let entries = spec.cluster.entries(kind).into_iter();
    entries.filter(move |it| !it.hidden && is_in_service(it.key)).map(|it| it.key)
}

/// A note for each cluster of whose partitions the table lists all but one. Each of its `stale` rows
/// may stand for one more under an old name, so that renaming a row brings no new note.
pub fn missing_rows(
    reading: &TableReading<'_>,
    stale: usize,
    page: &Inventory<'_>,
) -> Vec<Diagnostic> {
    let (EntryKind::Partition, Some(key)) = (reading.kind, reading.key) else { return Vec::new() };
    let score = reading.score();
    let is_sure = (reading.is_explicit || score.has(2, 3)) && reading.is_about_cluster(score);
    let mut notes = Vec::new();
    for spec in
        reading.table.setting.clusters.specs().iter().filter(|_| is_sure && !reading.is_example)
    {
        let listed = reading.rows.entries.iter().filter(|row| row.spec.id == spec.id);
        let listed: rustc_hash::FxHashSet<&str> = listed.map(|row| row.subject.key).collect();
        let offered = offered(spec, EntryKind::Partition);
        let missing = Vec::from_iter(offered.filter(|name| !listed.contains(name)));
        if !(1..=stale + 1).contains(&missing.len())
            || listed.is_empty()
            || listed.len() + stale < 2
        {
            continue;
        }
        let names = EntryNames::new(&spec.cluster, EntryKind::Partition);
        let kept = page.kept.iter().flat_map(|block| &block.tables);
        let rows = page.tables.iter().chain(kept).flat_map(|table| &table.rows);
        let labels = rows.flat_map(|row| row.iter().take(key + 1));
        let on_page =
            Vec::from_iter(labels.filter_map(|cell| names.find(cell.statement().as_str().trim())));
        let Some(name) = missing.iter().find(|name| !on_page.contains(name)) else { continue };
        let (cluster, all) = (&spec.cluster.name, missing.join("` and `"));
        let message = format!("this table lists every partition of {cluster} but `{all}`");
        notes.push(
            Diagnostic::new(&MISSING_TABLE_ROW, reading.table.grid.head[key].span.clone(), message)
                .help("add its row, or let `{{ <partitions /> }}` print the table")
                .related(spec.places.get(&format!("partitions.{name}")), "the spec has it"),
        );
    }
    notes
}
