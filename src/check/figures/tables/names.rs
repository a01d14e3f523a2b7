//! Finds the entry of a spec that a cell names.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use spec::{Cluster, EntryKind};

use super::cell_value::without_remarks;
use super::heading::is_among;
use crate::check::figures::referent::file_systems_named;

/// Words that say what kind of thing a name is, as in "GPU nodes".
const KIND_WORDS: &str =
    "the node nodes partition queue qos directory folder storage area file system filesystem";

/// The names of one kind of entry, as pages may spell them.
pub struct EntryNames<'a> {
    pub kind: EntryKind,
    pub keys: Vec<&'a str>,
    /// `None` for a spelling that several entries share.
    spellings: FxHashMap<String, Option<&'a str>>,
}

/// A name without its case and punctuation, which pages change freely.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'a> EntryNames<'a> {
    pub fn new(cluster: &'a Cluster, kind: EntryKind) -> Self {
        let mut names = Self { kind, keys: Vec::new(), spellings: FxHashMap::default() };
        for mut entry in cluster.entries(kind) {
            if kind == EntryKind::FileSystem {
                let area = &cluster.filesystems[entry.key];
                let places = area.variable.iter().chain(&area.path);
                entry.other_names.extend(places.map(String::as_str));
            }
            for name in entry.other_names.into_iter().chain([entry.key]) {
                let known = names.spellings.entry(names.spelling(name)).or_insert(Some(entry.key));
                *known = known.filter(|&known| known == entry.key);
            }
            names.keys.push(entry.key);
        }
        names
    }

    /// Slurm's names are typed as they are, so only their case may change. Others are informal.
    pub fn are_informal(&self) -> bool {
        !matches!(self.kind, EntryKind::Partition | EntryKind::Qos)
    }

    fn spelling(&self, name: &str) -> String {
        if self.are_informal() { plain(name) } else { name.to_lowercase() }
    }

    /// The entry that a cell names: `gpu`, "batch (default)", "GPU nodes" or "Large memory (XL)".
    pub fn find(&self, text: &str) -> Option<&'a str> {
        let exactly = |text: &str| match self.spellings.get(&self.spelling(text))? {
            Some(key) => Some(*key),
            None => self.keys.iter().copied().find(|key| *key == text),
        };
        let inner =
            text.split_once('(').and_then(|(_, rest)| rest.split_once(')')).map(|(inner, _)| inner);
        let explained = [" - ", " – ", ": "].iter().find_map(|dash| text.split_once(dash));
        // "small - large" may stand for several.
        let explained = explained.filter(|(_, rest)| exactly(rest).is_none());
        exactly(text)
            .or_else(|| exactly(without_remarks(text)))
            .or_else(|| exactly(&bare_name(text)))
            .or_else(|| exactly(inner?))
            .or_else(|| exactly(explained?.0).filter(|_| !self.are_informal()))
    }

    /// Every entry that a cell names, as in "normal (long, debug)".
    pub fn find_all(&self, text: &str) -> Vec<&'a str> {
        let all = self.among_words(text);
        if all.len() > 1 { all } else { Vec::from_iter(self.find(text)) }
    }

    /// The entries whose names are words of a text.
    pub fn among_words(&self, text: &str) -> Vec<&'a str> {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c));
        Vec::from_iter(words.filter_map(|word| self.find(word)).collect::<IndexSet<_>>())
    }

    /// The one file system that a path lies in, or whose name starts that of a share: `home_ada`.
    pub fn file_system_like(&self, cluster: &'a Cluster, text: &str) -> Option<&'a str> {
        let first = text.split_whitespace().next()?;
        match (first.starts_with(['/', '$']), &file_systems_named(cluster, first)[..]) {
            (true, [only]) => Some(only),
            (true, _) => None,
            (false, _) => self.find(first.split_once('_')?.0),
        }
    }

    /// Whether a text has an option such as `-p gpu` with the name of an entry.
    pub fn is_selected_in(&self, text: &str) -> bool {
        let options =
            if self.kind == EntryKind::Qos { ["-q", "--qos"] } else { ["-p", "--partition"] };
        let words = Vec::from_iter(text.split([' ', '=', '\n']));
        words.windows(2).any(|two| options.contains(&two[0]) && self.find(two[1]).is_some())
    }

    /// Whether a name that was not found is known not to exist.
    pub fn rules_out(&self, cluster: &Cluster, text: &str) -> bool {
        const NO_NAMES: &str = "note notes remark comment all any none other others default various yes no tba tbd na n";
        // Lists of node types and file systems need not have these.
        const UNLISTED: [&str; 9] =
            ["login", "head", "service", "transfer", "front", "manage", "local", "tmp", "shm"];
        let name = bare_name(text).to_lowercase();
        let informal = self.are_informal();
        let word = if informal { name.trim_start_matches(['/', '$']) } else { &name };
        let is_word = word.starts_with(char::is_alphabetic)
            && word.ends_with(char::is_alphanumeric)
            && word.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        // An informal name that holds an entry's, or is held by one, may well be that entry.
        let plain = plain(word);
        let resembles = || {
            self.spellings.keys().any(|known| {
                known.len() > 2 && (known.contains(&plain) || plain.contains(known.as_str()))
            })
        };
        cluster.lists_all(self.kind)
            && is_word
            && !is_among(word, NO_NAMES)
            && !(informal && (UNLISTED.iter().any(|part| word.contains(part)) || resembles()))
    }
}

/// A name without remarks, marks and words such as "partition".
pub fn bare_name(text: &str) -> String {
    let first = text.lines().next().unwrap_or("");
    // The option that selects it may stand for the name.
    let option = first
        .split_once(['=', ' '])
        .filter(|(option, _)| ["--partition", "-p", "--qos", "-q"].contains(option));
    let first = option.map_or(first, |(_, name)| name);
    let words = without_remarks(first).split([' ', ':']).filter(|word| !word.is_empty());
    let own: Vec<&str> = words.clone().filter(|word| !is_among(word, KIND_WORDS)).collect();
    if own.is_empty() { words.collect::<Vec<_>>().join(" ") } else { own.join(" ") }
}

/// Whether a row sums up those above it.
pub fn is_total(text: &str) -> bool {
    let text = text.to_lowercase();
    let text = without_remarks(&text).trim_end_matches(':');
    ["total", "totals", "sum", "grand total", "in total", "overall", "all", "σ"].contains(&text)
}

#[cfg(test)]
mod tests {
    use spec::Spec;

    use super::*;

    #[test]
    fn an_entry_is_found_by_any_of_its_names() {
        let spec = Spec::of(
            "name = 'A'\n[nodes.big_mem]\nname = 'XL'\n[nodes.gpu]\n[partitions.gpu]\n[partitions.GPU]\n",
        );
        let nodes = EntryNames::new(&spec.cluster, EntryKind::NodeType);
        for text in ["big-mem", "Big mem nodes", "Huge (XL) nodes", "XL*"] {
            assert_eq!(nodes.find(text), Some("big_mem"), "{text}");
        }
        assert_eq!(
            EntryNames::new(&spec.cluster, EntryKind::Partition).find("GPU (default)"),
            Some("GPU")
        );
        let denied = ["knl", "Login", "Large memory", "gpu2", "…"]
            .map(|text| nodes.rules_out(&spec.cluster, text));
        assert_eq!(denied, [true, false, false, false, false]);
    }
}
