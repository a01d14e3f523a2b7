//! The navigation while it is being arranged, and what every way of arranging it shares.

use std::sync::Arc;

use base::diagnostic::{Diagnostic, Example, LIMIT_EXCEEDED, Rule};
use base::source::Span;
use base::{paths, suggest, url};

use super::folders::{Folders, Member, below};
use crate::config::SectionPage;
use crate::site::blog::Blogs;
use crate::site::nav_files::{Entry, EntryTarget};
use crate::site::page::title_from_name;
use crate::site::{Outputs, Page, SharedInputs, Target};

pub static BROKEN_NAV_ENTRY: Rule = Rule {
    summary: "An entry of the navigation names a page that does not exist.",
    explanation: "The entry is left out. Paths in `nav` start in the content folder, and those in \
                  a file such as `.nav.yml` in its own. They may name a page, a folder, a static \
                  file or a whole address.",
    failing: Example::site(&[
        ("site.toml", "title = \"Docs\"\nnav = [\"job.md\"]\n"),
        ("content/jobs.md", "# Jobs\n"),
    ]),
    passing: Example::site(&[
        ("site.toml", "title = \"Docs\"\nnav = [\"jobs.md\"]\n"),
        ("content/jobs.md", "# Jobs\n"),
    ]),
    ..Rule::warning("broken-nav-entry")
};

/// Suggestions cost a pass over every page, so only the first faults get one.
const MAX_SUGGESTIONS: usize = 50;
/// How many entries may be looked at, besides [`ENTRIES_PER_PAGE`]. Folders that name each other
/// more than once multiply them.
const MAX_ENTRIES: usize = 100_000;
const ENTRIES_PER_PAGE: usize = 20;

/// An entry of the navigation. A section still has its own page among its children.
#[derive(Clone)]
pub struct Node {
    /// A section always has one. A page without one keeps its own.
    pub title: Option<String>,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    Page(usize),
    /// Anything else that was typed in a file of `folder`. It may turn out to lead nowhere.
    Link {
        folder: String,
        typed: String,
        at: Span,
    },
    /// `folder` is the one that it stands for, if any.
    Section {
        folder: Option<String>,
        children: Vec<Node>,
    },
}

impl Node {
    pub fn page(title: Option<String>, index: usize) -> Self {
        Self { title, kind: Kind::Page(index) }
    }

    /// For an entry of `folder`, whose target is `typed`.
    pub fn link(entry: &Entry, folder: &str, typed: &str) -> Self {
        let (folder, typed, at) = (folder.to_owned(), typed.to_owned(), entry.at.clone());
        Self { title: entry.title.clone(), kind: Kind::Link { folder, typed, at } }
    }

    pub fn section(title: Option<String>, folder: Option<&str>, children: Vec<Self>) -> Self {
        let title = title.or_else(|| folder.map(title_from_name));
        Self { title, kind: Kind::Section { folder: folder.map(str::to_owned), children } }
    }

    pub fn is_section(&self) -> bool {
        matches!(self.kind, Kind::Section { .. })
    }
}

pub struct Draft<'a> {
    pub inputs: &'a SharedInputs,
    pub pages: &'a [Arc<Page>],
    pub outputs: &'a Outputs,
    pub blogs: &'a Blogs,
    pub folders: &'a Folders<'a>,
    pub faults: &'a mut Vec<Diagnostic>,
    /// How many entries have been looked at.
    spent: usize,
    /// How many entries have named nothing.
    unmatched: usize,
}

impl<'a> Draft<'a> {
    pub fn new(
        inputs: &'a SharedInputs,
        pages: &'a [Arc<Page>],
        outputs: &'a Outputs,
        blogs: &'a Blogs,
        folders: &'a Folders<'a>,
        faults: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self { inputs, pages, outputs, blogs, folders, faults, spent: 0, unmatched: 0 }
    }

    /// Reports a path or a pattern in a file of `folder` that names nothing, unless that is withheld
    /// or would be made by a spec that cannot be read.
    pub fn report_unmatched(&mut self, folder: &str, typed: &str, at: &Span) {
        let path = paths::from_top(&paths::join(folder, &url::decode(url::split_suffix(typed).0)));
        let is_awaited = self.inputs.unreadable.iter().any(|spec| spec.may_fill(&path));
        if self.outputs.withholds(&path) || is_awaited {
            return;
        }
        self.unmatched += 1;
        let paths = self.pages.iter().map(|page| page.path.as_str());
        let is_pattern = typed.contains('*');
        let suggests = self.unmatched <= MAX_SUGGESTIONS && !is_pattern;
        let meant = suggests.then(|| suggest::closest_path(&path, paths)).flatten();
        let meant = meant.map(|path| below(folder, path).unwrap_or(path));
        let help = suggest::meant_or(meant, "correct the path, or remove the entry");
        let problem = if is_pattern { "matches no page" } else { "is not a page" };
        let message = format!("the navigation names `{typed}`, which {problem} of the site");
        self.faults.push(Diagnostic::new(&BROKEN_NAV_ENTRY, at.clone(), message).help(help));
    }

    /// Counts some entries, and returns whether the navigation may still grow.
    pub fn affords(&mut self, entries: usize) -> bool {
        let limit = MAX_ENTRIES + ENTRIES_PER_PAGE * self.pages.len();
        let before = self.spent;
        self.spent += entries;
        if before <= limit && self.spent > limit {
            let message = format!("the navigation has more than {limit} entries");
            let fault = Diagnostic::new(&LIMIT_EXCEEDED, self.inputs.places.get("nav"), message);
            self.faults.push(fault.help("look for folders that are named more than once"));
        }
        self.spent <= limit
    }

    /// A pattern, unless it is faulty, which is reported.
    pub fn valid<T>(&mut self, pattern: Result<T, Box<Diagnostic>>) -> Option<T> {
        pattern.map_err(|fault| self.faults.push(*fault)).ok()
    }

    /// The page or folder that a node stands for.
    pub fn member<'b>(&self, node: &'b Node) -> Option<Member<'b>>
    where
        'a: 'b,
    {
        match &node.kind {
            Kind::Page(index) => {
                Some(Member { path: &self.pages[*index].path, page: Some(*index) })
            }
            Kind::Section { folder, .. } => Some(Member { path: folder.as_deref()?, page: None }),
            Kind::Link { .. } => None,
        }
    }

    /// Whether a page was made from a spec. Its folder then has the cluster's name as its title.
    pub fn is_of_spec(&self, index: usize) -> bool {
        self.pages[index].generated && !self.blogs.has_page(index)
    }

    /// The entries of the `nav` setting, as they are.
    pub fn written(&mut self, entries: &[Entry]) -> Vec<Node> {
        let node = |entry: &Entry| match &entry.target {
            EntryTarget::Section(inner) => {
                Node::section(entry.title.clone(), None, self.written(inner))
            }
            EntryTarget::Path(typed) | EntryTarget::Pattern { glob: typed, .. } => {
                self.named(entry, typed)
            }
        };
        entries.iter().map(node).collect()
    }

    /// What a path in the `nav` setting names: a page by its file, a folder, or a page by its address.
    pub fn named(&mut self, entry: &Entry, typed: &str) -> Node {
        let (title, whole) = (entry.title.clone(), paths::from_top(typed));
        if url::is_external(typed) {
            return Node::link(entry, "", typed);
        }
        if let Some(index) = self.outputs.page_at(&whole) {
            return Node::page(title, index);
        }
        let path = url::decode(&whole);
        // In MkDocs, `jobs/` is a link to the page at that address.
        let is_address = typed.ends_with('/') && self.inputs.config.navigation.names_pages;
        if is_address && title.is_some() && self.outputs.at_url(&path).is_some() {
            return Node::link(entry, "", typed);
        }
        if let Some(folder) = self.folders.folder(&path).filter(|folder| !folder.is_empty()) {
            let section = self.folder(folder);
            return Node { title: title.or(section.title), ..section };
        }
        match self.outputs.at_url(&path) {
            Some(Target::Page(index)) => Node::page(title, index),
            _ => Node::link(entry, "", typed),
        }
    }

    /// What a folder holds: its index page, its other pages, then its folders, with any `weight` in
    /// the front matter coming first.
    pub fn contents(&mut self, folder: &str) -> Vec<Node> {
        let (folders, pages) = (self.folders, self.pages);
        let has_weights = self.inputs.config.navigation.weights;
        let weight = |member: &Member<'_>| {
            let page = member.page.or_else(|| folders.index_of(member.path)).map(|it| &pages[it]);
            let given =
                page.filter(|_| has_weights).and_then(|it| it.document.front_matter.get("weight"));
            match (member.page, given.and_then(|weight| weight.as_f64())) {
                _ if member.is_index() => f64::NEG_INFINITY,
                (Some(index), _) if pages[index].generated => f64::INFINITY,
                (_, given) => given.unwrap_or(f64::MAX),
            }
        };
        let mut members = folders.members(folder).to_vec();
        if !self.affords(members.len()) {
            return Vec::new();
        }
        members.sort_by(|a, b| weight(a).total_cmp(&weight(b)));
        let node = |member: Member<'_>| match member.page {
            Some(index) => Node::page(None, index),
            None => self.folder(member.path),
        };
        members.into_iter().map(node).collect()
    }

    fn folder(&mut self, folder: &str) -> Node {
        let config = &self.inputs.config;
        let has_index_title =
            config.navigation.index_titles && config.section_page != SectionPage::None;
        let index = self.folders.index_of(folder);
        let index = index.filter(|&index| has_index_title || self.is_of_spec(index));
        let title = index.map(|index| self.pages[index].title.clone());
        Node::section(title, Some(folder), self.contents(folder))
    }
}
