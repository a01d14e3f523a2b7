//! One page: its text and its tree.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Severity};
use base::paths;
use base::source::{Source, Span};
use base::url::{self, Url};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};
use spec::Spec;

use super::jinja::{PageFacts, PageJinja};
use super::post::Post;
use super::{PageClusters, PageText, SharedInputs, included, mermaid};
use crate::markdown::{
    self, Anchor, AnchorKind, BlockKind, Document, Environment, Options, Printed,
};
use crate::world::{ReadError, World};

/// Prints `{{ … }}` for a page of the given cluster. `None` if it needs a file that cannot be read.
pub type Values<'a> = dyn Fn(&Span, Option<&Spec>) -> Result<Option<String>, Box<Diagnostic>> + 'a;

/// Stands where a value depends on a spec or a data file that could not be read.
pub(super) const UNKNOWN_VALUE: &str = "–";

pub struct Page {
    /// Its path in the content folder.
    pub path: String,
    pub url: Url,
    /// That of its front matter, else of its opening heading, else its file's name.
    pub title: String,
    /// Whether the page gives its title itself.
    pub has_title: bool,
    pub source: Arc<Source>,
    pub document: Document,
    pub clusters: PageClusters,
    /// Whether it was made from a spec or for a blog, and has no file.
    pub generated: bool,
    /// Its listings of tags.
    pub listings: Vec<Span>,
    pub post: Option<Post>,
    /// Whether it needs Mermaid.
    pub has_diagram: bool,
    /// The places of the values that depend on a spec or a data file that could not be read.
    pub unknown_values: Vec<Span>,
}

impl Page {
    pub fn parse(
        world: &World,
        path: &str,
        text: PageText,
        inputs: &SharedInputs,
        values: &Values<'_>,
    ) -> Self {
        let PageText { source, generated, is_unsearchable, withheld_tags, jinja } = text;
        let jinja = inputs.jinja.as_ref().zip(jinja.as_ref()).map(|(site, keys)| {
            let (config, base, fallback_title) =
                (&inputs.config, &inputs.base, title_from_path(path));
            let facts = PageFacts { path, source: &source, keys, fallback_title, config, base };
            PageJinja { site, world, facts }
        });
        let (clusters, snippets, unknown_values) = Default::default();
        let environment = PageEnvironment {
            world,
            path,
            inputs,
            values,
            jinja,
            clusters,
            snippets,
            unknown_values,
        };
        let options = Self::options(path, generated, inputs);
        let mut document = markdown::parse(&source, &options, &environment);
        inputs.meta_files.pass_down(path, &mut document);
        environment.jinja.iter().for_each(|jinja| jinja.print_title(&mut document));
        if is_unsearchable {
            document.front_matter.insert("search".to_owned(), json!({ "exclude": true }));
        }
        match document.front_matter.get_mut("tags") {
            Some(Value::Array(tags)) => tags.retain(|tag| !withheld_tags.contains(tag)),
            Some(tag) if withheld_tags.contains(tag) => *tag = json!([]),
            _ => {}
        }
        let own_title = match document.front_matter.get("title") {
            Some(Value::String(title)) => Some(title.clone()),
            Some(title @ (Value::Number(_) | Value::Bool(_))) => Some(title.to_string()),
            _ => document.title(),
        };
        let own_title = own_title.filter(|title| !title.trim().is_empty());
        let file_title = || title_from_path(path);
        let post = (!generated)
            .then(|| Post::read(&inputs.config, path, file_title, &source, &mut document));
        let post = post.flatten();
        let own_url = || Url::of_page(path, inputs.config.urls.directories);
        let (mut listings, mut has_diagram) = (Vec::new(), false);
        document.walk(|block| {
            has_diagram |= mermaid::is_diagram(block);
            if matches!(block.kind, BlockKind::Listing) {
                listings.push(block.span.clone());
            }
        });
        let clusters = environment.clusters.into_inner();
        let unknown_values = environment.unknown_values.into_inner();
        Self {
            clusters: clusters
                .unwrap_or_else(|| PageClusters::of(inputs, path, &document.front_matter)),
            path: path.to_owned(),
            url: post.as_ref().map_or_else(own_url, |post| post.url.clone()),
            has_title: own_title.is_some(),
            title: own_title.unwrap_or_else(|| title_from_path(path)),
            source,
            document,
            generated,
            listings,
            post,
            has_diagram,
            unknown_values,
        }
    }

    /// The syntax of the page at `path`. A generated one is in ours, whatever the site has on.
    pub fn options<'a>(path: &str, generated: bool, inputs: &'a SharedInputs) -> Cow<'a, Options> {
        let mut options =
            if generated { Cow::default() } else { Cow::Borrowed(&inputs.config.markdown) };
        if let Some(at) = options.snippets.paths.iter().position(|path| path == "$page_dir") {
            options.to_mut().snippets.paths[at] =
                paths::join(&inputs.config.content_folder(), paths::parent(path));
        }
        options
    }

    /// Every id that the page's own text makes. Components and listings of tags may add more.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.document.anchors.iter().map(|anchor| anchor.id.as_str())
    }

    /// Whether the page shows signs that some program fills it in: a template of its own, nothing
    /// but a title, Jinja, or a comment that says so.
    pub fn awaits_content(&self) -> bool {
        let text = &self.source.text;
        let mut comments = text.split("<!--").skip(1).filter_map(|rest| rest.split("-->").next());
        let is_template = |line: &str| ["{%", "{{ ", "::: "].iter().any(|it| line.starts_with(it));
        self.document.front_matter.contains_key("template")
            || self.document.blocks.len() <= 1
            || text.lines().any(is_template)
            || comments.any(|comment| comment.to_lowercase().contains("generated"))
    }

    /// The ids that a site-wide reference may name.
    pub fn shared_anchors(&self) -> impl Iterator<Item = &Anchor> {
        self.document.anchors.iter().filter(|anchor| anchor.kind != AnchorKind::Other)
    }

    /// Whether the navigation, the tags and other pages could not tell the two apart.
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        (&self.url, &self.title, self.has_title) == (&other.url, &other.title, other.has_title)
            && self.has_diagram == other.has_diagram
            && self.document.front_matter == other.document.front_matter
            && self.listings.iter().map(Span::text).eq(other.listings.iter().map(Span::text))
            && (self.shared_anchors().map(|anchor| (&anchor.id, &anchor.kind)))
                .eq(other.shared_anchors().map(|anchor| (&anchor.id, &anchor.kind)))
    }
}

fn title_from_path(path: &str) -> String {
    let named = if url::is_index(path) {
        paths::parent(path)
    } else {
        url::page_stem(path).unwrap_or(path)
    };
    if named.is_empty() { "Home".to_owned() } else { title_from_name(named) }
}

/// The title that MkDocs makes of the last name in a path.
pub(super) fn title_from_name(path: &str) -> String {
    let title = paths::file_name(path).replace(['-', '_'], " ");
    if title == title.to_lowercase() { base::text::capitalised(&title) } else { title }
}

/// What the parser may ask of the site.
struct PageEnvironment<'a> {
    world: &'a World,
    path: &'a str,
    inputs: &'a SharedInputs,
    values: &'a Values<'a>,
    jinja: Option<PageJinja<'a>>,
    /// Resolved when the front matter is first at hand.
    clusters: OnceCell<PageClusters>,
    /// A snippet that is included many times is read once.
    snippets: RefCell<FxHashMap<String, Arc<Source>>>,
    unknown_values: RefCell<Vec<Span>>,
}

impl PageEnvironment<'_> {
    /// What readers may get of a file that the page includes.
    fn for_readers(&self, path: &str, source: Arc<Source>) -> Result<Arc<Source>, ReadError> {
        let SharedInputs { config, spec_copies, .. } = self.inputs;
        included::for_readers(self.world, &config.withhold, spec_copies, path, source)
    }
}

impl Environment for PageEnvironment<'_> {
    fn read(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        let mut snippets = self.snippets.borrow_mut();
        if let Some(source) = snippets.get(path) {
            return Ok(Arc::clone(source));
        }
        let source = self.for_readers(path, self.world.read(path)?)?;
        snippets.insert(path.to_owned(), Arc::clone(&source));
        Ok(source)
    }

    fn read_in(&self, path: &str, encoding: &str) -> Result<Arc<Source>, ReadError> {
        match self.read(path) {
            Err(ReadError::Encoding(_)) => {
                self.for_readers(path, self.world.read_in(path, encoding)?)
            }
            other => other,
        }
    }

    fn files_below(&self, folder: &str, depth: usize) -> Result<Vec<String>, ReadError> {
        self.world.files_below(folder, depth)
    }

    fn has_jinja(&self, text: &str) -> bool {
        self.jinja.as_ref().is_some_and(|jinja| jinja.has_tags(text))
    }

    fn jinja_reads_tables(&self) -> bool {
        self.inputs.jinja.as_ref().is_some_and(|jinja| jinja.settings.variable[0] == "{{")
    }

    fn run_jinja(&self, source: &Arc<Source>) -> Option<Printed> {
        Some(self.jinja.as_ref()?.print(source))
    }

    fn value(
        &self,
        expression: &Span,
        front_matter: &Map<String, Value>,
    ) -> Result<String, Box<Diagnostic>> {
        let inputs = self.inputs;
        let clusters = self.clusters.get_or_init(|| {
            let keys = inputs.meta_files.with_inherited(self.path, front_matter.clone());
            PageClusters::of(inputs, self.path, &keys)
        });
        let printed = (self.values)(expression, clusters.spec(inputs)).map(|printed| {
            printed.unwrap_or_else(|| {
                self.unknown_values.borrow_mut().push(expression.clone());
                UNKNOWN_VALUE.to_owned()
            })
        });
        // MkDocs prints such braces as text, and this site has given us nothing to print.
        let has_specs = !inputs.specs.is_empty() || !inputs.unreadable.is_empty();
        let may_be_text = inputs.is_mkdocs() && !has_specs && inputs.data.is_empty();
        printed.map_err(
            |fault| if may_be_text { fault.severity(Severity::Warning).into() } else { fault },
        )
    }
}
