//! What a spec says about the nodes of a subject, each and together, and about their processors.

use base::units::{Limit, Memory, Storage};
use spec::{
    Cluster, EntryKind, LimitKey, List, Members, NodeType, Processor, Resource, Scope, Share,
    Totals,
};

use super::{Answer, SpecFact};
use crate::check::figures::claim::Quantity;
use crate::check::figures::subject::Subject;
use crate::check::figures::value::Value;

/// With more node types than this, so many numbers are a sum of some that a match proves nothing.
const MOST_TYPES_TO_COMBINE: usize = 8;

/// A node type's figure followed by those to tolerate, and the key that gives it.
type NodeFigures = (Vec<Value>, &'static str);

/// The values that a total may be given as, the likeliest first.
fn of_totals(totals: &Totals, quantity: Quantity) -> Vec<Value> {
    let counts = match quantity {
        Quantity::Nodes => vec![totals.nodes],
        Quantity::Sockets => vec![totals.sockets],
        Quantity::Cores => vec![totals.cores],
        Quantity::Cpus => vec![totals.cpus.or(totals.cores), totals.cores, totals.sockets],
        Quantity::Threads => vec![totals.threads],
        Quantity::Gpus => vec![totals.gpus],
        Quantity::Memory => {
            let amounts = [totals.memory, totals.usable_memory].into_iter();
            return amounts.map_while(|amount| amount.map(Value::Memory)).collect();
        }
        Quantity::GpuMemory => return Vec::from_iter(totals.gpu_memory.map(Value::Memory)),
        Quantity::PeakFlops => return Vec::from_iter(totals.peak_flops.map(Value::Flops)),
        _ => Vec::new(),
    };
    counts.into_iter().map_while(|count| count.map(Value::Count)).collect()
}

/// The counts that are known, if the first is.
fn counts(counts: &[Option<u64>], key: &'static str) -> Option<NodeFigures> {
    counts[0].map(|_| (counts.iter().flatten().copied().map(Value::Count).collect(), key))
}

impl Subject<'_> {
    /// Asks each node type, and answers only if all do.
    fn of_nodes(&self, figures: impl Fn(&NodeType) -> Option<NodeFigures>) -> Answer {
        let (mut answer, mut is_known) = (Answer::default(), true);
        for (name, node) in self.nodes() {
            let Some((values, key)) = figures(node) else {
                is_known = false;
                continue;
            };
            let place = format!("nodes.{name}.{key}");
            answer.stated.extend(values.first().map(|&value| SpecFact { value, place }));
            answer.tolerated.extend(values.iter().skip(1));
        }
        if !is_known {
            answer.tolerated.extend(answer.stated.drain(..).map(|fact| fact.value));
        }
        answer
    }

    /// Asks the processor that the subject is, or that of each of its node types.
    fn of_processors(&self, key: &str, value: impl Fn(&Processor) -> Option<Value>) -> Answer {
        let names: Vec<Option<&str>> = match self.kind {
            EntryKind::Processor => vec![Some(self.key)],
            _ => self.nodes().map(|(_, node)| node.cpu.as_deref()).collect(),
        };
        let fact = |name: Option<&str>| {
            let value = value(self.cluster.cpus.get(name?)?)?;
            Some(SpecFact { value, place: format!("cpus.{}.{key}", name?) })
        };
        let stated = names.into_iter().map(fact).collect::<Option<_>>().unwrap_or_default();
        Answer { stated, ..Answer::default() }
    }

    pub(super) fn cores_per_socket(&self) -> Answer {
        if self.kind == EntryKind::Processor {
            return self.of_processors("cores", |cpu| cpu.cores.map(Value::Count));
        }
        let cluster = self.cluster;
        self.of_nodes(|node| {
            let of_processor = node.processor(cluster).and_then(|cpu| cpu.cores);
            let for_slurm = || node.cores(cluster)?.checked_div(node.slurm_sockets?);
            counts(&[node.socket_cores(cluster), of_processor, for_slurm()], "cores_per_socket")
        })
    }

    pub(super) fn threads_per_core(&self) -> Answer {
        let most = |cpu: &Processor| cpu.threads_per_core;
        if self.kind == EntryKind::Processor {
            return self.of_processors("threads_per_core", |cpu| most(cpu).map(Value::Count));
        }
        self.of_nodes(|node| {
            let most = node.processor(self.cluster).and_then(most);
            counts(&[node.threads_per_core.or(most), most], "threads_per_core")
        })
    }

    pub(super) fn numa_domains_per_socket(&self) -> Answer {
        self.of_nodes(|node| {
            let of_node = || node.numa_domains?.checked_div(node.sockets?);
            let of_processor = node.processor(self.cluster).and_then(|cpu| cpu.numa_domains);
            counts(&[of_node().or(of_processor), of_processor], "numa_domains")
        })
    }

    pub(super) fn memory_per_core(&self) -> Answer {
        let cluster = self.cluster;
        self.of_nodes(|node| memory_shares(node, &[node.cores(cluster), node.cpus(cluster)]))
    }

    pub(super) fn memory_per_socket(&self) -> Answer {
        self.of_nodes(|node| memory_shares(node, &sockets(node, self.cluster)))
    }

    /// What one node has.
    pub(super) fn each(&self, quantity: Quantity, usable: Option<bool>) -> Answer {
        let mut answer = match quantity {
            Quantity::Clock => self.of_processors("clock", |cpu| cpu.clock.map(Value::Frequency)),
            Quantity::TurboClock => {
                self.of_processors("turbo_clock", |cpu| cpu.turbo_clock.map(Value::Frequency))
            }
            Quantity::Power => self.of_processors("power", |cpu| cpu.power.map(Value::Power)),
            _ => self.of_nodes(|node| self.of_one_node(node, quantity, usable)),
        };
        // Under a partition, authors give what a job can have of a node.
        let resource = match quantity {
            Quantity::Cores | Quantity::Cpus => Resource::Cpus,
            Quantity::Gpus => Resource::Gpus,
            Quantity::Memory => Resource::Memory,
            _ => return answer,
        };
        answer.tolerated.extend(self.limit_figures(&LimitKey::max(resource, Scope::Node)));
        answer
    }

    fn of_one_node(
        &self,
        node: &NodeType,
        quantity: Quantity,
        usable: Option<bool>,
    ) -> Option<NodeFigures> {
        let cluster = self.cluster;
        let (cores, cpus) = (node.cores(cluster), node.cpus(cluster));
        let processor = node.processor(cluster);
        // A page may count the threads that the processor has, although they are switched off.
        let all_threads = (|| cores?.checked_mul(processor?.threads_per_core?))();
        let threads = node.threads(cluster).or(all_threads);
        let free_cores = cores.and_then(|cores| cores.checked_sub(node.reserved_cores?));
        let cores_key = if node.cores_per_node.is_some() { "cores_per_node" } else { "sockets" };
        match quantity {
            Quantity::Sockets => counts(&sockets(node, cluster), "sockets"),
            Quantity::Cores if self.partition.is_some() || self.is_loosely_named => {
                counts(&[cores, free_cores, cpus], cores_key)
            }
            Quantity::Cores => counts(&[cores, free_cores], cores_key),
            Quantity::Cpus => {
                counts(&[cpus.or(cores), cores, free_cores, threads, node.sockets], cores_key)
            }
            Quantity::Threads => {
                counts(&[threads, all_threads, node.threads_per_core], "threads_per_core")
            }
            Quantity::NumaDomains => {
                let of_sockets = || node.sockets?.checked_mul(processor?.numa_domains?);
                counts(&[node.numa_domains.or_else(of_sockets)], "numa_domains")
            }
            Quantity::Gpus => counts(&[node.gpu_count(cluster)], "gpus"),
            Quantity::Memory => memory(node, usable),
            Quantity::GpuMemory => gpu_memory(node, cluster),
            Quantity::Disk => disk(node),
            Quantity::PeakFlops => Some((vec![Value::Flops(node.peak_flops?)], "peak_flops")),
            _ => None,
        }
    }

    /// What all the nodes have together.
    pub(super) fn total(&self, quantity: Quantity) -> Answer {
        let values = of_totals(&self.totals, quantity);
        let key = match (self.partition, self.nodes().next()) {
            _ if quantity != Quantity::Nodes => "",
            (Some((_, partition)), _) if partition.node_count.is_some() => ".node_count",
            (Some((_, partition)), _) if partition.nodes.is_some() => ".nodes",
            (None, Some((_, node))) if node.hosts.is_none() => ".count",
            _ => ".hosts",
        };
        let place = if self.is_several_types() { "nodes".to_owned() } else { self.place() + key };
        let mut answer = Answer::of(values.first().copied(), place);
        answer.tolerated = values;
        if self.is_loosely_named {
            answer.tolerated.extend(self.partial_totals(quantity));
        }
        let cluster = self.cluster;
        if quantity == Quantity::Nodes
            && self.kind == EntryKind::Partition
            && cluster.is_complete(List::Nodes)
        {
            let all = spec::sum(cluster.nodes.values().map(NodeType::node_count));
            answer.ceiling =
                all.map(|count| SpecFact { value: Value::Count(count), place: "nodes".into() });
        }
        answer
    }

    /// The totals of some of the node types. "CPU nodes" may well leave out a few special ones.
    fn partial_totals(&self, quantity: Quantity) -> Vec<Value> {
        let cluster = self.cluster;
        let first_total =
            |members: &Members<'_>| of_totals(&members.totals(cluster), quantity).first().copied();
        let types = self.node_types().map(|(name, node)| Members::of_type(name, node));
        let parts: Vec<Value> = types.filter_map(|members| first_total(&members)).collect();
        let mut totals = parts.clone();
        if self.is_whole_cluster {
            // A cluster is counted with or without its GPU nodes, and not by any choice of types.
            let (with_gpus, without): (Vec<_>, Vec<_>) = self
                .node_types()
                .partition(|(_, node)| node.gpus.as_ref().is_some_and(|it| !it.is_empty()));
            for types in [with_gpus, without] {
                let shares = types.into_iter().map(|(name, node)| Share::whole(name, node));
                totals.extend(first_total(&Members::of_shares(shares.collect(), true)));
            }
        } else if let (Some(like), ..=MOST_TYPES_TO_COMBINE) = (parts.first(), parts.len()) {
            let mut sums = vec![0u64];
            for part in &parts {
                sums.extend(sums.clone().into_iter().map(|sum| sum.saturating_add(part.size())));
            }
            totals.extend(sums[1..].iter().map(|&sum| like.with_size(sum)));
        }
        // Pages give the size of a partition in nodes or cores, and seldom its other totals.
        let is_size = matches!(quantity, Quantity::Nodes | Quantity::Cores | Quantity::Cpus);
        let is_own = |name: &str| self.node_types().any(|(own, _)| own == name);
        for members in cluster.partitions.values().map(|partition| cluster.members(partition)) {
            if is_size
                && !members.shares.is_empty()
                && members.shares.iter().all(|share| is_own(share.name))
            {
                totals.extend(first_total(&members));
            }
        }
        if self.is_whole_cluster {
            let systems = cluster.systems.values().map(|system| &system.stated);
            for stated in systems.chain([&cluster.stated]) {
                totals.extend(of_totals(&Totals::default().or_stated(stated), quantity));
            }
            if quantity == Quantity::Nodes {
                let all = spec::sum(cluster.nodes.values().map(NodeType::node_count));
                let others = [all, cluster.stated.cpu_nodes, cluster.stated.gpu_nodes];
                totals.extend(others.into_iter().flatten().map(Value::Count));
            }
        }
        totals
    }

    /// The values that the total of the whole cluster may be given as.
    pub fn cluster_totals(cluster: &Cluster, quantity: Quantity) -> Vec<Value> {
        of_totals(&cluster.compute_nodes(None).totals(cluster), quantity)
    }
}

/// The sockets of a node as the spec gives them, as Slurm sees them and by its processors.
fn sockets(node: &NodeType, cluster: &Cluster) -> [Option<u64>; 3] {
    let processors = || node.cores(cluster)?.checked_div(node.processor(cluster)?.cores?);
    [node.sockets, node.slurm_sockets, processors()]
}

/// A node's memory, divided by each of these numbers. The first must be known.
fn memory_shares(node: &NodeType, divisors: &[Option<u64>]) -> Option<NodeFigures> {
    divisors[0]?;
    let (amounts, key) = memory(node, None)?;
    let shares = amounts.iter().flat_map(|all| {
        let divisors = divisors.iter().flatten();
        divisors.map(|&divisor| all.with_size(all.size() / divisor.max(1)))
    });
    Some((shares.collect(), key))
}

/// A node's usable or installed memory. Either will do if the page does not say which it means.
fn memory(node: &NodeType, usable: Option<bool>) -> Option<NodeFigures> {
    let (amounts, key) = match (usable, node.memory) {
        (Some(true), _) | (None, None) => (vec![node.usable_memory?], "usable_memory"),
        (Some(false), installed) => (vec![installed?], "memory"),
        (None, installed) => (installed.into_iter().chain(node.usable_memory).collect(), "memory"),
    };
    Some((amounts.into_iter().map(Value::Memory).collect(), key))
}

/// The memory of each model of GPU in a node, then that of all its GPUs of a model, and of a slice.
fn gpu_memory(node: &NodeType, cluster: &Cluster) -> Option<NodeFigures> {
    let gpus = node.gpu_list(cluster)?;
    let mut amounts: Vec<Memory> = gpus.iter().map(|gpu| gpu.memory).collect::<Option<_>>()?;
    for gpu in gpus {
        let all = gpu.memory?.bytes().checked_mul(gpu.count.unwrap_or(1))?;
        amounts.push(Memory::from_bytes(all));
        amounts.extend(gpu.slices.iter().filter_map(|slice| slice.memory));
    }
    Some((amounts.into_iter().map(Value::Memory).collect(), "gpus.0.memory"))
}

/// The size of a node's disks together, then of each, then what jobs may use of them.
fn disk(node: &NodeType) -> Option<NodeFigures> {
    let disks = node.disks.as_ref()?.iter();
    let groups = disks.clone().map(|disk| disk.size?.bytes().checked_mul(disk.count.unwrap_or(1)));
    let mut sizes = vec![Some(Storage::from_bytes(spec::sum(groups)?))];
    sizes.extend(disks.map(|disk| disk.size));
    if let Some(local) = &node.local_storage {
        sizes.extend([local.capacity, local.max_size.and_then(Limit::exact)]);
    }
    sizes.push(node.tmp_disk.map(|size| Storage::from_bytes(size.bytes())));
    Some((sizes.into_iter().flatten().map(Value::Storage).collect(), "disks"))
}
