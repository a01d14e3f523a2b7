//! The words that name the subject of a claim, and what they pick out of a spec.

mod nodes;

use spec::{Cluster, EntryKind};

pub use self::nodes::NodeTrait;
use super::subject::{Partners, Subject};
use super::vocabulary::words_of;

/// The subject of a claim as a page names it, whatever the spec.
#[derive(Clone, Debug)]
pub enum Referent {
    /// The nodes that have these traits. With none, all compute nodes.
    Nodes {
        traits: Vec<NodeTrait>,
        /// The traits stand far from the figure, so that it may also be about other nodes.
        is_inferred: bool,
    },
    /// The jobs in some partitions or QoS. With no names, jobs anywhere.
    Jobs {
        names: Vec<QueueName>,
        /// Other words nearby, which may hint at a QoS, as "long jobs" does at `gpu-long`.
        hints: Vec<String>,
    },
    /// The jobs on the nodes that have these traits.
    JobsOnNodes(Vec<NodeTrait>),
    /// The file systems that go by these names, paths or variables. With none, any.
    Storage(Vec<String>),
}

/// The name of a partition or of a QoS.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueueName {
    pub name: String,
    /// Which of the two, if the page says.
    pub kind: Option<EntryKind>,
}

/// What a claim may be about.
#[derive(Default)]
pub struct Candidates<'a> {
    /// The claim has to hold for one of these.
    pub named: Vec<Subject<'a>>,
    /// A claim that holds for one of these is not reported either.
    pub tolerated: Vec<Subject<'a>>,
    /// Of a whole cluster, the node types that most of it is. "The nodes" are those, where the spec
    /// lacks a figure for a few others.
    pub bulk: Option<Subject<'a>>,
    /// Whether the claim is judged although the spec lacks the figure for some of those named.
    pub is_any_enough: bool,
}

impl Referent {
    /// `None` if the words name something that the spec lacks.
    pub fn candidates<'a>(&self, cluster: &'a Cluster) -> Option<Candidates<'a>> {
        let candidates = match self {
            Self::Nodes { traits, is_inferred } => {
                nodes::candidates(cluster, traits, *is_inferred)?
            }
            Self::Jobs { names, .. } if names.is_empty() => any_job(cluster),
            Self::Jobs { names, hints } => jobs(cluster, names, hints)?,
            Self::JobsOnNodes(traits) => {
                let partitions = nodes::partitions_of(cluster, traits)?.into_iter();
                let named = partitions.map(|key| partition(cluster, key, &[])).collect();
                Candidates { named, ..Candidates::default() }
            }
            Self::Storage(names) => storage(cluster, names),
        };
        (!candidates.named.is_empty()).then_some(candidates)
    }

    /// The same nodes without the words that none of these clusters has for any, if there are such.
    pub fn without_unknown_words(&self, clusters: &[&Cluster]) -> Option<Self> {
        let Self::Nodes { traits, .. } = self else { return None };
        let is_known =
            |one: &&NodeTrait| clusters.iter().any(|it| !nodes::is_unknown_word(it, one));
        let known: Vec<_> = traits.iter().filter(is_known).cloned().collect();
        (known.len() < traits.len()).then_some(Self::Nodes { traits: known, is_inferred: true })
    }

    /// Whether it holds a name that a spec would give, and not only general words such as "nodes".
    pub fn is_specific(&self) -> bool {
        match self {
            Self::Nodes { traits, .. } | Self::JobsOnNodes(traits) => {
                traits.iter().any(|it| !matches!(it, NodeTrait::HasGpus | NodeTrait::Family(_)))
            }
            Self::Jobs { names, .. } => !names.is_empty(),
            Self::Storage(names) => !names.is_empty(),
        }
    }
}

/// The default partition comes first. A limit of the scheduler, of any other partition or of a QoS
/// will do as well.
fn any_job<'a>(cluster: &'a Cluster) -> Candidates<'a> {
    let (default, others): (Vec<_>, Vec<_>) =
        cluster.partitions.iter().partition(|(_, it)| it.default);
    let of_partition = |(key, _): (&'a String, _)| partition(cluster, key, &[]);
    let qos = cluster.qos.keys().map(|key| Subject::of_entry(cluster, EntryKind::Qos, key));
    let mut named: Vec<_> = default.into_iter().map(of_partition).collect();
    named.push(Subject::of_all_jobs(cluster));
    named.extend(others.into_iter().map(of_partition).chain(qos));
    Candidates { named, is_any_enough: true, ..Candidates::default() }
}

fn jobs<'a>(cluster: &'a Cluster, names: &[QueueName], hints: &[String]) -> Option<Candidates<'a>> {
    let (mut partitions, mut all_qos): (Vec<&str>, Vec<&str>) = Default::default();
    let mut tolerated = Vec::new();
    for QueueName { name, kind } in names {
        let partition = partition_named(cluster, name);
        let qos = qos_like(cluster, name);
        match (kind, partition) {
            (Some(EntryKind::Qos), _) | (_, None) if !qos.is_empty() => all_qos.extend(qos),
            (_, Some(key)) => {
                partitions.push(key);
                // Readers call both a queue.
                tolerated
                    .extend(qos.iter().map(|key| Subject::of_entry(cluster, EntryKind::Qos, key)));
            }
            _ => return None,
        }
    }
    let mut named = Vec::new();
    for &qos in &all_qos {
        let mut own = Subject::of_entry(cluster, EntryKind::Qos, qos);
        let allows = |key: &&str| cluster.allows_qos(key, qos);
        let mut places: Vec<&str> = partitions.iter().copied().filter(allows).collect();
        if places.is_empty() {
            places = cluster.partitions.keys().map(String::as_str).filter(allows).collect();
        }
        for key in places {
            let partners = Partners { keys: vec![qos], comes_first: false };
            let pair = Subject::new(cluster, EntryKind::Partition, key, &partners);
            own.limits.extend(pair.limits.iter().cloned());
            tolerated.push(pair);
        }
        named.push(own);
    }
    let of_partitions = partitions.iter().map(|key| partition(cluster, key, hints));
    if named.is_empty() { &mut named } else { &mut tolerated }.extend(of_partitions);
    Some(Candidates { named, tolerated, ..Candidates::default() })
}

fn partition_named<'a>(cluster: &'a Cluster, name: &str) -> Option<&'a str> {
    let any_case = || cluster.partitions.keys().find(|key| key.eq_ignore_ascii_case(name));
    cluster.partition_named(name).map(|(key, _)| key).or_else(|| any_case().map(String::as_str))
}

/// The QoS of this name, or else those whose names have it as a part, as `gpu-long` has `long`.
fn qos_like<'a>(cluster: &'a Cluster, name: &str) -> Vec<&'a str> {
    if let Some((key, _)) = cluster.qos_named(name) {
        return vec![key];
    }
    let has_part = |key: &&String| words_of(key).iter().any(|part| part.eq_ignore_ascii_case(name));
    cluster.qos.keys().filter(has_part).map(String::as_str).collect()
}

/// A partition, with the limits of those QoS that the hints point at. Without such hints, with
/// those of the QoS that are meant for it.
fn partition<'a>(cluster: &'a Cluster, key: &'a str, hints: &[String]) -> Subject<'a> {
    let mut subject = Subject::of_entry(cluster, EntryKind::Partition, key);
    subject.is_loosely_named = true;
    let allowed = |qos: &&str| cluster.allows_qos(key, qos);
    let hints = hints.iter().filter(|hint| !hint.eq_ignore_ascii_case(key));
    let mut meant: Vec<&str> =
        hints.flat_map(|hint| qos_like(cluster, hint)).filter(allowed).collect();
    let own_limits = subject.limits.len();
    if meant.is_empty() {
        let lists_qos = cluster.partitions[key].allowed_qos.is_some();
        let tied = cluster.qos.iter().filter(|(_, qos)| lists_qos || qos.partitions.is_some());
        meant = tied.map(|(name, _)| name.as_str()).filter(allowed).collect();
        meant.iter().for_each(|qos| subject.allow_for_qos(qos));
    } else {
        meant.iter().for_each(|qos| subject.allow_for_qos(qos));
        subject.limits.rotate_left(own_limits);
    }
    subject
}

fn storage<'a>(cluster: &'a Cluster, names: &[String]) -> Candidates<'a> {
    let subject = |key: &'a str| Subject::of_entry(cluster, EntryKind::FileSystem, key);
    let mut keys: Vec<&str> = match names {
        [] => {
            let purged = cluster.filesystems.iter().filter(|(_, it)| it.purge_after.is_some());
            purged.map(|(key, _)| key.as_str()).collect()
        }
        _ => names.iter().flat_map(|name| file_systems_named(cluster, name)).collect(),
    };
    keys.dedup();
    // The first name stands nearest to the figure.
    let others = keys.split_off(keys.len().min(1));
    Candidates {
        named: keys.into_iter().map(subject).collect(),
        tolerated: others.into_iter().map(subject).collect(),
        ..Candidates::default()
    }
}

/// The file systems that a path lies in, that a variable points at, or that have this name or kind.
pub fn file_systems_named<'a>(cluster: &'a Cluster, name: &str) -> Vec<&'a str> {
    let all = || cluster.filesystems.iter().map(|(key, area)| (key.as_str(), area));
    if name.starts_with('/') {
        let shared = |own: &str| shared_folders(name, own);
        let most = all().filter_map(|(_, area)| shared(area.path.as_ref()?)).max();
        let is_nearest = |own: &String| most.is_some() && shared(own) == most;
        return all().filter(|(_, it)| it.path.iter().any(is_nearest)).map(|it| it.0).collect();
    }
    let bare = name.trim_start_matches(['$', '{']).split(['}', '/']).next().unwrap_or("");
    let is_name = |own: &str| {
        let own = own.trim_start_matches('$');
        // "The project directory" is `projects`.
        own.trim_end_matches('s').eq_ignore_ascii_case(bare.trim_end_matches('s'))
    };
    let by_name = all().filter(|(key, area)| {
        let others = area
            .name
            .iter()
            .chain(&area.aliases)
            .chain(&area.variable)
            .chain(&area.other_variables);
        is_name(key) || others.map(String::as_str).any(is_name)
    });
    let by_name: Vec<&str> = by_name.map(|(key, _)| key).collect();
    if !by_name.is_empty() {
        return by_name;
    }
    let by_part = all().filter(|(key, area)| {
        let kind = area.kind.as_deref().unwrap_or("");
        [*key, kind].into_iter().flat_map(words_of).any(|word| is_name(&word))
    });
    by_part.map(|(key, _)| key).collect()
}

/// How many leading folders a typed path shares with a file system's, if it may lie in that one.
fn shared_folders(typed: &str, own: &str) -> Option<usize> {
    let is_fixed = |folder: &&str| !folder.contains(['$', '<', '[', '{', '*']);
    let folders = |path| str::split(path, '/').filter(|it| !it.is_empty()).take_while(is_fixed);
    let pairs: Vec<_> = folders(typed).zip(folders(own)).collect();
    (!pairs.is_empty() && pairs.iter().all(|(a, b)| a == b)).then_some(pairs.len())
}
