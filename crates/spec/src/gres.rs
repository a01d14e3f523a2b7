//! The names of generic resources (GRES), such as `gpu:a100` or `tmpfs`.

use std::fmt;

pub const GPU: &str = "gpu";

/// A generic resource, or one type of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GresName {
    pub name: String,
    pub kind: Option<String>,
}

impl GresName {
    /// Reads `name` or `name:type`.
    pub fn parse(text: &str) -> Self {
        let (name, kind) = text.split_once(':').map_or((text, None), |(n, kind)| (n, Some(kind)));
        Self { name: name.to_owned(), kind: kind.map(str::to_owned) }
    }

    pub fn is_gpu(&self) -> bool {
        self.name == GPU
    }

    /// Whether `other` counts as some of this: a `gpu:a100` is a `gpu`, but not the reverse.
    pub fn covers(&self, other: &Self) -> bool {
        self.name == other.name && (self.kind.is_none() || self.kind == other.kind)
    }
}

impl fmt::Display for GresName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Some(kind) => write!(f, "{}:{kind}", self.name),
            None => f.write_str(&self.name),
        }
    }
}
