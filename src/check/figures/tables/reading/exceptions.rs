//! The cases in which a figure may differ from the spec's and still be right.

use spec::{EntryKind, Resource, StorageScope};

use super::TableReading;
use super::claims::{CellClaim, ClaimGroup};
use super::meaning::Meaning;
use crate::check::figures::claim::Quantity;
use crate::check::figures::judge::Question;
use crate::check::figures::tables::cell::{self, ColumnQuestion};
use crate::check::figures::tables::heading::{ColumnHeading, Topic};
use crate::check::figures::tables::reason::Reason;
use crate::check::figures::tables::setting::Medium;

impl TableReading<'_> {
    /// Why a figure whose meaning is clear may still differ from the spec's and be right.
    pub(super) fn doubt(&self, group: &ClaimGroup, at: usize, meaning: &Meaning) -> Option<Reason> {
        let (claim, heading) = (&group.claims[at], &group.heading);
        let ColumnQuestion::Figure(question) = &meaning.question else {
            let is_whole = meaning.question == ColumnQuestion::Text(Topic::Hosts)
                || claim.row.subject.kind == EntryKind::FileSystem;
            let is_part = claim.row.names_several || (claim.row.is_repeated && is_whole);
            return is_part.then_some(Reason::PART_OF_ENTRY);
        };
        let is_limit = matches!(question, Question::Limit(_) | Question::Storage(_));
        let is_borne_out = meaning.score_without(at).has(2, 2);
        let is_part = match question {
            _ if claim.row.names_several && !is_limit => true,
            _ if claim.part.variant.is_some() && claim.narrowed.is_none() => {
                is_limit || claim.subject().node_types().count() < 2
            }
            _ if !claim.row.is_repeated => false,
            Question::Limit(key) if key.resource == Resource::Time && self.has_hardware() => {
                !is_borne_out && !self.is_only_figure(group, claim)
            }
            _ if is_limit => !self.is_only_figure(group, claim),
            Question::Total(_) => claim.subject().node_types().count() < 2 || !is_borne_out,
            _ => !is_borne_out,
        };
        if is_part {
            Some(Reason::PART_OF_ENTRY)
        } else if self.is_example && heading.bound.is_none() {
            Some(Reason::EXAMPLE)
        } else {
            self.may_be_granted(claim, question, heading).then_some(Reason::MAY_BE_GRANTED)
        }
    }

    /// Whether rows that share a name are likely to differ by their nodes.
    fn has_hardware(&self) -> bool {
        let topics =
            [Topic::Names(EntryKind::NodeType), Topic::Hosts, Topic::CpuModel, Topic::GpuModel];
        topics.into_iter().any(|topic| self.table.grid.column(topic).is_some())
    }

    /// Whether the rows that share an entry have no other cell with a figure in this column.
    fn is_only_figure(&self, group: &ClaimGroup, claim: &CellClaim) -> bool {
        let cell = |it: &CellClaim| &self.table.grid.rows[it.row.index].cells[group.column];
        let mut same = group.claims.iter().filter(|it| it.row.subject.key == claim.row.subject.key);
        same.all(|other| cell(other).is_same(cell(claim)))
    }

    /// Whether a listing shows a quota above the usual one, on a file system where some get more.
    fn may_be_granted(
        &self,
        claim: &CellClaim,
        question: &Question,
        heading: &ColumnHeading,
    ) -> bool {
        let subject = claim.subject();
        let (Medium::Listing, Question::Storage(_)) = (self.table.setting.medium, question) else {
            return false;
        };
        let area = &subject.cluster.filesystems[subject.key];
        let is_negotiable = area.max_quota.is_some()
            || area.max_file_quota.is_some()
            || matches!(area.scope, Some(StorageScope::Project | StorageScope::Group));
        let typed = cell::value(&claim.part.text, question, heading).map(|it| it.typed);
        let usual = subject.answer(question, None).stated.first().map(|fact| fact.value);
        is_negotiable
            && heading.topic != Topic::Figure(Quantity::Purge)
            && typed.zip(usual).is_some_and(|(typed, usual)| {
                typed.value.size() > usual.size() && !typed.agrees_with(usual)
            })
    }
}
