//! Where an HTML comment ends that starts a line.

use super::element::Point;
use super::fence::Fence;
use crate::markdown::context::Context;
use crate::markdown::lines::Line;
use crate::markdown::markup;

impl Context<'_> {
    /// The point after the comment that these lines start with. An arrow in a fence does not end it.
    ///
    /// One that is never closed takes its paragraph, or all up to the end of the fence whose arrow
    /// a browser would take for its end.
    pub(super) fn comment_end(&self, lines: &[Line]) -> Point {
        let (mut fence, mut last_hidden) = (None::<Fence>, None);
        let mut has_arrow = false;
        for (at, line) in lines.iter().enumerate().take_while(|_| self.budget.lines(1)) {
            if has_arrow && fence.is_none() && line.body.contains("<!--") {
                break;
            }
            if let Some(end) = self.budget.find(line.body, "-->") {
                if !((has_arrow || fence.is_some()) && markup::is_arrow(line.body, end)) {
                    return (at, end + "-->".len());
                }
                has_arrow = true;
            }
            if has_arrow
                && last_hidden.is_none()
                && fence.as_ref().is_some_and(|it| it.is_closed_by(line))
            {
                last_hidden = Some(at);
            }
            fence = match fence {
                Some(open) => Some(open).filter(|open| !open.is_closed_by(line)),
                None => Fence::opened_by(line),
            };
        }
        let paragraph = || lines.iter().take_while(|line| !line.is_blank()).count().max(1) - 1;
        let last =
            last_hidden.unwrap_or_else(|| if has_arrow { lines.len() - 1 } else { paragraph() });
        (last, lines[last].body.len())
    }
}
