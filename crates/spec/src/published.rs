//! A cluster as readers may see it.
//!
//! Values in pages, tables, diagrams, search and `cluster.json` all start from a [`PublicCluster`].
//! Its types list the fields that may be published, and the spec's own tables cannot be serialised,
//! so a field that is added to the spec stays private until it is listed here too. Templates and
//! `cluster.json` get the fields by these names and in this order.

/// Declares published tables, each with a constructor `of` that takes the listed arguments.
///
/// A field is made by the expression after its `=`. One without is copied from the first argument,
/// which suits figures and the names of products. An author's own words and the keys of other
/// entries must pass through [`Secrets`].
macro_rules! public {
    ($(
        $(#[$doc:meta])*
        pub struct $name:ident($source:ident: $from:ty $(, $argument:ident: $argument_type:ty)*) {
            $($(#[$attribute:meta])* $field:ident: $type:ty $(= $value:expr)?,)*
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Debug, serde::Serialize)]
        pub struct $name {
            $($(#[$attribute])* pub $field: $type,)*
        }

        impl $name {
            pub(super) fn of($source: $from $(, $argument: $argument_type)*) -> Self {
                Self { $($field: public!(@value $source.$field $(= $value)?),)* }
            }
        }
    )*};
    (@value $source:ident.$field:ident) => { Clone::clone(&$source.$field) };
    (@value $source:ident.$field:ident = $value:expr) => { $value };
}

mod allowances;
mod cluster;
mod conceal;
mod hardware;
mod lend;
mod limits;
mod network;
mod scheduling;
mod secrets;

pub use self::allowances::{PublicAllow, value_at};
pub use self::cluster::{PublicCluster, PublicFileSystem};
pub use self::conceal::{conceals, shows};
pub use self::hardware::{
    PublicCache, PublicDisk, PublicGpu, PublicGpuSlice, PublicNodeType, PublicTlb,
};
pub(crate) use self::lend::lendable;
pub use self::limits::PublicLimits;
pub use self::network::{PublicCell, PublicNetwork, PublicRacks, PublicSwitches};
pub use self::scheduling::{PerNode, PublicPartition, PublicQos, PublicSharedLimits};
use self::secrets::Secrets;
pub use self::secrets::WITHHELD;
use crate::Spec;

/// What is published of one spec. It is large, so it is made once and shared.
pub struct Publication {
    pub cluster: PublicCluster,
    /// The spec with its hidden entries still in it, for the partition diagram and the job builder,
    /// which must count them. They may print no name that `cluster` lacks.
    pub concealed: Spec,
}

impl Publication {
    pub fn of(spec: &Spec) -> Self {
        let marked = conceal::mark_implied(&spec.cluster);
        let secrets = Secrets::of(&marked);
        let concealed = Spec {
            id: spec.id.clone(),
            folder: spec.folder.clone(),
            cluster: conceal::mask(&marked, &secrets),
            places: spec.places.clone(),
        };
        let mut cluster = PublicCluster::of(&concealed.cluster, spec, &secrets);
        cluster.list_partitions_of_nodes();
        if !marked.allow.is_empty() {
            cluster.allow = allowances::published(&marked, &serde_json::json!(cluster), &secrets);
        }
        Self { cluster, concealed }
    }
}
