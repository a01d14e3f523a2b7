//! The list of files that builds have written into a folder.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::world::{self, ReadError};

pub const FILE: &str = ".clusterdoc-output.json";
const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 256 << 20;

pub fn read(folder: &Path) -> anyhow::Result<BTreeSet<String>> {
    let file = folder.join(FILE);
    let unreadable =
        || format!("cannot read {}; empty the folder, or choose another `--out`", file.display());
    let bytes = match world::read_bytes(&file, MAX_BYTES) {
        Err(ReadError::Missing) => return Ok(BTreeSet::new()),
        read => read.ok().with_context(unreadable)?,
    };
    let value: Value = serde_json::from_slice(&bytes).with_context(unreadable)?;
    if let Some(format) = value["format"].as_u64().filter(|&format| format > FORMAT) {
        bail!(
            "{} has format {format}, but this clusterdoc reads only format {FORMAT}; upgrade it",
            file.display()
        );
    }
    let mut files = BTreeSet::<String>::deserialize(&value["files"]).with_context(unreadable)?;
    // The record may have come with a pull request.
    files.retain(|path| is_output_path(path));
    Ok(files)
}

pub fn text<'a>(files: impl Iterator<Item = &'a String>) -> String {
    format!("{:#}\n", json!({ "format": FORMAT, "files": files.collect::<Vec<_>>() }))
}

/// Whether a build could write to this path: it stays in the folder, and is not our own or git's.
pub fn is_output_path(path: &str) -> bool {
    let is_plain =
        |name: &str| !matches!(name, "" | "." | "..") && !name.eq_ignore_ascii_case(".git");
    !path.starts_with(".clusterdoc-")
        && path.split(std::path::is_separator).all(is_plain)
        && Path::new(path).is_relative()
}
