//! Which figures and names of the specs differ from those at a revision.

use rustc_hash::FxHashSet;
use spec::Spec;

use super::facts::{self, Fact, Topic};
use super::holders::{HolderId, Holders};
use super::names::{self, NameKind, OldName};
use crate::check::figures::value::Value;
use crate::site::earlier_specs::EarlierSpec;

/// A typed figure that agrees with a value is at most so many times larger or smaller.
const MOST_TIMES_APART: f64 = 1.5;

/// One value that a fact has or had.
pub struct FactValue {
    pub holder: HolderId,
    /// As it is today, unless the spec no longer gives it.
    pub fact: Fact,
    pub value: Value,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Current,
    /// Holds today's value.
    Replaced(Value),
    Dropped,
}

pub struct Changes<'a> {
    /// As the user typed it.
    revision: &'a str,
    pub(super) holders: Holders<'a>,
    /// What facts had and have no longer. Like `current`, it is in the order of size.
    pub(super) former: ValuesBySize,
    pub(super) current: ValuesBySize,
    pub(super) names: Vec<OldName>,
}

pub struct ValuesBySize(Vec<FactValue>);

impl ValuesBySize {
    fn new(mut values: Vec<FactValue>) -> Self {
        values.sort_by_key(|it| it.value.size());
        Self(values)
    }

    /// Those that a typed value may be a spelling of.
    pub fn near(&self, typed: Value) -> &[FactValue] {
        let size = typed.size() as f64;
        let below = |bound: f64| self.0.partition_point(|it| (it.value.size() as f64) < bound);
        &self.0[below(size / MOST_TIMES_APART)..below(size * MOST_TIMES_APART)]
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> Changes<'a> {
    /// `earlier` has one entry for each of `specs`.
    pub fn new(revision: &'a str, specs: &'a [Spec], earlier: &[EarlierSpec]) -> Self {
        let old_spec = |index: usize| match &earlier[index] {
            EarlierSpec::Read(spec) => Some(&spec.cluster),
            EarlierSpec::Absent | EarlierSpec::Invalid(_) => None,
        };
        let mut holders = Holders::new(specs);
        let lost = |(index, new): (usize, &Spec)| {
            old_spec(index).map(|old| names::lost(index, old, &new.cluster)).unwrap_or_default()
        };
        let mut names: Vec<OldName> = specs.iter().enumerate().flat_map(lost).collect();

        let (mut former, mut current, mut renamed) = (Vec::new(), Vec::new(), Vec::new());
        for (id, holder) in holders.all.iter().enumerate() {
            let now = facts::of(&specs[holder.spec].cluster, holder.kind, holder.key);
            let old_name = names.iter().find(|name| {
                name.spec == holder.spec
                    && Some(name.kind) == holder.kind.map(NameKind::Entry)
                    && name.successor.as_deref() == Some(holder.key)
            });
            renamed.extend(old_name.map(|name| (&name.text, id)));
            let key = old_name.map_or(holder.key, |name| &name.text);
            let old = old_spec(holder.spec).filter(|old| names::has_entry(old, holder.kind, key));
            for then in old.map(|old| facts::of(old, holder.kind, key)).unwrap_or_default() {
                former.extend(lost_values(id, &then, now.iter().find(|it| it.noun == then.noun)));
            }
            current.extend(now.iter().flat_map(|fact| {
                let standing = Standing::Current;
                let of =
                    move |&value| FactValue { holder: id, fact: fact.clone(), value, standing };
                fact.values.iter().map(of)
            }));
        }
        renamed.into_iter().for_each(|(name, id)| holders.add_name(name, id, true));
        names.retain(OldName::matters);
        let (former, current) = (ValuesBySize::new(former), ValuesBySize::new(current));
        Self { revision, holders, former, current, names }
    }

    pub fn is_empty(&self) -> bool {
        self.former.is_empty() && self.names.is_empty()
    }

    pub(super) fn help(&self) -> String {
        format!(
            "the spec has changed since `{}`: update this, or put `<!-- clusterdoc: ignore -->` \
             before it if it is about something else",
            self.revision
        )
    }

    /// How many figures have changed, derived ones included, and how many names are gone. What
    /// several entries have from one key counts once.
    pub fn counts(&self) -> (usize, usize) {
        let place = |it: &FactValue| {
            let spec = &self.holders.specs[self.holders.all[it.holder].spec];
            let span = spec.places.get(&it.fact.place);
            (span.path().to_owned(), span.range(), it.fact.noun.clone())
        };
        let figures: FxHashSet<_> = self.former.0.iter().map(place).collect();
        let names: FxHashSet<_> = self.names.iter().map(|name| (name.kind, &name.text)).collect();
        (figures.len(), names.len())
    }
}

fn lost_values(holder: HolderId, then: &Fact, now: Option<&Fact>) -> Vec<FactValue> {
    // A limit that is left out may well be lifted. Any other figure is merely unknown then.
    if now.is_none() && !matches!(then.topic, Topic::Limit | Topic::Storage) {
        return Vec::new();
    }
    let today = now.map_or(&[][..], |fact| &fact.values);
    let lost = then.values.iter().enumerate().filter(|&(index, value)| match index {
        0 => today.first() != Some(value) && *value != Value::Unlimited,
        _ => index < today.len() && !today.contains(value),
    });
    let lost = lost.map(|(index, &value)| FactValue {
        holder,
        fact: now.unwrap_or(then).clone(),
        value,
        standing: today.get(index).copied().map_or(Standing::Dropped, Standing::Replaced),
    });
    lost.collect()
}
