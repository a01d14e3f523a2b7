//! Finds the node type of a row by its figures, where its words name none or several.

use std::cmp::Reverse;

use spec::{EntryKind, Spec};

use super::{EntryRow, Naming, Rows, Table};
use crate::check::figures::models::{self, Device};
use crate::check::figures::subject::Subject;
use crate::check::figures::tables::cell;
use crate::check::figures::tables::grid::Layout;
use crate::check::figures::tables::heading::Topic;
use crate::check::figures::tables::outcome::{CellOutcome, Score};
use crate::check::figures::vocabulary::{Descriptor, Term, terms_in};

/// Each row is compared with each node type, which is not done beyond so many pairs.
const MOST_PAIRS: usize = 5_000;

/// How many figures of a row are true of these nodes in some sense, and how many in none.
fn score(table: Table<'_>, index: usize, subject: &Subject<'_>) -> Score {
    let parts = table.parts[index].iter().filter(|(_, it)| it.heading.unknown_words.is_empty());
    let of_part = parts.map(|(_, part)| {
        let questions = cell::questions(EntryKind::NodeType, &part.heading);
        let outcomes =
            questions.iter().map(|it| cell::judge(subject, it, &part.heading, &part.text));
        let best = outcomes.min_by_key(|it| match it {
            CellOutcome::Agrees => 0,
            CellOutcome::Differs(_) => 1,
            _ => 2,
        });
        best.as_ref().map(Score::of).unwrap_or_default()
    });
    of_part.sum()
}

/// Whether the figures of a row speak against what its words hint at. A GPU's model is more than a
/// hint, and so is a name in a column of clusters.
fn is_belied(table: Table<'_>, key: Option<usize>, row: &EntryRow<'_>) -> bool {
    let name = key.map_or("", |key| &table.grid.rows[row.index].cells[key].text);
    let names_gpu = models::numbers(name, Device::Gpu).iter().any(|it| models::is_usual_gpu(it))
        || terms_in(name).contains(&Term::Descriptor(Descriptor::GpuBrand));
    let is_listed_cluster = row.subject.is_whole_cluster
        && key.is_some_and(|key| table.grid.topic(key) == Some(Topic::Cluster));
    row.naming == Naming::Hinted
        && !names_gpu
        && !is_listed_cluster
        && !score(table, row.index, &row.subject).has(1, 1)
}

/// A row whose words fit several types is about one of them, if its figures fit that one well.
fn narrow<'a>(table: Table<'a>, rows: &mut Rows<'a>) {
    let types = |row: &EntryRow<'a>| Vec::from_iter(row.subject.node_types().map(|(key, _)| key));
    let all = Vec::from_iter(rows.entries.iter().map(types));
    for (row, keys) in rows.entries.iter_mut().zip(&all) {
        let is_only = all.iter().filter(|other| *other == keys).count() == 1;
        if row.naming == Naming::Exact || keys.len() < 2 {
            continue;
        }
        let one = |key: &&'a str| Subject::of_entry(&row.spec.cluster, EntryKind::NodeType, key);
        let scored = keys.iter().map(one).map(|it| (score(table, row.index, &it), it));
        let Some((best, subject)) = scored.min_by_key(|(score, _)| Reverse(score.lead())) else {
            continue;
        };
        // The only row for these types may well sum them up.
        let together = score(table, row.index, &row.subject);
        if best.has(2, 2) && (!is_only || best.lead() > together.lead()) {
            row.subject = subject;
        }
    }
}

/// Gives each row that its words do not place, or place against its figures, the node type that
/// those fit best.
pub fn fit<'a>(table: Table<'a>, key: Option<usize>, rows: &mut Rows<'a>) {
    let belied = rows
        .entries
        .extract_if(.., |row| is_belied(table, key, row))
        .map(|row| (row.index, row.spec));
    rows.unknown.extend(belied);
    let specs =
        rows.unknown.iter().map(|(_, spec)| *spec).chain(rows.entries.iter().map(|it| it.spec));
    if specs.map(|spec| spec.cluster.nodes.len()).sum::<usize>() > MOST_PAIRS {
        return;
    }
    narrow(table, rows);
    let fits = |&(index, spec): &(usize, &'a Spec)| {
        let cluster = &spec.cluster;
        let types =
            cluster.nodes.keys().map(|key| Subject::of_entry(cluster, EntryKind::NodeType, key));
        let whole = (table.grid.layout == Layout::Properties).then(|| Subject::of_cluster(cluster));
        let scored = types.chain(whole).map(|subject| (score(table, index, &subject), subject));
        (index, spec, Vec::from_iter(scored.filter(|(score, _)| score.has(2, 2))))
    };
    let mut open = Vec::from_iter(rows.unknown.iter().map(fits));
    // The rows that fit best choose first.
    open.sort_by_key(|(_, _, fits)| Reverse(fits.iter().map(|(score, _)| score.lead()).max()));
    for (index, spec, fits) in open {
        let is_taken = |key: &str| {
            let has_it = |row: &EntryRow<'_>| row.subject.key == key && row.spec.id == spec.id;
            rows.entries.iter().any(has_it)
        };
        let best =
            fits.into_iter().min_by_key(|(score, it)| (Reverse(score.lead()), is_taken(it.key)));
        let Some((_, subject)) = best else { continue };
        rows.unknown.retain(|(other, _)| *other != index);
        rows.entries.push(EntryRow {
            index,
            spec,
            subject,
            naming: Naming::Fitted,
            names_cluster: false,
            is_repeated: false,
            names_several: false,
        });
    }
}
