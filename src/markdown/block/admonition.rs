//! `!!! note`, `??? note` and `=== "Tab"`, whose content is indented below them.

use base::diagnostic::{Diagnostic, Edit, Fix, Safety};
use base::text::capitalised;

use super::Taken;
use super::body::Continuation;
use crate::markdown::lines::{Line, SPACES, TAB, join_spans, next_filled, span_of};
use crate::markdown::parser::{PageParser, Within};
use crate::markdown::rules::UNINDENTED_BODY;
use crate::markdown::tree::{Block, BlockKind, Inline};

pub struct AdmonitionHeader<'a> {
    mark: u8,
    /// The `+` and `!` after the marks.
    flags: &'a str,
    classes: &'a str,
    title: Option<Line<'a>>,
}

impl<'a> PageParser<'a> {
    pub(super) fn admonition_header(&self, line: &Line<'a>) -> Option<AdmonitionHeader<'a>> {
        let text = line.trimmed();
        let (is_on, allowed_flags) = match text.get(..3)? {
            "!!!" => (self.options.admonitions, ""),
            "???" => (self.options.collapsibles, "+"),
            "===" => (self.options.tabs, "+!"),
            _ => return None,
        };
        let mark = text.as_bytes()[0];
        let rest = text[3..].trim_start_matches(|c| allowed_flags.contains(c));
        let flags = &text[3..text.len() - rest.len()];
        let is_class = |c: char| c.is_alphanumeric() || "_-".contains(c) || SPACES.contains(&c);
        let after = rest.trim_start_matches(is_class);
        let classes = rest[..rest.len() - after.len()].trim_matches(SPACES);
        let quoted = |(open, close)| after.strip_prefix(open)?.strip_suffix(close);
        let title = [('"', '"'), ('\'', '\''), ('“', '”')].into_iter().find_map(quoted);
        let is_valid = match mark {
            b'=' => classes.is_empty() && title.is_some(),
            _ => title.is_some() || (after.is_empty() && !classes.is_empty()),
        };
        let title = title.map(|title| line.part(title));
        (is_on && is_valid).then_some(AdmonitionHeader { mark, flags, classes, title })
    }

    pub(super) fn admonition(&mut self, lines: &mut [Line<'a>], out: &mut Vec<Block>) -> Taken {
        let header = self.admonition_header(&lines[0])?;
        let own = lines[0].indent;
        let first = next_filled(lines, 1);
        // Python-Markdown measures the content from the margin, even if the header is off it.
        let indent = first.map_or(0, |at| lines[at].indent).clamp(TAB.max(own + 1), own + TAB);
        let body = self.body(lines, indent, Continuation::Indented);
        if body.len == 1
            && let Some(first) = first
        {
            self.check_indentation(lines, first);
        }
        let kind = match header.mark {
            b'!' => BlockKind::Admonition,
            b'?' => BlockKind::Details,
            _ => BlockKind::Tab { selected: header.flags.contains('+') },
        };
        let mut block = Block::new(kind, span_of(&lines[..body.len]));
        let classes = header.classes.split_whitespace();
        classes.for_each(|class| block.attributes.set("class", &class.to_lowercase()));
        block.content = match header.title {
            Some(title) => self.inlines(&[title]),
            None => default_title(header.classes, &lines[0]),
        };
        body.strip(lines, indent);
        block.children = self.blocks(&mut lines[1..body.len], Within::Container);
        if header.mark == b'=' {
            push_tab(out, block, header.flags.contains('!'));
            return Some(body.len);
        }
        if header.flags.contains('+') {
            block.attributes.set("open", "");
        }
        out.push(block);
        Some(body.len)
    }

    /// Reports text that was meant to be in the empty box above it.
    fn check_indentation(&mut self, lines: &[Line<'a>], first: usize) {
        let (header, text) = (&lines[0], &lines[first]);
        let is_adjacent = first == 1 && !self.interrupts(&lines[1..]);
        if text.indent > header.indent || is_adjacent {
            let (columns, name) = (text.indent.saturating_sub(header.indent), header.trimmed());
            let message = format!("this is indented by {columns}, so it is not in `{name}`");
            let fault = Diagnostic::new(&UNINDENTED_BODY, text.span(), message)
                .related(header.span(), "published empty");
            let fix = (columns > 0).then(|| self.indented(lines, first)).flatten();
            self.report(fault.help("indent it by four spaces").fix(fix));
        }
    }

    /// Moves all that is indented as far as the line at `first` into the box. Only the author knows
    /// whether it all belongs there.
    fn indented(&self, lines: &[Line<'a>], first: usize) -> Option<Fix> {
        let (header, indent) = (&lines[0], lines[first].indent);
        let spaces = " ".repeat((header.indent + TAB).checked_sub(indent)?);
        let body = &lines[first..self.body(lines, indent, Continuation::Indented).len.max(first)];
        let edits = body.iter().filter(|line| !line.is_blank()).map(|line| {
            let edit = Edit::new(&line.source.span(line.at..line.at), "", &spaces)?;
            (edit.span().path() == header.span().as_written().path()).then_some(edit)
        });
        Fix::new(Safety::Unsafe, "indent these lines into it", edits)
    }
}

/// The first word of an admonition's type, with a capital.
pub fn default_title(classes: &str, header: &Line) -> Vec<Inline> {
    let title = |word: &str| Inline::text(capitalised(&word.to_lowercase()), header.span());
    classes.split_whitespace().take(1).map(title).collect()
}

/// Adds a tab to the set right before it, or starts a set.
pub fn push_tab(out: &mut Vec<Block>, tab: Block, starts_set: bool) {
    match out.last_mut() {
        Some(set) if matches!(set.kind, BlockKind::Tabs) && !starts_set => {
            set.span = join_spans(&set.span, &tab.span);
            set.children.push(tab);
        }
        _ => {
            let set = Block::new(BlockKind::Tabs, tab.span.clone());
            out.push(Block { children: vec![tab], ..set });
        }
    }
}
