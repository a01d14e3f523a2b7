//! Judges the sentences and descriptions in a table's cells, which are about the entry of their row.

use rustc_hash::FxHashSet;
use spec::{EntryKind, Scope};

use super::{JudgedFigure, TableReading, Wording};
use crate::check::figures::claim::{Claim, Measure, Quantity};
use crate::check::figures::prose::{Machine, Statement};
use crate::check::figures::referent::{NodeTrait, Referent};
use crate::check::figures::statements::{self, ClaimOutcome};
use crate::check::figures::tables::cell_value::read_under;
use crate::check::figures::tables::heading::{self, Topic};
use crate::check::figures::tables::outcome::CellOutcome;
use crate::check::figures::tables::reason::Reason;
use crate::check::figures::tables::rows::EntryRow;

impl<'a> TableReading<'a> {
    /// Reads the cells in which no figure has been found.
    pub(super) fn judge_words(&mut self) {
        if self.is_example || self.kind == EntryKind::Processor {
            return;
        }
        let judged: FxHashSet<_> = self.figures.iter().map(|figure| figure.place).collect();
        let columns = (0..self.table.grid.head.len()).filter(|&column| Some(column) != self.key);
        let mut figures = Vec::new();
        for row in self.rows.entries.iter().filter(|row| !row.names_several && !row.is_repeated) {
            let open = columns.clone().filter(|&column| !judged.contains(&(row.index, column)));
            for column in open.filter(|&column| self.has_words(row, column)) {
                figures.extend(self.in_cell(row, column));
            }
        }
        self.figures.extend(figures);
    }

    fn has_words(&self, row: &EntryRow<'_>, column: usize) -> bool {
        let grid = self.table.grid;
        let text = &grid.rows[row.index].cells[column].text;
        let is_open = match &grid.headings[column][..] {
            [] => !heading::names_other_thing(&grid.head[column].text),
            [only] => match only.topic {
                Topic::Notes | Topic::Resources | Topic::Name => true,
                // What stands in parentheses is likely a condition.
                Topic::Figure(_) => {
                    only.unknown_words.is_empty()
                        && !text.contains('(')
                        && read_under(text, only).is_none()
                }
                _ => false,
            },
            _ => false,
        };
        is_open && text.contains(char::is_numeric) && text.split_whitespace().count() > 2
    }

    fn in_cell(&self, row: &EntryRow<'a>, column: usize) -> Vec<JudgedFigure<'a>> {
        let (grid, setting) = (self.table.grid, self.table.setting);
        let (cell, heading) = (&grid.rows[row.index].cells[column], &grid.head[column]);
        let found = (setting.read_words)(&cell.placed, &heading.placed, &row.referent());
        let found = found.into_iter().filter(|it| !is_miscounted(it, &cell.text));
        found.map(|statement| self.judge_statement(statement, row, column)).collect()
    }

    /// "12 nodes in total", as a sentence of its own, is the size of a partition even among its limits.
    fn as_size(&self, claim: &Claim, row: &EntryRow<'a>, column: usize) -> Option<Claim> {
        let text = self.table.grid.rows[row.index].cells[column].text.to_lowercase();
        let figure = claim.span.text().to_lowercase();
        let is_size = |sentence: &str| {
            let rest = sentence.trim().strip_prefix(&figure);
            rest.is_some_and(|rest| [" total", " in total"].contains(&rest))
        };
        let is_of_nodes =
            self.kind == EntryKind::Partition && claim.measure.quantity == Quantity::Nodes;
        let traits = vec![NodeTrait::Partition(row.subject.key.to_owned())];
        (is_of_nodes && text.split(['.', ';', '\n']).any(is_size)).then(|| Claim {
            subject: Referent::Nodes { traits, is_inferred: false },
            measure: Measure::new(Quantity::Nodes, Some(Scope::Total)),
            ..claim.clone()
        })
    }

    fn judge_statement(
        &self,
        statement: Statement,
        row: &EntryRow<'a>,
        column: usize,
    ) -> JudgedFigure<'a> {
        let setting = self.table.setting;
        // Below "Limits", a figure is no fact of the hardware.
        let headings = &self.table.grid.headings[column];
        let is_of_limits =
            headings.iter().any(|it| it.topic == Topic::Resources && it.bound.is_some());
        // Nodes that are counted beside their own column, or under an unknown heading, are a job's.
        let counts_elsewhere = headings.is_empty()
            || self
                .table
                .grid
                .column(Topic::Figure(Quantity::Nodes))
                .is_some_and(|it| it != column);
        let needs_support = matches!(statement, Statement::Tentative(..));
        let mut wording = None;
        let (span, outcome) = match statement {
            Statement::Unclear(span, doubt) => {
                (span, ClaimOutcome::Skipped(doubt.words().0.into(), doubt.words().1))
            }
            Statement::Claim(claim, _) | Statement::Tentative(claim, ..)
                if (is_of_limits
                    || (counts_elsewhere && claim.measure.quantity == Quantity::Nodes))
                    && claim.measure.bound.is_none()
                    && self.as_size(&claim, row, column).is_none() =>
            {
                let Reason { why, remedy } = Reason::VAGUE_HEADING;
                (claim.span, ClaimOutcome::Skipped(why, remedy))
            }
            Statement::Claim(mut claim, machine) | Statement::Tentative(mut claim, machine, _) => {
                // "GPU nodes with 512 GB", in the row of a partition, are those of the partition.
                if let (Referent::Nodes { traits, .. }, EntryKind::Partition) =
                    (&mut claim.subject, self.kind)
                {
                    let own = NodeTrait::Partition(row.subject.key.to_owned());
                    traits.extend((!traits.contains(&own)).then_some(own));
                }
                let specs = match machine {
                    Machine::OfSection(_) => Ok(vec![row.spec]),
                    _ => statements::specs_for(
                        &claim,
                        &machine,
                        setting.surroundings,
                        setting.clusters,
                    ),
                };
                let outcome = match (
                    statements::outcome(&claim, &specs),
                    self.as_size(&claim, row, column),
                ) {
                    (ClaimOutcome::Skipped(..), Some(size)) => statements::outcome(&size, &specs),
                    (outcome, _) => outcome,
                };
                wording = Some(Box::new(Wording::Words(claim.clone())));
                (claim.span, outcome)
            }
        };
        let holds = JudgedFigure {
            place: (row.index, column),
            text: span.text().to_owned(),
            span,
            spec: row.spec,
            subject: String::new(),
            outcome: CellOutcome::Agrees,
            wording,
            doubt: None,
            needs_support,
            has_bare_heading: false,
            is_text: false,
        };
        match outcome {
            ClaimOutcome::Holds => holds,
            ClaimOutcome::Fails(spec, difference, subject) => {
                JudgedFigure { spec, subject, outcome: CellOutcome::Differs(difference), ..holds }
            }
            ClaimOutcome::Skipped(why, remedy) => JudgedFigure {
                outcome: CellOutcome::Unknown,
                doubt: Some(Reason { why, remedy }),
                ..holds
            },
        }
    }
}

/// Whether a line such as "12 GPU A100 or H100 nodes" is taken to count anything but nodes.
fn is_miscounted(statement: &Statement, cell: &str) -> bool {
    let (Statement::Claim(claim, _) | Statement::Tentative(claim, ..)) = statement else {
        return false;
    };
    let counts_nodes = |line: &str| {
        line.starts_with(claim.span.text())
            && line.ends_with(" nodes")
            && !line.split(' ').any(|word| heading::is_among(word, "per on in of across over for"))
    };
    claim.measure.quantity == Quantity::Gpus && cell.lines().any(counts_nodes)
}
