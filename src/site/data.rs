//! The data files that a site lists, as plain values.

mod csv;

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::files::Root;
use crate::places::{Places, child_key};
use crate::source::{Source, Span};
use crate::toml_file::{self, INVALID_SYNTAX, INVALID_VALUE};
use crate::yaml::{self, Dialect};

/// A file that cannot be read is null.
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
        let value = source.and_then(|source| parse(&source, at)).unwrap_or_else(|fault| {
            diagnostics.push(*fault);
            Value::Null
        });
        data.insert(name.clone(), value);
    }
    data
}

pub fn parse(source: &Arc<Source>, named_at: Span) -> Result<Value, Box<Diagnostic>> {
    match source.path.rsplit('.').next().unwrap_or("").to_lowercase().as_str() {
        "yml" | "yaml" => Ok(yaml::read(source, 0..source.text.len(), Dialect::Data)?.0),
        "toml" => match source.text.parse::<toml::Table>() {
            Ok(table) => Ok(from_toml(table.into())),
            Err(error) => Err(toml_file::syntax_fault(source, &error).into()),
        },
        "json" => json(source),
        "csv" | "tsv" => csv::parse(source),
        _ => {
            let message = format!("the name `{}` does not tell its format", source.path);
            let fault = Diagnostic::new(&INVALID_VALUE, named_at, message);
            Err(fault.help("end it in `.yml`, `.yaml`, `.toml`, `.json`, `.csv` or `.tsv`").into())
        }
    }
}

pub fn json<T: serde::de::DeserializeOwned>(source: &Arc<Source>) -> Result<T, Box<Diagnostic>> {
    serde_json::from_str(&source.text).map_err(|error| {
        let lines = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        let message = message.split(" at line ").next().unwrap_or(&message);
        let fault = Diagnostic::new(&INVALID_SYNTAX, source.span(at..at + 1), message);
        fault.help("correct the JSON at this place").into()
    })
}

fn from_toml(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(from_toml).collect(),
        toml::Value::Table(table) => table.into_iter().map(|(k, v)| (k, from_toml(v))).collect(),
    }
}
