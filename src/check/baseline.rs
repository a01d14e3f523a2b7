//! A record of the findings that a site has accepted for now, so that only new ones fail.
//!
//! An entry holds no line number, which moves, and no message, which a release may reword. It
//! holds the figures in the message, because with other figures the fault is another.

use std::sync::LazyLock;

use base::diagnostic::Diagnostic;
use base::toml_file;
use regex::Regex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::figures::outdated::{self, OUTDATED_FIGURE};
use super::levels::is_binding;
use crate::site::{self, Site};
use crate::world::ReadError;

const FORMAT: u64 = 1;
/// How many characters of a finding's text and line identify it.
const QUOTED: usize = 160;

/// A number, with its unit if the same number could also stand with another.
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    let unit = r"(?:second|minute|hour|day|week|month|year|[kKMGTPE](?:i?B|b|Hz|W|\b))";
    Regex::new(&format!(r"[0-9]+(?:[,.:][0-9]+)*(?: ?{unit})?")).expect("the pattern is valid")
});

#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    findings: Vec<BaselineEntry>,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct BaselineEntry {
    file: String,
    rule: String,
    /// What the finding points at.
    text: String,
    /// The line around that, which tells equal findings apart.
    context: String,
    /// The figures in its message, sorted. An entry that does not record them accepts any.
    figures: Option<Vec<String>>,
}

/// All that an entry has in common with its finding: the file, rule, text and figures.
type Identity<'a> = ([&'a str; 3], Option<&'a [String]>);

#[derive(Deserialize)]
struct FormatOnly {
    format: u64,
}

impl BaselineEntry {
    fn of(finding: &Diagnostic) -> Self {
        let quote = |text: &str| {
            let words = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars()));
            words.skip(1).take(QUOTED).collect()
        };
        let span = &finding.span;
        // A finding about a whole file has no text, and its first line says nothing about it.
        let line = if span.range().end == 0 {
            0..0
        } else {
            span.source().line_around(span.range().start)
        };
        Self {
            file: span.path().to_owned(),
            rule: finding.rule.name.to_owned(),
            text: quote(span.text().lines().next().unwrap_or("")),
            context: quote(&span.source().text[line]),
            figures: Some(figures_in(&finding.message)),
        }
    }

    /// Whether it accepts a finding that only `check --since` reports.
    fn needs_revision(&self) -> bool {
        self.rule == OUTDATED_FIGURE.name
    }

    fn identity(&self) -> Identity<'_> {
        ([&self.file, &self.rule, &self.text], self.figures.as_deref())
    }
}

fn figures_in(message: &str) -> Vec<String> {
    let mut figures: Vec<String> =
        FIGURE.find_iter(message).map(|figure| figure.as_str().to_owned()).collect();
    figures.sort();
    figures
}

fn is_open(finding: &Diagnostic) -> bool {
    finding.allowed.is_none() && !is_binding(finding)
}

impl Baseline {
    /// The site's baseline, which is empty if it has no such file.
    pub fn read(Site { world, inputs, .. }: &Site) -> Result<Self, Box<Diagnostic>> {
        let path = inputs.config.baseline_file();
        let source = match world.read(path) {
            Err(ReadError::Missing) => return Ok(Self::default()),
            read => read.map_err(|error| error.diagnostic(path, inputs.places.get("baseline")))?,
        };
        let rewrite = |fault: Box<Diagnostic>| {
            fault.help("mend it, or remove it and run `clusterdoc check --write-baseline`")
        };
        match site::json::<FormatOnly>(&source).map_err(rewrite)?.format {
            format if format > FORMAT => {
                Err(toml_file::newer_format(source.span(0..0), format).into())
            }
            _ => Ok(site::json(&source).map_err(rewrite)?),
        }
    }

    /// The findings that can be accepted, and are not allowed in some other way.
    pub fn of(findings: &[Diagnostic]) -> Self {
        let mut findings = findings.to_vec();
        outdated::give_way(&mut findings);
        let mut findings: Vec<BaselineEntry> =
            findings.iter().filter(|f| is_open(f)).map(BaselineEntry::of).collect();
        findings.sort();
        Self { findings }
    }

    /// Adds what `earlier` accepts of `check --since`, which a run without it cannot find again.
    pub fn keep_outdated(&mut self, earlier: Self) {
        self.findings.extend(earlier.findings.into_iter().filter(BaselineEntry::needs_revision));
        self.findings.sort();
    }

    pub fn count(&self) -> usize {
        self.findings.len()
    }

    /// One finding to a line, so that a change to the file reads well in a review.
    pub fn to_json(&self) -> String {
        let lines = self.findings.iter().filter_map(|entry| serde_json::to_string(entry).ok());
        let lines: Vec<String> = lines.map(|line| format!("\n    {line}")).collect();
        format!("{{\n  \"format\": {FORMAT},\n  \"findings\": [{}\n  ]\n}}\n", lines.join(","))
    }

    /// Allows one finding for each entry, and returns how many entries matched none. Those of
    /// `check --since` are not counted, since they match only with some revisions.
    pub fn apply(&self, findings: &mut [Diagnostic], file: &str) -> usize {
        if self.findings.is_empty() {
            return 0;
        }
        let mut unused: FxHashMap<Identity<'_>, FxHashMap<&str, usize>> = FxHashMap::default();
        for entry in &self.findings {
            *unused.entry(entry.identity()).or_default().entry(&entry.context).or_default() += 1;
        }
        let entries: Vec<BaselineEntry> = findings.iter().map(BaselineEntry::of).collect();
        let mut stale = self.findings.iter().filter(|entry| !entry.needs_revision()).count();
        // Those on an unchanged line are served first, so that the new one of several is reported.
        for (same_line, has_figures) in [(true, true), (true, false), (false, true), (false, false)]
        {
            for (finding, entry) in findings.iter_mut().zip(&entries).filter(|(f, _)| is_open(f)) {
                let (place, figures) = entry.identity();
                let figures = if has_figures { figures } else { None };
                let Some(lines) = unused.get_mut(&(place, figures)) else { continue };
                let left = if same_line {
                    lines.get_mut(&*entry.context)
                } else {
                    lines.values_mut().find(|left| **left > 0)
                };
                if let Some(left) = left.filter(|left| **left > 0) {
                    *left -= 1;
                    stale -= usize::from(!entry.needs_revision());
                    finding.allowed = Some(format!("recorded in {file}"));
                }
            }
        }
        stale
    }
}
