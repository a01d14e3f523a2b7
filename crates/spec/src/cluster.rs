//! The top of a spec, and its small entries.

use std::fmt;

use base::units::Date;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Extra, FileSystem, Network, NodeType, Notes, Partition, Processor, Qos, Scheduler,
    SharedLimits, SharedWith, Stated, Wrapper,
};

/// The facts of one cluster. Only `name` is required: a key that is left out is unknown.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cluster {
    /// The version of this file's format: 1.
    pub format: Option<u32>,
    /// How pages and commands name the cluster. By default, the name of its folder.
    pub id: Option<String>,
    /// The name that readers see.
    pub name: String,
    /// Other names by which headings, tabs and paths refer to the cluster.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// One sentence about the cluster.
    pub summary: Option<String>,
    /// The centre that runs it.
    pub operator: Option<String>,
    pub location: Option<String>,
    pub vendor: Option<String>,
    /// The operating system.
    pub os: Option<String>,
    /// Where the figures come from.
    #[serde(default)]
    pub sources: Vec<Link>,
    /// The lists that lack some of their entries. Any other list that is given is complete.
    #[serde(default)]
    pub partial: Vec<List>,
    /// Keeps the host names of node types and partitions out of everything that is published.
    #[serde(default)]
    pub hide_hosts: bool,
    #[serde(default)]
    pub scheduler: Scheduler,
    /// Machines with names of their own that share this cluster's scheduler.
    #[serde(default)]
    pub systems: IndexMap<String, System>,
    /// Processor models.
    #[serde(default)]
    pub cpus: IndexMap<String, Processor>,
    /// Node types. No node belongs to two of them.
    #[serde(default)]
    pub nodes: IndexMap<String, NodeType>,
    /// What node features mean, by the name that `--constraint` takes.
    #[serde(default)]
    pub features: IndexMap<String, Feature>,
    #[serde(default)]
    pub partitions: IndexMap<String, Partition>,
    #[serde(default)]
    pub qos: IndexMap<String, Qos>,
    /// Quotas that several partitions have together.
    #[serde(default)]
    pub shared_limits: IndexMap<String, SharedLimits>,
    /// The site's own commands that submit jobs, by the name that users type.
    #[serde(default)]
    pub wrappers: IndexMap<String, Wrapper>,
    #[serde(default)]
    pub filesystems: IndexMap<String, FileSystem>,
    /// QoS and file systems that the spec of another cluster defines, by that cluster's id.
    #[serde(default)]
    pub shared_with: IndexMap<String, SharedWith>,
    /// Hosts that users log in to, by the name that `submit_hosts` uses.
    #[serde(default)]
    pub login_hosts: IndexMap<String, LoginHost>,
    #[serde(default)]
    pub networks: IndexMap<String, Network>,
    #[serde(default)]
    pub timeline: Vec<Event>,
    /// Published totals of the compute nodes. Each is recomputed from the node types.
    #[serde(default)]
    pub stated: Stated,
    /// Known discrepancies, each with a reason that readers see.
    #[serde(default)]
    pub allow: Vec<Allow>,
    /// Facts of your own, for pages to print.
    #[serde(default)]
    pub extra: Extra,
}

/// A list that `partial` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum List {
    Nodes,
    /// The GPUs of node types.
    Gpus,
    /// The other generic resources of node types.
    Gres,
    Features,
    Partitions,
    Qos,
    Filesystems,
    LoginHosts,
    /// The cell types of networks.
    Cells,
}

/// As `partial` spells it.
impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Cluster {
    /// Whether a name that `list` lacks does not exist. An absent list is unknown, not empty.
    pub fn is_complete(&self, list: List) -> bool {
        let mut nodes = self.nodes.values();
        !self.partial.contains(&list)
            && match list {
                List::Nodes => nodes.any(|node| node.role == super::Role::Compute),
                List::Gpus => nodes.any(|node| node.gpus.is_some()),
                List::Gres => nodes.any(|node| node.gres.is_some()),
                List::Features => self.feature_names().next().is_some(),
                List::Partitions => !self.partitions.is_empty(),
                List::Qos => !self.qos.is_empty(),
                List::Filesystems => !self.filesystems.is_empty(),
                List::LoginHosts => !self.login_hosts.is_empty(),
                List::Cells => self.networks.values().any(|network| !network.cells.is_empty()),
            }
    }

    /// Every feature that is described, or listed for a node type or partition. Names may repeat.
    pub fn feature_names(&self) -> impl Iterator<Item = &str> {
        let of_nodes = self.nodes.values().flat_map(NodeType::feature_names);
        let of_partitions = self.partitions.values().flat_map(|p| p.features.iter().flatten());
        self.features.keys().chain(of_partitions).map(String::as_str).chain(of_nodes)
    }

    /// The entry that accepts a finding of `rule` at `key`, and its index in `allow`.
    pub fn allowance(&self, rule: &str, key: &str) -> Option<(usize, &Allow)> {
        self.allow.iter().enumerate().find(|(_, allow)| allow.rule == rule && allow.covers(key))
    }

    /// A partition and its name, borrowed from the spec.
    pub fn partition_named(&self, name: &str) -> Option<(&str, &Partition)> {
        self.partitions.get_key_value(name).map(|(key, partition)| (key.as_str(), partition))
    }

    /// A QoS and its name as the spec spells it. Slurm ignores the case of these names.
    pub fn qos_named(&self, name: &str) -> Option<(&str, &Qos)> {
        let any_case = || self.qos.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        self.qos.get_key_value(name).or_else(any_case).map(|(key, qos)| (key.as_str(), qos))
    }
}

/// A document that the figures come from.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub title: String,
    pub url: Option<String>,
}

/// A machine with a name of its own. Node types say which one they belong to.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct System {
    /// The name that readers see. By default, its key.
    pub name: Option<String>,
    pub description: Option<String>,
    /// The login hosts from which jobs for this system are submitted.
    pub submit_hosts: Option<Vec<String>>,
    /// Published totals, recomputed from the system's node types.
    pub stated: Stated,
    /// Keeps the entry out of everything that is published.
    pub hidden: bool,
    pub notes: Notes,
    pub extra: Extra,
}

/// A node feature.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Feature {
    pub description: Option<String>,
    /// Features that no node has together with this one.
    pub excludes: Vec<String>,
    /// Keeps the entry out of everything that is published.
    pub hidden: bool,
    pub extra: Extra,
}

/// A host that users log in to.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LoginHost {
    /// The name to give to `ssh`, if it is not the key.
    pub address: Option<String>,
    pub port: Option<u16>,
    pub description: Option<String>,
    /// The login host through which this one is reached.
    pub via: Option<String>,
    /// The node type of this host.
    pub node: Option<String>,
    /// Keeps the entry out of everything that is published.
    pub hidden: bool,
    pub notes: Notes,
    pub extra: Extra,
}

/// A step in the cluster's life.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub date: Date,
    /// What happened.
    pub event: String,
    /// The last day, for something that lasts.
    pub until: Option<Date>,
    /// Keeps the entry out of everything that is published.
    #[serde(default)]
    pub hidden: bool,
}

/// Accepts the findings of one rule at one place.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Allow {
    /// The name of the rule.
    pub rule: String,
    /// The dotted key of the figure, such as `stated.nodes`, or of a table that holds it.
    pub at: String,
    /// Why the figures differ. Readers see this beside the figure.
    pub reason: String,
}

impl Allow {
    /// `at` as `Places` spells it: without TOML's quotes, and with `.0` for `[0]`.
    pub fn key(&self) -> String {
        self.at.trim().replace('[', ".").replace(['"', '\'', ']'], "")
    }

    /// Whether `key` is this entry's place or lies within it.
    pub fn covers(&self, key: &str) -> bool {
        key.strip_prefix(&self.key()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}
