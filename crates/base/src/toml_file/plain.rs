//! TOML that has no schema: data files, and the tables named `extra`. It prints as it was typed.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::{size_fault, syntax_fault};
use crate::diagnostic::Diagnostic;
use crate::numeral;
use crate::source::Source;

/// Reads a data file.
pub fn read_data(source: &Arc<Source>) -> Result<Value, Box<Diagnostic>> {
    if let Some(fault) = size_fault(source) {
        return Err(fault.into());
    }
    let fault = |error| Box::new(syntax_fault(source, &error));
    let mut tree = DeTable::parse(&source.text).map_err(fault)?;
    tree.get_mut().iter_mut().for_each(|(_, value)| visit(value, &source.text, true));
    Value::deserialize(Deserializer::from(tree)).map_err(fault)
}

pub fn keep_spelling_in_extra(table: &mut DeTable<'_>, text: &str) {
    table.iter_mut().for_each(|(key, value)| visit(value, text, key.get_ref() == "extra"));
}

/// Where a value is free-form, makes text of a date, and of a number that would print otherwise.
fn visit(value: &mut Spanned<DeValue<'_>>, text: &str, is_free_form: bool) {
    let typed = text.get(value.span()).unwrap_or("");
    // `1_000` and `+1` can only be meant as numbers.
    let changes = |digits: &str| numeral::number(digits.trim_start_matches('+')).is_none();
    let becomes_text = match value.get_mut() {
        DeValue::Table(table) if is_free_form => {
            return table.iter_mut().for_each(|(_, value)| visit(value, text, true));
        }
        DeValue::Table(table) => return keep_spelling_in_extra(table, text),
        DeValue::Array(items) => {
            return items.iter_mut().for_each(|item| visit(item, text, is_free_form));
        }
        DeValue::Datetime(_) => true,
        DeValue::Integer(integer) => integer.radix() != 10 || changes(integer.as_str()),
        DeValue::Float(float) => changes(float.as_str()),
        DeValue::String(_) | DeValue::Boolean(_) => false,
    };
    if is_free_form && becomes_text {
        *value.get_mut() = DeValue::String(typed.to_owned().into());
    }
}
