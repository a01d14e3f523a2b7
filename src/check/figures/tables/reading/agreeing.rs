//! Finds again what of the spec a figure of a table agrees with.

use super::claims::CellClaim;
use super::{JudgedFigure, TableReading};
use crate::check::figures::counterpart::Counterpart;
use crate::check::figures::prose::Statement;
use crate::check::figures::tables::cell::{ColumnQuestion, questions};
use crate::check::figures::tables::outcome::CellOutcome;

impl TableReading<'_> {
    pub fn counterpart(&self, figure: &JudgedFigure<'_>) -> Option<Counterpart> {
        self.by_heading(figure).or_else(|| self.by_words(figure))
    }

    /// Of the meanings of the heading that the figure fits, that which most of its column fits.
    fn by_heading(&self, figure: &JudgedFigure<'_>) -> Option<Counterpart> {
        let ((row, column), spec) = (figure.place, figure.spec);
        self.groups().iter().filter(|group| group.column == column).find_map(|group| {
            let is_it = |it: &&CellClaim| it.row.index == row && it.part.text == figure.text;
            let claim = group.claims.iter().find(is_it)?;
            let agrees = |claim: &CellClaim, question: &ColumnQuestion| {
                matches!(claim.outcome(question, &group.heading), CellOutcome::Agrees)
            };
            let fitting = questions(group.kind, &group.heading).into_iter();
            let question = fitting
                .filter(|question| agrees(claim, question))
                .min_by_key(|it| group.claims.iter().filter(|claim| !agrees(claim, it)).count())?;
            let subject = claim.subject();
            match &question {
                ColumnQuestion::Figure(question) => {
                    let usable = group.heading.measure().and_then(|measure| measure.usable);
                    Counterpart::of_question(&figure.span, (subject, spec), question, usable)
                }
                ColumnQuestion::Text(_) => Some(Counterpart {
                    typed: figure.span.clone(),
                    what: format!("{} of {subject}", question.noun()),
                    fact: "the spec agrees".to_owned(),
                    place: spec.places.get(&subject.place()),
                }),
            }
        })
    }

    fn by_words(&self, figure: &JudgedFigure<'_>) -> Option<Counterpart> {
        let ((row, column), grid) = (figure.place, self.table.grid);
        let entry = self.rows.entries.iter().find(|entry| entry.index == row)?;
        let (cell, heading) = (&grid.rows[row].cells[column], &grid.head[column]);
        let read =
            (self.table.setting.read_words)(&cell.placed, &heading.placed, &entry.referent());
        read.iter().find_map(|statement| match statement {
            Statement::Claim(claim, _) | Statement::Tentative(claim, ..)
                if claim.span.range() == figure.span.range() =>
            {
                Counterpart::of_agreeing(claim, &entry.subject, figure.spec)
                    .or_else(|| Counterpart::of_holding(claim, figure.spec))
            }
            _ => None,
        })
    }
}
