//! Settings on their way from the keys of MkDocs to ours, each with the place that it came from.

use serde_json::{Value, json};

use super::{UNSUPPORTED_SETTING, inherit};
use crate::diagnostic::Diagnostic;
use crate::places::{Places, child_key};

/// A value of `mkdocs.yml`, and its dotted key. A missing one is null.
#[derive(Clone)]
pub struct Setting<'a> {
    pub value: &'a Value,
    pub key: String,
}

impl<'a> Setting<'a> {
    pub fn get(&self, name: &str) -> Self {
        Self { value: &self.value[name], key: child_key(&self.key, name) }
    }

    /// Its text, unless that is empty.
    pub fn text(&self) -> Option<&'a str> {
        self.value.as_str().filter(|text| !text.is_empty())
    }

    /// The items of a list. Any other value stands for a list of one.
    pub fn items(&self) -> Vec<Self> {
        match self.value {
            Value::Null => Vec::new(),
            Value::Array(items) => {
                let item = |(index, value)| Self { value, key: child_key(&self.key, index) };
                items.iter().enumerate().map(item).collect()
            }
            _ => vec![self.clone()],
        }
    }

    /// Plugins or extensions with their options, whether written as a list or as a table.
    pub fn named(&self) -> Vec<(&'a str, Self)> {
        let entries = |item: Self| match item.value {
            Value::String(name) => vec![(name.as_str(), Self { value: &Value::Null, ..item })],
            Value::Object(map) => map.keys().map(|name| (name.as_str(), item.get(name))).collect(),
            _ => Vec::new(),
        };
        self.items().into_iter().flat_map(entries).collect()
    }
}

pub struct Translation<'a> {
    from: &'a Value,
    from_places: &'a Places,
    to: Value,
    to_places: Places,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Translation<'a> {
    pub fn new(from: &'a Value, from_places: &'a Places) -> Self {
        let to_places = Places::new(from_places.source());
        Self { from, from_places, to: json!({}), to_places, diagnostics: Vec::new() }
    }

    pub fn get(&self, key: &str) -> Setting<'a> {
        let top = Setting { value: self.from, key: String::new() };
        key.split('.').fold(top, |setting, name| setting.get(name))
    }

    /// Gives our `key` a value, which stands where `origin` does.
    pub fn set(&mut self, key: &str, value: impl Into<Value>, origin: &Setting<'_>) {
        *self.slot(key) = value.into();
        self.to_places.insert(key.to_owned(), self.from_places.get(&origin.key));
    }

    /// Adds an item to our list at `key`.
    pub fn push(&mut self, key: &str, value: impl Into<Value>, origin: &Setting<'_>) {
        let mut items = self.slot(key).as_array_mut().map(std::mem::take).unwrap_or_default();
        self.to_places.insert(child_key(key, items.len()), self.from_places.get(&origin.key));
        items.push(value.into());
        *self.slot(key) = items.into();
    }

    /// Gives our `key` a setting as it is, if there is one.
    pub fn copy(&mut self, key: &str, origin: &Setting<'_>) {
        if !origin.value.is_null() {
            self.set(key, origin.value.clone(), origin);
            self.copy_places(key, &origin.key);
        }
    }

    /// Like [`Translation::copy`], for text that YAML may have taken for a number.
    pub fn copy_text(&mut self, key: &str, origin: &Setting<'_>) {
        match origin.value {
            Value::Number(number) => self.set(key, number.to_string(), origin),
            Value::Bool(false) => {}
            Value::String(text) if text.is_empty() => {}
            _ => self.copy(key, origin),
        }
    }

    /// Lays the table at `key`, which is written in our own keys, over everything else.
    pub fn overlay(&mut self, key: &str) {
        let mut own = self.get(key).value.clone();
        let Some(table) = own.as_object_mut() else { return };
        table.retain(|_, value| !value.is_null());
        // To YAML, a bare `off` is a boolean.
        let spell_out = |rules: Option<&mut Value>| {
            let levels =
                rules.and_then(Value::as_object_mut).into_iter().flat_map(|m| m.values_mut());
            levels.filter(|level| **level == false).for_each(|level| *level = "off".into());
        };
        spell_out(table.get_mut("rules"));
        for entry in table.get_mut("overrides").and_then(Value::as_array_mut).into_iter().flatten()
        {
            spell_out(entry.get_mut("rules"));
        }
        inherit::merge(&mut self.to, own);
        self.copy_places("", key);
    }

    /// Says that a setting has no effect, and what to do instead.
    pub fn note(&mut self, origin: &Setting<'_>, message: impl Into<String>, help: &str) {
        let at = self.from_places.get(&origin.key);
        self.diagnostics.push(Diagnostic::new(&UNSUPPORTED_SETTING, at, message).help(help));
    }

    pub fn finish(self) -> (Value, Places, Vec<Diagnostic>) {
        (self.to, self.to_places, self.diagnostics)
    }

    fn slot(&mut self, key: &str) -> &mut Value {
        key.split('.').fold(&mut self.to, |value, name| {
            if !value.is_object() {
                *value = json!({});
            }
            &mut value[name]
        })
    }

    fn copy_places(&mut self, to: &str, from: &str) {
        for key in self.from_places.keys() {
            if let Some(rest) = key.strip_prefix(from).and_then(|rest| rest.strip_prefix('.')) {
                self.to_places.insert(child_key(to, rest), self.from_places.get(key));
            }
        }
    }
}
