//! How much the words around an amount speak for a fact, and how much is enough.

use std::cmp::Reverse;

use spec::EntryKind;

use super::amounts::{Reading, Role, TypedAmount};
use super::changes::FactValue;
use super::facts::Topic;
use super::holders::{Holder, Holders};
use super::mentions::{self, Mention};
use super::places::{Distance, Place};
use super::scope::{self, Scope, Stretch};
use super::text::{Form, Word};
use super::verb::Verb;
use super::wording::{Fit, Wording};
use crate::check::figures::claim::Quantity;
use crate::check::figures::value::Value;
use crate::check::figures::vocabulary::{Cue, Noun};

/// A count below this is right for too many things to show anything by itself.
const SMALLEST_TELLING_COUNT: u64 = 9;

/// How much speaks for a fact. The fields are compared in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight {
    is_said: bool,
    /// Where its holder is mentioned, if anywhere.
    nearness: Option<Reverse<Distance>>,
    is_own_name: bool,
    /// Whether the sentence or the row also names an entry that is or has the holder.
    is_borne_out: bool,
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
pub struct Sighting<'a> {
    place: &'a Place<'a>,
    holders: &'a Holders<'a>,
    wording: Wording,
    scope: Scope,
    mentions: Vec<Mention>,
    /// The nearest first, which is its clause.
    stretches: Vec<Stretch<'a>>,
}

/// Whether a value would seldom stand in a page by chance, as 5,860 and 288 would not.
fn is_rare(value: Value) -> bool {
    matches!(value, Value::Count(count @ 100..) if !count.is_power_of_two() && !count.is_multiple_of(50))
}

impl<'a> Sighting<'a> {
    pub fn new(
        place: &'a Place<'a>,
        amount: &TypedAmount,
        clause: &'a [Word],
        holders: &'a Holders<'a>,
    ) -> Self {
        let stretches = scope::stretches(place, amount.range.start, clause);
        let scope = Scope::of(place, &stretches);
        let mentions = mentions::entries(&stretches, &scope);
        Self {
            place,
            holders,
            wording: Wording::of(place, amount, clause),
            scope,
            mentions,
            stretches,
        }
    }

    /// Whether any word within a distance passes a test.
    fn has_word(&self, within: Distance, passes: impl Fn(&Word) -> bool) -> bool {
        let near = self.stretches.iter().filter(|stretch| stretch.distance <= within);
        near.flat_map(|stretch| stretch.words).any(passes)
    }

    /// `None` if the place is about another cluster, or the words say it is another quantity.
    pub fn weigh(&self, candidate: &FactValue, reading: &Reading) -> Option<Weight> {
        let holder = &self.holders.all[candidate.holder];
        if !self.scope.specs.contains(&holder.spec) {
            return None;
        }
        let Fit { is_said, details } = self.wording.fit(&candidate.fact, reading)?;
        let naming = self
            .mentions
            .iter()
            .filter_map(|it| Some((Reverse(it.distance), self.points_at(it, candidate)?)));
        let is_of_cluster = self.stretches[0].names_whole_cluster()
            && holder.kind.is_none()
            && candidate.fact.topic == Topic::Total;
        let naming = naming.chain(is_of_cluster.then_some((Reverse(Distance::Clause), false)));
        let (nearness, is_own_name) = naming.max().unzip();
        let is_own_name = is_own_name == Some(true);
        let is_usual = holder.is_usual && !is_own_name;
        let is_borne_out = self.mentions.iter().any(|it| {
            it.is_own && it.distance <= Distance::Row && self.points_at(it, candidate).is_some()
        });
        Some(Weight { is_said, nearness, is_own_name, is_borne_out, details, is_usual })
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
    pub fn is_enough(
        &self,
        weight: Weight,
        old: &FactValue,
        reading: &Reading,
        has_rival: bool,
    ) -> bool {
        let is_code = self.place.text.form == Form::Code;
        let is_named = weight.is_named_within(Distance::Row);
        if is_rare(old.value) && (self.scope.is_certain || weight.is_said) {
            // Output is full of numbers, so there a short one needs a heading for hardware.
            let is_hardware =
                |word: &Word| matches!(word.noun(), Some(Noun::Node | Noun::Core | Noun::Cpu));
            return weight.is_said
                || is_named
                || !is_code
                || old.value.size() > 1000
                || (!self.wording.is_setting && self.has_word(Distance::Block, is_hardware));
        }
        if self.scope.has_other_machine || self.is_of_one_use(weight, old) {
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
            return self.asks_for_all(weight, old, has_rival);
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

    /// Whether the sentence gives what one job or service has, which equals the old value by chance.
    fn is_of_one_use(&self, weight: Weight, old: &FactValue) -> bool {
        let wording = &self.wording;
        let is_used = matches!(wording.verb, Some(Verb::Takes | Verb::Took | Verb::AsksFor))
            && !wording.is_bounded();
        match (old.fact.topic, old.fact.measure.quantity) {
            // Sessions on some nodes need not be jobs of the partition that has those nodes.
            (Topic::Limit, Quantity::Time) => {
                !weight.is_said && !weight.is_own_name && wording.mentions(&[Noun::SpecialCase])
            }
            (Topic::Total, _) => is_used && !self.stretches[0].names_whole_cluster(),
            (Topic::Part, Quantity::Memory) => is_used && !weight.is_named_within(Distance::Row),
            _ => false,
        }
    }

    /// Whether an option's value is all that a job could have, and not just some size.
    fn asks_for_all(&self, weight: Weight, old: &FactValue, has_rival: bool) -> bool {
        let is_named = weight.is_named_within(Distance::Block);
        let is_usual = self.holders.all[old.holder].is_usual;
        match (old.fact.topic, old.value) {
            // Nearly every example asks for one or two of something.
            (_, Value::Count(..=2)) | (Topic::Total, _) => false,
            (Topic::Limit | Topic::Storage, _) => is_named,
            (Topic::Part, _) if old.fact.measure.scope != Some(spec::Scope::Node) => false,
            (Topic::Part, Value::Count(..SMALLEST_TELLING_COUNT)) => is_named,
            (Topic::Part, Value::Count(_)) => {
                is_named || (is_usual && (self.scope.is_certain || !has_rival))
            }
            (Topic::Part, _) => is_named || (is_usual && self.scope.is_certain),
        }
    }

    /// Whether the sentence speaks of what the cluster has or allows, and not of what one job does.
    fn is_worded_as_fact(&self, old: &FactValue, is_named: bool) -> bool {
        let wording = &self.wording;
        let is_cell = matches!(self.place.text.form, Form::Cell(_));
        let is_of_use = wording.says(&[Cue::Does, Cue::Example, Cue::Supposes]);
        let has = wording.says(&[Cue::Has, Cue::ThereIs, Cue::Max]);
        match (old.fact.topic, old.fact.measure.quantity) {
            (Topic::Limit, _) if wording.says(&[Cue::Example]) => {
                wording.says(&[Cue::Limit, Cue::Default])
            }
            (Topic::Limit, _) => {
                wording.is_bounded() || (!is_of_use && (is_cell || (wording.is_brief && is_named)))
            }
            (Topic::Storage, Quantity::Purge) => {
                wording.names_rule
                    || self.has_word(Distance::Title(1), |word| word.cue() == Some(Cue::Purge))
            }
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
