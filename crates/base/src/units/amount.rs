//! An amount of a generic resource, as Slurm counts it: `4`, `800G`.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::{Memory, parse_count};
use crate::read_as_text;

/// From here on, an amount is taken to be bytes and prints with a suffix.
const SUFFIXED_FROM: u64 = 1 << 20;

/// A count, whose suffixes `K`, `M`, `G`, `T` and `P` are binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amount(pub u64);

read_as_text!(Amount, ["integer", "string"], "a count such as 4, or a size such as \"800G\"");

impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim_end().ends_with(char::is_alphabetic) {
            text.parse().map(|size: Memory| Self(size.bytes()))
        } else {
            parse_count(text).map(Self)
        }
    }
}

/// As Slurm takes it.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 > 0 && self.0.is_multiple_of(SUFFIXED_FROM) {
            f.write_str(&Memory::from_bytes(self.0).slurm())
        } else {
            self.0.fmt(f)
        }
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            count @ ..SUFFIXED_FROM => serializer.serialize_u64(count),
            _ => serializer.collect_str(self),
        }
    }
}
