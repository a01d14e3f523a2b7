//! Finds the node types that a description such as "the high-memory Milan nodes" fits.

use base::hostlist::HostList;
use spec::{Cluster, EntryKind, List, NodeType, Role};

use super::{Candidates, partition_named};
use crate::check::figures::models::{self, Device};
use crate::check::figures::subject::Subject;
use crate::check::figures::vocabulary::{Descriptor, Noun, Term, terms_in, words_of};

/// Something that a page says to tell some nodes from the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeTrait {
    /// A word or two before "nodes": a name, a feature, or a class such as "high memory".
    Word(String),
    /// The number of a model, as [`models::numbers`] gives it.
    Model(Device, String),
    /// The family of a processor, such as "Milan". A spec need not mention it.
    Family(String),
    /// Nothing but that the figure is one of GPUs.
    HasGpus,
    Hosts(HostList),
    Partition(String),
}

type Keys<'a> = Vec<&'a str>;

pub fn candidates<'a>(
    cluster: &'a Cluster,
    traits: &[NodeTrait],
    is_inferred: bool,
) -> Option<Candidates<'a>> {
    let of_partition = |name: &str| {
        let mut subject =
            Subject::of_entry(cluster, EntryKind::Partition, partition_named(cluster, name)?);
        subject.is_loosely_named = true;
        Some(subject)
    };
    let mut found = Candidates::default();
    let hosts = traits
        .iter()
        .find_map(|it| if let NodeTrait::Hosts(hosts) = it { Some(hosts) } else { None });
    let only_partitions: Option<Vec<_>> = traits
        .iter()
        .map(|it| if let NodeTrait::Partition(name) = it { of_partition(name) } else { None })
        .collect();
    match only_partitions {
        _ if traits.is_empty() => found.named.push(Subject::of_cluster(cluster)),
        Some(partitions) => found.named = partitions,
        None if hosts.is_some() => found.named.push(Subject::of_hosts(cluster, hosts?)?),
        None => {
            // A heading such as "Fully used CPU nodes" has words that tell no nodes apart.
            let known = || {
                let known = traits.iter().filter(|it| !is_unknown_word(cluster, it));
                fitting(cluster, &known.cloned().collect::<Vec<_>>()).filter(Option::is_some)
            };
            found.named.push(
                match fitting(cluster, traits).or_else(|| known().filter(|_| is_inferred))? {
                    None => Subject::of_cluster(cluster),
                    Some(keys) => Subject::of_node_types(cluster, &keys),
                },
            );
            // "The standard nodes" may be those of the partition `standard`.
            for word in traits {
                if let NodeTrait::Word(name) | NodeTrait::Partition(name) = word {
                    found.tolerated.extend(of_partition(name));
                }
            }
        }
    }
    if found.named.iter().any(|subject| subject.is_whole_cluster) {
        found.bulk = bulk(cluster).map(|keys| Subject::of_node_types(cluster, &keys));
    }
    if is_inferred || found.bulk.is_some() || traits == [NodeTrait::HasGpus] {
        let compute = keys_where(cluster, |_, node| node.role == Role::Compute);
        found.tolerated.push(Subject::of_cluster(cluster));
        found.tolerated.push(Subject::of_node_types(cluster, &compute));
    }
    Some(found)
}

/// Whether a trait is a word that fits none of the nodes, although the spec lists all of them.
pub fn is_unknown_word(cluster: &Cluster, one: &NodeTrait) -> bool {
    let NodeTrait::Word(word) = one else { return false };
    cluster.is_complete(List::Nodes) && !names_role(word) && by_word(cluster, word).is_empty()
}

/// The fewest node types that make up nine in ten of the compute nodes.
fn bulk(cluster: &Cluster) -> Option<Keys<'_>> {
    let all = Subject::of_cluster(cluster);
    let mut types: Vec<_> =
        all.node_types().map(|(key, node)| (key, node.node_count().unwrap_or(0))).collect();
    types.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let total = all.totals.nodes.unwrap_or_else(|| types.iter().map(|(_, count)| count).sum());
    let mut missing = Some(total - total / 10).filter(|&nodes| nodes > 0)?;
    let mut keys = Vec::new();
    for (key, count) in types {
        keys.push(key);
        missing = missing.saturating_sub(count);
        if missing == 0 {
            return Some(keys);
        }
    }
    None
}

/// The partitions that have no nodes but such ones.
pub fn partitions_of<'a>(cluster: &'a Cluster, traits: &[NodeTrait]) -> Option<Keys<'a>> {
    let keys = fitting(cluster, traits)??;
    let partitions = cluster.partitions.iter().filter(|(_, partition)| {
        let members = cluster.members(partition);
        let shares = members.all_shares();
        !shares.is_empty() && shares.iter().all(|share| keys.contains(&share.name))
    });
    Some(partitions.map(|(key, _)| key.as_str()).collect())
}

/// The node types that have the traits: `Some(None)` if the traits single out none, and `None` if
/// they name nodes that the spec lacks.
fn fitting<'a>(cluster: &'a Cluster, traits: &[NodeTrait]) -> Option<Option<Keys<'a>>> {
    // Traits of one kind are alternatives, as in "Rome or Milan nodes".
    let mut kinds: [Option<Keys>; 5] = Default::default();
    let mut words: Vec<Keys> = Vec::new();
    let mut has_unknown_word = false;
    for one in traits {
        let (kind, keys) = match one {
            NodeTrait::Word(word) => {
                match by_word(cluster, word) {
                    keys if !keys.is_empty() => words.push(keys),
                    _ if names_role(word) => return None,
                    _ => has_unknown_word = true,
                }
                continue;
            }
            NodeTrait::HasGpus => {
                words.push(by_word(cluster, "GPU"));
                continue;
            }
            NodeTrait::Model(Device::Gpu, number) => (0, by_model(cluster, Device::Gpu, number)?),
            NodeTrait::Model(device, number) => (1, by_model(cluster, *device, number)?),
            NodeTrait::Family(family) => (2, by_family(cluster, family)?),
            NodeTrait::Hosts(hosts) => (
                3,
                keys_where(cluster, |_, node| {
                    node.hosts.as_ref().is_some_and(|own| own.meets(hosts))
                }),
            ),
            NodeTrait::Partition(name) => (
                4,
                by_partition(cluster, name)
                    .or_else(|| Some(by_word(cluster, name)).filter(|keys| !keys.is_empty()))?,
            ),
        };
        if !keys.is_empty() {
            kinds[kind].get_or_insert_default().extend(keys);
        }
    }
    let is_pinned_down = kinds[0].is_some() || kinds[3].is_some();
    if has_unknown_word && !is_pinned_down && !traits.iter().any(|it| is_own_name(cluster, it)) {
        return None;
    }
    let sets: Vec<Keys> = words.into_iter().chain(kinds.into_iter().flatten()).collect();
    if sets.is_empty() {
        return Some(None);
    }
    let in_all = keys_where(cluster, |key, _| sets.iter().all(|set| set.contains(&key)));
    // What fits no type of the spec, as a login node with GPUs may not, is some other node.
    (!in_all.is_empty()).then_some(Some(in_all))
}

fn keys_where(cluster: &Cluster, keeps: impl Fn(&str, &NodeType) -> bool) -> Keys<'_> {
    let nodes = cluster.nodes.iter().filter(|(key, node)| keeps(key, node));
    nodes.map(|(key, _)| key.as_str()).collect()
}

fn names<'a>(key: &'a str, node: &'a NodeType) -> impl Iterator<Item = &'a str> {
    node.name.iter().chain(&node.aliases).map(String::as_str).chain([key])
}

/// Whether a trait is a name that the spec gives a node type, and no general word.
fn is_own_name(cluster: &Cluster, one: &NodeTrait) -> bool {
    let NodeTrait::Word(word) = one else { return false };
    let is_general = |term: &Term| *term != Term::Descriptor(Descriptor::HighMemory);
    !terms_in(word).iter().any(is_general) && !by_word(cluster, word).is_empty()
}

fn names_role(word: &str) -> bool {
    use Descriptor::{Login, Transfer};
    terms_in(word).iter().any(|term| matches!(term, Term::Descriptor(Login | Transfer)))
}

fn by_word<'a>(cluster: &'a Cluster, word: &str) -> Keys<'a> {
    let typed = words_of(word);
    let class = terms_in(word).first().copied();
    let has_gpus = |node: &NodeType| node.gpus.as_ref().is_some_and(|gpus| !gpus.is_empty());
    let is_compute = |node: &NodeType| node.role == Role::Compute;
    let by_name = keys_where(cluster, |key, node| {
        names(key, node).chain(node.system.as_deref()).any(|name| {
            let own = words_of(name);
            let is_same_class =
                matches!(class, Some(term @ Term::Descriptor(_)) if terms_in(name).contains(&term));
            is_same_class
                || own.concat() == typed.concat()
                || matches!(&typed[..], [one] if own.contains(one))
        })
    });
    let by_class = |keeps: &dyn Fn(&NodeType) -> bool| {
        keys_where(cluster, |key, node| keeps(node) || by_name.contains(&key))
    };
    match class {
        Some(Term::Noun { noun: Noun::Gpu, .. } | Term::Descriptor(Descriptor::Accelerated)) => {
            by_class(&|node| has_gpus(node) && node.role != Role::Login)
        }
        Some(Term::Noun { noun: Noun::Cpu, .. }) => {
            by_class(&|node| !has_gpus(node) && is_compute(node))
        }
        Some(Term::Descriptor(Descriptor::Login)) => by_class(&|node| node.role == Role::Login),
        Some(Term::Descriptor(Descriptor::Transfer)) => {
            by_class(&|node| node.role == Role::Transfer)
        }
        Some(Term::Descriptor(Descriptor::Visual)) => {
            by_class(&|node| node.role == Role::Visualisation)
        }
        _ if !by_name.is_empty() => by_name,
        Some(Term::Descriptor(Descriptor::HighMemory)) => {
            let commonest = cluster.nodes.values().max_by_key(|node| node.node_count());
            let usual = commonest.and_then(|node| node.memory.or(node.usable_memory));
            by_class(&|node| {
                is_compute(node) && usual.is_some() && node.memory.or(node.usable_memory) > usual
            })
        }
        Some(Term::Descriptor(Descriptor::Standard)) => by_partition(cluster, word)
            .unwrap_or_else(|| by_class(&|node| is_compute(node) && !has_gpus(node))),
        _ => by_partition(cluster, word).unwrap_or_else(|| {
            keys_where(cluster, |_, node| {
                node.feature_names().any(|it| it.eq_ignore_ascii_case(word))
            })
        }),
    }
}

fn by_partition<'a>(cluster: &'a Cluster, name: &str) -> Option<Keys<'a>> {
    let members = cluster.members(&cluster.partitions[partition_named(cluster, name)?]);
    Some(members.all_shares().iter().map(|share| share.name).collect())
        .filter(|keys: &Keys| !keys.is_empty())
}

/// All that the spec calls the processor or the GPUs of a node type.
fn device_names<'a>(cluster: &'a Cluster, node: &'a NodeType, device: Device) -> Vec<&'a str> {
    let names: Vec<&String> = match device {
        Device::Gpu => {
            let gpus = node.gpus.iter().flatten();
            gpus.flat_map(|gpu| gpu.model.iter().chain(&gpu.kind).chain(&gpu.aliases)).collect()
        }
        Device::Processor => {
            let cpu = node.processor(cluster).into_iter();
            cpu.flat_map(|cpu| cpu.model.iter().chain(&cpu.architecture)).chain(&node.cpu).collect()
        }
    };
    names.into_iter().map(String::as_str).collect()
}

/// `None` if the spec names other models only. Empty if it names none.
fn by_model<'a>(cluster: &'a Cluster, device: Device, number: &str) -> Option<Keys<'a>> {
    let numbers = |node| {
        let names = device_names(cluster, node, device).into_iter();
        names.flat_map(|name| models::numbers(name, device)).collect::<Vec<_>>()
    };
    let nodes =
        cluster.nodes.iter().filter(|(_, node)| numbers(node).iter().any(|it| it == number));
    let keys: Keys = nodes.map(|(key, _)| key.as_str()).collect();
    let names_none =
        device == Device::Processor && cluster.nodes.values().all(|it| numbers(it).is_empty());
    (!keys.is_empty() || names_none).then_some(keys)
}

/// The types whose processor, name or features have this word. Empty if the spec does not use it.
fn by_family<'a>(cluster: &'a Cluster, family: &str) -> Option<Keys<'a>> {
    let family = words_of(family).concat();
    let nodes = cluster.nodes.iter().filter(|(key, node)| {
        let own = device_names(cluster, node, Device::Processor).into_iter();
        let mut own = own.chain(names(key, node)).chain(node.feature_names());
        own.any(|name| words_of(name).concat().contains(&family))
    });
    Some(nodes.map(|(key, _)| key.as_str()).collect())
}
