//! What a number without a unit counts: the noun beside it, its label, or one that is left unsaid.

use super::context::Spot;
use super::phrase::{Part, Phrase};
use crate::check::figures::claim::Quantity;
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun};

pub fn of_count(spot: &Spot<'_>) -> Option<(Quantity, Option<usize>)> {
    if let Some(noun) = spot.figure.noun {
        return Some((counted_noun(noun, spot.phrase, spot)?, None));
    }
    if spot.figure.is_attribute {
        return None;
    }
    if let Some(named_at) = noun_that_follows(spot).or_else(|| label(spot)) {
        let phrase = spot.sentence.phrase(named_at)?;
        return Some((counted_noun(phrase.head?, phrase, spot)?, Some(named_at)));
    }
    Some((left_unsaid(spot)?, None))
}

/// What a bare number counts in "128 cores (64 per socket)", "Count: 12", "140 of them", and below a
/// label such as "GPUs".
fn left_unsaid(spot: &Spot<'_>) -> Option<Quantity> {
    let Spot { sentence, at, context, .. } = *spot;
    if !spot.phrase.words.is_empty() {
        return None;
    }
    let of_phrase = |phrase: &Phrase<'_>| match phrase.head {
        None if phrase.words.len() == 1 && phrase.is_described_as(Descriptor::Count) => {
            Some(Quantity::Nodes)
        }
        head => counted_noun(head?, phrase, spot),
    };
    let of_label = || {
        let label = context.lead_ins.first().filter(|it| it.is_label())?;
        let (_, first) = label
            .phrases()
            .next()
            .filter(|(at, _)| *at == 0 || label.cue(at - 1) != Some(Cue::Per))?;
        of_phrase(first).filter(|_| first.is_plural || first.is_described_as(Descriptor::Count))
    };
    match (&sentence.parts[..at], &sentence.parts[at + 1..]) {
        ([Part::Phrase(label), Part::Mark(':')], _) if label.is_described_as(Descriptor::Count) => {
            of_phrase(label)
        }
        // "`long`: 30", below "The maximum number of running jobs is:"
        ([Part::Phrase(name), Part::Mark(':')], []) if name.head.is_none() => {
            let lead_in = context.lead_ins.first()?;
            let mut nouns = lead_in.phrases().map(|(_, it)| it).filter(|it| it.is_plural);
            let counts = lead_in.phrases().any(|(_, it)| it.is_described_as(Descriptor::Count));
            nouns.next().filter(|_| counts).and_then(of_phrase)
        }
        ([.., Part::Phrase(before), Part::Mark('(' | ',')], [Part::Cue(Cue::Per), ..])
            if before.count().is_some() =>
        {
            of_phrase(before).or_else(of_label)
        }
        (_, [Part::Cue(Cue::Of), Part::Cue(Cue::Pronoun), ..]) => {
            let mut before = sentence.before(at).filter_map(|(_, part)| part.phrase());
            before.find(|it| it.head.is_some()).filter(|it| it.is(Noun::Node)).and_then(of_phrase)
        }
        ([], [] | [Part::Mark(_) | Part::Cue(Cue::Per), ..]) => of_label(),
        _ => None,
    }
}

fn counted_noun(noun: Noun, phrase: &Phrase<'_>, spot: &Spot<'_>) -> Option<Quantity> {
    Some(match noun {
        Noun::Node => Quantity::Nodes,
        Noun::Core | Noun::Cpu if phrase.is_described_as(Descriptor::Logical) => Quantity::Threads,
        // GPUs have cores of their own.
        Noun::Core if phrase.is(Noun::Core) && phrase.mentions(Noun::Gpu) => return None,
        Noun::Core => Quantity::Cores,
        Noun::Cpu | Noun::Processor if phrase.is_processor() || spot.figure.is_attribute => {
            Quantity::Sockets
        }
        Noun::Cpu | Noun::Processor => Quantity::Cpus,
        Noun::Socket => Quantity::Sockets,
        Noun::Thread => Quantity::Threads,
        Noun::Gpu => Quantity::Gpus,
        Noun::NumaDomain => Quantity::NumaDomains,
        Noun::File => Quantity::Files,
        Noun::Job => state_of_jobs(spot),
        _ => return None,
    })
}

/// Whether the jobs are running or waiting, by the nearest word that says.
fn state_of_jobs(spot: &Spot<'_>) -> Quantity {
    let states = [
        (Descriptor::Running, Quantity::RunningJobs),
        (Descriptor::Queued, Quantity::QueuedJobs),
        (Descriptor::Submitted, Quantity::SubmittedJobs),
    ];
    let has_no_figure =
        |(_, part): &(usize, &Part<'_>)| part.phrase().is_none_or(|it| it.figures.is_empty());
    let after = spot.sentence.after(spot.at).take_while(has_no_figure);
    let before = spot.sentence.before(spot.at).take_while(has_no_figure);
    let around: Vec<&Phrase> = after.chain(before).filter_map(|(_, part)| part.phrase()).collect();
    let among = |phrases: &[&Phrase<'_>]| {
        let said =
            states.iter().filter(|(state, _)| phrases.iter().any(|it| it.is_described_as(*state)));
        said.map(|(_, quantity)| *quantity).collect::<Vec<_>>()
    };
    match (&among(&[spot.phrase])[..], &among(&around)[..]) {
        (&[only], _) | ([], &[only]) => only,
        _ => Quantity::Jobs,
    }
}

/// The noun of "12 front end or login nodes", "12 are fat nodes" and "12 of these nodes".
fn noun_that_follows(spot: &Spot<'_>) -> Option<usize> {
    let next =
        spot.sentence.phrase(spot.at + 2).filter(|it| it.is_plural && it.figures.is_empty())?;
    let fits = match spot.sentence.cue(spot.at + 1)? {
        Cue::And => !spot.phrase.words.is_empty(),
        Cue::Is => spot.phrase.words.is_empty() && next.is(Noun::Node),
        Cue::Of => spot.phrase.words.is_empty() && next.determiner == Some(Cue::These),
        _ => false,
    };
    fits.then_some(spot.at + 2)
}

/// The phrase that a bare number is the value of, as in "Cores per node: 128" and "the number of
/// nodes is 4".
fn label(spot: &Spot<'_>) -> Option<usize> {
    let sentence = spot.sentence;
    if spot.phrase.words.iter().any(|word| word.term().is_none()) {
        return None;
    }
    let is_bound = |part: &Part<'_>| {
        matches!(
            part.cue(),
            Some(Cue::Max | Cue::Limit | Cue::Min | Cue::UpTo | Cue::Filler | Cue::In | Cue::On)
        )
    };
    let (link_at, link) = sentence.before(spot.at).find(|(_, part)| !is_bound(part))?;
    let is_linked = matches!(link, Part::Mark(':' | '(') | Part::Cue(Cue::Is));
    let is_clause_end = |part: &Part<'_>| {
        matches!(part, Part::Mark(',' | ';' | ':' | '(') | Part::Cue(Cue::Stop | Cue::Clause))
    };
    let clause = sentence.before(link_at).take_while(|(_, part)| !is_clause_end(part));
    let phrases = clause.filter_map(|(at, part)| Some((at, part.phrase()?)));
    // What follows "per" or "on" is a scope, and what has a figure has its value already.
    let is_scope = |at: usize| {
        at > 0 && matches!(sentence.parts[at - 1], Part::Cue(Cue::Per) | Part::Mark('/'))
    };
    let mut labels = phrases.take_while(|(_, it)| it.figures.is_empty()).filter(|(at, phrase)| {
        let follows_in = *at > 0 && matches!(sentence.cue(at - 1), Some(Cue::In | Cue::On));
        let has_count_word = phrase.is_described_as(Descriptor::Count);
        !is_scope(*at)
            && phrase.head.is_some()
            && (phrase.is_option() || has_count_word || (phrase.is_plural && !follows_in))
    });
    let (at, phrase) = labels.next().filter(|_| is_linked)?;
    // "GPU nodes (4)" would be a count, but "nodes are 2" of something need not be.
    let says_number = phrase.is_option()
        || phrase.is_described_as(Descriptor::Count)
        || sentence
            .before(at)
            .take(2)
            .any(|(_, it)| it.phrase().is_some_and(|it| it.is_described_as(Descriptor::Count)));
    (says_number || link.is_mark(':') || sentence.says(Cue::Max) || sentence.says(Cue::Limit))
        .then_some(at)
}
