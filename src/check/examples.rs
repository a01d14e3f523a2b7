//! Job examples in pages: batch scripts, command lines, and options in inline code.
//!
//! This module decides what an example says: what is a placeholder, what is left out on purpose,
//! where one script ends. Whether Slurm would accept that is for [`crate::slurm`] to say.

mod command_line;
mod commented;
mod directives;
mod judge;
mod listing;
mod placeholder;
mod prose;
mod script;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::context::{Clusters, Place};
use crate::diagnostic::{Diagnostic, Findings};
use crate::markdown::{BlockKind, Code, Document};
use crate::site::Page;
use crate::slurm::Submission;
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
    let submitted = LazyCell::new(|| submitted_with_options(&page.document));
    clusters.walk(page, |block, place| {
        let mut found = Found::default();
        match &block.kind {
            BlockKind::Code(code) => {
                let has_more_options =
                    code.text.contains("#SBATCH") && submitted.contains(&&raw const **code);
                script::find(code, has_more_options, &vocabulary, &mut found);
            }
            BlockKind::Html(_) if !place.is_ignored() => {
                findings.diagnostics.extend(commented::check(
                    &block.span,
                    &vocabulary,
                    clusters.no_model(),
                ));
            }
            _ => {}
        }
        for run in block.runs() {
            prose::find(run, &|| &evidence, &vocabulary, &mut found);
        }
        report(found, place, clusters, &mut findings);
    });
    findings
}

/// The blocks whose next block of code, in the same section, is `sbatch` with options.
fn submitted_with_options(document: &Document) -> FxHashSet<*const Code> {
    let mut blocks = FxHashSet::default();
    let mut previous = None;
    document.walk(|block, _| match &block.kind {
        BlockKind::Heading(_) => previous = None,
        BlockKind::Code(code) => {
            let submits = code.text.contains("sbatch -") && !code.text.contains("#SBATCH");
            blocks.extend(previous.replace(&raw const **code).filter(|_| submits));
        }
        _ => {}
    });
    blocks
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
