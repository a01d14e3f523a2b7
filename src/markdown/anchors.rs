//! Gives headings, tabs, figures and lines of code their ids.
//!
//! The ids are stored in the tree, so the HTML, the contents list and the check of links agree.

use std::sync::LazyLock;

use base::text::capitalised;
use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::block::FIGURE_KIND;
use super::options::{Dialect, Options};
use super::slug::Ids;
use super::symbols;
use super::tree::{
    Anchor, AnchorKind, Attributes, Block, BlockKind, Code, Document, Heading, Inline, InlineKind,
    plain_text, walk_inlines,
};

/// The longest id that is copied to the targets above its heading and the tabs below it.
const MAX_SECTION_BYTES: usize = 512;

pub fn assign(document: &mut Document, options: &Options) {
    let mut assigner = IdAssigner {
        options,
        ids: Ids::default(),
        headings: Vec::new(),
        anchors: Vec::new(),
        targets: 0,
        tab_sets: 0,
        code_blocks: 0,
        figures: FxHashMap::default(),
        section: String::new(),
    };
    // An id that the author gave is never given to a heading, wherever on the page it stands.
    document.walk(|block| {
        let mut reserve =
            |attributes: &Attributes| attributes.get("id").map(|id| assigner.ids.reserve(id));
        reserve(&block.attributes);
        for run in block.runs() {
            walk_inlines(run, &mut |inline| _ = reserve(&inline.attributes));
        }
    });
    assigner.name_headings(&mut document.blocks);
    assigner.blocks(&mut document.blocks);
    (document.headings, document.anchors) = (assigner.headings, assigner.anchors);
}

struct IdAssigner<'a> {
    options: &'a Options,
    ids: Ids,
    headings: Vec<Heading>,
    anchors: Vec<Anchor>,
    /// How many of the last anchors are targets with nothing after them yet.
    targets: usize,
    tab_sets: usize,
    code_blocks: usize,
    /// The last number of each kind of figure.
    figures: FxHashMap<String, Vec<u64>>,
    /// The id of the heading or tab above.
    section: String,
}

impl IdAssigner<'_> {
    /// Headings choose first, so that a tab of the same name cannot take their ids.
    fn name_headings(&mut self, blocks: &mut [Block]) {
        let settings = &self.options.headings;
        for block in blocks {
            if let BlockKind::Heading(level) = block.kind {
                if block.attributes.get("id").is_none() {
                    let slug =
                        settings.slug.of(&self.slug_text(&block.content), &settings.separator);
                    block.attributes.set("id", &self.ids.unique(slug));
                }
                let label = block.attributes.remove("data-toc-label");
                if (settings.contents_from..=settings.contents_to).contains(&level) {
                    let id = block.attributes.get("id").unwrap_or_default().to_owned();
                    let text =
                        label.unwrap_or_else(|| plain_text(&block.content).replace('\n', " "));
                    self.headings.push(Heading { level, id, text });
                }
            }
            self.name_headings(&mut block.children);
        }
    }

    /// The text that Python-Markdown makes an id from: what is left when the tags are stripped.
    fn slug_text(&self, run: &[Inline]) -> String {
        let mut out = String::new();
        for inline in run {
            match &inline.kind {
                InlineKind::Text(text)
                    if text.contains('<') && self.options.dialect == Dialect::Mkdocs =>
                {
                    out.push_str(&self.as_typeset(&without_tags(text, inline.span.text())))
                }
                InlineKind::Text(text) if text.contains(['(', '-']) => {
                    out.push_str(&self.as_typeset(text))
                }
                InlineKind::Text(text)
                | InlineKind::Value(text)
                | InlineKind::Maths(text)
                | InlineKind::Code { text, .. } => {
                    out.push_str(text);
                }
                InlineKind::Image(_) => {}
                _ => out.push_str(&self.slug_text(&inline.children)),
            }
        }
        if out.contains("  ") {
            out.split(' ').filter(|w| !w.is_empty()).collect::<Vec<_>>().join(" ")
        } else {
            out
        }
    }

    /// Replaces the signs whose typeset form gives another id.
    fn as_typeset(&self, text: &str) -> String {
        const DASHES: &[(&str, &str)] = &[("---", "—"), ("--", "–")];
        let symbols = if self.options.smart_symbols { &*self.options.symbols } else { &[] };
        let dashes = if self.options.smart_punctuation { DASHES } else { &[] };
        symbols::signs(symbols)
            .chain(dashes.iter().copied())
            .fold(text.to_owned(), |text, (typed, sign)| text.replace(typed, sign))
    }

    fn blocks(&mut self, blocks: &mut [Block]) {
        for block in blocks {
            self.block(block);
            if matches!(block.kind, BlockKind::Tab { .. }) {
                let id = block.attributes.get("id").unwrap_or_default().to_owned();
                let outer = std::mem::replace(&mut self.section, id);
                self.blocks(&mut block.children);
                self.section = outer;
            } else {
                self.blocks(&mut block.children);
            }
        }
    }

    fn block(&mut self, block: &mut Block) {
        let waiting = std::mem::take(&mut self.targets);
        let mut kind = AnchorKind::Other;
        match &mut block.kind {
            BlockKind::Heading(_) => {
                let id = block.attributes.get("id").filter(|id| id.len() <= MAX_SECTION_BYTES);
                id.unwrap_or_default().clone_into(&mut self.section);
                let first = self.anchors.len() - waiting;
                for target in &mut self.anchors[first..] {
                    target.kind = AnchorKind::Target(id.map(str::to_owned));
                }
                kind = AnchorKind::Heading;
            }
            BlockKind::Tabs => self.name_tabs(&mut block.children),
            BlockKind::Code(code) => self.name_lines(code),
            BlockKind::Html(html) => html.ids.iter().for_each(|id| self.add(id)),
            BlockKind::Footnote { label, .. } => self.add(&format!("fn:{label}")),
            BlockKind::Table(table) => {
                let cells = table.rows.iter().chain([&table.head]).flat_map(|row| &row.cells);
                cells.filter_map(|cell| cell.attributes.get("id")).for_each(|id| self.add(id));
            }
            BlockKind::Element(_) => self.number_figure(block),
            _ => {}
        }
        if let Some(id) = block.attributes.get("id") {
            self.anchors.push(Anchor { id: id.to_owned(), kind });
        }
        let before = self.anchors.len();
        block.runs().for_each(|run| walk_inlines(run, &mut |inline| self.inline(inline)));
        if block.is_only_targets() {
            self.targets =
                waiting * usize::from(block.attributes.is_empty()) + self.anchors.len() - before;
        }
    }

    fn add(&mut self, id: &str) {
        self.anchors.push(Anchor { id: id.to_owned(), kind: AnchorKind::Other });
    }

    fn inline(&mut self, inline: &Inline) {
        match (&inline.kind, inline.attributes.get("id")) {
            (InlineKind::Link(_), Some(id)) => {
                self.anchors.push(Anchor { id: id.to_owned(), kind: AnchorKind::Target(None) });
            }
            (_, Some(id)) => self.add(id),
            (InlineKind::Html(html), _) => html.ids.iter().for_each(|id| self.add(id)),
            (InlineKind::FootnoteReference { label, repeat, .. }, _) => {
                self.add(&footnote_reference_id(label, *repeat));
            }
            _ => {}
        }
    }

    fn name_tabs(&mut self, tabs: &mut [Block]) {
        self.tab_sets += 1;
        let separator = &self.options.headings.separator;
        for (index, tab) in tabs.iter_mut().enumerate() {
            let id = match self.options.tab_slug {
                _ if tab.attributes.get("id").is_some() => continue,
                Some(style) => {
                    let mut slug = style.of(&self.slug_text(&tab.content), separator);
                    if self.options.tab_slug_with_heading && !self.section.is_empty() {
                        let section =
                            &self.section[..self.section.floor_char_boundary(MAX_SECTION_BYTES)];
                        slug = format!("{section}{separator}{slug}");
                    }
                    self.ids.unique(slug)
                }
                None => format!("__tabbed_{}_{}", self.tab_sets, index + 1),
            };
            tab.attributes.set("id", &id);
        }
    }

    fn name_lines(&mut self, code: &mut Code) {
        if self.options.code.line_anchors
            && let Some(numbering) = code.numbering
        {
            let prefix = format!("__codelineno-{}-", self.code_blocks);
            (0..code.lines.len())
                .for_each(|line| self.add(&format!("{prefix}{}", numbering.start + line)));
            code.line_anchor = Some(prefix);
        }
        self.code_blocks += usize::from(code.custom.is_none());
    }

    /// Starts the caption of a `/// figure-caption` with "Figure 1.".
    fn number_figure(&mut self, figure: &mut Block) {
        let Some(mark) = figure.attributes.remove(FIGURE_KIND) else { return };
        let (kind, typed) = mark.split_once(' ').unwrap_or((&mark, ""));
        let counter = self.figures.entry(kind.to_owned()).or_default();
        let given = typed.split('.').map(|part| part.parse::<u32>().map(u64::from));
        if let Ok(number) = given.take(8).collect() {
            *counter = number;
        } else {
            let depth = typed.strip_prefix('^').and_then(|depth| depth.parse::<usize>().ok());
            let depth = depth.unwrap_or(0).min(8);
            counter.resize(depth + 1, 0);
            counter[depth] += 1;
        }
        let number: Vec<_> = counter.iter().map(|part| part.max(&1).to_string()).collect();
        if figure.attributes.get("id").is_none() {
            figure.attributes.set("id", &format!("__{kind}-caption_{}", number.join("_")));
        }
        let caption = figure.children.iter_mut().find(|child| child.is_element("figcaption"));
        let Some(caption) = caption else { return };
        let span = || figure.span.clone();
        let words = format!("{} {}.", capitalised(&kind.to_lowercase()), number.join("."));
        let prefix =
            Inline::styled("span", "caption-prefix", vec![Inline::text(words, span())], span());
        let content = match caption.children.first_mut() {
            Some(first) if matches!(first.kind, BlockKind::Paragraph) => &mut first.content,
            _ => &mut caption.content,
        };
        content.splice(0..0, [prefix, Inline::text(" ", span())]);
    }
}

/// Python-Markdown takes more for a tag than CommonMark does, such as `<job_id>`. One whose bracket
/// was `typed` as `&lt;` is text to both.
fn without_tags(text: &str, typed: &str) -> String {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("</?[a-zA-Z][^<>@ ]*( [^<>]*)?>").expect("a valid pattern"));
    let kept = |tag: &Captures| if typed.contains(&tag[0]) { "" } else { &tag[0] }.to_owned();
    TAG.replace_all(text, kept).into_owned()
}

/// The id of a reference to a footnote, which the footnote links back to.
pub fn footnote_reference_id(label: &str, repeat: usize) -> String {
    if repeat > 1 { format!("fnref{repeat}:{label}") } else { format!("fnref:{label}") }
}
