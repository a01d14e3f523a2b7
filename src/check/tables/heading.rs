//! What a column's heading asks about. A heading with any word that is not known here is not read.

use spec::Scope;

/// What a column is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Time,
    Nodes,
    Sockets,
    Cores,
    /// What Slurm counts, which may be cores or threads. Of a node, it may also mean sockets.
    Cpus,
    Threads,
    Gpus,
    Memory,
    GpuMemory,
    Disk,
    Jobs,
    RunningJobs,
    SubmittedJobs,
    /// Waiting jobs, which some count with the running ones and some without.
    QueuedJobs,
    /// A size or count that does not say of what.
    Size,
    Quota,
    Files,
    Purge,
    Backup,
    Default,
    Hosts,
    Path,
    Variable,
    CpuModel,
    GpuModel,
    /// The names of entries of a kind.
    Names(Kind),
    /// Names of no stated kind.
    Name,
    Cluster,
}

/// What a row can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Partition,
    Qos,
    NodeType,
    FileSystem,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Partition, Self::Qos, Self::NodeType, Self::FileSystem];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Partition => "partition",
            Self::Qos => "QoS",
            Self::NodeType => "node type",
            Self::FileSystem => "file system",
        }
    }

    /// The spec's table of such entries.
    pub fn key(self) -> &'static str {
        match self {
            Self::Partition => "partitions",
            Self::Qos => "qos",
            Self::NodeType => "nodes",
            Self::FileSystem => "filesystems",
        }
    }
}

/// The word that makes a heading or a cell one of limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Min,
    Default,
    Max,
    /// "Limit": a maximum, but of storage the usual one and not the most that can be granted.
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub topic: Topic,
    pub bound: Option<Bound>,
    pub scope: Option<Scope>,
    /// The unit of cells that give none.
    pub unit: Option<String>,
    /// `Some(true)` if it says "usable" or the like, and `Some(false)` if it says "installed".
    pub usable: Option<bool>,
    /// It does not say what is counted, as "job size" does not, so each cell has to.
    pub needs_noun: bool,
}

/// Lower-case words, with `MaxNodes` and `max_nodes` as two. A slash before a scope is `per`.
fn words(text: &str) -> Vec<String> {
    const WHOLE: [&str; 8] = ["qos", "kib", "mib", "gib", "tib", "pib", "nvme", "gbyte"];
    let mut words: Vec<String> = Vec::new();
    // A pattern such as `(D-HH:MM:SS)` only says how times are written.
    let is_pattern =
        |word: &&str| word.contains(':') && word.chars().all(|c| "dhmsDHMS:-()[]".contains(c));
    let text =
        text.split_whitespace().filter(|word| !is_pattern(word)).collect::<Vec<_>>().join(" ");
    let text = text.replace("(s)", "s").replace('/', " / ").replace('#', " number ");
    for word in
        text.split(|c: char| !c.is_alphanumeric() && c != '/').filter(|word| !word.is_empty())
    {
        let (mut start, mut previous) = (0, 'A');
        for (at, c) in word.char_indices() {
            let whole = || WHOLE.iter().any(|whole| word[start..].eq_ignore_ascii_case(whole));
            if c.is_uppercase() && previous.is_lowercase() && !whole() {
                words.push(word[start..at].to_lowercase());
                start = at;
            }
            previous = c;
        }
        words.push(word[start..].to_lowercase());
    }
    for at in 1..words.len() {
        if words[at - 1] == "/" && scope_named(&words[at]).is_some() {
            "per".clone_into(&mut words[at - 1]);
        }
    }
    words
}

/// The scope that follows "per".
pub fn scope_named(word: &str) -> Option<Scope> {
    Some(match word {
        "job" => Scope::Job,
        "node" => Scope::Node,
        "socket" => Scope::Socket,
        "core" => Scope::Core,
        "cpu" => Scope::Cpu,
        "gpu" => Scope::Gpu,
        "user" => Scope::User,
        "account" | "project" | "group" => Scope::Account,
        _ => return None,
    })
}

/// The words that say what is measured, sorted, for each topic. Each word has one spelling here.
const TOPICS: &[(Topic, &[&str])] = &[
    (Topic::Time, &["time", "job time", "run time", "job run time", "length time", "job length"]),
    (
        Topic::Nodes,
        &[
            "node",
            "job node",
            "node size",
            "job node size",
            "compute node",
            "node partition",
            "partition size",
            "job size",
        ],
    ),
    (Topic::Sockets, &["socket", "cpu socket"]),
    (Topic::Cores, &["core", "core cpu", "core physical", "core cpu physical"]),
    (Topic::Cpus, &["cpu"]),
    (Topic::Threads, &["thread", "cpu thread", "hardware thread", "core logical", "cpu logical"]),
    (Topic::Gpus, &["gpu", "device gpu", "card gpu"]),
    (
        Topic::Memory,
        &[
            "memory",
            "memory size",
            "cpu memory",
            "main memory",
            "host memory",
            "memory node",
            "memory real",
        ],
    ),
    (Topic::GpuMemory, &["gpu memory", "vram"]),
    (
        Topic::Disk,
        &[
            "disk local",
            "local storage",
            "disk local size",
            "local scratch",
            "disk local space",
            "local ssd",
        ],
    ),
    (Topic::Jobs, &["job"]),
    (Topic::RunningJobs, &["running", "job running"]),
    (Topic::SubmittedJobs, &["submitted", "job submitted"]),
    (Topic::QueuedJobs, &["queued", "job queued", "job queue"]),
    (Topic::Size, &["", "size", "capacity", "space", "capacity storage"]),
    (
        Topic::Quota,
        &[
            "quota",
            "quota size",
            "disk quota",
            "quota space",
            "quota storage",
            "capacity quota",
            "block quota",
        ],
    ),
    (Topic::Files, &["file", "file quota"]),
    (
        Topic::Purge,
        &[
            "purge",
            "after purge",
            "after file purge",
            "policy purge",
            "period purge",
            "purge time",
            "automatic purge",
            "file purge",
            "data purge",
        ],
    ),
    (Topic::Backup, &["backup", "backup up", "automatic backup"]),
    (Topic::Hosts, &["host", "host name", "list node", "name node", "host list"]),
    (Topic::Path, &["path", "mount", "mount point", "location", "directory path"]),
    (Topic::Variable, &["variable", "environment variable", "environment"]),
    (Topic::CpuModel, &["processor", "cpu type", "processor type", "compute"]),
    (Topic::GpuModel, &["gpu type", "accelerator"]),
    (
        Topic::Names(Kind::Partition),
        &["partition", "queue", "name partition", "name queue", "partition queue"],
    ),
    (Topic::Names(Kind::Qos), &["qos", "name qos", "quality service", "qos quality service"]),
    (
        Topic::Names(Kind::NodeType),
        &["node type", "node class", "class node", "kind node", "group node"],
    ),
    (
        Topic::Names(Kind::FileSystem),
        &[
            "filesystem",
            "file system",
            "storage",
            "area storage",
            "area disk",
            "area",
            "directory",
            "folder",
            "space storage",
            "file space",
            "location storage",
        ],
    ),
    (Topic::Name, &["name", "type"]),
    (Topic::Cluster, &["cluster", "system", "machine", "cluster name"]),
];

/// The one spelling of a word that [`TOPICS`] uses.
fn spelling(word: &str) -> &str {
    match word {
        "walltime" | "wall" | "wallclock" | "clock" | "runtime" | "duration" | "timelimit"
        | "wct" => "time",
        "mem" | "ram" => "memory",
        "concurrent" | "simultaneous" | "active" => "running",
        "submit" | "submissions" => "submitted",
        "pending" | "waiting" => "queued",
        "inode" | "inodes" => "file",
        "purged" | "purging" | "cleaning" | "cleanup" | "retention" | "deletion" | "deleted"
        | "expiry" | "lifetime" => "purge",
        "backed" => "backup",
        "hostname" | "hostnames" | "nodelist" | "hostlist" => "host",
        "mountpoint" | "mounted" => "mount",
        "var" => "variable",
        "env" => "environment",
        "model" => "type",
        "qos" | "class" => word,
        _ => word.strip_suffix('s').unwrap_or(word),
    }
}

const UNITS: &str =
    "minutes mins min hours hrs hr h days d mb mib gb gib tb tib pb pib gbyte gbytes";
const NOISE: &str = "of the in on at for a number no num nr count amount quantity qty allowed permitted slurm range requestable";

/// Reads a heading. One that asks two things, as "running (submitted) jobs" does, gives both.
pub fn read(text: &str) -> Vec<Heading> {
    // No known word has a digit, which rules out most cells of other tables cheaply.
    if text.bytes().any(|b| b.is_ascii_digit()) {
        return Vec::new();
    }
    let words = words(text);
    // A state is that of jobs, such as "running".
    let (mut bounds, mut scopes, mut unit, mut usable) = (Vec::new(), Vec::new(), None, None);
    let (mut subject, mut states): (Vec<&str>, Vec<&str>) = (Vec::new(), Vec::new());
    let mut rest = words.iter().map(String::as_str).enumerate();
    while let Some((at, word)) = rest.next() {
        match word {
            "per" => {
                let next = rest.find(|(_, word)| *word != "compute");
                let Some(scope) = next.and_then(|(_, word)| scope_named(word)) else {
                    return Vec::new();
                };
                scopes.push(scope);
            }
            "min" if at > 0 && at + 1 == words.len() && subject.contains(&"time") => {
                unit = Some(word.to_owned())
            }
            "min" | "minimum" | "minimal" => bounds.push(Bound::Min),
            "max" | "maximum" | "maximal" => bounds.push(Bound::Max),
            "default" | "def" => bounds.push(Bound::Default),
            "total" | "overall" => scopes.push(Scope::Total),
            "available" | "usable" | "allocatable" | "useable" => usable = Some(true),
            "installed" => usable = Some(false),
            "pu" | "user" => scopes.push(Scope::User),
            "/" | "limit" | "limits" => {}
            _ if UNITS.split(' ').any(|unit| unit == word) => unit = Some(word.to_owned()),
            _ if NOISE.split(' ').any(|noise| noise == word) => {}
            _ if ["running", "submitted", "queued"].contains(&spelling(word)) => {
                states.push(spelling(word))
            }
            _ => subject.push(spelling(word)),
        }
    }
    if bounds.is_empty() && words.iter().any(|word| word.contains("limit")) {
        bounds.push(Bound::Limit);
    }
    // A range is told by its cells.
    if bounds == [Bound::Min, Bound::Max] {
        bounds = vec![Bound::Max];
    }
    states.dedup();
    if scopes.len() > 1 {
        scopes.retain(|scope| *scope != Scope::Total);
    }
    if scopes.len() > 1
        || (bounds.len() > 1 && states.len() > 1)
        || bounds.len().max(states.len()) > 2
    {
        return Vec::new();
    }
    let heading = |index: usize| {
        let bound = bounds.get(index).or(bounds.first()).copied();
        let mut heading = Heading {
            topic: topic(&subject, states.get(index).or(states.first()))?,
            bound,
            scope: scopes.first().copied(),
            unit: unit.clone(),
            usable,
            needs_noun: false,
        };
        heading.refine(&subject, &words)?;
        Some(heading)
    };
    (0..bounds.len().max(states.len()).max(1))
        .map(heading)
        .collect::<Option<_>>()
        .unwrap_or_default()
}

fn topic(subject: &[&str], state: Option<&&str>) -> Option<Topic> {
    let mut words: Vec<&str> = subject.iter().chain(state).copied().collect();
    words.sort_unstable();
    words.dedup();
    let words = words.join(" ");
    TOPICS
        .iter()
        .find(|(_, spellings)| spellings.contains(&words.as_str()))
        .map(|(topic, _)| *topic)
}

impl Heading {
    /// Settles what the other words mean for this topic.
    fn refine(&mut self, subject: &[&str], words: &[String]) -> Option<()> {
        let has = |word: &str| words.iter().any(|other| other == word);
        match self.topic {
            Topic::Size if words.is_empty() => self.topic = Topic::Name,
            Topic::Size | Topic::Names(_)
                if self.bound == Some(Bound::Default) && subject.is_empty() =>
            {
                self.topic = Topic::Default
            }
            // Only a bound would say which of several is meant, as in "default QoS".
            Topic::Names(_) if self.bound.is_some() => return None,
            Topic::Nodes if subject.contains(&"job") && !subject.contains(&"node") => {
                (self.scope, self.needs_noun) = (Some(Scope::Job), true);
            }
            Topic::Nodes if subject.contains(&"job") || has("range") => {
                self.scope = self.scope.or(Some(Scope::Job))
            }
            Topic::Nodes if self.usable.is_some() || subject.contains(&"partition") => {
                self.scope = self.scope.or(Some(Scope::Total))
            }
            Topic::Memory if subject.contains(&"node") => {
                self.scope = self.scope.or(Some(Scope::Node))
            }
            Topic::Nodes if words == ["node"] => self.topic = Topic::Names(Kind::NodeType),
            _ => {}
        }
        Some(())
    }
}

/// Whether a heading belongs to measurements or examples, in which a time or size is no limit.
pub fn suggests_example(text: &str) -> bool {
    const SIGNS: &str = "results scaling benchmarks examples speedup speed efficiency elapsed example benchmark performance throughput typical recommended suggested jobid used usage requested taken";
    words(text).iter().any(|word| SIGNS.split(' ').any(|sign| sign == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        let show = |h: Heading| {
            let parts = [
                h.bound.map(|b| format!("{b:?}")),
                Some(format!("{:?}", h.topic)),
                h.scope.map(|s| format!("per {s:?}")),
                h.unit,
            ];
            parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
        };
        read(text).into_iter().map(show).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn headings_are_read_as_authors_write_them() {
        for (text, meaning) in [
            ("Time\nlimit", "Limit Time"),
            ("Max. wall-clock time (hours)", "Max Time hours"),
            ("MaxWall", "Max Time"),
            ("Max time (D-HH:MM:SS)", "Max Time"),
            ("Time limit (min)", "Limit Time min"),
            ("Min time", "Min Time"),
            ("Default / max time", "Default Time, Max Time"),
            ("Max Nodes Per Job", "Max Nodes per Job"),
            ("Max nodes available", "Max Nodes per Total"),
            ("Node range per job (min - max)", "Max Nodes per Job"),
            ("# of nodes", "Nodes"),
            ("GPUs/node", "Gpus per Node"),
            ("total CPU sockets", "Sockets per Total"),
            ("RAM [GiB]", "Memory gib"),
            ("DefMemPerCPU", "Default Memory per Cpu"),
            ("MaxJobsPU", "Max Jobs per User"),
            (
                "Maximum running (submitted) jobs per user",
                "Max RunningJobs per User, Max SubmittedJobs per User",
            ),
            ("Default file number limit", "Default Files"),
            ("Backed up?", "Backup"),
            ("Default", "Default Default"),
            ("Partition(s)", "Names(Partition)"),
            ("QoS", "Names(Qos)"),
            ("", "Name"),
        ] {
            assert_eq!(shown(text), meaning, "{text}");
        }
    }

    #[test]
    fn one_unknown_word_leaves_a_heading_unread() {
        for text in [
            "Max GPU slices",
            "Time taken (s)",
            "Login nodes",
            "Memory per task",
            "Idle nodes",
            "Default QoS",
            "Notes",
        ] {
            assert_eq!(shown(text), "", "{text}");
        }
    }
}
