//! Replaces a file so that a kill or a full disk leaves either the old text or the new.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes `bytes` to `file`, keeping its permissions. A symbolic link is written through.
pub fn write_atomically(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Created as any other file is, since a temporary file's own mode ignores the umask.
    let mut temporary = tempfile::Builder::new()
        .prefix(".clusterdoc-")
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = file.metadata() {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&file)?;
    Ok(())
}
