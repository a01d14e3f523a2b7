//! What was not judged, and why. `check --skipped` shows each as a note.

use std::borrow::Cow;

use super::{Diagnostic, Example, Rule};
use crate::source::Span;

pub static SKIPPED: Rule = Rule {
    summary: "A table, a figure or an example was not judged.",
    explanation: "Only `check --skipped` reports this. The summary counts such things as skipped: \
                  they may be wrong, and no finding would say so. The note gives the reason, and \
                  what would get it checked. It never enters a baseline.",
    failing: Example {
        files: &[("content/index.md", "```bash\nsrun --partition=debug a.out\n```\n")],
        command: &["check", "--skipped"],
    },
    passing: Example {
        files: &[
            ("content/cluster.toml", "name = \"A\"\n\n[partitions.debug]\n"),
            ("content/index.md", "```bash\nsrun --partition=debug a.out\n```\n"),
        ],
        command: &["check", "--skipped"],
    },
    ..Rule::note("skipped")
};

/// What was skipped, and so to which count of the [`Tally`](super::Tally) it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipped {
    Figure,
    /// Several figures of one listing that share a reason.
    Figures(usize),
    Example,
    Cell,
    /// A whole table, or several cells of one that share a reason.
    Cells(usize),
}

/// One thing that was not judged. With fixed texts it allocates nothing, and most runs never
/// word its note.
#[derive(Clone, Debug)]
pub struct Skip {
    pub what: Skipped,
    pub span: Span,
    /// A clause that says why: "the spec gives no time limit".
    pub reason: Cow<'static, str>,
    /// What would get it checked: "add it to the spec".
    pub remedy: Cow<'static, str>,
}

impl Skip {
    pub fn note(&self) -> Diagnostic {
        let subject = match self.what {
            Skipped::Figure | Skipped::Figures(1) => "this figure is".to_owned(),
            Skipped::Figures(count) => format!("{count} figures of this listing are"),
            Skipped::Example => "this example is".to_owned(),
            Skipped::Cell => "this cell is".to_owned(),
            Skipped::Cells(1) => "1 cell of this table is".to_owned(),
            Skipped::Cells(count) => format!("{count} cells of this table are"),
        };
        let message = format!("{subject} skipped: {}", self.reason);
        Diagnostic::new(&SKIPPED, self.span.clone(), message).help(&*self.remedy)
    }
}
