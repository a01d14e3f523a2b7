//! Finds the batch scripts and command lines in a block of code.
//!
//! A block may hold several scripts, a session that prints one, or a here-document that writes one.

use std::cell::LazyCell;
use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::shell::{self, Heredoc, ParsedShell, ShellLabel};
use base::text::offset_in;
use jobs::slurm::script::{Flaw, Medium};
use jobs::{Command, Reading};

use super::destination::Destination;
use super::masked_code::MaskedCode;
use super::placeholder::Vocabulary;
use super::script_line::{LineKind, ScriptLine, has};
use super::{
    BlockExamples, alternatives, command_line, mentions_scheduler, side_by_side, wrappers,
};
use crate::check::script_text::{ScriptText, shebang};
use crate::markdown::Code;

/// Here-documents nested more deeply than this are not searched.
const DEEPEST: usize = 4;

/// A whole block of code, or a here-document within it.
pub(super) struct CodeRegion<'a, 's> {
    pub(super) masked: &'a MaskedCode<'a>,
    pub(super) vocabulary: &'a Vocabulary<'s>,
    range: Range<usize>,
    /// Whether variables are replaced before Slurm sees the text.
    pub(super) expands: bool,
    /// Whether the lines that are no directives are commands, and not some program's source.
    pub(super) is_shell: bool,
    /// Whether an `sbatch` command line nearby may add options to the scripts.
    pub(super) has_more_options: bool,
    pub(super) depth: usize,
}

/// `has_more_options` says that the page goes on to submit the block with options of `sbatch`.
pub(super) fn find(
    code: &Code,
    has_more_options: bool,
    vocabulary: &Vocabulary,
    found: &mut BlockExamples,
) {
    const PLAIN: &[&str] = &["", "text", "txt", "none", "plain", "plaintext", "output"];
    let has_jobs = mentions_scheduler(&code.text);
    let is_labelled_shell = ShellLabel::of(&code.language).is_some();
    let is_shell = is_labelled_shell || PLAIN.contains(&&*code.language);
    let is_continued = code.text.contains('\\')
        && (is_labelled_shell || is_shell && shell::is_session(&code.text));
    let may_call = || wrappers::may_be_called_in(&code.text, vocabulary);
    if code.custom.is_some() || !(has_jobs || is_continued || is_shell && may_call()) {
        return;
    }
    // Source in another language that holds directives is a template, unless it is the script.
    let expands = !is_shell && !code.text.starts_with("#!");
    let columns = if has_jobs && !expands { side_by_side::split(code) } else { Vec::new() };
    for code in if columns.is_empty() { std::slice::from_ref(code) } else { &columns } {
        let (masked, range) = (&MaskedCode::of_code(code), 0..code.text.len());
        CodeRegion { masked, vocabulary, range, expands, is_shell, has_more_options, depth: 0 }
            .search(found);
    }
}

/// From the first line of a script to its last.
fn extent(lines: &[ScriptLine]) -> Range<usize> {
    lines[0].range.start..lines[lines.len() - 1].range.end
}

impl<'a> CodeRegion<'a, '_> {
    fn search(mut self, found: &mut BlockExamples) {
        let mut parsed = shell::parse(&self.masked.text[self.range.clone()]);
        parsed.shift(self.range.start);
        let lines = self.lines(&parsed);
        let scripts = split(&lines);
        let batch_scripts = scripts.iter().filter(|lines| has(lines, LineKind::Directive));
        let batch_scripts: Vec<Range<usize>> = batch_scripts.map(|lines| extent(lines)).collect();
        let command_lines = self.command_lines(&parsed, &batch_scripts, found);
        for lines in &scripts {
            let alternatives = alternatives::split(lines);
            if alternatives.is_empty() {
                self.read_script(&lines.iter().collect::<Vec<_>>(), false, found);
            }
            alternatives.iter().for_each(|lines| self.read_script(lines, true, found));
        }
        for pair in scripts.windows(2) {
            found.faults.extend(self.late_shebang(pair[0], pair[1]));
        }
        if self.is_shell {
            self.read_shell_text(&batch_scripts, &command_lines, found);
        }
        for Heredoc { body, expands, .. } in parsed.heredocs {
            if self.depth < DEEPEST && mentions_scheduler(&self.masked.text[body.clone()]) {
                let (expands, depth) = (self.expands || expands, self.depth + 1);
                CodeRegion { range: body, expands, depth, is_shell: true, ..self }.search(found);
            }
        }
    }

    /// Adds the jobs of the command lines, and gives the range of each that is in no batch script.
    fn command_lines(
        &mut self,
        parsed: &ParsedShell,
        batch_scripts: &[Range<usize>],
        found: &mut BlockExamples,
    ) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        let mut in_allocation = false;
        for line in command_line::all(&parsed.invocations, &self.masked.text) {
            let arguments = &line.arguments;
            let range = arguments[0].range.start..arguments[arguments.len() - 1].range.end;
            let next = batch_scripts.partition_point(|script| script.end <= range.start);
            let in_script = batch_scripts.get(next).is_some_and(|s| s.contains(&range.start));
            if !in_script && command_line::starts_with_slurm(arguments) {
                ranges.push(range.clone());
            }
            let Some(mut job) = command_line::read(&line, self.masked, self.vocabulary) else {
                found.unjudged.extend(command_line::skip(arguments, self.masked, self.vocabulary));
                continue;
            };
            let submission = &mut job.submission;
            let is_step = match job.wrapper {
                _ if line.host.is_some() => false,
                Some(_) => in_script,
                None if submission.command != Command::Srun => false,
                None => in_script || in_allocation && submission.reading != Reading::Whole,
            };
            if is_step {
                submission.reading = Reading::Step;
            }
            in_allocation |= submission.command == Command::Salloc;
            self.has_more_options |= submission.command == Command::Sbatch;
            if !in_script && job.destination.is_none() {
                job.destination = self.comment_on(range).map(Destination::Comment);
            }
            found.jobs.push(job);
        }
        ranges
    }

    /// The comment at the end of a command, or else on the line above it.
    fn comment_on(&self, command: Range<usize>) -> Option<String> {
        /// How many bytes are searched on each side.
        const REACH: usize = 400;
        let text = &self.masked.text;
        let before =
            &text[text.ceil_char_boundary(command.start.saturating_sub(REACH))..command.start];
        let after = &text[command.end..text.floor_char_boundary(command.end + REACH)];
        let lines = [after.split('\n').next(), before.rsplit('\n').nth(1)];
        lines
            .into_iter()
            .flatten()
            .find_map(|line| line.trim().strip_prefix('#'))
            .map(str::to_owned)
    }

    fn read_shell_text(
        &self,
        batch_scripts: &[Range<usize>],
        command_lines: &[Range<usize>],
        found: &mut BlockExamples,
    ) {
        let (start, text) = (self.range.start, &self.masked.text[self.range.clone()]);
        let place = |range: Range<usize>| self.masked.span(start + range.start..start + range.end);
        let within = |range: &Range<usize>| range.start - start..range.end - start;
        let script = LazyCell::new(|| ScriptText::new(text, &place));
        if text.contains('\\') {
            found.faults.extend(script.broken_continuations(true));
        }
        // In a here-document that expands, the variables are those of the shell that writes it.
        if !self.expands && text.contains('$') {
            for range in batch_scripts {
                found.faults.extend(script.foreign_variables(&within(range)));
            }
        }
        if !text.is_ascii() {
            for range in batch_scripts.iter().chain(command_lines) {
                found.faults.extend(script.typographic_characters(&within(range)));
            }
        }
    }

    /// Each line that is not in a here-document.
    fn lines(&self, parsed: &ParsedShell) -> Vec<ScriptLine<'a>> {
        let mut bodies = parsed.heredocs.iter().map(|heredoc| &heredoc.body).peekable();
        let mut strings = parsed.strings.iter().peekable();
        let masked: &'a MaskedCode = self.masked;
        let read = |line: &'a str| {
            let whole = offset_in(&masked.text, line);
            while bodies.next_if(|body| body.end < whole).is_some() {}
            if bodies.peek().is_some_and(|body| body.start <= whole) {
                return None;
            }
            let text = line.trim();
            let indent = line.trim_end().len() - text.len();
            let (start, kind) = (whole + indent, LineKind::of(text));
            while strings.next_if(|string| string.end < start).is_some() {}
            let string = strings.peek().filter(|string| self.is_shell && string.contains(&start));
            let end = string.map_or(usize::MAX, |string| string.end).min(start + text.len());
            let text = &text[..end - start];
            Some(ScriptLine { text, range: start..end, indent, kind, is_quoted: string.is_some() })
        };
        masked.text[self.range.clone()].split_inclusive('\n').filter_map(read).collect()
    }

    /// Reports a shebang that comes right after the directives of its script.
    fn late_shebang(&self, before: &[ScriptLine], script: &[ScriptLine]) -> Option<Diagnostic> {
        let is_head = before.iter().all(|line| line.kind == LineKind::Directive);
        let is_late =
            is_head && script[0].text.starts_with("#!/") && has(script, LineKind::Command);
        is_late.then(|| Flaw::LateShebang.finding(self.span_of(&script[0]), Medium::Page))
    }
}

/// What the lines of a script have been so far.
#[derive(Default)]
struct LinesSoFar {
    shebang: bool,
    directive: bool,
    foreign: bool,
    command: bool,
    late_directive: bool,
}

/// The lines of each script. None is empty.
fn split<'r>(lines: &'r [ScriptLine<'r>]) -> Vec<&'r [ScriptLine<'r>]> {
    let mut scripts = Vec::new();
    let (mut start, mut seen) = (0, LinesSoFar::default());
    for (at, line) in lines.iter().enumerate() {
        let starts_anew = match line.kind {
            // Further down, `#/bin/bash` is a comment and `/bin/bash` a command.
            LineKind::Shebang if shebang::could_be_other(line.text) => {
                !seen.shebang && !seen.directive
            }
            LineKind::Shebang | LineKind::Branch | LineKind::Prompt => true,
            LineKind::Alternative => !seen.shebang,
            // A script that `echo` prints starts within the string. One that follows a script for
            // another scheduler is its translation.
            LineKind::Directive => {
                let is_translation = seen.foreign && !seen.directive;
                seen.command && (line.is_quoted && !seen.late_directive || is_translation)
            }
            LineKind::Foreign => seen.command && seen.directive && !seen.foreign && !seen.shebang,
            _ => false,
        };
        if starts_anew {
            scripts.push(&lines[start..at]);
            (start, seen) = (at, LinesSoFar::default());
        }
        seen.shebang |= line.kind == LineKind::Shebang;
        seen.directive |= line.kind == LineKind::Directive;
        seen.late_directive |= line.kind == LineKind::Directive && seen.command;
        seen.foreign |= line.kind == LineKind::Foreign;
        seen.command |= line.kind == LineKind::Command;
    }
    scripts.push(&lines[start..]);
    scripts.retain(|script| !script.is_empty());
    scripts
}
