//! Limits against the hardware that they apply to.

use base::diagnostic::Rule;
use base::units::{Amount, Limit, Memory};
use rustc_hash::{FxHashMap, FxHashSet};

use super::example;
use super::partitions::schedulable;
use super::report::Report;
use crate::members::sum_over_nodes;
use crate::{
    Cluster, Figure, GresName, LimitKey, List, Members, NodeType, Origin, Resource, Scope, Share,
    SpecLimit, sum,
};

pub static UNREACHABLE_LIMIT: Rule = Rule {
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
    ..Rule::warning("unreachable-limit")
};

/// The most of a resource that some nodes have.
#[derive(Clone, Copy)]
struct Most<'a> {
    amount: u64,
    /// The type of the largest node, if this is the amount in one node.
    node: Option<&'a str>,
}

/// The nodes that some limits apply to.
struct LimitedNodes<'a> {
    /// Its name in messages.
    name: String,
    /// The most nodes of each type. Empty unless every type is known.
    shares: Vec<Share<'a>>,
    size: Option<u64>,
    /// The key that gives its nodes.
    place: String,
    /// The answers of [`Self::most`] so far. Many QoS ask the same of the whole cluster.
    known: FxHashMap<LimitKey, Option<Most<'a>>>,
}

/// How much of a resource one node has. Memory is in bytes.
fn in_one(node: &NodeType, cluster: &Cluster, resource: &Resource) -> Option<u64> {
    match resource {
        Resource::Cpus => node.cpus(cluster),
        Resource::Memory if node.usable_memory.is_some() => node.usable_memory.map(Memory::bytes),
        Resource::Memory => node.memory?.bytes().checked_add(node.hbm.map_or(0, Memory::bytes)),
        // Slurm counts a slice as a GPU against a limit.
        Resource::Gpus => {
            let slices = node.gpu_list(cluster)?.iter().flat_map(|gpu| &gpu.slices);
            sum(slices.map(|slice| slice.count).chain([node.gpu_count(cluster)]))
        }
        Resource::Gres(name) => gres_in_one(node, cluster, name),
        _ => None,
    }
}

fn gres_in_one(node: &NodeType, cluster: &Cluster, name: &GresName) -> Option<u64> {
    if let (true, Some(kind)) = (name.is_gpu(), &name.kind) {
        let gpus = node.gpu_list(cluster)?;
        let whole = gpus.iter().map(|gpu| match gpu.names().any(|name| name == kind) {
            true => gpu.count,
            false => gpu.kind.as_ref().map(|_| 0),
        });
        let slices = gpus.iter().flat_map(|gpu| &gpu.slices).filter(|slice| slice.kind == *kind);
        return sum(whole.chain(slices.map(|slice| slice.count)));
    }
    let Some(gres) = &node.gres else { return cluster.is_complete(List::Gres).then_some(0) };
    let matching = gres.iter().filter(|(key, _)| name.covers(&GresName::parse(key)));
    sum(matching.map(|(_, amount)| Some(amount.0)))
}

/// `shared_qos` serve another cluster too, and their limits may be meant for that one.
pub fn check(report: &mut Report<'_>, shared_qos: &FxHashSet<&str>) {
    let cluster = report.cluster;
    let mut whole = LimitedNodes::of_cluster(report);
    let mut of_cluster = cluster.scheduler.own_limits(Origin::Cluster);
    of_cluster.retain(|limit| limit.key.scope != Scope::Gpu);
    compare(report, of_cluster, &mut whole);
    for (name, partition, members) in report.partitions() {
        let mut nodes = LimitedNodes::of_partition(report, name, members);
        compare(report, partition.own_limits(Origin::Partition(name)), &mut nodes);
    }
    for (name, quota) in &cluster.shared_limits {
        let mut nodes = LimitedNodes::of_partitions(report, name, &quota.partitions);
        compare(report, quota.own_limits(Origin::Shared(name)), &mut nodes);
    }
    for (name, qos) in &cluster.qos {
        if shared_qos.contains(name.as_str()) {
            let reason = "a QoS that clusters share may be sized for either".to_owned();
            report.skip(&format!("qos.{name}"), reason, "give each cluster its own entry");
            continue;
        }
        let limits = qos.absolute_limits(Origin::JobQos(name));
        if let Some([only]) = qos.partitions.as_deref()
            && let Some(members) = report.members.get(only.as_str())
        {
            compare(report, limits, &mut LimitedNodes::of_partition(report, only, members));
        } else {
            compare(report, limits, &mut whole);
        }
    }
    qos_times(report, shared_qos);
}

impl<'a> LimitedNodes<'a> {
    fn of_cluster(report: &Report<'a>) -> Self {
        let cluster = report.cluster;
        let nodes = Members::of_shares(schedulable(report), cluster.is_complete(List::Nodes));
        let shares = nodes.all_shares().to_vec();
        let (size, place) = match (nodes.count, cluster.stated.nodes) {
            (None, stated @ Some(_)) => (stated, "stated.nodes".to_owned()),
            (size, _) => {
                (size, shares.first().map_or("nodes".into(), |s| report.count_key(s.name)))
            }
        };
        Self { name: cluster.name.clone(), shares, size, place, known: FxHashMap::default() }
    }

    fn of_partition(report: &Report<'_>, name: &str, members: &Members<'a>) -> Self {
        let most =
            |s: &Share<'a>| Share { count: s.count.or(s.node.node_count()), hosts: None, ..*s };
        Self {
            name: format!("partition `{name}`"),
            shares: members.all_shares().iter().map(most).collect(),
            // A partition without nodes is waiting for some.
            size: members.count.filter(|&size| size > 0),
            place: report.members_key(name),
            known: FxHashMap::default(),
        }
    }

    /// The partitions of a shared quota. A node that is in two counts twice, so this is a ceiling.
    fn of_partitions(report: &Report<'a>, quota: &str, names: &[String]) -> Self {
        let of = |name: &String| {
            Some(Self::of_partition(report, name, report.members.get(name.as_str())?))
        };
        let parts: Vec<Option<Self>> = names.iter().map(of).collect();
        let shares = parts.iter().map(|part| part.as_ref().filter(|it| !it.shares.is_empty()));
        let typed: Vec<&Self> = shares.collect::<Option<_>>().unwrap_or_default();
        Self {
            name: format!("the group of partitions `{quota}`"),
            shares: typed.into_iter().flat_map(|part| part.shares.clone()).collect(),
            size: sum(parts.iter().map(|part| part.as_ref()?.size)),
            place: format!("shared_limits.{quota}.partitions"),
            known: FxHashMap::default(),
        }
    }

    /// The most that the nodes can give of what `key` limits: one of them, or all together.
    fn most(&mut self, key: &LimitKey, cluster: &Cluster) -> Option<Most<'a>> {
        let in_one = |node: &NodeType| in_one(node, cluster, &key.resource);
        let is_total =
            matches!(key.scope, Scope::Job | Scope::User | Scope::Account | Scope::Total);
        *self.known.entry(key.clone()).or_insert_with(|| {
            let amount = match key.resource {
                Resource::Nodes => self.size?,
                _ if self.shares.is_empty() => return None,
                _ if is_total => sum_over_nodes(&self.shares, in_one)?,
                _ => {
                    let most = |it: &Share<'a>| {
                        Some(Most { amount: in_one(it.node)?, node: Some(it.name) })
                    };
                    let each: Vec<Most<'a>> =
                        self.shares.iter().map(most).collect::<Option<_>>()?;
                    return each.into_iter().min_by_key(|most| std::cmp::Reverse(most.amount));
                }
            };
            Some(Most { amount, node: None })
        })
    }
}

fn compare(report: &mut Report<'_>, limits: Vec<SpecLimit<'_>>, nodes: &mut LimitedNodes<'_>) {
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
        let most = nodes.most(&limit.key, report.cluster);
        let Some(Most { amount, node }) =
            report.count(&limit.place(), most, "the hardware that this limit is for")
        else {
            continue;
        };
        let most = match figure {
            _ if figure.size() <= amount => continue,
            Figure::Memory(_) => Figure::Memory(Memory::from_bytes(amount)),
            Figure::Amount(_) => Figure::Amount(Amount(amount)),
            _ => Figure::Count(amount),
        };
        let (holder, place) = match node {
            Some(node) => (
                format!("the largest node of {}", nodes.name),
                report.first_key(&format!("nodes.{node}"), node_keys),
            ),
            None => (format!("all of {}", nodes.name), nodes.place.clone()),
        };
        let message = format!("`{}` is {figure}, but {holder} has {most}", limit.name());
        report
            .add(&UNREACHABLE_LIMIT, &limit.place(), message)
            .related(&place, format!("{holder} has {most}"))
            .help(format!("lower it to {most} at most, or correct the nodes"));
    }
}

/// The time limit of each QoS against that of every partition in which it is valid.
fn qos_times(report: &mut Report<'_>, shared_qos: &FxHashSet<&str>) {
    let cluster = report.cluster;
    let own_time = |name: &String| {
        let limits = cluster.limits_in_effect(cluster.partition_named(name), None).all;
        limits.iter().find(|it| it.key == LimitKey::MAX_TIME && !it.is_qos_policy())?.value.exact()
    };
    let times = Vec::from_iter(cluster.partitions.keys().map(|name| (own_time(name), name)));
    let attached =
        Vec::from_iter(cluster.partitions.values().flat_map(|p| cluster.partition_qos(p)));
    for (name, qos) in cluster.qos.iter().filter(|(_, qos)| !qos.lifts(&LimitKey::MAX_TIME)) {
        let Some(Limit::Exactly(time)) = qos.max_time else { continue };
        let all_are_known = match &qos.partitions {
            Some(names) => names.iter().all(|name| cluster.partitions.contains_key(name)),
            None => cluster.is_complete(List::Partitions),
        };
        // A partition's own QoS binds it whatever the job's is, and may lift the limit too.
        let is_open = attached.iter().any(|(own, it)| own == name || it.lifts(&LimitKey::MAX_TIME));
        let mut longest = None;
        if all_are_known && !is_open && !shared_qos.contains(name.as_str()) {
            let valid = times.iter().filter(|(_, partition)| cluster.allows_qos(partition, name));
            let valid: Option<Vec<_>> = valid.map(|&(time, key)| Some((time?, key))).collect();
            longest = valid.into_iter().flatten().max();
        }
        if let Some((longest, partition)) = report.count(
            &format!("qos.{name}.max_time"),
            longest,
            "a time limit that binds this QoS in each of its partitions",
        ) && Figure::Time(time) > longest
        {
            let message =
                format!("QoS `{name}` allows {time}, but no partition of it allows over {longest}");
            report
                .add(&UNREACHABLE_LIMIT, &format!("qos.{name}.max_time"), message)
                .related(&format!("partitions.{partition}.max_time"), "the longest")
                .help("lower it, or set `overrides_partition_time = true` if the QoS has the flag `PartitionTimeLimit`");
        }
    }
}
