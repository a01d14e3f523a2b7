//! CSV as spreadsheets save it, as a list of rows keyed by the header.

mod header;

use std::sync::Arc;

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use base::numeral::number_or_text;
use base::source::{Source, Span};
use base::toml_file::{INVALID_SYNTAX, MAX_VALUES, too_many_values};
use tera::Value;
use tera::value::Key;

use crate::csv_dialect::{CsvDialect, CsvRow, SAMPLE};

/// A longer name is a sign that the separator was not found.
const MAX_NAME_BYTES: usize = 256;

pub fn parse(source: &Arc<Source>) -> Result<Value, Box<Diagnostic>> {
    let dialect = CsvDialect::of(source)?;
    let mut rows = from_header(&dialect)?;
    let Some(header) = rows.next() else { return Ok(Vec::<Value>::new().into()) };
    let columns = columns(&header, dialect.separator)?;
    // All rows share these.
    let keys: Vec<Key<'static>> =
        columns.iter().map(|&it| header.cell(it).to_owned().into()).collect();
    let mut table: Vec<Value> = Vec::new();
    // Files that were joined have their header more than once.
    for row in rows.filter(|row| columns.len() == 1 || row.cells != header.cells) {
        let is_lost = |&index: &usize| {
            !row.cell(index).is_empty() && index > 0 && header.cell(index).is_empty()
        };
        if let Some(index) = (0..row.cells.len()).find(is_lost) {
            return Err(cell_without_name(&header, &row, index, dialect.separator));
        }
        if (table.len() + 1) * columns.len() > MAX_VALUES {
            return Err(too_many_values(row.line).into());
        }
        let mut record = tera::Map::with_capacity(keys.len());
        for (key, &index) in keys.iter().zip(&columns) {
            match row.cell(index) {
                "" if header.cell(index).is_empty() => None,
                "" => record.insert(key.clone(), Value::none()),
                cell => record.insert(key.clone(), super::for_templates(number_or_text(cell))),
            };
        }
        table.push(record.into());
    }
    Ok(table.into())
}

/// The header and the rows below it, with the text and the place of each cell.
pub fn placed_cells(source: &Arc<Source>) -> Option<Vec<Vec<(String, Span)>>> {
    let dialect = CsvDialect::of(source).ok()?;
    let rows: Vec<CsvRow> = from_header(&dialect).ok()?.collect();
    let width = rows.first()?.cells.len();
    Some(rows.iter().map(|row| row.placed_cells(width)).collect())
}

fn from_header(dialect: &CsvDialect<'_>) -> Result<impl Iterator<Item = CsvRow>, Box<Diagnostic>> {
    let sample: Vec<CsvRow> = dialect.rows().take(SAMPLE).collect();
    Ok(dialect.rows().skip(header::position(&sample, dialect.separator.into())?))
}

/// The columns that have a name, and the first: the corner of a table is often left empty.
fn columns(header: &CsvRow, separator: u8) -> Result<Vec<usize>, Box<Diagnostic>> {
    let is_kept = |&index: &usize| index == 0 || !header.cell(index).is_empty();
    let columns: Vec<usize> = (0..header.cells.len()).filter(is_kept).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    for name in columns.iter().map(|&index| header.cell(index)).take(MAX_VALUES) {
        if name.len() > MAX_NAME_BYTES {
            let message = format!("a column's name is longer than {MAX_NAME_BYTES} bytes");
            let fault = Diagnostic::new(&LIMIT_EXCEEDED, header.line.clone(), message);
            let help =
                format!("shorten it, or put `{}` between the names", separator.escape_ascii());
            return Err(fault.help(help).into());
        }
        if !seen.insert(name) {
            let message = format!("two columns are named `{name}`");
            return Err(fault(header, message, "give each column a name of its own"));
        }
    }
    Ok(columns)
}

fn cell_without_name(
    header: &CsvRow,
    row: &CsvRow,
    index: usize,
    separator: u8,
) -> Box<Diagnostic> {
    let fault = if index < header.cells.len() {
        let message = format!("column {} has values, but no name in the header", index + 1);
        let help = "name it; if this line is a title, leave an empty line below it";
        fault(header, message, help).related(row.line.clone(), "this row fills it")
    } else {
        let (cells, names) = (row.cells.len(), header.cells.len());
        let help = format!("put quotes around a cell that holds `{}`", separator.escape_ascii());
        fault(row, format!("this row has {cells} cells, the header {names}"), &help)
            .related(header.line.clone(), "this is read as the header")
    };
    fault.into()
}

fn fault(row: &CsvRow, message: impl Into<String>, help: &str) -> Box<Diagnostic> {
    Diagnostic::new(&INVALID_SYNTAX, row.line.clone(), message).help(help).into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn read(text: &str) -> Result<serde_json::Value, Box<Diagnostic>> {
        parse(&Source::new("a.csv", text)).map(|rows| json!(rows))
    }

    #[test]
    fn every_spelling_of_a_table_gives_the_same_rows() {
        let expected = json!([{ "app": "R", "cores": 4 }, { "app": "a, b", "cores": null }]);
        for text in [
            "app,cores\nR,4\n\"a, b\",\n",
            "app;cores\nR;4\na, b;",
            "app\tcores\nR\t4\na, b\n",
            "\"app\", \"cores\"\nR, \"4\"\napp,cores\n  \"a, b\" ,\n",
            "sep=;\napp;cores\nR;4\na, b;\n",
            "Our software\n\napp, cores\nR, 4\n\"a, b\",\n\n",
            "Software, May 2026;;\n;;\napp;cores;\nR;4;\na, b;;\n",
        ] {
            assert_eq!(read(text).unwrap(), expected, "{text:?}");
        }
    }

    #[test]
    fn a_row_wider_than_the_header_is_refused_at_its_line() {
        let fault = read("name,size\na,1\n\nb,1,5\n").unwrap_err();
        assert_eq!((fault.span.line(), fault.span.text()), (4, "b,1,5"));
    }

    #[test]
    fn an_open_quote_is_refused_and_swallows_no_rows() {
        assert_eq!(read("name,note\nA,\"5 inch\nB,y\n").unwrap_err().span.line(), 2);
    }

    proptest! {
        #![proptest_config(base::seeded::config())]
        #[test]
        fn any_text_gives_rows_or_a_finding(text in "(sep=)?[a1ü,;\t\"\n ]{0,60}") {
            prop_assert!(read(&text).map_or_else(|fault| fault.help.is_some(), |rows| rows.is_array()));
        }
    }
}
