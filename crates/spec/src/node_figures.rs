//! The figures of one node that follow from its type together with the rest of the spec.

use super::{Cluster, Gpu, List, NodeType, Processor, sum};

impl NodeType {
    pub fn processor<'a>(&self, cluster: &'a Cluster) -> Option<&'a Processor> {
        cluster.cpus.get(self.cpu.as_ref()?)
    }

    /// The physical cores of one socket.
    pub fn socket_cores(&self, cluster: &Cluster) -> Option<u64> {
        self.socket_cores_as_given().or_else(|| self.processor(cluster)?.cores)
    }

    /// The physical cores of one node.
    pub fn cores(&self, cluster: &Cluster) -> Option<u64> {
        self.cores_per_node.or_else(|| self.sockets?.checked_mul(self.socket_cores(cluster)?))
    }

    /// The hardware threads of one node.
    pub fn threads(&self, cluster: &Cluster) -> Option<u64> {
        self.cores(cluster)?.checked_mul(self.threads_per_core?)
    }

    /// What Slurm counts as the CPUs of one node, reserved ones included.
    pub fn cpus(&self, cluster: &Cluster) -> Option<u64> {
        self.cpus_per_node.or_else(|| self.threads(cluster))
    }

    /// The GPUs of one node: empty if it has none, `None` if that is unknown.
    pub fn gpu_list(&self, cluster: &Cluster) -> Option<&[Gpu]> {
        self.gpus.as_deref().or_else(|| cluster.is_complete(List::Gpus).then_some(&[]))
    }

    /// How many GPUs one node has.
    pub fn gpu_count(&self, cluster: &Cluster) -> Option<u64> {
        sum(self.gpu_list(cluster)?.iter().map(|gpu| gpu.count))
    }
}
