//! Drafts a cluster's spec from the figures in a site's own pages.
//!
//! [`table`] reads tables as entries, with the readers that `check` uses. [`neighbours`] finds the
//! site's other clusters, so that [`relevance`] can leave out what is theirs. [`merge`] chooses among
//! the tables, and [`sentences`] fills gaps. At last the [`trial`] checks the site against the draft.

mod assemble;
mod descriptions;
mod document;
mod entry;
mod field;
mod gather;
mod limits;
mod lists;
mod merge;
mod names;
mod neighbours;
mod nodes;
mod notes;
mod queues;
mod relevance;
mod sentences;
mod storage;
mod table;
mod threads;
mod titles;
mod trial;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use base::diagnostic::{Diagnostic, Severity};
use base::source::Source;

use document::{Draft, place};

use gather::{Neighbours, PageReader};

use spec::Spec;
use trial::Destination;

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
    /// The other clusters that the site has tables about.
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
        let Neighbours { all, described: neighbours, is_own_mentioned } =
            gather::neighbours(&first.site, &blank.id);

        ensure!(
            is_own_mentioned || neighbours.len() < 2 || !self.pages.is_empty(),
            "no page mentions `{}`, and the site seems to describe {}: pass one of these to \
             `--cluster`, or name the pages to read",
            blank.id,
            neighbours.join(", ")
        );
        let is_new = |name: &&String| first.site.inputs.cluster_names.found_in(name).is_empty();
        let others = all.iter().filter(is_new).filter_map(|name| {
            let text = format!("name = {}", toml_edit::Value::from(name));
            spec::read(&Source::new(name, text), name).0
        });
        let loaded = self.load(std::iter::once(blank.clone()).chain(others).collect())?;
        let pages = gather::chosen_pages(&loaded.site, self.pages)?;
        let reader = PageReader::new(&loaded.site, &blank.id, pages, !self.pages.is_empty());
        let mut draft = assemble::draft(&reader, to)?;
        if draft.entries.iter().all(|entry| entry.figures() == 0) {
            bail!(
                "found no table of partitions, QoS, nodes or file systems that is about `{}`",
                blank.id
            );
        }
        // A cluster that pages only mention will get no spec.
        let is_alone = neighbours.is_empty() && first.site.inputs.specs.len() == 1;
        let is_only_cluster = is_alone || reader.is_only_cluster();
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
            if round == MOST_TRIALS || !trial::learn(draft, &text, &spec, &findings) {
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
    let files: BTreeSet<_> = figures().map(|(_, it)| it.span.path()).collect();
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
