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
    let counts = counts
        .into_iter()
        .filter(|(_, count)| pages.is_some() || count.checked + count.skipped > 0);
    let counts = counts.map(|(noun, count)| {
        format!("{} ({} skipped)", amount(count.checked, noun), count.skipped)
    });
    let checked: Vec<String> =
        pages.map(|pages| amount(pages, "page")).into_iter().chain(counts).collect();

    let open = |severity| {
        findings
            .diagnostics
            .iter()
            .filter(|f| f.allowed.is_none() && f.severity == severity)
            .count()
    };
    let mut found: Vec<String> = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|level| amount(open(level), level.name()))
        .into();
    match findings.diagnostics.iter().filter(|finding| finding.allowed.is_some()).count() {
        0 => {}
        allowed => found.push(format!("{allowed} allowed")),
    }
    let checked = if checked.is_empty() {
        String::new()
    } else {
        format!("Checked {}.\n", checked.join(", "))
    };
    format!("{checked}Found {}.", found.join(", "))
}

pub fn amount(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
