//! First lines that are meant as `#!/bin/bash`, and are not.

use base::diagnostic::{Diagnostic, Fix, Safety};
use base::source::Span;
use jobs::rules::INVALID_SCRIPT;

const BASH: &str = "/bin/bash";

/// What stands before the interpreter, and the interpreter with its arguments.
fn split(line: &str) -> Option<(&str, &str)> {
    let path = line.trim_start_matches(['#', '!', '\\', '＃', '！', '1', ' ']);
    let path = path.strip_prefix("$!").unwrap_or(path);
    let mut words = path.split_whitespace();
    let program = words.next()?;
    let is_interpreter = ["/bin/", "/usr/", "bin/", "usr/"].iter().any(|s| program.starts_with(s))
        && program.contains("bin/")
        && ["sh", "env"].iter().any(|ending| program.ends_with(ending))
        && !program.contains('.');
    let mut arguments = words.skip(usize::from(program.ends_with("env")));
    let sign = line[..line.len() - path.len()].trim_end();
    // `# /bin/bash is the default` is a comment, and `/usr/bin/env A=1` a command.
    let is_alone = arguments.next().is_none_or(|word| word.starts_with(['-', '#']));
    (is_interpreter && is_alone && !path.contains('=')).then_some((sign, path))
}

/// Whether a line that does not start with `#!` is meant to.
pub fn is_meant(line: &str) -> bool {
    split(line).is_some_and(|(sign, path)| !sign.is_empty() || !path.contains(" -c"))
}

/// Whether such a line is also a sound comment or command, as `#/bin/bash` and `/bin/bash` are.
pub fn could_be_other(line: &str) -> bool {
    !line.starts_with("#!") && !line.starts_with('!')
}

/// What is wrong with the first line of a batch script, which has no blanks at its ends.
pub fn fault(line: &str, span: Span) -> Option<Diagnostic> {
    let (message, meant) = match split(line) {
        Some((sign, path)) if sign != "#!" || !path.starts_with('/') => {
            let message = match line.starts_with("#!") {
                true => format!("`{line}` names no interpreter that exists, so the job fails"),
                false => format!("`{line}` does not start with `#!`, so sbatch refuses the script"),
            };
            (message, format!("/{}", path.trim_start_matches('/')))
        }
        _ => {
            let program = line.strip_prefix("#!")?.split_whitespace().next()?;
            if !is_slip_for_bash(program) {
                return None;
            }
            let meant = line["#!".len()..].trim_start().replacen(program, BASH, 1);
            (format!("`{program}` is no interpreter, so the job fails"), meant)
        }
    };
    let fix = Fix::writing(Safety::Safe, &span.part(0..line.len()), line, &format!("#!{meant}"));
    Some(
        Diagnostic::new(&INVALID_SCRIPT, span, message).help(format!("write `#!{meant}`")).fix(fix),
    )
}

fn is_slip_for_bash(program: &str) -> bool {
    let exists = ["/bin/dash", "/bin/ash", "/bin/rbash", "/bin/yash", "/sbin/bash"]
        .contains(&program)
        || program.contains("//")
        || program.ends_with(|c: char| c.is_ascii_digit());
    let is_near = program.len() <= BASH.len() + 1 && strsim::osa_distance(program, BASH) == 1;
    is_near && !exists || program == "/bash/bin"
}
