//! Reads a batch script as sbatch does.
//!
//! A [`BatchScript`] collects the lines of one script, and knows which of them sbatch reads.
//! [`read_file`] gives it the lines of a file as they are. A page first sets aside what no reader
//! would copy, such as prompts and ellipses, and gives it the rest. What is wrong with a line is a
//! [`Flaw`] in both.

pub(super) mod arguments;
mod directive;
pub(super) mod fixes;
mod flaw;
pub(super) mod translation;
mod wrapper;

use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::{Source, Span};
use base::text::offset_in;

pub use self::arguments::{has_typographic_dash, leading_dashes, unlisted_option};
pub use self::directive::{Directive, MARKER};
pub use self::flaw::{Flaw, Medium, has_misspelt_marker};
pub use self::wrapper::WrapperCall;
use super::options::Opt;
use crate::rules::INVALID_SCRIPT;
use crate::submission::{Command, Form, OtherDirective, OtherScheduler, Reading, Submission, Word};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// sbatch looks for the directives of other schedulers up to this many lines that are not comments.
const OTHER_LINES_READ: usize = 100;

/// The directives of one script, on either side of its first command.
#[derive(Default)]
pub struct BatchScript {
    /// The words of the directives that sbatch reads.
    pub words: Vec<Word>,
    /// The words of those that follow a command.
    pub late_words: Vec<Word>,
    pub other_directives: Vec<OtherDirective>,
    late_lines: Vec<Span>,
    first_command: Option<Span>,
}

impl BatchScript {
    /// Whether no command has come yet, so that sbatch still reads directives.
    pub fn is_in_head(&self) -> bool {
        self.first_command.is_none()
    }

    pub fn add_command(&mut self, line: Span) {
        self.first_command.get_or_insert(line);
    }

    pub fn add_directive(&mut self, line: Span, words: Vec<Word>) {
        if self.is_in_head() {
            self.words.extend(words);
        } else {
            self.late_lines.push(line);
            self.late_words.extend(words);
        }
    }

    /// One finding for all the directives that a command cuts off.
    pub fn late_directives(&self, medium: Medium) -> Option<Diagnostic> {
        let (first, command) = (self.late_lines.first()?, self.first_command.as_ref()?);
        let finding = Flaw::AfterCommand(self.late_lines.len()).finding(first.clone(), medium);
        Some(finding.related(command.clone(), "the first command"))
    }

    /// The job of the directives that sbatch reads.
    pub fn submission(self, reading: Reading, span: Span) -> Submission {
        let job = Submission::new(Command::Sbatch, Form::Directives, reading, self.words, span);
        Submission { other_directives: self.other_directives, ..job }
    }
}

/// The job of a file, in which every character is taken literally.
pub(crate) fn read_file(source: &Arc<Source>, out: &mut Vec<Diagnostic>) -> Submission {
    out.extend(unreadable(source));
    let mut script = BatchScript::default();
    let mut is_nested = false;
    for line in lines(source) {
        let (text, is_in_head) = (line.text(), script.is_in_head());
        // sbatch still reads the marker that it had before `#SBATCH`.
        match [MARKER, "#SLURM"].into_iter().find(|marker| text.starts_with(marker)) {
            Some(marker) if is_in_head => {
                script.add_directive(line.clone(), words(&line, marker, out))
            }
            Some(MARKER) if !is_nested => script.add_directive(line.clone(), Vec::new()),
            None if is_in_head => {
                let flaw = Flaw::of_comment(text);
                out.extend(flaw.map(|flaw| flaw.finding(line.clone(), Medium::File)));
                let code = text.trim_ascii_start();
                if !code.is_empty() && !code.starts_with('#') && line.range().start > 0 {
                    script.add_command(line.clone());
                }
            }
            _ => {}
        }
        // What follows a here-document or a second `#!` may be a script that this one writes.
        is_nested |= !script.is_in_head() && (text.contains("<<") || text.contains("#!"));
    }
    out.extend(script.late_directives(Medium::File));
    let mut long_names = script.words.iter().filter_map(|word| word.text.strip_prefix("--"));
    if !long_names.any(|start| start.len() > 1 && Opt::IgnorePbs.name().starts_with(start)) {
        script.other_directives = other_directives(source, out);
    }
    script.submission(Reading::Literal, source.span(source.line_around(0)))
}

fn other_directives(source: &Arc<Source>, out: &mut Vec<Diagnostic>) -> Vec<OtherDirective> {
    let mut commands = 0;
    let read = lines(source).take_while(|line| {
        commands += usize::from(!line.text().starts_with('#'));
        commands <= OTHER_LINES_READ
    });
    read.filter_map(|line| {
        let scheduler = OtherScheduler::of_line(line.text())?;
        Some(OtherDirective { scheduler, words: words(&line, scheduler.marker(), out) })
    })
    .collect()
}

fn lines(source: &Arc<Source>) -> impl Iterator<Item = Span> {
    source.text.lines().map(|line| {
        let start = offset_in(&source.text, line);
        source.span(start..start + line.trim_end_matches('\r').len())
    })
}

/// The words of a line after its marker.
fn words(line: &Span, marker: &str, out: &mut Vec<Diagnostic>) -> Vec<Word> {
    let start = line.range().start + marker.len();
    let span = |range: Range<usize>| line.source().span(start + range.start..start + range.end);
    let directive = Directive::read(&line.text()[marker.len()..], span);
    out.extend(directive.open_quote.map(|at| Flaw::OpenQuote.finding(at, Medium::File)));
    directive.words
}

/// The reasons for which sbatch refuses a file before it reads any line.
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
    let has_dos_breaks = "the script has DOS line breaks, which sbatch refuses";
    let dos = text.find("\r\n").map(|at| fault(at, has_dos_breaks, "convert it with `dos2unix`"));
    let null =
        text.find('\0').map(|at| fault(at, "the script holds a null character", "remove it"));
    [start, dos, null].into_iter().flatten().collect()
}
