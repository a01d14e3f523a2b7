//! Reads the files that the command line names: batch scripts, saved Slurm output and `slurm.conf`.
//!
//! They may lie anywhere, and may be pipes, as in `<(scontrol show nodes)`. A pipe can be read only
//! once, so these reads are not recorded. Slurm reads bytes, so one that is not UTF-8 is a fault
//! only in a value that is stored.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use base::source::{Source, Span};
use jobs::slurm::import::{Fallible, FileReader};

use super::disk::{MAX_TEXT_BYTES, read_bytes, read_stream};
use super::{ReadError, World, decode};

/// Reads a batch script as it was saved, since Slurm refuses a byte-order mark and DOS line ends.
/// The outer error is a wrong call, and the inner one a fault in the script.
pub fn read_script(script: &Path) -> anyhow::Result<Fallible<Arc<Source>>> {
    let name = script.to_string_lossy();
    let cannot_read = || format!("cannot read `{name}`");
    match read_stream(File::open(script).with_context(cannot_read)?, 0, MAX_TEXT_BYTES) {
        Ok(bytes) => Ok(Ok(decode::verbatim(&name, &bytes))),
        Err(error @ ReadError::TooLarge { .. }) => Ok(Err(error.about_file(&name).into())),
        Err(ReadError::Io(error)) => Err(error).with_context(cannot_read),
        Err(_) => bail!(cannot_read()),
    }
}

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

impl FileReader for World {
    fn read_named(&self, path: &Path, max_bytes: u64) -> Fallible<Arc<Source>> {
        let shown = path.to_string_lossy();
        let bytes = if shown == "-" {
            read_stream(std::io::stdin(), 0, max_bytes)
        } else {
            let file =
                File::open(path).map_err(|error| ReadError::from(error).about_file(&shown))?;
            read_stream(file, 0, max_bytes)
        };
        let source = bytes.and_then(|bytes| decode::with_stray_bytes(&shown, &bytes));
        Ok(source.map_err(|error| error.about_file(&shown))?)
    }

    fn read_included(
        &self,
        real: &Path,
        shown: &str,
        max_bytes: u64,
        at: Span,
    ) -> Fallible<Arc<Source>> {
        let source =
            read_bytes(real, max_bytes).and_then(|bytes| decode::with_stray_bytes(shown, &bytes));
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
