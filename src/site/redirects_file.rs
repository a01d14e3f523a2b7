//! Redirects that are kept in a file of their own.

use base::diagnostic::{Diagnostic, Severity};
use base::places::{Places, child_key};
use base::toml_file::INVALID_VALUE;
use base::yaml;
use serde_json::Value;

use crate::config::Config;
use crate::world::{ReadError, World};

/// Adds those of `redirects_file` to the settings, each with its place in that file.
pub fn add(world: &World, config: &mut Config, places: &mut Places, faults: &mut Vec<Diagnostic>) {
    let Some(path) = &config.redirects_file else { return };
    let file = world.read(path).map_err(|error| {
        // MkDocs goes on without the file.
        let is_missing = matches!(error, ReadError::Missing);
        let fault = error.diagnostic(path, places.get("redirects_file"));
        Box::new(if is_missing { fault.severity(Severity::Warning) } else { fault })
    });
    let (value, in_file) = match file.and_then(|file| yaml::read(&file, 0..file.text.len())) {
        Ok(read) => read,
        Err(fault) => return faults.push(*fault),
    };
    let invalid = |key: &str| {
        Diagnostic::new(&INVALID_VALUE, in_file.get(key), "expected an old path and a new one")
            .help("write each redirect on a line of its own, like `old.md: new.md`")
    };
    match value {
        Value::Null => {}
        Value::Object(redirects) => {
            for (old, new) in redirects {
                let Value::String(new) = new else {
                    faults.push(invalid(&old));
                    continue;
                };
                places.insert(child_key("redirects", &old), in_file.get(&old));
                config.redirects.insert(old, new);
            }
        }
        _ => faults.push(invalid("")),
    }
}
