//! The published limits. They follow the spec's own lists, so a new limit needs no edit here.

use base::units::Limit;
use indexmap::IndexMap;
use serde::Serialize;

use crate::{Cluster, Figure, LimitKey, Origin, Partition, Qos, Side, SpecLimit, State};

/// Every limit under its field's name in the spec, whether it is given or not.
#[derive(Debug, Serialize)]
pub struct PublicLimits {
    #[serde(flatten)]
    pub figures: IndexMap<&'static str, Option<Limit<Figure>>>,
    #[serde(flatten)]
    pub by_gres: IndexMap<&'static str, IndexMap<String, Limit<Figure>>>,
}

impl PublicLimits {
    pub(super) fn of(
        fields: &[&'static str],
        tables: &[&'static str],
        given: Vec<SpecLimit<'_>>,
    ) -> Self {
        let mut limits = Self {
            figures: fields.iter().map(|&field| (field, None)).collect(),
            by_gres: tables.iter().map(|&field| (field, IndexMap::new())).collect(),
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
        let given =
            limits.all.iter().filter(|it| it.key.side != Side::Default && says_something(it));
        let tightest = given
            .filter_map(|it| Some(SpecLimit { value: limits.get(&it.key)?.value, ..it.clone() }));
        Self::of(Qos::LIMIT_FIELDS, Qos::GRES_LIMIT_FIELDS, tightest.collect())
    }
}

/// A partition's QoS or a shared quota that sets no limit says nothing of the partition's own,
/// which stays unknown.
fn says_something(limit: &SpecLimit<'_>) -> bool {
    !(matches!(limit.origin, Origin::PartitionQos(_) | Origin::Shared(_))
        && limit.value == Limit::Unlimited)
}

/// The longest that a reader's job may run in any partition that is up, perhaps with a QoS that
/// lifts the partition's limit. It is unknown if any of those limits is.
pub(super) fn longest_time(cluster: &Cluster) -> Option<Limit<Figure>> {
    let key = LimitKey::MAX_TIME;
    let lifting = Vec::from_iter(cluster.qos.iter().filter(|(_, it)| !it.hidden && it.lifts(&key)));
    let mut times = Vec::new();
    let open = cluster.partitions.iter().filter(|(_, it)| !it.hidden && it.state == State::Up);
    for (name, partition) in open {
        let allowed = lifting.iter().filter(|(qos, _)| cluster.allows_qos(name, qos));
        for qos in allowed.map(|(qos, _)| cluster.qos_named(qos)).chain([None]) {
            let limits = cluster.limits_in_effect(Some((name, partition)), qos);
            let time = limits.get(&key).filter(|limit| says_something(limit))?.value;
            times.push(match time {
                Limit::Exactly(length) | Limit::About(length) => (length.size(), time),
                Limit::Unlimited => (u64::MAX, time),
                Limit::ToBeAnnounced | Limit::Varies(_) => return None,
            });
        }
    }
    times.into_iter().max_by_key(|&(seconds, _)| seconds).map(|(_, time)| time)
}
