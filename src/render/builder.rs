//! The job builder.

use crate::spec::Spec;

/// The Markdown of a cluster's job builder, if it has a partition to offer.
pub fn page(_spec: &Spec) -> Option<String> {
    None
}

pub fn form(_spec: &Spec) -> Option<serde_json::Value> {
    None
}
