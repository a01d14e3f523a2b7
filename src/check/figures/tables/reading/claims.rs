//! Gives each figure of a table its subject, and groups those that answer the same heading.

use spec::EntryKind;

use super::TableReading;
use crate::check::figures::claim::Quantity;
use crate::check::figures::judge::Question;
use crate::check::figures::referent::{NodeTrait, file_systems_named};
use crate::check::figures::subject::Subject;
use crate::check::figures::tables::cell::{self, ColumnQuestion};
use crate::check::figures::tables::cell_parts::CellPart;
use crate::check::figures::tables::heading::{ColumnHeading, Topic};
use crate::check::figures::tables::outcome::CellOutcome;
use crate::check::figures::tables::rows::EntryRow;
use crate::check::figures::tables::rows::nodes::{NodeDescription, bulk, with_traits};

/// A figure with what it is about.
pub struct CellClaim<'r, 'a> {
    pub row: &'r EntryRow<'a>,
    pub part: &'r CellPart,
    /// What the heading or the cell picks out of the row's subject.
    pub narrowed: Option<Subject<'a>>,
}

impl<'a> CellClaim<'_, 'a> {
    pub fn subject(&self) -> &Subject<'a> {
        self.narrowed.as_ref().unwrap_or(&self.row.subject)
    }

    /// Where the spec lacks a figure for a few of a cluster's nodes, the others stand for all.
    pub fn outcome(&self, question: &ColumnQuestion, heading: &ColumnHeading) -> CellOutcome {
        let judge = |subject| cell::judge(subject, question, heading, &self.part.text);
        let own = judge(self.subject());
        let is_open = matches!(own, CellOutcome::Unknown | CellOutcome::Possible)
            && self.subject().is_whole_cluster
            && !matches!(question, ColumnQuestion::Figure(Question::Total(_)));
        let bulk = is_open.then(|| bulk(self.row.spec)).flatten();
        match bulk.as_ref().map(judge) {
            Some(CellOutcome::Differs(_)) if own == CellOutcome::Possible => CellOutcome::Agrees,
            of_bulk => of_bulk.unwrap_or(own),
        }
    }
}

/// The figures of one column that answer the same heading about the same kind of thing.
pub struct ClaimGroup<'r, 'a> {
    pub column: usize,
    pub heading: ColumnHeading,
    pub kind: EntryKind,
    pub claims: Vec<CellClaim<'r, 'a>>,
}

impl<'a> TableReading<'a> {
    pub(super) fn groups(&self) -> Vec<ClaimGroup<'_, 'a>> {
        let mut groups: Vec<ClaimGroup> = Vec::new();
        for row in &self.rows.entries {
            for (column, part) in &self.table.parts[row.index] {
                let is_first_heading = self.table.grid.topic(*column) == Some(part.heading.topic);
                let is_name = is_first_heading || part.heading.measure().is_none();
                if Some(*column) == self.key && is_name {
                    continue;
                }
                let (heading, narrowed) = self.narrowed(row, part);
                let claim = CellClaim { row, part, narrowed };
                let (column, kind) = (*column, claim.subject().kind);
                let is_own = |it: &&mut ClaimGroup| {
                    it.column == column && it.kind == kind && it.heading == heading
                };
                match groups.iter_mut().find(is_own) {
                    Some(group) => group.claims.push(claim),
                    None => groups.push(ClaimGroup { column, heading, kind, claims: vec![claim] }),
                }
            }
        }
        groups
    }

    /// What the words of a heading or a cell pick out: "GPU nodes" and "Home quota" of a cluster,
    /// or "512 GB (fat)" of several node types. The heading is returned without such words.
    fn narrowed(
        &self,
        row: &EntryRow<'a>,
        part: &CellPart,
    ) -> (ColumnHeading, Option<Subject<'a>>) {
        let (spec, setting) = (row.spec, self.table.setting);
        let mut heading = part.heading.clone();
        heading
            .unknown_words
            .retain(|word| !setting.specs_named_in(word).iter().any(|named| named.id == spec.id));
        // A bare "Max" does not say of what.
        let is_bare_bound =
            heading.topic == Topic::Figure(Quantity::Size) && heading.bound.is_some();
        if is_bare_bound
            && row.subject.kind != EntryKind::FileSystem
            && heading.unknown_words.is_empty()
        {
            heading.unknown_words.push("size".to_owned());
            return (heading, None);
        }
        let understood = ColumnHeading { unknown_words: Vec::new(), ..heading.clone() };
        let is_whole = row.subject.is_whole_cluster;
        if let (true, [word]) = (is_whole, &heading.unknown_words[..])
            && let [key] = file_systems_named(&spec.cluster, word)[..]
        {
            return (
                understood,
                Some(Subject::of_entry(&spec.cluster, EntryKind::FileSystem, key)),
            );
        }
        if !is_whole && row.subject.node_types().count() < 2 {
            if heading.node_class == Some("login") {
                heading.unknown_words.push("login".to_owned());
            }
            return (heading, None);
        }
        let of_heading = heading.unknown_words.iter().map(String::as_str).chain(heading.node_class);
        let words = Vec::from_iter(of_heading.filter(|_| is_whole).chain(part.variant.as_deref()));
        let NodeDescription { mut traits, has_unknown_word, .. } =
            NodeDescription::of(&words.join(" "), spec, setting);
        let is_of_gpus = matches!(
            heading.topic,
            Topic::GpuModel | Topic::Figure(Quantity::Gpus | Quantity::GpuMemory)
        );
        if is_whole && is_of_gpus && traits.is_empty() && !part.text.starts_with('0') {
            traits.push(NodeTrait::HasGpus);
        }
        if traits.is_empty() || has_unknown_word {
            return (heading, None);
        }
        match with_traits(traits, spec) {
            Some(nodes) => (if is_whole { understood } else { heading }, Some(nodes)),
            None => {
                heading.unknown_words.extend(heading.node_class.map(str::to_owned));
                (heading, None)
            }
        }
    }
}
