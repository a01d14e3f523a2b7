//! Limits that several partitions have together.

use base::units::{Duration, Memory};
use schemars::JsonSchema;
use serde::Deserialize;

use super::limits::fields::with_all_limits;
use super::{Extra, Notes};

with_all_limits! {
    /// One quota for several partitions. It counts the jobs in all of them together.
    #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
    #[serde(default, deny_unknown_fields)]
    pub struct SharedLimits {
        pub description: Option<String>,
        /// The partitions whose jobs it binds.
        pub partitions: Vec<String>,
        pub notes: Notes,
        pub extra: Extra,
    }
}
