//! Settings on their way from the keys of MkDocs to ours, each with the place that it came from.

use std::collections::BTreeSet;

use base::diagnostic::Diagnostic;
use base::places::{Places, child_key};
use serde_json::{Value, json};

use super::environment::{self, Resolved};
use super::{UNSUPPORTED_SETTING, inherit};
use crate::config::ReadFor;

/// A value of `mkdocs.yml`, and its dotted key. A missing one is null.
#[derive(Clone)]
pub struct MkdocsSetting<'a> {
    pub value: &'a Value,
    pub key: String,
    /// Keeps the record of what has been read.
    from: &'a Resolved<'a>,
}

impl<'a> MkdocsSetting<'a> {
    /// A key of this table. The keys that nobody asks for are noted as ignored.
    pub fn get(&self, name: &str) -> Self {
        let key = child_key(&self.key, name);
        self.from.reading.ask(&self.key, &key);
        Self { value: &self.value[name], key, ..*self }
    }

    /// Says that these keys make no difference here. Any other has to be asked for.
    pub fn pass_over<'n>(&self, names: impl IntoIterator<Item = &'n str>) {
        self.from.reading.open(&self.key);
        names.into_iter().for_each(|name| drop(self.get(name)));
    }

    /// Says that nothing within this setting needs a note.
    pub fn settle(&self) {
        self.from.reading.settle(&self.key);
    }

    /// Its text, unless that is empty.
    pub fn text(&self) -> Option<&'a str> {
        let text = self.value.as_str().filter(|text| !text.is_empty())?;
        self.from.asked_for.borrow_mut().extend(environment::stand_ins(text));
        Some(text)
    }

    /// The items of a list. Any other value stands for a list of one.
    pub fn items(&self) -> Vec<Self> {
        match self.value {
            Value::Null => Vec::new(),
            Value::Array(items) => {
                let item =
                    |(index, value)| Self { value, key: child_key(&self.key, index), ..*self };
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
    pub from: &'a Resolved<'a>,
    read_for: ReadFor,
    /// The settings so far, in the keys of `site.toml`.
    pub settings: Value,
    pub places: Places,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether any plugin or hook is left out.
    pub lacks_python: bool,
}

impl<'a> Translation<'a> {
    pub fn new(from: &'a Resolved<'a>, read_for: ReadFor) -> Self {
        let (settings, places) = (json!({}), Places::new(from.places.source()));
        Self { from, read_for, settings, places, diagnostics: Vec::new(), lacks_python: false }
    }

    pub fn get(&self, key: &str) -> MkdocsSetting<'a> {
        let top = MkdocsSetting { value: &self.from.value, key: String::new(), from: self.from };
        key.split('.').fold(top, |setting, name| setting.get(name))
    }

    /// Whether a switch is in the given position for as long as the translation will be used.
    pub fn is_surely(&self, switch: &MkdocsSetting<'_>, position: bool) -> bool {
        *switch.value == position && !self.may_change(switch)
    }

    /// Whether a switch that is off by default is on, or may be in a later build.
    pub fn may_be_on(&self, switch: &MkdocsSetting<'_>) -> bool {
        self.may_change(switch) || !(switch.value.is_null() || *switch.value == false)
    }

    /// Whether a later build may find another value than the one that will be stored.
    pub fn may_change(&self, setting: &MkdocsSetting<'_>) -> bool {
        self.read_for == ReadFor::Storing && self.from.keys.contains(&setting.key)
    }

    /// Gives our `key` a value, which stands where `origin` does.
    pub fn set(&mut self, key: &str, value: impl Into<Value>, origin: &MkdocsSetting<'_>) {
        *self.slot(key) = value.into();
        self.places.insert(key.to_owned(), self.from.places.get(&origin.key));
    }

    /// Adds an item to our list at `key`.
    pub fn push(&mut self, key: &str, value: impl Into<Value>, origin: &MkdocsSetting<'_>) {
        let mut items = self.slot(key).as_array_mut().map(std::mem::take).unwrap_or_default();
        self.places.insert(child_key(key, items.len()), self.from.places.get(&origin.key));
        items.push(value.into());
        *self.slot(key) = items.into();
    }

    /// Gives our `key` a setting as it is, if there is one.
    pub fn copy(&mut self, key: &str, origin: &MkdocsSetting<'_>) {
        if !origin.value.is_null() {
            self.set(key, origin.value.clone(), origin);
            self.copy_places(key, &origin.key);
            origin.settle();
        }
    }

    /// Like [`Translation::copy`], for text that YAML may have taken for a number.
    pub fn copy_text(&mut self, key: &str, origin: &MkdocsSetting<'_>) {
        match origin.value {
            Value::Number(number) => self.set(key, number.to_string(), origin),
            Value::Bool(false) => {}
            Value::String(text) if text.is_empty() => {}
            _ => self.copy(key, origin),
        }
    }

    /// Lays the table at `key`, which is written in our own keys, over everything else.
    pub fn overlay(&mut self, key: &str) {
        self.get(key).settle();
        let mut own = self.get(key).value.clone();
        let Some(table) = own.as_object_mut() else { return };
        table.retain(|_, value| !value.is_null());
        // To YAML, a bare `off` is a boolean.
        let spell_out = |rules: Option<&mut Value>| {
            let Some(Value::Object(rules)) = rules else { return };
            rules.values_mut().filter(|it| **it == false).for_each(|level| *level = "off".into());
        };
        spell_out(table.get_mut("rules"));
        if let Some(Value::Array(overrides)) = table.get_mut("overrides") {
            overrides.iter_mut().for_each(|entry| spell_out(entry.get_mut("rules")));
        }
        // What MkDocs withholds stays withheld, so these lists are added to and not replaced.
        let (mut added, places) = (Vec::new(), self.places.clone());
        let withhold =
            self.settings["withhold"].as_object().into_iter().flat_map(|table| table.keys());
        for list in withhold.map(|name| format!("withhold.{name}")).chain(["exclude".to_owned()]) {
            let pointer = format!("/{}", list.replace('.', "/"));
            let pair = (self.settings.pointer(&pointer), own.pointer_mut(&pointer));
            if let (Some(Value::Array(theirs)), Some(Value::Array(items))) = pair {
                items.clone_from(theirs);
                added.push((list, theirs.len()));
            }
        }
        inherit::merge(&mut self.settings, own);
        self.copy_places("", key);
        for (list, count) in added {
            for item in (0..count).map(|index| child_key(&list, index)) {
                self.places.insert(item.clone(), places.get(&item));
            }
            for item in self.get(&child_key(key, &list)).items() {
                self.push(&list, item.value.clone(), &item);
            }
        }
    }

    /// Says that a setting has no effect, and what to do instead.
    pub fn note(&mut self, origin: &MkdocsSetting<'_>, message: impl Into<String>, help: &str) {
        origin.settle();
        let at = self.from.places.get(&origin.key);
        self.diagnostics.push(Diagnostic::new(&UNSUPPORTED_SETTING, at, message).help(help));
    }

    /// The stand-ins for variables that were read or carried over.
    pub fn used_stand_ins(&self) -> BTreeSet<usize> {
        let (mut used, text) = (self.from.asked_for.take(), self.settings.to_string());
        let messages = self.diagnostics.iter().map(|finding| &finding.message);
        used.extend(messages.chain([&text]).flat_map(|text| environment::stand_ins(text)));
        used
    }

    fn slot(&mut self, key: &str) -> &mut Value {
        key.split('.').fold(&mut self.settings, |value, name| {
            if !value.is_object() {
                *value = json!({});
            }
            &mut value[name]
        })
    }

    fn copy_places(&mut self, to: &str, from: &str) {
        for key in self.from.places.keys() {
            if let Some(rest) = key.strip_prefix(from).and_then(|rest| rest.strip_prefix('.')) {
                self.places.insert(child_key(to, rest), self.from.places.get(key));
            }
        }
    }
}
