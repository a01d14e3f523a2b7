//! What a column may ask of its entries, and how one cell answers that.

use spec::EntryKind;

use super::cell_value::{self, CellValue};
use super::heading::{ColumnHeading, Topic};
use super::outcome::CellOutcome;
use super::text_cell;
use crate::check::figures::claim::Quantity;
use crate::check::figures::judge::{self, Question};
use crate::check::figures::subject::Subject;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnQuestion {
    Figure(Question),
    /// Something that is no figure, such as a path or a list of names.
    Text(Topic),
}

/// What a heading may ask about entries of a kind, likeliest first.
pub fn questions(kind: EntryKind, heading: &ColumnHeading) -> Vec<ColumnQuestion> {
    use Topic::{Backup, CpuModel, Default, GpuModel, Hosts, Name, Names, Path, Variable};
    let is_storage = kind == EntryKind::FileSystem;
    let Some(measure) = heading.measure() else {
        let asks = match heading.topic {
            Path | Variable | Backup | Name => is_storage,
            Names(other) => !is_storage && other != kind,
            Hosts | Default | CpuModel | GpuModel => !is_storage,
            _ => false,
        };
        return Vec::from_iter(asks.then_some(ColumnQuestion::Text(heading.topic)));
    };
    // A size with a unit is no number of nodes.
    if measure.quantity == Quantity::Size && heading.unit.is_some() && !is_storage {
        return Vec::new();
    }
    let figures = judge::questions(kind, &measure).into_iter().map(ColumnQuestion::Figure);
    // These headings also stand above names: `n[1-4]`, `A100`, `EPYC 7713`.
    let is_bare = measure.bound.is_none() && measure.scope.is_none();
    let names = match measure.quantity {
        _ if is_storage || kind == EntryKind::Qos || !is_bare => None,
        Quantity::Nodes => Some(Hosts),
        Quantity::Gpus => Some(GpuModel),
        Quantity::Cpus => Some(CpuModel),
        _ => None,
    };
    figures.chain(names.map(ColumnQuestion::Text)).collect()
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
    let question = match question {
        ColumnQuestion::Figure(question) => question,
        ColumnQuestion::Text(topic) => {
            return text_cell::judge(subject, *topic, text).unwrap_or(CellOutcome::Unread);
        }
    };
    let read = value(text, question, heading).zip(heading.measure());
    let outcome = CellOutcome::from(
        read.and_then(|(cell, measure)| judge::compare(subject, question, &measure, &cell.typed)),
    );
    // `4 × A100` gives a model too.
    if outcome == CellOutcome::Agrees
        && heading.topic == Topic::Figure(Quantity::Gpus)
        && let Some(wrong @ CellOutcome::Differs(_)) =
            text_cell::judge(subject, Topic::GpuModel, text)
    {
        return wrong;
    }
    outcome
}
