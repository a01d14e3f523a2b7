//! The tables of partitions, shared quotas, QoS and login hosts.

use base::units::Limit;
use indexmap::IndexSet;
use serde_json::json;
use spec::published::{PerNode, PublicCluster, PublicLimits, PublicPartition};
use spec::{Notes, State};

use super::cell::Style::{Code, Figure, Prose, Text};
use super::columns::{Column, LIMITS};
use super::hardware::node_names;
use super::notes::within;
use super::row::{Row, unless_empty};
use super::table::TableKind;
use super::words::list;

pub static PARTITIONS: TableKind = TableKind {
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
        Column::new("forbidden_options", "Forbidden options", Code).optional(),
        Column::new("submit_hosts", "Submit hosts", Code).optional(),
        Column::new("access", "Access", Prose),
        Column::new("billing", "Billing", Prose),
        Column::new("description", "Description", Prose),
    ],
    ..TableKind::PLAIN
};

pub static SHARED_LIMITS: TableKind = TableKind {
    name: "shared_limits",
    title: "Shared quotas",
    prefix: "shared",
    rows: shared_limits,
    columns: &[
        Column::new("name", "Quota", Text),
        Column::new("partitions", "Shared by", Code),
        LIMITS,
        Column::new("description", "Description", Prose),
    ],
    ..TableKind::PLAIN
};

pub static SUBMISSION: TableKind = TableKind {
    name: "submission",
    title: "Submitting to the partitions",
    prefix: "submit",
    rows: partitions,
    columns: &[
        Column::new("name", "Partition", Code).about(&["state"]),
        Column::new("options", "Required options", Code).about(&["required_options", "cluster"]),
        Column::new("forbidden_options", "Forbidden options", Code),
        Column::new("submit_hosts", "Submit hosts", Code),
        Column::new("description", "Typical use", Prose).optional(),
    ],
    is_secondary: true,
    ..TableKind::PLAIN
};

pub static QOS: TableKind = TableKind {
    name: "qos",
    title: "QoS",
    prefix: "qos",
    rows: qos,
    columns: &[
        Column::new("name", "QoS", Code),
        Column::new("partitions", "Partitions", Code),
        LIMITS,
        Column::new("overrides", "Overrides the partition's", Text),
        Column::new("forbidden_options", "Forbidden options", Code),
        Column::new("access", "Access", Prose),
        Column::new("billing", "Billing", Prose),
        Column::new("description", "Description", Prose),
    ],
    ..TableKind::PLAIN
};

pub static LOGIN_HOSTS: TableKind = TableKind {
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
    ..TableKind::PLAIN
};

fn partitions(cluster: &PublicCluster) -> Vec<Row> {
    let rows = cluster.partitions.iter().map(|(key, partition)| {
        let nodes = partition.node_types.iter().flatten().filter_map(|key| cluster.nodes.get(key));
        let systems: IndexSet<&String> = nodes.flat_map(|node| &node.system).collect();
        let gpus = match &partition.gpus_per_node {
            // An empty list reads as "none".
            Some(PerNode::Same(0)) => json!([]),
            gpus => json!(gpus),
        };
        let row = Row::of_entry("partitions", key, partition, &partition.notes);
        // The limits in effect take the place of the partition's own.
        let row = row.with(json!(partition.limits)).with(json!({
            "limits": null,
            "system": unless_empty(systems.into_iter().map(|key| cluster.system_name(key))),
            "node_types": node_names(cluster, &partition.node_types),
            "options": unless_empty(required_options(cluster, partition)),
            "forbidden_options": unless_empty(forbidden_options(cluster, partition)),
            "default_time": partition.default_time_in_effect,
            "gpus_per_node": gpus,
            "denied_qos": unless_empty(&partition.denied_qos),
            "overlaps": unless_empty(&partition.overlaps),
        }));
        let badge = match partition.state {
            State::Up if partition.root_only => Some("administrators"),
            State::Up => badge(partition.requires_reservation, partition.default),
            state => Some(state.name()),
        };
        let remarks = remarks_on_limits(cluster, key, partition);
        Row { badge, ..row }.with_remarks(remarks.iter().map(|(key, text)| (*key, text)))
    });
    rows.collect()
}

/// What there is to say, by column, of the limits in a partition's row that are not its own.
fn remarks_on_limits<'a>(
    cluster: &'a PublicCluster,
    key: &String,
    partition: &PublicPartition,
) -> Vec<(&'a str, String)> {
    let mut remarks = Vec::new();
    let mut add_notes_of = |notes: &'a Notes, fields: &[&str]| {
        let shown = notes.iter().filter(|(at, _)| fields.iter().any(|it| within(at, it).is_some()));
        remarks.extend(shown.map(|(at, text)| (at.as_str(), text.clone())));
    };
    let scheduler = &cluster.scheduler;
    let mut inherited = binding_fields(&scheduler.own_limits, partition);
    inherited.retain(|field| !binding_fields(&partition.own_limits, partition).contains(field));
    add_notes_of(&scheduler.notes, &inherited);
    let mut sharing = Vec::new();
    for quota in cluster.shared_limits.values().filter(|quota| quota.partitions.contains(key)) {
        let fields = binding_fields(&quota.own_limits, partition);
        add_notes_of(&quota.notes, &fields);
        if quota.partitions.len() > 1 {
            let text = format!("Shared by the partitions {}.", list(&quota.partitions, "and"));
            sharing.extend(fields.into_iter().map(|field| (field, text.clone())));
        }
    }
    sharing.extend(remarks);
    sharing
}

/// The fields in which `limits` have the figure that is in effect in a partition.
fn binding_fields(limits: &PublicLimits, partition: &PublicPartition) -> Vec<&'static str> {
    let in_effect = &partition.limits;
    let figures = limits.figures.iter().filter(|&(&field, limit)| {
        let shown = in_effect.figures.get(field).unwrap_or(&None);
        let is_default_time = field == "default_time" && *limit == partition.default_time_in_effect;
        limit.is_some() && (limit == shown || is_default_time)
    });
    let tables = limits.by_gres.iter().filter(|&(field, table)| {
        let shown = |name| in_effect.by_gres.get(field)?.get(name);
        table.iter().any(|(name, limit)| shown(name) == Some(limit))
    });
    figures.map(|(field, _)| *field).chain(tables.map(|(field, _)| *field)).collect()
}

fn shared_limits(cluster: &PublicCluster) -> Vec<Row> {
    let all = cluster.shared_limits.iter();
    all.map(|(key, quota)| Row::of_entry("shared_limits", key, quota, &quota.notes)).collect()
}

/// What no job in a partition may give, whatever QoS it asks for.
fn forbidden_options<'a>(
    cluster: &'a PublicCluster,
    partition: &'a PublicPartition,
) -> IndexSet<&'a String> {
    let is_own =
        |name: &str| partition.qos.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name));
    let qos = cluster.qos.iter().filter(|(name, _)| is_own(name));
    let of_qos = qos.flat_map(|(_, qos)| &qos.forbidden_options);
    partition
        .forbidden_options
        .iter()
        .chain(of_qos)
        .chain(&cluster.scheduler.forbidden_options)
        .collect()
}

fn badge(requires_reservation: bool, is_default: bool) -> Option<&'static str> {
    if requires_reservation { Some("by reservation") } else { is_default.then_some("default") }
}

/// What a job must give, beyond the partition's name.
fn required_options(cluster: &PublicCluster, partition: &PublicPartition) -> IndexSet<String> {
    let required = partition.required_options.iter().chain(&cluster.scheduler.required_options);
    let mut options: IndexSet<String> = required.cloned().collect();
    let names_cluster = options.iter().any(|o| o.starts_with("--cluster") || o.starts_with("-M"));
    if !names_cluster && let Some(name) = &partition.cluster {
        options.shift_insert(0, format!("--clusters={name}"));
    }
    options
}

fn qos(cluster: &PublicCluster) -> Vec<Row> {
    let rows = cluster.qos.iter().map(|(key, qos)| {
        let overrides = [
            qos.overrides_partition_time.then_some("time limit"),
            qos.overrides_partition_min_nodes.then_some("min nodes"),
            qos.overrides_partition_max_nodes.then_some("max nodes"),
            qos.overrides_partition_qos.then_some("QoS"),
        ];
        let mut row = Row::of_entry("qos", key, qos, &qos.notes).with(json!({
            "overrides": unless_empty(overrides.into_iter().flatten()),
            "forbidden_options": unless_empty(&qos.forbidden_options),
        }));
        if qos.relative {
            for (&field, limit) in &qos.own_limits.figures {
                let is_share = ["_nodes", "_cpus", "_gpus"].iter().any(|part| field.contains(part));
                if is_share && let Some(Limit::Exactly(percent)) = limit {
                    row.values[field] = json!(format!("{}%", percent.size()));
                }
            }
        }
        Row { badge: badge(qos.requires_reservation, qos.default), ..row }
    });
    rows.collect()
}

fn login_hosts(cluster: &PublicCluster) -> Vec<Row> {
    let rows = cluster.login_hosts.iter().map(|(key, host)| {
        let systems = cluster.systems.values();
        let served =
            systems.filter(|system| system.submit_hosts.iter().flatten().any(|host| host == key));
        Row::of_entry("login_hosts", key, host, &host.notes).with(json!({
            "systems": unless_empty(served.map(|system| &system.name)),
            "node": host.node.as_ref().map(|key| cluster.node_name(key)),
        }))
    });
    rows.collect()
}
