//! The size and overlap of partitions against the node types, and the choice of defaults.

mod untyped_hosts;

use base::diagnostic::Rule;
use base::units::counted;
use rustc_hash::{FxHashMap, FxHashSet};

use self::untyped_hosts::UnnamedNodes;
use super::example;
use super::report::{RelatedLabel, Report, SHOWN, label};
use crate::{List, Members, NodeChoice, NodeType, Partition, Qos, Role, Share, sum};

pub static PARTITION_SIZE_MISMATCH: Rule = Rule {
    summary: "A partition has more nodes than exist, or another number than its host list.",
    explanation: "Such a figure is often copied from another cluster. Partitions may overlap, so \
                  their sizes are never added up. But all the hosts that they name and no node type \
                  lists must fit among the nodes that have no names.",
    failing: example!("nodes.standard.count = 300", "partitions.batch.node_count = 900"),
    passing: example!("nodes.standard.count = 300", "partitions.batch.node_count = 290"),
    ..Rule::error("partition-size-mismatch")
};

pub static OVERLAP_MISMATCH: Rule = Rule {
    summary: "Two partitions are said to overlap, but have no node in common.",
    explanation: "`overlaps` is needed only where `nodes` and `hosts` do not show the overlap.",
    failing: example!(
        r#"partitions.batch = { hosts = "n[1-8]", overlaps = ["debug"] }"#,
        r#"partitions.debug.hosts = "n9""#,
    ),
    passing: example!(
        r#"partitions.batch = { hosts = "n[1-8]", overlaps = ["debug"] }"#,
        r#"partitions.debug.hosts = "n8""#,
    ),
    ..Rule::error("overlap-mismatch")
};

pub static SEVERAL_DEFAULTS: Rule = Rule {
    summary: "Two partitions, or two QoS, are both the default.",
    explanation: "Each Slurm cluster has one default partition. Two QoS can both be the default \
                  only if their `partitions` have none in common.",
    failing: example!("partitions.batch.default = true", "partitions.debug.default = true"),
    passing: example!("partitions.batch.default = true", "partitions.debug.default = false"),
    ..Rule::error("several-defaults")
};

pub fn check(report: &mut Report<'_>) {
    let cluster = report.cluster;
    let ceiling = cluster_size(report);
    let unnamed = UnnamedNodes::of(cluster);
    for (name, partition, members) in report.partitions() {
        let before = report.found.len();
        counts_by_type(report, name, partition);
        untyped_hosts::check(report, unnamed.as_ref(), name, &members.untyped_hosts);
        size(report, name, partition, members);
        if report.found.len() == before
            && !members.complete
            && let Some((size, (most, places))) = report.both(
                &report.members_key(name),
                members.count,
                ceiling.as_ref(),
                "the number of nodes in the cluster",
            )
            && size > *most
        {
            let whole = format!("{} has {}", cluster.name, counted(*most, "node"));
            wrong_size(report, name, size, &whole, places.clone());
        }
        overlaps(report, name, partition);
    }
    if let Some(unnamed) = &unnamed {
        untyped_hosts::check_together(report, unnamed);
    }
    defaults(report);
}

/// The node types on which jobs can run: compute nodes, and any others that a partition has.
pub fn schedulable<'a>(report: &Report<'a>) -> Vec<Share<'a>> {
    let shares = report.members.values().flat_map(|members| &members.shares);
    let used: FxHashSet<&str> = shares.map(|share| share.name).collect();
    let nodes = report.cluster.nodes.iter().map(|(name, node)| Share::whole(name, node));
    nodes.filter(|share| share.node.role == Role::Compute || used.contains(share.name)).collect()
}

fn count_places(report: &Report<'_>, shares: &[Share<'_>]) -> Vec<RelatedLabel> {
    let place = |s: &Share<'_>| {
        Some(label(report.count_key(s.name), counted(s.node.node_count()?, "node")))
    };
    shares.iter().filter_map(place).take(SHOWN).collect()
}

/// The most nodes that any partition could have, and the places that say so.
fn cluster_size(report: &Report<'_>) -> Option<(u64, Vec<RelatedLabel>)> {
    let cluster = report.cluster;
    let mut shares = schedulable(report);
    // A partition that gives only its size may be one of visualisation or transfer nodes.
    let counted_already: FxHashSet<&str> = shares.iter().map(|share| share.name).collect();
    let others = cluster.nodes.iter().filter(|(name, node)| {
        matches!(node.role, Role::Visualisation | Role::Transfer)
            && !counted_already.contains(name.as_str())
    });
    shares.extend(others.map(|(name, node)| Share::whole(name, node)));
    let all = Members::of_shares(shares, cluster.is_complete(List::Nodes));
    if let Some(size) = all.count {
        return Some((size, count_places(report, &all.shares)));
    }
    let stated = cluster.stated.node_count()?;
    let place = report.first_key("stated", &["nodes", "count"]);
    Some((stated, vec![label(place, counted(stated, "node"))]))
}

fn wrong_size(
    report: &mut Report<'_>,
    name: &str,
    size: u64,
    but: &str,
    places: Vec<RelatedLabel>,
) {
    let message = format!("partition `{name}` has {}, but {but}", counted(size, "node"));
    let key = report.members_key(name);
    let help = "correct the size of the partition, or the nodes";
    report.add(&PARTITION_SIZE_MISMATCH, &key, message).related_all(places).help(help);
}

fn counts_by_type(report: &mut Report<'_>, name: &str, partition: &Partition) {
    for (kind, wanted) in partition.nodes.iter().flat_map(NodeChoice::entries) {
        let existing = report.cluster.nodes.get(kind).and_then(NodeType::node_count);
        if let Some((wanted, existing)) = report.both(
            &format!("partitions.{name}.nodes.{kind}"),
            wanted,
            existing,
            "the count of this node type",
        ) && wanted > existing
        {
            let (wanted, existing) = (counted(wanted, "node"), counted(existing, "node"));
            let message =
                format!("partition `{name}` has {wanted} of type `{kind}`, which has {existing}");
            let count = report.count_key(kind);
            report
                .add(&PARTITION_SIZE_MISMATCH, &format!("partitions.{name}.nodes.{kind}"), message)
                .related(&count, existing)
                .help("correct one of the two counts");
        }
    }
}

/// `node_count` against the `nodes` and `hosts` beside it.
fn size(report: &mut Report<'_>, name: &str, partition: &Partition, members: &Members<'_>) {
    let Some(size) = partition.node_count else { return };
    if let (None, Some(hosts)) = (&partition.nodes, &partition.hosts) {
        if report.compared(hosts.len() != size) {
            let listed = counted(hosts.len(), "host");
            let place = label(format!("partitions.{name}.hosts"), &listed);
            wrong_size(report, name, size, &format!("its list has {listed}"), vec![place]);
        }
    } else if let (Some(NodeChoice::Counts(counts)), None) = (&partition.nodes, &partition.hosts) {
        if let Some(parts) = report.count(
            &format!("partitions.{name}.node_count"),
            sum(counts.values().copied().map(Some)),
            "counts that can be added up",
        ) && parts != size
        {
            let parts = counted(parts, "node");
            let place = label(format!("partitions.{name}.nodes"), &parts);
            wrong_size(report, name, size, &format!("its parts add up to {parts}"), vec![place]);
        }
    } else if let Some(hosts) = partition.hosts.as_ref().filter(|hosts| hosts.len() > size) {
        let listed = counted(hosts.len(), "host");
        let place = label(format!("partitions.{name}.hosts"), &listed);
        wrong_size(report, name, size, &format!("its list alone has {listed}"), vec![place]);
    } else if let Some(chosen) = &partition.nodes
        && chosen.entries().iter().all(|(kind, _)| report.cluster.nodes.contains_key(*kind))
    {
        let untyped = members.untyped_hosts.len();
        let counts = members.shares.iter().map(|s| s.node.node_count()).chain([Some(untyped)]);
        let parts = if untyped == 0 { "node types" } else { "node types and hosts" };
        if let Some(most) = report.count(
            &format!("partitions.{name}.node_count"),
            sum(counts),
            "the count of each of its node types",
        ) && size > most
        {
            let places = count_places(report, &members.shares);
            let but = format!("its {parts} have {}", counted(most, "node"));
            wrong_size(report, name, size, &but, places);
        }
    }
}

fn overlaps(report: &mut Report<'_>, name: &str, partition: &Partition) {
    for (index, other) in partition.overlaps.iter().enumerate() {
        let Some(theirs) = report.members.get(other.as_str()) else { continue };
        if report.count(
            &format!("partitions.{name}.overlaps.{index}"),
            may_share(&report.members[name], theirs),
            "the nodes of both partitions",
        ) == Some(false)
        {
            let message =
                format!("`{name}` is said to overlap `{other}`, but they have no node in common");
            let places =
                [name, other].map(|p| label(report.members_key(p), format!("the nodes of `{p}`")));
            report
                .add(&OVERLAP_MISMATCH, &format!("partitions.{name}.overlaps.{index}"), message)
                .related_all(places)
                .help("correct the nodes of one of them, or remove the overlap");
        }
    }
}

/// Whether two partitions can have a node in common, if their members tell.
fn may_share(one: &Members<'_>, other: &Members<'_>) -> Option<bool> {
    if one.complete && other.complete {
        let theirs: FxHashMap<&str, _> = other.shares.iter().map(|s| (s.name, &s.hosts)).collect();
        return Some(one.shares.iter().any(|share| match (&share.hosts, theirs.get(share.name)) {
            (Some(own), Some(Some(theirs))) => own.meets(theirs),
            (_, theirs) => theirs.is_some(),
        }));
    }
    Some(one.hosts()?.meets(&other.hosts()?))
}

fn defaults(report: &mut Report<'_>) {
    let cluster = report.cluster;
    let mut first = FxHashMap::default();
    for (name, partition) in cluster.partitions.iter().filter(|(_, partition)| partition.default) {
        let other = *first.entry(&partition.cluster).or_insert(name);
        if other != name {
            second_default(report, "partitions", name, other);
        }
    }
    let defaults: Vec<_> = cluster.qos.iter().filter(|(_, qos)| qos.default).collect();
    for (index, (name, qos)) in defaults.iter().enumerate() {
        let is_rival = |other: &Qos| match (&qos.partitions, &other.partitions) {
            (Some(own), Some(theirs)) => own.iter().any(|partition| theirs.contains(partition)),
            _ => true,
        };
        if let Some((other, _)) = defaults[..index].iter().find(|(_, other)| is_rival(other)) {
            second_default(report, "qos", name, other);
        }
    }
}

fn second_default(report: &mut Report<'_>, table: &str, name: &str, other: &str) {
    let message = format!("both `{other}` and `{name}` are the default");
    report
        .add(&SEVERAL_DEFAULTS, &format!("{table}.{name}.default"), message)
        .related(&format!("{table}.{other}.default"), "the other default")
        .help("keep `default = true` on one of them");
}
