//! The arguments of a call, which are Python's literals.

use base::text::{is_word, leading};
use indexmap::IndexMap;
use serde_json::Value;

use crate::markdown::includes::tag::{quoted, unescaped};
use crate::markdown::limits::MAX_NESTING;

/// Arguments against pandas' changes to cells, which are not made here, and for the layout of text
/// that readers never see.
const NEEDLESS: &str = "dtype na_filter keep_default_na disable_numparse engine low_memory \
    skipinitialspace skip_blank_lines convert_dates convert_axes tablefmt";

pub struct Arguments {
    pub file: String,
    /// Each is taken out when it is followed.
    named: IndexMap<String, Value>,
}

impl Arguments {
    pub fn read(mut typed: &str) -> Option<Self> {
        let (mut file, mut named) = (None, IndexMap::new());
        while !typed.trim().is_empty() {
            typed = typed.trim_start();
            let name = leading(typed, is_word);
            if let Some(rest) = typed[name.len()..].trim_start().strip_prefix('=') {
                typed = rest;
                named.insert(name.to_owned(), literal(&mut typed, 0)?);
            } else if file.replace(literal(&mut typed, 0)?).is_some() {
                return None;
            }
            typed = after_comma(typed, "")?;
        }
        let file = file.or_else(|| named.shift_remove("filepath_or_buffer"))?;
        Some(Self { file: file.as_str()?.to_owned(), named })
    }

    /// Takes an argument, if `read` can follow its value.
    pub fn take<T>(&mut self, name: &str, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let value = read(self.named.get(name)?)?;
        self.named.shift_remove(name);
        Some(value)
    }

    pub fn take_text(&mut self, name: &str) -> Option<String> {
        self.take(name, |value| value.as_str().map(str::to_owned))
    }

    pub fn take_count(&mut self, name: &str) -> Option<usize> {
        self.take(name, |value| usize::try_from(value.as_u64()?).ok())
    }

    pub fn take_texts(&mut self, name: &str) -> Option<Vec<String>> {
        self.take(name, |value| serde_json::from_value(value.clone()).ok())
    }

    /// The arguments that were not followed, and that might have made a difference.
    pub fn unused(&self) -> impl Iterator<Item = &str> {
        let is_default = |name: &str, value: &Value| {
            value.is_null() || (*value == false && matches!(name, "index" | "index_col"))
        };
        let given = self.named.iter().filter(move |(name, value)| !is_default(name, value));
        given
            .map(|(name, _)| name.as_str())
            .filter(|name| !NEEDLESS.split(' ').any(|it| it == *name))
    }
}

/// What follows the comma that `text` starts with. None is needed before `end`.
fn after_comma<'a>(text: &'a str, end: &str) -> Option<&'a str> {
    let text = text.trim_start();
    let is_last = if end.is_empty() { text.is_empty() } else { text.starts_with(end) };
    text.strip_prefix([',', ':']).or(is_last.then_some(text))
}

/// Reads one value off the start of `rest`. A dictionary becomes a list of its keys and values.
fn literal(rest: &mut &str, depth: usize) -> Option<Value> {
    let text = rest.trim_start();
    if let Some((string, after)) = quoted(text.strip_prefix('r').unwrap_or(text)) {
        *rest = after;
        return Some(unescaped(&string).into());
    }
    let brackets = [("[", "]"), ("(", ")"), ("{", "}")];
    if let Some((_, end)) = brackets.into_iter().find(|(start, _)| text.starts_with(start)) {
        let mut items = Vec::new();
        *rest = (depth < MAX_NESTING).then(|| &text[1..])?;
        while !rest.trim_start().starts_with(end) {
            items.push(literal(rest, depth + 1)?);
            *rest = after_comma(rest, end)?;
        }
        *rest = &rest.trim_start()[1..];
        return Some(items.into());
    }
    let word = leading(text, |c| is_word(c) || "+-.".contains(c));
    *rest = &text[word.len()..];
    match word {
        "None" | "none" => Some(Value::Null),
        "True" | "true" => Some(true.into()),
        "False" | "false" => Some(false.into()),
        number => number.parse::<serde_json::Number>().ok().map(Value::from),
    }
}
