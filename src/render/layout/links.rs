//! Links from the page that is being laid out.

use std::borrow::Cow;

use base::url::{self, Base, Url};
use serde::Serialize;

use crate::config::ROOT_PLACEHOLDER;
use crate::site::SharedInputs;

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

/// HTML that is on every page cannot hold relative links, so there `/` is the top of the site.
pub fn with_links<'a>(html: &'a str, inputs: &SharedInputs, from: LinkBase<'_>) -> Cow<'a, str> {
    let (mut out, mut done) = (String::new(), 0);
    for (at, _) in html.match_indices('/') {
        let (before, target) = html.split_at(at);
        let name = before.strip_suffix(['"', '\'']).unwrap_or(before);
        let is_link = name.ends_with("href=") || name.ends_with("src=");
        let under_base = target.starts_with(inputs.base.path());
        if is_link
            && at >= done
            && !target.starts_with("//")
            && (under_base || !inputs.config.urls.shared_host)
        {
            out.extend([&html[done..at], &from.href("")]);
            done = at + if under_base { inputs.base.path().len() } else { 1 };
        }
    }
    let html: Cow<'a, str> = if done == 0 { html.into() } else { (out + &html[done..]).into() };
    if html.contains(ROOT_PLACEHOLDER) {
        html.replace(ROOT_PLACEHOLDER, &from.href("")).into()
    } else {
        html
    }
}

/// Where a forge gives the plain text of the file that is edited at `edit_url`.
pub fn source_url(edit_url: &str) -> Option<String> {
    let views = ["/edit/", "/blob/", "/_edit/", "/src/"].into_iter();
    let (at, view) = views.filter_map(|view| Some((edit_url.find(view)?, view))).min()?;
    Some(format!("{}/raw/{}", &edit_url[..at], &edit_url[at + view.len()..]))
}
