//! What a spec's answer would put in place of a wrong figure.

use spec::{NodeType, Side};

use super::answer::Answer;
use super::question::{Question, StorageKey};
use crate::check::figures::claim::Quantity;
use crate::check::figures::correction::{Correction, Nature};
use crate::check::figures::subject::Subject;
use crate::check::figures::value::{TypedValue, Value};

/// For a figure, or the upper end of a range. `None` unless the answer has just one.
pub fn of_value(
    subject: &Subject,
    question: &Question,
    typed: &TypedValue,
    answer: &Answer,
) -> Option<Correction> {
    let value = answer.only()?;
    let mut correction = Correction::new(*typed, value, nature(question), keys(subject, answer));
    correction.product = product(subject, question, value);
    correction.choose(&answer.figures());
    Some(correction)
}

/// For a range that should run from the smaller to the larger of two kinds of node.
pub fn of_two_kinds(subject: &Subject, typed: &TypedValue, answer: &Answer) -> Option<Correction> {
    let mut values = Vec::from_iter(answer.stated.iter().map(|fact| fact.value));
    values.sort_by_key(|value| value.size());
    values.dedup();
    let [low, high] = values[..] else { return None };
    let unless_typed =
        |right, value| Some(right).filter(|_| !TypedValue { value, ..*typed }.agrees_with(right));
    Some(Correction {
        value: unless_typed(high, typed.value),
        from: unless_typed(low, typed.from?),
        ..Correction::new(*typed, high, Nature::Given, keys(subject, answer))
    })
}

/// One correction for a range, from that of its lower end and that of its upper end, if it is wrong.
pub fn of_range(typed: &TypedValue, lower: Correction, upper: Option<Correction>) -> Correction {
    let mut both = upper.unwrap_or_else(|| Correction { value: None, ..lower.clone() });
    both.is_in_doubt |= lower.is_in_doubt;
    both.keys.extend(lower.keys);
    Correction { typed: *typed, from: lower.value, ..both }
}

fn keys(subject: &Subject, answer: &Answer) -> Vec<String> {
    // The limits of a partition are published with those of its own QoS, even if that is hidden.
    let own_qos = subject.partition.and_then(|(_, it)| subject.cluster.partition_qos(it));
    let own_qos = own_qos.map(|(name, _)| format!("qos.{name}."));
    let is_of_own_qos = |place: &str| own_qos.as_ref().is_some_and(|it| place.starts_with(it));
    let places = answer.stated.iter().map(|fact| fact.place.clone());
    places.filter(|place| !is_of_own_qos(place)).chain(subject.places()).collect()
}

fn nature(question: &Question) -> Nature {
    match question {
        Question::Limit(key) if key.side == Side::Min => Nature::Minimum,
        Question::Storage(StorageKey::Capacity) => Nature::Given,
        Question::Limit(_) | Question::Storage(_) | Question::ArrayTasks => Nature::Maximum,
        Question::Total(_)
        | Question::MemoryPerCore
        | Question::MemoryPerSocket
        | Question::Each(Quantity::PeakFlops) => Nature::Computed,
        _ => Nature::Given,
    }
}

/// The figure as so many sockets, disks, GPUs or nodes, with what each of them has.
fn product(subject: &Subject, question: &Question, value: Value) -> Option<(u64, Value)> {
    let in_each_node = |count: &dyn Fn(&NodeType) -> Option<u64>| {
        let mut counts = subject.nodes().map(|(_, node)| count(node));
        counts.next()?.filter(|first| counts.all(|it| it == Some(*first)))
    };
    let count = match question {
        Question::Each(Quantity::Cores | Quantity::Cpus) => in_each_node(&|node| node.sockets)?,
        Question::Each(Quantity::Disk) => in_each_node(&|node| match node.disks.as_deref()? {
            [only] => only.count.or(Some(1)),
            _ => None,
        })?,
        Question::Each(Quantity::GpuMemory) => {
            return Some((in_each_node(&|node| node.gpu_count(subject.cluster))?, value));
        }
        Question::Total(_) if subject.nodes().count() == 1 => subject.totals.nodes?,
        _ => return None,
    };
    let each = value.size().checked_div(count).filter(|each| each * count == value.size())?;
    Some((count, value.with_size(each)))
}
