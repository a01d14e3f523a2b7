//! Definitions of links, footnotes and abbreviations, and lists of terms.

use super::body::Continuation;
use super::{Taken, list};
use crate::markdown::escapes::unescape;
use crate::markdown::inline::split_title;
use crate::markdown::lines::{Line, SPACES, TAB, join_spans, span_of};
use crate::markdown::parser::{LinkDefinition, PageParser, Within, link_key};
use crate::markdown::tree::{Block, BlockKind};

/// The longest abbreviation and the longest meaning, which is copied to every use.
const MAX_TERM_BYTES: usize = 100;
const MAX_MEANING_BYTES: usize = 2000;

/// CommonMark's limit, applied to a link's label that takes several lines.
const MAX_LABEL_BYTES: usize = 999;

/// Splits a text at its first bracket that is not escaped.
fn split_at_bracket(text: &str) -> Option<(&str, &str)> {
    let mut brackets = text.match_indices(['[', ']']).map(|(at, _)| at);
    Some(text.split_at(brackets.find(|&at| !text[..at].ends_with('\\'))?))
}

/// What follows the `]:` that `text` starts with.
fn after_label(text: &str) -> Option<&str> {
    text.strip_prefix("]:").or_else(|| text.strip_prefix("] :"))
}

/// Splits `[label]: rest`, from after the `[`.
fn labelled(text: &str) -> Option<(&str, &str)> {
    let (label, rest) = split_at_bracket(text)?;
    (!label.trim().is_empty()).then_some((label, after_label(rest)?))
}

/// The definition of a link as it was typed.
pub struct LinkLines<'a> {
    label: String,
    target: Line<'a>,
    title: Option<String>,
    /// The number of its lines.
    len: usize,
}

impl<'a> PageParser<'a> {
    pub(super) fn link_at(&self, lines: &[Line<'a>]) -> Option<LinkLines<'a>> {
        let (mut label, mut text, mut len) = (String::new(), &lines[0].body[1..], 1);
        let mut line = loop {
            if let Some((end, rest)) = split_at_bracket(text) {
                let rest = lines[len - 1].part(after_label(rest)?);
                label.push_str(end);
                break rest;
            }
            label.extend([text, " "]);
            text = lines.get(len)?.body;
            if label.len() > MAX_LABEL_BYTES
                || text.starts_with('[')
                || self.interrupts(&lines[len..])
            {
                return None;
            }
            len += 1;
        };
        if line.is_blank() {
            (line, len) = (*lines.get(len).filter(|line| !line.is_blank())?, len + 1);
        }
        let (mut target, title) = split_title(line.trimmed(), true);
        let mut title = title.map(str::to_owned);
        if title.is_none()
            && let Some((before, rest)) = target.split_once(SPACES)
            && let Some((text, more)) = self.long_title(rest.trim_start(), &lines[len..])
        {
            (target, title, len) = (before, Some(text), len + more);
        }
        let bracketed = target.strip_prefix('<').and_then(|target| target.strip_suffix('>'));
        let is_spaced = target.contains(SPACES) && !target.contains("{{");
        if label.trim().is_empty() || (is_spaced && bracketed.is_none()) {
            return None;
        }
        let target = line.part(bracketed.unwrap_or(target));
        if let (None, Some(next)) = (&title, lines.get(len)) {
            if let ("", Some(text)) = split_title(next.trimmed(), true) {
                (title, len) = (Some(text.to_owned()), len + 1);
            } else if let Some((text, more)) = self.long_title(next.trimmed(), &lines[len + 1..]) {
                (title, len) = (Some(text), len + 1 + more);
            }
        }
        Some(LinkLines { label, target, title, len })
    }

    /// A title that `first` opens and a `later` line closes, and how many of those lines it takes.
    /// Python-Markdown shows such lines as text.
    fn long_title(&self, first: &str, later: &[Line<'a>]) -> Option<(String, usize)> {
        let marks = [('"', '"'), ('\'', '\''), ('(', ')')];
        let (_, close) = marks.into_iter().find(|(open, _)| first.starts_with(*open))?;
        if self.is_mkdocs() || first[1..].contains(close) {
            return None;
        }
        let mut title = first[1..].to_owned();
        for (at, line) in later.iter().enumerate() {
            // The test for `[` keeps this from looking for a definition within a definition.
            let has_ended = line.body.starts_with('[') || self.interrupts(&later[at..]);
            if has_ended || !self.budget.keep(line.body.len()) {
                break;
            }
            title.extend(["\n", line.trimmed()]);
            if line.body.contains(close) {
                return Some((title.strip_suffix(close)?.to_owned(), at + 1));
            }
        }
        None
    }

    pub(super) fn link_definition(&mut self, lines: &[Line<'a>]) -> Taken {
        let link = self.link_at(lines)?;
        let key = link_key(&link.label);
        // The first definition counts in CommonMark, the last in Python-Markdown.
        if self.is_mkdocs() || !self.found.links.contains_key(&key) {
            let definition = LinkDefinition {
                target: link.target.body.to_owned(),
                title: link.title.map(|title| unescape(&title).into_owned()),
                span: link.target.span(),
            };
            self.found.links.insert(key, definition);
        }
        Some(link.len)
    }

    pub(super) fn footnote_at(&self, line: &Line<'a>) -> Option<(&'a str, &'a str)> {
        if self.options.footnotes { labelled(line.body.strip_prefix("[^")?) } else { None }
    }

    pub(super) fn footnote(&mut self, lines: &mut [Line<'a>]) -> Taken {
        let (label, rest) = self.footnote_at(&lines[0])?;
        let kind = BlockKind::Footnote { label: label.to_owned(), references: 0 };
        let (footnote, len, _) = self.hanging(lines, kind, rest);
        self.found.footnotes.insert(label.to_owned(), footnote);
        Some(len)
    }

    /// Reads a block whose text starts at `rest` of its first line and goes on indented. Also gives
    /// its number of lines, and whether blank lines part its blocks.
    fn hanging(
        &mut self,
        lines: &mut [Line<'a>],
        kind: BlockKind,
        rest: &str,
    ) -> (Block, usize, bool) {
        let typed = lines[0];
        let text = typed.after(typed.body.len() - rest.len());
        let text = text.part(text.body);
        lines[0] = text.indented(typed.indent + TAB);
        let body = self.body(lines, typed.indent + 2, Continuation::Lazy);
        lines[0] = typed;
        let mut block = Block::new(kind, span_of(&lines[..body.len]));
        lines[0] = text;
        body.strip(lines, body.least.min(typed.indent + TAB));
        let is_spaced =
            self.read_into(&mut lines[..body.len], Within::Container, &mut block.children);
        (block, body.len, is_spaced)
    }

    pub(super) fn abbreviation_at(&self, line: &Line<'a>) -> Option<(&'a str, &'a str)> {
        if self.options.abbreviations { labelled(line.body.strip_prefix("*[")?) } else { None }
    }

    pub(super) fn abbreviation(&mut self, lines: &[Line<'a>]) -> Taken {
        let (term, meaning) = self.abbreviation_at(&lines[0])?;
        let (meaning, len) = match (meaning.trim(), lines.get(1)) {
            ("", Some(next)) if !self.interrupts(&lines[1..]) => (next.trimmed(), 2),
            ("''" | "\"\"", _) => ("", 1),
            (meaning, _) => (meaning, 1),
        };
        if term.len() > MAX_TERM_BYTES || meaning.len() > MAX_MEANING_BYTES {
            let message = format!(
                "an abbreviation may have {MAX_TERM_BYTES} bytes, and its meaning {MAX_MEANING_BYTES}"
            );
            self.report_limit(lines[0].span(), message);
        } else if self.definitions.is_some() {
            self.found.abbreviations.insert(term.trim().to_owned(), unescape(meaning).into_owned());
        }
        Some(len)
    }

    /// Whether a line starts the definition of a term.
    pub(super) fn is_definition(&self, line: &Line) -> bool {
        self.options.definitions
            && line.indent < TAB
            && line.body.strip_prefix(':').is_some_and(|rest| rest.starts_with(SPACES))
    }

    /// Reads the first `terms` lines as terms, and the definition at `start`, whose length it gives.
    pub(super) fn terms_and_definition(
        &mut self,
        lines: &mut [Line<'a>],
        terms: usize,
        start: usize,
        out: &mut Vec<Block>,
    ) -> usize {
        let mut list = out.pop_if(|last| last.is_element("dl")).unwrap_or_else(|| {
            Block::new(BlockKind::Element("dl".to_owned()), span_of(&lines[..terms]))
        });
        for line in &mut lines[..terms] {
            let term = Block::new(BlockKind::Element("dt".to_owned()), line.span());
            let attributes = self.take_trailing_attributes(line, false);
            list.children.push(Block { attributes, content: self.inlines(&[*line]), ..term });
        }
        let len = self.add_definition(&mut list, &mut lines[start..], start > terms);
        out.push(list);
        len
    }

    /// Reads a further definition of the terms above. To Python-Markdown, one that follows any other
    /// block is a definition without a term.
    pub(super) fn definition(&mut self, lines: &mut [Line<'a>], out: &mut Vec<Block>) -> Taken {
        self.is_definition(&lines[0]).then_some(())?;
        if self.is_mkdocs() && !out.last()?.is_element("dl") {
            out.push(Block::new(BlockKind::Element("dl".to_owned()), lines[0].span()));
        }
        let list = out.last_mut().filter(|last| last.is_element("dl"))?;
        Some(self.add_definition(list, lines, false))
    }

    fn add_definition(
        &mut self,
        list: &mut Block,
        lines: &mut [Line<'a>],
        is_loose: bool,
    ) -> usize {
        let rest = &lines[0].body[1..];
        let (mut definition, len, is_spaced) =
            self.hanging(lines, BlockKind::Element("dd".to_owned()), rest);
        if !is_loose && !is_spaced {
            list::tighten(&mut definition);
        }
        list.span = join_spans(&list.span, &definition.span);
        list.children.push(definition);
        len
    }
}
