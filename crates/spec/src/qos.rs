//! Qualities of service.

use base::units::{Duration, Memory};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::with_limits;
use super::{Extra, Notes};

with_limits! {
    /// A quality of service.
    #[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
    #[serde(default, deny_unknown_fields)]
    pub struct Qos {
        /// What it is for.
        pub description: Option<String>,
        /// Whether jobs that name no QoS get this one.
        pub default: bool,
        /// The only partitions in which it is valid.
        pub partitions: Option<Vec<String>>,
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
