//! The program that a line runs.

use base::shell::Argument;

/// Programs that only run the command after them, and the dash of a YAML list.
const PREFIXES: &[&str] = &["command", "env", "eval", "exec", "nohup", "time", "-"];

/// Where the program stands among the arguments of a line.
pub(super) fn position(arguments: &[Argument]) -> Option<usize> {
    let is_prefix = |text: &str| PREFIXES.contains(&text) || text.contains('=');
    arguments.iter().position(|argument| !is_prefix(&argument.text))
}

/// A program's name without its folder, or the `!` with which a notebook runs it.
pub(super) fn name_of(program: &Argument) -> &str {
    program.text.rsplit(['/', '!']).next().unwrap_or_default()
}
