//! The questions that the file system answers. Paths are absolute.
//!
//! Nothing here confines a path, so a file that is read must come from [`World::locate`],
//! [`World::permit`] or a listing of a folder that did.

use std::ffi::OsString;
use std::fs::{File, FileType};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::source::Source;

use super::step::WorldQuestion;
use super::{ReadError, World, decode};

/// The largest page, spec, settings file, snippet or data file.
pub const MAX_TEXT_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// A socket, a pipe or a device.
    Other,
}

impl FileKind {
    fn of(kind: FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_symlink() => Self::Link,
            _ => Self::Other,
        }
    }

    pub fn is_file(self) -> bool {
        self == Self::File
    }

    pub fn is_dir(self) -> bool {
        self == Self::Folder
    }

    pub fn is_symlink(self) -> bool {
        self == Self::Link
    }
}

/// Something that a folder holds.
#[derive(Hash)]
pub struct FolderEntry {
    pub name: OsString,
    /// A link is not followed.
    pub kind: FileKind,
}

impl World {
    /// Reads a text file, which findings will call `shown`.
    pub fn read_text(&self, file: &Path, shown: &str) -> Result<Arc<Source>, ReadError> {
        decode::strictly(shown, &self.read_bytes(file)?)
    }

    /// Reads a file of at most [`MAX_TEXT_BYTES`].
    pub fn read_bytes(&self, file: &Path) -> Result<Vec<u8>, ReadError> {
        let bytes = match self.unsaved.get(file) {
            Some(bytes) => read_stream(&bytes[..], bytes.len() as u64, MAX_TEXT_BYTES),
            None => read_bytes(file, MAX_TEXT_BYTES),
        };
        self.record(|| WorldQuestion::Bytes(file.into()), bytes)
    }

    /// Reads the first `length` bytes of a file of any size.
    pub fn read_start(&self, file: &Path, length: u64) -> Result<Vec<u8>, ReadError> {
        let start = match self.unsaved.get(file) {
            Some(bytes) => read_up_to(&bytes[..], bytes.len() as u64, length),
            None => open(file).and_then(|(file, size)| read_up_to(file, size, length)),
        };
        self.record(|| WorldQuestion::Start(file.into(), length), start)
    }

    /// Opens a static file to send it as it is. It is confined again, since it may have become a
    /// link after it was listed. No step may use this, because what is read is not recorded.
    pub fn open_static(&self, file: &Path) -> Result<File, ReadError> {
        Ok(open(&self.confine(file)?)?.0)
    }

    /// What a folder holds, in the order of the names.
    pub fn entries(&self, folder: &Path) -> Result<Vec<FolderEntry>, ReadError> {
        let mut unsaved = self.unsaved_entries(folder).peekable();
        let on_disk = match entries(folder) {
            Err(ReadError::Missing) if unsaved.peek().is_some() => Ok(Vec::new()),
            listed => listed,
        };
        let all = on_disk.map(|mut all| {
            all.extend(unsaved.map(|(name, kind)| FolderEntry { name: name.into(), kind }));
            all.sort_by(|a, b| a.name.cmp(&b.name));
            all.dedup_by(|a, b| a.name == b.name);
            all
        });
        self.record(|| WorldQuestion::Entries(folder.into()), all)
    }

    /// What lies at a path, once its links are followed.
    pub fn kind(&self, path: &Path) -> Result<FileKind, ReadError> {
        let kind = path.metadata().map(|metadata| FileKind::of(metadata.file_type()));
        let kind = kind.or_else(|error| self.unsaved_at(path).map(|(_, kind)| kind).ok_or(error));
        self.record(|| WorldQuestion::Kind(path.into()), kind.map_err(ReadError::from))
    }

    /// What a symbolic link says. It is empty for anything else.
    pub fn link_text(&self, link: &Path) -> PathBuf {
        self.remember_links(link);
        self.record(|| WorldQuestion::LinkText(link.into()), link.read_link().unwrap_or_default())
    }

    pub(super) fn real_path(&self, path: &Path) -> Result<PathBuf, ReadError> {
        let unsaved = |error| self.unsaved_at(path).map(|(real, _)| real).ok_or(error);
        let real = path.canonicalize().or_else(unsaved).map_err(ReadError::from);
        if !real.as_ref().is_ok_and(|real| real == path) {
            self.remember_links(path);
        }
        self.record(|| WorldQuestion::RealPath(path.into()), real)
    }
}

fn entries(folder: &Path) -> Result<Vec<FolderEntry>, ReadError> {
    let mut entries = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        entries
            .push(FolderEntry { name: entry.file_name(), kind: FileKind::of(entry.file_type()?) });
    }
    Ok(entries)
}

/// Whether anything has this name, even a link that leads nowhere. This is for finding a site, and
/// for commands that must not overwrite a file.
pub fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Opens an ordinary file, and gives its size.
fn open(file: &Path) -> Result<(File, u64), ReadError> {
    // Asked before opening, which would wait for ever on a named pipe.
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(ReadError::NotAFile);
    }
    Ok((File::open(file)?, metadata.len()))
}

/// Reads an ordinary file of at most `limit` bytes, without recording it.
pub fn read_bytes(file: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    let (file, size) = open(file)?;
    read_stream(file, size, limit)
}

/// Reads a whole stream that is expected to hold `size` bytes, and may hold at most `limit`.
pub(super) fn read_stream(stream: impl Read, size: u64, limit: u64) -> Result<Vec<u8>, ReadError> {
    let bytes = read_up_to(stream, size, limit + 1)?;
    if bytes.len() as u64 > limit { Err(ReadError::TooLarge { limit }) } else { Ok(bytes) }
}

fn read_up_to(stream: impl Read, size: u64, length: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(size.min(length) as usize + 1);
    stream.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
