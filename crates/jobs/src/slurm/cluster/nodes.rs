//! Nodes as Slurm sees them. Any figure may be unknown, and then rules nothing out.

use std::sync::Arc;

use base::hostlist::HostList;
use spec::{Cluster, GPU, GresName, List, NodeType, Partition, Role, sum};

/// What one node offers to jobs.
#[derive(Debug, Default)]
pub struct Hardware {
    /// The key of its node type. Empty for nodes of no known type.
    pub name: String,
    /// As Slurm counts them, which need not be the physical ones.
    pub sockets: Option<u64>,
    pub socket_cores: Option<u64>,
    /// Less those kept for the system.
    pub cores: Option<u64>,
    /// Hardware threads of a core.
    pub threads: Option<u64>,
    /// Slurm CPUs of a core: its threads, or one where Slurm counts cores.
    pub core_cpus: Option<u64>,
    /// Slurm CPUs, less those kept for the system.
    pub cpus: Option<u64>,
    /// In MiB: what jobs can have if the spec gives that, and else what is installed.
    pub memory: Option<u64>,
    /// In MiB: only what jobs can have.
    pub usable_memory: Option<u64>,
    /// In MiB.
    pub tmp_disk: Option<u64>,
    /// GPUs and other generic resources, each with its count.
    pub gres: Vec<(GresName, Option<u64>)>,
    /// The slices of its GPUs, each with its count.
    pub slices: Vec<(GresName, Option<u64>)>,
    /// Each alias of a GPU, with that GPU's index in `gres`.
    gpu_aliases: Vec<(GresName, usize)>,
    all_gpus_listed: bool,
    all_gres_listed: bool,
    /// Whether a resource without a type is known to have none.
    types_listed: bool,
}

/// The features of a node.
#[derive(Clone, Debug)]
pub enum Features {
    Exactly(Vec<String>),
    /// Some of these, in combinations that are not known.
    Among(Vec<String>),
    Unknown,
}

/// Nodes of a partition that are all alike.
#[derive(Clone, Debug)]
pub struct NodeGroup {
    pub hardware: Arc<Hardware>,
    pub features: Features,
    /// An upper bound.
    pub count: Option<u64>,
    pub hosts: Option<HostList>,
}

/// Whether the spec has every entry of a list about nodes. An import leaves out empty lists.
pub fn lists_all(cluster: &Cluster, list: List) -> bool {
    let imported = cluster.scheduler.imported && cluster.is_complete(List::Nodes);
    cluster.is_complete(list) || imported && !cluster.partial.contains(&list)
}

impl Hardware {
    fn new(name: &str, node: &NodeType, cluster: &Cluster, complete: &[List]) -> Self {
        let (all_cores, all_cpus) = (node.cores(cluster), node.cpus(cluster));
        let core_cpus = match (all_cpus, all_cores) {
            (Some(cpus), Some(cores)) => cpus.checked_div(cores).map(|share| share.max(1)),
            _ => node.threads_per_core.filter(|&threads| threads > 0),
        };
        let reserved = node.reserved_cores.unwrap_or(0);
        let gpu = |kind| GresName { name: GPU.to_owned(), kind };
        let gpus = node.gpus.iter().flatten().map(|own| (gpu(own.kind.clone()), own.count));
        let others = node.gres.iter().flatten().map(|(name, n)| (GresName::parse(name), Some(n.0)));
        let slices = node.gpus.iter().flatten().flat_map(|own| &own.slices);
        let aliases = node.gpus.iter().flatten().enumerate().flat_map(|(index, own)| {
            own.aliases.iter().map(move |alias| (gpu(Some(alias.clone())), index))
        });
        let has_no_gpus = node.gpus.as_ref().is_some_and(Vec::is_empty);
        // An import leaves the key out where a node has no temporary disk.
        let no_disk = cluster.scheduler.imported.then_some(0);
        Self {
            name: name.to_owned(),
            sockets: node.sockets_in_slurm(),
            socket_cores: node.socket_cores_in_slurm(cluster),
            cores: all_cores.map(|cores| cores.saturating_sub(reserved)),
            threads: node.threads_per_core,
            core_cpus,
            cpus: all_cpus
                .map(|cpus| cpus.saturating_sub(reserved.saturating_mul(core_cpus.unwrap_or(1)))),
            memory: node.job_memory().map(|memory| memory.mib()),
            usable_memory: node.usable_memory.map(|memory| memory.mib()),
            tmp_disk: node.tmp_disk.map(|size| size.mib()).or(no_disk),
            gres: gpus.chain(others).collect(),
            slices: slices.map(|slice| (gpu(Some(slice.kind.clone())), slice.count)).collect(),
            gpu_aliases: aliases.collect(),
            all_gpus_listed: complete.contains(&List::Gpus) || has_no_gpus,
            all_gres_listed: complete.contains(&List::Gres),
            types_listed: cluster.scheduler.imported,
        }
    }

    /// How many of a resource a node has. A job that names no type is taken to mean whole GPUs,
    /// unless the spec comes from Slurm, which hands out a slice for any GPU.
    pub fn amount_of(&self, wanted: &GresName) -> Option<u64> {
        let is_slice = self.slices.iter().any(|(own, _)| own == wanted);
        let may_be = |index: usize, own: &GresName| {
            wanted.covers(own)
                || self.gpu_aliases.iter().any(|(alias, of)| alias == wanted && *of == index)
                || own.name == wanted.name && own.kind.is_none() && !self.types_listed && !is_slice
        };
        let whole = self.gres.iter().enumerate().filter(|(index, (own, _))| may_be(*index, own));
        let slices = self
            .slices
            .iter()
            .filter(|(own, _)| own == wanted || self.types_listed && wanted.covers(own));
        let mut counts = whole.map(|(_, own)| own).chain(slices).map(|own| own.1).peekable();
        let listed = if wanted.is_gpu() { self.all_gpus_listed } else { self.all_gres_listed };
        if listed || counts.peek().is_some() { sum(counts) } else { None }
    }
}

impl NodeGroup {
    /// Sets apart the hosts that have a further feature.
    fn split(mut self, feature: &str, holders: &HostList) -> Vec<Self> {
        let (Features::Exactly(own), Some(hosts)) = (&self.features, &self.hosts) else {
            self.features = Features::Unknown;
            return vec![self];
        };
        let with = hosts.intersection(holders);
        if with.is_empty() {
            return vec![self];
        }
        let more = own.iter().cloned().chain([feature.to_owned()]).collect();
        let part = |(hosts, features): (HostList, Features)| Self {
            hardware: Arc::clone(&self.hardware),
            features,
            count: Some(hosts.len().min(self.count.unwrap_or(u64::MAX))),
            hosts: Some(hosts),
        };
        let parts =
            [(with, Features::Exactly(more)), (hosts.difference(holders), self.features.clone())];
        parts.into_iter().filter(|(hosts, _)| !hosts.is_empty()).map(part).collect()
    }
}

/// The node types of a cluster.
pub struct NodeCatalog<'a> {
    cluster: &'a Cluster,
    /// In the order of the spec's node types.
    hardware: Vec<Arc<Hardware>>,
    /// The lists about nodes of which the spec has every entry.
    complete: Vec<List>,
}

impl<'a> NodeCatalog<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        let mut complete = vec![List::Gpus, List::Gres, List::Features];
        complete.retain(|&list| lists_all(cluster, list));
        let nodes = cluster.nodes.iter();
        let hardware = nodes.map(|(name, node)| Hardware::new(name, node, cluster, &complete));
        Self { cluster, hardware: hardware.map(Arc::new).collect(), complete }
    }

    /// The nodes of a partition and their number. Where the spec does not say which they are, they
    /// may be any of the cluster's.
    pub fn of(&self, partition: &Partition) -> (Vec<NodeGroup>, Option<u64>) {
        let cluster = self.cluster;
        let members = cluster.members(partition);
        let mut groups = Vec::new();
        for share in &members.shares {
            let hosts = share.hosts.as_deref().or(share.node.hosts.as_ref());
            let count = share.count.or(share.node.node_count());
            groups.extend(self.groups(share.name, partition, count, hosts));
        }
        if !members.complete {
            for (name, node) in &cluster.nodes {
                let runs_jobs = !matches!(node.role, Role::Login | Role::Service | Role::Storage);
                if runs_jobs && members.shares.iter().all(|share| share.name != name) {
                    let (count, hosts) = (node.node_count(), node.hosts.as_ref());
                    groups.extend(self.groups(name, partition, count, hosts));
                }
            }
            if !cluster.is_complete(List::Nodes) || !members.untyped_hosts.is_empty() {
                let (hardware, features) = (Arc::default(), self.features(None, partition));
                groups.push(NodeGroup { hardware, features, count: None, hosts: None });
            }
        }
        (groups, members.count)
    }

    fn features(&self, node: Option<&NodeType>, partition: &Partition) -> Features {
        match (node.map(|node| &node.features), &partition.features) {
            _ if !self.complete.contains(&List::Features) => Features::Unknown,
            (Some(Some(own)), _) => Features::Exactly(own.clone()),
            (Some(None), _) if self.cluster.scheduler.imported => Features::Exactly(Vec::new()),
            (_, Some(some)) => Features::Among(some.clone()),
            _ => Features::Unknown,
        }
    }

    fn groups(
        &self,
        name: &str,
        partition: &Partition,
        count: Option<u64>,
        hosts: Option<&HostList>,
    ) -> Vec<NodeGroup> {
        let Some((index, _, node)) = self.cluster.nodes.get_full(name) else { return Vec::new() };
        let hardware = Arc::clone(&self.hardware[index]);
        let features = self.features(Some(node), partition);
        let mut groups = vec![NodeGroup { hardware, features, count, hosts: hosts.cloned() }];
        for (feature, holders) in &node.host_features {
            groups = groups.into_iter().flat_map(|group| group.split(feature, holders)).collect();
        }
        groups
    }
}
