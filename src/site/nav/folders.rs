//! The folders that hold pages, as a tree.

use base::{paths, url};
use rustc_hash::FxHashMap;

/// A page or a folder, by its path in the content folder.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub path: &'a str,
    /// Its index among the site's pages. A folder has none.
    pub page: Option<usize>,
}

pub struct Folders<'a>(FxHashMap<&'a str, Vec<Member<'a>>>);

impl<'a> Folders<'a> {
    /// Takes the index and the path of each page that its folder lists.
    pub fn new(pages: impl Iterator<Item = (usize, &'a str)>) -> Self {
        let mut folders = FxHashMap::from_iter([("", Vec::new())]);
        for (index, path) in pages {
            let mut member = Member { path, page: Some(index) };
            loop {
                let folder = paths::parent(member.path);
                if let Some(members) = folders.get_mut(folder) {
                    break members.push(member);
                }
                folders.insert(folder, vec![member]);
                member = Member { path: folder, page: None };
            }
        }
        for members in folders.values_mut() {
            members.sort_by_cached_key(|it| (it.page.is_none(), !it.is_index(), it.path));
        }
        Self(folders)
    }

    /// What a folder holds, in the order of MkDocs: its index page, its other pages, its folders.
    pub fn members(&self, folder: &str) -> &[Member<'a>] {
        self.0.get(folder).map_or(&[], Vec::as_slice)
    }

    /// The folder at a path, if it holds any page.
    pub fn folder(&self, path: &str) -> Option<&'a str> {
        self.0.get_key_value(path).map(|(path, _)| *path)
    }

    pub fn index_of(&self, folder: &str) -> Option<usize> {
        self.members(folder).first().filter(|first| first.is_index())?.page
    }

    /// What lies at most `depth` names below a folder, each folder before what it holds.
    pub fn below(&self, folder: &str, depth: usize) -> Vec<Member<'a>> {
        let (mut found, mut open) = (Vec::new(), vec![self.members(folder).iter()]);
        while let Some(members) = open.last_mut() {
            let Some(&member) = members.next() else {
                open.pop();
                continue;
            };
            found.push(member);
            if member.page.is_none() && open.len() < depth {
                open.push(self.members(member.path).iter());
            }
        }
        found
    }
}

impl Member<'_> {
    pub fn is_index(&self) -> bool {
        self.page.is_some() && url::is_index(self.path)
    }
}

/// What follows `folder` in a path that lies below it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest =
        if folder.is_empty() { path } else { path.strip_prefix(folder)?.strip_prefix('/')? };
    Some(rest).filter(|rest| !rest.is_empty())
}
