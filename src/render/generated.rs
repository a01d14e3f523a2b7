//! What a cluster gets without its author's doing: a page, and `cluster.json`.

use serde_json::{Map, Value, json};
use spec::published::Publication;

use super::view::{KINDS, table};
use super::{builder, diagram};
use crate::site::SPEC_JSON;

/// With more diagrams of one kind than this, a generated page keeps to its tables.
const MAX_DIAGRAMS: usize = 8;

/// The sections of a generated page: each heading, with the components beneath it.
const SECTIONS: &[(&str, &[&str])] = &[
    ("Logging in", &["login_hosts"]),
    ("Partitions", &["partitions", "shared_limits", "submission", "partition_diagram"]),
    ("Quality of service", &["qos"]),
    ("Hardware", &["systems", "hardware", "processors", "gpus", "node_diagram"]),
    ("Node features", &["features"]),
    ("Storage", &["filesystems", "local_storage"]),
    ("Network", &["network", "network_diagram", "cells", "switches", "cell_diagram"]),
    ("Timeline", &["timeline"]),
    ("Sources", &["sources"]),
];

/// The Markdown of a cluster that has no page. It holds no text of the spec, only values and
/// components, so nothing in a spec can be taken for markup.
pub fn default_page(publication: &Publication) -> String {
    let cluster = &publication.cluster;
    let has_content = |name: &str| match KINDS.iter().find(|kind| kind.name == name) {
        Some(kind) => table::has_figures(kind, cluster),
        None if name == "sources" => !cluster.sources.is_empty(),
        None => diagram::draw(name, publication, None)
            .is_ok_and(|all| (1..=MAX_DIAGRAMS).contains(&all.len())),
    };
    let calls = |names: &[&str]| -> String {
        let present = names.iter().filter(|name| has_content(name));
        present.map(|name| format!("\n{{{{ <{name} /> }}}}\n")).collect()
    };
    let mut page = String::from("# {{ cluster.name }}\n");
    if cluster.summary.is_some() {
        page += "\n{{ cluster.summary }}\n";
    }
    page += &calls(&["overview"]);
    for (heading, names) in SECTIONS {
        let body = calls(names);
        if !body.is_empty() {
            page += &format!("\n## {heading}\n{body}");
        }
        if *heading == "Partitions" && builder::page(&publication.concealed).is_some() {
            page += "\nThe [job builder](job-builder.md) writes a script that fits these limits.\n";
        }
    }
    page
}

/// The files of a cluster, by output path.
pub fn files(Publication { cluster, .. }: &Publication) -> Vec<(String, Vec<u8>)> {
    let path = format!("{}{SPEC_JSON}", cluster.url);
    vec![(path, format!("{:#}\n", without_unknown(&json!(cluster))).into_bytes())]
}

/// As in the spec, a key that is left out is unknown.
fn without_unknown(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_unknown).collect(),
        Value::Object(entries) => {
            let known = entries.iter().filter_map(|(key, entry)| {
                let known = without_unknown(entry);
                let is_empty = known.is_null() || known.as_object().is_some_and(Map::is_empty);
                // An entry of which only the name is known still exists.
                (!is_empty || entry.get("extra").is_some()).then(|| (key.clone(), known))
            });
            Value::Object(known.collect())
        }
        other => other.clone(),
    }
}
