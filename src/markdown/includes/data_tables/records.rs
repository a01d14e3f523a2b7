//! Tables in YAML and JSON, in the shapes that pandas reads.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::places::{Places, child_key};
use base::source::Source;
use base::toml_file::{INVALID_VALUE, MAX_VALUES, too_many_values};
use base::yaml;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::Fault;
use super::arguments::Arguments;
use super::grid::{Grid, Row};

/// A value of the file, with its dotted key.
#[derive(Clone)]
struct Node<'a> {
    value: &'a Value,
    key: String,
}

/// The values of one row, by the name of their column.
type Record<'a> = Vec<(String, Node<'a>)>;

impl<'a> Node<'a> {
    /// What a table holds by name, or a list by number.
    fn entries(&self) -> Record<'a> {
        let items = self.value.as_array().into_iter().flatten().enumerate();
        let fields = self.value.as_object().into_iter().flatten();
        (items.map(|(index, value)| (index.to_string(), value)))
            .chain(fields.map(|(name, value)| (name.clone(), value)))
            .map(|(name, value)| (name.clone(), Self { value, key: child_key(&self.key, name) }))
            .collect()
    }

    fn get(&self, name: &str) -> Self {
        Self { value: &self.value[name], key: child_key(&self.key, name) }
    }

    /// A table within this one gives columns such as `limits.time`.
    fn flattened(&self, separator: &str) -> Record<'a> {
        let (nested, mut record): (Record, Record) =
            self.entries().into_iter().partition(|(_, inner)| inner.value.is_object());
        for (outer, table) in nested {
            let inner = table.flattened(separator).into_iter();
            record.extend(inner.map(|(name, node)| (format!("{outer}{separator}{name}"), node)));
        }
        record
    }

    /// Each item of a list as a row. A plain value is a row of one cell.
    fn records(&self, read: impl Fn(&Self) -> Record<'a>) -> Vec<Record<'a>> {
        let record = |(_, item): (String, Self)| match item.value {
            Value::Array(_) | Value::Object(_) => read(&item),
            _ => vec![("0".to_owned(), item)],
        };
        self.entries().into_iter().map(record).collect()
    }

    fn text(&self, places: &Places) -> String {
        match self.value {
            Value::Null => String::new(),
            Value::String(text) => text.trim_end().to_owned(),
            Value::Bool(is_on) => if *is_on { "True" } else { "False" }.to_owned(),
            Value::Number(number) => {
                places.exact(&self.key).map_or_else(|| number.to_string(), |at| at.text().into())
            }
            Value::Array(_) | Value::Object(_) => {
                let shown = |(name, inner): &(String, Self)| match self.value {
                    Value::Object(_) => format!("{name}: {}", inner.text(places)),
                    _ => inner.text(places),
                };
                self.entries().iter().map(shown).collect::<Vec<_>>().join(", ")
            }
        }
    }
}

/// `read_yaml`: a list of rows, or a single one.
pub fn yaml(file: &Arc<Source>, arguments: &mut Arguments) -> Result<Grid, Fault> {
    let (value, places) = yaml::read(file, 0..file.text.len())?;
    let mut top = Node { value: &value, key: String::new() };
    let one_step = arguments.take_text("record_path").map(|name| vec![name]);
    for name in one_step.or_else(|| arguments.take_texts("record_path")).unwrap_or_default() {
        top = top.get(&name);
    }
    let separator = arguments.take_text("sep").unwrap_or_else(|| ".".to_owned());
    let records = match top.value {
        Value::Object(_) => vec![top.flattened(&separator)],
        _ => top.records(|item| item.flattened(&separator)),
    };
    grid(records, &places)
}

/// `read_json`: a list of rows, or a table of columns unless `orient` says otherwise.
pub fn json(file: &Arc<Source>, arguments: &mut Arguments) -> Result<Grid, Fault> {
    let (value, places) = yaml::read(file, 0..file.text.len())?;
    let top = Node { value: &value, key: String::new() };
    let records = match (arguments.take_text("orient").as_deref(), &value) {
        (Some("split"), _) => {
            let names = top.get("columns").entries();
            top.get("data").records(|row| {
                let names = names.iter().map(|(_, name)| name.text(&places));
                names.zip(row.entries().into_iter().map(|(_, cell)| cell)).collect()
            })
        }
        (Some("table"), _) => top.get("data").records(Node::entries),
        (Some("index"), _) | (_, Value::Array(_)) => top.records(Node::entries),
        _ => {
            let mut rows = IndexMap::<String, Record>::new();
            for (column, cells) in top.entries() {
                for (row, cell) in cells.entries() {
                    rows.entry(row).or_default().push((column.clone(), cell));
                }
            }
            rows.into_values().collect()
        }
    };
    grid(records, &places)
}

fn grid(records: Vec<Record<'_>>, places: &Places) -> Result<Grid, Fault> {
    let names: IndexSet<&String> = records.iter().flatten().map(|(name, _)| name).collect();
    let start = places.source().span(0..0);
    if names.is_empty() {
        let fault = Diagnostic::new(&INVALID_VALUE, start, "this file holds no table");
        return Err(fault.help("write a list of rows, each with its columns by name").into());
    } else if names.len().saturating_mul(records.len()) > MAX_VALUES {
        return Err(too_many_values(start).into());
    }
    let row = |record: &Record<'_>| {
        let mut cells = vec![String::new(); names.len()];
        for (name, node) in record {
            cells[names.get_index_of(name).unwrap_or(0)] = node.text(places);
        }
        Row { line: record.first().map_or(1, |(_, node)| places.get(&node.key).line()), cells }
    };
    let head = Row { line: 1, cells: names.iter().map(|&name| name.clone()).collect() };
    Ok(Grid { head, rows: records.iter().map(row).collect() })
}
