//! Networks: cells, racks, switch levels and ports.

use std::fmt;
use std::str::FromStr;

use base::units::{Bandwidth, Ratio};
use base::written_as_text;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::figure::sum;
use super::{Extra, Notes};

/// A network. One without cells, such as a fat tree, is a single cell.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Network {
    /// The name that readers see. By default, its key.
    pub name: Option<String>,
    pub description: Option<String>,
    /// Such as `InfiniBand HDR`.
    pub kind: Option<String>,
    /// Such as `Dragonfly+` or `fat tree`.
    pub topology: Option<String>,
    pub routing: Option<String>,
    /// The speed of a link.
    pub speed: Option<Bandwidth>,
    /// The name of its interface on a node, such as `ib0`.
    pub interface: Option<String>,
    /// How a node is named on this network, such as `NODE-ib`.
    pub host_names: Option<String>,
    /// How many links join each cell to each other cell, where all are joined to all.
    pub links_between_cells: Option<u64>,
    /// Cell types, also called groups or islands.
    pub cells: IndexMap<String, Cell>,
    /// Published figures. Each is recomputed.
    pub stated: NetworkTotals,
    /// Keeps the entry out of everything that is published.
    pub hidden: bool,
    pub notes: Notes,
    pub extra: Extra,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "NetworkStated")]
pub struct NetworkTotals {
    pub cells: Option<u64>,
    pub racks: Option<u64>,
    pub switches: Option<u64>,
    pub nodes: Option<u64>,
}

/// Cells that are built alike. Every figure but `count` is for one cell.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cell {
    /// The name that readers see. By default, its key.
    pub name: Option<String>,
    pub description: Option<String>,
    /// How many such cells there are.
    pub count: Option<u64>,
    /// The topology within the cell.
    pub topology: Option<String>,
    /// How many compute nodes of each node type a cell holds.
    pub nodes: Option<IndexMap<String, u64>>,
    /// The ports with which each node joins the lowest switches.
    pub node_ports: Option<Ports>,
    pub racks: Vec<Racks>,
    pub switches: Vec<Switches>,
    /// Keeps the entry out of everything that is published.
    pub hidden: bool,
    pub notes: Notes,
    pub extra: Extra,
}

/// Racks that are filled alike. Every figure but `count` is for one rack.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Racks {
    /// How many such racks a cell has.
    pub count: Option<u64>,
    pub model: Option<String>,
    pub description: Option<String>,
    pub nodes: Option<u64>,
    /// Switches by level, such as `{ L1 = 3, L2 = 3 }`. A level that is left out is unknown.
    pub switches: IndexMap<Level, u64>,
}

/// Switches that are wired alike. Every figure but `count` is for one switch.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Switches {
    pub level: Level,
    /// How many such switches a cell has.
    pub count: Option<u64>,
    pub model: Option<String>,
    pub description: Option<String>,
    /// The ports of the switch, used or not, at the speed that they have unsplit.
    pub ports: Option<Ports>,
    /// Ports in use towards the level above or, at the top, towards other cells.
    pub up: Option<Ports>,
    /// Ports in use towards the level below or, at the bottom, towards nodes.
    pub down: Option<Ports>,
    /// Published figures. Each is recomputed.
    #[serde(default)]
    pub stated: SwitchesStated,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SwitchesStated {
    /// The bandwidth down, to the bandwidth up.
    pub oversubscription: Option<Ratio>,
}

/// Ports of one speed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ports {
    pub count: u64,
    /// The speed of each.
    pub speed: Option<Bandwidth>,
}

/// A level of switches. Nodes are joined to level 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(pub u8);

written_as_text!(
    Level,
    "string",
    "a level of switches: \"L1\" (next to the nodes), \"L2\" and so on"
);

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.strip_prefix(['L', 'l']).unwrap_or(text).parse().ok().filter(|&n| n > 0);
        number.map(Self).ok_or_else(|| {
            format!("`{text}` is not a level; write \"L1\" for the switches next to the nodes, then \"L2\"")
        })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "L{}", self.0)
    }
}

impl Ports {
    /// Of all these ports together, in bits a second.
    pub fn bandwidth(self) -> Option<u128> {
        Some(u128::from(self.count) * u128::from(self.speed?.bits_per_second()))
    }
}

impl Switches {
    /// The bandwidth down and up.
    pub fn bandwidths(&self) -> Option<(u128, u128)> {
        Some((self.down?.bandwidth()?, self.up?.bandwidth().filter(|&up| up > 0)?))
    }

    pub fn oversubscription(&self) -> Option<Ratio> {
        self.bandwidths().map(|(down, up)| Ratio::of(down, up))
    }
}

impl Cell {
    /// The nodes of one cell, by their types or else by its racks.
    pub fn node_count(&self) -> Option<u64> {
        match &self.nodes {
            Some(nodes) => sum(nodes.values().copied().map(Some)),
            None => self.sum_over_racks(|racks| racks.nodes),
        }
    }

    pub fn rack_count(&self) -> Option<u64> {
        self.sum_over_racks(|_| Some(1))
    }

    /// The total in one cell of a figure that each rack has.
    pub fn sum_over_racks(&self, figure: impl Fn(&Racks) -> Option<u64>) -> Option<u64> {
        let parts = self.racks.iter().map(|racks| racks.count?.checked_mul(figure(racks)?));
        if self.racks.is_empty() { None } else { sum(parts) }
    }

    /// The levels that have switches, lowest first.
    pub fn levels(&self) -> Vec<Level> {
        let mut levels: Vec<Level> = self.switches.iter().map(|switches| switches.level).collect();
        levels.sort_unstable();
        levels.dedup();
        levels
    }

    /// The switches of one cell at `level`, or at all levels.
    pub fn switch_count(&self, level: Option<Level>) -> Option<u64> {
        let groups = self.switches.iter().filter(|group| level.is_none_or(|it| group.level == it));
        groups.map(|group| group.count).reduce(|a, b| sum([a, b]))?
    }
}

impl Network {
    /// The total in the network of a figure that each cell has.
    pub fn sum_over_cells(&self, figure: impl Fn(&Cell) -> Option<u64>) -> Option<u64> {
        let parts = self.cells.values().map(|cell| cell.count?.checked_mul(figure(cell)?));
        if self.cells.is_empty() { None } else { sum(parts) }
    }
}
