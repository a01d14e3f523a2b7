//! The site's settings, from `site.toml` or else from `mkdocs.yml`.

mod export;
mod mkdocs;
mod model;
mod nav;
mod withhold;

use std::path::{Path, PathBuf};

use base::diagnostic::Rule;
use base::places::Places;
use base::source::Span;
use base::toml_file::{self, Parsed};
pub use export::to_toml;
pub use mkdocs::{FORBIDDEN_VARIABLE, UNSUPPORTED_SETTING};
pub use model::{Config, Level, Scheme, Script, Search, SectionPage};
pub use nav::{NavEntry, NavTarget};
pub use withhold::{Changes, Jinja, UNFOLLOWED_FILTER, Withhold, may_leak};

use crate::world::Root;

pub static RULES: &[&Rule] = &[&UNSUPPORTED_SETTING, &UNFOLLOWED_FILTER, &FORBIDDEN_VARIABLE];

/// How long the settings that are read must hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lasting {
    ThisRun,
    /// They will be stored, so a switch in the environment cannot turn off what withholds.
    Always,
}

pub const OWN_FILE: &str = "site.toml";
/// The first of these that exists holds the settings.
pub const FILES: [&str; 3] = [OWN_FILE, "mkdocs.yml", "mkdocs.yaml"];

/// The settings file of the site in `folder`, if it holds one.
pub fn file_in(folder: &Path) -> Option<&'static str> {
    FILES.into_iter().find(|name| is_there(folder, name))
}

pub fn mkdocs_file_in(folder: &Path) -> Option<&'static str> {
    FILES.into_iter().skip(1).find(|name| is_there(folder, name))
}

/// A dangling link counts, so that it is reported and not passed over.
fn is_there(folder: &Path, name: &str) -> bool {
    folder.join(name).symlink_metadata().is_ok()
}

/// The nearest folder, from `start` upwards, that holds a site.
pub fn find_root(start: &Path) -> Option<PathBuf> {
    start.ancestors().find(|folder| file_in(folder).is_some()).map(Path::to_owned)
}

/// Reads the settings in `file`. Places are by the keys of `site.toml`, whichever file it is.
pub fn read(root: &Root, file: &str, lasting: Lasting) -> Parsed<Config> {
    let source = match root.read(file) {
        Ok(source) => source,
        Err(error) => {
            let at = Span::file(file);
            let places = Places::new(at.source());
            return Parsed { value: None, places, diagnostics: vec![error.diagnostic(file, at)] };
        }
    };
    let own = file == OWN_FILE;
    let mut parsed =
        if own { toml_file::read(&source) } else { mkdocs::read(root, &source, lasting) };
    if parsed.value.is_some() && parsed.places.exact("title").is_none() {
        let missing = if own { "missing field `title`" } else { "missing field `site_name`" };
        let fault = toml_file::value_fault(source.span(0..0), missing);
        parsed.diagnostics.push(if own { fault } else { fault.help("add `site_name: …`") });
    }
    parsed
}
