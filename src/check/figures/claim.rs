//! What a page states: a subject, a quantity, a scope, a bound and a value, with its span.
//!
//! A claim is read without asking whether it is true, and [`judge`](super::judge) compares it with
//! a spec.

use std::ops::Range;
use std::rc::Rc;

use base::source::Span;
use spec::Scope;

use super::referent::Referent;
use super::value::TypedValue;
use crate::site::inventory::PlacedText;

/// What a figure counts or measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Time,
    Nodes,
    Sockets,
    Cores,
    /// What Slurm counts, which may be cores or threads. Of a node, it may also mean sockets.
    Cpus,
    Threads,
    NumaDomains,
    Gpus,
    Memory,
    GpuMemory,
    /// The disks of a node itself.
    Disk,
    Clock,
    TurboClock,
    /// The thermal design power of a processor.
    Power,
    PeakFlops,
    Jobs,
    RunningJobs,
    SubmittedJobs,
    /// Waiting jobs, which some count with the running ones and some without.
    QueuedJobs,
    /// The tasks of one job array.
    ArrayTasks,
    /// A size or count that does not say of what.
    Size,
    Quota,
    Files,
    /// The age at which files are deleted.
    Purge,
}

impl Quantity {
    pub fn counts_jobs(self) -> bool {
        matches!(self, Self::Jobs | Self::RunningJobs | Self::QueuedJobs | Self::SubmittedJobs)
    }

    /// Whether a partition or a QoS can have a limit on it.
    pub fn can_be_limited(self) -> bool {
        use Quantity::{Cores, Cpus, Gpus, Memory, Nodes, Time};
        self.counts_jobs() || matches!(self, Time | Nodes | Cores | Cpus | Gpus | Memory)
    }
}

/// The word that makes a figure a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Min,
    Default,
    Max,
    /// "Limit": a maximum, but of storage the usual one and not the most that can be granted.
    Limit,
}

/// What a figure says of its subject, as a column's heading or the words around it give that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    pub quantity: Quantity,
    pub scope: Option<Scope>,
    pub bound: Option<Bound>,
    /// `Some(true)` if it says "usable" or the like, and `Some(false)` if it says "installed".
    pub usable: Option<bool>,
}

impl Measure {
    pub fn new(quantity: Quantity, scope: Option<Scope>) -> Self {
        Self { quantity, scope, bound: None, usable: None }
    }

    pub fn with_bound(self, bound: Bound) -> Self {
        Self { bound: Some(bound), ..self }
    }
}

#[derive(Clone)]
pub struct Claim {
    pub subject: Referent,
    pub measure: Measure,
    /// What else the words may mean. A value that fits one of these is not reported.
    pub other_measures: Vec<Measure>,
    pub value: TypedValue,
    /// How many nodes the value is the sum for, as in "2 full nodes (256 cores)". Usually one.
    pub nodes: u64,
    pub span: Span,
    /// The text that it was read in, and the part of that which `span` stands for.
    pub text: Rc<PlacedText>,
    pub range: Range<usize>,
}
