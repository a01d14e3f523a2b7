//! Findings as data. The terminal, JSON, CI and browser views all show these values.

mod fix;
mod input;
mod rule;
mod skip;
mod tally;

use std::borrow::Cow;

pub use fix::{Edit, Fix, Safety};
pub use input::{BAD_ENCODING, LIMIT_EXCEEDED, bad_encoding};
pub use rule::{Example, Property, Rule, Severity};
pub use skip::{SKIPPED, Skip, Skipped};
pub use tally::{Count, Tally};

use crate::source::Span;

/// A mistake in the author's files.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Starts in lower case and quotes the actual values.
    pub message: String,
    pub span: Span,
    /// What to do about it.
    pub help: Option<String>,
    /// The other side of the contradiction.
    pub related: Vec<Related>,
    /// Why the author accepts this finding. An allowed finding fails nothing.
    pub allowed: Option<String>,
    pub fix: Option<Box<Fix>>,
}

/// A second place that a finding is about.
#[derive(Clone, Debug)]
pub struct Related {
    pub span: Span,
    pub message: String,
}

impl Diagnostic {
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity,
            message: message.into(),
            span,
            help: None,
            related: Vec::new(),
            allowed: None,
            fix: None,
        }
    }

    /// Whether this is a finding of `rule`.
    pub fn is(&self, rule: &Rule) -> bool {
        self.rule.name == rule.name
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Related { span, message: message.into() });
        self
    }

    pub fn fix(mut self, fix: Option<Fix>) -> Self {
        self.fix = fix.map(Box::new);
        self
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }
}

/// What a check found, and how much it looked at.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    pub tally: Tally,
}

impl From<Vec<Diagnostic>> for Findings {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, tally: Tally::default() }
    }
}

impl Findings {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Counts something as skipped. `reason` is a clause that says why, and `remedy` says what
    /// would get it checked. Fixed texts cost nothing, so prefer them: the note shows the place.
    pub fn skip(
        &mut self,
        what: Skipped,
        span: Span,
        reason: impl Into<Cow<'static, str>>,
        remedy: impl Into<Cow<'static, str>>,
    ) {
        self.tally.add_skip(Skip { what, span, reason: reason.into(), remedy: remedy.into() });
    }

    pub fn merge(&mut self, other: Findings) {
        self.diagnostics.extend(other.diagnostics);
        self.tally += other.tally;
    }
}
