//! The keys that may withhold a page: its front matter, and the meta files of its folders.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::Source;
use base::{paths, url, yaml};
use serde_json::{Map, Value};

use crate::config::Withhold;
use crate::markdown::{self, FrontMatter};
use crate::world::{ReadError, World};

/// The keys of the front matter that give a page a password.
const PASSWORD_KEYS: [&str; 3] = ["password", "level", "obfuscate"];

pub type Keys = Map<String, Value>;

/// The folders that hold a path, from the nearest to the top.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    paths::folders_above(path).chain([""])
}

/// What the meta file at a path from the root holds. `None` if there is no such file.
pub fn read_meta(world: &World, path: &str) -> Option<Result<Keys, Box<Diagnostic>>> {
    let value = match world.read_unpublished(path) {
        Ok(file) => yaml::read(&file, 0..file.text.len()).map(|read| read.0),
        Err(ReadError::Missing) => return None,
        Err(error) => Err(error.about_file(path).into()),
    };
    Some(value.map(|value| value.as_object().cloned().unwrap_or_default()))
}

/// A page's front matter over its meta files, which come nearest first and are `None` if they cannot
/// be read. `None` if a key may have been missed.
pub fn merged(
    front: &FrontMatter,
    source: &Source,
    meta_files: impl Iterator<Item = Option<Keys>>,
) -> Option<Keys> {
    let mut keys = front.values.clone();
    for meta in meta_files {
        for (key, value) in meta? {
            keys.entry(key).or_insert(value);
        }
    }
    let withholds = |line: &str| {
        let key = line.split(':').next().unwrap_or("").trim().trim_matches(['"', '\'']);
        key == "draft" || PASSWORD_KEYS.contains(&key)
    };
    let mut lines = source.text[..front.end.min(source.text.len())].lines();
    (front.fault.is_none() || !lines.any(withholds)).then_some(keys)
}

pub fn has_password(keys: &Keys) -> bool {
    PASSWORD_KEYS.iter().any(|key| keys.get(*key).is_some_and(|value| value != ""))
}

/// Refuses to include a page that has a password, or may have one. `path` starts at the root.
pub fn refuse_password(
    world: &World,
    settings: &Withhold,
    path: &str,
    source: &Arc<Source>,
) -> Result<(), ReadError> {
    if !settings.passwords {
        return Ok(());
    }
    // A symbolic link gives a page another name, and other folders above it.
    let real = world.locate(path)?;
    let real = real.strip_prefix(world.root()).unwrap_or(&real).to_string_lossy();
    let is_protected = |path: &str| {
        let meta_files = settings.meta_file.iter().flat_map(|name| {
            folders_above(path).filter_map(|folder| read_meta(world, &paths::join(folder, name)))
        });
        let front = markdown::front_matter_for_plugins(source);
        merged(&front, source, meta_files.map(Result::ok)).is_none_or(|keys| has_password(&keys))
    };
    let names = [&*paths::normalise(path), &*real];
    let is_refused = names.iter().any(|name| url::page_stem(name).is_some() && is_protected(name));
    if is_refused { Err(ReadError::Password) } else { Ok(()) }
}
