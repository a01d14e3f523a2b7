//! Arranges the folders by the list in their `SUMMARY.md`, as the plugin `literate-nav` does.

use base::diagnostic::Diagnostic;
use base::{paths, url};
use rustc_hash::FxHashSet;

use super::draft::{BROKEN_NAV_ENTRY, Draft, Node};
use super::folders::Member;
use super::pattern::{Glob, GlobSyntax};
use crate::config::LiterateNav;
use crate::site::nav_files::{Entry, EntryTarget};

/// How many folders may lead on to each other.
const MAX_DEPTH: usize = 64;

/// `written` is the navigation of the settings, which counts unless the top folder has a file.
pub fn arrange(
    draft: &mut Draft<'_>,
    written: Option<&[Entry]>,
    plugin: &LiterateNav,
) -> Vec<Node> {
    let has_file = draft.inputs.nav_files.lists.contains_key("");
    let mut arranger = Arranger { draft, plugin, seen: FxHashSet::default(), open: Vec::new() };
    match written {
        Some(entries) if !has_file => {
            let titled = Entry::paths(entries).into_iter().filter(|(it, _)| it.title.is_some());
            arranger.seen.extend(titled.map(|(_, path)| paths::from_top(path)));
            arranger.written(entries)
        }
        _ => arranger.folder(""),
    }
}

struct Arranger<'d, 'a> {
    draft: &'d mut Draft<'a>,
    plugin: &'d LiterateNav,
    /// The paths that no wildcard may match any more.
    seen: FxHashSet<String>,
    /// The folders whose entries are being listed.
    open: Vec<&'a str>,
}

impl<'a> Arranger<'_, 'a> {
    /// The entries of the settings. There, any path with a `*` is a wildcard.
    fn written(&mut self, entries: &[Entry]) -> Vec<Node> {
        for entry in entries {
            if let EntryTarget::Path(typed) = &entry.target {
                self.seen.insert(paths::from_top(typed));
            }
        }
        let mut nodes = Vec::new();
        for entry in entries {
            let children = match &entry.target {
                EntryTarget::Section(inner) => self.written(inner),
                EntryTarget::Path(typed) | EntryTarget::Pattern { glob: typed, .. } => {
                    if typed.contains('*') && !url::is_external(typed) {
                        self.wildcard("", entry, typed)
                    } else if let Some(children) = self.cross_link("", entry, typed) {
                        children
                    } else {
                        nodes.push(self.draft.named(entry, typed));
                        continue;
                    }
                }
            };
            nodes.extend(under_title(entry, children));
        }
        nodes
    }

    /// The entries of a folder's file, or else all that it holds.
    fn folder(&mut self, folder: &'a str) -> Vec<Node> {
        let folders = self.draft.folders;
        self.open.push(folder);
        let nodes = if let Some(entries) = self.draft.inputs.nav_files.lists.get(folder) {
            let own = paths::join(folder, &self.plugin.file);
            let index = folders.members(folder).first().filter(|first| first.is_index());
            let index = index.filter(|_| self.plugin.implicit_index).copied();
            if index.is_none_or(|index| index.path != own) {
                self.seen.insert(own);
            }
            let named = Entry::paths(entries).into_iter();
            self.seen.extend(named.map(|(_, typed)| path_of(folder, typed)));
            let mut nodes = self.unseen(index.as_slice());
            nodes.extend(self.list(folder, entries));
            nodes
        } else {
            self.unseen(folders.members(folder))
        };
        self.open.pop();
        nodes
    }

    fn list(&mut self, folder: &str, entries: &[Entry]) -> Vec<Node> {
        let mut nodes = Vec::new();
        if !self.draft.affords(entries.len()) {
            return nodes;
        }
        for entry in entries {
            let children = match &entry.target {
                EntryTarget::Section(inner) => self.list(folder, inner),
                EntryTarget::Pattern { glob, .. } => self.wildcard(folder, entry, glob),
                EntryTarget::Path(typed) => match self.cross_link(folder, entry, typed) {
                    Some(children) => children,
                    None => {
                        nodes.push(self.link(folder, entry, typed));
                        continue;
                    }
                },
            };
            nodes.extend(under_title(entry, children));
        }
        nodes
    }

    fn link(&self, folder: &str, entry: &Entry, typed: &str) -> Node {
        match self.draft.outputs.page_at(&path_of(folder, typed)) {
            Some(index) => Node::page(entry.title.clone(), index),
            None => Node::link(entry, folder, typed),
        }
    }

    /// The entries of the folder that `typed` names, if it ends with a `/`.
    fn cross_link(&mut self, folder: &str, entry: &Entry, typed: &str) -> Option<Vec<Node>> {
        let inner = self.draft.folders.folder(&path_of(folder, typed));
        let inner = inner.filter(|_| typed.ends_with('/'))?;
        if self.may_open(inner) {
            return Some(self.folder(inner));
        }
        let message = match self.open.contains(&inner) {
            true => format!("`{typed}` leads back to a folder that this entry is in"),
            false => format!("`{typed}` leads more than {MAX_DEPTH} folders deep"),
        };
        let fault = Diagnostic::new(&BROKEN_NAV_ENTRY, entry.at.clone(), message);
        self.draft.faults.push(fault.help("link to one of its pages"));
        Some(Vec::new())
    }

    fn may_open(&self, folder: &str) -> bool {
        self.open.len() < MAX_DEPTH && !self.open.contains(&folder)
    }

    fn wildcard(&mut self, folder: &str, entry: &Entry, typed: &str) -> Vec<Node> {
        let glob = Glob::new(folder, typed, GlobSyntax::Plain, &entry.at);
        let Some(glob) = self.draft.valid(glob) else { return Vec::new() };
        let mut found = glob.find(self.draft.folders);
        if found.is_empty() && !typed.ends_with('/') {
            self.draft.report_unmatched(folder, typed, &entry.at);
        }
        found.sort_by_key(|member| member.page.is_none());
        self.unseen(&found)
    }

    /// Those of some pages and folders that have no place yet.
    fn unseen(&mut self, members: &[Member<'a>]) -> Vec<Node> {
        let mut nodes = Vec::new();
        for member in members {
            if self.seen.contains(member.path) || !self.draft.affords(1) {
                continue;
            }
            if let Some(index) = member.page {
                nodes.push(Node::page(None, index));
            } else if self.may_open(member.path) {
                let children = Some(self.folder(member.path)).filter(|it| !it.is_empty());
                nodes.extend(children.map(|it| Node::section(None, Some(member.path), it)));
            }
            self.seen.insert(member.path.to_owned());
        }
        nodes
    }
}

fn path_of(folder: &str, typed: &str) -> String {
    paths::from_top(&paths::join(folder, typed))
}

/// What an entry stands for, as a section if the entry has a title.
fn under_title(entry: &Entry, nodes: Vec<Node>) -> Vec<Node> {
    match &entry.title {
        Some(title) if !nodes.is_empty() => vec![Node::section(Some(title.clone()), None, nodes)],
        _ => nodes,
    }
}
