//! What the block and inline parsers share while they read one page.

use std::cell::OnceCell;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::{Source, Span};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::Environment;
use super::limits::{self, Budget};
use super::options::{Dialect, Options};
use super::tree::{Block, BlockKind};

/// What stays the same for the whole of a page.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub options: &'a Options,
    pub environment: &'a dyn Environment,
    pub front_matter: &'a Map<String, Value>,
    /// The page and its snippets.
    pub sources: &'a [Arc<Source>],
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

/// What the lines that are being read stand in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Within {
    #[default]
    Page,
    /// A list item, admonition or the like.
    Container,
    /// An element with the `markdown` attribute.
    MarkdownElement,
    RawElement,
}

pub struct Context<'a> {
    pub input: Input<'a>,
    pub options: &'a Options,
    /// The page's definitions. `None` while they are being looked for, when text is not parsed.
    pub known: Option<&'a Definitions>,
    pub found: Definitions,
    /// How often each footnote has been referred to, by its index.
    pub footnote_uses: FxHashMap<usize, usize>,
    pub diagnostics: Vec<Diagnostic>,
    pub budget: Budget,
    pub within: Within,
    pub depth: usize,
    closed_tags: OnceCell<FxHashSet<String>>,
    has_met_limit: bool,
}

impl<'a> Context<'a> {
    pub fn new(input: Input<'a>, known: Option<&'a Definitions>) -> Self {
        Self {
            input,
            options: input.options,
            known,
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

    /// Whether the page has `</name>` anywhere. The name is in lower case.
    pub fn closes(&self, name: &str) -> bool {
        let closed = self.closed_tags.get_or_init(|| {
            let ends = self.input.sources.iter().flat_map(|source| source.text.split("</").skip(1));
            ends.map(|end| super::raw_html::name_at(end).to_ascii_lowercase()).collect()
        });
        closed.contains(name)
    }
}
