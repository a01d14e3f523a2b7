//! Arranges the folders by their `.nav.yml`, as the plugin `awesome-nav` does.
//!
//! A pattern matches only what has no place yet. So the pages of a list are placed first, then its
//! folders, the deepest first, and then its patterns.

use std::cmp::Reverse;
use std::rc::Rc;

use base::paths;
use base::source::Span;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::draft::{Draft, Kind, Node};
use super::folders::{Member, below};
use super::order::{self, Reading};
use super::pattern::{Glob, GlobSyntax};
use crate::config::{SortBy, SortType};
use crate::site::nav_files::{Entry, EntryTarget, Options, Sections, Sort};

/// What stands in `ignore` for the patterns of the folder above.
const INHERIT: &str = "$inherit";

/// `written` takes the place of the top folder's entries.
pub fn arrange(draft: &mut Draft<'_>, written: Option<&[Entry]>) -> Vec<Node> {
    let mut arranger = Arranger { draft, placed: FxHashSet::default() };
    let sort = Sort { kind: Some(SortType::Natural), ..Sort::default() };
    let scope = arranger.scope_of("", &Scope { sort, ..Scope::default() });
    arranger.list("", written, &scope)
}

/// The options that are in effect for a folder or a pattern.
#[derive(Clone, Default)]
struct Scope {
    flatten: bool,
    preserve_names: bool,
    index_title: bool,
    append_unmatched: bool,
    ignore: Vec<Rc<Glob>>,
    sort: Sort,
}

/// What an entry turns out to name.
enum Named<'a, 'e> {
    Page(usize),
    Folder(&'a str),
    Pattern { glob: &'e str, options: Option<&'e Options>, may_match_nothing: bool },
    Link(&'e str),
}

struct Arranger<'d, 'a> {
    draft: &'d mut Draft<'a>,
    /// The paths of the pages and folders that have a place.
    placed: FxHashSet<&'a str>,
}

impl<'a> Arranger<'_, 'a> {
    fn scope_of(&mut self, folder: &str, outer: &Scope) -> Scope {
        let file = self.draft.inputs.nav_files.settings.get(folder);
        self.scope(folder, file.map(|file| &file.options), outer)
    }

    /// Lays options that were written in `folder` over those from further up.
    fn scope(&mut self, folder: &str, options: Option<&Options>, outer: &Scope) -> Scope {
        let Some(options) = options else { return outer.clone() };
        let mut ignore = if options.ignore.is_none() { outer.ignore.clone() } else { Vec::new() };
        let mut inherited = outer.ignore.iter().cloned();
        for (typed, at) in options.ignore.iter().flatten() {
            if typed == INHERIT {
                ignore.extend(&mut inherited);
                continue;
            }
            let glob = typed.strip_prefix('/').map_or(format!("**/{typed}"), str::to_owned);
            let glob = Glob::new(folder, &glob, GlobSyntax::Extended, at);
            ignore.extend(self.draft.valid(glob).map(Rc::new));
        }
        Scope {
            flatten: options.flatten.unwrap_or(outer.flatten),
            preserve_names: options.preserve_names.unwrap_or(outer.preserve_names),
            index_title: options.index_title.unwrap_or(outer.index_title),
            append_unmatched: options.append_unmatched.unwrap_or(outer.append_unmatched),
            ignore,
            sort: options.sort.or(outer.sort),
        }
    }

    /// The section for a folder, or its only entry. `None` if it is empty.
    fn folder(&mut self, folder: &'a str, title: Option<&String>, outer: &Scope) -> Option<Node> {
        self.placed.insert(folder);
        let scope = self.scope_of(folder, outer);
        let file = self.draft.inputs.nav_files.settings.get(folder);
        let made = || match self.draft.folders.index_of(folder) {
            _ if scope.preserve_names => Some(paths::file_name(folder).to_owned()),
            Some(index) if self.draft.is_of_spec(index) => {
                Some(self.draft.pages[index].title.clone())
            }
            Some(index)
                if scope.index_title && self.draft.pages[index].path.ends_with("index.md") =>
            {
                self.title_key(index)
            }
            _ => None,
        };
        let title = title.or(file.and_then(|file| file.title.as_ref())).cloned().or_else(made);
        let mut children = self.list(folder, None, &scope);
        match &children[..] {
            [] => None,
            [only] if scope.flatten && !matches!(only.kind, Kind::Link { .. }) => children.pop(),
            _ => Some(Node::section(title, Some(folder), children)),
        }
    }

    /// The `title` in a page's front matter.
    fn title_key(&self, index: usize) -> Option<String> {
        let page = &self.draft.pages[index];
        let title = page.document.front_matter.get("title");
        title.is_some_and(|it| !matches!(it, Value::Null) && *it != "").then(|| page.title.clone())
    }

    /// The entries of a folder: `written`, else those of its file, else its index page and the rest.
    fn list(&mut self, folder: &'a str, written: Option<&[Entry]>, scope: &Scope) -> Vec<Node> {
        let file = self.draft.inputs.nav_files.settings.get(folder);
        let pattern = |glob: &str| {
            let (glob, options) = (glob.to_owned(), Box::default());
            let target = EntryTarget::Pattern { glob, options, may_match_nothing: true };
            Entry { title: None, target, at: Span::file("") }
        };
        let mut entries = match written.or(file.and_then(|file| file.entries.as_deref())) {
            Some(entries) => entries.to_vec(),
            None => vec![pattern("@(index.md|README.md)"), pattern("*")],
        };
        entries.extend(scope.append_unmatched.then(|| pattern("*")));

        let mut leaves = Vec::new();
        self.gather(folder, &entries, &mut leaves);
        if !self.draft.affords(leaves.len()) {
            return Vec::new();
        }
        let mut turns = Vec::from_iter(leaves.iter().enumerate());
        turns.sort_by_key(|(_, (position, _, named))| match named {
            Named::Page(_) | Named::Link(_) => (0, Reverse(0), *position),
            Named::Folder(path) => (1, Reverse(path.matches('/').count()), *position),
            Named::Pattern { .. } => (2, Reverse(0), *position),
        });
        let mut results = vec![Vec::new(); leaves.len()];
        for (leaf, (_, entry, named)) in turns {
            results[leaf] = self.place(folder, entry, named, scope);
        }
        assemble(folder, &entries, &mut results.into_iter())
    }

    /// Lists the entries that are no sections, each with its position in its own list.
    fn gather<'e>(
        &self,
        folder: &str,
        entries: &'e [Entry],
        leaves: &mut Vec<(usize, &'e Entry, Named<'a, 'e>)>,
    ) {
        for (position, entry) in entries.iter().enumerate() {
            let named = match &entry.target {
                EntryTarget::Section(inner) => {
                    self.gather(folder, inner, leaves);
                    continue;
                }
                EntryTarget::Pattern { glob, options, may_match_nothing } => {
                    let (options, may_match_nothing) = (Some(&**options), *may_match_nothing);
                    Named::Pattern { glob, options, may_match_nothing }
                }
                EntryTarget::Path(typed) => self.named(folder, typed, entry.title.is_some()),
            };
            leaves.push((position, entry, named));
        }
    }

    fn named<'e>(&self, folder: &str, typed: &'e str, has_title: bool) -> Named<'a, 'e> {
        let path = paths::join(folder, typed);
        let inner = self.draft.folders.folder(&path).filter(|it| below(folder, it).is_some());
        match (self.draft.outputs.page_at(&path), inner) {
            // A page outside the folder keeps its own place.
            (Some(_), _) if typed.starts_with('/') || below(folder, &path).is_none() => {
                Named::Link(typed)
            }
            (Some(index), _) => Named::Page(index),
            (_, Some(inner)) => Named::Folder(inner),
            _ if has_title => Named::Link(typed),
            _ => Named::Pattern { glob: typed, options: None, may_match_nothing: false },
        }
    }

    fn place(
        &mut self,
        folder: &str,
        entry: &Entry,
        named: &Named<'a, '_>,
        scope: &Scope,
    ) -> Vec<Node> {
        match *named {
            Named::Page(index) => vec![self.page(index, entry.title.clone())],
            Named::Folder(inner) => Vec::from_iter(self.folder(inner, entry.title.as_ref(), scope)),
            Named::Link(typed) => vec![Node::link(entry, folder, typed)],
            Named::Pattern { glob: typed, options, may_match_nothing } => {
                let scope = self.scope(folder, options, scope);
                let glob = Glob::new(folder, typed, GlobSyntax::Extended, &entry.at);
                let Some(glob) = self.draft.valid(glob) else { return Vec::new() };
                let mut found = glob.find(self.draft.folders);
                found.retain(|member| below(folder, member.path).is_some());
                // A pattern whose matches all have a place is there for the pages to come.
                if found.is_empty() && !may_match_nothing {
                    self.draft.report_unmatched(folder, typed, &entry.at);
                }
                self.matches(found, &scope)
            }
        }
    }

    fn page(&mut self, index: usize, title: Option<String>) -> Node {
        self.placed.insert(&self.draft.pages[index].path);
        Node::page(title, index)
    }

    /// Places what a pattern has found, in its order.
    fn matches(&mut self, mut found: Vec<Member<'a>>, scope: &Scope) -> Vec<Node> {
        let files = &self.draft.inputs.nav_files.settings;
        found.retain(|member| {
            let is_hidden = files.get(member.path).is_some_and(|file| file.hide);
            let is_ignored = scope.ignore.iter().any(|glob| glob.matches(*member));
            !self.placed.contains(member.path) && !is_hidden && !is_ignored
        });
        if !self.draft.affords(found.len()) {
            return Vec::new();
        }
        found.sort_by_key(|it| (it.page.is_none(), Reverse(it.path.matches('/').count())));
        let node = |member: Member<'a>| match member.page {
            Some(index) => Some(self.page(index, None)),
            None => self.folder(member.path, None, scope),
        };
        let mut nodes: Vec<Node> = found.into_iter().filter_map(node).collect();
        self.sort(&mut nodes, scope.sort);
        nodes
    }

    fn sort(&self, nodes: &mut Vec<Node>, sort: Sort) {
        let reading = Reading { groups_letters: true, as_path: sort.by != Some(SortBy::Title) };
        order::sort(nodes, sort, reading, |node| {
            let path = self.draft.member(node).map_or("", |member| member.path).to_owned();
            let name = paths::file_name(&path).to_owned();
            let title = || match node.kind {
                Kind::Page(index) => self.title_key(index),
                _ => node.title.clone(),
            };
            match sort.by {
                None | Some(SortBy::Path) => vec![path],
                Some(SortBy::Filename) => vec![name, path],
                Some(SortBy::Title) => vec![title().unwrap_or_else(|| name.clone()), name, path],
            }
        });
        match sort.sections.unwrap_or(Sections::Last) {
            Sections::First => nodes.sort_by_key(|node| !node.is_section()),
            Sections::Last => nodes.sort_by_key(Node::is_section),
            Sections::Mixed => {}
        }
    }
}

/// Puts what came of each entry that is no section back into the shape of the entries.
fn assemble(
    folder: &str,
    entries: &[Entry],
    results: &mut impl Iterator<Item = Vec<Node>>,
) -> Vec<Node> {
    let mut nodes = Vec::new();
    for entry in entries {
        if let EntryTarget::Section(inner) = &entry.target {
            let children = assemble(folder, inner, results);
            nodes.push(Node::section(entry.title.clone(), Some(folder), children));
        } else {
            nodes.extend(results.next().unwrap_or_default());
        }
    }
    nodes
}
