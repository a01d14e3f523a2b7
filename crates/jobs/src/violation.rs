//! Why a cluster would not run a job, as data. `wording` turns each violation into a finding.
//!
//! Amounts have the units of [`amounts`]. Where a violation names a partition by an [`Origin`],
//! `Origin::Cluster` stands for a partition that the spec does not list.

use base::diagnostic::Rule;
use base::hostlist::HostList;
use base::source::Span;
use spec::{ForbiddenOption, Origin, QosRefusal, Resource, Scope, Side, SpecLimit, State};

use crate::submission::OtherScheduler;
use crate::{amounts, rules};

#[derive(Clone, Debug)]
pub struct Violation<'a> {
    pub cause: Cause<'a>,
    /// The option that asks for it, or the job if no single option does.
    pub span: Span,
    /// Whether the job leaves its partition open, and fails in all others too.
    pub tried_other_partitions: bool,
    /// Whether the job leaves its QoS open, and fails with all others too.
    pub tried_other_qos: bool,
}

#[derive(Clone, Debug)]
pub enum Cause<'a> {
    /// The job is over a maximum or below a minimum. `unlisted_qos` is the QoS that it names, if
    /// the spec does not list that one, which may then have a flag that lifts the limit.
    Limit {
        limit: SpecLimit<'a>,
        asked: u64,
        basis: Basis<'a>,
        unlisted_qos: Option<String>,
    },
    /// The least time that the job accepts is more than the partition's default gives it.
    MinTimeOverDefault {
        partition: Origin<'a>,
        default: u64,
    },
    /// The indices of an array must stay below `size`.
    ArrayIndex {
        index: u64,
        size: u64,
    },
    /// The partition starts no job. If its state is `Up`, it is for root only.
    Closed {
        partition: Origin<'a>,
        state: State,
    },
    /// `usable` are the QoS that the partition does take.
    QosNotAllowed {
        partition: &'a str,
        qos: String,
        is_named: bool,
        list: QosRefusal,
        usable: Vec<&'a str>,
    },
    /// `field` of `origin` requires an option. `given` is the job's other value for it, if any.
    MissingOption {
        option: &'a str,
        origin: Origin<'a>,
        field: &'static str,
        given: Option<String>,
    },
    Forbidden(ForbiddenOption<'a>),
    /// The cluster has nothing of this name. `known` are the names to suggest.
    Unknown {
        kind: NameKind,
        name: String,
        known: Vec<String>,
    },
    /// `translated_from` is the scheduler whose directive the hosts were read from, if another's.
    UnknownHosts {
        hosts: HostList,
        translated_from: Option<OtherScheduler>,
    },
    /// The Slurm cluster that the job names lacks this partition, or has none at all.
    OtherSlurmCluster {
        name: String,
        partition: Option<Origin<'a>>,
        known: Vec<&'a str>,
    },
    /// The cluster cannot schedule by this option for GPUs.
    UnsupportedGpuOption(&'static str),
    TooFewLicenses {
        name: String,
        asked: u64,
        has: u64,
    },
    /// No nodes meet the constraint, or not as many as it counts. `clash` are two of its features
    /// that never occur together.
    Constraint {
        partition: Origin<'a>,
        text: String,
        is_counted: bool,
        clash: Option<[String; 2]>,
    },
    /// The job names hosts of other partitions.
    HostsOutside {
        partition: Origin<'a>,
        hosts: HostList,
    },
    /// The nodes of the partition together have too little.
    TooFewNodes {
        partition: Origin<'a>,
        shortfall: Shortfall<PartitionLack>,
    },
    /// No node is large enough, and `node_type` comes nearest. `is_narrowed` says that features or
    /// generic resources rule some nodes out.
    NodeTooSmall {
        partition: Origin<'a>,
        node_type: &'a str,
        shortfall: Shortfall<NodeLack>,
        basis: Basis<'a>,
        is_narrowed: bool,
    },
}

/// How the amount that is held against a limit comes about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis<'a> {
    /// The options show it.
    Typed,
    ShortestTime,
    PartitionDefault(Origin<'a>),
    QosTime,
    NodeForEachTask,
    DefaultMemory,
    AllMemory,
    MemoryOfCpus(u64),
    /// Memory for each CPU or GPU, added up for one node.
    MemorySum,
    /// The job is given whole nodes. The first is for all of them, and the second for one.
    WholeNodes,
    WholeNode,
    /// CPUs are added to carry the job's memory. The first is for the job, the second for a node.
    AddedCpus,
    AddedNodeCpus,
    /// The request is rounded up to the unit of allocation.
    Allocated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Partition,
    Qos,
    Feature,
    Gres,
    /// A generic resource such as `GPUs`.
    SlipForGpu,
    License,
}

/// What there is too little of, how much the job needs, and how much there is.
#[derive(Clone, Debug)]
pub struct Shortfall<Lack> {
    pub lack: Lack,
    pub asked: u64,
    pub has: u64,
}

#[derive(Clone, Debug)]
pub enum PartitionLack {
    /// Counted over all its nodes, whether or not they suit the job.
    Total(Resource),
    SuitableNodes,
    Tasks(ChosenNodes),
    Gres(Resource, ChosenNodes),
}

/// How many nodes the job was laid out on, and what kept it from having more.
#[derive(Clone, Copy, Debug)]
pub enum ChosenNodes {
    AllThatItAsksFor(u64),
    AllThatSuit(u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeLack {
    Gres(Resource),
    Sockets,
    SocketCores,
    Threads,
    TmpDisk,
    Cpus,
    /// The job leaves some threads of each core idle, and the rest are too few.
    UsedThreads,
    /// The node has the CPUs, but the partition does not give a job that many.
    AllowedCpus(Scope),
    Tasks,
    SocketTasks,
    Memory,
}

impl<'a> Cause<'a> {
    pub(crate) fn at(self, span: Span) -> Violation<'a> {
        Violation { cause: self, span, tried_other_partitions: false, tried_other_qos: false }
    }

    /// The cause if `asked` breaks the limit.
    pub(crate) fn of_limit(limit: &SpecLimit<'a>, asked: u64, basis: Basis<'a>) -> Option<Self> {
        let threshold = amounts::threshold(limit)?;
        let breaks =
            if limit.key.side == Side::Min { asked < threshold } else { asked > threshold };
        breaks.then(|| Self::Limit { limit: limit.clone(), asked, basis, unlisted_qos: None })
    }

    pub fn rule(&self) -> &'static Rule {
        match self {
            Self::Limit { limit, .. } if limit.key.side == Side::Min => &rules::BELOW_MINIMUM,
            Self::Limit { limit, .. } => match limit.key.resource {
                Resource::Time => &rules::TIME_OVER_LIMIT,
                Resource::NodeMinutes | Resource::CpuMinutes | Resource::GpuMinutes => {
                    &rules::TIME_OVER_LIMIT
                }
                Resource::Nodes => &rules::NODES_OVER_LIMIT,
                Resource::Cpus => &rules::CPUS_OVER_LIMIT,
                Resource::Memory => &rules::MEMORY_OVER_LIMIT,
                Resource::Gpus | Resource::Gres(_) => &rules::GRES_OVER_LIMIT,
                Resource::SubmittedJobs | Resource::RunningJobs => &rules::JOBS_OVER_LIMIT,
            },
            Self::MinTimeOverDefault { .. } => &rules::TIME_OVER_LIMIT,
            Self::ArrayIndex { .. } => &rules::JOBS_OVER_LIMIT,
            Self::Closed { .. } => &rules::CLOSED_PARTITION,
            Self::QosNotAllowed { .. } => &rules::QOS_NOT_ALLOWED,
            Self::MissingOption { .. } => &rules::MISSING_REQUIRED_OPTION,
            Self::Forbidden(_) => &rules::FORBIDDEN_OPTION,
            Self::Unknown { kind, .. } => match kind {
                NameKind::Partition => &rules::UNKNOWN_PARTITION,
                NameKind::Qos => &rules::UNKNOWN_QOS,
                NameKind::Feature => &rules::UNKNOWN_FEATURE,
                NameKind::Gres | NameKind::SlipForGpu => &rules::UNKNOWN_GRES,
                NameKind::License => &rules::UNKNOWN_LICENSE,
            },
            Self::UnknownHosts { .. } => &rules::UNKNOWN_HOST,
            Self::OtherSlurmCluster { .. } => &rules::UNKNOWN_SLURM_CLUSTER,
            Self::UnsupportedGpuOption(_) => &rules::UNKNOWN_GRES,
            Self::Constraint { .. } => &rules::UNSATISFIABLE_CONSTRAINT,
            Self::TooFewLicenses { .. }
            | Self::HostsOutside { .. }
            | Self::TooFewNodes { .. }
            | Self::NodeTooSmall { .. } => &rules::EXCEEDS_HARDWARE,
        }
    }

    /// How far the job is from passing, as the larger amount in per cent of the smaller. Of several
    /// places where a job may have been meant to run, the nearest miss is reported.
    pub(crate) fn distance(&self) -> u64 {
        const FAR: u64 = u32::MAX as u64;
        let (asked, has) = match self {
            Self::Limit { limit, asked, .. } => (*asked, amounts::threshold(limit).unwrap_or(0)),
            Self::TooFewNodes { shortfall, .. } => (shortfall.asked, shortfall.has),
            Self::NodeTooSmall { shortfall, .. } => (shortfall.asked, shortfall.has),
            // A partition that takes no job at all is the last to be meant.
            Self::Closed { .. } => return FAR * 16,
            _ => return FAR,
        };
        asked.max(has).saturating_mul(100).checked_div(asked.min(has)).map_or(FAR, |it| it.min(FAR))
    }
}
