//! The one way in for files that a site names.
//!
//! Every read is confined to the site's root or the repository that holds it, keeps out of `.git`
//! and of ignored dot files, is bounded in size, and yields text that no longer shows how it was saved.

mod atomic;
mod decode;
mod error;
pub mod git;
mod ignored;
mod slurm_files;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
pub use atomic::{write_atomically, write_new};
use base::paths::normalise;
use base::source::Source;
pub use decode::{Decoded, decode};
pub use error::{FORBIDDEN_PATH, RULES, ReadError};
pub use slurm_files::require_readable;

use self::ignored::Ignored;

/// The largest page, spec, config, snippet or data file.
pub const MAX_TEXT_BYTES: u64 = 8 << 20;

/// A site's folder, and the folders and variables that it may read.
#[derive(Clone, Debug)]
pub struct Root {
    dir: PathBuf,
    readable: Vec<PathBuf>,
    variables: Vec<String>,
    asked: Arc<Mutex<BTreeSet<PathBuf>>>,
    ignored: Arc<Mutex<Ignored>>,
}

impl Root {
    /// Opens `dir`. `also_readable` are folders that the command line has allowed.
    pub fn open(dir: &Path, also_readable: &[PathBuf]) -> anyhow::Result<Self> {
        let real = |dir: &Path| {
            dir.canonicalize().with_context(|| format!("cannot open the folder {}", dir.display()))
        };
        let dir = real(dir)?;
        let repository = dir.ancestors().find(|folder| folder.join(".git").exists());
        let mut readable = vec![repository.unwrap_or(&dir).to_owned()];
        for folder in also_readable {
            readable.push(real(folder)?);
        }
        let (variables, asked, ignored) = Default::default();
        Ok(Self { dir, readable, variables, asked, ignored })
    }

    /// Lets the site publish these variables of the environment.
    pub fn allowing_variables(self, variables: &[String]) -> Self {
        Self { variables: variables.to_vec(), ..self }
    }

    pub fn allows_variable(&self, name: &str) -> bool {
        self.variables.iter().any(|allowed| allowed == name)
    }

    /// Forgets what git ignored when it was last asked.
    pub fn look_again(&self) {
        *self.ignored.lock().unwrap_or_else(PoisonError::into_inner) = Ignored::default();
    }

    /// Whether git ignores an absolute path, or a folder that holds it and does not hold `trusted`.
    pub fn is_ignored(&self, path: &Path, trusted: &Path) -> bool {
        let Some(top) = self.readable.iter().find(|top| path.starts_with(top)) else {
            return false;
        };
        let below = trusted.ancestors().find(|folder| path.starts_with(folder)).unwrap_or(top);
        let mut ignored = self.ignored.lock().unwrap_or_else(PoisonError::into_inner);
        let holds = ignored.holds(path, below, top);
        ignored.consulted.drain(..).for_each(|file| self.remember(file));
        holds
    }

    /// Whether git ignores an absolute path in which a name starts with a dot. That is where secrets
    /// are kept. The folders that hold the root, or that the command line has allowed, do not count.
    pub fn is_ignored_dot_file(&self, path: &Path) -> bool {
        let trusted = self.dir.ancestors().chain(self.readable.iter().map(PathBuf::as_path));
        let holding = trusted.filter_map(|folder| Some((folder, path.strip_prefix(folder).ok()?)));
        holding.max_by_key(|(folder, _)| folder.as_os_str().len()).is_some_and(|(folder, rest)| {
            rest.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
                && self.is_ignored(path, folder)
        })
    }

    /// The root's real, absolute path.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The repository that holds the root, or else the root.
    pub fn repository(&self) -> &Path {
        &self.readable[0]
    }

    /// Each path that the site has named and may read, whether or not it exists. The preview
    /// watches these, and a build writes over none of them.
    pub fn asked(&self) -> Vec<PathBuf> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    fn remember(&self, path: PathBuf) {
        if self.readable.iter().any(|folder| path.starts_with(folder)) {
            self.asked.lock().unwrap_or_else(PoisonError::into_inner).insert(path);
        }
    }

    /// The real path of a file or folder given relative to the root, if the site may read it.
    pub fn locate(&self, path: &str) -> Result<PathBuf, ReadError> {
        self.locate_by(path, Self::permit)
    }

    fn locate_by(
        &self,
        path: &str,
        check: fn(&Self, &Path) -> Result<PathBuf, ReadError>,
    ) -> Result<PathBuf, ReadError> {
        let named = self.dir.join(path);
        self.remember(normalise(&named.to_string_lossy()).into());
        let real = check(self, &named)?;
        self.remember(real.clone());
        Ok(real)
    }

    /// The real path of an absolute one, if the site may publish what it holds.
    pub fn permit(&self, path: &Path) -> Result<PathBuf, ReadError> {
        let real = self.confine(path)?;
        let named = PathBuf::from(normalise(&path.to_string_lossy()));
        let is_secret = self.is_ignored_dot_file(&real) || self.is_ignored_dot_file(&named);
        if is_secret { Err(ReadError::IgnoredDotFile) } else { Ok(real) }
    }

    /// The real path of an absolute one, if the site may read it.
    pub fn confine(&self, path: &Path) -> Result<PathBuf, ReadError> {
        let real = path.canonicalize()?;
        let inside = self.readable.iter().find_map(|folder| real.strip_prefix(folder).ok());
        let inside = inside.ok_or(ReadError::Outside)?;
        if inside.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
            return Err(ReadError::Git);
        }
        Ok(real)
    }

    /// Reads a text file given relative to the root.
    pub fn read(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        read_text(&self.locate(path)?, &normalise(path))
    }

    /// Like [`Root::read`], for a file that only says what to withhold. Git may ignore it.
    pub fn consult(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        read_text(&self.locate_by(path, Self::confine)?, &normalise(path))
    }
}

/// Reads a text file that [`Root::locate`] or the command line has vouched for.
pub fn read_text(file: &Path, shown_as: &str) -> Result<Arc<Source>, ReadError> {
    decode(shown_as, read_bytes(file, MAX_TEXT_BYTES)?)
}

/// Reads an ordinary file of at most `limit` bytes.
pub fn read_bytes(file: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    // Asked before opening, which would wait for ever on a named pipe.
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(ReadError::NotAFile);
    }
    read_stream(File::open(file)?, metadata.len(), limit)
}

/// Reads at most `limit` bytes from a stream that is expected to hold `size`.
pub fn read_stream(stream: impl Read, size: u64, limit: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(size.min(limit) as usize + 1);
    stream.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(ReadError::TooLarge { limit });
    }
    Ok(bytes)
}
