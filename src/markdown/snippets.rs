//! Replaces `--8<--` lines with the lines of the files that they name.

mod parts;

use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Severity};
use base::source::{Source, Span};
use base::{paths, url};
use rustc_hash::FxHashMap;

use self::parts::{Parts, section_mark};
use super::Environment;
use super::includes::IncludedLine;
use super::limits::{self, MAX_EXPANDED_BYTES, MAX_INCLUDE_DEPTH, MAX_INCLUDES, MAX_LINES};
use super::lines::{self, Line};
use super::options::SnippetOptions;
use super::rules::{MISSING_SNIPPET, REMOTE_SNIPPET};
use crate::world::ReadError;

/// A page with its snippets in place.
pub struct Expanded {
    /// The page, then each file that it includes.
    pub sources: Vec<Arc<Source>>,
    pub diagnostics: Vec<Diagnostic>,
    lines: Vec<SourceLine>,
}

/// A line of the expanded page, by the index of its file and its range there.
struct SourceLine {
    source: usize,
    range: Range<usize>,
    shift: Shift,
}

/// Columns to take off a snippet's lines, and then to add, and levels to add to its headings.
#[derive(Clone, Copy, Default)]
struct Shift {
    strip: usize,
    pad: usize,
    headings: i8,
}

impl Expanded {
    pub fn lines(&self) -> Vec<Line<'_>> {
        let placed = |line: &SourceLine| line.shift.of(&self.sources[line.source], &line.range);
        self.lines.iter().map(placed).collect()
    }
}

impl Shift {
    fn of<'a>(self, source: &'a Arc<Source>, range: &Range<usize>) -> Line<'a> {
        let mut line = Line::new(source, range.clone());
        line.strip(self.strip);
        line.heading_shift = self.headings;
        if line.is_blank() { line } else { line.indented(self.pad) }
    }
}

/// Expands a page from the offset where its front matter ends, or else the lines that its
/// includes have made of it.
pub fn expand(
    page: &Arc<Source>,
    from: usize,
    included: Option<Vec<IncludedLine>>,
    options: &SnippetOptions,
    environment: &dyn Environment,
) -> Expanded {
    let mut expander = Expander {
        options,
        environment,
        out: Expanded { sources: Vec::new(), diagnostics: Vec::new(), lines: Vec::new() },
        files: Vec::new(),
        by_path: FxHashMap::default(),
        open: Vec::new(),
        includes: 0,
        bytes: 0,
        stopped: false,
    };
    expander.add_file(page.path.clone(), page.clone());
    match included {
        Some(lines) => expander.copy_included(lines),
        None => expander.copy(lines_of(0, lines::ranges(&page.text, from), Shift::default())),
    }
    let appended = if options.enabled { options.append.as_slice() } else { &[] };
    for target in appended {
        let end = page.text.len();
        expander.out.lines.push(SourceLine { source: 0, range: end..end, shift: Shift::default() });
        expander.include(target, Span::file(target), 0);
    }
    expander.out
}

fn lines_of(
    source: usize,
    ranges: impl Iterator<Item = Range<usize>>,
    shift: Shift,
) -> impl Iterator<Item = SourceLine> {
    ranges.map(move |range| SourceLine { source, range, shift })
}

struct Expander<'a> {
    options: &'a SnippetOptions,
    environment: &'a dyn Environment,
    out: Expanded,
    /// One for each of the sources.
    files: Vec<Included>,
    /// The index of the page and of each snippet.
    by_path: FxHashMap<String, usize>,
    /// The files that are being included, outermost first.
    open: Vec<usize>,
    includes: usize,
    /// Each file counts once, and so does each line that is taken from one.
    bytes: usize,
    stopped: bool,
}

/// What is found out once about a file, however often it is included.
struct Included {
    has_marks: bool,
    parts: Parts,
}

impl Expander<'_> {
    fn add(&mut self, source: Arc<Source>) -> usize {
        let has_marks = self.options.enabled && source.text.contains("8<-");
        self.out.sources.push(source);
        self.files.push(Included { has_marks, parts: Parts::default() });
        self.files.len() - 1
    }

    fn add_file(&mut self, path: String, source: Arc<Source>) -> usize {
        self.bytes += source.text.len();
        let index = self.add(source);
        self.by_path.insert(path, index);
        index
    }

    fn copy_included(&mut self, lines: Vec<IncludedLine>) {
        let mut indexes = FxHashMap::from_iter([(Arc::as_ptr(&self.out.sources[0]), 0)]);
        let placed = |IncludedLine { source, range, pad, heading_shift }| {
            let source = *indexes.entry(Arc::as_ptr(&source)).or_insert_with(|| self.add(source));
            SourceLine { source, range, shift: Shift { strip: 0, pad, headings: heading_shift } }
        };
        let lines: Vec<_> = lines.into_iter().map(placed).collect();
        self.copy(lines.into_iter());
    }

    fn copy(&mut self, lines: impl Iterator<Item = SourceLine>) {
        let mut in_list = false;
        for mut placed in lines {
            if self.out.lines.len() >= MAX_LINES {
                let message = format!("the page has more than {MAX_LINES} lines");
                self.stop(self.out.sources[placed.source].span(placed.range.clone()), message);
            }
            if self.stopped {
                return;
            }
            if self.files[placed.source].has_marks {
                let source = self.out.sources[placed.source].clone();
                let line = placed.shift.of(&source, &placed.range);
                let unescaped = line.body.trim_start_matches(';');
                match snippet_mark(unescaped) {
                    Some(_) if unescaped.len() < line.body.len() => {
                        placed.range.start = line.at + 1;
                        placed.shift = Shift { pad: line.indent, ..Shift::default() };
                    }
                    Some(SnippetMark::Include(target)) => {
                        self.include(target, line.part(target).span(), line.indent);
                        continue;
                    }
                    Some(SnippetMark::List) => {
                        in_list = !in_list;
                        continue;
                    }
                    _ if in_list && !line.is_blank() => {
                        self.include(line.trimmed(), line.span(), line.indent);
                        continue;
                    }
                    _ if section_mark(line.body).is_some() => continue,
                    _ => {}
                }
            }
            self.out.lines.push(placed);
        }
    }

    fn include(&mut self, target: &str, at: Span, pad: usize) {
        if target.starts_with(';') || self.stopped {
            return;
        }
        if target.contains("://") && url::is_external(target) {
            let fault = Diagnostic::new(&REMOTE_SNIPPET, at, format!("`{target}` is not fetched"));
            let help = "download it before the build, and include the local file";
            return self.out.diagnostics.push(fault.help(help));
        }
        self.includes += 1;
        if self.includes > MAX_INCLUDES {
            return self.stop(at, format!("the page includes more than {MAX_INCLUDES} snippets"));
        }
        if self.open.len() >= MAX_INCLUDE_DEPTH {
            return self
                .stop(at, format!("snippets are nested more than {MAX_INCLUDE_DEPTH} deep"));
        }
        let (path, selection) = split_target(target);
        let Some(index) = self.find(path, &at) else { return };
        if self.open.contains(&index) {
            return self.missing(at, format!("`{path}` includes itself"), "remove this line");
        }
        let source = self.out.sources[index].clone();
        let included = &mut self.files[index];
        let before = included.parts.weight();
        let ranges = included.parts.select(&source.text, selection);
        let selected = ranges.iter().flatten().map(|line| line.len() + 1).sum::<usize>();
        self.bytes += selected + included.parts.weight() - before;
        if self.bytes > MAX_EXPANDED_BYTES {
            let limit = MAX_EXPANDED_BYTES >> 20;
            return self.stop(at, format!("the page's snippets add up to more than {limit} MiB"));
        }
        let ranges = match ranges {
            Ok(ranges) => ranges,
            Err(help) => {
                return self.missing(at, format!("`{path}` has no part `{selection}`"), &help);
            }
        };
        let mut shift = Shift { pad, ..Shift::default() };
        if self.options.dedent && !selection.is_empty() {
            let lines = ranges.iter().map(|range| Line::new(&source, range.clone()));
            shift.strip = lines.filter(|l| !l.is_blank()).map(|l| l.indent).min().unwrap_or(0);
        }
        self.open.push(index);
        self.copy(lines_of(index, ranges.into_iter(), shift));
        self.open.pop();
    }

    /// Reads a snippet from the first folder that has it, and gives its index among the sources.
    fn find(&mut self, path: &str, at: &Span) -> Option<usize> {
        for base in &self.options.paths {
            // A path in the settings may name the one file that can be included from there.
            let is_that_file = paths::file_name(base) == path;
            let full = if is_that_file { paths::normalise(base) } else { paths::join(base, path) };
            if let Some(&index) = self.by_path.get(&full) {
                return Some(index);
            }
            match self.environment.read(&full) {
                Ok(source) => return Some(self.add_file(full, source)),
                Err(ReadError::Missing) => {}
                Err(error) => {
                    self.out.diagnostics.push(error.diagnostic(&full, at.clone()));
                    return None;
                }
            }
        }
        let folders: Vec<_> = self.options.paths.iter().map(|base| format!("`{base}`")).collect();
        let help = format!("snippets are looked for in {} of the site's root", folders.join(", "));
        self.missing(at.clone(), format!("the snippet `{path}` does not exist"), &help);
        None
    }

    fn missing(&mut self, at: Span, message: String, help: &str) {
        let severity = if self.options.required { Severity::Error } else { Severity::Warning };
        let fault = Diagnostic::new(&MISSING_SNIPPET, at, message).severity(severity);
        self.out.diagnostics.push(fault.help(help));
    }

    fn stop(&mut self, at: Span, message: String) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.out.diagnostics.push(limits::exceeded(at, message));
        }
    }
}

enum SnippetMark<'a> {
    Include(&'a str),
    /// Opens or closes a list of files.
    List,
    Section,
}

fn snippet_mark(line: &str) -> Option<SnippetMark<'_>> {
    let rest = line.strip_prefix('-')?.trim_start_matches('-').strip_prefix("8<-")?;
    let rest = rest.trim_start_matches('-').trim();
    let quoted = |quote| rest.strip_prefix(quote)?.strip_suffix(quote);
    match quoted('"').or_else(|| quoted('\'')) {
        Some(target) => Some(SnippetMark::Include(target.trim())),
        None if rest.is_empty() => Some(SnippetMark::List),
        None => section_mark(line).map(|_| SnippetMark::Section),
    }
}

/// Splits `file:1:3,7:9` or `file:section` into the file and the rest, which may be empty.
fn split_target(target: &str) -> (&str, &str) {
    let is_selection = |text: &str| {
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-:,".contains(&byte))
    };
    let split = target.split_once(':').filter(|(_, selection)| is_selection(selection));
    split.map_or((target, ""), |(path, selection)| (path.trim(), selection))
}
