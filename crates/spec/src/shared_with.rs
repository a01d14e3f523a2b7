//! What a spec takes from the spec of another cluster.

use schemars::JsonSchema;
use serde::Deserialize;

/// The entries that this cluster has in common with another, whose spec defines them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SharedWith {
    /// Keys of its `[qos]`.
    pub qos: Vec<String>,
    /// Keys of its `[filesystems]`.
    pub filesystems: Vec<String>,
}
