//! Notes each setting that the translation has not read, so that none is ignored in silence.
//!
//! No list of ignored options has to be kept. Once any key of a table has been asked for, each of
//! its other keys gets a note. A table that nobody looked into was taken as a whole.

use std::cell::RefCell;

use base::diagnostic::{Diagnostic, Severity};
use base::places::{Places, child_key};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::UNSUPPORTED_SETTING;

/// Keys of the top level, which MkDocs passes over without a word if they are indented too far.
const TOP_LEVEL: [&str; 10] = [
    "markdown_extensions",
    "plugins",
    "nav",
    "extra",
    "extra_css",
    "extra_javascript",
    "hooks",
    "site_url",
    "repo_url",
    "edit_uri",
];

/// What to do instead, for the settings that have an equal elsewhere.
const INSTEAD: [(&str, &str); 5] = [
    ("site_dir", "the site is written to `public`, or to the folder that follows `--out`"),
    ("strict", "pass `--strict`"),
    ("dev_addr", "pass `--host` and `--port` to `serve`"),
    ("remote_branch", "publish the built folder with your host's own tool"),
    ("remote_name", "publish the built folder with your host's own tool"),
];

/// What has been read of the settings, by dotted key.
#[derive(Default)]
pub struct Reading {
    asked_for: RefCell<FxHashSet<String>>,
    opened: RefCell<FxHashSet<String>>,
    settled: RefCell<FxHashSet<String>>,
}

impl Reading {
    /// Records that a key of the table at `table` was asked for.
    pub fn ask(&self, table: &str, key: &str) {
        self.open(table);
        self.asked_for.borrow_mut().insert(key.to_owned());
    }

    /// From now on, each key of this table has to be asked for.
    pub fn open(&self, table: &str) {
        self.opened.borrow_mut().insert(table.to_owned());
    }

    /// Nothing within this setting needs a note.
    pub fn settle(&self, key: &str) {
        self.settled.borrow_mut().insert(key.to_owned());
    }

    /// The notes about all the settings, which are `top`.
    pub fn notes(&self, top: &Value, places: &Places) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        self.visit(top, "", "", &mut |table, owner, name| {
            notes.push(note(table, owner, name, places));
        });
        notes
    }

    /// `owner` is the name under which `value` stands, not counting places in lists.
    fn visit(
        &self,
        value: &Value,
        key: &str,
        owner: &str,
        unread: &mut impl FnMut(&str, &str, &str),
    ) {
        if self.settled.borrow().contains(key) {
            return;
        }
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            self.visit(item, &child_key(key, index), owner, unread);
        }
        let table = value.as_object().filter(|_| self.opened.borrow().contains(key));
        for (name, inner) in table.into_iter().flatten() {
            let inner_key = child_key(key, name);
            if self.asked_for.borrow().contains(&inner_key) {
                self.visit(inner, &inner_key, name, unread);
            } else if !says_nothing(inner) {
                unread(key, owner, name);
            }
        }
    }
}

fn says_nothing(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(table) => table.is_empty(),
        _ => false,
    }
}

fn note(table: &str, owner: &str, name: &str, places: &Places) -> Diagnostic {
    let at = places.get(&child_key(table, name));
    let finding = |message: String| Diagnostic::new(&UNSUPPORTED_SETTING, at.clone(), message);
    let general = "the site is built as if it were not there; see that its name is right";
    match table {
        "theme" if TOP_LEVEL.contains(&name) => {
            finding(format!("`{name}` has no effect within `theme`, in MkDocs either"))
                .severity(Severity::Warning)
                .help("it belongs at the top level: take its indentation away")
        }
        "" => {
            let instead = INSTEAD.iter().find(|(key, _)| *key == name);
            finding(format!("the setting `{name}` is ignored"))
                .help(instead.map_or(general, |(_, help)| help))
        }
        _ => finding(format!("the option `{name}` of `{owner}` is ignored")).help(general),
    }
}
