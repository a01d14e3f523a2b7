//! A spec resolved once into what the model needs: each partition with its nodes and defaults.

pub(super) mod features;
mod nodes;
pub(crate) mod settings;

use base::hostlist::HostList;
use base::units::Limit;
use spec::{
    Allocation, Cluster, ForbiddenOption, LimitKey, List, Origin, Partition, Qos, Resource,
    Scheduler, Scope, Side, Spec, SpecLimit,
};

use self::nodes::NodeCatalog;
pub use self::nodes::{Features, Hardware, NodeGroup, lists_all};
use super::options::{MemoryPer, Opt, Requirement};
use super::version::SlurmDialect;
use crate::amounts;

#[derive(Debug)]
pub struct ResolvedCluster {
    pub spec: Spec,
    pub dialect: SlurmDialect,
    /// In the order of the spec.
    pub partitions: Vec<ResolvedPartition>,
    /// Stands for any partition that the spec does not list.
    pub unlisted_partition: ResolvedPartition,
    /// Stands for any QoS that the spec does not list. It lifts each limit of a partition that some
    /// listed QoS lifts, since there is then reason to think that it does too.
    unlisted_qos: Qos,
    /// Every host, if all are known.
    pub hosts: Option<HostList>,
    /// Every feature in order, if all are known.
    pub features: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct ResolvedPartition {
    /// Empty for a partition that the spec does not list.
    pub name: String,
    pub settings: Partition,
    pub groups: Vec<NodeGroup>,
    /// The number of its nodes.
    pub size: Option<u64>,
    pub allocation: Option<Allocation>,
    /// The fewest nodes that Slurm gives a job here.
    pub min_nodes: Option<u64>,
    /// In minutes, with whether the partition inherits it from the cluster.
    default_time: Option<(u64, bool)>,
    /// In MiB, for each CPU, core or node.
    default_memory: Option<(Scope, u64)>,
    pub default_memory_per_gpu: Option<u64>,
    pub default_cpus_per_gpu: Option<u64>,
}

/// The QoS that a job runs with.
#[derive(Clone, Copy, Debug)]
pub enum JobQos<'a> {
    /// The job has none, or Slurm ignores it.
    None,
    /// One that the spec does not list.
    Unlisted,
    Listed(&'a str, &'a Qos),
}

/// The minimums and maximums in effect for a job, sorted by how Slurm applies them.
#[derive(Debug)]
pub struct JobLimits<'a> {
    /// Those that `slurm.conf` has for a partition.
    pub of_partition: Vec<SpecLimit<'a>>,
    /// Those that Slurm applies as limits of a QoS.
    pub of_qos: Vec<SpecLimit<'a>>,
    /// Whether `of_qos` are held against the request on submission, and not only the allocation.
    pub deny_on_limit: bool,
}

impl<'a> JobLimits<'a> {
    pub fn all(&self) -> impl Iterator<Item = &SpecLimit<'a>> {
        self.of_partition.iter().chain(&self.of_qos)
    }

    pub fn partition_max(&self, resource: Resource, scope: Scope) -> Option<&SpecLimit<'a>> {
        let key = LimitKey::max(resource, scope);
        self.of_partition.iter().find(|limit| limit.key == key)
    }

    /// The most memory for each CPU, where a job uses so many CPUs of each core. `figure` is
    /// [`amounts::threshold`] or [`amounts::written`].
    pub fn memory_per_cpu(
        &self,
        core_cpus: u64,
        figure: fn(&SpecLimit) -> Option<u64>,
    ) -> Option<u64> {
        let each = |limit: &SpecLimit| match (&limit.key.resource, limit.key.scope) {
            (Resource::Memory, Scope::Cpu) => figure(limit),
            (Resource::Memory, Scope::Core) => Some(figure(limit)? / core_cpus.max(1)),
            _ => None,
        };
        self.all().filter_map(each).filter(|&mib| mib > 0).min()
    }
}

impl ResolvedCluster {
    pub fn new(spec: &Spec) -> Self {
        let cluster = &spec.cluster;
        let catalog = NodeCatalog::new(cluster);
        let resolve =
            |name: &str, partition| ResolvedPartition::new(name, partition, cluster, &catalog);
        let any = |has: fn(&Qos) -> bool| cluster.qos.values().any(has);
        let mut features: Vec<String> = cluster.feature_names().map(str::to_owned).collect();
        features.sort_unstable();
        features.dedup();
        let has_unseen_nodes = cluster.scheduler.imported && cluster.partial.contains(&List::Nodes);
        let unlisted = Partition::default();
        Self {
            spec: spec.clone(),
            dialect: SlurmDialect::of(&cluster.scheduler),
            partitions: cluster.partitions.iter().map(|(name, own)| resolve(name, own)).collect(),
            unlisted_partition: resolve("", &unlisted),
            unlisted_qos: Qos {
                overrides_partition_time: any(|qos| qos.overrides_partition_time),
                overrides_partition_max_nodes: any(|qos| qos.overrides_partition_max_nodes),
                overrides_partition_min_nodes: any(|qos| qos.overrides_partition_min_nodes),
                ..Qos::default()
            },
            hosts: all_hosts(cluster),
            features: (lists_all(cluster, List::Features) && !has_unseen_nodes).then_some(features),
        }
    }

    /// What the spec says of the cluster.
    pub fn facts(&self) -> &Cluster {
        &self.spec.cluster
    }

    pub fn scheduler(&self) -> &Scheduler {
        &self.spec.cluster.scheduler
    }

    pub fn partition(&self, name: &str) -> Option<&ResolvedPartition> {
        self.partitions.get(self.facts().partitions.get_index_of(name)?)
    }

    /// The listed partitions, and then the one that stands for any other.
    pub(super) fn any_partition(&self) -> impl Iterator<Item = &ResolvedPartition> {
        self.partitions.iter().chain([&self.unlisted_partition])
    }

    /// The values that the cluster or a partition requires of an option.
    pub(super) fn required_values<'a>(
        &'a self,
        partition: &'a ResolvedPartition,
        option: Opt,
    ) -> impl Iterator<Item = &'a str> {
        let all =
            self.scheduler().required_options.iter().chain(&partition.settings.required_options);
        all.map(|text| Requirement::parse(text, &self.dialect))
            .filter(move |required| required.option() == Some(option))
            .filter_map(|required| required.literal_value())
    }

    /// Whether all jobs of a partition have one QoS, so that its limits are those of the pair.
    pub(super) fn requires_qos(&self, partition: &ResolvedPartition) -> bool {
        self.required_values(partition, Opt::Qos).next().is_some()
    }

    pub fn forbidden_options<'a>(
        &'a self,
        partition: &ResolvedPartition,
        qos: JobQos<'a>,
    ) -> Vec<ForbiddenOption<'a>> {
        let qos = if let JobQos::Listed(name, qos) = qos { Some((name, qos)) } else { None };
        self.facts().forbidden_options(self.facts().partition_named(&partition.name), qos)
    }

    /// Whether no job in a partition may give an option as it is written, such as `--gres=gpu`.
    pub fn forbids(&self, partition: &ResolvedPartition, option: &str) -> bool {
        let option = Requirement::parse(option, &self.dialect);
        let forbidden = self.forbidden_options(partition, JobQos::None);
        forbidden.iter().any(|it| Requirement::parse(it.text, &self.dialect).covers(&option))
    }

    pub fn limits<'a>(
        &'a self,
        partition: &'a ResolvedPartition,
        qos: JobQos<'a>,
    ) -> JobLimits<'a> {
        let qos = match qos {
            JobQos::Listed(name, qos) => Some((name, qos)),
            JobQos::Unlisted if !self.requires_qos(partition) => Some(("", &self.unlisted_qos)),
            JobQos::Unlisted | JobQos::None => None,
        };
        let in_effect =
            self.facts().limits_in_effect(self.facts().partition_named(&partition.name), qos);
        let limits = in_effect.all.into_iter().filter(|limit| limit.key.side != Side::Default);
        let (of_qos, of_partition) = limits.partition(SpecLimit::is_qos_policy);
        JobLimits { of_partition, of_qos, deny_on_limit: in_effect.deny_on_limit }
    }
}

fn all_hosts(cluster: &Cluster) -> Option<HostList> {
    let of_types = cluster.nodes.values().map(|node| node.hosts.as_ref());
    let of_types: Vec<&HostList> = of_types.collect::<Option<_>>()?;
    let of_partitions = cluster.partitions.values().flat_map(|partition| &partition.hosts);
    cluster
        .is_complete(List::Nodes)
        .then(|| HostList::union_of(of_types.into_iter().chain(of_partitions)))
}

impl ResolvedPartition {
    fn new(name: &str, partition: &Partition, cluster: &Cluster, catalog: &NodeCatalog) -> Self {
        let scheduler = &cluster.scheduler;
        let (groups, size) = catalog.of(partition);
        let in_effect = cluster.limits_in_effect(cluster.partition_named(name), None);
        let default = |resource, scope| {
            let limit = in_effect.get(&LimitKey::new(Side::Default, resource, scope))?;
            let amount = amounts::written(limit)?;
            (amount > 0 && matches!(limit.value, Limit::Exactly(_))).then_some(amount)
        };
        let memory = |scope| Some((scope, default(Resource::Memory, scope)?));
        let default_memory = [Scope::Cpu, Scope::Core, Scope::Node].into_iter().find_map(memory);
        let default_time = in_effect.get(&LimitKey::DEFAULT_TIME).and_then(|limit| {
            let minutes = limit.value.exact().and(amounts::written(limit))?;
            Some((minutes, limit.origin == Origin::Cluster))
        });
        let min_nodes = LimitKey::new(Side::Min, Resource::Nodes, Scope::Job);
        let min_nodes = in_effect.all.iter().find(|it| it.key == min_nodes && !it.is_qos_policy());
        // Without a default, Slurm gives a job all the memory of its nodes.
        let gives_all = scheduler.imported && scheduler.tracks_memory == Some(true);
        Self {
            name: name.to_owned(),
            settings: partition.clone(),
            groups,
            size,
            allocation: partition.allocation.or(scheduler.allocation),
            min_nodes: min_nodes.and_then(|limit| Some(limit.value.exact()?.size())),
            default_time,
            default_memory: default_memory.or(gives_all.then_some((Scope::Node, 0))),
            default_memory_per_gpu: default(Resource::Memory, Scope::Gpu),
            default_cpus_per_gpu: default(Resource::Cpus, Scope::Gpu),
        }
    }

    pub fn is_listed(&self) -> bool {
        !self.name.is_empty()
    }

    /// How violations name it.
    pub fn origin(&self) -> Origin<'_> {
        if self.is_listed() { Origin::Partition(&self.name) } else { Origin::Cluster }
    }

    /// The minutes of a job that gives no time, and who sets them.
    pub fn default_time(&self) -> Option<(u64, Origin<'_>)> {
        let (minutes, is_inherited) = self.default_time?;
        Some((minutes, if is_inherited { Origin::Cluster } else { self.origin() }))
    }

    /// The memory of a job that asks for none, on nodes with so many CPUs to a core.
    pub fn default_memory(&self, core_cpus: u64) -> Option<MemoryPer> {
        Some(match self.default_memory? {
            (Scope::Core, mib) => MemoryPer::Cpu((mib / core_cpus.max(1)).max(1)),
            (Scope::Cpu, mib) => MemoryPer::Cpu(mib),
            (_, mib) => MemoryPer::Node(mib),
        })
    }

    /// A job's memory, with `--mem=0` taken as Slurm takes it before it has chosen nodes.
    pub(super) fn counted_memory(&self, memory: MemoryPer) -> Option<MemoryPer> {
        match memory {
            MemoryPer::Node(0) => self.typical(|node| node.usable_memory).map(MemoryPer::Node),
            memory => Some(memory),
        }
    }

    /// The most CPUs that a core of its nodes is known to have.
    pub(super) fn most_core_cpus(&self) -> u64 {
        self.groups.iter().filter_map(|group| group.hardware.core_cpus).fold(1, u64::max)
    }

    /// A figure of the node that Slurm takes for typical of the partition, which is the first by
    /// name. Where the names are unknown, the least figure of any node is taken.
    pub(super) fn typical(&self, figure: fn(&Hardware) -> Option<u64>) -> Option<u64> {
        let by_name = |group: &NodeGroup| {
            Some((group.hosts.as_ref()?.iter().next()?, figure(&group.hardware)))
        };
        match self.groups.iter().map(by_name).collect::<Option<Vec<_>>>() {
            Some(named) => named.into_iter().min()?.1,
            None => self.groups.iter().map(|group| figure(&group.hardware)).min()?,
        }
    }
}
