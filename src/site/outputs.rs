//! What lies at each path of the built site. No two things may claim one path.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Example, Property, Rule, Severity};
use base::source::Span;
use base::{paths, url};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Listing, Page, SharedInputs};
use crate::markdown::Dialect;
use crate::world::Key;

pub static DUPLICATE_OUTPUT: Rule = Rule {
    summary: "Two sources would be published at the same address.",
    explanation: "`gpu.md` and `gpu/index.md` are both published at `gpu/`, so the first would be \
                  lost. In a site that comes from MkDocs that is a warning, and no fault if they \
                  have the same text. Static files, redirects and the files that clusterdoc \
                  generates count too. Two cases are only notes: `index.md` is preferred to a \
                  `README.md` beside it, and a site's own `404.html` or `sitemap.xml` to the \
                  generated one.",
    failing: Example::site(&[("content/gpu.md", "# GPUs\n"), ("content/gpu/index.md", "# GPUs\n")]),
    passing: Example::site(&[("content/gpu.md", "# GPUs\n"), ("content/gpu/mig.md", "# MIG\n")]),
    ..Rule::error("duplicate-output")
};

pub static EMPTY_SITE: Rule = Rule {
    properties: &[Property::StopsBuild],
    summary: "The content folder has neither a page nor a spec to publish.",
    explanation: "Most often a checkout, a mount or a generator has failed. Building would delete \
                  the published site, so `build` stops, whatever the levels, the baseline or \
                  `--allow-errors` say.",
    failing: Example::site(&[("content/logo.svg", "<svg/>\n")]),
    passing: Example::site(&[("content/index.md", "# Home\n")]),
    ..Rule::error("empty-site")
};

/// The generated files that a site may replace with its own, besides the theme's assets.
const REPLACEABLE: [&str; 2] = ["404.html", "sitemap.xml"];
/// The folder of the search index, whose file names depend on the text.
const SEARCH_FOLDER: &str = "search/";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// An index into the site's pages.
    Page(usize),
    /// An index into the listing's static files.
    File(usize),
    /// An index into the site's redirects.
    Redirect(usize),
    Generated,
}

#[derive(Default)]
pub struct Outputs {
    targets: FxHashMap<String, Target>,
    /// By path in the content folder. A page that lost its address leads to the one that has it.
    pages: FxHashMap<String, usize>,
    /// The paths of the pages that are there, but are kept from readers.
    withheld: FxHashSet<String>,
    /// For each page that a redirect takes the place of, the index of that redirect.
    replaced: FxHashMap<usize, usize>,
}

impl Hash for Outputs {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Key::of_unordered(&self.targets).hash(state);
        Key::of_unordered(&self.pages).hash(state);
        Key::of_unordered(&self.withheld).hash(state);
        Key::of_unordered(&self.replaced).hash(state);
    }
}

impl Outputs {
    /// Gives each source its path, and returns the pages that got one.
    pub(super) fn new(
        candidates: Vec<Arc<Page>>,
        listing: &Listing,
        generated: &[String],
        inputs: &SharedInputs,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> (Self, Vec<Arc<Page>>) {
        let mut outputs = Self::default();
        let pages = outputs.add_pages(candidates, inputs.config.markdown.dialect, diagnostics);
        let unpublished = listing.pages.iter().filter(|file| outputs.page_at(&file.path).is_none());
        outputs.withheld = unpublished.map(|file| file.path.clone()).collect();
        let place = |target: Target| match target {
            Target::Page(index) => Some(pages[index].source.span(0..0)),
            Target::File(index) => Some(Span::file(&listing.files[index].shown)),
            Target::Redirect(_) | Target::Generated => None,
        };
        for (index, file) in listing.files.iter().enumerate() {
            // As in MkDocs, a file of the content folder replaces one of the theme's.
            if let Some(page @ Target::Page(_)) = outputs.claim(&file.path, Target::File(index)) {
                diagnostics.push(collision(Span::file(&file.shown), &file.path, place(page)));
            }
        }
        for path in generated {
            let Some(own) = outputs.claim(path, Target::Generated).and_then(place) else {
                continue;
            };
            // A site that MkDocs builds must keep its addresses. Its search box works all the same.
            if REPLACEABLE.contains(&path.as_str())
                || (inputs.is_mkdocs() && path.starts_with(SEARCH_FOLDER))
            {
                let message =
                    format!("`{}` is published in place of the generated `{path}`", own.path());
                let note =
                    Diagnostic::new(&DUPLICATE_OUTPUT, own, message).severity(Severity::Note);
                diagnostics.push(note.help("remove it to get the generated one"));
            } else if !path.starts_with("assets/") {
                diagnostics.push(collision(own, path, None));
            }
        }
        let in_the_index =
            listing.files.iter().filter(|file| Self::may_be_search_index(&file.path));
        diagnostics
            .extend(in_the_index.map(|file| collision(Span::file(&file.shown), &file.path, None)));
        for (path, &target) in &outputs.targets {
            let folders = paths::folders_above(path).rev();
            let mut blocked = folders.filter_map(|folder| Some((folder, outputs.at(folder)?)));
            if let Some((folder, file)) = blocked.next() {
                let places = [place(file), place(target)].into_iter().flatten();
                diagnostics.extend(places.take(1).map(|at| {
                    let message =
                        format!("`{folder}` would be both a file and the folder of `{path}`");
                    Diagnostic::new(&DUPLICATE_OUTPUT, at, message).help("rename one of them")
                }));
            }
        }
        (outputs, pages)
    }

    fn add_pages(
        &mut self,
        candidates: Vec<Arc<Page>>,
        dialect: Dialect,
        faults: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<Page>> {
        let mut pages: Vec<Arc<Page>> = Vec::with_capacity(candidates.len());
        self.targets.reserve(candidates.len());
        self.pages.reserve(candidates.len());
        for page in candidates {
            let path = page.url.output_path();
            let Some(Target::Page(index)) = self.claim(&path, Target::Page(pages.len())) else {
                self.pages.insert(page.path.clone(), pages.len());
                pages.push(page);
                continue;
            };
            self.pages.insert(page.path.clone(), index);
            let is_readme =
                |page: &Page| url::is_index(&page.path) && page.path.contains("README.");
            let beside = paths::parent(&page.path) == paths::parent(&pages[index].path);
            if beside && is_readme(&pages[index]) != is_readme(&page) {
                let winner = &mut pages[index];
                let readme = if is_readme(&page) { page } else { std::mem::replace(winner, page) };
                let (lost, won) = (&readme.path, &winner.path);
                let message = format!("`{lost}` is left out, because `{won}` has its address");
                let note = Diagnostic::new(&DUPLICATE_OUTPUT, readme.source.span(0..0), message);
                let help = "rename it to publish it, or list it in `exclude`";
                faults.push(note.severity(Severity::Note).help(help));
            } else if page.post.is_some() && pages[index].post.is_some() {
                let (at, other) = (page.source.span(0..0), pages[index].source.span(0..0));
                let fault = collision(at, &path, Some(other)).help("give one of them a `slug`");
                // MkDocs builds this, and the last one written stays.
                if dialect == Dialect::Mkdocs {
                    faults.push(fault.severity(Severity::Warning));
                    pages[index] = page;
                } else {
                    faults.push(fault);
                }
            } else {
                let (at, other) = (page.source.span(0..0), pages[index].source.span(0..0));
                let fault = collision(at, &path, Some(other));
                // MkDocs builds this. Nothing is lost if one is a link to the other, or a copy.
                if dialect != Dialect::Mkdocs || beside {
                    faults.push(fault);
                } else if page.source.text != pages[index].source.text {
                    faults.push(fault.severity(Severity::Warning));
                }
                if url::is_index(&page.path) && !url::is_index(&pages[index].path) {
                    pages[index] = page;
                }
            }
        }
        if pages.is_sorted_by_key(|page| &page.path) { pages } else { self.sorted(&pages) }
    }

    /// Puts the pages back in the order of their paths, after one has taken the place of another.
    fn sorted(&mut self, pages: &[Arc<Page>]) -> Vec<Arc<Page>> {
        let mut sorted = pages.to_vec();
        sorted.sort_by(|a, b| a.path.cmp(&b.path));
        for index in self.pages.values_mut() {
            *index = sorted.partition_point(|page| page.path < pages[*index].path);
        }
        let targets = sorted.iter().enumerate();
        self.targets
            .extend(targets.map(|(index, page)| (page.url.output_path(), Target::Page(index))));
        sorted
    }

    /// Gives `path` to `target`, or returns what has it already.
    pub(super) fn claim(&mut self, path: &str, target: Target) -> Option<Target> {
        let owner = *self.targets.entry(path.to_owned()).or_insert(target);
        (owner != target).then_some(owner)
    }

    /// Writes a redirect in place of a page, unless another is there already. Links to it still hold.
    pub(super) fn replace_page(&mut self, page: usize, redirect: usize) -> bool {
        *self.replaced.entry(page).or_insert(redirect) == redirect
    }

    /// The redirect that is written in place of a page, if any.
    pub fn replacement(&self, page: usize) -> Option<usize> {
        self.replaced.get(&page).copied()
    }

    /// What is written to an output path.
    pub fn at(&self, path: &str) -> Option<Target> {
        self.targets.get(path).copied()
    }

    /// What a server answers for a path from the top of the site. A folder may lack its slash.
    pub fn at_url(&self, path: &str) -> Option<Target> {
        let folder = path.trim_end_matches('/');
        let index = || {
            if folder.is_empty() { "index.html".to_owned() } else { format!("{folder}/index.html") }
        };
        self.at(path).or_else(|| self.at(&index()))
    }

    /// The page at a path in the content folder.
    pub fn page_at(&self, path: &str) -> Option<usize> {
        self.pages.get(path).copied()
    }

    /// The indexes of those of the site's `pages` whose paths start with `folder`.
    pub(super) fn pages_in(&self, folder: &str, pages: &[Arc<Page>]) -> Range<usize> {
        let start = pages.partition_point(|page| page.path.as_str() < folder);
        start..start + pages[start..].partition_point(|page| page.path.starts_with(folder))
    }

    /// Whether the page at a path in the content folder is a draft, or has a password.
    pub fn withholds(&self, path: &str) -> bool {
        self.withheld.contains(path)
    }

    /// Every output path, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Target)> {
        self.targets.iter().map(|(path, &target)| (path.as_str(), target))
    }

    /// Whether a file of the search index could have this path.
    pub fn may_be_search_index(path: &str) -> bool {
        path.starts_with(SEARCH_FOLDER) && (path.ends_with(".txt") || path.ends_with(".json"))
    }
}

/// The finding for the source `at`, whose output path is taken by `other` or a generated file.
pub fn collision(at: Span, path: &str, other: Option<Span>) -> Diagnostic {
    let first =
        other.as_ref().map_or("a generated file".to_owned(), |at| format!("`{}`", at.path()));
    let message = format!("`{}` and {first} would both be published as `{path}`", at.path());
    let fault =
        Diagnostic::new(&DUPLICATE_OUTPUT, at, message).help("rename or remove one of them");
    match other {
        Some(other) => fault.related(other, "the other source"),
        None => fault,
    }
}
