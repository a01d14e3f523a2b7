//! The limits that hold for a job in one partition with one QoS.
//!
//! Scripts, typed tables and printed values all ask here, so they cannot disagree. The rules are
//! Slurm's:
//!
//! - A partition inherits the cluster's defaults and limits unless it sets its own.
//! - What `slurm.conf` limits for a partition holds beside any QoS, unless a flag of the job's QoS
//!   lifts it.
//! - Where the partition's QoS and the job's set the same limit, the partition's wins, even if it
//!   is the laxer one. `overrides_partition_qos` on the job's QoS turns that round.
//! - A limit of the cluster that `slurm.conf` does not have yields to that of either QoS, as the
//!   limit of an association does.
//! - A shared quota holds beside all others.
//! - With `enforce_qos_limits = false`, no QoS limits anything.

use base::units::Limit;

use crate::limits::{LimitKey, Origin, Resource, Scope, Side, SpecLimit};
use crate::{Cluster, Partition, Qos, SharedLimits};

/// Every limit and default that holds for a job. A key can occur more than once, as when both the
/// partition and a QoS limit the time, and the job must then meet each.
#[derive(Clone, Debug)]
pub struct LimitsInEffect<'a> {
    /// Those that Slurm keeps on the partition come first, then those that it applies as a QoS's.
    pub all: Vec<SpecLimit<'a>>,
    /// Whether a job over a limit of a QoS is refused on submission, and not left waiting.
    pub deny_on_limit: bool,
}

impl<'a> LimitsInEffect<'a> {
    /// The tightest limit with this key. Any figure is tighter than words such as "on request",
    /// and those are tighter than "unlimited". Of two that are equal, the earlier is given.
    pub fn get(&self, key: &LimitKey) -> Option<&SpecLimit<'a>> {
        let slack = |limit: &&SpecLimit<'_>| match limit.value {
            Limit::Exactly(figure) | Limit::About(figure) => match key.side {
                Side::Min => (0, u64::MAX - figure.size()),
                Side::Default | Side::Max => (0, figure.size()),
            },
            Limit::ToBeAnnounced | Limit::Varies(_) => (1, 0),
            Limit::Unlimited => (2, 0),
        };
        self.all.iter().filter(|limit| limit.key == *key).min_by_key(slack)
    }
}

impl Cluster {
    /// The limits and defaults for a job in `partition` that has `job_qos`, each given with its name.
    ///
    /// Without a QoS, they are those that the partition imposes by itself and through its own QoS.
    /// Without a partition, they are those of the QoS, with the cluster's defaults.
    pub fn limits_in_effect<'a>(
        &'a self,
        partition: Option<(&'a str, &'a Partition)>,
        job_qos: Option<(&'a str, &'a Qos)>,
    ) -> LimitsInEffect<'a> {
        let mut of_partition = self.limits_of_partition(partition);
        if let Some((_, qos)) = job_qos {
            of_partition.retain(|limit| !qos.lifts(&limit.key));
        }
        let (policies, mut all): (Vec<_>, Vec<_>) =
            of_partition.into_iter().partition(SpecLimit::is_qos_policy);
        let (mut third, mut first): (Vec<_>, Vec<_>) =
            policies.into_iter().partition(|limit| limit.origin == Origin::Cluster);
        let mut second = Vec::new();
        let mut deny_on_limit = false;
        if self.scheduler.enforce_qos_limits != Some(false) {
            if let Some((name, qos)) = partition.and_then(|(_, it)| self.partition_qos(it)) {
                first.extend(qos.absolute_limits(Origin::PartitionQos(name)));
                deny_on_limit |= qos.deny_on_limit == Some(true);
            }
            if let Some((name, qos)) = job_qos {
                second = qos.absolute_limits(Origin::JobQos(name));
                deny_on_limit |= qos.deny_on_limit == Some(true);
                if qos.overrides_partition_qos {
                    std::mem::swap(&mut first, &mut second);
                }
            }
        }
        let mut shared = Vec::new();
        for (name, quota) in partition.into_iter().flat_map(|(name, _)| self.shared_limits_of(name))
        {
            shared.extend(quota.own_limits(Origin::Shared(name)));
        }
        for limits in [&mut first, &mut second, &mut third, &mut shared] {
            limits.iter_mut().for_each(|limit| self.spell_gpu_by_type(&mut limit.key));
        }
        second.retain(|limit| first.iter().all(|winner| winner.key != limit.key));
        first.append(&mut second);
        third.retain(|limit| first.iter().all(|winner| winner.key != limit.key));
        all.extend(first.into_iter().chain(third).chain(shared));
        LimitsInEffect { all, deny_on_limit }
    }

    /// The shared quotas that bind the jobs of a partition, each with its name.
    pub fn shared_limits_of<'a>(
        &'a self,
        partition: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a SharedLimits)> {
        let all = self.shared_limits.iter().map(|(name, quota)| (name.as_str(), quota));
        all.filter(move |(_, quota)| quota.partitions.iter().any(|name| name == partition))
    }

    fn spell_gpu_by_type(&self, key: &mut LimitKey) {
        if let Resource::Gres(name) = &mut key.resource {
            self.replace_gpu_alias(name);
        }
    }

    /// A partition's own limits and defaults, after those that it inherits from the cluster.
    fn limits_of_partition<'a>(
        &'a self,
        partition: Option<(&'a str, &'a Partition)>,
    ) -> Vec<SpecLimit<'a>> {
        let of_cluster = self.scheduler.own_limits(Origin::Cluster).into_iter();
        let Some((name, partition)) = partition else {
            // A partition that is not known may allow more than the cluster does. A spec without
            // any has only the cluster to hold its limits, but for memory, which imports bring too.
            let holds = |key: &LimitKey| {
                key.side == Side::Default || self.partitions.is_empty() && !key.is_memory_setting()
            };
            return of_cluster.filter(|limit| holds(&limit.key)).collect();
        };
        let mut own = partition.own_limits(Origin::Partition(name));
        let mut limits: Vec<_> =
            of_cluster.filter(|limit| !own.iter().any(|own| replaces(own, &limit.key))).collect();
        own.retain(|own| limits.iter().all(|inherited| inherited.key != own.key));
        limits.extend(own);
        drop_default_time_over_limit(&mut limits);
        limits
    }
}

/// A partition that allows less time than the cluster's default does not inherit that default.
fn drop_default_time_over_limit(limits: &mut Vec<SpecLimit<'_>>) {
    let longest = limits.iter().find(|limit| limit.key == LimitKey::MAX_TIME);
    let Some(longest) = longest.and_then(|limit| limit.value.exact()) else { return };
    limits.retain(|limit| {
        limit.origin != Origin::Cluster
            || limit.key != LimitKey::DEFAULT_TIME
            || limit.value.exact().is_none_or(|default| default <= longest)
    });
}

/// Whether a partition that sets `own` does not inherit the cluster's `key`.
fn replaces(own: &SpecLimit<'_>, key: &LimitKey) -> bool {
    // A partition replaces the memory setting as a whole.
    if !own.key.is_memory_setting() || !key.is_memory_setting() {
        return own.key == *key;
    }
    // Slurm prints a default, or a limit per node, that is not set as unlimited or as zero.
    let is_blank =
        own.value == Limit::Unlimited || own.value.exact().is_some_and(|figure| figure.size() == 0);
    let is_unset = is_blank && (own.key.side == Side::Default || own.key.scope == Scope::Node);
    own.key.side == key.side && !is_unset
}

#[cfg(test)]
mod tests {
    use crate::Spec;

    /// The tightest limits in partition `p` for a job with the QoS `job`, if the spec has one.
    fn in_effect(spec: &str) -> Vec<String> {
        let cluster = Spec::of(&format!("name = 'A'\n{spec}")).cluster;
        let limits =
            cluster.limits_in_effect(cluster.partition_named("p"), cluster.qos_named("job"));
        let tightest = limits.all.iter().filter(|&limit| limits.get(&limit.key) == Some(limit));
        tightest.map(|limit| format!("{} = {}", limit.place(), limit.value)).collect()
    }

    #[test]
    fn the_tighter_of_a_partition_and_its_qos_binds() {
        let spec = "partitions.p = { qos = 'own', max_gpus = 8, min_nodes = 2, max_nodes = 4 }\n\
                    qos.own = { max_gres.gpu = 4, min_nodes = 3, max_nodes = 'unlimited' }";
        assert_eq!(
            in_effect(spec),
            ["partitions.p.max_nodes = 4", "qos.own.min_nodes = 3", "qos.own.max_gres.gpu = 4"]
        );
    }

    #[test]
    fn the_partitions_qos_wins_over_the_jobs_unless_that_overrides_it() {
        let spec = "partitions.p.qos = 'own'\nqos.own.max_cpus = 8\nqos.job.max_cpus = 4\n";
        assert_eq!(in_effect(spec), ["qos.own.max_cpus = 8"]);
        let overriding = format!("{spec}qos.job.overrides_partition_qos = true");
        assert_eq!(in_effect(&overriding), ["qos.job.max_cpus = 4"]);
    }

    #[test]
    fn only_the_flags_of_the_jobs_qos_lift_a_partitions_limit() {
        let qos = "{ max_time = '3 days', overrides_partition_time = true }";
        let spec =
            format!("partitions.p = {{ max_time = '2 days', qos = 'own' }}\nqos.own = {qos}");
        assert_eq!(in_effect(&spec), ["partitions.p.max_time = 2 days"]);
        assert_eq!(in_effect(&format!("{spec}\nqos.job = {qos}")), ["qos.own.max_time = 3 days"]);
    }

    #[test]
    fn limits_of_a_qos_that_are_percentages_or_not_enforced_bind_nothing() {
        let spec = "partitions.p = { qos = 'own', max_gpus = 8 }\nqos.own.max_gpus = 4\n";
        for more in ["qos.own.relative = true", "scheduler.enforce_qos_limits = false"] {
            assert_eq!(in_effect(&format!("{spec}{more}")), ["partitions.p.max_gpus = 8"]);
        }
    }

    #[test]
    fn a_partition_has_the_clusters_limits_unless_it_gives_its_own() {
        let with = |own: &str| {
            let cluster = "scheduler = { default_time = '1 hour', max_time = '2 days' }";
            in_effect(&format!("{cluster}\npartitions.p = {{ {own} }}"))
        };
        let default = "scheduler.default_time = 1 hour";
        assert_eq!(with(""), [default, "scheduler.max_time = 2 days"]);
        assert_eq!(with("max_time = '7 days'"), [default, "partitions.p.max_time = 7 days"]);
        assert_eq!(with("max_time = '30 minutes'"), ["partitions.p.max_time = 30 minutes"]);
    }

    #[test]
    fn a_qos_wins_over_the_cluster_in_what_only_accounting_limits() {
        for jobs in [2, 500] {
            let spec = format!(
                "scheduler.max_running_jobs_per_user = 100\npartitions.p = {{}}\n\
                 qos.job.max_running_jobs_per_user = {jobs}"
            );
            assert_eq!(in_effect(&spec), [format!("qos.job.max_running_jobs_per_user = {jobs}")]);
        }
    }

    #[test]
    fn a_shared_quota_holds_beside_all_other_limits_in_its_partitions_only() {
        let spec = "partitions.p.max_gpus_per_user = 8\n\
                    qos.job = { max_gpus_per_user = 16, overrides_partition_qos = true }\n\
                    shared_limits.a = { partitions = ['p', 'q'], max_gpus_per_user = 4 }\n\
                    shared_limits.b = { partitions = ['q'], max_gpus_per_user = 1 }";
        assert_eq!(in_effect(spec), ["shared_limits.a.max_gpus_per_user = 4"]);
    }

    #[test]
    fn a_partition_replaces_the_clusters_memory_setting_as_a_whole() {
        let with = |own: &str| {
            in_effect(&format!("scheduler.max_memory_per_node = '8 GiB'\npartitions.p.{own}"))
        };
        assert_eq!(
            with("max_memory_per_cpu = '1 GiB'"),
            ["partitions.p.max_memory_per_cpu = 1 GiB"]
        );
        assert_eq!(
            with("max_memory_per_node = 'unlimited'"),
            ["scheduler.max_memory_per_node = 8 GiB"]
        );
    }
}
