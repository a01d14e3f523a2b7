//! The reasons of allowances and the author's remarks, each beside the figure that it is about.

use indexmap::IndexSet;
use serde_json::Value;
use spec::published::{at, entries, items};

use super::cell::text;
use super::table::Row;

/// The notes of one table or diagram, numbered from 1. Equal notes share a number.
#[derive(Default)]
pub struct Notes(IndexSet<String>);

impl Notes {
    pub fn number(&mut self, text: &str) -> usize {
        self.0.insert_full(text.to_owned()).0 + 1
    }

    pub fn into_texts(self) -> Vec<String> {
        self.0.into_iter().collect()
    }
}

pub struct Note {
    /// The key of its figure within the entry. Empty for the entry as a whole.
    pub key: String,
    pub text: String,
    /// A known discrepancy, which stays visible even where its figure is not shown.
    pub is_allowance: bool,
}

pub fn of_row(cluster: &Value, row: &Row) -> Vec<Note> {
    let remarks = entries(&row.entry["notes"]).map(|(key, remark)| Note {
        key: key.clone(),
        text: text(remark),
        is_allowance: false,
    });
    let mut notes = allowances(cluster, &row.place);
    // The row of a whole cluster is not the place for what is wrong with one of its entries.
    notes.retain(|(key, _)| !row.place.is_empty() || key.starts_with("stated"));
    let allowed = notes.into_iter().map(|(key, text)| Note {
        key: if key == "stated" { String::new() } else { key },
        text,
        is_allowance: true,
    });
    allowed.chain(remarks).collect()
}

/// Each allowance at or within `place`: its key from there, and what readers are told.
pub fn allowances(cluster: &Value, place: &str) -> Vec<(String, String)> {
    let note = |allow: &Value| {
        let key = allow["at"].as_str()?;
        let reason = text(&allow["reason"]);
        // The table shows the computed figure, so the note gives the other.
        let stated = Some(at(cluster, key))
            .filter(|figure| key.split('.').any(|part| part == "stated") && !figure.is_object())
            .map(text)
            .filter(|figure| !figure.is_empty() && !reason.contains(figure.as_str()));
        let told =
            stated.map_or(reason.clone(), |figure| format!("Published as {figure}. {reason}"));
        Some((within(key, place)?.to_owned(), told))
    };
    items(&cluster["allow"]).iter().filter_map(note).collect()
}

/// The reasons of allowances whose place holds `place`, and is larger than it.
pub fn around(cluster: &Value, place: &str) -> Vec<String> {
    let holds = |key: &str| within(place, key).is_some_and(|rest| !rest.is_empty());
    let all = items(&cluster["allow"]).iter();
    all.filter(|allow| allow["at"].as_str().is_some_and(holds))
        .map(|a| text(&a["reason"]))
        .collect()
}

fn within<'a>(key: &'a str, place: &str) -> Option<&'a str> {
    let rest = key.strip_prefix(place)?;
    if rest.is_empty() || place.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}
