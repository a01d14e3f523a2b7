//! Which cluster a page is about. Printed values, components, search, tables and job examples all
//! take this one answer.
//!
//! The first of these that names any decides: the front matter, the nearest spec up the folders, a
//! name in the page's path, and the site's `cluster` setting. A heading or tab within the page may
//! name another for the blocks below it, which the page's inventory records.

use base::{paths, yaml};
use serde_json::{Map, Value};
use spec::Spec;

use super::SharedInputs;
use super::cluster_names::ClusterRef;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PageClusters {
    /// Empty if nothing names one. An example or table has to fit one of them.
    pub(super) named: Vec<ClusterRef>,
    /// The one that `cluster` means in a value or component.
    own: Option<ClusterRef>,
}

impl PageClusters {
    pub fn of(inputs: &SharedInputs, path: &str, front_matter: &Map<String, Value>) -> Self {
        let by_id = |id: &str| with_id(inputs, id);
        let mut answers = vec![ids_in(front_matter).map(by_id).collect()];
        answers.push(Vec::from_iter(of_nearest_folder(inputs, path)));
        answers.extend(path.rsplit('/').map(|part| inputs.cluster_names.found_in(part)));
        answers.push(Vec::from_iter(inputs.config.cluster.as_deref().map(by_id)));
        let named = answers.iter().find(|answer| !answer.is_empty()).cloned().unwrap_or_default();

        // A value can print only one cluster. Where the first answer leaves a choice, a later one
        // makes it, and on a site with one cluster there is none to make.
        if inputs.specs.len() == 1 && inputs.unreadable.is_empty() {
            answers.push(vec![ClusterRef::Spec(0)]);
        }
        let own = answers.iter().find_map(|answer| match answer[..] {
            [only] if named.is_empty() || named.contains(&only) => Some(only),
            _ => None,
        });
        Self { named, own }
    }

    /// Those that the page as a whole is about. Empty if nothing names one.
    pub fn named(&self) -> &[ClusterRef] {
        &self.named
    }

    /// The spec that `cluster` means in the page's values and components.
    pub fn spec<'a>(&self, inputs: &'a SharedInputs) -> Option<&'a Spec> {
        match self.own? {
            ClusterRef::Spec(index) => inputs.specs.get(index),
            ClusterRef::Unreadable(_) | ClusterRef::Unknown => None,
        }
    }
}

pub(super) fn with_id(inputs: &SharedInputs, id: &str) -> ClusterRef {
    let read = inputs.specs.iter().position(|spec| spec.id == id).map(ClusterRef::Spec);
    let unread = || inputs.unreadable.iter().position(|it| it.names.iter().any(|name| name == id));
    read.or_else(|| unread().map(ClusterRef::Unreadable)).unwrap_or(ClusterRef::Unknown)
}

/// The value of `cluster:`, which is one id or a list.
pub(super) fn ids_in(front_matter: &Map<String, Value>) -> impl Iterator<Item = &str> {
    front_matter.get("cluster").into_iter().flat_map(yaml::texts)
}

fn of_nearest_folder(inputs: &SharedInputs, path: &str) -> Option<ClusterRef> {
    paths::folders_above(path).chain([""]).find_map(|folder| {
        let read = inputs.specs.iter().position(|spec| spec.folder == folder);
        let unread = || inputs.unreadable.iter().position(|spec| spec.folder == folder);
        read.map(ClusterRef::Spec).or_else(|| unread().map(ClusterRef::Unreadable))
    })
}
