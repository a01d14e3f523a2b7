//! Replaces `{% include-markdown "file" %}`, `{% include "file" %}` and `{!file!}` with the text
//! of the files that they name, and `{{ read_csv("file") }}` with its table.
//!
//! Unlike snippets, these work on text and not on lines: a tag may stand within a line, and bring
//! in a part of one. They come first, so what they bring in may have snippets.

mod data_tables;
mod links;
mod pattern;
mod short;
mod spliced;
mod tag;
mod tags;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::paths;
use base::source::{Source, Span};

pub use self::data_tables::TableReader;
pub use self::links::LinkFolders;
pub use self::spliced::IncludedLine;
use self::spliced::Spliced;
use super::limits::{self, Budget, MAX_EXPANDED_BYTES, MAX_INCLUDE_DEPTH, MAX_INCLUDES};
use super::{Environment, Options};

/// A page with its includes in place.
#[derive(Default)]
pub struct Included {
    /// `None` if they are the page's own.
    pub lines: Option<Vec<IncludedLine>>,
    pub link_folders: LinkFolders,
    pub diagnostics: Vec<Diagnostic>,
}

/// Expands a page from the offset where its front matter ends.
pub fn expand(
    page: &Arc<Source>,
    from: usize,
    options: &Options,
    environment: &dyn Environment,
) -> Included {
    let (tags, short) = (&options.includes, &options.short_includes);
    let has_tags = tags.enabled && page.text.contains(&tags.opening_tag);
    let reads_tables = options.data_tables.enabled && !environment.jinja_reads_tables();
    let has_tables = reads_tables && page.text.contains("{{");
    if !(has_tags
        || has_tables
        || environment.has_jinja(&page.text)
        || (short.enabled && page.text.contains("{!")))
    {
        return Included::default();
    }
    let mut includer = Includer {
        options,
        environment,
        link_folders: LinkFolders::of_page(page),
        diagnostics: Vec::new(),
        open: Vec::new(),
        count: 0,
        budget: Budget::new(),
        stopped: false,
    };
    let mut text = Spliced::of(page, from.min(page.text.len())..page.text.len());
    if has_tags {
        text = includer.with_tags(text, &page.path, paths::parent(&page.path));
    }
    let has_jinja = environment.has_jinja(text.text());
    if has_jinja {
        text = includer.with_jinja(text, page);
    }
    if reads_tables {
        text = includer.with_data_tables(text, page);
    }
    if short.enabled {
        text = includer.with_short_includes(text);
    }
    if has_jinja && (reads_tables || short.enabled) {
        text = text.in_one_source(page, &mut includer.link_folders);
    }
    let lines = text.lines(page, &mut includer.link_folders, &includer.budget);
    includer.afford(&page.span(0..0), |_| true);
    let Includer { link_folders, diagnostics, .. } = includer;
    Included { lines: Some(lines), link_folders, diagnostics }
}

/// Each kind of include adds its own methods, in its own file.
struct Includer<'a> {
    options: &'a Options,
    environment: &'a dyn Environment,
    link_folders: LinkFolders,
    diagnostics: Vec<Diagnostic>,
    /// The tags that are being replaced, outermost first.
    open: Vec<Span>,
    /// How many files have been included.
    count: usize,
    budget: Budget,
    stopped: bool,
}

impl Includer<'_> {
    fn with_jinja(&mut self, text: Spliced, page: &Arc<Source>) -> Spliced {
        let given = text.to_source(page);
        let Some(mut printed) = self.environment.run_jinja(&given) else { return text };
        self.diagnostics.append(&mut printed.diagnostics);
        text.rewritten(&given, printed.text, printed.pieces, &mut self.link_folders)
    }

    fn report(&mut self, fault: Diagnostic) {
        if self.afford(&fault.span, |budget| budget.elements(8)) {
            self.diagnostics.push(fault);
        }
    }

    /// Pays for some work, and says whether it may be done.
    fn afford(&mut self, at: &Span, pay: impl FnOnce(&Budget) -> bool) -> bool {
        if !pay(&self.budget) || self.budget.is_spent() {
            let limit = MAX_EXPANDED_BYTES >> 20;
            self.stop(at, format!("the page's includes need more than the limit of {limit} MiB"));
        }
        !self.stopped
    }

    /// Counts one more file for the tag at `at`, and says whether it may be included.
    fn may_include(&mut self, at: &Span) -> bool {
        self.count += 1;
        if self.count > MAX_INCLUDES {
            self.stop(at, format!("the page includes more than {MAX_INCLUDES} files"));
        } else if self.open.len() >= MAX_INCLUDE_DEPTH {
            self.stop(at, format!("includes are nested more than {MAX_INCLUDE_DEPTH} deep"));
        }
        !self.stopped
    }

    /// Whether the tag at `at` has led back to itself. A page may include another part of itself.
    fn is_open(&self, at: &Span) -> bool {
        let at = at.as_written();
        self.open.iter().any(|open| open.as_written().contains(&at))
    }

    fn stop(&mut self, at: &Span, message: String) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.diagnostics.push(limits::exceeded(at.clone(), message));
        }
    }
}
