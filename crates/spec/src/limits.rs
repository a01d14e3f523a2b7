//! What a limit is: its key, its amount, and the table of the spec that sets it.
//!
//! [`fields`] lists the limits that a spec can give. [`Cluster::limits_in_effect`] works out which
//! of them hold for a job.
//!
//! [`Cluster::limits_in_effect`]: crate::Cluster::limits_in_effect

pub(crate) mod fields;

use std::fmt;

use base::units::Limit;

use crate::figure::Figure;
use crate::gres::{GPU, GresName};

/// Whether a figure is the least that a job may ask for, what it gets unasked, or the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Min,
    Default,
    Max,
}

/// What a limit counts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    Time,
    Nodes,
    Cpus,
    Memory,
    /// GPUs of any type, whether the spec writes `max_gpus` or `max_gres.gpu`.
    Gpus,
    /// One type of GPU, or another generic resource. [`Resource::gres`] makes it.
    Gres(GresName),
    NodeMinutes,
    CpuMinutes,
    GpuMinutes,
    RunningJobs,
    SubmittedJobs,
}

impl Resource {
    pub fn gres(name: GresName) -> Self {
        if name.is_gpu() && name.kind.is_none() { Self::Gpus } else { Self::Gres(name) }
    }

    /// Its name as a generic resource, if it is one.
    pub fn gres_name(&self) -> Option<GresName> {
        match self {
            Self::Gpus => Some(GresName::parse(GPU)),
            Self::Gres(name) => Some(name.clone()),
            _ => None,
        }
    }

    /// For a product such as CPU-minutes, the resource that the time limit is multiplied by.
    pub fn minutes_of(&self) -> Option<Self> {
        match self {
            Self::NodeMinutes => Some(Self::Nodes),
            Self::CpuMinutes => Some(Self::Cpus),
            Self::GpuMinutes => Some(Self::Gpus),
            _ => None,
        }
    }
}

/// What a resource is counted over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Job,
    /// What one job has on one node. The next four are parts of one job too.
    Node,
    Socket,
    Core,
    Cpu,
    Gpu,
    /// All jobs of a user.
    User,
    Account,
    /// All jobs of all users.
    Total,
}

/// Which limit is meant. It prints as the spec spells it, such as `max_cpus_per_user`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LimitKey {
    pub side: Side,
    pub resource: Resource,
    pub scope: Scope,
}

impl LimitKey {
    pub const MAX_TIME: Self = Self::max(Resource::Time, Scope::Job);
    pub const DEFAULT_TIME: Self = Self::new(Side::Default, Resource::Time, Scope::Job);

    pub const fn new(side: Side, resource: Resource, scope: Scope) -> Self {
        Self { side, resource, scope }
    }

    pub const fn max(resource: Resource, scope: Scope) -> Self {
        Self::new(Side::Max, resource, scope)
    }

    /// Memory per CPU, per core and per node are one setting in `slurm.conf`.
    pub fn is_memory_setting(&self) -> bool {
        self.resource == Resource::Memory
            && matches!(self.scope, Scope::Cpu | Scope::Core | Scope::Node)
    }

    pub fn with_side(&self, side: Side) -> Self {
        Self { side, ..self.clone() }
    }

    pub fn with_scope(&self, scope: Scope) -> Self {
        Self { scope, ..self.clone() }
    }
}

impl fmt::Display for LimitKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = match self.side {
            Side::Min => "min",
            Side::Default => "default",
            Side::Max => "max",
        };
        let scope = match self.scope {
            Scope::Job => "",
            Scope::Node => "_per_node",
            Scope::Socket => "_per_socket",
            Scope::Core => "_per_core",
            Scope::Cpu => "_per_cpu",
            Scope::Gpu => "_per_gpu",
            Scope::User => "_per_user",
            Scope::Account => "_per_account",
            Scope::Total => "_in_total",
        };
        let resource = match &self.resource {
            Resource::Time => "time",
            Resource::Nodes => "nodes",
            Resource::Cpus => "cpus",
            Resource::Memory => "memory",
            Resource::Gpus => "gpus",
            Resource::Gres(name) => return write!(f, "{side}_gres{scope}.{name}"),
            Resource::NodeMinutes => "node_minutes",
            Resource::CpuMinutes => "cpu_minutes",
            Resource::GpuMinutes => "gpu_minutes",
            Resource::RunningJobs => "running_jobs",
            Resource::SubmittedJobs => "submitted_jobs",
        };
        write!(f, "{side}_{resource}{scope}")
    }
}

/// The table of the spec that sets a limit. It prints as messages name it: ``QoS `long` ``.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin<'a> {
    /// `[scheduler]`, which speaks for all partitions.
    Cluster,
    Partition(&'a str),
    /// An entry of `[shared_limits]` that lists the partition.
    Shared(&'a str),
    /// The QoS that the partition names in `qos`, which binds every job there.
    PartitionQos(&'a str),
    /// The QoS that the job asks for, or gets by default.
    JobQos(&'a str),
}

impl Origin<'_> {
    /// The dotted key of the table, such as `partitions.batch`.
    pub fn table(self) -> String {
        match self {
            Self::Cluster => "scheduler".to_owned(),
            Self::Partition(name) => format!("partitions.{name}"),
            Self::Shared(name) => format!("shared_limits.{name}"),
            Self::PartitionQos(name) | Self::JobQos(name) => format!("qos.{name}"),
        }
    }

    pub fn is_qos(self) -> bool {
        matches!(self, Self::PartitionQos(_) | Self::JobQos(_))
    }
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cluster => f.write_str("the cluster"),
            Self::Partition(name) => write!(f, "partition `{name}`"),
            Self::Shared(name) => write!(f, "the shared quota `{name}`"),
            Self::PartitionQos(name) | Self::JobQos(name) => write!(f, "QoS `{name}`"),
        }
    }
}

/// One limit or default that a spec gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecLimit<'a> {
    pub key: LimitKey,
    pub value: Limit<Figure>,
    pub origin: Origin<'a>,
    /// The field of the origin's table that holds it, such as `max_time` or `max_gres`.
    pub field: &'static str,
    /// Its name within `field`, where that is a table of generic resources.
    pub gres: Option<&'a str>,
}

impl<'a> SpecLimit<'a> {
    pub fn new(
        key: LimitKey,
        value: Limit<impl Into<Figure>>,
        origin: Origin<'a>,
        field: &'static str,
    ) -> Self {
        Self { key, value: value.map(Into::into), origin, field, gres: None }
    }

    /// Its key within the origin's table, such as `max_time` or `max_gres.tmpfs`.
    pub fn name(&self) -> String {
        self.gres.map_or_else(|| self.field.to_owned(), |gres| format!("{}.{gres}", self.field))
    }

    /// Its dotted key in the spec, by which `Spec::places` finds its span.
    pub fn place(&self) -> String {
        format!("{}.{}", self.origin.table(), self.name())
    }

    /// Whether Slurm applies it as a limit of a QoS. `slurm.conf` has few limits for partitions, so
    /// any other that a spec puts on a partition stands for one of the partition's QoS. So does a
    /// shared quota, which Slurm keeps as one QoS on several partitions.
    pub fn is_qos_policy(&self) -> bool {
        let is_in_slurm_conf = matches!(
            (self.key.side, &self.key.resource, self.key.scope),
            (Side::Default, ..)
                | (Side::Min | Side::Max, Resource::Nodes, Scope::Job)
                | (Side::Max, Resource::Time, Scope::Job)
                | (Side::Max, Resource::Cpus, Scope::Node | Scope::Socket)
                | (Side::Max, Resource::Memory, Scope::Node | Scope::Cpu | Scope::Core)
        );
        self.origin.is_qos() || matches!(self.origin, Origin::Shared(_)) || !is_in_slurm_conf
    }
}
