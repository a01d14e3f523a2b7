//! The specs and job models that a block of a page is compared with.
//!
//! The page's inventory says which clusters a block is about. This module finds their specs, and
//! reports an id that names none.

use std::sync::{Arc, OnceLock};

use base::diagnostic::{Diagnostic, Example, Rule, Severity};
use base::source::Span;
use base::suggest;
use jobs::Model;
use spec::Spec;

use super::site_names::SiteNames;
use crate::markdown::Instruction;
use crate::site::inventory::{Inventory, Surroundings};
use crate::site::{ClusterNames, ClusterRef, SharedInputs};

pub static RULES: &[&Rule] = &[&UNKNOWN_CLUSTER_ID];

static UNKNOWN_CLUSTER_ID: Rule = Rule {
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
    ..Rule::error("unknown-cluster-id")
};

/// The clusters of a site. Built once, and shared by the checks of all pages.
pub struct Clusters {
    inputs: Arc<SharedInputs>,
    /// One for each spec, built when a job first needs it.
    models: Vec<OnceLock<Model>>,
    entry_names: SiteNames,
}

#[derive(Clone, Copy)]
pub struct ModelledCluster<'a> {
    pub spec: &'a Spec,
    model: &'a OnceLock<Model>,
}

impl<'a> ModelledCluster<'a> {
    pub fn model(self) -> &'a Model {
        self.model.get_or_init(|| Model::new(self.spec))
    }
}

/// What a block is to be compared with. The lists are never empty.
pub enum ClusterChoice<'a> {
    /// The page says so. If a label names several, the block has to fit one of them.
    Named(Vec<ModelledCluster<'a>>),
    /// Any of these will do. If none does, that is only a note: it may be about another system.
    Any(Vec<ModelledCluster<'a>>),
    /// There is no spec, or the one that is meant cannot be read.
    Unknown,
}

impl Clusters {
    pub fn new(inputs: &Arc<SharedInputs>) -> Self {
        let models = inputs.specs.iter().map(|_| OnceLock::new()).collect();
        Self {
            inputs: Arc::clone(inputs),
            models,
            entry_names: SiteNames::new(&inputs.specs, &inputs.config.title),
        }
    }

    pub fn specs(&self) -> &[Spec] {
        &self.inputs.specs
    }

    pub fn names(&self) -> &ClusterNames {
        &self.inputs.cluster_names
    }

    pub fn entry_names(&self) -> &SiteNames {
        &self.entry_names
    }

    /// Reports a `cluster` setting that names no spec.
    pub fn check_setting(&self) -> Option<Diagnostic> {
        self.unknown(self.inputs.config.cluster.as_deref()?, self.inputs.places.get("cluster"))
    }

    /// Reports the ids in a page's comments and front matter that name no spec.
    pub fn check_ids(&self, page: &Inventory<'_>) -> Vec<Diagnostic> {
        let comments = page.checker_comments.iter().filter_map(|comment| match &comment.kind {
            Instruction::Cluster(id) => self.unknown(id.text(), id.clone()),
            _ => None,
        });
        // The key `cluster` may be the site's own, and mean something else.
        if self.specs().is_empty() {
            return comments.collect();
        }
        let front_matter = page.front_matter_clusters.iter().filter_map(|(id, at)| {
            let fault = self.unknown(id, at.clone())?;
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
        (self.inputs.spec(id).is_none() && self.inputs.unreadable.is_empty()).then(|| {
            Diagnostic::new(&UNKNOWN_CLUSTER_ID, span, format!("no cluster has the id `{id}`"))
                .help(suggest::help(id, self.ids()))
        })
    }

    pub fn all(&self) -> impl Iterator<Item = ModelledCluster<'_>> {
        self.specs().iter().zip(&self.models).map(|(spec, model)| ModelledCluster { spec, model })
    }

    /// Whether the site's `cluster` setting names this one.
    pub fn is_default(&self, spec: &Spec) -> bool {
        self.inputs.config.cluster.as_ref() == Some(&spec.id)
    }

    /// The clusters whose names stand in a text as whole words, if any do.
    pub fn named_in(&self, text: &str) -> Option<ClusterChoice<'_>> {
        let named = self.inputs.cluster_names.found_in(text);
        (!named.is_empty()).then(|| self.choice_of(&named))
    }

    fn choice_of(&self, named: &[ClusterRef]) -> ClusterChoice<'_> {
        let with_spec = |named: &ClusterRef| match *named {
            ClusterRef::Spec(index) => self.all().nth(index),
            ClusterRef::Unreadable(_) | ClusterRef::Unknown => None,
        };
        let named = named.iter().map(with_spec).collect::<Option<_>>();
        named.map_or(ClusterChoice::Unknown, ClusterChoice::Named)
    }

    /// What a block with these surroundings is compared with.
    pub fn about(&self, surroundings: &Surroundings<'_>) -> ClusterChoice<'_> {
        if !surroundings.clusters.is_empty() {
            self.choice_of(&surroundings.clusters)
        } else if self.inputs.unreadable.is_empty() && !self.specs().is_empty() {
            ClusterChoice::Any(self.all().collect())
        } else {
            ClusterChoice::Unknown
        }
    }
}
