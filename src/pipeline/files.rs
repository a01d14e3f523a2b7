//! What each output path holds. `build` asks for all of them, and `serve` for one at a time.

use std::borrow::Cow;

use base::diagnostic::Diagnostic;

use super::LoadedSite;
use crate::render::layout::{self, Layout};
use crate::render::templates::Rendered;
use crate::render::{feed, plain};
use crate::site::{File, Target, mermaid};

pub enum Content<'a> {
    /// An index into the site's pages.
    Page(usize),
    Bytes(Cow<'a, [u8]>),
    Copy(&'a File),
    /// See [`LoadedSite::theme_file`].
    Theme,
}

impl LoadedSite {
    pub fn content(&self, path: &str, target: Target) -> Content<'_> {
        match target {
            Target::Page(index) => match self.site.outputs.replacement(index) {
                Some(redirect) => self.content(path, Target::Redirect(redirect)),
                None => Content::Page(index),
            },
            Target::File(index) => Content::Copy(&self.site.listing.files[index]),
            Target::Redirect(index) => {
                let redirects = &self.site.redirects;
                let html = plain::redirect(&redirects[index].href, &redirects.headings_of(path));
                Content::Bytes(html.into_bytes().into())
            }
            Target::Generated => {
                let of_spec = self.prepared.spec_files.iter().find(|(its, _)| its == path);
                let asset = self.site.inputs.theme.asset(path);
                let bytes = asset.or(of_spec.map(|(_, bytes)| bytes.as_slice().into()));
                let of_feed = || {
                    let feed = self.site.feeds.iter().find(|feed| feed.path == path)?;
                    Some(feed::file(&self.site, &self.prepared.templates, feed).into_bytes())
                };
                let made = || of_feed().or_else(|| mermaid::file(path)).map(Cow::Owned);
                bytes.or_else(made).map_or(Content::Theme, Content::Bytes)
            }
        }
    }

    /// A whole page, around its article. `None` if its template fails.
    pub fn page(&self, index: usize, article: &str) -> Option<String> {
        let moved = self.site.redirects.headings_of(&self.site.pages[index].url.output_path());
        Some(self.laid_out(index, &plain::with_moved_headings(article, &moved)).ok()?.0)
    }

    fn laid_out(&self, index: usize, article: &str) -> Rendered {
        let highlighter = self.highlighter.as_deref();
        self.layout.page(&self.site, &self.prepared.templates, highlighter, index, article)
    }

    /// The text of one of [`layout::files`]. `None` if its template fails.
    pub fn theme_file(&self, path: &str) -> Option<String> {
        Some(self.layout.file(&self.site, &self.prepared.templates, path).ok()?.0)
    }

    /// Whether the site's own templates have a part in a page. The built-in ones cannot fail.
    pub fn has_own_template(&self, index: usize) -> bool {
        self.prepared.templates.is_customised(Layout::template(&self.site, index))
    }

    /// What is wrong with the templates around a page.
    pub fn faults_around(&self, index: usize, article: &str) -> Vec<Diagnostic> {
        if !self.has_own_template(index) {
            return Vec::new();
        }
        self.faults(self.laid_out(index, article))
    }

    /// What is wrong with the templates of the files that the theme adds.
    pub fn faults_of_theme_files(&self) -> Vec<Diagnostic> {
        let render = |path| self.layout.file(&self.site, &self.prepared.templates, path);
        layout::files(&self.site.inputs.config).map(render).flat_map(|it| self.faults(it)).collect()
    }

    fn faults(&self, rendered: Rendered) -> Vec<Diagnostic> {
        // A template that reads a cluster may fail only because its spec is missing.
        let may_follow = |fault: &Diagnostic| {
            let mut words = fault.span.source().text.split(|c| !base::text::is_word(c));
            !self.site.inputs.unreadable.is_empty()
                && words.any(|it| matches!(it, "cluster" | "clusters"))
        };
        match rendered {
            Ok((_, faults)) => faults,
            Err(fault) => Vec::from_iter((!may_follow(&fault)).then_some(*fault)),
        }
    }
}
