//! Compares the tables typed in pages with the spec, cell by cell.
//!
//! Nothing marks a table as one of partitions, so each is tried in every layout, as every kind of
//! entry and against every cluster that it may be about, and the reading that fits best is reported.
//! A cell that cannot be read with confidence is counted as skipped.

mod cell;
pub mod cell_parts;
pub mod cell_value;
pub mod grid;
pub mod heading;
mod names;
mod outcome;
mod reading;
mod text_cell;

use std::cmp::Reverse;

use base::diagnostic::{Example, Findings, Rule, Severity};
use grid::Grid;
use heading::Topic;
use reading::TableReading;
use spec::{EntryKind, Spec};

use crate::check::clusters::{ClusterChoice, Clusters};
use crate::site::inventory::TypedTable;

pub static RULES: &[&Rule] = &[&TABLE_MISMATCH, &STALE_TABLE_ROW];

const SPEC: (&str, &str) =
    ("content/a/cluster.toml", "name = \"A\"\n\n[partitions.batch]\nmax_time = \"48 hours\"\n");
const ROW_KINDS: [EntryKind; 4] =
    [EntryKind::Partition, EntryKind::Qos, EntryKind::NodeType, EntryKind::FileSystem];
const PAGE: &str = "content/a/jobs.md";
const RIGHT: Example =
    Example::site(&[SPEC, (PAGE, "| Partition | Time limit |\n|---|---|\n| `batch` | 2 days |\n")]);

pub static TABLE_MISMATCH: Rule = Rule {
    summary: "A cell of a table typed in a page disagrees with the spec.",
    explanation: "One fact has two values, and readers cannot tell which holds. Correct the wrong \
                  one, or let a component such as `{{ <partitions /> }}` print the table. If the \
                  table is about another cluster, put `<!-- clusterdoc: cluster ID -->` or \
                  `<!-- clusterdoc: ignore -->` before it.",
    failing: Example::site(&[
        SPEC,
        (PAGE, "| Partition | Time limit |\n|---|---|\n| `batch` | 3 days |\n"),
    ]),
    passing: RIGHT,
    ..Rule::error("table-mismatch")
};

static STALE_TABLE_ROW: Rule = Rule {
    summary: "A table lists a partition, QoS, node type or file system that the cluster does not have.",
    explanation: "It has been removed or renamed, or the spec lacks it. Remove the row, strike its \
                  name through, or add the entry to the spec. If the spec leaves some entries out \
                  on purpose, name that list in `partial`.",
    failing: Example::site(&[
        SPEC,
        (PAGE, "| Partition | Time limit |\n|---|---|\n| `batch` | 2 days |\n| `knl` | 1 day |\n"),
    ]),
    passing: RIGHT,
    ..Rule::error("stale-table-row")
};

pub fn check(table: &TypedTable<'_>, clusters: &Clusters) -> Findings {
    let mut findings = Findings::default();
    let layouts = Grid::layouts(table);
    let Some(first) = layouts.first() else { return findings };
    let specs = clusters.specs();
    let (clusters, is_named) = match clusters.about(&table.surroundings) {
        _ if table.surroundings.is_ignored => (Vec::new(), false),
        ClusterChoice::Named(clusters) => (clusters, true),
        ClusterChoice::Any(clusters) => (clusters, false),
        ClusterChoice::Unknown => (Vec::new(), false),
    };
    let of_cluster = |spec: &Spec| {
        let tries = layouts.iter().flat_map(|grid| ROW_KINDS.map(|kind| (grid, kind)));
        let readings =
            tries.filter_map(|(grid, kind)| Some((grid, reading::read(grid, kind, spec, specs)?)));
        readings.min_by_key(|(_, it)| {
            let is_explicit = it.explicit && it.found > 0;
            Reverse((is_explicit, it.agreeing, it.found, it.differing, it.diagnostics.len()))
        })
    };
    let fit = |reading: &TableReading| {
        (reading.diagnostics.is_empty() && reading.agreeing > 0, reading.agreeing, reading.found)
    };
    let best = clusters
        .iter()
        .filter_map(|cluster| of_cluster(cluster.spec))
        .min_by_key(|(_, reading)| Reverse(fit(reading)));
    let Some((grid, mut reading)) = best else {
        if ROW_KINDS.iter().any(|kind| first.topic(0) == Some(Topic::Names(*kind))) {
            findings.tally.cells.skipped = first.size();
        }
        return findings;
    };
    let mut checked = reading.agreeing + reading.differing;
    if !is_named {
        // A table with many misfits is about a system without a spec, and one note says enough.
        if reading.agreeing < 3 * reading.diagnostics.len() {
            reading.diagnostics.truncate(1);
            checked = reading.diagnostics.len();
        }
        for diagnostic in &mut reading.diagnostics {
            diagnostic.severity = Severity::Note;
            diagnostic.help = Some("no cluster fits this table; if it is about one that has a spec, put `<!-- clusterdoc: cluster ID -->` before it".into());
        }
    }
    findings.diagnostics = reading.diagnostics;
    findings.tally.cells.checked = checked;
    findings.tally.cells.skipped = grid.size().saturating_sub(checked);
    findings
}
