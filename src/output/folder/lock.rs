//! Keeps two builds into one folder apart. The system releases the lock of a build that is killed.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

pub const FILE: &str = ".clusterdoc-lock";

pub struct Lock {
    path: PathBuf,
    /// `None` on a file system without locks, such as Lustre mounted without `flock`.
    held: Option<File>,
    /// Whether the folder was made for this build, and goes again if the build writes nothing.
    made_folder: bool,
}

impl Lock {
    pub fn take(folder: &Path, waiting: impl Fn()) -> io::Result<Self> {
        let path = folder.join(FILE);
        loop {
            let made_folder = !folder.exists();
            fs::create_dir_all(folder)?;
            if path.is_symlink() {
                return Err(io::Error::other(format!("`{FILE}` is a symbolic link")));
            }
            let file = File::options().create(true).append(true).open(&path)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    waiting();
                    file.lock()?;
                }
                Err(TryLockError::Error(_)) => return Ok(Self { path, held: None, made_folder }),
            }
            // The build before may have removed the file between our opening and locking it.
            if is_at(&file, &path) {
                return Ok(Self { path, held: Some(file), made_folder });
            }
        }
    }

    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        if let (true, Some(folder)) = (self.made_folder, self.path.parent()) {
            let _ = fs::remove_dir(folder);
        }
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(a), Ok(b)) if (a.dev(), a.ino()) == (b.dev(), b.ino()))
}

#[cfg(not(unix))]
fn is_at(_file: &File, path: &Path) -> bool {
    path.exists()
}
