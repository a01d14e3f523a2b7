//! Published networks.

use base::units::{Bandwidth, Ratio};
use indexmap::IndexMap;

use super::secrets::Secrets;
use crate::EntryKind::NodeType;
use crate::network::SwitchesStated;
use crate::{Cell, Extra, Level, Network, NetworkTotals, Notes, Ports, Racks, Switches};

public! {
    pub struct PublicNetwork(network: &Network, key: &str, secrets: &Secrets<'_>) {
        name: String = secrets.name(&network.name, key),
        description: Option<String> = secrets.text(&network.description),
        kind: Option<String>,
        topology: Option<String>,
        routing: Option<String>,
        speed: Option<Bandwidth>,
        interface: Option<String>,
        host_names: Option<String> = secrets.text(&network.host_names),
        links_between_cells: Option<u64>,
        cells: IndexMap<String, PublicCell> = network.cells.iter().filter(|(_, cell)| !cell.hidden)
            .map(|(key, cell)| (key.clone(), PublicCell::of(cell, key, secrets))).collect(),
        stated: NetworkTotals,
        notes: Notes = secrets.notes(&network.notes),
        extra: Extra = secrets.extra(&network.extra),
        totals: NetworkTotals = NetworkTotals {
            cells: network.sum_over_cells(|_| Some(1)).or(network.stated.cells),
            racks: network.sum_over_cells(Cell::rack_count).or(network.stated.racks),
            switches: network.sum_over_cells(|cell| cell.switch_count(None)).or(network.stated.switches),
            nodes: network.sum_over_cells(Cell::node_count).or(network.stated.nodes),
        },
    }

    pub struct PublicCell(cell: &Cell, key: &str, secrets: &Secrets<'_>) {
        name: String = secrets.name(&cell.name, key),
        description: Option<String> = secrets.text(&cell.description),
        count: Option<u64>,
        topology: Option<String>,
        nodes: Option<IndexMap<String, u64>> =
            cell.nodes.as_ref().map(|nodes| secrets.entries(NodeType, nodes, |_, &count| count)),
        node_ports: Option<Ports>,
        racks: Vec<PublicRacks> = cell.racks.iter().map(|racks| PublicRacks::of(racks, secrets)).collect(),
        switches: Vec<PublicSwitches> =
            cell.switches.iter().map(|switches| PublicSwitches::of(switches, secrets)).collect(),
        notes: Notes = secrets.notes(&cell.notes),
        extra: Extra = secrets.extra(&cell.extra),
        node_count: Option<u64> = cell.node_count(),
        rack_count: Option<u64> = cell.rack_count(),
        switch_count: Option<u64> = cell.switch_count(None),
        /// Each level, highest first, with the number of its switches.
        #[serde(skip)]
        levels: Vec<(Level, Option<u64>)> =
            cell.levels().into_iter().rev().map(|level| (level, cell.switch_count(Some(level)))).collect(),
    }

    pub struct PublicRacks(racks: &Racks, secrets: &Secrets<'_>) {
        count: Option<u64>,
        model: Option<String>,
        description: Option<String> = secrets.text(&racks.description),
        nodes: Option<u64>,
        switches: IndexMap<Level, u64>,
    }

    pub struct PublicSwitches(switches: &Switches, secrets: &Secrets<'_>) {
        level: Level,
        count: Option<u64>,
        model: Option<String>,
        description: Option<String> = secrets.text(&switches.description),
        ports: Option<Ports>,
        up: Option<Ports>,
        down: Option<Ports>,
        stated: SwitchesStated,
        oversubscription: Option<Ratio> =
            switches.stated.oversubscription.or_else(|| switches.oversubscription()),
    }
}
