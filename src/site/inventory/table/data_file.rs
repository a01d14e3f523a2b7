//! The table in a CSV or TSV file that a page prints with `data_table`.

use std::sync::LazyLock;

use base::source::Span;
use regex::Regex;

use super::TableCell;
use crate::site::inventory::{Origin, PlacedText};
use crate::site::{Site, data};

/// A longer table is a list of programs or the like, and not of a cluster's parts.
const MOST_ROWS: usize = 2_000;

static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let call =
        r#"<\s*data_table\b[^>]*?\bdata\s*=\s*\{\s*data(?:\.(\w+)|\[["']([^"']+)["']\])\s*\}"#;
    Regex::new(call).expect("it is valid")
});

/// The rows of the file that a component prints, the header first. Reading the site's data has
/// reported the file's faults, and has made every page depend on it.
pub fn printed_by<'a>(component: &Span, site: &Site) -> Option<Vec<Vec<TableCell<'a>>>> {
    let call = CALL.captures(component.text())?;
    let name = call.get(1).or(call.get(2))?.as_str();
    let records = site.inputs.data.get(name)?.as_array()?;
    let path = site.inputs.config.data.get(name).filter(|_| records.len() <= MOST_ROWS)?;
    let source = site.inputs.spec_copies.read_unless_copy(&site.world, path).ok()?;
    let cell = |(typed, span): (String, Span)| {
        let mut text = PlacedText::default();
        text.push(&typed, &span, Origin::Typed);
        TableCell::Text(text.into(), span)
    };
    let rows = data::placed_cells(&source)?.into_iter();
    Some(rows.map(|row| row.into_iter().map(cell).collect()).collect())
}
