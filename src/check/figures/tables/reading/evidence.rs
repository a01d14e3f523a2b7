//! Decides whether the rest of a table shows clearly enough what one figure is about.
//!
//! The figure itself never counts, so the answer is the same whether it is right or wrong.

use rustc_hash::{FxHashMap, FxHashSet};
use spec::EntryKind;

use super::{JudgedFigure, TableReading};
use crate::check::figures::claim::Quantity;
use crate::check::figures::tables::grid::Layout;
use crate::check::figures::tables::heading::Topic;
use crate::check::figures::tables::outcome::{CellOutcome, Score};
use crate::check::figures::tables::reason::Reason;
use crate::check::figures::tables::rows::{EntryRow, Naming};
use crate::check::figures::tables::setting::Medium;

/// With nothing to bear it out, a figure so many times off is taken to be about something else.
const MOST_TIMES_OFF: f64 = 12.0;

/// What the other figures come to.
struct Evidence {
    row: Score,
    column: Score,
    table: Score,
    /// Of those under bare headings, whether in doubt or not.
    bare: Score,
    /// Whether one of those differs in another column. A single column may just be out of date.
    differs_elsewhere: bool,
}

/// What a figure tells about whether bare headings mean the spec's figures.
fn bare_score(figure: &JudgedFigure<'_>) -> Score {
    let counts = figure.has_bare_heading && figure.doubt != Some(Reason::PART_OF_ENTRY);
    if counts { Score::of(&figure.outcome) } else { Score::default() }
}

impl TableReading<'_> {
    /// Puts each figure in doubt that the others do not bear out.
    pub(super) fn weigh_evidence(&mut self) {
        self.clear_doubts_of_examples();
        let table = self.score();
        let bare: Score = self.figures.iter().map(bare_score).sum();
        let differing = self.figures.iter().filter(|it| bare_score(it).differing > 0);
        let differing: FxHashSet<usize> = differing.map(|it| it.place.1).collect();
        let mut of_columns: FxHashMap<usize, Score> = FxHashMap::default();
        let mut of_rows: FxHashMap<usize, Score> = FxHashMap::default();
        for figure in &self.figures {
            let sum = of_rows.entry(figure.place.0).or_default();
            *sum = *sum + figure.score();
            let sum = of_columns.entry(figure.place.1).or_default();
            *sum = *sum + figure.score();
        }
        let rows: FxHashMap<_, _> = self.rows.entries.iter().map(|row| (row.index, row)).collect();
        let doubt = |figure: &JudgedFigure| {
            let (index, own) = (figure.place.0, figure.score());
            let evidence = Evidence {
                row: of_rows[&index] - own,
                column: of_columns[&figure.place.1] - own,
                table: table - own,
                bare: bare - bare_score(figure),
                differs_elsewhere: differing.iter().any(|column| *column != figure.place.1),
            };
            // The row of totals is as sure as the first.
            let row = rows.get(&index).copied().or(self.rows.entries.first())?;
            self.lack_of_evidence(figure, row, &evidence)
        };
        let doubts = Vec::from_iter(self.figures.iter().map(doubt));
        for (figure, doubt) in self.figures.iter_mut().zip(doubts) {
            figure.doubt = figure.doubt.take().or(doubt);
        }
    }

    /// A word such as "performance" makes no benchmark of a table that nearly all holds.
    fn clear_doubts_of_examples(&mut self) {
        let all: Score = self.figures.iter().map(|it| Score::of(&it.outcome)).sum();
        for figure in self.figures.iter_mut().filter(|it| it.doubt == Some(Reason::EXAMPLE)) {
            let others = all - Score::of(&figure.outcome);
            if others.has(4, 6) {
                figure.doubt = None;
            }
        }
    }

    /// Whether the table is about its cluster, if so many of its figures agree and differ.
    pub fn is_about_cluster(&self, score: Score) -> bool {
        let (known, unknown) = (self.rows.entries.len(), self.rows.unknown.len());
        let is_foreign = self.is_explicit && unknown >= 2 && unknown > known && !score.has(1, 1);
        let is_formal = matches!(self.kind, EntryKind::Partition | EntryKind::Qos);
        let misfits = Score { agreeing: 0, differing: if is_formal { unknown } else { 0 } };
        (score + misfits).has(2, 3) || (self.table.setting.is_named && !is_foreign)
    }

    fn lack_of_evidence(
        &self,
        figure: &JudgedFigure,
        row: &EntryRow,
        others: &Evidence,
    ) -> Option<Reason> {
        let (grid, is_listing) = (self.table.grid, self.table.setting.medium == Medium::Listing);
        let (known, unknown) = (self.rows.entries.len(), self.rows.unknown.len());
        let heads_names = self.key.and_then(|key| grid.topic(key)).is_some_and(|topic| {
            matches!(topic, Topic::Name | Topic::Names(_) | Topic::Path | Topic::Variable)
        });
        let is_far_off =
            matches!(&figure.outcome, CellOutcome::Differs(it) if it.times_off > MOST_TIMES_OFF);
        let is_borne_out = match row.naming {
            _ if self.rows.total == Some(figure.place.0) => {
                self.is_explicit || others.table.has(1, 1)
            }
            // A listing may be that of any cluster, so its names alone must all fit.
            Naming::Exact if is_listing => unknown == 0 || others.table.has(1, 1),
            // Names such as `small` and `gpu` occur in all sorts of tables.
            Naming::Exact => {
                self.is_explicit
                    || others.table.has(1, 1)
                    || (unknown == 0 && (heads_names || row.subject.is_loosely_named))
            }
            Naming::Plain => {
                others.row.has(1, 1)
                    || (!is_far_off && others.row.differing == 0 && others.table.has(0, 1))
            }
            // Another row has a better claim to that node type, or as good a one.
            Naming::Hinted if row.is_repeated => false,
            Naming::Hinted => {
                (others.row.has(1, 2) && others.table.has(2, 1))
                    || (others.row.differing == 0 && others.column.has(1, 1))
            }
            Naming::Fitted if row.is_repeated => false,
            // Another processor or GPU makes another type of node, which would have another count.
            Naming::Fitted if figure.is_text => {
                grid.column(Topic::Figure(Quantity::Nodes)).is_some() && others.row.is_unanimous(4)
            }
            // It may have been printed on a node that the spec lacks, such as a login node.
            Naming::Fitted if is_listing => others.row.is_unanimous(2),
            Naming::Fitted => {
                let of_other_rows = others.table - others.row;
                let is_expected = of_other_rows.has(2, 3) || self.is_explicit;
                others.row.has(if is_expected { 2 } else { 3 }, 3)
                    && (is_expected || grid.layout == Layout::Properties || self.key.is_none())
            }
        };
        let is_about_else = figure.has_bare_heading
            && others.differs_elsewhere
            && others.bare.differing > 1
            && others.table.agreeing < 2 * others.bare.differing;
        if !is_borne_out {
            Some(Reason::NOT_BORNE_OUT)
        } else if is_about_else || (figure.needs_support && others.table.agreeing < known) {
            Some(Reason::VAGUE_HEADING)
        } else if !row.names_cluster && !self.is_about_cluster(others.table) {
            Some(Reason::NO_CLUSTER)
        } else {
            None
        }
    }
}
