//! The keys of a spec that a draft can give, and which of them a figure is.

use spec::{EntryKind, LimitKey, Partition, Qos};

use crate::check::figures::claim::{Measure, Quantity};
use crate::check::figures::judge::{Question, StorageKey, questions};
use crate::check::figures::value::{Dimension, Value};

/// A key of an entry. It prints as the spec spells it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    Name,
    Role,
    Hosts,
    /// How many nodes a node type or a partition has.
    Count,
    /// The key of a node type's processor.
    Processor,
    CpuModel,
    Sockets,
    SlurmSockets,
    CoresPerSocket,
    CoresPerNode,
    CpusPerNode,
    ThreadsPerCore,
    /// No key of a spec, but it gives the threads of a core.
    ThreadsPerNode,
    NumaDomains,
    Clock,
    TurboClock,
    Power,
    Memory,
    UsableMemory,
    DiskSize,
    GpuModel,
    GpuCount,
    GpuMemory,
    /// The node types of a partition.
    NodeTypes,
    /// The partitions in which a QoS is valid.
    Partitions,
    Default,
    Limit(LimitKey),
    OverridesTime,
    OverridesMaxNodes,
    Path,
    Variable,
    BackedUp,
    Storage(StorageKey),
}

impl Field {
    /// What a figure with this measure most likely is of an entry, if a spec can hold that.
    pub fn of(kind: EntryKind, measure: &Measure, value: Value) -> Option<Self> {
        let question = questions(kind, measure).into_iter().next()?;
        let is_of_dimension = match (value, question.dimension()) {
            (Value::Unlimited, _) => matches!(question, Question::Limit(_) | Question::Storage(_)),
            (Value::Count(_), Dimension::Count)
            | (Value::Time(_), Dimension::Time)
            | (Value::Memory(_), Dimension::Memory)
            | (Value::Storage(_), Dimension::Storage)
            | (Value::Frequency(_), Dimension::Frequency)
            | (Value::Power(_), Dimension::Power) => true,
            _ => false,
        };
        let field = match question {
            Question::Limit(key) => {
                let known = if kind == EntryKind::Qos {
                    Qos::LIMIT_FIELDS
                } else {
                    Partition::LIMIT_FIELDS
                };
                known.contains(&key.to_string().as_str()).then_some(Self::Limit(key))?
            }
            Question::Storage(key) => Self::Storage(key),
            Question::Total(Quantity::Nodes) => Self::Count,
            Question::CoresPerSocket => Self::CoresPerSocket,
            Question::ThreadsPerCore => Self::ThreadsPerCore,
            Question::Each(quantity) => Self::of_one_node(quantity, measure)?,
            _ => return None,
        };
        is_of_dimension.then_some(field)
    }

    fn of_one_node(quantity: Quantity, measure: &Measure) -> Option<Self> {
        Some(match quantity {
            Quantity::Sockets => Self::Sockets,
            Quantity::Cores => Self::CoresPerNode,
            Quantity::Cpus => Self::CpusPerNode,
            Quantity::Threads => Self::ThreadsPerNode,
            Quantity::NumaDomains => Self::NumaDomains,
            Quantity::Gpus => Self::GpuCount,
            Quantity::Memory if measure.usable == Some(true) => Self::UsableMemory,
            Quantity::Memory => Self::Memory,
            Quantity::GpuMemory => Self::GpuMemory,
            Quantity::Disk => Self::DiskSize,
            Quantity::Clock => Self::Clock,
            Quantity::TurboClock => Self::TurboClock,
            Quantity::Power => Self::Power,
            _ => return None,
        })
    }

    /// Whether one node can have so much. A larger figure is that of many nodes together.
    pub fn is_plausible(&self, value: Value) -> bool {
        let most = match self {
            Self::NumaDomains => 64,
            Self::Sockets | Self::GpuCount => 16,
            Self::ThreadsPerCore => 8,
            Self::CoresPerSocket => 512,
            Self::CoresPerNode | Self::CpusPerNode => 1024,
            Self::ThreadsPerNode => 2048,
            Self::Memory | Self::UsableMemory => 32 << 40,
            Self::GpuMemory => 512 << 30,
            _ => return true,
        };
        (1..=most).contains(&value.size())
    }

    /// Whether it tells of a processor, and so of every node that has that model.
    pub fn is_of_processor(&self) -> bool {
        use Field::*;
        matches!(self, CpuModel | CoresPerSocket | Clock | TurboClock | Power)
    }

    /// Whether it tells what one node is made of.
    pub fn is_hardware(&self) -> bool {
        use Field::*;
        self.is_of_processor()
            || self.list().is_some()
            || matches!(self, Sockets | CoresPerNode | CpusPerNode | Memory | UsableMemory)
            || matches!(self, ThreadsPerCore | ThreadsPerNode | NumaDomains)
    }

    /// The list of a node type in whose one item it stands.
    pub fn list(&self) -> Option<&'static str> {
        match self {
            Self::GpuModel | Self::GpuCount | Self::GpuMemory => Some("gpus"),
            Self::DiskSize => Some("disks"),
            _ => None,
        }
    }

    pub fn key_in(&self, kind: EntryKind) -> String {
        let key = match self {
            Self::Limit(key) => return key.to_string(),
            Self::Storage(key) => key.name(),
            Self::Count if kind == EntryKind::Partition => "node_count",
            Self::CoresPerSocket if kind == EntryKind::Processor => "cores",
            Self::Name => "name",
            Self::Role => "role",
            Self::Hosts => "hosts",
            Self::Count | Self::GpuCount => "count",
            Self::Processor => "cpu",
            Self::CpuModel | Self::GpuModel => "model",
            Self::Sockets => "sockets",
            Self::SlurmSockets => "slurm_sockets",
            Self::CoresPerSocket => "cores_per_socket",
            Self::CoresPerNode => "cores_per_node",
            Self::CpusPerNode => "cpus_per_node",
            Self::ThreadsPerCore => "threads_per_core",
            Self::ThreadsPerNode => "threads_per_node",
            Self::NumaDomains => "numa_domains",
            Self::Clock => "clock",
            Self::TurboClock => "turbo_clock",
            Self::Power => "power",
            Self::Memory | Self::GpuMemory => "memory",
            Self::UsableMemory => "usable_memory",
            Self::DiskSize => "size",
            Self::NodeTypes => "nodes",
            Self::Partitions => "partitions",
            Self::Default => "default",
            Self::OverridesTime => "overrides_partition_time",
            Self::OverridesMaxNodes => "overrides_partition_max_nodes",
            Self::Path => "path",
            Self::Variable => "variable",
            Self::BackedUp => "backed_up",
        };
        key.to_owned()
    }
}
