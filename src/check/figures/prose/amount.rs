//! Reads a number in running text, with its unit: `1,536 GB`, `2-00:00:00`, `20–200`, `4×`, "two".

use base::text::{among, leading};
use base::units::{Decimal, Duration};

use crate::check::figures::value::{TypedValue, Value};

#[rustfmt::skip]
pub const NUMBER_WORDS: [(&str, u64); 30] = [
    ("one", 1), ("two", 2), ("three", 3), ("four", 4), ("five", 5), ("six", 6), ("seven", 7),
    ("eight", 8), ("nine", 9), ("ten", 10), ("eleven", 11), ("twelve", 12), ("thirteen", 13),
    ("fourteen", 14), ("fifteen", 15), ("sixteen", 16), ("seventeen", 17), ("eighteen", 18),
    ("nineteen", 19), ("twenty", 20), ("thirty", 30), ("forty", 40), ("fifty", 50), ("sixty", 60),
    ("seventy", 70), ("eighty", 80), ("ninety", 90), ("dual", 2), ("quad", 4), ("octa", 8),
];

#[rustfmt::skip]
const TIME_UNITS: &[&str] = &[
    "min", "mins", "minute", "minutes", "h", "hr", "hrs", "hour", "hours", "d", "day", "days",
    "week", "weeks", "month", "months", "year", "years",
];

/// `64C` is a number of cores, but `6226C` is a model.
const MOST_CORES: u64 = 512;

/// A number, and how much of the text it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount {
    pub typed: TypedValue,
    pub length: usize,
    /// The 2 of `2 × 64`, where `typed` is the 64.
    pub factor: Option<u64>,
    /// It is joined to the next word, as in "64-core" and "dual socket".
    pub is_compound: bool,
    /// It ends in the sign of multiplication, as in `4× A100`.
    pub is_multiplier: bool,
}

impl Amount {
    pub fn count(&self) -> Option<u64> {
        if let Value::Count(count) = self.typed.value { Some(count) } else { None }
    }

    /// Its value times its factor.
    pub fn product(&self) -> TypedValue {
        let product = self.factor.and_then(|factor| self.typed.value.times(factor));
        TypedValue { value: product.unwrap_or(self.typed.value), ..self.typed }
    }
}

/// Whether an amount may start with this word.
pub fn is_number_word(word: &str) -> bool {
    number_word(word).is_some() || word.eq_ignore_ascii_case("pair")
}

fn number_word(word: &str) -> Option<u64> {
    // This is asked of every word of a site, and few start as a number does.
    let [first, second, _, ..] = word.as_bytes() else { return None };
    let start = [first.to_ascii_lowercase(), second.to_ascii_lowercase()];
    let starts_alike = matches!(
        &start,
        b"on"
            | b"tw"
            | b"th"
            | b"fo"
            | b"fi"
            | b"si"
            | b"se"
            | b"ei"
            | b"ni"
            | b"te"
            | b"el"
            | b"du"
            | b"qu"
            | b"oc"
    );
    let mut words = NUMBER_WORDS.iter().take_while(|_| starts_alike);
    words.find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, count)| *count)
}

/// The amount that `text` starts with.
pub fn read(text: &str) -> Option<Amount> {
    let (first, after_first) = single(text, None)?;
    let mut amount = Amount {
        typed: TypedValue { is_prefix_open: true, ..TypedValue::exactly(first) },
        length: 0,
        factor: None,
        is_compound: false,
        is_multiplier: false,
    };
    let mut rest = after_first;
    if let (Value::Count(factor), Some(after)) = (first, after_times(rest)) {
        (amount.is_multiplier, rest) = (true, after);
        // In `2 × 64-core processors`, the 2 counts processors.
        if let Some((value, after)) = single(after.trim_start(), None)
            && !after.starts_with('-')
            && !after.trim_start().starts_with("core ")
        {
            (amount.typed.value, amount.factor, rest) = (value, Some(factor), after);
            amount.is_multiplier = false;
        }
    } else if let Some((low, high, after)) = range(text, first, rest) {
        (amount.typed.from, amount.typed.value, rest) = (Some(low), high, after);
    }
    // "2 hours 30 minutes"
    if let Value::Time(time) = amount.typed.value
        && let Some((Value::Time(more), after)) =
            rest.strip_prefix(' ').and_then(|it| single(it, None))
        && more.seconds() < time.seconds()
    {
        let sum = Duration::from_seconds(time.seconds().saturating_add(more.seconds()));
        (amount.typed.value, rest) = (Value::Time(sum), after);
    }
    let word = leading(text, char::is_alphabetic);
    amount.is_compound =
        rest.strip_prefix(['-', '‑']).is_some_and(|it| it.starts_with(char::is_alphabetic))
            || among(&["dual", "quad", "octa"], word).is_some();
    amount.length = text.len() - rest.len();
    Some(amount)
}

/// What follows a sign of multiplication at the start of `text`.
fn after_times(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix(['x', '×'])?;
    (!rest.starts_with(char::is_lowercase)).then_some(rest)
}

/// Both ends of a range whose first number is read already, and what follows it.
fn range<'t>(text: &str, first: Value, rest: &'t str) -> Option<(Value, Value, &'t str)> {
    let links = ["-", "–", "—", " - ", " – ", " to ", " or ", "/"];
    let second = links.iter().find_map(|link| rest.strip_prefix(link))?;
    let (high, after) = single(second, None)?;
    let low = match (first, high) {
        // The 128 of `128 to 256 GB` has the unit of the 256.
        (Value::Count(_), Value::Storage(_) | Value::Time(_)) => {
            let unit = second[..second.len() - after.len()]
                .trim_start_matches(|c: char| !c.is_alphabetic());
            single(text, Some(unit))?.0
        }
        _ => first,
    };
    let is_fraction = rest.starts_with('/') && matches!(high, Value::Count(_));
    let is_alike = std::mem::discriminant(&low) == std::mem::discriminant(&high);
    (is_alike && low.size() < high.size() && !is_fraction).then_some((low, high, after))
}

/// One number with its unit, or with the one that is given, and what follows.
fn single<'t>(text: &'t str, given_unit: Option<&str>) -> Option<(Value, &'t str)> {
    if let Some(clock) = clock_time(text) {
        return Some(clock);
    }
    let (number, rest) = number(text)?;
    if let Some(unit) = given_unit {
        return Some((with_unit(number, unit, false)?, rest));
    }
    let unspaced = rest.strip_prefix([' ', '\u{a0}', '\u{202f}', '\u{2009}', '-']).unwrap_or(rest);
    let mut unit = leading(unspaced, char::is_alphabetic);
    if unspaced[unit.len()..].starts_with("/s") && unit.to_lowercase().ends_with("flop") {
        unit = &unspaced[..unit.len() + 2];
    }
    let (is_joined, after) = (unspaced.len() == rest.len(), &unspaced[unit.len()..]);
    let is_whole_word = !after.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    if let Some(value) = with_unit(number, unit, is_joined).filter(|_| is_whole_word) {
        // A speed is no size.
        return (!after.starts_with("/s") || after.starts_with("/socket"))
            .then_some((value, after));
    }
    let ends_here = !rest.starts_with(|c: char| c.is_alphanumeric() || "_%°".contains(c))
        || among(&["core", "cores"], unit).is_some()
        || (unit.eq_ignore_ascii_case("c")
            && is_whole_word
            && number.times(1).is_some_and(|cores| cores <= MOST_CORES));
    let is_count = number.decimals() == 0 && (ends_here || after_times(rest).is_some());
    is_count.then_some((Value::Count(number.times(1)?), rest))
}

/// A number in digits or in words, and what follows it.
pub fn number(text: &str) -> Option<(Decimal, &str)> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        let word = leading(text, char::is_alphabetic);
        if let Some(rest) = base::text::after_prefix(text, "pair of") {
            return Some((Decimal::whole(2), rest));
        }
        let (count, rest) = (number_word(word)?, &text[word.len()..]);
        let next = leading(rest.strip_prefix('-').unwrap_or(""), char::is_alphabetic);
        return Some(match number_word(next) {
            Some(units @ ..10) if count >= 20 => {
                (Decimal::whole(count + units), &rest[1 + next.len()..])
            }
            _ => (Decimal::whole(count), rest),
        });
    }
    let mut digits =
        leading(text, |c| c.is_ascii_digit() || ",.' \u{a0}\u{202f}\u{2009}".contains(c));
    // In `2 128-core processors`, the space does not stand between thousands.
    if text[digits.len()..].starts_with('-') {
        digits = digits.split(' ').next()?;
    }
    let digits = digits.trim_end_matches(|c: char| !c.is_ascii_digit());
    // With one or two digits after it, a comma is a decimal point, as in `2,6 GHz`.
    if let Some((whole, fraction)) = digits.split_once(',')
        && fraction.len() < 3
        && let Ok((number, "")) = Decimal::split(&format!("{whole}.{fraction}"))
    {
        return Some((number, &text[digits.len()..]));
    }
    let (number, unread) = Decimal::split(digits).ok()?;
    let read =
        digits[..digits.len() - unread.len()].trim_end_matches(|c: char| !c.is_ascii_digit());
    Some((number, &text[read.len()..]))
}

/// `2-00:00:00` or `48:00:00`.
fn clock_time(text: &str) -> Option<(Value, &str)> {
    let typed = leading(text, |c| c.is_ascii_digit() || c == ':' || c == '-');
    let typed = typed.trim_end_matches([':', '-']);
    let time = typed.contains(':').then(|| typed.parse::<Duration>().ok())??;
    Some((Value::Time(time), &text[typed.len()..]))
}

fn with_unit(number: Decimal, unit: &str, is_joined: bool) -> Option<Value> {
    if unit.is_empty() {
        return None;
    }
    let text = || format!("{number} {unit}");
    let lower = unit.to_lowercase();
    match unit {
        "k" | "K" if is_joined => Some(Value::Count(number.times(1_000)?)),
        "M" | "million" => Some(Value::Count(number.times(1_000_000)?)),
        "G" | "T" if is_joined => text().parse().ok().map(Value::Storage),
        "W" => text().parse().ok().map(Value::Power),
        // `3D` is no time.
        "D" | "H" => None,
        // `100 Gb` may be bits.
        "Gb" | "Mb" if number.times(1).is_some_and(|size| size.is_multiple_of(25)) => None,
        _ if among(TIME_UNITS, unit).is_some() => text().parse().ok().map(Value::Time),
        _ if lower.ends_with("hz") => text().parse().ok().map(Value::Frequency),
        _ if lower.contains("flop") || unit == "TF" || unit == "PF" => {
            text().parse().ok().map(Value::Flops)
        }
        _ if lower.len() > 1 && (lower.ends_with('b') || lower.contains("byte")) => {
            text().parse().ok().map(Value::Storage)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> Option<String> {
        let amount = read(text)?;
        let from = amount.typed.from.map(|from| format!("{from} to ")).unwrap_or_default();
        Some(format!("{from}{}|{}", amount.product().value, &text[amount.length..]))
    }

    #[test]
    fn numbers_are_read_as_sentences_give_them() {
        for (text, read) in [
            ("1,536 GB of", "1536 GB| of"),
            ("186 624 cores", "186,624| cores"),
            ("2 128-core chips", "2| 128-core chips"),
            ("640. Next", "640|. Next"),
            ("12, 24 and", "12|, 24 and"),
            ("twenty-four nodes", "24| nodes"),
            ("two days", "2 days|"),
            ("30-day limit", "30 days| limit"),
            ("2-00:00:00)", "2 days|)"),
            ("1 hour 30 min", "1 hour 30 minutes|"),
            ("20-200 nodes", "20 to 200| nodes"),
            ("128 to 256 GB", "128 GB to 256 GB|"),
            ("2 x 64 cores", "128| cores"),
            ("2x 64-core", "2| 64-core"),
            ("4×A100", "4|A100"),
            ("2.25GHz", "2.25 GHz|"),
            ("2,6 GHz", "2.6 GHz|"),
            ("64core", "64|core"),
            ("1.5 M files", "1,500,000| files"),
            ("9.5 petaflops", "9.5 PFLOPS|"),
        ] {
            assert_eq!(shown(text).as_deref(), Some(read), "{text}");
        }
    }

    #[test]
    fn each_number_word_is_found() {
        for (word, count) in NUMBER_WORDS {
            assert_eq!(number_word(&word.to_uppercase()), Some(count));
        }
    }

    #[test]
    fn models_speeds_shares_and_unclear_numbers_are_no_amounts() {
        for text in ["7H12", "7543P", "560 GB/s", "85%", "1,2 cores", "3.11", "3D", "onerous"] {
            assert_eq!(shown(text), None, "{text}");
        }
    }
}
