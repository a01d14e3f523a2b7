//! The hosts that partitions name and no node type lists, against the nodes that have no names.

use base::hostlist::HostList;
use base::units::counted;

use super::PARTITION_SIZE_MISMATCH;
use crate::check::references::UNKNOWN_REFERENCE;
use crate::check::report::{Report, SHOWN, listed};
use crate::{Cluster, List, NodeType, Partition, Role, State, sum};

const HELP: &str =
    "correct the host list, minding its leading zeros, or add the hosts to a node type";

/// How many nodes have no name in the spec, and so can be such hosts.
struct UnnamedNodes {
    nodes: u64,
    /// Whether this follows from the stated total, because the node types do not tell.
    is_stated: bool,
}

pub struct UntypedHosts<'a> {
    unnamed: Option<UnnamedNodes>,
    /// The untyped hosts of each partition whose hosts fit when it is taken alone.
    fitting: Vec<(&'a str, &'a HostList)>,
}

impl UnnamedNodes {
    fn of(cluster: &Cluster) -> Option<Self> {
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
            (report.count_key(kind), counted(node.count.unwrap_or(0), "node"))
        };
        let places: Vec<_> = match self.is_stated {
            true => vec![(report.first_key("stated", &["nodes", "count"]), "all nodes".to_owned())],
            false => cluster.unnamed_nodes().take(SHOWN).map(size).collect(),
        };
        let key = format!("partitions.{name}.hosts");
        report.add(&PARTITION_SIZE_MISMATCH, &key, message).related_all(places).help(HELP);
    }
}

impl<'a> UntypedHosts<'a> {
    pub fn new(cluster: &Cluster) -> Self {
        Self { unnamed: UnnamedNodes::of(cluster), fitting: Vec::new() }
    }

    pub fn check(
        &mut self,
        report: &mut Report<'_>,
        name: &'a str,
        partition: &Partition,
        hosts: &'a HostList,
    ) {
        if hosts.is_empty() {
            return;
        }
        let Some(unnamed) = report.count(self.unnamed.as_ref()) else { return };
        if hosts.len() <= unnamed.nodes {
            // The names of a retired partition's nodes may since have changed.
            self.fitting.extend((partition.state != State::Retired).then_some((name, hosts)));
        } else if unnamed.nodes > 0 || unnamed.is_stated {
            unnamed.exceeded(report, name, &format!("partition `{name}` has"), hosts.len());
        } else {
            let message = format!("no node type has `{hosts}`, of partition `{name}`");
            let lists = report.cluster.nodes.iter().filter(|(_, node)| node.hosts.is_some());
            let lists = lists
                .map(|(kind, _)| (format!("nodes.{kind}.hosts"), format!("the hosts of `{kind}`")));
            report
                .add(&UNKNOWN_REFERENCE, &format!("partitions.{name}.hosts"), message)
                .related_all(lists)
                .help(HELP);
        }
    }

    /// Reports the first partition with which the hosts, each counted once, no longer fit.
    pub fn check_together(self, report: &mut Report<'_>) {
        let Some(unnamed) = self.unnamed else { return };
        let hosts_up_to = |last: usize| {
            HostList::union_of(self.fitting[..=last].iter().map(|(_, hosts)| *hosts)).len()
        };
        let indices: Vec<usize> = (0..self.fitting.len()).collect();
        let last = indices.partition_point(|&index| hosts_up_to(index) <= unnamed.nodes);
        if let Some((name, _)) = self.fitting.get(last) {
            let earlier: Vec<&str> = self.fitting[..last].iter().map(|(name, _)| *name).collect();
            let subject = format!("with {}, partition `{name}` names", listed(&earlier));
            unnamed.exceeded(report, name, &subject, hosts_up_to(last));
        }
    }
}
