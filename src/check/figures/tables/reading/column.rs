//! Judges the cells of one column, under the meaning of its heading that fits them best.

use base::hostlist::HostList;
use spec::{EntryKind, LimitKey, Resource, Scope, Side};

use super::{EntryRow, TableReader, TableReading};
use crate::check::figures::claim::{Bound, Quantity};
use crate::check::figures::judge::{Difference, Question};
use crate::check::figures::subject::Subject;
use crate::check::figures::tables::cell::{self, ColumnQuestion, questions};
use crate::check::figures::tables::cell_parts;
use crate::check::figures::tables::grid::GridCell;
use crate::check::figures::tables::heading::{ColumnHeading, Topic};
use crate::check::figures::tables::outcome::CellOutcome;
use crate::check::figures::value::Value;

impl<'a> TableReader<'a> {
    /// The questions that a heading may ask, less those that another column plainly asks.
    fn open_questions(&self, column: usize, heading: &ColumnHeading) -> Vec<ColumnQuestion> {
        let kind = self.names.kind;
        let mut open = questions(kind, heading);
        if heading.scope.is_none() && self.grid.column(Topic::Figure(Quantity::Sockets)).is_none() {
            open.retain(|question| *question != ColumnQuestion::Figure(Question::CoresPerSocket));
        }
        let plainer = |other: &&ColumnHeading| {
            other.bound.is_some() && heading.bound.is_none()
                || other.scope.is_some() && heading.scope.is_none()
        };
        let others = self.grid.headings.iter().enumerate().filter(|(other, _)| *other != column);
        let others = others.flat_map(|(_, headings)| headings).filter(plainer);
        let taken = Vec::from_iter(others.flat_map(|it| questions(kind, it).into_iter().next()));
        if open.iter().any(|question| !taken.contains(question)) {
            open.retain(|question| !taken.contains(question));
        }
        // Beside a column with the limit on nodes, a bare "Nodes" is the size of the partition.
        if taken.contains(&ColumnQuestion::Figure(Question::Limit(LimitKey::max(
            Resource::Nodes,
            Scope::Job,
        )))) && heading.bound.is_none()
            && heading.scope.is_none()
            && open.contains(&ColumnQuestion::Figure(Question::Total(Quantity::Nodes)))
        {
            open.retain(|question| !matches!(question, ColumnQuestion::Figure(Question::Limit(_))));
        }
        open
    }

    /// Judges a column, or one `half` of a column that asks two things. Returns whether its heading
    /// asks anything of such entries.
    pub(super) fn column(
        &mut self,
        column: usize,
        heading: &ColumnHeading,
        is_example: bool,
    ) -> bool {
        let open = self.open_questions(column, heading);
        let Some(first) = open.first() else { return false };
        // In a table of examples, only a figure under a heading with a bound is a limit.
        if is_example && heading.bound.is_none() && !matches!(first, ColumnQuestion::Text(_)) {
            return false;
        }
        let text_of = |cells: &'a [GridCell]| match self.grid.headings[column].len() {
            1 => Some(cells[column].text.as_str()),
            _ => {
                let text = &cells[column].text;
                let parts = cell_parts::split(text, &self.grid.headings[column]);
                let part = parts.into_iter().find(|part| part.heading == *heading)?;
                text.find(&part.text).map(|at| &text[at..at + part.text.len()])
            }
        };
        let rows = self.rows.iter().filter(|row| {
            !row.is_repeated
                && (!row.names_several
                    || matches!(first, ColumnQuestion::Figure(Question::Limit(_))))
        });
        // A cell that says "per node" or "at least" asks a question of its own.
        let mut groups: Vec<(ColumnHeading, Vec<(&EntryRow, &str)>)> = Vec::new();
        for (row, text) in rows.filter_map(|row| Some((row, text_of(row.cells)?))) {
            let own = match first {
                ColumnQuestion::Figure(question) => cell::value(text, question, heading),
                ColumnQuestion::Text(_) => None,
            };
            let bound = own.as_ref().and_then(|claim| claim.bound).or(heading.bound);
            let own = ColumnHeading {
                bound,
                scope: own.and_then(|claim| claim.scope).or(heading.scope),
                ..heading.clone()
            };
            match groups.iter_mut().find(|(other, _)| *other == own) {
                Some((_, cells)) => cells.push((row, text)),
                None => groups.push((own, vec![(row, text)])),
            }
        }
        let (mut sure, mut doubtful) = (TableReading::default(), TableReading::default());
        for (own, cells) in &groups {
            let open = if own == heading { open.clone() } else { questions(self.names.kind, own) };
            let Some((question, outcomes, is_sure)) = likeliest(&open, own, cells) else {
                continue;
            };
            let reading = if is_sure { &mut sure } else { &mut doubtful };
            for ((row, text), outcome) in cells.iter().zip(outcomes) {
                let subject = row.subject.to_string();
                reading.count(outcome, &row.cells[column], text, &subject, self.spec);
            }
            if let (
                ColumnQuestion::Figure(question @ Question::Total(quantity)),
                Some(total),
                true,
            ) = (question, self.total, own == heading)
            {
                let outcome = self.sum(column, question, *quantity, heading, &total[column].text);
                reading.count(outcome, &total[column], &total[column].text, "all rows", self.spec);
            }
        }
        self.reading.add(sure);
        self.doubtful.add(doubtful);
        true
    }

    /// Judges the cell of a total row: by the spec, with shared nodes once, or by the rows above.
    fn sum(
        &self,
        column: usize,
        question: &Question,
        quantity: Quantity,
        heading: &ColumnHeading,
        text: &str,
    ) -> CellOutcome {
        let cluster = &self.spec.cluster;
        let read = |text: &str| {
            let typed = cell::value(text, question, heading)?.typed;
            typed.from.is_none().then_some(typed.value)
        };
        let Some(typed) = read(text) else { return CellOutcome::Unread };
        let like = |size: u64| typed.with_size(size);
        let is_total =
            |cells: &[GridCell]| self.total.is_some_and(|total| std::ptr::eq(total, cells));
        let parts = self.grid.rows.iter().map(|row| &row.cells).filter(|cells| !is_total(cells));
        let texts = parts
            .map(|cells| &cells[column].text)
            .filter(|text| text.contains(char::is_alphanumeric));
        let of_cells = spec::sum(texts.map(|text| Some(read(text)?.size()))).map(like);
        let size =
            |row: &EntryRow| Some(row.subject.answer(question, None).stated.first()?.value.size());
        let all_are_known = self.unknown_rows.is_empty();
        let of_spec =
            if all_are_known { spec::sum(self.rows.iter().map(size)).map(like) } else { None };
        let distinct = || {
            let hosts: Vec<HostList> =
                self.rows.iter().map(|row| row.subject.hosts()).collect::<Option<_>>()?;
            (quantity == Quantity::Nodes).then(|| Value::Count(HostList::union_of(&hosts).len()))
        };
        let whole = Subject::cluster_totals(cluster, quantity);
        let mut sums = whole.iter().copied().chain(of_cells).chain(of_spec).chain(distinct());
        if sums.any(|sum| typed.agrees_with(sum)) {
            return CellOutcome::Agrees;
        }
        // Partitions may share nodes in ways that the spec does not show.
        let may_overlap = |sum: Value| {
            self.names.kind == EntryKind::Partition
                && typed.size() < sum.size()
                && whole.is_empty()
                && distinct().is_none()
        };
        let fact = match (distinct().or(of_spec), of_cells) {
            (Some(sum), _) | (None, Some(sum)) if may_overlap(sum) => return CellOutcome::Unknown,
            (Some(sum), _)
                if self.names.kind == EntryKind::Partition
                    && whole.first().is_some_and(|all| all.size() < sum.size()) =>
            {
                format!("the cluster has {}", whole[0])
            }
            (Some(sum), _) if all_are_known => format!("the spec has {sum}"),
            (_, Some(sum)) => format!("the rows add up to {sum}"),
            _ => return CellOutcome::Unknown,
        };
        CellOutcome::Differs(Difference::new(
            question.noun(),
            fact,
            self.names.kind.table().to_owned(),
        ))
    }
}

/// Whether a bare heading often means this, and not just now and then.
fn is_rival(question: &ColumnQuestion) -> bool {
    let ColumnQuestion::Figure(question) = question else { return true };
    match question {
        Question::Limit(key) => {
            matches!(key.scope, Scope::Job | Scope::Total)
                || key.side == Side::Default
                || matches!(key.resource, Resource::RunningJobs | Resource::SubmittedJobs)
        }
        Question::Storage(key) => !key.is_for_groups(),
        Question::Total(quantity) => *quantity == Quantity::Nodes,
        _ => true,
    }
}

/// The question that most cells answer rightly, with each cell's outcome and whether enough of
/// them do. Where none does, a heading that may mean something which the spec lacks proves nothing.
fn likeliest<'q>(
    open: &'q [ColumnQuestion],
    heading: &ColumnHeading,
    cells: &[(&EntryRow, &str)],
) -> Option<(&'q ColumnQuestion, Vec<CellOutcome>, bool)> {
    let judge = |question| {
        let outcome =
            |(row, text): &(&EntryRow, &str)| cell::judge(&row.subject, question, heading, text);
        (question, cells.iter().map(outcome).collect())
    };
    let mut all: Vec<(&ColumnQuestion, Vec<CellOutcome>)> = open.iter().map(judge).collect();
    let count = |outcomes: &[CellOutcome], wanted: CellOutcome| {
        outcomes.iter().filter(|outcome| **outcome == wanted).count()
    };
    let fewest_unread =
        all.iter().map(|(_, outcomes)| count(outcomes, CellOutcome::Unread)).min()?;
    all.retain(|(_, outcomes)| count(outcomes, CellOutcome::Unread) == fewest_unread);
    let best = (0..all.len())
        .min_by_key(|&index| std::cmp::Reverse(count(&all[index].1, CellOutcome::Agrees)))?;
    let is_vague =
        heading.bound.is_none_or(|bound| bound == Bound::Default) && heading.scope.is_none();
    let may_be_other = is_vague
        && all.iter().any(|(question, outcomes)| {
            is_rival(question)
                && count(outcomes, CellOutcome::Unknown) + fewest_unread == cells.len()
        });
    let (question, mut outcomes) = all.swap_remove(best);
    let right = count(&outcomes, CellOutcome::Agrees);
    let read = cells.len() - fewest_unread - count(&outcomes, CellOutcome::Unknown);
    let is_figure = !matches!(question, ColumnQuestion::Text(_));
    if is_figure && right == 0 && may_be_other {
        // What the hardware rules out is wrong in any sense, unless the heading has many.
        for outcome in &mut outcomes {
            if !matches!(outcome, CellOutcome::Differs(it) if it.impossible && open.len() < 3) {
                *outcome = CellOutcome::Unknown;
            }
        }
    }
    Some((question, outcomes, !(is_vague && is_figure && read > 1 && right * 3 < read)))
}
