//! Gathers the findings of every stage, and applies what the site says about them.

use base::diagnostic::{Diagnostic, Findings, Property, Rule, Severity};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::examine::Study;
use super::{Examined, Loaded};
use crate::check::baseline::Baseline;
use crate::check::links::Links;
use crate::check::{directives, examples, levels, mermaid};
use crate::pipeline::rules;
use crate::site::Setup;

/// Findings in the order of their files, each of them once.
#[derive(Default)]
pub struct Verdict {
    pub findings: Findings,
    /// How many entries of the baseline match nothing any longer.
    pub stale: usize,
}

impl Verdict {
    /// Sorts findings and, given the site's setup, gives them their levels.
    pub fn new(mut findings: Findings, setup: Option<&Setup>) -> Self {
        let found = &mut findings.diagnostics;
        for finding in found.iter_mut() {
            let related = finding.related.iter_mut().map(|related| &mut related.span);
            related.chain([&mut finding.span]).for_each(|span| *span = span.as_written());
        }
        if let Some(setup) = setup {
            levels::apply(setup, found, &rules::all());
        }
        fn key(finding: &Diagnostic) -> (&str, usize, &str, &str) {
            (finding.span.path(), finding.span.range().start, finding.rule.name, &finding.message)
        }
        // A snippet is checked once for each page that includes it.
        found.sort_by(|a, b| (key(a), &a.allowed).cmp(&(key(b), &b.allowed)));
        found.dedup_by(|a, b| key(a) == key(b));
        let is_said_once =
            |f: &Diagnostic| f.severity == Severity::Note && f.rule.has(Property::NotedOnce);
        let mut said = FxHashSet::default();
        found.retain(|f| !is_said_once(f) || said.insert((f.rule.name, f.message.clone())));
        Self { findings, stale: 0 }
    }

    pub fn of_faults(diagnostics: Vec<Diagnostic>) -> Self {
        Self::new(Findings { diagnostics, ..Findings::default() }, None)
    }

    /// Allows the findings that the site's baseline records.
    pub fn with_baseline(mut self, setup: &Setup) -> Self {
        let found = &mut self.findings.diagnostics;
        match Baseline::read(setup) {
            Ok(baseline) => self.stale = baseline.apply(found, setup.config.baseline_file()),
            Err(fault) => found.push(*fault),
        }
        self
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

impl Examined {
    /// Every finding of the site, before its baseline is applied.
    pub fn verdict(&self) -> Verdict {
        let (loaded, site) = (&self.loaded, &self.loaded.site);
        let links =
            Links::new(site, Some(self.studies.iter().map(|s| s.article.ids.as_slice()).collect()));
        let met: Vec<_> = self.studies.iter().map(|study| study.article.links.as_slice()).collect();
        let links = links.with_allowance_for(&met);
        let rules = rules::all();
        let complete = site.setup.unreadable.is_empty();
        let pages = self.studies.par_iter().enumerate().map(|(index, study)| {
            let mut findings = loaded.of_page(index, study, &links, &rules, complete);
            // The built-in templates cannot fail.
            if site.setup.theme.customised {
                findings.diagnostics.extend(loaded.faults_around(index, &study.article.html));
            }
            findings
        });
        let mut findings = loaded.findings.clone();
        pages.collect::<Vec<_>>().into_iter().for_each(|page| findings.merge(page));
        findings.merge(examples::settle(self.studies.iter().flat_map(|study| &study.doubts)));
        findings.merge(links.in_settings());
        if site.setup.theme.customised {
            findings.diagnostics.extend(loaded.faults_of_theme_files());
        }
        let diagram = self.studies.iter().find_map(|study| study.diagram.as_ref());
        findings.diagnostics.extend(diagram.and_then(|at| mermaid::check(site, at)));
        Verdict::new(findings, Some(&site.setup))
    }
}

impl Loaded {
    /// The findings that are known without a look at any page but the one given, if any.
    pub fn first_verdict(&self, page: Option<(usize, &Study)>) -> Verdict {
        let mut findings = self.findings.clone();
        if let Some((index, study)) = page {
            findings.merge(self.of_page(
                index,
                study,
                &Links::new(&self.site, None),
                &rules::all(),
                false,
            ));
        }
        Verdict::new(findings, Some(&self.site.setup))
    }

    fn of_page(
        &self,
        index: usize,
        study: &Study,
        links: &Links<'_>,
        rules: &[&Rule],
        complete: bool,
    ) -> Findings {
        let mut findings = links.in_page(index, &study.article.links);
        findings.merge(study.findings.clone());
        directives::apply(
            &self.site.pages[index].document.directives,
            &mut findings.diagnostics,
            rules,
            complete,
        );
        findings
    }
}
