//! Reads saved Slurm output and `slurm.conf` for an import.
//!
//! Slurm reads bytes, so one that is not UTF-8 is a fault only in a value that is stored.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use base::source::{Source, Span};
use jobs::slurm::import::{Disk, Fallible};

use super::decode::decode_with_stray_bytes;
use super::{ReadError, Root, read_bytes, read_stream};

/// Fails if a file cannot be opened, which is a wrong call and not a fault in a file.
pub fn require_readable(files: &[PathBuf]) -> anyhow::Result<()> {
    for file in files.iter().filter(|file| file.as_os_str() != "-") {
        let cannot_read = || format!("cannot read `{}`", file.display());
        let metadata = file.metadata().with_context(cannot_read)?;
        ensure!(!metadata.is_dir(), "`{}` is a folder: name the files in it", file.display());
        // A pipe can be opened only once.
        if metadata.is_file() {
            File::open(file).with_context(cannot_read)?;
        }
    }
    Ok(())
}

impl Disk for Root {
    fn read_named(&self, path: &Path, max_bytes: u64) -> Fallible<Arc<Source>> {
        let shown = path.to_string_lossy();
        let bytes = if shown == "-" {
            read_stream(std::io::stdin(), 0, max_bytes)
        } else {
            // A pipe will do, as in `<(scontrol show nodes)`.
            File::open(path)
                .map_err(ReadError::from)
                .and_then(|file| read_stream(file, 0, max_bytes))
        };
        let source = bytes.and_then(|bytes| decode_with_stray_bytes(&shown, bytes));
        Ok(source.map_err(|error| error.diagnostic(&shown, Span::file(shown.as_ref())))?)
    }

    fn read_included(
        &self,
        real: &Path,
        shown: &str,
        max_bytes: u64,
        at: Span,
    ) -> Fallible<Arc<Source>> {
        let source =
            read_bytes(real, max_bytes).and_then(|bytes| decode_with_stray_bytes(shown, bytes));
        Ok(source.map_err(|error| error.diagnostic(shown, at))?)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn permit(&self, real: &Path, shown: &str, at: Span) -> Fallible<()> {
        self.locate(&real.to_string_lossy()).map_err(|error| error.diagnostic(shown, at))?;
        Ok(())
    }
}
