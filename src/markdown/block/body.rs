//! Finds the lines that belong to a container by their indentation.

use std::ops::Range;

use super::marker::behind_markers;
use crate::markdown::fence::Fence;
use crate::markdown::lines::Line;
use crate::markdown::parser::PageParser;

/// The lines of a container, of which the first holds its marker.
pub struct ContainerBody {
    /// How many lines it has. The last is not blank.
    pub len: usize,
    /// The least indentation of the lines after the first that are in it by their indentation.
    pub least: usize,
    /// The indentation that puts a line in it.
    indent: usize,
    /// Fences, with the indentation of their first line.
    fences: Vec<(Range<usize>, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Continuation {
    /// Every line must be indented.
    Indented,
    /// A paragraph may go on without indentation.
    Lazy,
}

impl ContainerBody {
    /// Takes up to `columns` off the lines after the first. Code keeps its shape.
    pub fn strip(&self, lines: &mut [Line], columns: usize) {
        let mut fences = self.fences.iter().peekable();
        for (at, line) in lines.iter_mut().enumerate().take(self.len).skip(1) {
            fences.next_if(|(range, _)| range.end <= at);
            let fence = fences.peek().filter(|(range, _)| range.contains(&at));
            line.is_lazy |= line.indent < self.indent;
            line.strip(fence.map_or(columns, |(_, indent)| columns.min(*indent)));
        }
    }
}

impl<'a> PageParser<'a> {
    /// The container that `lines[0]` opens, whose further lines have at least `indent`.
    ///
    /// The first line has lost its marker, and is indented as far as its text stands.
    pub(super) fn body(
        &self,
        lines: &[Line<'a>],
        indent: usize,
        kind: Continuation,
    ) -> ContainerBody {
        let mut body = ContainerBody { len: 1, least: usize::MAX, indent, fences: Vec::new() };
        let (mut at, mut in_paragraph) = (0, false);
        while let Some(line) = lines.get(at) {
            if line.is_blank() {
                (at, in_paragraph) = (at + 1, false);
                continue;
            }
            let text = behind_markers(line);
            let fence = self.fence_within(&text, &lines[at + 1..], indent);
            if at > 0 && line.indent >= indent {
                body.least = body.least.min(line.indent);
            } else if at > 0 {
                // Python-Markdown has taken fences out by now, and sees them as words.
                let goes_on = || {
                    (fence.is_some() && text.at == line.at && self.is_mkdocs())
                        || !(self.starts_item(line) || self.interrupts(&lines[at..]))
                };
                if !(kind == Continuation::Lazy && in_paragraph && goes_on()) {
                    break;
                }
            }
            if let Some(len) = fence {
                body.fences.push((at..at + len, line.indent));
            }
            in_paragraph = if fence.is_some() { self.is_mkdocs() } else { self.is_prose(&text) };
            at += fence.unwrap_or(1);
            body.len = at;
        }
        self.budget.lines(at);
        body
    }

    /// Whether a line can be part of a paragraph that the next one continues.
    pub(super) fn is_prose(&self, line: &Line) -> bool {
        !line.is_blank()
            && self.heading_marks(line).is_none()
            && Fence::opened_by(line).is_none()
            && !super::leaf::is_rule(line)
    }

    /// The length of the fence that `first` opens in a container.
    ///
    /// Its code or its last line may be indented too little, but not both: that is another fence.
    fn fence_within(&self, first: &Line, rest: &[Line], indent: usize) -> Option<usize> {
        let fence = Fence::opened_by(first)?;
        let mut has_left = false;
        for (at, line) in rest.iter().enumerate() {
            if fence.is_closed_by(line) {
                return (!has_left || line.indent == first.indent).then_some(at + 2);
            }
            has_left |= !line.is_blank() && line.indent < indent.min(first.indent);
            if (has_left && Fence::opened_by(line).is_some()) || !self.budget.lines(1) {
                break;
            }
        }
        None
    }
}
