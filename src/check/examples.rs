//! Job examples in pages: batch scripts, command lines, and options in inline code.
//!
//! This module decides what an example says: what is a placeholder, what is left out on purpose,
//! where one script ends. Whether Slurm would accept that is for [`crate::slurm`] to say.

mod command_line;
mod directives;
mod judge;
mod listing;
mod placeholder;
mod prose;
mod script;

use std::cell::LazyCell;

use super::context::{Clusters, Place};
use crate::diagnostic::{Diagnostic, Findings};
use crate::markdown::{BlockKind, Code};
use crate::shell::Dialect;
use crate::site::Page;
use crate::slurm::Submission;
use listing::Listing;
use placeholder::Vocabulary;

/// What one block holds.
#[derive(Default)]
struct Found {
    jobs: Vec<Job>,
    /// Faults in the layout of a script, which need no model.
    faults: Vec<Diagnostic>,
    /// How many examples are only a pattern, such as `#SBATCH <option>`.
    patterns: usize,
}

struct Job {
    submission: Submission,
    /// Whether a repeated option is a fault although the submission is read as a fragment, as in a
    /// script with a shebang and an ellipsis.
    is_one_job: bool,
}

pub fn check(page: &Page, clusters: &Clusters) -> Findings {
    let mut findings = Findings { diagnostics: clusters.check_ids(page), ..Findings::default() };
    let vocabulary = Vocabulary::new(clusters.specs());
    let evidence = LazyCell::new(|| prose::Evidence::of(&page.document));
    clusters.walk(page, |block, place| {
        let mut found = Found::default();
        if let BlockKind::Code(code) = &block.kind {
            find_in_code(code, &vocabulary, &mut found);
        }
        for run in block.runs() {
            prose::find(run, &|| &evidence, &vocabulary, &mut found);
        }
        report(found, place, clusters, &mut findings);
    });
    findings
}

fn find_in_code(code: &Code, vocabulary: &Vocabulary, found: &mut Found) {
    if code.custom.is_none() && mentions_slurm(&code.text) {
        let plain = ["", "text", "txt", "none", "plain", "plaintext", "output"];
        let is_shell = Dialect::of(&code.language).is_some() || plain.contains(&&*code.language);
        script::find(&Listing::of_code(code), is_shell, vocabulary, found);
    }
}

/// A quick test that spares most blocks the lexer.
fn mentions_slurm(text: &str) -> bool {
    ["SBATCH", "sbatch", "srun", "salloc"].iter().any(|word| text.contains(word))
}

fn report(found: Found, place: &Place, clusters: &Clusters, findings: &mut Findings) {
    findings.tally.examples.skipped += found.patterns;
    if place.is_ignored() {
        findings.tally.examples.skipped += found.jobs.len();
        return;
    }
    findings.diagnostics.extend(found.faults);
    if !found.jobs.is_empty() {
        let about = place.about();
        findings.tally.examples.checked += found.jobs.len();
        for job in found.jobs {
            findings.diagnostics.extend(judge::judge(job, &about, clusters.no_model()));
        }
    }
}
