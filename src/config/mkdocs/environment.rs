//! `!ENV`: values from the environment.
//!
//! A switch publishes nothing, and is always read. The text of a variable that the command line
//! has not allowed never enters the settings. A numbered stand-in takes its place, and shows
//! whether the translation would have used it.

use std::collections::BTreeSet;

use base::diagnostic::{Diagnostic, Example, Property, Rule, Severity};
use base::places::{Places, child_key};
use base::yaml;
use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::world::World;

pub static FORBIDDEN_VARIABLE: Rule = Rule {
    name: "forbidden-variable",
    severity: Severity::Error,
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
};

/// Stands on both sides of a stand-in's number. It is a character for private use.
const MARK: char = '\u{f8fe}';

/// Settings with a value in place of each `!ENV`.
pub struct Resolved {
    pub value: Value,
    /// The keys whose values came from `!ENV`.
    pub keys: FxHashSet<String>,
    /// The variable and the key of each stand-in, by its number.
    refused: Vec<(String, String)>,
}

impl Resolved {
    /// The stand-ins whose numbers are in `unset` give way to their defaults.
    pub fn new(settings: &Value, world: &World, unset: &BTreeSet<usize>) -> Self {
        let mut resolved =
            Self { value: Value::Null, keys: FxHashSet::default(), refused: Vec::new() };
        resolved.value = resolved.resolve(settings, "", world, unset);
        resolved
    }

    fn resolve(
        &mut self,
        value: &Value,
        key: &str,
        world: &World,
        unset: &BTreeSet<usize>,
    ) -> Value {
        if let Some((names, default)) = yaml::environment_reference(value) {
            self.keys.insert(key.to_owned());
            let set = self.first_set(names, key, world, unset);
            return set.unwrap_or_else(|| self.resolve(default, key, world, unset));
        }
        let mut inner =
            |name: &str, value| self.resolve(value, &child_key(key, name), world, unset);
        match value {
            Value::Array(items) => {
                items.iter().enumerate().map(|(i, item)| inner(&i.to_string(), item)).collect()
            }
            Value::Object(map) => map.iter().map(|(k, item)| (k.clone(), inner(k, item))).collect(),
            other => other.clone(),
        }
    }

    fn first_set(
        &mut self,
        names: &[Value],
        key: &str,
        world: &World,
        unset: &BTreeSet<usize>,
    ) -> Option<Value> {
        let mut names = names.iter().filter_map(Value::as_str);
        let (name, text) = names.find_map(|name| Some((name, world.variable(name)?)))?;
        let value = yaml::plain(&text.to_string_lossy(), yaml::Dialect::Mkdocs);
        if value.is_boolean() || value.is_null() || world.may_publish_variable(name) {
            return Some(value);
        }
        let number = self.refused.len();
        self.refused.push((name.to_owned(), key.to_owned()));
        (!unset.contains(&number)).then(|| format!("{MARK}{number}{MARK}").into())
    }

    /// The finding for a stand-in that was used.
    pub fn refusal(&self, number: usize, places: &Places) -> Option<Diagnostic> {
        let (name, key) = self.refused.get(number)?;
        let message =
            format!("`!ENV` may read the variable `{name}` only with `--allow-env {name}`");
        let help = "pass that flag if the variable's text may be published, or else unset it";
        Some(Diagnostic::new(&FORBIDDEN_VARIABLE, places.get(key), message).help(help))
    }
}

/// The numbers of the stand-ins in a text.
pub fn stand_ins(text: &str) -> impl Iterator<Item = usize> {
    text.split(MARK).skip(1).step_by(2).filter_map(|number| number.parse().ok())
}

/// Takes the stand-ins out of a table that has no effect.
pub fn remove_stand_ins(table: &mut Value) {
    if let Value::Object(map) = table {
        map.retain(|_, value| stand_ins(&value.to_string()).next().is_none());
    }
}
