//! Makes ids from text, exactly as Python-Markdown and PyMdown do, so that old links go on working.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::options::Slug;

const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Python's `\w`.
fn is_word(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && !is_combining_mark(c))
}

impl Slug {
    pub fn of(self, text: &str, separator: &str) -> String {
        match self {
            Self::Ascii if text.is_ascii() => joined(text.chars(), separator),
            Self::Ascii => joined(text.nfkd().filter(char::is_ascii), separator),
            Self::Unicode => joined(text.chars(), separator),
            Self::Lower => spaced(&text.to_lowercase(), separator),
            Self::LowerAscii => spaced(&text.to_ascii_lowercase(), separator),
            Self::Cased => spaced(text, separator),
            Self::LowerEncoded => encoded(&Self::Lower.of(text, separator)),
            Self::CasedEncoded => encoded(&Self::Cased.of(text, separator)),
        }
    }
}

/// Python-Markdown's way: one separator for each run of spaces and separators.
fn joined(text: impl Iterator<Item = char>, separator: &str) -> String {
    let kept: String = text.filter(|&c| is_word(c) || c.is_whitespace() || c == '-').collect();
    let (mut slug, mut in_gap) = (String::with_capacity(kept.len()), false);
    for c in kept.trim().to_lowercase().chars() {
        let is_gap = c.is_whitespace() || separator.contains(c);
        if !is_gap {
            slug.push(c);
        } else if !in_gap {
            slug.push_str(separator);
        }
        in_gap = is_gap;
    }
    slug
}

/// PyMdown's way: a separator for every space.
fn spaced(text: &str, separator: &str) -> String {
    let kept: String = text.trim().nfc().filter(|&c| is_word(c) || "- ".contains(c)).collect();
    kept.replace(' ', separator)
}

fn encoded(slug: &str) -> String {
    utf8_percent_encode(slug, ENCODED).collect()
}

/// The ids that a page has given out.
#[derive(Default)]
pub struct Ids {
    taken: FxHashSet<String>,
    /// For each stem and number, a later number up to which all are taken.
    skips: FxHashMap<String, FxHashMap<u64, u64>>,
}

impl Ids {
    pub fn reserve(&mut self, id: &str) {
        self.taken.insert(id.to_owned());
    }

    /// `id`, or else the first of `id_1`, `id_2`… that is free. An id that ends so counts on.
    pub fn unique(&mut self, id: String) -> String {
        if !id.is_empty() && self.taken.insert(id.clone()) {
            return id;
        }
        let numbered =
            id.rsplit_once('_').and_then(|(base, n)| Some((base, n.parse::<u32>().ok()?)));
        let (base, number) = numbered.unwrap_or((&id, 0));
        self.next_after(base, number)
    }

    /// Like [`Ids::unique`], but a number at the end of `id` is a part of its name.
    pub fn suffixed(&mut self, id: &str) -> String {
        if self.taken.insert(id.to_owned()) { id.to_owned() } else { self.next_after(id, 0) }
    }

    fn next_after(&mut self, base: &str, number: u32) -> String {
        let skips = self.skips.entry(base.to_owned()).or_default();
        let (mut number, mut passed) = (u64::from(number), Vec::new());
        loop {
            passed.push(number);
            let skip = skips.get(&number).copied();
            number = skip.unwrap_or(number + 1);
            let candidate = format!("{base}_{number}");
            if skip.is_none() && self.taken.insert(candidate.clone()) {
                skips.extend(passed.into_iter().map(|from| (from, number)));
                return candidate;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_equal_those_of_python() {
        for (style, text, separator, expected) in [
            (Slug::Ascii, "Jülich: the --mem option", "-", "julich-the-mem-option"),
            (Slug::Ascii, "C++ & $HOME_DIR?", "-", "c-home_dir"),
            (Slug::Ascii, "-x is a flag -", "-", "-x-is-a-flag-"),
            (Slug::Ascii, "a-b c", "_", "a-b_c"),
            (Slug::Ascii, "Straße", "-", "strae"),
            (Slug::Unicode, "Größe  der Jobs", "-", "größe-der-jobs"),
            (Slug::Lower, "Größe & Zeit", "-", "größe--zeit"),
            (Slug::LowerAscii, "Ä B", "-", "Ä-b"),
            (Slug::CasedEncoded, "Ä B", "-", "%C3%84-B"),
        ] {
            assert_eq!(style.of(text, separator), expected);
        }
    }

    #[test]
    fn repeated_ids_are_numbered() {
        let mut ids = Ids::default();
        let given = ["a", "a", "a_1", "a", "", ""].map(|id| ids.unique(id.to_owned()));
        assert_eq!(given, ["a", "a_1", "a_2", "a_3", "_1", "_2"]);
    }
}
