//! Where the author of an HTML comment meant it to end.
//!
//! A browser ends it at the first `-->`. But a comment often holds a fence with a diagram such as
//! `A --> B`, and what follows that arrow is meant to stay hidden.

use crate::markdown::fence::Fence;

/// Finds the end of a comment, when it is shown the comment's lines in order.
#[derive(Default)]
pub struct CommentEnd<'a> {
    fence: Option<Fence<'a>>,
    /// Whether an arrow has been passed over, at which a browser would end the comment.
    pub has_passed_arrow: bool,
}

impl<'a> CommentEnd<'a> {
    /// The offset after the closing `-->`, if it is in this line. `text` lacks its indentation.
    pub fn find(&mut self, text: &'a str, indent: usize) -> Option<usize> {
        if let Some(at) = text.find("-->") {
            if !((self.has_passed_arrow || self.is_in_fence()) && is_arrow(text, at)) {
                return Some(at + "-->".len());
            }
            self.has_passed_arrow = true;
        }
        self.fence = match self.fence.take() {
            Some(open) if open.is_closed_by_text(text, indent) => None,
            Some(open) => Some(open),
            None => Fence::opened_by_text(text, indent),
        };
        None
    }

    pub fn is_in_fence(&self) -> bool {
        self.fence.is_some()
    }
}

/// Whether the `-->` at this offset of a line points at a word, as in a diagram or a log.
pub fn is_arrow(line: &str, at: usize) -> bool {
    line.get(at..).is_some_and(|rest| rest.contains(char::is_alphanumeric))
}
