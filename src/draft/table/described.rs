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

/// The rows that count some nodes in one cell and describe them in the other.
pub fn rows(table: &TypedTable<'_>) -> Vec<TableRow> {
    let row = |cells: &Vec<_>| {
        let [name, description] = &cells[..] else { return None };
        let name = GridCell::new(name);
        let (_, [count, words]) = COUNTED_NODES.captures(&name.text)?.extract();
        let count = FieldValue::count(parse_count(count).ok()?);
        let mut entry = DraftEntry::new(EntryKind::NodeType, "", &name.span);
        entry.set_name(&names::node_type(words).filter(|it| !names::is_sum(it))?);
        entry.fill(Fact::new(Field::Count, count, name.span.clone()));
        let labels = vec![name.text.clone()];
        let notes = vec![(name, GridCell::new(description))];
        Some(TableRow { entry, cluster: None, labels, notes })
    };
    table.rows.iter().filter_map(row).collect()
}
