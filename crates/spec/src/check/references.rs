//! Targets in a spec that must be those of other entries.

use base::diagnostic::{Rule, Severity};
use base::suggest;
use indexmap::IndexSet;
use schemars::{JsonSchema, SchemaGenerator};

use super::example;
use super::report::Report;
use crate::{Cluster, List, NodeChoice, Notes};

/// A suggestion costs a pass over every candidate, so only this many findings get one.
const MAX_SUGGESTIONS: usize = 200;

pub static UNKNOWN_REFERENCE: Rule = Rule {
    name: "unknown-reference",
    severity: Severity::Error,
    properties: &[],
    summary: "A spec names a processor, node type, partition, QoS or host that it does not have.",
    explanation: "Correct the name, or add the entry. If a list of partitions, QoS, features or \
                  login hosts is incomplete on purpose, name it in `partial`.",
    failing: example!("nodes.standard.count = 8", r#"partitions.batch.nodes = ["standrad"]"#),
    passing: example!("nodes.standard.count = 8", r#"partitions.batch.nodes = ["standard"]"#),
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
    fn new(
        noun: &'static str,
        table: &'static str,
        keys: impl Iterator<Item = &'a String>,
    ) -> Self {
        let names = keys.map(String::as_str).collect();
        Self { noun, table, names, complete: true, any_case: false }
    }

    /// Marks names that also exist outside the spec, which may then list only some of them.
    fn maybe_partial(self, cluster: &Cluster, list: List) -> Self {
        Self { complete: cluster.is_complete(list), ..self }
    }

    fn check(&self, report: &mut Report<'_>, key: &str, name: &str) {
        let known = self.names.contains(name)
            || (self.any_case && self.names.iter().any(|other| other.eq_ignore_ascii_case(name)));
        if report.count((known || self.complete).then_some(known)) != Some(false) {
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

    fn list<'n>(
        &self,
        report: &mut Report<'_>,
        parent: &str,
        key: &str,
        names: impl IntoIterator<Item = &'n String>,
    ) {
        for (index, name) in names.into_iter().enumerate() {
            self.check(report, &format!("{parent}.{key}.{index}"), name);
        }
    }

    fn keys<'n>(
        &self,
        report: &mut Report<'_>,
        table: &str,
        keys: impl Iterator<Item = &'n String>,
    ) {
        for name in keys {
            self.check(report, &format!("{table}.{name}"), name);
        }
    }
}

struct AllTargets<'a> {
    cpus: Targets<'a>,
    systems: Targets<'a>,
    nodes: Targets<'a>,
    networks: Targets<'a>,
    features: Targets<'a>,
    partitions: Targets<'a>,
    qos: Targets<'a>,
    logins: Targets<'a>,
}

impl<'a> AllTargets<'a> {
    fn of(c: &'a Cluster) -> Self {
        let addresses = c.login_hosts.values().filter_map(|host| host.address.as_ref());
        let features =
            Targets::new("feature", "features", c.features.keys()).maybe_partial(c, List::Features);
        Self {
            cpus: Targets::new("processor", "cpus", c.cpus.keys()),
            systems: Targets::new("system", "systems", c.systems.keys()),
            nodes: Targets::new("node type", "nodes", c.nodes.keys()),
            networks: Targets::new("network", "networks", c.networks.keys()),
            features: Targets { names: c.feature_names().collect(), ..features },
            partitions: Targets::new("partition", "partitions", c.partitions.keys())
                .maybe_partial(c, List::Partitions),
            qos: Targets { any_case: true, ..Targets::new("QoS", "qos", c.qos.keys()) }
                .maybe_partial(c, List::Qos),
            logins: Targets::new(
                "login host",
                "login_hosts",
                c.login_hosts.keys().chain(addresses),
            )
            .maybe_partial(c, List::LoginHosts),
        }
    }
}

pub fn check(report: &mut Report<'_>) {
    let lists = AllTargets::of(report.cluster);
    hardware(report, &lists);
    scheduling(report, &lists);
    storage_and_logins(report, &lists);
}

fn hardware(report: &mut Report<'_>, lists: &AllTargets<'_>) {
    let cluster = report.cluster;
    for (name, cpu) in &cluster.cpus {
        notes(report, &format!("cpus.{name}"), cpu, &cpu.notes);
    }
    for (name, node) in &cluster.nodes {
        let at = format!("nodes.{name}");
        lists.cpus.optional(report, &at, "cpu", &node.cpu);
        lists.systems.optional(report, &at, "system", &node.system);
        lists.networks.list(report, &at, "networks", &node.networks);
        notes(report, &at, node, &node.notes);
    }
    for (name, feature) in &cluster.features {
        lists.features.list(report, &format!("features.{name}"), "excludes", &feature.excludes);
    }
    for (name, network) in &cluster.networks {
        notes(report, &format!("networks.{name}"), network, &network.notes);
        for (cell_name, cell) in &network.cells {
            let at = format!("networks.{name}.cells.{cell_name}");
            let types = cell.nodes.iter().flat_map(|nodes| nodes.keys());
            lists.nodes.keys(report, &format!("{at}.nodes"), types);
            notes(report, &at, cell, &cell.notes);
        }
    }
}

fn scheduling(report: &mut Report<'_>, lists: &AllTargets<'_>) {
    let cluster = report.cluster;
    notes(report, "scheduler", &cluster.scheduler, &cluster.scheduler.notes);
    for (name, partition) in &cluster.partitions {
        let at = format!("partitions.{name}");
        match &partition.nodes {
            Some(NodeChoice::Types(types)) => lists.nodes.list(report, &at, "nodes", types),
            Some(NodeChoice::Counts(n)) => {
                lists.nodes.keys(report, &format!("{at}.nodes"), n.keys())
            }
            None => {}
        }
        lists.partitions.list(report, &at, "overlaps", &partition.overlaps);
        lists.partitions.optional(report, &at, "alternate", &partition.alternate);
        lists.qos.optional(report, &at, "qos", &partition.qos);
        lists.qos.list(report, &at, "allowed_qos", partition.allowed_qos.iter().flatten());
        lists.qos.list(report, &at, "denied_qos", &partition.denied_qos);
        lists.logins.list(report, &at, "submit_hosts", partition.submit_hosts.iter().flatten());
        notes(report, &at, partition, &partition.notes);
    }
    for (name, qos) in &cluster.qos {
        let at = format!("qos.{name}");
        lists.partitions.list(report, &at, "partitions", qos.partitions.iter().flatten());
        notes(report, &at, qos, &qos.notes);
    }
}

fn storage_and_logins(report: &mut Report<'_>, lists: &AllTargets<'_>) {
    let cluster = report.cluster;
    for (name, system) in &cluster.systems {
        let at = format!("systems.{name}");
        lists.logins.list(report, &at, "submit_hosts", system.submit_hosts.iter().flatten());
        notes(report, &at, system, &system.notes);
    }
    for (name, host) in &cluster.login_hosts {
        let at = format!("login_hosts.{name}");
        lists.logins.optional(report, &at, "via", &host.via);
        lists.nodes.optional(report, &at, "node", &host.node);
        notes(report, &at, host, &host.notes);
    }
    for (name, area) in &cluster.filesystems {
        let at = format!("filesystems.{name}");
        lists.nodes.list(report, &at, "nodes", area.nodes.iter().flatten());
        lists.partitions.list(report, &at, "recommended_for", &area.recommended_for);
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
    let keys = Targets::new("key", "notes", fields.keys());
    for key in notes.keys() {
        keys.check(report, &format!("{at}.notes.{key}"), key.split('.').next().unwrap_or(key));
    }
}
