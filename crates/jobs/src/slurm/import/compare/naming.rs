//! Makes up the keys of new node types. A key is published, also where the type's hosts are not.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use spec::Cluster;

use crate::slurm::import::snapshot::hardware::HostGroup;

/// The letters that most of a group's host names start with, if any.
fn stem(group: &HostGroup) -> Option<String> {
    let first = group.hosts.iter().next()?.to_lowercase();
    let words = first.split(|c: char| c.is_ascii_digit()).next().unwrap_or("");
    // A digit may be part of the name, as in `a100-07`.
    let before_dash = first
        .rsplit_once('-')
        .map(|(stem, _)| stem)
        .filter(|stem| group.hosts.iter().all(|host| host.to_lowercase().starts_with(stem)));
    let stem = slug(before_dash.filter(|stem| stem.len() > words.len()).unwrap_or(words));
    (stem.len() > 1 && stem.starts_with(char::is_alphabetic)).then_some(stem)
}

/// What the nodes are, in a word.
fn kind(group: &HostGroup) -> String {
    match group.config.gpus.keys().next().map(|kind| slug(kind)) {
        Some(kind) if kind.starts_with(char::is_alphabetic) => kind,
        Some(_) => "gpu".into(),
        None => "cpu".into(),
    }
}

/// A key that needs no quotes, and that a page can print as `cluster.nodes.KEY`.
fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_ascii_lowercase()
}

fn occurrences<'a>(names: impl Iterator<Item = &'a String>) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    names.for_each(|name| *counts.entry(name.as_str()).or_default() += 1);
    counts
}

/// An unused name for each group: the stem of its hosts where that is its own, else its kind
/// and the first trait that tells it from the others.
///
/// With `hide_hosts`, only the hardware is used, since features often repeat a host's name.
pub fn names(
    cluster: &Cluster,
    groups: &[&HostGroup],
    hide_hosts: bool,
    used: &mut BTreeSet<String>,
) -> Vec<String> {
    let with = |detail: &dyn Fn(&HostGroup) -> Option<String>| -> Vec<Option<String>> {
        let name = |group: &&HostGroup| Some(slug(&format!("{} {}", kind(group), detail(group)?)));
        groups.iter().map(name).collect()
    };
    let holders = occurrences(groups.iter().flat_map(|group| &group.features));
    let is_hidden = |name: &str| cluster.features.get(name).is_some_and(|f| f.hidden);
    let own_feature = |group: &HostGroup| {
        let mut shown = group.features.iter().filter(|name| !hide_hosts && !is_hidden(name));
        let name = shown.find(|name| holders[name.as_str()] == 1)?;
        name.rsplit(':').next().map(str::to_owned)
    };
    let choices = [
        groups.iter().map(|group| if hide_hosts { None } else { stem(group) }).collect(),
        with(&|_| Some(String::new())),
        with(&own_feature),
        with(&|group| Some(format!("{}g", group.config.usable_mebibytes? >> 10))),
        with(&|group| Some(format!("{}c", group.config.cores()))),
    ];
    let counts = choices.each_ref().map(|names| occurrences(names.iter().flatten()));
    let name = |(index, group): (usize, &&HostGroup)| {
        let unique = choices.iter().zip(&counts).filter_map(|(names, counts)| {
            names[index].clone().filter(|name| counts[name.as_str()] == 1)
        });
        let kind = kind(group);
        let numbered = (1..).map(|number| format!("{kind}_{number}"));
        unique.chain(numbered).find(|name| used.insert(name.clone())).unwrap_or_default()
    };
    groups.iter().enumerate().map(name).collect()
}
