//! The tables of node types, processors, GPUs and features.

use serde_json::{Value, json};
use spec::published::{entries, items};

use super::cell::Style::{Code, Figure, Lines, Prose, Text};
use super::cell::{joined, text, times};
use super::columns::Column;
use super::table::{Kind, Row};
use super::words;

pub static NODES: Kind = Kind {
    name: "hardware",
    title: "Node types",
    prefix: "node",
    rows: nodes,
    columns: &[
        Column::new("name", "Node type", Text),
        Column::new("role", "Role", Text),
        Column::new("system", "System", Text),
        Column::new("count", "Nodes", Figure).about(&["nodes", "cpu_nodes", "gpu_nodes"]),
        Column::new("hosts", "Hosts", Code),
        Column::new("model", "Model", Text),
        Column::new("vendor", "Vendor", Text).optional(),
        Column::new("cpu", "Processors", Text).about(&["sockets"]),
        Column::new("sockets", "Sockets", Figure).optional(),
        Column::new("cores_per_socket", "Cores per socket", Figure).optional(),
        Column::new("cores_per_node", "Cores per node", Figure),
        Column::new("threads_per_core", "Threads per core", Figure),
        Column::new("threads_per_node", "Threads per node", Figure).optional(),
        Column::new("cpus_per_node", "Slurm CPUs per node", Figure).optional(),
        Column::new("numa_domains", "NUMA domains", Figure).optional(),
        Column::new("memory", "Memory", Figure).about(&["memory_per_node"]),
        Column::new("usable_memory", "Usable memory", Figure),
        Column::new("memory_type", "Memory type", Text).optional(),
        Column::new("hbm", "HBM", Figure),
        Column::new("swap", "Swap", Figure).optional(),
        Column::new("gpus", "GPUs per node", Lines).about(&["gpus_per_node"]),
        Column::new("disks", "Disks", Lines),
        Column::new("gres", "Other resources", Lines),
        Column::new("totals.cores", "Cores in all", Figure).optional().about(&["cores"]),
        Column::new("totals.threads", "Threads in all", Figure).optional().about(&["threads"]),
        Column::new("totals.gpus", "GPUs in all", Figure).optional(),
        Column::new("features", "Features", Code).optional(),
        Column::new("partitions", "Partitions", Code).optional(),
        Column::new("networks", "Networks", Text).optional(),
        Column::new("os", "Operating system", Text).optional(),
        Column::new("description", "Description", Prose),
    ],
    total: Some(total),
    ..Kind::PLAIN
};

pub static PROCESSORS: Kind = Kind {
    name: "processors",
    title: "Processors",
    prefix: "cpu",
    rows: processors,
    columns: &[
        Column::new("model", "Processor", Text),
        Column::new("architecture", "Architecture", Text),
        Column::new("cores", "Cores", Figure),
        Column::new("threads_per_core", "Threads per core", Figure),
        Column::new("numa_domains", "NUMA domains", Figure),
        Column::new("min_clock", "Lowest clock", Figure),
        Column::new("clock", "Base clock", Figure),
        Column::new("turbo_clock", "Turbo clock", Figure),
        Column::new("caches", "Caches", Lines),
        Column::new("tlbs", "TLBs", Lines),
        Column::new("bus", "Bus", Text),
        Column::new("power", "Power", Figure),
        Column::new("voltage", "Voltage", Text),
        Column::new("process", "Process", Text),
        Column::new("socket", "Socket", Text),
        Column::new("nodes", "Node types", Text).optional(),
        Column::new("description", "Description", Prose),
    ],
    is_turned: true,
    ..Kind::PLAIN
};

pub static GPUS: Kind = Kind {
    name: "gpus",
    title: "GPUs",
    prefix: "gpu",
    rows: gpus,
    columns: &[
        Column::new("model", "GPU", Text),
        Column::new("type", "Slurm type", Code),
        Column::new("node", "Node type", Text),
        Column::new("count", "Per node", Figure),
        Column::new("total", "In all", Figure),
        Column::new("memory", "Memory", Figure),
        Column::new("memory_type", "Memory type", Text),
        Column::new("cores", "Cores", Figure),
    ],
    ..Kind::PLAIN
};

pub static FEATURES: Kind = Kind {
    name: "features",
    title: "Node features",
    prefix: "feature",
    rows: |cluster| {
        Row::each(cluster, "features", |entry| {
            entry["nodes"] = names(cluster, "nodes", &entry["nodes"]);
            unknown_if_empty(&mut entry["excludes"]);
        })
    },
    columns: &[
        Column::new("name", "Feature", Code),
        Column::new("description", "Meaning", Prose),
        Column::new("nodes", "Node types", Text),
        Column::new("partitions", "Partitions", Code),
        Column::new("excludes", "Never with", Code),
    ],
    ..Kind::PLAIN
};

/// The names that readers see for one key, or a list of keys, of the cluster's `list`.
pub fn names(cluster: &Value, list: &str, keys: &Value) -> Value {
    match keys {
        Value::String(key) => {
            let entry = &cluster[list][key];
            let name = &entry[if list == "cpus" { "model" } else { "name" }];
            (if name.is_null() { keys } else { name }).clone()
        }
        Value::Array(keys) => keys.iter().map(|key| names(cluster, list, key)).collect(),
        _ => Value::Null,
    }
}

/// For a list that is empty by default, where that does not say "none".
pub fn unknown_if_empty(list: &mut Value) {
    if items(list).is_empty() {
        *list = Value::Null;
    }
}

/// Such as `NVIDIA A100`, `a100` or `GPU`.
pub fn gpu_name(gpu: &Value) -> &str {
    gpu["model"].as_str().or(gpu["type"].as_str()).unwrap_or("GPU")
}

/// Such as `2 × 894 GiB SSD (RAID 1)`.
pub fn disk(disk: &Value) -> String {
    let what = joined([&disk["size"], &disk["kind"], &disk["model"]], " ");
    let what = if what.is_empty() { "disk" } else { &what };
    with_detail(times(&disk["count"], what), &text(&disk["description"]))
}

/// `thing (detail)`, or the thing alone.
pub fn with_detail(thing: String, detail: &str) -> String {
    if detail.is_empty() { thing } else { format!("{thing} ({detail})") }
}

/// Replaces each item of a list by its description.
pub fn describe(list: &mut Value, description: impl Fn(&Value) -> String) {
    for item in list.as_array_mut().into_iter().flatten() {
        *item = json!(description(item));
    }
}

fn nodes(cluster: &Value) -> Vec<Row> {
    let all_compute = entries(&cluster["nodes"]).all(|(_, node)| node["role"] == "compute");
    Row::each(cluster, "nodes", |entry| {
        if all_compute {
            entry["role"] = Value::Null;
        }
        entry["system"] = names(cluster, "systems", &entry["system"]);
        entry["networks"] = names(cluster, "networks", &entry["networks"]);
        unknown_if_empty(&mut entry["networks"]);
        unknown_if_empty(&mut entry["partitions"]);
        if let Some(model) = names(cluster, "cpus", &entry["cpu"]).as_str() {
            entry["cpu"] = json!(times(&entry["sockets"], model));
        } else if let Some(sockets) = entry["sockets"].as_u64() {
            entry["cpu"] = json!(words::count(sockets, "socket"));
        }
        describe(&mut entry["gpus"], |gpu| {
            with_detail(times(&gpu["count"], gpu_name(gpu)), &text(&gpu["memory"]))
        });
        describe(&mut entry["disks"], disk);
    })
}

/// Only where it is the sum of the rows above it, which it is not if some nodes are hidden.
fn total(cluster: &Value) -> Option<Row> {
    let compute = || entries(&cluster["nodes"]).filter(|(_, node)| node["role"] == "compute");
    let shown =
        compute().try_fold(0_u64, |sum, (_, node)| sum.checked_add(node["count"].as_u64()?))?;
    let has_note =
        items(&cluster["allow"]).iter().any(|allow| text(&allow["at"]).starts_with("stated"));
    let is_all = compute().count() == entries(&cluster["nodes"]).count();
    let name = if is_all { "Total" } else { "All compute nodes" };
    let entry = json!({ "name": name, "count": shown, "totals": cluster["totals"] });
    (cluster["totals"]["nodes"] == shown && (compute().count() > 1 || has_note)).then(|| Row {
        name: "total".to_owned(),
        place: String::new(),
        entry,
    })
}

fn processors(cluster: &Value) -> Vec<Row> {
    let suffixed =
        |figure: &Value, suffix: &str| json!((!figure.is_null()).then(|| text(figure) + suffix));
    let labelled = |item: &Value, details: &[Value]| match joined(details, ", ") {
        details if details.is_empty() => text(&item["name"]),
        details => format!("{}: {details}", text(&item["name"])),
    };
    Row::each(cluster, "cpus", |entry| {
        entry["model"] = names(cluster, "cpus", &entry["key"]);
        let users = entries(&cluster["nodes"]).filter(|(_, node)| node["cpu"] == entry["key"]);
        entry["nodes"] = users.map(|(_, node)| node["name"].clone()).collect();
        describe(&mut entry["caches"], |cache| {
            let sharing = match cache["shared_by"].as_u64() {
                Some(1) => json!("per core"),
                cores => json!(cores.map(|cores| format!("shared by {cores} cores"))),
            };
            let inclusion = cache["inclusive"]
                .as_bool()
                .map(|is| if is { "inclusive" } else { "not inclusive" });
            let size = json!(joined([&cache["size"], &sharing], " "));
            let (ways, lines) =
                (suffixed(&cache["ways"], "-way"), suffixed(&cache["line_size"], " lines"));
            labelled(cache, &[size, ways, lines, json!(inclusion)])
        });
        describe(&mut entry["tlbs"], |tlb| {
            let sizes: Vec<String> = items(&tlb["page_sizes"]).iter().map(text).collect();
            let pages = json!((!sizes.is_empty()).then(|| words::list(&sizes, "or") + " pages"));
            let (ways, lines) =
                (suffixed(&tlb["ways"], "-way"), suffixed(&tlb["line_size"], " lines"));
            let entries = suffixed(&tlb["entries"], " entries");
            labelled(tlb, &[pages, entries, tlb["size"].clone(), ways, lines])
        });
        ["nodes", "caches", "tlbs"].iter().for_each(|key| unknown_if_empty(&mut entry[key]));
    })
}

fn gpus(cluster: &Value) -> Vec<Row> {
    let of_node = |(key, node): (&String, &Value)| -> Vec<Row> {
        let row = |(index, gpu): (usize, &Value)| {
            let mut entry = gpu.clone();
            let total = || gpu["count"].as_u64()?.checked_mul(node["count"].as_u64()?);
            entry["model"] = json!(gpu_name(gpu));
            entry["node"] = node["name"].clone();
            entry["total"] = json!(total());
            Row { name: key.clone(), place: format!("nodes.{key}.gpus.{index}"), entry }
        };
        items(&node["gpus"]).iter().enumerate().map(row).collect()
    };
    entries(&cluster["nodes"]).flat_map(of_node).collect()
}
