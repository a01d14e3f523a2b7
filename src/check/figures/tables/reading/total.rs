//! Judges the row that sums up the others: by the spec, with shared nodes once, or by the rows above.

use base::hostlist::HostList;
use spec::EntryKind;

use super::{JudgedFigure, TableReading, Wording};
use crate::check::figures::claim::Quantity;
use crate::check::figures::correction::{Correction, Nature};
use crate::check::figures::judge::{Difference, Question};
use crate::check::figures::subject::Subject;
use crate::check::figures::tables::cell;
use crate::check::figures::tables::cell_parts::CellPart;
use crate::check::figures::tables::heading::ColumnHeading;
use crate::check::figures::tables::outcome::CellOutcome;
use crate::check::figures::tables::reason::Reason;
use crate::check::figures::tables::rows::EntryRow;
use crate::check::figures::value::{TypedValue, Value};

impl<'a> TableReading<'a> {
    pub(super) fn judge_total(
        &self,
        column: usize,
        question: &Question,
        heading: &ColumnHeading,
    ) -> Option<JudgedFigure<'a>> {
        let (Question::Total(quantity), Some(total)) = (question, self.rows.total) else {
            return None;
        };
        let (entries, spec) = (&self.rows.entries, self.rows.entries.first()?.spec);
        let read = |text: &str| {
            let typed = cell::value(text, question, heading)?.typed;
            typed.from.is_none().then_some(typed.value)
        };
        let cell = &self.table.grid.rows[total].cells[column];
        let typed = read(&cell.text)?;
        let like = |size: u64| typed.with_size(size);
        let others = self.table.grid.rows.iter().enumerate().filter(|(index, _)| *index != total);
        let texts = others.map(|(_, row)| &row.cells[column].text);
        let texts = texts.filter(|text| text.contains(char::is_alphanumeric));
        let of_cells = spec::sum(texts.map(|text| Some(read(text)?.size()))).map(like);
        let size =
            |row: &EntryRow| Some(row.subject.answer(question, None).stated.first()?.value.size());
        let all_are_known = entries.len() + 1 == self.table.grid.rows.len()
            && entries.iter().all(|row| !row.is_repeated);
        let of_spec = spec::sum(entries.iter().map(size)).map(like).filter(|_| all_are_known);
        let hosts: Option<Vec<HostList>> = entries.iter().map(|row| row.subject.hosts()).collect();
        let distinct = hosts
            .filter(|_| *quantity == Quantity::Nodes && all_are_known)
            .map(|hosts| Value::Count(HostList::union_of(&hosts).len()));
        let whole = Subject::cluster_totals(&spec.cluster, *quantity);
        let mut sums = whole.iter().copied().chain(of_cells).chain(of_spec).chain(distinct);
        let is_of_partitions = self.kind == EntryKind::Partition;
        // Partitions may share nodes in ways that the spec does not show.
        let may_overlap = is_of_partitions && whole.is_empty() && distinct.is_none();
        let differs = |fact, right: Option<Value>| {
            let keys = entries.iter().flat_map(|row| row.subject.places()).collect();
            let typed = TypedValue::exactly(typed);
            let correction =
                right.map(|it| Correction::new(typed, it, Nature::Computed, keys).into());
            let difference = Difference::new(question.noun(), fact, self.kind.table().into());
            CellOutcome::Differs(Difference { correction, ..difference })
        };
        let outcome = match (distinct.or(of_spec), of_cells) {
            _ if sums.any(|sum| typed.agrees_with(sum)) => CellOutcome::Agrees,
            (Some(sum), _) | (None, Some(sum)) if may_overlap && typed.size() < sum.size() => {
                CellOutcome::Unknown
            }
            (Some(sum), _) => match whole.first() {
                Some(all) if is_of_partitions && all.size() < sum.size() => {
                    differs(format!("the cluster has {all}"), Some(*all))
                }
                _ => differs(format!("the spec has {sum}"), Some(sum)),
            },
            (None, Some(sum)) => differs(format!("the rows add up to {sum}"), None),
            (None, None) => CellOutcome::Unknown,
        };
        let is_open = outcome == CellOutcome::Unknown
            || (outcome == CellOutcome::Agrees && distinct.or(of_spec).or(of_cells).is_none());
        Some(JudgedFigure {
            place: (total, column),
            text: cell.text.clone(),
            span: cell.span.clone(),
            spec,
            subject: "all rows".to_owned(),
            outcome,
            wording: Some(
                Wording::Part(CellPart::new(&cell.text, heading.clone()), question.clone()).into(),
            ),
            doubt: is_open.then(|| Reason::not_in_spec(&question.noun(), "all rows")),
            needs_support: false,
            has_bare_heading: false,
            is_text: false,
        })
    }
}
