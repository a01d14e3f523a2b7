//! `[[blog]]` of `site.toml`.

use base::{paths, url};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::markdown::Slug;

/// Dated posts, and the pages that list them. Addresses start in its folder.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Blog {
    /// Its folder in the content folder.
    pub folder: String,
    /// The folder of the posts, in the content folder. `{blog}` stands for `folder`.
    pub posts: String,
    /// Publish the posts that have `draft: true`.
    pub publish_drafts: bool,
    /// The name of its RSS feed, or empty for none.
    pub feed: String,
    /// How dates are shown: `full`, `long`, `medium`, `short`, or a pattern such as `d MMM yyyy`.
    pub date_format: String,
    /// A post's address, from `{date}`, `{slug}`, `{categories}` and `{file}`.
    pub url: String,
    /// The pattern of `{date}` in `url`.
    pub url_date_format: String,
    /// How many of a post's categories `{categories}` holds.
    pub url_categories: usize,
    /// How `{slug}` is made from a post's title.
    pub slug: Slug,
    pub slug_separator: String,
    /// What ends the part of a post that listings show.
    pub excerpt_separator: String,
    /// Report a post that lacks the separator.
    pub excerpt_required: bool,
    /// How many of a post's authors a listing shows.
    pub excerpt_authors: usize,
    /// How many of a post's categories a listing shows.
    pub excerpt_categories: usize,
    /// For the reading time. With 0, none is worked out.
    pub words_per_minute: usize,
    /// How many posts a page lists. With 0, all.
    pub per_page: usize,
    /// The address of a listing's further pages, below that of its first.
    pub page_url: String,
    /// Show a listing's own text on its further pages too.
    pub repeat_text: bool,
    /// Put the posts of a listing in its contents list.
    pub contents: bool,
    pub archive: BlogArchive,
    pub categories: BlogCategories,
    pub authors: BlogAuthors,
}

/// A listing for each year, or other period.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct BlogArchive {
    pub enabled: bool,
    /// Its section in the navigation.
    pub title: String,
    pub url: String,
    /// The pattern of each listing's title.
    pub date_format: String,
    /// The pattern of `{date}` in `url`, which decides the period.
    pub url_date_format: String,
    /// In place of the blog's.
    pub per_page: Option<usize>,
    /// In place of the blog's.
    pub contents: Option<bool>,
}

/// A listing for each of the posts' `categories`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct BlogCategories {
    pub enabled: bool,
    /// Their section in the navigation.
    pub title: String,
    pub url: String,
    /// How `{slug}` is made from a category's name.
    pub slug: Slug,
    pub slug_separator: String,
    /// Order them by their number of posts, and only then by name.
    pub sort_by_count: bool,
    pub sort_reversed: bool,
    /// If there are any, a post with another category is reported.
    pub allowed: Vec<String>,
    /// In place of the blog's.
    pub per_page: Option<usize>,
    /// In place of the blog's.
    pub contents: Option<bool>,
}

/// Those whom the posts name in `authors`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct BlogAuthors {
    pub enabled: bool,
    /// The YAML file that describes them, in the content folder.
    pub file: String,
    /// Give each a listing.
    pub profiles: bool,
    /// The section of those listings in the navigation.
    pub title: String,
    /// A listing's address, from `{slug}` and `{name}`.
    pub url: String,
    /// In place of the blog's.
    pub per_page: Option<usize>,
    /// In place of the blog's.
    pub contents: Option<bool>,
}

impl Default for Blog {
    fn default() -> Self {
        Self {
            folder: "blog".into(),
            posts: "{blog}/posts".into(),
            publish_drafts: false,
            feed: "feed.xml".into(),
            date_format: "long".into(),
            url: "{date}/{slug}".into(),
            url_date_format: "yyyy/MM/dd".into(),
            url_categories: 1,
            slug: Slug::Lower,
            slug_separator: "-".into(),
            excerpt_separator: "<!-- more -->".into(),
            excerpt_required: false,
            excerpt_authors: 1,
            excerpt_categories: 5,
            words_per_minute: 265,
            per_page: 10,
            page_url: "page/{page}".into(),
            repeat_text: false,
            contents: false,
            archive: BlogArchive::default(),
            categories: BlogCategories::default(),
            authors: BlogAuthors::default(),
        }
    }
}

impl Default for BlogArchive {
    fn default() -> Self {
        Self {
            enabled: true,
            title: "Archive".into(),
            url: "archive/{date}".into(),
            date_format: "yyyy".into(),
            url_date_format: "yyyy".into(),
            per_page: None,
            contents: None,
        }
    }
}

impl Default for BlogCategories {
    fn default() -> Self {
        Self {
            enabled: true,
            title: "Categories".into(),
            url: "category/{slug}".into(),
            slug: Slug::Lower,
            slug_separator: "-".into(),
            sort_by_count: false,
            sort_reversed: false,
            allowed: Vec::new(),
            per_page: None,
            contents: None,
        }
    }
}

impl Default for BlogAuthors {
    fn default() -> Self {
        Self {
            enabled: true,
            file: "{blog}/.authors.yml".into(),
            profiles: false,
            title: "Authors".into(),
            url: "author/{slug}".into(),
            per_page: None,
            contents: None,
        }
    }
}

impl Blog {
    /// Its folder in the content folder, which is empty if the whole site is the blog.
    pub fn folder(&self) -> String {
        paths::from_top(&self.folder)
    }

    pub fn posts_folder(&self) -> String {
        paths::from_top(&self.posts.replace("{blog}", &self.folder))
    }

    pub fn authors_file(&self) -> String {
        paths::from_top(&self.authors.file.replace("{blog}", &self.folder))
    }

    /// Whether the page at a path in the content folder is one of its posts.
    pub fn has_post(&self, path: &str) -> bool {
        let is_own_index = url::is_index(path) && paths::parent(path) == self.folder();
        self.among_posts(path).is_some() && !is_own_index
    }

    /// Where an image or other attachment among its posts is published: in the blog's own folder.
    /// As in Material, the files that make up web pages stay where they are.
    pub fn attachment_path(&self, path: &str) -> Option<String> {
        const STAYING: [&str; 8] = ["html", "htm", "xml", "json", "js", "javascript", "mjs", "css"];
        let stays = path.rsplit_once('.').is_some_and(|(_, ending)| STAYING.contains(&ending));
        Some(paths::join(&self.folder(), self.among_posts(path).filter(|_| !stays)?))
    }

    /// A path from the folder of the posts, if it lies there.
    fn among_posts<'a>(&self, path: &'a str) -> Option<&'a str> {
        match self.posts_folder().as_str() {
            "" => Some(path),
            folder => path.strip_prefix(folder)?.strip_prefix('/'),
        }
    }
}
