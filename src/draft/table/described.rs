//! Reads rows such as "| 40 GPU nodes | 2 sockets, 512 GB of memory per node |", which need no heading.

use std::sync::LazyLock;

use base::units::parse_count;
use regex::Regex;
use spec::EntryKind;

use super::TableRow;
use crate::check::figures::tables::grid::GridCell;
use crate::draft::entry::{DraftEntry, Fact, FieldValue};
use crate::draft::field::Field;
use crate::draft::names;
use crate::site::inventory::TypedTable;

static COUNTED_NODES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\d[\d,]*) (?:[x×] )?(\D.*) nodes?$").expect("it is valid"));
/// A description that starts with the count: "40 nodes with 2 sockets".
static NODES_WITH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\d[\d,]*) nodes?(?:,| with| each)").expect("it is valid"));

/// The rows that name some nodes in one cell and describe them in the other, and count them in either.
pub fn rows(table: &TypedTable<'_>) -> Vec<TableRow> {
    let row = |cells: &Vec<_>| {
        let [name, description] = &cells[..] else { return None };
        let (name, description) = (GridCell::new(name), GridCell::new(description));
        let (count, words) = match COUNTED_NODES.captures(&name.text) {
            Some(found) => found.extract::<2>().1.into(),
            None => (NODES_WITH.captures(&description.text)?.extract::<1>().1[0], &*name.text),
        };
        let count = FieldValue::count(parse_count(count).ok()?);
        let mut entry = DraftEntry::new(EntryKind::NodeType, "", &name.span);
        entry.set_name(&names::node_type(words).filter(|it| !names::is_sum(it))?);
        entry.fill(Fact::new(Field::Count, count, name.span.clone()));
        let labels = vec![name.text.clone()];
        let notes = vec![(name, description)];
        Some(TableRow { entry, cluster: None, labels, notes })
    };
    table.rows.iter().filter_map(row).collect()
}
