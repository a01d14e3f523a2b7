//! Takes from sentences the limits that the tables of partitions and QoS leave open.

use spec::{Cluster, EntryKind};

use super::entry::{DraftEntry, Fact};
use super::field::Field;
use crate::check::figures::claim::Claim;
use crate::check::figures::referent::{QueueName, Referent};

/// What the sentences of a site say of each partition and QoS that the draft has.
#[derive(Default)]
pub struct QueueClaims(Vec<DraftEntry>);

impl QueueClaims {
    /// Takes a claim that names one partition or QoS, and has a word that makes it a limit.
    pub fn add(&mut self, claim: &Claim, cluster: &Cluster) {
        let Referent::Jobs { names, .. } = &claim.subject else { return };
        let Some(first @ QueueName { name, kind }) = names.first() else { return };
        let (kind, key) = match (kind, cluster.partition_named(name), cluster.qos_named(name)) {
            (Some(EntryKind::Qos), _, Some((key, _))) | (None, None, Some((key, _))) => {
                (EntryKind::Qos, key)
            }
            (Some(EntryKind::Partition) | None, Some((key, _)), None) => {
                (EntryKind::Partition, key)
            }
            _ => return,
        };
        let is_clear = claim.measure.bound.is_some() && names.iter().all(|it| it == first);
        let fact = Fact::of_claim(kind, claim).filter(|it| matches!(it.field, Field::Limit(_)));
        let Some(fact) = fact.filter(|_| is_clear) else { return };
        let at = self.0.iter().position(|it| it.kind == kind && it.key == key);
        let at = at.unwrap_or_else(|| {
            self.0.push(DraftEntry::new(kind, key, &fact.span));
            self.0.len() - 1
        });
        self.0[at].add(Fact { is_incidental: true, ..fact });
    }

    pub fn apply(&self, entries: &mut [DraftEntry]) {
        for said in self.0.iter().map(DraftEntry::undisputed) {
            if let Some(entry) =
                entries.iter_mut().find(|it| it.kind == said.kind && it.key == said.key)
            {
                said.facts.into_iter().for_each(|fact| entry.fill(fact));
            }
        }
    }
}
