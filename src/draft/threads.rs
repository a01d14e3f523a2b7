//! Works out the threads of a core from what pages give as the CPUs of a node.

use base::source::Span;
use spec::EntryKind;

use super::entry::{DraftEntry, Fact, FieldValue};
use super::field::Field;
use crate::check::figures::claim::{Claim, Measure};
use crate::check::figures::listings;
use crate::check::figures::tables::cell_value::read_under;
use crate::check::figures::tables::grid::Grid;
use crate::check::figures::value::Value;
use crate::site::inventory::Inventory;

/// A figure that a page gives as the CPUs of one node.
pub struct CpuCount {
    pub cpus: u64,
    pub span: Span,
}

impl CpuCount {
    fn new(measure: &Measure, value: Value, span: &Span) -> Option<Self> {
        let field = Field::of(EntryKind::NodeType, measure, value);
        (field == Some(Field::CpusPerNode)).then(|| Self { cpus: value.size(), span: span.clone() })
    }

    pub fn of_claim(claim: &Claim) -> Option<Self> {
        Self::new(&claim.measure, claim.value.value, &claim.span)
    }

    /// Those in the tables and listings of a page.
    pub fn in_cells(page: &Inventory<'_>) -> Vec<Self> {
        let tables = page.tables.iter().flat_map(Grid::layouts);
        let mut counts = Vec::new();
        for grid in tables.chain(page.code.iter().flat_map(listings::grids)) {
            let cells = grid.rows.iter().flat_map(|row| row.cells.iter().zip(&grid.headings));
            counts.extend(cells.filter_map(|(cell, headings)| {
                let [heading] = &headings[..] else { return None };
                let value = read_under(&cell.text, heading)?.typed.value;
                Self::new(&heading.measure()?, value, &cell.span)
            }));
        }
        counts
    }
}

/// A page that gives a node twice as many CPUs as it has cores shows that each core has two threads.
/// `at` is the index of the node type or of its processor. Says whether the count is explained so.
pub fn add(entries: &mut [DraftEntry], at: usize, count: &CpuCount) -> bool {
    let cpus = count.cpus;
    let blamed = entries[at].clone();
    let processors =
        Vec::from_iter(entries.iter().filter(|it| it.kind == EntryKind::Processor).cloned());
    let mut is_explained = false;
    for node in entries.iter_mut().filter(|it| it.kind == EntryKind::NodeType) {
        let processor = processors.iter().find(|it| node.text(&Field::Processor) == Some(&it.key));
        let is_blamed = |it: &DraftEntry| (it.kind, &it.key) == (blamed.kind, &blamed.key);
        let of_processor =
            || Some(node.size(&Field::Sockets)? * processor?.size(&Field::CoresPerSocket)?);
        if let Some(cores) = node.cores().or_else(of_processor).filter(|cores| 2 * cores == cpus)
            && (is_blamed(node) || processor.is_some_and(is_blamed))
            && node.get(&Field::ThreadsPerCore).is_none()
        {
            let threads =
                Fact::new(Field::ThreadsPerCore, FieldValue::count(2), count.span.clone());
            node.fill(threads.with_remark(format!("{cpus} CPUs on {cores} cores")));
            is_explained = true;
        }
    }
    is_explained
}
