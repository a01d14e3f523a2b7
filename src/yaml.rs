//! Reads YAML as MkDocs does, into plain values with the place of each key.
//!
//! A later duplicate key wins, `<<` merges, and Python tags are kept as data and never run. Serde
//! readers drop tags, so the tree is built here from the parser's events.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, Tag};

use crate::diagnostic::Diagnostic;
use crate::files::LIMIT_EXCEEDED;
use crate::places::{Places, child_key};
use crate::source::Source;
use crate::toml_file::INVALID_SYNTAX;

const MAX_DEPTH: usize = 64;
/// How much anchors and aliases may copy in one file: a unit for each value and 16 bytes of text.
const MAX_ALIAS_WEIGHT: usize = 1_000_000;
/// Places are kept by whole key, so very long keys would cost their square.
const MAX_PLACED_KEY: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// `!ENV` reads the environment, and `yes` and `off` are booleans.
    Mkdocs,
    /// Front matter and data files, which must not see the environment.
    Data,
}

/// Reads the first document in `range` of a file. An empty one is null.
pub fn read(
    source: &Arc<Source>,
    range: Range<usize>,
    dialect: Dialect,
) -> Result<(Value, Places), Box<Diagnostic>> {
    let mut reader = Reader {
        source,
        offset: range.start,
        events: Parser::new_from_str(&source.text[range]),
        dialect,
        places: Places::new(source),
        anchors: FxHashMap::default(),
        copied: 0,
    };
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => return Ok((Value::Null, reader.places)),
            (event, at) if event.is_node() => {
                return Ok((reader.value(event, at, "", 0)?, reader.places));
            }
            _ => {}
        }
    }
}

type Read<T> = Result<T, Box<Diagnostic>>;

struct Reader<'a, E> {
    source: &'a Arc<Source>,
    offset: usize,
    events: E,
    dialect: Dialect,
    places: Places,
    anchors: FxHashMap<usize, Value>,
    copied: usize,
}

type Parsed<'a> =
    Result<(Event<'a>, serde_saphyr::granit_parser::Span), serde_saphyr::granit_parser::ScanError>;

impl<'a, E: Iterator<Item = Parsed<'a>>> Reader<'a, E> {
    /// The next event that opens or closes something.
    fn next(&mut self) -> Read<(Event<'a>, Range<usize>)> {
        loop {
            match self.events.next() {
                Some(Ok((event, span))) => {
                    let closes = matches!(
                        event,
                        Event::SequenceEnd { .. }
                            | Event::MappingEnd { .. }
                            | Event::StreamEnd { .. }
                    );
                    if closes || event.is_node() {
                        let range = span.byte_range().unwrap_or(0..0);
                        return Ok((event, self.offset + range.start..self.offset + range.end));
                    }
                }
                Some(Err(error)) => {
                    let at = self.offset + error.marker().byte_offset().unwrap_or(0);
                    return Err(self.syntax_fault(at, &error.info()));
                }
                None => return Err(self.syntax_fault(self.offset, "unexpected end of YAML")),
            }
        }
    }

    fn syntax_fault(&self, at: usize, message: &str) -> Box<Diagnostic> {
        let span = self.source.span(at..at + 1);
        let line = &self.source.text[self.source.line_around(span.range().start)];
        let help = if line.contains('\u{a0}') {
            "this line holds a no-break space: replace it with an ordinary one"
        } else if line.contains('\t') {
            "YAML is indented with spaces, not tabs"
        } else {
            "check the indentation, and put quotes around text that holds `: ` or `#`"
        };
        Box::new(Diagnostic::new(&INVALID_SYNTAX, span, message).help(help))
    }

    fn too_much(&self, at: Range<usize>, message: String) -> Box<Diagnostic> {
        let fault = Diagnostic::new(&LIMIT_EXCEEDED, self.source.span(at), message);
        Box::new(fault.help("write the values out more plainly"))
    }

    fn value(
        &mut self,
        event: Event<'a>,
        at: Range<usize>,
        key: &str,
        depth: usize,
    ) -> Read<Value> {
        if depth > MAX_DEPTH {
            return Err(self.too_much(at, format!("YAML is nested more than {MAX_DEPTH} deep")));
        }
        if key.len() <= MAX_PLACED_KEY {
            self.places.insert_range(key.to_owned(), at.clone());
        }
        let value = match &event {
            Event::Alias { anchor_id, .. } => {
                let value = self.anchors.get(anchor_id).cloned().unwrap_or_default();
                self.count_copy(&value, at, depth)?;
                return Ok(value);
            }
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, tag: None, .. } => {
                plain(value, self.dialect)
            }
            Event::Scalar { value, .. } => Value::from(value.as_ref()),
            Event::SequenceStart { .. } => self.sequence(key, depth)?,
            _ => self.mapping(key, depth)?,
        };
        let value = match event.tag() {
            Some(tag) => tagged(tag, value, self.dialect),
            None => value,
        };
        if let Some(id) = event.anchor_id() {
            self.count_copy(&value, at, depth)?;
            self.anchors.insert(id, value.clone());
        }
        Ok(value)
    }

    fn count_copy(&mut self, value: &Value, at: Range<usize>, depth: usize) -> Read<()> {
        self.copied = self.copied.saturating_add(weight(value, depth));
        if self.copied > MAX_ALIAS_WEIGHT {
            let message = format!(
                "YAML aliases expand to more than {MAX_ALIAS_WEIGHT} values or {MAX_DEPTH} levels"
            );
            return Err(self.too_much(at, message));
        }
        Ok(())
    }

    fn sequence(&mut self, key: &str, depth: usize) -> Read<Value> {
        let mut items = Vec::new();
        loop {
            let (event, at) = self.next()?;
            if !event.is_node() {
                return Ok(Value::Array(items));
            }
            items.push(self.value(event, at, &inner_key(key, items.len()), depth + 1)?);
        }
    }

    fn mapping(&mut self, key: &str, depth: usize) -> Read<Value> {
        let mut map = Map::new();
        loop {
            let (event, name_at) = self.next()?;
            let name = match event.scalar() {
                Some((name, _)) => name.to_owned(),
                None if event.is_node() => {
                    return Err(self.syntax_fault(name_at.start, "a key must be plain text"));
                }
                None => return Ok(Value::Object(map)),
            };
            let (event, at) = self.next()?;
            let inner = inner_key(key, &name);
            let value = self.value(event, at, &inner, depth + 1)?;
            if !(value.is_string() || value.is_number()) && inner.len() <= MAX_PLACED_KEY {
                self.places.insert_range(inner, name_at);
            }
            if name == "<<" {
                merge(&mut map, value);
            } else {
                map.insert(name, value);
            }
        }
    }
}

fn inner_key(parent: &str, name: impl std::fmt::Display) -> String {
    child_key(&parent[..parent.floor_char_boundary(MAX_PLACED_KEY + 4)], name)
}

fn merge(map: &mut Map<String, Value>, merged: Value) {
    match merged {
        Value::Array(maps) => maps.into_iter().for_each(|one| merge(map, one)),
        Value::Object(entries) => {
            for (name, value) in entries {
                map.entry(name).or_insert(value);
            }
        }
        _ => {}
    }
}

fn weight(value: &Value, depth: usize) -> usize {
    let inner = |value| weight(value, depth + 1);
    match value {
        _ if depth > MAX_DEPTH => MAX_ALIAS_WEIGHT,
        Value::String(text) => 1 + text.len() / 16,
        Value::Array(items) => 1 + items.iter().map(inner).sum::<usize>(),
        Value::Object(map) => {
            1 + map.iter().map(|(k, v)| 1 + k.len() / 16 + inner(v)).sum::<usize>()
        }
        _ => 1,
    }
}

fn plain(text: &str, dialect: Dialect) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        "yes" | "Yes" | "YES" | "on" | "On" | "ON" if dialect == Dialect::Mkdocs => true.into(),
        "no" | "No" | "NO" | "off" | "Off" | "OFF" if dialect == Dialect::Mkdocs => false.into(),
        _ => number_or_text(text),
    }
}

/// A number only where it prints as it was typed, so that version `1.10` does not become `1.1`.
pub fn number_or_text(text: &str) -> Value {
    match text.parse::<serde_json::Number>() {
        Ok(number) if number.to_string() == text => number.into(),
        _ => text.into(),
    }
}

fn tagged(tag: &Tag, value: Value, dialect: Dialect) -> Value {
    let name = tag.suffix();
    match (name.strip_prefix("python/object/apply:"), value) {
        (Some(function), value) => {
            let mut call = if let Value::Object(map) = value { map } else { Map::new() };
            call.insert("!!python/object/apply".into(), function.into());
            call.into()
        }
        _ if name.starts_with("python/name:") => format!("!!{name}").into(),
        (_, value) if name == "ENV" && dialect == Dialect::Mkdocs => environment(value),
        // MkDocs replaces these with a folder; the config's translation does the same.
        (_, Value::String(path)) if name == "relative" && path.is_empty() => "$page_dir".into(),
        (_, Value::String(text)) if matches!(name, "int" | "float" | "bool" | "null") => {
            plain(&text, dialect)
        }
        (_, value) => value,
    }
}

/// `!ENV NAME`, or `!ENV [NAME, …, default]`.
fn environment(value: Value) -> Value {
    let mut names = if let Value::Array(names) = value { names } else { vec![value] };
    let default = if names.len() > 1 { names.pop() } else { None };
    let set = names.iter().filter_map(Value::as_str).find_map(|name| std::env::var(name).ok());
    set.map(|text| plain(&text, Dialect::Mkdocs)).or(default).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn parse(text: &str, dialect: Dialect) -> Read<(Value, Places)> {
        read(&Source::new("a.yml", text), 0..text.len(), dialect)
    }

    #[test]
    fn it_reads_what_mkdocs_reads() {
        let cases = [
            ("a: 1\na: 2", json!({"a": 2})),
            (
                "a: &x {b: 1, c: 2}\nd:\n  c: 3\n  <<: *x",
                json!({"a": {"b": 1, "c": 2}, "d": {"c": 3, "b": 1}}),
            ),
            ("- !!python/name:a.b\n- off\n- '1'", json!(["!!python/name:a.b", false, "1"])),
            (
                "!!python/object/apply:a.b {kwds: {}}",
                json!({"kwds": {}, "!!python/object/apply": "a.b"}),
            ),
            ("- !ENV [NEVER_SET_1, NEVER_SET_2, true]\n- !ENV NEVER_SET_1", json!([true, null])),
            ("!ENV CARGO_PKG_NAME", json!("clusterdoc")),
            ("# nothing", json!(null)),
        ];
        for (text, expected) in cases {
            assert_eq!(parse(text, Dialect::Mkdocs).unwrap().0, expected, "{text}");
        }
    }

    #[test]
    fn data_keeps_its_spelling_and_never_sees_the_environment() {
        let (value, _) = parse("[1.10, 1.5, 007, no, !ENV CARGO_PKG_NAME]", Dialect::Data).unwrap();
        assert_eq!(value, json!(["1.10", 1.5, "007", "no", "CARGO_PKG_NAME"]));
    }

    #[test]
    fn values_have_their_places() {
        let (_, places) = parse("ü: 1\nnav:\n  - Home: index.md\n", Dialect::Data).unwrap();
        assert_eq!(places.get("nav.0.Home").text(), "index.md");
        assert_eq!(places.get("nav").text(), "nav");
    }

    #[test]
    fn aliases_and_nesting_are_bounded() {
        let mut laughs = "a0: &a0 [x, x, x, x, x, x, x, x]\n".to_owned();
        for n in 1..30 {
            laughs += &format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 8].join(", "));
        }
        for text in [laughs, "- ".repeat(200)] {
            assert_eq!(parse(&text, Dialect::Data).unwrap_err().rule.name, "limit-exceeded");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::config())]

        #[test]
        fn json_is_read_as_json(map in prop::collection::btree_map("[a-zü :#]{1,6}", prop::collection::vec("\\PC{0,8}", 0..4), 0..5)) {
            let value = json!(map);
            prop_assert_eq!(parse(&value.to_string(), Dialect::Data).unwrap().0, value);
        }
    }
}
