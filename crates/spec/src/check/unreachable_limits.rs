//! Limits against the hardware that they apply to.

use base::diagnostic::{Rule, Severity};
use base::units::{Amount, Limit, Memory};
use rustc_hash::FxHashMap;

use super::example;
use super::partitions::{AllMembers, schedulable};
use super::report::Report;
use crate::{
    Cluster, Figure, GresName, LimitKey, List, Members, NodeType, Origin, Qos, Resource, Scope,
    Share, SpecLimit, sum,
};

pub static UNREACHABLE_LIMIT: Rule = Rule {
    name: "unreachable-limit",
    severity: Severity::Warning,
    properties: &[],
    summary: "A limit promises more than the hardware, or the partitions, can give.",
    explanation: "Readers take a limit for something that they can ask for. A limit for one node \
                  is compared with the largest node, any other with all the nodes that it applies \
                  to. A QoS can give more time than its partitions only with \
                  `overrides_partition_time`.",
    failing: example!(
        r#"nodes.standard.memory = "256 GiB""#,
        r#"partitions.batch = { nodes = ["standard"], max_memory_per_node = "512 GiB" }"#,
    ),
    passing: example!(
        r#"nodes.standard.memory = "256 GiB""#,
        r#"partitions.batch = { nodes = ["standard"], max_memory_per_node = "240 GiB" }"#,
    ),
};

/// The most of a resource that some nodes have.
#[derive(Clone, Copy)]
struct Most<'a> {
    amount: u64,
    /// The type of the largest node, if this is the amount in one node.
    node: Option<&'a str>,
}

/// The nodes that some limits apply to.
struct Pool<'a> {
    /// Its name in messages.
    name: String,
    /// The most nodes of each type, if every type is known.
    shares: Option<Vec<Share<'a>>>,
    size: Option<u64>,
    /// The key that gives its nodes.
    place: String,
    /// The answers of [`Self::most`] so far. Many QoS ask the same of the whole cluster.
    known: FxHashMap<LimitKey, Option<Most<'a>>>,
}

/// How much of a resource one node has. Memory is in bytes.
fn in_one(node: &NodeType, cluster: &Cluster, resource: &Resource) -> Option<u64> {
    match resource {
        Resource::Nodes => Some(1),
        Resource::Cpus => node.cpus(cluster),
        Resource::Memory if node.usable_memory.is_some() => node.usable_memory.map(Memory::bytes),
        Resource::Memory => node.memory?.bytes().checked_add(node.hbm.map_or(0, Memory::bytes)),
        Resource::Gpus => node.gpu_count(cluster),
        Resource::Gres(name) => gres_in_one(node, cluster, name),
        _ => None,
    }
}

fn gres_in_one(node: &NodeType, cluster: &Cluster, name: &GresName) -> Option<u64> {
    if let (true, Some(kind)) = (name.is_gpu(), &name.kind) {
        let gpus = node.gpu_list(cluster)?.iter();
        return sum(gpus.map(|gpu| if gpu.kind.as_ref()? == kind { gpu.count } else { Some(0) }));
    }
    let Some(gres) = &node.gres else { return cluster.is_complete(List::Gres).then_some(0) };
    let matching = gres.iter().filter(|(key, _)| name.covers(&GresName::parse(key)));
    sum(matching.map(|(_, amount)| Some(amount.0)))
}

pub fn check<'a>(report: &mut Report<'a>, all: &AllMembers<'a>) {
    let cluster = report.cluster;
    let mut whole = cluster_pool(report, all);
    let of_cluster = cluster.scheduler.partition_limits();
    compare(report, of_cluster.filter(|limit| limit.key.scope != Scope::Gpu), &mut whole);
    for ((name, partition), members) in cluster.partitions.iter().zip(all.values()) {
        let mut pool = partition_pool(report, name, members);
        compare(report, partition.own_defaults_and_limits(name), &mut pool);
    }
    for (name, qos) in &cluster.qos {
        let mut own = match qos.partitions.as_deref() {
            Some([only]) => {
                all.get(only.as_str()).map(|members| partition_pool(report, only, members))
            }
            _ => None,
        };
        let limits = qos.absolute_limits(Origin::JobQos(name));
        compare(report, limits, own.as_mut().unwrap_or(&mut whole));
        qos_time(report, name, qos);
    }
}

fn cluster_pool<'a>(report: &Report<'a>, all: &AllMembers<'_>) -> Pool<'a> {
    let cluster = report.cluster;
    let nodes = schedulable(report, all).into_iter().map(|(name, node)| Share::whole(name, node));
    let shares: Option<Vec<_>> = cluster.is_complete(List::Nodes).then(|| nodes.collect());
    let size = shares.as_ref().and_then(|shares| sum(shares.iter().map(|share| share.count)));
    let first =
        shares.iter().flatten().next().map_or("nodes".to_owned(), |s| report.count_key(s.name));
    let (size, place) = match (size, cluster.stated.nodes) {
        (None, stated @ Some(_)) => (stated, "stated.nodes".to_owned()),
        _ => (size, first),
    };
    Pool { name: cluster.name.clone(), shares, size, place, known: FxHashMap::default() }
}

fn partition_pool<'a>(report: &Report<'_>, name: &str, members: &Members<'a>) -> Pool<'a> {
    let most = members.shares.iter().map(|s| Share {
        count: s.count.or(s.node.node_count()),
        hosts: None,
        ..*s
    });
    let known = members.complete && !members.shares.is_empty();
    Pool {
        name: format!("partition `{name}`"),
        shares: known.then(|| most.collect()),
        // A partition without nodes is waiting for some.
        size: members.count.filter(|&size| size > 0),
        place: report.members_key(name),
        known: FxHashMap::default(),
    }
}

impl<'a> Pool<'a> {
    /// The most that the nodes can give of what `key` limits: one of them, or all together.
    fn most(&mut self, key: &LimitKey, cluster: &Cluster) -> Option<Most<'a>> {
        if let Some(&answer) = self.known.get(key) {
            return answer;
        }
        let answer = match key.scope {
            Scope::Job | Scope::User | Scope::Account | Scope::Total => {
                self.total(&key.resource, cluster).map(|amount| Most { amount, node: None })
            }
            _ => self.largest(&key.resource, cluster),
        };
        self.known.insert(key.clone(), answer);
        answer
    }

    fn largest(&self, resource: &Resource, cluster: &Cluster) -> Option<Most<'a>> {
        let of_share = |share: &Share<'a>| {
            Some(Most { amount: in_one(share.node, cluster, resource)?, node: Some(share.name) })
        };
        let each: Vec<Most<'a>> =
            self.shares.as_ref()?.iter().map(of_share).collect::<Option<_>>()?;
        each.into_iter().min_by_key(|most| std::cmp::Reverse(most.amount))
    }

    fn total(&self, resource: &Resource, cluster: &Cluster) -> Option<u64> {
        if *resource == Resource::Nodes {
            return self.size;
        }
        sum(self.shares.as_ref()?.iter().map(|share| {
            match in_one(share.node, cluster, resource)? {
                0 => Some(0),
                each => each.checked_mul(share.count?),
            }
        }))
    }
}

fn compare<'a>(
    report: &mut Report<'_>,
    limits: impl IntoIterator<Item = SpecLimit<'a>>,
    pool: &mut Pool<'_>,
) {
    for limit in limits {
        // The keys of a node type that may give the resource.
        let node_keys: &[&str] = match &limit.key.resource {
            Resource::Nodes | Resource::Cpus => &[],
            Resource::Memory => &["usable_memory", "memory"],
            Resource::Gres(name) if !name.is_gpu() => &["gres"],
            Resource::Gpus | Resource::Gres(_) => &["gpus"],
            _ => continue,
        };
        let Some(figure) = limit.value.exact() else { continue };
        let most = pool.most(&limit.key, report.cluster);
        let Some(Most { amount, node }) = report.count(most) else { continue };
        let most = match figure {
            _ if figure.size() <= amount => continue,
            Figure::Memory(_) => Figure::Memory(Memory::from_bytes(amount)),
            Figure::Amount(_) => Figure::Amount(Amount(amount)),
            _ => Figure::Count(amount),
        };
        let (holder, place) = match node {
            Some(node) => (
                format!("the largest node of {}", pool.name),
                report.first_key(&format!("nodes.{node}"), node_keys),
            ),
            None => (format!("all of {}", pool.name), pool.place.clone()),
        };
        let message = format!("`{}` is {figure}, but {holder} has {most}", limit.name());
        report
            .add(&UNREACHABLE_LIMIT, &limit.place(), message)
            .related(&place, format!("{holder} has {most}"))
            .help(format!("lower it to {most} at most, or correct the nodes"));
    }
}

/// A QoS's time limit against that of every partition in which it is valid.
fn qos_time(report: &mut Report<'_>, name: &str, qos: &Qos) {
    let cluster = report.cluster;
    let (Some(Limit::Exactly(time)), false) = (qos.max_time, qos.overrides_partition_time) else {
        return;
    };
    let all_are_known = match &qos.partitions {
        Some(names) => names.iter().all(|name| cluster.partitions.contains_key(name)),
        None => cluster.is_complete(List::Partitions),
    };
    // A partition's own QoS binds it whatever the job's is, and may lift the limit too.
    let mut attached = cluster.partitions.values().filter_map(|it| cluster.partition_qos(it));
    let is_open = attached.any(|(own, qos)| own == name || qos.overrides_partition_time);
    let mut longest = None;
    if all_are_known && !is_open {
        let valid = cluster.partitions.iter().filter(|(key, _)| cluster.allows_qos(key, name));
        let times: Option<Vec<_>> =
            valid.map(|(key, p)| Some((p.max_time?.exact()?, key))).collect();
        longest = times.into_iter().flatten().max();
    }
    if let Some((longest, partition)) = report.count(longest).filter(|&(longest, _)| time > longest)
    {
        let message =
            format!("QoS `{name}` allows {time}, but no partition of it allows over {longest}");
        report
            .add(&UNREACHABLE_LIMIT, &format!("qos.{name}.max_time"), message)
            .related(&format!("partitions.{partition}.max_time"), "the longest")
            .help("lower it, or set `overrides_partition_time = true` if the QoS has the flag `PartitionTimeLimit`");
    }
}
