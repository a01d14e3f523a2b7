//! Pictures of a cluster, as SVG with the same facts in words.
//!
//! A picture shows only what the spec gives: no link is drawn between a socket and a GPU, because
//! no key says which belong together. Colours come from the style sheet, for either scheme.

mod canvas;
mod cell;
mod network;
mod node;
mod partitions;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use spec::Role;
use spec::published::{PublicCluster, Publication};

use self::canvas::Picture;
use super::view::network::all_cells;
use super::view::notes;
use super::view::row::choose;
use super::view::table::slug;

#[derive(Serialize)]
pub struct Diagram {
    /// Of its caption. Its words are at `ID-words`.
    id: String,
    caption: String,
    svg: String,
    words: Vec<String>,
    marks: Vec<usize>,
    notes: Vec<String>,
}

impl Diagram {
    /// `entry` is the dotted key of what the picture shows.
    fn new(picture: Picture, entry: &str, notes: IndexSet<String>) -> Self {
        let Picture { caption, canvas, words } = picture;
        let id = format!("diagram-{}", slug(entry));
        let svg = canvas.into_svg(&id, &caption);
        let marks = (1..=notes.len()).collect();
        Self { id, caption, svg, words, marks, notes: notes.into_iter().collect() }
    }
}

/// The diagrams of one kind, for the entries that are `chosen` or for all that have the figures.
/// An error is a message, and help on a second line.
pub fn draw(
    kind: &str,
    Publication { cluster, concealed }: &Publication,
    chosen: Option<&[String]>,
) -> Result<Vec<Diagram>, String> {
    let mut diagrams = Vec::new();
    // The allowances within the key `not_drawn` are about figures that the picture lacks.
    let mut add = |picture: Option<Picture>, entry: String, not_drawn: &str| {
        let notes = notes::allowances(cluster, &entry).into_iter();
        let notes = notes.filter(|note| !note.key.starts_with(not_drawn)).map(|note| note.text);
        diagrams.extend(picture.map(|picture| Diagram::new(picture, &entry, notes.collect())));
    };
    match kind {
        "node_diagram" => {
            let all = if chosen.is_some() {
                cluster.nodes.iter().map(|(key, node)| (key, node.name.clone())).collect()
            } else {
                distinct_compute_nodes(cluster)
            };
            for (key, name) in choose(&all, |(key, _)| key, chosen, "node type")? {
                add(
                    node::draw(cluster, &cluster.nodes[*key], name),
                    format!("nodes.{key}"),
                    "stated",
                );
            }
        }
        "network_diagram" => {
            let all = Vec::from_iter(&cluster.networks);
            for (key, network) in choose(&all, |(key, _)| key, chosen, "network")? {
                add(network::draw(cluster, network), format!("networks.{key}"), "cells");
            }
        }
        "cell_diagram" => {
            let all = Vec::from_iter(all_cells(cluster));
            for it in choose(&all, |it| it.key, chosen, "cell type")? {
                add(cell::draw(cluster, it.cell), format!("{}.{}", it.table, it.key), "count");
            }
        }
        "partition_diagram" => {
            let all = Vec::from_iter(cluster.partitions.keys().cloned());
            let names = choose(&all, String::as_str, chosen, "partition")?;
            let picture = partitions::draw(&concealed.cluster, &names);
            diagrams.extend(picture.map(|it| Diagram::new(it, "partitions", IndexSet::new())));
        }
        _ => return Err(format!("there is no diagram `{kind}`")),
    }
    Ok(diagrams)
}

/// One key for all compute node types that would be drawn alike, with the names of them all.
fn distinct_compute_nodes(cluster: &PublicCluster) -> Vec<(&String, String)> {
    let mut by_words: IndexMap<Vec<String>, (&String, String)> = IndexMap::new();
    for (key, node) in cluster.nodes.iter().filter(|(_, node)| node.role == Role::Compute) {
        let Some(picture) = node::draw(cluster, node, &node.name) else { continue };
        let entry = by_words.entry(picture.words);
        entry
            .and_modify(|(_, names)| *names += &format!(" / {}", node.name))
            .or_insert_with(|| (key, node.name.clone()));
    }
    by_words.into_values().collect()
}
