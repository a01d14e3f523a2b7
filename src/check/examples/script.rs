//! Finds the batch scripts and command lines in a block of code.
//!
//! A block may hold several scripts, a session that prints one, or a here-document that writes one.

use std::ops::Range;

use super::directives::{self, Line};
use super::listing::Listing;
use super::placeholder::Vocabulary;
use super::{Found, Job, command_line};
use crate::diagnostic::Diagnostic;
use crate::markdown::Code;
use crate::shell::{self, Dialect, Heredoc, Parsed};
use crate::slurm::{self, Command, Form, Reading, Submission, Word};

/// Here-documents nested more deeply than this are not searched.
const DEEPEST: usize = 4;

/// A stretch of a block: all of it, or a here-document.
struct Stretch<'a, 's> {
    listing: &'a Listing<'a>,
    vocabulary: &'a Vocabulary<'s>,
    range: Range<usize>,
    /// Whether variables are replaced before Slurm sees the text.
    expands: bool,
    /// Whether the lines that are no directives are commands, and not some program's source.
    is_shell: bool,
    /// Whether an `sbatch` command line nearby may add options to the scripts.
    has_more_options: bool,
    depth: usize,
}

#[derive(Default)]
struct Script {
    /// From its first line to its last.
    range: Range<usize>,
    shebang: Option<Range<usize>>,
    /// The words of each directive that Slurm reads, and of each that comes too late.
    directives: Vec<Vec<Word>>,
    late: Vec<Vec<Word>>,
    first_directive: Option<Range<usize>>,
    first_late: Option<Range<usize>>,
    first_command: Option<Range<usize>>,
    /// Whether an ellipsis or a pattern stands for further directives.
    is_partial: bool,
    has_pattern: bool,
    /// Whether commands follow the directives, which are then no mere list of alternatives.
    has_body: bool,
}

/// `has_more_options` says that the page goes on to submit the block with options of `sbatch`.
pub(super) fn find(
    code: &Code,
    has_more_options: bool,
    vocabulary: &Vocabulary,
    found: &mut Found,
) {
    const PLAIN: &[&str] = &["", "text", "txt", "none", "plain", "plaintext", "output"];
    if code.custom.is_some() || !super::mentions_slurm(&code.text) {
        return;
    }
    let listing = &Listing::of_code(code);
    let is_shell = Dialect::of(&code.language).is_some() || PLAIN.contains(&&*code.language);
    // Source in another language that holds directives is a template, unless it is the script.
    let expands = !is_shell && !code.text.starts_with("#!");
    let range = 0..code.text.len();
    Stretch { listing, vocabulary, range, expands, is_shell, has_more_options, depth: 0 }
        .search(found);
}

impl Stretch<'_, '_> {
    fn search(mut self, found: &mut Found) {
        let start = self.range.start;
        let mut parsed = shell::parse(&self.listing.text[self.range.clone()]);
        parsed.shift(start);
        let mut commands: Vec<(usize, Submission)> = Vec::new();
        for invocation in &parsed.invocations {
            let submission =
                command_line::read(&invocation.arguments, self.listing, self.vocabulary);
            commands.extend(submission.map(|s| (invocation.arguments[0].range.start, s)));
        }
        self.has_more_options |= commands.iter().any(|(_, s)| s.command == Command::Sbatch);
        let scripts = self.scripts(&parsed, found);
        let mut batch = scripts.iter().filter(|s| s.first_directive.is_some()).peekable();
        let mut in_allocation = false;
        for (at, mut submission) in commands {
            while batch.next_if(|script| script.range.end <= at).is_some() {}
            let in_script = batch.peek().is_some_and(|script| script.range.contains(&at));
            let is_step = in_script || in_allocation && submission.reading != Reading::Whole;
            if submission.command == Command::Srun && is_step {
                submission.reading = Reading::Step;
            }
            in_allocation |= submission.command == Command::Salloc;
            found.jobs.push(Job { submission, is_one_job: false });
        }
        for script in scripts {
            self.finish(script, found);
        }
        for Heredoc { body, expands, .. } in parsed.heredocs {
            if self.depth < DEEPEST && super::mentions_slurm(&self.listing.text[body.clone()]) {
                let (expands, depth) = (self.expands || expands, self.depth + 1);
                Stretch { range: body, expands, depth, is_shell: true, ..self }.search(found);
            }
        }
    }

    /// Each line that is not in a here-document, without the blanks at its end.
    fn lines(&self, parsed: &Parsed) -> impl Iterator<Item = Range<usize>> {
        let mut bodies = parsed.heredocs.iter().map(|heredoc| &heredoc.body).peekable();
        let mut next = self.range.start;
        self.listing.text[self.range.clone()].split_inclusive('\n').filter_map(move |line| {
            let start = next;
            next += line.len();
            while bodies.next_if(|body| body.end < start).is_some() {}
            let is_body = bodies.peek().is_some_and(|body| body.start <= start);
            (!is_body).then(|| start..start + line.trim_end().len())
        })
    }

    fn scripts(&self, parsed: &Parsed, found: &mut Found) -> Vec<Script> {
        let mut scripts: Vec<Script> = Vec::new();
        let mut script = Script { range: self.range.start..self.range.start, ..Script::default() };
        let mut quoted = parsed.strings.iter().peekable();
        for whole in self.lines(parsed) {
            let text = self.listing.text[whole.clone()].trim_start();
            let line = whole.end - text.len()..whole.end;
            while quoted.next_if(|string| string.end < line.start).is_some() {}
            let string =
                quoted.peek().filter(|string| self.is_shell && string.contains(&line.start));
            let kind = Line::of(text);
            let starts_anew = match kind {
                Line::Shebang | Line::ShebangWithoutHash | Line::Branch | Line::Prompt => true,
                Line::ShebangWithoutBang => {
                    script.shebang.is_none() && script.first_directive.is_none()
                }
                Line::Alternative => script.shebang.is_none(),
                // A script that `echo` prints starts within the string.
                Line::Directive => {
                    string.is_some() && script.first_command.is_some() && script.late.is_empty()
                }
                _ => false,
            };
            if starts_anew {
                let next = Script { range: line.clone(), ..Script::default() };
                scripts.push(std::mem::replace(&mut script, next));
            }
            script.range.end = line.end;
            match kind {
                Line::Shebang | Line::ShebangWithoutBang if starts_anew => {
                    script.shebang = Some(line)
                }
                Line::ShebangWithoutHash => {
                    (script.shebang, script.first_command) = (Some(line.clone()), Some(line));
                }
                Line::Directive => {
                    let line = line.start..string.map_or(line.end, |s| s.end.min(line.end));
                    self.directive(line, string.is_some(), &mut script, found);
                }
                Line::Misspelt if script.first_command.is_none() => {
                    found.faults.push(directives::misspelt(self.listing, line));
                }
                Line::Ellipsis => script.is_partial |= script.first_command.is_none(),
                Line::Command => {
                    script.has_body |=
                        script.first_directive.is_some() && directives::is_surely_command(text);
                    script.first_command.get_or_insert(line);
                }
                _ => {}
            }
        }
        scripts.push(script);
        scripts
    }

    fn directive(&self, line: Range<usize>, quoted: bool, script: &mut Script, found: &mut Found) {
        let indent = |line: &Range<usize>| {
            let before = &self.listing.text[self.range.start..line.start];
            before.len() - before.trim_end_matches([' ', '\t']).len()
        };
        script.first_directive.get_or_insert(line.clone());
        if script.shebang.as_ref().is_some_and(|shebang| indent(&line) > indent(shebang))
            && script.first_command.is_none()
        {
            found.faults.push(directives::indented(self.listing, line.clone()));
        }
        let expands = self.expands || quoted;
        let read = directives::read(self.listing, line.clone(), expands, self.vocabulary);
        found.faults.extend(read.fault);
        script.has_pattern |= read.is_pattern;
        script.is_partial |= read.is_pattern;
        if read.words.is_empty() {
            return;
        }
        if script.first_command.is_some() {
            script.first_late.get_or_insert(line);
            script.late.push(read.words);
        } else {
            script.directives.push(read.words);
        }
    }

    fn finish(&self, script: Script, found: &mut Found) {
        found.faults.extend(self.too_late(&script));
        let Some(first) = script.first_directive else { return };
        found.faults.extend(script.shebang.clone().and_then(|line| self.no_shebang(line)));
        let has_words = !script.directives.is_empty() || !script.late.is_empty();
        found.patterns += usize::from(script.has_pattern && !has_words);
        let mut add = |lines: Vec<Vec<Word>>, reading, is_one_job| {
            let words: Vec<Word> = lines.into_iter().flatten().collect();
            let span = match reading {
                Reading::Whole => Some(self.listing.span(first.clone())),
                _ => words.first().map(|word| word.span.clone()),
            };
            if let Some(span) = span.filter(|_| !words.is_empty()) {
                let (command, form) = (Command::Sbatch, Form::Directives);
                let submission = Submission { command, form, reading, words, span };
                found.jobs.push(Job { submission, is_one_job });
            }
        };
        if script.shebang.is_none() {
            add(script.directives, Reading::Fragment, script.has_body && !script.is_partial);
        } else if script.is_partial || self.has_more_options || !script.late.is_empty() {
            add(script.directives, Reading::Fragment, true);
        } else {
            add(script.directives, Reading::Whole, false);
        }
        add(script.late, Reading::Fragment, false);
    }

    fn no_shebang(&self, line: Range<usize>) -> Option<Diagnostic> {
        let text = &self.listing.text[line.clone()];
        (Line::of(text) == Line::ShebangWithoutBang).then(|| {
            let message =
                format!("`{text}` is a comment, and sbatch refuses a script without `#!`");
            Diagnostic::new(&slurm::INVALID_SCRIPT, self.listing.span(line), message)
                .help(format!("write `#!{}`", text.trim_start_matches(['#', ' ', '!'])))
        })
    }

    /// Reports directives that Slurm never reads, because a command comes first.
    fn too_late(&self, script: &Script) -> Option<Diagnostic> {
        let (late, command) = (script.first_late.clone()?, script.first_command.clone()?);
        let text = &self.listing.text[command.clone()];
        // Without a shebang, the lines may as well be two excerpts, or a program that writes them.
        let is_one_script = script.shebang.is_some()
            || self.is_shell
                && directives::is_surely_command(text)
                && !directives::repeats(&script.directives, &script.late);
        if !is_one_script || self.expands && self.depth == 0 {
            return None;
        }
        let (late, command) = (self.listing.span(late), self.listing.span(command));
        let rule = &slurm::DIRECTIVE_AFTER_COMMAND;
        Some(if Line::of(text) == Line::ShebangWithoutHash {
            let message =
                format!("`{text}` lacks its `#`, so it is a command and no directive is read");
            Diagnostic::new(rule, command, message)
                .related(late, "the first directive that is lost")
                .help(format!("write `#{text}`"))
        } else {
            let message = match script.late.len() {
                1 => "Slurm does not read this directive, because it follows a command".to_owned(),
                n => format!(
                    "Slurm does not read these {n} directives, because they follow a command"
                ),
            };
            Diagnostic::new(rule, late, message)
                .related(command, "the first command")
                .help("move every `#SBATCH` line above the first command")
        })
    }
}
