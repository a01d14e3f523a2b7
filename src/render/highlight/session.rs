//! Sessions with an interpreter, whose prompts and output the copy button leaves out.

use std::sync::Arc;

use super::lines::{Class, Lines};

/// The prompt of a language, and that of a command's later lines.
fn prompts(language: &str) -> Option<(&'static str, &'static str)> {
    match language {
        "python" => Some((">>> ", "... ")),
        "julia" => Some(("julia> ", "       ")),
        "matlab" => Some((">> ", ">> ")),
        "r" => Some(("> ", "+ ")),
        _ => None,
    }
}

/// Whether a line without a prompt may have been typed: after a statement that is not complete, or
/// at a prompt of another kind.
fn is_doubtful(language: &str, line: &str, typed_before: Option<&str>) -> bool {
    const OPENING: &[&str] = &["for", "parfor", "while", "if", "function", "spmd"];
    const OTHER_PROMPTS: &[&str] = &["pkg> ", "shell> ", "help?> "];
    let is_open = |statement: &str| {
        let opens_block = matches!(language, "matlab" | "julia")
            && statement.split_whitespace().next().is_some_and(|word| OPENING.contains(&word))
            && !statement.contains("end");
        opens_block || statement.trim_end().ends_with([':', '(', '[', '{', ',', '\\', '.'])
    };
    typed_before.is_some_and(is_open) || OTHER_PROMPTS.iter().any(|prompt| line.contains(prompt))
}

/// `None` unless `code` is surely a session. `commands` highlights what was typed, all at once.
pub fn highlight(
    language: &str,
    code: &str,
    commands: impl FnOnce(&str) -> Arc<[String]>,
) -> Option<Arc<[String]>> {
    let (first, later) = prompts(language).filter(|(first, _)| code.starts_with(first))?;
    let mut in_command = false;
    let mut typed = String::new();
    let mut marks = Lines::default();
    let mut is_typed = Vec::new();
    for line in code.split_terminator('\n') {
        let starts = |prompt: &str| line.starts_with(prompt) || line == prompt.trim_end();
        let prompt =
            [Some(first), in_command.then_some(later)].into_iter().flatten().find(|p| starts(p));
        let typed_before = if in_command { typed.lines().next_back() } else { None };
        if prompt.is_none() && is_doubtful(language, line, typed_before) {
            return None;
        }
        in_command = prompt.is_some();
        is_typed.push(in_command);
        match prompt {
            Some(prompt) => {
                let (prompt, command) = line.split_at(prompt.len().min(line.len()));
                marks.push(Class::PROMPT, prompt);
                typed.extend([command, "\n"]);
            }
            None => marks.push(Class::OUTPUT, line),
        }
        marks.push(Class::PLAIN, "\n");
    }
    if typed.trim().is_empty() {
        return None;
    }
    let mut lines = marks.finish();
    let with_command = lines.iter_mut().zip(is_typed).filter(|(_, is_typed)| *is_typed);
    for ((line, _), command) in with_command.zip(commands(&typed).iter()) {
        line.push_str(command);
    }
    Some(lines.into())
}
