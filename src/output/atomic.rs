//! Writes a file so that a kill or a full disk leaves either the old state or the new.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// Writes `bytes` to `file`, keeping its permissions. A symbolic link is written through.
pub fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    beside(&file, bytes)?.persist(&file)?;
    Ok(())
}

/// New bytes for a file, which lie beside it until they are put in its place or dropped.
pub struct Replacement {
    file: PathBuf,
    temporary: TempPath,
}

impl Replacement {
    /// Fails if the user may not write to the file, although its folder would let it be replaced.
    pub fn prepare(file: &Path, bytes: &[u8]) -> io::Result<Self> {
        #[expect(clippy::disallowed_methods, reason = "this asks the system, and reads nothing")]
        fs::OpenOptions::new().write(true).open(file)?;
        Ok(Self { file: file.to_owned(), temporary: beside(file, bytes)?.into_temp_path() })
    }

    pub fn put_in_place(self) -> io::Result<()> {
        Ok(self.temporary.persist(self.file)?)
    }
}

/// Writes a file that must not exist yet, and makes the folders that it needs.
pub fn write_new(file: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    beside(file, bytes)?.persist_noclobber(file)?;
    Ok(())
}

fn beside(file: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Created as any other file is, since a temporary file's own mode ignores the umask.
    let mut temporary = tempfile::Builder::new()
        .prefix(".clusterdoc-")
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = file.metadata() {
        // Only root can keep another's ownership, and only a member can keep the group.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(temporary.as_file(), None, Some(old.gid()));
            let _ = fchown(temporary.as_file(), Some(old.uid()), None);
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    Ok(temporary)
}
