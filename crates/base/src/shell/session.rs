//! Tells the lines of a terminal session apart: what was typed, and what was printed.
//!
//! Much that looks like a session is none, and many a session leaves out some of its prompts. So
//! this makes its best guess at each line, and keeps note of whether it ever had to guess.

use super::ShellLabel;
use super::likeness::{self, Likeness, Prints};
use super::prompt::{is_ambiguous, prompt, second_prompt};
use super::scan::{self, is_blank, run_of};
use crate::text::first_line;

/// How many lines are searched for what follows a comment.
const LOOKAHEAD: usize = 24;

/// What a line starts with. Lengths count from the start of the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opening {
    Prompt(usize),
    SecondPrompt(usize),
    /// Shell text without a prompt.
    Code,
    Output,
}

/// Why the command of the line before is not complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unfinished {
    Backslash,
    /// It ends in a pipe or `&&`.
    Operator,
    /// A quotation, a substitution, a loop or the like is open.
    Nesting,
}

/// What the last line that was not blank held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum LastLine {
    #[default]
    Nothing,
    Command,
    Comment,
    /// A command that lacks its prompt.
    Unprompted,
    Output,
    /// A line of a script, which a command has printed if there was a prompt.
    Script,
}

/// What is known of a session from the lines that have been read.
#[derive(Default)]
pub(super) struct Session<'a> {
    label: ShellLabel,
    /// Whether the text is labelled as a session, but has none of the usual prompts.
    lacks_prompts: bool,
    /// The first prompt, with its indentation.
    first: Option<&'a str>,
    last: LastLine,
    follows_blank: bool,
    /// What the last command prints.
    prints: Prints,
    /// Whether the later lines of the last command have prompts, once one has been seen.
    has_second_prompts: Option<bool>,
    /// Of all that follows a prompt, what is most like a command.
    best_command: Option<Likeness>,
    has_output: bool,
    has_unprompted: bool,
    is_in_doubt: bool,
}

impl<'a> Session<'a> {
    pub(super) fn new(text: &str, label: ShellLabel) -> Self {
        let lacks_prompts =
            label == ShellLabel::Console && text.lines().all(|line| prompt(line).is_none());
        Self { label, lacks_prompts, ..Self::default() }
    }

    pub(super) fn has_prompts(&self) -> bool {
        self.first.is_some()
    }

    /// Whether the present line is typed at a prompt, and no part of a script.
    pub(super) fn is_interactive(&self) -> bool {
        self.has_prompts() && self.last != LastLine::Script
    }

    /// Whether the present line belongs to a script that a command has printed.
    pub(super) fn is_printing(&self) -> bool {
        self.has_prompts() && self.last == LastLine::Script
    }

    /// Whether the text so far is a session in which every line's part is certain.
    pub(super) fn is_sure(&self) -> bool {
        let needs_proof = self.first.is_some_and(is_ambiguous) && self.label == ShellLabel::Script;
        let least = if needs_proof { Likeness::Sure } else { Likeness::No };
        let is_mixed = self.has_unprompted && self.has_output;
        self.best_command >= Some(least) && !self.is_in_doubt && !is_mixed
    }

    pub(super) fn doubt(&mut self) {
        self.is_in_doubt = true;
    }

    /// Notes that a command was never finished, so that it may have swallowed output.
    pub(super) fn abandon(&mut self) {
        self.is_in_doubt |= self.is_interactive() && self.has_second_prompts == Some(false);
    }

    /// Reads the start of the first line of `rest`.
    pub(super) fn open(&mut self, rest: &'a str, unfinished: Option<Unfinished>) -> Opening {
        let line = first_line(rest);
        let opening = match unfinished {
            Some(reason) => self.go_on(line, reason),
            None => self.start(line, rest),
        };
        self.follows_blank = line.trim().is_empty();
        self.has_output |= opening == Opening::Output && !self.follows_blank;
        opening
    }

    fn go_on(&mut self, line: &'a str, reason: Unfinished) -> Opening {
        let first = match self.first {
            Some(first) if self.is_interactive() => first,
            _ => return Opening::Code,
        };
        let indent = run_of(line, is_blank);
        if indent <= run_of(first, is_blank) + 1 {
            let second = second_prompt(&line[indent..]);
            if let Some(length) = second
                && self.has_second_prompts != Some(false)
            {
                let is_first = self.has_second_prompts.replace(true).is_none();
                let could_redirect = reason == Unfinished::Backslash && length <= 2;
                self.is_in_doubt |= is_first && could_redirect && is_file(&line[indent + length..]);
                return Opening::SecondPrompt(indent + length);
            }
            if second.is_none()
                && let Some(length) = self.prompt_of(line)
            {
                if reason == Unfinished::Nesting {
                    self.abandon();
                }
                return self.prompted(line, length);
            }
        }
        self.has_second_prompts.get_or_insert(false);
        Opening::Code
    }

    fn start(&mut self, line: &'a str, rest: &str) -> Opening {
        let text = line.trim_start();
        if let Some(length) = self.prompt_of(line) {
            return self.prompted(line, length);
        }
        if scan::is_marker(text) {
            // Unless a command shows it, the script is what the reader is to copy.
            self.is_in_doubt |= self.last != LastLine::Script && self.prints != Prints::File;
            self.has_output |= self.has_prompts();
            self.last = LastLine::Script;
            return Opening::Code;
        }
        let is_script = self.label == ShellLabel::Script && !self.has_prompts();
        if self.last == LastLine::Script || is_script && text.is_empty() {
            return Opening::Code;
        }
        if text.is_empty() {
            return Opening::Output;
        }
        let (last, opening) = if text.starts_with('#') && self.is_comment(rest) {
            (LastLine::Comment, Opening::Code)
        } else if is_script {
            self.is_in_doubt = self.is_in_doubt || likeness::of(text) != Likeness::Sure;
            (LastLine::Unprompted, Opening::Code)
        } else if self.is_unprompted_command(line) {
            (LastLine::Unprompted, Opening::Code)
        } else {
            (LastLine::Output, Opening::Output)
        };
        self.last = last;
        self.has_unprompted |= last == LastLine::Unprompted;
        opening
    }

    /// The length of the prompt that starts a line, with its indentation.
    fn prompt_of(&self, line: &str) -> Option<usize> {
        let indent = run_of(line, is_blank);
        let text = &line[indent..];
        let length = prompt(text).or_else(|| self.unusual_prompt(text))?;
        let typed = text[..length].trim_end();
        let is_like_first = |first: &str| first.trim_end() == &line[..indent + typed.len()];
        let may_be_first = matches!(self.last, LastLine::Nothing | LastLine::Comment);
        let is_root = typed == "#" && self.label == ShellLabel::Console;
        (!is_ambiguous(typed) || is_root || self.first.map_or(may_be_first, is_like_first))
            .then_some(indent + length)
    }

    /// `$srun` and root's `# apt`, which are prompts only because of the command that follows.
    fn unusual_prompt(&self, text: &str) -> Option<usize> {
        let is_at_top = self.last == LastLine::Nothing;
        let is_console = self.label == ShellLabel::Console;
        let first = self.first.map(str::trim);
        if let Some(command) = text.strip_prefix('$') {
            let is_in_place = first == Some("$") && self.last != LastLine::Script
                || first.is_none() && matches!(self.last, LastLine::Nothing | LastLine::Comment);
            let is_program = command.starts_with(|c: char| c.is_ascii_lowercase())
                && likeness::of(command) >= Likeness::Maybe
                && (is_console || self.first.is_some_and(|first| first.ends_with('$')));
            let is_command = likeness::is_known(command) || command.starts_with("./") || is_program;
            return (is_in_place && is_command).then_some(1);
        }
        let command = text.strip_prefix("# ")?;
        // Where others have `$`, a line such as `# unset PATH` is a comment.
        let all_are_roots = first == Some("#") || is_at_top && self.lacks_prompts;
        let is_in_place = likeness::is_root_command(command) && (is_at_top || is_console)
            || all_are_roots && likeness::is_known(command);
        (is_in_place && self.last != LastLine::Script && likeness::of(command) == Likeness::Sure)
            .then_some(2)
    }

    fn prompted(&mut self, line: &'a str, length: usize) -> Opening {
        let (prompt, command) = line.split_at(length);
        self.first.get_or_insert(prompt);
        (self.last, self.has_second_prompts) = (LastLine::Command, None);
        self.prints = likeness::prints(command);
        if !command.trim().is_empty() && !command.starts_with('#') {
            let likeness = likeness::of(command);
            self.best_command = self.best_command.max(Some(likeness));
            self.is_in_doubt |= is_ambiguous(prompt) && likeness == Likeness::No;
        }
        Opening::Prompt(length)
    }

    /// Whether the author wrote the `#` line that starts `rest`. Programs print such lines too.
    fn is_comment(&self, rest: &str) -> bool {
        if !self.has_prompts() || self.last == LastLine::Comment {
            return true;
        }
        let is_silent = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
        let next = rest.lines().take(LOOKAHEAD).find(|line| !is_silent(line));
        let leads_to_prompt = next.is_some_and(|next| self.prompt_of(next).is_some());
        match next {
            _ if self.prints == Prints::File => leads_to_prompt && self.follows_blank,
            Some(next) => leads_to_prompt || likeness::of(next) >= Likeness::Maybe,
            None => self.last != LastLine::Output,
        }
    }

    /// Whether a line without a prompt was typed all the same.
    fn is_unprompted_command(&mut self, line: &str) -> bool {
        let indent = self.first.map_or(0, |first| run_of(first, is_blank));
        let is_indented = run_of(line, is_blank) > indent;
        let likeness = if is_indented { Likeness::No } else { likeness::of(line) };
        let expects_command = match self.last {
            LastLine::Comment | LastLine::Unprompted => true,
            LastLine::Command => self.prints == Prints::Nothing,
            _ => false,
        };
        // Programs print `NAME=value` too.
        let could_be_printed =
            self.prints != Prints::Nothing && !line.trim().contains(' ') && line.contains('=');
        if expects_command && likeness == Likeness::Sure && self.has_prompts() && !could_be_printed
        {
            self.prints = likeness::prints(line);
            return true;
        }
        let stands_apart = self.last != LastLine::Output || self.follows_blank;
        let could_be_typed = match self.prints {
            Prints::File => false,
            Prints::Dialogue => true,
            _ if expects_command => likeness >= Likeness::Maybe,
            _ if self.follows_blank => likeness == Likeness::Sure && likeness::is_known(line),
            _ if !stands_apart || likeness != Likeness::Sure => false,
            Prints::Programs => likeness::is_job_command(line),
            _ => likeness::is_known(line) && !line.contains("   "),
        };
        // Then the prompts are the comments of another language, or of a script.
        let is_source = self.first.is_some_and(is_ambiguous)
            && (likeness::is_statement(line) || likeness == Likeness::Sure && stands_apart);
        let lacks_backslash = self.last == LastLine::Command
            && self.prints != Prints::File
            && likeness::is_option(line);
        self.is_in_doubt |= could_be_typed || is_source || lacks_backslash;
        false
    }
}

/// Whether a text is only a name such as `run.log`, to which `>` could send a command's output.
fn is_file(text: &str) -> bool {
    let name = text.trim().trim_end_matches(['&', ' ']).trim_end_matches("2>&1").trim_end();
    !name.contains(' ') && !name.starts_with('-') && !name.starts_with("./") && name.contains('.')
}
