//! The site's settings, from `site.toml` or else from `zensical.toml` or `mkdocs.yml`.

mod blog;
mod export;
mod feed;
mod macros;
mod mkdocs;
mod model;
mod nav;
mod navigation;
mod theme;
mod withhold;

use std::path::Path;

use base::diagnostic::{Diagnostic, Rule};
use base::places::Places;
use base::toml_file::{self, Parsed};
pub use blog::Blog;
pub use export::to_toml;
pub use feed::Feed;
pub use macros::{Macros, OnUndefined, VariableFile};
pub use mkdocs::{FORBIDDEN_VARIABLE, UNSUPPORTED_SETTING};
pub use model::{Config, Level, Search, SectionPage};
pub use nav::{NavEntry, NavTarget};
pub use navigation::{
    Arrangement, AwesomePages, LiterateNav, Meta, SortBy, SortDirection, SortType,
};
pub use theme::{
    Analytics, Consent, ConsentAction, Direction, Navigation, ROOT_PLACEHOLDER, Scheme, Script,
    Theme,
};
pub use withhold::{Changes, UNFOLLOWED_FILTER, Withhold, may_leak};

use crate::world::{self, World};

pub static RULES: &[&Rule] = &[&UNSUPPORTED_SETTING, &UNFOLLOWED_FILTER, &FORBIDDEN_VARIABLE];

/// The settings as they were read.
#[derive(Clone)]
pub struct Settings {
    pub config: Config,
    /// Where each key was written. The keys are those of `site.toml`, whichever file it is.
    pub places: Places,
}

/// What the settings are read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadFor {
    ThisRun,
    /// `import mkdocs` stores them, so today's environment must not turn off what withholds pages.
    Storing,
}

pub const OWN_FILE: &str = "site.toml";
pub const ZENSICAL_FILE: &str = "zensical.toml";
/// The first of these that exists holds the settings.
pub const FILES: [&str; 4] = [OWN_FILE, ZENSICAL_FILE, "mkdocs.yml", "mkdocs.yaml"];

/// The settings file of the site in `folder`, if it holds one. A link that leads nowhere counts, so
/// that it is reported and not passed over.
pub fn file_in(folder: &Path) -> Option<&'static str> {
    FILES.into_iter().find(|name| world::is_present(&folder.join(name)))
}

/// Reads the settings in `file`. There are none if they are too faulty to go on with.
pub fn read(
    world: &World,
    file: &str,
    read_for: ReadFor,
    faults: &mut Vec<Diagnostic>,
) -> Option<Settings> {
    let source = world.read(file).map_err(|error| faults.push(error.about_file(file))).ok()?;
    let source = if file == ZENSICAL_FILE { mkdocs::choose(world, source, faults) } else { source };
    let is_own = file == OWN_FILE;
    let Parsed { value, places, diagnostics } =
        if is_own { toml_file::read(&source) } else { mkdocs::read(world, &source, read_for) };
    faults.extend(diagnostics);
    let mut config = value?;
    config.markdown.includes.folder = config.content_folder();
    // The files that give pages their keys give those that withhold too.
    if let Some(name) = &config.meta.file
        && config.withhold.meta_file.get_or_insert_with(|| name.clone()) != name
    {
        let (at, message) = (places.get("withhold.meta_file"), "meta files have two names");
        let fault = Diagnostic::new(&toml_file::INVALID_VALUE, at, message);
        faults.push(fault.related(places.get("meta.file"), "the other name").help("keep one"));
    }
    if places.exact("title").is_none() {
        let key = if is_own { "title" } else { "site_name" };
        let fault = toml_file::SerdeError::MissingKey(key).diagnostic(source.span(0..0));
        faults.push(match source.path.as_str() {
            OWN_FILE => fault,
            ZENSICAL_FILE => fault.help("add `site_name = \"…\"` under `[project]`"),
            _ => fault.help("add `site_name: …`"),
        });
    }
    Some(Settings { config, places })
}
