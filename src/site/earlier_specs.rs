//! The site's specs as an earlier commit has them.

use std::path::{Path, PathBuf};

use base::diagnostic::Diagnostic;
use base::paths;
use spec::Spec;
use spec::sharing;

use super::{SharedInputs, filter};
use crate::world::{self, Revision, World};

/// What a commit has of one of today's specs.
pub enum EarlierSpec {
    Read(Box<Spec>),
    /// The spec is new, or git does not track it.
    Absent,
    /// Holds its first fault.
    Invalid(String),
}

/// A spec's file in the commit, which is either still in its place or gone from there.
struct OldFile {
    on_disk: PathBuf,
    /// The index of today's spec that it has become.
    heir: Option<usize>,
    spec: Result<Spec, String>,
}

/// One for each of today's specs, in their order.
pub fn at(
    revision: &Revision<'_>,
    world: &World,
    inputs: &SharedInputs,
) -> anyhow::Result<Vec<EarlierSpec>> {
    let locate = |spec: &Spec| world.locate(&spec.places.source().path).ok();
    let today: Vec<Option<PathBuf>> = inputs.specs.iter().map(locate).collect();
    let content = world.locate(&inputs.config.content_folder()).unwrap_or_default();
    let is_todays = |path: &str| today.contains(&Some(world.repository().join(path)));
    let mut files = Vec::new();
    for file in revision.files(|path| filter::is_spec(path) || is_todays(path))? {
        let on_disk = revision.on_disk(&file);
        let heir = today.iter().position(|path| path.as_ref() == Some(&on_disk));
        // Any other file that is still there belongs to another site, or cannot be read today.
        let is_ours = heir.is_some() || on_disk.starts_with(&content);
        if !is_ours && world::is_present(&on_disk) {
            continue;
        }
        let folder = match heir {
            Some(index) => inputs.specs[index].folder.clone(),
            None => folder_of(&on_disk, &content),
        };
        let spec = revision.read(&file)?.map_err(|error| error.to_string()).and_then(|source| {
            let (spec, faults) = spec::read(&source, &folder);
            spec.ok_or_else(|| first_fault(&faults))
        });
        files.push(OldFile { on_disk, heir, spec });
    }
    follow_moves(&mut files, &inputs.specs, &content);
    files.retain(|file| file.heir.is_some() || file.on_disk.starts_with(&content));
    Ok(completed(files, inputs.specs.len()))
}

/// The folder within the content folder or, if the file lay elsewhere, the whole path to it.
fn folder_of(file: &Path, content: &Path) -> String {
    paths::parent(&file.strip_prefix(content).unwrap_or(file).to_string_lossy()).to_owned()
}

fn first_fault(faults: &[Diagnostic]) -> String {
    let shown = |it: &Diagnostic| format!("{}:{}: {}", it.span.path(), it.span.line(), it.message);
    faults.first().map_or_else(|| "a spec that it takes from is invalid".to_owned(), shown)
}

/// Gives each spec that has no file yet one that is gone, and has its id or else its name.
fn follow_moves(files: &mut [OldFile], specs: &[Spec], content: &Path) {
    let has_id = |file: &OldFile, new: &Spec| match &file.spec {
        Ok(old) => old.id == new.id,
        Err(_) => file.on_disk.parent().is_some_and(|folder| folder.ends_with(&new.id)),
    };
    let has_name = |file: &OldFile, new: &Spec| {
        file.spec.as_ref().is_ok_and(|old| old.cluster.name == new.cluster.name)
    };
    for is_same in [&has_id as &dyn Fn(&OldFile, &Spec) -> bool, &has_name] {
        for (index, new) in specs.iter().enumerate() {
            if files.iter().any(|file| file.heir == Some(index)) {
                continue;
            }
            let free = files.iter_mut().filter(|file| file.heir.is_none() && is_same(file, new));
            let Some(file) = free.min_by_key(|file| !file.on_disk.starts_with(content)) else {
                continue;
            };
            file.heir = Some(index);
            // Where the content folder was is not known, but a spec at its top has stayed there.
            if let Ok(old) = &mut file.spec
                && old.cluster.id.is_none()
                && new.folder.is_empty()
                && !file.on_disk.starts_with(content)
            {
                old.id.clone_from(&new.id);
            }
        }
    }
}

/// Gives the old specs what they took from each other, and puts them in today's order.
fn completed(files: Vec<OldFile>, count: usize) -> Vec<EarlierSpec> {
    let mut earlier: Vec<EarlierSpec> = (0..count).map(|_| EarlierSpec::Absent).collect();
    let (mut specs, mut heirs, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
    for OldFile { on_disk, heir, spec } in files {
        match spec {
            Ok(spec) => {
                heirs.extend(heir.map(|heir| (heir, spec.places.source().path.clone())));
                specs.push(spec);
            }
            Err(fault) => {
                unreadable.push(paths::parent(&on_disk.to_string_lossy()).to_owned());
                if let Some(heir) = heir {
                    earlier[heir] = EarlierSpec::Invalid(fault);
                }
            }
        }
    }
    let mut resolved = sharing::resolve(specs, &unreadable);
    for (heir, path) in heirs {
        let whole = resolved.specs.iter().position(|spec| spec.places.source().path == path);
        earlier[heir] = match whole {
            Some(index) => EarlierSpec::Read(resolved.specs.swap_remove(index).into()),
            None => {
                let own = resolved.diagnostics.iter().filter(|fault| fault.span.path() == path);
                EarlierSpec::Invalid(first_fault(&own.cloned().collect::<Vec<_>>()))
            }
        };
    }
    earlier
}
