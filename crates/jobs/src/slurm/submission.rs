//! A job as its author typed it.

use std::ops::Range;

use base::source::Span;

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
    pub(super) fn tail(&self, from: usize) -> Self {
        self.part(from..self.text.len())
    }

    /// Some bytes of the word. Its span narrows too, unless quotes have moved the offsets.
    pub(super) fn part(&self, part: Range<usize>) -> Self {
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

    /// What the word is turned into, in its place.
    pub(super) fn with_text(&self, text: impl Into<String>) -> Self {
        let unknown_from = self.unknown_from.map(|_| 0);
        Self { text: text.into(), span: self.span.clone(), unknown_from }
    }

    /// Whether a later word stands on the same line.
    pub(super) fn shares_line(&self, later: &Self) -> bool {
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
    /// Where to report a fault that no single option causes.
    pub span: Span,
}
