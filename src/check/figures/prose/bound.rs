//! The words that make a figure a maximum, a minimum or a default.

use spec::Scope;

use super::context::Spot;
use super::phrase::Part;
use super::quantity::Counted;
use super::queues;
use super::sentence::Sentence;
use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::referent::QueueName;
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun};

/// The words that make a figure a limit.
#[derive(Clone, Copy, Debug)]
pub struct BoundWords {
    pub bound: Bound,
    /// "Maximum" or "limit" is a limit wherever it stands. "Up to" is one only if it is allowed.
    pub is_strong: bool,
}

fn bound_of(cue: Cue) -> Option<BoundWords> {
    let (bound, is_strong) = match cue {
        Cue::Max => (Bound::Max, true),
        Cue::Limit => (Bound::Limit, true),
        Cue::UpTo | Cue::OrFewer => (Bound::Max, false),
        Cue::Min => (Bound::Min, true),
        Cue::Default => (Bound::Default, true),
        _ => return None,
    };
    Some(BoundWords { bound, is_strong })
}

/// The bound that follows a figure, comes before it, or ends the sentence that introduces its list.
pub fn stated(spot: &Spot<'_>) -> Option<BoundWords> {
    let Spot { sentence, at, .. } = *spot;
    let following = || {
        // "4 GB per core by default"
        let has_scope =
            matches!(sentence.parts.get(at + 1), Some(Part::Cue(Cue::Per) | Part::Mark('/')));
        let at = if has_scope { at + 2 } else { at };
        let cue = sentence.cue(at + 1).filter(|cue| *cue != Cue::UpTo)?;
        // In "4 nodes maximum 2 days", it may as well belong to what follows.
        bound_of(cue).filter(|_| sentence.phrase(at + 2).is_none_or(|it| it.figures.is_empty()))
    };
    let has_verb = sentence
        .parts
        .iter()
        .any(|part| matches!(part.cue(), Some(Cue::Has | Cue::Is | Cue::Does | Cue::Uses)));
    let is_available = sentence.phrases().any(|(_, it)| it.is_described_as(Descriptor::Available));
    let of_list = || {
        let lead_in = spot.context.lead_ins.first().filter(|_| !has_verb && !is_available)?;
        lead_in.before(lead_in.parts.len()).take(4).find_map(|(_, part)| bound_of(part.cue()?))
    };
    let of_threshold =
        || is_refused_above(spot).then_some(BoundWords { bound: Bound::Max, is_strong: true });
    of_threshold().or_else(following).or_else(|| bound_before(sentence, at)).or_else(of_list)
}

/// "A user cannot have more than 8 jobs", "jobs longer than 2 days are rejected".
pub fn is_refused_above(spot: &Spot<'_>) -> bool {
    let Spot { sentence, at, .. } = *spot;
    let before = || sentence.clause_before(at).filter_map(|(_, part)| part.cue());
    let is_forbidden =
        before().any(|cue| cue == Cue::Negation) && before().any(|cue| cue == Cue::Permits);
    at > 0
        && sentence.cue(at - 1) == Some(Cue::Above)
        && (is_forbidden || sentence.after(at).any(|(_, it)| it.cue() == Some(Cue::Refused)))
}

/// "The cluster has over 17,000 cores", but not "no more than 17,000".
pub fn is_total_above(spot: &Spot<'_>, measure: &Measure) -> bool {
    let Spot { sentence, at, .. } = *spot;
    at > 0
        && sentence.cue(at - 1) == Some(Cue::Above)
        && measure.bound.is_none()
        && matches!(measure.scope, None | Some(spec::Scope::Total))
        && !sentence.clause_before(at).any(|(_, part)| part.cue() == Some(Cue::Negation))
}

/// "The 24 hour limit"
pub fn is_called_the_limit(spot: &Spot<'_>) -> bool {
    spot.phrase.determiner == Some(Cue::The) && spot.sentence.cue(spot.at + 1) == Some(Cue::Limit)
}

/// "If you give no time, the job gets one hour."
pub fn of_silent_job(spot: &Spot<'_>, counted: &Counted) -> Option<BoundWords> {
    let noun = match counted.quantity {
        Quantity::Time => Noun::Time,
        Quantity::Memory => Noun::Memory,
        _ => return None,
    };
    let cues = || spot.sentence.parts[..spot.at].iter().filter_map(Part::cue);
    let is_in_later_clause =
        spot.sentence.before(spot.at).any(|(_, it)| it.is_mark(',') || it.is_mark(':'));
    let is_default = spot.sentence.cue(0) == Some(Cue::Supposes)
        && !spot.sentence.says(Cue::Example)
        && cues().take(3).any(|cue| cue == Cue::Negation)
        && is_in_later_clause
        && spot.sentence.mentions(noun);
    is_default.then_some(BoundWords { bound: Bound::Default, is_strong: true })
}

fn bound_before(sentence: &Sentence<'_>, at: usize) -> Option<BoundWords> {
    // "The maximum that you can ask for is 4" reaches further back than "up to 4".
    let is_value =
        matches!(sentence.just_before(at), Some((_, Part::Cue(Cue::Is) | Part::Mark(':'))));
    let (mut is_next_in_row, mut is_direct) = (false, true);
    for (index, part) in sentence.before(at) {
        match part {
            Part::Cue(cue) if bound_of(*cue).is_some() => {
                // "The default time limit"
                let is_default = matches!(&sentence.parts[..index], [.., Part::Cue(Cue::Default), Part::Phrase(time)] if time.is(Noun::Time));
                let cue = if is_default { Cue::Default } else { *cue };
                return bound_of(cue).filter(|words| words.is_strong || is_direct);
            }
            Part::Cue(Cue::And) | Part::Mark(',') => is_next_in_row = true,
            // "At most 16 nodes and 8 jobs" bounds both.
            Part::Phrase(phrase) if !phrase.figures.is_empty() && !is_next_in_row => return None,
            Part::Phrase(phrase) if !phrase.figures.is_empty() => {
                (is_next_in_row, is_direct) = (false, true)
            }
            Part::Phrase(_) => is_direct = false,
            Part::Cue(
                Cue::Does
                | Cue::Uses
                | Cue::Permits
                | Cue::Stop
                | Cue::Clause
                | Cue::With
                | Cue::Has,
            ) if !is_value => {
                return None;
            }
            Part::Cue(Cue::Is) if is_next_in_row => return None,
            Part::Mark(';')
            | Part::Cue(Cue::Contrast | Cue::Supposes | Cue::Roughly | Cue::Above) => {
                return None;
            }
            _ => {}
        }
    }
    None
}

/// A figure is a limit without a word for it in "`short` allows 2 hours", "`large` (20–200 nodes)"
/// and "`short`: 2 hours".
pub fn implied(spot: &Spot<'_>, counted: &Counted, names: &[QueueName]) -> Option<BoundWords> {
    let Spot { sentence, at, .. } = *spot;
    let is_range = spot.figure.amount.typed.from.is_some();
    let is_time = counted.quantity == Quantity::Time;
    let queue_at =
        |index: usize| queues::in_sentence(sentence, spot.names).iter().any(|(at, _)| *at == index);
    if counted.scope() == Some(Scope::Gpu) && sentence.says(Cue::Gets) {
        return Some(BoundWords { bound: Bound::Default, is_strong: true });
    }
    let is_implied = match sentence.just_before(at) {
        Some((_, Part::Cue(Cue::Permits))) => is_time || is_range,
        Some((index, Part::Mark('(' | ':'))) => {
            (is_time || is_range) && index > 0 && queue_at(index - 1)
        }
        Some((_, Part::Cue(Cue::Of | Cue::Is))) if is_time => {
            sentence.mentions(Noun::Time) && !sentence.tells_of_use()
        }
        _ => {
            is_range
                && (sentence.says(Cue::Permits)
                    || (sentence.mentions(Noun::Job) && !sentence.tells_of_use()))
        }
    };
    (is_implied && !names.is_empty()).then_some(BoundWords { bound: Bound::Max, is_strong: false })
}
