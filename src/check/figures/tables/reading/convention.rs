//! Which of the spec's figures belongs in a wrong cell, by what the rest of its column gives.

use rustc_hash::{FxHashMap, FxHashSet};
use spec::EntryKind;

use super::claims::{CellClaim, ClaimGroup};
use super::meaning::Meanings;
use super::{JudgedFigure, TableReading};
use crate::check::figures::claim::Quantity;
use crate::check::figures::judge::Question;
use crate::check::figures::tables::cell::{self, ColumnQuestion};
use crate::check::figures::tables::heading::Topic;
use crate::check::figures::tables::outcome::CellOutcome;
use crate::check::figures::tables::setting::Medium;
use crate::check::figures::value::Value;

/// So many right cells show what a column gives.
const MOST_CELLS: usize = 8;

impl TableReading<'_> {
    /// The outcome of a cell under the likeliest meaning, with a correction only if that is clear.
    pub(super) fn settled(
        &self,
        group: &ClaimGroup,
        at: usize,
        meanings: &Meanings,
    ) -> CellOutcome {
        let best = meanings.likeliest();
        let mut outcome = best.outcomes[at].clone();
        let (CellOutcome::Differs(own), ColumnQuestion::Figure(question)) =
            (&mut outcome, &best.question)
        else {
            return outcome;
        };
        let is_of_hardware = !matches!(question, Question::Limit(_) | Question::Storage(_));
        if let Some(correction) = own.correction.as_mut().filter(|it| it.typed.from.is_none()) {
            let claim = &group.claims[at];
            let figures = match self.table.setting.medium {
                // Slurm prints the memory that jobs can have, which is less than what is installed.
                Medium::Listing if *question == Question::Each(Quantity::Memory) => {
                    Some(Vec::from_iter(claim.subject().answer(question, Some(true)).only()))
                }
                _ if is_of_hardware => as_in_column(group, claim, question, &best.outcomes),
                _ => None,
            };
            match figures.as_deref() {
                Some([]) => own.correction = None,
                Some(figures) => correction.choose(figures),
                None => {}
            }
        }
        for rival in meanings.as_likely() {
            if let CellOutcome::Differs(other) = &rival.outcomes[at] {
                own.allow_for_meaning(other);
            }
        }
        outcome
    }

    /// Leaves a correction only where it suits all that its cell is about: each row that the cell
    /// spans, each entry that its row names, and each other cluster that the table fits as well.
    pub(super) fn allow_for_shared_cells(&mut self, rivals: &[Self]) {
        let place =
            |it: &JudgedFigure| (it.span.path().to_owned(), it.span.range(), it.text.clone());
        let about = |it: &JudgedFigure| (it.spec.id.clone(), it.place.0, it.subject.clone());
        let wrong = self.figures.iter().filter(|it| it.outcome.correction().is_some());
        let mut outcomes = FxHashMap::from_iter(wrong.map(|it| (place(it), Vec::new())));
        if outcomes.is_empty() {
            return;
        }
        for it in self.figures.iter().chain(rivals.iter().flat_map(|it| &it.figures)) {
            outcomes.entry(place(it)).and_modify(|all| all.push((about(it), it.outcome.clone())));
        }
        for figure in &mut self.figures {
            let own = about(figure);
            let all = outcomes.get(&place(figure)).into_iter().flatten();
            all.filter(|(other, _)| *other != own).for_each(|(_, it)| figure.outcome.allow_for(it));
        }
    }

    /// Drops the corrections of each row that names a wrong partition or QoS beside its own entry.
    /// Its limits may be right for the one that is meant, as they are after a mere change of name.
    pub(super) fn allow_for_wrong_partners(&mut self) {
        let names_wrong_partner = |it: &&JudgedFigure| {
            let topic = self.table.grid.topic(it.place.1);
            matches!(it.outcome, CellOutcome::Differs(_))
                && matches!(topic, Some(Topic::Names(EntryKind::Partition | EntryKind::Qos)))
        };
        let rows = self.figures.iter().filter(names_wrong_partner).map(|it| it.place.0);
        let rows = FxHashSet::from_iter(rows);
        for figure in self.figures.iter_mut().filter(|it| rows.contains(&it.place.0)) {
            if let CellOutcome::Differs(difference) = &mut figure.outcome {
                difference.correction = None;
            }
        }
    }
}

/// The figures of a subject that are of the sort which the right cells give: threads or cores under
/// "CPUs", say. `None` if there are no such cells to go by.
fn as_in_column(
    group: &ClaimGroup,
    claim: &CellClaim,
    question: &Question,
    outcomes: &[CellOutcome],
) -> Option<Vec<Value>> {
    let figures = |it: &CellClaim| it.subject().answer(question, group.heading.usable).figures();
    let own = figures(claim);
    let right = group.claims.iter().zip(outcomes).filter(|(_, it)| **it == CellOutcome::Agrees);
    let others = right.take(MOST_CELLS).filter_map(|(other, _)| {
        let typed = cell::value(&other.part.text, question, &group.heading)?.typed;
        Some((typed, figures(other))).filter(|(_, figures)| figures.len() == own.len())
    });
    let others = Vec::from_iter(others);
    let is_given = |at: &usize| others.iter().all(|(typed, its)| typed.agrees_with(its[*at]));
    (own.len() > 1 && !others.is_empty())
        .then(|| (0..own.len()).filter(is_given).map(|at| own[at]).collect())
}
