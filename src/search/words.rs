//! Splits text into the terms of the index.
//!
//! `assets/clusterdoc/js/search/words.js` does the same to queries. Both are tested on
//! `tests/fixtures/search/words.json`, so a change here needs a row there.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Words that say nothing about a page. They take no position, so phrases match across them.
pub const STOP_WORDS: [&str; 44] = [
    "a", "also", "an", "and", "are", "as", "at", "be", "been", "but", "by", "can", "do", "does",
    "for", "from", "has", "have", "i", "if", "in", "is", "it", "its", "me", "my", "of", "on", "or",
    "s", "so", "t", "that", "the", "there", "these", "this", "to", "was", "we", "will", "with",
    "you", "your",
];

/// Longer terms are hashes and keys, which nobody types. In characters.
const LONGEST_TERM: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenRole {
    /// A run of letters and digits.
    Word,
    /// A piece of the word before it: `Max` of `MaxTime`.
    Piece,
    /// The words before it as one name: `mem-per-cpu`, `--mem`, `$HOME`, `%A`.
    Whole,
}

/// Calls `emit` with each token in lower case and without accents, its role and its offset.
pub fn split(text: &str, mut emit: impl FnMut(&str, TokenRole, usize)) {
    let mut emit = |token: &str, role, at| {
        if token.len() <= LONGEST_TERM || token.chars().count() <= LONGEST_TERM {
            emit(token, role, at);
        }
    };
    let bytes = text.as_bytes();
    let (mut folded, mut whole) = (String::new(), String::new());
    let mut at = 0;
    while at < bytes.len() {
        // Most of any text is plain words with single spaces between them.
        let end = at + bytes[at..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let is_marked = || sigil(&bytes[..at]).is_some() || is_placeholder(bytes, at);
        if end > at && bytes.get(end) == Some(&b' ') && !is_marked() {
            emit(&text[at..end], TokenRole::Word, at);
            at = end + 1;
            continue;
        }
        let Some(mut word) = word_at(text, at) else {
            at += if bytes[at].is_ascii() { 1 } else { char_at(text, at).len_utf8() };
            continue;
        };
        let start = at;
        whole.clear();
        loop {
            let token = if word.is_plain { word.text } else { fold(word.text, &mut folded) };
            emit(token, TokenRole::Word, at);
            if is_placeholder(bytes, at) {
                emit(&format!("%{token}"), TokenRole::Whole, at);
            }
            let (is_first, end) = (at == start, at + word.text.len());
            let next = if word.stands_alone { None } else { joined_word(text, end) };
            let sigil = if is_first && next.is_none() { sigil(&bytes[..start]) } else { None };
            whole.extend(sigil);
            if !is_first || next.is_some() || sigil.is_some() {
                push_joined(&mut whole, token);
            }
            if !word.is_plain {
                pieces(word.text, |piece| emit(fold(piece, &mut folded), TokenRole::Piece, at));
            }
            at = end;
            let Some(joined) = next else { break };
            (at, word) = joined;
        }
        if !whole.is_empty() {
            emit(&whole, TokenRole::Whole, start);
        }
    }
}

/// The term under which a token is indexed: plurals are made singular.
///
/// It need not be a word, as long as both numbers agree: `cache` and `caches` give `cach`.
pub fn term(token: &str) -> Cow<'_, str> {
    let without = |bytes: usize| Cow::Borrowed(&token[..token.len() - bytes]);
    match token.as_bytes() {
        [_, _, .., b'i', b'e', b's'] => without(3) + "y",
        [.., b's', b's', b'e', b's'] | [_, _, .., b'x', b'e', b's'] => without(2),
        [_, .., b'c' | b's', b'h', b'e', b's'] => without(2),
        [_, .., b'c', b'h', b'e'] => without(1),
        [.., b's', b's'] => token.into(),
        [_, _, _, .., b's'] if token.is_ascii() => without(1),
        _ => token.into(),
    }
}

pub fn is_stop_word(token: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.into_iter().collect());
    token.is_empty() || WORDS.contains(token)
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    /// Already in lower-case ASCII.
    is_plain: bool,
    /// A character of a script that is written without spaces.
    stands_alone: bool,
}

#[inline]
fn word_at(text: &str, start: usize) -> Option<Word<'_>> {
    let bytes = text.as_bytes();
    let (mut end, mut is_plain) = (start, true);
    while let Some(&byte) = bytes.get(end) {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' => end += 1,
            b'A'..=b'Z' => (end, is_plain) = (end + 1, false),
            0..=127 => break,
            _ => {
                let c = char_at(text, end);
                if is_unspaced(c) && end == start {
                    let text = &text[start..start + c.len_utf8()];
                    return Some(Word { text, is_plain: true, stands_alone: true });
                }
                let belongs = if is_combining_mark(c) { end > start } else { c.is_alphanumeric() };
                if is_unspaced(c) || !belongs {
                    break;
                }
                (end, is_plain) = (end + c.len_utf8(), false);
            }
        }
    }
    if end == start {
        return None;
    }
    if bytes[end..].starts_with(b"++") {
        end += 2;
    }
    Some(Word { text: &text[start..end], is_plain, stands_alone: false })
}

/// The word that a hyphen, a dot or underscores join to the one that ends at `end`.
fn joined_word(text: &str, end: usize) -> Option<(usize, Word<'_>)> {
    let start = match text.as_bytes()[end..] {
        [b'_', b'_', ..] => end + 2,
        [b'_' | b'-' | b'.', ..] => end + 1,
        _ => return None,
    };
    word_at(text, start).filter(|word| !word.stands_alone).map(|word| (start, word))
}

/// Joiners are dropped, so that `wall-time` is `walltime`, but `3.1.1` must not be `3.11`.
fn push_joined(whole: &mut String, token: &str) {
    let is_digit = |c: char| c.is_ascii_digit();
    if whole.ends_with(is_digit) && token.starts_with(is_digit) {
        whole.push('.');
    }
    whole.push_str(token);
}

/// The mark of an option or a variable, if one ends `before`.
fn sigil(before: &[u8]) -> Option<char> {
    match before {
        [.., b'-'] => Some('-'),
        [.., b'$'] | [.., b'$', b'{'] => Some('$'),
        _ => None,
    }
}

/// Whether the word at `at` is like the `a` of `%a.out`: a name by itself, whatever follows it.
fn is_placeholder(bytes: &[u8], at: usize) -> bool {
    bytes[..at].ends_with(b"%") && bytes[at].is_ascii_alphabetic()
}

/// The pieces of a word in camel case, if it has several: `QOS`, `Max`, `Wall`. `GPUs` has one.
fn pieces(word: &str, mut emit: impl FnMut(&str)) {
    let bytes = word.as_bytes();
    let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
    let mut start = 0;
    for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_uppercase()) {
        let ends_capitals =
            bytes[at - 1].is_ascii_uppercase() && is_lower(at + 1) && is_lower(at + 2);
        if is_lower(at - 1) || ends_capitals {
            emit(&word[start..at]);
            start = at;
        }
    }
    if start > 0 {
        emit(&word[start..]);
    }
}

fn fold<'a>(word: &str, out: &'a mut String) -> &'a str {
    out.clear();
    if word.is_ascii() {
        out.push_str(word);
        out.make_ascii_lowercase();
        return out;
    }
    for c in word.chars() {
        decompose_compatible(c, |part| {
            for lower in part.to_lowercase() {
                match lower {
                    '\u{300}'..='\u{36f}' | ' ' => {}
                    'ß' => out.push_str("ss"),
                    'æ' => out.push_str("ae"),
                    'œ' => out.push_str("oe"),
                    'ø' => out.push('o'),
                    'ł' => out.push('l'),
                    'đ' => out.push('d'),
                    'ı' => out.push('i'),
                    'ς' => out.push('σ'),
                    _ => out.push(lower),
                }
            }
        });
    }
    out
}

/// Thai, kana and Han: each character is a word, and phrases put them together again.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e01}'..='\u{e4e}' | '\u{3041}'..='\u{30fa}' | '\u{3400}'..='\u{9fff}')
}

fn char_at(text: &str, at: usize) -> char {
    text[at..].chars().next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn text_is_split_as_the_table_shared_with_the_script_says() {
        let table = include_str!("../../tests/fixtures/search/words.json");
        for (text, expected) in serde_json::from_str::<Vec<(String, String)>>(table).unwrap() {
            let mut terms = Vec::new();
            split(&text, |token, role, _| {
                terms.push(match role {
                    TokenRole::Word => term(token).into_owned(),
                    TokenRole::Piece => format!("({})", term(token)),
                    TokenRole::Whole => format!("[{}]", term(token)),
                });
            });
            assert_eq!(terms.join(" "), expected, "{text}");
        }
    }

    #[test]
    fn only_the_listed_words_are_stop_words() {
        assert!(STOP_WORDS.iter().all(|word| is_stop_word(word)));
        for word in ["ares", "doe", "r", "thire", "theme", "wall", "thereof"] {
            assert!(!is_stop_word(word), "{word}");
        }
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn a_word_splits_alike_whatever_follows_it(text in "[-_.$%+ `{azAZ9é]{0,8}[a-z]{0,20}") {
            let tokens = |text: &str| {
                let mut all = Vec::new();
                split(text, |token, role, at| all.push((token.to_owned(), role, at)));
                all
            };
            prop_assert_eq!(tokens(&text), tokens(&format!("{text:60}")));
        }

        #[test]
        fn no_term_holds_a_separator_of_the_index(text in "(\\PC|[-_.$+ aZ9\t\n]){0,60}") {
            let mut tokens = Vec::new();
            split(&text, |token, _, at| tokens.push((term(token).into_owned(), at)));
            for (term, at) in tokens {
                prop_assert!(text.is_char_boundary(at) && !term.contains(['\t', '\n', ' ']));
            }
        }
    }
}
