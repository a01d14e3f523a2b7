//! What a column's heading asks about. A heading with any word that is not known here is not read.

use std::collections::BTreeSet;

use spec::{EntryKind, Scope};

use crate::check::figures::claim::{Bound, Measure, Quantity};

/// What a column is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Figure(Quantity),
    Backup,
    Default,
    Hosts,
    Path,
    Variable,
    CpuModel,
    GpuModel,
    /// The names of entries of a kind.
    Names(EntryKind),
    /// Names of no stated kind.
    Name,
    Cluster,
}

/// What a row can stand for.
pub const ROW_KINDS: [EntryKind; 4] =
    [EntryKind::Partition, EntryKind::Qos, EntryKind::NodeType, EntryKind::FileSystem];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnHeading {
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

/// The topic of the words that say what is measured. Their order does not matter, so each phrase
/// here has its words in the order of the alphabet, and in their one [`spelling`].
fn topic(subject: &[&str], state: Option<&&str>) -> Option<Topic> {
    let words: BTreeSet<&str> = subject.iter().chain(state).copied().collect();
    Some(match Vec::from_iter(words).join(" ").as_str() {
        "time" | "job time" | "run time" | "job run time" | "length time" | "job length" => {
            Topic::Figure(Quantity::Time)
        }
        "node" | "job node" | "node size" | "job node size" | "compute node" | "node partition"
        | "partition size" | "job size" => Topic::Figure(Quantity::Nodes),
        "socket" | "cpu socket" => Topic::Figure(Quantity::Sockets),
        "core" | "core cpu" | "core physical" | "core cpu physical" => {
            Topic::Figure(Quantity::Cores)
        }
        "cpu" => Topic::Figure(Quantity::Cpus),
        "thread" | "cpu thread" | "hardware thread" | "core logical" | "cpu logical" => {
            Topic::Figure(Quantity::Threads)
        }
        "gpu" | "device gpu" | "card gpu" => Topic::Figure(Quantity::Gpus),
        "memory" | "memory size" | "cpu memory" | "main memory" | "host memory" | "memory node"
        | "memory real" => Topic::Figure(Quantity::Memory),
        "gpu memory" | "vram" => Topic::Figure(Quantity::GpuMemory),
        "disk local" | "local storage" | "disk local size" | "local scratch"
        | "disk local space" | "local ssd" => Topic::Figure(Quantity::Disk),
        "job" => Topic::Figure(Quantity::Jobs),
        "running" | "job running" => Topic::Figure(Quantity::RunningJobs),
        "submitted" | "job submitted" => Topic::Figure(Quantity::SubmittedJobs),
        "queued" | "job queued" | "job queue" => Topic::Figure(Quantity::QueuedJobs),
        "" | "size" | "capacity" | "space" | "capacity storage" => Topic::Figure(Quantity::Size),
        "quota" | "quota size" | "disk quota" | "quota space" | "quota storage"
        | "capacity quota" | "block quota" => Topic::Figure(Quantity::Quota),
        "file" | "file quota" => Topic::Figure(Quantity::Files),
        "purge" | "after purge" | "after file purge" | "policy purge" | "period purge"
        | "purge time" | "automatic purge" | "file purge" | "data purge" => {
            Topic::Figure(Quantity::Purge)
        }
        "backup" | "backup up" | "automatic backup" => Topic::Backup,
        "host" | "host name" | "list node" | "name node" | "host list" => Topic::Hosts,
        "path" | "mount" | "mount point" | "location" | "directory path" => Topic::Path,
        "variable" | "environment variable" | "environment" => Topic::Variable,
        "processor" | "cpu type" | "processor type" | "compute" => Topic::CpuModel,
        "gpu type" | "accelerator" => Topic::GpuModel,
        "partition" | "queue" | "name partition" | "name queue" | "partition queue" => {
            Topic::Names(EntryKind::Partition)
        }
        "qos" | "name qos" | "quality service" | "qos quality service" => {
            Topic::Names(EntryKind::Qos)
        }
        "node type" | "class node" | "kind node" | "group node" => {
            Topic::Names(EntryKind::NodeType)
        }
        "filesystem" | "file system" | "storage" | "area storage" | "area disk" | "area"
        | "directory" | "folder" | "space storage" | "file space" | "location storage" => {
            Topic::Names(EntryKind::FileSystem)
        }
        "name" | "type" => Topic::Name,
        "cluster" | "system" | "machine" | "cluster name" => Topic::Cluster,
        _ => return None,
    })
}

/// The one spelling of a word that [`topic`] knows.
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

/// Whether `word` is one of `words`, which have spaces between them.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| other.eq_ignore_ascii_case(word))
}

const UNITS: &str =
    "minutes mins min hours hrs hr h days d mb mib gb gib tb tib pb pib gbyte gbytes";
const NOISE: &str = "of the in on at for a number no num nr count amount quantity qty allowed permitted slurm range requestable";

/// Reads a heading. One that asks two things, as "running (submitted) jobs" does, gives both.
pub fn read(text: &str) -> Vec<ColumnHeading> {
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
            _ if is_among(word, UNITS) => unit = Some(word.to_owned()),
            _ if is_among(word, NOISE) => {}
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
    let count = bounds.len().max(states.len());
    if scopes.len() > 1 || (bounds.len() > 1 && states.len() > 1) || count > 2 {
        return Vec::new();
    }
    let heading = |index: usize| {
        let topic = topic(&subject, states.get(index).or(states.first()))?;
        let (bound, scope) =
            (bounds.get(index).or(bounds.first()).copied(), scopes.first().copied());
        let heading =
            ColumnHeading { topic, bound, scope, unit: unit.clone(), usable, needs_noun: false };
        heading.refined(&subject, &words)
    };
    (0..count.max(1)).map(heading).collect::<Option<_>>().unwrap_or_default()
}

impl ColumnHeading {
    /// What its figures measure, if it stands above figures.
    pub fn measure(&self) -> Option<Measure> {
        let Topic::Figure(quantity) = self.topic else { return None };
        Some(Measure { quantity, scope: self.scope, bound: self.bound, usable: self.usable })
    }

    /// Settles what the other words mean for this topic.
    fn refined(mut self, subject: &[&str], words: &[String]) -> Option<Self> {
        let has = |word: &str| words.iter().any(|other| other == word);
        match self.topic {
            Topic::Figure(Quantity::Size) if words.is_empty() => self.topic = Topic::Name,
            Topic::Figure(Quantity::Size) | Topic::Names(_)
                if self.bound == Some(Bound::Default) && subject.is_empty() =>
            {
                self.topic = Topic::Default
            }
            // Only a bound would say which of several is meant, as in "default QoS".
            Topic::Names(_) if self.bound.is_some() => return None,
            Topic::Figure(Quantity::Nodes)
                if subject.contains(&"job") && !subject.contains(&"node") =>
            {
                (self.scope, self.needs_noun) = (Some(Scope::Job), true);
            }
            Topic::Figure(Quantity::Nodes) if subject.contains(&"job") || has("range") => {
                self.scope = self.scope.or(Some(Scope::Job))
            }
            Topic::Figure(Quantity::Nodes)
                if self.usable.is_some() || subject.contains(&"partition") =>
            {
                self.scope = self.scope.or(Some(Scope::Total))
            }
            Topic::Figure(Quantity::Memory) if subject.contains(&"node") => {
                self.scope = self.scope.or(Some(Scope::Node))
            }
            Topic::Figure(Quantity::Nodes) if words == ["node"] => {
                self.topic = Topic::Names(EntryKind::NodeType)
            }
            _ => {}
        }
        Some(self)
    }
}

/// Whether a heading belongs to measurements or examples, in which a time or size is no limit.
pub fn suggests_example(text: &str) -> bool {
    const SIGNS: &str = "results scaling benchmarks examples speedup speed efficiency elapsed example benchmark performance throughput typical recommended suggested jobid used usage requested taken";
    words(text).iter().any(|word| is_among(word, SIGNS))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        let show = |h: ColumnHeading| {
            let parts = [
                h.bound.map(|b| format!("{b:?}")),
                Some(
                    h.measure().map_or(format!("{:?}", h.topic), |it| format!("{:?}", it.quantity)),
                ),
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
