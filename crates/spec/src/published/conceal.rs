//! Hides whatever would give a hidden entry or a withheld host away.
//!
//! The result is still a whole cluster, with its hidden entries, because totals, diagrams and the
//! job builder's bounds count them.

use rustc_hash::FxHashSet;

use super::secrets::{Secrets, WITHHELD, withholds_hosts};
use crate::{Cluster, EntryKind, NodeType};

/// The cluster with `hidden` set on each entry that would give a hidden one away.
pub fn mark_implied(cluster: &Cluster) -> Cluster {
    let mut marked = cluster.clone();
    hide_processors(cluster, &mut marked);
    hide_features(cluster, &mut marked);
    hide_qos(cluster, &mut marked);
    marked
}

/// Whether readers may not know what one of these dotted keys gives.
pub fn conceals(cluster: &Cluster, keys: &[String]) -> bool {
    let marked = mark_implied(cluster);
    let secrets = Secrets::of(&marked);
    let is_in_hidden = |key: &str, kind: EntryKind| {
        let rest = key.strip_prefix(kind.table()).and_then(|rest| rest.strip_prefix('.'));
        let mut hidden = marked.entries(kind).into_iter().filter(|entry| entry.hidden);
        hidden.any(|entry| {
            let field = rest.and_then(|rest| rest.strip_prefix(entry.key));
            field.is_some_and(|field| field.is_empty() || field.starts_with('.'))
        })
    };
    keys.iter().any(|key| {
        key.split_once("_gres").is_some_and(|(_, rest)| secrets.is_in_key(rest))
            || EntryKind::ALL.into_iter().any(|kind| is_in_hidden(key, kind))
    })
}

/// Whether a text of the spec, such as a path, is published as it is.
pub fn shows(cluster: &Cluster, text: &str) -> bool {
    Secrets::of(&mark_implied(cluster)).redact(text) == text
}

/// The cluster without secret names in what the job builder and the partition diagram print.
pub fn mask(cluster: &Cluster, secrets: &Secrets<'_>) -> Cluster {
    let mut concealed = cluster.clone();
    let scheduler = &mut concealed.scheduler;
    mask_options(secrets, &mut scheduler.required_options);
    mask_options(secrets, &mut scheduler.forbidden_options);
    scheduler.drop_gres_limits(|name| secrets.is_resource(name));
    scheduler.gres_types.iter_mut().for_each(|all| all.retain(|name| !secrets.is_resource(name)));
    let redact = |text: &mut String| *text = secrets.redact(text);
    for (key, partition) in &mut concealed.partitions {
        mask_options(secrets, &mut partition.required_options);
        mask_options(secrets, &mut partition.forbidden_options);
        // No script for it can be written without naming the resource.
        let shared = cluster.shared_limits_of(key).map(|(_, quota)| &quota.min_gres);
        let minimums = shared.chain([&partition.min_gres, &cluster.scheduler.min_gres]);
        if minimums.flat_map(|least| least.keys()).any(|name| secrets.is_resource(name)) {
            partition.required_options.push(WITHHELD.to_owned());
        }
        partition.drop_gres_limits(|name| secrets.is_resource(name));
        partition.description.iter_mut().chain(&mut partition.access).for_each(redact);
    }
    for qos in concealed.qos.values_mut() {
        mask_options(secrets, &mut qos.forbidden_options);
        qos.drop_gres_limits(|name| secrets.is_resource(name));
    }
    for quota in concealed.shared_limits.values_mut() {
        quota.drop_gres_limits(|name| secrets.is_resource(name));
    }
    concealed.nodes.values_mut().filter_map(|node| node.name.as_mut()).for_each(redact);
    concealed
}

/// A processor that only hidden node types have would give them away.
fn hide_processors(cluster: &Cluster, marked: &mut Cluster) {
    let used_by = |hidden: bool| -> FxHashSet<&String> {
        let nodes = cluster.nodes.values().filter(|node| node.hidden == hidden);
        nodes.filter_map(|node| node.cpu.as_ref()).collect()
    };
    for &key in used_by(true).difference(&used_by(false)) {
        if let Some(processor) = marked.cpus.get_mut(key) {
            processor.hidden = true;
        }
    }
}

/// Hides the features that only hidden entries list, unless the spec describes them for readers,
/// and those that are the name of the withheld host that has them.
fn hide_features(cluster: &Cluster, marked: &mut Cluster) {
    let nodes = cluster.nodes.values().filter(|node| !node.hidden);
    let partitions = cluster.partitions.values().filter(|entry| !entry.hidden);
    let of_partitions = partitions.flat_map(|entry| entry.features.iter().flatten());
    let shown: FxHashSet<&str> =
        nodes.flat_map(NodeType::feature_names).chain(of_partitions.map(String::as_str)).collect();
    let only_hidden = cluster
        .feature_names()
        .filter(|&name| !shown.contains(name) && !cluster.features.contains_key(name));
    let withheld = cluster.nodes.values().filter(|node| withholds_hosts(cluster, node));
    let host_names = withheld.flat_map(|node| {
        let of_all = node.features.iter().flatten().filter_map(|n| Some((n, node.hosts.as_ref()?)));
        let is_host = of_all
            .chain(&node.host_features)
            .filter(|(name, hosts)| hosts.len() == 1 && hosts.contains(name));
        is_host.map(|(name, _)| name.as_str())
    });
    for name in only_hidden.chain(host_names) {
        marked.features.entry(name.to_owned()).or_default().hidden = true;
    }
}

/// Hides a QoS that bears the name of a hidden partition and serves no other, and one that no job
/// can have without a resource of hidden nodes.
fn hide_qos(cluster: &Cluster, marked: &mut Cluster) {
    let secrets = Secrets::of(cluster);
    let shown = || cluster.partitions.values().filter(|partition| !partition.hidden);
    let offered = shown().flat_map(|p| p.qos.iter().chain(p.allowed_qos.iter().flatten()));
    let offered: FxHashSet<String> = offered.map(|name| name.to_lowercase()).collect();
    let hidden = cluster.partitions.iter().filter(|(_, partition)| partition.hidden);
    let hidden: FxHashSet<String> = hidden.map(|(name, _)| name.to_lowercase()).collect();
    for (name, qos) in &mut marked.qos {
        let is_shown = |name: &String| cluster.partitions.get(name).is_some_and(|p| !p.hidden);
        let name = name.to_lowercase();
        let serves_readers =
            qos.default || offered.contains(&name) || qos.partitions.iter().flatten().any(is_shown);
        qos.hidden |= (hidden.contains(&name) && !serves_readers)
            || qos.min_gres.keys().any(|resource| secrets.is_resource(resource));
    }
}

fn mask_options(secrets: &Secrets<'_>, options: &mut [String]) {
    for option in options.iter_mut().filter(|option| secrets.is_in_option(option)) {
        WITHHELD.clone_into(option);
    }
}
