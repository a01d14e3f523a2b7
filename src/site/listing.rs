//! Which files a site consists of. This is the only walk over its folders.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use walkdir::WalkDir;

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Example, Rule, Severity};
use crate::files::{self, LIMIT_EXCEEDED, ReadError, Root};
use crate::places::{Places, child_key};
use crate::source::Span;
use crate::toml_file::INVALID_VALUE;
use crate::{spec, url};

pub static BROKEN_SYMLINK: Rule = Rule {
    name: "broken-symlink",
    severity: Severity::Warning,
    summary: "A symbolic link leads nowhere, or round in a loop.",
    explanation: "It is left out of the site. Point it at something that exists, or remove it.",
    failing: Example::NONE,
    passing: Example::NONE,
};

/// Links between folders can multiply a few files without end.
const MAX_ENTRIES: usize = 500_000;

/// What editors, patch programs and operating systems leave behind. `exclude` can undo these.
const STRAY: [&str; 18] = [
    ".*",
    "*~",
    "\\#*#",
    "~$*",
    "*.sw[a-p]",
    "*.tmp",
    "*.bak",
    "*.orig",
    "*.rej",
    "4913",
    "*___jb_???___",
    "*.crswap",
    "*.kate-swp",
    "*:Zone.Identifier",
    "[Tt]humbs.db",
    "[Dd]esktop.ini",
    "__MACOSX",
    "Icon\r",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path in its folder. For a static file, that is where it is published.
    pub path: String,
    /// Its path from the site's root.
    pub shown: String,
    /// Where it can be opened.
    pub real: PathBuf,
}

/// Each list is in a fixed order.
#[derive(Default, PartialEq, Eq)]
pub struct Listing {
    pub pages: Vec<File>,
    pub specs: Vec<File>,
    pub templates: Vec<File>,
    /// Static files. Those of the content folder come first.
    pub files: Vec<File>,
    /// The real path of each source folder, and of whatever a link in one leads to.
    pub sources: Vec<PathBuf>,
}

impl Listing {
    pub fn read(
        root: &Root,
        config: &Config,
        places: &Places,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let stray = stray();
        let excluded = match config.exclude.as_slice() {
            [] => stray.clone(),
            own => patterns(STRAY.into_iter(), own, "exclude", places, diagnostics),
        };
        let mut walk = Walk { root, sources: Vec::new(), entries: 0, diagnostics };
        let mut listing = Self::default();
        for file in walk.folder(&config.content_folder(), &excluded, Some(places.get("content"))) {
            match (is_spec(&file.path), url::page_stem(&file.path)) {
                (true, _) => listing.specs.push(file),
                (_, Some(_)) => listing.pages.push(file),
                _ => listing.files.push(file),
            }
        }
        listing.files.retain(|file| !is_copy_of_spec(&file.path, &listing.specs));
        for (index, folder) in config.theme.static_folders.iter().enumerate() {
            let at = places.get(&child_key("theme.static_folders", index));
            let found = walk.folder(&files::normalise(folder), stray, Some(at));
            listing.files.extend(found.into_iter().filter(|file| is_static(&file.path)));
        }
        if config.theme.overrides {
            listing.templates = walk.folder("templates", stray, None);
            let assets = walk.folder("assets", stray, None).into_iter();
            let assets = assets.filter(|file| !is_spec(&file.path));
            listing.files.extend(assets.map(|file| File { path: file.shown.clone(), ..file }));
        }
        listing.sources = walk.sources;
        listing
    }
}

/// A matcher for the setting `key`, whose patterns are those of `.gitignore`.
pub fn patterns<'a>(
    built_in: impl Iterator<Item = &'a str>,
    own: &'a [String],
    key: &str,
    places: &Places,
    diagnostics: &mut Vec<Diagnostic>,
) -> Gitignore {
    let mut builder = GitignoreBuilder::new("");
    let own = own.iter().enumerate().map(|(index, pattern)| (index, pattern.as_str()));
    for (index, pattern) in built_in.map(|pattern| (0, pattern)).chain(own) {
        if let Err(error) = builder.add_line(None, pattern) {
            let at = places.get(&child_key(key, index));
            let fault = Diagnostic::new(&INVALID_VALUE, at, error.to_string());
            diagnostics.push(fault.help("write the pattern as in `.gitignore`"));
        }
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// Whether a path within a source folder is left out unless the settings say otherwise.
pub fn is_stray(path: &Path) -> bool {
    stray().matched_path_or_any_parents(path, false).is_ignore()
}

fn stray() -> &'static Gitignore {
    static MATCHER: LazyLock<Gitignore> = LazyLock::new(|| {
        let nowhere = Places::new(Span::file("").source());
        patterns(STRAY.into_iter(), &[], "", &nowhere, &mut Vec::new())
    });
    &MATCHER
}

fn is_excluded(path: &str, is_folder: bool, excluded: &Gitignore) -> bool {
    let matches =
        |path, is_folder| excluded.matched_path_or_any_parents(path, is_folder).is_ignore();
    match (is_folder, excluded.num_whitelists() > 0) {
        // A spec is never published, so excluding it, as MkDocs needs, does not hide it from us.
        (false, _) if is_spec(path) => matches(files::parent(path), true),
        (_, false) => excluded.matched(path, is_folder).is_ignore(),
        // Unlike git, MkDocs lets a `!` pattern bring back a file of an excluded folder.
        (true, true) => matches(path, true) && stray().matched(path, true).is_ignore(),
        (false, true) => matches(path, false),
    }
}

fn is_spec(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case(spec::FILE_NAME))
}

/// Whether a static file is a copy of the spec beside it, with whatever that keeps hidden.
fn is_copy_of_spec(path: &str, specs: &[File]) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    name.contains("cluster")
        && name.contains(".toml")
        && specs.iter().any(|spec| files::parent(&spec.path) == files::parent(path))
}

/// Whether a file in a folder of theme overrides is published, as MkDocs decides it.
fn is_static(path: &str) -> bool {
    let ending = path.rsplit('.').next().unwrap_or("");
    let is_template = ["html", "py", "pyc"].contains(&ending) || path == "mkdocs_theme.yml";
    !is_template && !is_spec(path) && url::page_stem(path).is_none()
}

struct Walk<'a> {
    root: &'a Root,
    sources: Vec<PathBuf>,
    entries: usize,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Walk<'_> {
    /// The files below `folder`. It may be missing unless a setting names it, at `named_at`.
    fn folder(&mut self, folder: &str, excluded: &Gitignore, named_at: Option<Span>) -> Vec<File> {
        let top = match self.root.locate(folder) {
            Ok(top) => top,
            Err(ReadError::Missing) if named_at.is_none() => return Vec::new(),
            Err(error) => {
                let at = named_at.unwrap_or_else(|| Span::file(folder));
                self.diagnostics.push(error.diagnostic(folder, at));
                return Vec::new();
            }
        };
        self.sources.push(top.clone());
        let mut found = Vec::new();
        let mut entries =
            WalkDir::new(&top).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            self.entries += 1;
            if self.entries > MAX_ENTRIES {
                let message = format!("`{folder}` holds more than {MAX_ENTRIES} files and folders");
                let fault = Diagnostic::new(&LIMIT_EXCEEDED, Span::file(folder), message);
                self.diagnostics.push(fault.help("look for symbolic links that repeat folders"));
                return Vec::new();
            }
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let real = error.path().unwrap_or(&top).to_owned();
                    let path = relative(&real, &top);
                    if !excluded.matched(&path, false).is_ignore() {
                        self.unreadable(&files::join(folder, &path), &real, error);
                    }
                    continue;
                }
            };
            let path = relative(entry.path(), &top);
            let shown = files::join(folder, &path);
            let is_folder = entry.file_type().is_dir();
            let is_left_out = entry.file_name().eq_ignore_ascii_case(".git")
                || is_excluded(&path, is_folder, excluded)
                || !self.may_read(&entry, &shown);
            match (is_folder, is_left_out) {
                (true, true) => entries.skip_current_dir(),
                (false, false) => found.push(File { path, shown, real: entry.into_path() }),
                _ => {}
            }
        }
        found
    }

    fn may_read(&mut self, entry: &walkdir::DirEntry, shown: &str) -> bool {
        let kind = entry.file_type();
        let error = if entry.file_name().to_str().is_none() {
            ReadError::Io(std::io::Error::other("its name is not UTF-8"))
        } else if let Some(located) = entry.path_is_symlink().then(|| self.root.locate(shown)) {
            match located {
                Ok(real) if folder_of(entry).is_some_and(|folder| folder.starts_with(&real)) => {
                    self.diagnostics.push(broken_link(shown, entry.path(), "round in a loop"));
                    return false;
                }
                Ok(real) if kind.is_dir() || kind.is_file() => {
                    self.sources.push(real);
                    return true;
                }
                Ok(_) => ReadError::NotAFile,
                Err(error) => error,
            }
        } else {
            // Sockets and pipes are some running program's, and no part of a site.
            return kind.is_dir() || kind.is_file();
        };
        self.diagnostics.push(error.diagnostic(shown, Span::file(shown)));
        false
    }

    fn unreadable(&mut self, shown: &str, real: &Path, error: walkdir::Error) {
        let error = error.into_io_error().unwrap_or_else(|| std::io::Error::other("a loop"));
        self.diagnostics.push(match ReadError::from(error) {
            ReadError::Missing if real.is_symlink() => {
                broken_link(shown, real, "which does not exist")
            }
            _ if real.is_symlink() => broken_link(shown, real, "round in a loop"),
            error => error.diagnostic(shown, Span::file(shown)),
        });
    }
}

fn folder_of(entry: &walkdir::DirEntry) -> Option<PathBuf> {
    entry.path().parent()?.canonicalize().ok()
}

fn broken_link(shown: &str, link: &Path, problem: &str) -> Diagnostic {
    let target = link.read_link().unwrap_or_default();
    let message = format!("the link `{shown}` leads to `{}`, {problem}", target.display());
    Diagnostic::new(&BROKEN_SYMLINK, Span::file(shown), message).help("mend the link, or remove it")
}

fn relative(path: &Path, top: &Path) -> String {
    let path = path.strip_prefix(top).unwrap_or(path).to_string_lossy();
    path.replace(std::path::MAIN_SEPARATOR, "/")
}
