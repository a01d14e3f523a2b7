//! Job examples in pages: batch scripts, command lines, and options in inline code.
//!
//! This module decides what an example says: what is a placeholder, what is left out on purpose,
//! where one script ends. Whether Slurm would accept that is for [`jobs::Model`] to say.

mod alternatives;
mod batch;
mod columns;
mod command_line;
mod commented;
mod directives;
mod intent;
mod judge;
mod listing;
mod placeholder;
mod plugins;
mod prose;
mod remark;
mod script;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;

use base::diagnostic::{Diagnostic, Findings, Severity};
use intent::Intent;
use jobs::Submission;
use placeholder::Vocabulary;
pub use plugins::{Doubt, settle};
use rustc_hash::FxHashSet;

use super::context::{Clusters, Place};
use super::script_text;
use crate::markdown::{Block, BlockKind, Code, Document};
use crate::site::Page;

/// What the examples of a page come to.
pub struct Checked {
    pub findings: Findings,
    /// Findings that the rest of the site decides on.
    pub doubts: Vec<Doubt>,
}

/// What one block holds.
#[derive(Default)]
struct Found {
    jobs: Vec<Job>,
    /// Faults in the layout and the shell text of a script, which need no model.
    faults: Vec<Diagnostic>,
    /// How many examples are for another scheduler, or only a pattern such as `#SBATCH <option>`.
    unjudged: usize,
}

struct Job {
    submission: Submission,
    /// Whether a repeated option is a fault although the submission is read as a fragment, as in a
    /// script with a shebang and an ellipsis.
    is_one_job: bool,
}

impl Job {
    fn of(submission: Submission) -> Self {
        Self { submission, is_one_job: false }
    }
}

pub fn check(page: &Page, clusters: &Clusters) -> Checked {
    let findings = Findings { diagnostics: clusters.check_ids(page), ..Findings::default() };
    let mut checked = Checked { findings, doubts: Vec::new() };
    let vocabulary = Vocabulary::new(clusters.specs());
    let evidence = LazyCell::new(|| prose::Evidence::of(&page.document));
    let submitted = LazyCell::new(|| submitted_with_options(&page.document));
    let words = LazyCell::new(|| plugins::words_of(&page.document));
    clusters.walk(page, |block, place| {
        let mut found = Found::default();
        match &block.kind {
            BlockKind::Code(code) => {
                let has_more_options =
                    code.text.contains("#SBATCH") && submitted.contains(&&raw const **code);
                script::find(code, has_more_options, &vocabulary, &mut found);
            }
            BlockKind::Html(html) if !html.text.trim_start().starts_with("<!--") => {
                found.unjudged += usize::from(html.text.contains("#SBATCH -"));
            }
            BlockKind::Html(_) if !place.is_ignored() => {
                let faults = commented::check(&block.span, &vocabulary, clusters.no_model());
                checked.findings.diagnostics.extend(faults);
            }
            _ => {}
        }
        for run in block.runs() {
            prose::find(run, &|| &evidence, &vocabulary, &mut found);
        }
        checked.add(found, block, place, clusters, &|word| words.contains(word));
    });
    checked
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

fn mentions_scheduler(text: &str) -> bool {
    let mut others = directives::FOREIGN_MARKERS.iter().chain(command_line::FOREIGN_COMMANDS);
    mentions_slurm(text) || others.any(|word| text.contains(word))
}

impl Checked {
    /// Judges and counts the examples of one block.
    fn add(
        &mut self,
        found: Found,
        block: &Block,
        place: &Place,
        clusters: &Clusters,
        is_spoken_of: &dyn Fn(&str) -> bool,
    ) {
        let count = &mut self.findings.tally.examples;
        count.skipped += found.unjudged;
        if place.is_ignored() {
            count.skipped += found.jobs.len();
            return;
        }
        // Where a comment names the fault, the finding must reach it.
        let is_lenient = !place.expects_fault();
        let intent = LazyCell::new(|| Intent::of(block, place));
        let pass_over = |faults: &mut Vec<Diagnostic>| {
            faults.extract_if(.., |fault| is_lenient && intent.foretells(fault)).count() > 0
        };
        let about = LazyCell::new(|| place.about());
        let mut faults = found.faults;
        let has_wrong_layout = pass_over(&mut faults);
        for mut job in found.jobs {
            let mut judgement = judge::judge(&mut job, &about, clusters.no_model());
            let mut words = job.submission.words.iter();
            let is_wrong_on_purpose = pass_over(&mut judgement.faults)
                || has_wrong_layout && words.any(|word| intent.calls_wrong(&word.span));
            let mut doubts = Vec::new();
            judgement.faults.retain(|fault| {
                let doubt = is_lenient.then(|| Doubt::of(fault, is_spoken_of)).flatten();
                doubt.map(|doubt| doubts.push(doubt)).is_none()
            });
            let is_refused = judgement.faults.iter().any(|f| f.severity == Severity::Error);
            match doubts.first_mut() {
                _ if is_refused => count.checked += 1,
                Some(doubt) => doubt.counts = true,
                None if judgement.is_complete && !is_wrong_on_purpose => count.checked += 1,
                None => count.skipped += 1,
            }
            self.doubts.append(&mut doubts);
            faults.append(&mut judgement.faults);
        }
        script_text::say_once(&mut faults);
        self.findings.diagnostics.append(&mut faults);
    }
}
