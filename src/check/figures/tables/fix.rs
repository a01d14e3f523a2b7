//! The fix for a figure of a table or a listing that differs from the spec's.

use base::diagnostic::Fix;

use super::cell;
use super::cell_parts::CellPart;
use super::cell_value::read_under;
use super::grid::{GridCell, single_spaced};
use super::reading::{JudgedFigure, Wording};
use super::rows::Table;
use super::setting::Medium;
use crate::check::figures::restate::{self, Figure, Notation};

pub fn of(figure: &JudgedFigure<'_>, table: &Table<'_>) -> Option<Fix> {
    let correction = figure.outcome.correction()?;
    if !correction.may_be_made(&figure.spec.cluster) {
        return None;
    }
    let (part, question) = match figure.wording.as_deref()? {
        Wording::Words(claim) => return restate::in_words(claim, correction),
        Wording::Part(part, question) => (part, question),
    };
    let (grid, (row, column)) = (table.grid, figure.place);
    let cell = &grid.rows[row].cells[column];
    let before = cell::parts_in(grid, column, &cell.text);
    let own = before.iter().position(|it| it == part)?;
    let is_right = |text: &str| {
        let after = cell::parts_in(grid, column, &single_spaced(text));
        let value = |it: &CellPart| read_under(&it.text, &it.heading);
        let is_kept =
            |at: usize| before[at].text == part.text || value(&before[at]) == value(&after[at]);
        after.len() == before.len()
            && (0..before.len()).all(|at| at == own || is_kept(at))
            && cell::value(&after[own].text, question, &after[own].heading)
                .is_some_and(|it| correction.is_met_by(it.typed))
    };
    match table.setting.medium {
        Medium::Table => whole(cell, Notation::Cell).fix(correction, is_right),
        Medium::Listing => {
            // A listing's cell may add what its command leaves out, such as the unit of memory.
            let field = cell.span.text();
            let (lead, tail) = cell.text.rsplit_once(field)?;
            let is_right = |new: &str| is_right(&format!("{lead}{new}{tail}")) || is_right(new);
            let typed = GridCell::of_text(field, cell.span.clone());
            whole(&typed, Notation::Listing).fix(correction, is_right)
        }
    }
}

fn whole(cell: &GridCell, notation: Notation) -> Figure<'_> {
    Figure { text: &cell.placed, range: 0..cell.placed.as_str().len(), notation }
}
