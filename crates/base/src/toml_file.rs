//! Reads a TOML file into a typed value, reporting every fault and not just the first.

mod plain;
mod serde_error;

use std::ops::Range;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};
use toml_parser::lexer::TokenKind::{Comma, Dot, Equals, LeftCurlyBracket, LeftSquareBracket};

pub use self::plain::read_data;
pub use self::serde_error::SerdeError;
use crate::diagnostic::{Diagnostic, Example, LIMIT_EXCEEDED, Property, Rule};
use crate::places::{MAX_PLACED_KEY, Places, child_key};
use crate::source::{Source, Span};

/// The newest `format` of `site.toml` and `cluster.toml` that this version reads.
pub const FORMAT: u32 = 1;

/// Each fault costs one more pass over the file, so their number is bounded.
const MAX_FAULTS: usize = 100;

/// A fault in a later item of a list is placed at the list.
const MAX_PLACED_ITEMS: usize = 100_000;

/// The most values in a file of TOML, YAML, JSON or CSV. Each takes far more memory than its text.
pub const MAX_VALUES: usize = 1_000_000;

/// Spaces, line ends, comments and punctuation are kept while a file is parsed, at less cost.
const TOKENS_PER_VALUE: usize = 4;
/// How many values a key counts as, and a table or list. They take that much more room.
const VALUES_PER_KEY: usize = 3;
const VALUES_PER_TABLE: usize = 4;

pub static RULES: &[&Rule] = &[&INVALID_SYNTAX, &UNKNOWN_KEY, &INVALID_VALUE, &NEWER_FORMAT];

/// An example whose spec has one partition, with this line in it.
macro_rules! partition_with {
    ($line:literal) => {
        Example::site(&[(
            "content/a/cluster.toml",
            concat!("name = \"A\"\n[partitions.batch]\n", $line, "\n"),
        )])
    };
}

pub static INVALID_SYNTAX: Rule = Rule {
    properties: &[Property::SpoilsSettings],
    summary: "A TOML, YAML, JSON or CSV file cannot be parsed.",
    explanation: "In TOML, times and sizes are text and need quotes: `\"48:00:00\"`, `\"256G\"`. \
                  Checks that depend on an unreadable spec stay silent until it is mended.",
    failing: partition_with!("max_time = 48:00:00"),
    passing: partition_with!("max_time = \"48:00:00\""),
    ..Rule::error("invalid-syntax")
};

pub static UNKNOWN_KEY: Rule = Rule {
    properties: &[Property::SpoilsSettings],
    summary: "A spec or the site's settings use a key that does not exist.",
    explanation: "A misspelt key would leave its figure unknown, and so unchecked. \
                  `clusterdoc schema` prints every key, in a form that editors can complete from.",
    failing: partition_with!("max_node = 4"),
    passing: partition_with!("max_nodes = 4"),
    ..Rule::error("unknown-key")
};

pub static INVALID_VALUE: Rule = Rule {
    properties: &[Property::SpoilsSettings],
    summary: "A value in a spec or in the site's settings is missing, ambiguous or of the wrong kind.",
    explanation: "A value that could mean two things, such as `1,5 TB` or a limit of `48:00`, is \
                  refused and not guessed. The message says how to write each meaning.",
    failing: partition_with!("max_time = \"48:00\""),
    passing: partition_with!("max_time = \"48 hours\""),
    ..Rule::error("invalid-value")
};

pub static NEWER_FORMAT: Rule = Rule {
    properties: &[Property::SpoilsSettings],
    summary: "A file was written for a later version of clusterdoc.",
    explanation: "Its keys may mean something that this version does not know, so it is not read \
                  at all. Upgrade clusterdoc.",
    failing: Example::site(&[("site.toml", "format = 2\ntitle = \"Docs\"\n")]),
    passing: Example::site(&[("site.toml", "format = 1\ntitle = \"Docs\"\n")]),
    ..Rule::error("newer-format")
};

/// A file's value, the places of its keys, and its faults.
pub struct Parsed<T> {
    /// What could be read, less the faulty keys. `None` if nothing can be trusted.
    pub value: Option<T>,
    pub places: Places,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads one of our own formats, whose top-level `format` key gives its version.
pub fn read<T: DeserializeOwned>(source: &Arc<Source>) -> Parsed<T> {
    let mut places = Places::new(source);
    if let Some(fault) = size_fault(source) {
        return Parsed { value: None, places, diagnostics: vec![fault] };
    }
    let (mut tree, errors) = DeTable::parse_recoverable(&source.text);
    plain::keep_spelling_in_extra(tree.get_mut(), &source.text);
    record_table(tree.get_ref(), "", &mut places);
    let format = tree.get_ref().get("format").and_then(|v| v.get_ref().as_integer());
    if let Some(format) =
        format.and_then(|f| f.as_str().parse().ok()).filter(|&f| f > FORMAT as u64)
    {
        let diagnostics = vec![newer_format(places.get("format"), format)];
        return Parsed { value: None, places, diagnostics };
    }

    let mut diagnostics: Vec<Diagnostic> =
        errors.iter().take(MAX_FAULTS).map(|error| syntax_fault(source, error)).collect();
    diagnostics.dedup_by_key(|fault| fault.span.line());
    let broken_lines: Vec<usize> = diagnostics.iter().map(|fault| fault.span.line()).collect();
    let mut removed: Vec<String> = Vec::new();
    let mut value = None;
    // Serde stops at the first fault, so take the faulty key out and try again.
    for _ in 0..MAX_FAULTS {
        let error = match T::deserialize(Deserializer::from(tree.clone())) {
            Ok(read) => {
                value = errors.is_empty().then_some(read);
                break;
            }
            Err(error) => error,
        };
        let range = error.span().unwrap_or(0..0);
        let (error, at) = (SerdeError::read(error.message()), source.span(range.clone()));
        let follows_from_another = match error {
            SerdeError::MissingKey(key) => {
                !errors.is_empty() || removed.iter().any(|gone| gone == key)
            }
            _ => broken_lines.contains(&at.line()),
        };
        if !follows_from_another {
            diagnostics.push(error.diagnostic(at));
        }
        match remove_from_table(tree.get_mut(), &range) {
            Some(key) => removed.push(key),
            None => break,
        }
    }
    Parsed { value, places, diagnostics }
}

/// The refusal of a file whose `format` is above [`FORMAT`].
pub fn newer_format(at: Span, format: u64) -> Diagnostic {
    let message = format!(
        "`{}` has format {format}, but clusterdoc {} reads only format {FORMAT}",
        at.path(),
        env!("CARGO_PKG_VERSION")
    );
    Diagnostic::new(&NEWER_FORMAT, at, message).help("upgrade clusterdoc")
}

/// The refusal of a file, at its first value past [`MAX_VALUES`].
pub fn too_many_values(at: Span) -> Diagnostic {
    let message = format!("`{}` has more than the limit of {MAX_VALUES} values", at.path());
    Diagnostic::new(&LIMIT_EXCEEDED, at, message).help("split it, or leave out what no page prints")
}

/// The refusal of a data file in which one table has a key twice.
pub fn repeated_key(at: Span, key: &str) -> Diagnostic {
    let message = format!("the key `{key}` is given twice, so one of its values would be lost");
    Diagnostic::new(&INVALID_SYNTAX, at, message).help("rename or remove one of the two")
}

/// Refuses a file that would fill the memory, before its tree is built.
fn size_fault(source: &Arc<Source>) -> Option<Diagnostic> {
    let mut values = 0;
    let mut tokens = toml_parser::Source::new(&source.text).lex().enumerate();
    let (_, token) = tokens.find(|(index, token)| {
        values += match token.kind() {
            Comma => 1,
            Equals => VALUES_PER_KEY,
            Dot | LeftSquareBracket | LeftCurlyBracket => VALUES_PER_TABLE,
            _ => 0,
        };
        values > MAX_VALUES || *index > MAX_VALUES * TOKENS_PER_VALUE
    })?;
    Some(too_many_values(source.span(token.span().start()..token.span().end())))
}

fn syntax_fault(source: &Arc<Source>, error: &toml::de::Error) -> Diagnostic {
    let span = source.span(error.span().unwrap_or(0..0));
    let line_range = source.line_around(span.range().start);
    let line = &source.text[line_range.clone()];
    let (key, rest) = line.split_once('=').unwrap_or((line, ""));
    let value = rest.split('#').next().unwrap_or("").trim();
    let is_in_value = span.range().start > line_range.start + key.len();
    let help = if line.contains('\u{a0}') {
        "this line holds a no-break space: replace it with an ordinary one".to_owned()
    } else if value.starts_with(['“', '”', '‘', '’']) {
        "replace the curly quotes with straight ones".to_owned()
    } else if is_in_value && value.starts_with(char::is_alphanumeric) {
        format!("text, times and sizes need quotes: \"{}\"", value.trim_end_matches(['"', '\'']))
    } else {
        "correct the TOML at this place".to_owned()
    };
    Diagnostic::new(&INVALID_SYNTAX, span, error.message()).help(help)
}

fn record_table(table: &DeTable<'_>, parent: &str, places: &mut Places) {
    for (name, value) in table {
        let key = child_key(parent, name.get_ref());
        if key.len() > MAX_PLACED_KEY {
            continue;
        }
        // Each place within would hold a copy of a long key.
        if key.len() <= MAX_PLACED_KEY / 4 {
            record_children(value, &key, places);
        }
        let place = if value.get_ref().is_table() { name.span() } else { value.span() };
        places.insert_range(key, place);
    }
}

fn record_children(value: &Spanned<DeValue<'_>>, key: &str, places: &mut Places) {
    match value.get_ref() {
        DeValue::Table(table) => record_table(table, key, places),
        DeValue::Array(items) => {
            for (index, item) in items.iter().enumerate().take(MAX_PLACED_ITEMS) {
                let key = child_key(key, index);
                record_children(item, &key, places);
                places.insert_range(key, item.span());
            }
        }
        _ => {}
    }
}

/// Removes the innermost entry whose key or value is at `range`, and returns its name.
fn remove_from_table(table: &mut DeTable<'_>, range: &Range<usize>) -> Option<String> {
    let inner = table.iter_mut().find_map(|(_, value)| remove_from_value(value.get_mut(), range));
    inner.or_else(|| {
        let found =
            table.iter().find(|(key, value)| key.span() == *range || value.span() == *range);
        let name = found?.0.get_ref().to_string();
        table.remove(name.as_str());
        Some(name)
    })
}

fn remove_from_value(value: &mut DeValue<'_>, range: &Range<usize>) -> Option<String> {
    match value {
        DeValue::Table(table) => remove_from_table(table, range),
        DeValue::Array(items) => {
            let inner = items.iter_mut().find_map(|item| remove_from_value(item.get_mut(), range));
            inner.or_else(|| {
                items.iter().find(|item| item.span() == *range)?;
                *items = items.iter().filter(|item| item.span() != *range).cloned().collect();
                Some(String::new())
            })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        name: String,
        #[serde(default)]
        sizes: BTreeMap<String, Vec<u32>>,
    }

    fn faults(text: &str) -> Vec<String> {
        let mut faults = read::<File>(&Source::new("a.toml", text)).diagnostics;
        faults.sort_by_key(|fault| fault.span.line());
        faults.iter().map(|f| format!("{} {}", f.span.line(), f.rule.name)).collect()
    }

    #[test]
    fn every_fault_is_reported_once() {
        let text = "name = 3\nsises = 1\n[sizes]\na = [1, \"x\"]\nb = 48:00:00\n";
        assert_eq!(
            faults(text),
            ["1 invalid-value", "2 unknown-key", "4 invalid-value", "5 invalid-syntax"]
        );
    }

    #[test]
    fn the_rest_is_read_and_has_its_places() {
        let parsed =
            read::<File>(&Source::new("a.toml", "name = \"A\"\nx = 1\n[sizes]\na = [4, 5]\n"));
        let file = parsed.value.unwrap();
        assert_eq!((file.name.as_str(), &file.sizes["a"]), ("A", &vec![4, 5]));
        assert_eq!(parsed.places.get("sizes.a.1").text(), "5");
        assert_eq!(parsed.places.get("sizes.absent").text(), "sizes");
    }

    #[test]
    fn quotes_are_advised_for_a_faulty_value_and_not_for_a_faulty_key() {
        for (text, advises_quotes) in
            [("name = big iron", true), ("name = 1\nname = 2", false), ("my name = 1", false)]
        {
            let help = read::<File>(&Source::new("a.toml", text)).diagnostics.remove(0).help;
            assert_eq!(help.unwrap().contains("need quotes"), advises_quotes, "{text}");
        }
    }

    #[test]
    fn a_newer_format_is_refused_and_nothing_else_is_said() {
        assert_eq!(faults("format = 2\nnovelty = true\n"), ["1 newer-format"]);
    }
}
