//! `[[feeds]]` of `site.toml`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The latest of some pages, for feed readers. A file with an empty path is not written.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Feed {
    /// The RSS file of the pages that were created last.
    pub rss: String,
    /// The RSS file of the pages that were changed last.
    pub rss_updated: String,
    /// Like `rss`, as a JSON Feed.
    pub json: String,
    /// Like `rss_updated`, as a JSON Feed.
    pub json_updated: String,
    /// The default is the site's.
    pub title: Option<String>,
    /// The default is the site's.
    pub description: Option<String>,
    /// A published file or an address.
    pub image: Option<String>,
    /// A regular expression that matches the start of each page's path in the content folder.
    pub pages: String,
    /// How many pages it holds at most.
    pub length: usize,
    /// The key of the front matter, such as `date.created`, that says when a page was created.
    pub created_key: Option<String>,
    /// The key of the front matter that says when a page was changed.
    pub updated_key: Option<String>,
    /// How those keys are written if not like `2026-01-31 08:00`, as for `strptime`.
    pub date_format: Option<String>,
    /// The time of a date that has none, such as `08:00`.
    pub default_time: Option<String>,
    /// Ask git for the dates that a page does not give.
    pub use_git: bool,
    /// Carry each page whole, and not a summary.
    pub full_text: bool,
    /// What ends the summary of a page that has no `description`.
    pub summary_separator: String,
    /// How many characters a summary has if the page has neither.
    pub summary_length: usize,
    /// The keys of the front matter that hold a page's categories.
    pub category_keys: Vec<String>,
    /// A query to add to each page's address.
    pub url_parameters: IndexMap<String, String>,
    /// What to add to a page's address to reach its comments.
    pub comments_path: Option<String>,
    /// For how many minutes a reader may keep the feed without asking again.
    pub ttl: Option<u32>,
}

impl Default for Feed {
    fn default() -> Self {
        Self {
            rss: "feed.xml".into(),
            rss_updated: String::new(),
            json: String::new(),
            json_updated: String::new(),
            title: None,
            description: None,
            image: None,
            pages: String::new(),
            length: 20,
            created_key: None,
            updated_key: None,
            date_format: None,
            default_time: None,
            use_git: true,
            full_text: false,
            summary_separator: "<!-- more -->".into(),
            summary_length: 160,
            category_keys: Vec::new(),
            url_parameters: IndexMap::new(),
            comments_path: None,
            ttl: None,
        }
    }
}
