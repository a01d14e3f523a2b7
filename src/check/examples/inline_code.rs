//! Options and short commands in inline code.
//!
//! `--name` on its own may belong to any program. It counts as Slurm's only if its spelling or its
//! surroundings say so, and never if the page gives it to another program.

use std::cell::LazyCell;
use std::ops::Deref;

use base::shell::{self, Argument};
use jobs::slurm::options::{Opt, is_option, option_names};
use jobs::slurm::script::MARKER;
use jobs::{Command, Form, Reading, Submission, Word};
use rustc_hash::FxHashSet;

use super::command_line::{self, SlurmCommand};
use super::gap::Gap;
use super::masked_code::MaskedCode;
use super::placeholder::{self, Vocabulary};
use super::remark::Remarks;
use super::{BlockExamples, JobExample, mentions_scheduler, mentions_slurm, script_line, wrappers};
use crate::site::inventory::{InlineText, Inventory, TextPiece, TextStyle};

/// Options of one word that hardly any other program has.
const DISTINCTIVE: &[Opt] = &[Opt::Gres, Opt::Ntasks, Opt::Qos, Opt::Nodelist];
/// Options that few other programs have, although some have a name like them.
const TYPICAL: &[Opt] = &[Opt::Partition, Opt::Hint, Opt::MailType];
/// Options whose values are figures, so that any word in their place describes one.
const NUMERIC: &[Opt] =
    &[Opt::Nodes, Opt::Ntasks, Opt::Time, Opt::TimeMin, Opt::Mem, Opt::Gpus, Opt::Array, Opt::Tmp];
/// Slurm's other commands, whose options resemble those of a job.
const OTHER_SLURM_COMMANDS: &[&str] =
    &["sacct", "squeue", "sinfo", "scancel", "sstat", "sprio", "sshare"];
/// Shorter names are a single edit away from too many other programs' options.
const SHORTEST_NEAR_MISS: usize = 7;

fn is_among(long_name: &str, options: &[Opt]) -> bool {
    options.iter().any(|option| option.name() == long_name)
}

/// What all the code of a page tells about the options that its sentences mention.
pub(super) struct PageCode {
    has_jobs: bool,
    /// The long options that the page gives to other programs.
    foreign: FxHashSet<String>,
}

impl PageCode {
    pub(super) fn of(page: &Inventory<'_>) -> Self {
        let mut code = Self { has_jobs: false, foreign: FxHashSet::default() };
        page.code.iter().for_each(|block| code.add(&block.code.text));
        for piece in page.prose.iter().flat_map(|prose| prose.text.pieces()) {
            if piece.is_code && !piece.text.starts_with('-') {
                code.add(piece.text);
            }
        }
        code
    }

    fn add(&mut self, code: &str) {
        self.has_jobs |= mentions_slurm(code);
        if !code.contains("--") {
            return;
        }
        for invocation in shell::parse(code).invocations {
            let mut arguments = &invocation.arguments[..];
            if let Some(SlurmCommand { at, .. }) = command_line::slurm_command(arguments) {
                // After two words in a row that are no options, the launched program has begun.
                let is_plain = |argument: &Argument| !argument.text.starts_with('-');
                let ends_option =
                    |argument: &Argument| is_plain(argument) || argument.text.contains('=');
                let mut pairs = arguments[at..].windows(2);
                let program = pairs.position(|pair| ends_option(&pair[0]) && is_plain(&pair[1]));
                arguments = program.map_or(&[], |program| &arguments[at + program + 1..]);
            }
            if arguments.first().is_some_and(|program| !program.text.starts_with('-')) {
                let long = arguments.iter().filter(|argument| argument.text.starts_with("--"));
                let names = long.filter_map(|argument| placeholder::split_option(&argument.text));
                self.foreign.extend(names.map(|(name, _)| name.to_owned()));
            }
        }
    }
}

/// Finds the examples in the inline code of a text. `page` is read only if an option is in doubt.
pub(super) fn find(
    sentences: InlineText<'_>,
    page: &impl Deref<Target = PageCode>,
    vocabulary: &Vocabulary,
    found: &mut BlockExamples,
) {
    let topic = LazyCell::new(|| SentenceTopic::of(sentences));
    for TextPiece { text, span, is_code, .. } in sentences.pieces() {
        let has_option = || text.split(' ').skip(1).any(command_line::starts_option);
        let is_command = || {
            mentions_scheduler(text) && has_option() || wrappers::may_be_called_in(text, vocabulary)
        };
        if !is_code || !(text.starts_with("--") || is_command()) {
            continue;
        }
        if script_line::is_foreign(text) {
            found.unjudged.push(Gap::OtherScheduler.at(span.clone()));
            continue;
        }
        let masked = MaskedCode::of_inline(text, span);
        let mut add = |mut job: JobExample| {
            job.submission.reading = Reading::Mention;
            leave_figures_open(&mut job.submission.words);
            if !job.submission.words.is_empty() {
                found.jobs.push(job);
            }
        };
        let mention = |words: Vec<Word>| {
            let (form, reading) = (Form::CommandLine, Reading::Mention);
            JobExample::of(Submission::new(Command::Sbatch, form, reading, words, span.clone()))
        };
        if script_line::LineKind::of(text) == script_line::LineKind::Directive {
            let options = MARKER.len()..text.len();
            let words = script_line::read(&masked, options, true, Remarks::Free, vocabulary).words;
            add(mention(words));
            continue;
        }
        let invocations = shell::parse(&masked.text).invocations;
        for line in command_line::all(&invocations, &masked.text) {
            if let Some(mut job) = command_line::read(&line, &masked, vocabulary) {
                if job.wrapper.is_none() {
                    job.submission.span = span.clone();
                }
                add(job);
            } else if text.starts_with("--") {
                let words = command_line::words(&line.arguments, &masked, vocabulary);
                let is_slurms = |name: &str| is_slurms(name, *topic, page);
                add(mention(options(words, &is_slurms)));
            } else {
                found.unjudged.extend(command_line::skip(&line.arguments, &masked, vocabulary));
            }
        }
    }
}

/// Lists of options describe figures in any words: `--mem=megabytes`.
fn leave_figures_open(words: &mut [Word]) {
    let mut awaits_figure = false;
    for word in words {
        let (takes_figure, start) = match placeholder::split_option(&word.text) {
            Some((name, start)) => (is_among(name, NUMERIC) || name.contains("-per-"), start),
            None => (awaits_figure, 0),
        };
        awaits_figure = takes_figure && start == word.text.len();
        if takes_figure && word.text[start..].starts_with(char::is_alphabetic) {
            word.unknown_from = Some(start);
        }
    }
}

/// What the sentences around an option are about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SentenceTopic {
    /// They name Slurm or one of its commands.
    Jobs,
    /// They speak of jobs or of what jobs ask for.
    Resources,
    OtherCommands,
    Unclear,
}

impl SentenceTopic {
    fn of(sentences: InlineText<'_>) -> Self {
        let text = sentences.plain().to_lowercase();
        let pieces = sentences.pieces().into_iter();
        let prose = pieces.filter(|piece| !piece.is_code && piece.style == TextStyle::Plain);
        let prose: String = prose.map(|piece| piece.text.to_lowercase()).collect();
        let resources = ["job", "queue", "partition", "node", "request", "wall"];
        if OTHER_SLURM_COMMANDS.iter().any(|name| text.contains(name)) {
            Self::OtherCommands
        } else if mentions_slurm(&text) || text.contains("slurm") {
            Self::Jobs
        } else if resources.iter().any(|word| prose.contains(word)) {
            Self::Resources
        } else {
            Self::Unclear
        }
    }
}

/// Slurm's options among `words`, with their values.
fn options(words: Vec<Word>, is_slurms: &dyn Fn(&str) -> bool) -> Vec<Word> {
    let is_one_option = matches!(&words[..], [option, value]
        if !option.text.contains('=') && !value.text.starts_with('-'));
    let is_kept = |word: &Word| {
        let option = placeholder::split_option(&word.text);
        word.text.starts_with("--") && option.is_some_and(|(name, _)| is_slurms(name))
    };
    if is_one_option && is_kept(&words[0]) {
        return words;
    }
    // In a formula or a list, a word after an option need not be its value.
    let (valued, bare): (Vec<_>, Vec<_>) =
        words.into_iter().filter(is_kept).partition(|word| word.text.contains('='));
    let near_miss = bare.into_iter().find(|word| !is_option(&word.text[2..]));
    valued.into_iter().chain(near_miss).collect()
}

/// Whether `--name` is meant as an option of Slurm, rightly spelt or not.
fn is_slurms(name: &str, topic: SentenceTopic, page: &impl Deref<Target = PageCode>) -> bool {
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if !is_name || topic == SentenceTopic::OtherCommands {
        return false;
    }
    let is_about_jobs = || topic == SentenceTopic::Jobs || page.has_jobs;
    let is_distinctive = |name: &str| name.contains("-per-") || is_among(name, DISTINCTIVE);
    if is_option(name) {
        // Tools that run on Slurm have a `--profile` or a `--network` of their own.
        let sizes_a_job =
            is_among(name, NUMERIC) || is_among(name, &[Opt::Constraint, Opt::Dependency]);
        let is_likely = is_distinctive(name)
            || is_among(name, TYPICAL)
            || sizes_a_job && (topic == SentenceTopic::Resources || is_about_jobs());
        return is_likely && !page.foreign.contains(name);
    }
    let Some((slips, meant)) = near_miss(name) else { return false };
    // Other programs have `--job_name` and `--partitions`, but none has `--partiton`.
    let is_variant = name.contains('_') || name.starts_with(meant) || meant.starts_with(name);
    let is_likely = if is_distinctive(meant) && !name.contains('_') {
        slips == 1 || is_about_jobs()
    } else if is_variant {
        topic == SentenceTopic::Jobs || is_distinctive(meant) && is_about_jobs()
    } else {
        meant.len() > SHORTEST_NEAR_MISS + 1 || is_about_jobs()
    };
    is_likely && !page.foreign.contains(name)
}

/// The option that is one slip away, or two for a long one, and the number of slips.
fn near_miss(name: &str) -> Option<(usize, &'static str)> {
    let name = name.replace('_', "-");
    let is_long_enough = |known: &&str| {
        known.len() >= SHORTEST_NEAR_MISS || is_among(known, DISTINCTIVE) && known.len() > 4
    };
    let tolerance = |known: &str| if known.contains("-per-") { 2 } else { 1 };
    option_names()
        .filter(is_long_enough)
        .filter(|known| known.len().abs_diff(name.len()) <= tolerance(known))
        .map(|known| (strsim::osa_distance(&name, known), known))
        .filter(|&(distance, known)| distance <= tolerance(known))
        .min()
}
