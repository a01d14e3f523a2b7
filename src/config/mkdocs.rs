//! Translates `mkdocs.yml` or `zensical.toml` into the keys of `site.toml`, so that nothing later
//! knows the difference.

mod blog;
mod embedding;
mod environment;
mod extensions;
mod includes;
mod inherit;
mod macros;
mod navigation;
mod plugins;
mod python;
mod search;
mod site;
mod theme;
mod translation;
mod unread;
mod withholding;
mod zensical;

use std::collections::BTreeSet;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Example, Rule};
use base::places::{Places, child_key};
use base::source::Source;
use base::toml_file::{self, Parsed};
pub use environment::FORBIDDEN_VARIABLE;
use environment::Resolved;
use serde_json::Value;
use serde_path_to_error::Segment;
use translation::Translation;

use super::{Config, FILES, ReadFor, ZENSICAL_FILE};
use crate::world::World;

pub static UNSUPPORTED_SETTING: Rule = Rule {
    summary: "A setting has no effect in this build.",
    explanation: "Hooks, most plugins and Jinja templates of an MkDocs site need Python, which \
                  clusterdoc never runs. The site is built without them, and the note says what to \
                  do instead. Any other option that is ignored has a note too. This is a warning \
                  where a key of the top level is indented into `theme`.",
    failing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nhooks:\n  - catalog.py\n"),
        ("docs/index.md", "# Home\n"),
    ]),
    passing: Example::site(&[("mkdocs.yml", "site_name: Docs\n"), ("docs/index.md", "# Home\n")]),
    ..Rule::note("unsupported-setting")
};

/// Each fault costs one more pass over the settings, so their number is bounded.
const MAX_FAULTS: usize = 100;

/// Which file holds the settings of a site that has a `zensical.toml`. Zensical reads that one, and
/// so do we, unless only a `mkdocs.yml` beside it has settings of ours.
pub fn choose(world: &World, zensical: Arc<Source>, faults: &mut Vec<Diagnostic>) -> Arc<Source> {
    let mut names = FILES.into_iter().filter(|name| name.starts_with("mkdocs."));
    let Some(mkdocs) = names.find_map(|name| world.read(name).ok()) else { return zensical };
    let has_ours =
        |file| parse(world, file).is_ok_and(|(value, _)| value["extra"]["clusterdoc"].is_object());
    let (chosen, other, why) = if has_ours(&mkdocs) && !has_ours(&zensical) {
        (mkdocs, zensical, "has the settings under `extra.clusterdoc`")
    } else {
        (zensical, mkdocs, "comes first, as in Zensical")
    };
    let message = format!("`{}` is not read, because `{}` {why}", other.path, chosen.path);
    let help = "put `extra.clusterdoc` in only the file that should be read, or remove the other";
    faults.push(Diagnostic::new(&UNSUPPORTED_SETTING, other.span(0..0), message).help(help));
    chosen
}

/// The settings in the keys of MkDocs, and their places.
fn parse(world: &World, source: &Arc<Source>) -> Result<(Value, Places), Vec<Diagnostic>> {
    if source.path == ZENSICAL_FILE {
        zensical::read(source)
    } else {
        inherit::read(world, source, 0).map_err(|fault| vec![*fault])
    }
}

pub fn read(world: &World, source: &Arc<Source>, read_for: ReadFor) -> Parsed<Config> {
    let (value, places) = match parse(world, source) {
        Ok(read) => read,
        Err(diagnostics) => {
            return Parsed { value: None, places: Places::new(source), diagnostics };
        }
    };
    let (resolved, without_refused);
    resolved = Resolved::new(&value, &places, world, BTreeSet::new());
    let mut translation = translate(&resolved, read_for);
    let refused = translation.used_stand_ins();
    if !refused.is_empty() {
        // The rest of the site is still checked, as if those variables were not set.
        without_refused = Resolved::new(&value, &places, world, refused.clone());
        translation = translate(&without_refused, read_for);
    }
    let Translation { settings, places, mut diagnostics, lacks_python, .. } = translation;
    diagnostics.extend(refused.iter().filter_map(|&number| resolved.refusals.get(number).cloned()));

    let format = settings["format"].as_u64().filter(|&format| format > toml_file::FORMAT.into());
    if let Some(format) = format {
        let diagnostics = vec![toml_file::newer_format(places.get("format"), format)];
        return Parsed { value: None, places, diagnostics };
    }
    let value = deserialize(settings, &places, &mut diagnostics);
    if source.path == ZENSICAL_FILE {
        for help in diagnostics.iter_mut().filter_map(|finding| finding.help.as_mut()) {
            *help = help.replace("`extra.clusterdoc", "`project.extra.clusterdoc");
        }
    }
    Parsed { value: value.map(|config| Config { lacks_python, ..config }), places, diagnostics }
}

fn translate<'a>(from: &'a Resolved<'a>, read_for: ReadFor) -> Translation<'a> {
    let mut translation = Translation::new(from, read_for);
    site::translate(&mut translation);
    theme::translate(&mut translation);
    navigation::translate(&mut translation);
    plugins::translate(&mut translation);
    search::translate(&mut translation);
    translation.overlay("extra.clusterdoc");
    translation.diagnostics.extend(from.reading.notes(&from.value, from.places));
    translation
}

/// Serde stops at the first fault, so the faulty key is taken out and the rest is tried again.
fn deserialize(mut value: Value, places: &Places, faults: &mut Vec<Diagnostic>) -> Option<Config> {
    for _ in 0..MAX_FAULTS {
        let error = match serde_path_to_error::deserialize(&value) {
            Ok(config) => return Some(config),
            Err(error) => error,
        };
        let names = error.path().iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } => Some(key.clone()),
            _ => None,
        });
        let path: Vec<String> = names.collect();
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
