//! Takes from sentences and lists what the tables leave open.
//!
//! A sentence is less sure than a cell, so it never replaces a figure of a table. It counts only in
//! a section about hardware or storage, and only if no other one contradicts it.

use std::collections::BTreeSet;

use spec::{Cluster, EntryKind, Scope};

use super::descriptions;
use super::entry::{DraftEntry, Fact};
use super::field::Field;
use super::lists::{self, PlacedClaim};
use super::merge::{self, Likeness};
use super::names;
use super::queues::QueueClaims;
use super::relevance::{PageRelevance, Relevance};
use super::storage::StorageClaims;
use super::threads::CpuCount;
use super::titles;
use crate::check::figures::claim::{Claim, Quantity};
use crate::check::figures::prose::{self, Machine, PageSentences, Passage, Statement};
use crate::check::figures::referent::Referent;

use crate::check::figures::vocabulary::{Descriptor, Noun, words_of};
use crate::site::ClusterRef;
use crate::site::inventory::Inventory;

/// What the sentences of a site say of its nodes and file systems.
#[derive(Default)]
pub struct SentenceClaims {
    /// One entry for each node type, and for each page one without a key for "the nodes".
    entries: Vec<(usize, DraftEntry)>,
    /// The node types that lists describe.
    listed: Vec<DraftEntry>,
    /// Those that sections and single items describe, which is less sure.
    described: Vec<DraftEntry>,
    storage: StorageClaims,
    queues: QueueClaims,
    pub cpu_counts: Vec<CpuCount>,
    /// The numbers of all compute nodes that pages give.
    pub totals: Vec<u64>,
}

impl SentenceClaims {
    /// Reads the page at `index`. `cluster` holds what the tables say.
    pub fn read(
        &mut self,
        (index, page): (usize, &Inventory<'_>),
        sentences: &PageSentences<'_>,
        relevance: &PageRelevance<'_>,
        (own, cluster): (ClusterRef, &Cluster),
    ) {
        let passages = prose::in_page(page, sentences);
        let (mut claims, mut of_sections): (Vec<PlacedClaim<'_>>, Vec<_>) = Default::default();
        self.cpu_counts.extend(CpuCount::in_cells(page));
        for passage in &passages {
            self.cpu_counts.extend(passage.statements.iter().filter_map(|it| match it {
                Statement::Claim(claim, _) | Statement::Tentative(claim, ..) => {
                    CpuCount::of_claim(claim)
                }
                Statement::Unclear(..) => None,
            }));
            let titles = titles::above(page, passage.surroundings);
            let is_of_hardware = titles
                .iter()
                .any(|it| titles::noun_in(it, &[Noun::Hardware]).is_some())
                || titles.first().is_some_and(|it| titles::noun_in(it, &[Noun::Node]).is_some());
            // A comment in a script is in no prose.
            let at = page
                .prose
                .iter()
                .position(|it| std::ptr::eq(&it.surroundings, passage.surroundings));
            let is_elsewhere =
                titles::lead_elsewhere(&titles) || titles::tell_of_other_time(passage.surroundings);
            let Some(at) = at.filter(|_| !is_elsewhere) else { continue };
            let of_block = relevance.of_block(passage.surroundings);
            for claim in claims_about(passage, own, of_block == Relevance::Own) {
                self.queues.add(claim, cluster);
            }
            let of_storage = [Noun::FileSystem, Noun::Space, Noun::Quota];
            let is_of_storage =
                page.path.rsplit('/').take(2).any(|it| titles::noun_in(it, &of_storage).is_some());
            if is_of_storage && of_block != Relevance::None {
                for claim in claims_about(passage, own, true) {
                    self.storage.add(claim, cluster);
                }
            }
            if of_block == Relevance::Own {
                of_sections.extend(passage.statements.iter().filter_map(|it| match it {
                    Statement::Claim(claim, machine) | Statement::Tentative(claim, machine, _) => {
                        is_about(machine, own, true).then_some((at, claim))
                    }
                    Statement::Unclear(..) => None,
                }));
            }
            if is_of_hardware {
                let own = claims_about(passage, own, of_block == Relevance::Own);
                claims.extend(own.map(|claim| (at, claim)));
            }
        }
        self.described.extend(descriptions::node_types(
            page,
            &of_sections,
            &words_of(&cluster.name),
        ));
        let lead_in = |(at, _): &PlacedClaim<'_>| page.prose[*at].surroundings.lead_in;
        for list in claims.iter().filter_map(lead_in).collect::<BTreeSet<_>>() {
            if let Some(entry) = lists::node_type(page, list, &claims, &words_of(&cluster.name)) {
                claims.retain(|claim| claim.0 != list && lead_in(claim) != Some(list));
                self.listed.push(entry);
            }
        }
        // In "there are 60 nodes with a disk", the nodes that were named before may be more.
        let is_inferred =
            |claim: &Claim| matches!(claim.subject, Referent::Nodes { is_inferred: true, .. });
        let counts = claims
            .iter()
            .filter(|(_, it)| it.measure.quantity == Quantity::Nodes && is_inferred(it));
        let of_parts: Vec<usize> = counts.map(|(at, _)| *at).collect();
        claims.retain(|(at, claim)| !(of_parts.contains(at) && is_inferred(claim)));
        claims.into_iter().for_each(|(_, claim)| self.add(index, claim, cluster));
    }

    fn add(&mut self, page: usize, claim: &Claim, cluster: &Cluster) {
        let Referent::Nodes { traits, .. } = &claim.subject else { return };
        let is_total = claim.measure.scope == Some(Scope::Total);
        let Some(fact) = Fact::of_claim(EntryKind::NodeType, claim) else { return };
        if is_total && claim.measure.quantity != Quantity::Nodes || claim.measure.bound.is_some() {
            return;
        }
        // A sentence about a disk more often gives what is left of it for jobs.
        if fact.field == Field::DiskSize {
            return;
        }
        let named = claim.subject.candidates(cluster).and_then(|mut it| it.named.pop());
        let keys: Vec<String> = match &named {
            _ if traits.is_empty() => vec![String::new()],
            Some(subject) if subject.kind != EntryKind::NodeType => return,
            Some(subject) if subject.is_whole_cluster => vec![String::new()],
            Some(subject) => subject.node_types().map(|(key, _)| key.to_owned()).collect(),
            None => Vec::from_iter(names::of_traits(traits)),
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
        self.storage.apply(entries);
        self.queues.apply(entries);
        let (general, named): (Vec<_>, Vec<_>) =
            self.entries.iter().map(|(_, it)| it.undisputed()).partition(|it| it.key.is_empty());
        let is_node = |it: &DraftEntry| it.kind == EntryKind::NodeType;
        for said in self.listed.iter().cloned().chain(named) {
            // A sentence may name a type by its GPUs.
            let by_model = || {
                entries.iter().position(|it| {
                    it.text(&Field::GpuModel).is_some_and(|it| words_of(it).contains(&said.key))
                })
            };
            let is_new = said.figures() > 1
                && !entries.iter().any(|it| is_node(it) && merge::may_overlap(it, &said));
            match merge::find(entries, &said).or_else(by_model) {
                Some(at) => said.facts.into_iter().for_each(|fact| entries[at].fill(fact)),
                None if is_new => entries.push(said),
                None => {}
            }
        }
        let first_described = entries.len();
        for said in &self.described {
            // One name may be that of several types, which their counts then tell apart.
            let is_same = |at: &usize| Likeness::of(&entries[*at], said).differing == 0;
            let is_namesake = |it: &DraftEntry| is_node(it) && names::are_alike(&it.key, &said.key);
            let is_new = !entries[..first_described].iter().any(is_namesake)
                && !entries
                    .iter()
                    .any(|it| is_node(it) && !is_namesake(it) && merge::may_overlap(it, said))
                && (said.node_count().is_some() || !entries.iter().any(is_namesake));
            match merge::find(entries, said).filter(is_same) {
                Some(at) => said.facts.iter().for_each(|fact| entries[at].fill(fact.clone())),
                None if is_new => entries.push(said.clone()),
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

/// What is said of "the nodes" holds for the processors of each type that fits all of it, and of
/// those that the same page tells of without giving them any.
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
    let has_same_cores = entry.cores().zip(general.cores()).map(|(own, other)| own == other);
    let is_beside = entry.facts.iter().any(|it| it.span.path() == general.span.path())
        && !entry.facts.iter().any(|it| it.field.is_of_processor());
    let computes =
        !matches!(names::class(&entry.key), Some(Descriptor::Login | Descriptor::Transfer));
    if differing == 0 && has_same_cores.unwrap_or(computes && (agreeing > 0 || is_beside)) {
        general.facts.into_iter().for_each(|fact| entry.fill(fact));
    }
}

fn is_about(machine: &Machine, own: ClusterRef, is_in_section: bool) -> bool {
    match machine {
        Machine::Named(named) => named.iter().all(|it| *it == own),
        Machine::OfSection(earlier) => is_in_section && earlier.iter().all(|it| *it == own),
        Machine::Other => false,
    }
}

/// The claims that name the cluster, and those that name none if the section is about it.
fn claims_about<'a>(
    passage: &'a Passage<'_>,
    own: ClusterRef,
    is_in_section: bool,
) -> impl Iterator<Item = &'a Claim> {
    passage.statements.iter().filter_map(move |statement| match statement {
        Statement::Claim(claim, machine) if is_about(machine, own, is_in_section) => Some(claim),
        // A node's threads count only as a multiple of its cores, which bears a doubtful claim out.
        Statement::Tentative(claim, machine, _)
            if (claim.measure.quantity, claim.measure.scope)
                == (Quantity::Threads, Some(Scope::Node))
                && is_about(machine, own, is_in_section) =>
        {
            Some(claim)
        }
        _ => None,
    })
}
