//! The English by which figures are read. The words are data, in `vocabulary.toml`.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

/// What a phrase can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Noun {
    Node,
    Core,
    /// A processor to some, and a core or a thread to Slurm.
    Cpu,
    Processor,
    Socket,
    Thread,
    Gpu,
    NumaDomain,
    Job,
    File,
    Memory,
    GpuMemory,
    /// A node's own disk.
    Disk,
    /// Disk space, on a node or on a file system.
    Space,
    Time,
    Clock,
    TurboClock,
    Peak,
    Quota,
    Capacity,
    /// A warning that files will be deleted.
    Notice,
    Cluster,
    Partition,
    Qos,
    FileSystem,
    User,
    Account,
    /// A word that heads a description of hardware.
    Hardware,
    /// Something that no spec describes, such as a rack or a task.
    OtherThing,
    /// Something with limits of its own, such as a reservation.
    SpecialCase,
    OtherMachine,
}

/// What a word before a noun says of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Descriptor {
    /// Nothing that tells one kind of node from another.
    Plain,
    /// Not those that the text is about: "other", "usual", "typical".
    Other,
    More,
    /// Of a quota, that it lies above the usual one.
    Hard,
    Compute,
    Available,
    /// "Number", as in "the number of cores".
    Count,
    /// Of memory, that it is not a GPU's.
    Host,
    /// "Multiples", as in "multiples of 128 cores".
    Multiple,
    Standard,
    HighMemory,
    Accelerated,
    Login,
    Transfer,
    Visual,
    ProcessorBrand,
    GpuBrand,
    Physical,
    Logical,
    Usable,
    Whole,
    Running,
    Queued,
    Submitted,
}

/// A word between phrases, which shows how they relate or how a sentence is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    Has,
    /// Like `Has` after hardware, and like `Does` after anything else.
    Uses,
    With,
    ThereIs,
    Is,
    Equals,
    Gets,
    Permits,
    /// "Cannot", which stands for a `Negation` and `Permits`.
    Forbids,
    /// What happens to a job that asks for too much.
    Refused,
    /// What a job, a program or the reader does.
    Does,
    Example,
    Supposes,
    /// Any time but the present.
    Past,
    Since,
    Negation,
    Contrast,
    /// "Half" or the like.
    Share,
    /// What marks a sentence as telling of a picture, some output or one job.
    Shown,
    Max,
    Limit,
    UpTo,
    Min,
    Default,
    OrMore,
    OrFewer,
    About,
    Roughly,
    /// "More than", which is rough too, or a limit where it is forbidden.
    Above,
    Total,
    Purge,
    /// More than the usual limit.
    Extension,
    Dated,
    Each,
    All,
    A,
    The,
    These,
    Pronoun,
    Per,
    /// "On", which may come before the name of a machine.
    On,
    In,
    Of,
    OutOf,
    And,
    Before,
    After,
    /// A word that changes nothing.
    Filler,
    /// A word such as "but" or "because", which starts another clause.
    Clause,
    /// Any other word that ends a phrase.
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Noun { noun: Noun, is_plural: bool },
    Descriptor(Descriptor),
    Cue(Cue),
}

/// What sets some words apart from the others of their term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WordTrait {
    /// A program or a part of one, such as a task.
    OfProgram,
    /// It stands for the noun before it, as "type" does in "CPU type".
    Sort,
    /// A computer that may be a node.
    Server,
    /// Memory that is not a GPU's.
    Host,
    /// An array of jobs.
    Array,
    /// It can only mean a whole computer, unlike "service" and "system".
    Computer,
    /// A time that only a job has.
    WallTime,
    /// A name of a partition or file system that is also an everyday word. It counts only in code,
    /// or beside a word such as "partition".
    Everyday,
}

#[derive(Deserialize)]
struct WordLists {
    nouns: IndexMap<Noun, String>,
    descriptors: IndexMap<Descriptor, String>,
    cues: IndexMap<Cue, String>,
    traits: IndexMap<WordTrait, String>,
}

#[derive(Default)]
struct Vocabulary {
    /// By the first word of an entry: its further words and its term, the longest entries first.
    entries: FxHashMap<String, Vec<(Vec<String>, Term)>>,
    traits: FxHashMap<WordTrait, FxHashSet<String>>,
}

fn word_lists() -> WordLists {
    toml::from_str(include_str!("vocabulary.toml")).expect("a test reads the vocabulary")
}

fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim)
}

/// Every entry as it is listed, and then every form that is made from one.
fn spelt_out(lists: &WordLists) -> [Vec<(String, Term)>; 2] {
    let (mut listed, mut made) = (Vec::new(), Vec::new());
    for (&noun, list) in &lists.nouns {
        for entry in entries(list) {
            listed.push((entry.to_owned(), Term::Noun { noun, is_plural: false }));
            made.push((format!("{entry}s"), Term::Noun { noun, is_plural: true }));
        }
    }
    for (&descriptor, list) in &lists.descriptors {
        listed.extend(entries(list).map(|entry| (entry.to_owned(), Term::Descriptor(descriptor))));
    }
    for (&cue, list) in &lists.cues {
        for entry in entries(list) {
            let verb = entry.strip_suffix('+').filter(|verb| !verb.is_empty());
            listed.push((verb.unwrap_or(entry).to_owned(), Term::Cue(cue)));
            let Some(verb) = verb else { continue };
            let stem = verb.trim_end_matches('e');
            let forms = [
                format!("{verb}s"),
                format!("{verb}es"),
                format!("{stem}ed"),
                format!("{stem}ing"),
            ];
            made.extend(forms.map(|form| (form, Term::Cue(cue))));
        }
    }
    [listed, made]
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let lists = word_lists();
    let mut vocabulary = Vocabulary::default();
    for (entry, term) in spelt_out(&lists).into_iter().flatten() {
        let mut words = entry.split(' ').map(str::to_owned);
        let first = words.next().unwrap_or_default();
        vocabulary.entries.entry(first).or_default().push((words.collect(), term));
    }
    for entries in vocabulary.entries.values_mut() {
        entries.sort_by_key(|(rest, _)| std::cmp::Reverse(rest.len()));
    }
    for (&word_trait, list) in &lists.traits {
        vocabulary.traits.insert(word_trait, entries(list).map(str::to_owned).collect());
    }
    vocabulary
});

/// The longest entry that `words` start with: how many words it has, and its term. The words are
/// in lower case.
pub fn term_at_start<W: AsRef<str>>(words: &[W]) -> Option<(usize, Term)> {
    let (first, rest) = words.split_first()?;
    let fits = |further: &[String]| {
        further.len() <= rest.len() && further.iter().zip(rest).all(|(a, b)| a == b.as_ref())
    };
    let (further, term) = VOCABULARY.entries.get(first.as_ref())?.iter().find(|it| fits(&it.0))?;
    Some((further.len() + 1, *term))
}

/// The words of a name such as `high_mem` or "Large Memory", in lower case.
pub fn words_of(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// The terms in a name.
pub fn terms_in(name: &str) -> Vec<Term> {
    let words = words_of(name);
    (0..words.len()).filter_map(|at| Some(term_at_start(&words[at..])?.1)).collect()
}

impl WordTrait {
    /// Whether a word has this trait, in any case.
    pub fn is_of(self, word: &str) -> bool {
        VOCABULARY.traits.get(&self).is_some_and(|words| words.contains(&word.to_lowercase()))
    }

    /// Whether any word of a noun such as "job array" has it.
    pub fn is_in(self, noun: &str) -> bool {
        noun.split(|c: char| !c.is_alphanumeric()).any(|word| self.is_of(word))
    }
}

/// Whether a name in lower case is also an everyday word, such as `short` or `work`.
pub fn is_everyday(name: &str) -> bool {
    WordTrait::Everyday.is_of(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_entry_is_listed_twice() {
        let [listed, _] = spelt_out(&word_lists());
        let mut seen = FxHashSet::default();
        let twice: Vec<_> = listed.iter().filter(|(entry, _)| !seen.insert(entry)).collect();
        assert!(twice.is_empty(), "{twice:?}");
    }

    #[test]
    fn the_longest_entry_wins_and_regular_forms_are_known() {
        let term = |text: &str| term_at_start(&words_of(text));
        let numa = Term::Noun { noun: Noun::NumaDomain, is_plural: true };
        assert_eq!(term("NUMA nodes each"), Some((2, numa)));
        assert_eq!(term("no more than"), Some((3, Term::Cue(Cue::Max))));
        assert_eq!(term("reserving"), Some((1, Term::Cue(Cue::Does))));
        assert_eq!(term("zebra"), None);
    }
}
