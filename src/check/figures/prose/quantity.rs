//! What a figure counts or measures, over what, and how exactly.

use spec::Scope;

use super::context::Spot;
use super::phrase::{Part, Phrase};
use super::sentence::Sentence;
use crate::check::figures::claim::Quantity;
use crate::check::figures::value::{Precision, Value};
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun};

/// What the words at a figure say that it is.
#[derive(Clone, Copy, Debug)]
pub struct Counted {
    pub quantity: Quantity,
    /// It is a size with no noun, which is taken for memory.
    pub is_guess: bool,
    /// The index of the phrase that names the quantity, if that is not the figure's own.
    pub named_at: Option<usize>,
    pub per: Option<Per>,
}

/// What a figure is counted over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Per {
    /// Holds the index of the phrase that says so, unless a cue does.
    Scope(Scope, Option<usize>),
    /// "Each", of whatever was named last.
    Each,
    /// Something that no spec describes, such as a rack or a task.
    Other,
}

impl Counted {
    pub fn scope(&self) -> Option<Scope> {
        if let Some(Per::Scope(scope, _)) = self.per { Some(scope) } else { None }
    }
}

/// `None` if the figure is of nothing that a spec has.
pub fn counted(spot: &Spot<'_>) -> Option<Counted> {
    let (quantity, named_at) = match spot.figure.amount.typed.value {
        Value::Count(_) => of_count(spot)?,
        Value::Storage(_) | Value::Memory(_) => match of_size(spot) {
            Some(named) => named?,
            None => {
                let per = per(spot, None);
                return Some(Counted {
                    quantity: Quantity::Memory,
                    is_guess: true,
                    named_at: None,
                    per,
                });
            }
        },
        Value::Time(_) => (of_time(spot)?, None),
        Value::Frequency(_) => (of_frequency(spot)?, None),
        Value::Power(_) => (Quantity::Power, None),
        Value::Flops(_) if spot.sentence.mentions(Noun::Peak) => (Quantity::PeakFlops, None),
        Value::Flops(_) | Value::Unlimited => return None,
    };
    Some(Counted { quantity, is_guess: false, named_at, per: per(spot, named_at) })
}

pub fn precision(spot: &Spot<'_>) -> Precision {
    match spot.at.checked_sub(1).and_then(|before| spot.sentence.cue(before)) {
        Some(Cue::About) => Precision::About,
        Some(Cue::Roughly | Cue::Above) => Precision::Rough,
        _ => Precision::Exact,
    }
}

fn of_count(spot: &Spot<'_>) -> Option<(Quantity, Option<usize>)> {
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

/// The quantity of a size and the phrase that names it: `None` if no noun is near, and `Some(None)`
/// if it is the size of something else, such as a cache.
fn of_size(spot: &Spot<'_>) -> Option<Option<(Quantity, Option<usize>)>> {
    let Spot { sentence, phrase, at, .. } = *spot;
    if spot.figure.is_attribute {
        return match phrase.head {
            Some(Noun::Gpu) => Some(Some((Quantity::GpuMemory, None))),
            Some(Noun::Node) => None,
            _ => Some(None),
        };
    }
    if phrase.head.is_some() {
        return Some(sized(phrase).map(|quantity| (quantity, None)));
    }
    if phrase.words.iter().any(|word| spot.names.is_file_system(word.text)) {
        return Some(Some((Quantity::Size, None)));
    }
    if sentence.remarked_on(at).is_some_and(|it| it.is(Noun::Gpu) && it.clusters().next().is_none())
        && sentence.parts.get(at + 1).is_some_and(|it| it.is_mark(')'))
        && sentence.open_at(at) == at.checked_sub(1)
    {
        return Some(Some((Quantity::GpuMemory, None)));
    }
    if phrase.determiner == Some(Cue::The)
        && sentence.cue(at + 1) == Some(Cue::Of)
        && sentence.phrase(at + 2).is_some_and(|it| it.is(Noun::Gpu))
    {
        return Some(Some((Quantity::GpuMemory, None)));
    }
    let named = |at: usize| Some(sized(sentence.phrase(at)?).map(|quantity| (quantity, Some(at))));
    if sentence.cue(at + 1) == Some(Cue::Of)
        && sentence.phrase(at + 2).is_some_and(|it| it.figures.is_empty() && it.head.is_some())
    {
        return named(at + 2);
    }
    if matches!(sentence.cue(at + 1), Some(Cue::In | Cue::On))
        && sentence
            .phrase(at + 2)
            .is_some_and(|it| it.figures.is_empty() && it.mentions(Noun::Disk))
    {
        return named(at + 2);
    }
    // In "16 GB or 32 GB memory", one noun is for both.
    if sentence.cue(at + 1) == Some(Cue::And)
        && sentence.phrase(at + 2).is_some_and(|it| it.is(Noun::Memory) && it.count().is_none())
    {
        return named(at + 2);
    }
    let mut is_linked = true;
    for (index, part) in sentence.before(at) {
        match part.phrase() {
            Some(before) if sized(before).is_some() => return named(index),
            Some(before)
                if is_linked
                    && matches!(
                        before.head,
                        Some(Noun::OtherThing | Noun::SpecialCase | Noun::File)
                    ) =>
            {
                return Some(None);
            }
            Some(before) => is_linked &= before.head.is_none(),
            None => is_linked &= !matches!(part.cue(), Some(Cue::Has | Cue::ThereIs)),
        }
    }
    let lead_in = spot.context.lead_ins.first()?;
    lead_in.phrases().rev().find_map(|(_, phrase)| sized(phrase)).map(|it| Some((it, None)))
}

/// What a phrase says that a size is of.
fn sized(phrase: &Phrase<'_>) -> Option<Quantity> {
    Some(match phrase.head? {
        _ if phrase.mentions(Noun::OtherThing) || phrase.mentions(Noun::SpecialCase) => {
            return None;
        }
        Noun::Memory | Noun::Capacity
            if phrase.mentions(Noun::Gpu) || phrase.mentions(Noun::GpuMemory) =>
        {
            Quantity::GpuMemory
        }
        Noun::Memory => Quantity::Memory,
        Noun::Capacity if phrase.mentions(Noun::Memory) => Quantity::Memory,
        Noun::GpuMemory => Quantity::GpuMemory,
        _ if phrase.mentions(Noun::Disk) && !phrase.is(Noun::Node) => Quantity::Disk,
        Noun::Quota => Quantity::Quota,
        Noun::Capacity | Noun::FileSystem | Noun::Space => Quantity::Size,
        _ => return None,
    })
}

fn of_time(spot: &Spot<'_>) -> Option<Quantity> {
    const DAY: u64 = 24 * 60 * 60;
    let purges = |sentence: &Sentence<'_>| sentence.says(Cue::Purge);
    let is_purge =
        purges(spot.sentence) || spot.context.lead_ins.first().is_some_and(|it| purges(it));
    match spot.phrase.head {
        _ if spot.phrase.mentions(Noun::SpecialCase) => None,
        _ if is_purge
            && spot.figure.amount.typed.value.size() >= DAY
            && !spot.sentence.mentions(Noun::Job) =>
        {
            Some(Quantity::Purge)
        }
        None | Some(Noun::Time | Noun::Job) => Some(Quantity::Time),
        _ => None,
    }
}

fn of_frequency(spot: &Spot<'_>) -> Option<Quantity> {
    let own = std::iter::once(spot.phrase);
    let before = spot.sentence.before(spot.at).filter_map(|(_, part)| part.phrase());
    own.chain(before).find_map(|phrase| match phrase.head? {
        _ if phrase.mentions(Noun::TurboClock) => Some(Some(Quantity::TurboClock)),
        Noun::Clock if phrase.mentions(Noun::Memory) || phrase.mentions(Noun::Gpu) => Some(None),
        Noun::Clock | Noun::Processor | Noun::Cpu | Noun::Core => Some(Some(Quantity::Clock)),
        _ => Some(None),
    })?
}

/// The scope that follows the figure or its label, or else a total that comes before.
fn per(spot: &Spot<'_>, named_at: Option<usize>) -> Option<Per> {
    if spot.figure.is_attribute {
        return None;
    }
    let sentence = spot.sentence;
    let after_figure = per_after(sentence, named_at.unwrap_or(0).max(spot.at));
    let after_label = || per_after(sentence, named_at.filter(|&at| at < spot.at)?);
    let is_total = || {
        let before =
            sentence.before(named_at.unwrap_or(spot.at).min(spot.at)).map(|(_, part)| part.cue());
        let mut before = before.skip_while(|cue| {
            matches!(
                cue,
                Some(Cue::Of | Cue::About | Cue::Roughly | Cue::Above | Cue::In | Cue::On)
            )
        });
        (before.next() == Some(Some(Cue::Total))).then_some(Per::Scope(Scope::Total, None))
    };
    let is_on_sheet = spot.context.is_in_list && !sentence.says(Cue::Has);
    let above = || {
        let context = spot.context;
        let mut heads = context.lead_ins.first().into_iter().chain(context.titles.first());
        heads.find_map(|it| announced_scope(&it.parts)).filter(|_| is_on_sheet)
    };
    let announced = || announced_scope(&sentence.parts[..spot.at]).or_else(above);
    let is_remark = sentence.open_at(spot.at).is_some();
    after_figure
        .or_else(after_label)
        .or_else(is_total)
        .or_else(|| announced().filter(|_| !is_remark))
}

/// The scope that words such as "Limits per user:" give to the figures after them.
fn announced_scope(parts: &[Part<'_>]) -> Option<Per> {
    let is_before_figures = |part: &&Part<'_>| part.phrase().is_none_or(|it| it.figures.is_empty());
    let words = &parts[..parts.iter().take_while(is_before_figures).count()];
    let at = words.iter().position(|part| part.cue() == Some(Cue::Per))?;
    let is_at_end = matches!(
        words.get(at + 2),
        None | Some(Part::Mark(':' | ',' | ')') | Part::Cue(Cue::Limit))
    );
    let scope = scope_of(words.get(at + 1)?.phrase()?)?;
    is_at_end.then_some(Per::Scope(scope, None))
}

fn per_after(sentence: &Sentence<'_>, at: usize) -> Option<Per> {
    // "4 jobs maximum running per user", "64 cores (per node)"
    let is_passed = |part: &Part<'_>| match part {
        Part::Phrase(phrase) => {
            phrase.head.is_none()
                && phrase.figures.is_empty()
                && phrase.words.iter().all(|it| it.term().is_some())
        }
        Part::Cue(cue) => {
            matches!(cue, Cue::Max | Cue::Limit | Cue::Min | Cue::Filler | Cue::OrFewer)
        }
        _ => part.is_mark('('),
    };
    let link = (at + 1..sentence.parts.len()).find(|&index| !is_passed(&sentence.parts[index]))?;
    let next = sentence.phrase(link + 1);
    let scope = |index: usize| Some(Per::Scope(scope_of(sentence.phrase(index)?)?, Some(index)));
    let is_one = next.is_some_and(|it| it.count().is_none_or(|count| count == 1) && !it.is_plural);
    let is_other = next.is_some_and(|it| {
        matches!(it.head, Some(Noun::OtherThing | Noun::SpecialCase | Noun::NumaDomain))
    });
    match sentence.parts[link] {
        // "Per task/core"
        Part::Cue(Cue::Per)
            if is_other && sentence.parts.get(link + 2).is_some_and(|it| it.is_mark('/')) =>
        {
            scope(link + 3).or(Some(Per::Other))
        }
        Part::Cue(Cue::Per) => next.map(|_| scope(link + 1).unwrap_or(Per::Other)),
        Part::Mark('/') if next.is_some_and(|it| it.figures.is_empty()) => {
            scope(link + 1).or(is_other.then_some(Per::Other))
        }
        Part::Cue(Cue::In | Cue::On) if is_other && next?.figures.is_empty() => Some(Per::Other),
        Part::Cue(Cue::In | Cue::On | Cue::Of)
            if is_one && matches!(next?.determiner, Some(Cue::Each | Cue::A)) =>
        {
            // "On a GPU" is a place, and "for each GPU" a scope.
            let is_each =
                next?.determiner == Some(Cue::Each) && sentence.cue(link) == Some(Cue::In);
            scope(link + 1).filter(|per| is_each || !matches!(per, Per::Scope(Scope::Gpu, _)))
        }
        Part::Cue(Cue::Each) => Some(Per::Each),
        // "4 GB a core"
        Part::Phrase(ref unit)
            if unit.determiner == Some(Cue::A)
                && unit.words.is_empty()
                && unit.figures.is_empty() =>
        {
            scope(link)
        }
        Part::Cue(Cue::Total) => Some(Per::Scope(Scope::Total, None)),
        _ => None,
    }
}

pub fn scope_of(phrase: &Phrase<'_>) -> Option<Scope> {
    Some(match phrase.head? {
        Noun::Node => Scope::Node,
        Noun::Socket | Noun::Processor => Scope::Socket,
        Noun::Cpu => Scope::Cpu,
        Noun::Core => Scope::Core,
        Noun::Gpu => Scope::Gpu,
        Noun::Job => Scope::Job,
        Noun::User => Scope::User,
        Noun::Account => Scope::Account,
        _ => return None,
    })
}
