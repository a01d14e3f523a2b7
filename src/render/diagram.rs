//! Pictures of a cluster, as SVG with the same facts in words.
//!
//! A picture shows only what the spec gives: no link is drawn between a socket and a GPU, because
//! no key says which belong together. Colours come from the style sheet, for either scheme.

mod canvas;
mod cell;
mod network;
mod node;
mod partitions;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use spec::Spec;

use self::canvas::Canvas;
use super::view::cell::joined;
use super::view::notes::{self, Notes};
use super::view::table::{Row, choose_rows, slug};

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

/// A drawing before it is given its place in a page.
struct Picture {
    caption: String,
    canvas: Canvas,
    words: Vec<String>,
}

impl Picture {
    fn finish(self, name: &str, reasons: impl IntoIterator<Item = String>) -> Diagram {
        let id = format!("diagram-{}", slug(name));
        let mut notes = Notes::default();
        for reason in reasons {
            notes.number(&reason);
        }
        let notes = notes.into_texts();
        let svg = self.canvas.into_svg(&id, &self.caption);
        let marks = (1..=notes.len()).collect();
        Diagram { id, caption: self.caption, svg, words: self.words, marks, notes }
    }
}

/// How many diagrams [`draw`] gives when none is chosen.
pub fn count(kind: &str, spec: &Spec, cluster: &Value) -> usize {
    draw(kind, spec, cluster, None).map_or(0, |diagrams| diagrams.len())
}

/// One row for all node types that would be drawn alike, under the names of them all.
fn without_repeats(cluster: &Value, rows: Vec<Row>) -> Vec<Row> {
    let mut by_words: IndexMap<Vec<String>, Row> = IndexMap::new();
    for row in rows {
        let Some(picture) = node::draw(cluster, &row.entry) else { continue };
        if let Some(first) = by_words.get_mut(&picture.words) {
            first.entry["name"] = joined([&first.entry["name"], &row.entry["name"]], " / ").into();
        } else {
            by_words.insert(picture.words, row);
        }
    }
    by_words.into_values().collect()
}

/// The diagrams of one kind, for the entries that are `chosen` or for all that have the figures.
/// An error is a message, and help on a second line.
pub fn draw(
    kind: &str,
    spec: &Spec,
    cluster: &Value,
    chosen: Option<&[String]>,
) -> Result<Vec<Diagram>, String> {
    let pick = |noun: &str, rows: Vec<Row>| -> Result<Vec<Row>, String> {
        let order = choose_rows(&rows, chosen, noun)?;
        let mut rows: Vec<Option<Row>> = rows.into_iter().map(Some).collect();
        Ok(order.into_iter().filter_map(|index| rows[index].take()).collect())
    };
    let each = |rows: Vec<Row>, picture: &dyn Fn(&Value) -> Option<Picture>, apart: &str| {
        let diagram = |row: &Row| {
            let own = notes::allowances(cluster, &row.place).into_iter();
            let own = own.filter(|(key, _)| !key.starts_with(apart)).map(|(_, reason)| reason);
            Some(picture(&row.entry)?.finish(&row.place, own))
        };
        rows.iter().filter_map(diagram).collect()
    };
    let list = |key: &str| Row::each(cluster, key, |_| {});
    Ok(match kind {
        "node_diagram" => {
            let mut rows = pick("node type", list("nodes"))?;
            rows.retain(|row| chosen.is_some() || row.entry["role"] == "compute");
            let rows = if chosen.is_some() { rows } else { without_repeats(cluster, rows) };
            each(rows, &|node| node::draw(cluster, node), "stated")
        }
        "network_diagram" => {
            each(pick("network", list("networks"))?, &|net| network::draw(cluster, net), "cells")
        }
        "cell_diagram" => {
            let rows = pick("cell type", super::view::network::all_cells(cluster, |_| {}))?;
            each(rows, &|entry| cell::draw(cluster, entry), "count")
        }
        "partition_diagram" => {
            let rows = pick("partition", list("partitions"))?;
            let names: Vec<&str> = rows.iter().map(|row| row.name.as_str()).collect();
            let picture = partitions::draw(&spec.cluster, &names);
            picture.map(|picture| picture.finish("partitions", None)).into_iter().collect()
        }
        _ => return Err(format!("there is no diagram `{kind}`")),
    })
}
