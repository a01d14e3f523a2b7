//! What a figure counts or measures, over what, and how exactly.

use spec::Scope;

use super::context::Spot;
use super::counts::of_count;
use super::phrase::Phrase;
use super::scope::{Per, per};
use super::sentence::Sentence;
use crate::check::figures::claim::Quantity;
use crate::check::figures::value::{Precision, Value};
use crate::check::figures::vocabulary::{Cue, Noun};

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
