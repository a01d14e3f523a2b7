//! The figures of a spec that a heading may stand for, likeliest first.
//!
//! "Nodes" above partitions is their size on one site and the size of a job on another. The whole
//! column decides between such readings, so one wrong cell cannot pass as the other meaning.

use super::claim::Quantity;
use super::heading::{Bound, Heading, Kind, Scope, Topic};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// A limit or default of a partition or QoS, by its key.
    Limit(String),
    /// Of one node.
    Each(Topic),
    /// Of all the nodes of a partition or type.
    Total(Topic),
    CoresPerSocket,
    ThreadsPerCore,
    MemoryPerCore,
    /// A figure of a file system, by its key.
    Storage(&'static str),
    /// Something that is no figure, such as a path or a list of names.
    Text(Topic),
}

impl Question {
    pub fn quantity(&self) -> Quantity {
        match self {
            Self::Limit(key) if key.ends_with("_time") => Quantity::Time,
            Self::Limit(key) if key.contains("_memory") => Quantity::Memory,
            Self::Each(Topic::Memory | Topic::GpuMemory)
            | Self::Total(Topic::Memory)
            | Self::MemoryPerCore => Quantity::Memory,
            Self::Storage("purge_after") => Quantity::Time,
            Self::Storage("capacity" | "quota" | "max_quota") | Self::Each(Topic::Disk) => {
                Quantity::Storage
            }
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
            Self::Storage(key) => format!("`{key}`"),
            Self::Each(topic) => format!("{} per node", of(topic)),
            Self::Total(topic) => of(topic),
            Self::CoresPerSocket => "number of cores per socket".to_owned(),
            Self::ThreadsPerCore => "number of threads per core".to_owned(),
            Self::MemoryPerCore => "memory per core".to_owned(),
            Self::Text(Topic::Names(kind)) => {
                format!("list of {}s", kind.noun()).replace("QoSs", "QoS")
            }
            Self::Text(Topic::Hosts) => "host list".to_owned(),
            Self::Text(Topic::CpuModel) => "processor".to_owned(),
            Self::Text(Topic::GpuModel) => "GPU".to_owned(),
            Self::Text(Topic::Name) => "`kind`".to_owned(),
            Self::Text(Topic::Backup) => "`backed_up`".to_owned(),
            Self::Text(topic) => format!("`{topic:?}`").to_lowercase(),
        }
    }
}

pub fn questions(kind: Kind, heading: &Heading) -> Vec<Question> {
    let mut questions = match (kind, heading.topic) {
        (Kind::FileSystem, _) => return of_storage(heading),
        (_, Topic::Names(other)) if other == kind => Vec::new(),
        (
            _,
            Topic::Names(_) | Topic::Hosts | Topic::Default | Topic::CpuModel | Topic::GpuModel,
        ) => vec![Question::Text(heading.topic)],
        (Kind::NodeType, _) => of_hardware(heading),
        (Kind::Qos, _) => of_limits(heading),
        (Kind::Partition, _) => match (heading.bound, heading.scope) {
            (None, _) | (_, Some(Scope::Total)) => {
                [of_hardware(heading), of_limits(heading)].concat()
            }
            (Some(_), _) => of_limits(heading),
        },
    };
    // These headings also stand above names: `n[1-4]`, `A100`, `EPYC 7713`.
    if kind != Kind::Qos && heading.bound.is_none() && heading.scope.is_none() {
        questions.extend(match heading.topic {
            Topic::Nodes => Some(Question::Text(Topic::Hosts)),
            Topic::Gpus => Some(Question::Text(Topic::GpuModel)),
            Topic::Cpus => Some(Question::Text(Topic::CpuModel)),
            _ => None,
        });
    }
    questions
}

fn of_hardware(heading: &Heading) -> Vec<Question> {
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

fn of_limits(heading: &Heading) -> Vec<Question> {
    let resources: &[&str] = match heading.topic {
        Topic::Time => &["time"],
        Topic::Nodes => &["nodes"],
        Topic::Cores | Topic::Cpus => &["cpus"],
        Topic::Gpus => &["gpus"],
        Topic::Memory => &["memory"],
        Topic::Jobs => &["running_jobs", "submitted_jobs"],
        Topic::RunningJobs => &["running_jobs"],
        Topic::SubmittedJobs | Topic::QueuedJobs => &["submitted_jobs"],
        _ => return Vec::new(),
    };
    let scopes: &[&str] = match (heading.scope, resources[0]) {
        (None, "time") | (Some(Scope::Job), _) => &[""],
        (None, "running_jobs" | "submitted_jobs") => &["_per_user"],
        (None, "memory") if heading.bound == Some(Bound::Default) => {
            &["_per_node", "_per_cpu", "_per_core"]
        }
        (None, "memory") => &["_per_node", "", "_per_user"],
        (None, _) if heading.bound == Some(Bound::Min) => &[""],
        (None, "nodes") => &["", "_per_user"],
        (None, _) => &["", "_per_node", "_per_user"],
        (Some(Scope::Node), _) => &["_per_node"],
        (Some(Scope::Socket), _) => &["_per_socket"],
        // Many call what Slurm counts a core, even where it is a thread.
        (Some(Scope::Core), _) => &["_per_core", "_per_cpu"],
        (Some(Scope::Cpu), _) => &["_per_cpu"],
        (Some(Scope::Gpu), _) => &["_per_gpu"],
        (Some(Scope::User), _) => &["_per_user"],
        (Some(Scope::Account), _) => &["_per_account"],
        (Some(Scope::Total), _) => &["_in_total"],
    };
    let bounds: &[&str] = match heading.bound {
        Some(Bound::Min) => &["min"],
        Some(Bound::Default) => &["default"],
        None if matches!(heading.scope, Some(Scope::Core | Scope::Cpu | Scope::Gpu)) => {
            &["default", "max"]
        }
        _ => &["max"],
    };
    let mut questions = Vec::new();
    for (bound, resource) in
        bounds.iter().flat_map(|bound| resources.iter().map(move |resource| (bound, resource)))
    {
        questions.extend(
            scopes.iter().map(|scope| Question::Limit(format!("{bound}_{resource}{scope}"))),
        );
    }
    questions
}

fn of_storage(heading: &Heading) -> Vec<Question> {
    let keys: &[&str] = match (heading.topic, heading.bound, heading.scope) {
        (Topic::Path | Topic::Variable | Topic::Backup | Topic::Name, ..) => {
            return vec![Question::Text(heading.topic)];
        }
        (_, Some(Bound::Min), _) | (.., Some(Scope::Node | Scope::Job)) => &[],
        (Topic::Purge, ..) => &["purge_after"],
        (Topic::Size | Topic::Quota, Some(Bound::Max), _) => &["max_quota", "quota"],
        (Topic::Size, None, Some(Scope::Total)) => &["capacity"],
        (Topic::Size, None, None) => &["capacity", "quota"],
        (Topic::Size | Topic::Quota, ..) => &["quota"],
        (Topic::Files, Some(Bound::Max), _) => &["max_file_quota", "file_quota"],
        (Topic::Files, ..) => &["file_quota"],
        _ => &[],
    };
    keys.iter().map(|key| Question::Storage(key)).collect()
}
