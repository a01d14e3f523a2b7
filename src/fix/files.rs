//! The bytes of the files that fixes change. An edit replaces its own bytes and no others.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use base::diagnostic::{Diagnostic, Edit};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::world::{Unsaved, World, lossy_text};

/// By real path, so that a file with two names is changed once.
#[derive(Clone, Default)]
pub struct ChangedFiles(BTreeMap<PathBuf, ChangedFile>);

#[derive(Clone)]
pub struct ChangedFile {
    pub before: Arc<[u8]>,
    pub after: Arc<[u8]>,
}

/// The real path of an edit's file, unless that lies in a folder that may only be read.
pub(super) fn writable(world: &World, edit: &Edit) -> Option<PathBuf> {
    world.locate(edit.span().path()).ok().filter(|file| file.starts_with(world.repository()))
}

impl ChangedFiles {
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &ChangedFile)> {
        self.0.iter().map(|(path, file)| (path.as_path(), file))
    }

    pub fn unsaved(&self) -> Unsaved {
        self.0.iter().map(|(path, file)| (path.clone(), Arc::clone(&file.after))).collect()
    }

    /// Fails if someone has saved one of the files since it was read.
    pub fn ensure_current(&self, world: &World) -> anyhow::Result<()> {
        self.iter().try_for_each(|(path, file)| {
            ensure!(
                world.read_bytes(path).is_ok_and(|now| *now == *file.before),
                has_changed(path)
            );
            Ok(())
        })
    }

    /// Applies the fix of each finding, unless it meets an earlier one. Gives those it has applied.
    pub(super) fn with_fixes<'a>(
        &self,
        world: &World,
        findings: &[&'a Diagnostic],
    ) -> anyhow::Result<(Self, Vec<&'a Diagnostic>)> {
        let (mut chosen, mut mended) = (BTreeMap::<PathBuf, Vec<&Edit>>::new(), Vec::new());
        for &finding in findings {
            let edits = finding.fix.iter().flat_map(|fix| &fix.edits);
            let edits = edits.map(|edit| Some((writable(world, edit)?, edit)));
            let edits: Vec<_> = edits.collect::<Option<_>>().context("a file to fix has gone")?;
            let is_taken = |(file, edit): &(PathBuf, &Edit)| {
                chosen.get(file).into_iter().flatten().any(|it| meet(it.bytes(), edit.bytes()))
            };
            if !edits.iter().any(is_taken) {
                edits
                    .into_iter()
                    .for_each(|(file, edit)| chosen.entry(file).or_default().push(edit));
                mended.push(finding);
            }
        }
        let mut files = self.clone();
        for (path, edits) in chosen {
            let ChangedFile { before, after } = match files.0.remove(&path) {
                Some(file) => file,
                None => unchanged(world, &path, edits[0])?,
            };
            files.0.insert(path, ChangedFile { before, after: edited(&after, edits).into() });
        }
        Ok((files, mended))
    }
}

/// Whether two ranges overlap or touch. The order of two that touch may matter.
fn meet(one: Range<usize>, other: Range<usize>) -> bool {
    one.start <= other.end && other.start <= one.end
}

/// Reads a file, which must still hold the text that an edit was made for.
fn unchanged(world: &World, path: &Path, edit: &Edit) -> anyhow::Result<ChangedFile> {
    let checked = lossy_text(edit.span().source().text.as_bytes());
    let bytes = world.read_bytes(path).ok().filter(|bytes| lossy_text(bytes) == checked);
    let bytes: Arc<[u8]> = bytes.with_context(|| has_changed(path))?.into();
    Ok(ChangedFile { before: Arc::clone(&bytes), after: bytes })
}

fn has_changed(path: &Path) -> String {
    format!("{} changed while it was checked, so nothing was fixed; try again", path.display())
}

fn edited(bytes: &[u8], mut edits: Vec<&Edit>) -> Vec<u8> {
    edits.sort_by_key(|edit| edit.bytes().start);
    let encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let (mut out, mut done) = (Vec::new(), 0);
    for edit in edits {
        out.extend_from_slice(&bytes[done..edit.bytes().start]);
        let units = edit.text().encode_utf16();
        match encoding {
            Some(it) if it == UTF_16LE => out.extend(units.flat_map(u16::to_le_bytes)),
            Some(it) if it == UTF_16BE => out.extend(units.flat_map(u16::to_be_bytes)),
            _ => out.extend_from_slice(edit.text().as_bytes()),
        }
        done = edit.bytes().end;
    }
    out.extend_from_slice(&bytes[done..]);
    out
}
