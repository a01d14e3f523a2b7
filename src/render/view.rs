//! What is generated from a spec: its tables, its page and `cluster.json`.

pub mod cell;
mod columns;
pub mod hardware;
pub mod network;
pub mod notes;
mod scheduling;
mod storage;
mod summary;
pub mod table;
pub mod words;

use serde_json::{Map, Value};
use spec::published::{self, Publication};

use self::table::Kind;

/// Every table that is made from one spec.
pub static KINDS: &[&Kind] = &[
    &summary::OVERVIEW,
    &summary::SYSTEMS,
    &summary::TIMELINE,
    &summary::DISCREPANCIES,
    &hardware::NODES,
    &hardware::PROCESSORS,
    &hardware::GPUS,
    &hardware::FEATURES,
    &scheduling::PARTITIONS,
    &scheduling::SUBMISSION,
    &scheduling::QOS,
    &scheduling::LOGIN_HOSTS,
    &storage::FILESYSTEMS,
    &storage::LOCAL_STORAGE,
    &network::NETWORKS,
    &network::CELLS,
    &network::SWITCHES,
];

pub use self::summary::COMPARISON;

/// With more diagrams of one kind than this, a generated page keeps to its tables.
const MAX_DIAGRAMS: usize = 8;

/// The sections of a generated page: each heading, with the components beneath it.
const SECTIONS: &[(&str, &[&str])] = &[
    ("Logging in", &["login_hosts"]),
    ("Partitions", &["partitions", "submission", "partition_diagram"]),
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
pub fn default_page(Publication { concealed: spec, json: cluster }: &Publication) -> String {
    let has_content = |name: &str| match KINDS.iter().find(|kind| kind.name == name) {
        Some(kind) => table::has_figures(kind, cluster),
        None if name == "sources" => !spec.cluster.sources.is_empty(),
        None => (1..=MAX_DIAGRAMS).contains(&super::diagram::count(name, spec, cluster)),
    };
    let calls = |names: &[&str]| -> String {
        let present = names.iter().filter(|name| has_content(name));
        present.map(|name| format!("\n{{{{ <{name} /> }}}}\n")).collect()
    };
    let mut page = String::from("# {{ cluster.name }}\n");
    if spec.cluster.summary.is_some() {
        page += "\n{{ cluster.summary }}\n";
    }
    page += &calls(&["overview"]);
    for (heading, names) in SECTIONS {
        let body = calls(names);
        if !body.is_empty() {
            page += &format!("\n## {heading}\n{body}");
        }
        if *heading == "Partitions" && super::builder::page(spec).is_some() {
            page += "\nThe [job builder](job-builder.md) writes a script that fits these limits.\n";
        }
    }
    page
}

/// The files of a cluster, by output path.
pub fn files(Publication { concealed, json }: &Publication) -> Vec<(String, Vec<u8>)> {
    let path = format!("{}cluster.json", published::url(concealed));
    vec![(path, format!("{:#}\n", without_unknown(json)).into_bytes())]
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
