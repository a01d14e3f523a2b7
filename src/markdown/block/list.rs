//! Lists and quotations.

use super::body::Continuation;
use super::marker::Marker;
use super::{Taken, leaf};
use crate::markdown::lines::{Line, TAB, join_spans, next_filled, span_of};
use crate::markdown::parser::{PageParser, Within};
use crate::markdown::tree::{Block, BlockKind};

impl<'a> PageParser<'a> {
    /// Whether a line has an item's marker. To CommonMark, one that is indented as far as code is text.
    pub(super) fn starts_item(&self, line: &Line) -> bool {
        Marker::of(line).is_some() && (self.is_mkdocs() || !self.is_code(line))
    }

    /// Whether a line below text starts a list for Python-Markdown, at any number and indentation.
    pub(super) fn starts_sub_list(&self, line: &Line) -> bool {
        self.is_mkdocs()
            && self.within == Within::Container
            && Marker::of(line)
                .is_some_and(|marker| !marker.is_empty && marker.len <= 3 && marker.sign != b')')
    }

    pub(super) fn list(&mut self, lines: &mut [Line<'a>], out: &mut Vec<Block>) -> Taken {
        let first = Marker::of(&lines[0])?;
        let mut list = Block::new(BlockKind::List(first.number), lines[0].span());
        let (mut at, mut current, mut is_loose) = (0, first, false);
        let margin = if self.is_code(&lines[0]) { lines[0].indent } else { 0 };
        let len = loop {
            let (item, taken, is_spaced) = self.item(&mut lines[at..], current);
            is_loose |= is_spaced;
            list.span = join_spans(&list.span, &item.span);
            list.children.push(item);
            let end = at + taken;
            let Some((next, marker)) = self.next_item(lines, end, first, margin) else { break end };
            is_loose |= next > end;
            (at, current) = (next, marker);
        };
        if !is_loose {
            list.children.iter_mut().for_each(tighten);
        }
        out.push(list);
        Some(len)
    }

    fn next_item(
        &self,
        lines: &[Line],
        from: usize,
        first: Marker,
        margin: usize,
    ) -> Option<(usize, Marker)> {
        let at = next_filled(lines, from)?;
        let line = &lines[at];
        let is_level = line.indent == margin || (margin == 0 && !self.is_code(line));
        if !self.budget.elements(1) || !is_level || leaf::is_rule(line) {
            return None;
        }
        let next = Marker::of(line)?;
        let is_like = self.is_mkdocs() && next.number.is_some() == first.number.is_some();
        (next.sign == first.sign || is_like).then_some((at, next))
    }

    /// Gives an item, its number of lines, and whether blank lines part its blocks.
    fn item(&mut self, lines: &mut [Line<'a>], marker: Marker) -> (Block, usize, bool) {
        let typed = lines[0];
        let mut text = typed.after(marker.len);
        let starts_with_code = text.indent > TAB && !self.is_mkdocs();
        let gap = if marker.is_empty || starts_with_code { 1 } else { text.indent };
        let offset = typed.indent + marker.len + gap;
        text.strip(gap);
        let task = if self.options.tasks { take_task_box(&mut text) } else { None };
        lines[0] = text.indented(offset);

        // Python-Markdown's levels are four columns wide, whatever the marker.
        let mut indent = offset.min(TAB.max(typed.indent + 2));
        let is_sub_item = |line: &&Line| {
            let is_other_kind = |next: Marker| next.number.is_some() != marker.number.is_some();
            let is_level_deeper = line.indent / TAB > typed.indent / TAB;
            line.indent > typed.indent
                && Marker::of(line).is_some_and(|next| is_other_kind(next) || is_level_deeper)
        };
        if self.is_mkdocs()
            && let Some(next) = lines.get(1).filter(is_sub_item)
        {
            indent = indent.min(next.indent);
        }
        let body = self.body(lines, indent, Continuation::Lazy);
        let widest = if self.is_mkdocs() && body.least >= TAB { offset.max(TAB) } else { offset };
        lines[0] = typed;
        let mut item = Block::new(BlockKind::Item(task), span_of(&lines[..body.len]));
        lines[0] = text;
        body.strip(lines, widest.min(body.least));
        let is_spaced =
            self.read_into(&mut lines[..body.len], Within::Container, &mut item.children);
        (item, body.len, is_spaced)
    }

    pub(super) fn quote(&mut self, lines: &mut [Line<'a>], out: &mut Vec<Block>) -> Taken {
        let mut quote = Block::new(BlockKind::Quote, lines[0].span());
        let (mut len, mut in_paragraph, mut has_container) = (0, false, false);
        while let Some(&line) = lines.get(len) {
            // To CommonMark, a line without the `>` starts a list at any number.
            let starts_list = || !self.is_mkdocs() && self.starts_item(&line);
            if line.body.starts_with('>') && !self.is_code(&line) {
                lines[len] = line.after(1);
                lines[len].strip(1);
            } else if !in_paragraph || starts_list() || self.interrupts(&lines[len..]) {
                break;
            } else {
                lines[len].is_lazy = true;
            }
            // Indented text that goes on with no paragraph, and is in no item or box, is code. Only
            // Python-Markdown lets code go on without the `>`.
            let text = &lines[len];
            let is_code = text.indent >= TAB && !in_paragraph && !has_container;
            in_paragraph = self.is_prose(text) && (!is_code || self.is_mkdocs());
            has_container |= Marker::of(text).is_some() || self.admonition_header(text).is_some();
            quote.span = join_spans(&quote.span, &line.span());
            len += 1;
        }
        self.budget.lines(len * 4);
        quote.children = self.blocks(&mut lines[..len], Within::Container);
        out.push(quote);
        Some(len)
    }
}

/// Takes `[ ]` or `[x]` off the start of a line, and says whether it was ticked.
fn take_task_box(line: &mut Line) -> Option<bool> {
    let is_done = match line.body.get(..4)? {
        "[ ] " => false,
        "[x] " | "[X] " => true,
        _ => return None,
    };
    *line = line.part(&line.body[4..]);
    Some(is_done)
}

/// Takes the `<p>` off an item's paragraphs. Their attributes go to the item.
pub fn tighten(item: &mut Block) {
    for child in &mut item.children {
        if matches!(child.kind, BlockKind::Paragraph) {
            child.kind = BlockKind::Plain;
            item.attributes.merge(&std::mem::take(&mut child.attributes));
        }
    }
}
