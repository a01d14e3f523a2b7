//! The tables of networks, their cells and their switches.

use base::units::counted;
use serde_json::json;
use spec::Ports;
use spec::published::{PublicCell, PublicCluster, PublicRacks};

use super::cell::Style::{Code, Figure, Lines, Prose, Text};
use super::columns::Column;
use super::row::{Row, unless_empty};
use super::table::TableKind;
use super::words::{joined, text, times, with_detail};

pub static NETWORKS: TableKind = TableKind {
    name: "network",
    title: "Networks",
    prefix: "network",
    rows: networks,
    columns: &[
        Column::new("name", "Network", Text),
        Column::new("kind", "Technology", Text),
        Column::new("topology", "Topology", Text),
        Column::new("routing", "Routing", Text),
        Column::new("speed", "Link speed", Figure),
        Column::new("interface", "Interface", Code),
        Column::new("host_names", "Host names", Code),
        Column::new("totals.cells", "Cells", Figure).about(&["stated.cells"]),
        Column::new("links_between_cells", "Links between two cells", Figure),
        Column::new("totals.racks", "Racks", Figure).about(&["racks"]),
        Column::new("totals.switches", "Switches", Figure).about(&["switches"]),
        Column::new("totals.nodes", "Nodes", Figure).about(&["nodes"]),
        Column::new("description", "Description", Prose),
    ],
    is_transposed: true,
    ..TableKind::PLAIN
};

pub static CELLS: TableKind = TableKind {
    name: "cells",
    title: "Network cells",
    prefix: "cell",
    rows: cells,
    columns: &[
        Column::new("name", "Cell type", Text),
        Column::new("count", "Cells", Figure),
        Column::new("nodes", "Nodes per cell", Lines),
        Column::new("node_ports", "Ports per node", Lines),
        Column::new("racks", "Racks per cell", Lines),
        Column::new("switches", "Switches per cell", Lines),
        Column::new("topology", "Topology", Text),
        Column::new("description", "Description", Prose),
    ],
    ..TableKind::PLAIN
};

pub static SWITCHES: TableKind = TableKind {
    name: "switches",
    title: "Switches in each cell",
    prefix: "switches",
    rows: switches,
    columns: &[
        Column::new("cell", "Cell type", Text),
        Column::new("level", "Level", Text),
        Column::new("count", "Switches", Figure),
        Column::new("model", "Model", Text),
        Column::new("ports", "Ports", Lines),
        Column::new("up", "Ports up", Lines),
        Column::new("down", "Ports down", Lines),
        Column::new("oversubscription", "Oversubscription", Figure),
        Column::new("description", "Description", Prose),
    ],
    ..TableKind::PLAIN
};

/// `22 × 200 Gb/s`. Empty if unknown.
pub fn ports_in_words(ports: Option<Ports>) -> String {
    ports.map(|ports| times(Some(ports.count), &text(&ports.speed))).unwrap_or_default()
}

/// The switches of each level of a cell, highest first, such as `18 × L2`.
pub fn levels_in_words(cell: &PublicCell) -> Vec<String> {
    cell.levels.iter().map(|(level, switches)| times(*switches, &level.to_string())).collect()
}

/// The nodes of a cell by type, such as `180 Booster nodes`, or else their number.
pub fn nodes_in_words(cluster: &PublicCluster, cell: &PublicCell) -> Vec<String> {
    let typed = cell.nodes.iter().flatten().map(|(key, &nodes)| {
        let name = cluster.node_name(key).trim_end_matches(" nodes").trim_end_matches(" node");
        counted(nodes, &format!("{name} node"))
    });
    let all = cell.node_count.map(|nodes| match nodes {
        0 => "no compute nodes".to_owned(),
        _ => counted(nodes, "node"),
    });
    unless_empty(typed).unwrap_or_else(|| all.into_iter().collect())
}

/// A cell type of any network.
pub struct CellEntry<'a> {
    /// The dotted key of the table that holds it.
    pub table: String,
    pub key: &'a str,
    pub cell: &'a PublicCell,
}

pub fn all_cells(cluster: &PublicCluster) -> impl Iterator<Item = CellEntry<'_>> {
    cluster.networks.iter().flat_map(|(name, network)| {
        let table = format!("networks.{name}.cells");
        network.cells.iter().map(move |(key, cell)| CellEntry { table: table.clone(), key, cell })
    })
}

fn networks(cluster: &PublicCluster) -> Vec<Row> {
    let all = cluster.networks.iter();
    all.map(|(key, network)| Row::of_entry("networks", key, network, &network.notes)).collect()
}

fn cells(cluster: &PublicCluster) -> Vec<Row> {
    let rows = all_cells(cluster).map(|CellEntry { table, key, cell }| {
        Row::of_entry(&table, key, cell, &cell.notes).with(json!({
            "nodes": unless_empty(nodes_in_words(cluster, cell)),
            "node_ports": ports_in_words(cell.node_ports),
            "racks": unless_empty(cell.racks.iter().map(racks_in_words)),
            "switches": unless_empty(levels_in_words(cell)),
        }))
    });
    rows.collect()
}

fn racks_in_words(racks: &PublicRacks) -> String {
    let nodes = racks.nodes.map(|nodes| counted(nodes, "node"));
    let switches = racks.switches.iter().map(|(level, switches)| format!("{switches} {level}"));
    let contents = joined(nodes.into_iter().chain(switches), ", ");
    with_detail(times(racks.count, racks.model.as_deref().unwrap_or("rack")), &contents)
}

fn switches(cluster: &PublicCluster) -> Vec<Row> {
    let mut rows = Vec::new();
    for CellEntry { table, key, cell } in all_cells(cluster) {
        for (index, group) in cell.switches.iter().enumerate() {
            let [ports, up, down] = [group.ports, group.up, group.down].map(ports_in_words);
            let words = json!({ "cell": cell.name, "ports": ports, "up": up, "down": down });
            rows.push(Row::new(key, format!("{table}.{key}.switches.{index}"), group).with(words));
        }
    }
    rows
}
