//! `clusterdoc init`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::Outcome;
use crate::output::{atomic, console};
use crate::{config, world};

/// `site.toml` comes last, so that an interrupted `init` can be run again.
const FILES: [(&str, &str); 5] = [
    (".gitignore", "/public\n"),
    ("content/index.md", include_str!("init/home.md")),
    ("content/example/cluster.toml", include_str!("init/spec.toml")),
    ("content/example/index.md", include_str!("init/cluster.md")),
    (config::OWN_FILE, "format = 1\ntitle = \"User guide\"\n"),
];

pub fn run(dir: &Path) -> Outcome {
    if let Some(name) = config::file_in(dir) {
        bail!("{} is a site already, and is left as it is", dir.join(name).display());
    }
    for (path, text) in FILES {
        let file = dir.join(path);
        if world::is_present(&file) {
            console::say(&format!("Kept {}.", file.display()));
            continue;
        }
        atomic::write_new(&file, text.as_bytes())
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    console::say(&format!(
        "Wrote a site to {0}. Preview it with `clusterdoc serve --root {0}`.",
        dir.display()
    ));
    Ok(ExitCode::SUCCESS)
}
