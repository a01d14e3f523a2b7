//! What `{% include-markdown %}` and `{% include %}` bring in, as the MkDocs plugin has it.

use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Severity};
use base::source::{Source, Span};
use base::{paths, url};

use super::links::way;
use super::pattern::Pattern;
use super::tag::{self, Request, Tag};
use super::{Includer, Spliced};
use crate::markdown::front_matter;
use crate::markdown::options::{Dialect, IncludeOptions};
use crate::markdown::rules::{INVALID_INCLUDE, MISSING_SNIPPET, REMOTE_SNIPPET};
use crate::world::ReadError;

/// Where a tag stands.
struct Holder<'a> {
    tag: Span,
    /// The folder of its file.
    folder: &'a str,
    /// The folder from which the links around it start.
    link_folder: &'a str,
    /// The spaces and words before it.
    indent: Spliced,
}

impl Includer<'_> {
    /// `text`, which is from the file at `path`, with its tags replaced.
    pub(super) fn with_tags(&mut self, text: Spliced, path: &str, link_folder: &str) -> Spliced {
        let site = &self.options.includes;
        if site.opening_tag.is_empty() || self.excluded().any(|it| it.matches(path)) {
            return text;
        }
        let (mut out, mut done) = (Spliced::default(), 0);
        while let Some(tag) = tag::find(text.text(), done, site) {
            out.push_part(&text, done..tag.indent_start);
            done = tag.range.end;
            let holder = Holder {
                tag: text.span(tag.range.clone()).unwrap_or_else(|| Span::file(path)),
                folder: paths::parent(path),
                link_folder,
                indent: text.part(tag.indent_start..tag.range.start),
            };
            let parts = if self.stopped { Vec::new() } else { self.parts(&tag, &holder) };
            parts.iter().for_each(|part| out.push(part));
            if parts.is_empty() {
                out.push(&holder.indent);
            }
        }
        out.push_part(&text, done..text.text().len());
        out
    }

    /// What the site's settings keep from being included.
    fn excluded(&self) -> impl Iterator<Item = Pattern> {
        let site = &self.options.includes;
        site.exclude.iter().map(|pattern| Pattern::new(&site.folder, pattern))
    }

    /// What a tag brings in of each of its files.
    fn parts(&mut self, tag: &Tag<'_>, holder: &Holder<'_>) -> Vec<Spliced> {
        let at = &holder.tag;
        let Some(request) = self.request(tag, at) else { return Vec::new() };
        let options = &request.options;
        let [start, end] = [&options.start, &options.end]
            .map(|typed| typed.as_deref().filter(|it| !it.is_empty()).map(tag::unescaped));
        let files = self.files(&request, holder);
        if let Some(fault) = missing_delimiters(&files, &request.target, [&start, &end], at) {
            self.report(fault);
        }
        let mut parts = Vec::new();
        for file in files {
            let has_front_matter = tag.is_markdown && start.is_none();
            let from = if has_front_matter { end_of_front_matter(&file) } else { 0 };
            let ranges = between(&file.text, from, start.as_deref(), end.as_deref());
            let Some(text) = self.text_of(file, &ranges, options, holder) else { break };
            let text = if options.comments { with_comments(&text, &request) } else { text };
            let (lines, width) = (text.whole_lines().count(), holder.indent.text().len());
            let bytes = text.text().len().saturating_add(lines.saturating_mul(width));
            if self.afford(at, |budget| budget.keep(bytes) && budget.lines(16 * lines)) {
                parts.push(indented(&text, &holder.indent, tag.is_markdown, options));
            }
        }
        parts
    }

    /// Reads a tag. `None` if it brings in nothing, which is reported.
    fn request(&mut self, tag: &Tag<'_>, at: &Span) -> Option<Request> {
        let fault = |rule, message: String| Diagnostic::new(rule, at.clone(), message);
        let request = tag.request(&self.options.includes).map_err(|(message, help)| {
            self.report(fault(&INVALID_INCLUDE, message).help(help));
        });
        let request = request.ok()?;
        let target = &request.target;
        for name in &request.unknown {
            let fault = fault(&INVALID_INCLUDE, format!("the argument `{name}` has no effect"));
            let help = format!("this tag takes `{}`", tag.arguments().join("`, `"));
            self.report(fault.severity(Severity::Warning).help(help));
        }
        if request.options.order.is_unsteady() && Pattern::has_wildcards(target) {
            let message = "the files are included in the order of their paths".to_owned();
            let help =
                "an order by chance or by time would differ between builds: number the files";
            self.report(fault(&INVALID_INCLUDE, message).severity(Severity::Warning).help(help));
        }
        let refusal = if url::is_external(target) {
            let help = "download it before the build, and include the local file";
            fault(&REMOTE_SNIPPET, format!("`{target}` is not fetched")).help(help)
        } else if self.is_open(at) {
            fault(&MISSING_SNIPPET, format!("`{target}` includes itself")).help("remove this tag")
        } else {
            return Some(request);
        };
        self.report(refusal);
        None
    }

    /// Reads the files that a tag names, in their order.
    fn files(&mut self, request: &Request, holder: &Holder<'_>) -> Vec<Arc<Source>> {
        let (at, target, content) = (&holder.tag, &request.target, &self.options.includes.folder);
        let folder_of = |typed: &str| {
            let is_near = typed.starts_with("./") || typed.starts_with("../");
            if is_near { holder.folder } else { content }
        };
        let own = request.exclude.iter().map(|typed| Pattern::new(folder_of(typed), typed));
        let excluded: Vec<Pattern> = self.excluded().chain(own).collect();
        let (environment, whole) = (self.environment, paths::join(folder_of(target), target));
        let read = |path: &str| environment.read_in(path, &request.options.encoding);
        let mut named = vec![whole.clone()];
        if Pattern::has_wildcards(target) && matches!(read(&whole), Err(ReadError::Missing)) {
            let pattern = Pattern::new(folder_of(target), target);
            named = match environment.files_below(&pattern.folder, pattern.depth) {
                Ok(listed) if self.afford(at, |budget| budget.elements(listed.len())) => listed,
                Ok(_) | Err(ReadError::Missing) => Vec::new(),
                Err(error) => {
                    self.report(error.diagnostic(&pattern.folder, at.clone()));
                    return Vec::new();
                }
            };
            named.retain(|path| pattern.matches(path));
        }
        let (mut files, faults) = (Vec::new(), self.diagnostics.len());
        for path in named.iter().filter(|path| !excluded.iter().any(|it| it.excludes(path))) {
            if !self.may_include(at) {
                break;
            }
            match read(path) {
                Ok(file) if self.afford(at, |it| it.scan(2 * file.text.len())) => files.push(file),
                Ok(_) | Err(ReadError::Missing) => {}
                Err(error) => self.report(error.diagnostic(path, at.clone())),
            }
        }
        if files.is_empty() && self.diagnostics.len() == faults {
            let message = format!("there is no file `{whole}` to include");
            let help = format!(
                "a path starts at this file's folder if it opens with `./` or `../`, and else at \
                 `{content}`; what `exclude` names does not count"
            );
            self.report(Diagnostic::new(&MISSING_SNIPPET, at.clone(), message).help(help));
        }
        request.options.order.sort(&mut files);
        files
    }

    /// Some ranges of a file, with its own tags replaced, and changed as the options say.
    fn text_of(
        &mut self,
        file: Arc<Source>,
        ranges: &[Range<usize>],
        options: &IncludeOptions,
        holder: &Holder<'_>,
    ) -> Option<Spliced> {
        let mut link_folder = holder.link_folder.to_owned();
        if options.rewrite_relative_urls {
            link_folder = paths::join(&link_folder, &way(holder.folder, paths::parent(&file.path)));
        }
        self.afford(&holder.tag, |budget| budget.elements(ranges.len())).then_some(())?;
        let file = self.link_folders.starting_from(file, &link_folder);
        let mut text = Spliced::default();
        ranges.iter().for_each(|range| text.push_from(&file, range.clone()));
        if options.recursive {
            self.open.push(holder.tag.clone());
            text = self.with_tags(text, &file.path, &link_folder);
            self.open.pop();
        }
        if !options.trailing_newlines {
            text = text.part(0..text.text().trim_end_matches('\n').len());
        }
        text.shift_headings(options.heading_offset);
        Some(if options.dedent { text.dedented() } else { text })
    }
}

/// The finding for a `start` or `end` that none of a tag's files has.
fn missing_delimiters(
    files: &[Arc<Source>],
    target: &str,
    delimiters: [&Option<String>; 2],
    at: &Span,
) -> Option<Diagnostic> {
    let is_missing = |text: &&str| !files.iter().any(|file| file.text.contains(text));
    let missing = delimiters.map(|delimiter| delimiter.as_deref().filter(is_missing));
    let outcome = match missing {
        _ if files.is_empty() => return None,
        [None, None] => return None,
        [Some(_), Some(_)] => "all of it is included",
        [Some(_), None] if delimiters[1].is_none() => "nothing is included",
        [Some(_), None] => "it is included from its start",
        [None, Some(_)] => "it is included to its end",
    };
    let shown = |text: &str| format!("`{}`", text.replace('\n', "\\n"));
    let missing: Vec<_> = missing.into_iter().flatten().map(shown).collect();
    let message = format!("`{target}` has no {}, so {outcome}", missing.join(" and no "));
    let fault = Diagnostic::new(&MISSING_SNIPPET, at.clone(), message).severity(Severity::Warning);
    Some(fault.help("mark the part in that file, or correct `start` and `end`"))
}

fn end_of_front_matter(file: &Arc<Source>) -> usize {
    let end = front_matter::read(file, Dialect::Commonmark).end.min(file.text.len());
    if end == 0 { 0 } else { file.text.len() - file.text[end..].trim_start_matches('\n').len() }
}

/// The ranges of a text from `from` on that lie between its delimiters.
fn between(text: &str, from: usize, start: Option<&str>, end: Option<&str>) -> Vec<Range<usize>> {
    let rest = &text[from..];
    let parts: Vec<&str> = match (start, end) {
        (None, None) => vec![rest],
        (Some(start), None) => rest.split_once(start).map(|it| it.1).into_iter().collect(),
        (None, Some(end)) => rest.split(end).take(1).collect(),
        // One mark may both open and close a part, and a part may come several times.
        (Some(start), Some(end)) => (rest.split(start).skip(usize::from(rest.contains(start))))
            .flat_map(|part| part.split(end).step_by(2))
            .collect(),
    };
    let range = |part: &str| {
        let start = base::text::offset_in(text, part);
        start..start + part.len()
    };
    parts.into_iter().map(range).collect()
}

/// Puts comments around a text that say where it came from.
fn with_comments(text: &Spliced, request: &Request) -> Spliced {
    let escaped = |text: &str| {
        let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;")];
        entities.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
    };
    let IncludeOptions { start, end, trailing_newlines, .. } = &request.options;
    let delimiters = match [start, end].map(|it| escaped(it.as_deref().unwrap_or(""))) {
        [start, end] if start.is_empty() && end.is_empty() => String::new(),
        [start, end] => format!("'{start}' '{end}' "),
    };
    let (target, gap) = (escaped(&request.target), if *trailing_newlines { "\n" } else { "" });
    let mut out = Spliced::default();
    out.push_str(&format!("<!-- BEGIN INCLUDE {target} {delimiters}-->{gap}"));
    out.push(text);
    out.push_str(&format!("{gap}<!-- END INCLUDE -->"));
    out
}

/// Puts a text behind what stood before its tag. `include` repeats that on each line, and
/// `include-markdown` repeats its width.
fn indented(text: &Spliced, indent: &Spliced, is_markdown: bool, site: &IncludeOptions) -> Spliced {
    let (mut out, mut spaces) = (Spliced::default(), Spliced::default());
    spaces.push_str(&" ".repeat(indent.text().replace('\t', "    ").chars().count()));
    out.push(indent);
    for line in text.whole_lines() {
        if line.start > 0 && site.preserve_includer_indent {
            out.push(if is_markdown { &spaces } else { indent });
        }
        out.push_part(text, line);
    }
    out
}
