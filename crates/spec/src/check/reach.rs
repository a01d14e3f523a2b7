//! Limits against the hardware that they apply to.

use base::diagnostic::{Rule, Severity};
use base::units::{Amount, Limit, Memory};
use rustc_hash::FxHashMap;

use super::example;
use super::order::{self, Figures};
use super::partitions::{AllMembers, schedulable};
use super::report::Report;
use super::submission::refusing_list;
use crate::{Cluster, Figure, List, Members, NodeType, Qos, sum};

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

/// An amount and, if it is that of one node, the type of the node.
type Most<'a> = (u64, Option<&'a str>);

/// The nodes that some limits apply to.
struct Pool<'a> {
    /// As messages name it.
    name: String,
    /// Each node type and the most nodes of it, if every type is known.
    groups: Option<Vec<(&'a str, &'a NodeType, Option<u64>)>>,
    size: Option<u64>,
    /// The key that gives its nodes.
    place: String,
    /// The answers of [`Self::most`] so far. Many QoS ask the same of the whole cluster.
    known: FxHashMap<(String, bool), Option<Most<'a>>>,
}

#[derive(Clone, Copy)]
enum Resource<'a> {
    Nodes,
    Cpus,
    Memory,
    Gpus,
    Gres(&'a str),
}

impl<'a> Resource<'a> {
    /// What the limit with this key is a limit of, and whether one node must hold it.
    fn of_limit(key: &'a str) -> Option<(Self, bool)> {
        let (name, gres) = key.split_once('.').unwrap_or((key, ""));
        let (_, rest) = name.split_once('_')?;
        let (resource, scope) = rest.split_once('_').unwrap_or((rest, ""));
        let resource = match resource {
            "nodes" => Self::Nodes,
            "cpus" => Self::Cpus,
            "memory" => Self::Memory,
            "gpus" => Self::Gpus,
            "gres" => Self::Gres(gres),
            _ => return None,
        };
        Some((resource, !matches!(scope, "" | "per_user" | "per_account" | "in_total")))
    }

    fn name(self) -> String {
        match self {
            Self::Nodes => "nodes".into(),
            Self::Cpus => "cpus".into(),
            Self::Memory => "memory".into(),
            Self::Gpus => "gpus".into(),
            Self::Gres(name) => format!("gres/{name}"),
        }
    }

    fn in_one(self, node: &NodeType, cluster: &Cluster) -> Option<u64> {
        match self {
            Self::Nodes => Some(1),
            Self::Cpus => node.cpus(cluster),
            Self::Memory if node.usable_memory.is_some() => node.usable_memory.map(Memory::bytes),
            Self::Memory => node.memory?.bytes().checked_add(node.hbm.map_or(0, Memory::bytes)),
            Self::Gpus | Self::Gres("gpu") => node.gpu_count(cluster),
            Self::Gres(name) => gres_in_one(node, cluster, name),
        }
    }

    fn figure(self, value: u64) -> Figure {
        match self {
            Self::Memory => Memory::from_bytes(value).into(),
            Self::Gres(_) => Amount(value).into(),
            _ => value.into(),
        }
    }

    /// The keys of a node type that may give it.
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Memory => &["usable_memory", "memory"],
            Self::Gpus => &["gpus"],
            Self::Gres(name) if name.starts_with("gpu") => &["gpus"],
            Self::Gres(_) => &["gres"],
            Self::Nodes | Self::Cpus => &[],
        }
    }
}

fn gres_in_one(node: &NodeType, cluster: &Cluster, name: &str) -> Option<u64> {
    if let Some(kind) = name.strip_prefix("gpu:") {
        let gpus = node.gpu_list(cluster)?.iter();
        return sum(gpus.map(|gpu| if gpu.kind.as_ref()? == kind { gpu.count } else { Some(0) }));
    }
    let Some(gres) = &node.gres else { return cluster.is_complete(List::Gres).then_some(0) };
    let matching =
        gres.iter().filter(|(key, _)| *key == name || key.split(':').next() == Some(name));
    sum(matching.map(|(_, amount)| Some(amount.0)))
}

pub fn check<'a>(report: &mut Report<'a>, all: &AllMembers<'a>) {
    let cluster = report.cluster;
    let mut whole = cluster_pool(report, all);
    compare(report, "scheduler", &order::of_scheduler(&cluster.scheduler), &mut whole);
    for ((name, partition), members) in cluster.partitions.iter().zip(all.values()) {
        let mut pool = partition_pool(report, name, members);
        compare(report, &format!("partitions.{name}"), &order::of_partition(partition), &mut pool);
    }
    for (name, qos) in &cluster.qos {
        let mut own = match qos.partitions.as_deref() {
            Some([only]) => {
                all.get(only.as_str()).map(|members| partition_pool(report, only, members))
            }
            _ => None,
        };
        compare(
            report,
            &format!("qos.{name}"),
            &order::of_qos(qos),
            own.as_mut().unwrap_or(&mut whole),
        );
        qos_time(report, name, qos);
    }
}

fn cluster_pool<'a>(report: &Report<'a>, all: &AllMembers<'_>) -> Pool<'a> {
    let cluster = report.cluster;
    let nodes =
        schedulable(report, all).into_iter().map(|(name, node)| (name, node, node.node_count()));
    let groups: Option<Vec<_>> = cluster.is_complete(List::Nodes).then(|| nodes.collect());
    let size = groups.as_ref().and_then(|groups| sum(groups.iter().map(|group| group.2)));
    let first =
        groups.iter().flatten().next().map_or("nodes".to_owned(), |g| report.count_key(g.0));
    let (size, place) = match (size, cluster.stated.nodes) {
        (None, stated @ Some(_)) => (stated, "stated.nodes".to_owned()),
        _ => (size, first),
    };
    Pool { name: cluster.name.clone(), groups, size, place, known: FxHashMap::default() }
}

fn partition_pool<'a>(report: &Report<'_>, name: &str, members: &Members<'a>) -> Pool<'a> {
    let most = members.shares.iter().map(|s| (s.name, s.node, s.count.or(s.node.node_count())));
    let known = members.complete && !members.shares.is_empty();
    Pool {
        name: format!("partition `{name}`"),
        groups: known.then(|| most.collect()),
        // A partition without nodes is waiting for some.
        size: members.count.filter(|&size| size > 0),
        place: report.members_key(name),
        known: FxHashMap::default(),
    }
}

impl<'a> Pool<'a> {
    /// The most of `resource` in all nodes, or in one and the type of that one.
    fn most(
        &mut self,
        resource: Resource<'_>,
        in_one_node: bool,
        cluster: &Cluster,
    ) -> Option<Most<'a>> {
        let question = (resource.name(), in_one_node);
        if let Some(&answer) = self.known.get(&question) {
            return answer;
        }
        let answer = if in_one_node {
            self.largest(resource, cluster).map(|(most, node)| (most, Some(node)))
        } else {
            self.total(resource, cluster).map(|most| (most, None))
        };
        self.known.insert(question, answer);
        answer
    }

    /// The most of `resource` in one node, and the type of that node.
    fn largest(&self, resource: Resource<'_>, cluster: &Cluster) -> Option<(u64, &'a str)> {
        let mut each = (self.groups.as_ref()?.iter())
            .map(|&(name, node, _)| Some((resource.in_one(node, cluster)?, name)));
        let first = each.next()??;
        each.try_fold(first, |best, next| {
            next.map(|next| if next.0 > best.0 { next } else { best })
        })
    }

    fn total(&self, resource: Resource<'_>, cluster: &Cluster) -> Option<u64> {
        if let Resource::Nodes = resource {
            return self.size;
        }
        sum(self.groups.as_ref()?.iter().map(|&(_, node, count)| {
            match resource.in_one(node, cluster)? {
                0 => Some(0),
                each => each.checked_mul(count?),
            }
        }))
    }
}

fn compare(report: &mut Report<'_>, at: &str, figures: &Figures, pool: &mut Pool<'_>) {
    let cluster = report.cluster;
    for (key, &limit) in figures {
        let Some((resource, in_one_node)) = Resource::of_limit(key) else { continue };
        let most = pool.most(resource, in_one_node, cluster);
        let Some((most, node)) = report.count(most) else { continue };
        let most = resource.figure(most);
        if limit <= most {
            continue;
        }
        let (holder, place) = match node {
            Some(node) => (
                format!("the largest node of {}", pool.name),
                report.first_key(&format!("nodes.{node}"), resource.keys()),
            ),
            None => (format!("all of {}", pool.name), pool.place.clone()),
        };
        let message = format!("`{key}` is {limit}, but {holder} has {most}");
        report
            .add(&UNREACHABLE_LIMIT, &format!("{at}.{key}"), message)
            .related(&place, format!("{holder} has {most}"))
            .help(format!("lower it to {most} at most, or correct the nodes"));
    }
}

/// A QoS's time limit against that of every partition in which it is valid.
fn qos_time(report: &mut Report<'_>, name: &str, qos: &Qos) {
    let cluster = report.cluster;
    let Some(time) = qos.max_time.and_then(Limit::exact).filter(|_| !qos.overrides_partition_time)
    else {
        return;
    };
    let limits: Option<Vec<_>> = match &qos.partitions {
        Some(names) => names.iter().map(|name| cluster.partitions.get_key_value(name)).collect(),
        None => cluster.is_complete(List::Partitions).then(|| {
            cluster.partitions.iter().filter(|(_, p)| refusing_list(p, name).is_none()).collect()
        }),
    };
    // A partition's own QoS binds it whatever the job's is, and may lift the limit too.
    let attached = cluster.partitions.values().any(|partition| {
        partition
            .qos
            .as_ref()
            .and_then(|own| cluster.qos_named(own))
            .is_some_and(|(own, qos)| own == name || qos.overrides_partition_time)
    });
    let longest = limits.filter(|_| !attached).and_then(|limits| {
        let times = limits.into_iter().map(|(name, p)| Some((p.max_time?.exact()?, name)));
        times.collect::<Option<Vec<_>>>()?.into_iter().max()
    });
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
