//! What the settings say has moved, and where each move ends.

use std::sync::Arc;

use base::paths;
use base::url::{self, Url};
use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::site::{Outputs, Page, Target};

const MAX_CHAIN: usize = 16;

/// An old address.
#[derive(Clone, PartialEq, Eq)]
pub struct Origin {
    pub url: Url,
    /// The id of a heading, if only that has moved.
    pub heading: Option<String>,
}

impl Origin {
    /// Reads a page's path, a folder or an HTML file, with any fragment. `None` if it is forbidden.
    pub fn read(typed: &str, config: &Config) -> Option<Self> {
        let (path, fragment) = typed.split_once('#').unwrap_or((typed, ""));
        let path = paths::from_top(path);
        let is_forbidden = |name: &str| {
            name == ".." || name.eq_ignore_ascii_case(".git") || name.starts_with(".clusterdoc")
        };
        let url = match url::page_stem(&path) {
            Some(_) => Url::of_page(&path, config.urls.directories),
            None if path.is_empty() || path.ends_with(".html") => Url::new(path),
            None => Url::new(path + "/"),
        };
        let (text, heading) = (url.as_str(), heading(fragment));
        let is_allowed =
            !text.split(['/', '\\']).any(is_forbidden) && !text.contains(char::is_control);
        is_allowed.then_some(Self { url, heading })
    }

    /// Tells addresses apart, however they are spelt.
    pub fn key(&self) -> (String, Option<String>) {
        (self.url.output_path(), self.heading.clone())
    }
}

fn heading(fragment: &str) -> Option<String> {
    (!fragment.is_empty()).then(|| url::decode(fragment).into_owned())
}

/// Where a move ends.
pub struct Destination {
    /// The link there from the old address.
    pub href: String,
    /// The page, unless it is a file or another site.
    pub page: Option<usize>,
}

pub enum Failure {
    NotFound,
    /// The page is there, but readers do not get it.
    Withheld,
    Circle,
}

pub struct Moves<'a> {
    config: &'a Config,
    pages: &'a [Arc<Page>],
    /// The new place of each [`Origin::key`].
    targets: FxHashMap<(String, Option<String>), &'a str>,
}

impl<'a> Moves<'a> {
    pub fn new(config: &'a Config, pages: &'a [Arc<Page>], outputs: &Outputs) -> Self {
        let mut moves = Self { config, pages, targets: FxHashMap::default() };
        for (old, new) in &config.redirects {
            let Some(from) = Origin::read(old, config) else { continue };
            let stays =
                !is_web(new) && Origin::read(new, config).is_some_and(|to| to.key() == from.key());
            if !stays && moves.holder(&from, outputs).is_none_or(|_| config.urls.prefer_redirects) {
                moves.targets.insert(from.key(), new);
            }
        }
        moves
    }

    /// The page that is still at an old address, with the heading if there is one.
    pub fn holder(&self, from: &Origin, outputs: &Outputs) -> Option<usize> {
        let Target::Page(index) = outputs.at(&from.url.output_path())? else { return None };
        let has = |heading: &String| self.pages[index].ids().any(|id| id == heading);
        from.heading.as_ref().is_none_or(has).then_some(index)
    }

    /// Whether the whole of the page at an address has moved.
    pub fn has_moved(&self, url: &Url) -> bool {
        self.targets.contains_key(&(url.output_path(), None))
    }

    /// Follows `target` through any further moves.
    pub fn follow(
        &self,
        mut target: &'a str,
        from: &Origin,
        outputs: &Outputs,
    ) -> Result<Destination, Failure> {
        let mut fragment = "";
        for _ in 0..MAX_CHAIN {
            if is_web(target) {
                return Ok(Destination { href: target.to_owned(), page: None });
            }
            let (path, own_fragment) = target.split_at(target.find('#').unwrap_or(target.len()));
            fragment = if own_fragment.is_empty() { fragment } else { own_fragment };
            let normal = paths::from_top(path);
            let found =
                outputs.page_at(&normal).map(Target::Page).or_else(|| outputs.at_url(&normal));
            let url = match found {
                Some(Target::Page(index)) => self.pages[index].url.clone(),
                Some(Target::File(_) | Target::Generated) => {
                    return Ok(Destination {
                        href: from.url.href_to(&normal) + fragment,
                        page: None,
                    });
                }
                _ => Origin::read(path, self.config).ok_or(Failure::NotFound)?.url,
            };
            let to = Origin { url, heading: heading(fragment.trim_start_matches('#')) };
            if to.key() == from.key() {
                return Err(Failure::Circle);
            } else if let Some(next) = self.targets.get(&to.key()) {
                (target, fragment) = (next, "");
            } else if let Some(next) = self.targets.get(&(to.url.output_path(), None)) {
                target = next;
            } else {
                let Some(Target::Page(page)) = found else {
                    let is_withheld = outputs.withholds(&normal);
                    return Err(if is_withheld { Failure::Withheld } else { Failure::NotFound });
                };
                let href = from.url.href_to(to.url.as_str()) + fragment;
                return Ok(Destination { href, page: Some(page) });
            }
        }
        Err(Failure::Circle)
    }
}

/// Any other scheme could be `javascript:`.
fn is_web(target: &str) -> bool {
    ["http://", "https://"].iter().any(|web| target.to_lowercase().starts_with(web))
}
