//! A limit, which is not always a number.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::text::TextVisitor;
use super::{Amount, Duration, Memory, Storage, parse_count};
use crate::text::{after_prefix, among};

const UNLIMITED: &[&str] = &["unlimited", "infinite", "infinity", "no limit", "no quota", "∞"];
const TO_BE_ANNOUNCED: &[&str] = &["to be announced", "tba", "tbd", "tbc", "to be determined"];
const VARIES: &[&str] = &["varies", "by reservation", "by application", "on request"];
const ABOUT: &[&str] = &["about", "approximately", "approx.", "approx", "around", "ca.", "~", "≈"];

/// Only `Exactly` binds a check. A limit that is not known at all is an absent key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit<T> {
    Exactly(T),
    About(T),
    Unlimited,
    ToBeAnnounced,
    /// Set case by case. Holds the words to print, such as `by reservation`.
    Varies(&'static str),
}

impl<T> Limit<T> {
    /// The figure, if it is one that a check may rely on.
    pub fn exact(self) -> Option<T> {
        match self {
            Self::Exactly(value) => Some(value),
            _ => None,
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Limit<U> {
        match self {
            Self::Exactly(value) => Limit::Exactly(convert(value)),
            Self::About(value) => Limit::About(convert(value)),
            Self::Unlimited => Limit::Unlimited,
            Self::ToBeAnnounced => Limit::ToBeAnnounced,
            Self::Varies(words) => Limit::Varies(words),
        }
    }
}

/// What a limit can be a limit of.
pub trait Limited: FromStr<Err: fmt::Display> {
    fn parse(text: &str) -> Result<Self, String> {
        Self::from_str(text).map_err(|error| error.to_string())
    }
}

impl Limited for Amount {}
impl Limited for Duration {}
impl Limited for Memory {}
impl Limited for Storage {}

impl Limited for u64 {
    fn parse(text: &str) -> Result<Self, String> {
        parse_count(text)
    }
}

impl<T: Limited> FromStr for Limit<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let approximate = ABOUT.iter().find_map(|lead| after_prefix(text, lead));
        if among(UNLIMITED, text).is_some() {
            Ok(Self::Unlimited)
        } else if among(TO_BE_ANNOUNCED, text).is_some() {
            Ok(Self::ToBeAnnounced)
        } else if let Some(words) = among(VARIES, text) {
            Ok(Self::Varies(words))
        } else if let Some(figure) = approximate {
            T::parse(figure).map(Self::About)
        } else if text.contains(|c: char| c.is_ascii_digit()) {
            T::parse(text).map(Self::Exactly)
        } else {
            Err(format!(
                "`{text}` is not a limit; write a figure, \"about\" and a figure, \"unlimited\", \
                 \"to be announced\" or \"varies\", or leave the key out if it is unknown"
            ))
        }
    }
}

impl<T: fmt::Display> fmt::Display for Limit<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(value) => value.fmt(f),
            Self::About(value) => write!(f, "{} {value}", ABOUT[0]),
            Self::Unlimited => f.write_str(UNLIMITED[0]),
            Self::ToBeAnnounced => f.write_str(TO_BE_ANNOUNCED[0]),
            Self::Varies(words) => f.write_str(words),
        }
    }
}

impl<T: Serialize + fmt::Display> Serialize for Limit<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Exactly(value) => value.serialize(serializer),
            _ => serializer.collect_str(self),
        }
    }
}

impl<'de, T: Limited> Deserialize<'de> for Limit<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextVisitor::new("a figure, or a word such as \"unlimited\""))
    }
}

impl<T: JsonSchema> JsonSchema for Limit<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Limit_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "anyOf": [
                generator.subschema_for::<T>(),
                { "type": "string", "examples": ["unlimited", "to be announced", "varies"] }
            ]
        })
    }
}
