//! The options of a job, and the names that a spec has for their values.

use indexmap::IndexMap;
use jobs::slurm::options::{Catalog, Listed, Opt, Takes};
use lsp_types::CompletionItemKind;
use spec::{Cluster, LimitKey, LimitsInEffect, NodeType, State};

use super::offer::{Choice, Offer};
use crate::lsp::cursor::Cursor;
use crate::lsp::job_line::JobLine;

pub fn offer(cursor: &Cursor<'_>) -> Option<Offer> {
    let line = JobLine::at(cursor)?;
    if let Some(typed) = line.own.iter().find(|it| cursor.touches(&it.name)) {
        return Some(options(cursor, &line, typed.name.start));
    }
    let has_cursor = |value: &_| cursor.touches(value);
    let mut values =
        line.own.iter().filter_map(|it| Some((it.option, it.value.clone().filter(has_cursor)?)));
    let Some((option, value)) = values.next() else {
        return line.takes_option.then(|| options(cursor, &line, cursor.offset));
    };
    let typed = &cursor.source.text[value.start..cursor.offset];
    let start = value.start + typed.rfind([',', '"', '\'', '&', '|']).map_or(0, |at| at + 1);
    let mut choices = IndexMap::new();
    for cluster in &cursor.clusters {
        for (name, detail) in names(&cluster.spec.cluster, option?, &line) {
            let of_cluster = (cursor.clusters.len() > 1).then(|| cluster.spec.cluster.name.clone());
            let detail = of_cluster.into_iter().chain(detail).reduce(|a, b| format!("{a}: {b}"));
            choices.entry(name).or_insert(detail);
        }
    }
    Some(Offer { start, kind: CompletionItemKind::ENUM_MEMBER, choices: Vec::from_iter(choices) })
}

fn options(cursor: &Cursor<'_>, line: &JobLine<'_>, start: usize) -> Offer {
    let scheduler = cursor.clusters.first().map(|it| &it.spec.cluster.scheduler);
    let choice = |Listed { long, short, takes }| {
        let text = if takes == Takes::Required { long + "=" } else { long };
        (text, short.map(|letter| format!("-{letter}")))
    };
    let choices = Catalog { command: line.command, scheduler }.all().into_iter().map(choice);
    Offer { start, kind: CompletionItemKind::PROPERTY, choices: choices.collect() }
}

/// The values of an option that go with the rest of the job.
fn names(cluster: &Cluster, option: Opt, job: &JobLine<'_>) -> Vec<Choice> {
    let detail = |limits: LimitsInEffect<'_>, description: &Option<String>| {
        let time = limits.get(&LimitKey::MAX_TIME).map(|it| format!("time limit {}", it.value));
        description.clone().into_iter().chain(time).reduce(|a, b| format!("{a} ({b})"))
    };
    match option {
        Opt::Partition => {
            let all = cluster.partitions.iter().filter(|(_, it)| {
                !it.hidden && !it.unnamed && !matches!(it.state, State::Retired | State::Disabled)
            });
            let limits = |name| cluster.limits_in_effect(cluster.partition_named(name), None);
            all.map(|(name, it)| (name.clone(), detail(limits(name), &it.description))).collect()
        }
        Opt::Qos => {
            let partitions = job.value_of(Opt::Partition);
            let is_allowed = |qos: &str| {
                partitions.is_none_or(|all| all.split(',').any(|it| cluster.allows_qos(it, qos)))
            };
            let all = cluster.qos.iter().filter(|(name, it)| !it.hidden && is_allowed(name));
            let partition = partitions.and_then(|name| cluster.partition_named(name));
            let limits = |name| cluster.limits_in_effect(partition, cluster.qos_named(name));
            all.map(|(name, it)| (name.clone(), detail(limits(name), &it.description))).collect()
        }
        Opt::Constraint | Opt::Prefer => {
            let nodes = cluster.nodes.values().filter(|it| !it.hidden);
            let partitions = cluster.partitions.values().filter(|it| !it.hidden);
            let listed = partitions.flat_map(|it| it.features.iter().flatten());
            let named = cluster.features.keys().chain(listed).map(String::as_str);
            let all = named.chain(nodes.flat_map(NodeType::feature_names));
            let shown = all.filter(|&name| cluster.features.get(name).is_none_or(|it| !it.hidden));
            shown.map(|name| (name.to_owned(), None)).collect()
        }
        _ => Vec::new(),
    }
}
