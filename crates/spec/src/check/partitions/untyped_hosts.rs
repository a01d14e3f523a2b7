//! The hosts that partitions name and no node type lists, against the nodes that have no names.

use base::hostlist::HostList;
use base::units::counted;

use super::PARTITION_SIZE_MISMATCH;
use crate::check::references::UNKNOWN_REFERENCE;
use crate::check::report::{Report, SHOWN, label, listed};
use crate::{Cluster, List, NodeType, Role, State, sum};

const HELP: &str =
    "correct the host list, minding its leading zeros, or add the hosts to a node type";

/// How many nodes have no name in the spec, and so can be such hosts.
pub struct UnnamedNodes {
    nodes: u64,
    /// Whether this follows from the stated total, because the node types do not tell.
    is_stated: bool,
}

impl UnnamedNodes {
    pub fn of(cluster: &Cluster) -> Option<Self> {
        let counted = sum(cluster.unnamed_nodes().map(|(_, node)| node.count));
        if let (Some(nodes), true) = (counted, cluster.is_complete(List::Nodes)) {
            return Some(Self { nodes, is_stated: false });
        }
        // Without any node type, the stated total is compared with all hosts as a total.
        if cluster.nodes.is_empty() {
            return None;
        }
        let stated = cluster.stated.node_count()?;
        let compute = cluster.nodes.values().filter(|node| node.role == Role::Compute);
        let named = HostList::union_of(compute.filter_map(|node| node.hosts.as_ref())).len();
        // That total counts only compute nodes.
        let others = cluster.unnamed_nodes().filter(|(_, node)| node.role != Role::Compute);
        let others = sum(others.map(|(_, node)| node.count))?;
        Some(Self { nodes: stated.checked_sub(named)?.checked_add(others)?, is_stated: true })
    }

    /// Reports that `hosts` do not fit. `subject` says who names them.
    fn exceeded(&self, report: &mut Report<'_>, name: &str, subject: &str, hosts: u64) {
        let (cluster, nodes) = (report.cluster, counted(self.nodes, "node"));
        let message = format!(
            "{subject} {} that no node type lists, but {} has only {nodes} without a name",
            counted(hosts, "host"),
            cluster.name,
        );
        let size = |(kind, node): (&String, &NodeType)| {
            label(report.count_key(kind), counted(node.count.unwrap_or(0), "node"))
        };
        let places: Vec<_> = match self.is_stated {
            true => vec![label(report.first_key("stated", &["nodes", "count"]), "all nodes")],
            false => cluster.unnamed_nodes().take(SHOWN).map(size).collect(),
        };
        let key = format!("partitions.{name}.hosts");
        report.add(&PARTITION_SIZE_MISMATCH, &key, message).related_all(places).help(HELP);
    }
}

/// Checks the untyped `hosts` of the partition `name`, taken alone.
pub fn check(
    report: &mut Report<'_>,
    unnamed: Option<&UnnamedNodes>,
    name: &str,
    hosts: &HostList,
) {
    if hosts.is_empty() {
        return;
    }
    let Some(unnamed) = report
        .count(
            &format!("partitions.{name}.hosts"),
            unnamed,
            "all node types, with their hosts or counts",
        )
        .filter(|it| hosts.len() > it.nodes)
    else {
        return;
    };
    if unnamed.nodes > 0 || unnamed.is_stated {
        return unnamed.exceeded(report, name, &format!("partition `{name}` has"), hosts.len());
    }
    let message = format!("no node type has `{hosts}`, of partition `{name}`");
    let lists = report.cluster.nodes.iter().filter(|(_, node)| node.hosts.is_some());
    let lists = lists
        .map(|(kind, _)| label(format!("nodes.{kind}.hosts"), format!("the hosts of `{kind}`")));
    let key = format!("partitions.{name}.hosts");
    report.add(&UNKNOWN_REFERENCE, &key, message).related_all(lists).help(HELP);
}

/// Reports the first partition with which the hosts, each counted once, no longer fit.
pub fn check_together(report: &mut Report<'_>, unnamed: &UnnamedNodes) {
    // The names of a retired partition's nodes may since have changed.
    let current = report.partitions().filter(|(_, partition, _)| partition.state != State::Retired);
    let (names, lists): (Vec<&str>, Vec<&HostList>) = current
        .map(|(name, _, members)| (name, &members.untyped_hosts))
        .filter(|(_, hosts)| (1..=unnamed.nodes).contains(&hosts.len()))
        .unzip();
    let hosts_up_to = |last: usize| HostList::union_of(lists[..=last].iter().copied()).len();
    let indices = Vec::from_iter(0..lists.len());
    let last = indices.partition_point(|&index| hosts_up_to(index) <= unnamed.nodes);
    if let Some(name) = names.get(last) {
        let subject = format!("with {}, partition `{name}` names", listed(&names[..last]));
        unnamed.exceeded(report, name, &subject, hosts_up_to(last));
    }
}
