//! The tree of a page. Every node knows its true file and range, also inside a snippet.

use base::diagnostic::Diagnostic;
use base::places::Places;
use base::source::Span;
use indexmap::IndexMap;
pub use pulldown_cmark::Alignment;
use serde_json::{Map, Value};

use super::limits::MAX_ATTRIBUTES;
use crate::markdown::markup::Boundary;

/// A parsed page.
#[derive(Debug)]
pub struct Document {
    pub front_matter: Map<String, Value>,
    pub front_matter_places: Places,
    pub blocks: Vec<Block>,
    /// The headings that belong in a contents list, in order.
    pub headings: Vec<Heading>,
    /// Every id of the page, in order.
    pub anchors: Vec<Anchor>,
    pub checker_comments: Vec<CheckerComment>,
    /// The page's own terms and their meanings. An empty meaning switches a term off.
    pub abbreviations: IndexMap<String, String>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub level: u8,
    pub id: String,
    /// Plain text.
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Anchor {
    pub id: String,
    pub kind: AnchorKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnchorKind {
    Heading,
    /// `[](){#id}`, a target for site-wide references. Holds the id of the heading right after it.
    Target(Option<String>),
    /// An id from raw HTML, an attribute list, a tab, a footnote or a line of code.
    Other,
}

/// A `<!-- clusterdoc: … -->` comment, and the block that follows it.
#[derive(Clone, Debug)]
pub struct CheckerComment {
    pub kind: Instruction,
    /// The block: first its own span, then those of the snippets in it.
    pub block: Vec<Span>,
}

/// What a comment tells the checks. One that names several rules counts as one comment for each.
#[derive(Clone, Debug)]
pub enum Instruction {
    /// Holds the rule's name.
    Expect(Span),
    Ignore,
    /// Holds the cluster's id.
    Cluster(Span),
}

impl CheckerComment {
    /// Whether `span` starts within the block that this is about.
    pub fn covers(&self, span: &Span) -> bool {
        self.block.iter().any(|part| part.contains(span))
    }
}

#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub span: Span,
    pub attributes: Attributes,
    /// The text of a paragraph, heading or term; the title of an admonition; the label of a tab.
    pub content: Vec<Inline>,
    pub children: Vec<Block>,
}

#[derive(Debug)]
pub enum BlockKind {
    Paragraph,
    /// A paragraph without `<p>`, as in a tight list.
    Plain,
    /// Holds the level. The id is among the attributes.
    Heading(u8),
    Code(Box<Code>),
    Table(Table),
    Quote,
    /// Holds the first number of an ordered list. The children are items.
    List(Option<u32>),
    /// Holds the state of a task's box.
    Item(Option<bool>),
    /// Its type is among the classes.
    Admonition,
    /// A collapsible admonition.
    Details,
    /// The children are tabs.
    Tabs,
    Tab {
        selected: bool,
    },
    /// An HTML element with Markdown inside, by tag name: `<div markdown>`, a figure, a definition
    /// list and its parts.
    Element(String),
    Html(Html),
    Rule,
    /// Displayed TeX.
    Maths(String),
    /// `{{ <name … /> }}`, which is the block's span.
    Component,
    /// The children stand between the `begin` and `end` comments.
    Kept(Box<KeptBlock>),
    /// `[TOC]`.
    Contents,
    /// `[TAGS]` or `<!-- material/tags … -->`, which is the block's span.
    Listing,
    /// The last block of a page with footnotes. The children are footnotes.
    Footnotes,
    Footnote {
        label: String,
        references: usize,
    },
}

/// The places of a kept block, in the file as its author sees it.
#[derive(Debug)]
pub struct KeptBlock {
    /// The whole `<!-- clusterdoc: begin … -->`.
    pub begin: Span,
    /// The component's name and arguments in that.
    pub call: Span,
    /// The whole lines between the two comments.
    pub inside: Span,
    /// What those lines start with: indentation, and the marks of quotations.
    pub margin: String,
}

/// A fenced or indented block of code.
#[derive(Debug, Default)]
pub struct Code {
    /// As typed; empty if the fence has no label.
    pub language: String,
    pub title: Option<String>,
    /// The code without its containers' indentation. Every line ends with a line feed.
    pub text: String,
    /// For each line of `text`, its place without the line feed. The two have the same text
    /// unless values were printed into the line or a tab was cut by the indentation.
    pub lines: Vec<Span>,
    pub numbering: Option<Numbering>,
    /// What the id of a numbered line starts with, if lines have ids.
    pub line_anchor: Option<String>,
    /// Inclusive ranges of lines, counted from 1, in order.
    pub highlighted: Vec<(usize, usize)>,
    /// The class of a fence that is left to a script, such as `mermaid`.
    pub custom: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbering {
    pub start: usize,
    pub step: usize,
}

impl Code {
    /// Each line without its line feed, and its place.
    pub fn placed_lines(&self) -> impl Iterator<Item = (&str, &Span)> {
        self.text.split_terminator('\n').zip(&self.lines)
    }
}

#[derive(Debug)]
pub struct Table {
    pub alignments: Vec<Alignment>,
    pub head: Row,
    pub rows: Vec<Row>,
}

/// Has one cell for each column.
#[derive(Debug)]
pub struct Row {
    pub span: Span,
    pub cells: Vec<Cell>,
}

#[derive(Debug)]
pub struct Cell {
    /// Without the spaces around it.
    pub span: Span,
    pub attributes: Attributes,
    pub content: Vec<Inline>,
}

/// Raw HTML, comments included.
#[derive(Debug, Default)]
pub struct Html {
    pub text: String,
    pub links: Vec<HtmlLink>,
    pub ids: Vec<String>,
    /// The tags of elements such as `<iframe>`, which a later piece of HTML may close.
    pub boundaries: Vec<(Boundary, Span)>,
}

/// An `href`, `src` or the like in raw HTML.
#[derive(Debug)]
pub struct HtmlLink {
    /// The address in [`Html::text`].
    pub range: std::ops::Range<usize>,
    pub is_quoted: bool,
    pub target: String,
    pub span: Span,
}

#[derive(Debug)]
pub struct Inline {
    pub kind: InlineKind,
    pub span: Span,
    pub attributes: Attributes,
    pub children: Vec<Inline>,
}

#[derive(Debug)]
pub enum InlineKind {
    /// Line ends within a paragraph are line feeds in the text.
    Text(String),
    /// What `{{ … }}` printed.
    Value(String),
    /// The node's span is the code without its backticks, padding and `#!language`.
    Code {
        text: String,
        language: Option<String>,
    },
    /// A phrase element of HTML, by its tag name, such as `em` or `kbd`.
    Styled(&'static str),
    /// The node's span is the target, where that was typed. A title is among the attributes.
    Link(String),
    /// Like a link. The children are the alternative text.
    Image(String),
    /// `[text][id]` that the page does not define. Holds the id.
    Reference(String),
    Html(Box<Html>),
    /// Looks like a tag but is meant as text: `<username>`.
    Placeholder(String),
    Break,
    /// Holds the `<svg>` element.
    Icon(String),
    Emoji(String),
    Maths(String),
    FootnoteReference {
        label: String,
        number: usize,
        /// Counts the references to one footnote, from 1.
        repeat: usize,
    },
}

/// HTML attributes, in order. All classes share one entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attributes(Vec<(String, String)>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds to the classes, or replaces any other attribute.
    pub fn set(&mut self, name: &str, value: &str) {
        match self.0.iter_mut().find(|(key, _)| key == name) {
            Some((_, classes)) if name == "class" => classes.extend([" ", value]),
            Some((_, old)) => value.clone_into(old),
            None => self.0.push((name.to_owned(), value.to_owned())),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        let at = self.0.iter().position(|(key, _)| key == name)?;
        Some(self.0.remove(at).1)
    }

    pub fn merge(&mut self, other: &Self) {
        if self.0.len() <= MAX_ATTRIBUTES {
            other.iter().for_each(|(name, value)| self.set(name, value));
        }
    }
}

impl Block {
    pub(super) fn new(kind: BlockKind, span: Span) -> Self {
        Self {
            kind,
            span,
            attributes: Attributes::default(),
            content: Vec::new(),
            children: Vec::new(),
        }
    }

    pub fn is_element(&self, name: &str) -> bool {
        matches!(&self.kind, BlockKind::Element(own) if own == name)
    }

    /// Whether this is a paragraph of nothing but `[](){#id}`.
    pub fn is_only_targets(&self) -> bool {
        let is_target = |inline: &Inline| match &inline.kind {
            InlineKind::Link(target) => target.is_empty() && inline.children.is_empty(),
            InlineKind::Text(text) => text.trim().is_empty(),
            _ => false,
        };
        matches!(self.kind, BlockKind::Paragraph | BlockKind::Plain)
            && self.content.iter().all(is_target)
    }

    /// The block's own runs of text: its content, or each cell of a table. Not its children's.
    pub fn runs(&self) -> impl Iterator<Item = &[Inline]> {
        let table = if let BlockKind::Table(table) = &self.kind { Some(table) } else { None };
        let rows = table.into_iter().flat_map(|t| std::iter::once(&t.head).chain(&t.rows));
        let cells = rows.flat_map(|row| &row.cells).map(|cell| cell.content.as_slice());
        std::iter::once(self.content.as_slice()).chain(cells).filter(|run| !run.is_empty())
    }
}

impl Inline {
    pub(super) fn new(kind: InlineKind, span: Span) -> Self {
        Self { kind, span, attributes: Attributes::default(), children: Vec::new() }
    }

    pub(super) fn text(text: impl Into<String>, span: Span) -> Self {
        Self::new(InlineKind::Text(text.into()), span)
    }

    /// A phrase element. An empty `class` is none.
    pub(super) fn styled(tag: &'static str, class: &str, children: Vec<Self>, span: Span) -> Self {
        let mut node = Self { children, ..Self::new(InlineKind::Styled(tag), span) };
        if !class.is_empty() {
            node.attributes.set("class", class);
        }
        node
    }
}

impl Document {
    /// Visits every block in reading order.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(&'a Block)) {
        fn descend<'a>(blocks: &'a [Block], visit: &mut impl FnMut(&'a Block)) {
            for block in blocks {
                visit(block);
                descend(&block.children, visit);
            }
        }
        descend(&self.blocks, &mut visit);
    }

    /// The text of a first-level heading that opens the page, which MkDocs takes as its title.
    pub fn title(&self) -> Option<String> {
        let is_shown = |block: &&Block| match &block.kind {
            BlockKind::Html(html) => !html.text.starts_with("<!--"),
            BlockKind::Paragraph => !plain_text(&block.content).is_empty(),
            _ => true,
        };
        let first = self.blocks.iter().find(is_shown)?;
        matches!(first.kind, BlockKind::Heading(1)).then(|| plain_text(&first.content))
    }
}

/// Visits every node of a run in reading order.
pub fn walk_inlines<'a>(run: &'a [Inline], visit: &mut impl FnMut(&'a Inline)) {
    for inline in run {
        visit(inline);
        walk_inlines(&inline.children, visit);
    }
}

/// What a reader sees of a run, trimmed: no markup, images, icons or footnote marks. A line break,
/// `<br>` included, is a line feed; the end of a source line is a space.
pub fn plain_text(run: &[Inline]) -> String {
    fn is_break(html: &Html) -> bool {
        html.text.trim_matches(['<', '>', '/', ' ']).eq_ignore_ascii_case("br")
    }
    fn push(run: &[Inline], out: &mut String) {
        for inline in run {
            match &inline.kind {
                InlineKind::Text(text) if text.contains('\n') => {
                    out.push_str(&text.replace('\n', " "));
                }
                InlineKind::Text(text)
                | InlineKind::Value(text)
                | InlineKind::Placeholder(text)
                | InlineKind::Maths(text)
                | InlineKind::Emoji(text)
                | InlineKind::Code { text, .. } => out.push_str(text),
                InlineKind::Break => out.push('\n'),
                InlineKind::Html(html) if is_break(html) => out.push('\n'),
                InlineKind::Image(_) => {}
                _ => push(&inline.children, out),
            }
        }
    }
    let mut out = String::new();
    push(run, &mut out);
    if out.trim().len() == out.len() { out } else { out.trim().to_owned() }
}
