//! Compares one typed value with the spec's answer to one question.

use spec::{EntryKind, LimitKey, NodeType, Resource, Scope, Side};

use super::answer::Answer;
use super::correct;
use super::question::Question;
use crate::check::figures::claim::{Measure, Quantity};
use crate::check::figures::correction::Correction;
use crate::check::figures::subject::Subject;
use crate::check::figures::value::{Precision, TypedValue, Value};

/// Usable memory is at least this many hundredths of the installed.
const USABLE_PERCENT: u128 = 85;
/// A rounded limit may be off by this many hundredths. More would mislead.
const LIMIT_PERCENT: u64 = 5;
/// How many times off a spec's rounded amount of memory may be.
const MOST_ROUNDING: f64 = 1.02;
/// A page does not mean a figure that is this many times further from its own than another is.
const MUCH_FURTHER: f64 = 2.5;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// The value is right, and another would differ.
    Agrees,
    /// The value fits what the spec has, but the spec lacks the figure itself, so others would too.
    Possible,
    Differs(Difference),
    /// The spec does not say.
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// What the page gives. It follows "the" in the message.
    pub noun: String,
    /// What the spec has instead. It follows "but" in the message.
    pub fact: String,
    /// The dotted key of that fact.
    pub key: String,
    /// The value is above what the hardware has, however it is meant.
    pub impossible: bool,
    /// How many times too large or too small the value is.
    pub times_off: f64,
    /// What the page should give, unless the spec leaves a choice.
    pub correction: Option<Box<Correction>>,
}

impl Difference {
    /// A difference that has no size, as one between two paths has none.
    pub fn new(noun: String, fact: String, key: String) -> Self {
        Self { noun, fact, key, impossible: false, times_off: 1.0, correction: None }
    }

    /// Drops the correction unless it also suits something else that the page may be about.
    pub fn allow_for_subject(&mut self, other: &Self) {
        let suits =
            |own: &Correction| other.correction.as_ref().is_some_and(|it| it.asks_the_same_as(own));
        self.correction.take_if(|own| !suits(own));
    }

    /// The same for another figure that the words may mean, unless that is far less like the page's.
    pub fn allow_for_meaning(&mut self, other: &Self) {
        let is_only_ceiling = other.impossible && other.correction.is_none();
        if other.times_off < self.times_off * MUCH_FURTHER && !is_only_ceiling {
            self.allow_for_subject(other);
        }
    }
}

/// `None` if such a value is no answer to this question, as a range is none to a total.
pub fn compare(
    subject: &Subject,
    question: &Question,
    measure: &Measure,
    typed: &TypedValue,
) -> Option<Outcome> {
    let typed = typed.as_answer_in(question.dimension())?;
    let takes_unlimited = matches!(question, Question::Limit(_) | Question::Storage(_));
    if typed.value == Value::Unlimited && !takes_unlimited {
        return None;
    }
    let answer = subject.answer(question, measure.usable);
    let upper = with_answer(subject, question, measure, &typed, &answer);
    // The lower end of a range is the minimum of a limit, or the figure of the smallest node type.
    let Some(from) = typed.from else { return Some(upper) };
    let low = TypedValue { value: from, ..typed };
    let lower = match question {
        Question::Limit(key) if key.side == Side::Max && key.scope == Scope::Job => {
            let question = Question::Limit(key.with_side(Side::Min));
            with_answer(subject, &question, measure, &low, &subject.answer(&question, None))
        }
        Question::Limit(key) if key.side == Side::Max => Outcome::Unknown,
        Question::Each(_) | Question::CoresPerSocket if answer.stated.len() > 1 => {
            with_answer(subject, question, measure, &low, &answer)
        }
        _ => return None,
    };
    let of_end = |end: &Difference| end.correction.as_deref().cloned();
    let correction = match (&lower, &upper) {
        _ if !matches!(question, Question::Limit(_)) => {
            correct::of_two_kinds(subject, &typed, &answer)
        }
        (Outcome::Differs(lower), Outcome::Differs(upper)) => {
            let ends = of_end(lower).zip(of_end(upper));
            ends.map(|(lower, upper)| correct::of_range(&typed, lower, Some(upper)))
        }
        (Outcome::Differs(lower), _) => of_end(lower).map(|it| correct::of_range(&typed, it, None)),
        (_, Outcome::Differs(upper)) => of_end(upper),
        _ => None,
    };
    Some(match (lower, upper) {
        (_, Outcome::Differs(wrong)) | (Outcome::Differs(wrong), _) => {
            Outcome::Differs(Difference { correction: correction.map(Box::new), ..wrong })
        }
        (Outcome::Agrees, Outcome::Unknown) => Outcome::Possible,
        (_, upper) => upper,
    })
}

fn with_answer(
    subject: &Subject,
    question: &Question,
    measure: &Measure,
    typed: &TypedValue,
    answer: &Answer,
) -> Outcome {
    let is_limit = matches!(question, Question::Limit(_));
    let size = typed.value.size();
    let is_near = |actual: Value| {
        typed.precision != Precision::Exact
            || size.abs_diff(actual.size()) <= actual.size() / 100 * LIMIT_PERCENT
    };
    // A page may give more digits than the spec does.
    let is_rounded_in_spec = |actual: Value| {
        matches!(actual, Value::Memory(_))
            && !is_limit
            && actual.agrees_with(typed.value)
            && actual.ratio_to(typed.value) < MOST_ROUNDING
    };
    let agrees = |actual: Value| {
        (typed.agrees_with(actual) || is_rounded_in_spec(actual)) && (!is_limit || is_near(actual))
    };
    let stated = || answer.stated.iter().map(|fact| fact.value);
    // Some count queued jobs without the running ones.
    let waiting = || {
        let (Question::Limit(key), Quantity::QueuedJobs) = (question, measure.quantity) else {
            return None;
        };
        let running = Question::Limit(LimitKey { resource: Resource::RunningJobs, ..key.clone() });
        let running = subject.answer(&running, None).stated.first()?.value.size();
        Some(Value::Count(stated().next()?.size().checked_sub(running)?))
    };
    let is_right = stated().chain(answer.tolerated.iter().copied()).chain(waiting()).any(agrees);
    let exceeded = answer.ceiling.as_ref().filter(|ceiling| {
        typed.value != Value::Unlimited && size > ceiling.value.size() && !agrees(ceiling.value)
    });
    // A limit may lie above the hardware. A size may not, unless the spec allows for that itself.
    let is_allowed = |place: &str| subject.cluster.allow.iter().any(|allow| allow.covers(place));
    if is_right
        && (is_limit
            || exceeded.is_none()
            || answer.stated.iter().any(|fact| is_allowed(&fact.place)))
    {
        return if answer.stated.is_empty() { Outcome::Possible } else { Outcome::Agrees };
    }
    if is_other_memory(subject, question, measure, typed.value) {
        return Outcome::Unknown;
    }
    let (fact, spec_fact) = match (answer.stated.first(), exceeded) {
        (Some(first), _) if !is_right => {
            // A partition without a limit of its own may get one from a QoS that the spec lacks.
            let has_unknown_qos = subject.kind == EntryKind::Partition
                && subject.cluster.qos.is_empty()
                && subject.partition.is_some_and(|(_, partition)| partition.qos.is_some());
            if first.value == Value::Unlimited && has_unknown_qos {
                return Outcome::Unknown;
            }
            let mut values: Vec<String> = stated().map(|value| value.to_string()).collect();
            let mut seen = rustc_hash::FxHashSet::default();
            values.retain(|value| seen.insert(value.clone()));
            let fact = match &answer.overridden_by {
                Some(origin) => format!("the limit in effect is {}, from {origin}", first.value),
                None => format!("the spec has {}", values.join(" or ")),
            };
            (fact, first)
        }
        (_, Some(ceiling)) => {
            let holder = if is_limit { "its hardware allows" } else { "the whole cluster has" };
            (format!("{holder} only {}", ceiling.value), ceiling)
        }
        _ => return Outcome::Unknown,
    };
    let ratios = stated().chain([spec_fact.value]).map(|actual| typed.value.ratio_to(actual));
    Outcome::Differs(Difference {
        impossible: exceeded.is_some(),
        times_off: ratios.fold(f64::INFINITY, f64::min),
        correction: correct::of_value(subject, question, typed, answer)
            .filter(|_| !is_right)
            .map(Box::new),
        ..Difference::new(question.noun(), fact, spec_fact.place.clone())
    })
}

/// Whether a value may be installed memory where the spec has only the usable, or the reverse.
fn is_other_memory(
    subject: &Subject,
    question: &Question,
    measure: &Measure,
    typed: Value,
) -> bool {
    let within = |usable: u64, installed: u64| {
        usable <= installed && u128::from(usable) * 100 >= u128::from(installed) * USABLE_PERCENT
    };
    // A table of node types gives what is installed. Anything else may give what jobs get.
    let may_be_usable = subject.kind == EntryKind::Partition || subject.is_loosely_named;
    let is_other = |node: &NodeType| {
        let shares = match question {
            Question::MemoryPerCore => {
                vec![node.cores(subject.cluster), node.cpus(subject.cluster)]
            }
            _ => vec![Some(1)],
        };
        shares.into_iter().flatten().any(|shares| {
            let typed = typed.size().saturating_mul(shares);
            match (node.memory, node.usable_memory) {
                (None, Some(usable)) => within(usable.bytes(), typed),
                (Some(installed), None) => may_be_usable && within(typed, installed.bytes()),
                _ => false,
            }
        })
    };
    matches!(question, Question::Each(Quantity::Memory) | Question::MemoryPerCore)
        && measure.usable.is_none()
        && subject.nodes().any(|(_, node)| is_other(node))
}
