//! Finds the site that a file belongs to.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::document::Document;
use crate::config;
use crate::world::{World, real_path_once_saved};

/// How many folders of a workspace are searched for a site. It may be a whole home folder.
const MOST_FOLDERS: usize = 500;
const MOST_DEPTH: usize = 3;

/// A folder that the editor has opened.
pub struct Folder {
    pub path: PathBuf,
    /// The site in it or above it, or else the only one that lies least deep below it.
    site: Option<PathBuf>,
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        let path = real_path_once_saved(path);
        Self { site: site_at_or_above(&path).or_else(|| site_below(&path)), path }
    }
}

/// The real path of the site above a document, or else of the site of the workspace, whose
/// snippets and scripts may lie elsewhere.
pub fn site_of(document: &Document, folders: &[Folder]) -> Option<PathBuf> {
    let mut paths = document.path.iter().flat_map(|named| [named, &document.real]);
    let holding = folders.iter().filter(|folder| document.real.starts_with(&folder.path));
    let of_workspace = || holding.chain(folders).find_map(|folder| folder.site.clone());
    paths.find_map(|path| site_at_or_above(path.parent()?)).or_else(of_workspace)
}

fn site_at_or_above(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().find(|it| config::file_in(it).is_some()).map(real_path_once_saved)
}

fn site_below(top: &Path) -> Option<PathBuf> {
    let world = World::open(top, &[], &[]).ok()?;
    let (mut queue, mut found) = (VecDeque::from([(top.to_owned(), 0)]), Vec::new());
    let mut deepest = MOST_DEPTH;
    for _ in 0..MOST_FOLDERS {
        let Some((folder, depth)) = queue.pop_front().filter(|it| it.1 <= deepest) else { break };
        if config::file_in(&folder).is_some() {
            deepest = depth;
            found.push(folder);
            continue;
        }
        let entries = world.entries(&folder).into_iter().flatten().filter(|it| it.kind.is_dir());
        let names = entries.filter(|it| !it.name.as_encoded_bytes().starts_with(b"."));
        queue.extend(names.map(|it| (folder.join(it.name), depth + 1)));
    }
    found.pop().filter(|_| found.is_empty())
}
