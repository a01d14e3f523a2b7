//! The search index.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::url::Url;

/// `[search]` of `site.toml`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Groups of words or phrases that mean the same, added to the built-in ones.
    pub synonyms: Vec<Vec<String>>,
}

/// What search needs to know of a page besides its text.
pub struct PageInfo<'a> {
    pub url: &'a Url,
    pub title: &'a str,
    /// The id of the cluster that the page is about.
    pub cluster: Option<&'a str>,
    pub tags: &'a [String],
    /// The titles of the navigation's sections above the page, outermost first.
    pub trail: &'a [String],
    pub front_matter: &'a Map<String, Value>,
}

/// One page, ready to be merged into the index.
pub struct Entry;

pub fn extract(_page: &PageInfo, _article_html: &str) -> Entry {
    Entry
}

/// The files of the index, by output path.
pub fn build<Spec>(
    _entries: &[&Entry],
    _specs: &[Spec],
    _settings: &Settings,
) -> Vec<(String, Vec<u8>)> {
    Vec::new()
}
