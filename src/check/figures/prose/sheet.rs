//! Tells a line of a data sheet, such as "Memory: 256 GB" or "up to 4 nodes", from a sentence.
//!
//! Such a line has no verb to show that it is a fact. What shows it is that the line has no words
//! but those that the vocabulary and the specs know.

use super::context::Spot;
use super::phrase::{Part, Phrase};
use super::token::{Token, TokenKind};
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// Its label and the words before the figure are all known.
    Plain,
    /// It is plain but for its label, which may be a name that the specs lack.
    OddLabel,
    Other,
}

pub fn line(spot: &Spot<'_>) -> Line {
    let Spot { sentence, at, figure, .. } = *spot;
    let colon = sentence.parts[..at].iter().rposition(|part| part.is_mark(':'));
    let label = &sentence.parts[..colon.unwrap_or(0)];
    // A remark in parentheses belongs to the item before it.
    let starts_item =
        |part: &Part<'_>| matches!(part, Part::Mark(',' | ';' | ':') | Part::Cue(Cue::And));
    let item = sentence.before(at).take_while(|(_, part)| !starts_item(part));
    let is_plain = |part: &Part<'_>| match part {
        Part::Phrase(phrase) => {
            !is_foreign(phrase) && !phrase.words.iter().any(|word| is_unknown(word, spot))
        }
        _ => !is_of_sentence(part),
    };
    let is_led_in = |word: &Token<'_>| word.start < figure.range.start && is_unknown(word, spot);
    let is_used =
        |part: &Part<'_>| matches!(part.cue(), Some(Cue::Does | Cue::Example | Cue::Uses));
    let is_plain_item = item.into_iter().all(|(_, part)| is_plain(part))
        && !spot.phrase.words.iter().any(is_led_in)
        && !is_subject_of_verb(spot)
        && !sentence.before(at).any(|(_, part)| is_used(part))
        && !sentence.clause_after(at).any(|(_, part)| is_used(part));
    let phrases = || label.iter().filter_map(Part::phrase);
    let is_label_of_other = label.iter().any(|it| is_used(it) || it.cue() == Some(Cue::Negation))
        || phrases().any(|it| is_foreign(it) && !mentions_hardware(it));
    if !is_plain_item || is_label_of_other {
        Line::Other
    } else if label.iter().all(is_plain) || phrases().any(mentions_hardware) {
        Line::Plain
    } else {
        Line::OddLabel
    }
}

/// "Two nodes are down" and "two GPUs share one adapter" tell of those two, and give no total.
fn is_subject_of_verb(spot: &Spot<'_>) -> bool {
    let is_available = |it: &Phrase<'_>| it.is_described_as(Descriptor::Available);
    match &spot.sentence.parts[spot.at + 1..] {
        // "The two sockets" are all that there are.
        _ if spot.phrase.determiner == Some(Cue::The) && spot.phrase.is_plural => false,
        [Part::Cue(Cue::Has), ..] => spot.phrase.words.is_empty(),
        [Part::Cue(Cue::Is), rest @ ..] => !rest
            .iter()
            .take(2)
            .any(|it| it.phrase().is_some_and(is_available) || it.cue() == Some(Cue::Has)),
        [Part::Phrase(verb), Part::Phrase(object), ..] => {
            verb.head.is_none() && verb.figures.is_empty() && !object.figures.is_empty()
        }
        _ => false,
    }
}

/// Whether the figure is in a list, after a label or on a line that starts with it.
pub fn is_set_apart(spot: &Spot<'_>) -> bool {
    let has_label = spot.sentence.parts[..spot.at].iter().take(6).any(|part| part.is_mark(':'));
    (spot.context.is_in_list || has_label) && spot.context.earlier.is_empty()
}

/// Whether a phrase is about a part of a node, as "processor model" is.
pub fn mentions_hardware(phrase: &Phrase<'_>) -> bool {
    use Noun::{Core, Cpu, Gpu, GpuMemory, Memory, Node, Processor, Socket};
    let is_part = [Core, Cpu, Gpu, GpuMemory, Memory, Node, Processor, Socket]
        .into_iter()
        .any(|noun| phrase.mentions(noun));
    is_part && (!is_foreign(phrase) || phrase.is_sort())
}

fn is_foreign(phrase: &Phrase<'_>) -> bool {
    matches!(
        phrase.head,
        Some(Noun::OtherThing | Noun::SpecialCase | Noun::OtherMachine | Noun::Notice)
    )
}

/// Whether a part gives a reason, a condition or a comparison, as no data sheet does.
fn is_of_sentence(part: &Part<'_>) -> bool {
    use Cue::{Above, Clause, Contrast, Negation, Roughly, Stop, Supposes};
    matches!(
        part,
        Part::Sign | Part::Cue(Above | Clause | Contrast | Negation | Roughly | Stop | Supposes)
    )
}

/// Whether it is an ordinary word that the vocabulary lacks, and no name or model.
pub fn is_unknown(word: &Token<'_>, spot: &Spot<'_>) -> bool {
    let is_first = spot
        .sentence
        .phrase(0)
        .and_then(|it| it.words.first())
        .is_some_and(|first| first.start == word.start)
        && spot
            .sentence
            .phrase(0)
            .is_some_and(|it| it.figures.iter().all(|figure| figure.range.start > word.start));
    let is_name = word.is_code()
        || (word.is_capitalised() && !is_first)
        || word.text.contains(|c: char| !c.is_alphabetic())
        || spot.names.is_entry(word.text);
    word.kind == TokenKind::Word && !is_name
}
