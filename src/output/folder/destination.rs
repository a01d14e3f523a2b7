//! Which folder a build may write to.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail};

use crate::world::World;

const DEFAULT: &str = "public";
const ADVICE: &str = "choose another `--out`";

/// The real path of the output folder. It may neither hold nor lie in anything that the site reads.
pub fn choose(
    named: Option<&Path>,
    world: &World,
    source_folders: &[PathBuf],
) -> anyhow::Result<PathBuf> {
    let shown = named.map_or_else(|| world.root().join(DEFAULT), Path::to_owned);
    let folder = resolve(&std::path::absolute(&shown).context("the output folder has no name")?);
    let shown = shown.display();
    if named.is_none() && !folder.starts_with(world.root()) {
        bail!("{shown} is a link that leaves the site; to write there, name it with `--out`");
    }
    if folder.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
        bail!("the output folder {shown} lies in `.git`; {ADVICE}");
    }
    let (found, missing): (Vec<_>, Vec<_>) =
        world.named_paths().into_iter().partition(|path| path.exists());
    let mut read = source_folders.iter().chain(&found).map(PathBuf::as_path).chain([world.root()]);
    if let Some(source) = read.find(|path| path.starts_with(&folder)).map(Path::display) {
        bail!("the output folder {shown} holds the source {source}; {ADVICE}");
    }
    // One that does not exist yet, such as `templates/`, would be read by the next build.
    let mut folders = source_folders.iter().chain(&missing).map(PathBuf::as_path);
    if let Some(source) = folders.find(|path| folder.starts_with(path)).map(Path::display) {
        bail!("the output folder {shown} lies in the source folder {source}; {ADVICE}");
    }
    Ok(folder)
}

/// Follows the links of as much of an absolute path as exists.
fn resolve(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}
