//! The one script that the preview adds to a page, and what it is told.

use base::diagnostic::{Diagnostic, Severity};
use serde_json::{Value, json};

use super::snapshot::Snapshot;
use crate::output::report;

/// Below the top of the site.
pub const EVENTS: &str = ".clusterdoc-events";
const SCRIPT: &str = include_str!("reload.js");
/// More would only be counted: the terminal has them all.
const MAX_SHOWN: usize = 50;

/// Adds the script to a page. `root` is the link to the top of the site, `file` the page's source.
pub fn inject(
    mut html: String,
    snapshot: &Snapshot,
    root: &str,
    file: Option<&str>,
    findings: &[Diagnostic],
) -> Vec<u8> {
    let events = format!("{root}{EVENTS}?{}", base::url::encode(file.unwrap_or("")));
    // With no `<` in it, a finding cannot end the script.
    let arguments =
        json!([events, state(snapshot, file, findings)]).to_string().replace('<', "\\u003c");
    let script = format!(
        "<script type=\"module\" data-clusterdoc-reload>{SCRIPT}preview(...{arguments});</script>"
    );
    html.insert_str(html.rfind("</body>").unwrap_or(html.len()), &script);
    html.into_bytes()
}

/// The version and the findings, with errors and those of `file` first. Notes are left out.
pub fn state(snapshot: &Snapshot, file: Option<&str>, findings: &[Diagnostic]) -> Value {
    let mut shown: Vec<&Diagnostic> =
        findings.iter().filter(|f| f.severity > Severity::Note).collect();
    let is_here = |finding: &Diagnostic| Some(finding.span.path()) == file;
    shown.sort_by_key(|finding| (finding.severity != Severity::Error, !is_here(finding)));
    let errors = shown.iter().filter(|finding| finding.severity == Severity::Error).count();
    json!({
        "version": snapshot.version,
        "settled": snapshot.is_settled,
        "errors": errors,
        "warnings": shown.len() - errors,
        "urgent": errors > 0 || shown.iter().any(|finding| is_here(finding)),
        "findings": shown.iter().take(MAX_SHOWN).map(|finding| report::plain(finding)).collect::<Vec<_>>(),
    })
}
