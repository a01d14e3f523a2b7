//! Decides whether an amount that equals an old figure is that figure.
//!
//! Each fact that has or had the value is weighed by the words around the amount. It is reported if
//! an old one weighs at least as much as any current one, and if enough speaks for that.

use std::cmp::Reverse;

use base::diagnostic::Diagnostic;

use super::OUTDATED_FIGURE;
use super::amounts::{self, Reading, Role, TypedAmount};
use super::changes::{Changes, FactValue, Standing, ValuesBySize};
use super::evidence::Sighting;
use super::fix;
use super::places::Place;
use crate::check::figures::value::{Dimension, Value};

pub fn in_place(place: &Place<'_>, changes: &Changes<'_>) -> Vec<Diagnostic> {
    if changes.former.is_empty() {
        return Vec::new();
    }
    let amounts = amounts::in_place(place);
    (0..amounts.len()).filter_map(|index| check(place, &amounts, index, changes)).collect()
}

fn check(
    place: &Place<'_>,
    amounts: &[TypedAmount],
    index: usize,
    changes: &Changes<'_>,
) -> Option<Diagnostic> {
    let amount = &amounts[index];
    let is_old = |reading| equal_to(reading, &changes.former).next().is_some();
    if !amount.readings.iter().any(is_old) || place.is_dated() {
        return None;
    }
    let clause = amounts::clause(place, amounts, index);
    let sighting = Sighting::new(place, amount, clause, &changes.holders);
    let (reading, old, is_clear) = amount.readings.iter().find_map(|reading| {
        let weighed = |values| {
            equal_to(reading, values).filter_map(|it| Some((sighting.weigh(it, reading)?, it)))
        };
        let rival = weighed(&changes.current).map(|(weight, _)| weight).max();
        let olds = weighed(&changes.former).filter(|&(weight, old)| {
            Some(weight) >= rival && sighting.is_enough(weight, old, reading, rival.is_some())
        });
        let olds = Vec::from_iter(olds);
        let (most, old) = *olds.iter().min_by_key(|(weight, _)| Reverse(*weight))?;
        // As much may speak for a fact that now has another value, or that still has this one.
        let is_alike =
            |&(weight, other): &(_, &FactValue)| weight < most || other.standing == old.standing;
        Some((reading, old, rival < Some(most) && olds.iter().all(is_alike)))
    })?;
    let sentence = |it: &TypedAmount| place.text.words()[it.words.start].sentence;
    let first = amounts.partition_point(|other| sentence(other) < sentence(amount));
    let beside = amounts[first..].iter().take_while(|other| sentence(other) == sentence(amount));
    let is_new = |it: &Reading| matches!(old.standing, Standing::Replaced(new) if agrees(it, new));
    let gives_new = beside.flat_map(|other| &other.readings).any(is_new);
    if place.text.tells_of_past(amount.range.start, gives_new) {
        return None;
    }
    let fix = is_clear.then(|| fix::of_figure(place.text, amount, reading, old, changes));
    Some(finding(place, amount, reading, old, changes)?.fix(fix.flatten()))
}

fn agrees(reading: &Reading, value: Value) -> bool {
    let typed = match value {
        Value::Memory(_) => reading.typed.as_answer_in(Dimension::Memory),
        Value::Storage(_) => reading.typed.as_answer_in(Dimension::Storage),
        _ => Some(reading.typed),
    };
    let kind = std::mem::discriminant;
    typed.is_some_and(|typed| kind(&typed.value) == kind(&value) && typed.agrees_with(value))
}

/// The values that a reading is a spelling of. A rounded figure that is still right is none.
fn equal_to<'a>(
    reading: &Reading,
    values: &'a ValuesBySize,
) -> impl Iterator<Item = &'a FactValue> {
    let is_exactly = |value: Value| value.size() == reading.typed.value.size();
    values.near(reading.typed.value).iter().filter(move |it| {
        let is_still_right = match it.standing {
            Standing::Replaced(new) => agrees(reading, new) && !is_exactly(it.value),
            Standing::Current | Standing::Dropped => false,
        };
        agrees(reading, it.value) && !is_still_right
    })
}

fn finding(
    place: &Place<'_>,
    amount: &TypedAmount,
    reading: &Reading,
    old: &FactValue,
    changes: &Changes<'_>,
) -> Option<Diagnostic> {
    let span = place.text.typed_span(amount.range.clone())?;
    let typed =
        place.text.as_str()[amount.range.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
    let holder = &changes.holders.all[old.holder];
    let verb = if reading.role == Role::ForOneNode { "follows from" } else { "is" };
    let change = match old.standing {
        Standing::Replaced(new) => format!("which went from {} to {new}", old.value),
        Standing::Dropped | Standing::Current => "which the spec no longer gives".to_owned(),
    };
    let (noun, subject) = (&old.fact.noun, changes.holders.describe(holder));
    let message = format!("`{typed}` {verb} the old {noun} of {subject}, {change}");
    let spec = &changes.holders.specs[holder.spec];
    let finding = Diagnostic::new(&OUTDATED_FIGURE, span, message).help(changes.help());
    Some(finding.related(spec.places.get(&old.fact.place), "the spec"))
}
