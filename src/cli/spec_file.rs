//! What the imports share: where a spec is written, and what the site's settings need for it.

use anyhow::{Context, anyhow, bail, ensure};
use base::paths;
use base::source::Source;
use jobs::slurm::import;
use spec::Spec;

use crate::output::atomic;
use crate::site::SharedInputs;
use crate::world::{self, World};

/// The spec that a new cluster starts from.
pub fn blank(world: &World, inputs: &SharedInputs, id: &str) -> anyhow::Result<Spec> {
    let plain = id.starts_with(char::is_alphanumeric)
        && id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    ensure!(plain, "`{id}` cannot name a cluster's folder: use letters, digits, `-` and `_`");
    let path = paths::join(&inputs.config.content_folder(), &format!("{id}/{}", spec::FILE_NAME));
    if let Some(other) = inputs.specs.iter().find(|spec| spec.folder == id) {
        bail!("{path} is the spec of `{0}`: pass `--cluster {0}` to update it", other.id);
    }
    let taken = world::is_present(&world.root().join(&path));
    ensure!(!taken, "{path} exists but is not read as a spec: mend it or move it away");
    spec::read(&Source::new(path, import::blank_spec(id)), id).0.context("cannot start a spec")
}

/// Writes a new spec, within the site only.
pub fn create(world: &World, spec: &Source) -> anyhow::Result<()> {
    let exists = |folder: &&str| world.kind(&world.root().join(folder)).is_ok();
    confine(world, paths::folders_above(&spec.path).find(exists).unwrap_or(""))?;
    Ok(atomic::write_new(&world.root().join(&spec.path), spec.text.as_bytes())?)
}

/// Writes over a spec within the site, and keeps the line ends that the author's editor uses.
pub fn replace(world: &World, old: &Source, spec: &Source) -> anyhow::Result<()> {
    confine(world, &spec.path)?;
    let text = if old.had_crlf() { &spec.text.replace('\n', "\r\n") } else { &spec.text };
    Ok(atomic::write(&world.root().join(&spec.path), text.as_bytes())?)
}

fn confine(world: &World, path: &str) -> anyhow::Result<()> {
    world.locate(path).map(drop).map_err(|error| anyhow!(error.about_file(path).message))
}

/// The lines that another generator's settings lack. `default` is the cluster to suggest for the
/// pages that name none.
pub fn settings_to_add(inputs: &SharedInputs, default: Option<&str>) -> String {
    if !inputs.is_mkdocs() {
        return String::new();
    }
    let (mut lines, name) = (String::new(), spec::FILE_NAME);
    let file = &inputs.places.source().path;
    let is_toml = file == crate::config::ZENSICAL_FILE;
    if !inputs.config.exclude.iter().any(|it| it.contains(name) || it.contains("*.toml")) {
        lines += &if is_toml {
            format!(
                "[project]\n# Keeps Zensical from publishing the spec.\nexclude_docs = \"{name}\"\n"
            )
        } else {
            format!("# Keeps MkDocs from publishing the spec.\nexclude_docs: |\n  {name}\n")
        };
    }
    if let (Some(id), None) = (default, &inputs.config.cluster) {
        lines += "# The cluster of pages that name no other.\n";
        lines += &if is_toml {
            format!("[project.extra.clusterdoc]\ncluster = \"{id}\"\n")
        } else {
            format!("extra:\n  clusterdoc:\n    cluster: {id}\n")
        };
    }
    if lines.is_empty() {
        return lines;
    }
    format!("\nAdd these lines to {file}, merging them with any keys that it has:\n\n{lines}")
}
