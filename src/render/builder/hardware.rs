//! What a job would be given on each kind of node of a partition, and whether the node has it.
//!
//! Each kind defines these amounts, for one node, and the limits of a QoS are formulas over them:
//! `given_cpus`, `given_mem`, `given_gpus`, `given_gpus:TYPE`, and `asked_mem`, which is what Slurm
//! counts before it has chosen nodes. `core_cpus` is the number of CPUs in a core.

use base::units::{Limit, Memory, counted};
use indexmap::{IndexMap, IndexSet};
use jobs::amounts::written;
use jobs::slurm::cluster::{
    Features, Hardware, JobLimits, JobQos, NodeGroup, ResolvedCluster, ResolvedPartition,
};
use jobs::slurm::options::MemoryPer;
use serde::Serialize;
use spec::{Allocation, GPU, GresName, Origin, Resource, Scope, Side, SpecLimit};

use super::formula::{Bound, Formula, name};
use super::offer::shown;
use super::required::{OpenPartition, Required, is_word};

/// Slurm keeps a job's CPUs in 32 bits.
const MAX_CPUS: u64 = 1 << 30;

/// More types of GPU than this are not offered by name.
const MAX_GPU_TYPES: usize = 64;

/// Nodes with the same hardware.
#[derive(Serialize)]
pub struct NodeKind {
    amounts: IndexMap<String, Formula>,
    bounds: Vec<Bound>,
    groups: Vec<FeatureGroup>,
}

/// Nodes of a kind that have the same features. What is `None` is unknown.
#[derive(Serialize)]
struct FeatureGroup {
    count: Option<u64>,
    features: Option<Vec<String>>,
    /// Whether every node is known to have all of them.
    together: bool,
}

/// The features that a group's nodes may have, if they are known.
pub fn features(group: &NodeGroup) -> Option<&[String]> {
    match &group.features {
        Features::Exactly(names) | Features::Among(names) => Some(names),
        Features::Unknown => None,
    }
}

fn gpus(kind: &str) -> GresName {
    GresName { name: GPU.to_owned(), kind: (!kind.is_empty()).then(|| kind.to_owned()) }
}

/// The empty name, for any type, and then each type. Nothing if no job can have a GPU.
pub fn gpu_types(cluster: &ResolvedCluster, partitions: &[&ResolvedPartition]) -> Vec<String> {
    let facts = cluster.facts();
    let nodes =
        || partitions.iter().flat_map(|partition| &partition.groups).map(|group| &group.hardware);
    let is_declared =
        facts.scheduler.gres_types.as_ref().is_none_or(|all| all.iter().any(|t| t == GPU));
    // A spec that describes its nodes and mentions no GPU anywhere is taken to have none.
    let is_of_gpus = |limit: SpecLimit| {
        let resource = limit.key.resource.minutes_of().unwrap_or(limit.key.resource);
        limit.key.side != Side::Default
            && resource.gres_name().is_some_and(|gres| gres.name.contains(GPU))
    };
    let of_partitions = facts.partitions.values().flat_map(|it| it.own_limits(Origin::Cluster));
    let of_qos = facts.qos.values().flat_map(|qos| qos.own_limits(Origin::Cluster));
    let of_shared = facts.shared_limits.values().flat_map(|it| it.own_limits(Origin::Cluster));
    let of_all = facts.scheduler.own_limits(Origin::Cluster).into_iter().chain(of_shared);
    let is_mentioned = facts.nodes.values().any(|node| node.gpus.is_some())
        || nodes().any(|node| node.name.is_empty())
        || of_partitions.chain(of_qos).chain(of_all).any(is_of_gpus);
    let is_lacking = nodes().all(|node| node.amount_of(&gpus("")) == Some(0));
    if !is_declared || !is_mentioned || is_lacking {
        return Vec::new();
    }
    let shown = nodes().filter(|node| !facts.nodes.get(&node.name).is_some_and(|node| node.hidden));
    let types = shown
        .flat_map(|node| node.gres.iter().chain(&node.slices))
        .filter(|(gres, _)| gres.is_gpu());
    let types = types.filter_map(|(gres, _)| gres.kind.clone());
    let types = types.filter(|kind| is_word(kind) && !kind.contains([',', ':', '=']));
    let types: IndexSet<String> = [String::new()].into_iter().chain(types).collect();
    types.into_iter().take(MAX_GPU_TYPES).collect()
}

/// The bounds that hold whatever the nodes and the QoS.
pub fn of_partition(OpenPartition { cluster, partition, required }: OpenPartition) -> Vec<Bound> {
    let all_cpus = name("nodes") * name("tasks") * name("cpus");
    let why = "Slurm cannot count so many CPUs".to_owned();
    let mut bounds = vec![all_cpus.must_not_exceed(MAX_CPUS, "nodes", why)];
    if let Some(size) = partition.size {
        let why = format!("it has only {}", counted(size, "node"));
        bounds.push(name("nodes").must_not_exceed(size, "nodes", why));
    }
    if let Some(Limit::Exactly(most)) = cluster.scheduler().max_tasks_per_node {
        let why = format!("at most {} per node", counted(most, "task"));
        bounds.push(name("tasks").must_not_exceed(most, "tasks", why));
    }
    bounds.extend(required.fields.iter().map(|&field| {
        let what =
            if field == "mem" { "how much memory it needs" } else { "how many GPUs it needs" };
        name(field).must_reach(1, field, format!("a job must say {what}"))
    }));
    bounds
}

/// The kinds of node in a partition. `offered` are the features that the form shows.
pub fn kinds(open: OpenPartition, gpu_types: &[String], offered: &IndexSet<&str>) -> Vec<NodeKind> {
    let OpenPartition { cluster, partition, required } = open;
    // No QoS changes the limits that are read from these.
    let limits = &cluster.limits(partition, JobQos::None);
    let allocation =
        if required.whole_nodes { Some(Allocation::Node) } else { partition.allocation };
    let mut kinds: IndexMap<&str, NodeKind> = IndexMap::new();
    for group in &partition.groups {
        let node = &*group.hardware;
        let job = JobOnNode { cluster, partition, limits, required, allocation, node };
        let kind = kinds.entry(&node.name).or_insert_with(|| job.kind(gpu_types));
        let published =
            |all: &[String]| all.iter().filter(|n| offered.contains(n.as_str())).cloned().collect();
        kind.groups.push(FeatureGroup {
            count: group.count,
            features: features(group).map(published),
            together: matches!(group.features, Features::Exactly(_)),
        });
    }
    kinds.into_values().collect()
}

/// A job on one kind of node.
struct JobOnNode<'a> {
    cluster: &'a ResolvedCluster,
    partition: &'a ResolvedPartition,
    limits: &'a JobLimits<'a>,
    required: &'a Required,
    allocation: Option<Allocation>,
    node: &'a Hardware,
}

impl JobOnNode<'_> {
    fn kind(&self, gpu_types: &[String]) -> NodeKind {
        let mut kind =
            NodeKind { amounts: IndexMap::new(), bounds: Vec::new(), groups: Vec::new() };
        self.add_gpus(&mut kind, gpu_types);
        self.add_cpus(&mut kind);
        self.add_memory(&mut kind);
        kind
    }

    fn is_whole(&self) -> bool {
        self.allocation == Some(Allocation::Node)
    }

    fn limit(&self, resource: Resource, scope: Scope) -> Option<(u64, String)> {
        let bound = self.limits.partition_max(resource, scope)?;
        Some((written(bound)?, shown(bound)))
    }

    /// Slurm judges some defaults by one node of the partition, which the spec may not tell.
    fn largest(&self, figure: fn(&Hardware) -> Option<u64>) -> Option<u64> {
        self.partition.groups.iter().filter_map(|group| figure(&group.hardware)).max()
    }

    fn add_gpus(&self, kind: &mut NodeKind, types: &[String]) {
        let mut all = name("gpus");
        for gpu in types {
            let asked = name(format!("gpus:{gpu}"));
            let has = self.node.amount_of(&gpus(gpu));
            let noun = format!("{gpu} GPU").trim().to_owned();
            kind.bounds.extend(has.map(|has| {
                let why = match has {
                    0 => format!("its nodes have no {noun}s"),
                    _ => format!("its nodes have only {}", counted(has, &noun)),
                };
                asked.clone().must_not_exceed(has, "gpus", why)
            }));
            let given = match has.filter(|&has| self.is_whole() && has > 0) {
                Some(has) => asked.then(has, 0),
                None => asked,
            };
            if self.is_whole() {
                all = all.at_least(name(format!("given_gpus:{gpu}")));
            }
            kind.amounts.insert(format!("given_gpus:{gpu}"), given);
        }
        kind.amounts.insert("given_gpus".to_owned(), all);
    }

    /// The CPUs of a task, with those that Slurm adds to keep the memory of each within its limit.
    fn cpus_per_task(&self) -> Formula {
        let Some(most) = self.most_memory_per_cpu() else { return name("cpus") };
        let for_memory =
            |memory: Formula| name("cpus").at_least(memory.over(most).over(name("tasks")));
        let by_default = match self.default_memory() {
            Some(MemoryPer::Cpu(mib)) => name("cpus") * mib.div_ceil(most).max(1),
            Some(MemoryPer::Node(0)) => {
                for_memory(self.largest(|node| node.memory).unwrap_or(0).into())
            }
            Some(MemoryPer::Node(mib)) => for_memory(mib.into()),
            Some(MemoryPer::Gpu(_)) | None => name("cpus"),
        };
        name("mem").then(for_memory(name("mem")), by_default)
    }

    fn core_cpus(&self) -> u64 {
        self.node.core_cpus.unwrap_or(1)
    }

    fn default_memory(&self) -> Option<MemoryPer> {
        self.partition.default_memory(self.core_cpus())
    }

    fn most_memory_per_cpu(&self) -> Option<u64> {
        let used = if self.required.one_thread_per_core { 1 } else { self.core_cpus() };
        self.limits.memory_per_cpu(used, written)
    }

    fn add_cpus(&self, kind: &mut NodeKind) {
        let node = self.node;
        let core = self.core_cpus();
        let socket = core.saturating_mul(node.socket_cores.unwrap_or(1));
        let used = name("tasks") * name("task_cpus");
        let taken = if self.required.one_thread_per_core {
            used.clone() * core
        } else if self.cluster.scheduler().one_task_per_core == Some(true) {
            name("tasks") * name("task_cpus").in_steps(core)
        } else {
            used.clone()
        };
        let given = match (self.allocation, node.cpus) {
            (Some(Allocation::Node), Some(all)) => all.into(),
            (Some(Allocation::Socket), _) => {
                // Each task opens a further socket while there is one.
                let opened = name("tasks").at_most(node.sockets.unwrap_or(1)) * socket;
                taken.clone().in_steps(socket).at_least(opened)
            }
            (Some(Allocation::Core), _) => taken.clone().in_steps(core),
            _ => taken.clone(),
        };
        let added = self.most_memory_per_cpu().map_or_else(String::new, |most| {
            format!(", and a job gets one for each {} of memory", Memory::from_mib(most))
        });
        if let Some(has) = node.cpus {
            let why = match taken == used {
                true => format!("its nodes have only {}{added}", counted(has, "CPU")),
                false => format!(
                    "its nodes have only {}, which tasks do not share{added}",
                    counted(has / core, "core")
                ),
            };
            kind.bounds.push(taken.must_not_exceed(has, "tasks", why));
        }
        let by_socket = self.allocation == Some(Allocation::Socket);
        if let Some(has) = node.cpus.filter(|&has| by_socket && !has.is_multiple_of(socket.max(1)))
        {
            let why = format!("a job gets whole sockets, and {} are for jobs", counted(has, "CPU"));
            kind.bounds.push(name("given_cpus").must_not_exceed(has, "tasks", why));
        }
        let charged = if self.is_whole() || by_socket { name("given_cpus") } else { used };
        if let Some((most, words)) = self.limit(Resource::Cpus, Scope::Node) {
            let why = format!("at most {words} per node{added}");
            kind.bounds.push(charged.clone().must_not_exceed(most, "tasks", why));
        }
        if let Some(((most, words), sockets)) =
            self.limit(Resource::Cpus, Scope::Socket).zip(node.sockets)
        {
            let why = format!("at most {words} per socket{added}");
            kind.bounds.push(charged.must_not_exceed(most.saturating_mul(sockets), "tasks", why));
        }
        kind.amounts.insert("core_cpus".to_owned(), core.into());
        kind.amounts.insert("task_cpus".to_owned(), self.cpus_per_task());
        kind.amounts.insert("given_cpus".to_owned(), given);
    }

    fn add_memory(&self, kind: &mut NodeKind) {
        let (node, scheduler) = (self.node, self.cluster.scheduler());
        let asked_cpus = name("tasks") * name("cpus");
        let largest = self.largest(|node| node.memory).unwrap_or(0);
        let (asked, given): (Formula, Formula) = match self.default_memory() {
            Some(MemoryPer::Node(0)) => (largest.into(), node.memory.unwrap_or(0).into()),
            Some(MemoryPer::Node(mib)) => (mib.into(), mib.into()),
            Some(MemoryPer::Cpu(mib)) => {
                let parts = self.most_memory_per_cpu().map_or(1, |most| mib.div_ceil(most).max(1));
                (asked_cpus * mib, name("given_cpus") * mib.div_ceil(parts))
            }
            Some(MemoryPer::Gpu(_)) | None => (0.into(), 0.into()),
        };
        let given = match self.partition.default_memory_per_gpu {
            Some(mib) => name("gpus").then(name("given_gpus") * mib, given),
            None => given,
        };
        let has_default = given != 0.into();
        // Holds the memory that a job asks for to `most`, and also what it gets if it asks for none.
        let mut hold = |most: u64, why: String, default: Option<Formula>| {
            kind.bounds.extend(default.map(|default| {
                let why = format!("the default memory is too much: {why}");
                name("mem").then(0, default).must_not_exceed(most, "mem", why)
            }));
            kind.bounds.push(name("mem").must_not_exceed(most, "mem", why));
        };
        if let Some(has) = node.memory {
            let why = format!("its nodes have only {} for jobs", Memory::from_mib(has).rounded());
            let may_exceed = given != has.into() && scheduler.tracks_memory != Some(false);
            hold(has, why, (has_default && may_exceed).then(|| name("given_mem")));
        }
        if let Some((most, words)) = self.limit(Resource::Memory, Scope::Node) {
            let charged = match (self.default_memory(), self.largest(|node| node.cpus)) {
                (Some(MemoryPer::Cpu(mib)), Some(cpus)) if self.is_whole() => {
                    Formula::from(cpus) * mib
                }
                _ => asked.clone(),
            };
            hold(most, format!("at most {words} per node"), has_default.then_some(charged));
        }
        kind.amounts.insert("asked_mem".to_owned(), name("mem").then(name("mem"), asked));
        kind.amounts.insert("given_mem".to_owned(), name("mem").then(name("mem"), given));
    }
}
