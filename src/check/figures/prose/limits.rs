//! Reads a figure as a limit or a default of a partition or QoS.

use spec::Scope;

use super::aside;
use super::bound::{self, BoundWords};
use super::context::{Doubt, Meaning, Reading, Spot};
use super::frame::{self, Frame};
use super::limited::{is_about_jobs, names_in_sentence, scope, subject};
use super::phrase::{Part, Phrase};
use super::quantity::{self, Counted};
use super::scope::Per;
use super::sentence::Sentence;
use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::value::Precision;
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun};

/// `None` if it is no limit, but may be a fact of the hardware.
pub fn read(spot: &Spot<'_>, counted: &Counted) -> Option<Reading> {
    use Quantity::Time;
    let counts_jobs = counted.quantity.counts_jobs();
    if !counted.quantity.can_be_limited() || (spot.figure.is_attribute && counted.quantity != Time)
    {
        return None;
    }
    let Spot { sentence, context, .. } = *spot;
    let own_names = names_in_sentence(spot);
    let words = bound::of_silent_job(spot, counted)
        .or_else(|| bound::stated(spot))
        .or_else(|| bound::implied(spot, counted, &own_names))?;
    let verb = verb_before(spot);
    // "Each node has a maximum of 240 GB" tells of the hardware.
    let is_of_nodes = || matches!(frame::of_part(sentence, spot.at, counted.per, spot.names), Frame::Stated(Some(owner)) if owner.is(Noun::Node));
    if (!words.is_strong || is_of_nodes())
        && verb == Some(Cue::Has)
        && counted.quantity != Time
        && !counts_jobs
        && !sentence.says(Cue::Permits)
    {
        return None;
    }
    let is_remark_on_queue = sentence
        .remarked_on(spot.at)
        .is_some_and(|it| it.words.iter().any(|word| spot.names.is_queue(word.text)));
    // "Each core can run up to 3 jobs."
    let is_of_part = counts_jobs
        && sentence.phrases().any(|(at, it)| {
            at < spot.at
                && it.determiner == Some(Cue::Each)
                && matches!(it.head, Some(Noun::Cpu | Noun::Core | Noun::Gpu | Noun::Node))
        });
    if is_of_part
        || (is_request(spot, verb) && !is_remark_on_queue)
        || is_extended(spot, words)
        || (own_names.is_empty()
            && (describes_script(spot, words) || aside::points_elsewhere(spot)))
        || (quantity::precision(spot) == Precision::Rough && !bound::is_refused_above(spot))
    {
        return Some(Reading::NoClaim);
    }
    let is_special = |it: &Sentence<'_>| {
        it.mentions(Noun::SpecialCase)
            || it.phrases().any(|(_, it)| it.is_described_as(Descriptor::Login))
    };
    if is_special(sentence)
        || (own_names.is_empty() && aside::is_for_some_jobs(spot))
        || context.lead_ins.first().is_some_and(|it| is_special(it))
        || counted.per == Some(Per::Other)
    {
        return Some(if words.is_strong {
            Reading::Unclear(Doubt::OtherScope)
        } else {
            Reading::NoClaim
        });
    }
    let subject = match subject(spot, counted, words, own_names) {
        Some(subject) => subject,
        None if words.is_strong && is_about_jobs(spot) => {
            return Some(Reading::Unclear(Doubt::NoQueue));
        }
        // A default is no fact of the hardware either.
        None if words.bound == Bound::Default => return Some(Reading::NoClaim),
        None => return None,
    };
    let scope = scope(spot, counted);
    let measure = Measure::new(counted.quantity, scope).with_bound(words.bound);
    let mut other_measures = vec![Measure::new(counted.quantity, scope)];
    // "In total" may be for a job, for a user or for all, and "by a user" need not be meant strictly.
    if sentence.says(Cue::Total)
        || (scope == Some(Scope::User) && !counts_jobs && counted.scope().is_none())
    {
        let scopes = [None, Some(Scope::User), Some(Scope::Account), Some(Scope::Total)];
        other_measures.extend(scopes.map(|scope| Measure { scope, ..measure }));
    }
    // "The default limit" is a default to some, and a maximum to others.
    if !words.is_strong || sentence.says(Cue::Default) {
        other_measures.push(measure.with_bound(Bound::Default));
    }
    if sentence.says(Cue::Default) && (sentence.says(Cue::Limit) || sentence.says(Cue::Max)) {
        other_measures.push(measure.with_bound(Bound::Max));
    }
    Some(Reading::Claim(Meaning { other_measures, ..Meaning::new(subject, measure) }))
}

fn verb_before(spot: &Spot<'_>) -> Option<Cue> {
    let mut cues = spot.sentence.before(spot.at).filter_map(|(_, part)| part.cue());
    cues.find(|cue| {
        matches!(
            cue,
            Cue::Has | Cue::Is | Cue::Does | Cue::Uses | Cue::Permits | Cue::Gets | Cue::ThereIs
        )
    })
}

/// Whether the figure may be a limit that was raised, unlike that of "the limit is 2 days, but it can
/// be extended".
fn is_extended(spot: &Spot<'_>, words: BoundWords) -> bool {
    tells_of_extension(spot.sentence) && (is_near_extension(spot) || !words.is_strong)
}

/// Whether a word such as "extended" stands before the figure, or after it in its clause.
pub fn is_near_extension(spot: &Spot<'_>) -> bool {
    let is_extension = |part: &Part<'_>| part.cue() == Some(Cue::Extension);
    spot.sentence.parts[..spot.at].iter().any(is_extension)
        || spot.sentence.clause_after(spot.at).any(|(_, part)| is_extension(part))
}

/// Whether the sentence tells how a limit can be raised. "An extended limit" is just a limit.
pub fn tells_of_extension(sentence: &Sentence<'_>) -> bool {
    let follows_article =
        |at: usize| at > 0 && matches!(sentence.cue(at - 1), Some(Cue::A | Cue::The));
    (0..sentence.parts.len())
        .any(|at| sentence.cue(at) == Some(Cue::Extension) && !follows_article(at))
}

/// Whether a limit that names no partition explains an option of a script, as "# max. 2 hours" does.
fn describes_script(spot: &Spot<'_>, words: BoundWords) -> bool {
    let Spot { sentence, context, at, .. } = *spot;
    if words.bound == Bound::Default
        || sentence.mentions(Noun::Partition)
        || sentence.mentions(Noun::Qos)
    {
        return false;
    }
    if context.is_comment {
        // "# 10 hours (max. 2 days)"
        let is_remark = words.is_strong
            && sentence.parts[..at].iter().any(|it| it.is_mark('(') || it.is_mark(';'));
        let tells_reader = sentence.says(Cue::Permits) && sentence.mentions(Noun::User);
        return !is_remark && !tells_reader;
    }
    let is_beside_option = matches!(sentence.parts[0], Part::Opaque)
        || matches!(sentence.parts[at + 1..], [Part::Mark('('), Part::Opaque, ..]);
    let is_example = |it: &Sentence<'_>| {
        it.says(Cue::Example) || it.phrase(0).is_some_and(Phrase::is_definite_job)
    };
    let is_in_example = context.near().any(is_example)
        || context.titles.first().is_some_and(|it| it.says(Cue::Example));
    let is_one_job = sentence.phrases().any(|(index, it)| index < at && it.is_definite_job());
    is_in_example || is_one_job || (is_beside_option && !sentence.says(Cue::Permits))
}

/// Whether the limit is one that an example sets itself: "this job asks for at most 1 hour".
fn is_request(spot: &Spot<'_>, verb: Option<Cue>) -> bool {
    let before = || spot.sentence.parts[..spot.at].iter().filter_map(Part::cue);
    let is_allowed = before().any(|cue| matches!(cue, Cue::Permits | Cue::Negation))
        || bound::is_refused_above(spot);
    // "Mind the maximum time of 2 days" takes it for granted.
    let is_named = matches!(
        spot.sentence.parts[..spot.at],
        [.., Part::Cue(Cue::The), Part::Cue(Cue::Max), Part::Phrase(_), Part::Cue(Cue::Of)]
    );
    let is_allowed = is_allowed || is_named || bound::is_called_the_limit(spot);
    let is_list_of_requests =
        verb.is_none() && spot.context.lead_ins.first().is_some_and(|it| it.says(Cue::Example));
    // "For example, the limit of `short` is 1 hour" is a fact all the same.
    let is_illustration = verb == Some(Cue::Is)
        && matches!(
            spot.sentence.parts[..],
            [Part::Cue(Cue::In), Part::Cue(Cue::Example), ..]
                | [Part::Cue(Cue::Example), Part::Mark(','), ..]
        );
    let is_one_job = spot.sentence.phrase(0).is_some_and(Phrase::is_definite_job)
        && !spot.sentence.says(Cue::Permits)
        && !spot.sentence.says(Cue::Gets)
        && !spot.sentence.says(Cue::Default);
    let is_example = is_one_job || (before().any(|cue| cue == Cue::Example) && !is_illustration);
    is_example
        || is_list_of_requests
        || (matches!(verb, Some(Cue::Does | Cue::Uses)) && !is_allowed)
}
