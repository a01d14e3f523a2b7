//! The names that a site's specs give to their entries, for a quick look at any word of a page.

use rustc_hash::FxHashSet;
use spec::{EntryKind, Spec};

/// The names of all specs together, in lower case.
pub struct SiteNames {
    pub queues: FxHashSet<String>,
    pub node_types: FxHashSet<String>,
    pub systems: FxHashSet<String>,
    pub file_systems: FxHashSet<String>,
    /// The words of the site's title.
    pub title_words: FxHashSet<String>,
}

impl SiteNames {
    pub fn new(specs: &[Spec], title: &str) -> Self {
        let of_kinds = |kinds: &[EntryKind]| {
            let entries = specs
                .iter()
                .flat_map(|spec| kinds.iter().flat_map(|&kind| spec.cluster.entries(kind)));
            let names = entries.flat_map(|entry| entry.other_names.into_iter().chain([entry.key]));
            names.map(str::to_lowercase).collect()
        };
        Self {
            queues: of_kinds(&[EntryKind::Partition, EntryKind::Qos]),
            node_types: of_kinds(&[EntryKind::NodeType]),
            systems: of_kinds(&[EntryKind::System]),
            title_words: title
                .split(|c: char| !c.is_alphanumeric())
                .map(str::to_lowercase)
                .collect(),
            file_systems: of_kinds(&[EntryKind::FileSystem]),
        }
    }
}
