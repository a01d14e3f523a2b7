//! Partitions.

use std::fmt;

use base::hostlist::HostList;
use base::units::{Duration, Memory};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::limits::fields::with_all_limits;
use super::{Allocation, Extra, Notes, Stated};

with_all_limits! {
    /// A partition, also called a queue.
    #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
    #[serde(default, deny_unknown_fields)]
    pub struct Partition {
        /// What it is for.
        pub description: Option<String>,
        /// Whether jobs that name no partition run here.
        pub default: bool,
        /// Its name in Slurm is not published, so its key is only a label.
        pub unnamed: bool,
        pub state: State,
        /// The partition that gets its jobs while it is drained or inactive.
        pub alternate: Option<String>,
        /// The Slurm cluster that it belongs to, as `--clusters` names it.
        pub cluster: Option<String>,
        /// Its node types: `["standard"]`, or `{ standard = 4 }` for some nodes of a type.
        pub nodes: Option<NodeChoice>,
        /// Its hosts, besides those of `nodes`.
        pub hosts: Option<HostList>,
        /// Its size, where it has only some of `nodes` or their types are unknown.
        pub node_count: Option<u64>,
        /// Partitions that it shares nodes with, where `nodes` and `hosts` do not show that.
        pub overlaps: Vec<String>,
        /// The features of its nodes, where the node types are unknown.
        pub features: Option<Vec<String>>,
        /// The smallest unit that a job is given, where it is not the scheduler's.
        pub allocation: Option<Allocation>,
        /// The QoS whose limits hold for every job here.
        pub qos: Option<String>,
        /// The only QoS that jobs may have.
        pub allowed_qos: Option<Vec<String>>,
        /// The QoS that jobs may not have.
        pub denied_qos: Vec<String>,
        /// `ReqResv`.
        pub requires_reservation: bool,
        /// `RootOnly`.
        pub root_only: bool,
        /// Options that a job must give: `--qos=large`, or `--mem` for any value.
        pub required_options: Vec<String>,
        /// Options that a job may not give: `--mem` with any value, or `--mem=0` with that one.
        pub forbidden_options: Vec<String>,
        /// The login hosts from which its jobs are submitted.
        pub submit_hosts: Option<Vec<String>>,
        /// Who may use it, if not everyone.
        pub access: Option<String>,
        /// How its use is charged.
        pub billing: Option<String>,
        /// Published figures for its nodes. Each is recomputed.
        pub stated: Stated,
        /// Keeps the entry out of everything that is published.
        pub hidden: bool,
        pub notes: Notes,
        pub extra: Extra,
    }
    defaults {
        /// The time limit of a job that gives none.
        default_time: Duration = (Default, Time, Job),
        default_memory_per_cpu: Memory = (Default, Memory, Cpu),
        /// For each physical core, however many CPUs it has.
        default_memory_per_core: Memory = (Default, Memory, Core),
        default_memory_per_node: Memory = (Default, Memory, Node),
        default_memory_per_gpu: Memory = (Default, Memory, Gpu),
        default_cpus_per_gpu: u64 = (Default, Cpus, Gpu),
    }
}

/// Whether a partition takes and starts jobs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    Up,
    /// It takes jobs, but starts none.
    Down,
    /// It starts waiting jobs, but takes no new ones.
    Drain,
    /// It neither takes nor starts jobs.
    Inactive,
    /// The centre has closed it.
    Disabled,
    /// The centre has closed it for good.
    Retired,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Drain => "drain",
            Self::Inactive => "inactive",
            Self::Disabled => "disabled",
            Self::Retired => "retired",
        }
    }
}

/// A partition's `nodes`: whole node types, or so many nodes of each.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum NodeChoice {
    Types(Vec<String>),
    Counts(IndexMap<String, u64>),
}

impl NodeChoice {
    /// Each node type, with its count if only some of its nodes are meant.
    pub fn entries(&self) -> Vec<(&str, Option<u64>)> {
        match self {
            Self::Types(names) => names.iter().map(|name| (name.as_str(), None)).collect(),
            Self::Counts(counts) => {
                counts.iter().map(|(name, &n)| (name.as_str(), Some(n))).collect()
            }
        }
    }
}

// This is written out because serde's untagged enums lose the place and the cause of a fault.
impl<'de> Deserialize<'de> for NodeChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = NodeChoice;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(
                    "node types; write `nodes = [\"standard\"]`, `nodes = { standard = 4 }`, \
                     `hosts = \"n[1-4]\"` or `node_count = 4`",
                )
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<NodeChoice, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(NodeChoice::Types)
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<NodeChoice, A::Error> {
                IndexMap::deserialize(MapAccessDeserializer::new(table)).map(NodeChoice::Counts)
            }
        }

        deserializer.deserialize_any(Either)
    }
}
