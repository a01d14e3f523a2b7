//! Names in a spec that must be those of other entries.

use base::diagnostic::Rule;
use base::suggest;
use indexmap::{IndexMap, IndexSet};
use schemars::{JsonSchema, SchemaGenerator};

use super::example;
use super::report::Report;
use crate::{Cluster, EntryKind, NodeChoice, Notes};

/// A suggestion costs a pass over every candidate, so only this many findings get one.
const MAX_SUGGESTIONS: usize = 200;

pub static UNKNOWN_REFERENCE: Rule = Rule {
    summary: "A spec names a processor, node type, partition, QoS or host that it does not have.",
    explanation: "Correct the name, or add the entry. If a list of partitions, QoS, features or \
                  login hosts is incomplete on purpose, name it in `partial`.",
    failing: example!("nodes.standard.count = 8", r#"partitions.batch.nodes = ["standrad"]"#),
    passing: example!("nodes.standard.count = 8", r#"partitions.batch.nodes = ["standard"]"#),
    ..Rule::error("unknown-reference")
};

/// The entries that a name can refer to.
struct Targets<'a> {
    noun: &'static str,
    table: &'static str,
    names: IndexSet<&'a str>,
    /// Whether a name that is not among them is wrong.
    complete: bool,
    any_case: bool,
}

impl<'a> Targets<'a> {
    fn of(cluster: &'a Cluster, kind: EntryKind) -> Self {
        let mut names: IndexSet<&str> = cluster.entries(kind).iter().map(|it| it.key).collect();
        let addresses = cluster.login_hosts.values().filter_map(|host| host.address.as_deref());
        match kind {
            EntryKind::Feature => names.extend(cluster.feature_names()),
            EntryKind::LoginHost => names.extend(addresses),
            _ => {}
        }
        // A node type's key means nothing outside the spec, even if that lists only some nodes.
        let complete = kind == EntryKind::NodeType || cluster.lists_all(kind);
        let any_case = kind == EntryKind::Qos;
        Self { noun: kind.noun(), table: kind.table(), names, complete, any_case }
    }

    fn check(&self, report: &mut Report<'_>, key: &str, name: &str) {
        let known = self.names.contains(name)
            || (self.any_case && self.names.iter().any(|other| other.eq_ignore_ascii_case(name)));
        if report.count(
            key,
            (known || self.complete).then_some(known),
            "an entry of this name, and its list is partial",
        ) != Some(false)
        {
            return;
        }
        let help = if self.names.is_empty() || report.found.len() >= MAX_SUGGESTIONS {
            format!("describe it in `[{}]`", self.table)
        } else {
            suggest::help(name, self.names.iter().copied())
        };
        report
            .add(&UNKNOWN_REFERENCE, key, format!("there is no {} `{name}`", self.noun))
            .help(help);
    }

    fn optional(&self, report: &mut Report<'_>, parent: &str, key: &str, name: &Option<String>) {
        if let Some(name) = name {
            self.check(report, &format!("{parent}.{key}"), name);
        }
    }

    fn list(&self, report: &mut Report<'_>, parent: &str, key: &str, names: Option<&Vec<String>>) {
        for (index, name) in names.into_iter().flatten().enumerate() {
            self.check(report, &format!("{parent}.{key}.{index}"), name);
        }
    }

    fn keys(&self, report: &mut Report<'_>, table: &str, counts: Option<&IndexMap<String, u64>>) {
        for (name, _) in counts.into_iter().flatten() {
            self.check(report, &format!("{table}.{name}"), name);
        }
    }
}

pub fn check(report: &mut Report<'_>) {
    use EntryKind::*;
    let cluster = report.cluster;
    let [cpus, systems, nodes, networks, features, partitions, qos, logins] =
        [Processor, System, NodeType, Network, Feature, Partition, Qos, LoginHost]
            .map(|kind| Targets::of(cluster, kind));
    for (name, cpu) in &cluster.cpus {
        notes(report, &format!("cpus.{name}"), cpu, &cpu.notes);
    }
    for (name, node) in &cluster.nodes {
        let at = format!("nodes.{name}");
        cpus.optional(report, &at, "cpu", &node.cpu);
        systems.optional(report, &at, "system", &node.system);
        networks.list(report, &at, "networks", Some(&node.networks));
        notes(report, &at, node, &node.notes);
    }
    for (name, feature) in &cluster.features {
        features.list(report, &format!("features.{name}"), "excludes", Some(&feature.excludes));
    }
    for (name, network) in &cluster.networks {
        notes(report, &format!("networks.{name}"), network, &network.notes);
        for (cell_name, cell) in &network.cells {
            let at = format!("networks.{name}.cells.{cell_name}");
            nodes.keys(report, &format!("{at}.nodes"), cell.nodes.as_ref());
            notes(report, &at, cell, &cell.notes);
        }
    }
    notes(report, "scheduler", &cluster.scheduler, &cluster.scheduler.notes);
    for (name, partition) in &cluster.partitions {
        let at = format!("partitions.{name}");
        match &partition.nodes {
            Some(NodeChoice::Types(types)) => nodes.list(report, &at, "nodes", Some(types)),
            Some(NodeChoice::Counts(n)) => nodes.keys(report, &format!("{at}.nodes"), Some(n)),
            None => {}
        }
        partitions.list(report, &at, "overlaps", Some(&partition.overlaps));
        partitions.optional(report, &at, "alternate", &partition.alternate);
        qos.optional(report, &at, "qos", &partition.qos);
        qos.list(report, &at, "allowed_qos", partition.allowed_qos.as_ref());
        qos.list(report, &at, "denied_qos", Some(&partition.denied_qos));
        logins.list(report, &at, "submit_hosts", partition.submit_hosts.as_ref());
        notes(report, &at, partition, &partition.notes);
    }
    for (name, qos) in &cluster.qos {
        let at = format!("qos.{name}");
        partitions.list(report, &at, "partitions", qos.partitions.as_ref());
        notes(report, &at, qos, &qos.notes);
    }
    for (name, quota) in &cluster.shared_limits {
        let at = format!("shared_limits.{name}");
        partitions.list(report, &at, "partitions", Some(&quota.partitions));
        notes(report, &at, quota, &quota.notes);
    }
    for (name, system) in &cluster.systems {
        let at = format!("systems.{name}");
        logins.list(report, &at, "submit_hosts", system.submit_hosts.as_ref());
        notes(report, &at, system, &system.notes);
    }
    for (name, host) in &cluster.login_hosts {
        let at = format!("login_hosts.{name}");
        logins.optional(report, &at, "via", &host.via);
        nodes.optional(report, &at, "node", &host.node);
        notes(report, &at, host, &host.notes);
    }
    for (name, area) in &cluster.filesystems {
        let at = format!("filesystems.{name}");
        nodes.list(report, &at, "nodes", area.nodes.as_ref());
        partitions.list(report, &at, "recommended_for", Some(&area.recommended_for));
        notes(report, &at, area, &area.notes);
    }
}

/// A note on a key that the entry cannot have would never be shown.
fn notes<T: JsonSchema>(report: &mut Report<'_>, at: &str, _entry: &T, notes: &Notes) {
    if notes.is_empty() {
        return;
    }
    let schema = T::json_schema(&mut SchemaGenerator::default());
    let Some(serde_json::Value::Object(fields)) = schema.get("properties") else { return };
    let names = fields.keys().map(String::as_str).collect();
    let keys = Targets { noun: "key", table: "notes", names, complete: true, any_case: false };
    for key in notes.keys() {
        keys.check(report, &format!("{at}.notes.{key}"), key.split('.').next().unwrap_or(key));
    }
}
