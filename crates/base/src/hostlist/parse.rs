//! The syntax of host lists.

use std::fmt;
use std::ops::Range;

use super::{Family, HostList, MAX_DIGITS, NumberRange};
use crate::text::offset_in;

/// The most hosts in one list.
const MAX_HOSTS: u64 = 1_000_000;
/// The most ranges that one list may come to, once all brackets but the last are multiplied out.
const MAX_RUNS: u64 = 65_536;
/// The longest host name, as in DNS.
const MAX_NAME_BYTES: usize = 255;

/// Why a host list cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    /// The bytes of the list that are at fault.
    pub range: Range<usize>,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    /// The list is well formed but past a limit.
    TooLarge,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

fn syntax(range: Range<usize>, message: impl Into<String>) -> Error {
    Error { kind: ErrorKind::Syntax, range, message: message.into() }
}

/// Numbers within brackets that all print with the same count of digits.
struct Numbers {
    digits: usize,
    run: NumberRange,
}

/// Text, then the brackets that follow it.
struct NamePart<'a> {
    text: &'a str,
    numbers: Vec<Numbers>,
}

impl NamePart<'_> {
    fn count(&self) -> u64 {
        self.numbers.iter().fold(0, |sum, n| sum.saturating_add(n.run.1 - n.run.0 + 1))
    }

    fn longest(&self) -> usize {
        self.text.len() + self.numbers.iter().map(|n| n.digits).max().unwrap_or(0)
    }

    /// Each of `starts` followed by each spelling of this part.
    fn spell(&self, starts: &[String]) -> Vec<String> {
        let mut names = Vec::new();
        for start in starts {
            for &Numbers { digits, run } in &self.numbers {
                names.extend((run.0..=run.1).map(|n| format!("{start}{}{n:0digits$}", self.text)));
            }
        }
        names
    }
}

pub fn parse(text: &str) -> Result<HostList, Error> {
    let mut runs = Vec::new();
    let mut hosts = 0u64;
    for item in items(text) {
        let start = offset_in(text, item);
        let (parts, tail) = split_at_brackets(item, start)?;
        let too_large = |limit: String| Error {
            kind: ErrorKind::TooLarge,
            range: start..start + item.len(),
            message: format!("the host list exceeds the limit of {limit}"),
        };
        let count = |some: &[NamePart]| some.iter().fold(1u64, |n, s| n.saturating_mul(s.count()));
        hosts = hosts.saturating_add(count(&parts));
        if hosts > MAX_HOSTS {
            return Err(too_large(format!("{MAX_HOSTS} hosts")));
        }
        if parts.iter().map(NamePart::longest).sum::<usize>() + tail.len() > MAX_NAME_BYTES {
            return Err(too_large(format!("{MAX_NAME_BYTES} bytes in a name")));
        }
        // The last brackets stay ranges if they end the name's last number.
        let (last, spelt) = match parts.split_last() {
            Some((last, rest)) if !tail.contains(|c: char| c.is_ascii_digit()) => {
                (Some(last), rest)
            }
            _ => (None, &parts[..]),
        };
        let added = count(spelt).saturating_mul(last.map_or(1, |last| last.numbers.len() as u64));
        if runs.len() as u64 + added > MAX_RUNS {
            return Err(too_large(format!("{MAX_RUNS} ranges")));
        }
        for head in spelt.iter().fold(vec![String::new()], |starts, next| next.spell(&starts)) {
            let Some(last) = last else {
                let (family, number) = Family::of(&(head + tail));
                runs.push((family, [(number, number)]));
                continue;
            };
            for &Numbers { digits, run: (low, high) } in &last.numbers {
                let (family, first) =
                    Family::of(&format!("{head}{}{low:0digits$}{tail}", last.text));
                runs.push((family, [(first, first + (high - low))]));
            }
        }
    }
    Ok(HostList::from_runs(runs))
}

/// The items of a list. A comma within brackets does not end one.
pub fn items(text: &str) -> impl Iterator<Item = &str> {
    let mut inside = false;
    let separates = move |c: char| {
        inside = c == '[' || (inside && c != ']');
        !inside && (c == ',' || c.is_whitespace())
    };
    text.split(separates).filter(|item| !item.is_empty())
}

/// Splits an item at its brackets. Also gives what follows the last of them.
fn split_at_brackets(item: &str, mut at: usize) -> Result<(Vec<NamePart<'_>>, &str), Error> {
    let mut parts = Vec::new();
    let mut rest = item;
    while let Some(open) = rest.find(['[', ']']) {
        if rest[open..].starts_with(']') {
            return Err(syntax(at + open..at + open + 1, "this `]` has no `[` before it"));
        }
        let Some(close) = rest[open..].find(']').map(|length| open + length) else {
            return Err(syntax(at + open..at + rest.len(), "this `[` is never closed"));
        };
        let mut numbers = Vec::new();
        let mut start = at + open + 1;
        for range in rest[open + 1..close].split(',') {
            push_range(range, &mut numbers)
                .map_err(|message| syntax(start..start + range.len(), message))?;
            start += range.len() + 1;
        }
        parts.push(NamePart { text: &rest[..open], numbers });
        rest = &rest[close + 1..];
        at += close + 1;
    }
    Ok((parts, rest))
}

fn push_range(range: &str, out: &mut Vec<Numbers>) -> Result<(), String> {
    let (low, high) = match range.split_once('-') {
        Some((low, "")) => (low, low),
        Some(ends) => ends,
        None => (range, range),
    };
    let number = |text: &str| {
        let plain = text.len() <= MAX_DIGITS && text.trim().bytes().all(|b| b.is_ascii_digit());
        if plain { text.trim().parse::<u64>().ok() } else { None }
    };
    let (Some(mut first), Some(last)) = (number(low), number(high)) else {
        return Err(match range.trim() {
            "" => "a number is missing between the brackets".to_owned(),
            _ => format!("`{range}` is not a number or a range such as `1-4`, with a plain hyphen"),
        });
    };
    if first > last {
        return Err(format!("the range `{range}` runs backwards"));
    }
    // Slurm pads to the length of the lower bound, counting any spaces.
    while first <= last {
        let digits = low.len().max(first.checked_ilog10().unwrap_or(0) as usize + 1);
        let end = last.min(10u64.pow(digits as u32) - 1);
        out.push(Numbers { digits, run: (first, end) });
        first = end + 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::hostlist::has_text_after_brackets;

    #[test]
    fn lists_read_as_scontrol_reads_them() {
        // Slurm makes names with brackets in them of the first two, and refuses the third only of late.
        let odd = ["node1-3]", "node[[1-2]]", "node{1..3}"];
        for line in include_str!("../../../../tests/fixtures/hostlists.jsonl").lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let text = case["expr"].as_str().unwrap();
            if odd.contains(&text) {
                continue;
            }
            let hosts = case.get("slurm_26_05").unwrap_or(&case)["hosts"].as_array();
            let names = hosts.map(|hosts| hosts.iter().filter_map(Value::as_str));
            assert_eq!(parse(text).ok(), names.map(HostList::from_names), "{text}");
            if hosts.is_some() {
                assert_eq!(has_text_after_brackets(text), case["valid"] == false, "{text}");
            }
        }
    }

    #[test]
    fn a_fault_is_shown_where_it_stands() {
        for (text, fault) in [("a,n[1,5-3]", "5-3"), ("a n[1-3", "[1-3"), ("ü1-3]", "]")] {
            assert_eq!(&text[parse(text).unwrap_err().range], fault);
        }
    }

    #[test]
    fn a_large_list_is_counted_and_a_vast_one_refused() {
        assert_eq!(parse("r[1-100]n[1-10000]").unwrap().len(), 1_000_000);
        for text in ["n[1-99999999]", "a[1-999]b[1-999]c1", &"[1-9]".repeat(99), &"n".repeat(300)] {
            assert_eq!(parse(text).unwrap_err().kind, ErrorKind::TooLarge, "{text}");
        }
    }
}
