//! Puts tables together from the raw HTML of a page.
//!
//! A blank line ends a block of HTML, and a cell may hold Markdown, so the tags and texts of one
//! table come in many pieces. As in a browser, the end tags of rows and cells may be left out.

use base::source::Span;
use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::{TableCell, TypedTable};
use crate::markdown::{Block, BlockKind, Inline, InlineKind};
use crate::site::inventory::{InlineText, Origin, PlacedText, Surroundings};

/// A table with more places for cells is left unread. Spans can make a short text fill very many.
const MOST_PLACES: usize = 20_000;

#[derive(Default)]
pub struct HtmlTables<'a> {
    /// The tables whose end is still to come, outermost first.
    open: Vec<OpenTable<'a>>,
    finished: Vec<TypedTable<'a>>,
}

struct OpenTable<'a> {
    surroundings: Surroundings<'a>,
    caption: Option<OpenCell>,
    rows: Vec<Vec<OpenCell>>,
    is_in_head: bool,
    /// What takes the text that comes next.
    filling: Option<Filling>,
    /// How many elements such as `<sup>` are open, whose text states nothing.
    left_out: usize,
}

#[derive(Clone, Copy)]
enum Filling {
    Caption,
    LastCell,
}

struct OpenCell {
    text: PlacedText,
    tag: Span,
    is_header: bool,
    columns: usize,
    rows: usize,
}

impl<'a> HtmlTables<'a> {
    fn is_in_table(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether a table is open, or has ended and not been taken.
    pub fn has_any(&self) -> bool {
        self.is_in_table() || !self.finished.is_empty()
    }

    /// Takes in a block, before its children.
    pub fn enter(&mut self, block: &'a Block, around: &Surroundings<'a>) {
        match &block.kind {
            BlockKind::Html(_) => self.markup(&block.span, around),
            BlockKind::Element(name) => {
                let size = |key: &str| block.attributes.get(key)?.trim().parse().ok();
                self.start(name, size, &block.span, around);
            }
            _ => self.line_break(&block.span),
        }
        let is_tag = |inline: &Inline| matches!(inline.kind, InlineKind::Html(_));
        for run in block.content.chunk_by(|a, b| !is_tag(a) && !is_tag(b)) {
            if is_tag(&run[0]) {
                self.markup(&run[0].span, around);
            } else if let Some(text) = self.text() {
                InlineText { run, span: &block.span }.add_statement_to(text);
            }
        }
    }

    /// Takes in the end of a block, after its children.
    pub fn leave(&mut self, block: &Block) {
        if let BlockKind::Element(name) = &block.kind {
            self.end(name, &block.span);
        }
    }

    /// Ends the tables that the page leaves open.
    pub fn end_all(&mut self) {
        self.finished.extend(self.open.drain(..).filter_map(OpenTable::finish));
    }

    pub fn take_finished(&mut self) -> Vec<TypedTable<'a>> {
        std::mem::take(&mut self.finished)
    }

    /// Reads HTML as the file has it, so that each text keeps its place.
    fn markup(&mut self, span: &Span, around: &Surroundings<'a>) {
        let html = span.text();
        let opens_table =
            || html.as_bytes().windows(6).any(|it| it.eq_ignore_ascii_case(b"<table"));
        if !self.is_in_table() && !opens_table() {
            return;
        }
        let place = |part: html5gum::Span<usize>| {
            let range = part.start..part.end;
            let start = span.range().start;
            match html.get(range) {
                Some(_) => span.source().span(start + part.start..start + part.end),
                None => span.clone(),
            }
        };
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
            match token {
                Token::StartTag(tag) => {
                    let size = |key: &str| {
                        let value = &tag.attributes.get(key.as_bytes())?.value;
                        String::from_utf8_lossy(value).trim().parse().ok()
                    };
                    self.start(&String::from_utf8_lossy(&tag.name), size, &place(tag.span), around);
                }
                Token::EndTag(tag) => {
                    self.end(&String::from_utf8_lossy(&tag.name), &place(tag.span));
                }
                Token::String(typed) => {
                    let words = String::from_utf8_lossy(&typed.value);
                    let origin = if words.contains("{{") { Origin::Printed } else { Origin::Typed };
                    if let Some(text) = self.text() {
                        text.push(
                            &words.replace('`', "").replace("**", ""),
                            &place(typed.span),
                            origin,
                        );
                    }
                }
                _ => {}
            }
        }
    }

    /// `size` gives the number in an attribute of the tag.
    fn start(
        &mut self,
        name: &str,
        size: impl Fn(&str) -> Option<usize>,
        tag: &Span,
        around: &Surroundings<'a>,
    ) {
        if name == "table" {
            return self.open.push(OpenTable::new(around.clone()));
        }
        let Some(table) = self.open.last_mut() else { return };
        let cell = |is_header: bool| OpenCell {
            text: PlacedText::default(),
            tag: tag.clone(),
            is_header,
            columns: size("colspan").unwrap_or(1).clamp(1, MOST_PLACES),
            rows: size("rowspan").unwrap_or(1).clamp(1, MOST_PLACES),
        };
        match name {
            "thead" | "tbody" | "tfoot" => {
                (table.is_in_head, table.filling) = (name == "thead", None)
            }
            "caption" => {
                (table.caption, table.filling) = (Some(cell(true)), Some(Filling::Caption))
            }
            "tr" => {
                table.rows.push(Vec::new());
                table.filling = None;
            }
            "td" | "th" => {
                let cell = cell(name == "th" || table.is_in_head);
                match table.rows.last_mut() {
                    Some(row) => row.push(cell),
                    None => table.rows.push(vec![cell]),
                }
                (table.filling, table.left_out) = (Some(Filling::LastCell), 0);
            }
            "sup" | "script" | "style" => table.left_out += 1,
            "s" | "del" | "strike" => {
                if let Some(text) = table.text() {
                    text.has_struck_text = true;
                }
                table.left_out += 1;
            }
            "br" | "p" | "li" | "div" | "hr" => self.line_break(tag),
            _ => {}
        }
    }

    fn end(&mut self, name: &str, tag: &Span) {
        let Some(table) = self.open.last_mut() else { return };
        match name {
            "table" => self.finished.extend(self.open.pop().and_then(OpenTable::finish)),
            "thead" => (table.is_in_head, table.filling) = (false, None),
            "caption" | "tr" | "td" | "th" => table.filling = None,
            "sup" | "script" | "style" | "s" | "del" | "strike" => {
                table.left_out = table.left_out.saturating_sub(1);
            }
            "p" | "li" | "div" => self.line_break(tag),
            _ => {}
        }
    }

    fn text(&mut self) -> Option<&mut PlacedText> {
        self.open.last_mut()?.text()
    }

    fn line_break(&mut self, at: &Span) {
        if let Some(text) = self.text().filter(|text| !text.as_str().trim().is_empty()) {
            text.push_break(at);
        }
    }
}

impl<'a> OpenTable<'a> {
    fn new(surroundings: Surroundings<'a>) -> Self {
        let (caption, rows, filling) = (None, Vec::new(), None);
        Self { surroundings, caption, rows, is_in_head: false, filling, left_out: 0 }
    }

    fn text(&mut self) -> Option<&mut PlacedText> {
        let cell = match self.filling.filter(|_| self.left_out == 0)? {
            Filling::Caption => self.caption.as_mut(),
            Filling::LastCell => self.rows.last_mut()?.last_mut(),
        };
        cell.map(|cell| &mut cell.text)
    }

    /// Gives each cell the places that it spans, and fills up short rows.
    fn finish(mut self) -> Option<TypedTable<'a>> {
        self.rows.retain(|row| !row.is_empty());
        let is_header = |row: &&Vec<OpenCell>| {
            row.iter().all(|cell| cell.is_header || cell.text.as_str().trim().is_empty())
        };
        let header_rows = self.rows.iter().take_while(is_header).count();
        let nothing = TableCell::Text(Default::default(), self.rows.first()?[0].tag.clone());
        let height = self.rows.len();
        let mut places: Vec<Vec<Option<TableCell<'a>>>> = vec![Vec::new(); height];
        for (at, row) in self.rows.into_iter().enumerate() {
            let mut start = 0;
            for cell in row {
                start += places[at].iter().skip(start).take_while(|it| it.is_some()).count();
                let (end, rows, cell) = (start + cell.columns, cell.rows, cell.finish());
                if end * height > MOST_PLACES {
                    return None;
                }
                for row in places[at..].iter_mut().take(rows) {
                    row.resize(row.len().max(end), None);
                    row[start..end].fill(Some(cell.clone()));
                }
                start = end;
            }
        }
        let width = places.iter().map(Vec::len).max()?;
        let filled = |mut row: Vec<Option<TableCell<'a>>>| {
            row.resize(width, None);
            row.into_iter().map(|cell| cell.unwrap_or_else(|| nothing.clone())).collect()
        };
        Some(TypedTable {
            block: None,
            title: None,
            caption: self.caption.map(OpenCell::finish),
            rows: places.into_iter().map(filled).collect(),
            header_rows,
            surroundings: self.surroundings,
        })
    }
}

impl OpenCell {
    fn finish<'a>(self) -> TableCell<'a> {
        let (all, words) = (self.text.as_str(), self.text.as_str().trim());
        let start = base::text::offset_in(all, words);
        let span =
            if words.is_empty() { self.tag } else { self.text.span(start..start + words.len()) };
        TableCell::Text(self.text.into(), span)
    }
}
