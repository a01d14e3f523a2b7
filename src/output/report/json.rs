//! Findings as JSON: our own, and GitLab's code quality report.

use std::fmt::Write;

use base::diagnostic::{Diagnostic, Fix, Safety, Severity};
use base::paths;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::is_unsafe;

/// A finding as one line. Scripts rely on these fields.
pub fn line(finding: &Diagnostic) -> String {
    let related = finding.related.iter().map(|related| {
        let at = &related.span;
        json!({ "file": at.path(), "line": at.line(), "column": at.column(), "message": related.message })
    });
    let end = finding.span.end();
    printed(&json!({
        "rule": finding.rule.name,
        "severity": finding.severity,
        "message": finding.message,
        "file": finding.span.path(),
        "line": finding.span.line(),
        "column": finding.span.column(),
        "end_line": end.line(),
        "end_column": end.column(),
        "help": finding.help,
        "allowed": finding.allowed,
        "related": related.collect::<Vec<_>>(),
        "fix": finding.fix.as_deref().map(fix),
    })) + "\n"
}

fn fix(fix: &Fix) -> Value {
    let edits = fix.edits.iter().map(|edit| {
        let (start, end) = (edit.span(), edit.span().end());
        json!({
            "file": start.path(),
            "line": start.line(),
            "column": start.column(),
            "end_line": end.line(),
            "end_column": end.column(),
            "text": edit.text(),
        })
    });
    let is_safe = fix.safety == Safety::Safe;
    json!({ "safe": is_safe, "message": fix.message, "edits": edits.collect::<Vec<_>>() })
}

/// The report that GitLab shows in a merge request. `folder` leads from the repository to the files.
///
/// GitLab calls a finding new if the target branch lacks its fingerprint, and shows one finding for
/// each. So a fingerprint holds no line number, and counts the equal findings before it.
pub fn code_quality<'a>(findings: impl Iterator<Item = &'a Diagnostic>, folder: &str) -> String {
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let entries = findings.map(|finding| {
        let (rule, path) = (finding.rule.name, paths::join(folder, finding.span.path()));
        let identity = format!("{path}\0{rule}\0{}", finding.message);
        let count = *seen.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
        let hash = xxhash_rust::xxh3::xxh3_128(format!("{identity}\0{count}").as_bytes());
        let entry = json!({
            "description": finding.message,
            "check_name": rule,
            "fingerprint": format!("{hash:032x}"),
            "severity": match finding.severity {
                Severity::Error => "major",
                Severity::Warning => "minor",
                Severity::Note => "info",
            },
            "location": { "path": path, "lines": { "begin": finding.span.line() } },
        });
        format!("\n  {}", printed(&entry))
    });
    format!("[{}\n]\n", entries.collect::<Vec<_>>().join(","))
}

/// The text may well end up in a terminal or a CI log.
fn printed(value: &Value) -> String {
    let mut out = String::new();
    for c in value.to_string().replace("##[", "##\\u005b").chars() {
        if is_unsafe(c) {
            let _ = write!(out, "\\u{:04x}", c as u32);
        } else {
            out.push(c);
        }
    }
    out
}
