//! Which partitions share which nodes: for each node type, a bar for every partition that has some.

use base::hostlist::HostList;
use base::units::{counted, grouped};
use indexmap::IndexMap;
use spec::{Cluster, Members, Partition};

use super::canvas::{Area, Canvas, LINE, Picture, WIDTH};
use crate::render::view::words::list;

/// More partitions or node types than this make no picture that anyone could read.
const MAX_PARTITIONS: usize = 64;
const MAX_POOLS: usize = 64;

const NAMES: f64 = 176.0;
const TRACK: f64 = WIDTH - NAMES - 84.0;
const ROW: f64 = 24.0;

/// Nodes of one kind, and the partitions that have some of them.
struct Pool<'a> {
    title: String,
    size: Option<u64>,
    hosts: HostList,
    bars: Vec<Bar<'a>>,
}

/// The nodes of a pool that one partition has.
struct Bar<'a> {
    /// The place of the partition among those that are drawn, which gives its colour.
    index: usize,
    name: &'a str,
    partition: &'a Partition,
    count: Option<u64>,
    extent: Extent,
}

enum Extent {
    Whole,
    Hosts(HostList),
    /// The spec does not say which nodes.
    Unknown,
}

/// A run of a pool's nodes that are in the same partitions, which are indexes of its bars.
struct Segment {
    size: u64,
    bars: Vec<usize>,
}

pub fn draw(cluster: &Cluster, names: &[&String]) -> Option<Picture> {
    let drawn = &names[..names.len().min(MAX_PARTITIONS)];
    let mut pools = pools(cluster, drawn);
    let mut caption = format!("Which partitions of {} share which nodes", cluster.name);
    if drawn.len() < names.len() || pools.len() > MAX_POOLS {
        caption += " (only the first are drawn)";
    }
    pools.truncate(MAX_POOLS);
    let mut picture = Picture::new(caption);
    let mut y = 10.0;
    for pool in &pools {
        let segments = pool.segments();
        y = pool.draw(&mut picture.canvas, &segments, y) + 12.0;
        picture.words.push(pool.words(&segments));
    }
    if pools.iter().flat_map(|pool| &pool.bars).any(Bar::is_unplaced) {
        picture.canvas.rect("plain unsure", Area::new(NAMES, y + 3.0, 28.0, 12.0));
        let legend = "Which nodes these are is not published";
        picture.canvas.text("faint", (NAMES + 36.0, y), TRACK, legend);
    }
    (!pools.is_empty()).then_some(picture)
}

fn pools<'a>(cluster: &'a Cluster, names: &[&String]) -> Vec<Pool<'a>> {
    let known = names.iter().filter_map(|name| cluster.partition_named(name));
    let all: Vec<(&str, &Partition, Members<'_>)> =
        known.map(|(name, partition)| (name, partition, cluster.members(partition))).collect();
    let bar = |index: usize, count, extent| {
        let (name, partition, _) = all[index];
        Bar { index, name, partition, count, extent }
    };
    let members = || all.iter().map(|(.., members)| members).enumerate();

    let mut by_type: IndexMap<&str, Pool<'a>> = IndexMap::new();
    for (index, members) in members() {
        for share in members.shares.iter().filter(|share| !share.node.hidden) {
            let extent = match &share.hosts {
                _ if share.whole => Extent::Whole,
                Some(hosts) => Extent::Hosts(hosts.clone().into_owned()),
                None => Extent::Unknown,
            };
            let pool = by_type.entry(share.name).or_insert_with(|| Pool {
                title: share.node.name.as_deref().unwrap_or(share.name).to_owned(),
                size: share.node.node_count(),
                hosts: share.node.hosts.clone().unwrap_or_default(),
                bars: Vec::new(),
            });
            pool.bars.push(bar(index, share.count, extent));
        }
    }
    by_type.sort_by_cached_key(|&key, _| cluster.nodes.get_index_of(key));
    let mut pools: Vec<Pool<'a>> = by_type.into_values().collect();

    let untyped = || members().filter(|(_, members)| !members.untyped_hosts.is_empty());
    let hosts = HostList::union_of(untyped().map(|(_, members)| &members.untyped_hosts));
    let bars = untyped().map(|(index, Members { untyped_hosts: hosts, .. })| {
        bar(index, Some(hosts.len()), Extent::Hosts(hosts.clone()))
    });
    let title = "Nodes of no listed type".to_owned();
    pools.push(Pool { title, size: Some(hosts.len()), hosts, bars: bars.collect() });

    let only_counted = members().filter(|(_, m)| m.shares.is_empty() && m.untyped_hosts.is_empty());
    let bars = only_counted.filter_map(|(i, m)| Some(bar(i, Some(m.count?), Extent::Unknown)));
    let title = "Partitions of which only the size is published".to_owned();
    pools.push(Pool { title, size: None, hosts: HostList::default(), bars: bars.collect() });

    pools.retain(|pool| !pool.bars.is_empty());
    pools
}

impl Bar<'_> {
    fn is_unplaced(&self) -> bool {
        matches!(self.extent, Extent::Unknown)
    }

    fn overlaps(&self, other: &Self) -> bool {
        let names = |a: &Self, b: &Self| a.partition.overlaps.iter().any(|name| name == b.name);
        names(self, other) || names(other, self)
    }
}

impl Pool<'_> {
    /// Splits the nodes wherever a partition begins or ends.
    fn segments(&self) -> Vec<Segment> {
        let mut parts: Vec<(HostList, Vec<usize>)> = vec![(self.hosts.clone(), Vec::new())];
        for (index, bar) in self.bars.iter().enumerate() {
            match &bar.extent {
                Extent::Whole => parts.iter_mut().for_each(|(_, bars)| bars.push(index)),
                Extent::Hosts(hosts) => {
                    let split = |(part, bars): (HostList, Vec<usize>)| {
                        let inside = [bars.as_slice(), &[index]].concat();
                        [(part.intersection(hosts), inside), (part.difference(hosts), bars)]
                    };
                    parts =
                        parts.into_iter().flat_map(split).filter(|(p, _)| !p.is_empty()).collect();
                }
                Extent::Unknown => {}
            }
        }
        let size =
            |part: &HostList| if part.is_empty() { self.size.unwrap_or(0) } else { part.len() };
        parts.into_iter().map(|(part, bars)| Segment { size: size(&part), bars }).collect()
    }

    /// Where each bar with unknown nodes starts: beneath one that it overlaps, else
    /// after the last, as far as there is room.
    fn guessed_starts(&self) -> Vec<u64> {
        let (mut starts, mut next): (Vec<u64>, u64) = (Vec::new(), 0);
        for bar in &self.bars {
            let count = if bar.is_unplaced() { bar.count.unwrap_or(0) } else { 0 };
            let beneath = self.bars.iter().zip(&starts).find(|(other, _)| bar.overlaps(other));
            let start = beneath.map_or(next, |(_, &start)| start);
            let start = start.min(self.size.map_or(start, |size| size.saturating_sub(count)));
            next = next.max(start.saturating_add(count));
            starts.push(start);
        }
        starts
    }

    /// Returns the lower edge.
    fn draw(&self, canvas: &mut Canvas, segments: &[Segment], mut y: f64) -> f64 {
        canvas.text("strong", (12.0, y), WIDTH - 24.0, &self.heading());
        y += LINE + 4.0;
        let starts = self.guessed_starts();
        let ends =
            self.bars.iter().zip(&starts).map(|(c, s)| s.saturating_add(c.count.unwrap_or(0)));
        let scale = TRACK / self.size.or(ends.max()).unwrap_or(1).max(1) as f64;
        for (index, bar) in self.bars.iter().enumerate() {
            let track = Area::new(NAMES, y, TRACK, ROW - 6.0);
            canvas.text("end code", (NAMES - 10.0, y), NAMES - 22.0, bar.name);
            canvas.rect("track", track);
            let colour = format!("solid c{}", bar.index % 6);
            let run = |(start, size): (u64, u64)| {
                let width = (size as f64 * scale).clamp(3.0, TRACK);
                Area { x: NAMES + (start as f64 * scale).min(TRACK - width), width, ..track }
            };
            match (&bar.extent, bar.count) {
                (Extent::Whole, _) => canvas.rect(&colour, track),
                (Extent::Hosts(_), _) => {
                    for each in runs(segments, index) {
                        canvas.rect(&colour, run(each));
                    }
                }
                (Extent::Unknown, count) => {
                    let area = count.map_or(track, |count| run((starts[index], count)));
                    canvas.rect(&format!("unsure c{}", bar.index % 6), area);
                }
            }
            let unknown = if matches!(bar.extent, Extent::Whole) { "all" } else { "some" };
            let figure = bar.count.map_or_else(|| unknown.to_owned(), grouped);
            canvas.text("faint", (NAMES + TRACK + 10.0, y), 70.0, &figure);
            y += ROW;
        }
        y
    }

    fn heading(&self) -> String {
        self.size
            .map_or(self.title.clone(), |size| format!("{}, {}", self.title, counted(size, "node")))
    }

    fn words(&self, segments: &[Segment]) -> String {
        let placed = segments.iter().filter(|segment| !segment.bars.is_empty()).map(|segment| {
            let names: Vec<&str> = segment.bars.iter().map(|&i| self.bars[i].name).collect();
            let nodes = if segments.len() == 1 { "all".to_owned() } else { grouped(segment.size) };
            format!("{nodes} in {}", list(&names, "and"))
        });
        let unplaced = self.bars.iter().filter(|bar| bar.is_unplaced()).map(|bar| {
            let others = self.bars.iter().filter(|other| bar.overlaps(other));
            let others: Vec<&str> = others.map(|other| other.name).collect();
            let nodes = bar.count.map_or("some".to_owned(), grouped);
            let sharing = if others.is_empty() { "" } else { ", overlapping " };
            format!("{nodes} in {}{sharing}{}", bar.name, list(&others, "and"))
        });
        format!("{}: {}.", self.heading(), placed.chain(unplaced).collect::<Vec<_>>().join("; "))
    }
}

/// The start and size of each unbroken run of a bar's nodes.
fn runs(segments: &[Segment], bar: usize) -> Vec<(u64, u64)> {
    let (mut runs, mut at): (Vec<(u64, u64)>, u64) = (Vec::new(), 0);
    for segment in segments {
        match runs.last_mut() {
            _ if !segment.bars.contains(&bar) => {}
            Some((start, size)) if *start + *size == at => *size += segment.size,
            _ => runs.push((at, segment.size)),
        }
        at += segment.size;
    }
    runs
}
