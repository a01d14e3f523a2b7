//! Totals that are computed from node types.

use base::units::Memory;
use serde::Serialize;

use super::{Cluster, List, NodeType, Partition, Role, Stated, sum};

/// Sums over some nodes. A sum is unknown if any of its parts is.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Totals {
    pub nodes: Option<u64>,
    pub cpu_nodes: Option<u64>,
    pub gpu_nodes: Option<u64>,
    pub sockets: Option<u64>,
    pub cores: Option<u64>,
    pub threads: Option<u64>,
    /// What Slurm counts as CPUs.
    pub cpus: Option<u64>,
    pub gpus: Option<u64>,
    pub gpu_cores: Option<u64>,
    /// Installed memory.
    pub memory: Option<Memory>,
    pub usable_memory: Option<Memory>,
    pub gpu_memory: Option<Memory>,
}

impl Totals {
    /// With a stated figure in place of each that cannot be computed.
    pub fn or_stated(self, stated: &Stated) -> Self {
        Self {
            nodes: self.nodes.or(stated.node_count()),
            cpu_nodes: self.cpu_nodes.or(stated.cpu_nodes),
            gpu_nodes: self.gpu_nodes.or(stated.gpu_nodes),
            sockets: self.sockets.or(stated.sockets),
            cores: self.cores.or(stated.cores),
            threads: self.threads.or(stated.threads),
            gpus: self.gpus.or(stated.gpus),
            gpu_cores: self.gpu_cores.or(stated.gpu_cores),
            memory: self.memory.or(stated.memory),
            gpu_memory: self.gpu_memory.or(stated.gpu_memory),
            ..self
        }
    }

    /// The totals of so many nodes of each type.
    pub fn of(cluster: &Cluster, groups: &[(&NodeType, Option<u64>)]) -> Self {
        // Nodes that have none of something add nothing, however many they are.
        let total = |figure: &dyn Fn(&NodeType) -> Option<u64>| {
            sum(groups.iter().map(|&(node, count)| match figure(node)? {
                0 => Some(0),
                each => each.checked_mul(count?),
            }))
        };
        // This is `gpu_list`, which would look at every node type again for each one.
        let unlisted = cluster.is_complete(List::Gpus).then_some(&[][..]);
        let of_gpus = |figure: &dyn Fn(&super::Gpu) -> Option<u64>| {
            total(&|node| {
                let gpus = node.gpus.as_deref().or(unlisted)?;
                sum(gpus.iter().map(|gpu| gpu.count?.checked_mul(figure(gpu)?)))
            })
        };
        let has_gpus = |node: &NodeType| Some(!node.gpus.as_deref().or(unlisted)?.is_empty());
        let memory = |bytes: Option<u64>| bytes.map(|bytes| Memory::from_bytes(bytes).rounded());
        Self {
            nodes: total(&|_| Some(1)),
            cpu_nodes: total(&|node| has_gpus(node).map(|has| u64::from(!has))),
            gpu_nodes: total(&|node| has_gpus(node).map(u64::from)),
            sockets: total(&|node| node.sockets),
            cores: total(&|node| node.cores(cluster)),
            threads: total(&|node| node.threads(cluster)),
            cpus: total(&|node| node.cpus(cluster)),
            gpus: of_gpus(&|_| Some(1)),
            gpu_cores: of_gpus(&|gpu| gpu.cores),
            memory: memory(total(&|node| node.memory.map(Memory::bytes))),
            usable_memory: memory(total(&|node| node.usable_memory.map(Memory::bytes))),
            gpu_memory: memory(of_gpus(&|gpu| gpu.memory.map(Memory::bytes))),
        }
    }
}

impl NodeType {
    /// The totals of all nodes of this type.
    pub fn totals(&self, cluster: &Cluster) -> Totals {
        Totals::of(cluster, &[(self, self.node_count())])
    }
}

impl Cluster {
    /// The totals of the compute nodes, hidden ones included. Partitions play no part, so nodes
    /// that several of them share count once.
    pub fn totals(&self) -> Totals {
        self.totals_where(|_| true)
    }

    /// The totals of the compute nodes whose type passes `keep`.
    pub fn totals_where(&self, keep: impl Fn(&NodeType) -> bool) -> Totals {
        let groups = self.compute_nodes(keep);
        if groups.is_empty() || self.partial.contains(&List::Nodes) {
            return Totals::default();
        }
        Totals::of(self, &groups)
    }

    /// The compute node types that pass `keep`, each with its number of nodes.
    pub fn compute_nodes(&self, keep: impl Fn(&NodeType) -> bool) -> Vec<(&NodeType, Option<u64>)> {
        let kept = self.nodes.values().filter(|node| node.role == Role::Compute && keep(node));
        kept.map(|node| (node, node.node_count())).collect()
    }

    /// The totals of a partition's nodes.
    pub fn partition_totals(&self, partition: &Partition) -> Totals {
        let members = self.members(partition);
        let totals =
            if members.complete { Totals::of(self, &members.groups()) } else { Totals::default() };
        Totals { nodes: members.count, ..totals }
    }
}
