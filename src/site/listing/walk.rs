//! The only walk over a site's folders.

use std::path::{Path, PathBuf};

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use base::paths;
use base::source::Span;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::{BROKEN_SYMLINK, Doubt, File};
use crate::site::filter::Filter;
use crate::world::{ReadError, Root};

const MAX_ENTRIES: usize = 500_000;
/// How often links to folders may be met again by another way. Such links multiply each other.
const MAX_REPEATED_LINKS: usize = 1_000;

pub struct Walk<'a> {
    root: &'a Root,
    /// The real path of each source folder, and of whatever a link in one leads to.
    pub sources: IndexSet<PathBuf>,
    entries: usize,
    /// Where each link to a folder really lies.
    links: FxHashSet<PathBuf>,
    repeated_links: usize,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Walk<'a> {
    pub fn new(root: &'a Root, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        let (sources, links) = Default::default();
        Self { root, sources, entries: 0, links, repeated_links: 0, diagnostics }
    }

    /// The files below `folder`. It may be missing unless a setting names it, at `named_at`.
    /// `None` if it cannot be read.
    pub fn folder(
        &mut self,
        folder: &str,
        filter: &Filter,
        named_at: Option<Span>,
    ) -> Option<Vec<File>> {
        let is_named = named_at.is_some();
        let top = match self.root.locate(folder) {
            Ok(top) => top,
            Err(ReadError::Missing) if !is_named => return Some(Vec::new()),
            Err(error) => {
                let at = named_at.unwrap_or_else(|| Span::file(folder));
                self.diagnostics.push(error.diagnostic(folder, at));
                return None;
            }
        };
        self.sources.insert(top.clone());
        // A setting that names a folder refers to it, so it does not matter if git ignores that.
        let trusted = if is_named { &top } else { self.root.dir() };
        let mut found = Vec::new();
        // The real path of the folder at each depth, down to the present entry, and of the last
        // one that a setting or a link has named.
        let mut folders = vec![(top.clone(), trusted.to_owned())];
        let mut entries =
            WalkDir::new(&top).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            self.count_entry(folder)?;
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let real = error.path().unwrap_or(&top).to_owned();
                    let path = relative(&real, &top);
                    if !filter.leaves_out_file(&path) {
                        self.unreadable(&paths::join(folder, &path), &real, error);
                    }
                    continue;
                }
            };
            let path = relative(entry.path(), &top);
            let shown = paths::join(folder, &path);
            let is_folder = entry.file_type().is_dir();
            let is_left_out = entry.file_name().eq_ignore_ascii_case(".git")
                || if is_folder {
                    filter.leaves_out_folder(&path)
                } else {
                    filter.leaves_out_file(&path)
                };
            folders.truncate(entry.depth());
            let (parent, named) = &folders[folders.len() - 1];
            let place = parent.join(entry.file_name());
            let target = if is_left_out { None } else { self.target(&entry, &place, &shown) };
            match (is_folder, target) {
                (true, Some(target)) => {
                    let named = if entry.path_is_symlink() { &target } else { named }.clone();
                    folders.push((target, named));
                }
                (true, None) => entries.skip_current_dir(),
                (false, Some(target)) if !self.root.is_ignored_dot_file(&target) => {
                    let is_ignored = self.root.is_ignored(entry.path(), trusted)
                        || (target != entry.path() && self.root.is_ignored(&target, named));
                    let doubt = is_ignored.then_some(Doubt::Ignored);
                    found.push(File { path, shown, real: entry.into_path(), doubt });
                }
                (false, _) => {}
            }
        }
        Some(found)
    }

    fn count_entry(&mut self, folder: &str) -> Option<()> {
        self.entries += 1;
        let message = if self.entries > MAX_ENTRIES {
            format!("`{folder}` holds more than {MAX_ENTRIES} files and folders")
        } else if self.repeated_links > MAX_REPEATED_LINKS {
            format!("links in `{folder}` repeat other links more than {MAX_REPEATED_LINKS} times")
        } else {
            return Some(());
        };
        let fault = Diagnostic::new(&LIMIT_EXCEEDED, Span::file(folder), message);
        self.diagnostics.push(fault.help("look for symbolic links that repeat folders"));
        None
    }

    /// The real path of what an entry is or leads to, if the site may read it. The entry itself
    /// really lies at `place`.
    fn target(&mut self, entry: &DirEntry, place: &Path, shown: &str) -> Option<PathBuf> {
        let kind = entry.file_type();
        let error = if entry.file_name().to_str().is_none() {
            ReadError::Io(std::io::Error::other("its name is not UTF-8"))
        } else if entry.path_is_symlink() {
            match self.root.permit(place) {
                Ok(real) if place.starts_with(&real) => {
                    self.diagnostics.push(broken_link(shown, entry.path(), "round in a loop"));
                    return None;
                }
                Ok(real) if kind.is_dir() || kind.is_file() => {
                    let is_repeated = kind.is_dir() && !self.links.insert(place.to_owned());
                    self.repeated_links += usize::from(is_repeated);
                    self.sources.insert(real.clone());
                    return Some(real);
                }
                Ok(_) => ReadError::NotAFile,
                Err(error) => error,
            }
        } else {
            // Sockets and pipes are some running program's, and no part of a site.
            return (kind.is_dir() || kind.is_file()).then(|| place.to_owned());
        };
        self.diagnostics.push(error.diagnostic(shown, Span::file(shown)));
        None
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

fn broken_link(shown: &str, link: &Path, problem: &str) -> Diagnostic {
    let target = link.read_link().unwrap_or_default();
    let message = format!("the link `{shown}` leads to `{}`, {problem}", target.display());
    Diagnostic::new(&BROKEN_SYMLINK, Span::file(shown), message).help("mend the link, or remove it")
}

fn relative(path: &Path, top: &Path) -> String {
    let path = path.strip_prefix(top).unwrap_or(path).to_string_lossy();
    path.replace(std::path::MAIN_SEPARATOR, "/")
}
