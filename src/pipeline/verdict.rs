//! Gathers the findings of every stage, and applies what the site says about them.

use base::diagnostic::{Diagnostic, Findings, Property, Rule, SKIPPED, Severity, Skip};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{ExaminedSite, LoadedSite, rules};
use crate::check::baseline::Baseline;
use crate::check::figures::outdated::{self, Changes};
use crate::check::links::Links;
use crate::check::{PageReport, examples, levels, mermaid, suppressions};
use crate::kept::{self, TYPED_TABLE};
use crate::site::{SharedInputs, Site};

/// Findings in the order of their files, each of them once. Why a spec cannot be read comes first.
#[derive(Default)]
pub struct SiteVerdict {
    pub findings: Findings,
    /// How many entries of the baseline match nothing any longer.
    pub stale: usize,
}

/// What findings are sorted by. Two with the same key are the same finding.
fn key(finding: &Diagnostic) -> (bool, &str, usize, &str, &str) {
    let can_wait = !levels::leaves_spec_unread(finding);
    (can_wait, finding.span.path(), finding.span.range().start, finding.rule.name, &finding.message)
}

impl SiteVerdict {
    /// Sorts findings and, given the site's settings, gives them their levels.
    pub fn new(mut findings: Findings, inputs: Option<&SharedInputs>) -> Self {
        let found = &mut findings.diagnostics;
        for finding in found.iter_mut() {
            let related = finding.related.iter_mut().map(|related| &mut related.span);
            related.chain([&mut finding.span]).for_each(|span| *span = span.as_written());
        }
        if let Some(inputs) = inputs {
            levels::apply(inputs, found, &rules::all());
        }
        // A snippet or a linked script is checked once for each page that uses it.
        found.sort_by(|a, b| (key(a), &a.allowed).cmp(&(key(b), &b.allowed)));
        found.dedup_by(|a, b| key(a) == key(b));
        // One of those pages may name no cluster, and so only guess at what another is sure of.
        let place = |f: &Diagnostic| (f.span.path().to_owned(), f.span.range(), f.rule.name);
        let is_guess = |f: &Diagnostic| f.severity == Severity::Note;
        let of_jobs = |f: &Diagnostic| f.rule.has(Property::NeedsSpec);
        let sure: FxHashSet<_> =
            found.iter().filter(|f| of_jobs(f) && !is_guess(f)).map(place).collect();
        found.retain(|f| !(of_jobs(f) && is_guess(f) && sure.contains(&place(f))));
        let is_said_once =
            |f: &Diagnostic| f.severity == Severity::Note && f.rule.has(Property::NotedOnce);
        let mut said = FxHashSet::default();
        found.retain(|f| !is_said_once(f) || said.insert((f.rule.name, f.message.clone())));
        Self { findings, stale: 0 }
    }

    pub fn of_faults(diagnostics: Vec<Diagnostic>) -> Self {
        Self::new(diagnostics.into(), None)
    }

    /// Allows the findings that the site's baseline records, and then leaves one finding at each place
    /// that is outdated.
    pub fn with_baseline(mut self, site: &Site) -> Self {
        let found = &mut self.findings.diagnostics;
        match Baseline::read(site) {
            Ok(baseline) => self.stale = baseline.apply(found, site.inputs.config.baseline_file()),
            Err(fault) => found.push(*fault),
        }
        outdated::settle(found);
        self
    }

    /// Adds a note for each thing that was skipped. It comes after the baseline, which neither
    /// records nor accepts these.
    pub fn note_skips(&mut self, inputs: &SharedInputs) {
        let notes: Vec<Diagnostic> = self.findings.tally.skips.iter().map(Skip::note).collect();
        let notes = Self::new(notes.into(), Some(inputs)).findings.diagnostics;
        let found = &mut self.findings.diagnostics;
        found.extend(notes.into_iter().filter(|note| note.is(&SKIPPED)));
        found.sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// Adds the notes of [`ExaminedSite::all_typed_tables`]. Like skips, they come after the baseline.
    pub fn note_typed_tables(&mut self, examined: &ExaminedSite) {
        let found = &mut self.findings.diagnostics;
        found.extend(examined.all_typed_tables());
        found.sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// The findings that the author has not accepted.
    pub fn open(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.diagnostics.iter().filter(|finding| finding.allowed.is_none())
    }

    /// Whether every file was read. If not, findings may be missing that would otherwise be here.
    pub fn is_whole(&self) -> bool {
        !self.findings.diagnostics.iter().any(levels::is_binding)
    }

    pub fn fails(&self, strict: bool) -> bool {
        let least = if strict { Severity::Warning } else { Severity::Error };
        self.open().any(|finding| finding.severity >= least)
    }
}

impl ExaminedSite {
    /// One note for each table of the site that can become a kept block, unless the rule is off.
    pub fn all_typed_tables(&self) -> Vec<Diagnostic> {
        let pages = (0..self.pages.len()).into_par_iter();
        let notes: Vec<_> = pages.flat_map_iter(|index| self.typed_tables(index)).collect();
        let mut notes =
            SiteVerdict::new(notes.into(), Some(&self.loaded.site.inputs)).findings.diagnostics;
        notes.retain(|note| note.is(&TYPED_TABLE));
        notes
    }

    /// Every finding of the site, before its baseline is applied.
    pub fn verdict(&self) -> SiteVerdict {
        self.verdict_since(None)
    }

    /// The same, with the places that these changes to the specs have left behind.
    pub fn verdict_since(&self, changes: Option<&Changes<'_>>) -> SiteVerdict {
        self.verdict_of(&|_| true, changes)
    }

    /// The same, where only the findings of some pages are wanted. Others may be missing or wrong.
    pub(super) fn verdict_of(
        &self,
        is_wanted: &(dyn Fn(usize) -> bool + Sync),
        changes: Option<&Changes<'_>>,
    ) -> SiteVerdict {
        let (loaded, site) = (&self.loaded, &self.loaded.site);
        let reports = || self.pages.iter().map(|page| &page.report);
        let added_ids = self.pages.iter().map(|it| (!it.is_partial).then_some(&it.added_ids[..]));
        let links = Links::new(site, added_ids.collect());
        let mut written: Vec<_> = reports().map(|report| &report.links[..]).enumerate().collect();
        written.iter_mut().filter(|it| !is_wanted(it.0)).for_each(|(_, links)| *links = &[]);
        let rules = rules::all();
        let pages = self.pages.par_iter().zip(links.in_pages(&written)).enumerate();
        let pages = pages.map(|(index, (page, mut further))| {
            let silences_others = |f: &Diagnostic| f.rule.has(Property::NotedOnce);
            if !is_wanted(index) && !page.report.findings.diagnostics.iter().any(silences_others) {
                return further;
            }
            if let Some(changes) = changes {
                let clusters = &loaded.prepared.clusters;
                further.diagnostics.extend(outdated::check(site, index, clusters, changes));
            }
            let all_checks_ran = !page.is_partial && !site.may_need_unread_spec(index);
            let mut findings = of_page(&page.report, further, &rules, all_checks_ran);
            if let Some(changes) = changes {
                outdated::rename_in_jobs(&mut findings.diagnostics, changes);
            }
            findings.diagnostics.extend(loaded.faults_around(index, &page.rendered.article));
            findings
        });
        let mut findings = loaded.findings.clone();
        pages.collect::<Vec<_>>().into_iter().for_each(|page| findings.merge(page));
        findings.merge(examples::settle(reports().flat_map(|report| &report.suspect_options)));
        findings.merge(links.in_settings());
        kept::settle(self.pages.iter().flat_map(|it| &it.block_uses), &mut findings.diagnostics);
        if !site.inputs.theme.own.is_empty() {
            findings.diagnostics.extend(loaded.faults_of_theme_files());
        }
        let diagram = reports().find_map(|report| report.first_diagram.as_ref());
        findings.diagnostics.extend(diagram.and_then(|at| mermaid::check(site, at)));
        SiteVerdict::new(findings, Some(&site.inputs))
    }
}

impl LoadedSite {
    /// What the preview can report before all pages have been examined: the findings of the
    /// settings and specs, and those of the one page that is given with its index.
    pub fn first_verdict(&self, page: Option<(usize, &PageReport)>) -> SiteVerdict {
        let mut findings = self.findings.clone();
        if let Some((index, report)) = page {
            let of_links =
                Links::new(&self.site, Vec::new()).in_pages(&[(index, &report.links)]).remove(0);
            findings.merge(of_page(report, of_links, &rules::all(), false));
        }
        SiteVerdict::new(findings, Some(&self.site.inputs))
    }
}

/// A page's own findings and `further` ones, with the page's `expect` and `ignore` comments applied.
fn of_page(
    report: &PageReport,
    further: Findings,
    rules: &[&Rule],
    all_checks_ran: bool,
) -> Findings {
    let mut findings = further;
    findings.merge(report.findings.clone());
    suppressions::apply(&report.checker_comments, &mut findings.diagnostics, rules, all_checks_ran);
    findings
}
