//! A spec resolved once into what the checks need: partitions with their nodes, and limits.

pub mod bound;
pub(super) mod features;
pub mod nodes;
pub(crate) mod settings;

use base::hostlist::HostList;
use base::source::Span;
use base::units::{Limit, Memory};
use spec::{Allocation, Cluster, Figure, List, Partition, Qos, Spec};

use self::bound::{Bound, Resource, Scope};
use self::nodes::{Inventory, NodeGroup, lists_all};
use super::options::Opt;
use super::options::lookup::Requirement;
use super::options::value::MemoryPer;
use super::version::Dialect;

/// A partition.
#[derive(Debug)]
pub struct ResolvedPartition {
    /// Empty for the stand-in for partitions that the spec does not list.
    pub name: String,
    pub partition: Partition,
    pub groups: Vec<NodeGroup>,
    pub size: Option<u64>,
    pub allocation: Option<Allocation>,
    default_memory: Option<MemoryPer>,
    /// Whether `default_memory`, if it is for each CPU, is to be shared among the threads of a core.
    default_is_per_core: bool,
    pub default_memory_per_gpu: Option<u64>,
    pub default_cpus_per_gpu: Option<u64>,
    /// Its own limits, with the cluster's limit on memory if it has none.
    bounds: Vec<Bound>,
}

/// A QoS.
#[derive(Debug)]
pub struct Service {
    pub name: String,
    pub qos: Qos,
    bounds: Vec<Bound>,
}

#[derive(Debug)]
pub struct ResolvedCluster {
    pub spec: Spec,
    pub dialect: Dialect,
    pub queues: Vec<ResolvedPartition>,
    /// Stands for any partition that the spec does not list.
    pub unlisted_queue: ResolvedPartition,
    pub services: Vec<Service>,
    /// Stands for any QoS that the spec does not list. It lifts no limit of a partition.
    pub unlisted_service: Service,
    /// The same where some listed QoS lift limits, which gives reason to think that it does too.
    lifting_service: Service,
    /// The cluster's own limits on arrays.
    pub array_bounds: Vec<Bound>,
    /// Every host, if all are known.
    pub hosts: Option<HostList>,
    /// Every feature in order, if all are known.
    pub features: Option<Vec<String>>,
}

/// The limits that hold for a job with one partition and one QoS.
#[derive(Debug)]
pub struct Terms<'a> {
    /// Limits that Slurm keeps on the partition itself, less those that the QoS lifts.
    pub own: Vec<&'a Bound>,
    /// Limits of the two QoS, and those that a spec puts on a partition in their place.
    pub policy: Vec<&'a Bound>,
    /// Whether `policy` is applied to the request on submission, and not only to the allocation.
    pub on_submission: bool,
}

impl<'a> Terms<'a> {
    pub fn own(&self, resource: &Resource, scope: Scope) -> Option<&'a Bound> {
        self.own.iter().copied().find(|bound| bound.is(resource, scope))
    }

    pub fn own_value(&self, resource: &Resource, scope: Scope) -> Option<u64> {
        self.own(resource, scope)?.value
    }

    /// The most memory for each CPU, where a job uses so many CPUs of each core. `figure` reads a limit.
    pub fn memory_per_cpu(&self, core_cpus: u64, figure: fn(&Bound) -> Option<u64>) -> Option<u64> {
        let each = |bound: &&Bound| match (&bound.resource, bound.scope) {
            (Resource::Memory, Scope::Cpu) => figure(bound),
            (Resource::Memory, Scope::Core) => Some(figure(bound)? / core_cpus.max(1)),
            _ => None,
        };
        self.own.iter().chain(&self.policy).filter_map(each).filter(|&mib| mib > 0).min()
    }
}

impl ResolvedCluster {
    pub fn new(spec: &Spec) -> Self {
        let cluster = &spec.cluster;
        let scheduler = &cluster.scheduler;
        let inventory = Inventory::new(cluster);
        let queue = |name: &str, partition: &Partition| {
            ResolvedPartition::new(name, partition, spec, &inventory)
        };
        let service = |(name, qos): (&String, &Qos)| {
            // Percentages cannot be told from counts once imported, so they bind nothing.
            let figures =
                qos.figures().into_iter().filter(|(key, _)| !qos.relative || key == "max_time");
            let bounds = bounds(spec, &format!("qos.{name}"), &format!("QoS `{name}`"), figures);
            Service { name: name.clone(), qos: qos.clone(), bounds }
        };
        let any = |has: fn(&Qos) -> bool| cluster.qos.values().any(has);
        let lifting = Qos {
            overrides_partition_time: any(|qos| qos.overrides_partition_time),
            overrides_partition_max_nodes: any(|qos| qos.overrides_partition_max_nodes),
            overrides_partition_min_nodes: any(|qos| qos.overrides_partition_min_nodes),
            ..Qos::default()
        };
        let unlisted = |qos| Service { name: String::new(), qos, bounds: Vec::new() };
        let arrays =
            [("max_array_tasks", scheduler.max_array_tasks), ("max_jobs", scheduler.max_jobs)];
        let hosts: Option<Vec<&HostList>> =
            cluster.nodes.values().map(|node| node.hosts.as_ref()).collect();
        let of_partitions = cluster.partitions.values().filter_map(|p| p.hosts.as_ref());
        let mut features: Vec<String> = cluster.feature_names().map(str::to_owned).collect();
        features.sort_unstable();
        features.dedup();
        let has_unseen_nodes = scheduler.imported && cluster.partial.contains(&List::Nodes);
        Self {
            dialect: Dialect::of(scheduler),
            queues: cluster
                .partitions
                .iter()
                .map(|(name, partition)| queue(name, partition))
                .collect(),
            unlisted_queue: queue("", &Partition::default()),
            services: cluster.qos.iter().map(service).collect(),
            unlisted_service: unlisted(Qos::default()),
            lifting_service: unlisted(lifting),
            array_bounds: bounds(spec, "scheduler", "the cluster", given(arrays)),
            hosts: hosts
                .filter(|_| cluster.is_complete(List::Nodes))
                .map(|hosts| HostList::union_of(hosts.into_iter().chain(of_partitions))),
            features: (lists_all(cluster, List::Features) && !has_unseen_nodes).then_some(features),
            spec: spec.clone(),
        }
    }

    pub fn cluster(&self) -> &Cluster {
        &self.spec.cluster
    }

    /// The place of a key in the spec.
    pub fn place(&self, key: &str) -> Span {
        self.spec.places.get(key)
    }

    pub fn queue(&self, name: &str) -> Option<&ResolvedPartition> {
        self.queues.get(self.cluster().partitions.get_index_of(name)?)
    }

    pub fn service(&self, name: &str) -> Option<&Service> {
        self.services.iter().find(|service| service.name.eq_ignore_ascii_case(name))
    }

    /// The values that the cluster or a partition requires of an option.
    pub fn required_values<'a>(
        &'a self,
        queue: &'a ResolvedPartition,
        option: Opt,
    ) -> impl Iterator<Item = &'a str> {
        let all = self
            .cluster()
            .scheduler
            .required_options
            .iter()
            .chain(&queue.partition.required_options);
        all.map(|text| Requirement::parse(text, &self.dialect))
            .filter(move |required| required.option() == Some(option))
            .filter_map(|required| required.literal_value())
    }

    /// Whether all jobs of a partition have one QoS, so that its limits are those of the pair.
    pub fn requires_qos(&self, queue: &ResolvedPartition) -> bool {
        self.required_values(queue, Opt::Qos).next().is_some()
    }

    pub fn terms<'a>(
        &'a self,
        queue: &'a ResolvedPartition,
        service: Option<&'a Service>,
    ) -> Terms<'a> {
        let is_doubtful = |service: &Service| service.name.is_empty() && !self.requires_qos(queue);
        let service = service.map(|own| if is_doubtful(own) { &self.lifting_service } else { own });
        let flag = |has: fn(&Qos) -> bool| service.is_some_and(|service| has(&service.qos));
        let is_lifted = |bound: &Bound| match (&bound.resource, bound.scope) {
            (Resource::Time, Scope::Job) => flag(|qos| qos.overrides_partition_time),
            (Resource::Nodes, Scope::Job) => flag(|qos| qos.overrides_partition_max_nodes),
            (Resource::Nodes, Scope::Least) => flag(|qos| qos.overrides_partition_min_nodes),
            _ => false,
        };
        let (own, borrowed): (Vec<&Bound>, Vec<&Bound>) = queue
            .bounds
            .iter()
            .filter(|bound| !is_lifted(bound))
            .partition(|bound| is_native(bound));

        let enforced = self.cluster().scheduler.enforce_qos_limits != Some(false);
        let attached = queue.partition.qos.as_deref().and_then(|name| self.service(name));
        let [attached, service] = [attached, service].map(|service| service.filter(|_| enforced));
        let bounds =
            |service: Option<&'a Service>| service.into_iter().flat_map(|service| &service.bounds);
        let (mut policy, second): (Vec<&Bound>, Vec<&Bound>) = match flag(|qos| {
            qos.overrides_partition_qos
        }) {
            true => {
                (bounds(service).collect(), borrowed.into_iter().chain(bounds(attached)).collect())
            }
            false => {
                (borrowed.into_iter().chain(bounds(attached)).collect(), bounds(service).collect())
            }
        };
        // Where both set the same limit, the first wins, even if it is the laxer one.
        let first = policy.len();
        for bound in second {
            if !policy[..first].iter().any(|earlier| earlier.is(&bound.resource, bound.scope)) {
                policy.push(bound);
            }
        }
        let on_submission =
            [attached, service].iter().flatten().any(|s| s.qos.deny_on_limit == Some(true));
        Terms { own, policy, on_submission }
    }
}

/// Whether `slurm.conf` has this limit for partitions.
fn is_native(bound: &Bound) -> bool {
    matches!(
        (&bound.resource, bound.scope),
        (Resource::Time, Scope::Job)
            | (Resource::Nodes, Scope::Job | Scope::Least)
            | (Resource::Cpus, Scope::Node | Scope::Socket)
            | (Resource::Memory, Scope::Node | Scope::Cpu | Scope::Core)
    )
}

type Figures = Vec<(String, Limit<Figure>)>;

fn given<T: Into<Figure>, const N: usize>(keys: [(&str, Option<Limit<T>>); N]) -> Figures {
    keys.into_iter()
        .filter_map(|(key, limit)| Some((key.to_owned(), limit?.map(Into::into))))
        .collect()
}

fn bounds(
    spec: &Spec,
    table: &str,
    owner: &str,
    figures: impl IntoIterator<Item = (String, Limit<Figure>)>,
) -> Vec<Bound> {
    let bound = |(key, figure): (String, _)| Bound::new(table, &key, figure, owner, &spec.places);
    figures.into_iter().filter_map(bound).collect()
}

fn mib(limit: Option<Limit<Memory>>) -> Option<u64> {
    limit?.exact().map(Memory::mib).filter(|&mib| mib > 0)
}

impl ResolvedPartition {
    fn new(name: &str, partition: &Partition, spec: &Spec, inventory: &Inventory<'_>) -> Self {
        let scheduler = &spec.cluster.scheduler;
        let (groups, size) = inventory.of(partition);
        let owner = format!("partition `{name}`");
        let mut own = bounds(spec, &format!("partitions.{name}"), &owner, partition.figures());
        // Memory per CPU, per core and per node are one setting, which a partition replaces as a whole.
        let is_own = |bound: &Bound| {
            // Slurm prints a limit per node that is not set as unlimited.
            let is_set = bound.scope != Scope::Node
                || bound.figure != Limit::Unlimited && bound.value != Some(0);
            bound.resource == Resource::Memory && is_native(bound) && is_set
        };
        if !own.iter().any(is_own) && !name.is_empty() {
            let keys = [
                ("max_memory_per_cpu", scheduler.max_memory_per_cpu),
                ("max_memory_per_core", scheduler.max_memory_per_core),
                ("max_memory_per_node", scheduler.max_memory_per_node),
            ];
            own.splice(..0, bounds(spec, "scheduler", "the cluster", given(keys)));
        }
        let memory = |per_cpu, per_core, per_node| {
            (mib(per_cpu).map(|mib| (MemoryPer::Cpu(mib), false)))
                .or(mib(per_core).map(|mib| (MemoryPer::Cpu(mib), true)))
                .or(mib(per_node).map(|mib| (MemoryPer::Node(mib), false)))
        };
        let default_memory = memory(
            partition.default_memory_per_cpu,
            partition.default_memory_per_core,
            partition.default_memory_per_node,
        )
        .or(memory(
            scheduler.default_memory_per_cpu,
            scheduler.default_memory_per_core,
            scheduler.default_memory_per_node,
        ));
        let all_of_it = scheduler.imported && scheduler.tracks_memory == Some(true);
        let cpus_per_gpu = partition.default_cpus_per_gpu.or(scheduler.default_cpus_per_gpu);
        Self {
            name: name.to_owned(),
            partition: partition.clone(),
            groups,
            size,
            allocation: partition.allocation.or(scheduler.allocation),
            default_memory: default_memory
                .map(|(memory, _)| memory)
                .or(all_of_it.then_some(MemoryPer::Node(0))),
            default_is_per_core: default_memory.is_some_and(|(_, is_per_core)| is_per_core),
            default_memory_per_gpu: mib(partition
                .default_memory_per_gpu
                .or(scheduler.default_memory_per_gpu)),
            default_cpus_per_gpu: cpus_per_gpu.and_then(Limit::exact).filter(|&cpus| cpus > 0),
            bounds: own,
        }
    }

    /// The memory of a job that asks for none, on nodes with so many CPUs to a core.
    pub fn default_memory(&self, core_cpus: u64) -> Option<MemoryPer> {
        match self.default_memory? {
            MemoryPer::Cpu(mib) if self.default_is_per_core => {
                Some(MemoryPer::Cpu((mib / core_cpus.max(1)).max(1)))
            }
            memory => Some(memory),
        }
    }

    /// The most CPUs that a core of its nodes is known to have.
    pub fn most_core_cpus(&self) -> u64 {
        self.groups.iter().filter_map(|group| group.hardware.core_cpus).fold(1, u64::max)
    }

    /// Such as ``partition `batch` ``.
    pub fn label(&self) -> String {
        match self.name.as_str() {
            "" => "the cluster".to_owned(),
            name => format!("partition `{name}`"),
        }
    }

    /// The key of one of its settings in the spec.
    pub fn key(&self, setting: &str) -> String {
        match self.name.as_str() {
            "" => "nodes".to_owned(),
            name => format!("partitions.{name}.{setting}"),
        }
    }

    /// Whether its own lists let in the QoS of this name.
    pub(super) fn allows(&self, qos: &str) -> bool {
        let names = |list: &[String]| list.iter().any(|name| name.eq_ignore_ascii_case(qos));
        // Slurm ignores the list of denied QoS where there is one of allowed QoS.
        self.partition.allowed_qos.as_deref().map_or(!names(&self.partition.denied_qos), names)
    }

    /// Whether jobs with this QoS may run here.
    pub fn admits(&self, service: &Service) -> bool {
        let valid_here =
            service.qos.partitions.as_ref().is_none_or(|only| only.contains(&self.name));
        service.name.is_empty() || self.name.is_empty() || self.allows(&service.name) && valid_here
    }
}
