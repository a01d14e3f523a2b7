//! The tables about clusters as a whole.

use indexmap::IndexSet;
use serde_json::{Value, json};
use spec::published::{entries, items};

use super::cell::Style::{Code, Date, Figure, Lines, Prose, Text};
use super::cell::{day, joined, magnitude, text};
use super::columns::Column;
use super::hardware::{gpu_name, names, unknown_if_empty};
use super::table::{Kind, Row};
use super::{notes, words};

const NODES: Column =
    Column::new("nodes", "Compute nodes", Figure).about(&["count", "cpu_nodes", "gpu_nodes"]);
const CORES: Column = Column::new("cores", "Cores", Figure).about(&["threads", "sockets"]);
const GPUS: Column = Column::new("gpus", "GPUs", Figure).about(&["gpu_cores", "gpu_memory"]);
const MEMORY: Column = Column::new("memory", "Memory", Figure);

pub static OVERVIEW: Kind = Kind {
    name: "overview",
    title: "Key figures",
    prefix: "overview",
    rows: whole,
    columns: &[
        Column::new("name", "Cluster", Text),
        Column::new("operator", "Operator", Text),
        Column::new("location", "Location", Text),
        Column::new("vendor", "Vendor", Text),
        NODES,
        CORES,
        GPUS,
        MEMORY,
        Column::new("processors", "Processors", Lines),
        Column::new("gpu_models", "GPU models", Lines),
        Column::new("network", "Network", Lines),
        Column::new("scheduler", "Scheduler", Text),
        Column::new("os", "Operating system", Text),
        Column::new("partitions", "Partitions", Figure).optional(),
        Column::new("max_time", "Longest time limit", Figure).optional(),
    ],
    is_turned: true,
    is_secondary: true,
    ..Kind::PLAIN
};

pub static COMPARISON: Kind = Kind {
    name: "comparison",
    title: "The clusters compared",
    prefix: "cluster",
    rows: |cluster| {
        let mut rows = whole(cluster);
        rows.iter_mut().for_each(|row| row.entry["link"] = cluster["url"].clone());
        rows
    },
    columns: &[
        Column::new("name", "Cluster", Text),
        Column::new("operator", "Operator", Text).optional(),
        Column::new("location", "Location", Text).optional(),
        NODES,
        CORES,
        GPUS,
        MEMORY,
        Column::new("partitions", "Partitions", Figure),
        Column::new("max_time", "Longest time limit", Figure),
        Column::new("processors", "Processors", Lines).optional(),
        Column::new("gpu_models", "GPU models", Lines),
        Column::new("network", "Network", Lines),
        Column::new("scheduler", "Scheduler", Text),
        Column::new("summary", "Summary", Prose).optional(),
    ],
    is_secondary: true,
    ..Kind::PLAIN
};

pub static SYSTEMS: Kind = Kind {
    name: "systems",
    title: "Systems",
    prefix: "system",
    rows: |cluster| Row::each(cluster, "systems", add_totals),
    columns: &[
        Column::new("name", "System", Text),
        NODES,
        CORES,
        GPUS,
        MEMORY,
        Column::new("submit_hosts", "Submit hosts", Code),
        Column::new("description", "Description", Prose),
    ],
    ..Kind::PLAIN
};

pub static TIMELINE: Kind = Kind {
    name: "timeline",
    title: "Timeline",
    prefix: "event",
    rows: timeline,
    columns: &[
        Column::new("date", "Date", Date),
        Column::new("until", "Until", Date),
        Column::new("event", "Event", Prose),
    ],
    ..Kind::PLAIN
};

pub static DISCREPANCIES: Kind = Kind {
    name: "discrepancies",
    title: "Known discrepancies in the figures",
    prefix: "discrepancy",
    rows: |cluster| {
        let row = |(at, reason): (String, String)| {
            let entry = json!({ "at": at, "reason": reason });
            Row { name: at, place: "allow".to_owned(), entry }
        };
        notes::allowances(cluster, "").into_iter().map(row).collect()
    },
    columns: &[Column::new("at", "Figure", Code), Column::new("reason", "What is known", Prose)],
    ..Kind::PLAIN
};

fn add_totals(entry: &mut Value) {
    for key in ["nodes", "cores", "gpus", "memory"] {
        entry[key] = entry["totals"][key].clone();
    }
    if entry["gpus"] == 0 {
        entry["gpus"] = json!([]);
    }
}

fn whole(cluster: &Value) -> Vec<Row> {
    let kept = ["name", "summary", "operator", "location", "vendor", "os", "totals", "extra"];
    let mut entry: Value = kept.into_iter().map(|key| (key, cluster[key].clone())).collect();
    add_totals(&mut entry);

    let nodes =
        || entries(&cluster["nodes"]).map(|(_, node)| node).filter(|n| n["role"] == "compute");
    let processors = nodes().map(|node| text(&names(cluster, "cpus", &node["cpu"])));
    let mut processors: Vec<String> = processors.collect();
    if processors.iter().any(String::is_empty) && !processors.iter().all(String::is_empty) {
        processors.push("others that are not published".to_owned());
    }
    entry["processors"] = distinct(processors.into_iter());
    let gpus = nodes().flat_map(|node| items(&node["gpus"]));
    entry["gpu_models"] =
        distinct(gpus.map(gpu_name).filter(|&name| name != "GPU").map(str::to_owned));
    let networks = entries(&cluster["networks"])
        .map(|(_, net)| joined([&net["kind"], &net["topology"]], ", "));
    entry["network"] = distinct(networks);
    let scheduler = &cluster["scheduler"];
    let kind = json!(scheduler["kind"].as_str().map(words::title));
    entry["scheduler"] = json!(joined([&kind, &scheduler["version"]], " "));

    // A count, or the longest of some, is wrong if others are not listed or not known.
    let open: Vec<&Value> =
        entries(&cluster["partitions"]).map(|(_, p)| p).filter(|p| p["state"] == "up").collect();
    let is_whole = !open.is_empty() && !items(&cluster["partial"]).contains(&json!("partitions"));
    entry["partitions"] = json!(is_whole.then_some(open.len()));
    let longer =
        entries(&cluster["qos"]).filter(|(_, qos)| qos["overrides_partition_time"] == true);
    let limits = open.iter().map(|partition| &partition["limits"]["max_time"]);
    let limits = limits.chain(longer.map(|(_, qos)| &qos["max_time"]));
    let times: Option<Vec<(f64, &Value)>> =
        limits.map(|time| Some((magnitude(time.as_str()?)?, time))).collect();
    let longest = times.into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0));
    entry["max_time"] = json!(longest.filter(|_| is_whole).map(|(_, time)| time));
    vec![Row { name: text(&cluster["id"]), place: String::new(), entry }]
}

fn distinct(texts: impl Iterator<Item = String>) -> Value {
    let mut list = json!(texts.filter(|text| !text.is_empty()).collect::<IndexSet<_>>());
    unknown_if_empty(&mut list);
    list
}

fn timeline(cluster: &Value) -> Vec<Row> {
    let row = |(index, event): (usize, &Value)| Row {
        name: text(&event["date"]),
        place: format!("timeline.{index}"),
        entry: event.clone(),
    };
    let mut rows: Vec<Row> = items(&cluster["timeline"]).iter().enumerate().map(row).collect();
    rows.sort_by(|a, b| day(&a.name).unwrap_or(0.0).total_cmp(&day(&b.name).unwrap_or(0.0)));
    rows
}
