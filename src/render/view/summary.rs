//! The tables about clusters as a whole.

use indexmap::IndexSet;
use serde_json::{Value, json};
use spec::published::{PublicCluster, PublicGpu};
use spec::{List, Role, State, Totals};

use super::cell::Style::{Code, Date, Figure, Lines, Prose, Text};
use super::columns::Column;
use super::notes;
use super::row::{Row, unless_empty};
use super::table::TableKind;
use super::words::{joined, text, title};

const NODES: Column =
    Column::new("nodes", "Compute nodes", Figure).about(&["count", "cpu_nodes", "gpu_nodes"]);
const CORES: Column = Column::new("cores", "Cores", Figure).about(&["threads", "sockets"]);
const GPUS: Column = Column::new("gpus", "GPUs", Figure).about(&["gpu_cores", "gpu_memory"]);
const MEMORY: Column = Column::new("memory", "Memory", Figure);
const PEAK: Column = Column::new("peak_flops", "Peak performance", Figure);

pub static OVERVIEW: TableKind = TableKind {
    name: "overview",
    title: "Key figures",
    prefix: "overview",
    rows: |cluster| vec![overview(cluster)],
    columns: &[
        Column::new("name", "Cluster", Text),
        Column::new("operator", "Operator", Text),
        Column::new("location", "Location", Text),
        Column::new("vendor", "Vendor", Text),
        NODES,
        CORES,
        GPUS,
        MEMORY,
        PEAK,
        Column::new("processors", "Processors", Lines),
        Column::new("gpu_models", "GPU models", Lines),
        Column::new("network", "Network", Lines),
        Column::new("scheduler", "Scheduler", Text),
        Column::new("os", "Operating system", Text),
        Column::new("partitions", "Partitions", Figure).optional(),
        Column::new("max_time", "Longest time limit", Figure).optional(),
    ],
    is_transposed: true,
    is_secondary: true,
    ..TableKind::PLAIN
};

pub static COMPARISON: TableKind = TableKind {
    name: "comparison",
    title: "The clusters compared",
    prefix: "cluster",
    rows: |cluster| vec![Row { link: Some(cluster.url.clone()), ..overview(cluster) }],
    columns: &[
        Column::new("name", "Cluster", Text),
        Column::new("operator", "Operator", Text).optional(),
        Column::new("location", "Location", Text).optional(),
        NODES,
        CORES,
        GPUS,
        MEMORY,
        PEAK,
        Column::new("partitions", "Partitions", Figure),
        Column::new("max_time", "Longest time limit", Figure),
        Column::new("processors", "Processors", Lines).optional(),
        Column::new("gpu_models", "GPU models", Lines),
        Column::new("network", "Network", Lines),
        Column::new("scheduler", "Scheduler", Text),
        Column::new("summary", "Summary", Prose).optional(),
    ],
    is_secondary: true,
    ..TableKind::PLAIN
};

pub static SYSTEMS: TableKind = TableKind {
    name: "systems",
    title: "Systems",
    prefix: "system",
    rows: systems,
    columns: &[
        Column::new("name", "System", Text),
        NODES,
        CORES,
        GPUS,
        MEMORY,
        PEAK,
        Column::new("submit_hosts", "Submit hosts", Code),
        Column::new("description", "Description", Prose),
    ],
    ..TableKind::PLAIN
};

pub static TIMELINE: TableKind = TableKind {
    name: "timeline",
    title: "Timeline",
    prefix: "event",
    rows: timeline,
    columns: &[
        Column::new("date", "Date", Date),
        Column::new("until", "Until", Date),
        Column::new("event", "Event", Prose),
    ],
    ..TableKind::PLAIN
};

pub static DISCREPANCIES: TableKind = TableKind {
    name: "discrepancies",
    title: "Known discrepancies in the figures",
    prefix: "discrepancy",
    rows: discrepancies,
    columns: &[Column::new("at", "Figure", Code), Column::new("reason", "What is known", Prose)],
    ..TableKind::PLAIN
};

fn total_columns(totals: &Totals) -> Value {
    // An empty list reads as "none".
    let gpus = if totals.gpus == Some(0) { json!([]) } else { json!(totals.gpus) };
    json!({
        "nodes": totals.nodes,
        "cores": totals.cores,
        "gpus": gpus,
        "memory": totals.memory,
        "peak_flops": totals.peak_flops,
    })
}

fn systems(cluster: &PublicCluster) -> Vec<Row> {
    let rows = cluster.systems.iter().map(|(key, system)| {
        Row::of_entry("systems", key, system, &system.notes).with(total_columns(&system.totals))
    });
    rows.collect()
}

fn overview(cluster: &PublicCluster) -> Row {
    let nodes = || cluster.nodes.values().filter(|node| node.role == Role::Compute);
    let processors =
        nodes().map(|node| node.cpu.as_ref().map_or("", |cpu| cluster.processor_name(cpu)));
    let mut processors: IndexSet<&str> = processors.collect();
    if processors.shift_remove("") && !processors.is_empty() {
        processors.insert("others that are not published");
    }
    let gpus = nodes().flat_map(|node| node.gpus.iter().flatten()).filter_map(PublicGpu::name);
    let gpus: IndexSet<&str> = gpus.filter(|name| !matches!(*name, "" | "GPU")).collect();
    let networks =
        cluster.networks.values().map(|net| joined([text(&net.kind), text(&net.topology)], ", "));
    let networks: IndexSet<String> = networks.filter(|words| !words.is_empty()).collect();
    let scheduler = &cluster.scheduler;

    // A count, or the longest of some, is wrong if others are not listed.
    let open = cluster.partitions.values().filter(|entry| entry.state == State::Up).count();
    let all_are_listed = open > 0 && !cluster.partial.contains(&List::Partitions);
    let given = json!({
        "name": cluster.name,
        "summary": cluster.summary,
        "operator": cluster.operator,
        "location": cluster.location,
        "vendor": cluster.vendor,
        "os": cluster.os,
        "totals": cluster.totals,
        "extra": cluster.extra,
    });
    Row::new(&cluster.id, String::new(), given).with(total_columns(&cluster.totals)).with(json!({
        "processors": unless_empty(processors),
        "gpu_models": unless_empty(gpus),
        "network": unless_empty(networks),
        "scheduler": joined([title(&text(&scheduler.kind)), text(&scheduler.version)], " "),
        "partitions": all_are_listed.then_some(open),
        "max_time": if all_are_listed { cluster.longest_time } else { None },
    }))
}

fn timeline(cluster: &PublicCluster) -> Vec<Row> {
    let mut events: Vec<_> = cluster.timeline.iter().enumerate().collect();
    events.sort_by_key(|(_, event)| event.date.start());
    let rows = events.into_iter();
    rows.map(|(index, event)| Row::new(&event.date.to_string(), format!("timeline.{index}"), event))
        .collect()
}

fn discrepancies(cluster: &PublicCluster) -> Vec<Row> {
    let rows = notes::allowances(cluster, "").into_iter().map(|note| {
        Row::new(&note.key, "allow".to_owned(), json!({ "at": note.key, "reason": note.text }))
    });
    rows.collect()
}
