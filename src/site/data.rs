//! The data files that a site lists, as plain values.

mod csv;
mod json;

use std::sync::Arc;

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use base::places::{Places, child_key};
use base::source::{Source, Span};
use base::toml_file::{self, INVALID_SYNTAX, INVALID_VALUE};
use base::yaml;
use indexmap::IndexMap;
use tera::Value;

pub use self::json::json;
use super::spec_copies::SpecCopies;
use crate::config::Config;
use crate::world::World;

/// The most values in all data files of a site: room for a million cells and their rows.
const MAX_VALUES_IN_ALL: usize = 2_000_000;
/// Text counts as one more value for each so many bytes.
const BYTES_PER_VALUE: usize = 64;

/// Each file's value by its name, held as templates take it so that there is one copy. A file that
/// cannot be read is none, and one that holds nothing is an empty list.
pub fn read(
    world: &World,
    config: &Config,
    places: &Places,
    spec_copies: &SpecCopies,
    diagnostics: &mut Vec<Diagnostic>,
) -> IndexMap<String, Value> {
    let (mut data, mut in_all) = (IndexMap::new(), 0);
    for (name, path) in &config.data {
        let at = places.get(&child_key("data", name));
        // Past the limit, no further file is read.
        let value = (in_all <= MAX_VALUES_IN_ALL).then(|| {
            let source = spec_copies.read_unless_copy(world, path);
            let source = source.map_err(|error| error.diagnostic(path, at.clone()))?;
            let value = parse(&source, at.clone())?;
            in_all += count(&value);
            if in_all > MAX_VALUES_IN_ALL {
                return Err(Box::new(too_many_in_all(at)));
            }
            Ok(if value.is_none() { Vec::<Value>::new().into() } else { value })
        });
        let value = value.and_then(|value| value.map_err(|fault| diagnostics.push(*fault)).ok());
        data.insert(name.clone(), value.unwrap_or_else(Value::none));
    }
    data
}

/// The rows of a CSV or TSV file, the header first, with the text and the place of each cell.
pub(super) fn placed_cells(source: &Arc<Source>) -> Option<Vec<Vec<(String, Span)>>> {
    matches!(extension(source).as_str(), "csv" | "tsv").then(|| csv::placed_cells(source))?
}

fn extension(source: &Source) -> String {
    source.path.rsplit('.').next().unwrap_or("").to_lowercase()
}

/// How many values there are within this one.
fn count(value: &Value) -> usize {
    let items = value.as_array().into_iter().flatten();
    let fields = value.as_map().into_iter().flat_map(|map| map.values());
    let text = value.as_str().map_or(0, |text| text.len() / BYTES_PER_VALUE);
    text + items.chain(fields).map(|inner| 1 + count(inner)).sum::<usize>()
}

fn too_many_in_all(at: Span) -> Diagnostic {
    let message = format!(
        "with this one, the data files have more than the limit of {MAX_VALUES_IN_ALL} values"
    );
    Diagnostic::new(&LIMIT_EXCEEDED, at, message).help("leave out what no page prints")
}

/// Frees each part as soon as it is converted.
fn for_templates(value: serde_json::Value) -> Value {
    match value {
        serde_json::Value::Array(items) => {
            items.into_iter().map(for_templates).collect::<Vec<_>>().into()
        }
        serde_json::Value::Object(fields) => {
            let fields = fields.into_iter().map(|(key, value)| (key.into(), for_templates(value)));
            fields.collect::<tera::Map>().into()
        }
        single => Value::from_serializable(&single),
    }
}

pub fn parse(source: &Arc<Source>, named_at: Span) -> Result<Value, Box<Diagnostic>> {
    if source.text.trim_start().starts_with("```") {
        let at = source.text.find('`').unwrap_or(0);
        let message = "the data stand within a Markdown fence";
        let fault = Diagnostic::new(&INVALID_SYNTAX, source.span(at..at + 3), message);
        return Err(fault.help("remove the lines of backticks").into());
    }
    match extension(source).as_str() {
        "yml" | "yaml" => yaml::read_data(source).map(for_templates),
        "toml" => toml_file::read_data(source).map(for_templates),
        "json" => json::read_data(source).map(for_templates),
        "csv" | "tsv" => csv::parse(source),
        _ => {
            let message = format!("the name `{}` does not tell its format", source.path);
            let fault = Diagnostic::new(&INVALID_VALUE, named_at, message);
            Err(fault.help("end it in `.yml`, `.yaml`, `.toml`, `.json`, `.csv` or `.tsv`").into())
        }
    }
}
