//! A job as its author typed it.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::source::Span;

/// The command that submits a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Sbatch,
    Srun,
    Salloc,
}

impl Command {
    pub const ALL: [Self; 3] = [Self::Sbatch, Self::Srun, Self::Salloc];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|command| command.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Sbatch => "sbatch",
            Self::Srun => "srun",
            Self::Salloc => "salloc",
        }
    }
}

/// How much may be concluded from what is typed, and from what is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// A file that goes to Slurm as it is. Any option that the cluster lacks is an error.
    Literal,
    /// A whole job in a page: what it leaves out takes the cluster's default.
    Whole,
    /// Part of a job: what it leaves out may be anything, and repeated options are alternatives.
    Fragment,
    /// `srun` within an allocation that is not known, so only names and grammars are checked.
    Step,
    /// Options named in prose: they may belong to any of the commands, and may lack their values.
    Mention,
}

impl Reading {
    /// Whether an option that is absent is known not to be given.
    pub(crate) fn is_whole_job(self) -> bool {
        matches!(self, Self::Literal | Self::Whole)
    }
}

/// One argument, as the command receives it.
#[derive(Clone, Debug)]
pub struct Word {
    /// Without its quotes.
    pub text: String,
    pub span: Span,
    /// The offset in `text` of the first placeholder, or of a variable that a shell expands.
    pub unknown_from: Option<usize>,
}

impl Word {
    pub fn known(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span, unknown_from: None }
    }

    /// The word from a byte offset on.
    pub(crate) fn tail(&self, from: usize) -> Self {
        self.part(from..self.text.len())
    }

    /// Some bytes of the word. Its span narrows too, unless quotes have moved the offsets.
    pub(crate) fn part(&self, part: Range<usize>) -> Self {
        let (head, foot) = (&self.text[..part.start], &self.text[part.end..]);
        let range = self.span.range();
        let span = match self.span.text().strip_prefix(head).and_then(|t| t.strip_suffix(foot)) {
            Some(rest) if !rest.is_empty() => {
                self.span.source().span(range.start + head.len()..range.end - foot.len())
            }
            _ => self.span.clone(),
        };
        let unknown_from = self.unknown_from.filter(|&at| at < part.end || foot.is_empty());
        let unknown_from = unknown_from.map(|at| at.saturating_sub(part.start));
        Self { text: self.text[part].to_owned(), span, unknown_from }
    }

    /// A word with other text, which findings place where this one stands.
    pub(crate) fn with_text(&self, text: impl Into<String>) -> Self {
        let unknown_from = self.unknown_from.map(|_| 0);
        Self { text: text.into(), span: self.span.clone(), unknown_from }
    }

    /// Whether a later word stands on the same line.
    pub(crate) fn shares_line(&self, later: &Self) -> bool {
        let between = self.span.source().text.get(self.span.range().end..later.span.range().start);
        self.span.path() == later.span.path() && between.is_some_and(|text| !text.contains('\n'))
    }
}

/// Where the words of a submission stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `#SBATCH` lines, one after another. A word that is no option is an error.
    Directives,
    /// The words after the command's name. The first that is no option is the program.
    CommandLine,
}

/// The arguments of one job. `hetjob` in directives, and `:` on a command line, start a further
/// component.
#[derive(Clone, Debug)]
pub struct Submission {
    pub command: Command,
    pub form: Form,
    pub reading: Reading,
    pub words: Vec<Word>,
    /// The directives for other schedulers in the same script.
    pub other_directives: Vec<OtherDirective>,
    /// The names of Slurm's for which the author typed others, each with what was typed.
    pub spellings: Vec<(String, String)>,
    /// Where to report a fault that no single option causes.
    pub span: Span,
}

impl Submission {
    pub fn new(
        command: Command,
        form: Form,
        reading: Reading,
        words: Vec<Word>,
        span: Span,
    ) -> Self {
        Self {
            command,
            form,
            reading,
            words,
            other_directives: Vec::new(),
            spellings: Vec::new(),
            span,
        }
    }

    /// Makes findings name the options and the command as the author did.
    pub fn respell(&self, findings: &mut [Diagnostic]) {
        for Diagnostic { message, help, related, .. } in findings {
            let labels = related.iter_mut().map(|related| &mut related.message);
            for text in labels.chain(help).chain([message]) {
                for (slurms, typed) in &self.spellings {
                    *text = text
                        .replace(&format!("`{slurms}`"), &format!("`{typed}`"))
                        .replace(&format!("option of {slurms}"), &format!("option of {typed}"));
                }
            }
        }
    }

    /// The command whose options count. Prose may name those of any.
    pub(crate) fn known_command(&self) -> Option<Command> {
        (self.reading != Reading::Mention).then_some(self.command)
    }
}

/// A scheduler whose directives sbatch reads too. Of a script with both, it reads those of the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OtherScheduler {
    Lsf,
    Pbs,
}

impl OtherScheduler {
    /// The scheduler whose marker starts a line.
    pub fn of_line(text: &str) -> Option<Self> {
        [Self::Lsf, Self::Pbs].into_iter().find(|scheduler| text.starts_with(scheduler.marker()))
    }

    /// What to do about a line that sbatch reads against its author's will.
    pub(crate) fn advice(self) -> String {
        format!("remove the `{}` lines, or add `#SBATCH --ignore-pbs`", self.marker())
    }

    pub fn marker(self) -> &'static str {
        match self {
            Self::Lsf => "#BSUB",
            Self::Pbs => "#PBS",
        }
    }
}

/// One directive for another scheduler, with the words after its marker.
#[derive(Clone, Debug)]
pub struct OtherDirective {
    pub scheduler: OtherScheduler,
    pub words: Vec<Word>,
}
