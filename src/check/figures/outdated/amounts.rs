//! The amounts in a text, each with all the values that it may stand for.
//!
//! The reader of prose finds most. This adds what only the surroundings explain: a unit in a
//! column's heading, Slurm's spellings after an option, and a time in several parts.

use std::ops::Range;

use base::text::leading;
use base::units::{Duration, Memory};
use jobs::slurm::options;

use super::places::Place;
use super::text::Word;
use crate::check::figures::prose::amount;
use crate::check::figures::prose::token::TokenKind;
use crate::check::figures::value::{Precision, TypedValue, Value};
use crate::check::figures::vocabulary::{Cue, Noun};

pub struct TypedAmount {
    /// The indexes of its words.
    pub words: Range<usize>,
    pub range: Range<usize>,
    pub readings: Vec<Reading>,
}

#[derive(Clone, Copy)]
pub struct Reading {
    pub typed: TypedValue,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Whole,
    /// The 2 of "2–64 nodes".
    LowerEnd,
    /// The 2 of "2 × 64 cores", which counts something else than the noun after it says.
    Factor,
    /// The 512 of "4 nodes (512 cores)".
    ForSeveralNodes,
    /// The 128 that follows from "4 nodes (512 cores)".
    ForOneNode,
}

pub fn in_place(place: &Place<'_>) -> Vec<TypedAmount> {
    let (text, words) = (place.text.as_str(), place.text.words());
    let (mut amounts, mut at) = (Vec::new(), 0);
    while let Some(word) = words.get(at) {
        let (length, mut readings) = match in_slurms_spelling(place, word) {
            Some(value) => (1, vec![whole(value)]),
            None => time_in_parts(text, &words[at..]).unwrap_or_else(|| (1, of_word(place, at))),
        };
        let is_about = at > 0 && words[at - 1].cue() == Some(Cue::About);
        for reading in readings.iter_mut().filter(|_| is_about) {
            reading.typed.precision = Precision::About;
        }
        if !readings.is_empty() {
            let range = word.range.start..words[at + length - 1].range.end;
            amounts.push(TypedAmount { words: at..at + length, range, readings });
        }
        at += length;
    }
    amounts
}

fn whole(value: Value) -> Reading {
    Reading {
        typed: TypedValue { is_prefix_open: true, ..TypedValue::exactly(value) },
        role: Role::Whole,
    }
}

/// The value of `--time=90` or `--mem=4000M`.
fn in_slurms_spelling(place: &Place<'_>, word: &Word) -> Option<Value> {
    let (before, rest) = place.text.as_str().split_at(word.range.start);
    if !rest.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let option = before.trim_end_matches(['=', ' ', '"', '\'']).rsplit([' ', '(']).next()?;
    let typed = leading(rest, |c| c.is_ascii_alphanumeric() || ":-".contains(c));
    match option {
        "--time" => Some(Value::Time(Duration::from_minutes(options::minutes(typed)?))),
        "-t" if before.contains("#SBATCH") || typed.contains([':', '-']) => {
            Some(Value::Time(Duration::from_minutes(options::minutes(typed)?)))
        }
        _ if option.starts_with("--mem") => {
            Some(Value::Memory(Memory::from_mib(options::mebibytes(typed)?)))
        }
        _ => None,
    }
}

/// "1 day 12 hours" or "half an hour", and the number of its words.
fn time_in_parts(text: &str, words: &[Word]) -> Option<(usize, Vec<Reading>)> {
    let time = |word: &Word| match &word.kind {
        TokenKind::Amount(it) if matches!(it.typed.value, Value::Time(_)) => Some(it.typed.value),
        _ => None,
    };
    let (first, second) = (words.first()?, words.get(1)?);
    if first.cue() == Some(Cue::A) && second.noun() == Some(Noun::OtherThing) {
        let is_half = text[..first.range.start].to_lowercase().ends_with("half ");
        let number = if is_half { "0.5" } else { "1" };
        let one = amount::read(&format!("{number} {}", &text[second.range.clone()]))?.typed.value;
        return matches!(one, Value::Time(_)).then(|| (2, vec![whole(one)]));
    }
    time(first)?;
    let last = if second.cue() == Some(Cue::And) { 2 } else { 1 };
    time(words.get(last)?)?;
    let sum = text[first.range.start..words[last].range.end].parse().ok()?;
    Some((last + 1, vec![whole(Value::Time(sum))]))
}

fn of_word(place: &Place<'_>, at: usize) -> Vec<Reading> {
    let word = &place.text.words()[at];
    let typed = &place.text.as_str()[word.range.clone()];
    let starts_with_digit = typed.starts_with(|c: char| c.is_ascii_digit());
    let with_unit = || starts_with_digit.then(|| with_unit_of_heading(place, typed)).flatten();
    let amount = match &word.kind {
        TokenKind::Amount(amount) if amount.count().is_some() => with_unit().unwrap_or(*amount),
        TokenKind::Amount(amount) => *amount,
        TokenKind::Opaque | TokenKind::Word if starts_with_digit => match with_unit() {
            Some(amount) => amount,
            None => return as_times(typed, place.text.is_code_at(word.range.start)),
        },
        _ => return Vec::new(),
    };
    let with_role = |value, role| Reading { role, ..whole(value) };
    let mut readings = vec![whole(amount.typed.value)];
    readings.extend(amount.typed.from.map(|from| with_role(from, Role::LowerEnd)));
    if let Some(factor) = amount.factor {
        readings
            .extend([whole(amount.product().value), with_role(Value::Count(factor), Role::Factor)]);
    }
    if let (Some(count), Some(nodes)) = (amount.count(), nodes_beside(place, word)) {
        readings[0].role = Role::ForSeveralNodes;
        let share = count.is_multiple_of(nodes).then(|| Value::Count(count / nodes));
        readings.extend(share.map(|share| with_role(share, Role::ForOneNode)));
    }
    readings
}

/// `1d12h`, or `48:00`, which is minutes to Slurm and often hours to an author.
fn as_times(typed: &str, is_code: bool) -> Vec<Reading> {
    let spellings = match typed.matches(':').count() {
        0 if typed.ends_with(['h', 'm', 'n']) => vec![typed.to_owned()],
        1 if is_code => vec![format!("00:{typed}")],
        1 => vec![format!("{typed}:00"), format!("00:{typed}")],
        _ => Vec::new(),
    };
    spellings.iter().filter_map(|it| it.parse().ok()).map(Value::Time).map(whole).collect()
}

/// A bare number in a cell under a heading such as "Memory (GiB)".
fn with_unit_of_heading(place: &Place<'_>, number: &str) -> Option<amount::Amount> {
    let is_bare =
        !place.text.as_str().split(number).nth(1)?.trim_start().starts_with(char::is_alphabetic);
    let units =
        place.labels.iter().flat_map(|label| label.as_str().split(|c: char| !c.is_alphabetic()));
    let units = units.filter(|unit| is_bare && !unit.is_empty() && *unit != "M");
    units
        .filter_map(|unit| amount::read(&format!("{number} {unit}")))
        .find(|it| it.count().is_none())
}

/// The number of nodes that the sentence gives just before a figure, if it is more than one.
fn nodes_beside(place: &Place<'_>, word: &Word) -> Option<u64> {
    let sentence = place.text.sentence_at(word.range.start);
    let before = &sentence[..sentence.partition_point(|it| it.range.start < word.range.start)];
    let [earlier @ .., noun, open] = before else { return None };
    if open.kind != TokenKind::Mark('(') || noun.noun() != Some(Noun::Node) {
        return None;
    }
    let count = earlier.iter().rev().take(3).find_map(|it| match &it.kind {
        TokenKind::Amount(amount) => amount.count(),
        _ => None,
    });
    count.filter(|count| *count > 1)
}

/// The words around the amount at `index` that no other amount of its kind has a better claim to.
pub fn clause<'a>(place: &Place<'a>, amounts: &[TypedAmount], index: usize) -> &'a [Word] {
    let (words, own) = (place.text.words(), &amounts[index]);
    let sentence = words[own.words.start].sentence;
    let kind = |it: &TypedAmount| std::mem::discriminant(&it.readings[0].typed.value);
    let is_alike = |it: &&TypedAmount| kind(it) == kind(own);
    let is_beside = |it: &&TypedAmount| words[it.words.start].sentence == sentence;
    let first_break = |between: Range<usize>| {
        between.into_iter().find(|&at| {
            matches!(words[at].kind, TokenKind::Mark(',' | ';'))
                || matches!(
                    words[at].cue(),
                    Some(Cue::And | Cue::Contrast | Cue::Clause | Cue::Stop)
                )
        })
    };
    // Without a break between them, two amounts share their words, as in "48 hours (2 days)".
    let mut earlier = amounts[..index].iter().rev().take_while(is_beside).filter(is_alike);
    let start = earlier.find_map(|it| first_break(it.words.end..own.words.start));
    let mut later = amounts[index + 1..].iter().take_while(is_beside).filter(is_alike);
    let end = later.find_map(|it| first_break(own.words.end..it.words.start));
    let start = start.unwrap_or_else(|| words.partition_point(|it| it.sentence < sentence));
    &words[start..end.unwrap_or_else(|| words.partition_point(|it| it.sentence <= sentence))]
}
