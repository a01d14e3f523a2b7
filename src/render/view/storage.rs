//! The tables of file systems, and of temporary space on nodes.

use base::units::Limit;
use serde_json::json;
use spec::published::PublicCluster;

use super::cell::Style::{Code, Figure, Prose, Text};
use super::columns::Column;
use super::hardware::node_names;
use super::row::{Row, unless_empty};
use super::table::TableKind;

pub static FILESYSTEMS: TableKind = TableKind {
    name: "filesystems",
    title: "File systems",
    prefix: "filesystem",
    rows: filesystems,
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
        Column::new("group_quota", "Group quota", Figure),
        Column::new("group_file_quota", "Group file quota", Figure),
        Column::new("purge_after", "Purged after", Figure),
        Column::new("backed_up", "Backed up", Text),
        Column::new("for_jobs", "For jobs", Text),
        Column::new("nodes", "Mounted on", Text),
        Column::new("recommended_for", "Best for", Code),
        Column::new("description", "Description", Prose),
    ],
    ..TableKind::PLAIN
};

pub static LOCAL_STORAGE: TableKind = TableKind {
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
    ..TableKind::PLAIN
};

fn variables<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<Vec<String>> {
    unless_empty(names.into_iter().map(|name| format!("${}", name.trim_start_matches('$'))))
}

fn filesystems(cluster: &PublicCluster) -> Vec<Row> {
    let rows = cluster.filesystems.iter().map(|(key, area)| {
        let purge_after = area.purge_after.map(|age| match age {
            Limit::Unlimited => "never".to_owned(),
            _ => age.to_string(),
        });
        Row::of_entry("filesystems", key, area, &area.notes).with(json!({
            "variable": variables(area.variable.iter().chain(&area.other_variables)),
            "nodes": node_names(cluster, &area.nodes),
            "recommended_for": unless_empty(&area.recommended_for),
            "purge_after": purge_after,
        }))
    });
    rows.collect()
}

fn local_storage(cluster: &PublicCluster) -> Vec<Row> {
    let rows = cluster.nodes.iter().filter_map(|(key, node)| {
        let storage = node.local_storage.as_ref()?;
        let remarks = node.notes.iter().filter_map(|(key, remark)| {
            Some((key.strip_prefix("local_storage")?.trim_start_matches('.'), remark))
        });
        let row = Row::new(key, format!("nodes.{key}.local_storage"), storage).with(json!({
            "name": node.name,
            "variable": variables(&storage.variable),
            "gres": storage.gres.as_ref().map(|name| format!("--gres={name}:SIZE")),
        }));
        Some(row.with_remarks(remarks))
    });
    rows.collect()
}
