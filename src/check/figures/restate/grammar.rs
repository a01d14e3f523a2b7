//! What the words around a number need of it, and how they follow when it changes.

use std::ops::Range;

use base::text::{after_prefix, among, is_word, leading};

use super::numeral::{Number, Rounding, in_case_of};
use super::term::Term;
use super::{Notation, unit};
use crate::check::figures::vocabulary::{self, Noun};

/// So many words after a count may stand before its noun: "two 64-core AMD EPYC processors".
const MOST_WORDS_TO_NOUN: usize = 7;

/// Words before and after a count and its noun that agree with it, and would have to change too.
const AGREE_BEFORE: [&str; 8] =
    ["there is", "there are", "of the", "all", "both", "these", "those", "there's"];
const AGREE_AFTER: [&str; 5] = ["is", "are", "has", "have", "each"];

fn ends_with_words(text: &str, words: &str) -> bool {
    let text = text.trim_end();
    let parts = text.len().checked_sub(words.len()).and_then(|at| text.split_at_checked(at));
    parts.is_some_and(|(rest, end)| end.eq_ignore_ascii_case(words) && !rest.ends_with(is_word))
}

/// Which way a figure has to be rounded for the words before it to stay true.
pub fn hedge(before: &str) -> Option<Rounding> {
    let says = |all: &[&str]| all.iter().any(|words| ends_with_words(before, words));
    if says(&["almost", "nearly", "under", "less than", "close to"]) {
        Some(Rounding::Up)
    } else {
        says(&["over", "than", "in excess of"]).then_some(Rounding::Down)
    }
}

/// The change to an article just before a number, as from "an 8-core" to "a 64-core".
pub fn article_before(before: &str, number: &str) -> Option<(Range<usize>, String)> {
    let end = before.trim_end().len();
    let own = ["a", "an"].iter().find(|it| end < before.len() && ends_with_words(before, it))?;
    let (range, digits) = (end - own.len()..end, leading(number, |c| c.is_ascii_digit()));
    let says = |starts: &[&str]| starts.iter().any(|it| after_prefix(number, it).is_some());
    let has_vowel =
        says(&["8", "eight", "eleven", "octa"]) || (says(&["11", "18"]) && digits.len() % 3 == 2);
    // The A of "type A 64-core nodes" is a name.
    let is_article = before[range.clone()].starts_with('a')
        || !before[..range.start].trim_end().ends_with(is_word);
    let new = in_case_of(&before[range.clone()], if has_vowel { "an" } else { "a" });
    is_article.then_some((range, new))
}

/// The name of a unit without the `s` of its plural.
pub fn singular(name: &str) -> &str {
    let is_plural = |stem: &&str| unit::has_plural(stem) || among(&["min", "sec"], stem).is_some();
    name.strip_suffix(['s', 'S']).filter(is_plural).unwrap_or(name)
}

fn plural(name: &str) -> String {
    // `HOURS`, but `GPUs`.
    let is_shouted = name.len() > 3 && !name.contains(char::is_lowercase);
    format!("{name}{}", if is_shouted { 'S' } else { 's' })
}

/// The unit `name`, which is in the singular, as it follows a new number in a term.
pub fn unit_after(term: &Term, number: Number, name: String) -> String {
    let own = term.unit.map_or("", |(own, _)| own);
    let was_plural = singular(own) != own;
    // "A 1 hour limit" and "a 30-day limit" have no plural.
    let follows_article = ["a", "an", "the"].iter().any(|it| ends_with_words(term.before(), it));
    let is_attribute = term.gap().contains(['-', '‑'])
        || (follows_article && term.after().trim_start().starts_with(char::is_alphabetic));
    let takes_plural = match was_plural {
        true => name.len() > 1 && singular(&plural(&name)) == name,
        false => unit::has_plural(&name) && term.numeral.number.is_one() && !is_attribute,
    };
    if takes_plural && !number.is_one() { plural(&name) } else { name }
}

/// The change to the noun of a count that becomes one or stops being one, if it needs any. `None` if
/// the sentence would have to be reworded.
pub fn noun_after(
    term: &Term,
    number: Number,
    notation: Notation,
) -> Option<Option<(Range<usize>, String)>> {
    let is_prose = matches!(notation, Notation::Sentence | Notation::Cell);
    let is_attribute = term.after().starts_with(['-', '‑']) || term.numeral.is_multiple();
    if term.numeral.number.is_one() == number.is_one() || !is_prose || is_attribute {
        return Some(None);
    }
    let noun = counted_noun(term.after());
    let after = noun.map_or(term.after(), |(noun, _)| &term.text[term.place_of(noun).end..]);
    let next = leading(after.trim_start_matches([' ', ',']), is_word);
    if AGREE_BEFORE.iter().any(|words| ends_with_words(term.before(), words))
        || among(&AGREE_AFTER, next).is_some()
    {
        return None;
    }
    Some(noun.filter(|(_, is_plural)| *is_plural == number.is_one()).map(|(noun, is_plural)| {
        let new = if is_plural { noun.trim_end_matches(['s', 'S']).into() } else { plural(noun) };
        (term.place_of(noun), new)
    }))
}

/// The last word of the noun that a text counts, and whether it is in the plural.
fn counted_noun(after: &str) -> Option<(&str, bool)> {
    use Noun::*;
    let phrase = leading(after, |c| is_word(c) || " \u{a0}-×".contains(c));
    let words = phrase.split_whitespace().filter(|word| !word.contains('-'));
    let words = Vec::from_iter(words.take(MOST_WORDS_TO_NOUN));
    let lower = Vec::from_iter(words.iter().map(|word| word.to_lowercase()));
    let (mut found, mut at) = (None, 0);
    while at < words.len() {
        let term = vocabulary::term_at_start(&lower[at..]);
        at += term.map_or(1, |(length, _)| length);
        match term.map(|(_, term)| term) {
            Some(vocabulary::Term::Noun {
                noun:
                    Node | Core | Cpu | Processor | Socket | Thread | Gpu | NumaDomain | Job | File,
                is_plural,
            }) => {
                found = Some((words[at - 1], is_plural));
                if is_plural {
                    break;
                }
            }
            Some(vocabulary::Term::Descriptor(_)) | None if found.is_none() => {}
            _ => break,
        }
    }
    found
}
