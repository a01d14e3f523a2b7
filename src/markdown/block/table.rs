//! Pipe tables. As in Python-Markdown, a bar in code does not end a cell.

use base::diagnostic::Diagnostic;

use super::Taken;
use super::marker::Marker;
use crate::markdown::lines::{Line, SPACES, TAB, span_of};
use crate::markdown::parser::PageParser;
use crate::markdown::rules::MALFORMED_TABLE;
use crate::markdown::tree::{Alignment, Block, BlockKind, Cell, Row, Table};

/// Whether a line has only what the line below a header has. Python-Markdown needs no dash.
fn is_delimiter(line: &Line) -> bool {
    line.body.chars().all(|c| matches!(c, '|' | '-' | ':') || SPACES.contains(&c))
        && line.body.contains('|')
}

fn alignment(cell: &Line) -> Alignment {
    match (cell.body.starts_with(':'), cell.body.ends_with(':')) {
        (true, true) => Alignment::Center,
        (true, false) => Alignment::Left,
        (false, true) => Alignment::Right,
        (false, false) => Alignment::None,
    }
}

impl<'a> PageParser<'a> {
    fn cells(&self, line: &Line<'a>) -> Vec<Line<'a>> {
        let text = line.trimmed();
        let mut cells = Vec::new();
        let mut start = usize::from(text.starts_with('|'));
        let mut at = start;
        while let Some(&byte) = text.as_bytes().get(at) {
            at += match byte {
                b'\\' => 2,
                b'`' => self.code_span_len(&text[at..]),
                b'{' => self.call_at(&text[at..]).map_or(1, |(_, len)| len),
                b'|' if self.budget.lines(8) => {
                    cells.push(line.part(&text[start..at]));
                    start = at + 1;
                    1
                }
                _ => 1,
            };
        }
        if start < text.len() {
            cells.push(line.part(&text[start..]));
        }
        cells
    }

    /// The columns of the table that these lines start, if they start one.
    pub(super) fn table_columns(&self, lines: &[Line<'a>]) -> Option<Vec<Alignment>> {
        let [head, below, ..] = lines else { return None };
        // A delimiter that is indented further belongs to a table within a list item.
        let is_in_item = below.indent > head.indent && Marker::of(head).is_some();
        if !is_delimiter(below) || !head.body.contains('|') || is_in_item {
            return None;
        }
        let columns: Vec<_> = self.cells(below).iter().map(alignment).collect();
        (!columns.is_empty() && columns.len() == self.cells(head).len()).then_some(columns)
    }

    pub(super) fn table(&mut self, lines: &[Line<'a>], out: &mut Vec<Block>) -> Taken {
        let alignments = self.table_columns(lines).filter(|all| self.budget.elements(all.len()))?;
        let head = self.row(&lines[0], alignments.len());
        let mut table = Table { alignments, head, rows: Vec::new() };
        let (mut len, mut attributes) = (2, None);
        while attributes.is_none()
            && let Some(line) = lines.get(len)
        {
            let is_row = line.body.contains('|') && !line.body.starts_with("<!--");
            let is_text = || line.indent < TAB && !self.interrupts(&lines[len..]);
            if !(is_row || is_text()) || !self.budget.elements(table.alignments.len()) {
                break;
            }
            attributes = self.attribute_line(line);
            if attributes.is_none() {
                table.rows.push(self.row(line, table.alignments.len()));
            }
            len += 1;
        }
        let block = Block::new(BlockKind::Table(table), span_of(&lines[..len]));
        out.push(Block { attributes: attributes.unwrap_or_default(), ..block });
        Some(len)
    }

    fn row(&mut self, line: &Line<'a>, columns: usize) -> Row {
        let mut cells = self.cells(line);
        if let Some(lost) = cells.iter().skip(columns).find(|cell| !cell.is_blank()) {
            let message = format!(
                "this row has {} cells and the header {columns}, so `{}` is not shown",
                cells.len(),
                lost.body
            );
            let fault = Diagnostic::new(&MALFORMED_TABLE, lost.span(), message);
            self.report(fault.help("add a column, or write `\\|` for a bar within a cell"));
        }
        cells.resize(columns, line.after(line.body.len()));
        let cells = cells.into_iter().map(|mut cell| {
            let attributes = self.take_trailing_attributes(&mut cell, false);
            Cell { span: cell.span(), attributes, content: self.cell_inlines(cell) }
        });
        Row { cells: cells.collect(), span: line.span() }
    }

    /// Reports a paragraph that was meant as a table.
    pub(super) fn check_for_broken_table(&mut self, lines: &[Line<'a>]) {
        let is_meant = |pair: &&[Line]| {
            is_delimiter(&pair[1]) && pair[1].body.contains('-') && pair[0].body.contains('|')
        };
        let Some([head, below]) = lines.windows(2).find(is_meant) else { return };
        let (wanted, found) = (self.cells(head).len(), self.cells(below).len());
        if wanted != found {
            let message = format!(
                "this line has {found} columns and the header {wanted}, so the table is shown as text"
            );
            let fault = Diagnostic::new(&MALFORMED_TABLE, below.span(), message);
            let fault = fault.related(head.span(), "the header");
            self.report(fault.help("give both lines the same number of columns"));
        }
    }
}
