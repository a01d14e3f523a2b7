//! The two ways to write a partition's `nodes`.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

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
