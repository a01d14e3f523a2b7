//! The columns that a table offers, and those that an author chooses.

use std::borrow::Cow;

use base::suggest;
use indexmap::IndexSet;
use serde_json::Value;
use spec::Qos;

use super::cell::{Style, magnitude};
use super::notes::within;
use super::row::Row;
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

    /// A column that is known only once the site is read.
    pub fn titled(key: &str, title: String, style: Style) -> Self {
        Self { key: key.to_owned().into(), title: title.into(), ..Self::new("", "", style) }
    }

    pub fn is_limit(&self) -> bool {
        Qos::LIMIT_FIELDS.iter().chain(Qos::GRES_LIMIT_FIELDS).any(|field| *field == self.key)
    }

    /// Whether the figure at `key` within a row's entry, or what it is the published form of, is
    /// shown here.
    pub fn shows(&self, key: &str) -> bool {
        let mut own = self.about.iter().copied().chain([&*self.key]);
        let published = key.strip_prefix("stated.").unwrap_or(key);
        own.any(|own| within(key, own).or(within(published, own)).is_some())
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
    let expand = |column: &Column| {
        // A data file may have a column of this name, which has a title.
        let is_every_limit = (&column.key, &column.title) == (&LIMITS.key, &LIMITS.title);
        if is_every_limit { limit_columns() } else { vec![column.clone()] }
    };
    let mut all: Vec<Column> = offered.iter().flat_map(expand).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|column| seen.insert(column.key.clone()));
    let Some(chosen) = chosen else { return Ok(all) };
    let mut columns: Vec<Column> = all.first().cloned().into_iter().collect();
    for choice in chosen {
        let (key, title) = match choice.split_once('=') {
            Some((key, title)) => (key.trim(), Some(title.trim().to_owned())),
            None => (choice.as_str(), None),
        };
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
    let siblings = || {
        let tables =
            rows.iter().map(|row| if parent.is_empty() { &row.values } else { row.value(parent) });
        tables.filter_map(Value::as_object).flat_map(|table| table.keys())
    };
    if siblings().any(|name| name == last) {
        let style = style_of(rows.iter().map(|row| row.value(key)));
        return Ok(Column::titled(key, words::title(last), style));
    }
    let mut known = IndexSet::new();
    if parent.is_empty() {
        known.extend(all.iter().map(|column| column.key.to_string()));
    }
    known.extend(siblings().map(|name| base::places::child_key(parent, name)));
    let help = suggest::help(key, known.iter().map(String::as_str));
    Err(format!("this table has no column `{key}`\n{help}"))
}

/// Figures, if every value is one.
fn style_of<'a>(values: impl Iterator<Item = &'a Value>) -> Style {
    let mut known = values.filter(|value| !value.is_null() && *value != "");
    let is_figure =
        |value: &Value| value.is_number() || value.as_str().and_then(magnitude).is_some();
    if known.all(is_figure) { Style::Figure } else { Style::Text }
}

fn limit_columns() -> Vec<Column> {
    let column = |field: &str, style| {
        let title = match field {
            "max_time" => "Time limit".to_owned(),
            "min_time" => "Min time".to_owned(),
            _ if field.contains("_per_") || field.ends_with("_in_total") => words::title(field),
            _ => words::title(field) + " per job",
        };
        Column::titled(field, title.replace("gres", "GRES"), style)
    };
    let figures = Qos::LIMIT_FIELDS.iter().map(|field| column(field, Style::Figure));
    figures.chain(Qos::GRES_LIMIT_FIELDS.iter().map(|field| column(field, Style::Lines))).collect()
}
