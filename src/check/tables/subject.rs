//! The entry of a spec that a row is about, with its nodes and the limits that the row may mean.

use base::hostlist::HostList;
use spec::{Cluster, EntryKind, LimitsInEffect, Members, NodeType, Origin, Partition, Qos, Totals};

/// What a row is about. A row of a partition may name a QoS too, and the other way round.
pub struct Subject<'a> {
    pub cluster: &'a Cluster,
    pub kind: EntryKind,
    pub key: &'a str,
    pub partition: Option<(&'a str, &'a Partition)>,
    pub qos: Option<(&'a str, &'a Qos)>,
    /// The QoS that the row of a partition offers a choice of, if it names several.
    pub listed_qos: Vec<&'a str>,
    members: Members<'a>,
    pub totals: Totals,
    /// The sets of limits that a reader may take the row to give, the likeliest first.
    pub limits: Vec<LimitsInEffect<'a>>,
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
        Self { cluster, kind, key, partition, qos, listed_qos, members, totals, limits }
    }

    /// Its node types by their keys, if all are known.
    pub fn nodes(&self) -> impl Iterator<Item = (&'a str, &'a NodeType)> {
        self.members.all_shares().iter().map(|share| (share.name, share.node))
    }

    /// The dotted key of the entry.
    pub fn place(&self) -> String {
        format!("{}.{}", self.kind.table(), self.key)
    }

    /// The name of each of its nodes, if all are known.
    pub fn hosts(&self) -> Option<HostList> {
        let all_are_named = self.members.shares.iter().all(|share| share.hosts.is_some());
        if all_are_named { self.members.hosts() } else { None }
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
