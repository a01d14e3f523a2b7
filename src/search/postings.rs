//! Where each term occurs in one page, already in the form in which it is published.
//!
//! ```text
//! posting  = [about] passage*         the index puts the page and two flags before it
//! about    = fields + 16 × words in the title
//! passage  = (8 × step + 2 × weight + more) [words in the heading, passages below it] position+
//! position = 2 × step + more
//! ```
//!
//! Steps count from the passage or position before. `more` is 0 on the last of its list. The two
//! numbers in brackets follow the weight of a heading; no passages are below the name of a row.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::passages::{Passage, Start, Weight};
use super::words::{self, TokenRole};
use super::{hosts, numbers};

/// A text that describes the page as a whole. Each is one bit of `fields`.
#[derive(Clone, Copy)]
pub enum PageField {
    Title = 1,
    /// The last part of the address.
    Address = 2,
    /// Folders, sections of the navigation, and the cluster.
    Surroundings = 4,
    /// Tags, keywords and the description.
    Keywords = 8,
}

/// The hash of a term. If two terms had the same, they would merely share their results.
pub type TermHash = u64;

pub fn key(token: &str) -> TermHash {
    xxh3_64(words::term(token).as_bytes())
}

/// The terms of one page. They share two buffers, since a site keeps millions of them.
#[derive(Default)]
pub struct Postings {
    terms: Vec<TermRecord>,
    spellings: Box<str>,
    bytes: Box<[u8]>,
    /// The number of words in the page.
    pub length: usize,
}

/// A term of a page. `spelling` and `bytes` are where its parts end in the buffers of [`Postings`].
struct TermRecord {
    key: TermHash,
    spelling: u32,
    bytes: u32,
    flags: u8,
    is_word: bool,
}

pub struct Posting<'a> {
    pub key: TermHash,
    /// The first token that gave the term.
    pub spelling: &'a str,
    /// Whether that token was a word by itself, and so could be what a typing error meant.
    pub is_word: bool,
    /// 1 if `bytes` holds a field, plus 2 if it holds passages.
    pub flags: u8,
    pub bytes: &'a [u8],
}

impl Postings {
    pub fn new(passages: &[Passage], fields: &[(PageField, &str)]) -> Self {
        let bytes: usize = passages.iter().map(|passage| passage.text.len()).sum();
        let mut collector = Collector::default();
        collector.known.reserve(bytes.min(1 << 15) / 8);
        collector.terms.reserve(bytes.min(1 << 15) / 8);
        collector.spellings.reserve(bytes.min(1 << 15) / 2);
        collector.occurrences.reserve(bytes / 6);
        let headings: Vec<_> = (0..passages.len())
            .map(|index| (collector.passage(index, &passages[index]), extent(&passages[index..])))
            .collect();
        for (field, text) in fields {
            collector.field(*field, text);
        }
        collector.finish(&headings)
    }

    pub fn iter(&self) -> impl Iterator<Item = Posting<'_>> {
        let mut starts = (0, 0);
        self.terms.iter().map(move |record| {
            let (spelling, bytes) = starts;
            starts = (record.spelling as usize, record.bytes as usize);
            Posting {
                key: record.key,
                spelling: &self.spellings[spelling..starts.0],
                is_word: record.is_word,
                flags: record.flags,
                bytes: &self.bytes[bytes..starts.1],
            }
        })
    }
}

/// How many passages are under the heading of the first one, including that one.
fn extent(passages: &[Passage]) -> usize {
    let level = match passages[0].start {
        // The title is a field of the page, which covers the rest.
        Start::Section(0) => u8::MAX,
        Start::Section(level) => level,
        Start::Continued | Start::Row(_) => return 0,
    };
    let is_below = |p: &&Passage| !matches!(p.start, Start::Section(other) if other <= level);
    1 + passages[1..].iter().take_while(is_below).count()
}

/// Ends a chain of occurrences, and stands for a stop word.
const NONE: u32 = u32::MAX;

/// A term while the page is being read, with its first and last occurrence.
struct OpenTerm {
    record: TermRecord,
    first: u32,
    last: u32,
    fields: u8,
    title_words: u8,
}

#[derive(Clone, Copy)]
struct Occurrence {
    passage: u32,
    position: u32,
    weight: Weight,
    /// The next occurrence of the same term.
    next: u32,
}

#[derive(Default)]
struct Collector {
    known: FxHashMap<TermHash, u32>,
    terms: Vec<OpenTerm>,
    spellings: String,
    occurrences: Vec<Occurrence>,
    passage: u32,
    position: u32,
    length: usize,
}

impl Collector {
    /// Adds a passage, and gives the number of words in its heading.
    fn passage(&mut self, index: usize, passage: &Passage) -> usize {
        (self.passage, self.position) = (index as u32, 0);
        if passage.start != Start::Continued {
            self.text(&passage.heading, &[(0, Weight::Heading)]);
        }
        let heading_words = self.position as usize;
        if let Start::Row(row) = &passage.start {
            self.text(row.entry().0, &[(0, Weight::Strong)]);
            // A host that is listed by itself names the row as much as one in a range does.
            for host in row.hosts.split(',').filter(|host| host.starts_with(char::is_alphabetic)) {
                if !host.contains('[') {
                    self.text(host, &[(0, Weight::Heading)]);
                }
            }
            hosts::lists(&row.hosts, |list, _| self.add(list, TokenRole::Whole, Weight::Heading));
        }
        self.position += 2;
        self.text(&passage.text, &passage.weights);
        hosts::lists(&passage.text, |list, _| self.add(list, TokenRole::Whole, Weight::Prose));
        self.length += self.position as usize;
        heading_words
    }

    fn text(&mut self, text: &str, mut weights: &[(usize, Weight)]) {
        let mut weight = Weight::Prose;
        words::split(text, |token, role, at| {
            while let [(from, next), rest @ ..] = weights
                && *from <= at
            {
                (weight, weights) = (*next, rest);
            }
            // A heading that names HyperQueue is not about queues.
            let most = if role == TokenRole::Piece { Weight::Prose } else { Weight::Heading };
            self.add(token, role, weight.min(most));
        });
    }

    fn add(&mut self, token: &str, role: TokenRole, weight: Weight) {
        let id = self.intern(token, role);
        let Some(term) = self.terms.get_mut(id as usize) else { return };
        self.position += u32::from(role == TokenRole::Word);
        let index = self.occurrences.len() as u32;
        match self.occurrences.get_mut(term.last as usize) {
            Some(last) => last.next = index,
            None => term.first = index,
        }
        term.last = index;
        let (passage, position) = (self.passage, self.position);
        self.occurrences.push(Occurrence { passage, position, weight, next: NONE });
    }

    fn field(&mut self, field: PageField, text: &str) {
        let (mut ids, mut count) = (Vec::new(), 0_u8);
        words::split(text, |token, role, _| {
            let id = if role == TokenRole::Piece { NONE } else { self.intern(token, role) };
            if id != NONE {
                ids.push(id);
                count = count.saturating_add(u8::from(role == TokenRole::Word));
            }
        });
        for id in ids {
            let term = &mut self.terms[id as usize];
            term.fields |= field as u8;
            if matches!(field, PageField::Title)
                && (term.title_words == 0 || count < term.title_words)
            {
                term.title_words = count;
            }
        }
    }

    #[inline]
    fn intern(&mut self, token: &str, role: TokenRole) -> u32 {
        if words::is_stop_word(token) {
            return NONE;
        }
        let key = key(token);
        *self.known.entry(key).or_insert_with(|| {
            self.spellings.push_str(token);
            let spelling = self.spellings.len() as u32;
            let is_word = role != TokenRole::Whole;
            let record = TermRecord { key, spelling, bytes: 0, flags: 0, is_word };
            let term = OpenTerm { record, first: NONE, last: NONE, fields: 0, title_words: 0 };
            self.terms.push(term);
            self.terms.len() as u32 - 1
        })
    }

    fn finish(self, headings: &[(usize, usize)]) -> Postings {
        let mut bytes = Vec::with_capacity(self.occurrences.len() * 4);
        let mut terms = Vec::with_capacity(self.terms.len());
        let mut chain = Vec::new();
        for OpenTerm { record, first, fields, title_words, .. } in self.terms {
            if fields != 0 {
                numbers::push(&mut bytes, usize::from(fields) + 16 * usize::from(title_words));
            }
            let at = |index: u32| self.occurrences.get(index as usize);
            chain.clear();
            chain.extend(std::iter::successors(at(first), |occurrence| at(occurrence.next)));
            push_passages(&mut bytes, &chain, headings);
            let flags = u8::from(fields != 0) + 2 * u8::from(first != NONE);
            terms.push(TermRecord { bytes: bytes.len() as u32, flags, ..record });
        }
        // Copies fit exactly, and the next page reuses the memory that is given back.
        let (spellings, bytes) = (self.spellings.as_str().into(), bytes.as_slice().into());
        Postings { terms, spellings, bytes, length: self.length }
    }
}

/// Writes the occurrences of one term. `headings` has the two numbers of each passage's heading.
fn push_passages(out: &mut Vec<u8>, occurrences: &[Occurrence], headings: &[(usize, usize)]) {
    let mut passages = occurrences.chunk_by(|a, b| a.passage == b.passage).peekable();
    let mut previous = 0;
    while let Some(found) = passages.next() {
        // A heading comes first in its passage, so only the first occurrence can have that weight.
        let later = found[1..].iter().map(|it| it.weight.min(Weight::Strong));
        let (passage, weight) = (found[0].passage as usize, later.fold(found[0].weight, Ord::max));
        let more = usize::from(passages.peek().is_some());
        numbers::push(out, 8 * (passage - previous) + 2 * weight as usize + more);
        if weight == Weight::Heading {
            numbers::push(out, headings[passage].0);
            numbers::push(out, headings[passage].1);
        }
        let mut position = 0;
        for (count, occurrence) in (1..).zip(found) {
            let step = (occurrence.position - position) as usize;
            numbers::push(out, 2 * step + usize::from(count < found.len()));
            position = occurrence.position;
        }
        previous = passage;
    }
}
