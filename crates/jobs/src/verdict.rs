//! What the model says of a job.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Severity};
use rustc_hash::{FxHashMap, FxHashSet};
use spec::Spec;

use crate::rules::{SUSPICIOUS_OPTION_VALUE, UNEXPANDED_VARIABLE};
use crate::violation::Violation;
use crate::wording;

#[derive(Debug, Default)]
pub struct Verdict<'a> {
    /// Every finding in words: those about the job's syntax, and one for each violation.
    pub diagnostics: Vec<Diagnostic>,
    /// Why this cluster would not run the job.
    pub violations: Vec<Violation<'a>>,
    /// The first thing that could not be judged, as a note. A job with an error has none.
    pub unjudged: Option<Diagnostic>,
    /// Whether a mistake that has been reported keeps some options from being read.
    pub(crate) is_misread: bool,
    /// The place and the message of each violation.
    pub(crate) seen: FxHashSet<(Range<usize>, String)>,
}

impl From<Diagnostic> for Verdict<'_> {
    fn from(finding: Diagnostic) -> Self {
        Self { diagnostics: vec![finding], ..Self::default() }
    }
}

impl<'a> Verdict<'a> {
    /// Whether no error was found, but the scheduler may yet refuse the job for something that it asks for.
    pub fn is_skipped(&self) -> bool {
        self.unjudged.is_some() || self.is_misread
    }

    pub(crate) fn add(&mut self, violations: impl IntoIterator<Item = Violation<'a>>, spec: &Spec) {
        for violation in violations {
            let finding = wording::finding(&violation, spec);
            // Components and alternatives share options, and so their violations.
            if self.seen.insert((finding.span.range(), finding.message.clone())) {
                self.violations.push(violation);
            }
            self.diagnostics.push(finding);
        }
    }

    pub(crate) fn note_unjudged(&mut self, unjudged: Option<Diagnostic>) {
        self.unjudged = self.unjudged.take().or(unjudged);
    }

    /// Leaves one finding for each mistake.
    pub(crate) fn deduplicated(mut self) -> Self {
        // Components and alternatives share options, and so their faults.
        let mut seen = FxHashSet::default();
        self.diagnostics.retain(|found| seen.insert((found.span.range(), found.message.clone())));

        // Where a misread value is also refused, the misreading is the cause, and says what to do.
        let is_error = |finding: &Diagnostic| finding.severity == Severity::Error;
        let refused: FxHashSet<_> =
            self.diagnostics.iter().filter(|f| is_error(f)).map(|f| f.span.range()).collect();
        let is_cause = |finding: &mut Diagnostic| {
            (finding.is(&SUSPICIOUS_OPTION_VALUE) || finding.is(&UNEXPANDED_VARIABLE))
                && refused.contains(&finding.span.range())
        };
        let causes = self.diagnostics.extract_if(.., is_cause);
        let causes: FxHashMap<_, _> = causes.map(|cause| (cause.span.range(), cause)).collect();
        for finding in &mut self.diagnostics {
            if let Some(cause) = causes.get(&finding.span.range()) {
                let advice = cause.help.as_deref().unwrap_or_default();
                finding.help = Some(format!("{}: {advice}", cause.message));
                finding.fix = cause.fix.clone().or(finding.fix.take());
            }
        }
        if !refused.is_empty() {
            (self.unjudged, self.is_misread) = (None, false);
        }
        self
    }
}
