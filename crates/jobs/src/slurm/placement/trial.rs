//! One job in one partition with one QoS, and what Slurm counts for it before it chooses nodes.

use base::source::Span;
use spec::{GresName, Resource, Scope, Side, SpecLimit};

use crate::amounts::threshold;
use crate::slurm::cluster::{JobLimits, JobQos, ResolvedCluster, ResolvedPartition};
use crate::slurm::options::{MemoryPer, Opt};
use crate::slurm::request::{Demand, Request, Setting};
use crate::violation::{Basis, Cause, Violation};

/// Every option that can make a job larger.
pub fn size_options() -> Vec<Opt> {
    let resources = [Resource::Nodes, Resource::Cpus, Resource::Memory, Resource::Gpus];
    resources.iter().flat_map(options_for).copied().collect()
}

/// The options that decide the amount of a resource, the most telling first.
pub fn options_for(resource: &Resource) -> &'static [Opt] {
    use Opt::*;
    match resource {
        Resource::Nodes => &[Nodes, Nodelist, Ntasks, Gpus],
        Resource::Cpus => {
            &[Ntasks, NtasksPerNode, CpusPerTask, CpusPerGpu, Mincpus, Nodes, Exclusive]
        }
        Resource::Memory => &[Mem, MemPerCpu, MemPerGpu],
        Resource::Gpus | Resource::Gres(_) => {
            &[Gpus, Gres, GpusPerNode, GpusPerTask, GpusPerSocket, NtasksPerGpu]
        }
        Resource::Time | Resource::NodeMinutes | Resource::CpuMinutes | Resource::GpuMinutes => {
            &[Time]
        }
        Resource::SubmittedJobs | Resource::RunningJobs => &[Array],
    }
}

/// What a job counts for, against the limits of a QoS.
#[derive(Clone, Debug)]
pub struct Usage {
    pub nodes: u64,
    pub cpus: u64,
    pub memory: Option<u64>,
    pub gres: Vec<(GresName, u64)>,
    pub basis: Basis<'static>,
}

impl Usage {
    pub fn amount(&self, resource: &Resource) -> Option<u64> {
        match resource {
            Resource::Nodes => Some(self.nodes),
            Resource::Cpus => Some(self.cpus),
            Resource::Memory => self.memory,
            _ => {
                let limited = resource.gres_name()?;
                let covered = self.gres.iter().filter(|(name, _)| limited.covers(name));
                Some(covered.fold(0, |sum, &(_, amount)| amount.saturating_add(sum)))
            }
        }
    }
}

/// A job on a cluster. Violations borrow from the cluster for `'c`, and outlive the request, which
/// lasts for `'r`.
#[derive(Clone, Copy)]
pub struct Job<'c, 'r> {
    pub cluster: &'c ResolvedCluster,
    pub request: &'r Request<'r>,
    pub demand: &'r Demand,
}

/// A [`Job`] in one partition with one QoS.
pub struct Trial<'c, 'r> {
    pub cluster: &'c ResolvedCluster,
    pub request: &'r Request<'r>,
    pub demand: &'r Demand,
    pub partition: &'c ResolvedPartition,
    pub qos: JobQos<'c>,
    pub limits: JobLimits<'c>,
    /// The job's time limit, and where it comes from.
    pub time: Option<(u64, Basis<'c>)>,
    /// The fewest nodes, raised to what the partitions demand.
    pub min_nodes: u64,
    /// The first partition that the job lists, which gives it its defaults.
    first: &'c ResolvedPartition,
}

impl<'c, 'r> Trial<'c, 'r> {
    /// `list` holds all partitions of the job.
    pub fn new(
        Job { cluster, request, demand }: Job<'c, 'r>,
        list: &[&'c ResolvedPartition],
        partition: &'c ResolvedPartition,
        qos: JobQos<'c>,
    ) -> Self {
        let minimums = list.iter().map(|it| it.min_nodes.unwrap_or(1));
        let least = match minimums.min() {
            Some(least @ 1..) if !request.may_be_unknown(&[Opt::Nodes]) => least,
            _ => 1,
        };
        let min_nodes = match demand.min_nodes {
            Some(nodes) if demand.max_nodes.is_some_and(|most| most < least) => nodes,
            nodes => nodes.unwrap_or(1).max(least),
        };
        let (limits, first) = (cluster.limits(partition, qos), *list.first().unwrap_or(&partition));
        let trial =
            Self { cluster, request, demand, partition, qos, limits, time: None, min_nodes, first };
        Self { time: trial.time_limit(), ..trial }
    }

    fn time_limit(&self) -> Option<(u64, Basis<'c>)> {
        if self.request.may_have(Opt::Time) {
            return Some((self.request.number(Opt::Time)?, Basis::Typed));
        }
        if let Some((minutes, origin)) = self.first.default_time() {
            return Some((minutes, Basis::PartitionDefault(origin)));
        }
        if !self.cluster.scheduler().imported || !self.cluster.dialect.up_to_22_05() {
            return None;
        }
        // Up to 22.05, the job gets all that its QoS allows, even more than its partition does.
        let usage = self.requested();
        let longest =
            |limit: &SpecLimit| match (limit.key.side, &limit.key.resource, limit.key.scope) {
                (Side::Max, Resource::Time, Scope::Job) => threshold(limit),
                (_, product, _) => {
                    threshold(limit)?.checked_div(usage.amount(&product.minutes_of()?)?)
                }
            };
        Some((self.limits.of_qos.iter().filter_map(longest).min()?, Basis::QosTime))
    }

    /// The constraint that the job's nodes must meet. A preferred one replaces it where it can be
    /// met, and 22.05 refuses the job where it cannot.
    pub fn constraint(&self) -> Option<&'r Setting> {
        match self.request.given(Opt::Prefer) {
            Some(_) if self.cluster.dialect.up_to_22_05() => self.request.known(Opt::Prefer),
            Some(_) => None,
            None => self.request.known(Opt::Constraint),
        }
    }

    /// The place of the option that decides a resource, or else of what chose the limit.
    pub fn span_of(&self, resource: &Resource) -> Span {
        self.request.span_of(&[options_for(resource), &[Opt::Qos, Opt::Partition]].concat())
    }

    /// The violation if `amount` breaks the limit.
    pub fn test(
        &self,
        limit: &SpecLimit<'c>,
        amount: u64,
        basis: Basis<'c>,
    ) -> Option<Violation<'c>> {
        let mut cause = Cause::of_limit(limit, amount, basis)?;
        if let (Cause::Limit { unlisted_qos, .. }, JobQos::Unlisted) = (&mut cause, self.qos) {
            *unlisted_qos = self.request.text(Opt::Qos).map(str::to_owned);
        }
        Some(cause.at(self.span_of(&limit.key.resource)))
    }

    /// Whether the job is known to ask for no memory.
    pub fn gets_default_memory(&self) -> bool {
        self.demand.memory.is_none() && !self.request.may_be_unknown(options_for(&Resource::Memory))
    }

    /// The memory that the job asks for, or gets by default from `partition`.
    pub fn memory(&self, partition: &ResolvedPartition) -> Option<MemoryPer> {
        match self.gets_default_memory() {
            true => partition.default_memory(partition.most_core_cpus()),
            false => self.demand.memory,
        }
    }

    /// What Slurm counts for the job before it has chosen nodes.
    pub fn requested(&self) -> Usage {
        let (demand, nodes) = (self.demand, self.min_nodes);
        let (cpus, gres) = (demand.cpus(), demand.gres_on(nodes));
        let usage = Usage { nodes, cpus, memory: None, gres, basis: Basis::Typed };
        let memory = self.memory(self.first).and_then(|memory| {
            let (mib, times) = match self.first.counted_memory(memory)? {
                MemoryPer::Node(mib) => (mib, nodes),
                MemoryPer::Cpu(mib) => (mib, cpus),
                MemoryPer::Gpu(mib) => (mib, usage.amount(&Resource::Gpus)?),
            };
            Some(mib.saturating_mul(times))
        });
        Usage { memory, ..usage }
    }
}
