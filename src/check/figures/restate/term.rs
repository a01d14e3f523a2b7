//! The numbers in a text, each with its unit if one follows.

use std::ops::Range;

use base::text::{leading, offset_in};

use super::numeral::{Number, Numeral};
use super::unit;
use crate::check::figures::prose::amount;
use crate::check::figures::value::Value;

/// What may stand between a number and its unit.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '-', '‑'];
/// What stands between two numbers of which only the second has a unit, as in `256/512 GB`.
const LINKS: [&str; 9] = ["-", "–", "—", "~", "..", "to", "or", "/", ","];

/// No number with its unit takes more bytes.
const LONGEST_TERM: usize = 60;

pub struct Term<'t> {
    /// All of the text that it stands in.
    pub text: &'t str,
    pub numeral: Numeral<'t>,
    /// The name of its unit, and what one of that is worth.
    pub unit: Option<(&'t str, u64)>,
}

impl<'t> Term<'t> {
    /// Those that start in a range of a text. Only the units of values like `like` count as such.
    pub fn all_in(text: &'t str, range: Range<usize>, like: Value) -> Vec<Self> {
        let (mut terms, mut done) = (Vec::new(), range.start);
        for at in text[range.clone()].char_indices().map(|(at, _)| range.start + at) {
            if at >= done
                && (at == range.start || may_start_at(text, at))
                && let Some(numeral) = Numeral::at_start(&text[at..range.end])
            {
                done = at + numeral.text.len();
                let rest = &text[done..];
                let word = leading(rest.strip_prefix(GAPS).unwrap_or(rest), char::is_alphabetic);
                let unit = unit::named(word, like).map(|worth| (word, worth));
                terms.push(Self { text, numeral, unit });
            }
        }
        terms
    }

    /// Where a part of the text stands in it.
    pub fn place_of(&self, part: &str) -> Range<usize> {
        let start = offset_in(self.text, part);
        start..start + part.len()
    }

    /// From its number to its unit.
    pub fn range(&self) -> Range<usize> {
        let last = self.unit.map_or(self.numeral.text, |(name, _)| name);
        self.place_of(self.numeral.text).start..self.place_of(last).end
    }

    pub fn before(&self) -> &'t str {
        &self.text[..self.range().start]
    }

    pub fn after(&self) -> &'t str {
        &self.text[self.range().end..]
    }

    /// What stands between its number and its unit.
    pub fn gap(&self) -> &'t str {
        let end = self.place_of(self.numeral.text).end;
        self.unit.map_or("", |(name, _)| &self.text[end..self.place_of(name).start])
    }

    /// What its unit is worth, if it spells `value`. A bare number has its unit from elsewhere, such
    /// as a heading, an option or the other end of a range, and the value shows which that is.
    pub fn worth(&self, value: Value) -> Option<u64> {
        let units = self.unit.map_or_else(|| unit::all(value), |(_, worth)| vec![worth]);
        // A bare nought is the same in any unit.
        let mut fitting = units
            .into_iter()
            .filter(|&unit| self.numeral.number.times(unit) == value.size().into());
        fitting.next().filter(|first| fitting.all(|other| other == *first))
    }

    /// Its number, if that is whole, bare and not nought.
    pub fn count(&self) -> Option<u64> {
        let count = u64::try_from(self.numeral.number.times(1)).ok()?;
        let is_count = self.unit.is_none() && self.numeral.number == Number::whole(count);
        (is_count && count > 0).then_some(count)
    }

    /// Whether it and the next are a product, such as `2 × 64`, that comes to `value`.
    pub fn times(&self, next: &Self, value: Value) -> bool {
        let each = |count| value.with_size(value.size() / count);
        ["x", "×"].contains(&self.until(next).trim())
            && self.count().is_some_and(|count| next.worth(each(count)).is_some())
    }

    /// Whether its unit is also that of the number before it.
    pub fn lends_unit(&self) -> bool {
        let before = self.before().trim_end();
        let mut earlier = LINKS.iter().filter_map(|link| before.strip_suffix(link));
        earlier.any(|it| it.trim_end().ends_with(|c: char| c.is_ascii_digit()))
    }

    /// Whether it is only a part of a time, as the 6 hours of "1 day and 6 hours" are.
    pub fn is_summand(&self, like: Value) -> bool {
        let (text, own) = (self.text, self.range());
        let start = text.floor_char_boundary(own.start.saturating_sub(LONGEST_TERM));
        let near = Self::all_in(text, start..text.ceil_char_boundary(own.end + LONGEST_TERM), like);
        let has_it = |pair: &[Self]| pair.iter().any(|term| term.range() == own);
        matches!(like, Value::Time(_))
            && near.windows(2).any(|pair| pair[0].goes_on_in(&pair[1]) && has_it(pair))
    }

    /// Whether the next adds a smaller unit to it.
    fn goes_on_in(&self, next: &Self) -> bool {
        self.unit.is_some_and(|(_, unit)| (1..unit.into()).contains(&next.size()))
            && ["", ",", "and"].contains(&self.until(next).trim())
    }

    /// Its value in the smallest unit, or nought if it has no unit of its own.
    fn size(&self) -> u128 {
        self.unit.map_or(0, |(_, worth)| self.numeral.number.times(worth))
    }

    fn until(&self, next: &Self) -> &'t str {
        self.text.get(self.range().end..next.range().start).unwrap_or("")
    }
}

/// The 100 of `A100` is no number, unlike the 64 of `2x64` and the 12 of `1d12h`.
fn may_start_at(text: &str, at: usize) -> bool {
    let stem = text[..at].trim_end_matches(char::is_alphabetic);
    let letters = &text[stem.len()..at];
    let follows_digit = stem.ends_with(|c: char| c.is_ascii_digit());
    match letters {
        "" => !follows_digit,
        _ => {
            text[at..].starts_with(|c: char| c.is_ascii_digit())
                && (letters == "x" || follows_digit)
        }
    }
}

/// The runs of terms that add up to a time, as those of "1 day 12 hours" do.
pub fn sums<'a, 't>(terms: &'a [Term<'t>], value: Value) -> impl Iterator<Item = &'a [Term<'t>]> {
    terms.chunk_by(Term::goes_on_in).filter(move |run| {
        matches!(value, Value::Time(_))
            && run.len() > 1
            && run.iter().map(Term::size).sum::<u128>() == value.size().into()
    })
}

/// Where the figure at `own` is said again, as in "48 hours (2 days)", "four (4)" and "2 × 64 cores
/// (128 in all)", and the value that is read there.
pub fn repetition(text: &str, own: Range<usize>, value: Value) -> Option<(Range<usize>, Value)> {
    let is_product = |range: &Range<usize>| {
        amount::read(&text[range.clone()]).is_some_and(|it| it.factor.is_some())
    };
    let read = |start: usize| {
        let amount = amount::read(&text[start..])?;
        let typed = amount.product().as_answer_in(value.dimension()?)?;
        let is_same = typed.value.dimension() == value.dimension() && typed.agrees_with(value);
        let range = start..start + amount.length;
        // "4 (4)" is more likely a default and a maximum.
        let form =
            |it: &Range<usize>| (text[it.start..].starts_with(char::is_alphabetic), is_product(it));
        let is_worded_alike = match value {
            Value::Count(_) => form(&range) == form(&own),
            _ => text[range.clone()] == text[own.clone()],
        };
        (is_same && !is_worded_alike && typed.from.is_none()).then_some((range, typed.value))
    };
    let after = text[own.end..].trim_start();
    let noun = leading(after, char::is_alphabetic);
    if let Some(rest) = after[noun.len()..].trim_start().strip_prefix('(') {
        let leads = ["=", "i.e.,", "i.e.", "or "];
        let rest = leads.iter().find_map(|lead| rest.strip_prefix(lead)).unwrap_or(rest);
        let is_all =
            |range: &Range<usize>| noun.is_empty() && text[range.end..].starts_with([')', ',']);
        let again = read(offset_in(text, rest.trim_start()));
        return again.filter(|(it, _)| is_all(it) || is_product(it) || is_product(&own));
    }
    let before = text[..own.start].strip_suffix('(')?.trim_end();
    let near = text.floor_char_boundary(before.len().saturating_sub(LONGEST_TERM));
    let terms = Term::all_in(text, near..before.len(), value);
    let mut earlier = terms.iter().filter_map(|term| read(term.range().start));
    earlier.find(|(range, _)| range.end == before.len() && after.starts_with(')'))
}
