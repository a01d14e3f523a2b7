//! What a column's heading asks about. Its words are listed in `heading/words.toml`.

mod parts;
mod words;

use parts::HeadingParts;
use spec::{EntryKind, Scope};
pub use words::{WORDS, words};

use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::value::Dimension;

/// A longer text is a sentence.
const MOST_BYTES: usize = 100;
const MOST_UNKNOWN_WORDS: usize = 3;

/// What a column is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Figure(Quantity),
    /// Figures that say what they count, as `node=4,cpu=64` does.
    Resources,
    /// Sentences.
    Notes,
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
    /// Which nodes it counts, if not all: "gpu", "cpu" or "login".
    pub node_class: Option<&'static str>,
    /// Words that may change its meaning, or name a cluster. With any, it proves nothing by itself.
    pub unknown_words: Vec<String>,
}

/// The scope that follows "per".
pub fn scope_named(word: &str) -> Option<Scope> {
    Some(match word {
        "job" => Scope::Job,
        "node" | "n" | "host" => Scope::Node,
        "socket" | "processor" => Scope::Socket,
        "core" => Scope::Core,
        "cpu" => Scope::Cpu,
        "gpu" | "card" | "device" => Scope::Gpu,
        "user" | "person" => Scope::User,
        "account" | "project" | "group" => Scope::Account,
        "qos" | "partition" | "queue" => Scope::Total,
        _ => return None,
    })
}

/// Whether `word` is one of `words`, which have spaces between them.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| other.eq_ignore_ascii_case(word))
}

/// Reads a heading. One that asks several things, as "running (submitted) jobs" and
/// "sockets / cores" do, gives each.
pub fn read(text: &str) -> Vec<ColumnHeading> {
    if text.len() > MOST_BYTES {
        return Vec::new();
    }
    let whole = of_one_subject(text).unwrap_or_default();
    // "Number of processors (cores)" asks for both, although "processor cores" is one subject.
    let may_be_two = |it: &ColumnHeading| {
        it.topic == Topic::Figure(Quantity::Cores) && it.bound.is_none() && text.contains("s (")
    };
    if whole.first().is_some_and(|it| it.unknown_words.is_empty() && !may_be_two(it)) {
        return whole;
    }
    with_remark(text, &whole).or_else(|| of_several_subjects(text)).unwrap_or(whole)
}

/// A heading with a second one in parentheses, or with a remark that only points elsewhere.
fn with_remark(text: &str, whole: &[ColumnHeading]) -> Option<Vec<ColumnHeading>> {
    let (main, rest) = text.split_once('(')?;
    let (remark, after) = rest.split_once(')').unwrap_or((rest, ""));
    let main = of_one_subject(&format!("{main} {after}")).filter(|_| !main.trim().is_empty())?;
    let is_figure = |it: &ColumnHeading| it.measure().is_some() && it.unknown_words.is_empty();
    match of_one_subject(remark) {
        Some(second) if second.iter().all(is_figure) => Some([main, second].concat()),
        _ if remark.to_lowercase().starts_with("see ") => Some(main),
        // What the remark says is unknown, so it may change the meaning.
        _ if whole.is_empty() && !names_other_thing(remark) => {
            let doubted = |it| ColumnHeading { unknown_words: words(remark), ..it };
            Some(main.into_iter().map(doubted).collect())
        }
        _ => None,
    }
}

/// "Max cores / GPUs per node": the first one's bound and the last one's scope hold for all.
fn of_several_subjects(text: &str) -> Option<Vec<ColumnHeading>> {
    let text = text.replace(" and ", "/").replace(" x ", "/");
    let only = |part| <[_; 1]>::try_from(of_one_subject(part)?).ok().map(|[only]| only);
    let mut all: Vec<_> = text.split(['/', ',', '&', ':', '×']).map(only).collect::<Option<_>>()?;
    let (bound, scope) = (all.first()?.bound, all.last()?.scope);
    for heading in &mut all {
        (heading.bound, heading.scope) = (heading.bound.or(bound), heading.scope.or(scope));
    }
    (all.len() > 1 && all.iter().all(|it| it.topic != Topic::Name)).then_some(all)
}

fn of_one_subject(text: &str) -> Option<Vec<ColumnHeading>> {
    let words = words(text);
    let HeadingParts { subject, states, bounds, scopes, unit, usable, node_class, unknown } =
        HeadingParts::of(&words)?;
    let says_nothing = subject.is_empty() && states.is_empty() && !unknown.is_empty();
    let is_unclear = scopes.len() > 1 || (bounds.len() > 1 && states.len() > 1);
    if says_nothing || is_unclear || unknown.len() > MOST_UNKNOWN_WORDS {
        return None;
    }
    let heading = |index: usize| {
        let state = states.get(index).or(states.first());
        let heading = ColumnHeading {
            bound: bounds.get(index).or(bounds.first()).copied(),
            scope: scopes.first().copied(),
            unit: unit.map(str::to_owned),
            usable,
            node_class,
            unknown_words: unknown.clone(),
            ..ColumnHeading::bare(WORDS.topic(subject.iter().chain(state).copied())?)
        };
        heading.refined(&subject, &words).filter(ColumnHeading::fits_its_unit)
    };
    (0..bounds.len().max(states.len()).max(1)).map(heading).collect()
}

impl ColumnHeading {
    /// A heading that gives nothing but its topic.
    pub fn bare(topic: Topic) -> Self {
        Self {
            topic,
            bound: None,
            scope: None,
            unit: None,
            usable: None,
            needs_noun: false,
            node_class: None,
            unknown_words: Vec::new(),
        }
    }

    pub fn has_unknown_subject(&self) -> bool {
        self.topic == Topic::Figure(Quantity::Size) && !self.unknown_words.is_empty()
    }

    /// What its figures measure, if it stands above figures.
    pub fn measure(&self) -> Option<Measure> {
        let Topic::Figure(quantity) = self.topic else { return None };
        Some(Measure { quantity, scope: self.scope, bound: self.bound, usable: self.usable })
    }

    /// The kinds of value that may stand below it, the likeliest first.
    pub fn dimensions(&self) -> &'static [Dimension] {
        let Topic::Figure(quantity) = self.topic else { return &[] };
        match quantity {
            Quantity::Time | Quantity::Purge => &[Dimension::Time],
            Quantity::Memory | Quantity::GpuMemory => &[Dimension::Memory],
            Quantity::Disk | Quantity::Quota => &[Dimension::Storage],
            Quantity::Size => &[Dimension::Storage, Dimension::Count],
            Quantity::Clock | Quantity::TurboClock => &[Dimension::Frequency],
            Quantity::Power => &[Dimension::Power],
            Quantity::PeakFlops => &[Dimension::Flops],
            _ => &[Dimension::Count],
        }
    }

    /// "Core hours" are no cores.
    fn fits_its_unit(&self) -> bool {
        let Some(unit) = &self.unit else { return true };
        match (WORDS.units[unit], self.dimensions()) {
            (Dimension::Storage, [Dimension::Memory]) => true,
            (dimension, own) => own.contains(&dimension),
        }
    }

    /// Settles what the other words mean for this topic.
    fn refined(mut self, subject: &[&str], words: &[String]) -> Option<Self> {
        use Quantity::{Disk, Memory, Nodes, Size, Time};
        let has = |word: &str| subject.contains(&word);
        let unit = self.unit.as_ref().map(|unit| WORDS.units[unit]);
        let counts = self.scope.is_some() || words.iter().any(|word| WORDS.counting.contains(word));
        match self.topic {
            Topic::Figure(Size) if words.is_empty() => self.topic = Topic::Name,
            Topic::Figure(Size) if unit == Some(Dimension::Time) && self.bound.is_some() => {
                self.topic = Topic::Figure(Time)
            }
            Topic::Figure(Quantity::Jobs)
                if unit == Some(Dimension::Time) && self.bound.is_some() =>
            {
                self.topic = Topic::Figure(Time)
            }
            Topic::Figure(Size) if self.bound == Some(Bound::Default) && words.len() == 1 => {
                self.topic = Topic::Default
            }
            Topic::Figure(Size)
                if subject.is_empty() && self.bound.is_none() && unit.is_none() && !counts =>
            {
                return None;
            }
            Topic::CpuModel if counts && !has("type") => self.topic = Topic::Figure(Quantity::Cpus),
            Topic::GpuModel if counts && !has("type") => self.topic = Topic::Figure(Quantity::Gpus),
            Topic::Names(EntryKind::FileSystem) if self.scope == Some(Scope::Node) => {
                self.topic = Topic::Figure(Disk)
            }
            Topic::Names(EntryKind::FileSystem)
                if has("storage") && (self.bound.is_some() || unit.is_some()) =>
            {
                self.topic = Topic::Figure(Size)
            }
            // "Partition limits" are no names, and "default QoS" says which of several is meant.
            Topic::Names(_) if self.bound == Some(Bound::Limit) => self.topic = Topic::Resources,
            Topic::Names(_) if self.bound.is_some() => return None,
            Topic::Names(_) if !self.unknown_words.is_empty() => self.topic = Topic::Name,
            Topic::Figure(Quantity::Jobs)
                if self.bound == Some(Bound::Limit) && words.contains(&"limits".into()) =>
            {
                self.topic = Topic::Resources
            }
            Topic::Figure(Nodes) if has("job") && !has("node") => {
                (self.scope, self.needs_noun) = (Some(Scope::Job), true);
            }
            Topic::Figure(Nodes) if words == ["node"] => {
                self.topic = Topic::Names(EntryKind::NodeType)
            }
            Topic::Figure(Nodes) if has("job") || words.contains(&"range".into()) => {
                self.scope = self.scope.or(Some(Scope::Job))
            }
            Topic::Figure(Nodes) => {
                self.node_class = ["gpu", "cpu", "login"].into_iter().find(|class| has(class));
                if self.usable.is_some() || has("partition") {
                    self.scope = self.scope.or(Some(Scope::Total));
                }
            }
            Topic::Figure(Memory) if has("node") => self.scope = self.scope.or(Some(Scope::Node)),
            Topic::Figure(Memory | Quantity::Cores | Quantity::Cpus | Quantity::Gpus)
                if has("job") && (self.usable.is_none() || self.bound.is_some()) =>
            {
                self.scope = self.scope.or(Some(Scope::Job))
            }
            _ => {}
        }
        Some(self)
    }
}

/// Whether a heading has a word for something that no spec gives, such as "idle" or "cache".
pub fn names_other_thing(text: &str) -> bool {
    words(text).iter().any(|word| WORDS.is_other_thing(word))
}

/// A heading that [`read`] makes nothing of. Only the cells below it can tell what it asks.
pub fn of_unknown_subject(text: &str) -> Option<ColumnHeading> {
    let words = words(text);
    let unit = words.iter().find(|word| WORDS.units.contains_key(*word)).cloned();
    let is_open = !words.is_empty() && text.len() <= MOST_BYTES && !names_other_thing(text);
    let size = ColumnHeading::bare(Topic::Figure(Quantity::Size));
    is_open.then_some(ColumnHeading { unit, unknown_words: words, ..size })
}

/// Whether a heading belongs to measurements or examples, in which a time or size is no limit.
pub fn suggests_example(text: &str) -> bool {
    let words = words(text);
    let is_speed =
        |two: &[String]| is_among(&two[0], "/ per") && is_among(&two[1], "day sec second");
    (words.iter().any(|word| WORDS.example.contains(word)) || words.windows(2).any(is_speed))
        && read(text).iter().all(|it| !it.unknown_words.is_empty())
}

/// Whether a title is one of prices, below which "CPU" and "GPU" may head what each costs.
pub fn suggests_prices(title: &str) -> bool {
    words(title).iter().any(|word| WORDS.of_prices.contains(word))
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
            ("Node range per job (min - max)", "Min Nodes per Job, Max Nodes per Job"),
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
            ("#Sockets / #Cores", "Sockets, Cores"),
            ("Nodes (cores/node)", "Nodes, Cores per Node"),
            ("Cores / GPUs per node", "Cores per Node, Gpus per Node"),
            ("GrpTRES", "Max Resources per Total"),
            ("MaxTRESPU", "Max Resources per User"),
            ("MAXSUBMITPU", "Max SubmittedJobs per User"),
            ("Clock rate (GHz)", "Clock ghz"),
            ("Elapsed time (maximum)", "Max Time"),
            ("Longest job (hours)", "Max Time hours"),
            ("Memory available for jobs", "Memory"),
            ("Max hours", "Max Time hours"),
            ("Project quota", "Quota per Account"),
            ("Memory (see the note below)", "Memory"),
        ] {
            assert_eq!(shown(text), meaning, "{text}");
        }
    }

    #[test]
    fn unknown_words_are_kept() {
        assert_eq!(read("Weekend time limit")[0].unknown_words, ["weekend"]);
    }

    #[test]
    fn a_heading_about_something_else_is_not_read() {
        for text in [
            "Max GPU slices",
            "Time taken (s)",
            "Core hours",
            "Memory per task",
            "Idle nodes",
            "Default QoS",
            "Reason",
        ] {
            assert_eq!(shown(text), "", "{text}");
        }
    }
}
