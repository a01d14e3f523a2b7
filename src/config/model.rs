//! The keys of `site.toml`. Their comments are the descriptions in `clusterdoc schema site`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Arrangement, Blog, Feed, Macros, Meta, NavEntry, NavTarget, Theme, Withhold};
use crate::markdown;

/// The settings of a clusterdoc site.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(extend("required" = ["title"]))]
pub struct Config {
    /// The version of this file's format.
    pub format: Option<u32>,
    /// The site's name.
    pub title: String,
    /// One sentence for search engines.
    pub description: Option<String>,
    /// Where the site is published, such as `https://example.org/hpc/`.
    pub base_url: Option<String>,
    /// The language of the pages. The default is `en`.
    pub language: Option<String>,
    /// HTML for the foot of every page.
    pub copyright: Option<String>,
    /// HTML for a banner above every page.
    pub announcement: Option<String>,
    /// The folder of pages and specs. The default is `content`.
    pub content: Option<String>,
    /// The cluster that a page is about when nothing nearer names one.
    pub cluster: Option<String>,
    /// Files of the content folder to leave out, as in `.gitignore`.
    pub exclude: Vec<String>,
    /// Files to publish although git ignores them and nothing refers to them, as in `.gitignore`.
    pub publish: Vec<String>,
    pub withhold: Withhold,
    /// The navigation. Without it, navigation follows the folders.
    pub nav: Option<Vec<NavEntry>>,
    /// Which page of a section its title leads to.
    pub section_page: SectionPage,
    pub navigation: Arrangement,
    pub meta: Meta,
    pub urls: Urls,
    pub repository: Repository,
    pub theme: Theme,
    pub tags: Tags,
    /// Dated posts, with the pages that list them.
    pub blog: Vec<Blog>,
    /// Feeds of any pages. A blog has one without this.
    pub feeds: Vec<Feed>,
    pub last_changed: LastChanged,
    pub markdown: markdown::Options,
    pub macros: Option<Macros>,
    pub search: Search,
    /// Moved pages and headings: the old path, and the new page or an address.
    pub redirects: IndexMap<String, String>,
    /// A YAML file of further redirects, from the site's root.
    pub redirects_file: Option<String>,
    /// YAML, TOML, JSON or CSV files, by the name that follows `data.` in pages.
    pub data: IndexMap<String, String>,
    /// The level of a rule throughout the site.
    pub rules: IndexMap<String, Level>,
    /// Levels for some files only. A later entry wins.
    pub overrides: Vec<Override>,
    /// The file of accepted findings. The default is `clusterdoc-baseline.json`.
    pub baseline: Option<String>,
    /// The site's own values, printed with `{{ site.extra.NAME }}`.
    pub extra: Map<String, Value>,
    /// Whether MkDocs runs hooks or plugins for this site that may add to its pages.
    #[serde(skip)]
    pub lacks_python: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SectionPage {
    /// Its `index.md` or `README.md`.
    #[default]
    Index,
    /// Its first page, if that is an index page or has no title in the navigation.
    First,
    /// Its first page, if that has no title in the navigation.
    Untitled,
    /// None: every page is listed below the title.
    None,
}

/// How paths become addresses.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Urls {
    /// Publish `a/b.md` at `a/b/`. If false, at `a/b.html`.
    pub directories: bool,
    /// A link that starts with `/` and matches nothing here belongs to another site on this host.
    pub shared_host: bool,
    /// A redirect takes the place of a page or a heading that still has its address.
    pub prefer_redirects: bool,
}

impl Default for Urls {
    fn default() -> Self {
        Self { directories: true, shared_host: false, prefer_redirects: false }
    }
}

/// Where the pages are kept.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Repository {
    pub url: Option<String>,
    /// The text of the link to it.
    pub name: Option<String>,
    /// Where a page is edited. `{path}` is its path in the content folder.
    pub edit_url: Option<String>,
}

/// The `tags` of pages.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Tags {
    /// Show them on pages, and fill in listings.
    pub enabled: bool,
    /// A page that ends with a listing of every tag.
    pub page: Option<String>,
}

impl Default for Tags {
    fn default() -> Self {
        Self { enabled: true, page: None }
    }
}

/// The date of each page's last commit.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct LastChanged {
    pub enabled: bool,
    /// Pages that show no date, as in `.gitignore`.
    pub exclude: Vec<String>,
    /// A file of commits that do not count, one on each line.
    pub ignored_commits_file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Override {
    /// Patterns as in `.gitignore`, from the site's root.
    pub paths: Vec<String>,
    pub rules: IndexMap<String, Level>,
}

/// `[search]` of `site.toml`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    /// Whether the site has a search box, a page of results and an index.
    pub enabled: bool,
    /// Groups of words or phrases that mean the same, added to the built-in ones.
    pub synonyms: Vec<Vec<String>>,
}

impl Default for Search {
    fn default() -> Self {
        Self { enabled: true, synonyms: Vec::new() }
    }
}

impl Config {
    /// The content folder, relative to the root.
    pub fn content_folder(&self) -> String {
        base::paths::normalise(self.content.as_deref().unwrap_or("content"))
    }

    /// Each page, folder and address that `nav` names, as it is typed.
    pub fn nav_targets(&self) -> Vec<&str> {
        fn targets(entry: &NavEntry) -> Vec<&str> {
            match &entry.target {
                NavTarget::Path(path) => vec![path],
                NavTarget::Section(entries) => entries.iter().flat_map(targets).collect(),
            }
        }
        self.nav.iter().flatten().flat_map(targets).collect()
    }

    /// Like [`Config::nav_targets`], as paths in the content folder.
    pub fn nav_paths(&self) -> Vec<String> {
        self.nav_targets().into_iter().map(base::paths::from_top).collect()
    }

    /// The settings of the site's Jinja, and the key that they stand under.
    pub fn jinja(&self) -> Option<(&'static str, &Macros)> {
        let other_name = || Some(("withhold.jinja", self.withhold.jinja.as_ref()?));
        self.macros.as_ref().map(|macros| ("macros", macros)).or_else(other_name)
    }

    pub fn language(&self) -> &str {
        self.language.as_deref().unwrap_or("en")
    }

    pub fn baseline_file(&self) -> &str {
        self.baseline.as_deref().unwrap_or("clusterdoc-baseline.json")
    }
}
