//! The one way in for every input: files, folders, environment variables, git and the clock.
//!
//! What a site names is confined to the site's root or the repository that holds it, keeps out of
//! `.git` and of ignored dot files, and is bounded in size. Every read is recorded for the [`Step`]
//! that made it, which is how the preview knows what it may reuse.
//!
//! Clippy refuses reads anywhere else. Unsaved text is laid over the disk in `world/disk.rs`, which
//! alone opens a site's files and lists its folders.

#![expect(clippy::disallowed_methods, reason = "this is where inputs are read")]

mod decode;
mod disk;
mod error;
mod git;
mod ignored;
mod named_files;
mod revision;
mod step;
mod unsaved;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use base::paths::normalise;
use base::source::Source;
pub use decode::{lossy_text, verbatim};
pub use disk::{FileKind, FolderEntry, MAX_TEXT_BYTES, is_present, read_bytes};
pub use error::{FORBIDDEN_PATH, RULES, ReadError, UNREADABLE_FILE};
pub use git::GitError;
use jiff::Timestamp;
pub use named_files::{read_script, require_readable};
pub use revision::Revision;
pub use step::{Key, Look, Step};
pub use unsaved::{Unsaved, real_path_once_saved};

use self::ignored::Ignored;
use self::step::{Recorder, WorldQuestion};

/// How many symbolic links Linux follows along one path.
const MAX_LINKS: usize = 40;

/// What one site may read. A clone shares everything with its original.
#[derive(Clone)]
pub struct World {
    bounds: Arc<Bounds>,
    ignored: Arc<Mutex<Ignored>>,
    recorder: Recorder,
    unsaved: Arc<Unsaved>,
}

/// Where the site lies, and what else the command line has allowed it.
struct Bounds {
    root: PathBuf,
    /// The repository or else the root, and then the folders that the command line allows.
    readable: Vec<PathBuf>,
    /// The environment variables whose text may be published.
    variables: Vec<String>,
    /// See [`World::named_paths`].
    named: Mutex<BTreeSet<PathBuf>>,
    /// See [`World::searched_folders`].
    searched: Mutex<BTreeSet<PathBuf>>,
}

/// Takes a lock even if another thread has panicked with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl World {
    /// Opens the site in `root`. It may also read `folders` and publish `variables`.
    pub fn open(root: &Path, folders: &[PathBuf], variables: &[String]) -> anyhow::Result<Self> {
        let real = |dir: &Path| {
            dir.canonicalize().with_context(|| format!("cannot open the folder {}", dir.display()))
        };
        let root = real(root)?;
        let repository = root.ancestors().find(|folder| folder.join(".git").exists());
        let mut readable = vec![repository.unwrap_or(&root).to_owned()];
        for folder in folders {
            readable.push(real(folder)?);
        }
        let (named, searched) = Default::default();
        let bounds = Bounds { root, readable, variables: variables.to_vec(), named, searched };
        let (ignored, recorder, unsaved) = Default::default();
        Ok(Self { bounds: bounds.into(), ignored, recorder, unsaved })
    }

    /// The real, absolute path of the site's folder.
    pub fn root(&self) -> &Path {
        &self.bounds.root
    }

    /// The repository that holds the root, or else the root.
    pub fn repository(&self) -> &Path {
        &self.bounds.readable[0]
    }

    /// Each path that the site has ever named and may read, whether or not it exists. The preview
    /// watches these, and a build writes over none of them.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        lock(&self.bounds.named).iter().cloned().collect()
    }

    /// Each folder that a pattern has ever started from. The preview watches all that is below them.
    pub fn searched_folders(&self) -> Vec<PathBuf> {
        lock(&self.bounds.searched).iter().cloned().collect()
    }

    fn remember(&self, path: PathBuf) {
        if self.bounds.readable.iter().any(|folder| path.starts_with(folder)) {
            lock(&self.bounds.named).insert(path);
        }
    }

    /// For the preview, remembers each symbolic link on the way along a path, and where they end,
    /// even if nothing is there yet.
    fn remember_links(&self, path: &Path) {
        if !self.is_recording() {
            return;
        }
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let links = path.ancestors().filter_map(|link| Some((link, link.read_link().ok()?)));
            let Some((link, target)) = links.last() else { break };
            self.remember(without_dots(link));
            let rest = path.strip_prefix(link).unwrap_or(&path);
            path = link.with_file_name(target).iter().chain(rest).collect();
        }
        self.remember(without_dots(&path));
    }

    /// Reads a text file, given from the root.
    pub fn read(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        self.read_text(&self.locate(path)?, &normalise(path))
    }

    /// Like [`World::read`], for a file in an encoding that the site names, such as `latin-1`.
    pub fn read_in(&self, path: &str, encoding: &str) -> Result<Arc<Source>, ReadError> {
        decode::named(&normalise(path), &self.read_bytes(&self.locate(path)?)?, encoding)
    }

    /// The files that lie at most `depth` names below a folder, all given from the root. Dot files
    /// are passed over, and so are links to folders.
    pub fn files_below(&self, folder: &str, depth: usize) -> Result<Vec<String>, ReadError> {
        let top = self.locate(folder)?;
        lock(&self.bounds.searched).insert(top);
        let (mut files, mut folders) = (Vec::new(), vec![(folder.to_owned(), depth)]);
        while let Some((folder, depth)) = folders.pop() {
            let real = self.locate(&folder)?;
            for FolderEntry { name, kind } in self.entries(&real)? {
                let Some(name) = name.to_str().filter(|it| !it.starts_with('.')) else { continue };
                let path = base::paths::join(&folder, name);
                if kind.is_dir() {
                    folders.extend((depth > 1).then(|| (path, depth - 1)));
                } else if self.kind(&real.join(name)).is_ok_and(|kind| kind.is_file()) {
                    files.push(path);
                }
            }
        }
        Ok(files)
    }

    /// Like [`World::read`], for a file that only says what to withhold. Git may ignore it.
    pub fn read_unpublished(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        self.read_text(&self.locate_by(path, Self::confine)?, &normalise(path))
    }

    /// The real path of a file or folder, given from the root, if the site may publish it.
    pub fn locate(&self, path: &str) -> Result<PathBuf, ReadError> {
        self.locate_by(path, Self::permit)
    }

    fn locate_by(
        &self,
        path: &str,
        check: fn(&Self, &Path) -> Result<PathBuf, ReadError>,
    ) -> Result<PathBuf, ReadError> {
        let named = self.root().join(path);
        self.remember(without_dots(&named));
        let real = check(self, &named)?;
        self.remember(real.clone());
        Ok(real)
    }

    /// The real path of an absolute one, if the site may publish what it holds.
    pub fn permit(&self, path: &Path) -> Result<PathBuf, ReadError> {
        let real = self.confine(path)?;
        let is_secret =
            self.is_ignored_dot_file(&real) || self.is_ignored_dot_file(&without_dots(path));
        if is_secret { Err(ReadError::IgnoredDotFile) } else { Ok(real) }
    }

    /// The real path of an absolute one, if the site may read it.
    fn confine(&self, path: &Path) -> Result<PathBuf, ReadError> {
        let real = self.real_path(path)?;
        let inside = self.bounds.readable.iter().find_map(|folder| real.strip_prefix(folder).ok());
        let inside = inside.ok_or(ReadError::Outside)?;
        if inside.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
            return Err(ReadError::Git);
        }
        Ok(real)
    }

    /// Whether git ignores an absolute path, or a folder that holds it and does not hold `trusted`.
    pub fn is_ignored(&self, path: &Path, trusted: &Path) -> bool {
        let Some(top) = self.bounds.readable.iter().find(|top| path.starts_with(top)) else {
            return false;
        };
        let below = trusted.ancestors().find(|folder| path.starts_with(folder)).unwrap_or(top);
        let mut ignored = lock(&self.ignored);
        let holds = ignored.holds(path, below, top);
        ignored.consulted.drain(..).for_each(|file| self.remember(file));
        self.record(
            || WorldQuestion::IsIgnored { path: path.into(), trusted: trusted.into() },
            holds,
        )
    }

    /// Whether git ignores an absolute path in which a name starts with a dot. That is where secrets
    /// are kept. The folders that hold the root, or that the command line has allowed, do not count.
    pub fn is_ignored_dot_file(&self, path: &Path) -> bool {
        let allowed = self.bounds.readable.iter().map(PathBuf::as_path);
        let trusted = self.root().ancestors().chain(allowed);
        let holding = trusted.filter_map(|folder| Some((folder, path.strip_prefix(folder).ok()?)));
        holding.max_by_key(|(folder, _)| folder.as_os_str().len()).is_some_and(|(folder, rest)| {
            rest.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
                && self.is_ignored(path, folder)
        })
    }

    /// The value of an environment variable. See [`World::may_publish_variable`].
    pub fn variable(&self, name: &str) -> Option<OsString> {
        self.record(|| WorldQuestion::Variable(name.into()), std::env::var_os(name))
    }

    pub fn may_publish_variable(&self, name: &str) -> bool {
        self.bounds.variables.iter().any(|allowed| allowed == name)
    }

    /// Whether a moment is still to come.
    pub fn is_future(&self, moment: Timestamp) -> bool {
        self.record(|| WorldQuestion::IsFuture(moment), moment > Timestamp::now())
    }
}

/// Resolves `.` and `..` without following links.
fn without_dots(path: &Path) -> PathBuf {
    normalise(&path.to_string_lossy()).into()
}
