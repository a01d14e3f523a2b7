//! The search index: static files, of which a query fetches a few.
//!
//! [`extract`] does nearly all the work, on one page at a time. [`build`] only joins the results.
//! The index records what is where; `assets/clusterdoc/js/search/` reads it and does the ranking.
//!
//! | File under `search/` | Holds |
//! |---|---|
//! | `index.json` | which file has which terms and passages; a few numbers for each page |
//! | `terms/N.txt` | the postings of a range of terms |
//! | `text/PAGE-PASSAGE.txt` | titles and text, from that passage on |
//! | `words/N.txt` | the words of N characters, to correct typing errors |

mod content;
mod entry;
mod excerpts;
mod facts;
mod hosts;
mod numbers;
mod panels;
mod passages;
mod postings;
mod terms;
mod words;

use base::url::Url;
pub use entry::SearchEntry;
use serde_json::{Map, Value, json};
use spec::published::{PublicCluster, Publication};
use xxhash_rust::xxh3::Xxh3;

use crate::config;

/// The built-in groups of synonyms, one a line.
const SYNONYMS: &str = include_str!("search/synonyms.txt");

/// An output path and its content.
type IndexFile = (String, Vec<u8>);

/// What search needs to know of a page besides its text.
pub struct PageInfo<'a> {
    pub url: &'a Url,
    pub title: &'a str,
    /// The id of the cluster that the page is about.
    pub cluster: Option<&'a str>,
    pub tags: &'a [String],
    /// The titles of the navigation's sections above the page, outermost first.
    pub trail: &'a [String],
    pub front_matter: &'a Map<String, Value>,
}

/// Indexes one page.
pub fn extract(page: &PageInfo, article_html: &str) -> SearchEntry {
    let (passages, links) = passages::read(article_html);
    SearchEntry::new(page, passages, &links)
}

/// The files of the index. Pages are numbered in the order given, which also settles ties.
pub fn build(
    entries: &[&SearchEntry],
    publications: &[Publication],
    settings: &config::Search,
) -> Vec<IndexFile> {
    let mut pages: Vec<&SearchEntry> =
        entries.iter().copied().filter(|entry| entry.is_listed).collect();
    let rows = facts::main_rows(&pages);
    let facts = facts::entries(publications, &pages, &rows);
    pages.extend(&facts);
    let (terms, excerpts) = rayon::join(
        || terms::merge(&pages),
        || excerpts::pack(pages.iter().map(|page| &page.text)),
    );
    let mut files = terms.files;
    files.extend(excerpts.files);

    // The script adds this to its requests, so that no cache mixes the files of two builds.
    let mut version = Xxh3::new();
    for (_, bytes) in &files {
        version.update(bytes);
    }
    let has_pages = |cluster: &&PublicCluster| {
        pages.iter().any(|page| page.cluster.as_ref() == Some(&cluster.id))
    };
    let clusters: Vec<&PublicCluster> =
        publications.iter().map(|one| &one.cluster).filter(has_pages).collect();
    let cluster_of = |page: &&SearchEntry| {
        let position = clusters.iter().position(|it| page.cluster.as_ref() == Some(&it.id));
        position.map_or(0, |index| index + 1)
    };
    let boosts = pages.iter().enumerate().filter_map(|(index, page)| Some((index, page.boost?)));
    let index = json!({
        "version": format!("{:08x}", version.digest() >> 32),
        "shards": terms.starts,
        "chunks": excerpts.starts,
        "wordLengths": terms.word_lengths,
        "lengths": numbers::text(pages.iter().map(|page| logarithm(page.postings.length))),
        "links": numbers::text(terms.links_to.into_iter().map(logarithm)),
        "boosts": boosts.collect::<Vec<_>>(),
        "clusters": clusters.iter().map(|it| [&it.id, &it.name]).collect::<Vec<_>>(),
        "clusterOf": numbers::text(pages.iter().map(cluster_of)),
        "rowsOfLimits": numbers::text(facts::rows_of_limits(&rows).concat()),
        "stopWords": words::STOP_WORDS.as_slice(),
        "synonyms": synonyms(settings),
    });
    files.push(("search/index.json".to_owned(), index.to_string().into_bytes()));
    files
}

/// About twice the binary logarithm. Ranking needs no more of a count, and it compresses well.
fn logarithm(count: usize) -> usize {
    (count as u128 + 1).pow(2).ilog2() as usize
}

fn synonyms(settings: &config::Search) -> Vec<Vec<&str>> {
    let built_in = SYNONYMS.lines().map(|line| line.split(", ").collect());
    let own = settings.synonyms.iter().map(|group| group.iter().map(String::as_str).collect());
    built_in.chain(own).collect()
}
