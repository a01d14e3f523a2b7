//! One value of a published cluster or a data file, as a table shows it.

use base::units::{Bandwidth, Date, Duration, Frequency, Memory, Power, Storage, grouped};
use serde::Serialize;
use serde_json::Value;

use super::words;

/// More different figures than this in one cell are shown as a range.
const MAX_ALTERNATIVES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Text,
    /// Sentences, which need some width.
    Prose,
    /// What a reader would type.
    Code,
    /// Items that each get a line.
    Lines,
    /// A count or a measure. Several are alternatives.
    Figure,
    Date,
}

#[derive(Clone, Debug, Serialize)]
pub struct TableCell {
    pub style: Style,
    /// Empty if the value is unknown.
    pub items: Vec<String>,
    /// Where it sorts among numbers.
    pub sort: Option<String>,
    /// The numbers of its notes.
    pub notes: Vec<usize>,
    /// A word beside it, such as `default`.
    pub badge: Option<&'static str>,
    /// A path from the top of the site, percent-encoded.
    pub link: Option<String>,
    /// Unknown, or none of something: a column of only such cells says nothing.
    #[serde(skip)]
    pub is_empty: bool,
}

impl TableCell {
    pub fn new(value: &Value, style: Style) -> Self {
        let mut items: Vec<String> = match value {
            Value::Null => Vec::new(),
            Value::Array(all) => all.iter().map(value_text).collect(),
            Value::Object(all) => {
                all.iter().map(|(k, v)| format!("{k}: {}", value_text(v))).collect()
            }
            // Ports and years are not amounts.
            Value::Number(number) if style != Style::Figure => vec![number.to_string()],
            _ => vec![value_text(value)],
        };
        items.retain(|item| !item.is_empty());
        let is_empty = items.is_empty();
        let mut sort = None;
        if style == Style::Figure && value.is_array() && !is_empty {
            items.sort_by(|a, b| {
                magnitude(a).unwrap_or(0.0).total_cmp(&magnitude(b).unwrap_or(0.0))
            });
            sort = magnitude(&items[0]);
            items = vec![match items.len() {
                ..=MAX_ALTERNATIVES => words::list(&items, "or"),
                n => format!("{} to {}", items[0], items[n - 1]),
            }];
        } else if let Some(first) = items.first() {
            sort = match style {
                Style::Figure => magnitude(first),
                Style::Date => day(first),
                _ => None,
            };
        }
        let is_none = is_empty && value.is_array();
        Self {
            style: if is_none { Style::Text } else { style },
            items: if is_none { vec!["none".to_owned()] } else { items },
            sort: sort.map(|n| if n.is_infinite() { "Infinity".to_owned() } else { n.to_string() }),
            notes: Vec::new(),
            badge: None,
            link: None,
            is_empty,
        }
    }
}

/// A single value in words. Empty if it is unknown.
pub fn value_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(yes) => (if *yes { "yes" } else { "no" }).to_owned(),
        Value::Number(number) => number.as_u64().map_or_else(|| number.to_string(), grouped),
        Value::String(text) => text.clone(),
        Value::Array(all) => all.iter().map(value_text).collect::<Vec<_>>().join(", "),
        Value::Object(_) => TableCell::new(value, Style::Text).items.join(", "),
    }
}

/// A printed figure in its base unit.
pub fn magnitude(figure: &str) -> Option<f64> {
    if ["unlimited", "never"].contains(&figure) {
        return Some(f64::INFINITY);
    }
    let figure = figure.strip_prefix("about ").unwrap_or(figure);
    let plain = figure.strip_suffix(":1").or(figure.strip_suffix('%')).unwrap_or(figure);
    if plain.bytes().all(|byte| byte.is_ascii_digit() || b",.-".contains(&byte)) {
        return plain.replace(',', "").parse().ok();
    }
    let measures: [fn(&str) -> Option<u64>; 6] = [
        |text| Some(text.parse::<Storage>().ok()?.bytes()),
        |text| Some(text.parse::<Memory>().ok()?.bytes()),
        |text| Some(text.parse::<Duration>().ok()?.seconds()),
        |text| Some(text.parse::<Bandwidth>().ok()?.bits_per_second()),
        |text| Some(text.parse::<Frequency>().ok()?.hertz()),
        |text| Some(text.parse::<Power>().ok()?.watts()),
    ];
    measures.iter().find_map(|measure| measure(figure)).map(|value| value as f64)
}

/// A printed date, as a number that sorts like it.
fn day(date: &str) -> Option<f64> {
    let (year, month, day) = date.parse::<Date>().ok()?.start();
    Some(f64::from(year) * 1e4 + f64::from(month * 100 + day))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn figures_sort_by_their_value_whatever_their_unit() {
        for (less, more) in [
            ("30 minutes", "2 days"),
            ("900 GiB", "1 TiB"),
            ("about 90 GiB", "120 GiB"),
            ("999", "1,000"),
            ("0.8:1", "1.11:1"),
            ("30 days", "unlimited"),
        ] {
            assert!(magnitude(less).unwrap() < magnitude(more).unwrap(), "{less} < {more}");
        }
        assert_eq!(magnitude("to be announced"), None);
    }

    #[test]
    fn several_figures_are_alternatives_and_many_a_range() {
        let shown = |value| TableCell::new(&value, Style::Figure).items;
        assert_eq!(shown(json!(["1 TiB", "256 GiB"])), ["256 GiB or 1 TiB"]);
        assert_eq!(shown(json!([64, 8, 1024, 32])), ["8 to 1,024"]);
    }
}
