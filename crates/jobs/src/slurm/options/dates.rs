//! The points in time of `--begin` and `--deadline`.

use super::numbers;

const DAYS_AND_HOURS: &[&str] =
    &["today", "tomorrow", "midnight", "noon", "elevenses", "fika", "teatime"];

const UNITS: &[(&str, u64)] =
    &[("second", 1), ("minute", 60), ("hour", 3600), ("day", 86_400), ("week", 604_800)];

/// Whether Slurm can read the text. It is a row of words, dates and times of day.
pub fn is_date(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    if let Some(seconds) = text.strip_prefix("uts") {
        return numbers::whole(seconds).is_some_and(|seconds| seconds >= 1_000_000);
    }
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let word = DAYS_AND_HOURS.iter().find_map(|word| rest.strip_prefix(word));
        let shorter = word
            .or_else(|| rest.strip_prefix([' ', '-', 't']))
            .or_else(|| Some(after_now(rest)?.1))
            .or_else(|| after_time_of_day(rest))
            .or_else(|| after_date(rest));
        let Some(shorter) = shorter else { return false };
        rest = shorter;
    }
    !text.is_empty()
}

/// The seconds of a moment such as `now+2hours`.
pub fn seconds_from_now(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    after_now(&text).filter(|(_, rest)| rest.is_empty() && !text.contains('-')).map(|found| found.0)
}

fn after_now(text: &str) -> Option<(u64, &str)> {
    let rest = text.strip_prefix("now")?.trim_start();
    if rest.is_empty() {
        return Some((0, rest));
    }
    let (count, rest) = numbers::leading(rest.strip_prefix(['+', '-'])?)?;
    let with_unit = UNITS.iter().find_map(|(unit, seconds)| {
        let rest = rest.trim_start().strip_prefix(unit)?;
        Some((count.saturating_mul(*seconds), rest.strip_prefix('s').unwrap_or(rest)))
    });
    with_unit.or(rest.is_empty().then_some((count, rest)))
}

/// A number of so many digits that lies in a range, and what follows it.
fn field(text: &str, fewest: usize, most: usize, range: (u64, u64)) -> Option<(u64, &str)> {
    let length = text.bytes().take(most).take_while(u8::is_ascii_digit).count();
    let number = text[..length].parse().ok()?;
    (length >= fewest && (range.0..=range.1).contains(&number)).then(|| (number, &text[length..]))
}

/// `HH:MM[:SS] [AM|PM]`.
fn after_time_of_day(text: &str) -> Option<&str> {
    let (hour, rest) = field(text, 1, 2, (0, 23))?;
    let (_, mut rest) = field(rest.strip_prefix(':')?, 2, 2, (0, 59))?;
    if let Some(seconds) = rest.strip_prefix(':') {
        rest = field(seconds, 2, 2, (0, 59))?.1;
    }
    match ["am", "pm"].iter().find_map(|half| rest.trim_start().strip_prefix(half)) {
        Some(rest) => (hour <= 12).then_some(rest),
        None => Some(rest),
    }
}

/// `YYYY-MM-DD`, or `MMDD[YY]` with or without `/` or `.` between the parts.
fn after_date(text: &str) -> Option<&str> {
    if let Some(rest) = field(text, 4, 4, (0, 9999)).and_then(|(_, rest)| rest.strip_prefix('-')) {
        let (_, rest) = field(rest, 2, 2, (1, 12))?;
        return Some(field(rest.strip_prefix('-')?, 1, 2, (1, 31))?.1);
    }
    let (_, rest) = field(text, 1, 2, (1, 12))?;
    let (_, rest) = field(rest.strip_prefix(['/', '.']).unwrap_or(rest), 1, 2, (1, 31))?;
    let rest = rest.strip_prefix(['/', '.']).unwrap_or(rest);
    Some(field(rest, 2, 2, (0, 99)).map_or(rest, |(_, rest)| rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_times_must_be_in_range() {
        for good in
            ["16:00", "5:30 PM", "2030-01-20T12:34:00", "12/24/30", "now+60", "Tomorrow noon"]
        {
            assert!(is_date(good), "{good}");
        }
        for bad in ["", "16", "5pm", "25:00", "13:00pm", "2030-13-01", "now+2h", "monday"] {
            assert!(!is_date(bad), "{bad}");
        }
        assert_eq!(seconds_from_now("now+2hours"), Some(7200));
    }
}
