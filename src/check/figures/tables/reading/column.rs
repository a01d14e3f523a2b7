//! Judges the figures of a table, each column under the meaning of its heading that fits it best.

use spec::{EntryKind, LimitKey, Resource, Scope, StorageScope};

use super::meaning::{Meaning, Meanings, Sureness};
use super::{JudgedFigure, TableReading};
use crate::check::figures::claim::Quantity;
use crate::check::figures::judge::Question;
use crate::check::figures::referent::{NodeTrait, file_systems_named};
use crate::check::figures::subject::Subject;
use crate::check::figures::tables::cell::{self, ColumnQuestion, questions};
use crate::check::figures::tables::cell_parts::CellPart;
use crate::check::figures::tables::heading::{ColumnHeading, Topic};
use crate::check::figures::tables::outcome::CellOutcome;
use crate::check::figures::tables::reason::Reason;
use crate::check::figures::tables::rows::EntryRow;
use crate::check::figures::tables::rows::nodes::{NodeDescription, bulk, with_traits};
use crate::check::figures::tables::setting::Medium;

/// A figure with what it is about.
struct CellClaim<'r, 'a> {
    row: &'r EntryRow<'a>,
    part: &'r CellPart,
    /// What the heading or the cell picks out of the row's subject.
    narrowed: Option<Subject<'a>>,
}

impl<'a> CellClaim<'_, 'a> {
    fn subject(&self) -> &Subject<'a> {
        self.narrowed.as_ref().unwrap_or(&self.row.subject)
    }

    /// Where the spec lacks a figure for a few of a cluster's nodes, the others stand for all.
    fn outcome(&self, question: &ColumnQuestion, heading: &ColumnHeading) -> CellOutcome {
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
struct ClaimGroup<'r, 'a> {
    column: usize,
    heading: ColumnHeading,
    kind: EntryKind,
    claims: Vec<CellClaim<'r, 'a>>,
}

impl<'a> TableReading<'a> {
    pub(super) fn judge_columns(&mut self) {
        let figures = Vec::from_iter(self.groups().iter().flat_map(|group| self.judge(group)));
        self.figures = figures;
    }

    fn groups(&self) -> Vec<ClaimGroup<'_, 'a>> {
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

    /// The questions that a heading may ask, less those that another column plainly asks.
    fn open_questions(&self, group: &ClaimGroup) -> Vec<ColumnQuestion> {
        let ClaimGroup { column, heading, kind, .. } = group;
        let grid = self.table.grid;
        let mut open = questions(*kind, heading);
        let is_own_column = grid.topic(*column) == Some(heading.topic);
        let may_be_of_socket = heading.scope.is_some()
            || *kind == EntryKind::Processor
            || !is_own_column
            || grid.column(Topic::Figure(Quantity::Sockets)).is_some()
            || (grid.column(Topic::CpuModel).is_some() && group.claims.len() > 1);
        if !may_be_of_socket {
            open.retain(|question| *question != ColumnQuestion::Figure(Question::CoresPerSocket));
        }
        let is_guess = !heading.unknown_words.is_empty();
        let plainer = |other: &&ColumnHeading| {
            other.unknown_words.is_empty()
                && (is_guess
                    || other.bound.is_some() && heading.bound.is_none()
                    || other.scope.is_some() && heading.scope.is_none())
        };
        let others = grid.headings.iter().enumerate().filter(|(other, _)| other != column);
        let others = others.flat_map(|(_, headings)| headings).filter(plainer);
        let taken = Vec::from_iter(others.flat_map(|it| questions(*kind, it).into_iter().next()));
        if is_guess || (is_own_column && open.iter().any(|question| !taken.contains(question))) {
            open.retain(|question| !taken.contains(question));
        }
        // Beside a column with the limit on nodes, a bare "Nodes" is the size of the partition.
        let most_nodes = Question::Limit(LimitKey::max(Resource::Nodes, Scope::Job));
        if taken.contains(&ColumnQuestion::Figure(most_nodes))
            && heading.bound.is_none()
            && heading.scope.is_none()
            && heading.topic == Topic::Figure(Quantity::Nodes)
        {
            open.retain(|question| !matches!(question, ColumnQuestion::Figure(Question::Limit(_))));
        }
        open
    }

    fn judge(&self, group: &ClaimGroup<'_, 'a>) -> Vec<JudgedFigure<'a>> {
        let ClaimGroup { column, heading, claims, .. } = group;
        let meaning = |question: ColumnQuestion| {
            let judge = |it: &CellClaim| it.outcome(&question, heading);
            let outcomes = claims.iter().map(judge).collect();
            Meaning::new(question, outcomes)
        };
        let all = self.open_questions(group).into_iter().map(meaning).collect();
        let Some(meanings) = Meanings::new(heading, all) else { return Vec::new() };
        let best = meanings.likeliest();
        let is_guess = !heading.unknown_words.is_empty();
        let mut figures = Vec::new();
        for (at, (claim, outcome)) in claims.iter().zip(&best.outcomes).enumerate() {
            let sureness = meanings.sureness(at);
            if *outcome == CellOutcome::Unread || (is_guess && sureness != Sureness::Sure) {
                continue;
            }
            let doubt = match outcome {
                CellOutcome::Unknown | CellOutcome::Possible => {
                    Some(Reason::not_in_spec(&best.question.noun(), claim.subject()))
                }
                _ if sureness == Sureness::Unsure => Some(Reason::VAGUE_HEADING),
                _ => self.doubt(group, at, best),
            };
            let cell = &self.table.grid.rows[claim.row.index].cells[*column];
            figures.push(JudgedFigure {
                place: (claim.row.index, *column),
                text: claim.part.text.clone(),
                span: cell.span_of(&claim.part.text),
                spec: claim.row.spec,
                subject: claim.subject().to_string(),
                outcome: outcome.clone(),
                doubt,
                needs_support: sureness == Sureness::IfTableHolds,
                is_text: matches!(best.question, ColumnQuestion::Text(_)),
            });
        }
        if let (ColumnQuestion::Figure(question), [only]) =
            (&best.question, &self.table.grid.headings[*column][..])
            && only == heading
            && figures.iter().any(|figure| figure.doubt.is_none())
        {
            let needs_support = figures.iter().all(|figure| figure.needs_support);
            let total = self.judge_total(*column, question, heading);
            figures.extend(total.map(|total| JudgedFigure { needs_support, ..total }));
        }
        figures
    }

    /// Why a figure whose meaning is clear may still differ from the spec's and be right.
    fn doubt(&self, group: &ClaimGroup, at: usize, meaning: &Meaning) -> Option<Reason> {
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
