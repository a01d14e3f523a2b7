//! Tells the header of a table from the lines of title above it.

use base::diagnostic::Diagnostic;

use super::fault;
use crate::csv_dialect::CsvRow;

/// The index of the header among the first rows of a file.
pub fn position(rows: &[CsvRow], separator: char) -> Result<usize, Box<Diagnostic>> {
    let is_wide = |row: &CsvRow| row.filled().count() > 1;
    let mut first = 0;
    while let Some(next) = (first + 1..rows.len()).find(|&index| is_wide(&rows[index])) {
        let table = &rows[next..];
        // In a list of one column, a later row may hold the separator.
        let is_table = table.iter().filter(|row| row.cells.len() > 1).count() * 2 > table.len();
        let is_title = match is_wide(&rows[first]) {
            true => is_wide_title(&rows[first], table, separator)?,
            false => {
                is_narrow_title(&rows[first], &rows[next - 1], table)
                    || (table.len() > 1 && is_wide_title(&table[0], &table[1..], separator)?)
            }
        };
        if !(is_table && is_title) {
            break;
        }
        first = next;
    }
    Ok(first)
}

/// Whether a row that fills one cell is a title, and not a header that lacks names. `last` is the
/// row right above `table`.
fn is_narrow_title(row: &CsvRow, last: &CsvRow, table: &[CsvRow]) -> bool {
    let is_phrase = row.filled().any(|cell| cell.contains(' '));
    let is_unlike_a_header = row.cells.len() == 1 || (is_phrase && row.cells.len() > 2);
    is_set_apart(last, &table[0])
        || starts_with_names(table)
        || (is_unlike_a_header && !starts_with_figures(table))
}

/// Whether a row of several cells is a title that holds the separator, such as `Software, May 2026`.
fn is_wide_title(row: &CsvRow, table: &[CsvRow], separator: char) -> Result<bool, Box<Diagnostic>> {
    let next = &table[0];
    if starts_with_figures(table) {
        return Ok(false);
    }
    let is_narrower = row.filled().count() < next.filled().count() && !row.cell(0).is_empty();
    let stands_alone =
        is_set_apart(row, next) && table.get(1).is_some_and(|after| !is_set_apart(next, after));
    let is_spaced = |row: &CsvRow| {
        let mut parts = row.line.text().trim_end_matches(separator).split(separator).skip(1);
        !row.line.text().contains('"') && parts.all(|part| part.starts_with(' '))
    };
    let is_sentence = is_spaced(row)
        && !is_spaced(next)
        && !next.line.text().contains('"')
        && row.filled().any(|cell| cell.contains(' '));
    let has_date = row.filled().any(|cell| is_figure(cell) && cell.len() >= "1.1.2026".len());
    if starts_with_names(table) {
        return Ok(is_narrower || stands_alone || is_sentence || has_date);
    }
    if is_sentence && !(is_narrower || stands_alone) {
        let message = "this line could be a title, or the names of the columns";
        let help = format!(
            "below a title, leave an empty line; in a header, remove the space after each `{separator}`"
        );
        return Err(fault(row, message, &help));
    }
    Ok((is_narrower && stands_alone) || is_sentence)
}

/// Whether an empty row stands between two rows.
fn is_set_apart(row: &CsvRow, next: &CsvRow) -> bool {
    let own_lines = 1 + row.cells.as_slice().matches('\n').count();
    next.line.line() > row.line.line() + own_lines
}

/// Whether the first row reads as a header: it has words above a column of figures.
fn starts_with_names(table: &[CsvRow]) -> bool {
    let has_figures = |index: usize| {
        let cells = table[1..].iter().map(|row| row.cell(index)).filter(|cell| !cell.is_empty());
        let (figures, words): (Vec<&str>, Vec<&str>) = cells.partition(|cell| is_figure(cell));
        figures.len() > words.len()
    };
    let mut names = table[0].cells.iter().enumerate().filter(|(_, name)| !name.is_empty());
    !starts_with_figures(table) && names.any(|(index, _)| has_figures(index))
}

/// Whether the first row reads as values. A year above other figures may be a column's name.
fn starts_with_figures(table: &[CsvRow]) -> bool {
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: u16| (1990..2100).contains(&year));
    table[0].cells.iter().enumerate().any(|(index, cell)| {
        let is_name = is_year(cell) && table.get(1).is_some_and(|row| !is_year(row.cell(index)));
        is_figure(cell) && !is_name
    })
}

/// Whether a cell is a number, a version, a date or an amount with its unit.
fn is_figure(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit())
}
