//! Sorts entries as Python's `natsort` does, or else character by character.

use std::cmp::Ordering;

use base::text::leading;
use unicode_normalization::UnicodeNormalization;

use crate::config::{SortDirection, SortType};
use crate::site::nav_files::Sort;

/// How a natural sort reads a text.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// `Apple` stands beside `apple`, and not before every small letter.
    pub groups_letters: bool,
    /// The folders, the name and each ending are compared one after the other.
    pub as_path: bool,
}

/// Text and numbers by turns, starting with text.
type Chunks = Vec<Chunk>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Chunk {
    Text(String),
    /// How many digits it has without leading zeros, and those digits.
    Number(usize, String),
}

/// Sorts by the texts of each item, of which a later one decides only a tie. Equal items keep their order.
pub fn sort<T>(items: &mut Vec<T>, by: Sort, reading: Reading, texts: impl Fn(&T) -> Vec<String>) {
    let key_of = |text: &String| -> Vec<Chunks> {
        let folded =
            |text: &str| if by.ignore_case { text.to_lowercase() } else { text.to_owned() };
        if by.kind != Some(SortType::Natural) {
            return vec![vec![Chunk::Text(folded(text))]];
        }
        let parts = if reading.as_path { path_parts(text) } else { vec![text.as_str()] };
        let decomposed = parts.into_iter().map(|part| part.nfd().collect::<String>());
        decomposed.map(|part| chunks(&folded(&part), reading)).collect()
    };
    let mut keyed: Vec<(Vec<_>, T)> =
        items.drain(..).map(|item| (texts(&item).iter().map(key_of).collect(), item)).collect();
    let direct = |order: Ordering| match by.direction {
        Some(SortDirection::Desc) => order.reverse(),
        _ => order,
    };
    keyed.sort_by(|(a, _), (b, _)| direct(a.cmp(b)));
    items.extend(keyed.into_iter().map(|(_, item)| item));
}

fn chunks(mut text: &str, reading: Reading) -> Chunks {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let words = leading(text, |c| !c.is_ascii_digit());
        let digits = leading(&text[words.len()..], |c| c.is_ascii_digit());
        text = &text[words.len() + digits.len()..];
        chunks.push(Chunk::Text(match reading.groups_letters {
            true => words.chars().flat_map(|c| c.to_lowercase().chain([c])).collect(),
            false => words.to_owned(),
        }));
        if !digits.is_empty() {
            let digits = digits.trim_start_matches('0');
            chunks.push(Chunk::Number(digits.len(), digits.to_owned()));
        }
    }
    chunks
}

/// The names in a path, with up to two short endings of the last split off. `.5` is no ending.
fn path_parts(path: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = path.split('/').collect();
    let (mut name, last) = (parts.pop().unwrap_or(path), parts.len());
    for _ in 0..2 {
        let Some(dot) = name.rfind('.').filter(|&dot| dot > 0 && dot + 1 < name.len()) else {
            break;
        };
        let (stem, ending) = name.split_at(dot);
        if ending.chars().count() > 5 || ending[1..].starts_with(|c: char| c.is_ascii_digit()) {
            break;
        }
        parts.insert(last, ending);
        name = stem;
    }
    parts.insert(last, name);
    parts
}
