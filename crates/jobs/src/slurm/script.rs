//! Reads a batch script exactly as sbatch does.

use std::sync::Arc;

use base::diagnostic::{Diagnostic, Example, Rule, Severity};
use base::source::{Source, Span};

use super::arguments::INVALID_DIRECTIVE;
use super::directive::split_directive;
use super::example::job;
use super::foreign::{Foreign, ForeignLine};
use super::submission::{Command, Form, Reading, Submission, Word};
use super::version::{Dialect, Version};

const MARKER: &str = "#SBATCH";
const BYTE_ORDER_MARK: char = '\u{feff}';

/// sbatch looks for the directives of other schedulers up to this many lines that are not comments.
const FOREIGN_LINES_READ: usize = 100;

pub static INVALID_SCRIPT: Rule = Rule {
    name: "invalid-script",
    severity: Severity::Error,
    properties: &[],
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
    properties: &[],
    summary: "A directive follows the script's first command, so sbatch never reads it.",
    explanation: "sbatch stops at the first line that is neither blank nor a comment. Move the \
                  directive above that line.",
    failing: job!("module load gcc\n#SBATCH --time=10"),
    passing: job!("#SBATCH --time=10\nmodule load gcc"),
};

pub static IGNORED_DIRECTIVE: Rule = Rule {
    name: "ignored-directive",
    severity: Severity::Warning,
    properties: &[],
    summary: "A line looks like a directive, but sbatch takes it for a comment.",
    explanation: "Only `#SBATCH` in capitals at the very start of a line counts. To switch a \
                  directive off, write `##SBATCH`.",
    failing: job!("#SBATCH --nodes=1\n#Sbatch --time=10"),
    passing: job!("#SBATCH --nodes=1\n#SBATCH --time=10"),
};

/// The directives of a script, and those for other schedulers that sbatch reads too.
pub fn read(source: &Arc<Source>, out: &mut Vec<Diagnostic>) -> (Submission, Vec<ForeignLine>) {
    out.extend(unreadable(source));
    let mut own = Vec::new();
    let mut first_command: Option<Span> = None;
    let mut nested = false;
    let mut unread = Vec::new();
    for line in lines(source) {
        let text = line.text();
        // sbatch still reads the marker that it had before `#SBATCH`.
        let marker = [MARKER, "#SLURM"].into_iter().find(|marker| text.starts_with(marker));
        match (marker, &first_command) {
            (Some(marker), None) => own.extend(words(&line, marker.len(), out)),
            (Some(MARKER), Some(_)) if !nested => unread.push(line.clone()),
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
    out.extend(first_command.and_then(|command| after_command(&unread, command)));
    let ignores_others =
        own.iter().any(|w| w.text.len() > 3 && "--ignore-pbs".starts_with(&w.text));
    let foreign = if ignores_others { Vec::new() } else { foreign_lines(source, out) };
    let span = source.span(source.line_around(0));
    let (command, form, reading) = (Command::Sbatch, Form::Directives, Reading::Literal);
    (Submission { command, form, reading, words: own, span }, foreign)
}

/// One finding for all the directives that a command cuts off.
fn after_command(directives: &[Span], command: Span) -> Option<Diagnostic> {
    let (first, others) = directives.split_first()?;
    let (message, help) = match others.len() {
        0 => (
            "sbatch does not read this directive, because it follows a command".to_owned(),
            "move it above the command",
        ),
        more => (
            format!(
                "sbatch does not read this directive and {more} more, because they follow a command"
            ),
            "move them above the command",
        ),
    };
    let finding = Diagnostic::new(&DIRECTIVE_AFTER_COMMAND, first.clone(), message);
    Some(finding.related(command, "the first command").help(help))
}

fn foreign_lines(source: &Arc<Source>, out: &mut Vec<Diagnostic>) -> Vec<ForeignLine> {
    let mut commands = 0;
    let read = lines(source).take_while(|line| {
        commands += usize::from(!line.text().starts_with('#'));
        commands <= FOREIGN_LINES_READ
    });
    read.filter_map(|line| {
        let scheduler = Foreign::of_line(line.text())?;
        Some((scheduler, words(&line, scheduler.marker().len(), out)))
    })
    .collect()
}

/// From 24.05 on, a backslash before a space joins two words of a directive.
pub(super) fn with_escaped_spaces(words: &[Word], dialect: &Dialect) -> Vec<Word> {
    let is_joined = |one: &Word, next: &Word| {
        let backslashes = one.span.text().bytes().rev().take_while(|&byte| byte == b'\\').count();
        backslashes % 2 == 1
            && one.span.range().end + 1 == next.span.range().start
            && one.shares_line(next)
            && !dialect.before(Version(24, 5))
    };
    let join = |mut word: Word, next: Word| {
        word.text.push(' ');
        word.unknown_from = word.unknown_from.or(next.unknown_from.map(|at| word.text.len() + at));
        word.text.push_str(&next.text);
        word.span = word.span.source().span(word.span.range().start..next.span.range().end);
        word
    };
    words.chunk_by(is_joined).filter_map(|parts| parts.iter().cloned().reduce(join)).collect()
}

pub(super) fn is_separator(word: &Word) -> bool {
    ["hetjob", "packjob"].iter().any(|name| word.text.eq_ignore_ascii_case(name))
}

/// `hetjob` starts a component only as the first word of a directive, and always ends its line.
pub(super) fn without_idle_separators(words: &[Word], out: &mut Vec<Diagnostic>) -> Vec<Word> {
    let mut kept = Vec::new();
    for line in words.chunk_by(Word::shares_line) {
        let at = line.iter().position(is_separator).unwrap_or(line.len());
        let (read, lost) = line.split_at(at.max(1));
        kept.extend_from_slice(read);
        out.extend(lost.first().map(|word| {
            let message = "sbatch ignores the rest of a directive that holds `hetjob`";
            Diagnostic::new(&IGNORED_DIRECTIVE, word.span.clone(), message)
                .help("give `#SBATCH hetjob` a line of its own")
        }));
    }
    kept
}

fn lines(source: &Arc<Source>) -> impl Iterator<Item = Span> {
    let mut start = 0;
    source.text.split_inclusive('\n').map(move |line| {
        let range = start..start + line.trim_end_matches(['\n', '\r']).len();
        start += line.len();
        source.span(range)
    })
}

/// The words of a line after its marker.
fn words(line: &Span, marker_length: usize, out: &mut Vec<Diagnostic>) -> Vec<Word> {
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

/// Whether a comment starts with what is meant as `#SBATCH`, and goes on with an option. A second
/// `#` is the usual way to switch a directive off, and is no slip.
fn is_misspelt_marker(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let marker = words.next().filter(|marker| marker.starts_with('#') && *marker != MARKER);
    let letters = marker.map(|marker| marker[1..].to_ascii_uppercase());
    let is_near = |letters: &String| {
        letters.bytes().all(|letter| letter.is_ascii_alphabetic())
            && !letters[letters.len().min(1)..].starts_with("SBATCH")
            && strsim::osa_distance(letters, &MARKER[1..]) <= 1
    };
    letters.as_ref().is_some_and(is_near) && is_one_option(words)
}

/// `#sbatch -p gpu job.sh` is a command that is commented out, and not a directive.
fn is_one_option<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let words: Vec<&str> = words.take_while(|word| !word.starts_with('#')).collect();
    words.first().is_some_and(|first| first.starts_with('-'))
        && words.last().is_some_and(|last| last.starts_with('-') || !last.contains(".s"))
}

fn ignored(line: &Span) -> Option<Diagnostic> {
    let code = line.text().trim_ascii_start();
    let is_directive = |text: &str| {
        text.strip_prefix(&MARKER[1..]).is_some_and(|rest| rest.trim_start().starts_with('-'))
    };
    let comment = code.strip_prefix('#')?;
    let (cause, severity) = if is_directive(comment) {
        ("it is indented", Severity::Warning)
    } else if is_misspelt_marker(code) {
        ("its marker is not `#SBATCH`", Severity::Warning)
    } else if is_directive(comment.trim_start_matches([' ', '\t', '!'])) {
        // Many switch a directive off in this way.
        ("something stands between `#` and `SBATCH`", Severity::Note)
    } else {
        return None;
    };
    let message = format!("sbatch takes this line for a comment, because {cause}");
    let finding = Diagnostic::new(&IGNORED_DIRECTIVE, line.clone(), message).severity(severity);
    Some(finding.help("start the line with `#SBATCH`, or with `##SBATCH` to switch it off"))
}
