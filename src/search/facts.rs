//! Makes a spec's facts findable whether or not a page prints them.
//!
//! Each cluster gets one more entry in the index. Its passages lead to the row of a partition,
//! node type and so on where some page has one, and otherwise to the cluster's own page.

use base::url::Url;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use spec::published::{self, Publication};

use super::passages::{Passage, Row, Start, label, push_words};
use super::{Entry, PageInfo};

/// The lists whose entries have names.
const LISTS: [&str; 9] = [
    "nodes",
    "partitions",
    "qos",
    "features",
    "filesystems",
    "login_hosts",
    "cpus",
    "networks",
    "systems",
];

/// What the top of a spec says about the cluster.
const SUMMARY: [&str; 6] = ["summary", "aliases", "operator", "location", "vendor", "os"];

/// Pages that explain a fact come before the bare fact.
const BOOST: f64 = 0.5;

/// A row that a page prints for an entry of a spec.
pub struct Printed {
    /// Such as `birch/partitions/batch`.
    pub fact: String,
    pub anchor: String,
    pub text: String,
}

/// The entry of each cluster whose own page is among `pages`.
pub fn entries(publications: &[Publication], pages: &[&Entry]) -> Vec<Entry> {
    let mut rows: FxHashMap<&str, (&Url, &Printed)> = FxHashMap::default();
    for page in pages {
        for row in &page.rows {
            let fullest = rows.entry(&row.fact).or_insert((&page.url, row));
            if row.text.len() > fullest.1.text.len() {
                *fullest = (&page.url, row);
            }
        }
    }
    let entry = |publication: &Publication| {
        let spec = &publication.concealed;
        let folder = published::url(spec);
        let is_home = |page: &&&Entry| {
            matches!(page.url.as_str().strip_prefix(&folder), Some("" | "index.html"))
        };
        let page = PageInfo {
            url: &pages.iter().find(is_home)?.url,
            title: "",
            cluster: Some(&spec.id),
            tags: &[],
            trail: &[],
            front_matter: &Map::new(),
        };
        Some(Entry { boost: Some(BOOST), ..Entry::new(&page, passages(publication, &rows), &[]) })
    };
    publications.iter().filter_map(entry).collect()
}

fn passages(publication: &Publication, rows: &FxHashMap<&str, (&Url, &Printed)>) -> Vec<Passage> {
    let Publication { concealed: spec, json: cluster } = publication;
    let mut top = Passage::new(Start::Continued, String::new(), label(&spec.cluster.name));
    for key in SUMMARY {
        describe(&mut top.text, key, &cluster[key], None);
    }
    let mut passages = vec![top];
    for list in LISTS {
        for (name, entry) in published::entries(&cluster[list]) {
            let fact = format!("{}/{list}/{name}", spec.id);
            let printed = rows.get(fact.as_str());
            let mut text = String::new();
            for (key, value) in published::entries(entry) {
                // A host's name leads to its node type, even if partitions print it too.
                let is_name = list == "nodes" && key == "hosts";
                let row = printed.filter(|_| !is_name).map(|(_, row)| row.text.as_str());
                describe(&mut text, key, value, row);
            }
            if printed.is_some() && text.is_empty() {
                continue;
            }
            let hosts = entry["hosts"].as_str().filter(|_| list == "nodes").unwrap_or_default();
            let page = printed.map(|(url, _)| (*url).clone());
            let anchor = printed.map(|(_, row)| row.anchor.clone()).unwrap_or_default();
            let start = Start::Row(Row { fact, hosts: hosts.to_owned(), page });
            passages.push(Passage { text, ..Passage::new(start, anchor, label(name)) });
        }
    }
    passages
}

/// Appends `key: value`. Beside a row, only text that the row lacks is worth a second result.
fn describe(out: &mut String, key: &str, value: &Value, row: Option<&str>) {
    fn collect(value: &Value, row: Option<&str>, found: &mut Vec<String>) {
        match value {
            Value::String(text) if row.is_none_or(|row| is_name(text) && !row.contains(text)) => {
                found.push(text.clone());
            }
            Value::Number(number) if row.is_none() => found.push(number.to_string()),
            Value::Array(items) => items.iter().for_each(|item| collect(item, row, found)),
            Value::Object(map) => map.values().for_each(|item| collect(item, row, found)),
            _ => {}
        }
    }
    fn is_name(text: &str) -> bool {
        !text.starts_with(|c: char| c.is_ascii_digit())
    }
    // These repeat other keys, or are figures that say nothing without their own.
    if matches!(key, "stated" | "totals" | "limits" | "node_types" | "role" | "state") {
        return;
    }
    let mut found = Vec::new();
    collect(value, row, &mut found);
    if !found.is_empty() {
        let separator = if out.is_empty() { "" } else { " · " };
        push_words(out, &format!("{separator}{}: {}", key.replace('_', " "), found.join(", ")));
    }
}
