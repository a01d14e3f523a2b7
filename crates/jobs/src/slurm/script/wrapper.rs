//! Turns the call of a site's own wrapper into the command of Slurm that it runs.

use base::shell;
use base::source::Span;
use spec::Wrapper;

use super::arguments::{self, GivenOption};
use crate::slurm::options::{
    Definition, Lookup, Opt, OptionTable, Reason, Requirement, Takes, is_option, parse_value,
};
use crate::slurm::version::SlurmDialect;
use crate::submission::{Command, Form, Reading, Submission, Word};

/// Options that set the same thing, so that a caller who gives one overrides them all.
const RIVALS: &[&[Opt]] = &[
    &[Opt::Mem, Opt::MemPerCpu, Opt::MemPerGpu],
    &[Opt::CpusPerTask, Opt::CpusPerGpu],
    &[Opt::Gpus, Opt::GpusPerNode, Opt::GpusPerTask],
];
/// A wrapper may well have a shorter name of its own that is one letter from Slurm's: `--gpu`.
const SHORTEST_SLIP: usize = 7;

/// What the call of a wrapper comes to.
pub struct WrapperCall {
    /// The options that the wrapper adds are placed at its name.
    pub submission: Submission,
    /// The first option that seems to be the wrapper's own, and whose effect is not known.
    pub own_option: Option<Span>,
}

impl WrapperCall {
    /// `typed` holds the words after the wrapper's name, and is placed at that name. Its command
    /// is not read. `None` if the wrapper runs no command of Slurm.
    pub fn new(wrapper: &Wrapper, typed: &Submission, dialect: &SlurmDialect) -> Option<Self> {
        let definition = definition(wrapper, &typed.span)?;
        let command = definition.command;
        let mut caller = CallerOptions {
            wrapper,
            table: OptionTable { command: Some(command), dialect },
            rest: &typed.words,
            call: Self {
                submission: Submission { command, words: Vec::new(), ..typed.clone() },
                own_option: None,
            },
        };
        caller.translate();
        let Self { mut submission, own_option } = caller.call;
        submission.spellings.push((command.name().to_owned(), typed.span.text().to_owned()));

        let given: Vec<Opt> = options(&submission, dialect).map(|given| given.option).collect();
        let added = options(&definition, dialect).filter(|own| !is_overridden(own.option, &given));
        let added: Vec<GivenOption> = added.collect();
        let names_partition =
            given.contains(&Opt::Partition) || added.iter().any(|own| own.option == Opt::Partition);
        // An option that is not known may change what the wrapper adds, even the partition.
        if own_option.is_none() {
            submission.words.splice(..0, added.into_iter().map(spelt_out));
        }
        let is_whole = names_partition && own_option.is_none() && command != Command::Sbatch;
        submission.reading = match typed.reading {
            Reading::Mention => Reading::Mention,
            Reading::Step if command == Command::Srun && !names_partition => Reading::Step,
            Reading::Whole | Reading::Literal if is_whole => Reading::Whole,
            _ => Reading::Fragment,
        };
        Some(Self { submission, own_option })
    }
}

/// The command line that the spec gives for a wrapper, with every word placed `at` its call.
fn definition(wrapper: &Wrapper, at: &Span) -> Option<Submission> {
    let invocation = shell::parse(&wrapper.command).invocations.into_iter().next()?;
    let mut arguments = invocation.arguments.into_iter();
    let command = Command::named(arguments.next()?.text.rsplit('/').next()?)?;
    let words = arguments.map(|argument| {
        let unknown_from = argument.expands_from.or(argument.text.find('<'));
        Word { text: argument.text, span: at.clone(), unknown_from }
    });
    Some(Submission::new(
        command,
        Form::CommandLine,
        Reading::Fragment,
        words.collect(),
        at.clone(),
    ))
}

fn options(line: &Submission, dialect: &SlurmDialect) -> impl Iterator<Item = GivenOption> + use<> {
    let components = arguments::read(line, dialect, &mut Vec::new());
    components.into_iter().take(1).flat_map(|component| component.arguments)
}

fn is_overridden(option: Opt, given: &[Opt]) -> bool {
    let rivals = RIVALS.iter().find(|rivals| rivals.contains(&option));
    given.iter().any(|own| *own == option || rivals.is_some_and(|rivals| rivals.contains(own)))
}

/// An option as one word, `--name=value`.
fn spelt_out(GivenOption { option, span, value, .. }: GivenOption) -> Word {
    let Some(value) = value else { return Word::known(option.long(), span) };
    let unknown_from = value.unknown_from.map(|at| option.long().len() + 1 + at);
    Word { text: format!("{}={}", option.long(), value.text), span, unknown_from }
}

/// Rewrites the caller's words, one option at a time, as Slurm's command receives them.
struct CallerOptions<'a> {
    wrapper: &'a Wrapper,
    table: OptionTable<'a>,
    rest: &'a [Word],
    call: WrapperCall,
}

impl CallerOptions<'_> {
    fn translate(&mut self) {
        while let Some(word) = self.rest.split_off_first() {
            let Some((name, attached)) = self.split(word) else {
                // Here starts the program, or a placeholder for further options.
                let words = &mut self.call.submission.words;
                return words.extend(std::iter::once(word).chain(self.rest).cloned());
            };
            match self.wrapper.options.get(name) {
                Some(meant) => self.renamed(word, name, attached, meant),
                None => self.passed_through(word, name, attached),
            }
        }
    }

    /// The name of an option with its dashes, and the value in the same word.
    fn split<'w>(&self, word: &'w Word) -> Option<(&'w str, Option<Word>)> {
        let whole = word.text.split('=').next()?;
        let (name, start) = if whole.starts_with("--") || self.wrapper.options.contains_key(whole) {
            (whole, whole.len() + 1)
        } else {
            (word.text.get(..2).filter(|name| name.starts_with('-'))?, 2)
        };
        let is_known = name != "--" && word.unknown_from.is_none_or(|at| at >= name.len());
        is_known.then(|| (name, (name.len() < word.text.len()).then(|| word.tail(start))))
    }

    /// Takes the next word, unless it is an option.
    fn next_value(&mut self) -> Option<Word> {
        let is_value = !self.rest.first()?.text.starts_with('-');
        if is_value { self.rest.split_off_first().cloned() } else { None }
    }

    /// An option that the spec maps to `meant`, which may hold a value or the start of one.
    fn renamed(&mut self, word: &Word, name: &str, attached: Option<Word>, meant: &str) {
        let meant = Requirement::parse(meant, self.table.dialect);
        let Lookup::Found(definition) = meant.lookup else { return self.own(word, attached) };
        let option = definition.option;
        self.call.submission.spellings.push((option.long().to_owned(), name.to_owned()));
        let value = if meant.value.is_empty() && definition.takes() != Takes::Required {
            attached
        } else if meant.value.is_empty() || meant.value.ends_with(':') {
            let Some(value) = attached.or_else(|| self.next_value()) else {
                // The wrapper may have a default for it.
                return self.own(word, None);
            };
            Some(value.with_text(format!("{}{}", meant.value, value.text)))
        } else {
            Some(Word::known(meant.value, word.span.clone()))
        };
        let words = &mut self.call.submission.words;
        match value {
            // As a word of its own, the value keeps its place.
            Some(value) if definition.takes() == Takes::Required => {
                words.extend([Word::known(option.long(), word.span.clone()), value]);
            }
            value => {
                let span = word.span.clone();
                words.push(spelt_out(GivenOption { option, span, value, origin: None }));
            }
        }
    }

    /// An option that the spec does not map. It is Slurm's only if it reads as one.
    fn passed_through(&mut self, word: &Word, name: &str, attached: Option<Word>) {
        let long = name.strip_prefix("--");
        let lookup = match long {
            Some(long) => self.table.long(long),
            None => self.table.short(name.chars().next_back().unwrap_or_default()),
        };
        let takes_next = match (lookup, long) {
            // Slurm would take `--cores` for the start of `--cores-per-socket`.
            (Lookup::Found(found), Some(long)) if is_option(long) => {
                found.takes() == Takes::Required
            }
            (Lookup::Found(found), None) if self.suits(found, attached.as_ref()) => {
                found.takes() == Takes::Required
            }
            (Lookup::Extra, _) => false,
            (Lookup::Missing(Reason::NearMiss(_)), Some(long)) if long.len() >= SHORTEST_SLIP => {
                true
            }
            _ => return self.own(word, attached),
        };
        let value = if takes_next && attached.is_none() { self.next_value() } else { None };
        self.call.submission.words.extend(std::iter::once(word.clone()).chain(value));
    }

    /// Whether a letter is given what Slurm's option of that letter takes. `-m 4G` is not.
    fn suits(&self, definition: &Definition, attached: Option<&Word>) -> bool {
        let OptionTable { command, dialect } = self.table;
        let is_valid = |value: &Word| {
            value.unknown_from.is_some()
                || parse_value(definition.option, &value.text, command, dialect).is_ok()
        };
        let next = self.rest.first().filter(|next| !next.text.starts_with('-'));
        match definition.takes() {
            Takes::Required => attached.or(next).is_some_and(is_valid),
            Takes::Optional => attached.is_none_or(is_valid),
            Takes::Nothing => attached.is_none(),
        }
    }

    /// Leaves out an option of the wrapper's own, and the word that may be its value.
    fn own(&mut self, word: &Word, attached: Option<Word>) {
        self.call.own_option.get_or_insert_with(|| word.span.clone());
        if attached.is_none() {
            self.next_value();
        }
    }
}
