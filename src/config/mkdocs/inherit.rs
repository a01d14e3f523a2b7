//! Reads `mkdocs.yml` over the files that it names in `INHERIT`.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use base::paths;
use base::places::Places;
use base::source::Source;
use base::toml_file::INVALID_VALUE;
use base::yaml;
use serde_json::Value;

use super::environment::Resolved;
use crate::world::World;

const MAX_DEPTH: usize = 16;

/// `depth` is the number of files that have led to this one.
pub fn read(
    world: &World,
    source: &Arc<Source>,
    depth: usize,
) -> Result<(Value, Places), Box<Diagnostic>> {
    let (mut value, mut places) = yaml::read_mkdocs(source)?;
    if !(value.is_object() || value.is_null()) {
        let fault = Diagnostic::new(&INVALID_VALUE, places.get(""), "the file holds no settings");
        let help = "write one `key: value` on each line, such as `site_name: Docs`";
        return Err(fault.help(help).into());
    }
    let parent = value.as_object_mut().and_then(|settings| settings.shift_remove("INHERIT"));
    let parent = Resolved::new(&parent.unwrap_or_default(), &places, world, BTreeSet::new());
    let at = places.get("INHERIT");
    if let Some(refusal) = parent.refusals.into_iter().next() {
        return Err(Diagnostic { span: at, ..refusal }.into());
    }
    let Value::String(parent) = parent.value else { return Ok((value, places)) };
    if depth == MAX_DEPTH {
        let message = format!("`INHERIT` leads through more than {MAX_DEPTH} files");
        let fault = Diagnostic::new(&LIMIT_EXCEEDED, at, message);
        return Err(fault.help("check that no file inherits from itself").into());
    }
    let path = paths::join(paths::parent(&source.path), &parent);
    let parent = world.read(&path).map_err(|error| error.diagnostic(&path, at))?;
    let (mut inherited, inherited_places) = read(world, &parent, depth + 1)?;
    for key in inherited_places.keys() {
        if places.exact(key).is_none() {
            places.insert(key.to_owned(), inherited_places.get(key));
        }
    }
    merge(&mut inherited, value);
    Ok((inherited, places))
}

/// Tables are merged key by key. Anything else, lists and `!ENV` included, is replaced.
pub fn merge(below: &mut Value, above: Value) {
    let is_plain = [&*below, &above].iter().all(|one| yaml::environment_reference(one).is_none());
    match (below, above) {
        (Value::Object(below), Value::Object(above)) if is_plain => {
            for (key, value) in above {
                merge(below.entry(key).or_insert(Value::Null), value);
            }
        }
        (below, above) => *below = above,
    }
}
