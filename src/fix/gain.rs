//! Tells whether a site has gained a finding.
//!
//! A fix moves the places of other findings, and may change the text that their messages quote. So
//! findings are counted by file and rule, and their messages only say which of them is the new one.

use base::diagnostic::{Diagnostic, Severity};
use rustc_hash::FxHashMap;

/// A file, a rule, a level, and whether the finding is allowed.
type Kind<'a> = (&'a str, &'a str, Severity, bool);

fn kind(finding: &Diagnostic) -> Kind<'_> {
    (finding.span.path(), finding.rule.name, finding.severity, finding.allowed.is_some())
}

/// The messages of the findings that may remain after some fixes.
pub struct Expected<'a>(FxHashMap<Kind<'a>, Vec<&'a str>>);

impl<'a> Expected<'a> {
    /// `mended` are among `findings`.
    pub fn of(findings: &'a [Diagnostic], mended: &[&'a Diagnostic]) -> Self {
        let mut messages: FxHashMap<_, Vec<&str>> = FxHashMap::default();
        for finding in findings {
            messages.entry(kind(finding)).or_default().push(&finding.message);
        }
        for finding in mended {
            take(messages.entry(kind(finding)).or_default(), &finding.message);
        }
        Self(messages)
    }

    /// The findings that were not expected.
    pub fn gained<'b>(&self, findings: &'b [Diagnostic]) -> Vec<&'b Diagnostic> {
        let mut left = self.0.clone();
        let mut gained: Vec<&Diagnostic> = findings.iter().collect();
        gained.retain(|it| !take(left.entry(kind(it)).or_default(), &it.message));
        gained.retain(|it| left.entry(kind(it)).or_default().pop().is_none());
        gained
    }
}

/// Removes a message once, and says whether it was there.
fn take(messages: &mut Vec<&str>, message: &str) -> bool {
    messages.iter().position(|it| *it == message).map(|at| messages.swap_remove(at)).is_some()
}
