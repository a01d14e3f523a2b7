//! Translates `mkdocs.yml` into the keys of `site.toml`, so that nothing later knows the difference.

mod environment;
mod inherit;
mod plugins;
mod site;
mod theme;
mod translation;
mod withholding;

use std::collections::BTreeSet;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Example, Rule, Severity};
use base::places::{Places, child_key};
use base::source::Source;
use base::toml_file::{self, Parsed};
pub use environment::FORBIDDEN_VARIABLE;
use environment::Resolved;
use serde_json::Value;
use serde_path_to_error::Segment;
use translation::{Translated, Translation};

use super::{Config, Lasting};
use crate::world::World;

pub static UNSUPPORTED_SETTING: Rule = Rule {
    name: "unsupported-setting",
    severity: Severity::Note,
    properties: &[],
    summary: "A setting has no effect in this build.",
    explanation: "Hooks, most plugins and Jinja templates of an MkDocs site need Python, which \
                  clusterdoc never runs. The site is built without them, and the note says what to \
                  do instead.",
    failing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nhooks:\n  - catalog.py\n"),
        ("docs/index.md", "# Home\n"),
    ]),
    passing: Example::site(&[("mkdocs.yml", "site_name: Docs\n"), ("docs/index.md", "# Home\n")]),
};

/// Each fault costs one more pass over the settings, so their number is bounded.
const MAX_FAULTS: usize = 100;

pub fn read(world: &World, source: &Arc<Source>, lasting: Lasting) -> Parsed<Config> {
    let (value, places) = match inherit::read(world, source) {
        Ok(read) => read,
        Err(fault) => {
            return Parsed { value: None, places: Places::new(source), diagnostics: vec![*fault] };
        }
    };
    let resolved = Resolved::new(&value, world, &BTreeSet::new());
    let (mut translated, mut lacks_python) = translate(&resolved, &places, world, lasting);
    let refused = translated.stand_ins;
    if !refused.is_empty() {
        // The rest of the site is still checked, as if those variables were not set.
        let without = Resolved::new(&value, world, &refused);
        (translated, lacks_python) = translate(&without, &places, world, lasting);
    }
    let mut diagnostics = translated.diagnostics;
    diagnostics.extend(refused.iter().filter_map(|&number| resolved.refusal(number, &places)));
    let (settings, places) = (translated.settings, translated.places);

    let format = settings["format"].as_u64().filter(|&format| format > toml_file::FORMAT.into());
    if let Some(format) = format {
        let diagnostics = vec![toml_file::newer_format(places.get("format"), format)];
        return Parsed { value: None, places, diagnostics };
    }
    let value = deserialize(settings, &places, &mut diagnostics);
    Parsed { value: value.map(|config| Config { lacks_python, ..config }), places, diagnostics }
}

/// Returns the translation, and whether any plugin or hook is left out.
fn translate(
    from: &Resolved,
    places: &Places,
    world: &World,
    lasting: Lasting,
) -> (Translated, bool) {
    let texts_read = Default::default();
    let mut translation = Translation::new(from, places, lasting, &texts_read);
    site::translate(&mut translation);
    theme::translate(&mut translation, world);
    let lacks_python = plugins::translate(&mut translation, world);
    translation.overlay("extra.clusterdoc");
    (translation.finish(), lacks_python)
}

/// Serde stops at the first fault, so the faulty key is taken out and the rest is tried again.
fn deserialize(mut value: Value, places: &Places, faults: &mut Vec<Diagnostic>) -> Option<Config> {
    for _ in 0..MAX_FAULTS {
        let error = match serde_path_to_error::deserialize(&value) {
            Ok(config) => return Some(config),
            Err(error) => error,
        };
        let path: Vec<String> = error
            .path()
            .iter()
            .filter_map(|segment| match segment {
                Segment::Seq { index } => Some(index.to_string()),
                Segment::Map { key } => Some(key.clone()),
                _ => None,
            })
            .collect();
        let key = path.iter().fold(String::new(), |key, name| child_key(&key, name));
        faults.push(
            toml_file::SerdeError::read(&error.inner().to_string()).diagnostic(places.get(&key)),
        );
        let (last, parents) = path.split_last()?;
        let parent = parents.iter().try_fold(&mut value, |value, name| match value {
            Value::Array(items) => items.get_mut(name.parse::<usize>().ok()?),
            other => other.get_mut(name),
        });
        match parent? {
            Value::Array(items) => {
                drop(items.remove(last.parse().ok().filter(|&i| i < items.len())?))
            }
            Value::Object(map) => drop(map.shift_remove(last)?),
            _ => return None,
        }
    }
    None
}
