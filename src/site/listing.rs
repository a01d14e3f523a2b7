//! Which files a site consists of.

mod suspect;
mod walk;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use base::diagnostic::{Diagnostic, Example, Rule};
use base::places::{Places, child_key};
use base::source::{Source, Span};
use base::{paths, suggest, url};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use self::suspect::Suspicion;
use self::walk::Walk;
pub use self::walk::{BROKEN_SYMLINK, LostSpec};
use super::filter::{self, PathFilter, is_spec};
use super::spec_copies::{SpecCopies, starts_like_a_spec};
use crate::config::{self, Config, Settings};
use crate::markdown::Dialect;
use crate::world::World;

pub static LEFT_OUT: Rule = Rule {
    summary: "A file among the pages is not published.",
    explanation: "A file that git ignores, a backup, a private key and saved Slurm output are \
                  published only if the site refers to them, or if `publish` names them. A page \
                  with a password, and a copy of a spec that hides something, never are.",
    failing: Example::site(&[("content/index.md", "# Home\n"), ("content/job.sh.old", "srun a\n")]),
    passing: Example::site(&[
        ("content/index.md", "# Home\n\n[The earlier script](job.sh.old)\n"),
        ("content/job.sh.old", "srun a\n"),
    ]),
    ..Rule::note("left-out")
};

/// How many files a note names.
const MAX_NAMED: usize = 10;

#[derive(Clone, Hash)]
pub struct File {
    /// Its path in its folder. For a static file, that is where it is published.
    pub path: String,
    /// Its path from the site's root.
    pub shown: String,
    /// Its absolute path, with all links resolved.
    pub real: PathBuf,
    /// With one, the file is published only if the site refers to it.
    pub suspicion: Option<Suspicion>,
}

impl File {
    /// Reads the file as text, or reports why that fails.
    pub fn read(&self, world: &World, faults: &mut Vec<Diagnostic>) -> Option<Arc<Source>> {
        let text = world.read_text(&self.real, &self.shown);
        text.map_err(|error| faults.push(error.about_file(&self.shown))).ok()
    }
}

/// Each list is in a fixed order.
#[derive(Clone, Default, Hash)]
pub struct Listing {
    pub pages: Vec<File>,
    pub specs: Vec<File>,
    /// The specs that git ignores, in folders that are otherwise no part of the site.
    pub ignored_specs: Vec<File>,
    pub lost_specs: Vec<LostSpec>,
    pub templates: Vec<File>,
    /// Static files. Those of the content folder come first.
    pub files: Vec<File>,
    /// The real path of each source folder, and of whatever a link in one leads to.
    pub sources: Vec<PathBuf>,
    /// Whether the content folder could not be read, which has been reported.
    pub lacks_content: bool,
}

impl Listing {
    /// Finds the files of a site. [`Listing::sift`] has to follow.
    pub fn walk(
        world: &World,
        Settings { config, places }: &Settings,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let filter = &PathFilter::new(config, places, faults);
        let mut walk = Walk::new(world, faults);
        let content = walk.folder(&config.content_folder(), filter, Some(places.get("content")));
        let mut listing = Self { lacks_content: content.is_none(), ..Self::default() };
        listing.lost_specs = std::mem::take(&mut walk.lost_specs);
        // The pages of an MkDocs site are older than its specs, and may offer a file of that name.
        let may_be_download = config.markdown.dialect == Dialect::Mkdocs;
        for file in content.into_iter().flatten() {
            match (is_spec(&file.path), url::page_stem(&file.path)) {
                (true, _) if may_be_download && is_no_spec(world, &file) => {
                    let file = File { suspicion: Some(Suspicion::NoSpec), ..file };
                    listing.files.extend(Some(file).filter(|file| !filter.matches(&file.path)));
                }
                (true, _) => listing.specs.push(file),
                (_, Some(_)) => listing.pages.push(file),
                _ => listing.files.push(file),
            }
        }
        for (index, folder) in config.theme.static_folders.iter().enumerate() {
            let at = places.get(&child_key("theme.static_folders", index));
            let found = walk.folder(&paths::normalise(folder), &filter.without_exclude(), Some(at));
            listing.files.extend(found.into_iter().flatten().filter(|file| is_static(&file.path)));
        }
        if config.theme.overrides {
            // The default settings leave out nothing but stray files.
            let strays =
                PathFilter::new(&Config::default(), places, &mut Vec::new()).without_exclude();
            listing.templates = walk.folder("templates", &strays, None).unwrap_or_default();
            let assets = walk.folder("assets", &strays, None).into_iter().flatten();
            let assets = assets.filter(|file| !is_spec(&file.path));
            listing.files.extend(assets.map(|file| File { path: file.shown.clone(), ..file }));
        }
        listing.sources = walk.sources.into_iter().collect();
        listing.lost_specs.iter().for_each(|spec| spec.make_error(faults));
        listing
    }

    /// The folders that may hold a meta file or a file of the navigation, if the site has any.
    pub fn folders_with_settings(&self, config: &Config) -> Vec<String> {
        if config.withhold.meta_file.is_none() && !config.navigation.has_files() {
            return Vec::new();
        }
        let files = self.pages.iter().chain(&self.specs);
        let above = files.flat_map(|file| paths::folders_above(&file.path));
        BTreeSet::from_iter(above.chain([""])).into_iter().map(str::to_owned).collect()
    }

    /// Reads the specs that were found, in order to recognise their copies.
    pub fn spec_copies(&self, world: &World) -> SpecCopies {
        SpecCopies::read(world, self.specs.iter().map(|spec| spec.real.as_path()))
    }

    /// Leaves out the files that are never published, and marks those that are suspect.
    pub fn sift(
        mut self,
        world: &World,
        Settings { config, places }: &Settings,
        spec_copies: &SpecCopies,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let settings = config::FILES.into_iter().chain([config.baseline_file()]);
        let settings: Vec<String> = settings.map(paths::normalise).collect();
        self.files.retain(|file| {
            let is_meta =
                Some(paths::file_name(&file.path)) == config.withhold.meta_file.as_deref();
            !is_meta
                && !settings.contains(&file.shown)
                && !is_named_after_spec(&file.path, &self.specs)
        });
        self.look_into_files(world, spec_copies, faults);
        self.apply_settings(config, places, faults);
        self.trust_generated_folders(world, config);
        self.set_ignored_specs_aside(config, faults);
        self.move_attachments(config);
        self
    }

    /// Moves the files among a blog's posts to where it publishes them, unless that path is taken.
    fn move_attachments(&mut self, config: &Config) {
        for blog in &config.blog {
            let taken: FxHashSet<String> =
                self.files.iter().map(|file| file.path.clone()).collect();
            for file in &mut self.files {
                if let Some(path) =
                    blog.attachment_path(&file.path).filter(|it| !taken.contains(it))
                {
                    file.path = path;
                }
            }
        }
    }

    /// Leaves out the copies of specs, and marks the files whose content makes them suspect.
    fn look_into_files(
        &mut self,
        world: &World,
        spec_copies: &SpecCopies,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let mut copies = Vec::new();
        for list in [&mut self.files, &mut self.templates] {
            list.par_iter_mut().for_each(|file| {
                let of_content = Suspicion::of_content(world, &file.real, spec_copies);
                if file.suspicion != Some(Suspicion::Leftover)
                    || of_content == Some(Suspicion::SpecCopy)
                {
                    file.suspicion = of_content.or(file.suspicion);
                }
            });
            copies.extend(list.extract_if(.., |file| file.suspicion == Some(Suspicion::SpecCopy)));
        }
        let help = "readers get what a spec does not hide from the `cluster.json` in its folder";
        let note = left_out(&copies, Suspicion::SpecCopy.reason());
        diagnostics.extend(note.map(|note| note.help(help)));
    }

    fn apply_settings(&mut self, config: &Config, places: &Places, faults: &mut Vec<Diagnostic>) {
        let unused =
            filter::own_patterns(&config.withhold.unused, "withhold.unused", places, faults);
        for file in self.files.iter_mut().filter(|file| file.suspicion.is_none()) {
            let is_unused = filter::matches(&unused, &file.path);
            file.suspicion =
                Suspicion::of_name(&file.path).or(is_unused.then_some(Suspicion::Unused));
        }
        let wanted = filter::own_patterns(&config.publish, "publish", places, faults);
        let all = self.pages.iter_mut().chain(&mut self.specs).chain(&mut self.files);
        all.filter(|file| file.suspicion != Some(Suspicion::Leftover))
            .filter(|file| filter::matches(&wanted, &file.path))
            .for_each(|file| file.suspicion = None);
    }

    /// A folder in which git would ignore any page at all is filled by some program. If it is the
    /// content folder or `nav` names it, the site refers to its pages.
    fn trust_generated_folders(&mut self, world: &World, config: &Config) {
        if self.pages.iter().chain(&self.specs).all(|file| file.suspicion.is_none()) {
            return;
        }
        let Ok(content) = world.locate(&config.content_folder()) else { return };
        for folder in config.nav_paths().iter().map(String::as_str).chain([""]) {
            let real = content.join(folder);
            if world.kind(&real).is_ok_and(|kind| kind.is_dir())
                && world.is_ignored(&real.join("any page.md"), &content)
            {
                let all = self.pages.iter_mut().chain(&mut self.specs);
                all.filter(|file| is_within(&file.path, folder))
                    .for_each(|file| file.suspicion = None);
            }
        }
    }

    /// A spec that git ignores counts if a page lies beside it, or the settings name its folder.
    fn set_ignored_specs_aside(&mut self, config: &Config, diagnostics: &mut Vec<Diagnostic>) {
        let is_wanted = |folder: &str| {
            self.pages.iter().any(|page| page.suspicion.is_none() && is_within(&page.path, folder))
                || config.nav_paths().iter().any(|path| path == folder || is_within(path, folder))
                || config.cluster.as_deref() == Some(paths::file_name(folder))
        };
        let is_unwanted =
            |spec: &mut File| spec.suspicion.is_some() && !is_wanted(paths::parent(&spec.path));
        self.ignored_specs = self.specs.extract_if(.., is_unwanted).collect();
        diagnostics.extend(left_out_as_suspect(&self.ignored_specs, Suspicion::Ignored));
    }
}

/// Says which files are left out as suspect, if there are any.
pub fn left_out_as_suspect(files: &[File], suspicion: Suspicion) -> Option<Diagnostic> {
    if suspicion == Suspicion::Leftover {
        return None;
    }
    let note = left_out(files, &format!("{}, and nothing refers to it", suspicion.reason()))?;
    Some(note.help("to publish such a file, link to it or list it in `publish`"))
}

/// Says which files are left out for one reason, if there are any.
pub fn left_out(files: &[File], reason: &str) -> Option<Diagnostic> {
    let at = Span::file(&files.first()?.shown);
    let mut names: Vec<String> =
        files.iter().take(MAX_NAMED).map(|file| format!("`{}`", file.shown)).collect();
    if files.len() > MAX_NAMED {
        names.push(format!("and {} more", files.len() - MAX_NAMED));
    }
    Some(Diagnostic::new(&LEFT_OUT, at, format!("left out as {reason}: {}", names.join(", "))))
}

fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// Whether a `cluster.toml` is another program's: it has no table of a spec, and most of its keys are
/// not even like a spec's.
fn is_no_spec(world: &World, file: &File) -> bool {
    static KEYS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let schema = schemars::schema_for!(spec::Cluster).to_value();
        schema["properties"].as_object().into_iter().flat_map(|it| it.keys().cloned()).collect()
    });
    let Ok(source) = world.read_text(&file.real, &file.shown) else { return false };
    !starts_like_a_spec(&source.text)
        && source.text.parse::<toml::Table>().is_ok_and(|table| {
            let is_foreign = |key: &&String| {
                suggest::closest(key, KEYS.iter().map(String::as_str)).is_none()
                    && !KEYS.contains(key)
            };
            table.keys().filter(is_foreign).count() * 2 > table.len()
        })
}

/// Whether a static file is, by its name, a copy of the spec beside it.
fn is_named_after_spec(path: &str, specs: &[File]) -> bool {
    let name = paths::file_name(path).to_lowercase();
    name.contains("cluster")
        && name.contains(".toml")
        && specs.iter().any(|spec| paths::parent(&spec.path) == paths::parent(path))
}

/// Whether a file in a folder of theme overrides is published, as MkDocs decides it.
fn is_static(path: &str) -> bool {
    let ending = path.rsplit('.').next().unwrap_or("");
    let is_template = ["html", "py", "pyc"].contains(&ending) || path == "mkdocs_theme.yml";
    !is_template && !is_spec(path) && url::page_stem(path).is_none()
}
