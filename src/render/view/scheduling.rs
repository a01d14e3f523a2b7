//! The tables of partitions, QoS and login hosts.

use indexmap::IndexSet;
use serde_json::{Value, json};
use spec::published::{entries, items};

use super::cell::Style::{Code, Figure, Prose, Text};
use super::cell::text;
use super::columns::{Column, LIMITS};
use super::hardware::{names, unknown_if_empty};
use super::table::{Kind, Row};

pub static PARTITIONS: Kind = Kind {
    name: "partitions",
    title: "Partitions",
    prefix: "partition",
    rows: partitions,
    columns: &[
        Column::new("name", "Partition", Code).about(&["state", "default"]),
        Column::new("node_count", "Nodes", Figure).about(&["nodes", "count", "hosts", "overlaps"]),
        Column::new("max_time", "Time limit", Figure),
        Column::new("node_types", "Node types", Text).optional(),
        Column::new("hosts", "Hosts", Code).optional(),
        Column::new("cores_per_node", "Cores per node", Figure),
        Column::new("memory_per_node", "Memory per node", Figure),
        Column::new("gpus_per_node", "GPUs per node", Figure),
        Column::new("totals.cores", "Cores in all", Figure).optional().about(&["cores"]),
        Column::new("totals.threads", "Threads in all", Figure).optional().about(&["threads"]),
        Column::new("totals.gpus", "GPUs in all", Figure).optional().about(&["gpus"]),
        LIMITS,
        Column::new("default_time", "Default time", Figure),
        Column::new("default_memory_per_cpu", "Default memory per CPU", Figure),
        Column::new("default_memory_per_core", "Default memory per core", Figure),
        Column::new("default_memory_per_node", "Default memory per node", Figure),
        Column::new("default_memory_per_gpu", "Default memory per GPU", Figure),
        Column::new("system", "System", Text),
        Column::new("cluster", "Slurm cluster", Code),
        Column::new("allocation", "Allocated by", Text),
        Column::new("allowed_qos", "Allowed QoS", Code),
        Column::new("denied_qos", "Denied QoS", Code),
        Column::new("qos", "Partition QoS", Code).optional(),
        Column::new("overlaps", "Shares nodes with", Code).optional(),
        Column::new("features", "Features", Code).optional(),
        Column::new("options", "Options", Code).optional(),
        Column::new("submit_hosts", "Submit hosts", Code).optional(),
        Column::new("access", "Access", Prose),
        Column::new("billing", "Billing", Prose),
        Column::new("description", "Description", Prose),
    ],
    ..Kind::PLAIN
};

pub static SUBMISSION: Kind = Kind {
    name: "submission",
    title: "Submitting to the partitions",
    prefix: "submit",
    rows: partitions,
    columns: &[
        Column::new("name", "Partition", Code).about(&["state"]),
        Column::new("options", "Required options", Code).about(&["required_options", "cluster"]),
        Column::new("submit_hosts", "Submit hosts", Code),
        Column::new("description", "Typical use", Prose).optional(),
    ],
    is_secondary: true,
    ..Kind::PLAIN
};

pub static QOS: Kind = Kind {
    name: "qos",
    title: "QoS",
    prefix: "qos",
    rows: qos,
    columns: &[
        Column::new("name", "QoS", Code),
        Column::new("partitions", "Partitions", Code),
        LIMITS,
        Column::new("overrides", "Overrides the partition's", Text),
        Column::new("access", "Access", Prose),
        Column::new("billing", "Billing", Prose),
        Column::new("description", "Description", Prose),
    ],
    ..Kind::PLAIN
};

pub static LOGIN_HOSTS: Kind = Kind {
    name: "login_hosts",
    title: "Login hosts",
    prefix: "login",
    rows: login_hosts,
    columns: &[
        Column::new("name", "Host", Code),
        Column::new("address", "Address", Code),
        Column::new("port", "Port", Text),
        Column::new("via", "Reached through", Code),
        Column::new("systems", "Submits to", Text),
        Column::new("node", "Node type", Text),
        Column::new("description", "Description", Prose),
    ],
    ..Kind::PLAIN
};

fn partitions(cluster: &Value) -> Vec<Row> {
    Row::each(cluster, "partitions", |entry| {
        for (key, limit) in entries(&entry["limits"].take()) {
            entry[key] = limit.clone();
        }
        entry["badge"] = match entry["state"].as_str() {
            Some("up") => badge(entry),
            state => json!(state),
        };
        let nodes = items(&entry["node_types"]).iter().map(|key| &cluster["nodes"][text(key)]);
        let systems: IndexSet<&str> = nodes.filter_map(|node| node["system"].as_str()).collect();
        entry["system"] = names(cluster, "systems", &json!(systems));
        entry["node_types"] = names(cluster, "nodes", &entry["node_types"]);
        entry["options"] = options(cluster, entry);
        if entry["gpus_per_node"] == 0 {
            entry["gpus_per_node"] = json!([]);
        }
        for key in ["system", "options", "denied_qos", "overlaps"] {
            unknown_if_empty(&mut entry[key]);
        }
    })
}

fn badge(entry: &Value) -> Value {
    let flags = [
        ("root_only", "administrators"),
        ("requires_reservation", "by reservation"),
        ("default", "default"),
    ];
    json!(flags.iter().find(|(flag, _)| entry[flag] == true).map(|(_, word)| word))
}

/// What a job must give, beyond the partition's name.
fn options(cluster: &Value, partition: &Value) -> Value {
    let required = [&partition["required_options"], &cluster["scheduler"]["required_options"]];
    let mut options: IndexSet<String> = required.into_iter().flat_map(items).map(text).collect();
    let names_cluster = options.iter().any(|o| o.starts_with("--cluster") || o.starts_with("-M"));
    if let Some(name) = partition["cluster"].as_str().filter(|_| !names_cluster) {
        options.shift_insert(0, format!("--clusters={name}"));
    }
    json!(options)
}

fn qos(cluster: &Value) -> Vec<Row> {
    Row::each(cluster, "qos", |entry| {
        entry["badge"] = badge(entry);
        let overridden = [
            ("overrides_partition_time", "time limit"),
            ("overrides_partition_min_nodes", "min nodes"),
            ("overrides_partition_max_nodes", "max nodes"),
            ("overrides_partition_qos", "QoS"),
        ];
        let set = overridden.iter().filter(|(flag, _)| entry[flag] == true);
        entry["overrides"] = set.map(|&(_, limit)| limit).collect();
        unknown_if_empty(&mut entry["overrides"]);
        if entry["relative"] == true {
            let is_share =
                |key: &str| ["_nodes", "_cpus", "_gpus"].iter().any(|part| key.contains(part));
            for (key, limit) in entry.as_object_mut().into_iter().flatten() {
                if is_share(key) && limit.is_number() {
                    *limit = json!(format!("{limit}%"));
                }
            }
        }
    })
}

fn login_hosts(cluster: &Value) -> Vec<Row> {
    Row::each(cluster, "login_hosts", |entry| {
        let serves = |system: &&Value| items(&system["submit_hosts"]).contains(&entry["key"]);
        let systems = entries(&cluster["systems"]).map(|(_, system)| system).filter(serves);
        entry["systems"] = systems.map(|system| system["name"].clone()).collect();
        unknown_if_empty(&mut entry["systems"]);
        entry["node"] = names(cluster, "nodes", &entry["node"]);
    })
}
