//! Signs that are typed with plain characters, such as `(c)` and `1/2`.

use base::text::is_word;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Symbols {
    Trademark,
    Copyright,
    Registered,
    PlusMinus,
    NotEqual,
    Arrows,
    Fractions,
    Ordinals,
}

impl Symbols {
    /// Each with its switch in `pymdownx.smartsymbols`.
    pub const ALL: [(Self, &str); 8] = [
        (Self::Trademark, "trademark"),
        (Self::Copyright, "copyright"),
        (Self::Registered, "registered"),
        (Self::PlusMinus, "plusminus"),
        (Self::NotEqual, "notequal"),
        (Self::Arrows, "arrows"),
        (Self::Fractions, "fractions"),
        (Self::Ordinals, "ordinal_numbers"),
    ];
}

const SIGNS: &[(Symbols, &str, &str)] = &[
    (Symbols::Trademark, "(tm)", "™"),
    (Symbols::Copyright, "(c)", "©"),
    (Symbols::Registered, "(r)", "®"),
    (Symbols::PlusMinus, "+/-", "±"),
    (Symbols::NotEqual, "=/=", "≠"),
    (Symbols::Arrows, "<-->", "↔"),
    (Symbols::Arrows, "-->", "→"),
    (Symbols::Arrows, "<--", "←"),
];

/// Replaced only where they stand alone, which they do not in `1/2/2026` or `module/1/2`.
const FRACTIONS: &[(&str, &str)] = &[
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

/// The signs of these kinds that start with no digit: as typed, and as shown.
pub fn signs(kinds: &[Symbols]) -> impl Iterator<Item = (&'static str, &'static str)> {
    SIGNS.iter().filter(|sign| kinds.contains(&sign.0)).map(|&(_, typed, shown)| (typed, shown))
}

/// The length of the sign that `text` starts with, and the HTML to put in its place.
pub fn symbol_at(before: char, text: &str, kinds: &[Symbols]) -> Option<(usize, String)> {
    let digits = text.bytes().take(8).take_while(u8::is_ascii_digit).count();
    if digits == 0 {
        let (kind, typed, sign) = SIGNS.iter().find(|sign| text.starts_with(sign.1))?;
        let is_in_row =
            before == '-' || (typed.ends_with('-') && text[typed.len()..].starts_with('-'));
        return (!is_in_row && kinds.contains(kind)).then(|| (typed.len(), (*sign).to_owned()));
    }
    let (word, after) = text.split_at_checked(digits + 2)?;
    let goes_on = after.starts_with(|c| is_word(c) || c == '/')
        || after.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(is_word));
    if is_word(before) || "/.,".contains(before) || goes_on {
        return None;
    }
    let (kind, html) = match word.split_at(digits) {
        (number, ending @ ("st" | "nd" | "rd" | "th")) => {
            (Symbols::Ordinals, format!("{number}<sup>{ending}</sup>"))
        }
        _ => (Symbols::Fractions, FRACTIONS.iter().find(|known| known.0 == word)?.1.to_owned()),
    };
    kinds.contains(&kind).then_some((word.len(), html))
}
