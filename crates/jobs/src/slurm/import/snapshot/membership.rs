//! What the names in a partition's `Nodes` stand for: hosts, node sets, features or all nodes.

use base::hostlist::HostList;
use rustc_hash::FxHashMap;

use super::node::SlurmNodes;
use super::{node, settings};
use crate::slurm::import::files::conf::SlurmConf;
use crate::slurm::import::files::record::{Field, Record};
use crate::slurm::import::rules::{Fallible, SAVE_PARTITIONS, bad_output, past_limit, save_again};

const MAX_NODE_SETS: usize = 5_000;
/// The most ranges of hosts that all partitions and node sets may name together.
const MAX_MEMBER_RANGES: usize = 1_000_000;

/// How many of the cluster's nodes the files describe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    All,
    /// Others may well exist, since only some were asked for or more can join.
    Some,
    /// Those of a part of `slurm.conf`, if any, which came without the main file.
    OneFile,
}

pub struct Membership<'a> {
    nodes: &'a SlurmNodes<'a>,
    coverage: Coverage,
    all: HostList,
    by_feature: FxHashMap<&'a str, Vec<&'a HostList>>,
    /// `None` for a set that may have nodes which the files do not describe.
    sets: FxHashMap<&'a str, Option<HostList>>,
    set_names: HostList,
    /// scontrol listed a cloud node, so it may have left others out.
    pub has_cloud_nodes: bool,
    ranges: usize,
}

impl<'a> Membership<'a> {
    pub fn new(
        nodes: &'a SlurmNodes<'a>,
        conf: &SlurmConf<'a>,
        coverage: Coverage,
    ) -> Fallible<Self> {
        if let Some(set) = conf.node_sets.get(MAX_NODE_SETS) {
            return Err(past_limit(set.name().span(), MAX_NODE_SETS, "node sets"));
        }
        let mut by_feature: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for node in &nodes.present {
            node::features(node.record)
                .for_each(|name| by_feature.entry(name).or_default().push(&node.hosts));
        }
        let mut records = nodes.present.iter().map(|node| node.record);
        let mut this = Self {
            nodes,
            coverage,
            all: HostList::union_of(nodes.present.iter().map(|node| &node.hosts)),
            by_feature,
            sets: FxHashMap::default(),
            set_names: HostList::from_names(conf.node_sets.iter().map(|set| set.name().value)),
            has_cloud_nodes: records
                .any(|record| node::is_printed(record) && node::has_state(record, "CLOUD")),
            ranges: 0,
        };
        for set in &conf.node_sets {
            let listed = set.get("Nodes").map(|list| this.resolve(list)).transpose()?;
            let featured = set.get("Feature").map(|feature| this.with_feature(feature.value));
            let hosts = union(listed.into_iter().chain(featured));
            this.count_ranges(hosts.as_ref(), set)?;
            this.sets.insert(set.name().value, hosts);
        }
        Ok(this)
    }

    /// A partition's hosts, unless they depend on nodes or node sets that the files lack.
    pub fn of(&mut self, partition: &Record) -> Fallible<Option<HostList>> {
        let Some(list) = partition.get("Nodes") else { return Ok(Some(HostList::default())) };
        let hosts = self.resolve(list)?;
        self.count_ranges(hosts.as_ref(), partition)?;
        // scontrol spells node sets out. In a lone part of `slurm.conf`, a bare word may be one.
        let has_bare_word = |hosts: &HostList| self.unlisted(hosts).has_name_without_number();
        let is_lone = self.coverage == Coverage::OneFile && !settings::is_printed(partition);
        Ok(hosts.filter(|hosts| !(is_lone && has_bare_word(hosts))))
    }

    /// Those of `hosts` that the files do not describe.
    pub fn unlisted(&self, hosts: &HostList) -> HostList {
        hosts.difference(&self.all)
    }

    /// Whether a choice among the nodes that the files describe is the choice that Slurm makes.
    fn can_choose(&self) -> bool {
        self.coverage != Coverage::Some && !self.all.is_empty()
    }

    fn with_feature(&self, name: &str) -> Option<HostList> {
        let holders = self.by_feature.get(name).into_iter().flatten().copied();
        self.can_choose().then(|| HostList::union_of(holders))
    }

    fn resolve(&self, list: Field) -> Fallible<Option<HostList>> {
        if list.is_any(&["ALL"]) {
            return Ok(self.can_choose().then(|| self.all.clone()));
        }
        if !list.value.contains('{') {
            return self.named(list);
        }
        let item = |item: Field| match item.value.strip_suffix('}').and_then(|i| i.split_once('{'))
        {
            Some(("feature", name)) => Ok(self.with_feature(name)),
            Some(("block" | "blockwith" | "switch" | "switchwith", _)) => {
                let message = format!("the hosts of `{}` depend on the topology", item.value);
                Err(bad_output(item.span(), message, save_again(SAVE_PARTITIONS)))
            }
            _ => self.named(item),
        };
        let mut seen = rustc_hash::FxHashSet::default();
        let items = list.items().filter(|item| seen.insert(item.value));
        Ok(union(items.map(item).collect::<Fallible<Vec<_>>>()?))
    }

    /// The hosts and node sets of a host list.
    fn named(&self, list: Field) -> Fallible<Option<HostList>> {
        let names = list.hosts()?;
        let own = names.difference(&self.set_names).difference(&self.nodes.future);
        let lost = self.unlisted(&own);
        if self.coverage == Coverage::All && !lost.is_empty() && self.is_cut(&lost, &own) {
            let message =
                format!("the list of nodes is truncated or incomplete: it lacks `{lost}`");
            let help = "run `scontrol --all --future show nodes > nodes.txt` instead, or give the whole `slurm.conf`";
            return Err(bad_output(list.span(), message, help));
        }
        let used = names.intersection(&self.set_names);
        let sets: Option<Vec<&HostList>> =
            used.iter().map(|name| self.sets.get(name.as_str())?.as_ref()).collect();
        Ok(sets.map(|sets| HostList::union_of(sets.into_iter().chain([&own]))))
    }

    /// Whether the nodes lack `lost` because their listing was cut. scontrol sorts them, so a
    /// truncated listing lacks later ones.
    fn is_cut(&self, lost: &HostList, all_named: &HostList) -> bool {
        let last = self.nodes.present.last().filter(|node| node::is_printed(node.record));
        let Some(last) = last.map(|node| node.record.name().value) else { return true };
        let order = |name: &str| {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            (stem.to_owned(), name.len(), name.to_owned())
        };
        !self.has_cloud_nodes
            && (lost == all_named || lost.iter().all(|host| order(&host) > order(last)))
    }

    fn count_ranges(&mut self, hosts: Option<&HostList>, record: &Record) -> Fallible<()> {
        self.ranges += hosts.map_or(0, HostList::ranges);
        if self.ranges > MAX_MEMBER_RANGES {
            return Err(past_limit(record.name().span(), MAX_MEMBER_RANGES, "ranges of hosts"));
        }
        Ok(())
    }
}

/// The hosts of all parts, unless those of one are not known.
fn union(parts: impl IntoIterator<Item = Option<HostList>>) -> Option<HostList> {
    Some(HostList::union_of(&parts.into_iter().collect::<Option<Vec<_>>>()?))
}
