//! The navigation as authors write it: in `nav`, and in a file in each folder.

mod list;
mod yaml;

use base::diagnostic::{Diagnostic, Severity};
use base::paths;
use base::places::{Places, child_key};
use base::source::Span;
use indexmap::IndexMap;
use serde::Deserialize;

use crate::config::{Config, NavEntry, NavTarget, SortBy, SortDirection, SortType};
use crate::world::{ReadError, World};

/// The files that arrange the folders, each by the path of its folder.
#[derive(Default)]
pub struct NavFiles {
    /// Those of `awesome_nav`, or else of `awesome_pages`.
    pub settings: IndexMap<String, FolderSettings>,
    /// Those of `literate_nav` that hold a list.
    pub lists: IndexMap<String, Vec<Entry>>,
}

#[derive(Clone)]
pub struct Entry {
    pub title: Option<String>,
    pub target: EntryTarget,
    pub at: Span,
}

#[derive(Clone)]
pub enum EntryTarget {
    /// A page, a folder or an address. Each syntax has its own way to tell which, and its own
    /// patterns that may stand here too.
    Path(String),
    /// A pattern, with the options that hold for what it matches.
    Pattern {
        glob: String,
        options: Box<Options>,
        may_match_nothing: bool,
    },
    Section(Vec<Entry>),
}

/// What a folder's YAML file says.
#[derive(Default)]
pub struct FolderSettings {
    pub title: Option<String>,
    pub hide: bool,
    pub entries: Option<Vec<Entry>>,
    /// Like [`Options::flatten`], for this folder alone.
    pub collapse: Option<bool>,
    pub options: Options,
}

/// How a folder lists what it holds. What is `None` is decided further up.
#[derive(Clone, Default)]
pub struct Options {
    /// A folder with one entry gives way to that entry.
    pub flatten: Option<bool>,
    /// A folder's title is its name as it is.
    pub preserve_names: Option<bool>,
    /// A folder has the `title` of its `index.md`.
    pub index_title: Option<bool>,
    /// What the entries do not name comes after them.
    pub append_unmatched: Option<bool>,
    /// What no pattern may match.
    pub ignore: Option<Vec<(String, Span)>>,
    pub sort: Sort,
}

#[derive(Clone, Copy, Default)]
pub struct Sort {
    pub by: Option<SortBy>,
    pub direction: Option<SortDirection>,
    pub kind: Option<SortType>,
    pub sections: Option<Sections>,
    pub ignore_case: bool,
}

/// Where sections go among the pages.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sections {
    First,
    Last,
    Mixed,
}

impl Sort {
    /// With what `outer` says wherever this says nothing.
    pub fn or(self, outer: Self) -> Self {
        Self {
            by: self.by.or(outer.by),
            direction: self.direction.or(outer.direction),
            kind: self.kind.or(outer.kind),
            sections: self.sections.or(outer.sections),
            ignore_case: self.ignore_case || outer.ignore_case,
        }
    }
}

impl Entry {
    /// The list of the settings at `key`.
    pub fn in_settings(entries: &[NavEntry], key: &str, places: &Places) -> Vec<Self> {
        let entry = |(index, NavEntry { title, target }): (usize, &NavEntry)| {
            let key = title.iter().fold(child_key(key, index), |key, it| child_key(&key, it));
            let target = match target {
                NavTarget::Path(path) => EntryTarget::Path(path.clone()),
                NavTarget::Section(inner) => {
                    EntryTarget::Section(Self::in_settings(inner, &key, places))
                }
            };
            Self { title: title.clone(), target, at: places.get(&key) }
        };
        entries.iter().enumerate().map(entry).collect()
    }

    /// Each path in some entries and in their sections, in order.
    pub fn paths(entries: &[Self]) -> Vec<(&Self, &str)> {
        let mut paths = Vec::new();
        for entry in entries {
            match &entry.target {
                EntryTarget::Path(path) => paths.push((entry, path.as_str())),
                EntryTarget::Section(inner) => paths.extend(Self::paths(inner)),
                EntryTarget::Pattern { .. } => {}
            }
        }
        paths
    }
}

impl NavFiles {
    /// Reads those of some folders of the content folder.
    pub fn read(
        world: &World,
        config: &Config,
        folders: &[String],
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let read = |folder: &str, name: &str, faults: &mut Vec<Diagnostic>| {
            let path = paths::join(&paths::join(&config.content_folder(), folder), name);
            match world.read(&path) {
                Ok(source) => return Some(source),
                Err(ReadError::Missing) => {}
                Err(error) => faults.push(error.about_file(&path)),
            }
            None
        };
        let (navigation, mut files) = (&config.navigation, Self::default());
        for folder in folders {
            let (mut settings, mut list) = (None, None);
            if let Some(plugin) = &navigation.awesome_nav {
                let mut found = Vec::new();
                settings = read(folder, &plugin.file, faults)
                    .map(|file| yaml::awesome_nav(&file, folder.is_empty(), &mut found));
                // The plugin goes on after a fault, so one must not stop a site that comes from it.
                let milder = |fault: Diagnostic| match fault.severity {
                    Severity::Error => fault.severity(Severity::Warning),
                    _ => fault,
                };
                faults.extend(found.into_iter().map(milder));
            } else {
                if let Some(plugin) = &navigation.awesome_pages {
                    settings = read(folder, &plugin.file, faults)
                        .map(|file| yaml::awesome_pages(&file, folder.is_empty(), faults));
                }
                if let Some(plugin) = &navigation.literate_nav {
                    list = read(folder, &plugin.file, faults)
                        .and_then(|file| list::read(&file, plugin.tab_length.get().into(), faults));
                }
            }
            files.settings.extend(settings.map(|settings| (folder.clone(), settings)));
            files.lists.extend(list.map(|list| (folder.clone(), list)));
        }
        files
    }

    /// The folder that a link such as `jobs/` names, if the page at `from` is a folder's list.
    pub fn linked_folder(&self, config: &Config, from: &str, typed: &str) -> Option<String> {
        let (plugin, folder) = (config.navigation.literate_nav.as_ref()?, paths::parent(from));
        let is_list = self.lists.contains_key(folder) && paths::file_name(from) == plugin.file;
        (is_list && typed.ends_with('/')).then(|| paths::from_top(&paths::join(folder, typed)))
    }

    /// All that the files name, as paths in the content folder.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        let settings = self.settings.iter();
        let settings = settings.filter_map(|(folder, file)| Some((folder, file.entries.as_ref()?)));
        settings.chain(&self.lists).flat_map(|(folder, entries)| {
            Entry::paths(entries).into_iter().map(|(_, path)| paths::join(folder, path))
        })
    }
}
