//! The words of headings, as `words.toml` lists them, and how a heading is split into words.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use spec::EntryKind;

use super::{Topic, scope_named};
use crate::check::figures::claim::Quantity;
use crate::check::figures::value::Dimension;

pub static WORDS: LazyLock<HeadingWords> = LazyLock::new(HeadingWords::load);

pub struct HeadingWords {
    pub noise: FxHashSet<String>,
    pub counting: FxHashSet<String>,
    pub other_things: FxHashSet<String>,
    pub example: FxHashSet<String>,
    pub of_prices: FxHashSet<String>,
    pub fillers: FxHashSet<String>,
    pub of_hardware: FxHashSet<String>,
    pub of_titles: FxHashSet<String>,
    pub units: FxHashMap<String, Dimension>,
    /// In the order in which they are dropped.
    weak: Vec<String>,
    /// The one spelling of each word that is part of a topic.
    spellings: FxHashMap<String, String>,
    /// Each topic by its words, in the order of the alphabet.
    topics: FxHashMap<String, Topic>,
}

#[derive(Deserialize)]
struct WordsFile {
    noise: String,
    counting: String,
    weak: String,
    other_things: String,
    example: String,
    of_prices: String,
    fillers: String,
    of_hardware: String,
    of_titles: String,
    units: BTreeMap<String, String>,
    spellings: BTreeMap<String, String>,
    topics: BTreeMap<String, String>,
}

fn entries(list: &str) -> impl Iterator<Item = String> {
    list.split(',').map(|entry| entry.trim().to_owned())
}

fn sorted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(words.collect::<BTreeSet<_>>()).join(" ")
}

impl HeadingWords {
    fn load() -> Self {
        let file: WordsFile = toml::from_str(include_str!("words.toml")).expect("it is valid");
        let (mut units, mut spellings, mut topics) =
            (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        for (name, list) in &file.units {
            units.extend(entries(list).map(|unit| (unit, dimension_named(name))));
        }
        for (name, list) in &file.topics {
            for phrase in entries(list) {
                spellings.extend(phrase.split(' ').map(|word| (word.to_owned(), word.to_owned())));
                topics.insert(sorted(phrase.split(' ')), topic_named(name));
            }
        }
        for (spelling, list) in &file.spellings {
            spellings.extend(entries(list).map(|word| (word, spelling.clone())));
        }
        Self {
            noise: entries(&file.noise).chain(entries(&file.counting)).collect(),
            counting: entries(&file.counting).collect(),
            weak: entries(&file.weak).collect(),
            other_things: entries(&file.other_things).collect(),
            example: entries(&file.example).collect(),
            of_prices: entries(&file.of_prices).collect(),
            fillers: entries(&file.fillers).collect(),
            of_hardware: entries(&file.of_hardware).collect(),
            of_titles: entries(&file.of_titles).collect(),
            units,
            spellings,
            topics,
        }
    }

    /// The one spelling of a word that is part of some topic.
    pub fn spelling(&self, word: &str) -> Option<&str> {
        let singular = || self.spellings.get(word.strip_suffix('s')?);
        self.spellings.get(word).or_else(singular).map(String::as_str)
    }

    pub fn is_other_thing(&self, word: &str) -> bool {
        let is_listed = |word: &str| self.other_things.contains(word);
        is_listed(word) || word.strip_suffix('s').is_some_and(is_listed)
    }

    /// The topic of words in their one spelling. With none, a heading asks for some size.
    pub fn topic<'a>(&self, words: impl Iterator<Item = &'a str>) -> Option<Topic> {
        let mut words = Vec::from_iter(words);
        if words.is_empty() {
            return Some(Topic::Figure(Quantity::Size));
        }
        let find = |words: &[&str]| self.topics.get(&sorted(words.iter().copied())).copied();
        find(&words).or_else(|| {
            self.weak.iter().find_map(|weak| {
                words.retain(|word| word != weak);
                find(&words).filter(|topic| matches!(topic, Topic::Figure(_) | Topic::Backup))
            })
        })
    }
}

fn dimension_named(name: &str) -> Dimension {
    match name {
        "time" => Dimension::Time,
        "size" => Dimension::Storage,
        "frequency" => Dimension::Frequency,
        "power" => Dimension::Power,
        "flops" => Dimension::Flops,
        _ => unreachable!("words.toml has units of `{name}`"),
    }
}

fn topic_named(name: &str) -> Topic {
    use Quantity::*;
    let quantity = match name {
        "time" => Time,
        "nodes" => Nodes,
        "sockets" => Sockets,
        "cores" => Cores,
        "cpus" => Cpus,
        "threads" => Threads,
        "numa_domains" => NumaDomains,
        "gpus" => Gpus,
        "memory" => Memory,
        "gpu_memory" => GpuMemory,
        "disk" => Disk,
        "clock" => Clock,
        "turbo_clock" => TurboClock,
        "power" => Power,
        "peak_flops" => PeakFlops,
        "jobs" => Jobs,
        "running_jobs" => RunningJobs,
        "submitted_jobs" => SubmittedJobs,
        "queued_jobs" => QueuedJobs,
        "size" => Size,
        "quota" => Quota,
        "files" => Files,
        "purge" => Purge,
        "resources" => return Topic::Resources,
        "notes" => return Topic::Notes,
        "backup" => return Topic::Backup,
        "hosts" => return Topic::Hosts,
        "path" => return Topic::Path,
        "variable" => return Topic::Variable,
        "cpu_model" => return Topic::CpuModel,
        "gpu_model" => return Topic::GpuModel,
        "partition_names" => return Topic::Names(EntryKind::Partition),
        "qos_names" => return Topic::Names(EntryKind::Qos),
        "node_type_names" => return Topic::Names(EntryKind::NodeType),
        "file_system_names" => return Topic::Names(EntryKind::FileSystem),
        "name" => return Topic::Name,
        "cluster" => return Topic::Cluster,
        _ => unreachable!("words.toml has the topic `{name}`"),
    };
    Topic::Figure(quantity)
}

/// Lower-case words, with `MaxNodes`, `MAXNODES` and `max_nodes` as two. A slash before a scope is
/// `per`. Numbers, which mark footnotes, are left out.
pub fn words(text: &str) -> Vec<String> {
    // A pattern such as `(D-HH:MM:SS)` only says how times are written.
    let is_pattern =
        |word: &&str| word.contains(':') && word.chars().all(|c| "dhmsDHMS:-()[]".contains(c));
    let text = Vec::from_iter(text.split_whitespace().filter(|word| !is_pattern(word))).join(" ");
    let text = text.replace("(s)", "s").replace('/', " / ").replace('#', " number ");
    let text = text.replace("TRES", " tres ").replace("\\text", "");
    let mut words: Vec<String> = Vec::new();
    let typed = text.split(|c: char| !c.is_alphanumeric() && c != '/');
    for word in typed.filter(|word| !word.chars().all(char::is_numeric)) {
        let (mut start, mut previous) = (0, 'A');
        for (at, c) in word.char_indices() {
            if c.is_uppercase()
                && previous.is_lowercase()
                && !is_known(&word[start..].to_lowercase())
            {
                push_word(&word[start..at].to_lowercase(), &mut words);
                start = at;
            }
            previous = c;
        }
        push_word(&word[start..].to_lowercase(), &mut words);
    }
    for at in 1..words.len() {
        if words[at - 1] == "/" && scope_named(&words[at]).is_some() {
            "per".clone_into(&mut words[at - 1]);
        }
    }
    // "GPUs on a node", "memory of each node"
    if let [_, .., before, last] = &mut words[..]
        && last == "node"
        && ["on", "in", "a", "each", "one"].contains(&before.as_str())
    {
        "per".clone_into(before);
    }
    words.dedup_by(|next, word| {
        word == "r" && next == "peak" && {
            word.push_str(next);
            true
        }
    });
    words
}

fn is_known(word: &str) -> bool {
    WORDS.spelling(word).is_some() || WORDS.units.contains_key(word)
}

/// Adds a word, with Slurm's abbreviations at its start and end spelt out.
fn push_word(word: &str, words: &mut Vec<String>) {
    const SCOPES: [(&str, &str); 4] =
        [("pu", "user"), ("pj", "job"), ("pa", "account"), ("pn", "node")];
    let start = ["max", "min", "def", "grp"].into_iter().find(|start| word.starts_with(start));
    let rest = &word[start.map_or(0, str::len)..];
    let scope = SCOPES.iter().find(|(end, _)| rest.ends_with(end));
    let stem = &rest[..rest.len() - scope.map_or(0, |(end, _)| end.len())];
    if is_known(word) || !(stem.is_empty() || WORDS.spelling(stem).is_some()) {
        return words.push(word.to_owned());
    }
    let scope = scope.into_iter().flat_map(|(_, scope)| ["per", scope]);
    let all = start.into_iter().chain([stem]).chain(scope);
    words.extend(all.filter(|word| !word.is_empty()).map(str::to_owned));
}
