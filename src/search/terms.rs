//! Merges the postings of all pages, and cuts them into files by ranges of terms.
//!
//! A line has three parts with tabs between them: the term; for each page, 4 × its step plus its
//! flags, and its posting; and for each page that links call by the term, its step and how many
//! pages do so.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::entry::Address;
use super::postings::{Key, Posting};
use super::{Entry, File, numbers, words};

/// A query fetches one file for each of its words.
const SMALLEST_SHARD: usize = 10 * 1024;
/// Beyond this many files they grow instead, because every query fetches the list of them.
const MOST_SHARDS: usize = 1500;
/// How many of the commonest words a typing error can be corrected to.
const MOST_WORDS: usize = 20_000;
/// The lengths of those words. Shorter ones are too much alike to guess between.
const WORD_LENGTHS: std::ops::RangeInclusive<usize> = 3..=24;

pub struct Terms {
    pub files: Vec<File>,
    /// For each shard, the shortest text that sorts after the terms of the shard before.
    pub starts: Vec<String>,
    /// The lengths for which there is a list of words.
    pub word_lengths: Vec<usize>,
    /// For each page, how many others link to it.
    pub links_to: Vec<usize>,
}

struct List<'a> {
    term: Cow<'a, str>,
    /// How the term is spelt as a word, if it is one.
    word: Option<&'a str>,
    id: usize,
    pages: u32,
    /// The length of its line, with the line's end.
    size: usize,
    /// The third part of its line, within the bytes of all links.
    links: Range<usize>,
}

/// What each posting touches of its term's list. It is kept small to stay in the processor's cache.
#[derive(Clone, Copy, Default)]
struct Cursor {
    last_page: u32,
    /// While measuring, bytes and pages so far. While writing, the offset and the file.
    at: u32,
    within: u32,
    is_word: bool,
}

impl Cursor {
    /// The number that goes before a page's posting.
    fn step_to(&mut self, page: usize, posting: &Posting) -> usize {
        let last = mem::replace(&mut self.last_page, page as u32) as usize;
        4 * (page - last) + usize::from(posting.flags)
    }
}

/// Measures every line first, so that each posting is then copied once, straight to its file.
pub fn merge(pages: &[&Entry]) -> Terms {
    let mut known: FxHashMap<Key, u32> = FxHashMap::default();
    let (mut lists, mut cursors) = (Vec::new(), Vec::new());
    let mut ids = Vec::with_capacity(pages.iter().map(|entry| entry.postings.iter().len()).sum());
    for (page, entry) in pages.iter().enumerate() {
        for posting in entry.postings.iter() {
            let id = *known.entry(posting.key).or_insert_with(|| {
                let (term, id) = (words::term(posting.spelling), lists.len());
                lists.push(List { term, word: None, id, pages: 0, size: 0, links: 0..0 });
                cursors.push(Cursor::default());
                id as u32
            });
            ids.push(id);
            let cursor = &mut cursors[id as usize];
            let size = numbers::size(cursor.step_to(page, &posting)) + posting.bytes.len();
            (cursor.at, cursor.within) = (cursor.at + size as u32, cursor.within + 1);
            if !cursor.is_word && posting.is_word {
                (cursor.is_word, lists[id as usize].word) = (true, Some(posting.spelling));
            }
        }
    }
    let (links, links_to) = links(pages, &known, &mut lists);
    for (list, cursor) in lists.iter_mut().zip(&cursors) {
        list.pages = cursor.within;
        list.size = list.term.len() + 1 + cursor.at as usize + list.links.len() + 1;
    }
    lists.sort_by_cached_key(|list| (first_bytes(&list.term), list.term.clone()));

    let (starts, mut files) = lay_out(&lists, &links, &mut cursors);
    let mut ids = ids.into_iter();
    for (page, entry) in pages.iter().enumerate() {
        for (posting, id) in entry.postings.iter().zip(&mut ids) {
            let cursor = &mut cursors[id as usize];
            let line = &mut files[cursor.within as usize].1[cursor.at as usize..];
            let head = numbers::write(line, cursor.step_to(page, &posting));
            line[head..head + posting.bytes.len()].copy_from_slice(posting.bytes);
            cursor.at += (head + posting.bytes.len()) as u32;
        }
    }
    let words = word_lists(&lists);
    let word_lengths = words.keys().copied().collect();
    files.extend(words.into_iter().map(|(n, text)| (format!("search/words/{n}.txt"), text)));
    Terms { files, starts, word_lengths, links_to }
}

/// A number that orders most terms without a look at their text.
fn first_bytes(term: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| term.as_bytes().get(at).copied().unwrap_or(0)))
}

/// The third parts of all lines, and for each page how many others link to it.
fn links(
    pages: &[&Entry],
    known: &FxHashMap<Key, u32>,
    lists: &mut [List],
) -> (Vec<u8>, Vec<usize>) {
    // In reverse, so that the first of two entries with one address gets its links.
    let numbered: FxHashMap<_, _> = (pages.iter().enumerate().rev())
        .map(|(page, entry)| (Address::of(entry.url.as_str()), page))
        .collect();
    let mut links_to = vec![0; pages.len()];
    let mut named = Vec::new();
    for links in pages.iter().flat_map(|entry| entry.links.chunk_by(|a, b| a.0 == b.0)) {
        let Some(&target) = numbered.get(&links[0].0) else { continue };
        links_to[target] += 1;
        named.extend(links.iter().filter_map(|(_, key)| Some((*known.get(key)?, target))));
    }
    named.sort_unstable();
    let mut bytes = Vec::new();
    for of_term in named.chunk_by(|a, b| a.0 == b.0) {
        let (start, mut previous) = (bytes.len(), 0);
        bytes.push(b'\t');
        for same in of_term.chunk_by(|a, b| a == b) {
            numbers::push(&mut bytes, same[0].1 - previous);
            numbers::push(&mut bytes, same.len());
            previous = same[0].1;
        }
        lists[of_term[0].0 as usize].links = start..bytes.len();
    }
    (bytes, links_to)
}

fn size(lists: &[List]) -> usize {
    lists.iter().map(|list| list.size).sum()
}

/// Where each shard starts, and its file with gaps for the postings, at which it sets the cursors.
fn lay_out(lists: &[List], links: &[u8], cursors: &mut [Cursor]) -> (Vec<String>, Vec<File>) {
    let limit = SMALLEST_SHARD * size(lists).div_ceil(SMALLEST_SHARD * MOST_SHARDS);
    let mut families = Vec::new();
    divide(lists, 0, limit, &mut families);
    let (mut starts, mut files): (Vec<String>, Vec<File>) = Default::default();
    for (prefix, family) in families {
        if files.last().is_none_or(|(_, bytes)| bytes.len() + size(family) > limit) {
            files.push((format!("search/terms/{}.txt", starts.len()), Vec::with_capacity(limit)));
            starts.push(prefix.to_owned());
        }
        let within = files.len() - 1;
        let file = &mut files[within].1;
        for list in family {
            let end = file.len() + list.size;
            file.extend_from_slice(list.term.as_bytes());
            file.push(b'\t');
            let (at, within) = (file.len() as u32, within as u32);
            cursors[list.id] = Cursor { at, within, ..Cursor::default() };
            file.resize(end - list.links.len() - 1, 0);
            file.extend_from_slice(&links[list.links.clone()]);
            file.push(b'\n');
        }
    }
    (starts, files)
}

/// Divides terms that share `depth` characters into families that each go into one file.
///
/// Terms that start alike stay together even at some cost, since a query asks for the other forms
/// and completions of its words. Cuts at short prefixes also stay put when a page is edited.
fn divide<'a>(
    lists: &'a [List<'a>],
    depth: usize,
    limit: usize,
    families: &mut Vec<(&'a str, &'a [List<'a>])>,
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
fn word_lists(lists: &[List]) -> BTreeMap<usize, Vec<u8>> {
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
