//! One node: its sockets with their cores and caches, its memory, GPUs and disks.

use base::units::counted;
use spec::published::{PublicCache, PublicCluster, PublicGpu, PublicNodeType};

use super::canvas::{Area, Canvas, LINE, Picture, WIDTH, fits, wrapped};
use crate::render::view::hardware::{disks_in_words, gpus_in_words};
use crate::render::view::words::{joined, text, with_detail};

const MARGIN: f64 = 12.0;
const GAP: f64 = 10.0;
const INNER: f64 = WIDTH - 2.0 * MARGIN;
const BAR: f64 = 28.0;

/// Beyond these, one box stands for all and says how many they are.
const MAX_SOCKETS: u64 = 8;
const MAX_GPUS: u64 = 16;
const MAX_CORES: u64 = 512;
const MAX_CORE_GROUPS: u64 = 48;

/// What is drawn in the box of one socket.
struct Socket<'a> {
    model: String,
    cores: Option<u64>,
    threads: Option<u64>,
    caches: &'a [PublicCache],
}

pub fn draw(cluster: &PublicCluster, node: &PublicNodeType, name: &str) -> Option<Picture> {
    let processor = node.cpu.as_ref().and_then(|key| cluster.cpus.get(key));
    let cores = if node.sockets.is_some() { node.cores_per_socket } else { node.cores_per_node };
    let gpus = node.gpus.as_deref().unwrap_or_default();
    if cores.is_none() && gpus.is_empty() {
        return None;
    }
    let socket = Socket {
        model: processor.and_then(|processor| processor.model.clone()).unwrap_or_default(),
        cores,
        threads: node.threads_per_core,
        // How a processor's caches lie among a node's cores depends on the number of sockets.
        caches: node.sockets.and(processor).map_or(&[], |processor| &processor.caches),
    };
    let mut picture = Picture::new(format!("One node of type {name}"));
    picture.words = socket.words(node.sockets);
    let mut y = draw_sockets(&mut picture.canvas, &socket, node.sockets);
    let usable = text(&node.usable_memory.map(|memory| format!("{memory} for jobs")));
    let memory = match joined([text(&node.memory), text(&node.memory_type)], " ") {
        installed if installed.is_empty() => usable,
        installed => with_detail(installed, &usable),
    };
    y = bar(&mut picture, y, "c2", "Memory", &memory);
    y = bar(&mut picture, y, "c2", "High-bandwidth memory", &text(&node.hbm));
    for gpu in gpus {
        y = draw_gpus(&mut picture, y, gpu);
    }
    for disk in node.disks.iter().flatten() {
        y = bar(&mut picture, y, "plain", "Disk", &disks_in_words(disk));
    }
    for network in node.networks.iter().filter_map(|key| cluster.networks.get(key)) {
        let kind = network.kind.as_ref().unwrap_or(&network.name);
        y = bar(&mut picture, y, "plain", "Network", kind);
    }
    Some(picture)
}

impl Socket<'_> {
    fn cores_in_words(&self) -> String {
        let cores = self.cores.map(|cores| counted(cores, "core"));
        let threads = self.threads.map(|threads| counted(threads, "thread") + " per core");
        joined(cores.into_iter().chain(threads), ", ")
    }

    fn words(&self, sockets: Option<u64>) -> Vec<String> {
        let (what, each) = match sockets {
            Some(1) => (counted(1, "socket"), ""),
            Some(sockets) => (counted(sockets, "socket"), " each with"),
            None => ("Processors".to_owned(), ""),
        };
        let mut first = with_detail(what, &self.model);
        if self.cores.is_some() {
            first += &format!(":{each} {}", self.cores_in_words());
        }
        let caches =
            self.caches.iter().map(|cache| format!("Cache {}{}.", label(cache), sharing(cache)));
        [first + "."].into_iter().chain(caches).collect()
    }

    /// The largest cache that some of the cores share, and how many they are.
    fn group(&self) -> Option<(&PublicCache, u64)> {
        let cores = self.cores?;
        let shared = self.caches.iter().filter_map(|cache| Some((cache, cache.shared_by?)));
        let divides = |by: u64| by > 1 && by < cores && cores.is_multiple_of(by);
        shared
            .filter(|&(_, by)| divides(by) && cores / by <= MAX_CORE_GROUPS)
            .max_by_key(|&(_, by)| by)
    }

    /// Returns the lower edge of the box.
    fn draw(&self, canvas: &mut Canvas, area: Area, title: &str) -> f64 {
        let mut inside = Canvas::default();
        let (x, width, mut y) = (area.x + GAP, area.width - 2.0 * GAP, area.y + 6.0);
        let cores = self.cores.map_or("cores not published".to_owned(), |_| self.cores_in_words());
        for (class, line) in [("mid strong", title), ("mid", &self.model), ("mid faint", &cores)] {
            if !line.is_empty() {
                inside.text(class, (area.centre(), y), width, line);
                y += LINE;
            }
        }
        y += 4.0;
        let group = self.group();
        match (self.cores.filter(|&cores| cores <= MAX_CORES), group) {
            (Some(cores), Some((cache, by))) => {
                y = draw_groups(&mut inside, Area::new(x, y, width, 0.0), cache, cores / by, by);
            }
            (Some(cores), None) => y += inside.squares(x, y, width, cores) + 4.0,
            (None, _) => {}
        }
        let is_for_all = |cache: &&PublicCache| cache.shared_by >= self.cores.or(Some(u64::MAX));
        let (for_all, others): (Vec<&PublicCache>, Vec<&PublicCache>) =
            self.caches.iter().partition(is_for_all);
        let others: Vec<String> =
            others.iter().map(|cache| label(cache) + &sharing(cache)).collect();
        for line in wrapped(&others, width) {
            inside.text("mid faint", (area.centre(), y), width, &line);
            y += LINE;
        }
        for cache in for_all {
            inside.labelled("c3", Area::new(x, y + 4.0, width, 24.0), &[&label(cache)]);
            y += 30.0;
        }
        canvas.rect("c0", Area { height: y + 6.0 - area.y, ..area });
        canvas.overlay(inside);
        y + 6.0
    }
}

fn label(cache: &PublicCache) -> String {
    joined([cache.name.clone(), text(&cache.size)], " ")
}

fn sharing(cache: &PublicCache) -> String {
    match cache.shared_by {
        Some(1) => " per core".to_owned(),
        Some(cores) => format!(" per {cores} cores"),
        None => String::new(),
    }
}

/// Cores in boxes, one for each instance of the cache that they share. Returns the lower edge.
fn draw_groups(
    canvas: &mut Canvas,
    area: Area,
    cache: &PublicCache,
    groups: u64,
    cores: u64,
) -> f64 {
    let narrowest = if cores <= 2 { 36.0 } else { 68.0 };
    let rows = groups.div_ceil(((area.width / narrowest) as u64).max(1));
    let in_row = groups.div_ceil(rows.max(1));
    let mut y = area.y;
    for row in 0..rows {
        let mut height = 0.0;
        let places = Area { y, ..area }.columns(in_row as usize, 4.0);
        for place in places.take(groups.saturating_sub(row * in_row) as usize) {
            let mut inside = Canvas::default();
            height = inside.squares(place.x + 2.0, y + 4.0, place.width - 4.0, cores) + LINE + 6.0;
            let name = Some(label(cache)).filter(|label| fits(label, place.width));
            let name = name.unwrap_or_else(|| cache.name.clone());
            inside.text("mid small", (place.centre(), y + height - LINE - 2.0), place.width, &name);
            canvas.rect("c3", Area { height, ..place });
            canvas.overlay(inside);
        }
        y += height + 4.0;
    }
    y
}

fn draw_sockets(canvas: &mut Canvas, socket: &Socket<'_>, sockets: Option<u64>) -> f64 {
    let titles: Vec<String> = match sockets {
        None => vec!["Processors".to_owned()],
        Some(many) if many > MAX_SOCKETS => vec![format!("Each of {}", counted(many, "socket"))],
        Some(sockets) => (0..sockets).map(|index| format!("Socket {index}")).collect(),
    };
    let mut y = MARGIN;
    for row in titles.chunks(2) {
        let places = Area::new(MARGIN, y, INNER, 0.0).columns(titles.len().min(2), GAP);
        for (place, title) in places.zip(row) {
            y = socket.draw(canvas, place, title) + GAP;
        }
    }
    y
}

fn bar(picture: &mut Picture, y: f64, class: &str, name: &str, figure: &str) -> f64 {
    if figure.is_empty() {
        return y;
    }
    let line = format!("{name}: {figure}");
    picture.canvas.labelled(class, Area::new(MARGIN, y, INNER, BAR), &[&line]);
    picture.words.push(line + ".");
    y + BAR + GAP
}

fn draw_gpus(picture: &mut Picture, mut y: f64, gpu: &PublicGpu) -> f64 {
    let memory = joined([text(&gpu.memory), text(&gpu.memory_type)], " ");
    let all = with_detail(gpus_in_words(gpu), &memory);
    let Some(gpus) = gpu.count.filter(|gpus| (1..=MAX_GPUS).contains(gpus)) else {
        return bar(picture, y, "c1", "GPUs", &all);
    };
    picture.words.push(format!("GPUs: {all}."));
    let in_row = gpus.min(4);
    for row in 0..gpus.div_ceil(in_row) {
        let places = Area::new(MARGIN, y, INNER, 3.0 * LINE + GAP).columns(in_row as usize, GAP);
        for place in places.take((gpus - row * in_row) as usize) {
            let name = gpu.name().filter(|&name| name != "GPU").unwrap_or("");
            picture.canvas.labelled("c1", place, &["GPU", name, &memory]);
            y = place.bottom() + GAP;
        }
    }
    y
}
