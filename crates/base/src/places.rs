//! Where each key of a settings file stands, so that the values themselves can be plain data.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::source::{Source, Span};

/// Places are kept by whole key, so very long keys would cost their square.
pub const MAX_PLACED_KEY: usize = 512;

/// Spans by dotted key, such as `partitions.batch.max_time` or `nodes.fat.gpus.0.count`.
#[derive(Clone, Debug)]
pub struct Places {
    source: Arc<Source>,
    spans: FxHashMap<String, Span>,
}

impl Places {
    pub fn new(source: &Arc<Source>) -> Self {
        Self { source: Arc::clone(source), spans: FxHashMap::default() }
    }

    /// Records a place in the main file.
    pub fn insert_range(&mut self, key: String, range: Range<usize>) {
        self.insert(key, self.source.span(range));
    }

    /// Records a place in any file, for settings that are inherited.
    pub fn insert(&mut self, key: String, span: Span) {
        self.spans.insert(key, span);
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The value of `key` (for a table, its name), if the file has it.
    pub fn exact(&self, key: &str) -> Option<Span> {
        self.spans.get(key).cloned()
    }

    /// The value of `key`, else its nearest parent, else the start of the file.
    pub fn get(&self, mut key: &str) -> Span {
        loop {
            match (self.exact(key), key.rsplit_once('.')) {
                (Some(span), _) => return span,
                (None, Some((parent, _))) => key = parent,
                (None, None) => return self.source.span(0..0),
            }
        }
    }

    /// Every key of the file, in no order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.spans.keys().map(String::as_str)
    }
}

/// The key of `name` within `parent`, which is empty at the top.
pub fn child_key(parent: &str, name: impl std::fmt::Display) -> String {
    if parent.is_empty() { name.to_string() } else { format!("{parent}.{name}") }
}
