//! One batch script of a page: the job that its directives make, and the faults of its layout.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use jobs::slurm::{self, Command, Foreign, ForeignLine, Form, Reading, Submission, Word};

use super::directives::{self, Line, Row};
use super::remark::Remarks;
use super::script::Stretch;
use super::{Found, Job};
use crate::check::script_text::shebang;

#[derive(Default)]
struct Script<'r> {
    shebang: Option<&'r Row<'r>>,
    /// The words of each directive that Slurm reads, and of each that comes too late.
    directives: Vec<Vec<Word>>,
    late: Vec<Vec<Word>>,
    foreign: Vec<ForeignLine>,
    first_late: Option<&'r Row<'r>>,
    first_command: Option<&'r Row<'r>>,
    /// Whether an ellipsis or a pattern stands for further directives.
    is_partial: bool,
    has_pattern: bool,
    /// Whether commands follow the directives, which are then no mere list of alternatives.
    has_body: bool,
}

impl Stretch<'_, '_> {
    /// `is_alternative` says that the rows are one of several choices, and may lack shared lines.
    pub(super) fn read_script(&self, rows: &[&Row], is_alternative: bool, found: &mut Found) {
        let Some(first) = rows.iter().position(|row| row.kind == Line::Directive) else {
            found.unjudged += usize::from(rows.iter().any(|row| row.kind == Line::Foreign));
            let head = rows.iter().take_while(|row| row.kind != Line::Command);
            let misspelt = head.filter(|row| row.kind == Line::Misspelt);
            found.faults.extend(misspelt.map(|row| directives::misspelt(self.listing, row)));
            return;
        };
        let is_body =
            |row: &&Row| row.kind == Line::Command && directives::is_surely_command(row.text);
        let mut script = Script {
            shebang: Some(rows[0]).filter(|row| row.kind == Line::Shebang),
            has_body: rows[first..].iter().any(is_body),
            is_partial: is_alternative,
            ..Script::default()
        };
        for &row in rows {
            let is_in_head = script.first_command.is_none();
            match row.kind {
                Line::Directive => self.directive(row, &mut script, found),
                // Without a shebang, the lines are a table of what corresponds to what.
                Line::Foreign if script.shebang.is_some() => {
                    script.foreign.extend(self.foreign(row))
                }
                Line::Misspelt if is_in_head => {
                    found.faults.push(directives::misspelt(self.listing, row))
                }
                Line::Ellipsis => script.is_partial |= is_in_head,
                Line::Command if is_in_head => script.first_command = Some(row),
                _ => {}
            }
        }
        self.finish(script, rows[first], found);
    }

    fn foreign(&self, row: &Row) -> Option<ForeignLine> {
        let scheduler = Foreign::of_line(row.text)?;
        let after_marker = row.range.start + scheduler.marker().len()..row.range.end;
        let read = directives::read(
            self.listing,
            after_marker,
            self.expands || row.is_quoted,
            Remarks::Free,
            self.vocabulary,
        );
        Some((scheduler, read.words))
    }

    fn directive<'r>(&self, row: &'r Row, script: &mut Script<'r>, found: &mut Found) {
        let is_in_head = script.first_command.is_none();
        if is_in_head && script.shebang.is_some_and(|shebang| row.indent > shebang.indent) {
            found.faults.push(directives::indented(self.listing, row));
        }
        let is_to_be_run = script.shebang.is_some() || script.has_body;
        let remarks = if is_to_be_run { Remarks::NeedHash } else { Remarks::Free };
        let expands = self.expands || row.is_quoted;
        let after_marker = directives::after_marker(&row.range);
        let read = directives::read(self.listing, after_marker, expands, remarks, self.vocabulary);
        found.faults.extend(read.fault);
        script.has_pattern |= read.is_pattern;
        script.is_partial |= read.is_pattern;
        if read.words.is_empty() {
            return;
        }
        if is_in_head {
            script.directives.push(read.words);
        } else {
            script.first_late.get_or_insert(row);
            script.late.push(read.words);
        }
    }

    fn finish(&self, script: Script, first: &Row, found: &mut Found) {
        let place = |range: &Range<usize>| self.listing.span(range.clone());
        found.faults.extend(self.too_late(&script));
        found
            .faults
            .extend(script.shebang.and_then(|row| shebang::fault(row.text, place(&row.range))));
        let has_words = !script.directives.is_empty() || !script.late.is_empty();
        found.unjudged += usize::from(script.has_pattern && !has_words);
        let mut add = |lines: Vec<Vec<Word>>, foreign, reading, is_one_job| {
            let words: Vec<Word> = lines.into_iter().flatten().collect();
            let Some(word) = words.first() else { return };
            let span =
                if reading == Reading::Whole { place(&first.range) } else { word.span.clone() };
            let (command, form) = (Command::Sbatch, Form::Directives);
            let submission = Submission { command, form, reading, words, span };
            found.jobs.push(Job { submission, foreign, is_one_job });
        };
        let (reading, is_one_job) = if script.shebang.is_none() {
            (Reading::Fragment, script.has_body && !script.is_partial)
        } else if script.is_partial || self.has_more_options || !script.late.is_empty() {
            (Reading::Fragment, true)
        } else {
            (Reading::Whole, false)
        };
        add(script.directives, script.foreign, reading, is_one_job);
        add(script.late, Vec::new(), Reading::Fragment, false);
    }

    /// Reports directives that Slurm never reads, because a command comes first.
    fn too_late(&self, script: &Script) -> Option<Diagnostic> {
        let (late, command) = (script.first_late?, script.first_command?);
        // Without a shebang, the lines may as well be two excerpts, or a program that writes them.
        let is_one_script = script.shebang.is_some()
            || self.is_shell
                && directives::is_surely_command(command.text)
                && !directives::repeats(&script.directives, &script.late);
        if !is_one_script || self.expands && self.depth == 0 {
            return None;
        }
        let message = match script.late.len() {
            1 => "Slurm does not read this directive, because it follows a command".to_owned(),
            n => format!("Slurm does not read these {n} directives, because they follow a command"),
        };
        let late = self.listing.span(late.range.clone());
        let finding = Diagnostic::new(&slurm::DIRECTIVE_AFTER_COMMAND, late, message)
            .related(self.listing.span(command.range.clone()), "the first command");
        Some(finding.help("move every `#SBATCH` line above the first command"))
    }
}
