//! One page, indexed.

use base::url::{self, Url};
use base::{paths, yaml};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::excerpts::PageBlock;
use super::passages::{Passage, PassageLink, Start, label};
use super::postings::{self, PageField, Postings, TermHash};
use super::{PageInfo, words};

/// One page, ready to be merged into the index.
pub struct SearchEntry {
    /// False if the front matter keeps the page out of search.
    pub(super) is_listed: bool,
    pub(super) url: Url,
    pub(super) cluster: Option<String>,
    pub(super) boost: Option<f64>,
    pub(super) postings: Postings,
    pub(super) text: PageBlock,
    pub(super) rows: Vec<PrintedFact>,
    /// Each other page that this one links to, with each term of the links' text. Sorted.
    pub(super) links: Vec<(PageKey, TermHash)>,
}

/// The hash of a page's path, which is the same however a link spells it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PageKey(u64);

impl PageKey {
    pub fn of(path: &str) -> Self {
        Self(xxh3_64(bare(path).as_bytes()))
    }
}

fn bare(path: &str) -> &str {
    let file = path.strip_suffix("index.html").or_else(|| path.strip_suffix(".html"));
    file.unwrap_or(path).trim_end_matches('/')
}

/// A row that a page prints for an entry of a spec.
pub struct PrintedFact {
    /// Such as `birch/partitions/batch`.
    pub fact: String,
    pub passage: usize,
    /// How many of the entry's limits it shows.
    pub limits: usize,
    pub anchor: String,
    pub text: String,
}

impl SearchEntry {
    /// `passages` starts with the top of the page.
    pub(super) fn new(page: &PageInfo, mut passages: Vec<Passage>, links: &[PassageLink]) -> Self {
        let setting = |key| setting(page, key);
        let title = label(page.title);
        if passages[0].heading.is_empty() {
            passages[0].heading.clone_from(&title);
        }
        let path = bare(page.url.as_str());
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let mut fields = vec![(PageField::Surroundings, folders)];
        // A spec's facts have no top of their own, and must not compete for the cluster's name.
        if passages[0].start != Start::Continued {
            fields.extend([(PageField::Title, &*title), (PageField::Title, &passages[0].heading)]);
            fields.push((PageField::Address, name));
        }
        let surroundings = page.trail.iter().map(String::as_str).chain(page.cluster);
        fields.extend(surroundings.map(|text| (PageField::Surroundings, text)));
        let described = ["description", "keywords"].map(|key| page.front_matter.get(key));
        let keywords = described.into_iter().flatten().flat_map(yaml::texts);
        let tags = page.tags.iter().map(String::as_str);
        fields.extend(keywords.chain(tags).map(|text| (PageField::Keywords, text)));
        Self {
            is_listed: !is_on(&setting("exclude")),
            url: page.url.clone(),
            rows: passages.iter().enumerate().filter_map(printed).collect(),
            cluster: page.cluster.map(str::to_owned),
            boost: setting("boost").as_f64().filter(|boost| *boost > 0.0),
            postings: Postings::new(&passages, &fields),
            text: PageBlock::new(page, &passages),
            links: link_terms(page.url, &passages, links),
        }
    }
}

/// A key under `search` in the front matter. To MkDocs, `yes` is true, and `"2"` serves as a number.
fn setting(page: &PageInfo, key: &str) -> Value {
    match page.front_matter.get("search").map_or(&Value::Null, |search| &search[key]) {
        Value::String(text) => yaml::mkdocs_scalar(text),
        other => other.clone(),
    }
}

fn is_on(switch: &Value) -> bool {
    !(switch.is_null() || *switch == false || *switch == 0)
}

fn printed((index, passage): (usize, &Passage)) -> Option<PrintedFact> {
    let Start::Row(row) = &passage.start else { return None };
    let (anchor, text) = (passage.anchor.clone(), passage.text.clone());
    Some(PrintedFact { fact: row.fact.clone(), passage: index, limits: row.limits, anchor, text })
}

fn link_terms(from: &Url, passages: &[Passage], links: &[PassageLink]) -> Vec<(PageKey, TermHash)> {
    let own = PageKey::of(from.as_str());
    let mut terms = Vec::new();
    for link in links {
        let path = url::split_suffix(&link.href).0;
        if path.is_empty() || url::is_external(path) {
            continue;
        }
        let target = PageKey::of(&paths::join(from.folder(), &url::decode(path)));
        if target != own {
            let text = &passages[link.passage].text[link.text.clone()];
            words::split(text, |token, _, _| terms.push((target, postings::key(token))));
        }
    }
    terms.sort_unstable();
    terms.dedup();
    terms
}
