//! Takes hidden entries, every reference to them, and withheld host names out of a cluster.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::entries;
use crate::hostlist::HostList;
use crate::spec::{Cluster, Partition};

/// The lists whose entries can be hidden, apart from cells and events.
const LISTS: [&str; 9] = [
    "systems",
    "cpus",
    "nodes",
    "features",
    "partitions",
    "qos",
    "filesystems",
    "login_hosts",
    "networks",
];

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

/// The hidden entries, by dotted key.
struct Hidden(FxHashSet<String>);

impl Hidden {
    fn has(&self, list: &str, name: &str) -> bool {
        // Slurm ignores the case of a QoS's name.
        let name = if list == "qos" { name.to_lowercase() } else { name.to_owned() };
        self.0.contains(&format!("{list}.{name}"))
    }

    /// Whether `key` is a hidden entry or lies within one.
    fn holds(&self, key: &str) -> bool {
        let ends = key.match_indices('.').map(|(dot, _)| dot).chain([key.len()]);
        ends.filter_map(|end| key[..end].split_once('.')).any(|(list, name)| self.has(list, name))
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

pub fn remove(cluster: &Cluster, value: &mut Value) {
    remove_hosts(cluster, value);
    hide_processors(cluster, value);
    let mut hidden = Hidden(FxHashSet::default());
    for list in LISTS {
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
        remove_options(cluster, partition);
    }
    remove_options(cluster, &mut value["scheduler"]);
    if let Some(events) = value["timeline"].as_array_mut() {
        events.retain_mut(|event| !take_flag(event, "hidden"));
    }
    // Allowances, and whatever else is about a place in the spec.
    let about_places = entries(value).filter(|(_, list)| list[0]["at"].is_string());
    for key in about_places.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
        if let Some(list) = value[&key].as_array_mut() {
            list.retain_mut(|entry| {
                let at = entry["at"].as_str().unwrap_or("").trim();
                let at = at.replace('[', ".").replace(['"', '\'', ']'], "");
                entry["at"] = at.as_str().into();
                !hidden.holds(&at)
            });
        }
    }
}

/// Whether an option such as `--qos=staff` or `-qstaff` names a hidden entry.
pub fn hides(cluster: &Cluster, option: &str) -> bool {
    let mut name = "";
    option.split(|c: char| c.is_whitespace() || "=,&|*[]()\"'".contains(c)).any(|word| {
        let value;
        (name, value) = match word.split_at_checked(2) {
            Some(("--", _)) => (word, ""),
            Some(short) if word.starts_with('-') => short,
            _ => (name, word),
        };
        // Slurm takes any unique start of a long option.
        let is =
            |short: &str, long: &str| name == short || name.len() > 2 && long.starts_with(name);
        if is("-q", "--qos") {
            cluster.qos_named(value).is_some_and(|(_, qos)| qos.hidden)
        } else if is("-p", "--partition") {
            cluster.partitions.get(value).is_some_and(|entry| entry.hidden)
        } else {
            (is("-C", "--constraint") || name == "--prefer")
                && cluster.features.get(value).is_some_and(|entry| entry.hidden)
        }
    })
}

fn remove_options(cluster: &Cluster, owner: &mut Value) {
    if let Some(options) = owner["required_options"].as_array_mut() {
        options.retain(|option| !option.as_str().is_some_and(|option| hides(cluster, option)));
    }
}

/// A processor that only hidden node types have would give them away.
fn hide_processors(cluster: &Cluster, value: &mut Value) {
    let used_by = |hidden: bool| -> FxHashSet<&String> {
        let nodes = cluster.nodes.values().filter(|node| node.hidden == hidden);
        nodes.filter_map(|node| node.cpu.as_ref()).collect()
    };
    for &key in used_by(true).difference(&used_by(false)) {
        if let Some(processor) = value["cpus"].get_mut(key) {
            processor["hidden"] = Value::Bool(true);
        }
    }
}

fn take_flag(entry: &mut Value, flag: &str) -> bool {
    entry.as_object_mut().and_then(|entry| entry.shift_remove(flag)) == Some(Value::Bool(true))
}

fn remove_hosts(cluster: &Cluster, value: &mut Value) {
    let all = take_flag(value, "hide_hosts");
    for key in cluster.nodes.keys() {
        if take_flag(&mut value["nodes"][key], "hide_hosts") || all {
            value["nodes"][key]["hosts"] = Value::Null;
            let by_feature = value["nodes"][key]["host_features"].as_object_mut();
            by_feature.into_iter().flatten().for_each(|(_, hosts)| *hosts = Value::Null);
        }
    }
    let withheld = || cluster.nodes.values().filter(|node| node.hidden || node.hide_hosts);
    let named = HostList::union_of(withheld().filter_map(|node| node.hosts.as_ref()));
    // A type that does not list its hosts may own any that no other type lists.
    let some_are_unnamed = withheld().any(|node| node.hosts.is_none());
    let reveals = |partition: &Partition| {
        partition.hosts.as_ref().is_some_and(|hosts| {
            !hosts.intersection(&named).is_empty()
                || (some_are_unnamed && !cluster.members(partition).untyped_hosts.is_empty())
        })
    };
    for (key, _) in cluster.partitions.iter().filter(|(_, partition)| all || reveals(partition)) {
        value["partitions"][key]["hosts"] = Value::Null;
    }
}
