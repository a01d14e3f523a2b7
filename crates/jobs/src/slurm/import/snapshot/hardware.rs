//! Groups Slurm's nodes by what they are made of. Passing state, such as load, plays no part.

use std::collections::{BTreeMap, BTreeSet};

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
    /// The first node's name, and its values by key of the spec.
    pub span: Span,
    places: Vec<(&'static str, Span)>,
}

const PLACES: [(&str, &[&str]); 10] = [
    ("sockets", &["Sockets", "SocketsPerBoard"]),
    ("cores_per_socket", &["CoresPerSocket"]),
    ("threads_per_core", &["ThreadsPerCore"]),
    ("cpus_per_node", &["CPUTot", "CPUs"]),
    ("reserved_cores", &["CoreSpecCount", "CPUSpecList"]),
    ("usable_memory", &["RealMemory"]),
    ("tmp_disk", &["TmpDisk"]),
    ("gpus", &["Gres"]),
    ("gres", &["Gres"]),
    ("features", &FEATURES),
];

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
            places: PLACES
                .iter()
                .filter_map(|(key, settings)| Some((*key, node.any(settings)?.span())))
                .collect(),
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
            hosts: HostList::union_of(groups.iter().map(|group| &group.hosts)),
            host_features: holders.into_iter().map(union).collect(),
            ..groups.first()?.clone()
        };
        Some(all.within(&all.hosts))
    }

    /// The part of this group that lies within `hosts`.
    pub fn within(&self, hosts: &HostList) -> Self {
        let hosts = self.hosts.intersection(hosts);
        let mut partial = self.host_features.clone();
        partial.values_mut().for_each(|some| *some = some.intersection(&hosts));
        let mut features = self.features.clone();
        features.retain(|name| partial.get(name).is_none_or(|some| *some == hosts));
        partial.retain(|name, some| {
            if *some == hosts && !features.contains(name) {
                features.push(name.clone());
            }
            *some != hosts && !some.is_empty()
        });
        Self {
            hosts,
            features,
            host_features: partial,
            config: self.config.clone(),
            span: self.span.clone(),
            places: self.places.clone(),
        }
    }

    /// The facts about the group, apart from its hosts.
    pub fn facts(&self) -> Facts {
        let place = |key: &str| {
            let found = self.places.iter().find(|(name, _)| *name == key);
            found.map_or(&self.span, |(_, span)| span).clone()
        };
        let (mut facts, config) = (Facts::default(), &self.config);
        let layout = match (config.sockets, config.cores_per_socket) {
            (MAX_SOCKETS.., 1) => vec![("cores_per_node", config.sockets)],
            (sockets, cores) => vec![("sockets", sockets), ("cores_per_socket", cores)],
        };
        for (key, count) in
            layout.into_iter().chain([("threads_per_core", config.threads_per_core)])
        {
            facts.always(key, SpecValue::Count(count), place(key));
        }
        let unusual = config.cpus != config.cores().saturating_mul(config.threads_per_core);
        for (key, count, is_set) in [
            ("cpus_per_node", config.cpus, unusual),
            ("reserved_cores", config.reserved_cores, config.reserved_cores > 0),
        ] {
            facts
                .optional(key, is_set.then_some(SpecValue::Count(count)), place(key))
                .or(SpecValue::Count(count));
        }
        if let Some(mib) = config.usable_mebibytes {
            facts.always("usable_memory", SpecValue::Mebibytes(mib), place("usable_memory"));
        }
        facts
            .optional("tmp_disk", config.tmp_mebibytes.map(SpecValue::Mebibytes), place("tmp_disk"))
            .or(SpecValue::Mebibytes(config.tmp_mebibytes.unwrap_or(0)));
        for (key, value, setting) in [
            ("gpus", SpecValue::Gpus(config.gpus.clone()), "gpus"),
            ("gres", SpecValue::Amounts(config.gres.clone()), "gres"),
            ("features", SpecValue::Names(self.features.clone()), "features"),
            ("host_features", SpecValue::HostsByName(self.host_features.clone()), "features"),
        ] {
            facts.optional(key, Some(value), place(setting));
        }
        facts
    }
}
