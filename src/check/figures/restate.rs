//! Writes a value in place of a figure, as the author of that figure would have.
//!
//! Each [`term`] or [`clock`] time that spells the old value is a place to try. [`spelling`] lists
//! the ways to say the new value there, the nearest to the author's first, and the reader that found
//! the figure is asked whether it now reads the right one. There is a fix if that holds for exactly
//! one place.

mod clock;
mod grammar;
mod numeral;
mod spelling;
mod term;
mod unit;

use std::ops::Range;

use base::diagnostic::{Edit, Fix, Safety};
use base::text::{offset_in, spliced};
use spelling::Target;
use term::Term;

use super::claim::Claim;
use super::correction::{Correction, Nature};
use super::prose::amount;
use super::value::{TypedValue, Value};
use crate::site::inventory::PlacedText;

/// Where a figure stands, which limits how it may be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Sentence,
    Cell,
    /// The value of an option, which takes only whole numbers.
    Code,
    /// What a command has printed.
    Listing,
}

/// A text, and the part of it that holds a figure.
pub struct Figure<'a> {
    pub text: &'a PlacedText,
    pub range: Range<usize>,
    pub notation: Notation,
}

/// New text for some ranges of a text. A range that is given its own text is only shown in messages.
type Rewrite = Vec<(Range<usize>, String)>;

/// The ways to rewrite one place, the best first.
type Choices = Vec<Rewrite>;

/// The fix for a figure in running text.
pub fn in_words(claim: &Claim, correction: &Correction) -> Option<Fix> {
    let (text, range) = (&*claim.text, claim.range.clone());
    let is_right = |new: &str| {
        amount::read(&new[claim.range.start..]).is_some_and(|it| correction.is_met_by(it.product()))
    };
    Figure { text, range, notation: Notation::Sentence }.fix(correction, is_right)
}

impl Figure<'_> {
    /// `is_right` is given the whole text as it would be.
    pub fn fix(&self, correction: &Correction, is_right: impl Fn(&str) -> bool) -> Option<Fix> {
        let Correction { typed, value, from, nature, product, .. } = *correction;
        let (text, notation) = (self.text.as_str(), self.notation);
        let target = |old, new, nature| Target { old, new, nature, typed, notation };
        let upper = value.map(|new| target(typed.value, new, nature));
        let lower = typed.from.zip(from).map(|(old, new)| {
            target(old, new, if nature == Nature::Maximum { Nature::Minimum } else { nature })
        });
        let places = |target: Option<Target>, product| match target {
            Some(target) => self.places(&target, product),
            None => vec![vec![Rewrite::new()]],
        };
        let (lowers, uppers) = (places(lower, None), places(upper, product));
        let pairs = lowers.iter().flat_map(|low| uppers.iter().map(move |high| (low, high)));
        let mut rewrites = pairs.filter_map(|(low, high)| {
            let both = low.iter().flat_map(|low| high.iter().map(|high| [&low[..], high].concat()));
            let mut both = both.filter(is_in_order);
            both.find(|it| is_right(&spliced(text, it.clone())) && self.edits(it).is_some())
        });
        let mut rewrite = rewrites.next().filter(|_| rewrites.next().is_none())?;
        let own = rewrite.first()?.0.start..rewrite.last()?.0.end;
        let new = written(text, &rewrite)?;
        if let Some(target) = upper.filter(|_| typed.from.is_none())
            && let Some((range, old)) = term::repetition(text, own.clone(), target.old)
        {
            let again = Figure { range, ..*self }.places(&Target { old, ..target }, product);
            let again = again.into_iter().flatten().find(|it| self.edits(it).is_some())?;
            if written(text, &again)? == new {
                return None;
            }
            let mut both = [&rewrite[..], &again].concat();
            both.sort_by_key(|(range, _)| range.start);
            // Under "Default (max)", the same value in parentheses is a figure of its own.
            if is_in_order(&both)
                && (notation != Notation::Cell || is_right(&spliced(text, both.clone())))
            {
                rewrite = both;
            }
        }
        let (first, number) = rewrite.first()?;
        let article = grammar::article_before(&text[..first.start], number);
        rewrite.extend(article.filter(|_| matches!(notation, Notation::Sentence | Notation::Cell)));
        let message = format!("write `{new}`");
        Fix::new(Safety::Unsafe, message, self.edits(&rewrite)?.into_iter().map(Some))
    }

    /// Each place that spells the old value.
    fn places(&self, target: &Target, product: Option<(u64, Value)>) -> Vec<Choices> {
        let text = self.text.as_str();
        if target.old == Value::Unlimited {
            let all = trimmed(text).filter(|_| self.notation == Notation::Cell);
            return Vec::from_iter(all.map(|all| vec![vec![(all, target.new.to_string())]]));
        }
        let clocks = clock::all_in(text, self.range.clone(), target.old);
        let terms = Term::all_in(text, self.range.clone(), target.old);
        let spelt = terms
            .iter()
            .filter(|term| term.worth(target.old).is_some() && !term.is_summand(target.old));
        if matches!(target.new, Value::Unlimited) || target.new.size() == 0 {
            // "Up to unlimited hours" and "0 × A100" make no sense, but a cell may say just that.
            let ranges = clocks.iter().map(|it| it.range.clone()).chain(spelt.map(Term::range));
            let mut whole = ranges.filter(|it| Some(it) == trimmed(text).as_ref());
            let all = whole.next().filter(|_| self.notation == Notation::Cell);
            return Vec::from_iter(all.map(|all| vec![vec![(all, target.new.to_string())]]));
        }
        if let Some(product) = product
            && let Some(pair) = terms.windows(2).find(|it| it[0].times(&it[1], target.old))
        {
            return vec![as_product(&pair[0], &pair[1], product, target)];
        }
        let mut places = Vec::from_iter(clocks.iter().map(|clock| clock.choices(target)));
        let is_in_clock =
            |term: &&Term| clocks.iter().any(|it| it.range.contains(&term.range().start));
        places.extend(spelt.filter(|it| !is_in_clock(it)).map(|it| spelling::of(it, target)));
        places.extend(term::sums(&terms, target.old).map(|it| spelling::in_parts(it, target)));
        places
    }

    /// `None` unless the author has typed all that is to change.
    fn edits(&self, rewrite: &Rewrite) -> Option<Vec<Edit>> {
        let text = self.text.as_str();
        let mut edits = Vec::new();
        for (range, new) in rewrite.iter().filter(|(range, new)| text[range.clone()] != *new) {
            match self.text.edit(range.clone(), new) {
                Some(edit) if keeps_type(&edit, new) => edits.push(edit),
                Some(_) => return None,
                None => edits.extend(self.edits_of_groups(range.clone(), new)?),
            }
        }
        Some(edits)
    }

    /// Changes the digits of `186&nbsp;624` and leaves what stands between them.
    fn edits_of_groups(&self, range: Range<usize>, new: &str) -> Option<Vec<Edit>> {
        let text = self.text.as_str();
        let (old, is_other) = (&text[range], |c: char| !c.is_ascii_digit());
        if !old.matches(is_other).eq(new.matches(is_other)) {
            return None;
        }
        let groups = old.split(is_other).zip(new.split(is_other)).filter(|(old, new)| old != new);
        let place = |group: &str| offset_in(text, group)..offset_in(text, group) + group.len();
        groups.map(|(old, new)| self.text.edit(place(old), new)).collect()
    }
}

/// Whether a bare number stays one, in a data file that would need quotes around anything else.
fn keeps_type(edit: &Edit, new: &str) -> bool {
    let is_number = |text: &str| text.parse::<f64>().is_ok();
    let has_types = [".json", ".toml"].iter().any(|it| edit.span().path().ends_with(it));
    !has_types || is_number(new) || !is_number(edit.span().text())
}

/// The text that a rewrite gives, from its first range to its last.
fn written(text: &str, rewrite: &Rewrite) -> Option<String> {
    let (start, end) = (rewrite.first()?.0.start, rewrite.last()?.0.end);
    let moved = rewrite.iter().map(|(range, new)| (range.start - start..range.end - start, new));
    Some(spliced(&text[start..end], moved))
}

fn is_in_order(rewrite: &Rewrite) -> bool {
    rewrite.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start)
}

/// All of a cell but its footnote marks, if it has no remark that might no longer hold.
fn trimmed(text: &str) -> Option<Range<usize>> {
    let own = text.trim().trim_end_matches(['*', '†', '‡', ' ']);
    let start = offset_in(text, own);
    (!own.is_empty() && !own.contains('(')).then(|| start..start + own.len())
}

/// Makes `4 × 48` the spec's `2 × 64`, and `48 × 4` its `64 × 2`.
fn as_product(first: &Term, second: &Term, product: (u64, Value), target: &Target) -> Choices {
    let (count, each) = (Value::Count(product.0), product.1);
    let Some(times) = first.count() else { return Vec::new() };
    let old = (Value::Count(times), target.old.with_size(target.old.size() / times));
    let is_swapped = old.0 != count && old.1 != each && (old.0 == each || old.1 == count);
    let new = if is_swapped { (each, count) } else { (count, each) };
    let choices = |term: &Term, old: Value, new: Value| {
        if (TypedValue { value: old, ..target.typed }).agrees_with(new) {
            return vec![vec![(term.range(), term.text[term.range()].to_owned())]];
        }
        spelling::of(term, &Target { old, new, nature: Nature::Given, ..*target })
    };
    let (firsts, seconds) = (choices(first, old.0, new.0), choices(second, old.1, new.1));
    firsts.iter().flat_map(|a| seconds.iter().map(|b| [&a[..], b].concat())).collect()
}
