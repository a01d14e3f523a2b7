//! Findings as text: for a terminal, for a program, or for a git host.

mod human;
mod json;
mod summary;

use std::borrow::Cow;

use base::diagnostic::{Diagnostic, Related, Severity};
use base::paths;
use base::source::Span;
pub use human::{plain, styled};
pub use summary::{amount, summary};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With excerpts.
    #[default]
    Human,
    /// One finding a line, as a compiler prints it.
    Concise,
    /// One JSON object a line, allowed findings included.
    Json,
    /// Annotations for GitHub Actions.
    Github,
    /// A code quality report for GitLab.
    Gitlab,
}

/// The text of some findings, in pieces. `folder` leads from the repository to their files.
pub fn render<'a>(
    findings: &'a [Diagnostic],
    format: Format,
    folder: &'a str,
) -> Box<dyn Iterator<Item = String> + 'a> {
    let open = findings.iter().filter(|finding| finding.allowed.is_none());
    match format {
        Format::Human => Box::new(open.map(styled)),
        Format::Concise => Box::new(open.map(concise_line)),
        Format::Json => Box::new(findings.iter().map(json::line)),
        Format::Github => Box::new(open.map(|finding| github_command(finding, folder))),
        Format::Gitlab => Box::new(std::iter::once(json::code_quality(open, folder))),
    }
}

fn concise_line(Diagnostic { span, severity, rule, message, .. }: &Diagnostic) -> String {
    let place = format!("{}:{}:{}", span.path(), span.line(), span.column());
    format!("{}\n", printable(&format!("{place}: {}[{}]: {message}", severity.name(), rule.name)))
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
