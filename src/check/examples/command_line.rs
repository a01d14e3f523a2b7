//! `srun`, `salloc` and `sbatch` command lines, and the calls of a site's wrappers.

use base::diagnostic::Skip;
use base::shell::{Argument, Invocation};
use jobs::slurm::options::{Opt, needs_no_value, option_spelt};
use jobs::{Command, Form, Reading, Submission, Word};

use super::destination::Destination;
use super::gap::Gap;
use super::masked_code::MaskedCode;
use super::placeholder::{self, Vocabulary};
use super::program::{self, name_of};
use super::{JobExample, ssh, wrappers};
use crate::check::script_text;

/// The commands that submit a job to PBS, Grid Engine, LSF and others.
pub(super) const FOREIGN_COMMANDS: &[&str] =
    &["qsub", "qrsh", "qlogin", "bsub", "oarsub", "pjsub", "msub"];

/// `ssh` is followed through so many hosts.
const MOST_HOPS: usize = 3;

/// A command of a text, or one that `ssh` runs.
pub(super) struct CommandLine {
    /// Never empty.
    pub(super) arguments: Vec<Argument>,
    pub(super) host: Option<String>,
}

/// The commands of `text`, with those that `ssh` runs in place of `ssh`.
pub(super) fn all(invocations: &[Invocation], text: &str) -> Vec<CommandLine> {
    let local = |it: &Invocation| CommandLine { arguments: it.arguments.clone(), host: None };
    let follow = |line: CommandLine| match ssh::remote(&line.arguments, text) {
        None => vec![line],
        Some(ssh::Remote { host, commands }) => {
            let on_host = |arguments| CommandLine { arguments, host: Some(host.clone()) };
            commands.into_iter().map(on_host).collect()
        }
    };
    let lines = invocations.iter().map(local).collect();
    (0..MOST_HOPS).fold(lines, |lines: Vec<_>, _| lines.into_iter().flat_map(follow).collect())
}

/// Where a Slurm command stands among the arguments of a line.
pub(super) struct SlurmCommand {
    command: Command,
    pub(super) at: usize,
    /// Whether it is an argument of another program, such as a debugger, which may add to it.
    is_wrapped: bool,
}

pub(super) fn slurm_command(arguments: &[Argument]) -> Option<SlurmCommand> {
    let named = |at: usize| Command::named(name_of(&arguments[at]));
    let program = program::position(arguments)?;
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

/// The skip of a line that [`read`] makes nothing of, if it still submits a job.
pub(super) fn skip(
    arguments: &[Argument],
    masked: &MaskedCode,
    vocabulary: &Vocabulary,
) -> Option<Skip> {
    let (program, rest) = arguments[program::position(arguments)?..].split_first()?;
    let gap = if is_foreign(arguments) {
        Gap::OtherScheduler
    } else {
        wrappers::seems_called(name_of(program), rest, vocabulary).then_some(Gap::UnnamedWrapper)?
    };
    Some(gap.at(masked.span(program.range.clone())))
}

/// Whether a line is a Slurm command with options, even if no plain space comes between them.
pub(super) fn starts_with_slurm(arguments: &[Argument]) -> bool {
    let mut words = arguments.iter().flat_map(|argument| argument.text.split_whitespace());
    words.next().and_then(Command::named).is_some() && words.next().is_some_and(starts_option)
}

pub(super) fn starts_option(word: &str) -> bool {
    word.starts_with('-') || script_text::starts_with_dash(word)
}

/// The job of a line, if it runs a Slurm command or a wrapper and gives it an option.
/// It is a whole job only if it names its partition and leaves nothing open.
pub(super) fn read(
    CommandLine { arguments, host }: &CommandLine,
    masked: &MaskedCode,
    vocabulary: &Vocabulary,
) -> Option<JobExample> {
    let first = program::position(arguments)?;
    let wrapper = vocabulary.wrappers().find(|name| *name == name_of(&arguments[first]));
    let wrapper = wrapper.filter(|name| Command::named(name).is_none());
    let SlurmCommand { command, at, is_wrapped } = match wrapper {
        // Whichever command it runs, it most likely opens an allocation.
        Some(_) => SlurmCommand { command: Command::Salloc, at: first, is_wrapped: false },
        None => slurm_command(arguments)?,
    };
    let (required, has_optional) = without_optional(&arguments[at + 1..]);
    let mut words = words(&required, masked, vocabulary);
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
    let is_open =
        command == Command::Sbatch || pattern.is_some() || has_optional || has_gap(&words);
    let reading = if is_wrapped || gives(Opt::Jobid) || gives(Opt::HetGroup) {
        Reading::Step
    } else if !is_open && (wrapper.is_some() || names_partition_early(&words)) {
        Reading::Whole
    } else {
        Reading::Fragment
    };
    let span = masked.span(arguments[at].range.clone());
    Some(JobExample {
        wrapper: wrapper.map(str::to_owned),
        destination: host.clone().map(Destination::Host),
        ..JobExample::of(Submission::new(command, Form::CommandLine, reading, words, span))
    })
}

/// The arguments without the options that a synopsis puts in brackets, and whether it has any.
fn without_optional(arguments: &[Argument]) -> (Vec<Argument>, bool) {
    let mut required: Vec<Argument> = Vec::new();
    for argument in arguments {
        let is_value = required.last().is_some_and(|last| {
            let is_bare = placeholder::split_option(&last.text)
                .is_some_and(|(_, start)| start == last.text.len());
            is_bare && !needs_no_value(&last.text) && !argument.text.starts_with("[-")
        });
        if is_value || !placeholder::is_optional(&argument.text) {
            required.push(argument.clone());
        }
    }
    let has_optional = required.len() < arguments.len();
    (required, has_optional)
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
