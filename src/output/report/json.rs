//! A finding as one line of JSON. Scripts rely on these fields.

use std::fmt::Write;

use base::diagnostic::Diagnostic;
use serde_json::json;

use super::is_unsafe;

pub fn line(finding: &Diagnostic) -> String {
    let related = finding.related.iter().map(|related| {
        let at = &related.span;
        json!({ "file": at.path(), "line": at.line(), "column": at.column(), "message": related.message })
    });
    let value = json!({
        "rule": finding.rule.name,
        "severity": finding.severity,
        "message": finding.message,
        "file": finding.span.path(),
        "line": finding.span.line(),
        "column": finding.span.column(),
        "help": finding.help,
        "allowed": finding.allowed,
        "related": related.collect::<Vec<_>>(),
    });
    // The line may well end up in a terminal or a CI log.
    let mut out = String::new();
    for c in value.to_string().replace("##[", "##\\u005b").chars() {
        if is_unsafe(c) {
            let _ = write!(out, "\\u{:04x}", c as u32);
        } else {
            out.push(c);
        }
    }
    out + "\n"
}
