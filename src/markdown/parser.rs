//! The state of the parser while it reads one page.
//!
//! Each kind of syntax adds its own methods to [`PageParser`], in the file that is named after it.

use std::cell::OnceCell;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::{Source, Span};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::Environment;
use super::includes::LinkFolders;
use super::limits::{self, Budget};
use super::options::{Dialect, Options};
use super::tree::{Block, BlockKind};

/// What stays the same for the whole of a page.
#[derive(Clone, Copy)]
pub struct PageInput<'a> {
    pub options: &'a Options,
    pub environment: &'a dyn Environment,
    pub front_matter: &'a Map<String, Value>,
    /// The page and its snippets.
    pub sources: &'a [Arc<Source>],
    pub link_folders: &'a LinkFolders,
}

/// What a page defines in one place and may use in any other.
#[derive(Default)]
pub struct Definitions {
    /// By [`link_key`].
    pub links: FxHashMap<String, LinkDefinition>,
    pub footnotes: IndexMap<String, Block>,
    pub abbreviations: IndexMap<String, String>,
}

pub struct LinkDefinition {
    /// As typed.
    pub target: String,
    pub title: Option<String>,
    pub span: Span,
}

/// A link's label, as it is compared.
pub fn link_key(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// What encloses the lines that are being read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Within {
    Page,
    /// A list item, admonition or the like.
    Container,
    /// An element with the `markdown` attribute.
    MarkdownElement,
    /// Any other HTML element.
    RawElement,
}

pub struct PageParser<'a> {
    pub input: PageInput<'a>,
    pub options: &'a Options,
    /// All of the page's definitions. It is `None` during the first pass, which only looks for
    /// them and does not parse any text.
    pub definitions: Option<&'a Definitions>,
    /// The definitions that this pass has met so far.
    pub found: Definitions,
    /// How often each footnote has been referred to, by its index.
    pub footnote_uses: FxHashMap<usize, usize>,
    pub diagnostics: Vec<Diagnostic>,
    pub budget: Budget,
    pub within: Within,
    /// How many containers are open.
    pub depth: usize,
    /// The names of all end tags in the page and its snippets, in lower case.
    pub closed_tags: OnceCell<FxHashSet<String>>,
    has_met_limit: bool,
}

impl<'a> PageParser<'a> {
    pub fn new(input: PageInput<'a>, definitions: Option<&'a Definitions>) -> Self {
        Self {
            input,
            options: input.options,
            definitions,
            found: Definitions::default(),
            footnote_uses: FxHashMap::default(),
            diagnostics: Vec::new(),
            budget: Budget::new(),
            within: Within::Page,
            depth: 0,
            closed_tags: OnceCell::new(),
            has_met_limit: false,
        }
    }

    /// Whether Python-Markdown has the last word where it and CommonMark disagree.
    pub fn is_mkdocs(&self) -> bool {
        self.options.dialect == Dialect::Mkdocs
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.budget.elements(8) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Reports the first limit that the page passes.
    pub fn report_limit(&mut self, at: Span, message: String) {
        if !std::mem::replace(&mut self.has_met_limit, true) {
            self.diagnostics.push(limits::exceeded(at, message));
        }
    }

    /// The page's footnotes as one block, in the order of their definitions.
    pub fn take_footnotes(&mut self) -> Option<Block> {
        let mut notes: Vec<_> = std::mem::take(&mut self.found.footnotes).into_values().collect();
        for (index, note) in notes.iter_mut().enumerate() {
            if let BlockKind::Footnote { references, .. } = &mut note.kind {
                *references = self.footnote_uses.get(&index).copied().unwrap_or(0);
            }
        }
        let block = Block::new(BlockKind::Footnotes, notes.first()?.span.clone());
        Some(Block { children: notes, ..block })
    }
}
