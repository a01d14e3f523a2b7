//! What a column may ask of its entries, and how one cell answers that.

use spec::{EntryKind, Scope};

use super::cell_parts::{self, CellPart};
use super::cell_value::{self, CellValue};
use super::grid::{Grid, GridRow};
use super::heading::{self, ColumnHeading, Topic};
use super::outcome::CellOutcome;
use super::text_cell;
use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::judge::{self, Question};
use crate::check::figures::models::{self, Device};
use crate::check::figures::subject::Subject;
use crate::check::figures::vocabulary::{Descriptor, Term, terms_in};

const MOST_WORDS_OF_MODEL: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnQuestion {
    Figure(Question),
    /// Something that is no figure, such as a path or a list of names.
    Text(Topic),
}

impl ColumnQuestion {
    /// What is asked, to follow "the".
    pub fn noun(&self) -> String {
        match self {
            Self::Figure(question) => question.noun(),
            Self::Text(topic) => text_cell::noun(*topic),
        }
    }
}

/// What the cells of a row state, each part with its column. No spec is needed for that.
pub fn parts_of(grid: &Grid, row: &GridRow) -> Vec<(usize, CellPart)> {
    let cells = row.cells.iter().enumerate().filter(|(_, it)| !it.text.is_empty());
    let parts = cells.flat_map(|(column, cell)| {
        parts_in(grid, column, &cell.text).into_iter().map(move |part| (column, part))
    });
    parts.collect()
}

/// What a text states as a cell of this column.
pub fn parts_in(grid: &Grid, column: usize, text: &str) -> Vec<CellPart> {
    let head = &grid.head[column].text;
    let mut parts = match &grid.headings[column][..] {
        [] => of_models(head, text).unwrap_or_else(|| {
            let is_figure = text.starts_with(|c: char| c.is_ascii_digit());
            let heading = is_figure.then(|| heading::of_unknown_subject(head));
            Vec::from_iter(heading.flatten().map(|heading| CellPart::new(text, heading)))
        }),
        headings => cell_parts::split(text, headings),
    };
    parts.retain_mut(|part| {
        if is_hours_and_minutes(head, &part.text) {
            part.text.push_str(":00");
        }
        // A cell that says "per node" or "at least" asks a question of its own.
        if let Some(own) = cell_value::read_under(&part.text.replace('\n', " "), &part.heading) {
            // A maximum of "at least 4" is no minimum.
            if (own.bound, part.heading.bound) == (Some(Bound::Min), Some(Bound::Max)) {
                return false;
            }
            part.heading.bound = own.bound.or(part.heading.bound);
            part.heading.scope = own.scope.or(part.heading.scope);
        }
        true
    });
    parts
}

/// `48:00` could be minutes and seconds, unless its heading says `hh:mm`.
fn is_hours_and_minutes(heading: &str, text: &str) -> bool {
    text.matches(':').count() == 1
        && text.chars().all(|c| c.is_ascii_digit() || c == ':')
        && heading.to_lowercase().split([' ', '\n', '(', ')', '[', ']']).any(|it| it == "hh:mm")
}

/// Below any heading, the name of a processor or a GPU is known by its brand or its form.
fn of_models(heading: &str, text: &str) -> Option<Vec<CellPart>> {
    let line = text
        .lines()
        .next()
        .filter(|line| line.split(' ').count() <= MOST_WORDS_OF_MODEL && !line.contains('='))?;
    let has_brand =
        |brand| line.split(' ').any(|word| terms_in(word).contains(&Term::Descriptor(brand)));
    let topic = match has_brand(Descriptor::GpuBrand) {
        _ if heading::names_other_thing(heading) => return None,
        true if models::numbers(line, Device::Gpu).iter().any(|it| models::is_usual_gpu(it)) => {
            Topic::GpuModel
        }
        false if has_brand(Descriptor::ProcessorBrand) => Topic::CpuModel,
        _ => return None,
    };
    Some(cell_parts::split(line, &[ColumnHeading::bare(topic)]))
}

/// What a heading may ask about entries of a kind, likeliest first.
pub fn questions(kind: EntryKind, heading: &ColumnHeading) -> Vec<ColumnQuestion> {
    use Topic::{Backup, CpuModel, Default, GpuModel, Hosts, Name, Names, Path, Variable};
    let is_storage = kind == EntryKind::FileSystem;
    let has_nodes = matches!(kind, EntryKind::Partition | EntryKind::NodeType);
    let Some(measure) = heading.measure() else {
        let asks = match heading.topic {
            Path | Variable | Backup | Name => is_storage,
            Names(other) => (has_nodes || kind == EntryKind::Qos) && other != kind,
            Default => matches!(kind, EntryKind::Partition | EntryKind::Qos),
            Hosts | CpuModel | GpuModel => has_nodes,
            _ => false,
        };
        return Vec::from_iter(asks.then_some(ColumnQuestion::Text(heading.topic)));
    };
    if heading.has_unknown_subject() {
        return usual_questions(kind, &measure);
    }
    // A size with a unit is no number of nodes.
    if measure.quantity == Quantity::Size && heading.unit.is_some() && !is_storage {
        return Vec::new();
    }
    let mut figures = judge::questions(kind, &measure);
    // Without a limit of its own, a job may have all that a node has.
    let is_most = matches!(measure.bound, Some(Bound::Max | Bound::Limit));
    if kind == EntryKind::Partition && is_most && measure.scope == Some(Scope::Node) {
        figures.extend(judge::questions(EntryKind::NodeType, &measure));
    }
    if has_nodes && measure == Measure::new(Quantity::Memory, Some(Scope::Gpu)) {
        figures.push(Question::Each(Quantity::GpuMemory));
    }
    // These headings also stand above names: `n[1-4]`, `A100`, `EPYC 7713`.
    let is_bare = measure.bound.is_none() && measure.scope.is_none();
    let names = match measure.quantity {
        _ if !has_nodes || !is_bare => None,
        Quantity::Nodes => Some(Hosts),
        Quantity::Gpus => Some(GpuModel),
        Quantity::Cpus => Some(CpuModel),
        _ => None,
    };
    let figures = figures.into_iter().map(ColumnQuestion::Figure);
    figures.chain(names.map(ColumnQuestion::Text)).collect()
}

/// All that tables commonly ask, for a heading whose words are not known.
fn usual_questions(kind: EntryKind, like: &Measure) -> Vec<ColumnQuestion> {
    use Quantity::*;
    let quantities =
        [Time, Nodes, Cores, Cpus, Gpus, Memory, GpuMemory, Disk, Jobs, Size, Files, Purge];
    let mut all = Vec::new();
    for quantity in quantities {
        for question in judge::questions(kind, &Measure { quantity, ..*like }) {
            let question = ColumnQuestion::Figure(question);
            if !all.contains(&question) {
                all.push(question);
            }
        }
    }
    all
}

/// Reads the whole of a cell. Under a heading of hardware, the first line will do if a second one
/// tells of the GPUs.
pub fn value(text: &str, question: &Question, heading: &ColumnHeading) -> Option<CellValue> {
    let read = |text: &str| cell_value::read(text, question.dimension(), heading);
    let first_line = || match question {
        Question::Each(_) | Question::Total(_) | Question::CoresPerSocket => text
            .split_once('\n')
            .filter(|(_, rest)| rest.contains(['x', '×']) || rest.contains("GPU")),
        _ => None,
    };
    read(&text.replace('\n', " ")).or_else(|| read(first_line()?.0))
}

pub fn judge(
    subject: &Subject,
    question: &ColumnQuestion,
    heading: &ColumnHeading,
    text: &str,
) -> CellOutcome {
    match question {
        // Below "CPUs", a bare number is a count, even if a processor has it as its model.
        ColumnQuestion::Text(_)
            if heading.measure().is_some() && !text.contains(char::is_alphabetic) =>
        {
            CellOutcome::Unread
        }
        ColumnQuestion::Text(topic) => {
            text_cell::judge(subject, *topic, text).unwrap_or(CellOutcome::Unread)
        }
        ColumnQuestion::Figure(question) => {
            let read = value(text, question, heading).zip(heading.measure());
            CellOutcome::from(read.and_then(|(cell, measure)| {
                judge::compare(subject, question, &measure, &cell.typed)
            }))
        }
    }
}
