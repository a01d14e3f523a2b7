//! Puts the limits of a draft in Slurm's terms.

use spec::{EntryKind, LimitKey, Resource, Scope};

use super::entry::{DraftEntry, Fact, FieldValue};
use super::field::Field;

pub fn complete(entries: &mut Vec<DraftEntry>) {
    add_named_partitions(entries);
    let all = entries.clone();
    for entry in entries.iter_mut() {
        if let Some(threads) = threads_per_core(entry, &all) {
            count_cpus(entry, threads);
        }
        if entry.kind == EntryKind::Qos {
            lift_partition_limits(entry, &all);
        }
    }
}

/// A partition that the row of a QoS names exists, even if no table lists it.
fn add_named_partitions(entries: &mut Vec<DraftEntry>) {
    let lists = entries.iter().filter_map(|entry| entry.get(&Field::Partitions));
    for Fact { value, span, .. } in Vec::from_iter(lists.cloned()) {
        let FieldValue::Names(names) = value else { continue };
        for name in names {
            if !entries.iter().any(|it| it.kind == EntryKind::Partition && it.key == name) {
                entries.push(DraftEntry::new(EntryKind::Partition, name, &span));
            }
        }
    }
}

/// The entries of a kind that a field of `entry` names. Without that field, all of them.
fn named<'a>(
    entry: &'a DraftEntry,
    field: &Field,
    kind: EntryKind,
    all: &'a [DraftEntry],
) -> impl Iterator<Item = &'a DraftEntry> + use<'a> {
    let keys = entry.names(field);
    all.iter().filter(move |it| it.kind == kind && keys.is_none_or(|keys| keys.contains(&it.key)))
}

/// The threads of a core, if the entry's nodes agree in them. Where nothing is known of their
/// processors, the other nodes are taken to be like them.
fn threads_per_core(entry: &DraftEntry, all: &[DraftEntry]) -> Option<u64> {
    let mut nodes = Vec::from_iter(named(entry, &Field::NodeTypes, EntryKind::NodeType, all));
    if nodes.iter().all(|node| node.get(&Field::Processor).is_none() && node.cores().is_none()) {
        nodes = all.iter().collect();
    }
    let mut threads = nodes.into_iter().filter_map(|node| node.size(&Field::ThreadsPerCore));
    threads.next().filter(|first| threads.all(|it| it == *first))
}

fn count_cpus(entry: &mut DraftEntry, threads: u64) {
    for fact in entry.facts.iter_mut().filter(|_| threads > 1) {
        if let FieldValue::Cores(cores) = fact.value {
            fact.value = FieldValue::count(cores.saturating_mul(threads));
            fact.remark = Some(format!("{cores} cores of {threads} threads"));
        }
    }
}

/// A QoS that offers more than one of its partitions has to lift that partition's limit.
fn lift_partition_limits(qos: &mut DraftEntry, all: &[DraftEntry]) {
    let nodes = LimitKey::max(Resource::Nodes, Scope::Job);
    for (key, flag) in
        [(LimitKey::MAX_TIME, Field::OverridesTime), (nodes, Field::OverridesMaxNodes)]
    {
        let field = Field::Limit(key.clone());
        let Some(own) = qos.get(&field) else { continue };
        let is_lower = |partition: &DraftEntry| {
            partition.size(&field).is_some_and(|it| Some(it) < qos.size(&field))
        };
        let partitions: Vec<_> =
            named(qos, &Field::Partitions, EntryKind::Partition, all).collect();
        if !partitions.is_empty() && partitions.into_iter().all(is_lower) {
            let lifted = Fact::new(flag, FieldValue::Flag(true), own.span.clone());
            qos.fill(lifted.with_remark(format!("its `{key}` is above that of its partitions")));
        }
    }
}
