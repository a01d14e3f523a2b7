//! Judges the figures of a table, each column under the meaning of its heading that fits it best.

use spec::{EntryKind, LimitKey, Resource, Scope};

use super::claims::{CellClaim, ClaimGroup};
use super::meaning::{Meaning, Meanings, Sureness};
use super::{JudgedFigure, TableReading, Wording};
use crate::check::figures::claim::Quantity;
use crate::check::figures::judge::Question;
use crate::check::figures::tables::cell::{ColumnQuestion, questions};
use crate::check::figures::tables::heading::{ColumnHeading, Topic};
use crate::check::figures::tables::outcome::CellOutcome;
use crate::check::figures::tables::reason::Reason;

impl<'a> TableReading<'a> {
    pub(super) fn judge_columns(&mut self) {
        let figures = Vec::from_iter(self.groups().iter().flat_map(|group| self.judge(group)));
        self.figures = figures;
    }

    /// The questions that a heading may ask, less those that another column plainly asks.
    fn open_questions(&self, group: &ClaimGroup) -> Vec<ColumnQuestion> {
        let ClaimGroup { column, heading, kind, .. } = group;
        let grid = self.table.grid;
        let mut open = questions(*kind, heading);
        let is_own_column = grid.topic(*column) == Some(heading.topic);
        let may_be_of_socket = heading.scope.is_some()
            || *kind == EntryKind::Processor
            || !is_own_column
            || grid.column(Topic::Figure(Quantity::Sockets)).is_some()
            || (grid.column(Topic::CpuModel).is_some() && group.claims.len() > 1);
        if !may_be_of_socket {
            open.retain(|question| *question != ColumnQuestion::Figure(Question::CoresPerSocket));
        }
        let is_guess = !heading.unknown_words.is_empty();
        let plainer = |other: &&ColumnHeading| {
            other.unknown_words.is_empty()
                && (is_guess
                    || other.bound.is_some() && heading.bound.is_none()
                    || other.scope.is_some() && heading.scope.is_none())
        };
        let others = grid.headings.iter().enumerate().filter(|(other, _)| other != column);
        let others = others.flat_map(|(_, headings)| headings).filter(plainer);
        let taken = Vec::from_iter(others.flat_map(|it| questions(*kind, it).into_iter().next()));
        if is_guess || (is_own_column && open.iter().any(|question| !taken.contains(question))) {
            open.retain(|question| !taken.contains(question));
        }
        // Beside a column with the limit on nodes, a bare "Nodes" is the size of the partition.
        let most_nodes = Question::Limit(LimitKey::max(Resource::Nodes, Scope::Job));
        if taken.contains(&ColumnQuestion::Figure(most_nodes))
            && heading.bound.is_none()
            && heading.scope.is_none()
            && heading.topic == Topic::Figure(Quantity::Nodes)
        {
            open.retain(|question| !matches!(question, ColumnQuestion::Figure(Question::Limit(_))));
        }
        open
    }

    fn judge(&self, group: &ClaimGroup<'_, 'a>) -> Vec<JudgedFigure<'a>> {
        let ClaimGroup { column, heading, claims, .. } = group;
        let meaning = |question: ColumnQuestion| {
            let judge = |it: &CellClaim| it.outcome(&question, heading);
            let outcomes = claims.iter().map(judge).collect();
            Meaning::new(question, outcomes)
        };
        let all = self.open_questions(group).into_iter().map(meaning).collect();
        let Some(meanings) = Meanings::new(heading, all) else { return Vec::new() };
        let best = meanings.likeliest();
        let is_guess = !heading.unknown_words.is_empty();
        let mut figures = Vec::new();
        for (at, (claim, outcome)) in claims.iter().zip(&best.outcomes).enumerate() {
            let sureness = meanings.sureness(at);
            if *outcome == CellOutcome::Unread || (is_guess && sureness != Sureness::Sure) {
                continue;
            }
            let doubt = match outcome {
                CellOutcome::Unknown | CellOutcome::Possible => {
                    Some(Reason::not_in_spec(&best.question.noun(), claim.subject()))
                }
                _ if sureness == Sureness::Unsure => Some(Reason::VAGUE_HEADING),
                _ => self.doubt(group, at, best),
            };
            let cell = &self.table.grid.rows[claim.row.index].cells[*column];
            let wording = match (outcome, &best.question) {
                (CellOutcome::Differs(_), ColumnQuestion::Figure(question)) => {
                    Some(Box::new(Wording::Part(claim.part.clone(), question.clone())))
                }
                _ => None,
            };
            figures.push(JudgedFigure {
                place: (claim.row.index, *column),
                text: claim.part.text.clone(),
                span: cell.span_of(&claim.part.text),
                spec: claim.row.spec,
                subject: claim.subject().to_string(),
                outcome: self.settled(group, at, &meanings),
                wording,
                doubt,
                needs_support: sureness == Sureness::IfTableHolds,
                has_bare_heading: meanings.is_vague()
                    && heading.measure().is_some_and(|it| {
                        !matches!(it.quantity, Quantity::Quota | Quantity::Purge)
                    }),
                is_text: matches!(best.question, ColumnQuestion::Text(_)),
            });
        }
        if let (ColumnQuestion::Figure(question), [only]) =
            (&best.question, &self.table.grid.headings[*column][..])
            && only == heading
            && figures.iter().any(|figure| figure.doubt.is_none())
        {
            let needs_support = figures.iter().all(|figure| figure.needs_support);
            let total = self.judge_total(*column, question, heading);
            figures.extend(total.map(|total| JudgedFigure { needs_support, ..total }));
        }
        figures
    }
}
