//! Compares a figure with a spec. Tables, sentences and listings are all judged here.

mod answer;
mod compare;
mod correct;
mod question;

use base::diagnostic::{Diagnostic, Rule};
use base::source::Span;
pub use compare::{Difference, Outcome, compare};
pub use question::{Question, StorageKey, questions};
use spec::{Resource, Scope, Spec};

use super::claim::{Claim, Measure, Quantity};
use super::correction::MUCH_CLOSER;
use super::subject::Subject;
use super::value::{TypedValue, Value};

/// A figure in running text that is no limit, and is more than so many times off, is taken to be
/// about something else: a part of a node, say, or a capacity where the spec has only the quota.
const MOST_TIMES_OFF: f64 = 12.0;

/// What a spec makes of a claim.
#[derive(Debug)]
pub enum Verdict {
    /// It is right, and another value would have been reported.
    Holds,
    /// Holds what the spec has instead, and what messages call the subject.
    Fails(Difference, String),
    /// The spec lacks the figure, which this names.
    NotInSpec(String),
    /// It is so far from the spec's figure that it must be about something else.
    FarOff,
    /// The spec has nothing by the words that name the subject.
    UnknownSubject,
}

/// Judges a claim. It holds if any of its meanings is true of anything that it may be about.
pub fn claim(claim: &Claim, spec: &Spec) -> Verdict {
    let Some(candidates) = claim.subject.candidates(&spec.cluster) else {
        return Verdict::UnknownSubject;
    };
    let typed = for_one_node(claim);
    let mut outcomes: Vec<(&Subject, Outcome)> =
        candidates.named.iter().map(|it| (it, outcome(it, &claim.measure, &typed))).collect();
    if let (Some(bulk), [(_, Outcome::Unknown | Outcome::Possible)]) =
        (&candidates.bulk, &outcomes[..])
        && claim.measure.scope != Some(Scope::Total)
    {
        outcomes = vec![(bulk, outcome(bulk, &claim.measure, &typed))];
    }
    let is_judged = |(_, it): &(_, Outcome)| matches!(it, Outcome::Agrees | Outcome::Differs(_));
    if candidates.is_any_enough && outcomes.iter().any(is_judged) {
        outcomes.retain(is_judged);
    }
    let lacking =
        outcomes.iter().find(|(_, it)| matches!(it, Outcome::Unknown | Outcome::Possible));
    if let Some((subject, _)) = lacking {
        let noun = questions(subject.kind, &claim.measure).first().map(Question::noun);
        return Verdict::NotInSpec(format!("{} of {subject}", noun.as_deref().unwrap_or("figure")));
    }
    let fits = |subject: &Subject, measure| {
        matches!(outcome(subject, measure, &typed), Outcome::Agrees | Outcome::Possible)
    };
    let subjects = || candidates.named.iter().chain(&candidates.tolerated);
    let mut measures = std::iter::once(&claim.measure).chain(&claim.other_measures);
    let holds = measures.any(|measure| subjects().any(|subject| fits(subject, measure)));
    let mut outcomes = outcomes.into_iter();
    match outcomes.next() {
        Some((_, Outcome::Differs(difference)))
            if !holds && is_far_off(&difference, &claim.measure) =>
        {
            Verdict::FarOff
        }
        Some((subject, Outcome::Differs(mut difference))) if !holds => {
            for (_, other) in outcomes {
                if let Outcome::Differs(other) = other {
                    difference.allow_for_subject(&other);
                }
            }
            allow_for_words(&mut difference, claim, subject);
            Verdict::Fails(difference, subject.to_string())
        }
        Some(_) => Verdict::Holds,
        None => Verdict::UnknownSubject,
    }
}

/// Fits the correction to what else the words of a claim may mean, and to the nodes that it sums up.
fn allow_for_words(difference: &mut Difference, claim: &Claim, subject: &Subject) {
    let (own, typed) = (claim.measure, for_one_node(claim));
    for measure in &claim.other_measures {
        // The same thing in another scope is a likely meaning, and anything else a far-fetched one.
        let is_likely = (measure.quantity, measure.bound) == (own.quantity, own.bound);
        if let Outcome::Differs(other) = outcome(subject, measure, &typed)
            && (is_likely || other.times_off * MUCH_CLOSER <= difference.times_off)
        {
            difference.allow_for_meaning(&other);
        }
    }
    if claim.nodes > 1 {
        let each = difference.correction.take();
        difference.correction =
            each.and_then(|it| it.for_nodes(claim.nodes, claim.value)).map(Box::new);
    }
}

fn is_far_off(difference: &Difference, measure: &Measure) -> bool {
    // TB for GB is a slip that authors make.
    let has_wrong_prefix =
        measure.quantity != Quantity::Size && (990.0..1030.0).contains(&difference.times_off);
    // Any part of a cluster may be counted, so no number of nodes is far off.
    let has_scale = measure.bound.is_none() && measure.quantity != Quantity::Nodes;
    has_scale && difference.times_off > MOST_TIMES_OFF && !has_wrong_prefix
}

/// The claim's value, divided by the number of nodes that it is for. What does not divide is wrong
/// in any case.
pub fn for_one_node(claim: &Claim) -> TypedValue {
    match claim.value.value {
        Value::Count(count) if claim.nodes > 1 && count.is_multiple_of(claim.nodes) => {
            TypedValue { value: Value::Count(count / claim.nodes), ..claim.value }
        }
        _ => claim.value,
    }
}

/// Tries each figure of the spec that a measure may stand for, and gives the one that fits best.
pub fn outcome(subject: &Subject, measure: &Measure, typed: &TypedValue) -> Outcome {
    let (mut differences, mut is_possible) = (Vec::new(), false);
    for question in questions(subject.kind, measure) {
        match compare(subject, &question, measure, typed) {
            Some(Outcome::Agrees) => return Outcome::Agrees,
            Some(Outcome::Possible) => is_possible = true,
            Some(Outcome::Differs(_)) if is_unlikely(&question, measure) => {}
            Some(Outcome::Differs(difference)) => differences.push(difference),
            Some(Outcome::Unknown) | None => {}
        }
    }
    differences.sort_by(|a, b| a.times_off.total_cmp(&b.times_off));
    let nearest = differences.into_iter().reduce(|mut nearest, other| {
        nearest.allow_for_meaning(&other);
        nearest
    });
    match nearest {
        Some(_) if is_possible => Outcome::Agrees,
        None if is_possible => Outcome::Possible,

        Some(difference) => Outcome::Differs(difference),
        None => Outcome::Unknown,
    }
}

/// Whether the words would have said so, had they meant this: "at most 4 nodes" is seldom a limit
/// on all the jobs of a user.
fn is_unlikely(question: &Question, measure: &Measure) -> bool {
    let Question::Limit(key) = question else { return false };
    let counts_jobs = matches!(key.resource, Resource::RunningJobs | Resource::SubmittedJobs);
    key.scope == Scope::User && measure.scope.is_none() && !counts_jobs
}

/// The finding for a figure that the spec contradicts. `teller` is what gives it, such as "table".
pub fn mismatch(
    rule: &'static Rule,
    teller: &str,
    (typed, span): (&str, &Span),
    subject: &str,
    Difference { noun, fact, key, .. }: &Difference,
    spec: &Spec,
) -> Diagnostic {
    let typed = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    let message = format!("this {teller} gives `{typed}` as the {noun} of {subject}, but {fact}");
    Diagnostic::new(rule, span.clone(), message)
        .help("correct the one that is wrong; a component or a `{{ cluster.… }}` value prints the spec's figure")
        .related(spec.places.get(key), "the spec")
}
