//! Shell text as documentation shows it: scripts, batch scripts and terminal sessions.
//!
//! One lexer serves highlighting, and through it the copy button, and the check of job examples. It
//! cannot fail, and takes time in step with the text.

mod command;
mod lexer;
mod likeness;
mod prompt;
mod scan;
mod session;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use command::{Argument, Invocation, ParsedShell, parse};
pub use prompt::prompt;
pub use scan::{angle_placeholder, directive};

use crate::text::among;

/// What a block's label says that it holds. In both, a line without a prompt is output once there
/// has been a prompt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShellLabel {
    /// The lines before the first prompt are commands.
    #[default]
    Script,
    /// The lines before the first prompt are output.
    Console,
}

impl ShellLabel {
    /// `None` if the fence's language is not shell at all.
    pub fn of(language: &str) -> Option<Self> {
        #[rustfmt::skip]
        const SCRIPT: &[&str] = &[
            "bash", "sh", "shell", "zsh", "ksh", "csh", "tcsh", "dash", "shell-script",
            "shellscript", "slurm", "sbatch", "pbs", "lsf",
        ];
        #[rustfmt::skip]
        const CONSOLE: &[&str] = &[
            "console", "terminal", "shell-session", "shellsession", "sh-session", "bash-session",
            "shell-console",
        ];
        among(SCRIPT, language)
            .map(|_| Self::Script)
            .or(among(CONSOLE, language).map(|_| Self::Console))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Space,
    /// A line feed. No other token holds one.
    Newline,
    /// The backslash that ends a line, or that only blanks and a comment keep from doing so.
    Continuation,
    Comment,
    Shebang,
    /// `#SBATCH`, or the marker of another scheduler. Options, words and a comment follow it.
    Directive,
    /// With the spaces after it.
    Prompt,
    /// The `> ` before a later line of a command.
    SecondPrompt,
    /// A line that a command printed.
    Output,
    Keyword,
    /// The name of the program that a command runs.
    Command,
    /// `NAME=`.
    Assignment,
    /// `-n` or `--name=`.
    Option,
    Word,
    /// `<some words>`, for the reader to replace.
    Placeholder,
    /// A quotation mark.
    Quote,
    /// Text between quotation marks.
    String,
    /// A backslash and the character after it.
    Escape,
    /// `$NAME`, `${…}` or `$((…))`.
    Variable,
    /// `$(` or a backtick, before a command whose output is substituted.
    Open,
    /// What ends that command.
    Close,
    /// `|`, `&&`, `;`, a parenthesis and the like.
    Operator,
    /// `>`, `2>&`, `<<` and the like.
    Redirect,
    /// A line of a here-document, or the word that ends it.
    Heredoc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
    /// Whether it is in a line that a command printed. A printed script has tokens of all kinds.
    pub is_printed: bool,
}

/// The lines between `<<WORD` and `WORD`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heredoc {
    pub body: Range<usize>,
    /// Whether the shell replaces variables in the body, as it does unless the word is quoted.
    pub expands: bool,
}

/// Splits a text into tokens, which are not empty and cover all of it in order.
///
/// There are prompts among them only if the text is surely a session, so that it is safe to leave
/// out the prompts and all that was printed.
pub fn lex(text: &str, label: ShellLabel) -> Vec<Token> {
    let lexed = lexer::run(text, Some(label));
    if lexed.is_doubtful_session { lexer::run(text, None).tokens } else { lexed.tokens }
}

/// Like [`lex`], but with the best guess at prompts and output where they are not certain.
pub fn lex_by_guess(text: &str) -> Vec<Token> {
    lexer::run(text, Some(ShellLabel::Script)).tokens
}

/// Whether a text is surely a terminal session.
pub fn is_session(text: &str) -> bool {
    // The first test spares most texts the lexer.
    let first = text.lines().map(str::trim_start).find(|line| !line.is_empty());
    first.is_some_and(|line| line.starts_with(['$', '#']) || prompt(line).is_some())
        && lex(text, ShellLabel::Script).iter().any(|token| token.kind == Kind::Prompt)
}
