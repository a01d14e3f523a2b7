//! Changes the output folder by renaming alone, so that every change can be taken back.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Context;

/// How to take one change back.
struct Undo {
    from: PathBuf,
    to: PathBuf,
}

pub struct Moves<'a> {
    /// Where replaced and removed files wait until all changes are made.
    attic: &'a Path,
    undo: Vec<Undo>,
}

impl<'a> Moves<'a> {
    /// Makes the changes or, if one fails, takes all of them back. `attic` must not exist yet.
    pub fn all_or_none(
        attic: &'a Path,
        change: impl FnOnce(&mut Self) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        fs::create_dir(attic).with_context(|| format!("cannot create {}", attic.display()))?;
        let mut moves = Self { attic, undo: Vec::new() };
        let Err(error) = change(&mut moves) else { return Ok(()) };
        for Undo { from, to } in moves.undo.iter().rev() {
            // Stopping here leaves the widest record, from which the next build repairs the site.
            fs::rename(from, to).with_context(|| {
                format!("{error:#}; {} could not be put back, so build again", to.display())
            })?;
        }
        Err(error.context("the site is left as it was"))
    }

    /// Moves what the folder `from` holds into `to`: a whole folder at once where `to` lacks it.
    pub fn put_all(&mut self, from: &Path, to: &Path) -> anyhow::Result<()> {
        let entries = fs::read_dir(from).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for entry in entries.with_context(|| format!("cannot read {}", from.display()))? {
            let (staged, target) = (entry.path(), to.join(entry.file_name()));
            if is_folder(&staged) && is_folder(&target) {
                self.put_all(&staged, &target)?;
            } else {
                self.put(&staged, &target)?;
            }
        }
        Ok(())
    }

    /// Moves a file or folder to `target`. A file that is there is replaced in one step.
    pub fn put(&mut self, staged: &Path, target: &Path) -> anyhow::Result<()> {
        let mut put = || -> io::Result<()> {
            let undo = match found_at(target)? {
                Some(found) if found.is_file() => {
                    let kept = self.free_place();
                    // Not every file system has hard links, nor allows one to another's file.
                    fs::hard_link(target, &kept).or_else(|_| fs::copy(target, &kept).map(drop))?;
                    Undo { from: kept, to: target.to_owned() }
                }
                other => {
                    // A folder in the way holds no file any longer.
                    other.map(|_| self.take_away(target)).transpose()?;
                    Undo { from: target.to_owned(), to: staged.to_owned() }
                }
            };
            fs::rename(staged, target)?;
            self.undo.push(undo);
            Ok(())
        };
        put().with_context(|| format!("cannot write {}", target.display()))
    }

    /// Removes the file at `path` in `folder`, unless it lies behind a link.
    pub fn remove(&mut self, folder: &Path, path: &str) -> anyhow::Result<()> {
        if folders_above(folder, path).any(|above| above.is_symlink()) {
            return Ok(());
        }
        let file = folder.join(path);
        let removed = found_at(&file).and_then(|found| match found {
            Some(found) if !found.is_dir() => self.take_away(&file),
            _ => Ok(()),
        });
        removed.with_context(|| format!("cannot remove {}", file.display()))
    }

    fn take_away(&mut self, path: &Path) -> io::Result<()> {
        let kept = self.free_place();
        fs::rename(path, &kept)?;
        self.undo.push(Undo { from: kept, to: path.to_owned() });
        Ok(())
    }

    fn free_place(&self) -> PathBuf {
        self.attic.join(self.undo.len().to_string())
    }
}

/// Removes the folders that the removal of `path` has left empty, but nothing behind a link.
pub fn remove_empty_folders(folder: &Path, path: &str) {
    if !folders_above(folder, path).any(|above| above.is_symlink()) {
        let is_gone = |above: &PathBuf| fs::remove_dir(above).is_ok() || !above.exists();
        folders_above(folder, path).take_while(is_gone).for_each(drop);
    }
}

/// The folders between `folder` and `path`, innermost first.
fn folders_above(folder: &Path, path: &str) -> impl Iterator<Item = PathBuf> {
    base::paths::folders_above(path).map(|above| folder.join(above))
}

/// What is at `path`. A folder that cannot be searched is an error, since it may hold something.
fn found_at(path: &Path) -> io::Result<Option<fs::Metadata>> {
    match path.symlink_metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        found => found.map(Some),
    }
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}
