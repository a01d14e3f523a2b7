//! Puts a draft together from what the tables and sentences say.

use base::source::Span;
use base::text::capitalised;
use spec::{EntryKind, List};

use super::document::Draft;
use super::entry::DraftEntry;
use super::field::Field;
use super::gather::PageReader;
use super::merge::{self, SourceTable};
use super::table::TableForm;
use super::trial::{self, Destination};
use super::{limits, nodes, storage};

pub fn draft(reader: &PageReader<'_>, to: Destination<'_>) -> anyhow::Result<Draft> {
    let tables = reader.tables();
    let mut entries = merge::merge(&tables);
    nodes::give_keys(&mut entries);
    nodes::from_partitions(&mut entries);
    let name = reader.spelling().unwrap_or_else(|| capitalised(to.folder));

    // Sentences name nodes as the tables do, so they are read against a draft of those.
    let mut of_tables = Draft { name: name.clone(), entries: entries.clone(), ..Draft::default() };
    storage::add_usual(&mut of_tables.entries, &Span::file(to.path));
    nodes::complete(&mut of_tables.entries);
    limits::complete(&mut of_tables.entries);
    let claims = reader.sentence_claims(&trial::settle(&mut of_tables, to)?.0);
    claims.apply(&mut entries);
    nodes::give_keys(&mut entries);
    nodes::complete(&mut entries);
    limits::complete(&mut entries);

    let mut draft = Draft { name, entries, partial: Vec::new(), cpu_counts: claims.cpu_counts };
    mark_partial(&mut draft, &tables, &claims.totals);
    Ok(draft)
}

/// `totals` are the numbers of compute nodes that sentences give.
fn mark_partial(draft: &mut Draft, tables: &[SourceTable], totals: &[u64]) {
    let entries = draft.entries.clone();
    let of_kind = |kind| entries.iter().filter(move |entry| entry.kind == kind);

    let compute = of_kind(EntryKind::NodeType).filter(|node| node.get(&Field::Role).is_none());
    let sum = nodes::total(compute);
    if of_kind(EntryKind::NodeType).next().is_some() && !sum.is_some_and(|it| totals.contains(&it))
    {
        draft.mark_partial(List::Nodes, "no page gives a total that these node types add up to");
    }
    if entries.iter().any(DraftEntry::has_gpus) {
        draft.mark_partial(List::Gpus, "other node types may have some too");
        draft.mark_partial(List::Gres, "the import reads none but GPUs");
    }
    for (kind, list) in [(EntryKind::Partition, List::Partitions), (EntryKind::Qos, List::Qos)] {
        let tables = || tables.iter().filter(|table| table.kind == kind);
        // A listing may be abridged, and shows only what its user may use.
        let typed = tables().filter(|table| table.form != TableForm::Listing);
        let longest = typed.map(|table| table.entries.len()).max().unwrap_or(0);
        if tables().any(|table| table.has_unread_row) {
            draft.mark_partial(list, "a table has a row whose name could not be read");
        } else if longest < 2 && of_kind(kind).next().is_some() {
            draft.mark_partial(list, "no table lists several");
        }
    }
    if of_kind(EntryKind::FileSystem).next().is_some() {
        draft.mark_partial(List::Filesystems, "tables of storage seldom list all");
    }
}
