//! The hosts that partitions name and no node type lists, against the nodes that have no names.

use base::hostlist::HostList;

use super::partitions::PARTITION_SIZE_MISMATCH;
use super::references::UNKNOWN_REFERENCE;
use super::report::{Report, counted};
use crate::{Cluster, List, Partition, Role, State, sum};

const HELP: &str =
    "correct the host list, minding its leading zeros, or add the hosts to a node type";

/// How many nodes such hosts can be.
struct Room {
    nodes: u64,
    /// Whether this follows from the stated total, because the node types do not tell.
    is_stated: bool,
}

pub struct UntypedHosts<'a> {
    room: Option<Room>,
    /// Those of each partition that fit by themselves.
    fitting: Vec<(&'a str, &'a HostList)>,
}

impl Room {
    fn of(cluster: &Cluster) -> Option<Self> {
        let counted = sum(cluster.unnamed_nodes().map(|(_, node)| node.count));
        if let Some(nodes) = counted.filter(|_| cluster.is_complete(List::Nodes)) {
            return Some(Self { nodes, is_stated: false });
        }
        // Without any node type, the stated total is compared with all hosts as a total.
        let stated = cluster.stated.nodes.or(cluster.stated.count);
        let stated = stated.filter(|_| !cluster.nodes.is_empty())?;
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
        let places: Vec<_> = match self.is_stated {
            true => vec![(report.first_key("stated", &["nodes", "count"]), "all nodes".to_owned())],
            false => cluster
                .unnamed_nodes()
                .take(super::report::SHOWN)
                .map(|(kind, node)| {
                    (report.count_key(kind), counted(node.count.unwrap_or(0), "node"))
                })
                .collect(),
        };
        let key = format!("partitions.{name}.hosts");
        report.add(&PARTITION_SIZE_MISMATCH, &key, message).related_all(places).help(HELP);
    }
}

impl<'a> UntypedHosts<'a> {
    pub fn new(cluster: &Cluster) -> Self {
        Self { room: Room::of(cluster), fitting: Vec::new() }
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
        let Some(room) = report.count(self.room.as_ref()) else { return };
        if hosts.len() <= room.nodes {
            // The names of a retired partition's nodes may since have changed.
            self.fitting.extend((partition.state != State::Retired).then_some((name, hosts)));
        } else if room.nodes > 0 || room.is_stated {
            room.exceeded(report, name, &format!("partition `{name}` has"), hosts.len());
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
        let Some(room) = self.room else { return };
        let hosts_up_to = |last: usize| {
            HostList::union_of(self.fitting[..=last].iter().map(|(_, hosts)| *hosts)).len()
        };
        let indices: Vec<usize> = (0..self.fitting.len()).collect();
        let last = indices.partition_point(|&index| hosts_up_to(index) <= room.nodes);
        if let Some((name, _)) = self.fitting.get(last) {
            let earlier: Vec<&str> = self.fitting[..last].iter().map(|(name, _)| *name).collect();
            let subject =
                format!("with {}, partition `{name}` names", super::report::listed(&earlier));
            room.exceeded(report, name, &subject, hosts_up_to(last));
        }
    }
}
