//! Lists in front matter, such as a page's tags or a post's categories.

use indexmap::IndexSet;
use serde_json::Value;

/// A list of names, or one name. Each is given once.
pub fn names(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let names = items.iter().filter_map(|item| match item {
        Value::String(name) if !name.trim().is_empty() => Some(name.clone()),
        Value::Number(_) | Value::Bool(_) => Some(item.to_string()),
        _ => None,
    });
    names.collect::<IndexSet<_>>().into_iter().collect()
}
