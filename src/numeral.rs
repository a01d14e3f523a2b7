//! Numbers in free-form values, where `1.10` may as well be a version as a figure.

use serde_json::{Number, Value};

/// A number only where it prints as it was typed, so that version `1.10` does not become `1.1`.
pub fn number_or_text(text: &str) -> Value {
    number(text).map_or_else(|| text.into(), Value::Number)
}

/// The number that prints as `text`, if there is one.
pub fn number(text: &str) -> Option<Number> {
    text.parse::<Number>().ok().filter(|number| number.to_string() == text)
}
