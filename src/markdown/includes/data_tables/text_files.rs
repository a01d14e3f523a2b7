//! Tables whose cells are parted by a sign or by spaces, with the arguments of pandas.

use std::ops::Range;
use std::sync::Arc;

use base::source::Source;
use regex::Regex;
use serde_json::Value;

use super::Fault;
use super::arguments::Arguments;
use super::grid::{Grid, Row};
use crate::csv_dialect::CsvDialect;

/// `read_csv`. Without `sep`, the separator is the one that the file has.
pub fn separated(file: &Arc<Source>, arguments: &mut Arguments) -> Result<Grid, Fault> {
    separated_by(file, arguments, None)
}

fn separated_by(
    file: &Arc<Source>,
    arguments: &mut Arguments,
    usual: Option<u8>,
) -> Result<Grid, Fault> {
    let file = without_skipped_lines(file, arguments);
    let by_spaces = arguments.take("delim_whitespace", Value::as_bool).filter(|&is_on| is_on);
    let separator = (arguments.take_text("sep").or_else(|| arguments.take_text("delimiter")))
        .or(by_spaces.map(|_| r"\s+".to_owned()));
    let pattern = separator.as_deref().filter(|it| it.len() > 1).and_then(|it| Regex::new(it).ok());
    let rows = if let Some(pattern) = pattern {
        let cells = |text: &str| pattern.split(text.trim()).map(str::to_owned).collect();
        filled_lines(&file).map(|(line, text)| Row { line, cells: cells(text) }).collect()
    } else {
        let sign = separator.and_then(|it| it.bytes().next()).filter(u8::is_ascii);
        let mut dialect = CsvDialect::with_separator(&file, sign.or(usual))?;
        // A sign that the head lacks parts no columns, however often the cells hold it.
        if sign.or(usual).is_none() && dialect.rows().next().is_some_and(|it| it.cells.len() == 1) {
            dialect = CsvDialect::with_separator(&file, Some(b','))?;
        }
        let rows = dialect.rows().map(|row| Row {
            line: row.line.line(),
            cells: row.cells.iter().map(str::to_owned).collect(),
        });
        rows.collect()
    };
    Ok(with_head(rows, arguments))
}

/// `read_table`.
pub fn tab_separated(file: &Arc<Source>, arguments: &mut Arguments) -> Result<Grid, Fault> {
    separated_by(file, arguments, Some(b'\t'))
}

/// `read_fwf`. Unless they are given, the columns lie between the places where every line has a space.
pub fn fixed_width(file: &Arc<Source>, arguments: &mut Arguments) -> Result<Grid, Fault> {
    let file = without_skipped_lines(file, arguments);
    let lines: Vec<(usize, Vec<char>)> =
        filled_lines(&file).map(|(line, text)| (line, text.chars().collect())).collect();
    let listed = arguments.take("colspecs", |it| {
        let pairs: Vec<(usize, usize)> = serde_json::from_value(it.clone()).ok()?;
        Some(pairs.into_iter().map(|(start, end)| start..end).collect())
    });
    let measured = arguments.take("widths", |it| {
        let widths: Vec<u16> = serde_json::from_value(it.clone()).ok()?;
        let place = |end: &mut usize, width: u16| {
            *end += usize::from(width);
            Some(*end - usize::from(width)..*end)
        };
        Some(widths.into_iter().scan(0, place).collect())
    });
    let columns: Vec<Range<usize>> = listed.or(measured).unwrap_or_else(|| filled_columns(&lines));
    let row = |(line, text): &(usize, Vec<char>)| {
        let cell = |column: &Range<usize>| {
            let cell = text.get(column.start..column.end.min(text.len())).unwrap_or(&[]);
            String::from_iter(cell).trim().to_owned()
        };
        let reached = columns.iter().take_while(|column| column.start < text.len());
        Row { line: *line, cells: reached.map(cell).collect() }
    };
    Ok(with_head(lines.iter().map(row).collect(), arguments))
}

fn filled_columns(lines: &[(usize, Vec<char>)]) -> Vec<Range<usize>> {
    let mut is_filled = vec![false; lines.iter().map(|(_, text)| text.len()).max().unwrap_or(0)];
    for (_, text) in lines {
        text.iter().zip(&mut is_filled).for_each(|(c, filled)| *filled |= !c.is_whitespace());
    }
    let (mut columns, mut start) = (Vec::new(), 0);
    for run in is_filled.chunk_by(|a, b| a == b) {
        columns.extend(run[0].then_some(start..start + run.len()));
        start += run.len();
    }
    columns
}

/// Each line that holds anything, with its number.
fn filled_lines(file: &Source) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(file.text.lines()).filter(|(_, text)| !text.trim().is_empty())
}

/// Empties what `skiprows`, `skipfooter` and `comment` leave out, so that lines keep their numbers.
fn without_skipped_lines(file: &Arc<Source>, arguments: &mut Arguments) -> Arc<Source> {
    let first = arguments.take_count("skiprows").unwrap_or(0);
    let listed: Option<Vec<usize>> =
        arguments.take("skiprows", |it| serde_json::from_value(it.clone()).ok());
    let footer = arguments.take_count("skipfooter").unwrap_or(0);
    let comment = arguments.take("comment", |it| it.as_str()?.chars().next());
    if first == 0 && footer == 0 && listed.is_none() && comment.is_none() {
        return Arc::clone(file);
    }
    let kept = first..file.text.lines().count().saturating_sub(footer);
    let mut text = String::new();
    for (index, line) in file.text.lines().enumerate() {
        if kept.contains(&index) && !listed.as_ref().is_some_and(|it| it.contains(&index)) {
            let mut is_quoted = false;
            let starts_comment = |c: char| {
                is_quoted ^= c == '"';
                !is_quoted && Some(c) == comment
            };
            text.push_str(line.split(starts_comment).next().unwrap_or(line));
        }
        text.push('\n');
    }
    Source::new(&file.path, text)
}

/// Follows `header`, which is the index of the head or `None`, and `names`.
fn with_head(mut rows: Vec<Row>, arguments: &mut Arguments) -> Grid {
    let names = arguments.take_texts("names");
    let has_none = arguments.take("header", Value::as_null).is_some();
    let index = arguments.take_count("header").or((!has_none && names.is_none()).then_some(0));
    let typed =
        index.and_then(|index| rows.drain(..rows.len().min(index.saturating_add(1))).next_back());
    let mut head = typed.unwrap_or_else(|| {
        let width = rows.first().map_or(0, |row| row.cells.len());
        Row { line: 1, cells: (0..width).map(|column| column.to_string()).collect() }
    });
    head.cells = names.unwrap_or(head.cells);
    Grid { head, rows }
}
