//! The only walk over a site's folders. It follows links, but only to what the site may read.

use std::path::{Path, PathBuf};

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED, Rule};
use base::paths;
use base::source::Span;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{File, Suspicion};
use crate::site::filter::{PathFilter, is_spec};
use crate::world::{FileKind, FolderEntry, ReadError, UNREADABLE_FILE, World};

pub static BROKEN_SYMLINK: Rule = Rule {
    summary: "A symbolic link leads nowhere, or round in a loop.",
    explanation: "It is left out of the site. Point it at something that exists, or remove it.",
    ..Rule::warning("broken-symlink")
};

const MAX_ENTRIES: usize = 500_000;
/// How often links to folders may be met again by another way. Such links multiply each other.
const MAX_REPEATED_LINKS: usize = 1_000;

pub struct Walk<'a> {
    world: &'a World,
    /// The real path of each source folder, and of whatever a link in one leads to.
    pub sources: IndexSet<PathBuf>,
    /// Those that the walk has met so far.
    pub lost_specs: Vec<LostSpec>,
    entries: usize,
    /// Where each link to a folder really lies.
    links: FxHashSet<PathBuf>,
    repeated_links: usize,
    faults: &'a mut Vec<Diagnostic>,
}

/// A link with a spec's name that leads to nothing that the site may read.
#[derive(Clone, Hash)]
pub struct LostSpec {
    /// Its path in its folder.
    pub path: String,
    /// Its path from the site's root.
    pub shown: String,
}

impl LostSpec {
    /// A site is not what it is meant to be without its spec, so a warning about the link is too little.
    pub fn make_error(&self, faults: &mut [Diagnostic]) {
        let is_own = |it: &&mut Diagnostic| it.is(&BROKEN_SYMLINK) && it.span.path() == self.shown;
        for fault in faults.iter_mut().filter(is_own) {
            let error =
                Diagnostic::new(&UNREADABLE_FILE, fault.span.clone(), fault.message.clone());
            *fault = Diagnostic { help: fault.help.take(), ..error };
        }
    }
}

/// A folder that the walk has entered and not yet left.
struct OpenFolder {
    /// Its path from the top of the walk.
    path: String,
    real: PathBuf,
    /// The nearest folder around it that a setting or a link names. Git may ignore that one.
    trusted: PathBuf,
    rest: std::vec::IntoIter<FolderEntry>,
}

impl<'a> Walk<'a> {
    pub fn new(world: &'a World, faults: &'a mut Vec<Diagnostic>) -> Self {
        let (sources, lost_specs, links) = Default::default();
        Self { world, sources, lost_specs, entries: 0, links, repeated_links: 0, faults }
    }

    /// The files below `folder`, or `None` if it cannot be read. It may be missing unless a setting
    /// names it, at `named_at`.
    pub fn folder(
        &mut self,
        folder: &str,
        filter: &PathFilter,
        named_at: Option<Span>,
    ) -> Option<Vec<File>> {
        let (world, is_named) = (self.world, named_at.is_some());
        let top = match world.locate(folder) {
            Ok(top) => top,
            Err(ReadError::Missing) if !is_named => return Some(Vec::new()),
            Err(error) => {
                let at = named_at.unwrap_or_else(|| Span::file(folder));
                self.faults.push(error.diagnostic(folder, at));
                return None;
            }
        };
        self.sources.insert(top.clone());
        let trusted = if is_named { &top } else { world.root() };
        let mut open = vec![self.enter(String::new(), folder, top.clone(), trusted)];
        let mut found = Vec::new();
        while let Some(parent) = open.last_mut() {
            let Some(entry) = parent.rest.next() else {
                open.pop();
                continue;
            };
            self.count_entry(folder)?;
            let parent = &open[open.len() - 1];
            let path = paths::join(&parent.path, &entry.name.to_string_lossy());
            let (shown, listed) = (paths::join(folder, &path), top.join(&path));
            let is_link = entry.kind.is_symlink();
            let kind = if is_link { world.kind(&listed) } else { Ok(entry.kind) };
            let is_folder = kind.as_ref().is_ok_and(|kind| kind.is_dir());
            let is_left_out = if is_folder {
                filter.leaves_out_folder(&path)
            } else {
                filter.leaves_out_file(&path)
            };
            let is_leftover = is_left_out && entry.kind.is_file() && filter.is_leftover(&path);
            if entry.name.eq_ignore_ascii_case(".git") || (is_left_out && !is_leftover) {
                continue;
            }
            let Some(real) = self.target(&entry, kind, &open, &shown) else {
                if is_link && is_spec(&path) && !world.is_ignored(&listed, trusted) {
                    self.lost_specs.push(LostSpec { path, shown });
                }
                continue;
            };
            if is_folder {
                let trusted = if is_link { &real } else { &parent.trusted };
                open.push(self.enter(path, &shown, real.clone(), trusted));
            } else if !world.is_ignored_dot_file(&real) {
                let is_ignored = world.is_ignored(&listed, trusted)
                    || (real != listed && world.is_ignored(&real, &parent.trusted));
                let suspicion = is_leftover
                    .then_some(Suspicion::Leftover)
                    .or(is_ignored.then_some(Suspicion::Ignored));
                found.push(File { path, shown, real, suspicion });
            }
        }
        Some(found)
    }

    fn enter(&mut self, path: String, shown: &str, real: PathBuf, trusted: &Path) -> OpenFolder {
        let entries = self.world.entries(&real).unwrap_or_else(|error| {
            if !matches!(error, ReadError::Missing) {
                self.faults.push(error.about_file(shown));
            }
            Vec::new()
        });
        OpenFolder { path, real, trusted: trusted.to_owned(), rest: entries.into_iter() }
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
        self.faults.push(fault.help("look for symbolic links that repeat folders"));
        None
    }

    /// The real path of what an entry of the last open folder is or leads to, if the site may read
    /// it. `kind` is what lies there.
    fn target(
        &mut self,
        entry: &FolderEntry,
        kind: Result<FileKind, ReadError>,
        open: &[OpenFolder],
        shown: &str,
    ) -> Option<PathBuf> {
        let place = open.last()?.real.join(&entry.name);
        let broken = |problem: &str| {
            let target = self.world.link_text(&place);
            let message = format!("the link `{shown}` leads to `{}`, {problem}", target.display());
            Diagnostic::new(&BROKEN_SYMLINK, Span::file(shown), message)
                .help("mend the link, or remove it")
        };
        let is_loop =
            |real: &Path| place.starts_with(real) || open.iter().any(|folder| folder.real == real);
        let fault = match kind {
            _ if entry.name.to_str().is_none() => {
                ReadError::Io(std::io::Error::other("its name is not UTF-8")).about_file(shown)
            }
            _ if entry.kind.is_file() || entry.kind.is_dir() => return Some(place),
            // Sockets and pipes are some running program's, and no part of a site.
            _ if !entry.kind.is_symlink() => return None,
            Err(ReadError::Missing) => broken("which does not exist"),
            Err(_) => broken("round in a loop"),
            Ok(kind) => match self.world.permit(&place) {
                Err(error) => error.about_file(shown),
                Ok(real) if is_loop(&real) => broken("round in a loop"),
                Ok(_) if !kind.is_file() && !kind.is_dir() => ReadError::NotAFile.about_file(shown),
                Ok(real) => {
                    let is_repeated = kind.is_dir() && !self.links.insert(place);
                    self.repeated_links += usize::from(is_repeated);
                    self.sources.insert(real.clone());
                    return Some(real);
                }
            },
        };
        self.faults.push(fault);
        None
    }
}
