//! The figures of a spec that a heading may stand for, likeliest first.
//!
//! "Nodes" above partitions is their size on one site and the size of a job on another. The whole
//! column decides between such readings, so one wrong cell cannot pass as the other meaning.

use spec::{EntryKind, LimitKey, Resource, Scope, Side};

use super::claim::Quantity;
use super::heading::{BoundWord, ColumnHeading, Topic};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// A limit or default of a partition or QoS.
    Limit(LimitKey),
    /// What one node has.
    Each(Topic),
    /// What all the nodes of a partition or type have together.
    Total(Topic),
    CoresPerSocket,
    ThreadsPerCore,
    MemoryPerCore,
    /// A figure of a file system.
    Storage(StorageKey),
    /// Something that is no figure, such as a path or a list of names.
    Text(Topic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageKey {
    Capacity,
    Quota,
    MaxQuota,
    FileQuota,
    MaxFileQuota,
    PurgeAfter,
}

impl StorageKey {
    /// As the spec spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Capacity => "capacity",
            Self::Quota => "quota",
            Self::MaxQuota => "max_quota",
            Self::FileQuota => "file_quota",
            Self::MaxFileQuota => "max_file_quota",
            Self::PurgeAfter => "purge_after",
        }
    }
}

impl Question {
    pub fn quantity(&self) -> Quantity {
        match self {
            Self::Limit(key) if key.resource == Resource::Time => Quantity::Time,
            Self::Limit(key) if key.resource == Resource::Memory => Quantity::Memory,
            Self::Each(Topic::Memory | Topic::GpuMemory)
            | Self::Total(Topic::Memory)
            | Self::MemoryPerCore => Quantity::Memory,
            Self::Storage(StorageKey::PurgeAfter) => Quantity::Time,
            Self::Storage(StorageKey::FileQuota | StorageKey::MaxFileQuota) => Quantity::Count,
            Self::Storage(_) | Self::Each(Topic::Disk) => Quantity::Storage,
            _ => Quantity::Count,
        }
    }

    /// What is asked, to follow "the".
    pub fn noun(&self) -> String {
        let of = |topic: &Topic| match topic {
            Topic::Memory => "memory".to_owned(),
            Topic::GpuMemory => "GPU memory".to_owned(),
            Topic::Disk => "local disk".to_owned(),
            Topic::Gpus => "number of GPUs".to_owned(),
            Topic::Cpus => "number of CPUs".to_owned(),
            _ => format!("number of {topic:?}").to_lowercase(),
        };
        match self {
            Self::Limit(key) => format!("`{key}`"),
            Self::Storage(key) => format!("`{}`", key.name()),
            Self::Each(topic) => format!("{} per node", of(topic)),
            Self::Total(topic) => of(topic),
            Self::CoresPerSocket => "number of cores per socket".to_owned(),
            Self::ThreadsPerCore => "number of threads per core".to_owned(),
            Self::MemoryPerCore => "memory per core".to_owned(),
            Self::Text(Topic::Names(EntryKind::Qos)) => "list of QoS".to_owned(),
            Self::Text(Topic::Names(kind)) => format!("list of {}s", kind.noun()),
            Self::Text(Topic::Hosts) => "host list".to_owned(),
            Self::Text(Topic::CpuModel) => "processor".to_owned(),
            Self::Text(Topic::GpuModel) => "GPU".to_owned(),
            Self::Text(Topic::Name) => "`kind`".to_owned(),
            Self::Text(Topic::Backup) => "`backed_up`".to_owned(),
            Self::Text(topic) => format!("`{topic:?}`").to_lowercase(),
        }
    }
}

pub fn questions(kind: EntryKind, heading: &ColumnHeading) -> Vec<Question> {
    let mut questions = match (kind, heading.topic) {
        (EntryKind::FileSystem, _) => return of_storage(heading),
        (_, Topic::Names(other)) if other == kind => Vec::new(),
        (
            _,
            Topic::Names(_) | Topic::Hosts | Topic::Default | Topic::CpuModel | Topic::GpuModel,
        ) => vec![Question::Text(heading.topic)],
        (EntryKind::NodeType, _) => of_hardware(heading),
        (EntryKind::Partition, _)
            if heading.bound.is_none() || heading.scope == Some(Scope::Total) =>
        {
            [of_hardware(heading), of_limits(heading)].concat()
        }
        _ => of_limits(heading),
    };
    // These headings also stand above names: `n[1-4]`, `A100`, `EPYC 7713`.
    if kind != EntryKind::Qos && heading.bound.is_none() && heading.scope.is_none() {
        questions.extend(match heading.topic {
            Topic::Nodes => Some(Question::Text(Topic::Hosts)),
            Topic::Gpus => Some(Question::Text(Topic::GpuModel)),
            Topic::Cpus => Some(Question::Text(Topic::CpuModel)),
            _ => None,
        });
    }
    questions
}

fn of_hardware(heading: &ColumnHeading) -> Vec<Question> {
    use Question::{CoresPerSocket, Each, MemoryPerCore, Total};
    use Topic::*;
    let topic = heading.topic;
    match (topic, heading.scope) {
        (Nodes, None | Some(Scope::Total)) => vec![Total(Nodes)],
        (Size, None | Some(Scope::Total)) if heading.unit.is_none() => vec![Total(Nodes)],
        (GpuMemory | Disk, None | Some(Scope::Node)) | (GpuMemory, Some(Scope::Gpu)) => {
            vec![Each(topic)]
        }
        (Cores, Some(Scope::Socket | Scope::Core | Scope::Cpu)) => vec![CoresPerSocket],
        (Threads, Some(Scope::Core | Scope::Cpu)) => vec![Question::ThreadsPerCore],
        (Memory, Some(Scope::Core | Scope::Cpu)) => vec![MemoryPerCore],
        (Sockets | Cores | Cpus | Threads | Gpus | Memory, scope) => match scope {
            Some(Scope::Node) => vec![Each(topic)],
            // "Total memory" is often that of one node.
            Some(Scope::Total) => vec![Total(topic), Each(topic)],
            None if topic == Cores => vec![Each(topic), Total(topic), CoresPerSocket],
            None => vec![Each(topic), Total(topic)],
            Some(_) => Vec::new(),
        },
        _ => Vec::new(),
    }
}

fn of_limits(heading: &ColumnHeading) -> Vec<Question> {
    use Resource::*;
    use Scope::{Core, Cpu, Gpu, Job, Node, User};
    let resources: &[Resource] = match heading.topic {
        Topic::Time => &[Time],
        Topic::Nodes => &[Nodes],
        Topic::Cores | Topic::Cpus => &[Cpus],
        Topic::Gpus => &[Gpus],
        Topic::Memory => &[Memory],
        Topic::Jobs => &[RunningJobs, SubmittedJobs],
        Topic::RunningJobs => &[RunningJobs],
        Topic::SubmittedJobs | Topic::QueuedJobs => &[SubmittedJobs],
        _ => return Vec::new(),
    };
    let scopes: &[Scope] = match (heading.scope, &resources[0]) {
        // Many call what Slurm counts a core, even where it is a thread.
        (Some(Core), _) => &[Core, Cpu],
        (Some(scope), _) => &[scope],
        (None, Time) => &[Job],
        (None, RunningJobs | SubmittedJobs) => &[User],
        (None, Memory) if heading.bound == Some(BoundWord::Default) => &[Node, Cpu, Core],
        (None, Memory) => &[Node, Job, User],
        (None, _) if heading.bound == Some(BoundWord::Min) => &[Job],
        (None, Nodes) => &[Job, User],
        (None, _) => &[Job, Node, User],
    };
    let sides: &[Side] = match heading.bound {
        Some(BoundWord::Min) => &[Side::Min],
        Some(BoundWord::Default) => &[Side::Default],
        None if matches!(heading.scope, Some(Core | Cpu | Gpu)) => &[Side::Default, Side::Max],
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

fn of_storage(heading: &ColumnHeading) -> Vec<Question> {
    use StorageKey::*;
    let keys: &[StorageKey] = match (heading.topic, heading.bound, heading.scope) {
        (Topic::Path | Topic::Variable | Topic::Backup | Topic::Name, ..) => {
            return vec![Question::Text(heading.topic)];
        }
        (_, Some(BoundWord::Min), _) | (.., Some(Scope::Node | Scope::Job)) => &[],
        (Topic::Purge, ..) => &[PurgeAfter],
        (Topic::Size | Topic::Quota, Some(BoundWord::Max), _) => &[MaxQuota, Quota],
        (Topic::Size, None, Some(Scope::Total)) => &[Capacity],
        (Topic::Size, None, None) => &[Capacity, Quota],
        (Topic::Size | Topic::Quota, ..) => &[Quota],
        (Topic::Files, Some(BoundWord::Max), _) => &[MaxFileQuota, FileQuota],
        (Topic::Files, ..) => &[FileQuota],
        _ => &[],
    };
    keys.iter().copied().map(Question::Storage).collect()
}
