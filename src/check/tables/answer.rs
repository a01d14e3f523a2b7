//! What a spec says to a question about one of its entries.

mod limits;

use base::units::{Limit, Memory, Storage};
use spec::{EntryKind, LimitKey, List, NodeType, Resource, Scope, Totals};

use super::claim::CellFigure;
use super::heading::Topic;
use super::question::{Question, StorageKey};
use super::subject::Subject;

/// A figure of the spec.
#[derive(Debug)]
pub struct SpecFact {
    pub figure: CellFigure,
    /// The dotted key that gives it.
    pub place: String,
}

#[derive(Debug, Default)]
pub struct Answer {
    /// The figures that a cell should have. A partition has one for each of its node types.
    pub stated: Vec<SpecFact>,
    /// Others that a careful author might give, such as threads for CPUs.
    pub tolerated: Vec<CellFigure>,
    /// What the hardware allows, where the figure itself is unknown.
    pub ceiling: Option<SpecFact>,
    /// Who sets the limit in `stated`, where that overrides that of an entry which the row names.
    pub overridden_by: Option<String>,
}

/// The figures that a total may be given as, the likeliest first.
pub fn of_totals(totals: &Totals, topic: Topic) -> Vec<CellFigure> {
    let counts = match topic {
        Topic::Nodes => vec![totals.nodes],
        Topic::Sockets => vec![totals.sockets],
        Topic::Cores => vec![totals.cores],
        Topic::Cpus => vec![totals.cpus.or(totals.cores), totals.cores, totals.sockets],
        Topic::Threads => vec![totals.threads],
        Topic::Gpus => vec![totals.gpus],
        Topic::Memory => {
            let amounts = [totals.memory, totals.usable_memory].into_iter();
            return amounts.map_while(|amount| amount.map(CellFigure::Memory)).collect();
        }
        _ => Vec::new(),
    };
    counts.into_iter().map_while(|count| count.map(CellFigure::Count)).collect()
}

impl Subject<'_> {
    /// `usable` is whether the heading asks for usable or for installed memory.
    pub fn answer(&self, question: &Question, usable: Option<bool>) -> Answer {
        match question {
            Question::Limit(key) => self.limit(key),
            Question::Each(topic) => self.each(*topic, usable),
            Question::Total(topic) => self.total(*topic),
            Question::CoresPerSocket => self.of_nodes(|node| {
                let cores = CellFigure::Count(node.socket_cores(self.cluster)?);
                Some((vec![cores], "cores_per_socket"))
            }),
            Question::ThreadsPerCore => self.of_nodes(|node| {
                let most = node.processor(self.cluster).and_then(|cpu| cpu.threads_per_core);
                let counts = [node.threads_per_core?].into_iter().chain(most);
                Some((counts.map(CellFigure::Count).collect(), "threads_per_core"))
            }),
            Question::MemoryPerCore => self.of_nodes(|node| {
                let divisors = [node.cores(self.cluster)?, node.cpus(self.cluster).unwrap_or(1)];
                let amounts = [node.memory?].into_iter().chain(node.usable_memory);
                let shares = amounts.flat_map(|all| {
                    divisors.map(|cores| {
                        CellFigure::Memory(Memory::from_bytes(all.bytes() / cores.max(1)).rounded())
                    })
                });
                Some((shares.collect(), "memory"))
            }),
            Question::Storage(key) => self.storage(*key),
            Question::Text(_) => Answer::default(),
        }
    }

    /// Asks each node type, and answers only if all do. `figures` gives the type's figure followed
    /// by those to tolerate, and the key that gives it.
    fn of_nodes(
        &self,
        figures: impl Fn(&NodeType) -> Option<(Vec<CellFigure>, &'static str)>,
    ) -> Answer {
        let mut answer = Answer::default();
        for (name, node) in self.nodes() {
            let Some((figures, key)) = figures(node) else { return Answer::default() };
            let place = format!("nodes.{name}.{key}");
            answer.stated.extend(figures.first().map(|&figure| SpecFact { figure, place }));
            answer.tolerated.extend(figures.iter().skip(1));
        }
        answer
    }

    /// What one node has.
    fn each(&self, topic: Topic, usable: Option<bool>) -> Answer {
        let cluster = self.cluster;
        let mut answer = self.of_nodes(|node| {
            let (cores, cpus) = (node.cores(cluster), node.cpus(cluster));
            let threads = node.threads(cluster);
            let free_cores = cores.and_then(|cores| cores.checked_sub(node.reserved_cores?));
            let cores_key =
                if node.cores_per_node.is_some() { "cores_per_node" } else { "sockets" };
            let (counts, key): (&[Option<u64>], _) = match topic {
                Topic::Sockets => (&[node.sockets], "sockets"),
                Topic::Cores if self.partition.is_some() => (&[cores, free_cores, cpus], cores_key),
                Topic::Cores => (&[cores, free_cores], cores_key),
                Topic::Cpus => {
                    (&[cpus.or(cores), cores, free_cores, threads, node.sockets], cores_key)
                }
                Topic::Threads => (&[threads, node.threads_per_core], "threads_per_core"),
                Topic::Gpus => (&[node.gpu_count(cluster)], "gpus"),
                Topic::Memory => return memory(node, usable),
                Topic::GpuMemory => {
                    let [gpu] = node.gpu_list(cluster)? else { return None };
                    let all = gpu.memory?.bytes().checked_mul(gpu.count.unwrap_or(1))?;
                    let figures = [gpu.memory?, Memory::from_bytes(all)].map(CellFigure::Memory);
                    return Some((figures.to_vec(), "gpus.0.memory"));
                }
                Topic::Disk => return disk(node),
                _ => return None,
            };
            counts[0]
                .map(|_| (counts.iter().flatten().copied().map(CellFigure::Count).collect(), key))
        });
        // Under a partition, authors give what a job can have of a node.
        let resource = match topic {
            Topic::Cores | Topic::Cpus => Resource::Cpus,
            Topic::Gpus => Resource::Gpus,
            Topic::Memory => Resource::Memory,
            _ => return answer,
        };
        answer.tolerated.extend(self.limit_figures(&LimitKey::max(resource, Scope::Node)));
        answer
    }

    /// What all the nodes have together.
    fn total(&self, topic: Topic) -> Answer {
        let figures = of_totals(&self.totals, topic);
        let key = match (self.partition, self.nodes().next()) {
            _ if topic != Topic::Nodes => "",
            (Some((_, partition)), _) if partition.node_count.is_some() => ".node_count",
            (Some((_, partition)), _) if partition.nodes.is_some() => ".nodes",
            (None, Some((_, node))) if node.hosts.is_none() => ".count",
            _ => ".hosts",
        };
        let stated = figures.first().map(|&figure| SpecFact { figure, place: self.place() + key });
        let mut answer =
            Answer { stated: Vec::from_iter(stated), tolerated: figures, ..Answer::default() };
        let cluster = self.cluster;
        if topic == Topic::Nodes
            && self.kind == EntryKind::Partition
            && cluster.is_complete(List::Nodes)
        {
            let all = spec::sum(cluster.nodes.values().map(NodeType::node_count));
            answer.ceiling = all
                .map(|count| SpecFact { figure: CellFigure::Count(count), place: "nodes".into() });
        }
        answer
    }

    fn storage(&self, key: StorageKey) -> Answer {
        let figure = self.cluster.filesystems.get(self.key).and_then(|fs| match key {
            StorageKey::Capacity => fs.capacity.map(CellFigure::Storage),
            StorageKey::Quota => CellFigure::of_limit(fs.quota?, CellFigure::Storage),
            StorageKey::MaxQuota => CellFigure::of_limit(fs.max_quota?, CellFigure::Storage),
            StorageKey::FileQuota => CellFigure::of_limit(fs.file_quota?, CellFigure::Count),
            StorageKey::MaxFileQuota => CellFigure::of_limit(fs.max_file_quota?, CellFigure::Count),
            StorageKey::PurgeAfter => CellFigure::of_limit(fs.purge_after?, CellFigure::Time),
        });
        let place = format!("{}.{}", self.place(), key.name());
        let fact = figure.map(|figure| SpecFact { figure, place });
        Answer { stated: Vec::from_iter(fact), ..Answer::default() }
    }
}

/// A node's usable or installed memory. Either will do if the heading does not say which it means.
fn memory(node: &NodeType, usable: Option<bool>) -> Option<(Vec<CellFigure>, &'static str)> {
    let (amounts, key) = match (usable, node.memory) {
        (Some(true), _) | (None, None) => (vec![node.usable_memory?], "usable_memory"),
        (Some(false), installed) => (vec![installed?], "memory"),
        (None, installed) => (installed.into_iter().chain(node.usable_memory).collect(), "memory"),
    };
    Some((amounts.into_iter().map(CellFigure::Memory).collect(), key))
}

/// The size of a node's disks together, then of each, then what jobs may use of them.
fn disk(node: &NodeType) -> Option<(Vec<CellFigure>, &'static str)> {
    let disks = node.disks.as_ref()?.iter();
    let groups = disks.clone().map(|disk| disk.size?.bytes().checked_mul(disk.count.unwrap_or(1)));
    let mut sizes = vec![Some(Storage::from_bytes(spec::sum(groups)?))];
    sizes.extend(disks.map(|disk| disk.size));
    if let Some(local) = &node.local_storage {
        sizes.extend([local.capacity, local.max_size.and_then(Limit::exact)]);
    }
    sizes.push(node.tmp_disk.map(|size| Storage::from_bytes(size.bytes())));
    Some((sizes.into_iter().flatten().map(CellFigure::Storage).collect(), "disks"))
}
