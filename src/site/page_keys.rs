//! The keys of a page: its front matter, over the meta files of its folders.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Severity};
use base::places::Places;
use base::source::Source;
use base::toml_file::INVALID_VALUE;
use base::{paths, url, yaml};
use indexmap::IndexMap;
use serde_json::{Map, Value};

use crate::config::{Config, Withhold};
use crate::markdown::{self, Document, FrontMatter};
use crate::world::{ReadError, World};

/// The keys of the front matter that give a page a password.
const PASSWORD_KEYS: [&str; 3] = ["password", "level", "obfuscate"];

pub type Keys = Map<String, Value>;

/// The meta file of each folder that has one. It is `None` if it cannot be read.
#[derive(Default)]
pub struct MetaFiles {
    by_folder: IndexMap<String, Option<MetaFile>>,
    /// The only keys whose lists and tables are joined, if not all.
    merge: Option<Vec<String>>,
}

struct MetaFile {
    keys: Keys,
    places: Places,
    /// If not, its keys only say what to withhold.
    gives_front_matter: bool,
}

impl Hash for MetaFiles {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for (folder, file) in &self.by_folder {
            let file = file.as_ref().map(|it| (&it.places.source().text, it.gives_front_matter));
            (folder, file).hash(state);
        }
    }
}

impl MetaFiles {
    /// Reads those of some folders of the content folder.
    pub fn read(
        world: &World,
        config: &Config,
        folders: &[String],
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let Some(name) = &config.withhold.meta_file else { return Self::default() };
        let read = |folder: &String| {
            let path = paths::join(&paths::join(&config.content_folder(), folder), name);
            let mut file = read_meta(world, &path)?.map_err(|fault| faults.push(*fault)).ok();
            if let (Some(file), Some(_)) = (&mut file, &config.meta.file) {
                match world.locate(&path) {
                    Ok(_) => file.gives_front_matter = true,
                    Err(error) => faults.push(error.about_file(&path).severity(Severity::Note)),
                }
            }
            Some((folder.clone(), file))
        };
        let by_folder = folders.iter().filter_map(read).collect();
        Self { by_folder, merge: config.meta.merge.clone() }
    }

    /// Those above the page at `path`, nearest first.
    fn above(&self, path: &str) -> impl Iterator<Item = Option<&MetaFile>> {
        folders_above(path).filter_map(|folder| Some(self.by_folder.get(folder)?.as_ref()))
    }

    /// The keys that decide whether the page at `path` is withheld. `None` if one may have been missed.
    pub fn withholding_keys(&self, path: &str, front: &FrontMatter) -> Option<Keys> {
        merged(front, self.above(path).map(|file| Some(file?.keys.clone())))
    }

    /// The front matter of the page at `path`, with what its folders add.
    pub fn with_inherited(&self, path: &str, mut keys: Keys) -> Keys {
        for file in self.above(path).flatten().filter(|file| file.gives_front_matter) {
            lay_under(&mut keys, file.keys.clone(), self.merge.as_deref());
        }
        keys
    }

    /// Adds to the front matter of the page at `path` what its folders give it.
    pub fn pass_down(&self, path: &str, document: &mut Document) {
        let Document { front_matter, front_matter_places: places, .. } = document;
        *front_matter = self.with_inherited(path, std::mem::take(front_matter));
        for file in self.above(path).flatten().filter(|file| file.gives_front_matter) {
            for key in file.keys.keys() {
                if places.exact(key).is_none() {
                    places.insert(key.clone(), file.places.get(key));
                }
            }
        }
    }
}

/// The folders that hold a path, from the nearest to the top.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    paths::folders_above(path).chain([""])
}

/// The meta file at a path from the root. `None` if there is no such file.
fn read_meta(world: &World, path: &str) -> Option<Result<MetaFile, Box<Diagnostic>>> {
    let read = match world.read_unpublished(path) {
        Ok(file) => yaml::read(&file, 0..file.text.len()),
        Err(ReadError::Missing) => return None,
        Err(error) => Err(error.about_file(path).into()),
    };
    Some(read.and_then(|(value, places)| {
        let keys = match value {
            Value::Object(keys) => keys,
            Value::Null => Keys::new(),
            // `draft:true` is one word to YAML.
            _ => {
                let fault =
                    Diagnostic::new(&INVALID_VALUE, places.get(""), "expected keys with values");
                return Err(fault.help("write each like `key: value`, with a space").into());
            }
        };
        Ok(MetaFile { keys, places, gives_front_matter: false })
    }))
}

/// Adds what `keys` lacks. Tables are merged and lists are joined, under the keys in `only` if given.
fn lay_under(keys: &mut Keys, defaults: Keys, only: Option<&[String]>) {
    for (key, default) in defaults {
        let joins = only.is_none_or(|only| only.contains(&key));
        match (keys.get_mut(&key), default) {
            (None, default) => drop(keys.insert(key, default)),
            (Some(Value::Object(own)), Value::Object(table)) if joins => {
                lay_under(own, table, None);
            }
            (Some(own), Value::Array(mut items)) if joins && !own.is_null() => {
                let more = own.as_array().map_or(std::slice::from_ref(own), Vec::as_slice);
                items.extend_from_slice(more);
                *own = items.into();
            }
            (Some(_), _) => {}
        }
    }
}

/// A page's front matter over its meta files, which come nearest first and are `None` if they cannot
/// be read. `None` if a key may have been missed.
fn merged(front: &FrontMatter, meta_files: impl Iterator<Item = Option<Keys>>) -> Option<Keys> {
    let mut keys = front.values.clone();
    for meta in meta_files {
        lay_under(&mut keys, meta?, None);
    }
    let withholds = |line: &str| {
        let key = line.split(':').next().unwrap_or("").trim().trim_matches(['"', '\'']);
        key == "draft" || PASSWORD_KEYS.contains(&key)
    };
    let text = &front.places.source().text;
    let mut lines = text[..front.end.min(text.len())].lines();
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
        merged(&front, meta_files.map(|file| Some(file.ok()?.keys)))
            .is_none_or(|keys| has_password(&keys))
    };
    let names = [&*paths::normalise(path), &*real];
    let is_refused = names.iter().any(|name| url::page_stem(name).is_some() && is_protected(name));
    if is_refused { Err(ReadError::Password) } else { Ok(()) }
}
