//! Dates, as precise as they are known: `2023`, `Q3 2023`, `March 2023`, `2023-03-15`.

use std::fmt;
use std::str::FromStr;

use crate::written_as_text;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    year: u16,
    precision: Precision,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Precision {
    Year,
    Quarter(u16),
    Month(u16),
    Day(u16, u16),
}

written_as_text!(Date, ["string", "integer"], "a date such as \"2023-03-15\" or \"March 2023\"");

impl Date {
    /// The first day that this may mean, as year, month and day. Dates sort by it.
    pub fn start(self) -> (u16, u16, u16) {
        match self.precision {
            Precision::Year => (self.year, 1, 1),
            Precision::Quarter(quarter) => (self.year, quarter * 3 - 2, 1),
            Precision::Month(month) => (self.year, month, 1),
            Precision::Day(month, day) => (self.year, month, day),
        }
    }

    /// Whether every day that this may mean is before every day that `other` may mean.
    pub fn is_before(self, other: Date) -> bool {
        let end = match self.precision {
            Precision::Year => (self.year, 12, 31),
            Precision::Quarter(quarter) => (self.year, quarter * 3, 31),
            Precision::Month(month) => (self.year, month, 31),
            Precision::Day(..) => self.start(),
        };
        end < other.start()
    }

    fn exists(self) -> bool {
        let (year, month, day) = self.start();
        let divides = |n| year.is_multiple_of(n);
        let days = match month {
            2 => 28 + u16::from(divides(4) && (!divides(100) || divides(400))),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        (1..=12).contains(&month) && (1..=days).contains(&day)
    }
}

#[derive(Clone, Copy)]
enum DatePart {
    Year(u16),
    Number(u16),
    Month(u16),
    Quarter(u16),
}

impl DatePart {
    fn parse(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        let bare = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
        if let Ok(number) = bare.unwrap_or(&word).parse() {
            return Some(if number >= 1000 { Self::Year(number) } else { Self::Number(number) });
        }
        if let Some(quarter) = word.strip_prefix('q') {
            return quarter.parse().ok().filter(|n| (1..=4).contains(n)).map(Self::Quarter);
        }
        let named = |name: &str| word.len() >= 3 && name.to_ascii_lowercase().starts_with(&word);
        (1..).zip(MONTHS).find(|(_, name)| named(name)).map(|(month, _)| Self::Month(month))
    }
}

impl FromStr for Date {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        use DatePart::{Month, Number, Quarter, Year};
        let text = text.trim();
        let wrong =
            || format!("`{text}` is not a date; write it like \"2023-03-15\" or \"March 2023\"");
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let words: Vec<DatePart> =
            words.map(DatePart::parse).collect::<Option<_>>().ok_or_else(wrong)?;
        let (year, precision) = match words[..] {
            [Year(y)] => (y, Precision::Year),
            [Quarter(q), Year(y)] | [Year(y), Quarter(q)] => (y, Precision::Quarter(q)),
            [Month(m) | Number(m), Year(y)] | [Year(y), Month(m) | Number(m)] => {
                (y, Precision::Month(m))
            }
            [Year(y), Month(m) | Number(m), Number(d)]
            | [Number(d), Month(m), Year(y)]
            | [Month(m), Number(d), Year(y)] => (y, Precision::Day(m, d)),
            // With points, the day always comes first.
            [Number(d), Number(m), Year(y)] if text.contains('.') || d > 12 || d == m => {
                (y, Precision::Day(m, d))
            }
            [Number(m), Number(d), Year(y)] if d > 12 => (y, Precision::Day(m, d)),
            [Number(a), Number(b), Year(y)] => {
                return Err(format!(
                    "`{text}` could have the day or the month first; write \"{y}-{b:02}-{a:02}\" \
                     or \"{y}-{a:02}-{b:02}\""
                ));
            }
            _ => return Err(wrong()),
        };
        Some(Self { year, precision }).filter(|date| date.exists()).ok_or_else(wrong)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |month: u16| MONTHS[usize::from(month) - 1];
        match self.precision {
            Precision::Year => {}
            Precision::Quarter(quarter) => write!(f, "Q{quarter} ")?,
            Precision::Month(month) => write!(f, "{} ", name(month))?,
            Precision::Day(month, day) => write!(f, "{day} {} ", name(month))?,
        }
        self.year.fmt(f)
    }
}
