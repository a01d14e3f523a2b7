//! Takes limits and hardware from the sentences in a table's row.

use spec::EntryKind;

use super::entry::{DraftEntry, Fact};
use super::lists;
use super::table::TableRow;
use crate::check::figures::claim::Claim;
use crate::check::figures::prose::{self, PageSentences, Statement};
use crate::check::figures::referent::{NodeTrait, QueueName, Referent};
use crate::site::inventory::Surroundings;

/// Adds to a row's entry what its notes say, unless a column or another note says otherwise.
pub fn add(row: &mut TableRow, surroundings: &Surroundings<'_>, page: &PageSentences<'_>) {
    let entry = &mut row.entry;
    let (name, kind) = (entry.key.clone(), entry.kind);
    let referent = match kind {
        EntryKind::NodeType => {
            Referent::Nodes { traits: vec![NodeTrait::Word(name)], is_inferred: false }
        }
        EntryKind::FileSystem => Referent::Storage(vec![name]),
        _ => {
            Referent::Jobs { names: vec![QueueName { name, kind: Some(kind) }], hints: Vec::new() }
        }
    };
    let mut said = DraftEntry::new(kind, &entry.key, &entry.span);
    for (heading, cell) in &row.notes {
        for statement in
            prose::in_cell(&cell.placed, &heading.placed, &referent, surroundings, page)
        {
            let Statement::Claim(claim, _) = statement else { continue };
            facts(&said, &claim, &cell.text).into_iter().for_each(|fact| said.add(fact));
        }
    }
    said.undisputed().facts.into_iter().for_each(|fact| entry.fill(fact));
}

fn facts(entry: &DraftEntry, claim: &Claim, cell: &str) -> Vec<Fact> {
    let is_own = match (&claim.subject, entry.kind) {
        (Referent::Nodes { .. }, EntryKind::NodeType) => {
            let line = cell.lines().find(|line| line.contains(claim.span.text()));
            return lists::of_item(line.unwrap_or(cell), claim, true);
        }
        (Referent::Jobs { names, .. }, EntryKind::Partition | EntryKind::Qos) => {
            names.iter().all(|it| it.name == entry.key)
        }
        (Referent::Storage(names), EntryKind::FileSystem) => {
            names.iter().all(|it| it.eq_ignore_ascii_case(&entry.key))
        }
        _ => false,
    };
    Vec::from_iter(Fact::of_claim(entry.kind, claim).filter(|_| is_own))
}
