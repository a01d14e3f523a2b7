//! Figures that follow from a spec, added beside those that it gives.

use base::hostlist::HostList;
use base::units::Limit;
use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::entries;
use crate::{Cluster, Feature, Network, NodeType, Partition, Totals};

type NodeFigure<'a> = &'a dyn Fn(&NodeType) -> Value;

pub fn add(cluster: &Cluster, value: &mut Value) {
    set_totals(value, cluster.totals());
    for key in cluster.systems.keys() {
        let totals = cluster.totals_where(|node| node.system.as_ref() == Some(key));
        set_totals(&mut value["systems"][key], totals);
    }
    for (key, node) in &cluster.nodes {
        add_to_node(cluster, node, &mut value["nodes"][key]);
    }
    for (key, partition) in &cluster.partitions {
        add_to_partition(cluster, partition, &mut value["partitions"][key]);
    }
    for (key, network) in &cluster.networks {
        add_to_network(network, &mut value["networks"][key]);
    }
    for list in ["systems", "nodes", "filesystems", "networks"] {
        name_by_key(&mut value[list]);
    }
    add_uses(cluster, value);
}

/// A published total stands in for one that cannot be computed.
fn set_totals(entry: &mut Value, computed: Totals) {
    let mut totals = json!(computed);
    for (key, total) in totals.as_object_mut().into_iter().flatten() {
        fill(total, entry["stated"][key].clone());
    }
    fill(&mut totals["nodes"], entry["stated"]["count"].clone());
    entry["totals"] = totals;
}

fn fill(place: &mut Value, value: Value) {
    if place.is_null() {
        *place = value;
    }
}

fn name_by_key(list: &mut Value) {
    for (key, entry) in list.as_object_mut().into_iter().flatten() {
        fill(&mut entry["name"], json!(key));
    }
}

fn add_to_node(cluster: &Cluster, node: &NodeType, entry: &mut Value) {
    set_totals(entry, node.totals(cluster));
    entry["count"] = entry["totals"]["nodes"].clone();
    entry["cores_per_socket"] = json!(node.socket_cores(cluster));
    entry["cpus_per_node"] = json!(node.cpus(cluster));
    entry["gpus"] = json!(node.gpu_list(cluster));
    entry["partitions"] = json!([]);
    for (key, figure) in [
        ("cores_per_node", node.cores(cluster)),
        ("threads_per_node", node.threads(cluster)),
        ("gpus_per_node", node.gpu_count(cluster)),
    ] {
        entry[key] = figure.map_or_else(|| entry["stated"][key].clone(), Value::from);
    }
}

fn add_to_partition(cluster: &Cluster, partition: &Partition, entry: &mut Value) {
    let members = cluster.members(partition);
    set_totals(entry, cluster.partition_totals(partition));
    entry["node_count"] = entry["totals"]["nodes"].clone();
    let types: Vec<&str> = members.shares.iter().map(|share| share.name).collect();
    entry["node_types"] = json!(Some(&types).filter(|types| !types.is_empty()));
    let shares = if members.complete { members.shares.as_slice() } else { &[] };
    let figures: [(&str, NodeFigure<'_>); 3] = [
        ("cores_per_node", &|node| json!(node.cores(cluster))),
        ("memory_per_node", &|node| json!(node.job_memory())),
        ("gpus_per_node", &|node| json!(node.gpu_count(cluster))),
    ];
    for (key, figure) in figures {
        entry[key] = alike(shares.iter().map(|share| figure(share.node)));
        let stated = entry["stated"][key].clone();
        fill(&mut entry[key], stated);
    }
    entry["limits"] = limits(cluster, partition, entry);
}

/// The figure that all have, else a list of the different ones. Null if any is unknown.
fn alike(figures: impl Iterator<Item = Value>) -> Value {
    let mut different: IndexMap<String, Value> = figures.map(|f| (f.to_string(), f)).collect();
    match different.len() {
        _ if different.contains_key("null") => Value::Null,
        0 | 1 => different.pop().map_or(Value::Null, |(_, figure)| figure),
        _ => different.into_values().collect(),
    }
}

/// The limits that hold for every job in a partition: its own, its QoS's and the scheduler's.
fn limits(cluster: &Cluster, partition: &Partition, entry: &Value) -> Value {
    let is_limit = |key: &str| key.starts_with("min_") || key.starts_with("max_");
    let own = entries(entry).filter(|(key, _)| is_limit(key));
    let mut limits: Value = own.map(|(k, v)| (k.clone(), v.clone())).collect::<Map<_, _>>().into();
    let memory = [
        partition.max_memory_per_cpu,
        partition.max_memory_per_core,
        partition.max_memory_per_node,
    ];
    if memory.iter().all(Option::is_none) {
        limits["max_memory_per_core"] = json!(cluster.scheduler.max_memory_per_core);
        limits["max_memory_per_cpu"] = json!(cluster.scheduler.max_memory_per_cpu);
        limits["max_memory_per_node"] = json!(cluster.scheduler.max_memory_per_node);
    }
    let qos = partition.qos.as_ref().and_then(|name| cluster.qos_named(name));
    let own: IndexMap<_, _> = partition.figures().into_iter().collect();
    for (key, limit) in
        qos.iter().filter(|(_, qos)| !qos.relative).flat_map(|(_, qos)| qos.figures())
    {
        let is_tighter = match (own.get(&key), limit) {
            (Some(Limit::Exactly(own)), Limit::Exactly(other)) => {
                if key.starts_with("min_") {
                    other > *own
                } else {
                    other < *own
                }
            }
            (None | Some(Limit::Unlimited), limit) => limit != Limit::Unlimited,
            _ => false,
        };
        match key.split_once('.') {
            _ if !is_tighter => {}
            Some((key, resource)) => limits[key][resource] = json!(limit),
            None => limits[&key] = json!(limit),
        }
    }
    limits
}

fn add_to_network(network: &Network, entry: &mut Value) {
    let switches = |cell: &crate::Cell| {
        let counts = cell.switches.iter().map(|switches| switches.count);
        counts.reduce(|a, b| a?.checked_add(b?)).flatten()
    };
    for (key, total) in [
        ("cells", network.cell_count()),
        ("racks", network.sum_over_cells(|cell| cell.rack_count())),
        ("switches", network.sum_over_cells(switches)),
        ("nodes", network.sum_over_cells(|cell| cell.node_count())),
    ] {
        entry["totals"][key] = total.map_or_else(|| entry["stated"][key].clone(), Value::from);
    }
    name_by_key(&mut entry["cells"]);
    for (key, cell) in &network.cells {
        let entry = &mut entry["cells"][key];
        entry["node_count"] = json!(cell.node_count());
        entry["rack_count"] = json!(cell.rack_count());
        entry["switch_count"] = json!(switches(cell));
        for (index, group) in cell.switches.iter().enumerate() {
            let ratio = group.stated.oversubscription.or_else(|| group.oversubscription());
            entry["switches"][index]["oversubscription"] = json!(ratio);
        }
    }
}

/// Lists each feature, described or not, with where it is found, and each node type's partitions.
fn add_uses(cluster: &Cluster, value: &mut Value) {
    type Names<'a> = indexmap::IndexSet<&'a str>;
    let mut features: IndexMap<&str, (Names<'_>, Names<'_>)> =
        cluster.features.keys().map(|name| (name.as_str(), Default::default())).collect();
    for (key, node) in cluster.nodes.iter().filter(|(_, node)| !node.hidden) {
        for feature in node.features.iter().flatten().chain(node.host_features.keys()) {
            features.entry(feature).or_default().0.insert(key);
        }
    }
    for (key, partition) in cluster.partitions.iter().filter(|(_, partition)| !partition.hidden) {
        let shares = cluster.members(partition).shares;
        let of_nodes = shares.iter().filter(|share| !share.node.hidden).map(|s| &s.node.features);
        let of_hosts = shares.iter().filter(|share| !share.node.hidden).flat_map(|share| {
            let has = |some: &HostList| share.hosts.as_ref().is_some_and(|own| own.meets(some));
            share.node.host_features.iter().filter(move |(_, some)| has(some)).map(|(name, _)| name)
        });
        for feature in of_nodes.chain([&partition.features]).flatten().flatten().chain(of_hosts) {
            features.entry(feature).or_default().1.insert(key);
        }
        for share in &shares {
            if let Some(partitions) = value["nodes"][share.name]["partitions"].as_array_mut() {
                partitions.push(json!(key));
            }
        }
    }
    for (name, (nodes, partitions)) in features {
        let entry = &mut value["features"][name];
        fill(entry, json!(Feature::default()));
        entry["nodes"] = json!(Some(nodes).filter(|names| !names.is_empty()));
        entry["partitions"] = json!(Some(partitions).filter(|names| !names.is_empty()));
    }
}
