//! The arithmetic of cells, racks, switches and ports.

use base::diagnostic::Rule;
use base::units::{Bandwidth, Ratio, counted, grouped};
use indexmap::IndexMap;

use super::example;
use super::report::{RelatedLabel, Report, SHOWN, label};
use super::stated::WRONG_TOTAL;
use crate::{Cell, Level, List, Network, Ports, Racks, Role, Switches, sum};

pub static RACK_MISMATCH: Rule = Rule {
    summary: "The racks of a cell hold another number of nodes or switches than the cell has.",
    explanation: "Racks times what each holds is compared with the cell's nodes, and with its \
                  switches level by level. A level that some rack leaves out is not compared.",
    failing: example!(
        "[networks.fabric.cells.cpu]",
        "racks = [{ count = 8, switches = { L1 = 2 } }]",
        r#"switches = [{ level = "L1", count = 18 }]"#,
    ),
    passing: example!(
        "[networks.fabric.cells.cpu]",
        "racks = [{ count = 8, switches = { L1 = 2 } }]",
        r#"switches = [{ level = "L1", count = 16 }]"#,
    ),
    ..Rule::error("rack-mismatch")
};

pub static PORT_MISMATCH: Rule = Rule {
    summary: "The two ends of a network's cables do not add up, or a switch has too few ports.",
    explanation: "`up` and `down` count ports in use. They are compared between nodes and the \
                  lowest switches, between levels, and between cells. Where the two ends have \
                  different speeds, as with split cables, their bandwidth is compared.",
    failing: example!(
        "[networks.fabric.cells.cpu]",
        "racks = [{ count = 2, nodes = 32 }]",
        "node_ports.count = 1",
        r#"switches = [{ level = "L1", count = 2, down.count = 40 }]"#,
    ),
    passing: example!(
        "[networks.fabric.cells.cpu]",
        "racks = [{ count = 2, nodes = 32 }]",
        "node_ports.count = 1",
        r#"switches = [{ level = "L1", count = 2, down.count = 32 }]"#,
    ),
    ..Rule::error("port-mismatch")
};

pub static WRONG_OVERSUBSCRIPTION: Rule = Rule {
    summary: "A switch's stated oversubscription differs from the one that its ports give.",
    explanation: "It is the bandwidth down, to the bandwidth up. It agrees if rounding or \
                  truncating gives the printed figure.",
    failing: example!(
        "[[networks.fabric.cells.cpu.switches]]",
        r#"level = "L1""#,
        r#"down = { count = 40, speed = "100 Gb/s" }"#,
        r#"up = { count = 18, speed = "200 Gb/s" }"#,
        r#"stated.oversubscription = "2.22:1""#,
    ),
    passing: example!(
        "[[networks.fabric.cells.cpu.switches]]",
        r#"level = "L1""#,
        r#"down = { count = 40, speed = "100 Gb/s" }"#,
        r#"up = { count = 18, speed = "200 Gb/s" }"#,
        r#"stated.oversubscription = "1.11:1""#,
    ),
    ..Rule::error("wrong-oversubscription")
};

pub fn check(report: &mut Report<'_>) {
    for (name, network) in &report.cluster.networks {
        let at = format!("networks.{name}");
        let all_cells = !report.cluster.partial.contains(&List::Cells);
        stated(report, &at, network, all_cells);
        nodes_in_cells(report, &at, network, all_cells);
        let cells = if all_cells { network.sum_over_cells(|_| Some(1)) } else { None };
        let others = cells.and_then(|cells| cells.checked_sub(1));
        for (cell_name, cell) in &network.cells {
            let cell = CellType { key: format!("{at}.cells.{cell_name}"), name: cell_name, cell };
            racks(report, &cell);
            cables(report, &cell);
            if let Some((links, others)) = network.links_between_cells.zip(others) {
                links_to_other_cells(report, &at, &cell, links, others);
            }
            for (index, switches) in cell.cell.switches.iter().enumerate() {
                one_switch(report, &format!("{}.switches.{index}", cell.key), switches);
            }
        }
    }
}

/// A cell type and where it is.
struct CellType<'a> {
    key: String,
    name: &'a str,
    cell: &'a Cell,
}

impl CellType<'_> {
    fn switches(&self, level: Level) -> impl Iterator<Item = (String, &Switches)> {
        let all = self.cell.switches.iter().enumerate().filter(move |(_, s)| s.level == level);
        all.map(|(index, switches)| (format!("{}.switches.{index}", self.key), switches))
    }

    /// The ports on one side, `up` or `down`, of the switches of a level.
    fn side(&self, level: Level, side: &str) -> Option<CableEnd> {
        let groups = self.switches(level).map(|(key, switches)| {
            let ports = if side == "up" { switches.up } else { switches.down };
            let key = format!("{key}.{side}");
            Some(PortGroup { key, devices: switches.count?, noun: "switch", ports: ports? })
        });
        Some(CableEnd(groups.collect::<Option<_>>()?))
    }
}

/// So many nodes or switches that have the same ports.
struct PortGroup {
    /// The key that gives the ports.
    key: String,
    devices: u64,
    /// What the devices are: "node" or "switch".
    noun: &'static str,
    ports: Ports,
}

/// All the ports at one end of some cables.
struct CableEnd(Vec<PortGroup>);

impl CableEnd {
    fn ports(&self) -> Option<u64> {
        sum(self.0.iter().map(|group| group.devices.checked_mul(group.ports.count)))
    }

    fn bandwidth(&self) -> Option<u64> {
        sum(self.0.iter().map(|PortGroup { devices, ports, .. }| {
            devices.checked_mul(ports.count)?.checked_mul(ports.speed?.bits_per_second())
        }))
    }

    fn places(&self) -> impl Iterator<Item = RelatedLabel> {
        self.0.iter().map(|PortGroup { key, devices, noun, ports }| {
            let (devices, ports) = (counted(*devices, noun), counted(ports.count, "port"));
            label(key, format!("{devices} with {ports} each"))
        })
    }
}

fn stated(report: &mut Report<'_>, at: &str, network: &Network, all_cells: bool) {
    type InOne = fn(&Cell) -> Option<u64>;
    let figures: [(&str, Option<u64>, InOne); 4] = [
        ("cells", network.stated.cells, |_| Some(1)),
        ("racks", network.stated.racks, Cell::rack_count),
        ("switches", network.stated.switches, |cell| cell.switch_count(None)),
        ("nodes", network.stated.nodes, Cell::node_count),
    ];
    for (key, stated, in_one) in figures {
        let computed = if all_cells { network.sum_over_cells(in_one) } else { None };
        if let Some((stated, computed)) = report.both(
            &format!("{at}.stated.{key}"),
            stated,
            computed,
            "this figure of every cell",
        ) && stated != computed
        {
            let (stated, computed) = (grouped(stated), grouped(computed));
            let message = format!(
                "the network is said to have {stated} {key}, but they add up to {computed}"
            );
            report
                .add(&WRONG_TOTAL, &format!("{at}.stated.{key}"), message)
                .related_all(cell_parts(at, network, in_one))
                .help("correct the stated figure, or the cells");
        }
    }
}

/// What each cell type adds to a total.
fn cell_parts(
    at: &str,
    network: &Network,
    in_one: impl Fn(&Cell) -> Option<u64>,
) -> Vec<RelatedLabel> {
    let parts = network.cells.iter().filter_map(|(name, cell)| {
        let cells = counted(cell.count?, "cell");
        let text = match in_one(cell).filter(|&each| each > 0)? {
            1 => cells,
            each => format!("{cells} with {} each", grouped(each)),
        };
        Some(label(format!("{at}.cells.{name}.count"), text))
    });
    parts.take(SHOWN).collect()
}

/// The nodes of each type in all cells, against the count of that type.
fn nodes_in_cells(report: &mut Report<'_>, at: &str, network: &Network, all_cells: bool) {
    let all_known = all_cells && network.cells.values().all(|cell| cell.nodes.is_some());
    let mut totals: IndexMap<&String, Option<u64>> = IndexMap::new();
    for cell in network.cells.values() {
        for (name, &each) in cell.nodes.iter().flatten() {
            let total = totals.entry(name).or_insert(Some(0));
            *total = sum([*total, cell.count.and_then(|cells| cells.checked_mul(each))]);
        }
    }
    for (name, total) in totals {
        let Some(node) = report.cluster.nodes.get(name) else { continue };
        let exact = all_known && node.role == Role::Compute;
        let total = total.filter(|&total| exact || Some(total) > node.node_count());
        if let Some((count, total)) = report.both(
            &report.count_key(name),
            node.node_count(),
            total,
            "how many such nodes every cell holds",
        ) && count != total
        {
            let (count, total) = (counted(count, "node"), grouped(total));
            let message = format!("node type `{name}` has {count}, but the cells hold {total}");
            let parts = cell_parts(at, network, |cell| cell.nodes.as_ref()?.get(name).copied());
            let key = report.count_key(name);
            report
                .add(&WRONG_TOTAL, &key, message)
                .related_all(parts)
                .help("correct the count, or the cells");
        }
    }
}

fn racks(report: &mut Report<'_>, cell_type: &CellType<'_>) {
    let CellType { key, name, cell } = cell_type;
    if cell.racks.is_empty() {
        return;
    }
    let mut compare = |own, noun: &str, places: Vec<_>, in_one: &dyn Fn(&Racks) -> Option<u64>| {
        if let Some((own, held)) = report.both(
            &format!("{key}.racks"),
            own,
            cell.sum_over_racks(in_one),
            "what each rack holds",
        ) && own != held
        {
            let term = |racks: &Racks| Some(format!("{} × {}", racks.count?, in_one(racks)?));
            let terms = Vec::from_iter(cell.racks.iter().take(SHOWN).filter_map(term)).join(" + ");
            let (own, held) = (counted(own, noun), grouped(held));
            let message = format!("a `{name}` cell has {own}, but its racks hold {terms} = {held}");
            report
                .add(&RACK_MISMATCH, &format!("{key}.racks"), message)
                .related_all(places)
                .help("correct the racks, or the cell");
        }
    };
    let nodes = cell.nodes.as_ref().and(cell.node_count());
    let by_type = label(format!("{key}.nodes"), "the nodes of the cell");
    compare(nodes, "node", vec![by_type], &|racks| racks.nodes);
    for level in cell.levels() {
        let noun = format!("{level} switch");
        let groups = cell_type
            .switches(level)
            .filter_map(|(key, s)| Some(label(format!("{key}.count"), counted(s.count?, &noun))));
        let in_one = |racks: &Racks| racks.switches.get(&level).copied();
        compare(cell.switch_count(Some(level)), &noun, groups.collect(), &in_one);
    }
}

fn cables(report: &mut Report<'_>, cell: &CellType<'_>) {
    let levels = cell.cell.levels();
    if let (Some(Level(1)), Some(ports)) = (levels.first(), cell.cell.node_ports) {
        let key = format!("{}.node_ports", cell.key);
        let end = |devices| CableEnd(vec![PortGroup { key, devices, noun: "node", ports }]);
        ends(report, cell, "nodes", cell.cell.node_count().map(end), Level(1));
    }
    for pair in levels.windows(2).filter(|pair| pair[1].0 - pair[0].0 == 1) {
        ends(report, cell, &format!("{} switches", pair[0]), cell.side(pair[0], "up"), pair[1]);
    }
}

/// Compares the ports up of some `devices` with the ports down of the level above them.
fn ends(
    report: &mut Report<'_>,
    cell: &CellType<'_>,
    devices: &str,
    up: Option<CableEnd>,
    to: Level,
) {
    let Some((below, above)) = report.both(
        &cell.key,
        up,
        cell.side(to, "down"),
        "the ports down of each level of switches",
    ) else {
        return;
    };
    let Some(ports) = below.ports().zip(above.ports()) else { return };
    let speeds: Vec<_> =
        below.0.iter().chain(&above.0).filter_map(|group| group.ports.speed).collect();
    let bandwidths = below.bandwidth().zip(above.bandwidth());
    // Equal counts are enough: a link runs at the speed of its slower end.
    if ports.0 == ports.1 || bandwidths.is_some_and(|(below, above)| below == above) {
        return;
    }
    let speeds_differ = speeds.windows(2).any(|pair| pair[0] != pair[1]);
    let shown = |bits| Bandwidth::from_bits_per_second(bits).to_string();
    let (up, down) = match bandwidths {
        Some((up, down)) if speeds_differ => (shown(up), shown(down)),
        _ => (counted(ports.0, "port"), grouped(ports.1)),
    };
    let message = format!(
        "the {devices} of a `{}` cell have {up} up, but its {to} switches have {down} down",
        cell.name
    );
    let Some(PortGroup { key, .. }) = below.0.first() else { return };
    report
        .add(&PORT_MISMATCH, key, message)
        .related_all(above.places().chain(below.places().skip(1)))
        .help("count only the ports that are in use");
}

fn links_to_other_cells(
    report: &mut Report<'_>,
    at: &str,
    cell_type: &CellType<'_>,
    links: u64,
    others: u64,
) {
    let Some(&top) = cell_type.cell.levels().last() else { return };
    let Some(end) = cell_type.side(top, "up") else { return };
    if let Some((ports, needed)) = report.both(
        &format!("{at}.links_between_cells"),
        end.ports(),
        links.checked_mul(others),
        "numbers of links and cells that can be multiplied",
    ) && ports != needed
    {
        let message = format!(
            "a `{}` cell has {} to other cells, but {} to each of {} need {}",
            cell_type.name,
            counted(ports, "port"),
            counted(links, "link"),
            counted(others, "other cell"),
            grouped(needed)
        );
        report
            .add(&PORT_MISMATCH, &end.0[0].key, message)
            .related(&format!("{at}.links_between_cells"), "the links between two cells")
            .help("correct the ports, the links or the number of cells");
    }
}

fn one_switch(report: &mut Report<'_>, at: &str, switches: &Switches) {
    if let Some((stated, (down, up))) = report.both(
        &format!("{at}.stated.oversubscription"),
        switches.stated.oversubscription,
        switches.bandwidths(),
        "the number and speed of the ports down and up",
    ) && !stated.agrees_with(down, up)
    {
        let message = format!(
            "the oversubscription is said to be {stated}, but the ports give {}",
            Ratio::of(down, up)
        );
        report
            .add(&WRONG_OVERSUBSCRIPTION, &format!("{at}.stated.oversubscription"), message)
            .related(&format!("{at}.down"), "the ports down")
            .related(&format!("{at}.up"), "the ports up")
            .help("state the bandwidth down divided by the bandwidth up, or correct the ports");
    }
    // Slower ports may be split from one, so it is the bandwidth that must fit.
    let used = switches.bandwidths().map(|(down, up)| down.saturating_add(up));
    if let Some((capacity, used)) = report.both(
        &format!("{at}.ports"),
        switches.ports.and_then(Ports::bandwidth),
        used,
        "the number and speed of the ports down and up",
    ) && used > capacity
    {
        let [used, capacity] = [used, capacity]
            .map(|bits| Bandwidth::from_bits_per_second(bits.try_into().unwrap_or(u64::MAX)));
        let message = format!("the ports of this switch carry {capacity}, but {used} are in use");
        report
            .add(&PORT_MISMATCH, &format!("{at}.ports"), message)
            .related(&format!("{at}.down"), "in use down")
            .related(&format!("{at}.up"), "in use up")
            .help("correct the ports of the switch, or those in use");
    }
}
