//! Findings as text: for a terminal, for a program, or for GitHub.

mod human;
mod summary;

use std::borrow::Cow;
use std::fmt::Write;

use base::diagnostic::{Diagnostic, Fix, Related, Safety, Severity};
use base::paths;
use base::source::Span;
pub use human::plain;
use serde_json::{Value, json};
pub use summary::{amount, summary};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With excerpts.
    #[default]
    Human,
    /// One finding a line, allowed ones included.
    Json,
    /// Annotations for GitHub Actions.
    Github,
}

/// The text of a finding, with its line feed. `folder` leads from the repository to its file.
pub fn render(finding: &Diagnostic, format: Format, folder: &str) -> String {
    match format {
        Format::Json => json_line(finding),
        _ if finding.allowed.is_some() => String::new(),
        Format::Human => human::styled(finding) + "\n\n",
        Format::Github => github_command(finding, folder),
    }
}

/// A finding as one line of JSON. Scripts rely on these fields.
fn json_line(finding: &Diagnostic) -> String {
    let related = finding.related.iter().map(|related| {
        let at = &related.span;
        json!({ "file": at.path(), "line": at.line(), "column": at.column(), "message": related.message })
    });
    let end = finding.span.end();
    let value = json!({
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
        "fix": finding.fix.as_deref().map(json_fix),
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

fn json_fix(fix: &Fix) -> Value {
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

/// A finding as a workflow command, which GitHub shows beside the line in a pull request.
fn github_command(finding: &Diagnostic, folder: &str) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let file = |span: &Span| paths::join(folder, span.path());
    let mut lines = vec![github_data(&finding.message)];
    for Related { span, message } in &finding.related {
        lines.push(github_data(&format!("{}:{}: {message}", file(span), span.line())));
    }
    lines.extend(finding.help.iter().map(|help| github_data(&format!("help: {help}"))));
    let at = &finding.span;
    format!(
        "::{level} file={},line={},col={},title={}::{}\n",
        github_data(&file(at)).replace(':', "%3A").replace(',', "%2C"),
        at.line(),
        at.column(),
        finding.rule.name,
        lines.join("%0A")
    )
}

fn github_data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

/// Whether a character could move the cursor, recolour a terminal or reorder what is shown.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// An author's text, made safe for one line of a terminal or a CI log.
pub fn printable(text: &str) -> Cow<'_, str> {
    // GitHub's runner obeys `##[command]` anywhere in a line.
    if !text.contains(is_unsafe) && !text.contains("##[") {
        return text.into();
    }
    let shown = |c: char| match c {
        '\t' => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('\u{fffd}'),
        _ if is_unsafe(c) => '\u{fffd}',
        _ => c,
    };
    text.chars().map(shown).collect::<String>().replace("##[", "##\u{200b}[").into()
}
