//! What each output path holds. `build` asks for all of them, and `serve` for one at a time.

use std::borrow::Cow;

use base::diagnostic::Diagnostic;

use super::Loaded;
use crate::render::layout::{Layout, ThemeFile};
use crate::render::plain;
use crate::render::templates::Rendered;
use crate::site::{File, Target};

pub enum Content<'a> {
    /// An index into the site's pages.
    Page(usize),
    Bytes(Cow<'a, [u8]>),
    Copy(&'a File),
    /// One of [`Loaded::theme_files`].
    Theme,
}

impl Loaded {
    pub fn content(&self, path: &str, target: Target) -> Content<'_> {
        match target {
            Target::Page(index) => Content::Page(index),
            Target::File(index) => Content::Copy(&self.site.listing.files[index]),
            Target::Redirect(index) => Content::Bytes(
                plain::redirect(&self.site.redirects[index].href).into_bytes().into(),
            ),
            Target::Generated => {
                let of_spec = || {
                    self.prepared
                        .spec_files
                        .iter()
                        .find(|(its, _)| its == path)
                        .map(|(_, bytes)| bytes.as_slice())
                };
                let bytes = self.site.setup.theme.assets.get(path).copied().or_else(of_spec);
                bytes.map_or(Content::Theme, |bytes| Content::Bytes(bytes.into()))
            }
        }
    }

    /// A whole page, around its article.
    pub fn page(&self, index: usize, article: &str) -> Result<String, Box<Diagnostic>> {
        self.layout.page(&self.site, &self.prepared.templates, index, article).map(|(html, _)| html)
    }

    /// The pages and files that the theme adds.
    pub fn theme_files(&self) -> Vec<ThemeFile> {
        let files = self.layout.files(&self.site, &self.prepared.templates).into_iter();
        files.map(|(path, rendered)| (path, rendered.map(|(html, _)| html))).collect()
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
        faults(self.layout.page(&self.site, &self.prepared.templates, index, article))
    }

    /// What is wrong with the templates of [`Loaded::theme_files`].
    pub fn faults_of_theme_files(&self) -> Vec<Diagnostic> {
        let files = self.layout.files(&self.site, &self.prepared.templates).into_iter();
        files.flat_map(|(_, rendered)| faults(rendered)).collect()
    }
}

fn faults(rendered: Rendered) -> Vec<Diagnostic> {
    rendered.map_or_else(|fault| vec![*fault], |(_, faults)| faults)
}
