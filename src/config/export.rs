//! Writes settings as a `site.toml` that holds only what differs from the defaults.

use std::fmt::Write;

use base::toml_file::FORMAT;
use serde_json::{Value, json};

use super::{Blog, Config, Feed, NavEntry, NavTarget};

pub fn to_toml(config: &Config) -> anyhow::Result<String> {
    let config = Config { format: Some(FORMAT), ..config.clone() };
    let mut value = serde_json::to_value(Config { nav: None, ..config.clone() })?;
    remove_defaults(&mut value, &serde_json::to_value(Config::default())?);
    for (list, default) in [("blog", json!(Blog::default())), ("feeds", json!(Feed::default()))] {
        let entries = value.get_mut(list).and_then(Value::as_array_mut);
        entries.into_iter().flatten().for_each(|entry| remove_defaults(entry, &default));
    }
    remove_nulls(&mut value);
    let text = toml::to_string_pretty(&toml::Table::try_from(value)?)?;
    let Some(nav) = &config.nav else { return Ok(text) };

    // The serialiser would turn the navigation into arrays of tables, which hide its shape.
    let mut document: toml_edit::DocumentMut = text.parse()?;
    let mut list = String::new();
    write_nav(&mut list, nav, 0);
    let mut list: toml_edit::Value = list.parse()?;
    list.decor_mut().set_prefix(" ");
    document.insert("nav", list.into());
    Ok(document.to_string())
}

fn remove_defaults(value: &mut Value, default: &Value) {
    let (Value::Object(map), Value::Object(defaults)) = (value, default) else { return };
    map.retain(|key, value| defaults.get(key) != Some(value));
    for (key, value) in map {
        remove_defaults(value, defaults.get(key).unwrap_or(&Value::Null));
    }
}

/// TOML has no null.
fn remove_nulls(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|_, value| !value.is_null());
            map.values_mut().for_each(remove_nulls);
        }
        Value::Array(items) => {
            items.retain(|value| !value.is_null());
            items.iter_mut().for_each(remove_nulls);
        }
        _ => {}
    }
}

fn write_nav(out: &mut String, entries: &[NavEntry], depth: usize) {
    let quoted = |text: &str| toml_edit::Value::from(text).to_string();
    out.push_str("[\n");
    for entry in entries {
        out.push_str(&"  ".repeat(depth + 1));
        if let Some(title) = &entry.title {
            let _ = write!(out, "{{ {} = ", toml_edit::Key::new(title));
        }
        match &entry.target {
            NavTarget::Path(path) => out.push_str(&quoted(path)),
            NavTarget::Section(entries) => write_nav(out, entries, depth + 1),
        }
        out.push_str(if entry.title.is_some() { " },\n" } else { ",\n" });
    }
    out.push_str(&"  ".repeat(depth));
    out.push(']');
}
