//! Inline code that its sentence, its column or a stroke through it calls wrong.

use base::source::Span;

use super::stance::{self, Stance};
use crate::site::inventory::{Position, Prose, TextStyle};

/// How many bytes are read on each side of a mention.
const REACH: usize = 160;
/// What stands for each piece of code while the sentence is read.
const CODE: &str = "code";

/// The place of each such piece of code, in the order of the text.
pub(super) fn called_wrong<'a>(prose: &Prose<'a>) -> Vec<&'a Span> {
    let is_in_wrong_column = match prose.position {
        Position::OutsideTables => false,
        Position::TableHead => return Vec::new(),
        Position::Below(head) => stance::of_label(&head.plain()) == Some(Stance::Wrong),
    };
    let (mut text, mut mentions) = (String::new(), Vec::new());
    for piece in prose.text.pieces() {
        let at = text.len();
        text.push_str(if piece.is_code { CODE } else { piece.text });
        if piece.is_code {
            mentions.push((at, piece));
        }
    }
    mentions.retain(|&(at, ref mention)| {
        let before = &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at];
        let after = &text[at + CODE.len()..text.floor_char_boundary(at + REACH)];
        is_in_wrong_column
            || mention.style == TextStyle::Struck
            || stance::calls_mention_wrong(before, after)
    });
    mentions.into_iter().map(|(_, mention)| mention.span).collect()
}
