//! The closing lines: what was found, and how much was looked at.

use base::diagnostic::{Findings, Severity};

/// `pages` is their number, where a whole site was checked.
pub fn summary(findings: &Findings, pages: Option<usize>) -> String {
    let tally = &findings.tally;
    let counts = [
        ("figure", tally.figures),
        ("example", tally.examples),
        ("table cell", tally.cells),
        ("link", tally.links),
    ];
    let mut checked = Vec::from_iter(pages.map(|pages| amount(pages, "page")));
    for (noun, count) in counts {
        if pages.is_some() || count.checked + count.skipped > 0 {
            checked.push(format!("{} ({} skipped)", amount(count.checked, noun), count.skipped));
        }
    }
    let (open, allowed): (Vec<_>, Vec<_>) =
        findings.diagnostics.iter().partition(|finding| finding.allowed.is_none());
    let count = |level| open.iter().filter(|finding| finding.severity == level).count();
    let levels = [Severity::Error, Severity::Warning, Severity::Note];
    let mut found = levels.map(|level| amount(count(level), level.name())).join(", ");
    if !allowed.is_empty() {
        found += &format!(", {} allowed", allowed.len());
    }
    match checked.join(", ").as_str() {
        "" => format!("Found {found}."),
        checked => format!("Checked {checked}.\nFound {found}."),
    }
}

pub fn amount(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
