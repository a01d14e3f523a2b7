//! Finds the one entry that a list of properties is about, in what stands above it.

use spec::EntryKind;

use super::{Naming, Table};
use crate::check::figures::tables::heading::{self, Topic};
use crate::check::figures::tables::names::EntryNames;

/// The texts that may name the subject, nearest first: the header over the values, the title, the
/// paragraph before, and the headings further up. Each comes with whether it is the table's own.
pub fn texts<'a>(table: Table<'a>) -> impl Iterator<Item = (&'a str, bool)> {
    let (row, setting) = (&table.grid.rows[0], table.setting);
    let header = row.group.iter();
    let own = header.chain([&row.cells[0]]).map(|cell| &cell.text).chain(setting.titles.first());
    let last_sentence = setting.lead_in.rsplit(". ").next().unwrap_or("");
    let others =
        std::iter::once(last_sentence).chain(setting.titles.iter().skip(1).map(String::as_str));
    let all = own.map(|text| (text.as_str(), true)).chain(others.map(|text| (text, false)));
    all.map(|(text, is_own)| (without_number(text), is_own)).filter(|(text, _)| !text.is_empty())
}

/// A title without the number of its section, such as `2.1.`.
fn without_number(title: &str) -> &str {
    let is_number =
        |word: &str| word.contains('.') && word.chars().all(|c| c.is_ascii_digit() || c == '.');
    title.split_once(' ').filter(|(first, _)| is_number(first)).map_or(title, |(_, rest)| rest)
}

/// The key of the partition, QoS or file system that these texts name.
pub fn entry<'a>(table: Table<'_>, names: &EntryNames<'a>) -> Option<(&'a str, Naming)> {
    let says_kind = |text: &str| {
        let is_kind = |word: &str| {
            heading::read(word).first().is_some_and(|it| match it.topic {
                // Readers call both a queue.
                Topic::Names(EntryKind::Partition) => !names.are_informal(),
                topic => topic == Topic::Names(names.kind),
            })
        };
        text.split(|c: char| !c.is_alphanumeric()).any(is_kind)
    };
    for (text, is_own) in texts(table) {
        let exact = names.find(text);
        if names.kind == EntryKind::NodeType {
            match exact {
                Some(key) if is_own => return Some((key, Naming::Exact)),
                _ => continue,
            }
        }
        match (exact, &names.among_words(text)[..]) {
            (Some(key), _) if is_own => return Some((key, Naming::Exact)),
            (_, [key]) if says_kind(text) && (is_own || text.ends_with(':')) => {
                return Some((*key, Naming::Plain));
            }
            (_, [key]) => return Some((*key, Naming::Hinted)),
            (_, []) => {}
            _ => return None,
        }
    }
    None
}
