//! Reads as a node type what describes one: a section such as "Fat nodes", or an item of a list such
//! as "12 fat nodes with 2 TB of memory".

use std::collections::BTreeMap;

use spec::EntryKind;

use super::entry::{DraftEntry, Fact, FieldValue};
use super::field::Field;
use super::lists::{self, PlacedClaim};
use super::{names, titles};
use crate::check::figures::claim::{Claim, Quantity};
use crate::check::figures::referent::{NodeTrait, Referent};
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun, Term, terms_in, words_of};
use crate::site::inventory::Inventory;

/// A text with fewer figures than this only mentions the nodes.
const LEAST_FIGURES: usize = 2;

/// `cluster` holds the words of the cluster's name.
pub fn node_types(
    page: &Inventory<'_>,
    claims: &[PlacedClaim<'_>],
    cluster: &[String],
) -> Vec<DraftEntry> {
    let mut sections: BTreeMap<usize, Vec<PlacedClaim<'_>>> = BTreeMap::new();
    let mut entries = Vec::new();
    for of_prose in claims.chunk_by(|one, other| one.0 == other.0) {
        let title = page.prose[of_prose[0].0].surroundings.labels().find_map(|label| label.prose);
        match (of_item(page, of_prose), title) {
            (Some(entry), _) => entries.push(entry),
            (None, Some(title)) => sections.entry(title).or_default().extend(of_prose),
            (None, None) => {}
        }
    }
    entries.extend(
        sections.iter().filter_map(|(title, claims)| of_section(page, *title, claims, cluster)),
    );
    entries
}

/// An item that starts by counting some nodes.
fn of_item(page: &Inventory<'_>, claims: &[PlacedClaim<'_>]) -> Option<DraftEntry> {
    let &(at, count) = claims.first()?;
    let Referent::Nodes { traits, is_inferred: false } = &count.subject else { return None };
    let prose = &page.prose[at];
    let is_counted = prose.surroundings.is_in_list
        && count.measure.quantity == Quantity::Nodes
        && prose.text.plain().starts_with(count.span.text());
    let mut entry = is_counted.then(|| described(page, claims.iter()))??;
    let word = traits.iter().find_map(|it| match it {
        NodeTrait::Word(word) => Some(names::key(word)),
        _ => None,
    });
    entry.key = word.unwrap_or(if entry.has_gpus() { "gpu" } else { "compute" }.into());
    Some(entry)
}

/// A section whose heading, the prose at `title`, names the nodes.
fn of_section(
    page: &Inventory<'_>,
    title: usize,
    claims: &[PlacedClaim<'_>],
    cluster: &[String],
) -> Option<DraftEntry> {
    let title = page.prose[title].text;
    let words = title.plain();
    titles::noun_in(&words, &[Noun::Node])?;
    let (name, hosts) = (names::node_type_in_title(&words, cluster), names::hosts_in_name(&words));
    if (name.is_empty() && hosts.is_none()) || !names::is_title_of_nodes(&words) {
        return None;
    }
    let is_own = |one: &NodeTrait| match one {
        NodeTrait::Word(word) => words_of(word).iter().all(|it| words_of(&words).contains(it)),
        NodeTrait::Hosts(_) | NodeTrait::Partition(_) => false,
        _ => true,
    };
    let own = claims.iter().filter(|(_, claim)| {
        matches!(&claim.subject, Referent::Nodes { traits, .. } if traits.iter().all(is_own))
    });
    let mut entry = described(page, own)?;
    entry.span = title.span.clone();
    entry.set_name(if name.is_empty() { "compute" } else { &name });
    entry
        .facts
        .extend(hosts.map(|it| Fact::new(Field::Hosts, FieldValue::Hosts(it), title.span.clone())));
    Some(entry)
}

/// `None` if the claims are too few, or are of several types, as two values for one field show.
fn described<'a>(
    page: &Inventory<'_>,
    claims: impl Iterator<Item = &'a PlacedClaim<'a>>,
) -> Option<DraftEntry> {
    let mut claims = claims.filter(|(_, claim)| claim.measure.bound.is_none()).peekable();
    let mut entry = DraftEntry::new(EntryKind::NodeType, "", &claims.peek()?.1.span);
    for &(at, claim) in claims {
        let (prose, line) = (&page.prose[at], page.prose[at].text.plain());
        let terms = terms_in(&line);
        for mut fact in
            lists::of_item(&line, claim, is_of_each(claim, prose.surroundings.is_in_list, &terms))
        {
            // "256 GB (245 GB usable)"
            let is_less = |all| fact.value.figure().is_some_and(|it| it.size() < all);
            if fact.field == Field::Memory
                && entry.size(&Field::Memory).is_some_and(is_less)
                && terms.contains(&Term::Descriptor(Descriptor::Usable))
            {
                fact.field = Field::UsableMemory;
            }
            entry.add(fact);
        }
    }
    let is_of_one = entry.facts.iter().all(|it| it.rivals.is_empty());
    (is_of_one && entry.figures() >= LEAST_FIGURES).then_some(entry)
}

/// Whether a figure with no "each" is of one node. Sentences add up cores and GPUs, but seldom these.
fn is_of_each(claim: &Claim, is_in_list: bool, terms: &[Term]) -> bool {
    let is_seldom_added = matches!(claim.measure.quantity, Quantity::Memory | Quantity::Sockets);
    (is_in_list || is_seldom_added) && !terms.contains(&Term::Cue(Cue::Total))
}
