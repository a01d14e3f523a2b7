//! Faults in the shell text of a script, which need no model of Slurm. Pages and `lint` share them.

mod continuation;
pub mod shebang;
mod typography;
mod variables;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Rule};
use base::shell::{self, Token};
use base::source::{Source, Span};
use jobs::rules::INVALID_DIRECTIVE;
pub use typography::starts_with_dash;

pub static RULES: &[&Rule] = &[
    &continuation::BROKEN_CONTINUATION,
    &variables::FOREIGN_VARIABLE,
    &typography::TYPOGRAPHIC_CHARACTER,
];

pub struct ScriptText<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    /// Finds a range of the text in the author's file.
    place: &'a dyn Fn(Range<usize>) -> Span,
}

impl<'a> ScriptText<'a> {
    pub fn new(text: &'a str, place: &'a dyn Fn(Range<usize>) -> Span) -> Self {
        Self { text, tokens: shell::lex_by_guess(text), place }
    }

    fn of(&self, token: &Token) -> &'a str {
        &self.text[token.range.clone()]
    }

    fn tokens_in(&self, range: &Range<usize>) -> &[Token] {
        let before = |at: usize| self.tokens.partition_point(|token| token.range.start < at);
        &self.tokens[before(range.start)..before(range.end)]
    }
}

/// Adds the faults of a whole file to what the model has found in it.
pub fn add_faults(source: &Arc<Source>, findings: &mut Vec<Diagnostic>) {
    let place = |range| source.span(range);
    let (script, all) = (ScriptText::new(&source.text, &place), 0..source.text.len());
    let first_line = source.span(source.line_around(0));
    // The model reports a script that does not start with `#!`.
    if first_line.text().starts_with("#!") {
        findings.extend(shebang::fault(first_line.text().trim_end(), first_line.clone()));
    }
    findings.extend(script.broken_continuations(false));
    findings.extend(script.foreign_variables(&all));
    findings.extend(script.typographic_characters(&all));
    say_once(findings);
}

/// Where a typographic character has made Slurm refuse a line, leaves only the refusal, and gives
/// it the help and the fix of that cause.
pub fn say_once(findings: &mut Vec<Diagnostic>) {
    let is_typographic = |f: &Diagnostic| f.is(&typography::TYPOGRAPHIC_CHARACTER);
    let line_of = |finding: &Diagnostic| (finding.span.path().to_owned(), finding.span.line());
    let mut causes = BTreeMap::new();
    for cause in findings.extract_if(.., |finding| is_typographic(finding)) {
        causes.entry(line_of(&cause)).or_insert(cause);
    }
    if causes.is_empty() {
        return;
    }
    for finding in findings.iter_mut() {
        let line = line_of(finding);
        let follows = |cause: &Diagnostic| cause.span.range().start < finding.span.range().end;
        let is_of_options = !finding.is(&continuation::BROKEN_CONTINUATION)
            && !finding.is(&variables::FOREIGN_VARIABLE);
        if is_of_options && causes.get(&line).is_some_and(follows) {
            let Some(Diagnostic { help, fix, .. }) = causes.remove(&line) else { continue };
            // The model's own help for a word with such a dash spells the option out.
            if !(finding.is(&INVALID_DIRECTIVE) && starts_with_dash(finding.span.text())) {
                finding.help = help;
                finding.fix = fix;
            }
        }
    }
    findings.extend(causes.into_values());
}
