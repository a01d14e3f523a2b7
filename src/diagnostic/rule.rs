//! The description of a rule. Each is a `static` beside the code that reports it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A kind of fault. `explain` and the rule reference print this, and the tests run its examples.
#[derive(Debug)]
pub struct Rule {
    /// Names the fault, in kebab case. Users write it in their files, so it never changes.
    pub name: &'static str,
    pub severity: Severity,
    /// One sentence.
    pub summary: &'static str,
    /// Markdown: why it matters, and what to do.
    pub explanation: &'static str,
    pub failing: Example,
    pub passing: Example,
}

/// Files that show a rule, as `(path, text)`. They are laid over a site that has only a title.
#[derive(Debug)]
pub struct Example {
    pub files: &'static [(&'static str, &'static str)],
    /// The arguments to run in that site, without `--format`.
    pub command: &'static [&'static str],
}

impl Example {
    /// An example for `clusterdoc check`.
    pub const fn site(files: &'static [(&'static str, &'static str)]) -> Self {
        Self { files, command: &["check"] }
    }

    /// For a fault that small text files cannot show, such as a link loop.
    pub const NONE: Self = Self::site(&[]);
}
