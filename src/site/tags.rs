//! The tags of pages, and the listings that gather them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{Page, Setup};
use crate::files;
use crate::source::Span;
use crate::yaml::{self, Dialect};

#[derive(Default)]
pub struct Tags {
    /// The names of each page's tags. Empty if tags are off.
    of_page: Vec<Vec<String>>,
    /// Each listing's page, and what it selects.
    listings: Vec<(usize, Selection)>,
}

/// The options of `<!-- material/tags { include: [GPU] } -->`.
#[derive(Default)]
pub struct Selection {
    include: Vec<String>,
    exclude: Vec<String>,
    /// With `scope`, the folder that pages must lie in.
    folder: String,
}

impl Selection {
    pub fn of_marker(marker: &Span, page: &Page) -> Self {
        let (text, start) = (marker.text(), marker.range().start);
        let range = text
            .find("tags")
            .zip(text.rfind("-->"))
            .map(|(name, end)| start + name + 4..start + end);
        let read = |range| yaml::read(marker.source(), range, Dialect::Data).ok();
        let options = range
            .filter(|range| !range.is_empty())
            .and_then(read)
            .map_or(Value::Null, |(value, _)| value);
        let scoped = options["scope"] == true || options == "scope";
        let folder = files::parent(&page.path);
        Self {
            include: names(&options["include"]),
            exclude: names(&options["exclude"]),
            folder: if scoped && !folder.is_empty() { format!("{folder}/") } else { String::new() },
        }
    }

    fn shows(&self, tag: &str, tags: &[String], page: &Page) -> bool {
        page.path.starts_with(&self.folder)
            && (self.include.is_empty() || self.include.iter().any(|name| name == tag))
            && !tags.iter().any(|tag| self.exclude.contains(tag))
    }
}

impl Tags {
    pub(super) fn new(setup: &Setup, pages: &[Arc<Page>]) -> Self {
        let settings = &setup.config.tags;
        if !settings.enabled {
            return Self::default();
        }
        let tags_of =
            |page: &Arc<Page>| page.document.front_matter.get("tags").map_or(Vec::new(), names);
        let mut listings = Vec::new();
        for (index, page) in pages.iter().enumerate() {
            listings.extend(page.listings.iter().map(|at| (index, Selection::of_marker(at, page))));
            if Self::ends_with_listing(setup, page) {
                listings.push((index, Selection::default()));
            }
        }
        Self { of_page: pages.iter().map(tags_of).collect(), listings }
    }

    /// Whether the settings give this page a listing that it has no marker for.
    pub fn ends_with_listing(setup: &Setup, page: &Page) -> bool {
        let tags = &setup.config.tags;
        tags.enabled && page.listings.is_empty() && tags.page.as_ref() == Some(&page.path)
    }

    pub fn of_page(&self, page: usize) -> &[String] {
        self.of_page.get(page).map_or(&[], Vec::as_slice)
    }

    /// The link from a page to the nearest listing that shows it under `tag`.
    pub fn href(&self, tag: &str, from: usize, pages: &[Arc<Page>]) -> Option<String> {
        let page = &pages[from];
        let shared = |other: &Page| {
            page.path.bytes().zip(other.path.bytes()).take_while(|(a, b)| a == b).count()
        };
        let showing = self
            .listings
            .iter()
            .filter(|(_, selection)| selection.shows(tag, self.of_page(from), page));
        let (listing, _) = showing.rev().max_by_key(|(index, _)| shared(&pages[*index]))?;
        Some(format!("{}#{}", page.url.href_to(pages[*listing].url.as_str()), Self::id(tag)))
    }

    /// The tags of a listing in alphabetical order, each with its pages in the order of their titles.
    pub fn list<'a>(
        &'a self,
        selection: &Selection,
        pages: &[Arc<Page>],
    ) -> Vec<(&'a str, Vec<usize>)> {
        let mut found: BTreeMap<(String, &str), Vec<usize>> = BTreeMap::new();
        for (index, tags) in self.of_page.iter().enumerate() {
            for tag in tags.iter().filter(|tag| selection.shows(tag, tags, &pages[index])) {
                found.entry((tag.to_lowercase(), tag)).or_default().push(index);
            }
        }
        found
            .values_mut()
            .for_each(|list| list.sort_by_cached_key(|&i| pages[i].title.to_lowercase()));
        found.into_iter().map(|((_, tag), list)| (tag, list)).collect()
    }

    /// The id of a tag's heading in a listing, as Material makes it.
    pub fn id(tag: &str) -> String {
        let kept = tag.trim().nfc().filter(|&c| c.is_alphanumeric() || "_- ".contains(c));
        format!("tag:{}", kept.collect::<String>().to_lowercase().replace(' ', "-"))
    }
}

/// A list of names, or one name.
fn names(value: &Value) -> Vec<String> {
    let mut names = indexmap::IndexSet::new();
    for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
        match item {
            Value::String(name) if !name.trim().is_empty() => drop(names.insert(name.clone())),
            Value::Number(_) | Value::Bool(_) => drop(names.insert(item.to_string())),
            _ => {}
        }
    }
    names.into_iter().collect()
}
