//! What a job would be given on each kind of node of a partition, and whether the node has it.
//!
//! Each kind defines these amounts, for one node, and the limits of a QoS are formulas over them:
//! `given_cpus`, `given_mem`, `given_gpus`, `given_gpus:TYPE`, and `asked_mem`, which is what Slurm
//! counts before it has chosen nodes. `core_cpus` is the number of CPUs in a core.

use base::units::counted;
use base::units::{Limit, Memory};
use indexmap::{IndexMap, IndexSet};
use jobs::amounts::written;
use jobs::slurm::cluster::nodes::{Features, Hardware, NodeGroup};
use jobs::slurm::cluster::{JobLimits, JobQos, ResolvedCluster, ResolvedPartition};
use jobs::slurm::options::value::MemoryPer;
use serde::Serialize;
use spec::{Allocation, GresName, Origin, Resource, Scope, SpecLimit};

use super::formula::{Bound, Formula, name};
use super::offer::shown;
use super::required::{Required, is_word};

/// Slurm keeps a job's CPUs in 32 bits.
const MAX_CPUS: u64 = 1 << 30;

/// More types of GPU than this are not offered by name.
const MAX_GPU_TYPES: usize = 64;

/// Nodes with the same hardware.
#[derive(Serialize)]
pub struct NodeKind {
    amounts: IndexMap<String, Formula>,
    bounds: Vec<Bound>,
    groups: Vec<Nodes>,
}

/// Nodes of a kind that have the same features. What is `None` is unknown.
#[derive(Serialize)]
struct Nodes {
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
    GresName { name: "gpu".to_owned(), kind: Some(kind.to_owned()).filter(|kind| !kind.is_empty()) }
}

/// The empty name, for any type, and then each type. Nothing if no job can have a GPU.
pub fn gpu_types(machine: &ResolvedCluster, queues: &[&ResolvedPartition]) -> Vec<String> {
    let cluster = machine.facts();
    let nodes = || queues.iter().flat_map(|queue| &queue.groups).map(|group| &group.hardware);
    let is_declared =
        cluster.scheduler.gres_types.as_ref().is_none_or(|all| all.iter().any(|t| t == "gpu"));
    // A spec that describes its nodes and mentions no GPU anywhere is taken to have none.
    let is_limited = |limits: Vec<SpecLimit>| {
        limits.iter().any(|it| it.key.side != spec::Side::Default && it.name().contains("gpu"))
    };
    let is_mentioned = cluster.nodes.values().any(|node| node.gpus.is_some())
        || nodes().any(|node| node.name.is_empty())
        || cluster
            .partitions
            .values()
            .any(|partition| is_limited(partition.own_limits(Origin::Cluster)))
        || cluster.qos.values().any(|qos| is_limited(qos.own_limits(Origin::Cluster)));
    let is_lacking = nodes().all(|node| node.amount_of(&gpus("")) == Some(0));
    if !is_declared || !is_mentioned || is_lacking {
        return Vec::new();
    }
    let shown =
        nodes().filter(|node| !cluster.nodes.get(&node.name).is_some_and(|node| node.hidden));
    let types = shown.flat_map(|node| &node.gres).filter(|(gres, _)| gres.is_gpu());
    let types = types.filter_map(|(gres, _)| gres.kind.clone());
    let types = types.filter(|kind| is_word(kind) && !kind.contains([',', ':', '=']));
    [String::new()]
        .into_iter()
        .chain(types)
        .collect::<IndexSet<_>>()
        .into_iter()
        .take(MAX_GPU_TYPES)
        .collect()
}

/// The bounds that hold whatever the nodes and the QoS.
pub fn of_partition(
    machine: &ResolvedCluster,
    queue: &ResolvedPartition,
    required: &Required,
) -> Vec<Bound> {
    let all_cpus = name("nodes") * name("tasks") * name("cpus");
    let mut bounds =
        vec![all_cpus.must_not_exceed(MAX_CPUS, "nodes", "Slurm cannot count so many CPUs".into())];
    bounds.extend(queue.size.map(|size| {
        name("nodes").must_not_exceed(
            size,
            "nodes",
            format!("it has only {}", counted(size, "node")),
        )
    }));
    bounds.extend(machine.facts().scheduler.max_tasks_per_node.and_then(Limit::exact).map(
        |most| {
            name("tasks").must_not_exceed(
                most,
                "tasks",
                format!("at most {} per node", counted(most, "task")),
            )
        },
    ));
    bounds.extend(required.fields.iter().map(|&field| {
        let what =
            if field == "mem" { "how much memory it needs" } else { "how many GPUs it needs" };
        name(field).must_reach(1, field, format!("a job must say {what}"))
    }));
    bounds
}

pub fn kinds(
    machine: &ResolvedCluster,
    queue: &ResolvedPartition,
    required: &Required,
    gpu_types: &[String],
    offered: &IndexSet<&str>,
) -> Vec<NodeKind> {
    // No QoS changes the limits that are read from these terms.
    let terms = machine.limits(queue, JobQos::None);
    let allocation = if required.whole_nodes { Some(Allocation::Node) } else { queue.allocation };
    let mut kinds: IndexMap<&str, NodeKind> = IndexMap::new();
    for group in &queue.groups {
        let node = &*group.hardware;
        let on = On { machine, queue, terms: &terms, required, allocation, node };
        let kind = kinds.entry(&node.name).or_insert_with(|| on.kind(gpu_types));
        let published =
            |all: &[String]| all.iter().filter(|n| offered.contains(n.as_str())).cloned().collect();
        kind.groups.push(Nodes {
            count: group.count,
            features: features(group).map(published),
            together: matches!(group.features, Features::Exactly(_)),
        });
    }
    kinds.into_values().collect()
}

/// A job on one kind of node.
struct On<'a> {
    machine: &'a ResolvedCluster,
    queue: &'a ResolvedPartition,
    terms: &'a JobLimits<'a>,
    required: &'a Required,
    allocation: Option<Allocation>,
    node: &'a Hardware,
}

impl On<'_> {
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
        let bound = self.terms.partition_max(resource, scope)?;
        Some((written(bound)?, shown(bound)))
    }

    /// Slurm judges some defaults by one node of the partition, which the spec may not tell.
    fn largest(&self, figure: fn(&Hardware) -> Option<u64>) -> Option<u64> {
        self.queue.groups.iter().filter_map(|group| figure(&group.hardware)).max()
    }

    fn add_gpus(&self, kind: &mut NodeKind, types: &[String]) {
        let mut all = name("gpus");
        for gpu in types {
            let asked = name(format!("gpus:{gpu}"));
            let has = self.node.amount_of(&gpus(gpu));
            let noun = format!("{gpu} GPU").trim().to_owned();
            kind.bounds.extend(has.map(|has| {
                let amount = if has == 0 {
                    format!("no {noun}s")
                } else {
                    format!("only {}", counted(has, &noun))
                };
                asked.clone().must_not_exceed(has, "gpus", format!("its nodes have {amount}"))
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
        self.queue.default_memory(self.core_cpus())
    }

    fn most_memory_per_cpu(&self) -> Option<u64> {
        let used = if self.required.one_thread_per_core { 1 } else { self.core_cpus() };
        self.terms.memory_per_cpu(used, written)
    }

    fn add_cpus(&self, kind: &mut NodeKind) {
        let node = self.node;
        let core = self.core_cpus();
        let socket = core.saturating_mul(node.socket_cores.unwrap_or(1));
        let used = name("tasks") * name("task_cpus");
        let taken = if self.required.one_thread_per_core {
            used.clone() * core
        } else if self.machine.facts().scheduler.one_task_per_core == Some(true) {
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
        let counted = if self.is_whole() || by_socket { name("given_cpus") } else { used };
        if let Some((most, words)) = self.limit(Resource::Cpus, Scope::Node) {
            kind.bounds.push(counted.clone().must_not_exceed(
                most,
                "tasks",
                format!("at most {words} per node{added}"),
            ));
        }
        if let Some(((most, words), sockets)) =
            self.limit(Resource::Cpus, Scope::Socket).zip(node.sockets)
        {
            let why = format!("at most {words} per socket{added}");
            kind.bounds.push(counted.must_not_exceed(most.saturating_mul(sockets), "tasks", why));
        }
        kind.amounts.insert("core_cpus".to_owned(), core.into());
        kind.amounts.insert("task_cpus".to_owned(), self.cpus_per_task());
        kind.amounts.insert("given_cpus".to_owned(), given);
    }

    fn add_memory(&self, kind: &mut NodeKind) {
        let (node, scheduler) = (self.node, &self.machine.facts().scheduler);
        let asked_cpus = name("tasks") * name("cpus");
        let (asked, given): (Formula, Formula) = match self.default_memory() {
            Some(MemoryPer::Node(0)) => (
                self.largest(|node| node.memory).unwrap_or(0).into(),
                node.memory.unwrap_or(0).into(),
            ),
            Some(MemoryPer::Node(mib)) => (mib.into(), mib.into()),
            Some(MemoryPer::Cpu(mib)) => {
                let parts = self.most_memory_per_cpu().map_or(1, |most| mib.div_ceil(most).max(1));
                (asked_cpus * mib, name("given_cpus") * mib.div_ceil(parts))
            }
            Some(MemoryPer::Gpu(_)) | None => (0.into(), 0.into()),
        };
        let given = match self.queue.default_memory_per_gpu {
            Some(mib) => name("gpus").then(name("given_gpus") * mib, given),
            None => given,
        };
        let has_default = given != 0.into();
        let by_default = |why: &str| format!("the default memory is too much: {why}");
        if let Some(has) = node.memory {
            let why = format!("its nodes have only {} for jobs", Memory::from_mib(has).rounded());
            if has_default && given != has.into() && scheduler.tracks_memory != Some(false) {
                kind.bounds.push(name("mem").then(0, name("given_mem")).must_not_exceed(
                    has,
                    "mem",
                    by_default(&why),
                ));
            }
            kind.bounds.push(name("mem").must_not_exceed(has, "mem", why));
        }
        if let Some((most, words)) = self.limit(Resource::Memory, Scope::Node) {
            let why = format!("at most {words} per node");
            let counted = match (self.default_memory(), self.largest(|node| node.cpus)) {
                (Some(MemoryPer::Cpu(mib)), Some(cpus)) if self.is_whole() => {
                    Formula::from(cpus) * mib
                }
                _ => asked.clone(),
            };
            if has_default {
                kind.bounds.push(name("mem").then(0, counted).must_not_exceed(
                    most,
                    "mem",
                    by_default(&why),
                ));
            }
            kind.bounds.push(name("mem").must_not_exceed(most, "mem", why));
        }
        kind.amounts.insert("asked_mem".to_owned(), name("mem").then(name("mem"), asked));
        kind.amounts.insert("given_mem".to_owned(), name("mem").then(name("mem"), given));
    }
}
