//! The figure of a spec that a page's figure is compared with, whether or not the two agree.

use base::source::Span;
use spec::Spec;

use super::claim::Claim;
use super::judge::{self, Difference, Outcome, Question, Verdict};
use super::subject::Subject;

/// Says whether a span holds the place that is asked about.
pub type IsHere<'a> = dyn Fn(&Span) -> bool + 'a;

pub struct Counterpart {
    /// The figure in the page.
    pub typed: Span,
    /// Such as "time limit of partition `batch`".
    pub what: String,
    /// Such as "the spec has 2 days".
    pub fact: String,
    /// Where the spec says so.
    pub place: Span,
}

impl Counterpart {
    pub(super) fn of_difference(typed: &Span, subject: &str, it: &Difference, spec: &Spec) -> Self {
        let (what, place) = (format!("{} of {subject}", it.noun), spec.places.get(&it.key));
        Self { typed: typed.clone(), what, fact: it.fact.clone(), place }
    }

    /// `None` unless the spec states the figure.
    pub(super) fn of_question(
        typed: &Span,
        (subject, spec): (&Subject<'_>, &Spec),
        question: &Question,
        usable: Option<bool>,
    ) -> Option<Self> {
        let answer = subject.answer(question, usable);
        let first = answer.stated.first()?;
        let values = answer.stated.iter().map(|fact| fact.value.to_string());
        let values = Vec::from_iter(indexmap::IndexSet::<String>::from_iter(values)).join(" or ");
        let fact = match &answer.overridden_by {
            Some(origin) => format!("the limit in effect is {}, from {origin}", first.value),
            None => format!("the spec has {values}"),
        };
        let (what, place) = (format!("{} of {subject}", question.noun()), &first.place);
        Some(Self { typed: typed.clone(), what, fact, place: spec.places.get(place) })
    }

    /// That of the first meaning of a claim which is true of a subject.
    pub(super) fn of_agreeing(claim: &Claim, subject: &Subject<'_>, spec: &Spec) -> Option<Self> {
        let typed = judge::for_one_node(claim);
        std::iter::once(&claim.measure).chain(&claim.other_measures).find_map(|measure| {
            let agrees = |it: &_| {
                matches!(judge::compare(subject, it, measure, &typed), Some(Outcome::Agrees))
            };
            let question = judge::questions(subject.kind, measure).into_iter().find(agrees)?;
            Self::of_question(&claim.span, (subject, spec), &question, measure.usable)
        })
    }

    /// That of a claim which holds for a spec.
    pub(super) fn of_holding(claim: &Claim, spec: &Spec) -> Option<Self> {
        let candidates = claim.subject.candidates(&spec.cluster)?;
        let all = candidates.named.iter().chain(&candidates.bulk).chain(&candidates.tolerated);
        let all = all.filter(|_| matches!(judge::claim(claim, spec), Verdict::Holds));
        all.filter_map(|subject| Self::of_agreeing(claim, subject, spec)).next()
    }
}
