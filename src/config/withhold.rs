//! What a site keeps from its readers: `[withhold]` of `site.toml`.

use base::diagnostic::{Diagnostic, Example, Property, Rule};
use base::places::Places;
use base::suggest;
use base::toml_file::{INVALID_VALUE, UNKNOWN_KEY};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Macros;

pub static UNFOLLOWED_FILTER: Rule = Rule {
    properties: &[Property::StopsBuild, Property::MayLeak],
    summary: "A setting may keep something from readers, and clusterdoc cannot follow it.",
    explanation: "`build` and `serve` stop, whatever the levels, the baseline or `--allow-errors` \
                  say. Write what the plugin or hook leaves out in `exclude` or `[withhold]`, and \
                  then name it in `withhold.checked_plugins`.",
    failing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nplugins: [select-files]\n"),
        ("docs/index.md", "# Home\n"),
    ]),
    passing: Example::site(&[
        (
            "mkdocs.yml",
            "site_name: Docs\nplugins: [select-files]\nextra:\n  clusterdoc:\n    \
             exclude: [staff/]\n    withhold:\n      checked_plugins: [select-files]\n",
        ),
        ("docs/index.md", "# Home\n"),
    ]),
    ..Rule::error("unfollowed-filter")
};

/// What is kept from readers, besides `exclude`. Paths start in the content folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Withhold {
    /// Files to leave out, as in `.gitignore`. A `!` here undoes nothing of `exclude`.
    pub patterns: Vec<String>,
    /// Files to leave out, as shell patterns in which `*` also matches `/`.
    pub globs: Vec<String>,
    /// Files to leave out, as regular expressions that match the start of the path.
    pub regexes: Vec<String>,
    /// Static files that are published only if the site refers to them, as in `.gitignore`.
    pub unused: Vec<String>,
    /// Folders in which a page with `draft: true` is left out.
    pub drafts: Vec<String>,
    /// Folders in which a page without `draft` is also left out until its `date`.
    pub dated_drafts: Vec<String>,
    /// Leave out each page that has a `password`, `level` or `obfuscate` in its front matter.
    pub passwords: bool,
    /// The name of the files, such as `.meta.yml`, that set these keys for a folder's pages.
    pub meta_file: Option<String>,
    /// Pages that search does not find, written like `globs`.
    pub unsearchable: Vec<String>,
    /// Search finds only the pages that `nav` names.
    pub unsearchable_outside_nav: bool,
    /// Another name for `[macros]`.
    pub jinja: Option<Macros>,
    /// Settle CriticMarkup, in place of showing its changes and comments.
    pub changes: Option<Changes>,
    /// Leave the HTML comments of pages out.
    pub html_comments: bool,
    /// Tags that no page or listing shows, written like `globs`.
    pub tags: Vec<String>,
    /// Plugins and hooks of `mkdocs.yml` that withhold nothing more than these settings do.
    pub checked_plugins: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Changes {
    Accept,
    Reject,
}

/// Whether a finding means that the site might show what it means to withhold.
pub fn may_leak(finding: &Diagnostic, places: &Places) -> bool {
    const KEYS: [&str; 3] = ["exclude", "withhold", "macros"];
    let is_on_its_line = |key: &str| {
        let place = places.get(key);
        (place.path(), place.line()) == (finding.span.path(), finding.span.line())
    };
    let is_in_a_key = || {
        let withholds = |key: &&str| key.split('.').next().is_some_and(|top| KEYS.contains(&top));
        places.keys().filter(withholds).any(is_on_its_line)
    };
    let misspells_a_key = || suggest::closest(finding.span.text(), KEYS).is_some();
    finding.rule.has(Property::MayLeak)
        || (finding.is(&INVALID_VALUE) && is_in_a_key())
        || (finding.is(&UNKNOWN_KEY) && (is_in_a_key() || misspells_a_key()))
}
