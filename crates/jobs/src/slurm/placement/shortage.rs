//! Why a job finds no nodes, and which of its options is to blame.

use spec::{Resource, Scope, sum};

use super::node_fit::NodeNeeds;
use super::trial::{Trial, options_for};
use crate::slurm::cluster::Hardware;
use crate::slurm::cluster::features::clash;
use crate::slurm::options::{Constraint, MemoryPer, Opt};
use crate::slurm::request::Setting;
use crate::violation::{Basis, Cause, NodeLack, PartitionLack, Shortfall, Violation};

/// The options that decide the CPUs on a node, the most telling first.
const CPU_OPTIONS: &[Opt] = &[
    Opt::NtasksPerNode,
    Opt::NtasksPerSocket,
    Opt::CpusPerTask,
    Opt::CpusPerGpu,
    Opt::Mincpus,
    Opt::Ntasks,
    Opt::Mem,
    Opt::MemPerCpu,
    Opt::Exclusive,
];

pub enum Shortage<'c> {
    /// No node meets the constraint, or fewer than it counts.
    Constraint { is_counted: bool },
    /// No node is large enough, and this one comes nearest.
    Node(&'c Hardware, Shortfall<NodeLack>),
    /// The nodes that suit the job are too few.
    Partition(Shortfall<PartitionLack>),
}

impl<'c> Shortage<'c> {
    pub fn of_nodes(asked: u64, has: u64) -> Self {
        Self::Partition(Shortfall { lack: PartitionLack::SuitableNodes, asked, has })
    }

    /// Orders shortages from the nearest miss, which is the one to report.
    pub fn rank(&self) -> (u8, u64) {
        match self {
            Self::Partition(Shortfall { lack: PartitionLack::SuitableNodes, has: 0, .. }) => (6, 0),
            Self::Partition(shortfall) => (0, u64::MAX - shortfall.has),
            Self::Node(_, Shortfall { lack, asked, has }) => {
                let stage = match lack {
                    NodeLack::Memory => 1,
                    NodeLack::Tasks | NodeLack::AllowedCpus(_) => 2,
                    NodeLack::Cpus | NodeLack::UsedThreads => 3,
                    _ => 4,
                };
                (stage, asked.saturating_mul(1000).checked_div(*has).unwrap_or(u64::MAX))
            }
            Self::Constraint { .. } => (5, 0),
        }
    }

    pub fn violation(self, trial: &Trial<'c, '_>, needs: &NodeNeeds) -> Violation<'c> {
        match self {
            Self::Constraint { is_counted } => constraint(trial, is_counted),
            Self::Node(node, shortfall) => node_too_small(trial, needs, node, shortfall),
            Self::Partition(shortfall) => too_few_nodes(trial, shortfall),
        }
    }
}

/// The violation of a job that asks for more nodes or CPUs than its whole partition has, or for
/// hosts that are not in it.
pub fn of_partition<'c>(trial: &Trial<'c, '_>) -> Option<Violation<'c>> {
    let groups = &trial.partition.groups;
    let total = |each: fn(&Hardware) -> Option<u64>| {
        sum(groups.iter().map(|group| group.count?.checked_mul(each(&group.hardware)?)))
    };
    for (resource, asked, has) in [
        (Resource::Nodes, trial.min_nodes, trial.partition.size.or_else(|| total(|_| Some(1)))),
        (Resource::Cpus, trial.demand.cpus(), total(|node| node.cpus)),
    ] {
        if let Some(has) = has.filter(|&has| has < asked) {
            let lack = PartitionLack::Total(resource);
            return Some(too_few_nodes(trial, Shortfall { lack, asked, has }));
        }
    }
    let required = trial.demand.required_hosts.clone()?;
    let hosts =
        groups.iter().try_fold(required, |rest, it| Some(rest.difference(it.hosts.as_ref()?)))?;
    let (partition, span) = (trial.partition.origin(), trial.span_of(&Resource::Nodes));
    (!hosts.is_empty()).then(|| Cause::HostsOutside { partition, hosts }.at(span))
}

fn too_few_nodes<'c>(trial: &Trial<'c, '_>, shortfall: Shortfall<PartitionLack>) -> Violation<'c> {
    let span = trial.span_of(match &shortfall.lack {
        PartitionLack::Total(resource) | PartitionLack::Gres(resource, _) => resource,
        PartitionLack::SuitableNodes => &Resource::Nodes,
        PartitionLack::Tasks(_) => &Resource::Cpus,
    });
    Cause::TooFewNodes { partition: trial.partition.origin(), shortfall }.at(span)
}

fn constraint<'c>(trial: &Trial<'c, '_>, is_counted: bool) -> Violation<'c> {
    let (partition, setting) = (trial.partition.origin(), trial.constraint());
    let named = setting.and_then(Setting::constraint).map_or(Vec::new(), Constraint::features);
    let clash = clash(trial.cluster.facts(), &named).map(|pair| pair.map(str::to_owned));
    let text = setting.map(|setting| setting.text.clone()).unwrap_or_default();
    let span = setting.map_or(&trial.request.submission.span, |setting| &setting.span);
    Cause::Constraint { partition, text, is_counted, clash }.at(span.clone())
}

fn node_too_small<'c>(
    trial: &Trial<'c, '_>,
    needs: &NodeNeeds,
    node: &'c Hardware,
    shortfall: Shortfall<NodeLack>,
) -> Violation<'c> {
    let (demand, request, lack) = (trial.demand, trial.request, &shortfall.lack);
    let is_of_cpus =
        matches!(lack, NodeLack::Cpus | NodeLack::UsedThreads | NodeLack::AllowedCpus(_));
    let basis = match (lack, demand.memory) {
        _ if is_of_cpus && needs.cpus_added => Basis::AddedNodeCpus,
        (NodeLack::AllowedCpus(_), _) if needs.is_whole_node() => Basis::WholeNode,
        (NodeLack::Memory, None) => Basis::DefaultMemory,
        (NodeLack::Memory, Some(MemoryPer::Cpu(_) | MemoryPer::Gpu(_))) => Basis::MemorySum,
        _ => Basis::Typed,
    };
    if let &NodeLack::AllowedCpus(scope) = lack
        && let Some(limit) = trial.limits.partition_max(Resource::Cpus, scope)
    {
        let shares = if scope == Scope::Socket { node.sockets.unwrap_or(1).max(1) } else { 1 };
        if let Some(cause) = Cause::of_limit(limit, shortfall.asked.div_ceil(shares), basis) {
            return cause.at(request.span_of(CPU_OPTIONS));
        }
    }
    let options: &[Opt] = match lack {
        NodeLack::Gres(lacking) => {
            let asked = demand.gres.iter().find(|gres| gres.resource() == *lacking);
            &[asked.map_or(Opt::Gres, |gres| gres.option)]
        }
        NodeLack::Sockets => &[Opt::SocketsPerNode, Opt::ExtraNodeInfo],
        NodeLack::SocketCores => &[Opt::CoresPerSocket, Opt::ExtraNodeInfo],
        NodeLack::Threads => &[Opt::ThreadsPerCore, Opt::ExtraNodeInfo],
        NodeLack::TmpDisk => &[Opt::Tmp],
        NodeLack::SocketTasks => &[Opt::NtasksPerSocket],
        NodeLack::Memory => options_for(&Resource::Memory),
        _ => CPU_OPTIONS,
    };
    // One task on a node is not what makes the job too large for it.
    let is_above_one = |option: &&Opt| is_of_cpus && request.number(**option) > Some(1);
    let cause = Vec::from_iter(options.iter().find(is_above_one).copied());
    let span = request.span_of(&[&cause, options, &[Opt::Partition]].concat());
    let is_narrowed = trial.constraint().is_some()
        || !demand.gres.is_empty() && !matches!(lack, NodeLack::Gres(_));
    let (partition, node_type) = (trial.partition.origin(), node.name.as_str());
    Cause::NodeTooSmall { partition, node_type, shortfall, basis, is_narrowed }.at(span)
}
