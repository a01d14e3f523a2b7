//! A network as a ring of its cells.

use std::f64::consts::TAU;

use base::units::counted;
use spec::published::{PublicCell, PublicCluster, PublicNetwork};

use super::canvas::{Canvas, LINE, Picture, WIDTH};
use crate::render::view::network::{levels_in_words, nodes_in_words};
use crate::render::view::words::{joined, list, text};

const CENTRE: (f64, f64) = (180.0, 180.0);
const RADIUS: f64 = 150.0;
const LEGEND: f64 = 384.0;

/// Beyond this, the links of one cell stand for all.
const MAX_MESHED: usize = 32;
/// Beyond this, one circle stands for all cells of a type.
const MAX_CELLS: u64 = 128;

pub fn draw(cluster: &PublicCluster, network: &PublicNetwork) -> Option<Picture> {
    let types: Vec<(&PublicCell, u64)> =
        network.cells.values().map(|cell| Some((cell, cell.count?))).collect::<Option<_>>()?;
    let total = spec::sum(network.cells.values().map(|cell| cell.count))?;
    if total < 2 {
        return None;
    }
    let circles = |cells: u64| if total > MAX_CELLS { cells.min(1) } else { cells } as usize;
    let of_type = |index: usize| std::iter::repeat_n(index, circles(types[index].1));
    let ring: Vec<usize> = (0..types.len()).flat_map(of_type).collect();
    let place = |index: usize| {
        let angle = TAU * index as f64 / ring.len() as f64;
        (CENTRE.0 + RADIUS * angle.sin(), CENTRE.1 - RADIUS * angle.cos())
    };

    let mut canvas = Canvas::default();
    let design = [&network.kind, &network.topology].map(text);
    let mut words: Vec<String> = design.into_iter().filter(|line| !line.is_empty()).collect();
    if let Some(links) = network.links_between_cells {
        let starts = if ring.len() > MAX_MESHED { 1 } else { ring.len() };
        let pairs = (0..starts).flat_map(|a| (a + 1..ring.len()).map(move |b| (a, b)));
        canvas.lines("mesh", pairs.map(|(a, b)| [place(a), place(b)]));
        words.push(format!("{} between every two cells", counted(links, "link")));
    }
    let radius = (TAU * RADIUS / ring.len() as f64 / 2.0 - 2.0).clamp(2.0, 16.0);
    for (index, &kind) in ring.iter().enumerate() {
        mark(&mut canvas, kind, place(index), radius);
    }

    let mut y = 24.0;
    for line in &words {
        canvas.text("strong", (LEGEND, y), WIDTH - LEGEND - 8.0, line);
        y += LINE;
    }
    for (kind, &(cell, cells)) in types.iter().enumerate() {
        y += 12.0;
        mark(&mut canvas, kind, (LEGEND + 11.0, y + 9.0), 11.0);
        let title = format!("{}: {}", cell.name, counted(cells, "cell"));
        let mut details = nodes_in_words(cluster, cell);
        if !cell.levels.is_empty() {
            details.push(list(&levels_in_words(cell), "and") + " switches");
        }
        for (index, line) in [&title].into_iter().chain(&details).enumerate() {
            let class = if index == 0 { "strong" } else { "faint" };
            canvas.text(class, (LEGEND + 30.0, y), WIDTH - LEGEND - 38.0, line);
            y += LINE;
        }
        words.push(joined([title, details.join(", ")], ", each with "));
    }
    words.iter_mut().for_each(|line| line.push('.'));
    let caption = format!("The {} of {}", counted(total, "cell"), cluster.name);
    Some(Picture { caption, canvas, words })
}

/// A cell. Its type shows by a letter too, for readers who cannot tell the colours apart.
fn mark(canvas: &mut Canvas, kind: usize, (x, y): (f64, f64), radius: f64) {
    canvas.circle(&format!("c{}", kind % 6), (x, y), radius);
    if radius >= 8.0 {
        let letter = char::from(b'A' + (kind % 26) as u8).to_string();
        canvas.text("mid strong", (x, y - 8.5), 2.0 * radius, &letter);
    }
}
