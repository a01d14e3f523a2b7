//! Tells a figure that hardware has from one that a job uses, by the words that govern it.

use spec::Scope;

use super::context::Spot;
use super::holder::{Holder, Owner, holder, is_no_hardware, owner};
use super::names::KnownNames;
use super::phrase::{Part, Phrase};
use super::quantity::Counted;
use super::scope::Per;
use super::sentence::Sentence;
use super::sheet::{self, Line};
use super::token::{Token, TokenKind};
use crate::check::figures::claim::Quantity;
use crate::check::figures::models::Device;
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun};

#[derive(Clone, Copy)]
pub enum Frame<'a> {
    /// The text says that hardware has the figure. Holds the phrase that has it, if one is named.
    Stated(Option<&'a Phrase<'a>>),
    /// No verb governs the figure. Holds the hardware that "with" or a colon joins it to.
    Fragment(Option<&'a Phrase<'a>>),
    /// Something else has it, or uses it.
    Not,
}

fn is_unknown_thing(phrase: &Phrase<'_>, names: &KnownNames<'_>) -> bool {
    let is_unknown = |word: &Token<'_>| {
        word.kind == TokenKind::Word
            && (word.is_code() || !word.is_capitalised())
            && word.text.contains(char::is_alphabetic)
    };
    phrase.head.is_none()
        && phrase.figures.is_empty()
        && holder(phrase, names).is_none()
        && phrase.words.last().is_some_and(is_unknown)
}

/// The phrase that the link at `at` follows, as the domains in "4 NUMA domains, each with 16 cores".
fn linked_by<'a>(sentence: &'a Sentence<'a>, at: usize) -> Option<&'a Phrase<'a>> {
    let is_with = sentence.cue(at) == Some(Cue::With);
    let is_passed = |part: &Part<'_>| match part.cue() {
        Some(Cue::Filler | Cue::About) => true,
        cue => is_with && (part.is_mark(',') || cue == Some(Cue::Each)),
    };
    sentence.before(at).find(|(_, part)| !is_passed(part))?.1.phrase()
}

/// The frame of a figure that `owner` has or uses, as `verb` says.
fn of_owner<'a>(
    owner: Owner<'a>,
    verb: Cue,
    joined_to: Option<&'a Phrase<'a>>,
    has_own_scope: bool,
) -> Frame<'a> {
    match owner {
        Owner::Hardware(phrase) if verb == Cue::Has || phrase.count().is_none() => {
            Frame::Stated(joined_to.or(Some(phrase)))
        }
        Owner::Unsaid if verb == Cue::Has => Frame::Stated(joined_to),
        // "The Birch server has 128 cores per node."
        Owner::Other(phrase)
            if verb == Cue::Has
                && has_own_scope
                && phrase.clusters().next().is_some()
                && !phrase.is(Noun::Job) =>
        {
            Frame::Stated(None)
        }
        _ => Frame::Not,
    }
}

/// Looks back from a part for the verb or the link that governs it. `per` is its scope.
pub fn of_part<'a>(
    sentence: &'a Sentence<'a>,
    at: usize,
    per: Option<Per>,
    names: &KnownNames<'_>,
) -> Frame<'a> {
    let has_own_scope = matches!(per, Some(Per::Scope(..)));
    let (mut joined_to, mut is_first_item) = (None, true);
    for (index, part) in sentence.before(at) {
        let linked = || linked_by(sentence, index);
        match part {
            Part::Cue(cue @ (Cue::Has | Cue::Uses)) => {
                return of_owner(owner(sentence, index, names), *cue, joined_to, has_own_scope);
            }
            Part::Cue(Cue::ThereIs) => return Frame::Stated(joined_to),
            Part::Cue(Cue::Does | Cue::Example | Cue::Gets | Cue::Permits) => return Frame::Not,
            Part::Cue(Cue::Negation) if is_first_item => return Frame::Not,
            // "It has 4 workers and 32 cores."
            Part::Phrase(before) if before.is_of_program() && before.count().is_some() => {
                return Frame::Not;
            }
            Part::Mark(';') | Part::Cue(Cue::Clause) => break,
            Part::Mark(',') | Part::Cue(Cue::And) => is_first_item = false,
            // "On Birch with 4 nodes, it takes an hour."
            Part::Cue(Cue::With)
                if index >= 2
                    && sentence.cue(index - 2) == Some(Cue::On)
                    && linked().is_some_and(|it| holder(it, names) == Some(Holder::Cluster)) =>
            {
                return Frame::Not;
            }
            // What is with "a communicator" or "a test" is not with the hardware.
            Part::Cue(Cue::With)
                if linked().is_some_and(|it| {
                    (is_first_item || it.determiner == Some(Cue::A))
                        && (is_unknown_thing(it, names) || it.is_time())
                }) =>
            {
                return Frame::Not;
            }
            Part::Cue(Cue::In)
                if is_first_item && linked().is_some_and(Phrase::is_unknown_verb) =>
            {
                return Frame::Not;
            }
            // "The caps on the processors are 1.5 GHz and 2 GHz."
            Part::Cue(Cue::Is)
                if !has_own_scope
                    && matches!(owner(sentence, index, names), Owner::Other(it) if is_no_hardware(it) && !sheet::mentions_hardware(it)) =>
            {
                return Frame::Not;
            }
            Part::Mark('(' | ':') | Part::Cue(Cue::With | Cue::Is | Cue::Equals | Cue::Of) => {
                // All of "8 chiplets of one cache and 8 cores" is about the chiplets.
                let is_about = |phrase: &Phrase<'_>| {
                    let has_parts = phrase.count().is_some()
                        && (part.cue() == Some(Cue::Of)
                            || (is_first_item && part.cue() == Some(Cue::With)));
                    let is_kind_of_part = part.is_mark(':') && sheet::mentions_hardware(phrase);
                    has_parts || (!has_own_scope && is_first_item && !is_kind_of_part)
                };
                match linked() {
                    Some(phrase)
                        if phrase.is(Noun::Job) || (is_no_hardware(phrase) && is_about(phrase)) =>
                    {
                        return Frame::Not;
                    }
                    // In "Cores: 80", the label only says what is counted.
                    Some(phrase) if phrase.is(Noun::Core) && part.is_mark(':') => {}
                    Some(phrase) if holder(phrase, names).is_some() => {
                        // A remark on "GPU nodes" describes them, whatever is done with them.
                        let is_kind =
                            phrase.count().is_none() && phrase.is_plural && phrase.is(Noun::Node);
                        let is_model = !phrase.models(Device::Gpu).is_empty()
                            || !phrase.models(Device::Processor).is_empty();
                        if part.is_mark('(') && (is_kind || is_model) {
                            return Frame::Stated(joined_to.or(Some(phrase)));
                        }
                        if is_first_item
                            || !matches!(
                                holder(phrase, names),
                                Some(Holder::Gpu | Holder::Processor)
                            )
                        {
                            joined_to = joined_to.or(Some(phrase));
                        }
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    Frame::Fragment(joined_to)
}

/// The frame of a figure, with that of its list or heading where its sentence has no verb for it.
pub fn of_figure<'a>(spot: &Spot<'a>, counted: &Counted) -> Frame<'a> {
    let Spot { sentence, context, names, at, .. } = *spot;
    let is_used_later = || {
        let clause = sentence.after(at).take_while(|(_, part)| {
            !part.is_mark(';') && !matches!(part.cue(), Some(Cue::Stop | Cue::Clause))
        });
        clause.filter_map(|(_, part)| part.cue()).any(|cue| matches!(cue, Cue::Does | Cue::Example))
    };
    let is_on_other = sentence.remarked_on(at).is_some_and(|it| {
        let is_unknown_name = it.head.is_none()
            && it.figures.is_empty()
            && holder(it, names).is_none()
            && it.words.iter().any(Token::is_capitalised)
            && sentence.open_at(at) != Some(1);
        is_unknown_name || (is_no_hardware(it) && !sheet::mentions_hardware(it))
    });
    let joined_to = match of_part(sentence, at, counted.per, names) {
        Frame::Fragment(_) if is_on_other => return Frame::Not,
        Frame::Stated(None) if sentence.says(Cue::ThereIs) && is_used_later() => return Frame::Not,
        // "There are 4 cores" of what, unless a scope or a place follows?
        Frame::Stated(None) if sentence.says(Cue::ThereIs) && counted.per.is_none() => {
            let is_placed = matches!(sentence.cue(at + 1), Some(Cue::In | Cue::On));
            let place =
                sentence.phrase(at + 2).filter(|it| is_placed && holder(it, names).is_some());
            let is_named = counted.quantity == Quantity::Nodes
                && (!spot.phrase.words.is_empty() || counted.named_at.is_some());
            return if place.is_some() || is_named {
                Frame::Stated(place)
            } else {
                Frame::Fragment(None)
            };
        }
        // A pronoun stands for what the sentence before is about.
        Frame::Stated(None) if !sentence.says(Cue::ThereIs) && counted.scope().is_none() => {
            let mut named = context.near().flat_map(|it| it.phrases()).map(|(_, phrase)| phrase);
            let first = named.find(|it| holder(it, names).is_some() || is_no_hardware(it));
            let first = first.or_else(|| {
                hardware_in_title(context.titles.first()?, names).filter(|it| it.is(Noun::Node))
            });
            return match first {
                Some(phrase) if is_no_hardware(phrase) => Frame::Not,
                None if context.row.is_none() => Frame::Fragment(None),
                _ => Frame::Stated(first),
            };
        }
        Frame::Fragment(joined_to) => joined_to,
        frame => return frame,
    };
    if context.row.is_some() {
        return Frame::Stated(joined_to);
    }
    // In "Nodes: 2" and "memory per node: 8 GB", the nodes are a label and no kind that has the figure.
    let is_label = |index: usize| {
        counted.named_at == Some(index)
            || (index > 0
                && matches!(sentence.parts[index - 1], Part::Cue(Cue::Per) | Part::Mark('/')))
    };
    let is_kind = joined_to.is_some_and(|phrase| {
        phrase.count().is_none()
            && !sentence.phrases().any(|(index, it)| std::ptr::eq(it, phrase) && is_label(index))
    });
    // What is "available to jobs" is the node's.
    let is_available = sentence.phrases().any(|(_, it)| {
        it.is_described_as(Descriptor::Available) || it.is_described_as(Descriptor::Usable)
    });
    let is_about_other =
        sentence.phrases().any(|(_, it)| (it.is(Noun::Job) && !is_available) || it.is_of_program());
    if (is_used_later() || is_about_other) && !is_kind {
        return Frame::Not;
    }
    let line = sheet::line(spot);
    if line == Line::Other
        && !is_kind
        && joined_to.is_none()
        && counted.scope() != Some(Scope::Socket)
    {
        return Frame::Fragment(None);
    }
    let of_list = context.lead_ins.first().map(|lead_in| of_lead_in(lead_in, names));
    match of_list {
        Some(Frame::Stated(owner)) => Frame::Stated(joined_to.or(owner)),
        Some(Frame::Not) if !is_kind => Frame::Not,
        _ if is_kind || counted.scope() == Some(Scope::Socket) => Frame::Stated(joined_to),
        _ if context.is_comment || !is_terse(sentence) => Frame::Fragment(joined_to),
        _ if context.is_in_list
            || counted.named_at.is_some_and(|label| label < at)
            || joined_to.is_some() =>
        {
            match context.titles.first().and_then(|title| hardware_in_title(title, names)) {
                Some(owner) => Frame::Stated(joined_to.or(Some(owner))),
                None => Frame::Fragment(joined_to),
            }
        }
        _ => Frame::Fragment(joined_to),
    }
}

/// Whether a sentence starts with a figure or a label, as a line of a data sheet does.
fn is_terse(sentence: &Sentence<'_>) -> bool {
    let is_label = sentence.parts.iter().take(4).any(|part| part.is_mark(':'));
    let starts_plainly =
        sentence.phrase(0).is_some_and(|it| it.head.is_some() || !it.figures.is_empty());
    (is_label || starts_plainly) && !sentence.says(Cue::Stop) && !sentence.says(Cue::Clause)
}

/// What a sentence that introduces a list makes of its items.
fn of_lead_in<'a>(lead_in: &'a Sentence<'a>, names: &KnownNames<'_>) -> Frame<'a> {
    let end = lead_in.parts.len();
    if lead_in.is_unreal(end) || lead_in.is_supposed(end) {
        // Without a colon, it may be a sentence that only happens to stand before the list.
        let is_introduction = lead_in.is_label() || lead_in.parts[end - 1].is_mark(':');
        return if is_introduction { Frame::Not } else { Frame::Fragment(None) };
    }
    match of_part(lead_in, end, None, names) {
        // A label such as "GPU nodes:".
        Frame::Fragment(_) => match lead_in
            .phrases()
            .find(|(_, it)| holder(it, names).is_some() || is_no_hardware(it))
        {
            Some((_, phrase)) if is_no_hardware(phrase) => Frame::Not,
            Some((_, phrase)) if phrase.is(Noun::Core) => Frame::Fragment(None),
            Some((_, phrase)) => Frame::Stated(Some(phrase)),
            None => Frame::Fragment(None),
        },
        frame => frame,
    }
}

/// The hardware that a heading announces a description of.
fn hardware_in_title<'a>(
    title: &'a Sentence<'a>,
    names: &KnownNames<'_>,
) -> Option<&'a Phrase<'a>> {
    let is_about_use =
        title.tells_of_use() || title.phrases().any(|(_, phrase)| is_no_hardware(phrase));
    let mut phrases = title.phrases().map(|(_, phrase)| phrase).filter(|_| !is_about_use);
    phrases.find(|phrase| holder(phrase, names).is_some())
}
