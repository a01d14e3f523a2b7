//! Compares a partition's nodes, which a spec may give by type, by host or by count.

use std::collections::BTreeMap;

use base::hostlist::HostList;
use base::units::counted;
use spec::{NodeChoice, Partition};

use super::privacy::NodeTypes;
use super::{Comparison, KeyPath};
use crate::slurm::import::edit::Edit;
use crate::slurm::import::fact::SpecValue;
use crate::slurm::import::snapshot::SlurmEntry;

const KEYS: [&str; 3] = ["nodes", "hosts", "node_count"];

/// The keys that give these hosts: whole types by name and the rest by host, or by count where
/// their names are withheld. With any host of `withheld`, only the size is given.
pub fn keys(hosts: &HostList, types: &NodeTypes, withheld: &HostList) -> Vec<(String, SpecValue)> {
    if hosts.meets(withheld) {
        return vec![("node_count".to_owned(), SpecValue::Count(hosts.len()))];
    }
    let (mut rest, mut whole, mut counts) = (hosts.clone(), Vec::new(), BTreeMap::new());
    for (name, node) in types {
        let share = node.hosts.intersection(hosts);
        if !share.is_empty() && (share == node.hosts || node.privacy.counted) {
            rest = rest.difference(&share);
            whole.extend((share == node.hosts).then(|| name.clone()));
            counts.insert(name.clone(), share.len());
        }
    }
    let nodes = if whole.len() < counts.len() {
        Some(SpecValue::Amounts(counts))
    } else {
        (!whole.is_empty() || rest.is_empty()).then_some(SpecValue::Names(whole))
    };
    let hosts = (!rest.is_empty()).then_some(SpecValue::Hosts(rest));
    let values = KEYS.into_iter().zip([nodes, hosts]);
    values.filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// Whether a partition has these hosts. `None` if that depends on hosts that are not known.
fn has_exactly(partition: &Partition, actual: &HostList, types: &NodeTypes) -> Option<bool> {
    let named = partition.hosts.clone().unwrap_or_default();
    let mut rest = actual.difference(&named);
    let mut all_there = named.is_subset(actual);
    for (name, count) in partition.nodes.iter().flat_map(NodeChoice::entries) {
        let hosts = &types.get(name)?.hosts;
        all_there &= hosts.intersection(actual).len() == count.unwrap_or(hosts.len());
        rest = rest.difference(hosts);
    }
    let unlisted = partition.nodes.is_none() && partition.hosts.is_none();
    Some(match partition.node_count {
        Some(count) => count == actual.len() && (unlisted || rest.is_empty()),
        None => all_there && rest.is_empty(),
    })
}

impl Comparison<'_> {
    pub(super) fn members(
        &mut self,
        path: KeyPath,
        partition: &Partition,
        entry: &SlurmEntry,
        types: &NodeTypes,
        withheld: &HostList,
    ) {
        let Some((actual, span)) = &entry.members else {
            self.figures.skipped += 1;
            return;
        };
        let key = |key| [path, &[key]].concat();
        let given: Vec<&str> =
            KEYS.into_iter().filter(|name| self.written(&key(name)).is_some()).collect();
        let count = self.spec.cluster.members(partition).count;
        let exact = has_exactly(partition, actual, types);
        // Types that withhold their hosts can only be counted, unless Slurm's nodes were given too.
        let by_count = exact.is_none() && self.slurm.nodes.is_none();
        if by_count && count.is_none() {
            self.figures.skipped += 1;
            return;
        }
        if !given.is_empty() && (exact == Some(true) || (by_count && count == Some(actual.len()))) {
            return given.iter().for_each(|name| self.agree(&key(name)));
        }
        let withholds = actual.meets(withheld)
            || types.values().any(|node| node.privacy.counted && node.hosts.meets(actual));
        let edits = if by_count || given == ["node_count"] {
            vec![Edit::new(&key("node_count"), Some(SpecValue::Count(actual.len())))]
        } else if given == ["hosts"] && !withholds {
            vec![Edit::new(&key("hosts"), Some(SpecValue::Hosts(actual.clone())))]
        } else {
            let new = keys(actual, types, withheld);
            let value =
                |name| new.iter().find(|(key, _)| key == name).map(|(_, value)| value.clone());
            KEYS.into_iter().map(|name| Edit::new(&key(name), value(name))).collect()
        };
        let written = given.iter().filter_map(|name| self.written(&key(name)));
        let written: Vec<String> = written.map(ToString::to_string).collect();
        let size = match count {
            Some(count) if given != ["node_count"] => format!(" ({})", counted(count, "node")),
            _ => String::new(),
        };
        let ours = (!given.is_empty()).then(|| written.join(" and ") + &size);
        let theirs = format!("{} (\"{actual}\")", counted(actual.len(), "node"));
        let allowed = KEYS.into_iter().find_map(|name| self.reason(&key(name).join(".")));
        let at = key(given.first().unwrap_or(&KEYS[0]));
        let difference = self.differ(&at, [ours, Some(theirs)], span, edits);
        (difference.allowed, difference.unknown) = (allowed, given.is_empty());
    }
}
