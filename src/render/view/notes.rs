//! The reasons of allowances and the author's remarks, each beside the figure that it is about.

use spec::published::{PublicAllow, PublicCluster};

use super::cell::value_text;

pub struct Note {
    /// The key of its figure within the entry. Empty for the entry as a whole.
    pub key: String,
    pub text: String,
    /// A known discrepancy, which stays visible even where its figure is not shown.
    pub is_allowance: bool,
}

/// The allowances at or within the dotted key `entry`.
pub fn allowances(cluster: &PublicCluster, entry: &str) -> Vec<Note> {
    let note = |allow: &PublicAllow| {
        let key = within(&allow.at, entry)?.to_owned();
        // The table shows the computed figure, so the note gives the stated one.
        let stated = allow.stated.as_ref().map(value_text).unwrap_or_default();
        let text = match allow.reason.contains(&stated) {
            true => allow.reason.clone(),
            false => format!("Published as {stated}. {}", allow.reason),
        };
        Some(Note { key, text, is_allowance: true })
    };
    cluster.allow.iter().filter_map(note).collect()
}

/// The reasons of the allowances for a table that holds `entry`.
pub fn around(cluster: &PublicCluster, entry: &str) -> Vec<String> {
    let holds = |allow: &&PublicAllow| within(entry, &allow.at).is_some_and(|end| !end.is_empty());
    cluster.allow.iter().filter(holds).map(|allow| allow.reason.clone()).collect()
}

/// The rest of a dotted key that is `table`, or lies within it.
pub fn within<'a>(key: &'a str, table: &str) -> Option<&'a str> {
    let rest = key.strip_prefix(table)?;
    if rest.is_empty() || table.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}
