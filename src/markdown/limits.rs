//! What one page may cost. Each limit lies far above real use.

use std::cell::Cell;

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use base::source::Span;

/// Blocks within blocks, and markup within markup.
pub const MAX_NESTING: usize = 48;
/// Snippets within snippets.
pub const MAX_INCLUDE_DEPTH: usize = 16;
pub const MAX_INCLUDES: usize = 10_000;
/// The text of a page and of all that it includes.
pub const MAX_EXPANDED_BYTES: usize = 32 << 20;
pub const MAX_LINES: usize = 1_000_000;
/// The text of one paragraph, heading or cell.
pub const MAX_RUN_BYTES: usize = 2 << 20;
pub const MAX_ELEMENTS: usize = 1_000_000;
pub const MAX_ATTRIBUTES: usize = 64;

/// The work that a page may take, in bytes looked at.
///
/// The search for the end of an unclosed construct is quadratic in the worst case. Every such
/// search pays here, as does everything that is copied or kept, so time and memory are bounded.
pub struct Budget(Cell<usize>);

impl Budget {
    const ELEMENT: usize = 256;
    const LINE: usize = 8;
    const KEPT_BYTE: usize = 8;
    const WHOLE: usize = MAX_ELEMENTS * Self::ELEMENT;

    pub fn new() -> Self {
        Self(Cell::new(Self::WHOLE))
    }

    pub fn spent(&self) -> usize {
        Self::WHOLE - self.0.get()
    }

    /// This and the next three methods pay for some work, and say whether more may be done.
    pub fn scan(&self, bytes: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(bytes));
        !self.is_spent()
    }

    pub fn lines(&self, count: usize) -> bool {
        self.scan(count.saturating_mul(Self::LINE))
    }

    pub fn elements(&self, count: usize) -> bool {
        self.scan(count.saturating_mul(Self::ELEMENT))
    }

    pub fn keep(&self, bytes: usize) -> bool {
        self.scan(bytes.saturating_mul(Self::KEPT_BYTE))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    /// Finds `needle`, and pays for the distance.
    pub fn find(&self, text: &str, needle: &str) -> Option<usize> {
        if self.is_spent() {
            return None;
        }
        let found = text.find(needle);
        self.scan(found.unwrap_or(text.len()));
        found
    }
}

pub fn exceeded(span: Span, message: String) -> Diagnostic {
    Diagnostic::new(&LIMIT_EXCEEDED, span, message).help("split the page, or flatten it")
}
