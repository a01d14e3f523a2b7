//! Judges a file that goes to the scheduler as it is.

use std::sync::Arc;

use base::diagnostic::Findings;
use base::source::Source;
use jobs::Model;

use super::{examples, script_text};

/// `source` must keep its byte-order mark and its line ends.
pub fn check(source: &Arc<Source>, model: &Model) -> Findings {
    let mut verdict = model.check_script(source);
    script_text::add_faults(source, &mut verdict.diagnostics);
    let calls = model.slurm().map(|cluster| examples::lint_calls(source, cluster.facts(), model));
    let mut findings = calls.unwrap_or_default();
    let count = &mut findings.tally.examples;
    *if verdict.is_skipped() { &mut count.skipped } else { &mut count.checked } += 1;
    findings.diagnostics.extend(verdict.diagnostics.into_iter().chain(verdict.unjudged));
    findings
}
