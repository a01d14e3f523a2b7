//! The figures of a spec that a measure may stand for, likeliest first.
//!
//! "Nodes" beside a partition is its size on one site and the size of a job on another. In a table
//! the whole column decides between such readings, so one wrong cell cannot pass as the other meaning.

use spec::{EntryKind, LimitKey, Resource, Scope, Side};

use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::value::Dimension;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// A limit or default of a partition or QoS.
    Limit(LimitKey),
    /// What one node has.
    Each(Quantity),
    /// What all the nodes of a partition or type have together.
    Total(Quantity),
    CoresPerSocket,
    ThreadsPerCore,
    MemoryPerCore,
    MemoryPerSocket,
    NumaDomainsPerSocket,
    /// The most tasks that a job array may have.
    ArrayTasks,
    /// A figure of a file system.
    Storage(StorageKey),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageKey {
    Capacity,
    Quota,
    MaxQuota,
    GroupQuota,
    FileQuota,
    MaxFileQuota,
    GroupFileQuota,
    PurgeAfter,
}

impl StorageKey {
    /// Whether it is a second quota, which few file systems have.
    pub fn is_for_groups(self) -> bool {
        matches!(self, Self::GroupQuota | Self::GroupFileQuota)
    }

    /// As the spec spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Capacity => "capacity",
            Self::Quota => "quota",
            Self::MaxQuota => "max_quota",
            Self::FileQuota => "file_quota",
            Self::MaxFileQuota => "max_file_quota",
            Self::GroupQuota => "group_quota",
            Self::GroupFileQuota => "group_file_quota",
            Self::PurgeAfter => "purge_after",
        }
    }
}

impl Question {
    pub fn dimension(&self) -> Dimension {
        use StorageKey::{FileQuota, GroupFileQuota, MaxFileQuota, PurgeAfter};
        match self {
            Self::Limit(key) if key.resource == Resource::Time => Dimension::Time,
            Self::Limit(key) if key.resource == Resource::Memory => Dimension::Memory,
            Self::MemoryPerCore | Self::MemoryPerSocket => Dimension::Memory,
            Self::Each(quantity) | Self::Total(quantity) => match quantity {
                Quantity::Memory | Quantity::GpuMemory => Dimension::Memory,
                Quantity::Disk => Dimension::Storage,
                Quantity::Clock | Quantity::TurboClock => Dimension::Frequency,
                Quantity::Power => Dimension::Power,
                Quantity::PeakFlops => Dimension::Flops,
                _ => Dimension::Count,
            },
            Self::Storage(PurgeAfter) => Dimension::Time,
            Self::Storage(FileQuota | MaxFileQuota | GroupFileQuota) => Dimension::Count,
            Self::Storage(_) => Dimension::Storage,
            Self::Limit(_)
            | Self::CoresPerSocket
            | Self::ThreadsPerCore
            | Self::NumaDomainsPerSocket
            | Self::ArrayTasks => Dimension::Count,
        }
    }

    /// What is asked, to follow "the".
    pub fn noun(&self) -> String {
        let of = |quantity: &Quantity| match quantity {
            Quantity::Memory => "memory".to_owned(),
            Quantity::GpuMemory => "GPU memory".to_owned(),
            Quantity::Disk => "local disk".to_owned(),
            Quantity::PeakFlops => "peak performance".to_owned(),
            Quantity::Gpus => "number of GPUs".to_owned(),
            Quantity::Cpus => "number of CPUs".to_owned(),
            Quantity::NumaDomains => "number of NUMA domains".to_owned(),
            _ => format!("number of {quantity:?}").to_lowercase(),
        };
        match self {
            Self::Limit(key) => format!("`{key}`"),
            Self::Storage(key) => format!("`{}`", key.name()),
            Self::Each(Quantity::Clock) => "clock rate".to_owned(),
            Self::Each(Quantity::TurboClock) => "turbo clock rate".to_owned(),
            Self::Each(Quantity::Power) => "processor's power".to_owned(),
            Self::Each(Quantity::GpuMemory) => "GPU memory".to_owned(),
            Self::Each(quantity) => format!("{} per node", of(quantity)),
            Self::Total(quantity) => of(quantity),
            Self::CoresPerSocket => "number of cores per socket".to_owned(),
            Self::ThreadsPerCore => "number of threads per core".to_owned(),
            Self::MemoryPerCore => "memory per core".to_owned(),
            Self::MemoryPerSocket => "memory per socket".to_owned(),
            Self::NumaDomainsPerSocket => "number of NUMA domains per socket".to_owned(),
            Self::ArrayTasks => "largest job array".to_owned(),
        }
    }
}

pub fn questions(kind: EntryKind, measure: &Measure) -> Vec<Question> {
    match kind {
        EntryKind::FileSystem => of_storage(measure),
        EntryKind::Processor => of_processor(measure),
        EntryKind::NodeType => of_hardware(measure),
        EntryKind::Partition if measure.bound.is_none() || measure.scope == Some(Scope::Total) => {
            [of_hardware(measure), of_limits(measure)].concat()
        }
        _ => of_limits(measure),
    }
}

fn of_processor(measure: &Measure) -> Vec<Question> {
    use Quantity::{Clock, Cores, Power, Threads, TurboClock};
    match (measure.quantity, measure.scope) {
        (Cores, None | Some(Scope::Socket | Scope::Cpu)) => vec![Question::CoresPerSocket],
        (Threads, Some(Scope::Core)) => vec![Question::ThreadsPerCore],
        (Clock | TurboClock | Power, _) => vec![Question::Each(measure.quantity)],
        _ => Vec::new(),
    }
}

fn of_hardware(measure: &Measure) -> Vec<Question> {
    use Quantity::*;
    use Question::{CoresPerSocket, Each, MemoryPerCore, Total};
    let quantity = measure.quantity;
    match (quantity, measure.scope) {
        (Nodes | Size, None | Some(Scope::Total)) => vec![Total(Nodes)],
        (GpuMemory | Disk | NumaDomains, None | Some(Scope::Node))
        | (GpuMemory, Some(Scope::Gpu))
        | (Clock | TurboClock | Power, _) => vec![Each(quantity)],
        (Cores, Some(Scope::Socket | Scope::Core | Scope::Cpu)) => vec![CoresPerSocket],
        (Threads, Some(Scope::Core | Scope::Cpu)) => vec![Question::ThreadsPerCore],
        (Memory, Some(Scope::Core | Scope::Cpu)) => vec![MemoryPerCore],
        (NumaDomains, Some(Scope::Socket | Scope::Cpu)) => vec![Question::NumaDomainsPerSocket],
        (Memory, Some(Scope::Socket)) => vec![Question::MemoryPerSocket],
        (Sockets | Cores | Cpus | Threads | Gpus | Memory | GpuMemory | PeakFlops, scope) => {
            match scope {
                Some(Scope::Node) => vec![Each(quantity)],
                // "Total memory" is often that of one node.
                Some(Scope::Total) => vec![Total(quantity), Each(quantity)],
                None if quantity == Cores => vec![Each(quantity), Total(quantity), CoresPerSocket],
                None => vec![Each(quantity), Total(quantity)],
                Some(_) => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}

fn of_limits(measure: &Measure) -> Vec<Question> {
    use Resource::*;
    use Scope::{Core, Cpu, Gpu, Job, Node, User};
    let resources: &[Resource] = match measure.quantity {
        Quantity::ArrayTasks => return vec![Question::ArrayTasks],
        Quantity::Time => &[Time],
        Quantity::Nodes => &[Nodes],
        Quantity::Cores | Quantity::Cpus => &[Cpus],
        Quantity::Gpus => &[Gpus],
        Quantity::Memory => &[Memory],
        Quantity::Jobs => &[RunningJobs, SubmittedJobs],
        Quantity::RunningJobs => &[RunningJobs],
        Quantity::SubmittedJobs | Quantity::QueuedJobs => &[SubmittedJobs],
        _ => return Vec::new(),
    };
    let scopes: &[Scope] = match (measure.scope, &resources[0]) {
        // Many call what Slurm counts a core, even where it is a thread.
        (Some(Core), _) => &[Core, Cpu],
        (Some(scope), _) => &[scope],
        (None, Time) => &[Job],
        (None, RunningJobs | SubmittedJobs) => &[User],
        (None, Memory) if measure.bound == Some(Bound::Default) => &[Node, Cpu, Core],
        (None, Memory) => &[Node, Job, User],
        (None, _) if measure.bound == Some(Bound::Min) => &[Job],
        (None, Nodes) => &[Job, User],
        (None, _) => &[Job, Node, User],
    };
    let sides: &[Side] = match measure.bound {
        Some(Bound::Min) => &[Side::Min],
        Some(Bound::Default) => &[Side::Default],
        None if matches!(measure.scope, Some(Core | Cpu | Gpu)) => &[Side::Default, Side::Max],
        _ => &[Side::Max],
    };
    let mut questions = Vec::new();
    for &side in sides {
        for resource in resources {
            let keys = scopes.iter().map(|&scope| LimitKey::new(side, resource.clone(), scope));
            questions.extend(keys.map(Question::Limit));
        }
    }
    questions
}

fn of_storage(measure: &Measure) -> Vec<Question> {
    use Quantity as Asks;
    use StorageKey::*;
    let keys: &[StorageKey] = match (measure.quantity, measure.bound, measure.scope) {
        (_, Some(Bound::Min), _) | (.., Some(Scope::Node | Scope::Job)) => &[],
        (Asks::Purge, ..) => &[PurgeAfter],
        (Asks::Size | Asks::Quota, Some(Bound::Max), _) => &[MaxQuota, Quota, GroupQuota],
        (Asks::Size, None, Some(Scope::Total)) => &[Capacity],
        (Asks::Size, None, None) => &[Capacity, Quota],
        (Asks::Size | Asks::Quota, _, Some(Scope::User)) => &[Quota],
        (Asks::Size | Asks::Quota, _, Some(Scope::Account)) => &[GroupQuota, Quota],
        (Asks::Size | Asks::Quota, ..) => &[Quota, GroupQuota],
        (Asks::Files, Some(Bound::Max), _) => &[MaxFileQuota, FileQuota, GroupFileQuota],
        (Asks::Files, _, Some(Scope::User)) => &[FileQuota],
        (Asks::Files, _, Some(Scope::Account)) => &[GroupFileQuota, FileQuota],
        (Asks::Files, ..) => &[FileQuota, GroupFileQuota],
        _ => &[],
    };
    keys.iter().copied().map(Question::Storage).collect()
}
