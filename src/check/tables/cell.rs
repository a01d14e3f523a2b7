//! Judges one cell as the answer to one question.

use spec::{EntryKind, LimitKey, NodeType, Resource, Scope, Side};

use super::answer::Answer;
use super::claim::{self, CellFigure, Claim};
use super::heading::{ColumnHeading, Topic};
use super::outcome::{CellDifference, CellOutcome};
use super::question::Question;
use super::subject::Subject;
use super::text_cell;

/// Usable memory is at least this many hundredths of the installed.
const USABLE_PERCENT: u128 = 85;
/// A rounded limit may be off by this many hundredths. More would mislead.
const LIMIT_PERCENT: u64 = 5;

/// Reads the whole of a cell. Under a heading of hardware, the first line will do if a second one
/// tells of the GPUs.
pub fn claim(text: &str, question: &Question, heading: &ColumnHeading) -> Option<Claim> {
    let read = |text: &str| claim::read(text, question.quantity(), heading);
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
    question: &Question,
    heading: &ColumnHeading,
    text: &str,
) -> CellOutcome {
    if let Question::Text(topic) = question {
        return text_cell::judge(subject, *topic, text).unwrap_or(CellOutcome::Unread);
    }
    let Some(claim) = claim(text, question, heading) else { return CellOutcome::Unread };
    if claim.figure == CellFigure::Unlimited
        && !matches!(question, Question::Limit(_) | Question::Storage(_))
    {
        return CellOutcome::Unread;
    }
    let answer = subject.answer(question, heading.usable);
    let upper = compare(subject, question, heading, &claim, &answer);
    // `4 × A100` gives a model too.
    if upper == CellOutcome::Agrees
        && heading.topic == Topic::Gpus
        && let Some(wrong @ CellOutcome::Differs(_)) =
            text_cell::judge(subject, Topic::GpuModel, text)
    {
        return wrong;
    }
    // The lower end of a range is the minimum of a limit, or the figure of the smallest node type.
    let Some(from) = claim.from else { return upper };
    let low = Claim { figure: from, ..claim.clone() };
    let lower = match question {
        Question::Limit(key) if key.side == Side::Max && key.scope == Scope::Job => {
            let question = Question::Limit(key.with_side(Side::Min));
            compare(subject, &question, heading, &low, &subject.answer(&question, None))
        }
        Question::Limit(key) if key.side == Side::Max => CellOutcome::Unknown,
        Question::Each(_) if answer.stated.len() > 1 => {
            compare(subject, question, heading, &low, &answer)
        }
        _ => return CellOutcome::Unread,
    };
    match (lower, upper) {
        (_, wrong @ CellOutcome::Differs(_)) | (wrong @ CellOutcome::Differs(_), _) => wrong,
        (CellOutcome::Agrees, _) => CellOutcome::Agrees,
        (_, upper) => upper,
    }
}

/// Compares the figure of a cell with the spec's answer.
fn compare(
    subject: &Subject,
    question: &Question,
    heading: &ColumnHeading,
    claim: &Claim,
    answer: &Answer,
) -> CellOutcome {
    let is_limit = matches!(question, Question::Limit(_));
    let typed = claim.figure;
    let near = |actual: CellFigure| {
        typed.size().abs_diff(actual.size()) <= actual.size() / 100 * LIMIT_PERCENT
    };
    let agrees = |actual: CellFigure| {
        [Some(typed), claim.binary].into_iter().flatten().any(|typed| typed.agrees_with(actual))
            && (!is_limit || near(actual))
    };
    let stated = || answer.stated.iter().map(|fact| fact.figure);
    // Some count queued jobs without the running ones.
    let waiting = || {
        let (Question::Limit(key), Topic::QueuedJobs) = (question, heading.topic) else {
            return None;
        };
        let running = Question::Limit(LimitKey { resource: Resource::RunningJobs, ..key.clone() });
        let running = subject.answer(&running, None).stated.first()?.figure.size();
        Some(CellFigure::Count(stated().next()?.size().checked_sub(running)?))
    };
    let is_right = stated().chain(answer.tolerated.iter().copied()).chain(waiting()).any(agrees);
    let exceeded = answer.ceiling.as_ref().filter(|ceiling| {
        typed != CellFigure::Unlimited
            && typed.size() > ceiling.figure.size()
            && !agrees(ceiling.figure)
    });
    // A limit may lie above the hardware. A size may not, unless the spec allows for that itself.
    let is_allowed = |place: &str| subject.cluster.allow.iter().any(|allow| allow.covers(place));
    if is_right
        && (is_limit
            || exceeded.is_none()
            || answer.stated.iter().any(|fact| is_allowed(&fact.place)))
    {
        return CellOutcome::Agrees;
    }
    if is_other_memory(subject, question, heading, typed) {
        return CellOutcome::Unknown;
    }
    let (fact, key) = match (answer.stated.first(), exceeded) {
        (Some(first), _) if !is_right => {
            // A partition without a limit of its own may get one from a QoS that the spec lacks.
            let has_unknown_qos = subject.kind == EntryKind::Partition
                && subject.cluster.qos.is_empty()
                && subject.partition.is_some_and(|(_, partition)| partition.qos.is_some());
            if first.figure == CellFigure::Unlimited && has_unknown_qos {
                return CellOutcome::Unknown;
            }
            let mut values: Vec<String> = stated().map(|figure| figure.to_string()).collect();
            values.dedup();
            let fact = match &answer.overridden_by {
                Some(origin) => format!("the limit in effect is {}, from {origin}", first.figure),
                None => format!("the spec has {}", values.join(" or ")),
            };
            (fact, first.place.clone())
        }
        (_, Some(ceiling)) => {
            let holder = if is_limit { "its hardware allows" } else { "the whole cluster has" };
            (format!("{holder} only {}", ceiling.figure), ceiling.place.clone())
        }
        _ => return CellOutcome::Unknown,
    };
    let impossible = exceeded.is_some();
    CellOutcome::Differs(CellDifference { noun: question.noun(), fact, key, impossible })
}

/// Whether a cell may give installed memory where the spec has only the usable, or the reverse.
fn is_other_memory(
    subject: &Subject,
    question: &Question,
    heading: &ColumnHeading,
    typed: CellFigure,
) -> bool {
    let within = |usable: u64, installed: u64| {
        usable <= installed && u128::from(usable) * 100 >= u128::from(installed) * USABLE_PERCENT
    };
    let is_other = |node: &NodeType| match (node.memory, node.usable_memory) {
        (None, Some(usable)) => within(usable.bytes(), typed.size()),
        (Some(installed), None) => {
            subject.kind == EntryKind::Partition && within(typed.size(), installed.bytes())
        }
        _ => false,
    };
    *question == Question::Each(Topic::Memory)
        && heading.usable.is_none()
        && subject.nodes().any(|(_, node)| is_other(node))
}
