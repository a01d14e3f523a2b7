//! A site's own commands that submit jobs.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

/// A command of the site's own that calls one of the scheduler's. Its key is what users type.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wrapper {
    /// The scheduler's command and the options that the wrapper adds, such as
    /// `salloc --partition=interactive`.
    pub command: String,
    /// The scheduler's option for each of the wrapper's own, such as
    /// `{ "--cores" = "--cpus-per-task" }`. Other options pass through unchanged.
    #[serde(default)]
    pub options: IndexMap<String, String>,
    pub description: Option<String>,
}
