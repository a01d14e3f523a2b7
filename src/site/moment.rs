//! The dates of posts and feeds: read as YAML writes them, and printed by Unicode's date patterns.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use super::calendars::{Calendar, List};

/// A date and time as its author wrote it. As in Material, one without an offset is in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    local: DateTime,
    offset: Offset,
    instant: Timestamp,
}

impl Moment {
    /// Reads `2026-01-31`, which means its start, or `2026-01-31 08:00:00 +01:00` and the like.
    pub fn read(text: &str) -> Option<Self> {
        Self::read_with(text, Time::midnight())
    }

    /// Like [`Moment::read`], with another time for a date that has none.
    pub fn read_with(text: &str, usual_time: Time) -> Option<Self> {
        static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
            let time = r"(\d\d?):(\d\d)(?::(\d\d)(?:\.\d*)?)?\s*(?:[Zz]|([-+])(\d\d?):?(\d\d)?)?";
            Regex::new(&format!(r"(?-u)^(\d{{4}})-(\d\d?)-(\d\d?)(?:(?:[Tt]|\s+){time})?$"))
                .expect("a valid pattern")
        });
        let parts = TIMESTAMP.captures(text.trim())?;
        let number = |at| parts.get(at).and_then(|part| part.as_str().parse::<i8>().ok());
        let date = Date::new(parts[1].parse().ok()?, number(2)?, number(3)?).ok()?;
        let time = match number(4) {
            Some(hour) => Time::new(hour, number(5)?, number(6).unwrap_or(0), 0).ok()?,
            None => usual_time,
        };
        let [hours, minutes] = [8, 9].map(|at| i32::from(number(at).unwrap_or(0)));
        let sign = if parts.get(7).is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
        let offset = Offset::from_seconds(sign * (hours * 60 + minutes) * 60).ok()?;
        Self::new(date.to_datetime(time), offset)
    }

    /// Reads a text by a format of `strptime`.
    pub fn read_as(format: &str, text: &str) -> Option<Self> {
        let read = jiff::fmt::strtime::parse(format, text.trim()).ok()?;
        Self::new(read.to_datetime().ok()?, read.offset().unwrap_or(Offset::UTC))
    }

    fn new(local: DateTime, offset: Offset) -> Option<Self> {
        Some(Self { local, offset, instant: offset.to_timestamp(local).ok()? })
    }

    /// What moments are compared by.
    pub fn instant(self) -> Timestamp {
        self.instant
    }

    /// Such as `2026-01-31T08:00:00+01:00`.
    pub fn rfc_3339(self) -> String {
        format!("{}{}", self.local.strftime("%Y-%m-%dT%H:%M:%S"), self.zone(":"))
    }

    /// Such as `Sat, 31 Jan 2026 08:00:00 +0100`.
    pub fn rfc_822(self) -> String {
        format!("{} {}", self.local.strftime("%a, %d %b %Y %H:%M:%S"), self.zone(""))
    }

    fn zone(self, separator: &str) -> String {
        let minutes = self.offset.seconds() / 60;
        let sign = if minutes < 0 { '-' } else { '+' };
        format!("{sign}{:02}{separator}{:02}", minutes.abs() / 60, minutes.abs() % 60)
    }

    /// Prints it by a pattern such as `yyyy/MM/dd`, or by the name of one. A field that
    /// [`Moment::unknown_field`] would give is printed as typed.
    pub fn format(self, format: &str, language: &str) -> String {
        let calendar = Calendar::of(language);
        let print = |piece| match piece {
            Piece::Text(text) => text,
            Piece::Field(letter, width) => (self.field(letter, width, calendar))
                .unwrap_or_else(|| letter.to_string().repeat(width)),
        };
        pieces(pattern(format, calendar)).into_iter().map(print).collect()
    }

    /// The first letter of a format that stands for nothing that can be printed.
    pub fn unknown_field(format: &str) -> Option<char> {
        let (any, calendar) = (Self::read("2000-01-01")?, Calendar::of("en"));
        pieces(pattern(format, calendar)).into_iter().find_map(|piece| match piece {
            Piece::Field(letter, width) if any.field(letter, width, calendar).is_none() => {
                Some(letter)
            }
            _ => None,
        })
    }

    fn field(self, letter: char, width: usize, calendar: Calendar) -> Option<String> {
        let local = self.local;
        let number = |value: i16| format!("{value:0width$}", width = width.min(20));
        let year = |year: i16| number(if width == 2 { year % 100 } else { year });
        let name = |short, long, index: i8| {
            let name =
                calendar.item(if width == 4 { long } else { short }, index.try_into().ok()?)?;
            Some(name.chars().take(if width == 5 { 1 } else { usize::MAX }).collect::<String>())
        };
        let (month, weekday) = (local.month() - 1, local.weekday().to_monday_zero_offset());
        let quarter = i16::from(month) / 3 + 1;
        Some(match letter {
            'y' | 'u' => year(local.year()),
            'Y' => year(self.deciding_day(calendar)?.year()),
            'w' => number((self.deciding_day(calendar)?.day_of_year() + 6) / 7),
            'Q' | 'q' if width <= 2 => number(quarter),
            'Q' | 'q' if width == 3 => format!("Q{quarter}"),
            'M' | 'L' if width <= 2 => number(local.month().into()),
            'M' => name(List::ShortMonths, List::Months, month)?,
            'L' => name(List::ShortMonthsAlone, List::MonthsAlone, month)?,
            'd' => number(local.day().into()),
            'D' => number(local.day_of_year()),
            'E' => name(List::ShortDays, List::Days, weekday)?,
            'e' | 'c' if width >= 3 => name(List::ShortDays, List::Days, weekday)?,
            'G' => "AD".to_owned(),
            'a' => local.strftime("%p").to_string(),
            'H' => number(local.hour().into()),
            'h' => number(i16::from(local.hour() + 11) % 12 + 1),
            'm' => number(local.minute().into()),
            's' => number(local.second().into()),
            'Z' | 'z' | 'x' | 'X' => self.zone(""),
            _ => return None,
        })
    }

    /// The day of its week that says which year the week belongs to: Thursday in most of Europe.
    fn deciding_day(self, calendar: Calendar) -> Option<DateTime> {
        let rule = |at| calendar.item(List::Week, at)?.parse::<i64>().ok();
        let passed =
            (i64::from(self.local.weekday().to_monday_zero_offset()) - rule(0)?).rem_euclid(7);
        Some(self.local.saturating_add(SignedDuration::from_hours(24 * (7 - rule(1)? - passed))))
    }
}

/// The pattern that a format stands for.
fn pattern(format: &str, calendar: Calendar) -> &str {
    let named = ["full", "long", "medium", "short"].iter().position(|name| *name == format);
    named.and_then(|at| calendar.item(List::Patterns, at)).unwrap_or(format)
}

enum Piece {
    Text(String),
    /// A letter, and how often it is repeated.
    Field(char, usize),
}

/// Splits a pattern. What stands in single quotes is text, and so is a letter that names no field.
fn pieces(pattern: &str) -> Vec<Piece> {
    const FIELDS: &str = "GyYuQqMLwWdDFgEecabBhHKkmsSAzZOvVxX";
    let (mut pieces, mut is_quoted) = (Vec::new(), false);
    let mut signs = pattern.chars().peekable();
    while let Some(sign) = signs.next() {
        if sign == '\'' && signs.next_if_eq(&'\'').is_none() {
            is_quoted = !is_quoted;
        } else if is_quoted || !FIELDS.contains(sign) {
            pieces.push(Piece::Text(sign.to_string()));
        } else {
            let repeats = std::iter::from_fn(|| signs.next_if_eq(&sign)).count();
            pieces.push(Piece::Field(sign, repeats + 1));
        }
    }
    pieces
}
