//! Discrepancies that the author knows of and accepts.

use schemars::JsonSchema;
use serde::Deserialize;

/// Accepts the findings of one rule at one place.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Allow {
    /// The name of the rule.
    pub rule: String,
    /// The dotted key of the figure, such as `stated.nodes`, or of a table that holds it.
    pub at: String,
    /// Why the figures differ. Readers see this beside the figure.
    pub reason: String,
}

impl Allow {
    /// `at` as `Places` spells it: without TOML's quotes, and with `.0` for `[0]`.
    pub fn key(&self) -> String {
        self.at.trim().replace('[', ".").replace(['"', '\'', ']'], "")
    }

    /// Whether `key` is this entry's place or lies within it.
    pub fn covers(&self, key: &str) -> bool {
        key.strip_prefix(&self.key()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}
