//! Relates partitions to node types, and gives each node type one account of its processors.

use spec::EntryKind;

use super::entry::{DraftEntry, Fact, FieldValue};
use super::field::Field;
use super::merge::Likeness;
use super::names;
use crate::check::figures::models::{self, Device};
use crate::check::figures::vocabulary::{Descriptor, words_of};

fn is_node(entry: &DraftEntry) -> bool {
    entry.kind == EntryKind::NodeType
}

/// Gives each node type a key of its own. Rows of a table often share a name.
pub fn give_keys(entries: &mut [DraftEntry]) {
    let mut taken: Vec<String> = Vec::new();
    let stems = Vec::from_iter(entries.iter().filter(|it| is_node(it)).map(|it| it.key.clone()));
    for entry in entries.iter_mut().filter(|it| is_node(it)) {
        let stem = if entry.key.is_empty() { "compute".to_owned() } else { entry.key.clone() };
        let gpu =
            entry.text(&Field::GpuModel).and_then(|it| models::numbers(it, Device::Gpu).pop());
        let memory = entry.value(&Field::Memory).map(|it| words_of(&it.to_string()).concat());
        let marked = gpu.into_iter().chain(memory).map(|mark| format!("{stem}_{mark}"));
        // A name that several rows have would pick out only the first of them.
        let is_own = stems.iter().filter(|it| **it == entry.key).count() == 1;
        let keys = is_own
            .then(|| stem.clone())
            .into_iter()
            .chain(marked)
            .chain((1..).map(|it| format!("{stem}_{it}")));
        entry.key = keys.into_iter().find(|key| !taken.contains(key)).unwrap_or_default();
        taken.push(entry.key.clone());
    }
}

/// Moves the hardware in the rows of partitions to node types, and says which types each has.
pub fn from_partitions(entries: &mut Vec<DraftEntry>) {
    // A table of nothing but GPUs does not list all nodes.
    let has_table = entries
        .iter()
        .any(|it| is_node(it) && (it.cores().is_some() || it.get(&Field::Memory).is_some()));
    for at in 0..entries.len() {
        if entries[at].kind != EntryKind::Partition {
            continue;
        }
        let partition = &mut entries[at];
        let mut hardware = DraftEntry::new(EntryKind::NodeType, &partition.key, &partition.span);
        hardware.facts.extend(partition.facts.extract_if(.., |it| it.field.is_hardware()));
        let count = partition.get(&Field::Count).cloned();
        let link = match partition.take(&Field::NodeTypes) {
            Some(named) => of_named(entries, named, hardware, has_table),
            None if has_table => of_listing(entries, at),
            None if hardware.figures() > 0 => {
                let keys = FieldValue::Names(vec![hardware.key.clone()]);
                let link = Fact::new(Field::NodeTypes, keys, hardware.span.clone());
                hardware.facts.extend(count);
                match entries.iter_mut().find(|it| is_node(it) && it.key == hardware.key) {
                    Some(node) => hardware.facts.into_iter().for_each(|fact| node.fill(fact)),
                    None => entries.push(hardware),
                }
                Some(link)
            }
            None => None,
        };
        entries[at].facts.splice(0..0, link);
    }
    for node in entries.iter_mut().filter(|it| is_node(it)) {
        node.take(&Field::Partitions);
    }
}

/// The keys of the types that a row names. If no table lists node types, the names make them.
fn of_named(
    entries: &mut Vec<DraftEntry>,
    named: Fact,
    hardware: DraftEntry,
    has_table: bool,
) -> Option<Fact> {
    let FieldValue::Names(typed) = &named.value else { return None };
    let mut keys = Vec::new();
    for name in typed {
        let is_meant = |it: &DraftEntry| is_node(it) && names::are_alike(&it.key, name);
        if !has_table && !entries.iter().any(is_meant) {
            entries.push(DraftEntry::new(EntryKind::NodeType, names::key(name), &named.span));
        }
        let mut meant = entries.iter_mut().filter(|it| is_meant(it));
        let node = meant.next().filter(|_| meant.next().is_none())?;
        if typed.len() == 1 {
            hardware.facts.iter().for_each(|fact| node.fill(fact.clone()));
        }
        keys.push(node.key.clone());
    }
    Some(Fact { value: FieldValue::Names(keys), ..named })
}

/// The node types whose own rows name the partition at `at`.
fn of_listing(entries: &[DraftEntry], at: usize) -> Option<Fact> {
    let lists = |it: &&DraftEntry| {
        is_node(it) && it.names(&Field::Partitions).is_some_and(|it| it.contains(&entries[at].key))
    };
    let keys = entries.iter().filter(lists).map(|it| it.key.clone()).collect();
    let span = entries.iter().find(lists)?.get(&Field::Partitions)?.span.clone();
    Some(Fact::new(Field::NodeTypes, FieldValue::Names(keys), span))
}

/// Settles the counts of each node type, and gives the processors entries of their own.
pub fn complete(entries: &mut Vec<DraftEntry>) {
    let listed = Vec::from_iter(entries.extract_if(.., |it| it.kind == EntryKind::Processor));
    let mut used: Vec<DraftEntry> = Vec::new();
    for node in entries.iter_mut().filter(|it| is_node(it)) {
        if let Some(processor) = listed.iter().find(|it| has_same_model(it, node)) {
            processor.facts.iter().for_each(|fact| node.add(fact.clone()));
        }
        settle_counts(node);
        settle_memory(node);
        set_role(node);
        move_processor(node, &mut used);
    }
    entries.extend(used);
    for at in 0..entries.len() {
        let link = of_size(entries, &entries[at]);
        entries[at].facts.splice(0..0, link);
    }
}

/// A partition that is as large as the node type of its name has that type, and one that is as large
/// as all compute nodes has all.
fn of_size(entries: &[DraftEntry], partition: &DraftEntry) -> Option<Fact> {
    let is_open =
        partition.kind == EntryKind::Partition && partition.get(&Field::NodeTypes).is_none();
    let size = partition.get(&Field::Count).filter(|_| is_open)?;
    let compute = entries.iter().filter(|it| is_node(it) && it.get(&Field::Role).is_none());
    let namesakes = compute.clone().filter(|it| names::are_alike(&it.key, &partition.key));
    let choices: [Vec<&DraftEntry>; 2] = [namesakes.collect(), compute.collect()];
    let types = choices.into_iter().find(|types| {
        !types.is_empty() && total(types.iter().copied()) == partition.node_count()
    })?;
    let keys = FieldValue::Names(types.iter().map(|it| it.key.clone()).collect());
    Some(Fact::new(Field::NodeTypes, keys, size.span.clone()).with_remark("it has as many nodes"))
}

/// The nodes of some types together, if all their counts are known.
pub fn total<'a>(mut types: impl Iterator<Item = &'a DraftEntry>) -> Option<u64> {
    types.try_fold(0, |sum: u64, node| sum.checked_add(node.node_count()?))
}

fn has_same_model(one: &DraftEntry, other: &DraftEntry) -> bool {
    // A suffix such as the P in 7713P makes another model.
    let model = |entry: &DraftEntry| {
        let words = words_of(entry.text(&Field::CpuModel)?);
        let number = words.iter().find(|word| !models::numbers(word, Device::Processor).is_empty());
        Some(number.cloned().unwrap_or_else(|| words.concat()))
    };
    model(one).is_some() && model(one) == model(other)
}

fn settle_counts(node: &mut DraftEntry) {
    use Field::*;
    // So few are the processors, below a heading that names both.
    node.facts
        .retain(|it| it.field != CoresPerNode || it.value.figure().is_some_and(|it| it.size() > 2));
    // A few "CPUs" are a node's sockets, and more are its cores unless those are known.
    if let Some(cpus) = node.take(&CpusPerNode) {
        let field = match (cpus.value.figure().map_or(0, |it| it.size()), node.cores()) {
            (..=4, _) => Sockets,
            (_, Some(_)) => ThreadsPerNode,
            (_, None) => CoresPerNode,
        };
        node.fill(Fact { field, ..cpus });
    }
    // Slurm may be told of more sockets than there are, one for each NUMA domain.
    if let (Some(sockets), Some(each), Some(all)) =
        (node.get(&Sockets).cloned(), node.size(&CoresPerSocket), node.size(&CoresPerNode))
    {
        let mut values = vec![(sockets.value.clone(), sockets.span.clone())];
        values.extend(sockets.rivals);
        let size = |value: &FieldValue| value.figure().map_or(0, |it| it.size());
        values.sort_by_key(|(value, _)| size(value));
        if let [(few, few_at), (many, many_at)] = &values[..]
            && size(few) * each == all
            && size(many).is_multiple_of(size(few))
        {
            node.take(&Sockets);
            node.fill(Fact::new(Sockets, few.clone(), few_at.clone()));
            node.fill(Fact::new(SlurmSockets, many.clone(), many_at.clone()));
        }
    }
    // "Cores" beside the sockets and the processor adds nothing, or means those of one socket.
    if node.get(&Sockets).is_some() && node.get(&CoresPerSocket).is_some() {
        let is_repeated = |it| [node.cores(), node.size(&CoresPerSocket)].contains(&Some(it));
        if node.size(&CoresPerNode).is_some_and(is_repeated) {
            node.take(&CoresPerNode);
        }
    }
    if let (Some(threads), Some(cores)) = (node.take(&ThreadsPerNode), node.cores())
        && let Some(all) = threads.value.figure().map(|it| it.size())
        && [cores, 2 * cores, 4 * cores].contains(&all)
    {
        let each = Fact::new(ThreadsPerCore, FieldValue::count(all / cores), threads.span);
        node.fill(each.with_remark(format!("{all} threads on {cores} cores")));
    }
    if node.hosts().is_some_and(|hosts| Some(hosts.len()) == node.size(&Count)) {
        node.take(&Count);
    }
}

/// Modules make sizes such as 256, 384 or 1152 GiB. Any other is what is left of that for jobs.
fn settle_memory(node: &mut DraftEntry) {
    let Some(gibibytes) = node.size(&Field::Memory).map(|bytes| bytes >> 30) else { return };
    let modules = gibibytes.checked_shr(gibibytes.trailing_zeros());
    if !matches!(modules, None | Some(1 | 3 | 5 | 9 | 15))
        && node.get(&Field::UsableMemory).is_none()
        && let Some(memory) = node.take(&Field::Memory)
    {
        let usable = Fact { field: Field::UsableMemory, ..memory };
        node.fill(usable.with_remark("no usual size of installed memory"));
    }
}

fn set_role(node: &mut DraftEntry) {
    let role = match names::class(&node.key) {
        Some(Descriptor::Login) => "login",
        Some(Descriptor::Transfer) => "transfer",
        _ => return,
    };
    node.facts.insert(0, Fact::new(Field::Role, FieldValue::Text(role.into()), node.span.clone()));
}

/// A spec has clock rates and power only in processors, and those need a model.
fn move_processor(node: &mut DraftEntry, processors: &mut Vec<DraftEntry>) {
    let Some(model) = node.get(&Field::CpuModel).cloned() else {
        return node
            .facts
            .retain(|it| !it.field.is_of_processor() || it.field == Field::CoresPerSocket);
    };
    let key = names::key(&model.value.to_string()).to_lowercase();
    let mut own = DraftEntry::new(EntryKind::Processor, key, &model.span);
    own.facts.extend(node.facts.extract_if(.., |it| it.field.is_of_processor()));
    let is_same =
        |it: &DraftEntry| has_same_model(it, &own) && Likeness::of(it, &own).differing == 0;
    let at = processors.iter().position(is_same).unwrap_or_else(|| {
        let mut new = DraftEntry::new(own.kind, &own.key, &own.span);
        if processors.iter().any(|it| it.key == own.key) {
            new.key = format!("{}_{}", own.key, node.key);
        }
        processors.push(new);
        processors.len() - 1
    });
    own.facts.into_iter().for_each(|fact| processors[at].fill(fact));
    node.fill(Fact::new(
        Field::Processor,
        FieldValue::Text(processors[at].key.clone()),
        model.span,
    ));
}
