//! Job examples in pages: batch scripts, command lines, and options in inline code.
//!
//! This module decides what an example says: what is a placeholder, what is left out on purpose,
//! where one script ends. Whether Slurm would accept that is for [`jobs::Model`] to say.

mod alternatives;
mod batch_script;
mod code_block;
mod command_line;
mod commented;
mod destination;
mod downloads;
mod gap;
mod inline_code;
mod intent;
mod judge;
mod labels;
mod masked_code;
mod placeholder;
mod plugin_options;
mod program;
mod python;
mod remark;
mod script_line;
mod side_by_side;
mod ssh;
#[cfg(test)]
mod tests;
mod wrappers;

use std::cell::{LazyCell, OnceCell};

use base::diagnostic::{Diagnostic, Findings, Severity, Skip};
use destination::Destination;
use gap::Gap;
use intent::Intent;
use jobs::Submission;
use placeholder::Vocabulary;
pub use plugin_options::{SuspectOption, settle};
use rustc_hash::FxHashSet;
pub use wrappers::lint_calls;

use super::clusters::Clusters;
use super::script_text;
use crate::markdown::Code;
use crate::site::Site;
use crate::site::inventory::{CodeBlock, Inventory, Surroundings};
use crate::world::World;

/// The examples that one block holds.
#[derive(Default)]
struct BlockExamples {
    jobs: Vec<JobExample>,
    /// Faults in the layout and the shell text of a script, which need no model.
    faults: Vec<Diagnostic>,
    /// Those that are for another scheduler, or only a pattern such as `#SBATCH <option>`.
    unjudged: Vec<Skip>,
}

/// One script, command line or mention of options.
struct JobExample {
    submission: Submission,
    /// Whether a repeated option is a fault although the submission is read as a fragment, as in a
    /// script with a shebang and an ellipsis.
    is_one_job: bool,
    /// The site's wrapper that it calls. The submission then holds the wrapper's arguments, and
    /// each cluster says which command they go to.
    wrapper: Option<String>,
    destination: Option<Destination>,
}

impl JobExample {
    fn of(submission: Submission) -> Self {
        Self { submission, is_one_job: false, wrapper: None, destination: None }
    }
}

/// The findings of a page's examples, and the unknown options that only the whole site can judge.
pub fn check(page: &Inventory<'_>, clusters: &Clusters) -> (Findings, Vec<SuspectOption>) {
    let mut examples = PageExamples::new(page, clusters);
    let mut vocabulary = Vocabulary::new(clusters.specs());
    vocabulary.page_wrappers = wrappers::defined_in(page);
    for (at, block) in page.code.iter().enumerate() {
        // The next block of the section may submit this script with further options.
        let submits = |next: &CodeBlock| {
            let text = &next.code.text;
            next.section == block.section && text.contains("sbatch -") && !text.contains("#SBATCH")
        };
        let has_more_options =
            block.code.text.contains("#SBATCH") && page.code.get(at + 1).is_some_and(submits);
        let mut found = BlockExamples::default();
        code_block::find(block.code, has_more_options, &vocabulary, &mut found);
        python::find(block.code, &vocabulary, &mut found);
        examples.add(found, &block.surroundings, || Intent::of_code(block));
    }
    let page_code = LazyCell::new(|| inline_code::PageCode::of(page));
    for prose in &page.prose {
        let mut found = BlockExamples::default();
        inline_code::find(prose.text, &page_code, &vocabulary, &mut found);
        examples.add(found, &prose.surroundings, || Intent::of_prose(prose));
    }
    let PageExamples { mut findings, suspects, .. } = examples;
    for html in page.html.iter().filter(|html| !html.is_inline) {
        if !html.text.trim_start().starts_with("<!--") {
            if html.text.contains("#SBATCH -") {
                findings.tally.add_skip(Gap::RawHtml.at(html.span.clone()));
            }
        } else if !html.surroundings.is_ignored {
            findings.diagnostics.extend(commented::check(html.span, &vocabulary));
        }
    }
    (findings, suspects)
}

/// The same for the batch scripts that a page links to, which are read from `world`.
pub fn check_downloads(
    page: &Inventory<'_>,
    site: &Site,
    world: &World,
    clusters: &Clusters,
) -> (Findings, Vec<SuspectOption>) {
    let mut examples = PageExamples::new(page, clusters);
    let vocabulary = Vocabulary::new(clusters.specs());
    for download in downloads::read(page, site, world) {
        let Some(code) = &download.code else {
            examples.findings.tally.add_skip(Gap::UnreadableFile.at(download.link.clone()));
            continue;
        };
        let submits = |block: &CodeBlock| {
            let mut lines = block.code.text.lines();
            lines.any(|line| line.contains("sbatch -") && line.contains(download.name))
        };
        let mut found = BlockExamples::default();
        code_block::find(code, page.code.iter().any(submits), &vocabulary, &mut found);
        for job in &mut found.jobs {
            job.destination.get_or_insert_with(|| Destination::File(download.name.to_owned()));
        }
        let surroundings = download.surroundings;
        examples.add(found, surroundings, || Intent::of_download(code, surroundings));
    }
    (examples.findings, examples.suspects)
}

/// The batch scripts that a page links to, each with what stands around its link.
pub fn linked_scripts<'a>(
    page: &'a Inventory<'a>,
    site: &'a Site,
) -> impl Iterator<Item = (Code, &'a Surroundings<'a>)> {
    let downloads = downloads::read(page, site, &site.world).into_iter();
    downloads.filter_map(|download| Some((download.code?, download.surroundings)))
}

/// A quick test that spares most blocks the lexer.
fn mentions_slurm(text: &str) -> bool {
    ["SBATCH", "sbatch", "srun", "salloc"].iter().any(|word| text.contains(word))
}

fn mentions_scheduler(text: &str) -> bool {
    let mut others = script_line::FOREIGN_MARKERS.iter().chain(command_line::FOREIGN_COMMANDS);
    mentions_slurm(text) || others.any(|word| text.contains(word))
}

/// What the examples of a page have come to so far.
struct PageExamples<'a> {
    page: &'a Inventory<'a>,
    clusters: &'a Clusters,
    prose_words: OnceCell<FxHashSet<String>>,
    findings: Findings,
    suspects: Vec<SuspectOption>,
}

impl<'p> PageExamples<'p> {
    fn new(page: &'p Inventory<'p>, clusters: &'p Clusters) -> Self {
        let (prose_words, findings, suspects) = Default::default();
        Self { page, clusters, prose_words, findings, suspects }
    }

    /// Judges and counts the examples of one block. `intent` is read only if one has a fault.
    fn add<'a>(
        &mut self,
        found: BlockExamples,
        surroundings: &Surroundings<'_>,
        intent: impl FnOnce() -> Intent<'a>,
    ) {
        let clusters = self.clusters;
        let is_spoken_of = |word: &str| {
            self.prose_words.get_or_init(|| plugin_options::words_of(self.page)).contains(word)
        };
        let tally = &mut self.findings.tally;
        found.unjudged.into_iter().for_each(|skip| tally.add_skip(skip));
        if surroundings.is_ignored || surroundings.lacks_value {
            for job in found.jobs {
                let gap = if surroundings.is_ignored { Gap::Ignored } else { Gap::UnknownValue };
                tally.add_skip(gap.at(job.submission.span));
            }
            return;
        }
        // Where a comment names the fault, the finding must reach it.
        let is_lenient = !surroundings.expects_fault;
        let intent = LazyCell::new(intent);
        // Drops the faults that the page itself announces, and says whether there were any.
        let drop_announced = |faults: &mut Vec<Diagnostic>| {
            faults.extract_if(.., |fault| is_lenient && intent.announces(fault)).count() > 0
        };
        let choice = LazyCell::new(|| clusters.about(surroundings));
        let mut faults = found.faults;
        let has_wrong_layout = drop_announced(&mut faults);
        for mut job in found.jobs {
            let mut judgement = judge::judge_on_site(&mut job, &choice, clusters);
            let mut words = job.submission.words.iter();
            let is_wrong_on_purpose = drop_announced(&mut judgement.faults)
                || has_wrong_layout && words.any(|word| intent.calls_wrong(&word.span));
            let mut suspects = Vec::new();
            for fault in std::mem::take(&mut judgement.faults) {
                match is_lenient.then(|| SuspectOption::of(&fault, &is_spoken_of)).flatten() {
                    Some(suspect) => suspects.push(suspect),
                    None => judgement.faults.push(fault),
                }
            }
            let is_refused = judgement.faults.iter().any(|f| f.severity == Severity::Error);
            let gap = is_wrong_on_purpose.then_some(Gap::WrongOnPurpose).or(judgement.gap);
            match (suspects.first_mut(), gap) {
                _ if is_refused => tally.examples.checked += 1,
                (Some(suspect), _) => suspect.counts = true,
                (None, None) => tally.examples.checked += 1,
                (None, Some(gap)) => tally.add_skip(gap.at(job.submission.span)),
            }
            self.suspects.append(&mut suspects);
            faults.append(&mut judgement.faults);
        }
        script_text::say_once(&mut faults);
        self.findings.diagnostics.append(&mut faults);
    }
}
