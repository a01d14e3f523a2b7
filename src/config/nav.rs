//! An entry of `nav`, in the shapes that MkDocs uses: a path, or a title with a path or a list.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Debug)]
pub struct NavEntry {
    pub title: Option<String>,
    pub target: NavTarget,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum NavTarget {
    /// A page, a folder or an address.
    Path(String),
    Section(Vec<NavEntry>),
}

impl Serialize for NavEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(title) = &self.title else { return self.target.serialize(serializer) };
        serializer.collect_map([(title, &self.target)])
    }
}

impl<'de> Deserialize<'de> for NavEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = NavEntry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a path, or a title with a path or a list")
    }

    fn visit_str<E>(self, path: &str) -> Result<NavEntry, E> {
        Ok(NavEntry { title: None, target: NavTarget::Path(path.to_owned()) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<NavEntry, A::Error> {
        match (map.next_entry::<String, NavTarget>()?, map.next_key::<String>()?) {
            (Some((title, target)), None) => Ok(NavEntry { title: Some(title), target }),
            _ => Err(de::Error::custom(
                "a navigation entry needs exactly one title; write each as an item of the list",
            )),
        }
    }
}

impl<'de> Deserialize<'de> for NavTarget {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TargetVisitor)
    }
}

struct TargetVisitor;

impl<'de> Visitor<'de> for TargetVisitor {
    type Value = NavTarget;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a path, or a list of entries")
    }

    fn visit_str<E>(self, path: &str) -> Result<NavTarget, E> {
        Ok(NavTarget::Path(path.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<NavTarget, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(NavTarget::Section)
    }
}

impl JsonSchema for NavEntry {
    fn schema_name() -> Cow<'static, str> {
        "NavEntry".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let list = generator.subschema_for::<Vec<NavEntry>>();
        json_schema!({
            "description": "A page or folder, or a title with a page, a folder, an address or a list.",
            "anyOf": [
                { "type": "string" },
                {
                    "type": "object",
                    "minProperties": 1,
                    "maxProperties": 1,
                    "additionalProperties": { "anyOf": [{ "type": "string" }, list] },
                },
            ],
        })
    }
}
