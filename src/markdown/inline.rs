//! Reads the text of a paragraph, heading or cell.
//!
//! Material's syntax is found first and masked at the same length, so that pulldown-cmark reads
//! only CommonMark and every offset stays true. Its events are then built into nodes.

mod destination;
mod keys;
mod pairs;
mod repository_link;
mod scan;
mod undefined;

use std::ops::Range;

use base::source::Span;
use base::text::offset_in;
pub use destination::split_title;
use pulldown_cmark::{BrokenLink, Event, LinkType, Parser, Tag, TagEnd};

use self::pairs::Pieces;
use self::scan::{Atom, Scanned};
use super::limits::{MAX_NESTING, MAX_RUN_BYTES};
use super::lines::{Line, Run};
use super::parser::{Definitions, PageParser, link_key};
use super::raw_html::is_bare_text_element;
use super::tree::{Inline, InlineKind};
use crate::markdown::markup::Use;

impl<'a> PageParser<'a> {
    pub fn inlines(&mut self, lines: &[Line<'a>]) -> Vec<Inline> {
        self.read_run(lines, false)
    }

    pub fn cell_inlines(&mut self, cell: Line<'a>) -> Vec<Inline> {
        self.read_run(&[cell], true)
    }

    fn read_run(&mut self, lines: &[Line<'a>], is_cell: bool) -> Vec<Inline> {
        let Some(definitions) = self.definitions else { return Vec::new() };
        if lines.iter().all(Line::is_blank) {
            return Vec::new();
        }
        let run = Run::paragraph(lines);
        if run.text.len() > MAX_RUN_BYTES {
            let message = format!("this text is longer than {} MiB", MAX_RUN_BYTES >> 20);
            self.report_limit(run.span(0..Run::START + 1), message);
            return Vec::new();
        }
        let scanned = self.scan(&run);
        let mut builder = InlineBuilder {
            top: Pieces::default(),
            open: Vec::new(),
            pending: 0..0,
            parser: self,
            definitions,
            run: &run,
            is_cell,
        };
        builder.read(scanned);
        builder.flush();
        let (nodes, count) = builder.top.finish(&run);
        self.budget.elements(count);
        nodes
    }

    /// The length of the code span that `text` starts with, or else of its opening backticks.
    pub fn code_span_len(&self, text: &str) -> usize {
        let ticks = |from: usize| text[from..].bytes().take_while(|&byte| byte == b'`').count();
        let open = ticks(0);
        let mut at = open;
        while let Some(distance) = self.budget.find(&text[at..], "`") {
            let close = ticks(at + distance);
            at += distance + close;
            if close == open {
                return at;
            }
            self.budget.scan(close);
        }
        open
    }
}

struct InlineBuilder<'b, 'a> {
    parser: &'b mut PageParser<'a>,
    definitions: &'a Definitions,
    run: &'b Run<'a>,
    is_cell: bool,
    top: Pieces,
    /// The nodes that are open, each with the pieces before it. `None` is nested too deeply.
    open: Vec<Option<(Inline, Pieces)>>,
    /// Text that stands as it was typed, and has not been added yet.
    pending: Range<usize>,
}

impl InlineBuilder<'_, '_> {
    fn read(&mut self, mut scanned: Scanned) {
        let typed = self.run.text.as_str();
        if !scanned.has_markup {
            self.pending = Run::START..typed.len();
            return;
        }
        let masked = scanned.masked.take();
        let masked = masked.as_deref().unwrap_or(typed);
        let (definitions, site_wide) = (self.definitions, self.parser.options.references);
        let mut undefined = Vec::new();
        let is_link = |link: BrokenLink| {
            let is_defined = || definitions.links.contains_key(&link_key(&link.reference));
            // `a[i][j]` is an array.
            let has_label = link.link_type != LinkType::Shortcut
                && !masked[..link.span.start].ends_with(|c: char| c.is_alphanumeric() || c == '!');
            let is_link =
                (site_wide && has_label) || (!definitions.links.is_empty() && is_defined());
            if has_label && !is_link {
                undefined.push((link.span, link.reference.into_string()));
            }
            is_link.then(|| ("".into(), "".into()))
        };
        let options = pulldown_cmark::Options::empty();
        let events = Parser::new_with_broken_link_callback(masked, options, Some(is_link));
        for (event, range) in events.into_offset_iter() {
            match event {
                Event::Text(text) if *text == masked[range.clone()] => self.text(range),
                Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                event => {
                    self.flush();
                    self.event(event, range, &mut scanned);
                }
            }
            if !self.parser.budget.scan(16) {
                break;
            }
        }
        undefined.dedup();
        for (range, label) in undefined {
            self.parser.report_undefined_link(&typed[range.clone()], &label, self.run.span(range));
        }
    }

    fn text(&mut self, range: Range<usize>) {
        let range = range.start.max(Run::START)..range.end.max(Run::START);
        if range.start == self.pending.end {
            self.pending.end = range.end;
            return;
        }
        self.flush();
        let escaped = self.run.text[..range.start].ends_with('\\')
            && self.run.text[range.clone()].starts_with(|c: char| c.is_ascii_punctuation());
        // Python-Markdown has no such escapes, and `"\"` names a backslash.
        let is_shown = |next: char| {
            self.parser.is_mkdocs()
                && !self.parser.options.escape_all
                && "\"'/,:;%?@".contains(next)
        };
        if escaped && self.run.text[range.clone()].starts_with(is_shown) {
            self.top.push_text("\\", range.start - 1..range.start);
        }
        let start = range.start + usize::from(escaped);
        self.top.push_text(&self.run.text[range.start..start], range.start..start);
        self.pending = start..range.end;
    }

    fn flush(&mut self) {
        let (mut range, options) =
            (std::mem::replace(&mut self.pending, 0..0), self.parser.options);
        // pulldown-cmark has left the backslashes that stand before letters, digits and spaces.
        while options.escape_all
            && let Some((before, after)) = self.run.text[range.clone()].split_once('\\')
            && let Some(next) = after.chars().next()
        {
            let start = range.start + before.len();
            self.top.push_typed(self.run, range.start..start, options);
            range.start = start + 1 + next.len_utf8();
            let is_unbreakable = next == ' ' && options.escaped_space_is_unbreakable;
            let shown = if is_unbreakable { '\u{a0}' } else { next };
            self.top.push_text(&shown.to_string(), start..range.start);
        }
        self.top.push_typed(self.run, range, options);
    }

    fn event(&mut self, event: Event, range: Range<usize>, scanned: &mut Scanned) {
        let span = self.run.span(range.clone());
        match event {
            Event::Text(text) => self.top.push_text(&text, range),
            Event::SoftBreak if !self.parser.options.line_breaks => self.top.push_text("\n", range),
            Event::SoftBreak | Event::HardBreak => {
                self.top.push(Inline::new(InlineKind::Break, span))
            }
            Event::Code(_) => {
                let code = self.code(range);
                self.top.push(code);
            }
            Event::InlineHtml(_) => self.tag_or_atom(range, span, scanned),
            Event::Start(_) if self.open.len() >= MAX_NESTING => {
                let message = format!("markup is nested more than {MAX_NESTING} deep");
                self.parser.report_limit(span, message);
                self.open.push(None);
            }
            Event::Start(tag) => {
                let node = match tag {
                    Tag::Strong => Inline::new(InlineKind::Styled("strong"), span),
                    Tag::Link { .. } | Tag::Image { .. } => {
                        self.link(tag, span, scanned.atoms.remove(&(range.end - 1)))
                    }
                    _ => Inline::new(InlineKind::Styled("em"), span),
                };
                self.open.push(Some((node, std::mem::take(&mut self.top))));
            }
            Event::End(_) => {
                if let Some(Some((mut node, before))) = self.open.pop() {
                    let (children, count) =
                        std::mem::replace(&mut self.top, before).finish(self.run);
                    self.parser.budget.elements(count);
                    node.children = children;
                    without_mail_scheme(&mut node);
                    repository_link::shorten(&mut node, &self.parser.options.repository_links);
                    self.top.push(node);
                }
            }
            _ => {}
        }
    }

    fn tag_or_atom(&mut self, range: Range<usize>, span: Span, scanned: &mut Scanned) {
        let typed = &self.run.text[range.clone()];
        let is_link =
            |node: &Inline| matches!(node.kind, InlineKind::Link(_) | InlineKind::Reference(_));
        match scanned.atoms.remove(&range.start) {
            // An address within the text of a link is only text.
            Some(Atom::Node(node))
                if is_link(&node) && self.open.iter().flatten().any(|open| is_link(&open.0)) =>
            {
                self.top.push_text(typed, range);
            }
            Some(Atom::Node(mut node)) => {
                repository_link::shorten(&mut node, &self.parser.options.repository_links);
                self.top.push(node);
            }
            Some(Atom::Attributes(attributes)) => match self.top.last_element() {
                Some(node) => node.attributes.merge(&attributes),
                None => self.top.push_text(typed, range),
            },
            _ if self.parser.is_placeholder(typed) || is_bare_text_element(typed) => {
                let before = self.run.text[Run::START..range.start].trim_end_matches(' ');
                let starts_line = !self.is_cell && (before.is_empty() || before.ends_with('\n'));
                self.parser.check_placeholder(typed, starts_line, &span);
                self.top.push(Inline::new(InlineKind::Placeholder(one_line(typed)), span));
            }
            _ => {
                let html = self.parser.html(self.run, range);
                self.top.push(Inline::new(InlineKind::Html(Box::new(html)), span));
            }
        }
    }

    fn code(&self, range: Range<usize>) -> Inline {
        let inside = self.run.text[range].trim_matches('`');
        let padded = inside.strip_prefix(' ').and_then(|inside| inside.strip_suffix(' '));
        let mut typed = match padded {
            _ if inside.trim().is_empty() => inside,
            _ if self.parser.is_mkdocs() || inside.contains('\n') => inside.trim(),
            Some(unpadded) => unpadded,
            None => inside,
        };
        let mut language = None;
        let labelled = typed.strip_prefix("#!").or_else(|| typed.strip_prefix(":::"));
        if let Some((label, code)) = labelled.and_then(|rest| rest.split_once(' '))
            && self.parser.options.inline_highlight
            && !label.is_empty()
            && label.chars().all(|c| c.is_alphanumeric() || "#.+-_".contains(c))
        {
            (language, typed) = (Some(label.to_owned()), code.trim_start());
        }
        let mut text = one_line(typed);
        if self.is_cell && text.contains("\\|") {
            text = text.replace("\\|", "|");
        }
        let start = offset_in(&self.run.text, typed);
        Inline::new(InlineKind::Code { text, language }, self.run.span(start..start + typed.len()))
    }

    fn link(&mut self, tag: Tag, mut span: Span, atom: Option<Atom>) -> Inline {
        let is_image = matches!(tag, Tag::Image { .. });
        let (Tag::Link { link_type, dest_url, title, id }
        | Tag::Image { link_type, dest_url, title, id }) = tag
        else {
            return Inline::new(InlineKind::Styled("span"), span);
        };
        let (mut target, mut title) = (dest_url.into_string(), title.into_string());
        match (link_type, atom) {
            (LinkType::Email, _) => target.insert_str(0, "mailto:"),
            (LinkType::Inline, Some(Atom::Destination(destination))) => {
                (target, title, span) = (destination.target, destination.title, destination.span);
            }
            (LinkType::Inline | LinkType::Autolink, _) => {}
            _ => {
                let Some(definition) = self.definitions.links.get(&link_key(&id)) else {
                    let id = id.trim().trim_matches('`').to_owned();
                    return Inline::new(InlineKind::Reference(id), span);
                };
                span = definition.span.clone();
                let start = span.range().start;
                let place =
                    |part: Range<usize>| span.source().span(start + part.start..start + part.end);
                let used_as = if is_image { Use::Image } else { Use::Link };
                target = self.parser.address(&definition.target, place, used_as);
                title = definition.title.clone().unwrap_or_default();
                self.parser.budget.keep(target.len() + title.len());
            }
        }
        let target = self.parser.input.link_folders.target(target, &span);
        let kind = if is_image { InlineKind::Image(target) } else { InlineKind::Link(target) };
        let mut node = Inline::new(kind, span);
        if !title.is_empty() {
            node.attributes.set("title", &title);
        }
        node
    }
}

/// Shows `<mailto:a@b.org>` as the address alone.
fn without_mail_scheme(link: &mut Inline) {
    if let (InlineKind::Link(target), [only]) = (&link.kind, link.children.as_mut_slice())
        && let InlineKind::Text(text) = &mut only.kind
        && text == target
        && let Some(address) = target.strip_prefix("mailto:")
    {
        address.clone_into(text);
    }
}

/// Text from a run, with a space for each line end and the indentation after it.
fn one_line(text: &str) -> String {
    if text.contains('\n') { text.replace("\n    ", " ") } else { text.to_owned() }
}
