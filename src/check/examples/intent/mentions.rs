//! Inline code that its sentence, its column or a stroke through it calls wrong.

use base::source::Span;

use super::wording::{self, Stance};
use crate::markdown::{Block, BlockKind, Inline, InlineKind, plain_text};

/// How many bytes are read on each side of a mention.
const REACH: usize = 160;

/// The place of each such piece of code, in the order of the text.
pub(super) fn called_wrong(block: &Block) -> Vec<&Span> {
    let mut wrong = Vec::new();
    in_run(&block.content, false, &mut wrong);
    if let BlockKind::Table(table) = &block.kind {
        let is_wrong = |run| wording::of_label(&plain_text(run)) == Some(Stance::Wrong);
        let columns: Vec<bool> = table.head.cells.iter().map(|c| is_wrong(&c.content)).collect();
        for (cell, &is_wrong) in table.rows.iter().flat_map(|row| row.cells.iter().zip(&columns)) {
            in_run(&cell.content, is_wrong, &mut wrong);
        }
    }
    wrong
}

/// A run's text with the word `code` for each piece of code.
#[derive(Default)]
struct Sentences<'a> {
    text: String,
    /// Each piece's offset in the text, its place, and whether it is known to be wrong.
    code: Vec<(usize, &'a Span, bool)>,
}

impl<'a> Sentences<'a> {
    fn add(&mut self, run: &'a [Inline], is_wrong: bool) {
        for inline in run {
            match &inline.kind {
                InlineKind::Text(text) | InlineKind::Emoji(text) => self.text.push_str(text),
                InlineKind::Code { .. } => {
                    self.code.push((self.text.len(), &inline.span, is_wrong));
                    self.text.push_str("code");
                }
                kind => {
                    self.add(
                        &inline.children,
                        is_wrong || matches!(kind, InlineKind::Styled("del")),
                    );
                }
            }
        }
    }
}

fn in_run<'a>(run: &'a [Inline], is_wrong: bool, wrong: &mut Vec<&'a Span>) {
    let mut sentences = Sentences::default();
    sentences.add(run, is_wrong);
    let text = &sentences.text;
    for (at, span, is_wrong) in sentences.code {
        let before = &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at];
        let after = &text[at + "code".len()..text.floor_char_boundary(at + REACH)];
        if is_wrong || wording::calls_mention_wrong(before, after) {
            wrong.push(span);
        }
    }
}
