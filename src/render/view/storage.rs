//! The tables of file systems, and of temporary space on nodes.

use serde_json::{Value, json};
use spec::published::{entries, items};

use super::cell::Style::{Code, Figure, Prose, Text};
use super::cell::text;
use super::columns::Column;
use super::hardware::{names, unknown_if_empty};
use super::table::{Kind, Row};

pub static FILESYSTEMS: Kind = Kind {
    name: "filesystems",
    title: "File systems",
    prefix: "filesystem",
    rows: |cluster| {
        Row::each(cluster, "filesystems", |entry| {
            entry["variable"] = variables(entry);
            entry["nodes"] = names(cluster, "nodes", &entry["nodes"]);
            unknown_if_empty(&mut entry["recommended_for"]);
            if entry["purge_after"] == "unlimited" {
                entry["purge_after"] = json!("never");
            }
        })
    },
    columns: &[
        Column::new("name", "File system", Text),
        Column::new("path", "Path", Code),
        Column::new("variable", "Variable", Code).about(&["other_variables"]),
        Column::new("kind", "Type", Text),
        Column::new("media", "Media", Text),
        Column::new("scope", "Scope", Text),
        Column::new("capacity", "Capacity", Figure),
        Column::new("quota", "Quota", Figure),
        Column::new("max_quota", "Largest quota", Figure),
        Column::new("file_quota", "File quota", Figure),
        Column::new("purge_after", "Purged after", Figure),
        Column::new("backed_up", "Backed up", Text),
        Column::new("for_jobs", "For jobs", Text),
        Column::new("nodes", "Mounted on", Text),
        Column::new("recommended_for", "Best for", Code),
        Column::new("description", "Description", Prose),
    ],
    ..Kind::PLAIN
};

pub static LOCAL_STORAGE: Kind = Kind {
    name: "local_storage",
    title: "Local temporary space",
    prefix: "local",
    rows: local_storage,
    columns: &[
        Column::new("name", "Node type", Text),
        Column::new("path", "Path", Code),
        Column::new("variable", "Variable", Code),
        Column::new("media", "Media", Text),
        Column::new("scope", "Scope", Text),
        Column::new("capacity", "Capacity", Figure),
        Column::new("default_size", "Default", Figure),
        Column::new("max_size", "Limit", Figure),
        Column::new("gres", "Ask for it with", Code),
        Column::new("billed", "Billed", Text),
        Column::new("description", "Description", Prose),
    ],
    ..Kind::PLAIN
};

fn variables(entry: &Value) -> Value {
    let names = [&entry["variable"]].into_iter().chain(items(&entry["other_variables"]));
    let names = names.filter_map(Value::as_str);
    let mut all = names.map(|name| format!("${}", name.trim_start_matches('$'))).collect();
    unknown_if_empty(&mut all);
    all
}

fn local_storage(cluster: &Value) -> Vec<Row> {
    let row = |(key, node): (&String, &Value)| {
        let mut entry = Some(node["local_storage"].clone()).filter(Value::is_object)?;
        entry["name"] = node["name"].clone();
        entry["variable"] = variables(&entry);
        entry["gres"] = json!(entry["gres"].as_str().map(|name| format!("--gres={name}:SIZE")));
        let remarks = entries(&node["notes"]).filter_map(|(key, remark)| {
            let within = key.strip_prefix("local_storage")?.trim_start_matches('.');
            Some((within.to_owned(), text(remark)))
        });
        entry["notes"] = remarks.collect();
        Some(Row { name: key.clone(), place: format!("nodes.{key}.local_storage"), entry })
    };
    entries(&cluster["nodes"]).filter_map(row).collect()
}
