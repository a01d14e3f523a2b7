//! Reads a folder's `.nav.yml` or `.pages`. A faulty key is reported, and the others still count.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::places::{Places, child_key};
use base::source::{Source, Span};
use base::toml_file::{INVALID_VALUE, SerdeError};
use base::{suggest, yaml};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Entry, EntryTarget, FolderSettings, Options, Sort};
use crate::config::UNSUPPORTED_SETTING;

pub fn awesome_nav(
    file: &Arc<Source>,
    is_top: bool,
    faults: &mut Vec<Diagnostic>,
) -> FolderSettings {
    read(file, is_top, faults, |table| {
        let entries = table.entries("nav", true);
        let index_title = table.switch("use_index_title");
        let options = Options { index_title, ..table.pattern_options() };
        FolderSettings { entries, options, ..FolderSettings::default() }
    })
}

pub fn awesome_pages(
    file: &Arc<Source>,
    is_top: bool,
    faults: &mut Vec<Diagnostic>,
) -> FolderSettings {
    read(file, is_top, faults, |table| {
        // `arrange` is an older form of `nav`, which always lists the rest.
        let arranged = table.entries("arrange", false).map(|mut entries| {
            if !Entry::paths(&entries).iter().any(|(_, path)| *path == "...") {
                let target = EntryTarget::Path("...".to_owned());
                entries.push(Entry { title: None, target, at: table.place("arrange") });
            }
            entries
        });
        let sort = Sort {
            by: table.choice("order_by"),
            direction: table.choice("order"),
            kind: table.choice("sort_type"),
            sections: None,
            ignore_case: table.switch("ignore_case").unwrap_or(false),
        };
        let flatten = table.switch("collapse_single_pages");
        FolderSettings {
            entries: table.entries("nav", false).or(arranged),
            collapse: table.switch("collapse"),
            options: Options { flatten, sort, ..Options::default() },
            ..FolderSettings::default()
        }
    })
}

/// Reads `title` and `hide`, which both kinds of file have, and leaves the rest to `own_keys`.
fn read(
    file: &Arc<Source>,
    is_top: bool,
    faults: &mut Vec<Diagnostic>,
    own_keys: impl FnOnce(&mut Table<'_>) -> FolderSettings,
) -> FolderSettings {
    let Ok((value, places)) = yaml::read(file, 0..file.text.len()).map_err(|it| faults.push(*it))
    else {
        return FolderSettings::default();
    };
    let mut top =
        Table { value: &value, key: String::new(), places: &places, asked: vec![], faults };
    top.within(&value, String::new(), |table| {
        let (title, hide) = (table.text("title"), table.switch("hide").unwrap_or(false));
        for (name, is_given) in [("title", title.is_some()), ("hide", hide)] {
            if is_top && is_given {
                let message = format!("`{name}` has no effect in the top folder");
                let note = Diagnostic::new(&UNSUPPORTED_SETTING, table.place(name), message);
                table.faults.push(note.help("remove it"));
            }
        }
        FolderSettings { title, hide: hide && !is_top, ..own_keys(table) }
    })
}

/// A table of the file, which remembers the keys that it was asked for.
struct Table<'a> {
    value: &'a Value,
    key: String,
    places: &'a Places,
    asked: Vec<&'static str>,
    faults: &'a mut Vec<Diagnostic>,
}

impl<'a> Table<'a> {
    /// Reads the table `value`, which stands at `key`, and notes each key that `read` passes over.
    fn within<T>(
        &mut self,
        value: &Value,
        key: String,
        read: impl FnOnce(&mut Table<'_>) -> T,
    ) -> T {
        if !value.is_object() && !value.is_null() {
            self.expected("keys with values", &key, "write each like `key: value`");
        }
        let mut table =
            Table { value, key, places: self.places, asked: vec![], faults: self.faults };
        let result = read(&mut table);
        for name in value.as_object().into_iter().flat_map(|map| map.keys()) {
            if !table.asked.contains(&name.as_str()) {
                let message = format!("the key `{name}` has no effect");
                let note = Diagnostic::new(&UNSUPPORTED_SETTING, table.place(name), message);
                table.faults.push(note.help(suggest::help(name, table.asked.iter().copied())));
            }
        }
        result
    }

    fn place(&self, name: &str) -> Span {
        self.places.get(&child_key(&self.key, name))
    }

    fn expected(&mut self, what: &str, key: &str, help: &str) {
        let message = format!("expected {what}");
        self.faults.push(Diagnostic::new(&INVALID_VALUE, self.places.get(key), message).help(help));
    }

    /// A value, unless it is missing or null, with its whole key.
    fn get(&mut self, name: &'static str) -> Option<(&'a Value, String)> {
        self.asked.push(name);
        let value = self.value.get(name).filter(|value| !value.is_null())?;
        Some((value, child_key(&self.key, name)))
    }

    fn text(&mut self, name: &'static str) -> Option<String> {
        let (value, key) = self.get(name)?;
        self.as_text(value, &key)
    }

    fn as_text(&mut self, value: &Value, key: &str) -> Option<String> {
        match value {
            Value::String(text) if !text.is_empty() => return Some(text.clone()),
            Value::Number(_) | Value::Bool(_) => return Some(value.to_string()),
            _ => self.expected("some text", key, "put quotes around text that holds `: ` or `[`"),
        }
        None
    }

    fn switch(&mut self, name: &'static str) -> Option<bool> {
        let (value, key) = self.get(name)?;
        let switch = value.as_bool().or_else(|| yaml::mkdocs_scalar(value.as_str()?).as_bool());
        if switch.is_none() {
            self.expected("`true` or `false`", &key, "write one of the two");
        }
        switch
    }

    fn choice<T: DeserializeOwned>(&mut self, name: &'static str) -> Option<T> {
        let read = T::deserialize(Value::from(self.text(name)?));
        let fault = |error: String| SerdeError::read(&error).diagnostic(self.place(name));
        read.map_err(|error| fault(error.to_string())).map_err(|it| self.faults.push(it)).ok()
    }

    /// The options that a `.nav.yml` shares with each of its patterns.
    fn pattern_options(&mut self) -> Options {
        let sort = self.get("sort").map(|(value, key)| {
            self.within(value, key, |table| Sort {
                by: table.choice("by"),
                direction: table.choice("direction"),
                kind: table.choice("type"),
                sections: table.choice("sections"),
                ignore_case: table.switch("ignore_case").unwrap_or(false),
            })
        });
        let ignore = self.get("ignore").map(|(value, key)| {
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let pattern = |(index, item)| {
                let key = child_key(&key, index);
                Some((self.as_text(item, &key)?, self.places.get(&key)))
            };
            items.iter().enumerate().filter_map(pattern).collect()
        });
        Options {
            flatten: self.switch("flatten_single_child_sections"),
            preserve_names: self.switch("preserve_directory_names"),
            index_title: None,
            append_unmatched: self.switch("append_unmatched"),
            ignore,
            sort: sort.unwrap_or_default(),
        }
    }

    /// With `has_globs`, an entry may be a table of `glob` and its options.
    fn entries(&mut self, name: &'static str, has_globs: bool) -> Option<Vec<Entry>> {
        let (value, key) = self.get(name)?;
        let Value::Array(items) = value else {
            self.expected("a list of entries", &key, "start each entry's line with `- `");
            return None;
        };
        Some(self.list(items, &key, has_globs))
    }

    fn list(&mut self, items: &[Value], key: &str, has_globs: bool) -> Vec<Entry> {
        let entry = |(index, item)| self.entry(item, child_key(key, index), has_globs);
        items.iter().enumerate().filter_map(entry).collect()
    }

    fn entry(&mut self, item: &Value, key: String, has_globs: bool) -> Option<Entry> {
        let Value::Object(map) = item else {
            let target = EntryTarget::Path(self.as_text(item, &key)?);
            return Some(Entry { title: None, target, at: self.places.get(&key) });
        };
        if has_globs && map.get("glob").is_some_and(Value::is_string) {
            return self.within(item, key, |table| {
                let may_match_nothing = table.switch("ignore_no_matches").unwrap_or(false);
                let (options, glob) = (table.pattern_options().into(), table.text("glob")?);
                let target = EntryTarget::Pattern { glob, options, may_match_nothing };
                Some(Entry { title: None, target, at: table.place("glob") })
            });
        }
        let [(title, value)] = Vec::from_iter(map)[..] else {
            self.expected("exactly one title", &key, "write each title as an item of the list");
            return None;
        };
        let key = child_key(&key, title);
        let target = match value {
            Value::Array(items) => EntryTarget::Section(self.list(items, &key, has_globs)),
            Value::Null | Value::Object(_) => {
                self.expected("a path or a list", &key, "write `- Title: page.md`");
                return None;
            }
            _ => EntryTarget::Path(self.as_text(value, &key)?),
        };
        Some(Entry { title: Some(title.clone()), target, at: self.places.get(&key) })
    }
}
