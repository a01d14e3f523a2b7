//! Makes a spec's facts findable whether or not a page prints them.
//!
//! Each cluster gets one more entry in the index. Its passages lead to the row of a partition,
//! node type and so on where some page has one, and otherwise to the cluster's own page.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};
use spec::published::{PublicCluster, Publication};

use super::entry::PrintedFact;
use super::passages::{Passage, Start, TableRow, label, push_words};
use super::{PageInfo, SearchEntry};

/// Pages that explain a fact come before the bare fact.
const BOOST: f64 = 0.5;

/// For each entry of a spec, the row to which its name leads, and the number of that row's page.
pub type MainRows<'a> = FxHashMap<&'a str, (usize, &'a PrintedFact)>;

/// Of an entry's rows, the main one shows the most limits, or else says most.
pub fn main_rows<'a>(pages: &[&'a SearchEntry]) -> MainRows<'a> {
    let fullness = |row: &PrintedFact| (row.limits, row.text.len());
    let mut rows = MainRows::default();
    for (number, page) in pages.iter().enumerate() {
        for row in &page.rows {
            let fullest = rows.entry(&row.fact).or_insert((number, row));
            if fullness(row) > fullness(fullest.1) {
                *fullest = (number, row);
            }
        }
    }
    rows
}

/// The page and passage of each main row that shows limits, in order.
pub fn rows_of_limits(rows: &MainRows<'_>) -> Vec<[usize; 2]> {
    let of_limits = rows.values().filter(|(_, row)| row.limits > 0);
    let mut places: Vec<_> = of_limits.map(|&(page, row)| [page, row.passage]).collect();
    places.sort_unstable();
    places
}

/// The entry of each cluster whose own page is among `pages`.
pub fn entries(
    publications: &[Publication],
    pages: &[&SearchEntry],
    rows: &MainRows<'_>,
) -> Vec<SearchEntry> {
    let entry = |Publication { cluster, .. }: &Publication| {
        let is_home = |page: &&&SearchEntry| {
            matches!(page.url.as_str().strip_prefix(&cluster.url), Some("" | "index.html"))
        };
        let page = PageInfo {
            url: &pages.iter().find(is_home)?.url,
            title: "",
            cluster: Some(&cluster.id),
            tags: &[],
            trail: &[],
            front_matter: &Map::new(),
        };
        Some(SearchEntry {
            boost: Some(BOOST),
            ..SearchEntry::new(&page, passages(cluster, pages, rows), &[])
        })
    };
    publications.iter().filter_map(entry).collect()
}

fn passages(cluster: &PublicCluster, pages: &[&SearchEntry], rows: &MainRows<'_>) -> Vec<Passage> {
    let mut top = Passage::new(Start::Continued, String::new(), label(&cluster.name));
    let summary = json!({
        "summary": cluster.summary,
        "aliases": cluster.aliases,
        "operator": cluster.operator,
        "location": cluster.location,
        "vendor": cluster.vendor,
        "os": cluster.os,
    });
    fields(&summary).for_each(|(key, value)| describe(&mut top.text, key, value, None));
    let mut passages = vec![top];
    // Every published field of an entry can be found, under the key that templates know it by.
    for (list, entries) in [
        ("nodes", json!(cluster.nodes)),
        ("partitions", json!(cluster.partitions)),
        ("qos", json!(cluster.qos)),
        ("shared_limits", json!(cluster.shared_limits)),
        ("features", json!(cluster.features)),
        ("filesystems", json!(cluster.filesystems)),
        ("login_hosts", json!(cluster.login_hosts)),
        ("cpus", json!(cluster.cpus)),
        ("networks", json!(cluster.networks)),
        ("systems", json!(cluster.systems)),
    ] {
        for (name, entry) in fields(&entries) {
            let fact = format!("{}/{list}/{name}", cluster.id);
            let printed = rows.get(fact.as_str());
            let mut text = String::new();
            for (key, value) in fields(entry) {
                // A host's name leads to its node type, even if partitions print it too.
                let is_name = list == "nodes" && key == "hosts";
                let row = if is_name { None } else { printed.map(|(_, row)| row.text.as_str()) };
                describe(&mut text, key, value, row);
            }
            if printed.is_some() && text.is_empty() {
                continue;
            }
            let hosts = if list == "nodes" { cluster.nodes[name].hosts.as_ref() } else { None };
            let hosts = hosts.map(ToString::to_string).unwrap_or_default();
            let page = printed.map(|&(page, _)| pages[page].url.clone());
            let anchor = printed.map(|(_, row)| row.anchor.clone()).unwrap_or_default();
            let start = Start::Row(TableRow { fact, limits: 0, hosts, page });
            passages.push(Passage { text, ..Passage::new(start, anchor, label(name)) });
        }
    }
    passages
}

fn fields(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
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
