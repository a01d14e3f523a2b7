//! Sets of nodes: those of a node type, a system or the cluster, and those of a partition, which
//! gives them by type, by count or by host.

use std::borrow::Cow;

use base::hostlist::HostList;
use indexmap::IndexMap;

use super::figure::sum;
use super::{Cluster, List, NodeChoice, NodeType, Partition, Role};

/// The nodes of one type within a set.
#[derive(Clone, Debug)]
pub struct Share<'a> {
    /// The key of the node type.
    pub name: &'a str,
    pub node: &'a NodeType,
    /// How many. Where this is unknown, the type's own count is still an upper bound.
    pub count: Option<u64>,
    /// Which ones, if that is known.
    pub hosts: Option<Cow<'a, HostList>>,
    /// Whether these are all the nodes of the type.
    pub whole: bool,
}

impl<'a> Share<'a> {
    /// All the nodes of a type.
    pub fn whole(name: &'a str, node: &'a NodeType) -> Self {
        let hosts = node.hosts.as_ref().map(Cow::Borrowed);
        Self { name, node, count: node.node_count(), hosts, whole: true }
    }
}

/// The total in these nodes of a figure that each node has.
pub fn sum_over_nodes(
    shares: &[Share<'_>],
    in_one: impl Fn(&NodeType) -> Option<u64>,
) -> Option<u64> {
    sum(shares.iter().map(|share| match in_one(share.node)? {
        // Nodes that have none of something add nothing, however many they are.
        0 => Some(0),
        each => each.checked_mul(share.count?),
    }))
}

/// A set of nodes. A node that is named twice is here once.
#[derive(Clone, Debug, Default)]
pub struct Members<'a> {
    /// In the order of the spec's node types.
    pub shares: Vec<Share<'a>>,
    /// Whether every node is of a type in `shares`.
    pub complete: bool,
    /// How many nodes there are.
    pub count: Option<u64>,
    /// Hosts of the partition that no node type lists.
    pub untyped_hosts: HostList,
}

impl<'a> Members<'a> {
    /// All the nodes of one type.
    pub fn of_type(name: &'a str, node: &'a NodeType) -> Self {
        Self::of_shares(vec![Share::whole(name, node)], true)
    }

    pub fn of_shares(shares: Vec<Share<'a>>, complete: bool) -> Self {
        let count = if complete { sum_over_nodes(&shares, |_| Some(1)) } else { None };
        Self { shares, complete, count, untyped_hosts: HostList::default() }
    }

    /// The name of every node, if all are known.
    pub fn hosts(&self) -> Option<HostList> {
        let typed = self.shares.iter().filter_map(|share| share.hosts.as_deref());
        let hosts = HostList::union_of(typed.chain([&self.untyped_hosts]));
        (Some(hosts.len()) == self.count).then_some(hosts)
    }

    /// The share of each node type, or none if some nodes are of a type that is not known.
    pub fn all_shares(&self) -> &[Share<'a>] {
        if self.complete { &self.shares } else { &[] }
    }
}

impl Cluster {
    /// The node types that list no hosts, and so may own those that only a partition names.
    pub fn unnamed_nodes(&self) -> impl Iterator<Item = (&String, &NodeType)> {
        self.nodes.iter().filter(|(_, node)| node.hosts.is_none() && node.role != Role::Login)
    }

    /// The compute nodes of the cluster or of one of its systems, hidden ones included.
    pub fn compute_nodes(&self, system: Option<&str>) -> Members<'_> {
        let nodes = self.nodes.iter().filter(|(_, node)| {
            node.role == Role::Compute && (system.is_none() || node.system.as_deref() == system)
        });
        let shares = Vec::from_iter(nodes.map(|(name, node)| Share::whole(name, node)));
        let complete = !shares.is_empty() && !self.partial.contains(&List::Nodes);
        Members::of_shares(shares, complete)
    }

    /// The nodes of `partition`: those of its `nodes` together with its `hosts`.
    pub fn members<'a>(&'a self, partition: &'a Partition) -> Members<'a> {
        let chosen: IndexMap<&str, Option<u64>> =
            partition.nodes.iter().flat_map(NodeChoice::entries).collect();
        // Only a host list makes it necessary to look at every node type.
        let mut candidates: Vec<usize> = match partition.hosts {
            Some(_) => (0..self.nodes.len()).collect(),
            None => chosen.keys().filter_map(|&name| self.nodes.get_index_of(name)).collect(),
        };
        candidates.sort_unstable();
        let mut shares = Vec::new();
        for (name, node) in candidates.into_iter().filter_map(|index| self.nodes.get_index(index)) {
            let chosen = chosen.get(name.as_str()).copied();
            shares.extend(share(name, node, chosen, partition.hosts.as_ref()));
        }
        let untyped_hosts = partition.hosts.as_ref().map_or_else(HostList::default, |hosts| {
            hosts.difference(&HostList::union_of(shares.iter().filter_map(|s| s.hosts.as_deref())))
        });
        let resolved = (partition.nodes.is_some() || partition.hosts.is_some())
            && chosen.keys().all(|&name| self.nodes.contains_key(name));
        // Hosts of no known type may be nodes of a chosen type that does not list its hosts.
        let distinct = untyped_hosts.is_empty() || shares.iter().all(|s| s.hosts.is_some());
        let counts = shares.iter().map(|share| share.count).chain([Some(untyped_hosts.len())]);
        let listed = if resolved && distinct { sum(counts) } else { None };

        let complete = resolved && untyped_hosts.is_empty();
        if let Some(size) = partition.node_count.filter(|&size| Some(size) != listed) {
            // `node_count` takes only some of the nodes, and does not say which.
            let count = (complete && shares.len() == 1).then_some(size);
            for share in &mut shares {
                *share = Share { count, hosts: None, whole: false, ..*share };
            }
        }
        Members { shares, complete, count: partition.node_count.or(listed), untyped_hosts }
    }
}

/// The nodes of one type that a partition has. `chosen` is the type's entry in the partition's
/// `nodes`, if it has one, and `hosts` are the partition's.
fn share<'a>(
    name: &'a str,
    node: &'a NodeType,
    chosen: Option<Option<u64>>,
    hosts: Option<&HostList>,
) -> Option<Share<'a>> {
    let all = || node.node_count();
    let named =
        || Some(hosts?.intersection(node.hosts.as_ref()?)).filter(|named| !named.is_empty());
    let (count, hosts) = match chosen {
        Some(count) if count.is_none() || count == all() => return Some(Share::whole(name, node)),
        Some(count) => (count, named().filter(|named| Some(named.len()) == count).map(Cow::Owned)),
        None => named().map(|named| (Some(named.len()), Some(Cow::Owned(named))))?,
    };
    Some(Share { name, node, count, hosts, whole: count == all() })
}
