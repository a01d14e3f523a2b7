//! Rearranges a navigation by the `.pages` of its folders, as the plugin `awesome-pages` does.

use std::sync::LazyLock;

use base::diagnostic::Diagnostic;
use base::paths;
use base::source::Span;
use base::toml_file::INVALID_VALUE;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Kind, Node};
use super::folders::Member;
use super::order::{self, Reading};
use super::pattern::{Glob, GlobSyntax, Regex};
use super::title;
use crate::config::{AwesomePages, SortBy};
use crate::site::nav_files::{Entry, EntryTarget, FolderSettings, Sort};

/// `written` is the navigation of the settings. Without it, that of the folders is rearranged.
pub fn arrange(
    draft: &mut Draft<'_>,
    written: Option<Vec<Node>>,
    plugin: &AwesomePages,
) -> Vec<Node> {
    let sort = Sort {
        by: plugin.order_by,
        direction: plugin.order,
        kind: plugin.sort_type,
        sections: None,
        ignore_case: plugin.ignore_case,
    };
    let nodes = match written {
        Some(nodes) => with_rest(draft, nodes),
        None => draft.contents(""),
    };
    // The file for the top level is that of the one folder which holds all of its entries.
    let mut folders = nodes.iter().filter_map(|it| Some(paths::parent(draft.member(it)?.path)));
    let top = folders.next().filter(|first| folders.all(|it| it == *first)).map(str::to_owned);
    Arranger { draft, sort }.list(nodes, top.as_deref(), plugin.collapse_single_pages)
}

/// An entry such as `...` or `... | flat | regex=^gpu`, which stands for what no other entry names.
struct Rest {
    typed: String,
    /// It lists pages without their sections.
    is_flat: bool,
    filter: Filter,
    nodes: Vec<Node>,
}

enum Filter {
    Glob(Glob),
    Regex(Regex),
    All,
}

/// The rest entries of a list, in the order in which they get to choose.
#[derive(Default)]
struct Rests(Vec<Rest>);

impl Rests {
    fn is_rest(title: Option<&String>, typed: &str) -> bool {
        title.is_none() && typed.starts_with("...")
    }

    fn add(&mut self, draft: &mut Draft<'_>, typed: &str, at: &Span) -> Option<()> {
        static PARTS: LazyLock<regex::Regex> = LazyLock::new(|| {
            let parts = r"^\.{3}\s*(?:\|\s*(flat)\s*)?(?:\|\s*(?:(regex|glob)=)?(.*))?";
            regex::Regex::new(parts).expect("a valid pattern")
        });
        if self.0.iter().any(|rest| rest.typed == typed) {
            let message = format!("`{typed}` is in this navigation twice");
            let fault = Diagnostic::new(&INVALID_VALUE, at.clone(), message);
            draft.faults.push(fault.help("remove one, or give each a pattern: `... | gpu-*.md`"));
            return None;
        }
        let parts = PARTS.captures(typed)?;
        let filter = match [2, 3].map(|group| parts.get(group).map(|it| it.as_str())) {
            [_, None] => Filter::All,
            [Some("regex"), Some(regex)] => Filter::Regex(draft.valid(Regex::new(regex, at))?),
            [_, Some(glob)] => {
                Filter::Glob(draft.valid(Glob::new("", glob, GlobSyntax::Recursive, at))?)
            }
        };
        let is_flat = parts.get(1).is_some();
        self.0.push(Rest { typed: typed.to_owned(), is_flat, filter, nodes: Vec::new() });
        self.0.sort_by_key(|rest| matches!(rest.filter, Filter::All));
        Some(())
    }

    /// Gives a node to the first entry that matches `path`.
    fn offer(&mut self, node: Node, path: &str) {
        let matches = |rest: &&mut Rest| match &rest.filter {
            Filter::All => true,
            // A link has no name to match.
            _ if path.is_empty() => false,
            // A folder's name is matched as if it were a page's.
            Filter::Glob(glob) => glob.matches(Member { path, page: Some(0) }),
            Filter::Regex(regex) => regex.is_found_in(path),
        };
        if let Some(rest) = self.0.iter_mut().find(matches) {
            rest.nodes.push(node);
        }
    }

    /// Offers each page among `nodes` that is not `named`, with the sections around it.
    fn offer_pages(&mut self, draft: &Draft<'_>, nodes: Vec<Node>, named: &FxHashSet<usize>) {
        for node in nodes {
            match node.kind {
                Kind::Page(index) if !named.contains(&index) => {
                    self.offer(node, &draft.pages[index].path);
                }
                Kind::Section { folder, children } => {
                    let before: Vec<usize> = self.0.iter().map(|rest| rest.nodes.len()).collect();
                    self.offer_pages(draft, children, named);
                    for (rest, before) in self.0.iter_mut().zip(before) {
                        if !rest.is_flat && rest.nodes.len() > before {
                            let (title, inner) = (node.title.clone(), rest.nodes.split_off(before));
                            rest.nodes.push(Node::section(title, folder.as_deref(), inner));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn take(&mut self, typed: &str) -> Vec<Node> {
        let rest = self.0.iter_mut().find(|rest| rest.typed == typed);
        rest.map(|rest| std::mem::take(&mut rest.nodes)).unwrap_or_default()
    }
}

/// Fills in the rest entries of the navigation in the settings, which match whole paths.
fn with_rest(draft: &mut Draft<'_>, nodes: Vec<Node>) -> Vec<Node> {
    fn survey(
        draft: &mut Draft<'_>,
        nodes: &[Node],
        rests: &mut Rests,
        named: &mut FxHashSet<usize>,
    ) {
        for Node { title, kind } in nodes {
            match kind {
                Kind::Page(index) => drop(named.insert(*index)),
                Kind::Section { children, .. } => survey(draft, children, rests, named),
                Kind::Link { typed, at, .. } if Rests::is_rest(title.as_ref(), typed) => {
                    rests.add(draft, typed, at);
                }
                Kind::Link { .. } => {}
            }
        }
    }
    fn fill(nodes: Vec<Node>, rests: &mut Rests) -> Vec<Node> {
        let filled = |Node { title, kind }| match kind {
            Kind::Link { typed, .. } if Rests::is_rest(title.as_ref(), &typed) => {
                rests.take(&typed)
            }
            Kind::Section { folder, children } => {
                vec![Node::section(title, folder.as_deref(), fill(children, rests))]
            }
            kind => vec![Node { title, kind }],
        };
        nodes.into_iter().flat_map(filled).collect()
    }
    let (mut rests, mut named) = Default::default();
    survey(draft, &nodes, &mut rests, &mut named);
    if !rests.0.is_empty() {
        let all = draft.contents("");
        rests.offer_pages(draft, all, &named);
    }
    fill(nodes, &mut rests)
}

struct Arranger<'d, 'a> {
    draft: &'d mut Draft<'a>,
    /// That of the plugin. One folder's does not reach those below it.
    sort: Sort,
}

/// The entries of a folder, while its file picks from them.
struct Choice<'f> {
    folder: &'f str,
    by_name: FxHashMap<String, Node>,
    rests: Rests,
    collapses: bool,
}

impl<'a> Arranger<'_, 'a> {
    fn file(&self, folder: Option<&str>) -> Option<&'a FolderSettings> {
        self.draft.inputs.nav_files.settings.get(folder?)
    }

    fn name(&self, node: &Node) -> String {
        self.draft.member(node).map_or("", |member| paths::file_name(member.path)).to_owned()
    }

    /// Sorts and picks the entries of a section. With `collapses`, those with one entry give way to it.
    fn list(&mut self, mut nodes: Vec<Node>, folder: Option<&str>, collapses: bool) -> Vec<Node> {
        if !self.draft.affords(nodes.len()) {
            return Vec::new();
        }
        let file = self.file(folder);
        let sort = file.map_or(self.sort, |file| file.options.sort.or(self.sort));
        if sort.by.is_some() || sort.direction.is_some() || sort.kind.is_some() {
            order::sort(&mut nodes, sort, Reading::default(), |node| match sort.by {
                Some(SortBy::Title) => vec![self.title(node)],
                _ => vec![self.name(node)],
            });
        }
        let Some((entries, folder)) = file.and_then(|file| file.entries.as_ref()).zip(folder)
        else {
            return nodes.into_iter().filter_map(|node| self.node(node, collapses)).collect();
        };
        let mut choice =
            Choice { folder, by_name: FxHashMap::default(), rests: Rests::default(), collapses };
        let mut names = FxHashSet::default();
        for (entry, typed) in Entry::paths(entries) {
            if Rests::is_rest(entry.title.as_ref(), typed) {
                choice.rests.add(self.draft, typed, &entry.at);
            } else {
                names.insert(name_in(entry, typed));
            }
        }
        for node in nodes {
            match self.name(&node) {
                name if names.contains(name.as_str()) => drop(choice.by_name.insert(name, node)),
                name => choice.rests.offer(node, &name),
            }
        }
        self.pick(entries, &mut choice)
    }

    fn pick(&mut self, entries: &[Entry], choice: &mut Choice<'_>) -> Vec<Node> {
        let mut nodes = Vec::new();
        for entry in entries {
            let picked = match &entry.target {
                EntryTarget::Section(inner) => {
                    nodes.push(Node::section(entry.title.clone(), None, self.pick(inner, choice)));
                    continue;
                }
                EntryTarget::Path(typed) if Rests::is_rest(entry.title.as_ref(), typed) => {
                    choice.rests.take(typed)
                }
                EntryTarget::Path(typed) | EntryTarget::Pattern { glob: typed, .. } => {
                    vec![match choice.by_name.get(name_in(entry, typed)).cloned() {
                        Some(node) => Node { title: entry.title.clone().or(node.title), ..node },
                        None => Node::link(entry, choice.folder, typed),
                    }]
                }
            };
            nodes.extend(picked.into_iter().filter_map(|node| self.node(node, choice.collapses)));
        }
        nodes
    }

    /// Follows a section's own file. `None` if that hides it, or leaves it empty.
    fn node(&mut self, node: Node, collapses: bool) -> Option<Node> {
        let Kind::Section { folder, children } = node.kind else { return Some(node) };
        let (folder, default) = (folder.as_deref(), FolderSettings::default());
        let file = self.file(folder).unwrap_or(&default);
        if file.hide {
            return None;
        }
        let collapses = file.options.flatten.unwrap_or(collapses);
        let mut children = self.list(children, folder, collapses);
        match children.len() {
            0 if folder.is_some() => None,
            1 if folder.is_some() && file.collapse.unwrap_or(collapses) => children.pop(),
            _ => Some(Node::section(file.title.clone().or(node.title), folder, children)),
        }
    }

    /// The title by which a node is sorted.
    fn title(&self, node: &Node) -> String {
        let title = match &node.kind {
            Kind::Section { folder, .. } => {
                self.file(folder.as_deref()).and_then(|file| file.title.clone())
            }
            Kind::Page(index) if node.title.is_none() => {
                Some(title::of_page(&self.draft.pages[*index]))
            }
            _ => None,
        };
        title.or_else(|| node.title.clone()).unwrap_or_default()
    }
}

/// The name of the page or folder that an entry picks. With a title, `folder/` is a link.
fn name_in<'e>(entry: &Entry, typed: &'e str) -> &'e str {
    if entry.title.is_none() { typed.trim_end_matches('/') } else { typed }
}
