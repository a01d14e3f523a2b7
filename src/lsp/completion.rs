//! What may be typed at the cursor. Nothing that is hidden or withheld is offered.

mod job;
mod link;
mod offer;
mod template;

use lsp_types::{CompletionItem, CompletionItemKind, TextEdit};

use self::offer::Choice;
use super::cursor::Cursor;

/// The characters after which an editor should ask without being told to.
pub const TRIGGERS: &str = "-=.,(#/<{\" ";

/// `trigger` is the character after which the editor asks by itself.
pub fn at(cursor: &Cursor<'_>, trigger: Option<&str>) -> Vec<CompletionItem> {
    let in_page = |page| template::offer(cursor, page).or_else(|| link::offer(cursor, page));
    let Some(offer) = cursor.page.as_ref().and_then(in_page).or_else(|| job::offer(cursor)) else {
        return Vec::new();
    };
    // After a space, a program or the end of a call may as well follow as an option or an argument.
    if trigger == Some(" ") && offer.kind == CompletionItemKind::PROPERTY {
        return Vec::new();
    }
    let typed = cursor.source.span(offer.start..cursor.offset);
    let range = cursor.view.range(&typed);
    let item = |(rank, (text, detail)): (usize, Choice)| CompletionItem {
        label: text.trim_end_matches('=').to_owned(),
        kind: Some(offer.kind),
        detail,
        sort_text: Some(format!("{rank:05}")),
        text_edit: Some(TextEdit::new(range, text).into()),
        ..Default::default()
    };
    offer.choices.into_iter().enumerate().map(item).collect()
}
