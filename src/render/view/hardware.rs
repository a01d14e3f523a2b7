//! The tables of node types, processors, GPUs and features.

use base::units::{counted, grouped};
use serde_json::json;
use spec::published::{
    PublicCache, PublicCluster, PublicDisk, PublicGpu, PublicGpuSlice, PublicTlb,
};
use spec::{Notes, Role};

use super::cell::Style::{Code, Figure, Lines, Prose, Text};
use super::columns::Column;
use super::row::{Row, unless_empty};
use super::table::TableKind;
use super::words::{joined, list, text, times, with_detail};

pub static NODES: TableKind = TableKind {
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
        Column::new("slurm_sockets", "Sockets in Slurm", Figure),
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
        Column::new("peak_flops", "Peak per node", Figure),
        Column::new("totals.cores", "Cores in all", Figure).optional().about(&["cores"]),
        Column::new("totals.threads", "Threads in all", Figure).optional().about(&["threads"]),
        Column::new("totals.gpus", "GPUs in all", Figure).optional(),
        Column::new("totals.peak_flops", "Peak in all", Figure).optional(),
        Column::new("features", "Features", Code).optional(),
        Column::new("partitions", "Partitions", Code).optional(),
        Column::new("networks", "Networks", Text).optional(),
        Column::new("os", "Operating system", Text).optional(),
        Column::new("description", "Description", Prose),
    ],
    total,
    ..TableKind::PLAIN
};

pub static PROCESSORS: TableKind = TableKind {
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
    is_transposed: true,
    ..TableKind::PLAIN
};

pub static GPUS: TableKind = TableKind {
    name: "gpus",
    title: "GPUs",
    prefix: "gpu",
    rows: gpus,
    columns: &[
        Column::new("model", "GPU", Text),
        Column::new("type", "Slurm type", Code),
        Column::new("aliases", "Other names", Code),
        Column::new("node", "Node type", Text),
        Column::new("count", "Per node", Figure),
        Column::new("total", "In all", Figure),
        Column::new("memory", "Memory", Figure),
        Column::new("memory_type", "Memory type", Text),
        Column::new("cores", "Cores", Figure),
        Column::new("slices", "Slices per node", Lines),
    ],
    ..TableKind::PLAIN
};

pub static FEATURES: TableKind = TableKind {
    name: "features",
    title: "Node features",
    prefix: "feature",
    rows: features,
    columns: &[
        Column::new("name", "Feature", Code),
        Column::new("description", "Meaning", Prose),
        Column::new("nodes", "Node types", Text),
        Column::new("partitions", "Partitions", Code),
        Column::new("excludes", "Never with", Code),
    ],
    ..TableKind::PLAIN
};

/// Such as `4 × NVIDIA A100`.
pub fn gpus_in_words(gpu: &PublicGpu) -> String {
    times(gpu.count, gpu.name().unwrap_or("GPU"))
}

/// Such as `2 × 894 GiB SSD (RAID 1)`.
pub fn disks_in_words(disk: &PublicDisk) -> String {
    let what = joined([text(&disk.size), text(&disk.kind), text(&disk.model)], " ");
    let what = if what.is_empty() { "disk" } else { &what };
    with_detail(times(disk.count, what), &text(&disk.description))
}

/// The names that readers see for some node types.
pub fn node_names<'a>(
    cluster: &'a PublicCluster,
    keys: &'a Option<Vec<String>>,
) -> Option<Vec<&'a str>> {
    keys.as_ref().map(|keys| keys.iter().map(|key| cluster.node_name(key)).collect())
}

fn nodes(cluster: &PublicCluster) -> Vec<Row> {
    let has_roles = cluster.nodes.values().any(|node| node.role != Role::Compute);
    let network_name = |key| cluster.networks.get(key).map_or(key, |network| &network.name);
    let gpus = |gpu: &PublicGpu| with_detail(gpus_in_words(gpu), &text(&gpu.memory));
    let rows = cluster.nodes.iter().map(|(key, node)| {
        let processors = match &node.cpu {
            Some(cpu) => Some(times(node.sockets, cluster.processor_name(cpu))),
            None => node.sockets.map(|sockets| counted(sockets, "socket")),
        };
        Row::of_entry("nodes", key, node, &node.notes).with(json!({
            "role": has_roles.then_some(node.role),
            "system": node.system.as_ref().map(|key| cluster.system_name(key)),
            "networks": unless_empty(node.networks.iter().map(network_name)),
            "partitions": unless_empty(&node.partitions),
            "cpu": processors,
            "gpus": node.gpus.as_ref().map(|all| Vec::from_iter(all.iter().map(gpus))),
            "disks": node.disks.as_ref().map(|all| Vec::from_iter(all.iter().map(disks_in_words))),
        }))
    });
    rows.collect()
}

/// Only where it is the sum of the rows above it, which it is not if some nodes are hidden.
fn total(cluster: &PublicCluster) -> Option<Row> {
    let compute = || cluster.nodes.values().filter(|node| node.role == Role::Compute);
    let shown = spec::sum(compute().map(|node| node.count))?;
    let has_note = cluster.allow.iter().any(|allow| allow.at.starts_with("stated"));
    let name = if compute().count() == cluster.nodes.len() { "Total" } else { "All compute nodes" };
    let values = json!({ "name": name, "count": shown, "totals": cluster.totals });
    (cluster.totals.nodes == Some(shown) && (compute().count() > 1 || has_note))
        .then(|| Row::new("total", String::new(), values))
}

fn processors(cluster: &PublicCluster) -> Vec<Row> {
    let rows = cluster.cpus.iter().map(|(key, processor)| {
        let nodes = cluster.nodes.values().filter(|node| node.cpu.as_ref() == Some(key));
        Row::of_entry("cpus", key, processor, &processor.notes).with(json!({
            "model": cluster.processor_name(key),
            "nodes": unless_empty(nodes.map(|node| &node.name)),
            "caches": unless_empty(processor.caches.iter().map(cache_in_words)),
            "tlbs": unless_empty(processor.tlbs.iter().map(tlb_in_words)),
        }))
    });
    rows.collect()
}

fn cache_in_words(cache: &PublicCache) -> String {
    let sharing = cache.shared_by.map(|cores| match cores {
        1 => "per core".to_owned(),
        _ => format!("shared by {cores} cores"),
    });
    let details = [
        Some(joined([text(&cache.size), text(&sharing)], " ")),
        cache.ways.map(|ways| grouped(ways) + "-way"),
        cache.line_size.map(|size| format!("{size} lines")),
        cache.inclusive.map(|is| if is { "inclusive" } else { "not inclusive" }.to_owned()),
    ];
    joined([cache.name.clone(), joined(details.into_iter().flatten(), ", ")], ": ")
}

fn tlb_in_words(tlb: &PublicTlb) -> String {
    let sizes = unless_empty(tlb.page_sizes.iter().map(ToString::to_string));
    let details = [
        sizes.map(|sizes| list(&sizes, "or") + " pages"),
        tlb.entries.map(|entries| grouped(entries) + " entries"),
        tlb.size.map(|size| size.to_string()),
        tlb.ways.map(|ways| grouped(ways) + "-way"),
        tlb.line_size.map(|size| format!("{size} lines")),
    ];
    joined([tlb.name.clone(), joined(details.into_iter().flatten(), ", ")], ": ")
}

/// Such as `7 × 1g.10gb (10 GiB)`.
fn slices_in_words(slice: &PublicGpuSlice) -> String {
    with_detail(times(slice.count, &slice.kind), &text(&slice.memory))
}

fn gpus(cluster: &PublicCluster) -> Vec<Row> {
    let mut rows = Vec::new();
    for (key, node) in &cluster.nodes {
        for (index, gpu) in node.gpus.iter().flatten().enumerate() {
            rows.push(Row::new(key, format!("nodes.{key}.gpus.{index}"), gpu).with(json!({
                "model": gpu.name().unwrap_or("GPU"),
                "node": node.name,
                "aliases": unless_empty(&gpu.aliases),
                "slices": unless_empty(gpu.slices.iter().map(slices_in_words)),
                "total": gpu.count.and_then(|each| each.checked_mul(node.count?)),
            })));
        }
    }
    rows
}

fn features(cluster: &PublicCluster) -> Vec<Row> {
    let rows = cluster.features.iter().map(|(key, feature)| {
        Row::of_entry("features", key, feature, &Notes::new()).with(json!({
            "nodes": node_names(cluster, &feature.nodes),
            "excludes": unless_empty(&feature.excludes),
        }))
    });
    rows.collect()
}
