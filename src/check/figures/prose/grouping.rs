//! Groups the tokens of a sentence into phrases and the cues between them.

use std::ops::Range;

use super::amount::Amount;
use super::phrase::{Figure, Part, Phrase};
use super::token::{Token, TokenKind};
use crate::check::figures::models::Device;
use crate::check::figures::value::Value;
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun, Term, WordTrait};
use crate::site::inventory::Origin;

const YEARS: Range<u64> = 1990..2040;

pub fn parts<'t>(tokens: &[Token<'t>]) -> Vec<Part<'t>> {
    let (mut parts, mut run) = (Vec::new(), Vec::new());
    // "The limit is 2000" gives no year.
    let is_value = |at: usize| {
        let before = at.checked_sub(1).and_then(|index| tokens[index].term());
        matches!(before, Some(Term::Cue(Cue::Is | Cue::Max | Cue::Limit | Cue::Equals)))
    };
    for (at, token) in tokens.iter().enumerate() {
        let mut token = token.clone();
        let next = tokens.get(at + 1);
        if is_part_of_name(&token, run.last(), next) {
            token.kind = TokenKind::Word;
        }
        // In "an A100, which has 80 GB", the comma parts nothing.
        if token.kind == TokenKind::Mark(',') && next.is_some_and(|it| it.text == "which") {
            continue;
        }
        if token.term() == Some(Term::Cue(Cue::Forbids)) {
            close(&mut run, &mut parts);
            parts.extend([Part::Cue(Cue::Negation), Part::Cue(Cue::Permits)]);
            continue;
        }
        let between = match token.kind {
            TokenKind::Term(Term::Cue(cue)) => Some(Part::Cue(cue)),
            TokenKind::Mark('<') => Some(Part::Sign),
            TokenKind::Mark(mark) => Some(Part::Mark(mark)),
            TokenKind::Opaque if is_date(&token) => Some(Part::Year),
            TokenKind::Opaque => Some(Part::Opaque),
            _ if is_year(&token, next) && !is_value(at) => Some(Part::Year),
            _ => None,
        };
        if between.is_some() || starts_new_phrase(&run, &token, next) {
            close(&mut run, &mut parts);
        }
        match between {
            Some(part) => parts.push(part),
            None => run.push(token),
        }
    }
    close(&mut run, &mut parts);
    parts
}

fn is_countable(noun: Noun) -> bool {
    use Noun::{Core, Cpu, File, Gpu, Job, Node, NumaDomain, Processor, Socket, Thread};
    matches!(noun, Node | Core | Cpu | Processor | Socket | Thread | Gpu | NumaDomain | Job | File)
}

/// `2024-03-01` or `1.3.2024`.
fn is_date(token: &Token<'_>) -> bool {
    let fields: Vec<&str> = token.text.split(['-', '.', '/']).collect();
    let is_year = |field: &str| field.parse().is_ok_and(|year| YEARS.contains(&year));
    !token.is_code() && matches!(fields[..], [first, _, last] if is_year(first) || is_year(last))
}

fn is_year(token: &Token<'_>, next: Option<&Token<'_>>) -> bool {
    let counts_something =
        next.is_some_and(|it| matches!(it.term(), Some(Term::Noun { .. } | Term::Descriptor(_))));
    let year = token.amount().and_then(Amount::count).filter(|_| token.text.len() == 4);
    year.is_some_and(|year| YEARS.contains(&year)) && !counts_something
}

/// Whether a number belongs to the name before it, as in "EPYC 7742" and "Zen 3".
fn is_part_of_name(
    token: &Token<'_>,
    before: Option<&Token<'_>>,
    next: Option<&Token<'_>>,
) -> bool {
    use Descriptor::{GpuBrand, ProcessorBrand};
    let (Some(amount), Some(before)) = (token.amount(), before) else { return false };
    let Some(count) = amount.count().filter(|_| !amount.is_compound && !amount.is_multiplier)
    else {
        return false;
    };
    let counts_cores = next.is_some_and(|it| matches!(it.noun(), Some(Noun::Core | Noun::Thread)));
    let is_in_digits = token.text.starts_with(|c: char| c.is_ascii_digit());
    is_in_digits
        && match before.kind {
            TokenKind::Term(Term::Descriptor(ProcessorBrand | GpuBrand)) => {
                !counts_cores || !(8..1000).contains(&count)
            }
            // The 2680 of `E5-2680` is joined to what stands before it.
            TokenKind::Word => {
                before.range().end + 1 == token.start
                    && before.is_capitalised()
                    && before.start > 0
                    && !counts_cores
            }
            _ => false,
        }
}

/// Whether a token cannot belong to the phrase that the tokens before it have begun.
fn starts_new_phrase(run: &[Token<'_>], token: &Token<'_>, next: Option<&Token<'_>>) -> bool {
    let Some(last) = run.last() else { return false };
    let is_plural = |token: &Token<'_>| match token.kind {
        TokenKind::Term(Term::Noun { is_plural, .. }) => is_plural,
        TokenKind::Word => is_unknown_plural(token),
        _ => false,
    };
    // A name may follow its noun: "partition `short`", "nodes `n[1-4]`".
    let is_name = matches!(token.kind, TokenKind::Hosts(_))
        || (token.is_code() && token.kind == TokenKind::Word);
    if is_name {
        return false;
    }
    if run.iter().any(is_plural)
        || (last.noun().is_some() && is_plural(token) && token.noun().is_none())
    {
        return true;
    }
    let Some(amount) = token.amount() else { return false };
    let describes =
        amount.count().is_none() || amount.is_compound || next.is_some_and(is_singular_part);
    let follows_attribute =
        matches!(run, [.., number, noun] if number.amount().is_some() && is_singular_part(noun));
    match last.noun() {
        Some(Noun::Gpu | Noun::Cpu | Noun::Processor) => !describes,
        Some(_) => !(follows_attribute && describes),
        None => !describes && !matches!(last.term(), Some(Term::Descriptor(_))),
    }
}

/// Whether a word that the vocabulary lacks is likely a plural, or a verb such as "shares".
fn is_unknown_plural(token: &Token<'_>) -> bool {
    let word = token.text;
    let is_lower_case = word.len() > 3 && word.bytes().all(|b| b.is_ascii_lowercase());
    !token.is_code()
        && is_lower_case
        && word.ends_with('s')
        && !word.ends_with("ss")
        && !word.ends_with("is")
        && !word.ends_with("us")
}

fn is_singular_part(token: &Token<'_>) -> bool {
    matches!(token.term(), Some(Term::Noun { noun: Noun::Core | Noun::Socket, is_plural: false }))
}

/// Ends the phrase that `run` holds, if any.
fn close<'t>(run: &mut Vec<Token<'t>>, parts: &mut Vec<Part<'t>>) {
    if run.is_empty() {
        return;
    }
    let mut phrase = phrase(std::mem::take(run));
    if let Some(&Part::Cue(cue @ (Cue::A | Cue::The | Cue::These | Cue::Each | Cue::All))) = parts.last()
        // In "four GPUs each, eight in all", "each" belongs to what stands before it.
        && (cue != Cue::Each || (phrase.head.is_some() && phrase.own_figure().is_none()))
    {
        phrase.determiner = Some(cue);
        parts.pop();
    }
    parts.push(Part::Phrase(phrase));
}

fn phrase(run: Vec<Token<'_>>) -> Phrase<'_> {
    let mut phrase = Phrase::default();
    let last_noun = run.iter().rposition(|token| token.noun().is_some());
    let mut head_end = None;
    let mut tokens = run.iter().enumerate().peekable();
    while let Some((at, token)) = tokens.next() {
        if let Some(&amount) = token.amount() {
            let is_printed = token.origin == Origin::Printed;
            let mut figure = Figure {
                amount,
                noun: None,
                range: token.range(),
                is_attribute: false,
                is_printed,
            };
            // "64-core" describes a noun that follows, or else a model that stands beside it.
            let describes = |(next, noun): &(usize, &Token<'_>)| {
                let is_part = is_singular_part(noun)
                    || (amount.is_compound && noun.noun().is_some_and(is_countable));
                let is_last = last_noun == Some(*next);
                let has_brand = || {
                    run.iter()
                        .any(|it| it.term() == Some(Term::Descriptor(Descriptor::ProcessorBrand)))
                };
                let is_cores = noun.noun() == Some(Noun::Core);
                amount.count().is_some() && is_part && (!is_last || (is_cores && has_brand()))
            };
            if let Some((_, noun)) = tokens.next_if(describes) {
                (figure.noun, figure.is_attribute, figure.range.end) =
                    (noun.noun(), true, noun.range().end);
            }
            phrase.figures.push(figure);
        } else if let (true, Some(Term::Noun { noun, is_plural })) =
            (last_noun == Some(at), token.term())
        {
            phrase.head_text = token.text;
            (phrase.head, phrase.is_plural, head_end) =
                (Some(noun), is_plural, Some(token.range().end));
        } else {
            phrase.words.push(token.clone());
        }
    }
    settle_head(&mut phrase, head_end);
    phrase
}

/// Decides what a phrase without a noun is about, and which of its figures is the head's own.
fn settle_head(phrase: &mut Phrase<'_>, head_end: Option<usize>) {
    let is_after_head = |word: &Token<'_>| head_end.is_some_and(|end| word.start >= end);
    let is_plain_word = |word: &Token<'_>| {
        word.kind == TokenKind::Word && !word.is_code() && !word.is_capitalised()
    };
    // In "4 node allocations", the nodes are not the head.
    let is_modifier = !phrase.is_plural
        && phrase.head.is_some_and(is_countable)
        && phrase.count().is_some_and(|count| count > 1)
        && phrase.words.iter().any(|word| is_after_head(word) && is_plain_word(word));
    phrase.words.retain(|word| !is_after_head(word) || !is_plain_word(word));
    if is_modifier
        || (phrase.head.is_none()
            && phrase.words.last().is_some_and(is_unknown_plural)
            && phrase.count().is_some())
    {
        phrase.head = Some(Noun::OtherThing);
    } else if matches!(phrase.head, None | Some(Noun::Processor))
        && !phrase.names_processor()
        && !phrase.models(Device::Gpu).is_empty()
    {
        phrase.head = Some(Noun::Gpu);
    } else if phrase.head.is_none() && phrase.is_described_as(Descriptor::ProcessorBrand) {
        phrase.head = Some(Noun::Processor);
    }
    // "Acme R640 servers" are nodes, where "storage servers" and plain "servers" need not be.
    let is_model = |word: &Token<'_>| {
        word.kind == TokenKind::Word
            && word.is_capitalised()
            && word.text.contains(|c: char| c.is_ascii_digit())
    };
    if WordTrait::Server.is_of(phrase.head_text) && phrase.words.iter().any(is_model) {
        phrase.head = Some(Noun::Node);
    }
    let is_counted = phrase.head.is_some_and(is_countable);
    let mut has_own = false;
    for figure in phrase.figures.iter_mut().filter(|figure| !figure.is_attribute) {
        let is_count = matches!(figure.amount.typed.value, Value::Count(_));
        let is_before_head = head_end.is_none_or(|end| figure.range.start < end);
        if has_own
            || (is_counted && !is_count)
            || (phrase.head.is_some() && is_count && !is_before_head)
        {
            figure.is_attribute = true;
        } else {
            has_own = true;
            figure.noun = phrase.head;
            figure.range.end = figure.range.end.max(head_end.unwrap_or(0));
        }
    }
}
