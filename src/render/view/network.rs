//! The tables of networks, their cells and their switches.

use serde_json::{Value, json};
use spec::published::{entries, items};

use super::cell::Style::{Code, Figure, Lines, Prose, Text};
use super::cell::{joined, text, times};
use super::columns::Column;
use super::hardware::{describe, names, unknown_if_empty, with_detail};
use super::table::{Kind, Row};
use super::words;

pub static NETWORKS: Kind = Kind {
    name: "network",
    title: "Networks",
    prefix: "network",
    rows: |cluster| Row::each(cluster, "networks", |_| {}),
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
    is_turned: true,
    ..Kind::PLAIN
};

pub static CELLS: Kind = Kind {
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
    ..Kind::PLAIN
};

pub static SWITCHES: Kind = Kind {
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
    ..Kind::PLAIN
};

/// `22 × 200 Gb/s`. Empty if unknown.
pub fn ports(ports: &Value) -> String {
    times(&ports["count"], &text(&ports["speed"]))
}

/// Each level of a cell's switches, highest first, with their number if it is known.
pub fn levels(cell: &Value) -> Vec<(String, Option<u64>)> {
    let mut levels: indexmap::IndexMap<String, Option<u64>> = indexmap::IndexMap::new();
    for group in items(&cell["switches"]) {
        let sum = levels.entry(text(&group["level"])).or_insert(Some(0));
        *sum = sum.and_then(|sum| sum.checked_add(group["count"].as_u64()?));
    }
    levels.sort_by(|a, _, b, _| (b.len(), b).cmp(&(a.len(), a)));
    levels.into_iter().collect()
}

/// The nodes of a cell by type, such as `180 Booster nodes`, or else their number.
pub fn cell_nodes(cluster: &Value, cell: &Value) -> Vec<String> {
    let of_type = |(key, count): (&String, &Value)| {
        let name = text(&names(cluster, "nodes", &json!(key)));
        let name = name.trim_end_matches(" nodes").trim_end_matches(" node");
        Some(words::count(count.as_u64()?, &format!("{name} node")))
    };
    let typed: Vec<String> = entries(&cell["nodes"]).filter_map(of_type).collect();
    let all = cell["node_count"].as_u64().map(|nodes| match nodes {
        0 => "no compute nodes".to_owned(),
        _ => words::count(nodes, "node"),
    });
    if typed.is_empty() { all.into_iter().collect() } else { typed }
}

/// A row for each cell type of each network.
pub fn all_cells(cluster: &Value, adapt: impl Fn(&mut Value)) -> Vec<Row> {
    let lists = entries(&cluster["networks"]).map(|(key, _)| format!("networks.{key}.cells"));
    lists.flat_map(|list| Row::each(cluster, &list, &adapt)).collect()
}

fn cells(cluster: &Value) -> Vec<Row> {
    all_cells(cluster, |entry| {
        entry["nodes"] = json!(cell_nodes(cluster, entry));
        entry["node_ports"] = json!(ports(&entry["node_ports"]));
        describe(&mut entry["racks"], |racks| {
            let nodes = json!(racks["nodes"].as_u64().map(|nodes| words::count(nodes, "node")));
            let switches =
                entries(&racks["switches"]).map(|(level, count)| json!(format!("{count} {level}")));
            let contents: Vec<Value> = [nodes].into_iter().chain(switches).collect();
            let model = racks["model"].as_str().unwrap_or("rack");
            with_detail(times(&racks["count"], model), &joined(&contents, ", "))
        });
        let switches = levels(entry).into_iter().map(|(level, count)| times(&json!(count), &level));
        entry["switches"] = switches.collect();
        ["nodes", "racks", "switches"].iter().for_each(|key| unknown_if_empty(&mut entry[key]));
    })
}

fn switches(cluster: &Value) -> Vec<Row> {
    let of_cell = |cell: Row| -> Vec<Row> {
        let row = |(index, group): (usize, &Value)| {
            let mut entry = group.clone();
            entry["cell"] = cell.entry["name"].clone();
            for key in ["ports", "up", "down"] {
                entry[key] = json!(ports(&entry[key]));
            }
            Row {
                name: cell.name.clone(),
                place: format!("{}.switches.{index}", cell.place),
                entry,
            }
        };
        items(&cell.entry["switches"]).iter().enumerate().map(row).collect()
    };
    all_cells(cluster, |_| {}).into_iter().flat_map(of_cell).collect()
}
