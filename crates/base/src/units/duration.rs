//! Lengths of time: `2-00:00:00`, `48:00:00`, `48 hours`, `1d 12h`.

use std::fmt;
use std::str::FromStr;

use super::Decimal;
use super::text::ordered_by;
use crate::written_as_text;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// Largest first. The first name is printed, and each may take an `s`.
const UNITS: [(u64, &[&str]); 7] = [
    (365 * DAY, &["year", "yr", "y"]),
    (30 * DAY, &["month", "mo"]),
    (7 * DAY, &["week", "wk", "w"]),
    (DAY, &["day", "d"]),
    (HOUR, &["hour", "hr", "h"]),
    (MINUTE, &["minute", "min", "m"]),
    (1, &["second", "sec", "s"]),
];

/// A length of time. It prints in words, in the author's own unit if there was one.
#[derive(Clone, Copy, Debug)]
pub struct Duration {
    seconds: u64,
    largest_unit: u64,
}

ordered_by!(Duration, seconds);
written_as_text!(Duration, "string", "a time such as \"48 hours\" or \"2-00:00:00\"");

impl Duration {
    pub const fn from_seconds(seconds: u64) -> Self {
        Self { seconds, largest_unit: DAY }
    }

    pub const fn from_minutes(minutes: u64) -> Self {
        Self::from_seconds(minutes.saturating_mul(MINUTE))
    }

    pub fn seconds(self) -> u64 {
        self.seconds
    }

    /// Rounded up, as Slurm does.
    pub fn minutes(self) -> u64 {
        self.seconds.div_ceil(MINUTE)
    }

    /// As Slurm prints it: `2-00:00:00`, `00:30:00`.
    pub fn slurm(self) -> String {
        let s = self.seconds;
        let clock = format!("{:02}:{:02}:{:02}", s % DAY / HOUR, s % HOUR / MINUTE, s % MINUTE);
        if s < DAY { clock } else { format!("{}-{clock}", s / DAY) }
    }

    fn from_clock(text: &str) -> Result<Self, String> {
        let (days, clock) = text.split_once('-').map_or((None, text), |(d, c)| (Some(d), c));
        let fields: Vec<&str> = clock.split(':').collect();
        if fields.len() > 3 || fields.iter().chain(&days).any(|field| field.is_empty()) {
            return Err(not_a_time(text));
        }
        match (days, &fields[..]) {
            (None, [n]) => {
                Err(format!("`{n}` has no unit; write \"{n} minutes\" or \"{n} hours\""))
            }
            (None, [a, b]) => Err(format!(
                "`{text}` is {a} minutes to Slurm, but reads as {a} hours; write \"{a}:{b}:00\" \
                 for hours or \"00:{a}:{b}\" for minutes"
            )),
            _ => [days.unwrap_or("0")]
                .iter()
                .chain(&fields)
                .zip([DAY, HOUR, MINUTE, 1])
                .try_fold(0u64, |sum, (field, unit)| {
                    sum.checked_add(field.parse::<u64>().ok()?.checked_mul(unit)?)
                })
                .map(Self::from_seconds)
                .ok_or_else(|| not_a_time(text)),
        }
    }

    fn from_words(text: &str) -> Result<Self, String> {
        let mut total = Self { seconds: 0, largest_unit: 0 };
        let (mut rest, mut previous) = (text, u64::MAX);
        while !rest.is_empty() {
            if !rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
                return Err(not_a_time(text));
            }
            let (number, after) = Decimal::split(rest)?;
            let after = after.strip_prefix('-').unwrap_or(after);
            let (word, after) =
                after.split_at(after.bytes().take_while(u8::is_ascii_alphabetic).count());
            let unit =
                unit_named(word).filter(|&u| u < previous).ok_or_else(|| not_a_time(text))?;
            let sum = number.times(unit).and_then(|part| part.checked_add(total.seconds));
            total.seconds = sum.ok_or_else(|| not_a_time(text))?;
            total.largest_unit = total.largest_unit.max(unit);
            previous = unit;
            rest = after.trim_start_matches(['.', ',']).trim_start();
            rest = rest.strip_prefix("and ").unwrap_or(rest).trim_start();
        }
        Ok(total)
    }
}

fn unit_named(word: &str) -> Option<u64> {
    let word = word.to_ascii_lowercase();
    // `ms` is not minutes.
    let singular = word.strip_suffix('s').filter(|stem| stem.len() > 1).unwrap_or(&word);
    UNITS.iter().find(|(_, names)| names.contains(&singular)).map(|&(unit, _)| unit)
}

fn not_a_time(text: &str) -> String {
    format!("`{text}` is not a length of time; write it like \"48 hours\" or \"2-00:00:00\"")
}

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.bytes().all(|b| b.is_ascii_digit() || b == b':' || b == b'-') {
            Self::from_clock(text)
        } else {
            Self::from_words(text)
        }
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.seconds == 0 {
            return f.write_str("0 minutes");
        }
        let mut rest = self.seconds;
        // Weeks, months and years are printed only where they are exact and the author used them.
        let printed = |unit: u64| match unit {
            ..=DAY => unit <= self.largest_unit,
            _ => unit == self.largest_unit && self.seconds.is_multiple_of(unit),
        };
        for (unit, names) in UNITS.into_iter().filter(|&(unit, _)| printed(unit)) {
            let count = rest / unit;
            if count > 0 {
                let gap = if rest == self.seconds { "" } else { " " };
                write!(f, "{gap}{count} {}{}", names[0], if count == 1 { "" } else { "s" })?;
                rest %= unit;
            }
        }
        Ok(())
    }
}
