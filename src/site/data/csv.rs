//! CSV as spreadsheets save it, as a list of rows keyed by the header.

use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord, Trim};
use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::files::LIMIT_EXCEEDED;
use crate::source::Source;
use crate::toml_file::INVALID_SYNTAX;
use crate::yaml::number_or_text;

/// Each cell holds a copy of its column's name, so a file grows a great deal when it is read.
const MAX_CELLS: usize = 1_000_000;
const MAX_NAME_BYTES: usize = 256;
/// How many rows show which separator a file uses.
const SAMPLE: usize = 50;

pub fn parse(source: &Arc<Source>) -> Result<Value, Box<Diagnostic>> {
    let (start, separator) = match source.text.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\n', ..] => (6, *separator),
        _ => (0, guess_separator(&source.text)),
    };
    let text = &source.text[start..];
    let line = |row: &StringRecord| {
        let at = start + row.position().map_or(0, |position| position.byte() as usize);
        let rest = source.text.get(at..).unwrap_or("");
        source.span(source.line_around(at + rest.len() - rest.trim_start_matches('\n').len()))
    };
    let fault = |row: &StringRecord, message: String, help: &str| {
        Box::new(Diagnostic::new(&INVALID_SYNTAX, line(row), message).help(help))
    };
    // The reader lets an open quote run to the end of the text, and so swallow a line added there.
    if let Some(last) =
        rows(&format!("{text}\nend"), separator).last().filter(|last| *last != ["end"][..])
    {
        let message = "a quote in this row is never closed".to_owned();
        return Err(fault(
            &last,
            message,
            "close it; a quote within a quoted cell is written `\"\"`",
        ));
    }
    let sample: Vec<StringRecord> = rows(text, separator).take(SAMPLE).collect();
    let mut rows = rows(text, separator).skip(title_rows(&sample));
    let Some(header) = rows.next() else { return Ok(Value::Array(Vec::new())) };
    let names: Vec<&str> = header.iter().take(used_width(&header)).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    if let Some(name) = names.iter().find(|name| !seen.insert(**name)) {
        let message = format!("two columns are named `{name}`");
        return Err(fault(&header, message, "give each column a name of its own"));
    }
    let mut table = Vec::new();
    for row in rows {
        if used_width(&row) > names.len() {
            let message = format!("this row has {} cells, the header {}", row.len(), names.len());
            let help = format!("put quotes around a cell that holds `{}`", separator as char);
            return Err(fault(&row, message, &help));
        }
        if table.len() * names.len() > MAX_CELLS || names.iter().any(|n| n.len() > MAX_NAME_BYTES) {
            let message = format!(
                "the table has more than {MAX_CELLS} cells, or a column name of over {MAX_NAME_BYTES} bytes"
            );
            return Err(Diagnostic::new(&LIMIT_EXCEEDED, line(&row), message)
                .help("split it")
                .into());
        }
        let cell = |index| {
            row.get(index).filter(|cell| !cell.is_empty()).map_or(Value::Null, number_or_text)
        };
        table.push(
            names.iter().enumerate().map(|(index, name)| (*name, cell(index))).collect::<Value>(),
        );
    }
    Ok(table.into())
}

/// The rows that hold anything.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(Trim::All).delimiter(separator);
    builder.from_reader(text.as_bytes()).into_records().flatten().filter(|row| used_width(row) > 0)
}

fn used_width(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.is_empty()).count()
}

/// The number of lines above the header: those that fill one cell of a wider table.
fn title_rows(sample: &[StringRecord]) -> usize {
    sample
        .iter()
        .position(|row| used_width(row) > 1)
        .filter(|&header| {
            // A list of one column in which a later row holds the separator has no title.
            sample[header..].iter().filter(|row| row.len() > 1).count() * 2 > sample.len() - header
        })
        .unwrap_or(0)
}

/// The separator that splits the most rows into the same number of cells. A semicolon wins a tie,
/// since commas are then decimal marks.
fn guess_separator(text: &str) -> u8 {
    let agreement = |separator: &u8| {
        let widths: Vec<usize> = rows(text, *separator).take(SAMPLE).map(|row| row.len()).collect();
        let same = |width: &usize| widths.iter().filter(|other| *other == width).count();
        widths.iter().filter(|&&width| width > 1).map(same).max().unwrap_or(0)
    };
    [b',', b';', b'\t']
        .into_iter()
        .filter(|s| agreement(s) > 0)
        .max_by_key(agreement)
        .unwrap_or(b',')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn read(text: &str) -> Result<Value, Box<Diagnostic>> {
        parse(&Source::new("a.csv", text))
    }

    #[test]
    fn every_spelling_of_a_table_gives_the_same_rows() {
        let expected = json!([{ "app": "R", "cores": 4 }, { "app": "a, b", "cores": null }]);
        for text in [
            "app,cores\nR,4\n\"a, b\",\n",
            "app;cores\nR;4\na, b;",
            "app\tcores\nR\t4\na, b\n",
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
        #![proptest_config(crate::seeded::config())]
        #[test]
        fn any_text_gives_rows_or_a_finding(text in "(sep=)?[a1ü,;\t\"\n ]{0,60}") {
            prop_assert!(read(&text).map_or_else(|fault| fault.help.is_some(), |rows| rows.is_array()));
        }
    }
}
