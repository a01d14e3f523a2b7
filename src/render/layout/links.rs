//! Links from the page that is being laid out.

use base::url::{self, Base, Url};
use serde::Serialize;

/// What the links of a page start from.
#[derive(Clone, Copy)]
pub enum LinkBase<'a> {
    Page(&'a Url),
    /// The 404 page is served at any depth, so its links start from the top of the host.
    Anywhere(&'a Base),
}

#[derive(Serialize)]
pub struct ThemeLink<'a> {
    pub title: &'a str,
    pub href: Option<String>,
}

impl LinkBase<'_> {
    /// The link to a path from the top of the site.
    pub fn href(self, path: &str) -> String {
        match self {
            Self::Page(url) => url.href_to(path),
            Self::Anywhere(base) => base.path().to_owned() + &url::encode(path),
        }
    }

    /// The link for a setting that holds a path in the site or an address.
    pub fn href_to_setting(self, target: &str) -> String {
        match self {
            Self::Page(url) => url.href_to_setting(target),
            Self::Anywhere(_) if url::is_external(target) => target.to_owned(),
            Self::Anywhere(base) => {
                let href = Url::default().href_to_setting(target);
                base.path().to_owned() + href.trim_start_matches("./")
            }
        }
    }
}
