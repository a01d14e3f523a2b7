//! Takes from sentences and lists what the tables leave open.
//!
//! A sentence is less sure than a cell, so it never replaces a figure of a table. It counts only in
//! a table's own notes or in a section about hardware, and only if no other one contradicts it.

use spec::{Cluster, EntryKind, Scope};

use super::entry::{DraftEntry, Fact, Field, FieldValue};
use super::merge::Likeness;
use super::names;
use super::relevance::{PageRelevance, Relevance};
use super::table::TableRow;
use super::titles;
use crate::check::figures::claim::{Claim, Quantity};
use crate::check::figures::prose::{self, Machine, PageSentences, Statement};
use crate::check::figures::referent::{NodeTrait, QueueName, Referent};
use crate::check::figures::value::Precision;
use crate::check::figures::vocabulary::Noun;
use crate::site::ClusterRef;
use crate::site::inventory::{Inventory, Surroundings};

fn fact(kind: EntryKind, claim: &Claim) -> Option<Fact> {
    let Claim { measure, value, .. } = claim;
    // A size is read as memory or as disk space, whichever the measure asks for.
    let dimension = crate::check::figures::judge::questions(kind, measure).first()?.dimension();
    let figure = value.as_answer_in(dimension)?.value;
    let field = Field::of(kind, measure, figure)?;
    // The reader of sentences takes every size of a disk or of a GPU's memory to be approximate.
    let is_exact = value.precision == Precision::Exact || field == Field::GpuMemory;
    let is_sure =
        is_exact && value.from.is_none() && claim.nodes == 1 && field.is_plausible(figure);
    let value = FieldValue::of(&field, measure, figure);
    is_sure.then(|| Fact::new(field, value, claim.span.clone()))
}

/// Adds what the notes in a row say of its partition or QoS.
pub fn add_notes(row: &mut TableRow, surroundings: &Surroundings<'_>, page: &PageSentences<'_>) {
    let entry = &mut row.entry;
    if !matches!(entry.kind, EntryKind::Partition | EntryKind::Qos) {
        return;
    }
    let own = QueueName { name: entry.key.clone(), kind: Some(entry.kind) };
    let referent = Referent::Jobs { names: vec![own], hints: Vec::new() };
    for (heading, cell) in &row.notes {
        for statement in
            prose::in_cell(&cell.placed, &heading.placed, &referent, surroundings, page)
        {
            let Statement::Claim(claim, _) = statement else { continue };
            let is_own = matches!(&claim.subject, Referent::Jobs { names, .. }
                if names.iter().all(|it| it.name == entry.key));
            if let Some(fact) = fact(entry.kind, &claim).filter(|_| is_own) {
                entry.fill(fact);
            }
        }
    }
}

/// What the sentences of a site say of its nodes.
#[derive(Default)]
pub struct HardwareClaims {
    /// One entry for each node type, and for each page one without a key for "the nodes".
    entries: Vec<(usize, DraftEntry)>,
    /// The numbers of all compute nodes that pages give.
    pub totals: Vec<u64>,
}

impl HardwareClaims {
    /// Reads the page at `index`. `cluster` holds what the tables say.
    pub fn read(
        &mut self,
        (index, page): (usize, &Inventory<'_>),
        sentences: &PageSentences<'_>,
        relevance: &PageRelevance<'_>,
        (own, cluster): (ClusterRef, &Cluster),
    ) {
        for passage in prose::in_page(page, sentences) {
            let titles = titles::above(page, passage.surroundings);
            let is_of_hardware = titles
                .iter()
                .any(|it| titles::noun_in(it, &[Noun::Hardware]).is_some())
                || titles.first().is_some_and(|it| titles::noun_in(it, &[Noun::Node]).is_some());
            if passage.teller != "sentence" || !is_of_hardware || titles::lead_elsewhere(&titles) {
                continue;
            }
            let is_own = relevance.of_block(passage.surroundings) == Relevance::Own;
            for statement in &passage.statements {
                match statement {
                    Statement::Claim(claim, Machine::Named(named)) if *named == [own] => {
                        self.add(index, claim, cluster)
                    }
                    Statement::Claim(claim, Machine::OfSection(earlier))
                        if is_own && earlier.iter().all(|it| *it == own) =>
                    {
                        self.add(index, claim, cluster)
                    }
                    _ => {}
                }
            }
        }
    }

    fn add(&mut self, page: usize, claim: &Claim, cluster: &Cluster) {
        let Referent::Nodes { traits, .. } = &claim.subject else { return };
        let is_total = claim.measure.scope == Some(Scope::Total);
        let Some(fact) = fact(EntryKind::NodeType, claim) else { return };
        if is_total && claim.measure.quantity != Quantity::Nodes || claim.measure.bound.is_some() {
            return;
        }
        let named = claim.subject.candidates(cluster).and_then(|mut it| it.named.pop());
        let keys: Vec<String> = match &named {
            _ if traits.is_empty() => vec![String::new()],
            Some(subject) if subject.kind != EntryKind::NodeType => return,
            Some(subject) if subject.is_whole_cluster => vec![String::new()],
            Some(subject) => subject.node_types().map(|(key, _)| key.to_owned()).collect(),
            None => Vec::from_iter(new_type(traits)),
        };
        if fact.field == Field::Count && (keys.len() > 1 || keys == [""]) {
            return self
                .totals
                .extend(fact.value.figure().map(|it| it.size()).filter(|_| keys == [""]));
        }
        for key in keys {
            let is_same =
                |(at, it): &(usize, DraftEntry)| it.key == key && (*at == page || !key.is_empty());
            let at = self.entries.iter().position(is_same).unwrap_or_else(|| {
                self.entries.push((page, DraftEntry::new(EntryKind::NodeType, &key, &fact.span)));
                self.entries.len() - 1
            });
            self.entries[at].1.add(fact.clone());
        }
    }

    /// Fills in the node types, and adds those that only sentences tell of.
    pub fn apply(&self, entries: &mut Vec<DraftEntry>) {
        let undisputed = |(_, entry): &(usize, DraftEntry)| {
            let mut entry = entry.clone();
            entry.facts.retain(|fact| fact.rivals.is_empty());
            entry
        };
        let (general, named): (Vec<_>, Vec<_>) =
            self.entries.iter().map(undisputed).partition(|it| it.key.is_empty());
        let is_node = |it: &DraftEntry| it.kind == EntryKind::NodeType;
        for said in named {
            let is_new = said.figures() > 1
                && entries.iter().all(|it| {
                    !is_node(it) || it.key.is_empty() || Likeness::of(it, &said).differing > 0
                });
            match entries.iter_mut().find(|it| is_node(it) && it.key == said.key) {
                Some(entry) => said.facts.into_iter().for_each(|fact| entry.fill(fact)),
                None if is_new => entries.push(said),
                None => {}
            }
        }
        for said in general {
            if !entries.iter().any(is_node) && said.figures() > 1 {
                entries.push(said);
                continue;
            }
            for entry in entries.iter_mut().filter(|it| is_node(it)) {
                fill_from_general(entry, &said);
            }
        }
    }
}

/// What is said of "the nodes" holds for the processors of each type that fits all of it.
fn fill_from_general(entry: &mut DraftEntry, general: &DraftEntry) {
    use Field::*;
    let mut general = general.clone();
    general.facts.retain(|it| {
        it.field.is_of_processor()
            || matches!(
                it.field,
                Sockets | CoresPerNode | ThreadsPerCore | ThreadsPerNode | NumaDomains
            )
    });
    let Likeness { agreeing, differing } = Likeness::of(entry, &general);
    if differing == 0 && agreeing > 0 {
        general.facts.into_iter().for_each(|fact| entry.fill(fact));
    }
}

/// The key for nodes that no table has, if a class such as "GPU" or "login" names them.
fn new_type(traits: &[NodeTrait]) -> Option<String> {
    let mut words = traits.iter().filter_map(|it| match it {
        NodeTrait::Word(word) => Some(word.to_lowercase()),
        _ => None,
    });
    let gpus = traits.iter().find_map(|it| match it {
        NodeTrait::Model(crate::check::figures::models::Device::Gpu, number) => {
            Some(number.clone())
        }
        _ => None,
    });
    match (words.next(), words.next()) {
        (Some(word), None) if names::class(&word).is_some() => Some(names::key(&word)),
        (None, _) => gpus,
        (Some(word), None) if word == "gpu" => gpus.or(Some(word)),
        (Some(word), None) if word == "cpu" => Some(word),
        _ => None,
    }
}
