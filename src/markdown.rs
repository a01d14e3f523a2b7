//! Parses a page into a tree with byte ranges.

mod mkdocs;
mod options;
mod tree;

use std::sync::Arc;

use serde_json::{Map, Value};

pub use options::Options;
pub use tree::*;

use crate::diagnostic::{Diagnostic, Rule};
use crate::files::ReadError;
use crate::source::{Source, Span};

pub static RULES: &[&Rule] = &[];

/// What a page needs from the site around it.
pub trait Environment {
    /// Reads a snippet, by its path from the site's root.
    fn read(&self, path: &str) -> Result<Arc<Source>, ReadError>;

    /// Prints `{{ cluster.… }}` as plain text. The span includes the braces.
    fn value(
        &self,
        expression: &Span,
        front_matter: &Map<String, Value>,
    ) -> Result<String, Box<Diagnostic>>;
}

/// Parses a page. Whatever is wrong with it is among the document's diagnostics.
pub fn parse(source: &Arc<Source>, _options: &Options, _environment: &dyn Environment) -> Document {
    Document {
        front_matter: Map::new(),
        front_matter_places: crate::places::Places::new(source),
        blocks: Vec::new(),
        headings: Vec::new(),
        anchors: Vec::new(),
        directives: Vec::new(),
        diagnostics: Vec::new(),
    }
}
