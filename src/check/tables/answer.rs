//! What a spec says to a question about one of its entries.

use base::units::{Limit, Memory, Storage};
use spec::{Cluster, NodeType, Partition, Qos, Totals};

use super::claim::Figure;
use super::heading::{Kind, Topic};
use super::question::Question;

/// A figure, and the dotted key that gives it.
pub type Placed = (Figure, String);

#[derive(Debug, Default)]
pub struct Answer {
    /// The figures that a cell should have. A partition has one for each of its node types.
    pub stated: Vec<Placed>,
    /// Others that a careful author might give, such as threads for CPUs.
    pub tolerated: Vec<Figure>,
    /// What the hardware allows, where the figure itself is unknown.
    pub ceiling: Option<Placed>,
}

/// What a row is about. A row of a partition may name a QoS too, and the other way round.
pub struct Subject<'a> {
    pub cluster: &'a Cluster,
    pub kind: Kind,
    pub key: &'a str,
    pub partition: Option<(&'a str, &'a Partition)>,
    pub qos: Option<(&'a str, &'a Qos)>,
    /// Its node types, if all are known.
    pub nodes: Vec<(&'a str, &'a NodeType)>,
    totals: Totals,
}

fn limit<T>(limit: Option<Limit<T>>, figure: impl Fn(T) -> Figure) -> Option<Figure> {
    match limit? {
        Limit::Exactly(value) => Some(figure(value)),
        Limit::Unlimited => Some(Figure::Unlimited),
        _ => None,
    }
}

fn among(figures: Vec<(String, Limit<spec::Figure>)>, key: &str) -> Option<Figure> {
    limit(figures.into_iter().find(|(name, _)| name == key).map(|(_, limit)| limit), |figure| {
        match figure {
            spec::Figure::Count(count) => Figure::Count(count),
            spec::Figure::Amount(amount) => Figure::Count(amount.0),
            spec::Figure::Time(time) => Figure::Time(time),
            spec::Figure::Memory(memory) => Figure::Memory(memory),
        }
    })
}

fn of_partition(partition: &Partition, key: &str) -> Option<Figure> {
    match key {
        "default_time" => limit(partition.default_time, Figure::Time),
        "default_memory_per_cpu" => limit(partition.default_memory_per_cpu, Figure::Memory),
        "default_memory_per_core" => limit(partition.default_memory_per_core, Figure::Memory),
        "default_memory_per_node" => limit(partition.default_memory_per_node, Figure::Memory),
        "default_memory_per_gpu" => limit(partition.default_memory_per_gpu, Figure::Memory),
        "default_cpus_per_gpu" => limit(partition.default_cpus_per_gpu, Figure::Count),
        _ => among(partition.figures(), key),
    }
}

pub fn of_totals(totals: &Totals, topic: Topic) -> Vec<Figure> {
    let counts = match topic {
        Topic::Nodes => vec![totals.nodes],
        Topic::Sockets => vec![totals.sockets],
        Topic::Cores => vec![totals.cores],
        Topic::Cpus => vec![totals.cpus.or(totals.cores), totals.cores, totals.sockets],
        Topic::Threads => vec![totals.threads],
        Topic::Gpus => vec![totals.gpus],
        Topic::Memory => {
            return totals
                .memory
                .into_iter()
                .chain(totals.memory.and(totals.usable_memory))
                .map(Figure::Memory)
                .collect();
        }
        _ => Vec::new(),
    };
    counts.into_iter().map_while(|count| count.map(Figure::Count)).collect()
}

impl<'a> Subject<'a> {
    /// `other` is the QoS that a partition's row names, or the partition that a QoS's row names.
    pub fn new(cluster: &'a Cluster, kind: Kind, key: &'a str, other: Option<&'a str>) -> Self {
        let (partition, qos) = match kind {
            Kind::Partition => (Some(key), other),
            Kind::Qos => (other, Some(key)),
            Kind::NodeType | Kind::FileSystem => (None, None),
        };
        let partition = partition.and_then(|key| Some((key, cluster.partitions.get(key)?)));
        let qos = qos.and_then(|key| cluster.qos_named(key));
        let (nodes, totals) =
            match (partition, cluster.nodes.get(key).filter(|_| kind == Kind::NodeType)) {
                (Some((_, partition)), _) => {
                    let members = cluster.members(partition);
                    let types = members
                        .shares
                        .iter()
                        .filter(|_| members.complete)
                        .map(|share| (share.name, share.node));
                    (types.collect(), cluster.partition_totals(partition))
                }
                (None, Some(node)) => (vec![(key, node)], node.totals(cluster)),
                (None, None) => Default::default(),
            };
        Self { cluster, kind, key, partition, qos, nodes, totals }
    }

    /// The dotted key of the entry.
    pub fn place(&self) -> String {
        format!("{}.{}", self.kind.key(), self.key)
    }

    /// `usable` is whether the heading asks for usable or for installed memory.
    pub fn answer(&self, question: &Question, usable: Option<bool>) -> Answer {
        match question {
            Question::Limit(key) => self.limit(key),
            Question::Each(topic) => self.each(*topic, usable),
            Question::Total(topic) => self.total(*topic),
            Question::CoresPerSocket => self.of_nodes(|node| {
                Some((vec![Figure::Count(node.socket_cores(self.cluster)?)], "cores_per_socket"))
            }),
            Question::ThreadsPerCore => self.of_nodes(|node| {
                let most = node.processor(self.cluster).and_then(|cpu| cpu.threads_per_core);
                let counts = [node.threads_per_core?].into_iter().chain(most);
                Some((counts.map(Figure::Count).collect(), "threads_per_core"))
            }),
            Question::MemoryPerCore => self.of_nodes(|node| {
                let divisors = [node.cores(self.cluster)?, node.cpus(self.cluster).unwrap_or(1)];
                let amounts = [node.memory?].into_iter().chain(node.usable_memory);
                let shares = amounts.flat_map(|all| {
                    divisors.map(|cores| {
                        Figure::Memory(Memory::from_bytes(all.bytes() / cores.max(1)).rounded())
                    })
                });
                Some((shares.collect(), "memory"))
            }),
            Question::Storage(key) => self.storage(key),
            Question::Text(_) => Answer::default(),
        }
    }

    /// `figures` gives a node type's figure, then those to tolerate, and its key.
    fn of_nodes(
        &self,
        figures: impl Fn(&NodeType) -> Option<(Vec<Figure>, &'static str)>,
    ) -> Answer {
        let mut answer = Answer::default();
        for (name, node) in &self.nodes {
            let Some((figures, key)) = figures(node).filter(|(figures, _)| !figures.is_empty())
            else {
                return Answer::default();
            };
            answer.stated.push((figures[0], format!("nodes.{name}.{key}")));
            answer.tolerated.extend(&figures[1..]);
        }
        answer
    }

    fn each(&self, topic: Topic, usable: Option<bool>) -> Answer {
        let cluster = self.cluster;
        let counts = |counts: &[Option<u64>]| {
            counts[0].map(|_| counts.iter().flatten().copied().map(Figure::Count).collect())
        };
        let mut answer = self.of_nodes(|node| {
            let (cores, threads) = (node.cores(cluster), node.threads(cluster));
            let free = || cores?.checked_sub(node.reserved_cores?);
            let key = if node.cores_per_node.is_some() { "cores_per_node" } else { "sockets" };
            match topic {
                Topic::Sockets => Some((counts(&[node.sockets])?, "sockets")),
                Topic::Cores => Some((
                    counts(&[
                        cores,
                        free(),
                        node.cpus(cluster).filter(|_| self.partition.is_some()),
                    ])?,
                    key,
                )),
                Topic::Cpus => Some((
                    counts(&[node.cpus(cluster).or(cores), cores, free(), threads, node.sockets])?,
                    key,
                )),
                Topic::Threads => {
                    Some((counts(&[threads, node.threads_per_core])?, "threads_per_core"))
                }
                Topic::Gpus => Some((counts(&[node.gpu_count(cluster)])?, "gpus")),
                Topic::Memory => {
                    let (installed, free) =
                        (node.memory.map(Figure::Memory), node.usable_memory.map(Figure::Memory));
                    match usable {
                        Some(true) => Some((vec![free?], "usable_memory")),
                        Some(false) => Some((vec![installed?], "memory")),
                        None => Some((
                            installed.into_iter().chain(free).collect(),
                            if installed.is_some() { "memory" } else { "usable_memory" },
                        )),
                    }
                }
                Topic::GpuMemory => {
                    let [gpu] = node.gpu_list(cluster)? else { return None };
                    let all = gpu.memory?.bytes().checked_mul(gpu.count.unwrap_or(1))?;
                    Some((
                        vec![Figure::Memory(gpu.memory?), Figure::Memory(Memory::from_bytes(all))],
                        "gpus.0.memory",
                    ))
                }
                Topic::Disk => disk(node),
                _ => None,
            }
        });
        // Under a partition, authors give what a job can have of a node.
        let resource = match topic {
            Topic::Cores | Topic::Cpus => "cpus",
            Topic::Gpus => "gpus",
            Topic::Memory => "memory",
            _ => return answer,
        };
        answer.tolerated.extend(
            self.limits(&format!("max_{resource}_per_node")).into_iter().map(|(figure, _)| figure),
        );
        answer
    }

    fn total(&self, topic: Topic) -> Answer {
        let figures = of_totals(&self.totals, topic);
        let key = match (self.partition, self.nodes.first()) {
            _ if topic != Topic::Nodes => "",
            (Some((_, partition)), _) if partition.node_count.is_some() => ".node_count",
            (Some((_, partition)), _) if partition.nodes.is_some() => ".nodes",
            (None, Some((_, node))) if node.hosts.is_none() => ".count",
            _ => ".hosts",
        };
        let place = self.place() + key;
        let all = Totals::of(
            self.cluster,
            &self.cluster.nodes.values().map(|node| (node, node.node_count())).collect::<Vec<_>>(),
        );
        let is_bounded = topic == Topic::Nodes
            && self.kind == Kind::Partition
            && self.cluster.is_complete(spec::List::Nodes);
        Answer {
            stated: figures.first().map(|figure| (*figure, place)).into_iter().collect(),
            tolerated: figures,
            ceiling: all
                .nodes
                .filter(|_| is_bounded)
                .map(|count| (Figure::Count(count), "nodes".to_owned())),
        }
    }

    /// Every limit of this name that holds for the row's jobs, its own first.
    fn limits(&self, key: &str) -> Vec<Placed> {
        let of_qos = |(name, qos): (&str, &Qos)| {
            Some((among(qos.figures(), key)?, format!("qos.{name}.{key}")))
        };
        let mut limits: Vec<Placed> = self.qos.and_then(of_qos).into_iter().collect();
        let Some((name, partition)) = self.partition else { return limits };
        limits.extend(
            of_partition(partition, key).map(|figure| (figure, format!("partitions.{name}.{key}"))),
        );
        let allowed = partition.allowed_qos.as_deref();
        let usual = match allowed {
            _ if self.qos.is_some() => None,
            Some([only]) => Some(only),
            _ => self
                .cluster
                .qos
                .iter()
                .find(|(name, qos)| qos.default && allowed.is_none_or(|all| all.contains(name)))
                .map(|(name, _)| name),
        };
        for (name, qos) in
            partition.qos.iter().chain(usual).filter_map(|name| self.cluster.qos_named(name))
        {
            let binds = |(figure, _): &Placed| {
                let looser = limits
                    .first()
                    .is_some_and(|(own, _)| (figure.size() > own.size()) == key.starts_with("max"));
                !looser
                    || (key == "max_time" && qos.overrides_partition_time)
                    || (key == "max_nodes" && qos.overrides_partition_max_nodes)
            };
            let limit = of_qos((name, qos)).filter(binds);
            limits.extend(limit);
        }
        if limits.is_empty() {
            let scheduler = &self.cluster.scheduler;
            // Memory per CPU, per core and per node are one setting, which a partition replaces.
            let has_default = (partition.default_memory_per_cpu)
                .or(partition.default_memory_per_core)
                .or(partition.default_memory_per_node);
            let has_most = (partition.max_memory_per_cpu)
                .or(partition.max_memory_per_core)
                .or(partition.max_memory_per_node);
            let inherited = match key {
                _ if key.starts_with("default_") && has_default.is_some() => None,
                _ if key.starts_with("max_") && has_most.is_some() => None,
                "default_memory_per_cpu" => scheduler.default_memory_per_cpu,
                "default_memory_per_core" => scheduler.default_memory_per_core,
                "default_memory_per_node" => scheduler.default_memory_per_node,
                "max_memory_per_cpu" => scheduler.max_memory_per_cpu,
                "max_memory_per_core" => scheduler.max_memory_per_core,
                "max_memory_per_node" => scheduler.max_memory_per_node,
                _ => None,
            };
            limits.extend(
                limit(inherited, Figure::Memory).map(|figure| (figure, format!("scheduler.{key}"))),
            );
        }
        limits
    }

    /// What a figure for each physical core makes for each CPU, on each kind of node.
    fn shares_of_core(&self, key: &str) -> Vec<Placed> {
        let Some(stem) = key.strip_suffix("_per_cpu") else { return Vec::new() };
        let of_core = self.limits(&format!("{stem}_per_core"));
        let Some((Figure::Memory(memory), place)) = of_core.first() else { return Vec::new() };
        let share = |(_, node): &(&str, &NodeType)| {
            let core_cpus = node.cpus(self.cluster)?.checked_div(node.cores(self.cluster)?)?;
            let each = Memory::from_bytes(memory.bytes().checked_div(core_cpus)?);
            Some((Figure::Memory(each), place.clone()))
        };
        self.nodes.iter().filter_map(share).collect()
    }

    fn limit(&self, key: &str) -> Answer {
        let mut stated = self.limits(key);
        stated.extend(self.shares_of_core(key));
        // "Unlimited" is not the whole truth where another limit binds, so that one is shown.
        stated.sort_by_key(|(figure, _)| *figure == Figure::Unlimited);
        let mut tolerated: Vec<Figure> =
            stated.drain(stated.len().min(1)..).map(|(figure, _)| figure).collect();
        let own = stated.first().map_or(Figure::Unlimited, |(figure, _)| *figure);
        let reach = self.reach(key);
        tolerated.extend(
            reach.iter().map(|(figure, _)| *figure).filter(|figure| figure.size() < own.size()),
        );
        if key.starts_with("max_") {
            // One job cannot have more than its user, and a QoS no more than its partitions.
            let of_user =
                self.limits(&format!("{key}_per_user")).into_iter().map(|(figure, _)| figure);
            let valid = |name: &String, p: &Partition| {
                let (key, qos) = self.qos.filter(|_| self.partition.is_none())?;
                let allowed =
                    p.allowed_qos.as_ref().is_none_or(|all| all.iter().any(|other| other == key));
                (allowed && qos.partitions.as_ref().is_none_or(|all| all.contains(name)))
                    .then_some(qos)
            };
            let bounded = |qos: &Qos| {
                !(key == "max_time" && qos.overrides_partition_time
                    || key == "max_nodes" && qos.overrides_partition_max_nodes)
            };
            let partitions = self
                .cluster
                .partitions
                .iter()
                .filter(|(name, p)| valid(name, p).is_some_and(bounded));
            let loosest = partitions
                .map(|(_, p)| of_partition(p, key).unwrap_or(Figure::Unlimited))
                .max_by_key(|figure| figure.size());
            tolerated.extend(of_user.chain(loosest).filter(|figure| figure.size() < own.size()));
        }
        if let Figure::Count(cpus) = own
            && key.contains("_cpus")
        {
            let threads = self.nodes.iter().filter_map(|(_, node)| node.threads_per_core);
            tolerated
                .extend(threads.filter_map(|threads| cpus.checked_div(threads)).map(Figure::Count));
        }
        // Centres pair a partition with a QoS of its name, and publish the limits of the pair.
        let namesake = self.cluster.qos.get(self.key).filter(|_| self.qos.is_none());
        tolerated.extend(namesake.and_then(|qos| among(qos.figures(), key)).filter(|figure| {
            (figure.size() < own.size()) == key.starts_with("max")
                || key == "max_time" && namesake.is_some_and(|qos| qos.overrides_partition_time)
        }));
        Answer {
            stated,
            tolerated,
            ceiling: reach.into_iter().max_by_key(|(figure, _)| figure.size()),
        }
    }

    /// The most that the hardware can give a job of what `key` limits, in each way of counting it.
    fn reach(&self, key: &str) -> Vec<Placed> {
        let (resource, per_node) =
            key.strip_suffix("_per_node").map_or((key, false), |resource| (resource, true));
        let topic = match resource {
            "max_nodes" => return self.total(Topic::Nodes).stated,
            "max_cpus" => Topic::Cpus,
            "max_gpus" => Topic::Gpus,
            "max_memory" => Topic::Memory,
            _ => return Vec::new(),
        };
        let most_nodes = self
            .limits("max_nodes")
            .into_iter()
            .map(|(figure, _)| figure.size())
            .chain(self.totals.nodes)
            .min();
        let Some(nodes) = (if per_node { Some(1) } else { most_nodes }) else { return Vec::new() };
        let Answer { stated, tolerated, .. } = self.each(topic, None);
        let Some((_, place)) = stated.iter().max_by_key(|(figure, _)| figure.size()).cloned()
        else {
            return Vec::new();
        };
        let times = |figure| match figure {
            Figure::Memory(each) if nodes == 1 => Some(Figure::Memory(each)),
            Figure::Memory(each) => {
                Some(Figure::Memory(Memory::from_bytes(each.bytes().checked_mul(nodes)?).rounded()))
            }
            Figure::Count(each) => Some(Figure::Count(each.checked_mul(nodes)?)),
            _ => None,
        };
        let figures = stated.into_iter().map(|(figure, _)| figure).chain(tolerated);
        figures.filter_map(times).map(|figure| (figure, place.clone())).collect()
    }

    fn storage(&self, key: &str) -> Answer {
        let figure = self.cluster.filesystems.get(self.key).and_then(|fs| match key {
            "capacity" => fs.capacity.map(Figure::Storage),
            "quota" => limit(fs.quota, Figure::Storage),
            "max_quota" => limit(fs.max_quota, Figure::Storage),
            "file_quota" => limit(fs.file_quota, Figure::Count),
            "max_file_quota" => limit(fs.max_file_quota, Figure::Count),
            _ => limit(fs.purge_after, Figure::Time),
        });
        Answer {
            stated: figure
                .map(|figure| (figure, format!("{}.{key}", self.place())))
                .into_iter()
                .collect(),
            ..Answer::default()
        }
    }
}

/// The size of a node's disks together, then of each, then what jobs may use of them.
fn disk(node: &NodeType) -> Option<(Vec<Figure>, &'static str)> {
    let disks = node.disks.as_ref()?;
    let total = disks.iter().try_fold(0u64, |sum, disk| {
        sum.checked_add(disk.size?.bytes().checked_mul(disk.count.unwrap_or(1))?)
    })?;
    let local = node
        .local_storage
        .iter()
        .flat_map(|local| local.capacity.into_iter().chain(local.max_size.and_then(Limit::exact)));
    let others = disks
        .iter()
        .filter_map(|disk| disk.size)
        .chain(local)
        .chain(node.tmp_disk.map(|size| Storage::from_bytes(size.bytes())));
    Some((
        [Storage::from_bytes(total)].into_iter().chain(others).map(Figure::Storage).collect(),
        "disks",
    ))
}
