//! What a spec says of a partition or a QoS, and the limits in effect on an option.

use base::source::Span;
use jobs::slurm::options::Opt;
use spec::{Cluster, LimitsInEffect, Partition, Qos, Resource, Scope, Side, Spec, SpecLimit};

use super::facts::{Meaning, as_text};
use crate::lsp::cursor::{Cursor, is_in_name};
use crate::lsp::job_line::JobLine;

/// How many partitions are listed for a job that may run in any.
const MOST_PARTITIONS: usize = 12;

type Fact = (String, Span);
type NamedPartition<'a> = (&'a str, &'a Partition);

pub fn option_at(cursor: &Cursor<'_>) -> Option<Meaning> {
    let line = JobLine::at(cursor)?;
    let typed = line.own.iter().find(|it| {
        cursor.touches(&(it.name.start..it.value.as_ref().map_or(it.name.end, |value| value.end)))
    })?;
    let (option, value) = (typed.option?, typed.value.clone().unwrap_or(typed.name.clone()));
    let mut specs = cursor.clusters.iter().map(|cluster| cluster.spec);
    if let Opt::Partition | Opt::Qos = option {
        let name = match cursor.touches(&value) {
            true => cursor.word(|c| is_in_name(c) || c == '.'),
            false => cursor.source.span(value.clone()),
        };
        // In `-pgpu`, the letter of the option touches the name.
        let name = cursor.source.span(name.range().start.max(value.start)..name.range().end);
        return match option {
            Opt::Partition => specs.find_map(|spec| partition(&name, spec)),
            _ => specs.find_map(|spec| qos(&name, spec, line.value_of(Opt::Partition))),
        };
    }
    let whole = cursor.source.span(typed.name.start..value.end);
    let named = line.value_of(Opt::Partition);
    let has_partition = |spec: &&Spec| {
        named.is_none_or(|all| all.split(',').any(|it| spec.cluster.partitions.contains_key(it)))
    };
    let spec = specs.clone().find(has_partition).or(specs.next())?;
    let meaning = match option {
        Opt::Array => on_arrays(whole, spec),
        _ => in_effect(whole, option, &line, spec)?,
    };
    (!meaning.facts.is_empty()).then_some(meaning)
}

/// A name that stands apart, as code, in a cell or between quotation marks, or that is called a
/// partition or a QoS. Many are also plain words, such as `debug` and `normal`.
pub fn name_at(cursor: &Cursor<'_>) -> Option<Meaning> {
    let (name, line, text) = (cursor.word(is_in_name), cursor.line(), &cursor.source.text);
    let before = text[line.start..name.range().start].trim_end().to_lowercase();
    let after = text[name.range().end..line.end].trim_start().to_lowercase();
    let is_called = |nouns: &[&str]| {
        let marks = ['`', '*', '"', ' '];
        let (before, after) = (before.trim_end_matches(marks), after.trim_start_matches(marks));
        nouns.iter().any(|noun| before.ends_with(noun) || after.starts_with(noun))
    };
    let marks = ['`', '*', '"', '\'', '|', ',', '<', '>'];
    // A row of a table needs no bars at its ends.
    let is_outer_cell = (before.is_empty() && after.starts_with('|'))
        || (after.is_empty() && before.ends_with('|'));
    let stands_apart = is_outer_cell || (before.ends_with(marks) && after.starts_with(marks));
    let specs = || cursor.clusters.iter().map(|cluster| cluster.spec);
    let as_partition = || specs().find_map(|spec| partition(&name, spec));
    let as_qos = || specs().find_map(|spec| qos(&name, spec, None));
    if is_called(&["qos"]) || (stands_apart && is_below_qos(cursor)) {
        as_qos().or_else(as_partition)
    } else if stands_apart || is_called(&["partition", "queue"]) {
        as_partition().or_else(as_qos)
    } else {
        None
    }
}

/// Whether the heading of the cursor's column, or the key of its line, speaks of QoS.
fn is_below_qos(cursor: &Cursor<'_>) -> bool {
    let (above, column) =
        (&cursor.source.text[..cursor.offset], cursor.before().matches('|').count());
    let heading = above.lines().rev().take_while(|line| line.contains('|')).last();
    let label = heading
        .map_or(cursor.before().split_once('=').map(|it| it.0), |it| it.split('|').nth(column));
    label.is_some_and(|label| label.to_lowercase().contains("qos"))
}

fn partition(name: &Span, spec: &Spec) -> Option<Meaning> {
    let cluster = &spec.cluster;
    let named @ (key, entry) = cluster.partition_named(name.text())?;
    let place = spec.places.get(&format!("partitions.{key}"));
    let summary = summary("Partition", key, cluster, entry.hidden, entry.description.as_deref());
    let mut meaning = Meaning::new(name.clone(), summary, Some(place.clone()));
    let size = cluster.members(entry).count.map(|count| (format!("Nodes: **{count}**"), place));
    meaning.facts.extend(size);
    meaning.facts.extend(limits(&cluster.limits_in_effect(Some(named), None), spec, |_| true));
    Some(meaning)
}

fn qos(name: &Span, spec: &Spec, partition: Option<&str>) -> Option<Meaning> {
    let cluster = &spec.cluster;
    let named @ (key, entry) = cluster.qos_named(name.text())?;
    let place = spec.places.get(&format!("qos.{key}"));
    let summary = summary("QoS", key, cluster, entry.hidden, entry.description.as_deref());
    let mut meaning = Meaning::new(name.clone(), summary, Some(place));
    let partition = partition.and_then(|name| cluster.partition_named(name));
    meaning.facts = limits(&cluster.limits_in_effect(partition, Some(named)), spec, |_| true);
    Some(meaning)
}

fn summary(noun: &str, key: &str, of: &Cluster, hidden: bool, description: Option<&str>) -> String {
    let hidden = if hidden { ", hidden from readers" } else { "" };
    let description = description.map_or(String::new(), |text| format!(": {}", as_text(text)));
    format!("{noun} `{key}` of {}{hidden}{description}", as_text(&of.name))
}

/// The tightest limit of each key that is wanted. The maximums for a job come first.
fn limits(all: &LimitsInEffect<'_>, spec: &Spec, wants: impl Fn(&Resource) -> bool) -> Vec<Fact> {
    let binds = |limit: &&SpecLimit<'_>| all.get(&limit.key) == Some(limit);
    let mut binding = Vec::from_iter(all.all.iter().filter(binds));
    binding.retain(|limit| wants(&limit.key.resource));
    binding.sort_by_key(|it| {
        (
            it.key.side != Side::Max,
            matches!(it.key.scope, Scope::User | Scope::Account | Scope::Total),
        )
    });
    let fact = |limit: &SpecLimit<'_>| {
        let text = format!("`{}`: **{}**, from {}", limit.key, limit.value, limit.origin);
        (text, spec.places.get(&limit.place()))
    };
    binding.into_iter().map(fact).collect()
}

/// The limits on an option, in each partition that the job may get.
fn in_effect(typed: Span, option: Opt, job: &JobLine<'_>, spec: &Spec) -> Option<Meaning> {
    let (cluster, resource) = (&spec.cluster, option.resource()?);
    let qos: Option<(&str, &Qos)> = match job.value_of(Opt::Qos) {
        Some(name) => cluster.qos_named(name),
        None => cluster.default_qos().filter(|_| job.command.is_some()),
    };
    let wants = |other: &Resource| {
        *other == resource || (resource == Resource::Gpus && matches!(other, Resource::Gres(_)))
    };
    let facts = |partition: Option<NamedPartition<'_>>| {
        let mut facts = limits(&cluster.limits_in_effect(partition, qos), spec, wants);
        facts.extend(partition.into_iter().flat_map(|it| hardware(it, &resource, spec)));
        facts
    };
    let with_qos = qos.map_or(String::new(), |(name, _)| format!(" with QoS `{name}`"));
    let (place, facts) = match partitions(job, cluster)[..] {
        [] => (String::new(), facts(None)),
        [only] => (format!(", in partition `{}`", only.0), facts(Some(only))),
        ref several => {
            let first = |&partition: &NamedPartition<'_>| {
                let (text, place) = facts(Some(partition)).into_iter().next()?;
                Some((format!("In `{}`, {text}", partition.0), place))
            };
            let facts = several.iter().filter_map(first).take(MOST_PARTITIONS).collect();
            (String::new(), facts)
        }
    };
    let summary = format!("`{}` on {}{place}{with_qos}", option.long(), as_text(&cluster.name));
    let mut meaning = Meaning::new(typed, summary, None);
    meaning.facts = facts;
    Some(meaning)
}

/// Those that a job names, else the default. An option in a sentence is about any.
fn partitions<'a>(job: &JobLine<'_>, cluster: &'a Cluster) -> Vec<NamedPartition<'a>> {
    if let Some(names) = job.value_of(Opt::Partition) {
        return names.split(',').filter_map(|name| cluster.partition_named(name)).collect();
    }
    let all = cluster.partitions.iter().map(|(name, entry)| (name.as_str(), entry));
    let default = all.clone().find(|(_, entry)| entry.default && job.command.is_some());
    default.map_or_else(|| all.filter(|(_, entry)| !entry.hidden).collect(), |only| vec![only])
}

/// What the nodes of a partition have, which bounds a job where no limit does.
fn hardware((name, partition): NamedPartition<'_>, resource: &Resource, spec: &Spec) -> Vec<Fact> {
    let (cluster, members) = (&spec.cluster, spec.cluster.members(partition));
    if *resource == Resource::Nodes {
        let place = spec.places.get(&format!("partitions.{name}.nodes"));
        return Vec::from_iter(
            members.count.map(|count| (format!("nodes in all: **{count}**"), place)),
        );
    }
    let of_type = |share: &spec::Share<'_>| {
        let node = share.node;
        let (noun, figure, key) = match resource {
            Resource::Cpus => ("CPUs", node.cpus(cluster)?.to_string(), "sockets"),
            Resource::Gpus => ("GPUs", node.gpu_count(cluster)?.to_string(), "gpus"),
            Resource::Memory if node.usable_memory.is_some() => {
                ("memory", node.job_memory()?.to_string(), "usable_memory")
            }
            Resource::Memory => ("memory", node.job_memory()?.to_string(), "memory"),
            _ => return None,
        };
        let place = spec.places.get(&format!("nodes.{}.{key}", share.name));
        Some((format!("{noun} per `{}` node: **{figure}**", share.name), place))
    };
    members.shares.iter().filter_map(of_type).collect()
}

fn on_arrays(typed: Span, spec: &Spec) -> Meaning {
    let scheduler = &spec.cluster.scheduler;
    let all = [
        ("max_array_tasks", scheduler.max_array_tasks),
        ("max_array_size", scheduler.max_array_size),
    ];
    let summary = format!("`--array` on {}", as_text(&spec.cluster.name));
    let mut meaning = Meaning::new(typed, summary, None);
    meaning.facts.extend(all.into_iter().filter_map(|(key, limit)| {
        Some((format!("`{key}`: **{}**", limit?), spec.places.get(&format!("scheduler.{key}"))))
    }));
    meaning
}
