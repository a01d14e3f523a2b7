//! Typesets prose: abbreviations, symbols, quotes and dashes.
//!
//! This is done on the way out, so that checks read `1/2` and `--mem` as the author typed them.

use base::escape::push_html;
use base::text::{ByteSet, is_word};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::markdown::{Options, symbol_at};

/// Each use of an abbreviation repeats its meaning, so only so many are marked on a page.
const MAX_ABBREVIATION_USES: usize = 10_000;

/// Text that was copied from a PDF has these within words. Python-Markdown drops them.
const UNSEEN: [u8; 2] = [2, 3];

pub struct Typesetter<'a> {
    abbreviations: &'a IndexMap<String, String>,
    /// The lengths of the terms, longest first.
    lengths: Vec<usize>,
    uses: usize,
    options: &'a Options,
    /// The bytes at which something may have to be done.
    starts: ByteSet,
    /// The character before the text that is written next.
    last: char,
}

impl<'a> Typesetter<'a> {
    pub fn new(abbreviations: &'a IndexMap<String, String>, options: &'a Options) -> Self {
        let terms = || abbreviations.keys().chain(options.glossary.samples());
        let lengths: FxHashSet<usize> = terms().map(String::len).filter(|&len| len > 0).collect();
        let mut lengths = Vec::from_iter(lengths);
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        let mut starts =
            ByteSet::of(&terms().filter_map(|term| term.bytes().next()).collect::<Vec<_>>())
                .with(&UNSEEN);
        if options.smart_symbols {
            starts = starts.with(b"(+=<-0123456789");
        }
        if options.smart_punctuation {
            starts = starts.with(b"\"'-.");
        }
        Self { abbreviations, lengths, uses: 0, options, starts, last: ' ' }
    }

    pub fn start_run(&mut self) {
        self.last = ' ';
    }

    /// Notes that code or the like was written, after which a quote closes.
    pub fn pass_word(&mut self) {
        self.last = 'x';
    }

    pub fn write(&mut self, text: &str, out: &mut String) {
        let (mut done, mut at) = (0, 0);
        while let Some(distance) = self.starts.find(&text.as_bytes()[at..]) {
            at += distance;
            let (before, rest) = (text[..at].chars().next_back(), &text[at..]);
            let last = before.unwrap_or(self.last);
            let unseen = UNSEEN.contains(&rest.as_bytes()[0]).then(|| (1, String::new()));
            let mut found = unseen.or_else(|| self.abbreviation(before, rest));
            if found.is_none() && self.options.smart_symbols {
                found = symbol_at(last, rest, &self.options.symbols);
            }
            if found.is_none() && self.options.smart_punctuation {
                found = punctuation(last, rest);
            }
            let Some((len, html)) = found else {
                at += 1;
                continue;
            };
            push_html(out, &text[done..at]);
            out.push_str(&html);
            (done, at) = (at + len, at + len);
        }
        push_html(out, &text[done..]);
        self.last = text.chars().next_back().unwrap_or(self.last);
    }

    /// The length of the term that `text` starts with, and the HTML to put in its place. [`symbol_at`]
    /// and [`punctuation`] answer in the same way.
    fn abbreviation(&mut self, before: Option<char>, text: &str) -> Option<(usize, String)> {
        if before.is_some_and(is_word) || self.uses >= MAX_ABBREVIATION_USES {
            return None;
        }
        let (term, meaning) = self.lengths.iter().find_map(|&len| {
            let (term, after) = text.split_at_checked(len)?;
            let meaning = || self.abbreviations.get(term).or(self.options.glossary.meaning(term));
            let meaning = (!after.starts_with(is_word)).then(meaning)??;
            (!meaning.is_empty()).then_some((term, meaning))
        })?;
        self.uses += 1;
        let (shown, title) = (base::escape::html(term), base::escape::html(meaning));
        Some((term.len(), format!("<abbr title=\"{title}\">{shown}</abbr>")))
    }
}

fn punctuation(before: char, text: &str) -> Option<(usize, String)> {
    let opens = before.is_whitespace() || "([{-–—".contains(before);
    let dashes = text.bytes().take(4).take_while(|&byte| byte == b'-').count();
    // An option stays as it must be typed.
    let is_option = !is_word(before) && text[dashes..].starts_with(char::is_alphabetic);
    let (len, sign) = match (text.as_bytes()[0], dashes) {
        (b'"', _) => (1, if opens { "“" } else { "”" }),
        (b'\'', _) => (1, if opens || before == '"' { "‘" } else { "’" }),
        (b'.', _) if text.starts_with("...") => (3, "…"),
        _ if before == '-' => return None,
        (_, 2) if !is_option => (2, "–"),
        (_, 3) => (3, "—"),
        _ => return None,
    };
    Some((len, sign.to_owned()))
}
