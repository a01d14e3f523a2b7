//! What a spec withholds, carried over to the node types, partitions and QoS that an import adds.
//!
//! Slurm does not say that a name replaces another. Where a new entry may be a withheld one under
//! another name, it is withheld too: the author can show it later, but cannot take a name back.

use std::collections::BTreeMap;
use std::ops::Bound;

use base::hostlist::HostList;
use indexmap::IndexMap;
use serde::Deserialize;
use spec::{NodeType, Partition, Qos, Spec, State};

use super::Comparison;
use crate::slurm::import::edit::{self, Edit};
use crate::slurm::import::fact::SpecValue;
use crate::slurm::import::snapshot::{EntryList, SlurmEntry};

/// Host names that start with fewer letters in common have nothing to do with each other.
const MIN_COMMON_START: usize = 3;

/// What a node type withholds. The more private sorts later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Privacy {
    pub hidden: bool,
    /// It gives only a count, and its host names must not reach the spec.
    pub counted: bool,
    pub hide_hosts: bool,
}

impl Privacy {
    pub fn of(node: &NodeType) -> Self {
        Self { hidden: node.hidden, counted: node.hosts.is_none(), hide_hosts: node.hide_hosts }
    }

    pub fn withholds(self) -> bool {
        self != Self::default()
    }

    /// Whether a type with this privacy may take hosts that need `needed`.
    pub fn covers(self, needed: Self) -> bool {
        (self.hidden || !needed.hidden)
            && (self.counted || !needed.counted)
            && (self.withholds() || !needed.hide_hosts)
    }

    /// The privacy that withholds all that either of the two does.
    pub fn and(self, other: Self) -> Self {
        Self {
            hidden: self.hidden || other.hidden,
            counted: self.counted || other.counted,
            hide_hosts: self.hide_hosts || other.hide_hosts,
        }
    }
}

/// The hosts of a node type, as an import leaves it.
pub struct TypeHosts {
    pub hosts: HostList,
    pub privacy: Privacy,
}

/// Every node type whose hosts are known.
pub type NodeTypes = IndexMap<String, TypeHosts>;

/// How a host's need for privacy is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PrivacyBasis {
    /// The spec lists the host.
    Listed,
    /// Its name is like those of shown hosts, or like those of withheld ones, but not both.
    Name,
    None,
}

/// Hosts by the privacy that they need.
pub type PrivacyNeeds = BTreeMap<(Privacy, PrivacyBasis), HostList>;

/// The entries that earlier imports have turned into comments. They may return.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RemovedEntries {
    nodes: IndexMap<String, NodeType>,
    partitions: IndexMap<String, Partition>,
    qos: IndexMap<String, Qos>,
}

impl RemovedEntries {
    pub fn of(spec: &Spec) -> Self {
        let mut all = Self::default();
        let entries = edit::removed_entries(&spec.places.source().text);
        for (index, some) in entries.flat_map(|text| toml::from_str::<Self>(&text)).enumerate() {
            // A type's name may have been used again, and only its hosts matter.
            all.nodes
                .extend(some.nodes.into_iter().map(|(name, n)| (format!("{name} {index}"), n)));
            all.partitions.extend(some.partitions);
            all.qos.extend(some.qos);
        }
        all
    }
}

/// The hosts whose privacy is known, and what their names say about others.
pub struct KnownHosts {
    by_privacy: BTreeMap<Privacy, HostList>,
    /// The text before the last number of each name.
    shown_prefixes: BTreeMap<String, Privacy>,
    withheld_prefixes: BTreeMap<String, Privacy>,
}

impl KnownHosts {
    /// The hosts that the spec lists or used to withhold, and those `matched` to its types.
    pub fn new<'a>(
        spec: &'a Spec,
        removed: &RemovedEntries,
        matched: impl IntoIterator<Item = (Privacy, &'a HostList)>,
    ) -> Self {
        let listed = |node: &'a NodeType| Some((Privacy::of(node), node.hosts.as_ref()?));
        let mut lists: BTreeMap<Privacy, Vec<HostList>> = BTreeMap::new();
        for (privacy, hosts) in spec.cluster.nodes.values().filter_map(listed).chain(matched) {
            lists.entry(privacy).or_default().push(hosts.clone());
        }
        let current = HostList::union_of(lists.values().flatten());
        for node in removed.nodes.values().filter(|node| Privacy::of(node).withholds()) {
            let hosts = node.hosts.iter().map(|hosts| hosts.difference(&current));
            lists.entry(Privacy::of(node)).or_default().extend(hosts);
        }
        let (mut by_privacy, mut taken) = (BTreeMap::new(), HostList::default());
        let (mut shown_prefixes, mut withheld_prefixes) = (BTreeMap::new(), BTreeMap::new());
        // A host that is in two lists counts as one of the more private.
        for (privacy, lists) in lists.into_iter().rev() {
            let hosts = HostList::union_of(&lists).difference(&taken);
            let prefixes: &mut BTreeMap<String, Privacy> =
                if privacy.withholds() { &mut withheld_prefixes } else { &mut shown_prefixes };
            for (prefix, _) in hosts.by_prefix() {
                let known = prefixes.entry(prefix.to_owned()).or_default();
                *known = known.and(privacy);
            }
            taken = taken.union(&hosts);
            by_privacy.insert(privacy, hosts);
        }
        Self { by_privacy, shown_prefixes, withheld_prefixes }
    }

    /// The known hosts whose privacy is `wanted`.
    pub fn select(&self, wanted: impl Fn(Privacy) -> bool) -> HostList {
        let lists = self.by_privacy.iter().filter(|(privacy, _)| wanted(**privacy));
        HostList::union_of(lists.map(|(_, hosts)| hosts))
    }

    /// Sorts hosts by their need. New ones need `in_doubt` unless their names are like those of
    /// shown hosts, and are hidden if they are among `unseen`.
    pub fn needs(&self, hosts: &HostList, in_doubt: Privacy, unseen: &HostList) -> PrivacyNeeds {
        let mut parts: BTreeMap<_, Vec<HostList>> = BTreeMap::new();
        for (&privacy, known) in &self.by_privacy {
            parts.insert((privacy, PrivacyBasis::Listed), vec![hosts.intersection(known)]);
        }
        for (prefix, new) in hosts.difference(&self.select(|_| true)).by_prefix() {
            let (like_shown, _) = nearest(&self.shown_prefixes, prefix);
            let (like_withheld, theirs) = nearest(&self.withheld_prefixes, prefix);
            let (privacy, basis) = match like_withheld.cmp(&like_shown) {
                std::cmp::Ordering::Less => (Privacy::default(), PrivacyBasis::Name),
                std::cmp::Ordering::Equal => (in_doubt, PrivacyBasis::None),
                std::cmp::Ordering::Greater => (theirs, PrivacyBasis::Name),
            };
            let hidden = Privacy { hidden: true, ..privacy };
            parts.entry((hidden, basis)).or_default().push(new.intersection(unseen));
            parts.entry((privacy, basis)).or_default().push(new.difference(unseen));
        }
        let needs = parts.into_iter().map(|(need, lists)| (need, HostList::union_of(&lists)));
        needs.filter(|(_, hosts)| !hosts.is_empty()).collect()
    }
}

/// How much `prefix` is like the nearest of `known`, and the privacy of that one.
fn nearest(known: &BTreeMap<String, Privacy>, prefix: &str) -> (usize, Privacy) {
    let before = known.range::<str, _>((Bound::Unbounded, Bound::Excluded(prefix))).next_back();
    let after = known.range::<str, _>((Bound::Included(prefix), Bound::Unbounded)).next();
    let likeness = |(other, &privacy): (&String, &Privacy)| {
        let common = other.bytes().zip(prefix.bytes()).take_while(|(a, b)| a == b).count();
        let likeness = if other == prefix { usize::MAX } else { common };
        (likeness >= MIN_COMMON_START).then_some((likeness, privacy))
    };
    before.into_iter().chain(after).filter_map(likeness).max().unwrap_or_default()
}

/// The hosts of the spec's hidden partitions and node types that a new partition may have taken.
pub struct HiddenHosts {
    /// Those that a hidden partition no longer has under its name.
    vacated: HostList,
    /// A hidden partition is gone, and the spec does not say which hosts it had.
    vacated_anywhere: bool,
    of_hidden_types: HostList,
}

impl HiddenHosts {
    /// Whether a new partition with these hosts, if they are known, may replace a hidden one.
    pub fn may_be_taken_by(&self, hosts: Option<&HostList>) -> bool {
        self.vacated_anywhere
            || hosts.map_or(!self.vacated.is_empty(), |hosts| {
                hosts.meets(&self.vacated)
                    || (!hosts.is_empty() && hosts.is_subset(&self.of_hidden_types))
            })
    }
}

impl Comparison<'_> {
    /// A processor is hidden while only hidden types have it, and must stay so when this one goes.
    pub(super) fn hide_processor(&self, node: &NodeType) -> Option<Edit> {
        let cluster = &self.spec.cluster;
        let cpu = node.cpu.as_ref().filter(|cpu| cluster.cpus.contains_key(*cpu))?;
        let mut users = cluster.nodes.values().filter(|other| other.cpu == node.cpu);
        let edit = || Edit::new(&["cpus", cpu, "hidden"], Some(SpecValue::Flag(true)));
        users.all(|user| user.hidden).then(edit)
    }

    /// The hosts that only hidden partitions have.
    pub(super) fn unseen_hosts(&self) -> HostList {
        let hosts = |hidden: bool| {
            let all = self.slurm.each_partition();
            let some = all.filter(|(name, _)| self.hidden.contains(*name) == hidden);
            HostList::union_of(some.filter_map(|(_, entry)| entry.hosts()))
        };
        hosts(true).difference(&hosts(false))
    }

    /// The names of Slurm's partitions that Slurm or the spec hides.
    pub(super) fn hidden_partitions(&self) -> impl Iterator<Item = String> {
        let written =
            |name| self.spec.cluster.partitions.get(name).or(self.removed.partitions.get(name));
        let is_hidden = move |&(name, entry): &(_, &SlurmEntry)| {
            entry.is_hidden() || written(name).is_some_and(|p| p.hidden)
        };
        self.slurm.each_partition().filter(is_hidden).map(|(name, _)| name.clone())
    }

    pub(super) fn hidden_hosts(&self, listing: &EntryList, types: &NodeTypes) -> HiddenHosts {
        let cluster = &self.spec.cluster;
        let (mut vacated, mut vacated_anywhere) = (Vec::new(), false);
        for (name, partition) in cluster.partitions.iter().filter(|(_, p)| p.hidden) {
            let members = cluster.members(partition);
            if let Some(entry) = listing.items.get(name) {
                let both = members.hosts().zip(entry.hosts());
                vacated.extend(both.map(|(before, now)| before.difference(now)));
            } else if !matches!(partition.state, State::Disabled | State::Retired)
                && !self.is_elsewhere(partition)
            {
                // A type's hosts may have new names too.
                let whole = members.shares.iter().filter(|s| s.whole || s.hosts.is_none());
                let now = whole.filter_map(|share| Some(&types.get(share.name)?.hosts));
                let before = members.shares.iter().filter_map(|share| share.hosts.as_deref());
                let hosts = HostList::union_of(now.chain(before).chain(&partition.hosts));
                vacated_anywhere |= hosts.is_empty();
                vacated.push(hosts);
            }
        }
        let hidden_types = types.values().filter(|node| node.privacy.hidden);
        HiddenHosts {
            vacated: HostList::union_of(&vacated),
            vacated_anywhere,
            of_hidden_types: HostList::union_of(hidden_types.map(|node| &node.hosts)),
        }
    }

    /// Whether a QoS that the spec lacks was hidden before, or may be a hidden one that is gone.
    pub(super) fn qos_inherits_hidden(&self, name: &str, listing: &EntryList) -> bool {
        let mut hidden = self.spec.cluster.qos.iter().filter(|(_, qos)| qos.hidden);
        let is_gone = |key: &String| !listing.items.contains_key(&key.to_lowercase());
        self.removed.qos.iter().any(|(key, qos)| qos.hidden && key.eq_ignore_ascii_case(name))
            || (listing.complete && hidden.any(|(key, _)| is_gone(key)))
    }
}
