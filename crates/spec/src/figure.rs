//! An amount of any of the kinds that a spec limits or totals.

use std::fmt;

use base::units::{Amount, Duration, Memory, grouped};
use serde::Serialize;

/// The value of any limit. Only figures of one kind are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Figure {
    Count(u64),
    Time(Duration),
    Memory(Memory),
    Amount(Amount),
}

impl Figure {
    /// The figure in its smallest unit: seconds, bytes or pieces.
    pub fn size(self) -> u64 {
        match self {
            Self::Count(count) | Self::Amount(Amount(count)) => count,
            Self::Time(time) => time.seconds(),
            Self::Memory(memory) => memory.bytes(),
        }
    }
}

macro_rules! figures {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for Figure {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

figures!(Count(u64), Time(Duration), Memory(Memory), Amount(Amount));

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => f.write_str(&grouped(*count)),
            Self::Time(time) => time.fmt(f),
            Self::Memory(memory) => memory.fmt(f),
            Self::Amount(amount) => amount.fmt(f),
        }
    }
}

/// Adds up figures. The sum is unknown if any part is, and on overflow.
pub fn sum(parts: impl IntoIterator<Item = Option<u64>>) -> Option<u64> {
    parts.into_iter().try_fold(0u64, |total, part| total.checked_add(part?))
}
