//! The published limits of a partition or a QoS. They follow the spec's own list of limits, so a
//! new one needs no edit here.

use base::units::Limit;
use indexmap::IndexMap;
use serde::Serialize;

use crate::{Cluster, Figure, Partition, Qos, Side, SpecLimit};

/// Every limit under its field's name in the spec, whether it is given or not.
#[derive(Debug, Serialize)]
pub struct PublicLimits {
    #[serde(flatten)]
    pub figures: IndexMap<&'static str, Option<Limit<Figure>>>,
    #[serde(flatten)]
    pub by_gres: IndexMap<&'static str, IndexMap<String, Limit<Figure>>>,
}

impl PublicLimits {
    pub(super) fn of<'a>(given: impl IntoIterator<Item = SpecLimit<'a>>) -> Self {
        let mut limits = Self {
            figures: Qos::LIMIT_FIELDS.iter().map(|&field| (field, None)).collect(),
            by_gres: Qos::GRES_LIMIT_FIELDS.iter().map(|&field| (field, IndexMap::new())).collect(),
        };
        for SpecLimit { field, gres, value, .. } in given {
            if let Some(gres) = gres {
                limits.by_gres.entry(field).or_default().insert(gres.to_owned(), value);
            } else {
                limits.figures.insert(field, Some(value));
            }
        }
        limits
    }

    /// The limits that a partition imposes by itself and through its own QoS. Where the spec writes
    /// one in two ways, as `max_gpus` and as `max_gres.gpu`, the tighter stands under both.
    pub(super) fn in_effect(cluster: &Cluster, name: &str, partition: &Partition) -> Self {
        let limits = cluster.limits_in_effect(Some((name, partition)), None);
        Self::of(limits.all.iter().filter_map(|limit| {
            // A QoS that sets no limit says nothing of the partition's, which stays unknown.
            let says_nothing = limit.origin.is_qos() && limit.value == Limit::Unlimited;
            if says_nothing || limit.key.side == Side::Default {
                return None;
            }
            Some(SpecLimit { value: limits.get(&limit.key)?.value, ..limit.clone() })
        }))
    }
}
