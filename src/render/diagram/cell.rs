//! One cell of a network: its levels of switches, down to its nodes.

use base::units::counted;
use spec::Ports;
use spec::published::{PublicCell, PublicCluster, PublicSwitches};

use super::canvas::{Area, Canvas, LINE, Picture, WIDTH};
use crate::render::view::network::{nodes_in_words, ports_in_words};
use crate::render::view::words::{joined, text, times};

/// The figures stand to the left of this, the switches to the right.
const LEFT: f64 = 220.0;
const SPAN: f64 = WIDTH - LEFT - 12.0;
const SWITCH: f64 = 22.0;
const MIN_DROP: f64 = 84.0;

/// Beyond this, one bar stands for all switches of a level.
const MAX_SWITCHES: u64 = 36;

/// The switches of one level.
struct Tier<'a> {
    groups: Vec<&'a PublicSwitches>,
    count: Option<u64>,
    /// The middle of each switch. Empty if they are not drawn one by one.
    places: Vec<f64>,
    y: f64,
}

pub fn draw(cluster: &PublicCluster, cell: &PublicCell) -> Option<Picture> {
    let mut picture = Picture::new(format!("The switch levels of one {} cell", cell.name));
    let (mut links, mut tiers, mut y) = (Canvas::default(), Vec::<Tier<'_>>::new(), 12.0);
    for &(level, switches) in &cell.levels {
        let groups = Vec::from_iter(cell.switches.iter().filter(|group| group.level == level));
        let level = level.to_string();
        let leads_out = tiers.is_empty() && groups.iter().any(|group| group.up.is_some());
        if leads_out {
            picture.canvas.labelled("plain", Area::new(LEFT, y, SPAN, 26.0), &["Other cells"]);
            y += 60.0;
        }
        let mut tier = Tier { groups, count: switches, places: Vec::new(), y };
        tier.draw(&mut picture.canvas, &level, tiers.len());
        match tiers.last() {
            Some(upper) => upper.join(&tier, &mut links),
            None if leads_out => tier.stems(&mut links, y - 34.0, y),
            None => {}
        }
        y = tier.describe(&mut picture, &level).max(y + MIN_DROP);
        tiers.push(tier);
    }
    let lowest = tiers.last()?;
    lowest.stems(&mut links, lowest.y + SWITCH, y);
    draw_nodes(&mut picture, cluster, cell, y);
    links.overlay(picture.canvas);
    Some(Picture { canvas: links, ..picture })
}

impl Tier<'_> {
    fn draw(&mut self, canvas: &mut Canvas, level: &str, depth: usize) {
        let (row, colour) = (Area::new(LEFT, self.y, SPAN, SWITCH), format!("c{}", depth % 2 * 3));
        let Some(switches) = self.count.filter(|n| (1..=MAX_SWITCHES).contains(n)) else {
            return canvas.labelled(&colour, row, &[&times(self.count, level)]);
        };
        for place in row.columns(switches as usize, 4.0) {
            let width = place.width.min(72.0);
            let place = Area { x: place.centre() - width / 2.0, width, ..place };
            canvas.rect(&colour, place);
            if width >= 18.0 {
                canvas.text("mid small", (place.centre(), place.y + 2.0), width + 8.0, level);
            }
            self.places.push(place.centre());
        }
    }

    /// Writes the figures of each group beside the level. Returns the edge beneath them.
    fn describe(&self, picture: &mut Picture, level: &str) -> f64 {
        let mut y = self.y;
        for group in &self.groups {
            let noun = format!("{level} switch");
            let title = group.count.map_or(format!("{noun}es"), |n| counted(n, &noun));
            let details = [
                ("up", ports_in_words(group.up)),
                ("down", ports_in_words(group.down)),
                ("oversubscription", text(&group.oversubscription)),
            ];
            let known = details.iter().filter(|(_, figure)| !figure.is_empty());
            let details: Vec<String> =
                known.map(|(name, figure)| format!("{name} {figure}")).collect();
            y = side_text(picture, y, title, &details) + 8.0;
        }
        y
    }

    /// Joins each switch to each of the level below, if the ports on both sides come out even.
    /// Any other wiring is not in the spec, and a band stands for it.
    fn join(&self, lower: &Self, canvas: &mut Canvas) {
        let is_even = |ports: Option<Ports>, other: &Self| {
            ports.is_some_and(|it| {
                it.count > 0 && it.count.is_multiple_of(other.places.len() as u64)
            })
        };
        let top = self.y + SWITCH;
        if self.groups.iter().all(|group| is_even(group.down, lower))
            && lower.groups.iter().all(|group| is_even(group.up, self))
        {
            let from = |&a: &f64| lower.places.iter().map(move |&b| [(a, top), (b, lower.y)]);
            canvas.lines("mesh", self.places.iter().flat_map(from));
        } else {
            canvas.rect("track", Area::new(LEFT, top, SPAN, lower.y - top));
        }
    }

    /// A line straight up or down from each switch.
    fn stems(&self, canvas: &mut Canvas, top: f64, bottom: f64) {
        let middle = [LEFT + SPAN / 2.0];
        let places = if self.places.is_empty() { &middle } else { self.places.as_slice() };
        canvas.lines("link", places.iter().map(|&x| [(x, top), (x, bottom)]));
    }
}

fn draw_nodes(picture: &mut Picture, cluster: &PublicCluster, cell: &PublicCell, y: f64) {
    let title = cell.node_count.map_or("Nodes".to_owned(), |nodes| counted(nodes, "node"));
    let each = cell.node_ports.map(|ports| format!("each with {}", ports_in_words(Some(ports))));
    let racks = cell.rack_count.map(|racks| format!("in {}", counted(racks, "rack")));
    let details: Vec<String> = racks.into_iter().chain(each).collect();
    let kinds = Some(nodes_in_words(cluster, cell).join(", ")).filter(|kinds| !kinds.is_empty());
    let bar = Area::new(LEFT, y, SPAN, 2.0 * LINE);
    picture.canvas.labelled("c1", bar, &[kinds.as_ref().unwrap_or(&title)]);
    side_text(picture, y, title, &details);
}

/// Returns the edge beneath the text.
fn side_text(picture: &mut Picture, mut y: f64, title: String, details: &[String]) -> f64 {
    picture.canvas.text("strong", (12.0, y), LEFT - 20.0, &title);
    for detail in details {
        y += LINE;
        picture.canvas.text("faint", (12.0, y), LEFT - 20.0, detail);
    }
    picture.words.push(joined([title, details.join(", ")], ": ") + ".");
    y + LINE
}
