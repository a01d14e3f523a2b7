//! One batch script of a page: the job that its directives make, and the faults of its layout.
//!
//! The lines that a reader would copy go to the same [`Script`] that `lint` reads files with. This
//! module adds what only a page can tell: whether they are a whole job, a part or a mere list.

use base::diagnostic::Diagnostic;
use base::source::Span;
use jobs::slurm::script::flaw::{Flaw, Medium};
use jobs::slurm::script::{MARKER, Script};
use jobs::{Command, Form, OtherDirective, OtherScheduler, Reading, Submission};

use super::directives::{self, Line, Row};
use super::remark::Remarks;
use super::script::Stretch;
use super::{Found, Job};
use crate::check::script_text::shebang;

impl Stretch<'_, '_> {
    /// `is_alternative` says that the rows are one of several choices, and may lack shared lines.
    pub(super) fn read_script(&self, rows: &[&Row], is_alternative: bool, found: &mut Found) {
        let first = rows.iter().position(|row| row.kind == Line::Directive);
        let shebang = rows.first().filter(|row| row.kind == Line::Shebang);
        let is_sure_command =
            |row: &&Row| row.kind == Line::Command && directives::is_surely_command(row.text);
        // Directives that commands follow are no mere list of alternatives.
        let has_body = first.is_some_and(|first| rows[first..].iter().any(is_sure_command));
        let remarks = if shebang.is_some() || has_body { Remarks::NeedHash } else { Remarks::Free };
        let mut script = Script::default();
        let (mut has_ellipsis, mut has_pattern) = (false, false);
        for &row in rows {
            let is_in_head = script.is_in_head();
            match row.kind {
                Line::Directive => {
                    if is_in_head && shebang.is_some_and(|shebang| row.indent > shebang.indent) {
                        found.faults.push(self.at_marker(row, Flaw::Indented));
                    }
                    let read = self.words(row, MARKER, remarks);
                    found.faults.extend(read.fault);
                    has_pattern |= read.is_pattern;
                    if !read.words.is_empty() {
                        script.add_directive(self.span_of(row), read.words);
                    }
                }
                // Without a shebang, the lines are a table of what corresponds to what.
                Line::Foreign if shebang.is_some() => {
                    let read = |scheduler: OtherScheduler| {
                        let words = self.words(row, scheduler.marker(), Remarks::Free).words;
                        OtherDirective { scheduler, words }
                    };
                    script.other_directives.extend(OtherScheduler::of_line(row.text).map(read));
                }
                Line::Misspelt if is_in_head => {
                    let marker = row.text.get(..MARKER.len()).unwrap_or(row.text);
                    found.faults.push(self.at_marker(row, Flaw::MisspeltMarker(marker)));
                }
                Line::Ellipsis => has_ellipsis |= is_in_head,
                Line::Command if is_in_head => script.add_command(self.span_of(row)),
                _ => {}
            }
        }
        let Some(first) = first else {
            found.unjudged += usize::from(rows.iter().any(|row| row.kind == Line::Foreign));
            return;
        };
        // Without a shebang, the lines may as well be two excerpts, or a program that writes them.
        let is_one_script = shebang.is_some()
            || self.is_shell
                && rows.iter().find(|row| row.kind == Line::Command).is_some_and(is_sure_command)
                && !directives::repeats(&script.words, &script.late_words);
        let is_template = self.expands && self.depth == 0;
        if is_one_script && !is_template {
            found.faults.extend(script.late_directives(Medium::Page));
        }
        found.faults.extend(shebang.and_then(|row| shebang::fault(row.text, self.span_of(row))));

        let late = std::mem::take(&mut script.late_words);
        found.unjudged += usize::from(has_pattern && script.words.is_empty() && late.is_empty());
        let is_partial = is_alternative || has_ellipsis || has_pattern;
        if let Some(word) = script.words.first() {
            let (reading, span, is_one_job) = if shebang.is_none() {
                (Reading::Fragment, word.span.clone(), has_body && !is_partial)
            } else if is_partial || self.has_more_options || !late.is_empty() {
                (Reading::Fragment, word.span.clone(), true)
            } else {
                (Reading::Whole, self.span_of(rows[first]), false)
            };
            found.jobs.push(Job { submission: script.submission(reading, span), is_one_job });
        }
        if let Some(span) = late.first().map(|word| word.span.clone()) {
            let (command, form) = (Command::Sbatch, Form::Directives);
            found.jobs.push(Job::of(Submission::new(command, form, Reading::Fragment, late, span)));
        }
    }

    fn words(&self, row: &Row, marker: &str, remarks: Remarks) -> directives::Read {
        let after_marker = row.range.end.min(row.range.start + marker.len())..row.range.end;
        let expands = self.expands || row.is_quoted;
        directives::read(self.listing, after_marker, expands, remarks, self.vocabulary)
    }

    pub(super) fn span_of(&self, row: &Row) -> Span {
        self.listing.span(row.range.clone())
    }

    fn at_marker(&self, row: &Row, flaw: Flaw) -> Diagnostic {
        flaw.finding(
            self.listing.span(row.range.start..row.range.start + MARKER.len()),
            Medium::Page,
        )
    }
}
