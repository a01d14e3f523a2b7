//! The limits that hold for a job in one partition with one QoS.
//!
//! Scripts, typed tables and printed values all ask here, so they cannot disagree. The rules are
//! Slurm's:
//!
//! - A partition inherits the cluster's defaults and limits on memory unless it sets its own.
//! - What `slurm.conf` limits for a partition holds beside any QoS, unless a flag of the job's QoS
//!   lifts it.
//! - Where the partition's QoS and the job's set the same limit, the partition's wins, even if it
//!   is the laxer one. `overrides_partition_qos` on the job's QoS turns that round.
//! - With `enforce_qos_limits = false`, no QoS limits anything.

use base::units::Limit;

use crate::limits::{LimitKey, Origin, Resource, Scope, Side, SpecLimit};
use crate::{Cluster, Partition, Qos};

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
        let (mut first, mut all): (Vec<_>, Vec<_>) =
            of_partition.into_iter().partition(SpecLimit::is_qos_policy);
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
        second.retain(|limit| first.iter().all(|winner| winner.key != limit.key));
        all.extend(first.into_iter().chain(second));
        LimitsInEffect { all, deny_on_limit }
    }

    /// A partition's own limits and defaults, after those that it inherits from the cluster.
    fn limits_of_partition<'a>(
        &'a self,
        partition: Option<(&'a str, &'a Partition)>,
    ) -> Vec<SpecLimit<'a>> {
        let of_cluster = self.scheduler.own_limits(Origin::Cluster).into_iter();
        let Some((name, partition)) = partition else {
            // A partition that is not known may allow more memory than the cluster does.
            return of_cluster.filter(|limit| limit.key.side == Side::Default).collect();
        };
        let mut own = partition.own_limits(Origin::Partition(name));
        let mut limits: Vec<_> =
            of_cluster.filter(|limit| !own.iter().any(|own| replaces(own, &limit.key))).collect();
        own.retain(|own| limits.iter().all(|inherited| inherited.key != own.key));
        limits.extend(own);
        limits
    }
}

/// Whether a partition that sets `own` does not inherit the cluster's `key`.
fn replaces(own: &SpecLimit<'_>, key: &LimitKey) -> bool {
    // Memory per CPU, per core and per node are one setting, which a partition replaces as a whole.
    let is_memory_setting = |key: &LimitKey| {
        key.resource == Resource::Memory
            && matches!(key.scope, Scope::Cpu | Scope::Core | Scope::Node)
    };
    if !is_memory_setting(&own.key) || !is_memory_setting(key) {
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
