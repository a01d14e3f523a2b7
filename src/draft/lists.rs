//! Reads a list as a node type: "The cluster has 4 GPU nodes, each with: …".

use spec::{EntryKind, Scope};

use super::entry::{DraftEntry, Fact, FieldValue};
use super::field::Field;
use super::{names, titles};
use crate::check::figures::claim::{Claim, Measure, Quantity};
use crate::check::figures::models::{self, Device};
use crate::check::figures::referent::Referent;
use crate::check::figures::vocabulary::{Cue, Noun, Term, terms_in};
use crate::site::inventory::{Inventory, Prose};

/// A list with fewer figures than this may be about anything.
const LEAST_FIGURES: usize = 3;
/// An item with more words than this is a sentence, and more than the name of a model.
const MOST_WORDS: usize = 14;

/// A claim, and the index of the prose that makes it.
pub type PlacedClaim<'a> = (usize, &'a Claim);

/// The node type that the list after the prose at `lead_in` describes, if it does.
pub fn node_type(
    page: &Inventory<'_>,
    lead_in: usize,
    claims: &[PlacedClaim<'_>],
    cluster: &[String],
) -> Option<DraftEntry> {
    let Prose { text, surroundings, .. } = &page.prose[lead_in];
    let words = text.plain();
    titles::noun_in(&words, &[Noun::Node])?;
    let is_of_each = terms_in(&words).contains(&Term::Cue(Cue::Each));
    let mut entry = DraftEntry::new(EntryKind::NodeType, "", text.span);
    let is_item = |index: &usize| page.prose[*index].surroundings.lead_in == Some(lead_in);
    for (index, claim) in claims.iter().filter(|(index, _)| is_item(index)) {
        let facts = of_item(&page.prose[*index].text.plain(), claim, is_of_each);
        facts.into_iter().for_each(|fact| entry.add(fact));
    }
    // An item that counts nodes shows that the list is one of several types.
    let is_mixed = entry.facts.iter().any(|it| !it.rivals.is_empty() || it.field == Field::Count);
    if is_mixed || entry.figures() < LEAST_FIGURES {
        return None;
    }
    let counts =
        claims.iter().filter(|(at, it)| *at == lead_in && it.measure.quantity == Quantity::Nodes);
    let mut name = None;
    if let [(_, count)] = counts.collect::<Vec<_>>()[..] {
        entry.facts.extend(Fact::of_claim(EntryKind::NodeType, count));
        if let Referent::Nodes { traits, .. } = &count.subject {
            name = names::of_traits(traits);
        }
    }
    let of_title = || {
        let title = titles::above(page, surroundings).into_iter().next()?;
        titles::noun_in(&title, &[Noun::Node])?;
        Some(names::key(&names::node_type_in_title(&title, cluster))).filter(|it| !it.is_empty())
    };
    entry.key = name.or_else(of_title).unwrap_or(if entry.has_gpus() { "gpu" } else { "" }.into());
    Some(entry)
}

/// What a claim in one line of a node's description says, with the model that it counts.
pub fn of_item(line: &str, claim: &Claim, is_of_each: bool) -> Vec<Fact> {
    let is_only = |device| models::numbers(line, device).len() == 1;
    let mut claim = claim.clone();
    let Measure { quantity, scope, .. } = &mut claim.measure;
    if *scope == Some(Scope::Total) && *quantity != Quantity::Nodes {
        *scope = match *quantity {
            _ if !is_of_each => return Vec::new(),
            // Beside a processor, they may be those of one socket or of all.
            Quantity::Cores if is_only(Device::Processor) && !line.starts_with('1') => {
                return Vec::new();
            }
            _ => Some(Scope::Node),
        };
    }
    let Some(fact) = Fact::of_claim(EntryKind::NodeType, &claim) else { return Vec::new() };
    let model = match fact.field {
        _ if line.split_whitespace().count() > MOST_WORDS => None,
        Field::Sockets if is_only(Device::Processor) => Some(Field::CpuModel),
        Field::GpuCount if is_only(Device::Gpu) => Some(Field::GpuModel),
        _ => None,
    };
    let name = || FieldValue::Text(names::model(line.rsplit(": ").next().unwrap_or(line)));
    let model = model.map(|field| Fact::new(field, name(), fact.span.clone()));
    model.into_iter().chain([fact]).collect()
}
