//! The figures of one node that follow from its type together with the rest of the spec.

use super::{Cluster, Gpu, GresName, List, NodeType, Processor, sum};

impl NodeType {
    pub fn processor<'a>(&self, cluster: &'a Cluster) -> Option<&'a Processor> {
        cluster.cpus.get(self.cpu.as_ref()?)
    }

    /// The physical cores of one socket.
    pub fn socket_cores(&self, cluster: &Cluster) -> Option<u64> {
        self.socket_cores_as_given().or_else(|| self.processor(cluster)?.cores)
    }

    /// The sockets of one node as Slurm counts them.
    pub fn sockets_in_slurm(&self) -> Option<u64> {
        self.slurm_sockets.or(self.sockets)
    }

    /// The cores in each of [`Self::sockets_in_slurm`].
    pub fn socket_cores_in_slurm(&self, cluster: &Cluster) -> Option<u64> {
        match self.slurm_sockets {
            Some(sockets) => self.cores(cluster)?.checked_div(sockets),
            None => self.socket_cores(cluster),
        }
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

impl Cluster {
    /// Puts a GPU's type in place of its alias, unless that name also stands for other GPUs.
    pub fn replace_gpu_alias(&self, resource: &mut GresName) {
        let Some(name) = resource.kind.as_deref().filter(|_| resource.is_gpu()) else { return };
        let gpus = self.nodes.values().flat_map(|node| node.gpus.iter().flatten());
        let mut named = gpus.filter(|gpu| gpu.names().any(|own| own == name));
        if let Some(kind) = named.next().and_then(|first| first.kind.as_ref())
            && named.all(|other| other.kind.as_ref() == Some(kind))
        {
            resource.kind = Some(kind.clone());
        }
    }
}
