//! Merges the postings of all pages, and cuts them into files by ranges of terms.
//!
//! A line has three parts with tabs between them: the term; for each page, 4 × its step plus its
//! flags, and its posting; and for each page that links call by the term, its step and how many
//! pages do so.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::entry::PageKey;
use super::postings::TermHash;
use super::{IndexFile, SearchEntry, numbers, words};

/// A query fetches one file for each of its words.
const SMALLEST_SHARD: usize = 10 * 1024;
/// Beyond this many files they grow instead, because every query fetches the list of them.
const MOST_SHARDS: usize = 1500;
/// How many of the commonest words a typing error can be corrected to.
const MOST_WORDS: usize = 20_000;
/// The lengths of those words. Shorter ones are too much alike to guess between.
const WORD_LENGTHS: std::ops::RangeInclusive<usize> = 3..=24;

pub struct TermFiles {
    pub files: Vec<IndexFile>,
    /// For each shard, the shortest text that sorts after the terms of the shard before.
    pub starts: Vec<String>,
    /// The lengths for which there is a list of words.
    pub word_lengths: Vec<usize>,
    /// For each page, how many others link to it.
    pub links_to: Vec<usize>,
}

/// One term with the postings of all pages.
struct PostingList<'a> {
    term: Cow<'a, str>,
    /// How the term is spelt as a word, if it is one.
    word: Option<&'a str>,
    pages: u32,
    last_page: usize,
    /// Its line, without the term and the tab after it, and without the line's end.
    bytes: Vec<u8>,
}

pub fn merge(pages: &[&SearchEntry]) -> TermFiles {
    let mut lists: FxHashMap<TermHash, PostingList> = FxHashMap::default();
    for (page, entry) in pages.iter().enumerate() {
        for posting in entry.postings.iter() {
            let list = lists.entry(posting.key).or_insert_with(|| {
                let term = words::term(posting.spelling);
                PostingList { term, word: None, pages: 0, last_page: 0, bytes: Vec::new() }
            });
            let step = page - list.last_page;
            numbers::push(&mut list.bytes, 4 * step + usize::from(posting.flags));
            list.bytes.extend_from_slice(posting.bytes);
            (list.pages, list.last_page) = (list.pages + 1, page);
            if posting.is_word {
                list.word.get_or_insert(posting.spelling);
            }
        }
    }
    let links_to = add_links(pages, &mut lists);
    let mut lists: Vec<PostingList> = lists.into_values().collect();
    lists.sort_unstable_by(|a, b| a.term.cmp(&b.term));

    let (starts, mut files) = shards(&lists);
    let words = word_lists(&lists);
    let word_lengths = words.keys().copied().collect();
    files.extend(words.into_iter().map(|(n, text)| (format!("search/words/{n}.txt"), text)));
    TermFiles { files, starts, word_lengths, links_to }
}

/// Adds the third part to each line that has one, and counts for each page the others that link to it.
fn add_links(pages: &[&SearchEntry], lists: &mut FxHashMap<TermHash, PostingList>) -> Vec<usize> {
    // In reverse, so that the first of two entries with one address gets its links.
    let numbered: FxHashMap<_, _> = (pages.iter().enumerate().rev())
        .map(|(page, entry)| (PageKey::of(entry.url.as_str()), page))
        .collect();
    let mut links_to = vec![0; pages.len()];
    let mut named = Vec::new();
    for links in pages.iter().flat_map(|entry| entry.links.chunk_by(|a, b| a.0 == b.0)) {
        let Some(&target) = numbered.get(&links[0].0) else { continue };
        links_to[target] += 1;
        named.extend(links.iter().map(|&(_, term)| (term, target)));
    }
    named.sort_unstable();
    for of_term in named.chunk_by(|a, b| a.0 == b.0) {
        let Some(PostingList { bytes, .. }) = lists.get_mut(&of_term[0].0) else { continue };
        bytes.push(b'\t');
        let mut previous = 0;
        for same in of_term.chunk_by(|a, b| a == b) {
            numbers::push(bytes, same[0].1 - previous);
            numbers::push(bytes, same.len());
            previous = same[0].1;
        }
    }
    links_to
}

/// The bytes that the lines of these terms take in a file.
fn size(lists: &[PostingList]) -> usize {
    lists.iter().map(|list| list.term.len() + list.bytes.len() + "\t\n".len()).sum()
}

/// Where each shard starts, and its file.
fn shards(lists: &[PostingList]) -> (Vec<String>, Vec<IndexFile>) {
    let limit = SMALLEST_SHARD * size(lists).div_ceil(SMALLEST_SHARD * MOST_SHARDS);
    let mut families = Vec::new();
    divide(lists, 0, limit, &mut families);
    let (mut starts, mut files): (Vec<String>, Vec<IndexFile>) = Default::default();
    for (prefix, family) in families {
        if files.last().is_none_or(|(_, bytes)| bytes.len() + size(family) > limit) {
            files.push((format!("search/terms/{}.txt", starts.len()), Vec::with_capacity(limit)));
            starts.push(prefix.to_owned());
        }
        let (_, file) = &mut files[starts.len() - 1];
        for list in family {
            for part in [list.term.as_bytes(), b"\t", &list.bytes, b"\n"] {
                file.extend_from_slice(part);
            }
        }
    }
    (starts, files)
}

/// Divides terms that share `depth` characters into families that each go into one file.
///
/// Terms that start alike stay together even at some cost, since a query asks for the other forms
/// and completions of its words. Cuts at short prefixes also stay put when a page is edited.
fn divide<'a>(
    lists: &'a [PostingList<'a>],
    depth: usize,
    limit: usize,
    families: &mut Vec<(&'a str, &'a [PostingList<'a>])>,
) {
    const DEEPEST: usize = 16;
    fn prefix(term: &str, length: usize) -> &str {
        &term[..term.char_indices().nth(length).map_or(term.len(), |(at, _)| at)]
    }
    let Some(first) = lists.first() else { return };
    let room = if depth < 3 { limit } else { 2 * limit };
    if lists.len() == 1 || depth == DEEPEST || size(lists) <= room {
        return families.push((prefix(&first.term, depth), lists));
    }
    for family in lists.chunk_by(|a, b| prefix(&a.term, depth + 1) == prefix(&b.term, depth + 1)) {
        divide(family, depth + 1, limit, families);
    }
}

/// By the length of the term, lines of a word and a character for the logarithm of its pages.
fn word_lists(lists: &[PostingList]) -> BTreeMap<usize, Vec<u8>> {
    let mut words: Vec<_> = (lists.iter())
        .filter_map(|list| Some((list.word?, list.term.chars().count(), list.pages)))
        .filter(|(word, length, _)| {
            WORD_LENGTHS.contains(length)
                && word.starts_with(char::is_alphabetic)
                && word.bytes().filter(u8::is_ascii_digit).count() <= 2
        })
        .collect();
    if words.len() > MOST_WORDS {
        words.sort_by_key(|(.., pages)| Reverse(*pages));
        words.truncate(MOST_WORDS);
        words.sort_unstable();
    }
    let mut files = BTreeMap::<usize, Vec<u8>>::new();
    for (word, length, pages) in words {
        let file = files.entry(length).or_default();
        file.extend_from_slice(word.as_bytes());
        numbers::push(file, pages.ilog2() as usize);
        file.push(b'\n');
    }
    files
}
