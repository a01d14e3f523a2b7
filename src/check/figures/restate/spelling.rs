//! The ways to say a value in place of a term, the nearest to the author's own first.

use super::numeral::{Number, Rounding};
use super::term::Term;
use super::{Choices, Notation, Rewrite, grammar, unit};
use crate::check::figures::correction::Nature;
use crate::check::figures::value::{Precision, TypedValue, Value};

/// With three decimals, the point could as well stand between thousands.
const MOST_DECIMALS: u32 = 2;
/// How many hundredths a rounded limit, and any other rounded figure, may be off.
const LIMIT_PERCENT: u128 = 2;
const OTHER_PERCENT: u128 = 5;
/// A size that takes more of a smaller unit is better rounded, unless it is a limit.
const MOST_OF_SMALLER_UNIT: u128 = 9_999;

/// One value that is to take the place of another.
#[derive(Clone, Copy)]
pub struct Target {
    pub old: Value,
    pub new: Value,
    pub nature: Nature,
    /// The whole figure as it was read.
    pub typed: TypedValue,
    pub notation: Notation,
}

impl Target {
    fn is_limit(&self) -> bool {
        matches!(self.nature, Nature::Maximum | Nature::Minimum)
    }

    fn takes_decimals(&self) -> bool {
        matches!(self.notation, Notation::Sentence | Notation::Cell)
    }
}

pub fn of(term: &Term, target: &Target) -> Choices {
    let Some(own) = term.worth(target.old) else { return Vec::new() };
    let (size, typed) = (target.new.size(), term.numeral.number);
    let is_unit_fixed = term.unit.is_none() || term.lends_unit();
    let is_count = matches!(target.new, Value::Count(_));
    let is_time = matches!(target.new, Value::Time(_));
    let decimals = match target.takes_decimals() {
        _ if is_count && own == 1 => 0,
        true if is_time && !is_unit_fixed => typed.decimals,
        true => MOST_DECIMALS.max(typed.decimals),
        false => typed.decimals,
    };
    // `768 GB` is better than `0.75 TB`, unless the author wrote such a fraction.
    let is_handy =
        |it: &Number| it.times(1) > 0 || typed.times(1) == 0 || is_unit_fixed || is_count;
    let is_approximate = target.typed.precision != Precision::Exact
        && !is_time
        && target.notation != Notation::Listing;
    let may_round = is_approximate || !(is_count || is_time);
    let rounded = rounded(term, target, own, decimals).filter(|_| may_round).filter(is_handy);
    // "Over 400" is no longer true of 400 itself.
    if is_approximate && grammar::hedge(term.before()).is_some() {
        return Vec::from_iter(rounded.and_then(|it| rewrite(term, target, it, None)));
    }

    let mut numbers = Vec::new();
    if is_approximate || target.nature == Nature::Computed {
        numbers.extend(rounded.map(|number| (number, None)));
    }
    let is_loose = target.typed.is_prefix_open && matches!(target.new, Value::Storage(_));
    let readings = [Some(own), unit::binary_for(own).filter(|_| is_loose)].into_iter().flatten();
    let exact = readings.filter_map(|unit| Number::exact(size, unit, decimals)).filter(is_handy);
    // `2.0` shows how many decimals the author wants, and a clock rate always has them.
    let is_padded = typed.noughts() > 0 || matches!(target.new, Value::Frequency(_));
    let least = if is_padded { typed.decimals } else { 0 };
    numbers.extend(exact.min_by_key(|it| it.decimals).map(|it| (it.padded(least), None)));
    if !is_unit_fixed {
        let in_unit = |unit| {
            let decimals = if is_time || unit == 1 { 0 } else { decimals };
            let number = Number::exact(size, unit, decimals).filter(|it| it.times(1) > 0)?;
            let is_long = number.times(1) > MOST_OF_SMALLER_UNIT && may_round;
            (!is_long || target.is_limit()).then_some((number, Some(unit)))
        };
        let is_tiny = |unit: u64| unit < 1_000_000 && unit < own && may_round;
        numbers
            .extend(unit::all(target.new).into_iter().filter(|it| !is_tiny(*it)).find_map(in_unit));
    }
    numbers.extend(rounded.map(|number| (number, None)));
    let mut choices: Choices =
        numbers.into_iter().filter_map(|(it, unit)| rewrite(term, target, it, unit)).collect();
    // A cell may have a unit of its own, where that of its heading cannot say the value.
    if target.notation == Notation::Cell && term.text.trim() == term.numeral.text {
        choices.push(vec![(term.range(), target.new.to_string())]);
    }
    choices
}

/// The value to as many digits as the author gave, or more if those would mislead.
fn rounded(term: &Term, target: &Target, unit: u64, most_decimals: u32) -> Option<Number> {
    let (size, typed) = (target.new.size(), term.numeral.number);
    let is_approximate = target.typed.precision != Precision::Exact;
    let hedge = grammar::hedge(term.before()).filter(|_| is_approximate);
    let rounding = hedge.unwrap_or(match target.nature {
        Nature::Maximum => Rounding::Down,
        Nature::Minimum => Rounding::Up,
        Nature::Given | Nature::Computed => Rounding::Nearest,
    });
    let fewest = match typed.decimals {
        0 if is_approximate => -(typed.noughts() as i32),
        decimals => decimals as i32,
    };
    let percent = if target.is_limit() && !is_approximate { LIMIT_PERCENT } else { OTHER_PERCENT };
    let is_close = |number: &Number| {
        let off = number.times(unit).abs_diff(size.into());
        off * 100 <= u128::from(size) * percent && (off > 0 || hedge.is_none())
    };
    let places = fewest..=most_decimals as i32;
    places.map(|places| Number::rounded(size, unit, places, rounding)).find(is_close)
}

/// Writes a number in the term's own unit, or in the one that is worth `other_unit`.
fn rewrite(
    term: &Term,
    target: &Target,
    number: Number,
    other_unit: Option<u64>,
) -> Option<Rewrite> {
    let numeral = term.numeral.like(number);
    let Some((own, _)) = term.unit else {
        let is_count = matches!(target.new, Value::Count(_));
        let noun =
            if is_count { grammar::noun_after(term, number, target.notation)? } else { None };
        return Some([(term.range(), numeral)].into_iter().chain(noun).collect());
    };
    let name = match other_unit {
        Some(unit) => unit::name(unit, own, target.new)?,
        None => grammar::singular(own).to_owned(),
    };
    if name.is_empty() {
        return Some(vec![(term.range(), numeral)]);
    }
    let name = grammar::unit_after(term, number, name);
    Some(vec![(term.place_of(term.numeral.text), numeral), (term.place_of(own), name)])
}

/// In place of "1 day 12 hours" or `1d12h`: the same units, and smaller ones for what is left.
pub fn in_parts(terms: &[Term], target: &Target) -> Choices {
    let ([first, second, ..], Some(last)) = (terms, terms.last()) else { return Vec::new() };
    let Some((model, largest)) = first.unit else { return Vec::new() };
    let typed = terms.iter().filter_map(|term| term.unit);
    let smaller = unit::all(target.new).into_iter().filter(|unit| *unit < largest);
    let (mut parts, mut rest) = (Vec::new(), target.new.size());
    for unit in [largest].into_iter().chain(smaller) {
        let number = Number::whole(rest / unit);
        let own = typed.clone().find(|(_, worth)| *worth == unit);
        let name = own.map(|(name, _)| grammar::singular(name).to_owned());
        if let Some(name) = name.or_else(|| unit::name(unit, model, target.new))
            && rest >= unit
        {
            let name = grammar::unit_after(first, number, name);
            parts.push(format!("{}{}{name}", first.numeral.like(number), first.gap()));
            rest %= unit;
        }
    }
    let link = &first.text[first.range().end..second.range().start];
    vec![vec![(first.range().start..last.range().end, parts.join(link))]]
}
