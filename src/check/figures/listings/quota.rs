//! Reads the quotas in a report of disk usage. Each centre has a command of its own for that, so
//! the columns are told by their words.

use std::sync::LazyLock;

use regex::Regex;

use super::Field;
use super::columns::{Listing, below, between_bars, between_gaps, is_rule};

/// A word, a figure with its unit, or two such figures with a slash between them.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    let figure = r"\d[\d.,]*(?: ?[KMGTP]i?B\b|[a-zA-Z%]*)";
    Regex::new(&format!(r"{figure} ?/ ?{figure}|{figure}(?:\s|$)|\S+")).expect("it is valid")
});

const QUOTA_WORDS: [&str; 4] = ["quota", "limit", "max", "soft"];

fn has_any(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

fn fields(line: Field<'_>) -> Vec<Field<'_>> {
    let found = || FIELD.find_iter(line.text).map(|it| line.part(it.as_str().trim_end())).collect();
    between_bars(line).unwrap_or_else(found)
}

/// The headings of a line that has some for what is used, and some for what may be.
fn header(line: Field<'_>) -> Option<Vec<Field<'_>>> {
    let text = line.text;
    let is_header = ["sed", "SED", "sage", "SAGE", "grace"].iter().any(|part| text.contains(part))
        && !text.contains(|c: char| c.is_ascii_digit() || "$=".contains(c))
        && has_any(text, &["used", "usage", "grace"])
        && has_any(text, &QUOTA_WORDS);
    is_header.then(|| between_gaps(line)).filter(|all| all.len() > 1)
}

pub fn read(lines: &[Field<'_>]) -> Vec<Listing<'static>> {
    let mut listing = Listing::of("File system");
    let (mut headings, mut lone_name) = (Vec::new(), None);
    for &line in lines.iter().filter(|line| !is_rule(line.text)) {
        if let Some(found) = header(line) {
            headings = found;
        } else if line.text.contains("$ ") {
            headings.clear();
        } else if !headings.is_empty() {
            // `lfs quota` puts a long path on a line of its own.
            let mut row = fields(line);
            let name = lone_name.take().filter(|_| row.len() + 1 == headings.len());
            row.splice(..0, name);
            match row[..] {
                [only] => lone_name = Some(only),
                _ => add_row(&mut listing, &headings, &row),
            }
        }
    }
    vec![listing]
}

fn add_row(listing: &mut Listing<'_>, headings: &[Field<'_>], fields: &[Field<'_>]) {
    let starts_with_digit = |it: &Field<'_>| it.text.starts_with(|c: char| c.is_ascii_digit());
    let Some(name) = fields.iter().find(|it| !it.text.is_empty()) else { return };
    if starts_with_digit(name) || !fields.iter().any(starts_with_digit) {
        return;
    }
    listing.start_row(*name);
    let counts_kibibytes = headings.iter().any(|it| ["kbytes", "blocks", "KB"].contains(&it.text));
    let mut is_of_files = false;
    for (heading, field) in headings.iter().zip(below(headings, fields)).skip(1) {
        // The columns for files follow those for space, perhaps with the same headings.
        is_of_files |=
            has_any(heading.text, &["file", "inode"]) && !has_any(heading.text, &["system", "set"]);
        let Some(field) = field.filter(starts_with_digit) else { continue };
        let quota = match field.text.split_once('/') {
            Some((_, most)) => field.part(most.trim()),
            None if has_any(heading.text, &["clean", "purge"]) => {
                listing.add("Purge", field.text.to_owned(), field);
                continue;
            }
            None if has_any(heading.text, &QUOTA_WORDS) => field,
            None => continue,
        };
        // Nought means that none is set.
        let is_set = quota.text.contains(|c: char| ('1'..='9').contains(&c));
        if is_set && !quota.text.ends_with('%') {
            let (heading, value) = match is_of_files {
                true => ("File quota", None),
                false => ("Quota", of_kibibytes(quota.text).filter(|_| counts_kibibytes)),
            };
            listing.add(heading, value.unwrap_or_else(|| quota.text.to_owned()), quota);
        }
    }
}

/// A whole number of gibibytes or tebibytes, as `-h` would have printed it.
fn of_kibibytes(text: &str) -> Option<String> {
    let size: u64 = text.parse().ok()?;
    let (unit, prefix) =
        [(1 << 30, 'T'), (1 << 20, 'G')].into_iter().find(|it| size.is_multiple_of(it.0))?;
    Some(format!("{}{prefix}", size / unit))
}
