//! What `{!file!}` brings in, as the extension `markdown_include` has it.

use std::ops::Range;
use std::sync::LazyLock;

use base::diagnostic::{Diagnostic, Severity};
use base::source::Span;
use base::{paths, url};
use regex::Regex;

use super::{Includer, Spliced};
use crate::markdown::rules::{INVALID_INCLUDE, MISSING_SNIPPET, REMOTE_SNIPPET};
use crate::world::ReadError;

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{![ \t]*(.+?)[ \t]*!(?:lines=([0-9 -]+))?\}").expect("a valid pattern")
});

impl Includer<'_> {
    pub(super) fn with_short_includes(&mut self, text: Spliced) -> Spliced {
        let options = &self.options.short_includes;
        let (mut out, mut done) = (Spliced::default(), 0);
        // The level of the last heading, and how far that has been looked for.
        let (mut level, mut seen) = (0, 0);
        for found in MARK.captures_iter(text.text()) {
            let (mark, lines) = (found.get_match().range(), found.get(2).map(|it| it.as_str()));
            out.push_part(&text, done..mark.start);
            done = mark.end;
            if options.inherit_heading_depth {
                (level, seen) = (out.last_heading_level(seen).unwrap_or(level), out.text().len());
            }
            let included = text.span(mark).and_then(|at| self.short_include(&found[1], lines, at));
            if let Some(mut included) = included {
                included.shift_headings(options.heading_offset.saturating_add(level));
                let (whole, start) = (included.text(), included.text().trim_start());
                let from = whole.len() - start.len();
                out.push_part(&included, from..from + start.trim_end().len());
            }
        }
        out.push_part(&text, done..text.text().len());
        out
    }

    fn short_include(&mut self, target: &str, lines: Option<&str>, at: Span) -> Option<Spliced> {
        let options = &self.options.short_includes;
        let fault = |rule, message: String| Diagnostic::new(rule, at.clone(), message);
        let severity = if options.required { Severity::Error } else { Severity::Warning };
        let missing = |message| fault(&MISSING_SNIPPET, message).severity(severity);
        let path = paths::join(&options.folder, target);
        self.may_include(&at).then_some(())?;
        let file = if target.contains("://") && url::is_external(target) {
            let help = "download it before the build, and include the local file";
            Err(fault(&REMOTE_SNIPPET, format!("`{target}` is not fetched")).help(help))
        } else if self.is_open(&at) {
            Err(missing(format!("`{target}` includes itself")).help("remove this include"))
        } else {
            match self.environment.read_in(&path, &options.encoding) {
                Ok(file) => Ok(file),
                Err(ReadError::Missing) => {
                    let help = format!("a path starts at `{}` of the site's root", options.folder);
                    Err(missing(format!("there is no file `{path}` to include")).help(help))
                }
                Err(error) => Err(error.diagnostic(&path, at.clone())),
            }
        };
        let file = file.map_err(|fault| self.report(fault)).ok()?;
        self.afford(&at, |budget| budget.keep(file.text.len())).then_some(())?;
        self.open.push(at.clone());
        let text = self.with_short_includes(Spliced::of(&file, 0..file.text.len()));
        self.open.pop();
        let Some(lines) = lines else { return Some(text) };

        let (all, mut out): (Vec<_>, _) = (text.whole_lines().collect(), Spliced::default());
        for typed in lines.split_whitespace() {
            let Some(wanted) = line_numbers(typed).filter(|wanted| wanted.start < all.len()) else {
                let fault = fault(&INVALID_INCLUDE, format!("`{path}` has no lines `{typed}`"));
                let help = format!("it has {}; write them like `lines=1 4-6`", all.len());
                self.report(fault.severity(Severity::Warning).help(help));
                continue;
            };
            let range = all[wanted.start].start..all[wanted.end.min(all.len()) - 1].end;
            self.afford(&at, |budget| budget.keep(range.len() + 8)).then_some(())?;
            out.push_part(&text, range);
            out.push_str(if out.text().ends_with('\n') { "" } else { "\n" });
        }
        Some(out)
    }
}

/// `4` or `4-6`, as a range that counts from 0 and is not empty.
fn line_numbers(typed: &str) -> Option<Range<usize>> {
    let (first, last) = typed.split_once('-').unwrap_or((typed, typed));
    let range = first.parse::<usize>().ok()?.checked_sub(1)?..last.parse().ok()?;
    (!range.is_empty()).then_some(range)
}
