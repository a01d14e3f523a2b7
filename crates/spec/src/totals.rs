//! Totals that are computed from node types.

use base::units::{Flops, Memory};
use serde::Serialize;

use super::members::sum_over_nodes;
use super::{Cluster, List, Members, NodeType, Share, Stated, sum};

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
    pub peak_flops: Option<Flops>,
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
            peak_flops: self.peak_flops.or(stated.peak_flops),
            ..self
        }
    }

    pub fn of(cluster: &Cluster, shares: &[Share<'_>]) -> Self {
        let total = |figure: &dyn Fn(&NodeType) -> Option<u64>| sum_over_nodes(shares, figure);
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
            peak_flops: total(&|node| node.peak_flops.map(Flops::per_second))
                .map(Flops::from_per_second),
        }
    }
}

impl Members<'_> {
    /// Only the number of nodes can be known unless the type of each is.
    pub fn totals(&self, cluster: &Cluster) -> Totals {
        let totals =
            if self.complete { Totals::of(cluster, &self.shares) } else { Totals::default() };
        Totals { nodes: self.count, ..totals }
    }
}
