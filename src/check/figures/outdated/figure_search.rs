//! Decides whether an amount that equals an old figure is that figure.
//!
//! Each fact that has or had the value is weighed by the words around the amount. It is reported if
//! an old one weighs at least as much as any current one, and if enough speaks for that.

use std::cmp::Reverse;

use base::diagnostic::Diagnostic;
use spec::EntryKind;

use super::OUTDATED_FIGURE;
use super::amounts::{self, Reading, Role, TypedAmount};
use super::changes::{Changes, FactValue, Standing, ValuesBySize};
use super::facts::Topic;
use super::holders::{Holder, Holders};
use super::mentions::{self, Mention};
use super::places::{Distance, Place};
use super::scope::{self, Scope};
use super::text::Form;
use super::wording::{self, Fit, Wording};
use crate::check::figures::claim::Quantity;
use crate::check::figures::value::{Dimension, Value};
use crate::check::figures::vocabulary::{Cue, Noun};

/// A count below this is right for too many things to show anything by itself.
const SMALLEST_TELLING_COUNT: u64 = 9;

/// How much speaks for a fact. The fields are compared in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    is_said: bool,
    /// Where its holder is mentioned, if anywhere.
    nearness: Option<Reverse<Distance>>,
    is_own_name: bool,
    details: u8,
    /// Decides between holders that are not named.
    is_usual: bool,
}

impl Weight {
    fn is_named_within(self, distance: Distance) -> bool {
        self.nearness >= Some(Reverse(distance))
    }
}

/// An amount with all that is known about its place.
struct Sighting<'a> {
    place: &'a Place<'a>,
    holders: &'a Holders<'a>,
    wording: Wording,
    scope: Scope,
    mentions: Vec<Mention>,
    /// Whether its clause speaks of a cluster as a whole.
    is_of_cluster: bool,
}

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
    let clause = wording::clause(place, amounts, index);
    let stretches = scope::stretches(place, amount.range.start, clause);
    let scope = Scope::of(place, &stretches);
    let sighting = Sighting {
        place,
        holders: &changes.holders,
        wording: Wording::of(place, amount, clause),
        mentions: mentions::entries(&stretches, &scope),
        is_of_cluster: stretches[0].names_whole_cluster(),
        scope,
    };
    let (reading, old) = amount.readings.iter().find_map(|reading| {
        let weighed = |values| {
            equal_to(reading, values).filter_map(|it| Some((sighting.weigh(it, reading)?, it)))
        };
        let rival = weighed(&changes.current).map(|(weight, _)| weight).max();
        let olds = weighed(&changes.former).filter(|&(weight, old)| {
            Some(weight) >= rival && sighting.is_enough(weight, old, reading, rival.is_some())
        });
        Some((reading, olds.min_by_key(|&(weight, _)| Reverse(weight))?.1))
    })?;
    let tells_of_change = amounts.iter().any(|other| {
        let is_new =
            |it: &Reading| matches!(old.standing, Standing::Replaced(new) if agrees(it, new));
        let sentence = |it: &TypedAmount| place.text.words()[it.words.start].sentence;
        sentence(other) == sentence(amount) && other.readings.iter().any(is_new)
    });
    if place.text.tells_of_past(amount.range.start, tells_of_change) {
        return None;
    }
    finding(place, amount, reading, old, changes)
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

/// Whether a value would seldom stand in a page by chance, as 5,860 and 288 would not.
fn is_rare(value: Value) -> bool {
    matches!(value, Value::Count(count @ 100..) if !count.is_power_of_two() && !count.is_multiple_of(50))
}

impl Sighting<'_> {
    /// `None` if the place is about another cluster, or the words say it is another quantity.
    fn weigh(&self, candidate: &FactValue, reading: &Reading) -> Option<Weight> {
        let holder = &self.holders.all[candidate.holder];
        if !self.scope.specs.contains(&holder.spec) {
            return None;
        }
        let Fit { is_said, details } = self.wording.fit(&candidate.fact, reading)?;
        let naming = self
            .mentions
            .iter()
            .filter_map(|it| Some((Reverse(it.distance), self.points_at(it, candidate)?)));
        let is_of_cluster =
            self.is_of_cluster && holder.kind.is_none() && candidate.fact.topic == Topic::Total;
        let naming = naming.chain(is_of_cluster.then_some((Reverse(Distance::Clause), false)));
        let (nearness, is_own_name) = naming.max().unzip();
        let is_own_name = is_own_name == Some(true);
        let is_usual = holder.is_usual && !is_own_name;
        Some(Weight { is_said, nearness, is_own_name, details, is_usual })
    }

    /// Whether a mention is of the candidate's holder itself, or only of something that has the same
    /// nodes. `None` if it is of neither.
    fn points_at(&self, mention: &Mention, candidate: &FactValue) -> Option<bool> {
        let (named, holder) =
            (&self.holders.all[mention.holder?], &self.holders.all[candidate.holder]);
        if mention.holder == Some(candidate.holder) {
            return Some(mention.is_own);
        }
        let has = |whole: &Holder, part: &Holder| {
            !part.node_types.is_empty()
                && part.node_types.iter().all(|it| whole.node_types.contains(it))
        };
        let is_related = match candidate.fact.topic {
            _ if named.spec != holder.spec => false,
            Topic::Part => has(named, holder) || has(holder, named),
            // "Jobs on the GPU nodes" are those of the partition that has no others.
            Topic::Total | Topic::Limit => {
                named.kind != holder.kind && has(named, holder) && has(holder, named)
            }
            Topic::Storage => false,
        };
        is_related.then_some(false)
    }

    /// Where the place names another entry of the kind that has such facts, if that is nearer.
    fn other_subject(&self, weight: Weight, old: &FactValue) -> Option<Distance> {
        let kind = self.holders.all[old.holder].kind;
        let competes = |mention: &&Mention| match old.fact.topic {
            Topic::Part => matches!(mention.kind, EntryKind::NodeType | EntryKind::Partition),
            Topic::Total => {
                mention.distance == Distance::Clause
                    && mention.is_own
                    && mention.kind == EntryKind::NodeType
            }
            Topic::Limit | Topic::Storage => Some(mention.kind) == kind,
        };
        let nearest = self.mentions.iter().find(competes)?;
        // A queue that is named beats one that only has the nodes which are.
        let is_inferred = old.fact.topic == Topic::Limit && !weight.is_own_name;
        let is_nearer = !weight.is_named_within(nearest.distance)
            || (is_inferred
                && nearest.distance <= Distance::Block
                && nearest.holder != Some(old.holder));
        is_nearer.then_some(nearest.distance)
    }

    /// Whether the evidence for an old value suffices. The more common the value, the more it takes.
    fn is_enough(
        &self,
        weight: Weight,
        old: &FactValue,
        reading: &Reading,
        has_rival: bool,
    ) -> bool {
        let is_code = self.place.text.form == Form::Code;
        let is_named = weight.is_named_within(Distance::Row);
        if is_rare(old.value) && (self.scope.is_certain || weight.is_said) {
            return weight.is_said || is_named || !is_code || old.value.size() > 1000;
        }
        if self.scope.has_other_machine {
            return false;
        }
        let is_usual = self.holders.all[old.holder].is_usual;
        match self.other_subject(weight, old) {
            Some(distance) if distance <= Distance::Block || !is_usual => return false,
            _ => {}
        }
        let is_count = matches!(old.value, Value::Count(_));
        if !weight.is_said {
            return is_named
                && (!is_count || (is_code && old.value.size() >= SMALLEST_TELLING_COUNT));
        }
        let is_small = is_count && old.value.size() < SMALLEST_TELLING_COUNT;
        if self.wording.is_setting {
            // An example that asks for all there was. Nearly every one asks for one or two of something.
            let is_implied =
                is_usual && self.scope.is_certain && !is_small && old.fact.topic == Topic::Part;
            return (weight.is_named_within(Distance::Block) || is_implied)
                && old.fact.topic != Topic::Total
                && (old.fact.topic != Topic::Part
                    || old.fact.measure.scope == Some(spec::Scope::Node))
                && !(is_count && old.value.size() <= 2);
        }
        let is_stated = reading.role == Role::ForOneNode
            || self.is_worded_as_fact(old, weight.nearness.is_some());
        if is_small {
            return is_stated
                && (weight.nearness.is_some()
                    || (!has_rival && self.scope.is_certain && self.wording.has_scope()));
        }
        is_named
            || (is_stated
                && (weight.nearness.is_some() || is_usual || (!has_rival && self.scope.is_certain)))
    }

    /// Whether the sentence speaks of what the cluster has or allows, and not of what one job does.
    fn is_worded_as_fact(&self, old: &FactValue, is_named: bool) -> bool {
        let wording = &self.wording;
        let is_cell = matches!(self.place.text.form, Form::Cell(_));
        let is_of_use = wording.says(&[Cue::Does, Cue::Example, Cue::Supposes]);
        let has = wording.says(&[Cue::Has, Cue::ThereIs, Cue::Max]);
        match (old.fact.topic, old.fact.measure.quantity) {
            (Topic::Limit, _) if wording.says(&[Cue::Example]) => wording.says(&[Cue::Limit]),
            (Topic::Limit, _) => {
                wording.is_bounded() || (!is_of_use && (is_cell || (wording.is_brief && is_named)))
            }
            (Topic::Storage, Quantity::Purge) => wording.says(&[Cue::Purge]),
            (Topic::Storage, _) => {
                wording.mentions(&[Noun::Quota, Noun::Capacity])
                    || (is_named && (wording.is_bounded() || has || wording.is_brief))
            }
            (Topic::Total, _) => has || (!is_of_use && (is_cell || wording.says(&[Cue::Total]))),
            (Topic::Part, _) => {
                let is_of_hardware = wording.mentions(&[Noun::Node, Noun::Processor, Noun::Socket]);
                !is_of_use
                    || (has && is_of_hardware)
                    || (wording.has_scope() && old.value.size() >= SMALLEST_TELLING_COUNT)
            }
        }
    }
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
