//! A run of text, and the ways to read it without knowing its markup.

use base::source::Span;

use super::{Origin, PlacedText};
use crate::markdown::{Inline, InlineKind, plain_text, walk_inlines};

/// The text of one paragraph, heading, title or table cell.
#[derive(Clone, Copy)]
pub struct InlineText<'a> {
    pub(super) run: &'a [Inline],
    pub span: &'a Span,
}

/// Some typed words, or one piece of inline code.
pub struct TextPiece<'a> {
    pub text: &'a str,
    pub span: &'a Span,
    pub is_code: bool,
    pub style: TextStyle,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextStyle {
    Plain,
    /// Within emphasis, a link or the like.
    Marked,
    Struck,
}

impl<'a> InlineText<'a> {
    /// All that a reader sees of it, printed values included.
    pub fn plain(self) -> String {
        plain_text(self.run)
    }

    /// What the author typed, in order. Printed values, formulas and raw HTML are left out.
    pub fn pieces(self) -> Vec<TextPiece<'a>> {
        let mut pieces = Vec::with_capacity(self.run.len());
        push_pieces(self.run, TextStyle::Plain, &mut pieces);
        pieces
    }

    /// Whether any stretch of what the author typed passes a test.
    pub fn has_typed(self, passes: impl Fn(&str) -> bool) -> bool {
        let mut is_found = false;
        walk_inlines(self.run, &mut |inline| {
            if let InlineKind::Text(text) | InlineKind::Code { text, .. } = &inline.kind {
                is_found = is_found || passes(text);
            }
        });
        is_found
    }

    /// What it states, which leaves out footnote marks and what is struck through.
    pub fn statement(self) -> PlacedText {
        let mut text = PlacedText::default();
        push_statement(self.run, &mut text);
        text
    }

    pub(super) fn add_statement_to(self, text: &mut PlacedText) {
        push_statement(self.run, text);
    }
}

fn push_pieces<'a>(run: &'a [Inline], style: TextStyle, pieces: &mut Vec<TextPiece<'a>>) {
    for Inline { kind, span, children, .. } in run {
        match kind {
            InlineKind::Text(text) | InlineKind::Emoji(text) => {
                pieces.push(TextPiece { text, span, is_code: false, style });
            }
            InlineKind::Code { text, .. } => {
                pieces.push(TextPiece { text, span, is_code: true, style })
            }
            InlineKind::Styled("del") => push_pieces(children, TextStyle::Struck, pieces),
            _ => push_pieces(children, style.max(TextStyle::Marked), pieces),
        }
    }
}

fn push_statement(run: &[Inline], out: &mut PlacedText) {
    let mut is_left_out = false;
    for inline in run {
        let span = &inline.span;
        match &inline.kind {
            InlineKind::Styled("del") => out.has_struck_text = true,
            InlineKind::Styled("sup") => {}
            InlineKind::Html(html) => {
                match html.text.trim_matches(['<', '>', ' ']).to_ascii_lowercase().as_str() {
                    "sup" => is_left_out = true,
                    "s" | "del" | "strike" => (is_left_out, out.has_struck_text) = (true, true),
                    "/sup" | "/s" | "/del" | "/strike" => is_left_out = false,
                    "br" | "br/" | "br /" => out.push_break(span),
                    _ => {}
                }
            }
            _ if is_left_out => {}
            InlineKind::Break => out.push_break(span),
            InlineKind::Text(text) => out.push(text, span, Origin::Typed),
            InlineKind::Code { text, .. } => out.push(text, span, Origin::Code),
            InlineKind::Value(text) => out.push(text, span, Origin::Printed),
            InlineKind::Styled(_) | InlineKind::Link(_) | InlineKind::Reference(_) => {
                push_statement(&inline.children, out);
            }
            _ => out.push(&plain_text(std::slice::from_ref(inline)), span, Origin::Typed),
        }
    }
}
