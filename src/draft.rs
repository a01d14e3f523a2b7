//! Drafts a cluster's spec from the figures in a site's own pages.
//!
//! [`table`] reads tables as entries, with the readers that `check` uses. [`neighbours`] finds the
//! site's other clusters, so that [`relevance`] can leave out what is theirs. [`merge`] chooses among
//! the tables, and [`sentences`] fills gaps. At last the [`trial`] checks the site against the draft.

mod document;
mod entry;
mod gather;
mod limits;
mod merge;
mod names;
mod neighbours;
mod nodes;
mod relevance;
mod sentences;
mod table;
mod titles;
mod trial;

use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use base::diagnostic::{Diagnostic, Severity};
use base::source::Source;
use base::text::capitalised;
use document::{Draft, place};
use entry::{DraftEntry, Field};
use gather::PageReader;
use merge::SourceTable;
use spec::{EntryKind, List, Spec};
pub use trial::Destination;

use crate::check::figures::tables::TABLE_MISMATCH;
use crate::pipeline::{ExaminedSite, LoadedSite, Purpose, SiteRequest};
use crate::world::{Look, World};

/// How often the site is checked against a draft that the last check has changed.
const MOST_TRIALS: usize = 4;

pub struct DraftRequest<'a> {
    pub world: &'a World,
    /// The spec of the cluster, with nothing in it yet.
    pub blank: &'a Spec,
    /// The pages and folders to read, from the site's root. With none, all pages.
    pub pages: &'a [String],
}

pub struct FinishedDraft {
    pub spec: Spec,
    /// How many figures it has, and from how many files.
    pub figures: usize,
    pub files: usize,
    /// How many values it has only as comments.
    pub left_out: usize,
    /// The site's other clusters.
    pub neighbours: Vec<String>,
    /// Whether pages that name no cluster are about this one.
    pub is_only_cluster: bool,
    /// The places that give another figure than the draft, as warnings.
    pub disagreements: Vec<Diagnostic>,
    /// How many job examples the draft refuses.
    pub refused_examples: usize,
}

impl DraftRequest<'_> {
    pub fn draft(&self) -> anyhow::Result<FinishedDraft> {
        let blank = self.blank;
        let to = Destination { path: &blank.places.source().path, folder: &blank.folder };
        let first = self.load(vec![blank.clone()])?;
        let (neighbours, is_mentioned) = gather::neighbours(&first.site, &blank.id);
        let pages = gather::chosen_pages(&first.site, self.pages)?;
        ensure!(
            is_mentioned || neighbours.len() < 2 || !self.pages.is_empty(),
            "no page mentions `{}`, and the site seems to describe {}: pass one of these to \
             `--cluster`, or name the pages to read",
            blank.id,
            neighbours.join(", ")
        );
        let is_new = |name: &&String| first.site.inputs.cluster_names.found_in(name).is_empty();
        let others = neighbours.iter().filter(is_new).filter_map(|name| {
            let text = format!("name = {}", toml_edit::Value::from(name));
            spec::read(&Source::new(name, text), name).0
        });
        let loaded = self.load(std::iter::once(blank.clone()).chain(others).collect())?;
        let reader = PageReader::new(&loaded.site, &blank.id, pages, !self.pages.is_empty());
        let mut draft = assemble(&reader, to)?;
        if draft.entries.iter().all(|entry| entry.figures() == 0) {
            bail!(
                "found no table of partitions, QoS, nodes or file systems that is about `{}`",
                blank.id
            );
        }
        let is_only_cluster = reader.is_only_cluster();
        let (spec, findings) = self.try_out(&mut draft, to, is_only_cluster)?;
        Ok(FinishedDraft { neighbours, is_only_cluster, ..finish(&draft, spec, findings) })
    }

    /// Reads the site as if it had these specs too.
    fn load(&self, drafts: Vec<Spec>) -> anyhow::Result<LoadedSite> {
        let request =
            SiteRequest { drafts, ..SiteRequest::new(self.world.clone(), Purpose::Check) };
        let loaded = request.load(None, Look::Once, &|_| true);
        loaded.ok().context("cannot read the site: `clusterdoc check` says why")
    }

    /// The draft's final spec, and the site's findings that point at it.
    fn try_out(
        &self,
        draft: &mut Draft,
        to: Destination<'_>,
        is_only_cluster: bool,
    ) -> anyhow::Result<(Spec, Vec<Diagnostic>)> {
        for round in 1.. {
            let (spec, text) = trial::settle(draft, to)?;
            // At the top of the content folder it holds for all pages, as the site's `cluster` would.
            let folder = if is_only_cluster { "" } else { to.folder }.to_owned();
            let loaded = Arc::new(self.load(vec![Spec { folder, ..spec.clone() }])?);
            let examined = ExaminedSite::new(loaded, None, &|_| true).context("it was stopped")?;
            let mut findings = examined.verdict().findings.diagnostics;
            findings.retain(|finding| finding.allowed.is_none());
            if round == MOST_TRIALS || !trial::learn(draft, &text, to.path, &findings) {
                findings.retain(|it| {
                    it.severity > Severity::Note
                        && it.related.iter().any(|it| it.span.path() == to.path)
                });
                return Ok((spec, findings));
            }
        }
        unreachable!("the last trial returns")
    }
}

fn assemble(reader: &PageReader<'_>, to: Destination<'_>) -> anyhow::Result<Draft> {
    let tables = reader.tables();
    let mut entries = merge::merge(&tables);
    nodes::give_keys(&mut entries);
    nodes::from_partitions(&mut entries);
    let name = reader.spelling().unwrap_or_else(|| capitalised(to.folder));

    // Sentences name nodes as the tables do, so they are read against a draft of those.
    let mut of_tables = Draft { name: name.clone(), entries: entries.clone(), partial: Vec::new() };
    nodes::complete(&mut of_tables.entries);
    let claims = reader.hardware_claims(&trial::settle(&mut of_tables, to)?.0);
    claims.apply(&mut entries);
    nodes::give_keys(&mut entries);
    nodes::complete(&mut entries);
    limits::complete(&mut entries);

    let mut draft = Draft { name, entries, partial: Vec::new() };
    mark_partial(&mut draft, &tables, &claims.totals);
    Ok(draft)
}

/// `totals` are the numbers of compute nodes that sentences give.
fn mark_partial(draft: &mut Draft, tables: &[SourceTable], totals: &[u64]) {
    let entries = draft.entries.clone();
    let of_kind = |kind| entries.iter().filter(move |entry| entry.kind == kind);
    let count = |node: &DraftEntry| node.size(&Field::Count).or(node.hosts().map(|it| it.len()));
    let compute = of_kind(EntryKind::NodeType).filter(|node| node.get(&Field::Role).is_none());
    let sum = compute.map(count).try_fold(0, |sum: u64, it| sum.checked_add(it?));
    if of_kind(EntryKind::NodeType).next().is_some() && !sum.is_some_and(|it| totals.contains(&it))
    {
        draft.mark_partial(List::Nodes, "no page gives a total that these node types add up to");
    }
    if entries.iter().flat_map(|it| &it.facts).any(|fact| fact.field.list() == Some("gpus")) {
        draft.mark_partial(List::Gpus, "other node types may have some too");
        draft.mark_partial(List::Gres, "the import reads none but GPUs");
    }
    for (kind, list) in [(EntryKind::Partition, List::Partitions), (EntryKind::Qos, List::Qos)] {
        let tables = || tables.iter().filter(|table| table.kind == kind);
        let longest = tables().map(|table| table.entries.len()).max().unwrap_or(0);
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

fn finish(draft: &Draft, spec: Spec, findings: Vec<Diagnostic>) -> FinishedDraft {
    let (of_figures, of_jobs): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|it| it.rule.name.ends_with("-mismatch"));
    let mut disagreements = Vec::new();
    for (entry, fact) in draft.facts().filter(|(_, fact)| fact.doubt.is_none()) {
        let (key, noun) = (fact.field.key_in(entry.kind), entry.kind.noun());
        for (value, span) in &fact.rivals {
            let message = format!(
                "the table gives {value} as `{key}` of {noun} `{}`, but the main one gives {}",
                entry.key, fact.value
            );
            let finding = Diagnostic::new(&TABLE_MISMATCH, span.clone(), message)
                .help("correct the page that is wrong, and the draft if that is the main one");
            disagreements.push(finding.related(fact.span.clone(), "the draft has this figure"));
        }
    }
    let told: Vec<String> = disagreements.iter().map(|it| place(&it.span)).collect();
    disagreements.extend(of_figures.into_iter().filter(|it| !told.contains(&place(&it.span))));
    let figures =
        || draft.facts().filter(|(_, it)| it.doubt.is_none() && it.value.figure().is_some());
    let files: std::collections::BTreeSet<_> = figures().map(|(_, it)| it.span.path()).collect();
    FinishedDraft {
        spec,
        figures: figures().count(),
        files: files.len(),
        left_out: draft.facts().filter(|(_, fact)| fact.doubt.is_some()).count(),
        neighbours: Vec::new(),
        is_only_cluster: true,
        disagreements: disagreements.into_iter().map(|it| it.severity(Severity::Warning)).collect(),
        refused_examples: of_jobs.len(),
    }
}
