//! Amounts as formulas over the fields of the form, and bounds on them.

use std::ops::Mul;

use serde::Serialize;

/// Each field, with the most that the form takes where no limit is known. Tasks, memory (MiB) and
/// GPUs are for each node, CPUs for each task, and time is in minutes. Memory and GPUs may be 0,
/// for the default and for none. `gpus:TYPE` is `gpus` if that type is chosen, else 0.
pub const FIELDS: [(&str, u64); 6] = [
    ("nodes", 50_000),
    ("tasks", 4096),
    ("cpus", 4096),
    ("mem", 1 << 26),
    ("gpus", 256),
    ("time", 365 * 24 * 60),
];

/// In JSON: a number, a name, or an operator followed by its operands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Formula {
    Number(u64),
    /// A field, or an amount that each kind of node defines.
    Name(String),
    Binary(&'static str, Box<Formula>, Box<Formula>),
    Ternary(&'static str, Box<Formula>, Box<Formula>, Box<Formula>),
}

pub fn name(name: impl Into<String>) -> Formula {
    Formula::Name(name.into())
}

impl From<u64> for Formula {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl<T: Into<Formula>> Mul<T> for Formula {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        match (self, other.into()) {
            (Self::Number(a), Self::Number(b)) => Self::Number(a.saturating_mul(b)),
            (Self::Number(1), other) | (other, Self::Number(1)) => other,
            (a, b) => Self::Binary("*", a.into(), b.into()),
        }
    }
}

impl Formula {
    /// Divided by `divisor`, and rounded up.
    pub fn over(self, divisor: impl Into<Self>) -> Self {
        match divisor.into() {
            Self::Number(0 | 1) => self,
            divisor => Self::Binary("/", self.into(), divisor.into()),
        }
    }

    /// Rounded up to a multiple of `step`.
    pub fn in_steps(self, step: u64) -> Self {
        self.over(step) * step.max(1)
    }

    pub fn at_least(self, other: impl Into<Self>) -> Self {
        match (self, other.into()) {
            (Self::Number(0), other) | (other, Self::Number(0)) => other,
            (a, b) if a == b => a,
            (a, b) => Self::Binary("max", a.into(), b.into()),
        }
    }

    pub fn at_most(self, other: u64) -> Self {
        Self::Binary("min", self.into(), Self::Number(other).into())
    }

    /// `set` if this is not 0, else `unset`.
    pub fn then(self, set: impl Into<Self>, unset: impl Into<Self>) -> Self {
        match (set.into(), unset.into()) {
            (set, unset) if set == unset => set,
            (set, Self::Number(0)) if set == self => set,
            (set, unset) => Self::Ternary("if", self.into(), set.into(), unset.into()),
        }
    }

    /// `field` is the one that a reader would change to meet the bound.
    pub fn must_not_exceed(self, most: u64, field: &'static str, why: String) -> Bound {
        Bound { of: self, most: Some(most), least: None, field, why }
    }

    pub fn must_reach(self, least: u64, field: &'static str, why: String) -> Bound {
        Bound { of: self, most: None, least: Some(least), field, why }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Bound {
    of: Formula,
    #[serde(skip_serializing_if = "Option::is_none")]
    most: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    least: Option<u64>,
    field: &'static str,
    why: String,
}
