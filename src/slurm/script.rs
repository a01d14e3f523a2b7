//! Reads a batch script exactly as sbatch does.

use std::sync::Arc;

use super::arguments::INVALID_DIRECTIVE;
use super::directive::split_directive;
use super::example::job;
use super::foreign;
use super::submission::{Command, Form, Reading, Submission, Word};
use crate::diagnostic::{Diagnostic, Example, Rule, Severity};
use crate::source::{Source, Span};

const MARKER: &str = "#SBATCH";
const BYTE_ORDER_MARK: char = '\u{feff}';

pub static INVALID_SCRIPT: Rule = Rule {
    name: "invalid-script",
    severity: Severity::Error,
    summary: "A batch script does not start with `#!`, or has DOS line breaks.",
    explanation: "sbatch refuses such a file before it reads any option. Nothing may come before \
                  `#!`, not even a blank line or a byte-order mark.",
    failing: Example {
        files: &[("content/a/cluster.toml", "name = \"A\"\n"), ("job.sh", "#SBATCH --time=10\n")],
        command: &["lint", "--cluster", "a", "job.sh"],
    },
    passing: Example {
        files: &[
            ("content/a/cluster.toml", "name = \"A\"\n"),
            ("job.sh", "#!/bin/bash\n#SBATCH --time=10\n"),
        ],
        command: &["lint", "--cluster", "a", "job.sh"],
    },
};

pub static DIRECTIVE_AFTER_COMMAND: Rule = Rule {
    name: "directive-after-command",
    severity: Severity::Warning,
    summary: "A directive follows the script's first command, so sbatch never reads it.",
    explanation: "sbatch stops at the first line that is neither blank nor a comment. Move the \
                  directive above that line.",
    failing: job!("module load gcc\n#SBATCH --time=10"),
    passing: job!("#SBATCH --time=10\nmodule load gcc"),
};

pub static IGNORED_DIRECTIVE: Rule = Rule {
    name: "ignored-directive",
    severity: Severity::Warning,
    summary: "A line looks like a directive, but sbatch takes it for a comment.",
    explanation: "Only `#SBATCH` in capitals at the very start of a line counts. To switch a \
                  directive off, write `##SBATCH`.",
    failing: job!("#SBATCH --nodes=1\n#Sbatch --time=10"),
    passing: job!("#SBATCH --nodes=1\n#SBATCH --time=10"),
};

/// The options of a script: those that `#PBS` and `#BSUB` lines stand for, then its directives.
pub fn read(source: &Arc<Source>, out: &mut Vec<Diagnostic>) -> (Submission, Submission) {
    out.extend(unreadable(source));
    let mut own = Vec::new();
    let mut first_command: Option<Span> = None;
    let mut nested = false;
    for line in lines(source) {
        let text = line.text();
        // sbatch still reads the marker that it had before `#SBATCH`.
        let marker = [MARKER, "#SLURM"].into_iter().find(|marker| text.starts_with(marker));
        match (marker, &first_command) {
            (Some(marker), None) => own.extend(words(&line, marker.len(), out)),
            (Some(MARKER), Some(command)) if !nested => {
                let message = "sbatch does not read this directive, because it follows a command";
                let finding = Diagnostic::new(&DIRECTIVE_AFTER_COMMAND, line.clone(), message);
                out.push(
                    finding
                        .related(command.clone(), "the first command")
                        .help("move it above the command"),
                );
            }
            (None, None) => out.extend(ignored(&line)),
            _ => {}
        }
        let code = text.trim_ascii_start();
        if first_command.is_none()
            && !code.is_empty()
            && !code.starts_with('#')
            && line.range().start > 0
        {
            first_command = Some(line.clone());
        }
        // What follows a here-document or a second `#!` may be a script that this one writes.
        nested |= first_command.is_some() && (text.contains("<<") || text.contains("#!"));
    }
    let span = source.span(source.line_around(0));
    let submission = |words| Submission {
        command: Command::Sbatch,
        form: Form::Directives,
        reading: Reading::Literal,
        words,
        span: span.clone(),
    };
    let ignore_others = own.iter().any(|word| word.text == "--ignore-pbs");
    (
        submission(if ignore_others { Vec::new() } else { foreign::translate(source, out) }),
        submission(own),
    )
}

pub(super) fn lines(source: &Arc<Source>) -> impl Iterator<Item = Span> {
    let mut start = 0;
    source.text.split_inclusive('\n').map(move |line| {
        let range = start..start + line.trim_end_matches(['\n', '\r']).len();
        start += line.len();
        source.span(range)
    })
}

/// The words of a line after its marker.
pub(super) fn words(line: &Span, marker_length: usize, out: &mut Vec<Diagnostic>) -> Vec<Word> {
    let start = line.range().start + marker_length;
    let directive = split_directive(&line.text()[marker_length..]);
    if let Some(at) = directive.open_quote {
        let span = line.source().span(start + at..line.range().end);
        out.push(
            Diagnostic::new(&INVALID_DIRECTIVE, span, "this quotation mark is never closed")
                .help("close it on the same line"),
        );
    }
    let span =
        |range: std::ops::Range<usize>| line.source().span(start + range.start..start + range.end);
    directive.words.into_iter().map(|(text, range)| Word::known(text, span(range))).collect()
}

fn unreadable(source: &Arc<Source>) -> Vec<Diagnostic> {
    let text = &source.text;
    let fault = |at: usize, message: &str, help: &str| {
        Diagnostic::new(&INVALID_SCRIPT, source.span(at..at + 1), message).help(help)
    };
    let start = (!text.starts_with("#!")).then(|| {
        let help = match text.starts_with(BYTE_ORDER_MARK) {
            true => "save it as UTF-8 without a byte-order mark",
            false => "make `#!/bin/bash` its very first line",
        };
        fault(0, "the script does not start with `#!`", help)
    });
    let dos = text.find("\r\n").map(|at| {
        fault(
            at,
            "the script has DOS line breaks, which sbatch refuses",
            "convert it with `dos2unix`",
        )
    });
    let null =
        text.find('\0').map(|at| fault(at, "the script holds a null character", "remove it"));
    [start, dos, null].into_iter().flatten().collect()
}

fn ignored(line: &Span) -> Option<Diagnostic> {
    let code = line.text().trim_ascii_start();
    let (marker, rest) = code.split_at_checked(MARKER.len())?;
    if !marker.eq_ignore_ascii_case(MARKER) || !rest.trim_start().starts_with('-') {
        return None;
    }
    let cause = if marker == MARKER { "it is indented" } else { "its marker is not in capitals" };
    let message = format!("sbatch takes this line for a comment, because {cause}");
    Some(
        Diagnostic::new(&IGNORED_DIRECTIVE, line.clone(), message)
            .help("start the line with `#SBATCH`"),
    )
}
