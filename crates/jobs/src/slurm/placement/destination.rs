//! The partitions and QoS that a job may get, whether it names them or leaves them to Slurm.

use spec::{List, State};

use crate::slurm::cluster::{JobQos, ResolvedCluster, ResolvedPartition};
use crate::slurm::options::Opt;
use crate::slurm::request::{Request, Setting};
use crate::slurm::version::Version;
use crate::violation::{Cause, NameKind, Violation};

/// The submit plugins that come with Slurm and choose neither a partition nor a QoS.
const PASSIVE_PLUGINS: &[&str] =
    &["cray_aries", "defaults", "logging", "pbs", "require_timelimit", "throttle"];

/// Those that choose only a partition.
const PARTITION_PLUGINS: &[&str] = &["all_partitions", "partition"];

/// Each list of partitions that the job may be submitted to. A job that names its partitions has one
/// list. Otherwise it gets one partition, and it may not be known which.
pub fn partitions<'c>(
    cluster: &'c ResolvedCluster,
    request: &Request,
) -> Result<Vec<Vec<&'c ResolvedPartition>>, Box<Violation<'c>>> {
    let (named, all_listed) =
        (request.known(Opt::Partition), cluster.facts().is_complete(List::Partitions));
    let slurm_clusters =
        request.known(Opt::Clusters).filter(|s| !s.text.eq_ignore_ascii_case("all"));
    let in_reach =
        |partition: &&ResolvedPartition| match (slurm_clusters, &partition.settings.cluster) {
            (Some(asked), Some(own)) => {
                asked.text.split(',').any(|name| name.eq_ignore_ascii_case(own))
            }
            _ => true,
        };
    let unnamed = || cluster.partitions.iter().filter(|partition| partition.settings.unnamed);
    let mut partitions = match named {
        // Where only their names are unknown, a name that the spec lacks is one of those partitions.
        Some(Setting { text, .. })
            if all_listed
                && !text.contains(',')
                && cluster.partition(text).is_none()
                && unnamed().any(|it| in_reach(&it)) =>
        {
            return Ok(unnamed().filter(in_reach).map(|it| vec![it]).collect());
        }
        Some(setting) => by_name(cluster, setting, all_listed && unnamed().next().is_none())?,
        None if all_listed => cluster.partitions.iter().collect(),
        None => cluster.any_partition().collect(),
    };
    if let Some(asked) = slurm_clusters
        && !partitions.iter().any(in_reach)
    {
        let mut known: Vec<&str> =
            partitions.iter().filter_map(|it| it.settings.cluster.as_deref()).collect();
        known.sort_unstable();
        known.dedup();
        let partition = named.and(partitions.first()).map(|partition| partition.origin());
        let cause = Cause::OtherSlurmCluster { name: asked.text.clone(), partition, known };
        return Err(cause.at(asked.span.clone()).into());
    }
    partitions.retain(in_reach);
    if named.is_some() {
        return Ok(vec![partitions]);
    }
    // A reservation or a submit plugin may choose another partition than the default.
    let is_open = request.may_be_unknown(&[Opt::Partition, Opt::Reservation])
        || request.text(Opt::Reservation).is_some_and(|name| !name.is_empty())
        || plugin_may_choose(cluster, &[]);
    partitions.sort_by_key(|partition| !partition.settings.default);
    if !is_open && partitions.first().is_some_and(|partition| partition.settings.default) {
        partitions.retain(|partition| partition.settings.default);
    }
    Ok(partitions.into_iter().map(|it| vec![or_alternate(cluster, it)]).collect())
}

/// The partitions of `--partition`. `all_named` says that the cluster has none that the spec lacks.
fn by_name<'c>(
    cluster: &'c ResolvedCluster,
    setting: &Setting,
    all_named: bool,
) -> Result<Vec<&'c ResolvedPartition>, Box<Violation<'c>>> {
    let find = |name: &str| match cluster.partition(name) {
        Some(partition) => Ok(or_alternate(cluster, partition)),
        None if !all_named => Ok(&cluster.unlisted_partition),
        None => {
            let shown = cluster.facts().partitions.iter().filter(|(_, other)| !other.hidden);
            Err(setting.unknown(NameKind::Partition, name, shown.map(|(name, _)| name)).into())
        }
    };
    setting.text.split(',').filter(|name| !name.is_empty()).map(find).collect()
}

/// The partition itself, or the one that gets its jobs if it takes none.
fn or_alternate<'c>(
    cluster: &'c ResolvedCluster,
    partition: &'c ResolvedPartition,
) -> &'c ResolvedPartition {
    let next = |own: &&ResolvedPartition| cluster.partition(own.settings.alternate.as_deref()?);
    let mut chain = std::iter::successors(Some(partition), next).take(cluster.partitions.len());
    chain
        .find(|it| !matches!(it.settings.state, State::Drain | State::Inactive))
        .unwrap_or(partition)
}

/// Each QoS that the job may have. Where it names none, the default comes first.
pub fn qos<'c>(
    cluster: &'c ResolvedCluster,
    request: &Request,
) -> Result<Vec<JobQos<'c>>, Box<Violation<'c>>> {
    let facts = cluster.facts();
    let all_listed = facts.is_complete(List::Qos);
    if let Some(setting) = request.known(Opt::Qos).filter(|setting| !setting.text.is_empty()) {
        let takes_list = !cluster.dialect.before(Version(24, 11));
        let find = |name: &str| match facts.qos_named(name) {
            Some((name, qos)) => Ok(JobQos::Listed(name, qos)),
            None if !all_listed => Ok(JobQos::Unlisted),
            None if facts.scheduler.enforce_qos == Some(false) => Ok(JobQos::None),
            None => {
                let shown = facts.qos.iter().filter(|(_, qos)| !qos.hidden);
                Err(setting.unknown(NameKind::Qos, name, shown.map(|(name, _)| name)).into())
            }
        };
        return setting.text.split(|c| c == ',' && takes_list).map(find).collect();
    }
    let mut all =
        vec![facts.default_qos().map_or(JobQos::None, |(name, qos)| JobQos::Listed(name, qos))];
    if request.may_be_unknown(&[Opt::Qos]) || plugin_may_choose(cluster, PARTITION_PLUGINS) {
        let others = facts.qos.iter().filter(|(_, qos)| !qos.default);
        all.extend(others.map(|(name, qos)| JobQos::Listed(name, qos)));
        if facts.partial.contains(&List::Qos) || !all_listed && request.has(Opt::Qos) {
            all.push(JobQos::Unlisted);
        }
    }
    Ok(all)
}

/// Whether a submit plugin may choose what a job leaves open. `unable` are those that cannot.
fn plugin_may_choose(cluster: &ResolvedCluster, unable: &[&str]) -> bool {
    cluster.scheduler().submit_plugins.iter().any(|name| {
        let name = name.trim_start_matches("job_submit/");
        !PASSIVE_PLUGINS.contains(&name) && !unable.contains(&name)
    })
}
