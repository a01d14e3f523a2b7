//! `!ENV`: values from the environment.
//!
//! A switch publishes nothing, and is always read. The text of a variable that the command line
//! has not allowed never enters the settings. A numbered stand-in takes its place, and shows
//! whether the translation would have used it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use base::diagnostic::{Diagnostic, Example, Property, Rule};
use base::places::{Places, child_key};
use base::yaml;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::unread::Reading;
use crate::world::World;

pub static FORBIDDEN_VARIABLE: Rule = Rule {
    properties: &[Property::StopsBuild, Property::MayLeak],
    summary: "`!ENV` would publish a variable that the command line has not allowed.",
    explanation: "A pull request must not be able to publish the secrets of the job that builds \
                  it. Pass `--allow-env NAME` for each variable whose text belongs in the site. A \
                  variable that is not set, that holds `true` or `false`, or whose setting \
                  clusterdoc does not read needs no flag.",
    failing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\ncopyright: !ENV PATH\n"),
        ("docs/index.md", "# Home\n"),
    ]),
    passing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nplugins:\n  - tags:\n      enabled: !ENV [CI, false]\n"),
        ("docs/index.md", "# Home\n"),
    ]),
    ..Rule::error("forbidden-variable")
};

/// Stands on both sides of a stand-in's number. It is a character for private use.
const MARK: char = '\u{f8fe}';

/// Settings with a value in place of each `!ENV`.
pub struct Resolved<'a> {
    pub value: Value,
    pub places: &'a Places,
    pub world: &'a World,
    /// The keys whose values came from `!ENV`.
    pub keys: FxHashSet<String>,
    /// For each stand-in, by its number, the finding to report if it is used.
    pub refusals: Vec<Diagnostic>,
    /// The stand-ins in every text that has been asked for.
    pub asked_for: RefCell<BTreeSet<usize>>,
    pub reading: Reading,
    /// The stand-ins that give way to their defaults.
    unset: BTreeSet<usize>,
}

impl<'a> Resolved<'a> {
    pub fn new(
        typed: &Value,
        places: &'a Places,
        world: &'a World,
        unset: BTreeSet<usize>,
    ) -> Self {
        let (value, keys, refusals, asked_for, reading) = Default::default();
        let mut resolved = Self { value, places, world, keys, refusals, asked_for, reading, unset };
        resolved.value = resolved.resolve(typed, "");
        resolved
    }

    fn resolve(&mut self, value: &Value, key: &str) -> Value {
        if let Some((names, default)) = yaml::environment_reference(value) {
            self.keys.insert(key.to_owned());
            return self.first_set(names, key).unwrap_or_else(|| self.resolve(default, key));
        }
        let mut inner = |name: &str, value| self.resolve(value, &child_key(key, name));
        match value {
            Value::Array(items) => {
                items.iter().enumerate().map(|(i, item)| inner(&i.to_string(), item)).collect()
            }
            Value::Object(map) => map.iter().map(|(k, item)| (k.clone(), inner(k, item))).collect(),
            other => other.clone(),
        }
    }

    /// The value of the first of these variables that is set, or a stand-in for it.
    fn first_set(&mut self, names: &[Value], key: &str) -> Option<Value> {
        let mut names = names.iter().filter_map(Value::as_str);
        let (name, text) = names.find_map(|name| Some((name, self.world.variable(name)?)))?;
        let value = yaml::mkdocs_scalar(&text.to_string_lossy());
        if value.is_boolean() || value.is_null() || self.world.may_publish_variable(name) {
            return Some(value);
        }
        let message =
            format!("`!ENV` may read the variable `{name}` only with `--allow-env {name}`");
        let help = "pass that flag if the variable's text may be published, or else unset it";
        let (number, at) = (self.refusals.len(), self.places.get(key));
        self.refusals.push(Diagnostic::new(&FORBIDDEN_VARIABLE, at, message).help(help));
        (!self.unset.contains(&number)).then(|| format!("{MARK}{number}{MARK}").into())
    }
}

/// The numbers of the stand-ins in a text.
pub fn stand_ins(text: &str) -> impl Iterator<Item = usize> {
    text.split(MARK).skip(1).step_by(2).filter_map(|number| number.parse().ok())
}
