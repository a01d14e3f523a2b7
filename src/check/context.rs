//! Which cluster a block of a page is about.
//!
//! Nearest first: a `cluster` comment; a fence title, tab label or heading that names one; the
//! front matter; the nearest spec up the folders; a name in the path; the site's setting.

mod names;
mod place;

use std::sync::{Arc, OnceLock};

use base::diagnostic::{Diagnostic, Example, Rule, Severity};
use base::source::Span;
use base::{paths, suggest};
use jobs::Model;
use names::Names;
pub use place::{Place, label_of};
use serde_json::Value;
use spec::Spec;

use crate::markdown::DirectiveKind;
use crate::site::{Page, Setup};

pub static RULES: &[&Rule] = &[&UNKNOWN_CLUSTER_ID];

static UNKNOWN_CLUSTER_ID: Rule = Rule {
    name: "unknown-cluster-id",
    severity: Severity::Error,
    properties: &[],
    summary: "A comment, front matter or setting names a cluster that has no spec.",
    explanation: "Nothing that it covers is checked against a cluster. Use the id of a spec: its \
        `id`, else the name of its folder.\n\nIn front matter, a name that is like no id is only a \
        note, and on a site without specs it is not reported: the key may be the site's own.",
    failing: Example::site(&[
        ("content/birch/cluster.toml", "format = 1\nname = \"Birch\"\n"),
        ("content/index.md", "<!-- clusterdoc: cluster brich -->\n```\nsrun -n 2 a.out\n```\n"),
    ]),
    passing: Example::site(&[
        ("content/birch/cluster.toml", "format = 1\nname = \"Birch\"\n"),
        ("content/index.md", "<!-- clusterdoc: cluster birch -->\n```\nsrun -n 2 a.out\n```\n"),
    ]),
};

/// The clusters of a site. Built once, and shared by the checks of all pages.
pub struct Clusters {
    setup: Arc<Setup>,
    /// Counts the specs first, then those that could not be read.
    names: Names,
    models: Vec<OnceLock<Model>>,
    no_model: Model,
}

#[derive(Clone, Copy)]
pub struct Cluster<'a> {
    pub spec: &'a Spec,
    model: &'a OnceLock<Model>,
}

impl<'a> Cluster<'a> {
    pub fn model(self) -> &'a Model {
        self.model.get_or_init(|| Model::new(self.spec))
    }
}

/// What a block is to be compared with. The lists are never empty.
pub enum About<'a> {
    /// The page says so. If a label names several, the block has to fit one of them.
    Named(Vec<Cluster<'a>>),
    /// Any of these will do. If none does, that is only a note: it may be about another system.
    Any(Vec<Cluster<'a>>),
    /// There is no spec, or the one that is meant cannot be read.
    Unknown,
}

impl Clusters {
    pub fn new(setup: &Arc<Setup>) -> Self {
        let mut names = Names::default();
        for (index, spec) in setup.specs.iter().enumerate() {
            let cluster = &spec.cluster;
            let systems = cluster.systems.values().filter_map(|system| system.name.as_ref());
            for name in [&spec.id, &cluster.name].into_iter().chain(&cluster.aliases).chain(systems)
            {
                names.add(name, index);
            }
        }
        for (index, folder) in setup.unreadable.iter().enumerate() {
            names.add(last_part(folder), setup.specs.len() + index);
        }
        let models = setup.specs.iter().map(|_| OnceLock::new()).collect();
        Self { setup: Arc::clone(setup), names, models, no_model: Model::default() }
    }

    pub fn specs(&self) -> &[Spec] {
        &self.setup.specs
    }

    /// The model for the checks that need no spec.
    pub fn no_model(&self) -> &Model {
        &self.no_model
    }

    /// Reports a `cluster` setting that names no spec.
    pub fn check_setting(&self) -> Option<Diagnostic> {
        self.unknown(self.setup.config.cluster.as_deref()?, self.setup.places.get("cluster"))
    }

    /// Reports the ids in a page's comments and front matter that name no spec.
    pub fn check_ids(&self, page: &Page) -> Vec<Diagnostic> {
        let document = &page.document;
        let comments = document.directives.iter().filter_map(|directive| match &directive.kind {
            DirectiveKind::Cluster(id) => self.unknown(id.text(), id.clone()),
            _ => None,
        });
        let ids = front_matter_ids(page).into_iter().filter(|_| !self.specs().is_empty());
        let front_matter = ids.filter_map(|id| {
            let fault = self.unknown(id, document.front_matter_places.get("cluster"))?;
            let is_slip = suggest::closest(id, self.ids()).is_some();
            Some(if is_slip { fault } else { fault.severity(Severity::Note) })
        });
        front_matter.chain(comments).collect()
    }

    fn ids(&self) -> impl Iterator<Item = &str> {
        self.specs().iter().map(|spec| spec.id.as_str())
    }

    fn unknown(&self, id: &str, span: Span) -> Option<Diagnostic> {
        // A spec that cannot be read may have any id.
        (self.with_id(id).is_none() && self.setup.unreadable.is_empty()).then(|| {
            Diagnostic::new(&UNKNOWN_CLUSTER_ID, span, format!("no cluster has the id `{id}`"))
                .help(suggest::help(id, self.ids()))
        })
    }

    fn with_id(&self, id: &str) -> Option<usize> {
        self.ids().position(|known| known == id)
    }

    /// The clusters that a whole page is about. An index past the specs is a cluster without one.
    fn of_page(&self, page: &Page) -> Vec<usize> {
        let by_id = |id: &str| self.with_id(id).unwrap_or(usize::MAX);
        let ids = front_matter_ids(page);
        if !ids.is_empty() {
            return ids.into_iter().map(by_id).collect();
        }
        let folders = self.specs().iter().map(|spec| &spec.folder).chain(&self.setup.unreadable);
        let mut folder = page.path.as_str();
        while !folder.is_empty() {
            folder = paths::parent(folder);
            if let Some(index) = folders.clone().position(|known| known == folder) {
                return vec![index];
            }
        }
        let mut in_path = page.path.rsplit('/').map(|part| self.names.found_in(part));
        let named = in_path.find(|found| !found.is_empty());
        named.unwrap_or_else(|| {
            self.setup.config.cluster.as_deref().map(by_id).into_iter().collect()
        })
    }

    fn about(&self, named: &[usize]) -> About<'_> {
        let cluster = |index: usize| {
            Some(Cluster { spec: self.specs().get(index)?, model: self.models.get(index)? })
        };
        let found = if !named.is_empty() {
            named.iter().map(|&index| cluster(index)).collect::<Option<_>>().map(About::Named)
        } else if self.setup.unreadable.is_empty() && !self.specs().is_empty() {
            Some(About::Any((0..self.specs().len()).filter_map(cluster).collect()))
        } else {
            None
        };
        found.unwrap_or(About::Unknown)
    }
}

fn last_part(folder: &str) -> &str {
    folder.rsplit('/').next().unwrap_or(folder)
}

/// The value of `cluster:`, which is one id or a list.
fn front_matter_ids(page: &Page) -> Vec<&str> {
    match page.document.front_matter.get("cluster") {
        Some(Value::Array(ids)) => ids.iter().filter_map(Value::as_str).collect(),
        id => id.and_then(Value::as_str).into_iter().collect(),
    }
}
