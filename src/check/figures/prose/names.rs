//! The names that a site's specs give to things, by which a sentence may mention them.

use spec::Spec;

use crate::check::figures::referent::file_systems_named;
use crate::check::site_names::SiteNames;
use crate::site::ClusterNames;

#[derive(Clone, Copy)]
pub struct KnownNames<'a> {
    pub clusters: &'a ClusterNames,
    pub entries: &'a SiteNames,
    pub specs: &'a [Spec],
}

impl KnownNames<'_> {
    pub fn is_queue(&self, name: &str) -> bool {
        self.entries.queues.contains(&name.to_lowercase())
    }

    pub fn is_node_type(&self, name: &str) -> bool {
        self.entries.node_types.contains(&name.to_lowercase())
    }

    pub fn is_system(&self, name: &str) -> bool {
        self.entries.systems.contains(&name.to_lowercase())
    }

    pub fn is_file_system(&self, name: &str) -> bool {
        self.entries.file_systems.contains(&name.to_lowercase())
    }

    /// Whether a word is in the site's title, and so names the centre and not one of its machines.
    pub fn is_centre(&self, word: &str) -> bool {
        self.entries.title_words.contains(&word.to_lowercase())
    }

    pub fn is_entry(&self, name: &str) -> bool {
        self.is_queue(name) || self.is_node_type(name) || self.is_file_system(name)
    }

    /// Whether this is any name, path, variable or kind of a file system.
    pub fn points_at_file_system(&self, name: &str) -> bool {
        self.specs.iter().any(|spec| !file_systems_named(&spec.cluster, name).is_empty())
    }

    /// Whether a text that starts with a slash is a path, unlike the end of "cores/node".
    pub fn is_path(&self, text: &str) -> bool {
        text.matches('/').count() > 1 || self.points_at_file_system(text)
    }
}
