//! An entry of a draft: the facts that pages give of it, each with its place.

use std::fmt;

use base::hostlist::HostList;
use base::source::Span;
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
            Self::Sockets | Self::NumaDomains => 64,
            Self::GpuCount => 16,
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldValue {
    Figure(Value),
    /// A limit that counts physical cores, where the spec counts Slurm's CPUs.
    Cores(u64),
    Text(String),
    Names(Vec<String>),
    Hosts(HostList),
    Flag(bool),
}

impl FieldValue {
    /// A figure as the value of a field.
    pub fn of(field: &Field, measure: &Measure, value: Value) -> Self {
        match (field, measure.quantity, value) {
            (Field::Limit(_), Quantity::Cores, Value::Count(cores)) => Self::Cores(cores),
            _ => Self::Figure(value),
        }
    }

    pub fn count(count: u64) -> Self {
        Self::Figure(Value::Count(count))
    }

    pub fn figure(&self) -> Option<Value> {
        match self {
            Self::Figure(value) => Some(*value),
            Self::Cores(cores) => Some(Value::Count(*cores)),
            _ => None,
        }
    }

    /// Whether two figures differ by more than rounding. Texts are worded too freely to tell.
    pub fn contradicts(&self, other: &Self) -> bool {
        let (Some(one), Some(other)) = (self.figure(), other.figure()) else { return false };
        let fits = |one: Value, other: Value| {
            one.agrees_with(other) || one.with_other_prefix().is_some_and(|it| it == other)
        };
        !fits(one, other) && !fits(other, one)
    }
}

impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Figure(value) => value.fmt(f),
            Self::Cores(cores) => write!(f, "{cores} cores"),
            Self::Text(text) => f.write_str(text),
            Self::Names(names) => f.write_str(&names.join(", ")),
            Self::Hosts(hosts) => hosts.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub field: Field,
    pub value: FieldValue,
    pub span: Span,
    /// How the value follows from what the page says, unless it says just that.
    pub remark: Option<String>,
    /// The other values that tables give.
    pub rivals: Vec<(FieldValue, Span)>,
    /// Why it is written only as a comment.
    pub doubt: Option<String>,
}

impl Fact {
    pub fn new(field: Field, value: FieldValue, span: Span) -> Self {
        Self { field, value, span, remark: None, rivals: Vec::new(), doubt: None }
    }

    pub fn with_remark(self, remark: impl Into<String>) -> Self {
        Self { remark: Some(remark.into()), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct DraftEntry {
    pub kind: EntryKind,
    /// Empty for "the compute nodes", until it is known which types those are.
    pub key: String,
    /// Where a page names it.
    pub span: Span,
    /// At most one for each field.
    pub facts: Vec<Fact>,
}

impl DraftEntry {
    pub fn new(kind: EntryKind, key: impl Into<String>, span: &Span) -> Self {
        Self { kind, key: key.into(), span: span.clone(), facts: Vec::new() }
    }

    pub fn get(&self, field: &Field) -> Option<&Fact> {
        self.facts.iter().find(|fact| fact.field == *field)
    }

    pub fn value(&self, field: &Field) -> Option<&FieldValue> {
        self.get(field).map(|fact| &fact.value)
    }

    /// A figure in its smallest unit.
    pub fn size(&self, field: &Field) -> Option<u64> {
        Some(self.value(field)?.figure()?.size())
    }

    pub fn text(&self, field: &Field) -> Option<&str> {
        if let FieldValue::Text(text) = self.value(field)? { Some(text) } else { None }
    }

    pub fn names(&self, field: &Field) -> Option<&[String]> {
        if let FieldValue::Names(names) = self.value(field)? { Some(names) } else { None }
    }

    pub fn hosts(&self) -> Option<&HostList> {
        if let FieldValue::Hosts(hosts) = self.value(&Field::Hosts)? { Some(hosts) } else { None }
    }

    pub fn figures(&self) -> usize {
        self.facts.iter().filter(|fact| fact.value.figure().is_some()).count()
    }

    pub fn take(&mut self, field: &Field) -> Option<Fact> {
        let at = self.facts.iter().position(|fact| fact.field == *field)?;
        Some(self.facts.remove(at))
    }

    /// Adds a fact, unless the entry has one for that field.
    pub fn fill(&mut self, fact: Fact) {
        if self.get(&fact.field).is_none() {
            self.facts.push(fact);
        }
    }

    /// The same, but a figure that contradicts the entry's own is kept as a rival of that.
    pub fn add(&mut self, fact: Fact) {
        match self.facts.iter_mut().find(|own| own.field == fact.field) {
            None => self.facts.push(fact),
            Some(own) if own.value.contradicts(&fact.value) => {
                own.rivals.push((fact.value, fact.span))
            }
            Some(_) => {}
        }
    }
}
