//! `srun`, `salloc` and `sbatch` command lines.

use base::diagnostic::Skip;
use base::shell::Argument;
use jobs::slurm::options::{Opt, option_spelt};
use jobs::{Command, Form, Reading, Submission, Word};

use super::gap::Gap;
use super::masked_code::MaskedCode;
use super::placeholder::{self, Vocabulary};
use crate::check::script_text;

/// Programs that only run the command after them, and the dash of a YAML list.
const WRAPPERS: &[&str] = &["command", "env", "eval", "exec", "nohup", "time", "-"];

/// The commands that submit a job to PBS, Grid Engine, LSF and others.
pub(super) const FOREIGN_COMMANDS: &[&str] =
    &["qsub", "qrsh", "qlogin", "bsub", "oarsub", "pjsub", "msub"];

/// Where a Slurm command stands among the arguments of a line.
pub(super) struct SlurmCommand {
    command: Command,
    pub(super) at: usize,
    /// Whether it is an argument of another program, such as a debugger, which may add to it.
    is_wrapped: bool,
}

pub(super) fn slurm_command(arguments: &[Argument]) -> Option<SlurmCommand> {
    // A notebook runs `!srun`.
    let named = |at: usize| Command::named(arguments[at].text.rsplit(['/', '!']).next()?);
    let is_wrapper = |text: &str| WRAPPERS.contains(&text) || text.contains('=');
    let program = arguments.iter().position(|argument| !is_wrapper(&argument.text))?;
    // In `tool -l srun -np 2` and in "give srun --ntasks a number", `srun` runs nothing.
    let has_own_options = |at: usize| match &arguments[at + 1..] {
        [first, rest @ ..] if first.text.starts_with("--") => {
            first.text.contains('=') || rest.first().is_some_and(|next| next.text.starts_with('-'))
        }
        _ => false,
    };
    (program..arguments.len()).find_map(|at| {
        let is_wrapped = at > program;
        let command = named(at)?;
        (!is_wrapped || has_own_options(at)).then_some(SlurmCommand { command, at, is_wrapped })
    })
}

/// Whether a line gives options to the submit command of another scheduler.
fn is_foreign(arguments: &[Argument]) -> bool {
    matches!(arguments, [program, first, ..]
        if FOREIGN_COMMANDS.contains(&&*program.text) && first.text.starts_with('-'))
}

/// The skip of a line that submits a job which cannot be judged.
pub(super) fn skip(arguments: &[Argument], masked: &MaskedCode) -> Option<Skip> {
    is_foreign(arguments).then(|| Gap::OtherScheduler.at(masked.span(arguments[0].range.clone())))
}

/// Whether a line is a Slurm command with options, even if no plain space comes between them.
pub(super) fn starts_with_slurm(arguments: &[Argument]) -> bool {
    let mut words = arguments.iter().flat_map(|argument| argument.text.split_whitespace());
    words.next().and_then(Command::named).is_some() && words.next().is_some_and(starts_option)
}

pub(super) fn starts_option(word: &str) -> bool {
    word.starts_with('-') || script_text::starts_with_dash(word)
}

/// The submission that `arguments` make, if they run a Slurm command and give it an option.
/// It is a whole job only if it names its partition and leaves nothing open.
pub(super) fn read(
    arguments: &[Argument],
    masked: &MaskedCode,
    vocabulary: &Vocabulary,
) -> Option<Submission> {
    let SlurmCommand { command, at, is_wrapped } = slurm_command(arguments)?;
    let mut words = words(&arguments[at + 1..], masked, vocabulary);
    let is_pattern = |word: &Word| word.text.starts_with('-') && placeholder::is_pattern(word);
    let pattern = words.iter().position(is_pattern);
    words.truncate(pattern.unwrap_or(words.len()));
    if !starts_option(&words.first()?.text) {
        return None;
    }
    let gives = |option: Opt| {
        let mut options = words.iter().filter_map(|word| placeholder::split_option(&word.text));
        options.any(|(name, _)| option_spelt(name) == Some(option))
    };
    // The script of `sbatch` may hold any further option.
    let is_open = command == Command::Sbatch || pattern.is_some() || has_gap(&words);
    let reading = if is_wrapped || gives(Opt::Jobid) || gives(Opt::HetGroup) {
        Reading::Step
    } else if !is_open && names_partition_early(&words) {
        Reading::Whole
    } else {
        Reading::Fragment
    };
    let span = masked.span(arguments[at].range.clone());
    Some(Submission::new(command, Form::CommandLine, reading, words, span))
}

pub(super) fn words(
    arguments: &[Argument],
    masked: &MaskedCode,
    vocabulary: &Vocabulary,
) -> Vec<Word> {
    let word = |argument: &Argument| Word {
        text: argument.text.clone(),
        span: masked.span(argument.range.clone()),
        unknown_from: argument.expands_from,
    };
    let mut words: Vec<Word> = arguments.iter().map(word).collect();
    vocabulary.mark(&mut words);
    words
}

/// Whether a word could stand for further options: `...`, `$FLAGS`.
fn has_gap(words: &[Word]) -> bool {
    words.windows(2).any(|pair| {
        let follows_value = !pair[0].text.starts_with('-') || pair[0].text.contains('=');
        let is_open = pair[1].unknown_from == Some(0) || pair[1].text.trim().is_empty();
        is_open && (follows_value || pair[1].text.starts_with(['.', '…']))
    })
}

/// Whether a `-p` comes before the program, which may have a `-p` of its own.
fn names_partition_early(words: &[Word]) -> bool {
    let mut awaits_value = false;
    for word in words {
        match placeholder::split_option(&word.text) {
            Some((name, _)) if option_spelt(name) == Some(Opt::Partition) => return true,
            Some((_, start)) => awaits_value = start == word.text.len(),
            None if std::mem::take(&mut awaits_value) => {}
            None => break,
        }
    }
    false
}
