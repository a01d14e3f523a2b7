//! Finds where each tab and collapsible of a page ends.

use super::content::Element;

/// The open tabs and collapsibles, each with a value that is given back at its end.
#[derive(Default)]
pub struct Panels<T> {
    /// How many elements are open that could be one.
    depth: usize,
    open: Vec<(usize, T)>,
}

impl<T> Panels<T> {
    pub fn open(&mut self, tag: &Element, value: impl FnOnce() -> T) {
        if could_be_panel(&tag.name) {
            self.depth += 1;
            if tag.is_panel() {
                self.open.push((self.depth, value()));
            }
        }
    }

    pub fn innermost(&self) -> Option<&T> {
        self.open.last().map(|(_, value)| value)
    }

    pub fn close(&mut self, name: &str) -> Option<T> {
        if !could_be_panel(name) {
            return None;
        }
        let ended = self.open.pop_if(|(depth, _)| *depth == self.depth);
        self.depth = self.depth.saturating_sub(1);
        ended.map(|(_, value)| value)
    }
}

fn could_be_panel(name: &str) -> bool {
    matches!(name, "div" | "details")
}
