//! The data files that a site lists, as plain values.

mod csv;
mod json;

use std::sync::Arc;

use serde_json::{Map, Value};

pub use self::json::json;
use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::files::Root;
use crate::places::{Places, child_key};
use crate::source::{Source, Span};
use crate::toml_file::{self, INVALID_SYNTAX, INVALID_VALUE};
use crate::yaml;

/// A file that cannot be read is null, and one that holds nothing is an empty list.
pub fn read(
    root: &Root,
    config: &Config,
    places: &Places,
    diagnostics: &mut Vec<Diagnostic>,
) -> Map<String, Value> {
    let mut data = Map::new();
    for (name, path) in &config.data {
        let at = places.get(&child_key("data", name));
        let source = root.read(path).map_err(|error| Box::new(error.diagnostic(path, at.clone())));
        let value = source.and_then(|source| parse(&source, at));
        let or_empty =
            |value: Value| if value.is_null() { Value::Array(Vec::new()) } else { value };
        let value = value.map(or_empty).unwrap_or_else(|fault| {
            diagnostics.push(*fault);
            Value::Null
        });
        data.insert(name.clone(), value);
    }
    data
}

pub fn parse(source: &Arc<Source>, named_at: Span) -> Result<Value, Box<Diagnostic>> {
    if source.text.trim_start().starts_with("```") {
        let at = source.text.find('`').unwrap_or(0);
        let message = "the data stand within a Markdown fence";
        let fault = Diagnostic::new(&INVALID_SYNTAX, source.span(at..at + 3), message);
        return Err(fault.help("remove the lines of backticks").into());
    }
    match source.path.rsplit('.').next().unwrap_or("").to_lowercase().as_str() {
        "yml" | "yaml" => yaml::read_data(source),
        "toml" => toml_file::read_data(source),
        "json" => json::read_data(source),
        "csv" | "tsv" => csv::parse(source),
        _ => {
            let message = format!("the name `{}` does not tell its format", source.path);
            let fault = Diagnostic::new(&INVALID_VALUE, named_at, message);
            Err(fault.help("end it in `.yml`, `.yaml`, `.toml`, `.json`, `.csv` or `.tsv`").into())
        }
    }
}
