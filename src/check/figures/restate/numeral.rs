//! A number as an author typed it, and another number typed in the same way.

use base::text::{among, capitalised, leading};
use base::units::{Decimal, grouped};

use crate::check::figures::prose::amount::{self, NUMBER_WORDS};

/// Words for "so many", which only stand before a part: "dual socket".
const MULTIPLES: [&str; 3] = ["dual", "quad", "octa"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Nearest,
    Up,
}

/// `digits` divided by ten to the power of `decimals`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    digits: u128,
    pub decimals: u32,
}

impl Number {
    pub fn whole(count: u64) -> Self {
        Self { digits: count.into(), decimals: 0 }
    }

    /// `size` in `unit`, to so many places after the point, or before it if they are negative.
    pub fn rounded(size: u64, unit: u64, places: i32, rounding: Rounding) -> Self {
        let (decimals, step) = (places.max(0).unsigned_abs(), places.min(0).unsigned_abs());
        let step = 10u128.pow(step);
        let (above, below) = (u128::from(size) * 10u128.pow(decimals), u128::from(unit) * step);
        let steps = match rounding {
            Rounding::Down => above / below,
            Rounding::Nearest => (above + below / 2) / below,
            Rounding::Up => above.div_ceil(below),
        };
        Self { digits: steps * step, decimals }
    }

    /// `size` in `unit`, with the fewest decimals that say it exactly, if `most` are enough.
    pub fn exact(size: u64, unit: u64, most: u32) -> Option<Self> {
        let with = |decimals: u32| Self::rounded(size, unit, decimals as i32, Rounding::Nearest);
        (0..=most).map(with).find(|number| number.times(unit) == u128::from(size))
    }

    /// So many of `unit`, rounded down as the readers of figures do.
    pub fn times(self, unit: u64) -> u128 {
        self.digits.saturating_mul(unit.into()) / 10u128.pow(self.decimals)
    }

    pub fn is_one(self) -> bool {
        self == Self::whole(1)
    }

    /// How many noughts its digits end in.
    pub fn noughts(self) -> u32 {
        (1..20).take_while(|&power| self.digits.is_multiple_of(10u128.pow(power))).count() as u32
    }

    /// The same number with at least so many decimals.
    pub fn padded(self, decimals: u32) -> Self {
        let more = decimals.saturating_sub(self.decimals);
        Self { digits: self.digits * 10u128.pow(more), decimals: self.decimals + more }
    }
}

impl From<Decimal> for Number {
    fn from(number: Decimal) -> Self {
        Self { digits: number.fraction().0, decimals: number.decimals() }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Numeral<'t> {
    pub text: &'t str,
    pub number: Number,
}

impl<'t> Numeral<'t> {
    /// The one that `text` starts with. Nothing can take the place of "a pair of".
    pub fn at_start(text: &'t str) -> Option<Self> {
        let (number, rest) = amount::number(text)?;
        let text = &text[..text.len() - rest.len()];
        (!text.ends_with(" of")).then(|| Self { text, number: number.into() })
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphabetic)
    }

    /// Whether the noun after it stays in the singular, as after "dual".
    pub fn is_multiple(&self) -> bool {
        among(&MULTIPLES, self.text).is_some()
    }

    /// Another number, with the same separators, or in words if this one is.
    pub fn like(&self, number: Number) -> String {
        if let Some(words) = self.in_words(number) {
            return in_case_of(self.text, &words);
        }
        let mut marks: Vec<char> = self.text.chars().filter(|c| !c.is_ascii_digit()).collect();
        marks.retain(|_| !self.is_word());
        let point = if self.number.decimals > 0 { marks.pop() } else { None };
        let scale = 10u128.pow(number.decimals);
        let whole = u64::try_from(number.digits / scale).unwrap_or(u64::MAX);
        let mut text = match marks.first() {
            Some(separator) => grouped(whole).replace(',', &separator.to_string()),
            None => whole.to_string(),
        };
        if number.decimals > 0 {
            let width = number.decimals as usize;
            text += &format!("{}{:0width$}", point.unwrap_or('.'), number.digits % scale);
        }
        text
    }

    fn in_words(&self, number: Number) -> Option<String> {
        let count = u64::try_from(number.digits).ok().filter(|_| number.decimals == 0)?;
        let word = |count: u64, is_multiple: bool| {
            let is_it =
                |it: &&(&str, u64)| it.1 == count && MULTIPLES.contains(&it.0) == is_multiple;
            NUMBER_WORDS.iter().find(is_it).map(|(word, _)| (*word).to_owned())
        };
        let in_two =
            || Some(format!("{}-{}", word(count / 10 * 10, false)?, word(count % 10, false)?));
        match (self.is_word(), self.is_multiple()) {
            (false, _) => None,
            (true, true) => word(count, true).or_else(|| word(count, false)).or_else(in_two),
            (true, false) => word(count, false).or_else(in_two),
        }
    }
}

/// A word in lower case, with the capitals that `model` has: none, the first or all.
pub fn in_case_of(model: &str, word: &str) -> String {
    match leading(model, char::is_uppercase).chars().count() {
        0 => word.to_owned(),
        1 => capitalised(word),
        _ => word.to_uppercase(),
    }
}
