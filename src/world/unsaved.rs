//! Text that is laid over the disk: what an editor has not saved, or what fixes would write.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::FileKind;
use super::{World, without_dots};

/// What files would hold if they were saved, by their real paths. They need not exist yet.
pub type Unsaved = BTreeMap<PathBuf, Arc<[u8]>>;

impl World {
    /// The world as it would be with these files saved too.
    pub fn with_unsaved(&self, files: Unsaved) -> Self {
        let mut all = Unsaved::clone(&self.unsaved);
        all.extend(files);
        Self { unsaved: all.into(), ..self.clone() }
    }

    /// The rest of the path of each unsaved file that is at a real path or below it.
    fn unsaved_below<'a>(&'a self, top: &'a Path) -> impl Iterator<Item = &'a Path> {
        let later = self.unsaved.range::<Path, _>((Bound::Included(top), Bound::Unbounded));
        later.map_while(move |(file, _)| file.strip_prefix(top).ok())
    }

    /// The files and folders that saving would put into a folder. A name may come more than once.
    pub(super) fn unsaved_entries<'a>(
        &'a self,
        folder: &'a Path,
    ) -> impl Iterator<Item = (&'a OsStr, FileKind)> {
        self.unsaved_below(folder).filter_map(|rest| {
            let mut names = rest.iter();
            Some((names.next()?, kind_before(names.as_path())))
        })
    }

    /// The real path and the kind of what saving would make at a path where the disk has nothing.
    pub(super) fn unsaved_at(&self, path: &Path) -> Option<(PathBuf, FileKind)> {
        let real = (!self.unsaved.is_empty()).then(|| real_path_once_saved(path))?;
        let kind = kind_before(self.unsaved_below(&real).next()?);
        Some((real, kind))
    }
}

/// What a name stands for, given the rest of a file's path after it.
fn kind_before(rest: &Path) -> FileKind {
    if rest.as_os_str().is_empty() { FileKind::File } else { FileKind::Folder }
}

/// The real path that a file has, or will have once it and its folders are made.
pub fn real_path_once_saved(file: &Path) -> PathBuf {
    let resolved = file.ancestors().find_map(|known| {
        let rest = file.strip_prefix(known).ok()?;
        Some(known.canonicalize().ok()?.iter().chain(rest).collect::<PathBuf>())
    });
    match resolved {
        Some(real) if real.iter().all(|name| name != "..") => real,
        other => without_dots(other.as_deref().unwrap_or(file)),
    }
}
