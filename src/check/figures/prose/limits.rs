//! Reads a figure as a limit or a default of a partition or QoS.

use spec::Scope;

use super::context::{Doubt, Meaning, Reading, Spot};
use super::phrase::{Part, Phrase};
use super::quantity::{self, Counted, Per};
use super::sentence::Sentence;
use super::{node_words, queues};
use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::referent::{QueueName, Referent};
use crate::check::figures::value::Precision;
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun};

/// The words that make a figure a limit.
#[derive(Clone, Copy, Debug)]
pub struct BoundWords {
    pub bound: Bound,
    /// "Maximum" or "limit" is a limit wherever it stands. "Up to" is one only if it is allowed.
    pub is_strong: bool,
}

/// `None` if it is no limit, but may be a fact of the hardware.
pub fn read(spot: &Spot<'_>, counted: &Counted) -> Option<Reading> {
    use Quantity::{
        Cores, Cpus, Gpus, Jobs, Memory, Nodes, QueuedJobs, RunningJobs, SubmittedJobs, Time,
    };
    let counts_jobs = matches!(counted.quantity, Jobs | RunningJobs | QueuedJobs | SubmittedJobs);
    let is_limited =
        counts_jobs || matches!(counted.quantity, Time | Nodes | Cores | Cpus | Gpus | Memory);
    if !is_limited || (spot.figure.is_attribute && counted.quantity != Time) {
        return None;
    }
    let Spot { sentence, context, .. } = *spot;
    let own_names = names_in_sentence(spot);
    let words = bound(spot).or_else(|| implied_bound(spot, counted, &own_names))?;
    let verb = verb_before(spot);
    if !words.is_strong
        && verb == Some(Cue::Has)
        && counted.quantity != Time
        && !counts_jobs
        && !sentence.says(Cue::Permits)
    {
        return None;
    }
    if is_request(spot, verb)
        || tells_of_extension(sentence)
        || quantity::precision(spot) == Precision::Rough
    {
        return Some(Reading::NoClaim);
    }
    let is_special = |it: &Sentence<'_>| {
        it.mentions(Noun::SpecialCase)
            || it.phrases().any(|(_, it)| it.is_described_as(Descriptor::Login))
    };
    if is_special(sentence)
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
    if !words.is_strong {
        other_measures.push(measure.with_bound(Bound::Default));
    }
    Some(Reading::Claim(Meaning { other_measures, ..Meaning::new(subject, measure) }))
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
pub fn bound(spot: &Spot<'_>) -> Option<BoundWords> {
    let Spot { sentence, at, .. } = *spot;
    let following = || {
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
        lead_in.parts.iter().rev().take(4).find_map(|part| bound_of(part.cue()?))
    };
    following().or_else(|| bound_before(sentence, at)).or_else(of_list)
}

fn bound_before(sentence: &Sentence<'_>, at: usize) -> Option<BoundWords> {
    // "The maximum that you can ask for is 4" reaches further back than "up to 4".
    let is_value =
        matches!(sentence.just_before(at), Some((_, Part::Cue(Cue::Is) | Part::Mark(':'))));
    let (mut is_next_in_row, mut is_direct) = (false, true);
    for (_, part) in sentence.before(at) {
        match part {
            Part::Cue(cue) if bound_of(*cue).is_some() => {
                return bound_of(*cue).filter(|words| words.is_strong || is_direct);
            }
            Part::Cue(Cue::And) | Part::Mark(',') => is_next_in_row = true,
            // "At most 16 nodes and 8 jobs" bounds both.
            Part::Phrase(phrase) if !phrase.figures.is_empty() && !is_next_in_row => return None,
            Part::Phrase(phrase) if !phrase.figures.is_empty() => {
                (is_next_in_row, is_direct) = (false, true)
            }
            Part::Phrase(_) => is_direct = false,
            Part::Cue(Cue::Does | Cue::Uses | Cue::Permits | Cue::Stop | Cue::Clause | Cue::With | Cue::Has)
                if !is_value =>
            {
                return None;
            }
            Part::Cue(Cue::Is) if is_next_in_row => return None,
            Part::Mark(';') | Part::Cue(Cue::Contrast | Cue::Supposes | Cue::Roughly) => {
                return None;
            }
            _ => {}
        }
    }
    None
}

/// A figure is a limit without a word for it in "`short` allows 2 hours", "`large` (20–200 nodes)"
/// and "`short`: 2 hours".
fn implied_bound(spot: &Spot<'_>, counted: &Counted, names: &[QueueName]) -> Option<BoundWords> {
    let Spot { sentence, at, .. } = *spot;
    let is_range = spot.figure.amount.typed.from.is_some();
    let is_time = counted.quantity == Quantity::Time;
    let queue_at =
        |index: usize| queues::in_sentence(sentence, spot.names).iter().any(|(at, _)| *at == index);
    let is_implied = match sentence.just_before(at) {
        Some((_, Part::Cue(Cue::Permits))) => is_time || is_range,
        Some((index, Part::Mark('(' | ':'))) => {
            (is_time || is_range) && index > 0 && queue_at(index - 1)
        }
        Some((_, Part::Cue(Cue::Of | Cue::Is))) if is_time => {
            sentence.mentions(Noun::Time) && !sentence.tells_of_use()
        }
        _ => is_range && sentence.says(Cue::Permits),
    };
    (is_implied && !names.is_empty()).then_some(BoundWords { bound: Bound::Max, is_strong: false })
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

/// Whether the sentence tells how a limit can be raised. "An extended limit" is just a limit.
pub fn tells_of_extension(sentence: &Sentence<'_>) -> bool {
    let follows_article =
        |at: usize| at > 0 && matches!(sentence.cue(at - 1), Some(Cue::A | Cue::The));
    (0..sentence.parts.len())
        .any(|at| sentence.cue(at) == Some(Cue::Extension) && !follows_article(at))
}

/// Whether the limit is one that an example sets itself: "this job asks for at most 1 hour".
fn is_request(spot: &Spot<'_>, verb: Option<Cue>) -> bool {
    let before = || spot.sentence.parts[..spot.at].iter().filter_map(Part::cue);
    let is_allowed = before().any(|cue| matches!(cue, Cue::Permits | Cue::Negation));
    let is_list_of_requests =
        verb.is_none() && spot.context.lead_ins.first().is_some_and(|it| it.says(Cue::Example));
    let is_example = before().any(|cue| cue == Cue::Example) && verb != Some(Cue::Is);
    is_example
        || is_list_of_requests
        || (matches!(verb, Some(Cue::Does | Cue::Uses)) && !is_allowed)
}

/// The names in the sentence. A figure in a remark on one name is about that one alone.
fn names_in_sentence(spot: &Spot<'_>) -> Vec<QueueName> {
    let mut all = queues::in_sentence(spot.sentence, spot.names);
    let open = spot.sentence.before(spot.at).find(|(_, part)| part.is_mark('('));
    if let Some((open, _)) = open
        && all.iter().any(|(at, _)| at + 1 == open)
    {
        all.retain(|(at, _)| (open - 1..=spot.at).contains(at));
    }
    // The nearest is named first, and so in a finding.
    all.sort_by_key(|(at, _)| at.abs_diff(spot.at));
    all.into_iter().map(|(_, name)| name).collect()
}

/// Whether the sentence starts with jobs, users or the limit itself, and not with a program.
fn is_about_jobs(spot: &Spot<'_>) -> bool {
    use Noun::{Account, Cluster, Core, Cpu, Gpu, Job, Memory, Node, Partition, Qos, Time, User};
    let first = spot
        .sentence
        .phrases()
        .map(|(_, phrase)| phrase)
        .find(|it| it.head.is_some() || it.words.iter().any(|word| word.term().is_none()));
    first.is_none_or(|it| {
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
    })
}

fn subject(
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
    if !is_about_jobs(spot)
        || !(words.is_strong || sentence.says(Cue::Permits) || context.is_in_list)
    {
        return None;
    }
    let names_in = |it: &Sentence<'_>| {
        let found = queues::in_sentence(it, names).into_iter().map(|(_, name)| name);
        Some(found.collect::<Vec<_>>()).filter(|names| !names.is_empty())
    };
    let refers_back = sentence.mentions(Noun::Partition) || sentence.mentions(Noun::Qos);
    let previous = context.previous.iter().copied().filter(|_| refers_back);
    let in_title = || {
        let mut titles = context.titles.iter().map(|title| queues::in_title(title, names));
        titles.find(|names| !names.is_empty())
    };
    if let Some(found) = context.near().chain(previous).find_map(names_in).or_else(in_title) {
        return Some(jobs(found));
    }
    if let Some(traits) = node_words::in_sentence(sentence, names).filter(|it| !it.is_empty())
        && sentence.says(Cue::Permits)
        && counted.scope() != Some(Scope::Node)
    {
        return Some(Referent::JobsOnNodes(traits));
    }
    // Some limits are so plainly the scheduler's that they need no name.
    let is_walltime = counted.quantity == Quantity::Time
        && sentence.mentions(Noun::Time)
        && sentence.mentions(Noun::Job);
    let is_plain =
        |it: &Phrase<'_>| !it.is(Noun::Job) || it.words.iter().all(|word| word.term().is_some());
    (words.is_strong && is_walltime && sentence.phrases().all(|(_, it)| is_plain(it)))
        .then(|| jobs(Vec::new()))
}

/// The scope at the figure, or further on as in "16 nodes in use by any one user".
fn scope(spot: &Spot<'_>, counted: &Counted) -> Option<Scope> {
    let Spot { sentence, at, .. } = *spot;
    let is_same_clause = |(_, part): &(usize, &Part<'_>)| {
        !matches!(
            part,
            Part::Mark(',' | ';') | Part::Cue(Cue::Stop | Cue::Clause | Cue::Max | Cue::Limit | Cue::Min)
        )
    };
    let further = || {
        let mut clause = sentence.after(at).take_while(is_same_clause);
        clause.find_map(|(index, part)| {
            let follows_link = matches!(sentence.cue(index - 1), Some(Cue::In | Cue::On));
            let is_in_use = sentence.parts[at..index].iter().any(|it| it.cue() == Some(Cue::Uses));
            let phrase = part.phrase().filter(|_| follows_link)?;
            match phrase.head? {
                Noun::User | Noun::Account => quantity::scope_of(phrase),
                Noun::Qos | Noun::Partition if is_in_use => Some(Scope::Total),
                _ => None,
            }
        })
    };
    let of_subject = || {
        let (_, first) =
            sentence.phrases().next().filter(|(_, it)| it.determiner == Some(Cue::Each))?;
        quantity::scope_of(first).filter(|scope| matches!(scope, Scope::User | Scope::Account))
    };
    let scope =
        counted.scope().filter(|&it| it != Scope::Total).or_else(further).or_else(of_subject);
    scope.filter(|_| counted.quantity != Quantity::Time)
}
