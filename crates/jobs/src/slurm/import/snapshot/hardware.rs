//! Groups Slurm's nodes by what they are made of. Passing state, such as load, plays no part.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base::hostlist::HostList;
use base::source::Span;
use indexmap::IndexMap;

use super::node::{self, FEATURES, NodeConfig, NodeRecord};
use crate::slurm::import::fact::{Facts, SpecValue};
use crate::slurm::import::files::record::Record;

/// Like nodes may have this many sets of features, as processor generations do, and still
/// be a type each. With more, the features tell racks apart, and the nodes are one type.
const MAX_FEATURE_SETS: usize = 4;

/// Told only a count of CPUs, Slurm calls each a socket. From this many on, that is not believed.
const MAX_SOCKETS: u64 = 9;

/// Nodes that a job cannot tell apart, but for the features of their racks.
#[derive(Clone, Debug)]
pub struct HostGroup {
    pub hosts: HostList,
    pub config: NodeConfig,
    /// Those that every host has, in Slurm's order.
    pub features: Vec<String>,
    pub host_features: BTreeMap<String, HostList>,
    /// The first node's name.
    pub span: Span,
    features_span: Span,
    /// What `config` comes to, placed in the first node's record.
    config_facts: Arc<Facts>,
}

pub fn hosts_of(groups: &[HostGroup]) -> HostList {
    HostList::union_of(groups.iter().map(|group| &group.hosts))
}

pub fn size(groups: &[HostGroup]) -> u64 {
    groups.iter().map(|group| group.hosts.len()).sum()
}

/// Groups nodes, in the order of their first hosts.
pub fn group(nodes: &[NodeRecord]) -> Vec<HostGroup> {
    type Alike<'a, 'b> = IndexMap<BTreeSet<&'a str>, (&'b Record<'a>, Vec<&'b HostList>)>;
    let mut configs: IndexMap<&NodeConfig, Alike> = IndexMap::new();
    for NodeRecord { record, hosts, config } in nodes {
        let alike = configs.entry(config).or_default();
        alike.entry(node::features(record).collect()).or_insert((record, Vec::new())).1.push(hosts);
    }
    let mut groups = Vec::new();
    for (config, alike) in configs {
        let sets = alike.values().map(|(node, hosts)| {
            HostGroup::new(config, node, HostList::union_of(hosts.iter().copied()))
        });
        if alike.len() > MAX_FEATURE_SETS {
            groups.extend(HostGroup::fold(&sets.collect::<Vec<_>>()));
        } else {
            groups.extend(sets);
        }
    }
    groups.sort_by_cached_key(|group| group.hosts.iter().next());
    groups
}

impl HostGroup {
    fn new(config: &NodeConfig, node: &Record, hosts: HostList) -> Self {
        let features: indexmap::IndexSet<&str> = node::features(node).collect();
        Self {
            hosts,
            config: config.clone(),
            features: features.into_iter().map(str::to_owned).collect(),
            host_features: BTreeMap::new(),
            span: node.name().span(),
            features_span: node.any(&FEATURES).unwrap_or(node.name()).span(),
            config_facts: Arc::new(config_facts(config, node)),
        }
    }

    /// One group of several, with the hardware of the first.
    pub fn fold(groups: &[Self]) -> Option<Self> {
        let mut holders: BTreeMap<&str, Vec<&HostList>> = BTreeMap::new();
        for group in groups {
            let shared = group.features.iter().map(|name| (name, &group.hosts));
            shared
                .chain(&group.host_features)
                .for_each(|(name, hosts)| holders.entry(name).or_default().push(hosts));
        }
        let union = |(name, hosts): (&str, Vec<_>)| (name.to_owned(), HostList::union_of(hosts));
        let all = Self {
            hosts: hosts_of(groups),
            host_features: holders.into_iter().map(union).collect(),
            ..groups.first()?.clone()
        };
        Some(all.within(&all.hosts))
    }

    /// The part of this group that lies within `hosts`.
    pub fn within(&self, hosts: &HostList) -> Self {
        let mut part = self.clone();
        let Self { hosts: own, features, host_features, .. } = &mut part;
        *own = own.intersection(hosts);
        host_features.values_mut().for_each(|some| *some = some.intersection(own));
        features.retain(|name| host_features.get(name).is_none_or(|some| some == own));
        host_features.retain(|name, some| {
            if some == own && !features.contains(name) {
                features.push(name.clone());
            }
            some != own && !some.is_empty()
        });
        part
    }

    /// The facts about the group, apart from its hosts.
    pub fn facts(&self) -> Facts {
        let mut facts = Facts::clone(&self.config_facts);
        let of_all = SpecValue::Names(self.features.clone());
        let of_some = SpecValue::HostsByName(self.host_features.clone());
        facts.optional("features", Some(of_all), self.features_span.clone());
        facts.optional("host_features", Some(of_some), self.features_span.clone());
        facts
    }
}

fn config_facts(config: &NodeConfig, node: &Record) -> Facts {
    use SpecValue::{Amounts, Count, Gpus, Mebibytes};
    let place = |settings: &[&str]| node.any(settings).unwrap_or(node.name()).span();
    let mut facts = Facts::default();
    if config.sockets >= MAX_SOCKETS && config.cores_per_socket == 1 {
        facts.always("cores_per_node", Count(config.sockets), node.name().span());
    } else {
        facts.always("sockets", Count(config.sockets), place(&["Sockets", "SocketsPerBoard"]));
        facts.always(
            "cores_per_socket",
            Count(config.cores_per_socket),
            node.place("CoresPerSocket"),
        );
    }
    facts.always("threads_per_core", Count(config.threads_per_core), node.place("ThreadsPerCore"));
    let threads = config.cores().saturating_mul(config.threads_per_core);
    for (key, count, usual, settings) in [
        ("cpus_per_node", config.cpus, threads, ["CPUTot", "CPUs"]),
        ("reserved_cores", config.reserved_cores, 0, ["CoreSpecCount", "CPUSpecList"]),
    ] {
        let value = (count != usual).then_some(Count(count));
        facts.optional(key, value, place(&settings)).or(Count(count));
    }
    if let Some(mib) = config.usable_mebibytes {
        facts.always("usable_memory", Mebibytes(mib), node.place("RealMemory"));
    }
    let tmp = config.tmp_mebibytes;
    facts
        .optional("tmp_disk", tmp.map(Mebibytes), node.place("TmpDisk"))
        .or(Mebibytes(tmp.unwrap_or(0)));
    facts.optional("gpus", Some(Gpus(config.gpus.clone())), node.place("Gres"));
    facts.optional("gres", Some(Amounts(config.gres.clone())), node.place("Gres"));
    facts
}
