//! Splits lines into the columns of a header, and gathers what they state under plain headings.

use base::source::Span;

use super::Field;
use crate::check::figures::tables::grid::{Grid, GridCell};

/// The figures of one listing. Its first heading is that of the names.
pub struct Listing<'a> {
    headings: Vec<&'a str>,
    /// Each row starts with its name. A value is as a table would have it, with its heading.
    rows: Vec<Vec<(&'a str, String, Span)>>,
}

impl<'a> Listing<'a> {
    pub fn of(names: &'a str) -> Self {
        Self { headings: vec![names], rows: Vec::new() }
    }

    pub fn start_row(&mut self, name: Field<'_>) {
        self.rows.push(vec![(self.headings[0], name.text.to_owned(), name.span())]);
    }

    /// Adds to the last row, unless that has a value under this heading.
    pub fn add(&mut self, heading: &'a str, value: String, typed: Field<'_>) {
        let Some(row) = self.rows.last_mut() else { return };
        if !self.headings.contains(&heading) {
            self.headings.push(heading);
        }
        if row.iter().all(|(other, ..)| *other != heading) {
            row.push((heading, value, typed.span()));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.headings.len() < 2
    }

    pub fn into_grid(self) -> Option<Grid> {
        let first = self.rows.first().filter(|_| !self.is_empty())?[0].2.clone();
        let head = self.headings.iter().map(|text| GridCell::of_text(text, first.clone()));
        let row = |values: &Vec<(&str, String, Span)>| {
            let cell = |heading: &&str| match values.iter().find(|(own, ..)| own == heading) {
                Some((_, value, span)) => GridCell::of_text(value, span.clone()),
                None => GridCell::of_text("", first.clone()),
            };
            self.headings.iter().map(cell).collect()
        };
        Some(Grid::of_rows(head.collect(), self.rows.iter().map(row).collect()))
    }
}

const BARS: [char; 3] = ['|', '│', '┃'];

/// Whether a line only separates others.
pub fn is_rule(line: &str) -> bool {
    !line.contains(char::is_alphanumeric)
}

/// The fields between the bars of a line, if it has bars.
pub fn between_bars(line: Field<'_>) -> Option<Vec<Field<'_>>> {
    let fields = line.text.split(BARS).map(|text| line.part(text.trim()));
    line.text.contains(BARS).then(|| fields.collect())
}

/// The fields between the bars of a line, or else between its runs of spaces.
pub fn between_gaps(line: Field<'_>) -> Vec<Field<'_>> {
    between_bars(line).unwrap_or_else(|| {
        let parts = line.text.split("  ").flat_map(|part| part.split('\t')).map(str::trim);
        parts.filter(|part| !part.is_empty()).map(|part| line.part(part)).collect()
    })
}

/// The field of a line below each of the header's. A line with fewer is matched by position.
pub fn below<'a>(header: &[Field<'_>], fields: &[Field<'a>]) -> Vec<Option<Field<'a>>> {
    if fields.len() == header.len() {
        return fields.iter().map(|it| Some(*it).filter(|it| !it.text.is_empty())).collect();
    }
    let under = |heading: &Field<'_>| {
        let own = heading.extent();
        let mut meeting = fields.iter().filter(|it| {
            let extent = it.extent();
            extent.start < own.end && own.start < extent.end
        });
        meeting.next().copied().filter(|_| meeting.next().is_none())
    };
    header.iter().map(under).collect()
}
