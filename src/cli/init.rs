//! `clusterdoc init`.

use std::path::{Component, Path};
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::Outcome;
use crate::output::{atomic, console, report};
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
    console::say(&next_step(dir));
    Ok(ExitCode::SUCCESS)
}

/// The command has a line to itself, so that it can be copied whole.
fn next_step(dir: &Path) -> String {
    let is_here = dir.components().all(|part| part == Component::CurDir)
        || std::env::current_dir().is_ok_and(|here| here == dir);
    if is_here {
        return "Wrote a site in this folder. To preview it, run:\n\n    clusterdoc serve".into();
    }
    // A name that starts with a dash would be taken for an option.
    let is_dashed = dir.as_os_str().as_encoded_bytes().starts_with(b"-");
    let root = shell_word(&Path::new(if is_dashed { "." } else { "" }).join(dir));
    // A full stop would seem to be part of a name such as `..`.
    let name = if root.ends_with('.') { format!("'{root}'") } else { root.clone() };
    format!("Wrote a site in {name}. To preview it, run:\n\n    clusterdoc serve --root {root}")
}

/// A path as one word of a shell's command, in characters that a terminal shows as they are.
fn shell_word(path: &Path) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./+,:@".contains(c);
    match path.to_str().filter(|text| report::printable(text) == *text && !text.contains('\t')) {
        Some(text) if text.chars().all(is_plain) => text.to_owned(),
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        None => {
            let escaped = |&byte: &u8| match byte {
                _ if byte.is_ascii() && is_plain(byte.into()) => char::from(byte).to_string(),
                _ => format!("\\{byte:03o}"),
            };
            let bytes = path.as_os_str().as_encoded_bytes();
            format!("$'{}'", bytes.iter().map(escaped).collect::<String>())
        }
    }
}
