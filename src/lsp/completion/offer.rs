//! What each kind of place offers.

use lsp_types::CompletionItemKind;

/// A text to type, and a few words about it.
pub type Choice = (String, Option<String>);

/// The choices for what is typed from an offset up to the cursor, in the best order.
pub struct Offer {
    pub start: usize,
    pub kind: CompletionItemKind,
    pub choices: Vec<Choice>,
}
