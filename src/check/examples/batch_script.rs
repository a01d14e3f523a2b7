//! One batch script of a page: the job that its directives make, and the faults of its layout.
//!
//! The lines that a reader would copy go to the same [`BatchScript`] that `lint` reads files with. This
//! module adds what only a page can tell: whether they are a whole job, a part or a mere list.

use base::diagnostic::Diagnostic;
use base::source::Span;
use jobs::slurm::script::{BatchScript, Flaw, MARKER, Medium};
use jobs::{Command, Form, OtherDirective, OtherScheduler, Reading, Submission};

use super::code_block::CodeRegion;
use super::gap::Gap;
use super::remark::Remarks;
use super::script_line::{self, LineKind, ScriptLine, ShownDirective};
use super::{BlockExamples, JobExample};
use crate::check::script_text::shebang;

impl CodeRegion<'_, '_> {
    /// `is_alternative` says that the lines are one of several choices, and may lack shared lines.
    pub(super) fn read_script(
        &self,
        lines: &[&ScriptLine],
        is_alternative: bool,
        found: &mut BlockExamples,
    ) {
        let first = lines.iter().position(|line| line.kind == LineKind::Directive);
        let shebang = lines.first().filter(|line| line.kind == LineKind::Shebang);
        let is_sure_command = |line: &&ScriptLine| {
            line.kind == LineKind::Command && script_line::is_surely_command(line.text)
        };
        // Directives that commands follow are no mere list of alternatives.
        let has_body = first.is_some_and(|first| lines[first..].iter().any(is_sure_command));
        let remarks = if shebang.is_some() || has_body { Remarks::NeedHash } else { Remarks::Free };
        let mut script = BatchScript::default();
        let (mut has_ellipsis, mut has_pattern) = (false, false);
        for &line in lines {
            let is_in_head = script.is_in_head();
            match line.kind {
                LineKind::Directive => {
                    if is_in_head && shebang.is_some_and(|shebang| line.indent > shebang.indent) {
                        found.faults.push(self.at_marker(line, Flaw::Indented));
                    }
                    let read = self.words(line, MARKER, remarks);
                    found.faults.extend(read.fault);
                    has_pattern |= read.is_pattern;
                    if !read.words.is_empty() {
                        script.add_directive(self.span_of(line), read.words);
                    }
                }
                // Without a shebang, the lines are a table of what corresponds to what.
                LineKind::Foreign if shebang.is_some() => {
                    let read = |scheduler: OtherScheduler| {
                        let words = self.words(line, scheduler.marker(), Remarks::Free).words;
                        OtherDirective { scheduler, words }
                    };
                    script.other_directives.extend(OtherScheduler::of_line(line.text).map(read));
                }
                LineKind::Misspelt if is_in_head => {
                    let marker = line.text.get(..MARKER.len()).unwrap_or(line.text);
                    found.faults.push(self.at_marker(line, Flaw::MisspeltMarker(marker)));
                }
                LineKind::Ellipsis => has_ellipsis |= is_in_head,
                LineKind::Command if is_in_head => script.add_command(self.span_of(line)),
                _ => {}
            }
        }
        let Some(first) = first else {
            let foreign = lines.iter().find(|line| line.kind == LineKind::Foreign);
            found.unjudged.extend(foreign.map(|line| Gap::OtherScheduler.at(self.span_of(line))));
            return;
        };
        let first_command = lines.iter().find(|line| line.kind == LineKind::Command);
        // Without a shebang, the lines may as well be two excerpts, or a program that writes them.
        let is_one_script = shebang.is_some()
            || self.is_shell
                && first_command.is_some_and(is_sure_command)
                && !script_line::repeats(&script.words, &script.late_words);
        let is_template = self.expands && self.depth == 0;
        if is_one_script && !is_template {
            found.faults.extend(script.late_directives(Medium::Page));
        }
        found.faults.extend(shebang.and_then(|line| shebang::fault(line.text, self.span_of(line))));

        let late = std::mem::take(&mut script.late_words);
        if has_pattern && script.words.is_empty() && late.is_empty() {
            found.unjudged.push(Gap::Pattern.at(self.span_of(lines[first])));
        }
        let is_partial = is_alternative || has_ellipsis || has_pattern;
        if let Some(word) = script.words.first() {
            let (reading, span, is_one_job) = if shebang.is_none() {
                (Reading::Fragment, word.span.clone(), has_body && !is_partial)
            } else if is_partial || self.has_more_options || !late.is_empty() {
                (Reading::Fragment, word.span.clone(), true)
            } else {
                (Reading::Whole, self.span_of(lines[first]), false)
            };
            let submission = script.submission(reading, span);
            found.jobs.push(JobExample { is_one_job, ..JobExample::of(submission) });
        }
        if let Some(span) = late.first().map(|word| word.span.clone()) {
            let job =
                Submission::new(Command::Sbatch, Form::Directives, Reading::Fragment, late, span);
            found.jobs.push(JobExample::of(job));
        }
    }

    fn words(&self, line: &ScriptLine, marker: &str, remarks: Remarks) -> ShownDirective {
        let after_marker = line.range.end.min(line.range.start + marker.len())..line.range.end;
        let expands = self.expands || line.is_quoted;
        script_line::read(self.masked, after_marker, expands, remarks, self.vocabulary)
    }

    pub(super) fn span_of(&self, line: &ScriptLine) -> Span {
        self.masked.span(line.range.clone())
    }

    fn at_marker(&self, line: &ScriptLine, flaw: Flaw) -> Diagnostic {
        let marker = self.masked.span(line.range.start..line.range.start + MARKER.len());
        flaw.finding(marker, Medium::Page)
    }
}
