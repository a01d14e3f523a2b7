//! Compares the tables typed in pages with the spec, figure by figure.
//!
//! Nothing marks a table as one of partitions, so each is tried in every layout, as every kind of
//! entry and against every cluster that it may be about, and the reading that fits best is reported.
//! A figure that cannot be read with confidence is counted as skipped.

mod cell;
pub mod cell_parts;
pub mod cell_value;
mod data_sheet;
mod fix;
pub mod grid;
pub mod heading;
pub(super) mod lookup;
mod membership;
mod names;
mod outcome;
mod reading;
mod reason;
mod report;
mod rows;
mod setting;
mod text_cell;
pub mod transcript;

use base::diagnostic::{Diagnostic, Example, Findings, Rule, Severity};
use grid::Grid;
use reading::TableReading;
use reason::Reason;
use rows::Table;
pub(super) use setting::{Medium, Setting};
use transcript::Transcript;

use super::prose::PageSentences;
use crate::check::clusters::Clusters;
use crate::site::inventory::{Inventory, TypedTable};

pub static RULES: &[&Rule] =
    &[&TABLE_MISMATCH, &membership::STALE_TABLE_ROW, &membership::MISSING_TABLE_ROW];

const SPEC: (&str, &str) =
    ("content/a/cluster.toml", "name = \"A\"\n\n[partitions.batch]\nmax_time = \"48 hours\"\n");
const PAGE: &str = "content/a/jobs.md";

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
    passing: Example::site(&[
        SPEC,
        (PAGE, "| Partition | Time limit |\n|---|---|\n| `batch` | 2 days |\n"),
    ]),
    ..Rule::error("table-mismatch")
};

pub(super) fn check<'a>(
    table: &'a TypedTable<'a>,
    page: &Inventory<'_>,
    sentences: &'a PageSentences<'_>,
    clusters: &'a Clusters,
) -> Findings {
    let layouts = Grid::layouts(table);
    let may_be_data_sheet = !clusters.specs().is_empty() && data_sheet::may_be(table);
    if layouts.is_empty() && !may_be_data_sheet {
        return Findings::default();
    }
    let setting = Setting::new(Medium::Table, page, &table.surroundings, sentences, clusters);
    let by_headings = with_best_reading(&layouts, &setting, |reading| findings(reading, page));
    if may_be_data_sheet
        && by_headings.tally.cells.checked == 0
        && by_headings.diagnostics.is_empty()
    {
        let by_words = data_sheet::check(table, &setting, &TABLE_MISMATCH);
        if by_words.tally.cells.checked > 0 || by_headings.tally.cells.skipped == 0 {
            return by_words;
        }
    }
    by_headings
}

/// Whether a finding is about which rows a table has.
pub fn is_about_rows(finding: &Diagnostic) -> bool {
    finding.is(&membership::STALE_TABLE_ROW) || finding.is(&membership::MISSING_TABLE_ROW)
}

pub(super) fn transcript<'a>(
    table: &'a TypedTable<'a>,
    page: &Inventory<'_>,
    sentences: &'a PageSentences<'_>,
    clusters: &'a Clusters,
) -> Option<Transcript> {
    let layouts = Some(Grid::layouts(table)).filter(|layouts| !layouts.is_empty())?;
    let setting = Setting::new(Medium::Table, page, &table.surroundings, sentences, clusters);
    let mut transcript = None;
    with_best_reading(&layouts, &setting, |reading| {
        transcript = Transcript::of(reading, table, page);
        Findings::default()
    });
    transcript
}

fn findings(reading: &TableReading<'_>, page: &Inventory<'_>) -> Findings {
    let mut findings = report::of_reading(reading, &TABLE_MISMATCH);
    let stale = membership::stale_rows(reading);
    let is_sure = reading.table.setting.is_named && reading.is_about_cluster(reading.score());
    let stale_count = if is_sure { stale.len() } else { 0 };
    findings.diagnostics.extend(membership::missing_rows(reading, stale_count, page));
    if is_sure {
        findings.diagnostics.extend(stale);
    } else if findings.diagnostics.is_empty() {
        // Such a table is likely about a system without a spec, and one note says enough.
        let misfits = reading.figures.iter().filter(|it| it.doubt == Some(Reason::NO_CLUSTER));
        let misfits =
            misfits.filter_map(|it| report::mismatch(it, &TABLE_MISMATCH, &reading.table));
        findings.diagnostics.extend(misfits.chain(stale).next().map(|misfit| {
                misfit.severity(Severity::Note).fix(None).help(
                    "no cluster fits this table; if it is about one that has a spec, put `<!-- clusterdoc: cluster ID -->` before it",
                )
            }));
    }
    findings
}

/// Checks the columns of a command's output as those of a table, and reports under `rule`.
pub(super) fn check_listing(listing: Grid, setting: &Setting<'_>, rule: &'static Rule) -> Findings {
    with_best_reading(&[listing], setting, |reading| report::of_reading(reading, rule))
}

fn with_best_reading(
    layouts: &[Grid],
    setting: &Setting<'_>,
    report: impl FnOnce(&TableReading<'_>) -> Findings,
) -> Findings {
    let parts_of = |grid: &Grid| match setting.clusters.specs() {
        [] => vec![Vec::new(); grid.rows.len()],
        _ => grid.rows.iter().map(|row| cell::parts_of(grid, row)).collect(),
    };
    let parts: Vec<Vec<_>> = layouts.iter().map(parts_of).collect();
    let tables = layouts.iter().zip(&parts).map(|(grid, parts)| Table { grid, parts, setting });
    let tables = Vec::from_iter(tables);
    match TableReading::best(&tables) {
        Some(reading) => report(&reading),
        None => report::of_unread(&tables),
    }
}
