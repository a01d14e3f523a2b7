//! Serde and JSON Schema for values that are written as text.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{Error, MapAccess, Visitor};

/// Reads a string, number or TOML date through `FromStr`, so that a bare number gets the type's
/// own advice.
pub struct TextVisitor<T>(&'static str, PhantomData<T>);

impl<T> TextVisitor<T> {
    pub fn new(expected: &'static str) -> Self {
        Self(expected, PhantomData)
    }
}

impl<'de, T: FromStr<Err = String>> Visitor<'de> for TextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    /// Unquoted dates and times pass through serde as a map with one private key.
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        match map.next_key::<String>()? {
            Some(key) if key.starts_with("$__toml") => self.visit_str(&map.next_value::<String>()?),
            _ => Err(Error::custom(format!("a table is not allowed here; write {}", self.0))),
        }
    }
}

/// Gives a type with `FromStr` and `Display` its serde and schema. `$json` are its JSON types.
#[macro_export]
macro_rules! written_as_text {
    ($type:ident, $json:tt, $expected:literal) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        $crate::read_as_text!($type, $json, $expected);
    };
}

/// The reading half of [`written_as_text`], for a type with a `Serialize` of its own.
#[macro_export]
macro_rules! read_as_text {
    ($type:ident, $json:tt, $expected:literal) => {
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any($crate::units::text::TextVisitor::new($expected))
            }
        }

        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": $json, "description": $expected })
            }
        }
    };
}

/// Compares and orders a type by the number that its method `$key` gives, whatever its spelling.
macro_rules! ordered_by {
    ($type:ty, $key:ident) => {
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.$key() == other.$key()
            }
        }

        impl Eq for $type {}

        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl Ord for $type {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.$key().cmp(&other.$key())
            }
        }
    };
}

pub(crate) use ordered_by;
