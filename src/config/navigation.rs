//! `[navigation]` and `[meta]` of `site.toml`: what the folders, and files in them, say of their pages.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the navigation follows the folders.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Arrangement {
    /// Pages that their folder does not list, as in `.gitignore`. They are still published.
    pub exclude: Vec<String>,
    /// A `weight` in the front matter moves a page to the front of its folder.
    pub weights: bool,
    /// A folder has the title of its index page, and not one made of its name.
    pub index_titles: bool,
    /// A page's first entry names it: in its other entries, and above it if it has no first-level
    /// heading.
    pub names_pages: bool,
    /// Follow each folder's file, as the MkDocs plugin `awesome-nav` does.
    pub awesome_nav: Option<AwesomeNav>,
    /// Follow each folder's file and `...` in `nav`, as the MkDocs plugin `awesome-pages` does.
    pub awesome_pages: Option<AwesomePages>,
    /// Follow each folder's list of links and `*` in `nav`, as the MkDocs plugin `literate-nav` does.
    pub literate_nav: Option<LiterateNav>,
}

impl Default for Arrangement {
    fn default() -> Self {
        Self {
            exclude: Vec::new(),
            weights: true,
            index_titles: true,
            names_pages: false,
            awesome_nav: None,
            awesome_pages: None,
            literate_nav: None,
        }
    }
}

impl Arrangement {
    /// Whether a folder may hold a file that arranges it.
    pub fn has_files(&self) -> bool {
        self.awesome_nav.is_some() || self.awesome_pages.is_some() || self.literate_nav.is_some()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct AwesomeNav {
    /// The name of each folder's file.
    pub file: String,
}

impl Default for AwesomeNav {
    fn default() -> Self {
        Self { file: ".nav.yml".to_owned() }
    }
}

/// Its keys hold wherever a folder's file does not say otherwise.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct AwesomePages {
    /// The name of each folder's file.
    pub file: String,
    /// A folder with one entry gives way to that entry.
    pub collapse_single_pages: bool,
    pub order: Option<SortDirection>,
    pub sort_type: Option<SortType>,
    pub order_by: Option<SortBy>,
    /// Sort without regard to capitals.
    pub ignore_case: bool,
}

impl Default for AwesomePages {
    fn default() -> Self {
        Self {
            file: ".pages".to_owned(),
            collapse_single_pages: false,
            order: None,
            sort_type: None,
            order_by: None,
            ignore_case: false,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct LiterateNav {
    /// The name of each folder's file.
    pub file: String,
    /// A folder's index page comes first, without being listed.
    pub implicit_index: bool,
    /// How many spaces put an item below another.
    pub tab_length: std::num::NonZeroU8,
}

impl Default for LiterateNav {
    fn default() -> Self {
        let tab_length = std::num::NonZeroU8::new(4).expect("not zero");
        Self { file: "SUMMARY.md".to_owned(), implicit_index: false, tab_length }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SortDirection {
    Asc,
    Desc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SortType {
    /// Numbers by their value: 2 before 10.
    Natural,
    /// Character by character: 10 before 2.
    Alphabetical,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SortBy {
    Path,
    Filename,
    Title,
}

/// Front matter for all the pages of a folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Meta {
    /// The name of the files that hold it, such as `.meta.yml`.
    pub file: Option<String>,
    /// The only keys whose lists and tables are joined with a page's own. Without it, all are.
    pub merge: Option<Vec<String>>,
}
