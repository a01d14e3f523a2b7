//! Findings as text: for a terminal, for a program, or for GitHub.

mod github;
mod human;
mod json;
mod summary;

use std::borrow::Cow;

use base::diagnostic::Diagnostic;
pub use human::plain;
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
        Format::Json => json::line(finding),
        _ if finding.allowed.is_some() => String::new(),
        Format::Human => human::styled(finding) + "\n\n",
        Format::Github => github::command(finding, folder),
    }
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
