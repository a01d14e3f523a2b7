//! The fixes that put today's figure or name in place of the old one.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Fix, Safety};
use base::text::capitalised;
use jobs::rules::{UNKNOWN_PARTITION, UNKNOWN_QOS};
use spec::{EntryKind, published};

use super::amounts::{Reading, Role, TypedAmount};
use super::changes::{Changes, FactValue, Standing};
use super::facts::Topic;
use super::names::{NameKind, OldName};
use super::text::{Form, Text};
use crate::check::figures::claim::{Bound, Quantity};
use crate::check::figures::correction::{Correction, Nature};
use crate::check::figures::prose::amount;
use crate::check::figures::restate::{Figure, Notation};
use crate::check::figures::value::Value;

/// For an amount that, in this reading, is the old value of a fact.
pub fn of_figure(
    text: &Text<'_>,
    amount: &TypedAmount,
    reading: &Reading,
    old: &FactValue,
    changes: &Changes<'_>,
) -> Option<Fix> {
    let Standing::Replaced(new) = old.standing else { return None };
    let start = amount.range.start;
    let notation = match text.form {
        Form::Code if text.as_str()[..start].contains("# ") => Notation::Sentence,
        _ if text.is_code_at(start) => Notation::Code,
        Form::Cell(_) => Notation::Cell,
        _ => Notation::Sentence,
    };
    let holder = &changes.holders.all[old.holder];
    let entry = holder.kind.map(|kind| format!("{}.{}", kind.table(), holder.key));
    let keys = entry.into_iter().chain([old.fact.place.clone()]).collect();
    let typed = reading.typed.as_answer_in(old.value.dimension()?)?;
    let mut correction = Correction::new(typed, new, nature(old, reading, notation), keys);
    if reading.role == Role::ForOneNode {
        let all = amount.readings[0].typed;
        correction =
            correction.for_nodes(all.value.size().checked_div(typed.value.size())?, all)?;
    }
    if !correction.may_be_made(&changes.holders.specs[holder.spec].cluster) {
        return None;
    }
    let is_range = |text: &str| {
        text.get(start..).and_then(amount::read).is_some_and(|it| it.typed.from.is_some())
    };
    let figure = Figure { text: text.placed(), range: amount.range.clone(), notation };
    // The ends of a range must not pass each other.
    figure.fix(&correction, |new| !is_range(text.as_str()) || is_range(new))
}

fn nature(old: &FactValue, reading: &Reading, notation: Notation) -> Nature {
    let measure = old.fact.measure;
    let is_share = measure.quantity == Quantity::Memory && measure.scope != Some(spec::Scope::Node);
    match (old.fact.topic, measure.bound) {
        (_, Some(Bound::Min)) => Nature::Minimum,
        (Topic::Limit, _) if reading.role == Role::LowerEnd => Nature::Minimum,
        (_, Some(_)) => Nature::Maximum,
        // A job that asks for a little more than there is would be refused.
        _ if notation == Notation::Code => Nature::Maximum,
        (Topic::Total, _) => Nature::Computed,
        _ if is_share || matches!(old.value, Value::Flops(_)) => Nature::Computed,
        _ => Nature::Given,
    }
}

/// For a name that each of `olds` may be.
pub fn of_name(
    text: &Text<'_>,
    range: Range<usize>,
    olds: &[&OldName],
    changes: &Changes<'_>,
) -> Option<Fix> {
    let (new, old) = (new_name(olds, changes)?, olds.first()?);
    let new = match &text.as_str()[range.clone()] {
        typed if typed == old.text => new.to_owned(),
        // Some of the hosts of a list have no counterpart in the new one.
        _ if old.hosts.is_some() => return None,
        // A title or the start of a sentence gives a name a capital that Slurm would not take.
        typed if typed == capitalised(&old.text) && !text.is_code_at(range.start) => {
            capitalised(new)
        }
        _ => new.to_owned(),
    };
    Fix::new(Safety::Unsafe, format!("write `{new}`"), [text.placed().edit(range, &new)])
}

/// Gives each job that asks for a renamed partition or QoS the new name, however it spells the
/// option. For one that was removed, a name that only looks like it is no fix.
pub fn rename_in_jobs(found: &mut [Diagnostic], changes: &Changes<'_>) {
    let rules = [(&UNKNOWN_PARTITION, EntryKind::Partition), (&UNKNOWN_QOS, EntryKind::Qos)];
    for finding in found {
        let Some(&(_, kind)) = rules.iter().find(|(rule, _)| finding.is(rule)) else { continue };
        let typed = finding.span.text();
        let is_it = |old: &&OldName| {
            let spec = changes.holders.specs[old.spec].places.source();
            old.kind == NameKind::Entry(kind)
                && old.text.eq_ignore_ascii_case(typed)
                && finding.related.iter().any(|it| it.span.path() == spec.path)
        };
        let olds = Vec::from_iter(changes.names.iter().filter(is_it));
        if !olds.is_empty() {
            let write = |new| Fix::writing(Safety::Unsafe, &finding.span, typed, new);
            finding.fix = new_name(&olds, changes).and_then(write).map(Box::new);
        }
    }
}

/// The name that all of `olds` now have, if readers may know it.
fn new_name<'a>(olds: &[&'a OldName], changes: &Changes<'_>) -> Option<&'a str> {
    let new = olds.first()?.new_name()?;
    let is_public = |old: &OldName| {
        let cluster = &changes.holders.specs[old.spec].cluster;
        !published::conceals(cluster, std::slice::from_ref(&old.place))
            && published::shows(cluster, new)
    };
    olds.iter().all(|old| old.new_name() == Some(new) && is_public(old)).then_some(new)
}
