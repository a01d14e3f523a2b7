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

/// The number for which `text` stands, if it is one that is held as text to keep its spelling.
pub fn spelt_number(text: &str) -> Option<f64> {
    // TOML allows `+1_000.50`.
    let digits = text.trim_start_matches('+').replace('_', "");
    digits.parse::<Number>().ok().filter(|number| number.to_string() != digits)?.as_f64()
}
