//! One node: its sockets with their cores and caches, its memory, GPUs and disks.

use serde_json::Value;
use spec::published::items;

use super::Picture;
use super::canvas::{Area, Canvas, LINE, WIDTH, fits, wrapped};
use crate::render::view::cell::{joined, text, times};
use crate::render::view::hardware::{disk, gpu_name, with_detail};
use crate::render::view::words::count;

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
    caches: &'a [Value],
}

pub fn draw(cluster: &Value, node: &Value) -> Option<Picture> {
    let processor = &cluster["cpus"][text(&node["cpu"])];
    let sockets = node["sockets"].as_u64().filter(|&sockets| sockets > 0);
    let cores =
        node[if sockets.is_some() { "cores_per_socket" } else { "cores_per_node" }].as_u64();
    if cores.is_none() && items(&node["gpus"]).is_empty() {
        return None;
    }
    let socket = Socket {
        model: text(&processor["model"]),
        cores,
        threads: node["threads_per_core"].as_u64(),
        // How a processor's caches lie among a node's cores depends on the number of sockets.
        caches: if sockets.is_some() { items(&processor["caches"]) } else { &[] },
    };
    let mut picture = Picture {
        caption: format!("One node of type {}", text(&node["name"])),
        canvas: Canvas::default(),
        words: socket.words(sockets),
    };
    let mut y = draw_sockets(&mut picture.canvas, &socket, sockets);
    let usable =
        node["usable_memory"].as_str().map_or_else(String::new, |m| format!("{m} for jobs"));
    let memory = match joined([&node["memory"], &node["memory_type"]], " ") {
        installed if installed.is_empty() => usable,
        installed => with_detail(installed, &usable),
    };
    y = bar(&mut picture, y, "c2", "Memory", &memory);
    y = bar(&mut picture, y, "c2", "High-bandwidth memory", &text(&node["hbm"]));
    for gpu in items(&node["gpus"]) {
        y = draw_gpus(&mut picture, y, gpu);
    }
    for each in items(&node["disks"]) {
        y = bar(&mut picture, y, "plain", "Disk", &disk(each));
    }
    for network in items(&node["networks"]).iter().map(|key| &cluster["networks"][text(key)]) {
        let kind = &network[if network["kind"].is_null() { "name" } else { "kind" }];
        y = bar(&mut picture, y, "plain", "Network", &text(kind));
    }
    Some(picture)
}

impl Socket<'_> {
    fn cores_in_words(&self) -> String {
        let cores = self.cores.map(|cores| count(cores, "core"));
        let threads = self.threads.map(|threads| count(threads, "thread") + " per core");
        [cores, threads].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn words(&self, sockets: Option<u64>) -> Vec<String> {
        let (what, each) = match sockets {
            Some(1) => (count(1, "socket"), ""),
            Some(sockets) => (count(sockets, "socket"), " each with"),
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
    fn group(&self) -> Option<(&Value, u64)> {
        let cores = self.cores?;
        let shared =
            self.caches.iter().filter_map(|cache| Some((cache, cache["shared_by"].as_u64()?)));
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
        let is_for_all =
            |cache: &&Value| cache["shared_by"].as_u64() >= self.cores.or(Some(u64::MAX));
        let (for_all, others): (Vec<&Value>, Vec<&Value>) =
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

fn label(cache: &Value) -> String {
    joined([&cache["name"], &cache["size"]], " ")
}

fn sharing(cache: &Value) -> String {
    match cache["shared_by"].as_u64() {
        Some(1) => " per core".to_owned(),
        Some(cores) => format!(" per {cores} cores"),
        None => String::new(),
    }
}

/// Cores in boxes, one for each instance of the cache that they share. Returns the lower edge.
fn draw_groups(canvas: &mut Canvas, area: Area, cache: &Value, groups: u64, cores: u64) -> f64 {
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
            let name = name.unwrap_or_else(|| text(&cache["name"]));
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
        Some(many) if many > MAX_SOCKETS => vec![format!("Each of {}", count(many, "socket"))],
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

fn draw_gpus(picture: &mut Picture, mut y: f64, gpu: &Value) -> f64 {
    let memory = joined([&gpu["memory"], &gpu["memory_type"]], " ");
    let all = with_detail(times(&gpu["count"], gpu_name(gpu)), &memory);
    let Some(gpus) = gpu["count"].as_u64().filter(|gpus| (1..=MAX_GPUS).contains(gpus)) else {
        return bar(picture, y, "c1", "GPUs", &all);
    };
    picture.words.push(format!("GPUs: {all}."));
    let in_row = gpus.min(4);
    for row in 0..gpus.div_ceil(in_row) {
        let places = Area::new(MARGIN, y, INNER, 3.0 * LINE + GAP).columns(in_row as usize, GAP);
        for place in places.take((gpus - row * in_row) as usize) {
            let name = Some(gpu_name(gpu)).filter(|&name| name != "GPU").unwrap_or("");
            picture.canvas.labelled("c1", place, &["GPU", name, &memory]);
            y = place.bottom() + GAP;
        }
    }
    y
}
