//! Writes a site into a folder, so that nothing is lost whenever the build stops.
//!
//! Changed files are written to a staging folder first, and moved into place only when all of them
//! are whole. If one cannot be moved, the others are moved back. A record of the files that builds
//! wrote is widened before the moves and narrowed after, so it always covers them, and nothing
//! outside it is ever replaced or deleted.

mod destination;
mod lock;
mod moves;
mod record;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, bail};
use base::paths;
pub use destination::choose;
use lock::Lock;
use moves::Moves;
use tempfile::TempDir;

const STAGING: &str = ".clusterdoc-staging-";

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileState {
    Staged,
    Unchanged,
    /// Someone else's file, which happens to hold what the build would write.
    Theirs,
}

/// A build in progress. Dropped, it leaves the folder as it was.
pub struct Transaction {
    folder: PathBuf,
    /// What earlier builds wrote.
    own: BTreeSet<String>,
    /// With nothing in the folder, there is nothing to compare with or to protect.
    was_empty: bool,
    files: Mutex<Vec<(String, FileState)>>,
    // Dropped in this order.
    staging: TempDir,
    _lock: Lock,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Bytes(&'a [u8]),
    CopyOf(&'a Path),
}

pub struct Written {
    pub changed: usize,
    pub unchanged: usize,
    pub removed: usize,
}

impl Transaction {
    /// Waits for any other build into `folder`, calling `waiting` first if there is one.
    pub fn begin(folder: &Path, waiting: impl Fn()) -> anyhow::Result<Self> {
        let cannot = || format!("cannot write to {}", folder.display());
        let lock = Lock::take(folder, waiting).with_context(cannot)?;
        let mut was_empty = true;
        for entry in fs::read_dir(folder).with_context(cannot)? {
            let entry = entry.with_context(cannot)?;
            let name = entry.file_name();
            if lock.is_held() && name.to_string_lossy().starts_with(STAGING) {
                fs::remove_dir_all(entry.path()).with_context(cannot)?;
            } else {
                was_empty &= name == lock::FILE;
            }
        }
        let own = record::read(folder)?;
        let staging =
            tempfile::Builder::new().prefix(STAGING).tempdir_in(folder).with_context(cannot)?;
        fs::create_dir(staging.path().join("site")).with_context(cannot)?;
        let (folder, files) = (folder.to_owned(), Mutex::default());
        Ok(Self { folder, own, was_empty, files, staging, _lock: lock })
    }

    /// Adds a file. Nothing in the folder changes yet.
    pub fn put(&self, path: &str, body: Body<'_>) -> anyhow::Result<()> {
        if !record::is_output_path(path) {
            bail!(
                "`{path}` cannot be published: that name is reserved or leaves the output folder"
            );
        }
        let cannot = || match body {
            Body::Bytes(_) => format!("cannot write {}", self.folder.join(path).display()),
            Body::CopyOf(from) => {
                format!("cannot copy {} to {}", from.display(), self.folder.join(path).display())
            }
        };
        let state = self.compare(path, body).with_context(cannot)?;
        if state == FileState::Staged {
            write_new(&self.staging.path().join("site").join(path), body).with_context(cannot)?;
        }
        self.files.lock().unwrap_or_else(PoisonError::into_inner).push((path.to_owned(), state));
        Ok(())
    }

    fn compare(&self, path: &str, body: Body<'_>) -> anyhow::Result<FileState> {
        if self.was_empty {
            return Ok(FileState::Staged);
        }
        for above in paths::folders_above(path).rev() {
            match self.folder.join(above).symlink_metadata() {
                Ok(found) if found.is_dir() => {}
                Ok(_) if !self.own.contains(above) => return Err(in_the_way(above)),
                _ => return Ok(FileState::Staged),
            }
        }
        let file = self.folder.join(path);
        let Ok(found) = file.symlink_metadata() else { return Ok(FileState::Staged) };
        if found.is_dir() {
            for entry in walkdir::WalkDir::new(&file) {
                let entry = entry?;
                let inner = format!("{path}/{}", entry.relative_path().display());
                if !entry.file_type().is_dir() && !self.own.contains(&inner) {
                    return Err(in_the_way(&inner));
                }
            }
            return Ok(FileState::Staged);
        }
        match (self.own.contains(path), found.is_file() && holds(&file, found.len(), body)?) {
            (true, true) => Ok(FileState::Unchanged),
            (true, false) => Ok(FileState::Staged),
            (false, true) => Ok(FileState::Theirs),
            (false, false) => Err(in_the_way(path)),
        }
    }

    /// Moves the site into place, and removes what only earlier builds had.
    pub fn commit(mut self) -> anyhow::Result<Written> {
        let files = std::mem::take(self.files.get_mut().unwrap_or_else(PoisonError::into_inner));
        let changed = files.iter().filter(|(_, state)| *state == FileState::Staged).count();
        let unchanged = files.len() - changed;
        let ours = files.into_iter().filter(|(_, state)| *state != FileState::Theirs);
        let new: BTreeSet<String> = ours.map(|(path, _)| path).collect();
        let stale: Vec<&String> = self.own.difference(&new).collect();
        let cannot = || format!("cannot write to {}", self.folder.display());
        // Both records are written before anything changes, since the disk may be full.
        let staged = |name: &str| self.staging.path().join(name);
        let (widens, narrows) = (!new.is_subset(&self.own), !stale.is_empty());
        if widens {
            fs::write(staged("wide"), record::text(self.own.union(&new))).with_context(cannot)?;
        }
        if narrows {
            fs::write(staged("narrow"), record::text(new.iter())).with_context(cannot)?;
        }
        let record = self.folder.join(record::FILE);
        Moves::all_or_none(&staged("old"), |moves| {
            if widens {
                moves.put(&staged("wide"), &record)?;
            }
            stale.iter().try_for_each(|path| moves.remove(&self.folder, path))?;
            moves.put_all(&staged("site"), &self.folder)?;
            if narrows {
                moves.put(&staged("narrow"), &record)?;
            }
            Ok(())
        })?;
        stale.iter().for_each(|path| moves::remove_empty_folders(&self.folder, path));
        Ok(Written { changed, unchanged, removed: stale.len() })
    }
}

fn in_the_way(path: &str) -> anyhow::Error {
    anyhow::anyhow!(
        "`{path}` is in the way, and no build wrote it; move it away, or choose another `--out`"
    )
}

fn write_new(file: &Path, body: Body<'_>) -> io::Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    match body {
        Body::Bytes(bytes) => fs::write(file, bytes),
        // Not `fs::copy`, which would carry a private file's mode over to the web server.
        Body::CopyOf(from) => io::copy(&mut File::open(from)?, &mut File::create(file)?).map(drop),
    }
}

/// Whether `file`, of `length` bytes, has this body already.
fn holds(file: &Path, length: u64, body: Body<'_>) -> io::Result<bool> {
    let from = match body {
        Body::Bytes(bytes) => return Ok(length == bytes.len() as u64 && fs::read(file)? == bytes),
        Body::CopyOf(from) if from.metadata()?.len() != length => return Ok(false),
        Body::CopyOf(from) => from,
    };
    let (mut ours, mut theirs) =
        (BufReader::with_capacity(1 << 16, File::open(from)?), File::open(file)?);
    let mut other = Vec::new();
    loop {
        let part = ours.fill_buf()?;
        other.resize(part.len(), 0);
        theirs.read_exact(&mut other)?;
        if part.is_empty() || part != other {
            return Ok(part.is_empty());
        }
        ours.consume(other.len());
    }
}
