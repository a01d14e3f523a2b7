//! The files whose values become variables: those of `include_yaml`, and those in data folders.

use base::diagnostic::{Diagnostic, Severity};
use base::source::Span;
use base::toml_file::INVALID_VALUE;
use base::{paths, yaml};
use serde_json::{Map, Value};

use super::files::Files;
use crate::config::VariableFile;
use crate::site::data;
use crate::world::{ReadError, World};

const MAX_FOLDER_DEPTH: usize = 16;

/// Reads files into one table of variables.
pub struct DataFiles<'a> {
    world: &'a World,
    files: &'a Files,
    faults: &'a mut Vec<Diagnostic>,
    pub variables: Map<String, Value>,
    /// The variables whose files could not be read. An empty name stands for any.
    pub unread: Vec<String>,
}

impl<'a> DataFiles<'a> {
    pub fn new(world: &'a World, files: &'a Files, faults: &'a mut Vec<Diagnostic>) -> Self {
        Self { world, files, faults, variables: Map::new(), unread: Vec::new() }
    }

    /// Adds an entry of `include_yaml`, which is written at `at`.
    pub fn include(&mut self, entry: &VariableFile, at: &Span) {
        let named = match entry {
            VariableFile::Whole(path) => vec![("", path)],
            VariableFile::Named(files) => {
                files.iter().map(|(name, path)| (&**name, path)).collect()
            }
        };
        for (name, path) in named {
            match self.read(path, at) {
                None => self.unread.push(name.to_owned()),
                Some(value) if !name.is_empty() => {
                    merge(&mut self.variables, Map::from_iter([(name.to_owned(), value)]));
                }
                Some(Value::Object(variables)) => merge(&mut self.variables, variables),
                Some(Value::Null) => {}
                Some(_) => {
                    let message = format!("`{path}` holds no table of variables, and is not used");
                    let fault = Diagnostic::new(&INVALID_VALUE, at.clone(), message);
                    let help = format!("give its value a name: `NAME: {path}`");
                    self.faults.push(fault.severity(Severity::Warning).help(help));
                }
            }
        }
    }

    /// Adds each data file below a folder, so that `a/b.yml` becomes `a.b`.
    pub fn include_folder(&mut self, folder: &str, at: &Span) {
        let folder = paths::normalise(folder);
        let mut files = match self.world.files_below(&folder, MAX_FOLDER_DEPTH) {
            Ok(files) => files,
            Err(ReadError::Missing) => return,
            Err(error) => return self.faults.push(error.diagnostic(&folder, at.clone())),
        };
        files.sort();
        for path in files {
            let within = path.strip_prefix(&folder).unwrap_or(&path).trim_start_matches('/');
            let Some((stem, "yml" | "yaml" | "json")) = within.rsplit_once('.') else { continue };
            let mut names = stem.rsplit('/').map(str::to_owned);
            let Some(value) = self.read(&path, at) else {
                self.unread.extend(stem.split('/').next().map(str::to_owned));
                continue;
            };
            let file = Map::from_iter(names.next().map(|name| (name, value)));
            let nested = names.fold(file, |inner, name| Map::from_iter([(name, inner.into())]));
            merge(&mut self.variables, nested);
        }
    }

    fn read(&mut self, path: &str, at: &Span) -> Option<Value> {
        let value = match self.files.read(self.world, path) {
            Ok(file) if path.ends_with(".json") => data::json(&file),
            Ok(file) => yaml::read_mkdocs(&file).map(|(value, _)| value),
            // MkDocs goes on without it too.
            Err(error @ ReadError::Missing) => {
                Err(error.diagnostic(path, at.clone()).severity(Severity::Warning).into())
            }
            Err(error) => Err(error.diagnostic(path, at.clone()).into()),
        };
        value.map_err(|fault| self.faults.push(*fault)).ok()
    }
}

/// As the plugin does it: tables are merged, a list stays as it is, and any other value is replaced.
pub fn merge(variables: &mut Map<String, Value>, more: Map<String, Value>) {
    for (name, value) in more {
        match (variables.get_mut(&name), value) {
            (Some(Value::Object(inner)), Value::Object(more)) => merge(inner, more),
            (Some(Value::Object(_) | Value::Array(_)), _) => {}
            (_, value) => drop(variables.insert(name, value)),
        }
    }
}
