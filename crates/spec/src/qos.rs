//! Qualities of service.

use base::units::{Duration, Memory};
use schemars::JsonSchema;
use serde::Deserialize;

use super::limits::fields::with_all_limits;
use super::{Extra, LimitKey, Notes, Origin, Resource, Scope, Side, SpecLimit};

with_all_limits! {
    /// A quality of service.
    #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
    #[serde(default, deny_unknown_fields)]
    pub struct Qos {
        /// What it is for.
        pub description: Option<String>,
        /// Whether jobs that name no QoS get this one.
        pub default: bool,
        /// The only partitions in which it is valid.
        pub partitions: Option<Vec<String>>,
        /// Options that its jobs may not give: `--mem` with any value, or `--mem=0` with that one.
        pub forbidden_options: Vec<String>,
        /// `PartitionTimeLimit`: its jobs may run longer than the partition allows.
        pub overrides_partition_time: bool,
        /// `PartitionMaxNodes`.
        pub overrides_partition_max_nodes: bool,
        /// `PartitionMinNodes`.
        pub overrides_partition_min_nodes: bool,
        /// `OverPartQOS`: its limits win over those of the partition's QoS.
        pub overrides_partition_qos: bool,
        /// `RequiresReservation`.
        pub requires_reservation: bool,
        /// `DenyOnLimit`: a job over a limit is refused, not left waiting.
        pub deny_on_limit: Option<bool>,
        /// `Relative`: its figures are percentages.
        pub relative: bool,
        /// Who may use it, if not everyone.
        pub access: Option<String>,
        /// How its use is charged.
        pub billing: Option<String>,
        /// Keeps the entry out of everything that is published.
        pub hidden: bool,
        pub notes: Notes,
        pub extra: Extra,
    }
}

impl Qos {
    /// Whether one of its flags frees its jobs from this limit of a partition.
    pub fn lifts(&self, key: &LimitKey) -> bool {
        match (key.side, &key.resource, key.scope) {
            (Side::Max, Resource::Time, Scope::Job) => self.overrides_partition_time,
            (Side::Max, Resource::Nodes, Scope::Job) => self.overrides_partition_max_nodes,
            (Side::Min, Resource::Nodes, Scope::Job) => self.overrides_partition_min_nodes,
            _ => false,
        }
    }

    /// Its own limits, less those that may be percentages. In a `relative` QoS, those cannot be
    /// told from counts once they are imported, so only the longest time is left.
    pub fn absolute_limits<'a>(&'a self, origin: Origin<'a>) -> Vec<SpecLimit<'a>> {
        let mut limits = self.own_limits(origin);
        if self.relative {
            limits.retain(|limit| limit.key == LimitKey::MAX_TIME);
        }
        limits
    }
}
