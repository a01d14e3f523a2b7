//! Typesets prose: abbreviations, symbols, quotes and dashes.
//!
//! This is done on the way out, so that checks read `1/2` and `--mem` as the author typed them.

use base::escape::push_html;
use base::text::{ByteSet, is_word};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::markdown::Options;

/// Each use of an abbreviation repeats its meaning, so only so many are marked on a page.
const MAX_ABBREVIATION_USES: usize = 10_000;

const SYMBOLS: &[(&str, &str)] = &[
    ("(tm)", "™"),
    ("(c)", "©"),
    ("(r)", "®"),
    ("+/-", "±"),
    ("=/=", "≠"),
    ("<-->", "↔"),
    ("-->", "→"),
    ("<--", "←"),
];

/// Replaced only where they stand alone, which they do not in `1/2/2026` or `module/1/2`.
const WORDS: &[(&str, &str)] = &[
    ("1/2", "½"),
    ("1/3", "⅓"),
    ("2/3", "⅔"),
    ("1/4", "¼"),
    ("3/4", "¾"),
    ("1/5", "⅕"),
    ("2/5", "⅖"),
    ("3/5", "⅗"),
    ("4/5", "⅘"),
    ("1/6", "⅙"),
    ("5/6", "⅚"),
    ("1/8", "⅛"),
    ("3/8", "⅜"),
    ("5/8", "⅝"),
    ("7/8", "⅞"),
];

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
            ByteSet::of(&terms().filter_map(|term| term.bytes().next()).collect::<Vec<_>>());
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
            let mut found = self.abbreviation(before, rest);
            if found.is_none() && self.options.smart_symbols {
                found = symbol(last, rest);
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

    /// The length of the term that `text` starts with, and the HTML to put in its place. [`symbol`]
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

fn symbol(before: char, text: &str) -> Option<(usize, String)> {
    let digits = text.bytes().take(8).take_while(u8::is_ascii_digit).count();
    if digits == 0 {
        let (typed, sign) = SYMBOLS.iter().find(|(typed, _)| text.starts_with(typed))?;
        let is_in_row =
            before == '-' || (typed.ends_with('-') && text[typed.len()..].starts_with('-'));
        return (!is_in_row).then(|| (typed.len(), (*sign).to_owned()));
    }
    let (word, after) = text.split_at_checked(digits + 2)?;
    let goes_on = after.starts_with(|c| is_word(c) || c == '/')
        || after.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(is_word));
    if is_word(before) || "/.,".contains(before) || goes_on {
        return None;
    }
    match word.split_at(digits) {
        (number, ending @ ("st" | "nd" | "rd" | "th")) => {
            Some((word.len(), format!("{number}<sup>{ending}</sup>")))
        }
        _ => {
            WORDS.iter().find(|known| known.0 == word).map(|known| (word.len(), known.1.to_owned()))
        }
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
