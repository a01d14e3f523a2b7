//! Makes one list of entries from many tables, of which the main one of each kind counts most.

use std::cmp::Reverse;

use spec::EntryKind;

use super::entry::{DraftEntry, FieldValue};
use super::field::Field;
use super::names;
use super::relevance::Relevance;
use super::table::TableForm;
use crate::check::figures::models::{self, Device};
use crate::check::figures::vocabulary::Descriptor;

/// The entries of one table that are about the cluster.
pub struct SourceTable {
    /// The index of its page.
    pub page: usize,
    pub kind: EntryKind,
    pub relevance: Relevance,
    pub entries: Vec<DraftEntry>,
    pub form: TableForm,
    /// Whether the heading above it is the name of one of its entries.
    pub is_named_by_title: bool,
    /// Whether it has a row whose name could not be read.
    pub has_unread_row: bool,
}

impl SourceTable {
    fn figures(&self) -> usize {
        self.entries.iter().map(DraftEntry::figures).sum()
    }
}

/// How many facts two entries both have and agree in, and how many they differ in.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    pub agreeing: usize,
    pub differing: usize,
}

impl Likeness {
    pub fn of(one: &DraftEntry, other: &DraftEntry) -> Self {
        let mut likeness = Self::default();
        for fact in &one.facts {
            let Some(value) = other.value(&fact.field) else { continue };
            let differs = match (&fact.field, &fact.value, value) {
                (Field::CpuModel | Field::GpuModel, FieldValue::Text(a), FieldValue::Text(b)) => {
                    let is_gpu = fact.field == Field::GpuModel;
                    let device = if is_gpu { Device::Gpu } else { Device::Processor };
                    match [a, b].map(|name| models::numbers(name, device)) {
                        [one, other] if one.is_empty() || other.is_empty() => continue,
                        [one, other] => one != other,
                    }
                }
                _ if value.figure().is_some() => fact.value.contradicts(value),
                _ => continue,
            };
            *(if differs { &mut likeness.differing } else { &mut likeness.agreeing }) += 1;
        }
        likeness
    }
}

/// The main table of a kind is on the page that gives most figures of that kind. One that is about
/// this cluster alone comes before any that is shared.
pub fn merge(tables: &[SourceTable]) -> Vec<DraftEntry> {
    let rank = |table: &&SourceTable| {
        let is_listing = |it: &SourceTable| it.form == TableForm::Listing;
        let sort = |it: &SourceTable| (it.page, it.kind, is_listing(it));
        let beside = tables.iter().filter(|it| sort(it) == sort(table));
        let of_page: usize = beside.map(SourceTable::figures).sum();
        (is_listing(table), Reverse((table.relevance, of_page)), table.form)
    };
    let mut ranked: Vec<&SourceTable> = tables.iter().collect();
    ranked.sort_by_cached_key(rank);
    let mut entries: Vec<DraftEntry> = Vec::new();
    for table in &ranked {
        let main = ranked.iter().find(|it| it.kind == table.kind).unwrap_or(table);
        add_table(&mut entries, table, main);
    }
    entries
}

fn add_table(entries: &mut Vec<DraftEntry>, table: &SourceTable, main: &SourceTable) {
    let known: Vec<Option<usize>> = table.entries.iter().map(|it| find(entries, it)).collect();
    let pairs = table.entries.iter().zip(&known);
    let all = pairs.filter_map(|(entry, at)| Some(Likeness::of(entry, &entries[(*at)?])));
    let (agreeing, differing) =
        all.fold((0, 0), |sums, it| (sums.0 + it.agreeing, sums.1 + it.differing));
    let is_lesser = table.relevance < main.relevance;
    // A shared table that mostly differs from the cluster's own is that of the other clusters.
    if is_lesser && differing > agreeing {
        return;
    }
    // A listing that differs is out of date, or of another machine. One that agrees in nothing may be.
    let is_borne_out = agreeing > 0
        || known.iter().all(Option::is_some)
        || table.is_named_by_title
        || (main.form == TableForm::Listing && table.relevance == Relevance::Own);
    if table.form == TableForm::Listing && (differing > 0 || !is_borne_out) {
        return;
    }
    let is_often_shared = matches!(table.kind, EntryKind::Qos | EntryKind::FileSystem);
    let first_new = entries.len();
    for (entry, at) in table.entries.iter().zip(known) {
        let is_twin = |it: &DraftEntry| {
            (it.kind, &it.key) == (entry.kind, &entry.key) && it.kind != EntryKind::NodeType
        };
        // Other pages and forms name nodes in other ways, so only figures show that they are further ones.
        let is_further = table.kind != EntryKind::NodeType
            || (table.page, table.form) == (main.page, main.form) && !entry.key.is_empty()
            || first_new == 0
            || !entries[..first_new]
                .iter()
                .any(|it| it.kind == entry.kind && may_overlap(it, entry));
        if let Some(at) = at {
            entry.facts.iter().for_each(|fact| entries[at].add(fact.clone()));
        } else if let Some(twin) = entries[first_new..].iter_mut().find(|it| is_twin(it)) {
            keep_common(twin, entry);
        } else if is_further && (is_often_shared || !is_lesser) {
            entries.push(entry.clone());
        }
    }
}

/// Whether two node types that are not known to be the same may have nodes in common.
pub fn may_overlap(known: &DraftEntry, new: &DraftEntry) -> bool {
    match (known.hosts(), new.hosts()) {
        (Some(one), Some(other)) => one.meets(other),
        _ if new.key.is_empty() || names::are_alike(&known.key, &new.key) => true,
        _ if usual_class(known) != usual_class(new) || (new.has_gpus() && !known.has_gpus()) => {
            false
        }
        _ => {
            let mut hardware = new.clone();
            hardware.take(&Field::Count);
            Likeness::of(known, &hardware).differing == 0
        }
    }
}

/// Nodes of no stated class are standard ones.
fn usual_class(node: &DraftEntry) -> Descriptor {
    names::class(&node.key).unwrap_or(Descriptor::Standard)
}

/// Two rows of one table with the same name are about parts of the entry. Only what both say holds.
fn keep_common(entry: &mut DraftEntry, other: &DraftEntry) {
    for fact in &mut entry.facts {
        if let (FieldValue::Names(own), Some(more)) = (&mut fact.value, other.names(&fact.field)) {
            own.extend(more.iter().filter(|it| !own.contains(it)).cloned().collect::<Vec<_>>());
        }
    }
    entry.facts.retain(|fact| match &fact.value {
        FieldValue::Names(_) | FieldValue::Flag(_) => true,
        _ if matches!(fact.field, Field::Count | Field::Hosts) => false,
        own => other.value(&fact.field).is_none_or(|it| it == own),
    });
}

/// The index of the entry that `new` is another account of.
pub fn find(entries: &[DraftEntry], new: &DraftEntry) -> Option<usize> {
    let only = |fits: &dyn Fn(&DraftEntry) -> bool| {
        let mut found =
            entries.iter().enumerate().filter(|(_, it)| it.kind == new.kind && fits(it));
        found.next().filter(|_| found.next().is_none()).map(|(at, _)| at)
    };
    let has_same = |it: &DraftEntry, field: Field| {
        new.value(&field).is_some() && it.value(&field) == new.value(&field)
    };
    match new.kind {
        EntryKind::NodeType
            if new.hosts().is_some() && only(&|it| has_same(it, Field::Hosts)).is_some() =>
        {
            only(&|it| has_same(it, Field::Hosts))
        }
        EntryKind::NodeType => {
            let is_open = |it: &DraftEntry| it.hosts().is_none() || new.hosts().is_none();
            let is_alike = |it: &DraftEntry| {
                let Likeness { agreeing, differing } = Likeness::of(it, new);
                is_open(it) && it.has_gpus() == new.has_gpus() && differing == 0 && agreeing > 1
            };
            let has_same_gpus = |it: &DraftEntry| {
                new.get(&Field::GpuModel).is_some()
                    && it.get(&Field::GpuModel).is_some()
                    && Likeness::of(it, new).differing == 0
            };
            only(&|it| is_open(it) && names::are_alike(&it.key, &new.key))
                .or_else(|| only(&|it| is_open(it) && has_same_gpus(it)))
                .or_else(|| {
                    only(&|it| {
                        is_alike(it)
                            && (has_same(it, Field::Count) || usual_class(it) == usual_class(new))
                    })
                })
        }
        EntryKind::FileSystem => {
            only(&|it| it.key.trim_end_matches('s') == new.key.trim_end_matches('s'))
                .or_else(|| only(&|it| has_same(it, Field::Variable) || has_same(it, Field::Path)))
        }
        _ => only(&|it| it.key.eq_ignore_ascii_case(&new.key)),
    }
}
