//! The keys of `[theme]`. Their comments are the descriptions in `clusterdoc schema site`.

mod privacy;
mod zoom;

use indexmap::IndexMap;
pub use privacy::{Analytics, Consent, ConsentAction};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use zoom::Zoom;

/// In HTML that is on every page, this stands for the link to the top of the site.
pub const ROOT_PLACEHOLDER: &str = "{root}";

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
    /// Give the header the page's colours. `primary` is then only the hue of links.
    pub plain_header: bool,
    /// The colour scheme until a reader chooses one.
    pub scheme: Scheme,
    /// What the site's styles call the light scheme in `data-md-color-scheme`, if not `default`.
    pub light_scheme: Option<String>,
    /// The direction of the text, if it is not that of the site's language.
    pub direction: Option<Direction>,
    pub icons: Icons,
    pub navigation: Navigation,
    /// Where the logo leads, if not to the home page.
    pub homepage: Option<String>,
    /// The same site in other languages, for a menu in the header.
    pub languages: Vec<Language>,
    /// What each `status` of a page means. `new` and `deprecated` need no entry.
    pub statuses: IndexMap<String, String>,
    /// Link each page to its Markdown in the repository.
    pub view_source: bool,
    /// Let readers close the announcement, until its text changes.
    pub dismiss_announcement: bool,
    pub zoom: Zoom,
    pub analytics: Analytics,
    pub consent: Option<Consent>,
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
            plain_header: false,
            scheme: Scheme::Auto,
            light_scheme: None,
            direction: None,
            icons: Icons::default(),
            navigation: Navigation::default(),
            homepage: None,
            languages: Vec::new(),
            statuses: IndexMap::new(),
            view_source: false,
            dismiss_announcement: false,
            zoom: Zoom::default(),
            analytics: Analytics::default(),
            consent: None,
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

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Ltr,
    Rtl,
}

/// Icons by names such as `material/server`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Icons {
    /// Shown if there is no image in `logo`.
    pub logo: Option<String>,
    pub repository: Option<String>,
    /// By the type of admonition, such as `note`.
    pub admonitions: IndexMap<String, String>,
}

/// How the navigation is laid out where there is room for a column.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Navigation {
    /// The top level is a row below the header, and the column holds only the current tab.
    pub tabs: bool,
    /// That row stays in view.
    pub sticky_tabs: bool,
    /// The column's outermost sections are headings, with their entries always in view.
    pub sections: bool,
    /// Every section starts unfolded.
    pub expand: bool,
    /// A reader who scrolls up is offered a button that leads to the top.
    pub back_to_top: bool,
    /// The address follows the heading that is being read.
    pub tracking: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Language {
    pub name: String,
    /// An address, or a path from the top of the host.
    pub link: String,
    /// Such as `fi`.
    pub lang: Option<String>,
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
