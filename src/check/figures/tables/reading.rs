//! Compares a table with the specs, on the supposition that one column names entries of one kind.

mod agreeing;
mod claims;
mod column;
mod convention;
mod evidence;
mod exceptions;
mod meaning;
mod total;
mod words;

use std::cmp::Reverse;

use base::source::Span;
use spec::{EntryKind, Spec};

use super::cell_parts::CellPart;
use super::grid::{Grid, Layout};
use super::heading::Topic;
use super::outcome::{CellOutcome, Score};
use super::reason::Reason;
use super::rows::{Naming, Rows, Table};
use crate::check::figures::claim::{Claim, Quantity};
use crate::check::figures::judge::Question;

const ROW_KINDS: [EntryKind; 5] = [
    EntryKind::Partition,
    EntryKind::Qos,
    EntryKind::NodeType,
    EntryKind::FileSystem,
    EntryKind::Processor,
];
/// Names stand in one of the first columns, unless a heading says otherwise.
const MOST_LABEL_COLUMNS: usize = 3;

/// One figure of a table, compared with a spec.
pub struct JudgedFigure<'a> {
    /// Its row and column in the grid.
    pub place: (usize, usize),
    pub text: String,
    pub span: Span,
    pub spec: &'a Spec,
    /// What messages call its subject.
    pub subject: String,
    pub outcome: CellOutcome,
    /// How it was read, if it differs.
    pub wording: Option<Box<Wording>>,
    /// Why it is skipped. Without a doubt it is checked: it is reported if it differs.
    pub doubt: Option<Reason>,
    /// Its heading alone leaves open what it is, so the rest of the table has to bear that out.
    needs_support: bool,
    /// Its heading, such as "Cores" or "Size", could as well stand above what some job or program uses.
    has_bare_heading: bool,
    /// It is a name, a path or the like.
    is_text: bool,
}

/// How a figure was read, so that what takes its place can be read in the same way.
pub enum Wording {
    /// As a part of its cell, which answers a question.
    Part(CellPart, Question),
    Words(Claim),
}

pub struct TableReading<'a> {
    pub table: Table<'a>,
    pub kind: EntryKind,
    /// The column of names.
    pub key: Option<usize>,
    pub rows: Rows<'a>,
    pub figures: Vec<JudgedFigure<'a>>,
    /// The heading above the names says what they are, as "Partition" does.
    pub is_explicit: bool,
    /// The rows are measurements, or about something else that stands before the names.
    pub is_example: bool,
}

impl<'a> TableReading<'a> {
    /// The reading of any of a table's layouts that fits best, if any is likely.
    pub fn best(layouts: &[Table<'a>]) -> Option<Self> {
        let setting = layouts.first()?.setting;
        let usual: Vec<Option<&Spec>> = match &setting.specs {
            _ if setting.is_out_of_bounds() => return None,
            Ok(specs) => specs.iter().copied().map(Some).collect(),
            Err(_) => vec![None],
        };
        let of_spec = |usual| {
            // A list of properties is also a table with one entry in its columns.
            let is_list = layouts.iter().any(|it| it.grid.layout == Layout::Properties);
            let layouts = layouts.iter().filter(|it| !is_list || it.grid.layout != Layout::Columns);
            let kinds = layouts.flat_map(|table| ROW_KINDS.map(|kind| (*table, kind)));
            let readings = kinds.flat_map(|(table, kind)| {
                let keys = key_columns(table.grid, kind).into_iter();
                keys.filter_map(move |key| Self::new(table, kind, key, usual))
            });
            readings.min_by_key(|it| {
                let (score, found) = (it.score(), it.named_rows());
                let is_formal = matches!(it.kind, EntryKind::Partition | EntryKind::Qos);
                let is_stated = (it.is_explicit || it.has_time_limit())
                    && is_formal
                    && found > 0
                    && score.agreeing > 0;
                Reverse((is_stated, score.agreeing, found, it.is_explicit, score.differing))
            })
        };
        let fit = |it: &Self| {
            let score = it.score();
            let fits = score.differing == 0 && it.rows.unknown.is_empty() && score.agreeing > 0;
            Reverse((fits, score.agreeing, it.named_rows()))
        };
        let mut all = Vec::from_iter(usual.into_iter().filter_map(of_spec));
        all.sort_by_cached_key(fit);
        let mut all = all.into_iter();
        let mut best = all.next()?;
        let best_fit = fit(&best);
        let rivals = Vec::from_iter(all.filter(|it| fit(it) == best_fit));
        best.judge_words();
        best.allow_for_shared_cells(&rivals);
        best.allow_for_wrong_partners();
        best.weigh_evidence();
        let tells = |it: &JudgedFigure| it.doubt != Some(Reason::NOT_BORNE_OUT);
        (best.is_explicit || best.figures.iter().any(tells)).then_some(best)
    }

    fn new(
        table: Table<'a>,
        kind: EntryKind,
        key: Option<usize>,
        usual: Option<&'a Spec>,
    ) -> Option<Self> {
        let grid = table.grid;
        let is_label = |column: usize| match grid.topic(column) {
            Some(Topic::Cluster) => true,
            _ if column == 0 && grid.is_numbered() => true,
            Some(Topic::Names(EntryKind::Partition)) => kind != EntryKind::FileSystem,
            _ => matches!(kind, EntryKind::NodeType | EntryKind::FileSystem),
        };
        let names_cluster = |column: usize| {
            let mut texts = grid.rows.iter().map(|row| &row.cells[column].text);
            texts.any(|text| !table.setting.specs_named_in(text).is_empty())
        };
        // After something else, such as a program's name, a partition's figures are that thing's.
        let follows_other = grid.layout == Layout::Rows
            && !(0..key.unwrap_or(0)).all(|column| is_label(column) || names_cluster(column));
        let says_kind = |key: usize| match (grid.topic(key), kind) {
            (Some(Topic::Hosts), EntryKind::NodeType) => true,
            (Some(Topic::CpuModel), EntryKind::Processor) => true,
            (topic, _) => topic == Some(Topic::Names(kind)),
        };
        let is_explicit = key.is_some_and(says_kind) && !follows_other;
        let rows = Rows::find(table, kind, key, usual);
        let is_likely = !rows.entries.is_empty() && rows.entries.len() * 2 >= rows.unknown.len()
            || rows.entries.iter().any(|row| row.naming == Naming::Plain);
        if !(is_likely || (is_explicit && rows.elsewhere.len() < grid.rows.len())) {
            return None;
        }
        let is_example = grid.is_example || follows_other;
        let figures = Vec::new();
        let mut reading = Self { table, kind, key, rows, figures, is_explicit, is_example };
        reading.judge_columns();
        let has_words = grid.column(Topic::Notes).or(grid.column(Topic::Resources)).is_some()
            && reading.rows.entries.iter().any(|row| row.naming <= Naming::Plain);
        (is_explicit || !reading.figures.is_empty() || has_words).then_some(reading)
    }

    /// The figures that agree, and those that differ under a heading that is understood.
    pub fn score(&self) -> Score {
        self.figures.iter().map(JudgedFigure::score).sum()
    }

    /// Whether a time agrees, as none can for nodes or file systems.
    fn has_time_limit(&self) -> bool {
        let column = self.table.grid.column(Topic::Figure(Quantity::Time));
        self.figures
            .iter()
            .any(|it| Some(it.place.1) == column && it.outcome == CellOutcome::Agrees)
    }

    fn named_rows(&self) -> usize {
        self.rows.entries.iter().filter(|row| row.naming == Naming::Exact).count()
    }
}

impl JudgedFigure<'_> {
    /// What it tells about whether the table is read rightly. A figure in doubt tells nothing by differing.
    fn score(&self) -> Score {
        let own = Score::of(&self.outcome);
        let is_sure = self.doubt.is_none() && !self.needs_support;
        Score { differing: if is_sure { own.differing } else { 0 }, ..own }
    }
}

/// The columns that may name entries of a kind. `None` stands for rows that only their figures identify.
fn key_columns(grid: &Grid, kind: EntryKind) -> Vec<Option<usize>> {
    let explicit = grid.column(Topic::Names(kind));
    let has_names = |column: &usize| {
        let is_name = |text: &String| text.starts_with(|c: char| !c.is_ascii_digit());
        let names = grid.rows.iter().filter(|row| is_name(&row.cells[*column].text)).count();
        // A row of totals may have a word among figures.
        let is_of_figures = matches!(grid.topic(*column), Some(Topic::Figure(_)));
        names > usize::from(is_of_figures && grid.rows.len() > 2)
            || grid.layout == Layout::Properties
    };
    let mut keys: Vec<usize> = match grid.layout {
        Layout::Rows => {
            let first = usize::from(grid.is_numbered());
            (first..grid.head.len().min(MOST_LABEL_COLUMNS)).take_while(has_names).collect()
        }
        _ => vec![0],
    };
    // Names further right are a property of what stands first, as the node types of a partition are.
    let is_property = |key: usize| {
        let is_owner = |column: usize| match grid.topic(column) {
            Some(Topic::Names(EntryKind::Partition)) => {
                !matches!(kind, EntryKind::Qos | EntryKind::NodeType)
            }
            Some(Topic::Names(_)) => kind != EntryKind::NodeType && kind != EntryKind::FileSystem,
            _ => false,
        };
        grid.layout == Layout::Rows && (0..key).any(is_owner)
    };
    let is_other_column = |key: usize| {
        key > 0
            && matches!(grid.topic(key), Some(Topic::Notes | Topic::Names(_) | Topic::Figure(_)))
    };
    keys.retain(|&key| !is_other_column(key));
    keys.extend(explicit.filter(|key| !keys.contains(key)));
    keys.retain(|&key| !is_property(key));
    let of_nodes = |column: usize| {
        let is_of_node = |quantity| grid.topic(column) == Some(Topic::Figure(quantity));
        [Quantity::Nodes, Quantity::Memory, Quantity::Gpus].into_iter().any(is_of_node)
    };
    let has_node_column = (0..grid.head.len()).any(of_nodes);
    match kind {
        EntryKind::Processor if has_node_column => Vec::new(),
        EntryKind::NodeType if !has_node_column && grid.topic(0) == Some(Topic::CpuModel) => {
            Vec::new()
        }
        EntryKind::NodeType if keys.is_empty() && has_node_column => vec![None],
        _ => keys.into_iter().map(Some).collect(),
    }
}
