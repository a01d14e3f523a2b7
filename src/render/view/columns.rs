//! The columns that a table offers, and those that an author chooses.

use std::borrow::Cow;

use base::suggest;
use serde_json::Value;
use spec::published::{at, entries};

use super::cell::Style;
use super::table::Row;
use super::words;

#[derive(Clone, Debug)]
pub struct Column {
    /// What an author writes in `columns`, and the dotted key of the value in a row.
    pub key: Cow<'static, str>,
    pub title: Cow<'static, str>,
    pub style: Style,
    /// Shown only when asked for, or when one of its figures has a note.
    pub is_optional: bool,
    /// Other keys of the spec whose notes belong in this column.
    pub about: &'static [&'static str],
}

impl Column {
    pub const fn new(key: &'static str, title: &'static str, style: Style) -> Self {
        let (key, title) = (Cow::Borrowed(key), Cow::Borrowed(title));
        Self { key, title, style, is_optional: false, about: &[] }
    }

    pub const fn optional(mut self) -> Self {
        self.is_optional = true;
        self
    }

    pub const fn about(mut self, keys: &'static [&'static str]) -> Self {
        self.about = keys;
        self
    }

    /// A column for any key, titled after it.
    pub fn of_key(key: &str, style: Style) -> Self {
        let title = words::title(key.rsplit('.').next().unwrap_or(key));
        Self { key: key.to_owned().into(), title: title.into(), ..Self::new("", "", style) }
    }

    /// Whether the figure at `key` within a row's entry, or what it is the published form of, is
    /// shown here.
    pub fn shows(&self, key: &str) -> bool {
        self.covers(key) || key.strip_prefix("stated.").is_some_and(|key| self.covers(key))
    }

    fn covers(&self, key: &str) -> bool {
        let within =
            |own: &str| key.strip_prefix(own).is_some_and(|r| r.is_empty() || r.starts_with('.'));
        within(&self.key) || self.about.iter().any(|own| within(own))
    }
}

/// Stands for a column for each limit.
pub const LIMITS: Column = Column::new("limits", "", Style::Figure);

/// The columns to show: those `chosen`, after the first, or else all that are offered.
pub fn choose(
    offered: &[Column],
    rows: &[Row],
    chosen: Option<&[String]>,
) -> Result<Vec<Column>, String> {
    let limits: Vec<Column> = rows.first().map_or_else(Vec::new, |row| limit_columns(&row.entry));
    let expand = |column: &Column| {
        // A data file may have a column of this name, which has a title.
        let is_every_limit = (&column.key, &column.title) == (&LIMITS.key, &LIMITS.title);
        if is_every_limit { limits.clone() } else { vec![column.clone()] }
    };
    let mut all: Vec<Column> = offered.iter().flat_map(expand).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|column| seen.insert(column.key.clone()));
    let Some(chosen) = chosen else { return Ok(all) };
    let mut columns: Vec<Column> = all.first().cloned().into_iter().collect();
    for choice in chosen {
        let (key, title) =
            choice.split_once('=').map_or((choice.as_str(), None), |(key, title)| {
                (key.trim(), Some(title.trim().to_owned()))
            });
        let found = match offered.iter().chain(&all).find(|column| column.key == key) {
            Some(column) => expand(column),
            None => vec![unlisted(key, rows, &all)?],
        };
        for mut column in found {
            column.is_optional = false;
            column.title = title.clone().map_or(column.title, Cow::Owned);
            match columns.iter_mut().find(|other| other.key == column.key) {
                Some(other) => *other = column,
                None => columns.push(column),
            }
        }
    }
    Ok(columns)
}

/// Any key of the entries can be a column, such as `extra.owner` or `totals.cores`.
fn unlisted(key: &str, rows: &[Row], all: &[Column]) -> Result<Column, String> {
    let (parent, last) = key.rsplit_once('.').unwrap_or(("", key));
    let siblings = |row: &'_ Row| -> Vec<String> {
        let table = if parent.is_empty() { &row.entry } else { at(&row.entry, parent) };
        entries(table).map(|(name, _)| name.clone()).collect()
    };
    if rows.iter().any(|row| siblings(row).iter().any(|name| name == last)) {
        return Ok(Column::of_key(key, style_of(rows.iter().map(|row| at(&row.entry, key)))));
    }
    let mut known: Vec<String> = Vec::new();
    if parent.is_empty() {
        known.extend(all.iter().map(|column| column.key.to_string()));
    }
    let nested = rows.iter().flat_map(siblings).map(|name| base::places::child_key(parent, name));
    let known: indexmap::IndexSet<String> = known.into_iter().chain(nested).collect();
    let help = suggest::help(key, known.iter().map(String::as_str));
    Err(format!("this table has no column `{key}`\n{help}"))
}

/// Figures, if every value is one.
pub fn style_of<'a>(values: impl Iterator<Item = &'a Value>) -> Style {
    let mut known = values.filter(|value| !value.is_null() && *value != "");
    let is_figure = |value: &Value| {
        value.is_number() || value.as_str().and_then(super::cell::magnitude).is_some()
    };
    if known.all(is_figure) { Style::Figure } else { Style::Text }
}

fn limit_columns(entry: &Value) -> Vec<Column> {
    let keys = entries(entry).map(|(key, _)| key.as_str());
    let limits = keys.filter(|key| key.starts_with("min_") || key.starts_with("max_"));
    let column = |key: &str| {
        let title = match key {
            "max_time" => "Time limit".to_owned(),
            "min_time" => "Min time".to_owned(),
            _ if key.contains("_per_") || key.ends_with("_in_total") => words::title(key),
            _ => words::title(key) + " per job",
        };
        let style = if key.contains("_gres") { Style::Lines } else { Style::Figure };
        Column { title: title.replace("gres", "GRES").into(), ..Column::of_key(key, style) }
    };
    limits.map(column).collect()
}
