//! The figure of a spec that a cell is compared with.

use spec::EntryKind;

use super::data_sheet;
use super::grid::Grid;
use super::outcome::CellOutcome;
use super::reading::TableReading;
use super::setting::Setting;
use super::{TABLE_MISMATCH, with_best_reading};
use crate::check::figures::counterpart::{Counterpart, IsHere};
use crate::check::figures::judge::{self, Outcome};
use crate::check::figures::subject::Subject;
use crate::site::inventory::TypedTable;

pub fn in_grid(
    layouts: &[Grid],
    setting: &Setting<'_>,
    is_here: &IsHere<'_>,
) -> Option<Counterpart> {
    let mut found = None;
    with_best_reading(layouts, setting, |reading| {
        found = in_reading(reading, is_here);
        Default::default()
    });
    found
}

fn in_reading(reading: &TableReading<'_>, is_here: &IsHere<'_>) -> Option<Counterpart> {
    let here = || reading.figures.iter().filter(|it| it.doubt.is_none() && is_here(&it.span));
    // A cell may be judged for several entries, and is reported if it differs for any.
    let differing = here().find_map(|figure| match &figure.outcome {
        CellOutcome::Differs(it) => {
            Some(Counterpart::of_difference(&figure.span, &figure.subject, it, figure.spec))
        }
        _ => None,
    });
    differing.or_else(|| here().find_map(|figure| reading.counterpart(figure)))
}

/// A description in a table without headings is about the node type that it fits best.
pub fn in_data_sheet(
    table: &TypedTable<'_>,
    setting: &Setting<'_>,
    is_here: &IsHere<'_>,
) -> Option<Counterpart> {
    let specs = setting.specs.as_ref().ok().filter(|_| data_sheet::may_be(table))?;
    let findings = data_sheet::check(table, setting, &TABLE_MISMATCH);
    let descriptions = data_sheet::descriptions(table, setting);
    let claims = descriptions.iter().find(|claims| claims.iter().any(|it| is_here(&it.span)))?;
    let claim = claims.iter().find(|claim| is_here(&claim.span))?;
    if findings.tally.cells.checked == 0 || findings.tally.skips.iter().any(|it| is_here(&it.span))
    {
        return None;
    }
    let types = specs.iter().flat_map(|&spec| {
        let keys = spec.cluster.nodes.keys();
        keys.map(move |key| (Subject::of_entry(&spec.cluster, EntryKind::NodeType, key), spec))
    });
    let (nodes, spec) = types.min_by_key(|(nodes, spec)| {
        claims.iter().filter(|it| Counterpart::of_agreeing(it, nodes, spec).is_none()).count()
    })?;
    match judge::outcome(&nodes, &claim.measure, &claim.value) {
        Outcome::Differs(it) if findings.diagnostics.iter().any(|it| is_here(&it.span)) => {
            Some(Counterpart::of_difference(&claim.span, &nodes.to_string(), &it, spec))
        }
        _ => Counterpart::of_agreeing(claim, &nodes, spec)
            .or_else(|| Counterpart::of_holding(claim, spec)),
    }
}
