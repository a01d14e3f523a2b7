//! The description of a rule. Each is a `static` beside the code that reports it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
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
///
/// A definition gives the texts and examples, and ends as in `..Rule::warning("broken-link")`.
#[derive(Debug)]
pub struct Rule {
    /// Names the fault, in kebab case. Users write it in their files, so it never changes.
    pub name: &'static str,
    pub severity: Severity,
    pub properties: &'static [Property],
    /// One sentence.
    pub summary: &'static str,
    /// Markdown: why it matters, and what to do.
    pub explanation: &'static str,
    pub failing: Example,
    pub passing: Example,
}

impl Rule {
    /// What a definition starts from. A fault that small text files cannot show, such as a link
    /// loop, keeps these empty examples.
    pub const fn error(name: &'static str) -> Self {
        Self {
            name,
            severity: Severity::Error,
            properties: &[],
            summary: "",
            explanation: "",
            failing: Example::site(&[]),
            passing: Example::site(&[]),
        }
    }

    pub const fn warning(name: &'static str) -> Self {
        Self { severity: Severity::Warning, ..Self::error(name) }
    }

    pub const fn note(name: &'static str) -> Self {
        Self { severity: Severity::Note, ..Self::error(name) }
    }

    pub fn has(&self, property: Property) -> bool {
        self.properties.contains(&property)
    }
}

/// A way in which the findings of a rule are treated unlike others. Most rules have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// It compares a job with one cluster's spec, so another cluster may not give it.
    NeedsSpec,
    /// Only `check --since` reports it, so an expectation or a baseline's entry may go unmet.
    NeedsRevision,
    /// Its notes are about the whole site, so each message is shown only at its first place.
    NotedOnce,
    /// A file was not read. No level, baseline or comment accepts such an error.
    FileNotRead,
    /// Outside a page, its errors leave a spec or settings unread. No level or baseline accepts them.
    SpoilsSettings,
    /// The site cannot be built as it is meant. No level or baseline accepts such an error.
    StopsBuild,
    /// The site might show what it should withhold, so it is not even previewed.
    MayLeak,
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
}
