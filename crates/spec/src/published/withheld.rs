//! Takes hidden entries, every reference to them, and withheld host names out of a cluster.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::secrets::{Secrets, WITHHELD, withholds_hosts};
use crate::{Allow, Cluster, ENTRY_LISTS};

/// Each key that names other entries: its list, the key, and the list that the names are from.
const REFERENCES: &[(&str, &str, &str)] = &[
    ("systems", "submit_hosts", "login_hosts"),
    ("nodes", "system", "systems"),
    ("nodes", "cpu", "cpus"),
    ("nodes", "features", "features"),
    ("nodes", "host_features", "features"),
    ("nodes", "networks", "networks"),
    ("features", "excludes", "features"),
    ("partitions", "nodes", "nodes"),
    ("partitions", "node_types", "nodes"),
    ("partitions", "alternate", "partitions"),
    ("partitions", "overlaps", "partitions"),
    ("partitions", "features", "features"),
    ("partitions", "qos", "qos"),
    ("partitions", "allowed_qos", "qos"),
    ("partitions", "denied_qos", "qos"),
    ("partitions", "submit_hosts", "login_hosts"),
    ("qos", "partitions", "partitions"),
    ("filesystems", "nodes", "nodes"),
    ("filesystems", "recommended_for", "partitions"),
    ("login_hosts", "via", "login_hosts"),
    ("login_hosts", "node", "nodes"),
];

/// The keys that hold free text. The others hold figures, references and the names of products.
#[rustfmt::skip]
const PROSE: &[&str] = &[
    "summary", "description", "access", "billing", "notes", "reason", "event", "extra", "sources",
    "name", "aliases", "location", "path", "host_names",
];

/// The hidden entries, by dotted key.
struct Hidden(FxHashSet<String>);

impl Hidden {
    fn has(&self, list: &str, name: &str) -> bool {
        // Slurm ignores the case of a QoS's name.
        let name = if list == "qos" { name.to_lowercase() } else { name.to_owned() };
        self.0.contains(&format!("{list}.{name}"))
    }

    /// Takes the hidden entries out of `entries`, whose key is `list`, and remembers them.
    fn take(&mut self, list: &str, entries: &mut Value) {
        let Some(entries) = entries.as_object_mut() else { return };
        entries.retain(|name, entry| {
            let is_hidden = take_flag(entry, "hidden");
            if is_hidden {
                let name = if list == "qos" { name.to_lowercase() } else { name.clone() };
                self.0.insert(format!("{list}.{name}"));
            }
            !is_hidden
        });
    }

    /// Takes the hidden entries of `list` out of a name, a list of names or a table by name.
    fn scrub(&self, list: &str, names: &mut Value) {
        match names {
            Value::String(name) if self.has(list, name) => *names = Value::Null,
            Value::Array(all) => {
                all.retain(|name| !name.as_str().is_some_and(|n| self.has(list, n)))
            }
            Value::Object(all) => all.retain(|name, _| !self.has(list, name)),
            _ => {}
        }
    }
}

/// `cluster` has been concealed, and `value` is its JSON.
pub fn remove(cluster: &Cluster, value: &mut Value) {
    let secrets = Secrets::of(cluster);
    remove_hosts(cluster, &secrets, value);
    let mut hidden = Hidden(FxHashSet::default());
    for list in ENTRY_LISTS {
        hidden.take(list, &mut value[list]);
    }
    for &(list, key, target) in REFERENCES {
        for (_, entry) in value[list].as_object_mut().into_iter().flatten() {
            hidden.scrub(target, &mut entry[key]);
        }
    }
    for (name, network) in value["networks"].as_object_mut().into_iter().flatten() {
        hidden.take(&format!("networks.{name}.cells"), &mut network["cells"]);
        for (_, cell) in network["cells"].as_object_mut().into_iter().flatten() {
            hidden.scrub("nodes", &mut cell["nodes"]);
        }
    }
    for (_, partition) in value["partitions"].as_object_mut().into_iter().flatten() {
        remove_masked_options(partition);
    }
    remove_masked_options(&mut value["scheduler"]);
    for list in ENTRY_LISTS {
        for (_, entry) in value[list].as_object_mut().into_iter().flatten() {
            remove_secret_notes(&secrets, entry);
        }
    }
    // Allowances name events by their position, so a hidden one keeps its place until then.
    for event in value["timeline"].as_array_mut().into_iter().flatten() {
        if take_flag(event, "hidden") {
            *event = Value::Null;
        }
    }
    remove_secret_allowances(cluster, &secrets, value);
    value["timeline"].as_array_mut().into_iter().for_each(|all| all.retain(|e| !e.is_null()));
    redact(&secrets, value, false);
}

fn take_flag(entry: &mut Value, flag: &str) -> bool {
    entry.as_object_mut().and_then(|entry| entry.shift_remove(flag)) == Some(Value::Bool(true))
}

fn remove_hosts(cluster: &Cluster, secrets: &Secrets<'_>, value: &mut Value) {
    take_flag(value, "hide_hosts");
    for (key, node) in &cluster.nodes {
        let entry = &mut value["nodes"][key];
        take_flag(entry, "hide_hosts");
        let reveals = |hosts| withholds_hosts(cluster, node) || secrets.is_in_hosts(hosts);
        if node.hosts.as_ref().is_some_and(reveals) {
            entry["hosts"] = Value::Null;
        }
        for (feature, _) in node.host_features.iter().filter(|(_, hosts)| reveals(hosts)) {
            entry["host_features"][feature] = Value::Null;
        }
    }
    for (key, partition) in &cluster.partitions {
        if partition.hosts.as_ref().is_some_and(|hosts| secrets.is_in_hosts(hosts)) {
            value["partitions"][key]["hosts"] = Value::Null;
        }
    }
}

fn remove_masked_options(owner: &mut Value) {
    if let Some(options) = owner["required_options"].as_array_mut() {
        options.retain(|option| option != WITHHELD);
    }
}

/// Removes the notes on what has been taken out of a table, such as `max_gres.fpga`.
fn remove_secret_notes(secrets: &Secrets<'_>, entry: &mut Value) {
    if let Some(notes) = entry.get_mut("notes").and_then(Value::as_object_mut) {
        notes
            .retain(|key, _| !key.split_once('.').is_some_and(|(_, rest)| secrets.is_in_key(rest)));
    }
}

/// Keeps only the allowances about something that is published. The others are about a hidden
/// entry, or about one that Slurm has and the spec leaves out on purpose.
fn remove_secret_allowances(cluster: &Cluster, secrets: &Secrets<'_>, value: &mut Value) {
    let kept = cluster.allow.iter().filter(|allow| is_published(secrets, value, &allow.key()));
    let kept = kept.map(|allow| json!(Allow { at: allow.key(), ..allow.clone() }));
    value["allow"] = kept.collect();
}

/// Whether a dotted key is about what is left in `value`, be it a figure that is unknown.
fn is_published(secrets: &Secrets<'_>, value: &Value, key: &str) -> bool {
    // Names may hold dots, so each dot is tried.
    let splits = key.match_indices('.').map(|(dot, _)| (&key[..dot], &key[dot + 1..]));
    let mut splits = splits.chain([(key, "")]);
    match value {
        _ if key.is_empty() => true,
        Value::Object(table) => splits.any(|(name, rest)| {
            table.get(name).is_some_and(|entry| is_published(secrets, entry, rest))
        }),
        list => {
            let item = splits.next().and_then(|(index, _)| list.get(index.parse::<usize>().ok()?));
            !item.is_some_and(Value::is_null) && !secrets.is_in_key(key)
        }
    }
}

/// Takes secret names out of the author's own words.
fn redact(secrets: &Secrets<'_>, value: &mut Value, is_prose: bool) {
    match value {
        Value::String(text) if is_prose => *text = secrets.redact(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(|item| redact(secrets, item, is_prose)),
        Value::Object(entries) => {
            for (key, entry) in entries {
                redact(secrets, entry, is_prose || PROSE.contains(&key.as_str()));
            }
        }
        _ => {}
    }
}
