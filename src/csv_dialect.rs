//! How a CSV file separates and quotes its cells.

use std::borrow::Cow;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::{Source, Span};
use base::toml_file::INVALID_SYNTAX;
use csv::{ReaderBuilder, StringRecord, Trim};
use regex::Regex;

/// How many rows show which separator a file uses, and where its header is.
pub const SAMPLE: usize = 50;

pub struct CsvDialect<'a> {
    source: &'a Arc<Source>,
    /// What the reader is given. Each row has the same place in it as in the source.
    text: Cow<'a, str>,
    /// Where the rows start, after any `sep=;` line.
    start: usize,
    pub separator: u8,
    has_quoting: bool,
}

/// A row that holds anything.
pub struct CsvRow {
    pub cells: StringRecord,
    /// Its first line.
    pub line: Span,
}

impl CsvRow {
    /// Empty where the row is too short.
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or("")
    }

    /// The first `width` cells with their places. One that is not found as typed, since it holds a
    /// quote or follows a line feed, has that of the line.
    pub fn placed_cells(&self, width: usize) -> Vec<(String, Span)> {
        let (line, start) = (self.line.text(), self.line.range().start);
        let mut passed = 0;
        let mut place = |cell: &str| {
            let at = passed + line[passed..].find(cell)?;
            passed = at + cell.len();
            Some(self.line.source().span(start + at..start + passed))
        };
        let cells = (0..width).map(|index| self.cell(index));
        cells.map(|cell| (cell.to_owned(), place(cell).unwrap_or(self.line.clone()))).collect()
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }
}

impl<'a> CsvDialect<'a> {
    pub fn of(source: &'a Arc<Source>) -> Result<Self, Box<Diagnostic>> {
        Self::with_separator(source, None)
    }

    /// `given` is the separator, if the author has named one.
    pub fn with_separator(
        source: &'a Arc<Source>,
        given: Option<u8>,
    ) -> Result<Self, Box<Diagnostic>> {
        let first = source.text.split_inclusive('\n').next().unwrap_or("");
        let text = source.text.as_str().into();
        let mut dialect = Self { source, text, start: 0, separator: b',', has_quoting: true };
        match declared_separator(first) {
            Some(separator) => (dialect.start, dialect.separator) = (first.len(), separator),
            None => dialect.separator = given.unwrap_or_else(|| dialect.likeliest_separator()),
        }
        dialect.text = with_quotes_first(&source.text, dialect.separator);
        match dialect.stray_quote() {
            None => Ok(dialect),
            // Spreadsheets quote the cells of such a file, but most programs and people do not.
            Some(_) if dialect.separator == b'\t' => {
                Ok(Self { text: source.text.as_str().into(), has_quoting: false, ..dialect })
            }
            Some((at, message)) => {
                let help =
                    "put quotes around the whole cell, and write each one within it as `\"\"`";
                Err(Diagnostic::new(&INVALID_SYNTAX, source.span(at..at + 1), message)
                    .help(help)
                    .into())
            }
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = CsvRow> + '_ {
        let text = &self.text[self.start..];
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).trim(Trim::All);
        builder.delimiter(self.separator).quoting(self.has_quoting);
        let records = builder.from_reader(text.as_bytes()).into_records().flatten();
        records.filter(|cells| cells.iter().any(|cell| !cell.is_empty())).map(move |cells| {
            let after_last = cells.position().map_or(0, |position| position.byte() as usize);
            let rest = text.get(after_last..).unwrap_or("").trim_start_matches('\n');
            let line = self.source.line_around(self.source.text.len() - rest.len());
            CsvRow { cells, line: self.source.span(line) }
        })
    }

    /// The separator that splits the most rows into the same number of cells. A semicolon wins a
    /// tie with a comma, which is then a decimal mark.
    fn likeliest_separator(&self) -> u8 {
        let is_tsv = self.source.path.to_lowercase().ends_with(".tsv");
        if is_tsv && self.source.text.contains('\t') {
            return b'\t';
        }
        let agreement = |&separator: &u8| {
            let tried =
                Self { separator, text: with_quotes_first(&self.source.text, separator), ..*self };
            let widths: Vec<usize> = tried.rows().take(SAMPLE).map(|row| row.cells.len()).collect();
            let same = |width: &usize| widths.iter().filter(|other| *other == width).count();
            let most = widths.iter().filter(|&&width| width > 1).map(same).max().unwrap_or(0);
            // One row among several proves nothing: a list of one column may hold any sign.
            if most > 1 || widths.first().is_some_and(|&width| width > 1) { most } else { 0 }
        };
        let likely = [b'|', b',', b';', b'\t'].into_iter().filter(|it| agreement(it) > 0);
        likely.max_by_key(agreement).unwrap_or(if is_tsv { b'\t' } else { b',' })
    }

    /// The first quote that opens a cell but does not enclose it. The reader would drop it, or take
    /// the rows after it into the cell.
    fn stray_quote(&self) -> Option<(usize, &'static str)> {
        let (text, ends) = (&self.text, [char::from(self.separator), '\n']);
        let mut rest = &text[self.start..];
        loop {
            if let Some(inside) = rest.strip_prefix('"') {
                let at = text.len() - rest.len();
                let Some(len) = quoted_len(inside) else {
                    return Some((at, "this quote is never closed"));
                };
                rest = inside[len + 1..].trim_start_matches(' ');
                let takes_rows =
                    ends[0] == '\t' && ends.iter().all(|&it| inside[..len].contains(it));
                if takes_rows || !(rest.is_empty() || rest.starts_with(ends)) {
                    return Some((at, "this quote opens a cell, but is not closed at its end"));
                }
            }
            rest = rest.split_once(ends)?.1;
        }
    }
}

/// Makes `a, "b"` into `a," b"`. The reader takes quotes after a space for text.
fn with_quotes_first(text: &str, separator: u8) -> Cow<'_, str> {
    if !text.contains(" \"") {
        return text.into();
    }
    let sign = regex::escape(&char::from(separator).to_string());
    let quoted =
        Regex::new(&format!(r#"(?m)(^|{sign})( *)"((?:[^"]|"")*)""#)).expect("it is valid");
    quoted.replace_all(text, |cell: &regex::Captures<'_>| {
        let after = text[cell.get_match().end()..].bytes().find(|&byte| byte != b' ');
        match after.is_none_or(|byte| byte == separator || byte == b'\n') {
            true => format!("{}\"{}{}\"", &cell[1], &cell[2], &cell[3]),
            false => cell[0].to_owned(),
        }
    })
}

/// Reads Excel's `sep=;`, which it quotes or pads when it saves the file again.
fn declared_separator(line: &str) -> Option<u8> {
    let rest = base::text::after_prefix(line.trim_start_matches('"'), "sep=")?;
    let (&separator, padding) = rest.as_bytes().split_first()?;
    let is_padding = |byte: &u8| *byte == separator || b"\",; \n".contains(byte);
    let is_sign = separator.is_ascii_punctuation() || separator == b'\t';
    (is_sign && padding.iter().all(is_padding)).then_some(separator)
}

/// The distance to the quote that closes a cell.
fn quoted_len(inside: &str) -> Option<usize> {
    let mut at = inside.find('"')?;
    while inside[at + 1..].starts_with('"') {
        at += 2 + inside[at + 2..].find('"')?;
    }
    Some(at)
}
