//! The tags of pages, and the listings that gather them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use base::paths;
use base::source::Span;
use base::yaml;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::names::names;
use super::{Page, SharedInputs, Site};

#[derive(Default)]
pub struct Tags {
    /// The names of each page's tags. Empty if tags are off.
    of_page: Vec<Vec<String>>,
    /// The pages of each tag, in order.
    pages_of: FxHashMap<String, Vec<usize>>,
    /// Each listing's page, and what it selects.
    listings: Vec<(usize, Selection)>,
    /// Indexes into `listings`, by their folder and by each tag that they include, if they name any.
    listings_of: FxHashMap<(String, Option<String>), Vec<usize>>,
}

/// The options of `<!-- material/tags { include: [GPU] } -->`.
#[derive(Default)]
pub struct Selection {
    include: IndexSet<String>,
    exclude: Vec<String>,
    /// With `scope`, the folder that pages must lie in.
    folder: String,
}

impl Selection {
    pub fn of_marker(marker: &Span, page: &Page) -> Self {
        let (text, start) = (marker.text(), marker.range().start);
        let options = || {
            let range = start + text.find("tags")? + "tags".len()..start + text.rfind("-->")?;
            let read = (!range.is_empty()).then(|| yaml::read(marker.source(), range));
            Some(read?.ok()?.0)
        };
        let options = options().unwrap_or_default();
        let scoped = options["scope"] == true || options == "scope";
        let folder = paths::parent(&page.path);
        Self {
            include: names(&options["include"]).into_iter().collect(),
            exclude: names(&options["exclude"]),
            folder: if scoped && !folder.is_empty() { format!("{folder}/") } else { String::new() },
        }
    }
}

impl Tags {
    pub(super) fn new(inputs: &SharedInputs, pages: &[Arc<Page>]) -> Self {
        let settings = &inputs.config.tags;
        if !settings.enabled {
            return Self::default();
        }
        let tags_of =
            |page: &Arc<Page>| page.document.front_matter.get("tags").map_or(Vec::new(), names);
        let mut listings = Vec::new();
        for (index, page) in pages.iter().enumerate() {
            listings.extend(page.listings.iter().map(|at| (index, Selection::of_marker(at, page))));
            if Self::ends_with_listing(inputs, page) {
                listings.push((index, Selection::default()));
            }
        }
        let of_page = pages.iter().map(tags_of).collect();
        let mut all = Self { of_page, listings, ..Self::default() };
        for (index, tags) in all.of_page.iter().enumerate() {
            tags.iter().for_each(|tag| all.pages_of.entry(tag.clone()).or_default().push(index));
        }
        for (index, (_, selection)) in all.listings.iter().enumerate() {
            let included = selection.include.iter().cloned().map(Some);
            for tag in included.chain(selection.include.is_empty().then_some(None)) {
                all.listings_of.entry((selection.folder.clone(), tag)).or_default().push(index);
            }
        }
        all
    }

    /// Whether the settings give this page a listing that it has no marker for.
    pub fn ends_with_listing(inputs: &SharedInputs, page: &Page) -> bool {
        let tags = &inputs.config.tags;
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
        let folders = page.path.match_indices('/').map(|(slash, _)| &page.path[..=slash]);
        let keys = folders.chain([""]).flat_map(|folder| {
            [(folder.to_owned(), Some(tag.to_owned())), (folder.to_owned(), None)]
        });
        let near = keys.filter_map(|key| self.listings_of.get(&key)).flatten();
        let showing = near.filter(|&&index| !self.is_excluded(from, &self.listings[index].1));
        let showing = showing.map(|&index| self.listings[index].0);
        let listing = showing.max_by_key(|&index| (shared(&pages[index]), Reverse(index)))?;
        Some(format!("{}#{}", page.url.href_to(pages[listing].url.as_str()), Self::id(tag)))
    }

    /// The tags of a listing in alphabetical order, each with its pages in the order of their titles.
    pub fn list<'a>(&'a self, selection: &Selection, site: &Site) -> Vec<(&'a str, Vec<usize>)> {
        let mut found: BTreeMap<(String, &str), Vec<usize>> = BTreeMap::new();
        let mut add = |tag: &'a str, index: usize| {
            found.entry((tag.to_lowercase(), tag)).or_default().push(index);
        };
        let within = site.outputs.pages_in(&selection.folder, &site.pages);
        let is_shown = |index: &usize| !self.is_excluded(*index, selection);
        if selection.include.is_empty() {
            for index in within.clone().filter(is_shown) {
                self.of_page(index).iter().for_each(|tag| add(tag, index));
            }
        }
        let included = selection.include.iter().filter_map(|tag| self.pages_of.get_key_value(tag));
        for (tag, tagged) in included {
            let tagged = tagged[tagged.partition_point(|&index| index < within.start)..].iter();
            let tagged = tagged.copied().take_while(|index| within.contains(index));
            tagged.filter(is_shown).for_each(|index| add(tag, index));
        }
        for list in found.values_mut() {
            list.sort_by_cached_key(|&index| site.pages[index].title.to_lowercase());
        }
        found.into_iter().map(|((_, tag), list)| (tag, list)).collect()
    }

    fn is_excluded(&self, page: usize, selection: &Selection) -> bool {
        let mut excluded = selection.exclude.iter().filter_map(|tag| self.pages_of.get(tag));
        excluded.any(|tagged| tagged.binary_search(&page).is_ok())
    }

    /// The id of a tag's heading in a listing, as Material makes it.
    pub fn id(tag: &str) -> String {
        let kept = tag.trim().nfc().filter(|&c| c.is_alphanumeric() || "_- ".contains(c));
        format!("tag:{}", kept.collect::<String>().to_lowercase().replace(' ', "-"))
    }
}
