//! The keys of `[theme]`. Their comments are the descriptions in `clusterdoc schema site`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The look of the site. Paths are those of published files.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Theme {
    pub logo: Option<String>,
    pub favicon: Option<String>,
    /// The main colour: a CSS colour, or a name of Material's palette.
    pub primary: Option<String>,
    /// The colour of what is pointed at, written like `primary`.
    pub accent: Option<String>,
    /// The colour scheme until a reader chooses one.
    pub scheme: Scheme,
    pub extra_css: Vec<String>,
    pub extra_javascript: Vec<Script>,
    /// Links for the foot of every page.
    pub social: Vec<Social>,
    /// Folders whose files, apart from templates, are published at the top of the site.
    pub static_folders: Vec<String>,
    /// Read `templates/` and `assets/` at the site's root.
    pub overrides: bool,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            logo: None,
            favicon: None,
            primary: None,
            accent: None,
            scheme: Scheme::Auto,
            extra_css: Vec::new(),
            extra_javascript: Vec::new(),
            social: Vec::new(),
            static_folders: Vec::new(),
            overrides: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scheme {
    /// That of the reader's system.
    Auto,
    Light,
    Dark,
}

/// A script's path or address, alone or with the attributes of its element.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a path, or a table of `path`, `type`, `defer` and `async`"
)]
pub enum Script {
    Path(String),
    Element {
        path: String,
        r#type: Option<String>,
        #[serde(default)]
        defer: bool,
        #[serde(default)]
        r#async: bool,
    },
}

impl Script {
    pub fn path(&self) -> &str {
        match self {
            Self::Path(path) | Self::Element { path, .. } => path,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Social {
    pub link: String,
    /// Such as `fontawesome/brands/github`.
    pub icon: Option<String>,
    pub name: Option<String>,
}
