//! What of a spec a figure is about, with its nodes and the limits that the figure may mean.

use std::borrow::Cow;
use std::fmt;

use base::hostlist::HostList;
use spec::{
    Cluster, EntryKind, LimitsInEffect, Members, NodeType, Origin, Partition, Qos, Share, Totals,
};

/// An entry of a spec, or several node types. A partition may come with a QoS, and the other way round.
pub struct Subject<'a> {
    pub cluster: &'a Cluster,
    pub kind: EntryKind,
    /// Of several node types, that of the first.
    pub key: &'a str,
    pub partition: Option<(&'a str, &'a Partition)>,
    pub qos: Option<(&'a str, &'a Qos)>,
    /// The QoS that the row of a partition offers a choice of, if it names several.
    pub listed_qos: Vec<&'a str>,
    members: Members<'a>,
    pub totals: Totals,
    /// The sets of limits that a reader may take the row to give, the likeliest first.
    pub limits: Vec<LimitsInEffect<'a>>,
    /// Whether words such as "the CPU nodes" name it, whose edges are less sharp than a row's.
    pub is_loosely_named: bool,
    /// Whether it stands for all compute nodes.
    pub is_whole_cluster: bool,
}

/// The QoS that the row of a partition names, or the partitions that the row of a QoS names.
#[derive(Default)]
pub struct Partners<'a> {
    pub keys: Vec<&'a str>,
    /// Whether their column stands before that of the row's own name.
    pub comes_first: bool,
}

impl<'a> Subject<'a> {
    pub fn new(
        cluster: &'a Cluster,
        kind: EntryKind,
        key: &'a str,
        partners: &Partners<'a>,
    ) -> Self {
        let (other, listed_qos) = match partners.keys[..] {
            [only] => (Some(only), Vec::new()),
            _ if kind == EntryKind::Partition => (None, partners.keys.clone()),
            _ => (None, Vec::new()),
        };
        let (partition, qos) = match kind {
            EntryKind::Partition => (Some(key), other),
            EntryKind::Qos => (other, Some(key)),
            _ => (None, None),
        };
        let partition = partition.and_then(|key| cluster.partition_named(key));
        let qos = qos.and_then(|key| cluster.qos_named(key));
        let (mut members, mut limits) = (Members::default(), Vec::new());
        // A table that starts with the QoS describes the QoS, and only lists where it is valid.
        if let (EntryKind::Qos, Some((name, qos))) = (kind, qos)
            && !(partition.is_some() && partners.comes_first)
        {
            limits.push(LimitsInEffect {
                all: qos.own_limits(Origin::JobQos(name)),
                deny_on_limit: false,
            });
        }
        if let Some((name, own)) = partition {
            members = cluster.members(own);
            limits.push(cluster.limits_in_effect(partition, qos));
            // A row that names no QoS may also give what a job gets there without choosing one.
            if let (None, Some(usual)) = (qos, usual_qos(cluster, name, own)) {
                limits.push(cluster.limits_in_effect(partition, Some(usual)));
            }
        } else if let (EntryKind::NodeType, Some(node)) = (kind, cluster.nodes.get(key)) {
            members = Members::of_type(key, node);
        }
        let totals = members.totals(cluster);
        let (is_loosely_named, is_whole_cluster) = (false, false);
        Self {
            cluster,
            kind,
            key,
            partition,
            qos,
            listed_qos,
            members,
            totals,
            limits,
            is_loosely_named,
            is_whole_cluster,
        }
    }

    /// An entry by itself.
    pub fn of_entry(cluster: &'a Cluster, kind: EntryKind, key: &'a str) -> Self {
        Self::new(cluster, kind, key, &Partners::default())
    }

    /// All the nodes of these types, which the spec has.
    pub fn of_node_types(cluster: &'a Cluster, keys: &[&'a str]) -> Self {
        let shares = keys.iter().map(|&key| Share::whole(key, &cluster.nodes[key])).collect();
        Self::of_members(cluster, Members::of_shares(shares, true))
    }

    /// The nodes with these names, if the spec gives a type to each.
    pub fn of_hosts(cluster: &'a Cluster, hosts: &HostList) -> Option<Self> {
        let shares = cluster.nodes.iter().filter_map(|(name, node)| {
            let named =
                Some(node.hosts.as_ref()?.intersection(hosts)).filter(|it| !it.is_empty())?;
            let whole = Some(named.len()) == node.node_count();
            Some(Share {
                name,
                node,
                count: Some(named.len()),
                hosts: Some(Cow::Owned(named)),
                whole,
            })
        });
        let members = Members::of_shares(shares.collect(), true);
        (members.count == Some(hosts.len())).then(|| Self::of_members(cluster, members))
    }

    /// All compute nodes, with the totals that the spec states where they cannot be computed.
    pub fn of_cluster(cluster: &'a Cluster) -> Self {
        let all = Self::of_members(cluster, cluster.compute_nodes(None));
        Self { totals: all.totals.or_stated(&cluster.stated), is_whole_cluster: true, ..all }
    }

    /// Jobs in any partition, which have the limits of the scheduler itself.
    pub fn of_all_jobs(cluster: &'a Cluster) -> Self {
        let limits = vec![cluster.limits_in_effect(None, None)];
        Self { limits, is_whole_cluster: true, ..Self::of_entry(cluster, EntryKind::Qos, "") }
    }

    fn of_members(cluster: &'a Cluster, members: Members<'a>) -> Self {
        let key = members.shares.first().map_or("", |share| share.name);
        let first = Self::of_entry(cluster, EntryKind::NodeType, key);
        Self { totals: members.totals(cluster), members, is_loosely_named: true, ..first }
    }

    /// Adds the limits that a job has in this partition with a QoS, to those that a page may mean.
    pub fn allow_for_qos(&mut self, qos: &str) {
        let qos = self.cluster.qos_named(qos);
        self.limits.push(self.cluster.limits_in_effect(self.partition, qos));
    }

    pub fn is_several_types(&self) -> bool {
        self.kind == EntryKind::NodeType && (self.is_whole_cluster || self.members.shares.len() > 1)
    }

    /// Those of its node types that are known, although there may be others.
    pub fn node_types(&self) -> impl Iterator<Item = (&'a str, &'a NodeType)> {
        self.members.shares.iter().map(|share| (share.name, share.node))
    }

    /// Its node types by their keys, if all are known.
    pub fn nodes(&self) -> impl Iterator<Item = (&'a str, &'a NodeType)> {
        self.members.all_shares().iter().map(|share| (share.name, share.node))
    }

    /// The dotted key of the entry.
    pub fn place(&self) -> String {
        format!("{}.{}", self.kind.table(), self.key)
    }

    /// The dotted keys of the entries that it stands for. The whole cluster has none.
    pub fn places(&self) -> Vec<String> {
        let of = |kind: EntryKind, key: &str| format!("{}.{key}", kind.table());
        match self.kind {
            _ if self.is_whole_cluster => Vec::new(),
            EntryKind::NodeType => self.node_types().map(|(key, _)| of(self.kind, key)).collect(),
            EntryKind::Partition | EntryKind::Qos => {
                let partition = self.partition.map(|(key, _)| of(EntryKind::Partition, key));
                partition
                    .into_iter()
                    .chain(self.qos.map(|(key, _)| of(EntryKind::Qos, key)))
                    .collect()
            }
            _ => vec![self.place()],
        }
    }

    /// The name of each of its nodes, if all are known.
    pub fn hosts(&self) -> Option<HostList> {
        let all_are_named = self.members.shares.iter().all(|share| share.hosts.is_some());
        if all_are_named { self.members.hosts() } else { None }
    }
}

/// As messages name it: ``partition `batch` ``.
impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_whole_cluster {
            f.write_str(&self.cluster.name)
        } else if self.is_several_types() {
            let keys: Vec<&str> = self.node_types().map(|(key, _)| key).collect();
            write!(f, "node types `{}`", keys.join("`, `"))
        } else {
            write!(f, "{} `{}`", self.kind.noun(), self.key)
        }
    }
}

/// The only QoS that a partition allows, or else the default one if it is allowed there.
fn usual_qos<'a>(
    cluster: &'a Cluster,
    name: &str,
    partition: &Partition,
) -> Option<(&'a str, &'a Qos)> {
    match partition.allowed_qos.as_deref() {
        Some([only]) => cluster.qos_named(only),
        _ => cluster.default_qos().filter(|(qos, _)| cluster.allows_qos(name, qos)),
    }
}
