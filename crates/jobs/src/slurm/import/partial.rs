//! Works out which of a spec's lists an import leaves incomplete.
//!
//! A list that lacks something which Slurm has must not pass for a whole one: `check` would refuse
//! the spec's own references, and `lint` the jobs that use what is missing.

use base::hostlist::HostList;
use rustc_hash::FxHashSet;
use spec::{Cluster, List, Spec, sum};

use super::edit::{self, Edit};
use super::fact::SpecValue;
use super::snapshot::SlurmSnapshot;

/// The spec's text after an import's edits, with `partial` brought up to date.
pub fn updated(
    old: &Spec,
    new: &Spec,
    slurm: &SlurmSnapshot,
) -> Result<String, toml_edit::TomlError> {
    let mut text = new.places.source().text.clone();
    let is_ours = |list: List| text.contains(&added_comment(list));
    let (before, after) = (&old.cluster.partial, lists(&old.cluster, &new.cluster, slurm, is_ours));
    if after == *before {
        return Ok(text);
    }
    for &list in before.iter().filter(|list| !after.contains(list)) {
        text = text.replace(&(added_comment(list) + "\n"), "");
    }
    let names =
        (!after.is_empty()).then(|| SpecValue::Names(after.iter().map(List::to_string).collect()));
    let mut edits = vec![Edit::new(&["partial"], names)];
    let added = after.iter().filter(|list| !before.contains(list) && **list != List::Features);
    edits.extend(added.map(|&list| Edit::comment(&["partial"], added_comment(list))));
    edit::apply(&text, &edits)
}

/// The comment that tells a name which an import put in `partial` from one of the author's.
fn added_comment(list: List) -> String {
    format!("# An import added `{list}`, and takes it out once it has Slurm's whole list.")
}

/// What `partial` should be, given the spec before and after an import's edits.
fn lists(
    old: &Cluster,
    new: &Cluster,
    slurm: &SlurmSnapshot,
    is_ours: impl Fn(List) -> bool,
) -> Vec<List> {
    let mut partial = old.partial.clone();
    let SlurmSnapshot { nodes, partitions, qos, .. } = slurm;
    for (list, was_empty, listing_is_complete) in [
        (List::Nodes, old.nodes.is_empty(), nodes.as_ref().map(|all| all.complete)),
        (List::Partitions, old.partitions.is_empty(), partitions.as_ref().map(|all| all.complete)),
        (List::Qos, old.qos.is_empty(), qos.as_ref().map(|all| all.complete)),
    ] {
        let lacks_some = partitions_name_more(new, list);
        // A wrong name that the author wrote stays a fault for `check` to report.
        let names_are_slurms = slurm.partitions.is_some() || !old.is_complete(list);
        let was_partial = partial.contains(&list);
        let is_partial = match listing_is_complete {
            Some(true) if !lacks_some => was_partial && !is_ours(list),
            Some(false) if was_empty => true,
            _ => was_partial || (lacks_some && names_are_slurms && new.is_complete(list)),
        };
        partial.retain(|other| *other != list || is_partial);
        partial.extend((is_partial && !was_partial).then_some(list));
    }
    if !partial.contains(&List::Features) && lacks_features_of_racks(new, slurm) {
        partial.push(List::Features);
    }
    partial
}

/// Whether the partitions name something that the list lacks.
fn partitions_name_more(cluster: &Cluster, list: List) -> bool {
    let mut partitions = cluster.partitions.values();
    match list {
        List::Nodes => {
            let total = sum(cluster.nodes.values().map(|node| node.node_count()));
            let largest = partitions.clone().filter_map(|partition| partition.node_count).max();
            if largest.zip(total).is_some_and(|(largest, total)| largest > total) {
                return true;
            }
            let typed = HostList::union_of(cluster.nodes.values().flat_map(|node| &node.hosts));
            let named = HostList::union_of(partitions.flat_map(|partition| &partition.hosts));
            sum(cluster.unnamed_nodes().map(|(_, node)| node.count))
                .is_some_and(|unnamed| named.difference(&typed).len() > unnamed)
        }
        List::Qos => partitions.any(|partition| {
            let listed = partition.allowed_qos.iter().flatten().chain(&partition.denied_qos);
            listed.chain(&partition.qos).any(|name| cluster.qos_named(name).is_none())
        }),
        _ => partitions
            .flat_map(|partition| &partition.alternate)
            .any(|name| !cluster.partitions.contains_key(name)),
    }
}

/// A type without host names cannot say which of its nodes have a feature.
fn lacks_features_of_racks(cluster: &Cluster, slurm: &SlurmSnapshot) -> bool {
    let known: FxHashSet<&str> = cluster.feature_names().collect();
    let groups = slurm.nodes.iter().flat_map(|listing| &listing.items);
    cluster.nodes.values().any(|node| node.hosts.is_none())
        && groups.flat_map(|group| group.host_features.keys()).any(|f| !known.contains(f.as_str()))
}
