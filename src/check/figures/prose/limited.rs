//! Finds the jobs that a limit is for: those of a partition or QoS, of some nodes, or all.

use spec::Scope;

use super::bound::BoundWords;
use super::context::Spot;
use super::phrase::{Part, Phrase};
use super::quantity::Counted;
use super::scope::scope_of;
use super::sentence::Sentence;
use super::{node_words, queues};
use crate::check::figures::claim::{Bound, Quantity};
use crate::check::figures::referent::{QueueName, Referent};
use crate::check::figures::vocabulary::{Cue, Noun};

/// The names in the sentence. A figure in a remark on one name is about that one alone.
pub fn names_in_sentence(spot: &Spot<'_>) -> Vec<QueueName> {
    let mut all = queues::in_sentence(spot.sentence, spot.names);
    if let Some(open) = spot.sentence.open_at(spot.at)
        && all.iter().any(|(at, _)| at + 1 == open)
    {
        all.retain(|(at, _)| (open - 1..=spot.at).contains(at));
    }
    // "2 days in `batch` and 4 hours in `short`"
    let is_next = |at: &usize| {
        *at == spot.at + 2 && matches!(spot.sentence.cue(spot.at + 1), Some(Cue::In | Cue::On))
    };
    let is_in_row = spot.sentence.phrase(spot.at + 4).is_some_and(|it| it.figures.is_empty());
    if !is_in_row && all.iter().any(|(at, _)| is_next(at)) {
        all.retain(|(at, _)| {
            *at > spot.at
                && spot.sentence.parts[spot.at + 1..*at]
                    .iter()
                    .all(|it| it.phrase().is_none_or(|it| it.figures.is_empty()))
        });
    }
    // The nearest is named first, and so in a finding.
    all.sort_by_key(|(at, _)| at.abs_diff(spot.at));
    all.into_iter().map(|(_, name)| name).collect()
}

/// Whether the sentence starts with jobs, users or the limit itself, and not with a program.
pub fn is_about_jobs(spot: &Spot<'_>) -> bool {
    use Noun::{Account, Cluster, Core, Cpu, Gpu, Job, Memory, Node, Partition, Qos, Time, User};
    let first = spot
        .sentence
        .phrases()
        .map(|(_, phrase)| phrase)
        .find(|it| it.head.is_some() || it.words.iter().any(|word| word.term().is_none()));
    spot.sentence.cue(0) == Some(Cue::Pronoun)
        || first.is_none_or(|it| {
            matches!(
                it.head,
                Some(
                    Job | User
                        | Account
                        | Time
                        | Partition
                        | Qos
                        | Node
                        | Core
                        | Cpu
                        | Gpu
                        | Memory
                        | Cluster
                )
            ) || it.clusters().next().is_some()
                || it.words.iter().any(|word| spot.names.is_queue(word.text))
        })
}

pub fn subject(
    spot: &Spot<'_>,
    counted: &Counted,
    words: BoundWords,
    own_names: Vec<QueueName>,
) -> Option<Referent> {
    let Spot { sentence, context, names, .. } = *spot;
    let jobs = |names: Vec<QueueName>| {
        let phrases =
            context.lead_ins.iter().copied().chain([sentence]).flat_map(|it| it.phrases());
        let of_jobs = phrases.filter(|(_, it)| it.is(Noun::Job)).flat_map(|(_, it)| &it.words);
        Referent::Jobs { names, hints: of_jobs.map(|word| word.text.to_owned()).collect() }
    };
    if !own_names.is_empty() {
        return Some(jobs(own_names));
    }
    if let Some(row) = context.row {
        return matches!(row, Referent::Jobs { .. }).then(|| row.clone());
    }
    if !(is_about_jobs(spot)
        || (counted.quantity.counts_jobs() && counted.scope() == Some(Scope::User)))
        || !(words.is_strong || sentence.says(Cue::Permits) || context.is_in_list)
    {
        return None;
    }
    let names_in = |it: &Sentence<'_>| {
        let in_words =
            || queues::in_sentence(it, names).into_iter().map(|(_, name)| name).collect();
        let found = if it.is_label() { queues::in_title(it, names) } else { Vec::new() };
        Some(if found.is_empty() { in_words() } else { found })
            .filter(|names: &Vec<_>| !names.is_empty())
    };
    let refers_back = sentence.mentions(Noun::Partition) || sentence.mentions(Noun::Qos);
    let previous = context.previous.iter().copied().filter(|it| refers_back || it.is_label());
    let in_title = || {
        let mut titles = context.titles.iter().map(|title| queues::in_title(title, names));
        titles.find(|names| !names.is_empty())
    };
    let (near, mut found) =
        (context.near().chain(previous).find_map(names_in), in_title().unwrap_or_default());
    // An earlier sentence may only compare the partition of the heading with another.
    match near {
        Some(near) if context.lead_ins.is_empty() => found.extend(near),
        Some(near) => found = near,
        None => {}
    }
    let is_of_service = context.titles.first().is_some_and(|it| it.mentions(Noun::SpecialCase));
    if is_of_service && context.lead_ins.is_empty() {
        return None;
    }
    if !found.is_empty() {
        return Some(jobs(found));
    }
    if let Some(traits) = node_words::in_sentence(sentence, names).filter(|it| !it.is_empty())
        && sentence.says(Cue::Permits)
        && counted.scope() != Some(Scope::Node)
    {
        return Some(Referent::JobsOnNodes(traits));
    }
    is_for_all_jobs(spot, counted, words).then(|| jobs(Vec::new()))
}

/// Some limits are so plainly the scheduler's that they need no name.
fn is_for_all_jobs(spot: &Spot<'_>, counted: &Counted, words: BoundWords) -> bool {
    let Spot { sentence, context, .. } = *spot;
    let around = || std::iter::once(sentence).chain(context.lead_ins.first().copied());
    let phrases = || around().flat_map(Sentence::phrases).map(|(_, phrase)| phrase);
    let is_the_schedulers = match counted.quantity {
        Quantity::Time if words.bound == Bound::Default => phrases().any(|it| it.is(Noun::Time)),
        Quantity::Time => phrases().any(|it| {
            it.is_wall_time() || it.is(Noun::Job) || (it.is(Noun::Time) && it.is_option())
        }),
        Quantity::Memory if words.bound == Bound::Default => {
            matches!(counted.scope(), Some(Scope::Core | Scope::Cpu))
        }
        quantity => {
            quantity.counts_jobs() || matches!(scope(spot, counted), Some(Scope::Job | Scope::User))
        }
    };
    let is_allowed =
        words.is_strong || (sentence.says(Cue::Permits) && counted.quantity.counts_jobs());
    // "The job" is that of an example, and "viewer jobs" are some and not all.
    let is_some_job = |it: &Phrase<'_>| {
        (it.is_definite_job() && words.bound != Bound::Default)
            || (it.is(Noun::Job) && it.words.iter().any(|word| word.term().is_none()))
    };
    let mut above = context.near().chain(context.titles.iter().copied());
    is_allowed
        && is_the_schedulers
        && !sentence.says(Cue::Example)
        && !phrases().any(is_some_job)
        && !above.any(|it| it.mentions(Noun::SpecialCase))
}

/// The scope at the figure, or further on as in "16 nodes in use by any one user".
pub fn scope(spot: &Spot<'_>, counted: &Counted) -> Option<Scope> {
    let Spot { sentence, at, .. } = *spot;
    let is_same_clause = |(_, part): &(usize, &Part<'_>)| {
        !matches!(
            part,
            Part::Mark(',' | ';')
                | Part::Cue(Cue::Stop | Cue::Clause | Cue::Max | Cue::Limit | Cue::Min)
        )
    };
    let further = || {
        let mut clause = sentence.after(at).take_while(is_same_clause);
        clause.find_map(|(index, part)| {
            let follows_link = matches!(sentence.cue(index - 1), Some(Cue::In | Cue::On));
            let is_in_use = sentence.parts[at..index].iter().any(|it| it.cue() == Some(Cue::Uses));
            let phrase = part.phrase().filter(|_| follows_link)?;
            match phrase.head? {
                Noun::User | Noun::Account => scope_of(phrase),
                Noun::Qos | Noun::Partition if is_in_use => Some(Scope::Total),
                _ => None,
            }
        })
    };
    let of_subject = || {
        let (_, first) = sentence.phrases().next().filter(|(_, it)| {
            it.determiner == Some(Cue::Each)
                || (it.is_plural && sentence.cue(1) == Some(Cue::Has))
                || (!it.is_plural && sentence.cue(0) == Some(Cue::Negation))
        })?;
        scope_of(first).filter(|scope| matches!(scope, Scope::User | Scope::Account))
    };
    let scope =
        counted.scope().filter(|&it| it != Scope::Total).or_else(further).or_else(of_subject);
    scope.filter(|_| counted.quantity != Quantity::Time)
}
