//! Reads YAML as MkDocs does, into plain values with the place of each key.
//!
//! A later duplicate key wins, `<<` merges, and Python tags are kept as data and never run. Serde
//! readers drop tags, so the tree is built here from the parser's events.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, ScanError, Span, Tag};

use crate::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use crate::numeral::number_or_text;
use crate::places::{MAX_PLACED_KEY, Places, child_key};
use crate::source::Source;
use crate::toml_file::{INVALID_SYNTAX, MAX_VALUES, repeated_key, too_many_values};

/// The one key of the table that stands for an `!ENV`.
const ENVIRONMENT: &str = "!ENV";
const MAX_DEPTH: usize = 64;
/// How much anchors and aliases may copy in one file: a unit for each value and 16 bytes of text.
const MAX_ALIAS_WEIGHT: usize = MAX_VALUES;

/// What a text is read as. Only the settings of MkDocs may see the environment.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ReadAs {
    General,
    MkdocsSettings,
    DataFile,
}

/// Reads the one document in `range` of a file, such as front matter. An empty one is null.
pub fn read(source: &Arc<Source>, range: Range<usize>) -> YamlResult<(Value, Places)> {
    read_range(source, range, ReadAs::General)
}

/// Reads `mkdocs.yml`. `!ENV` is kept for [`environment_reference`], and `yes` and `off` are booleans.
pub fn read_mkdocs(source: &Arc<Source>) -> YamlResult<(Value, Places)> {
    read_range(source, 0..source.text.len(), ReadAs::MkdocsSettings)
}

/// Reads a data file. There a repeated key would lose a record, so it is refused.
pub fn read_data(source: &Arc<Source>) -> YamlResult<Value> {
    Ok(read_range(source, 0..source.text.len(), ReadAs::DataFile)?.0)
}

fn read_range(
    source: &Arc<Source>,
    range: Range<usize>,
    read_as: ReadAs,
) -> YamlResult<(Value, Places)> {
    let mut builder = TreeBuilder {
        source,
        offset: range.start,
        events: Box::new(Parser::new_from_str(&source.text[range])),
        read_as,
        values: 0,
        places: Places::new(source),
        anchors: FxHashMap::default(),
        copied: 0,
    };
    Ok((builder.document()?, builder.places))
}

type YamlResult<T> = Result<T, Box<Diagnostic>>;

struct TreeBuilder<'a> {
    source: &'a Arc<Source>,
    offset: usize,
    events: Box<dyn Iterator<Item = Result<(Event<'a>, Span), ScanError>> + 'a>,
    read_as: ReadAs,
    values: usize,
    places: Places,
    anchors: FxHashMap<usize, Value>,
    copied: usize,
}

impl<'a> TreeBuilder<'a> {
    /// Reads to the end of the text, so that nothing after the first document is lost in silence.
    fn document(&mut self) -> YamlResult<Value> {
        let mut document = Value::Null;
        loop {
            let (event, at) = self.next()?;
            if !event.is_node() {
                return Ok(document);
            }
            let is_empty = event.scalar().is_some_and(|(text, _)| matches!(text, "" | "~"));
            if is_empty {
                continue;
            }
            if !document.is_null() {
                let message = "a second YAML document starts here, and a file may hold only one";
                let fault = Diagnostic::new(&INVALID_SYNTAX, self.source.span(at), message);
                return Err(fault
                    .help("remove the `---` above it, or make one list of both")
                    .into());
            }
            document = self.value(event, at, "", 0)?;
        }
    }

    /// The next event that opens or closes something.
    fn next(&mut self) -> YamlResult<(Event<'a>, Range<usize>)> {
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
        // The parser may notice a fault one line early or late.
        let (source, line) = (self.source, self.source.line_around(span.range().start));
        let before = source.line_around(line.start.saturating_sub(1));
        let after = source.line_around((line.end + 1).min(source.text.len()));
        let near = &source.text[before.start..after.end];
        let help = if near.contains('\u{a0}') {
            "this line, or one beside it, holds a no-break space: replace it with an ordinary one"
        } else if near.contains('\t') {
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
    ) -> YamlResult<Value> {
        if depth > MAX_DEPTH {
            return Err(self.too_much(at, format!("YAML is nested more than {MAX_DEPTH} deep")));
        }
        // A table takes more room than other values, and so does the place of a long key.
        self.values += if matches!(event, Event::MappingStart { .. }) { 2 } else { 1 };
        self.values += if self.read_as == ReadAs::DataFile { 0 } else { key.len() / 64 };
        if self.values > MAX_VALUES {
            return Err(too_many_values(self.source.span(at)).into());
        }
        self.place(key, at.clone());
        let value = match &event {
            Event::Alias { anchor_id, .. } => {
                let value = self.anchors.get(anchor_id).cloned().unwrap_or_default();
                self.count_copy(&value, at, depth)?;
                return Ok(value);
            }
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, tag: None, .. } => {
                plain(value, self.read_as)
            }
            Event::Scalar { value, .. } => Value::from(value.as_ref()),
            Event::SequenceStart { .. } => self.sequence(key, depth)?,
            _ => self.mapping(key, depth)?,
        };
        let value = match event.tag() {
            Some(tag) => tagged(tag, value, self.read_as),
            None => value,
        };
        if let Some(id) = event.anchor_id() {
            self.count_copy(&value, at, depth)?;
            self.anchors.insert(id, value.clone());
        }
        Ok(value)
    }

    fn place(&mut self, key: &str, at: Range<usize>) {
        if self.read_as != ReadAs::DataFile && key.len() <= MAX_PLACED_KEY {
            self.places.insert_range(key.to_owned(), at);
        }
    }

    fn count_copy(&mut self, value: &Value, at: Range<usize>, depth: usize) -> YamlResult<()> {
        self.copied = self.copied.saturating_add(weight(value, depth));
        if self.copied > MAX_ALIAS_WEIGHT {
            let message = format!(
                "YAML aliases expand to more than {MAX_ALIAS_WEIGHT} values or {MAX_DEPTH} levels"
            );
            return Err(self.too_much(at, message));
        }
        Ok(())
    }

    fn sequence(&mut self, key: &str, depth: usize) -> YamlResult<Value> {
        let mut items = Vec::new();
        loop {
            let (event, at) = self.next()?;
            if !event.is_node() {
                return Ok(Value::Array(items));
            }
            items.push(self.value(event, at, &inner_key(key, items.len()), depth + 1)?);
        }
    }

    fn mapping(&mut self, key: &str, depth: usize) -> YamlResult<Value> {
        // A key may replace one that `<<` has merged.
        let (mut map, mut own_keys) = (Map::new(), FxHashSet::default());
        loop {
            let (event, name_at) = self.next()?;
            let name = match event.scalar() {
                Some((name, _)) => name.to_owned(),
                None if event.is_node() => {
                    return Err(self.syntax_fault(name_at.start, "a key must be plain text"));
                }
                None => return Ok(Value::Object(map)),
            };
            if self.read_as == ReadAs::DataFile && !own_keys.insert(name.clone()) {
                return Err(repeated_key(self.source.span(name_at), &name).into());
            }
            let (event, at) = self.next()?;
            let inner = inner_key(key, &name);
            let value = self.value(event, at, &inner, depth + 1)?;
            if !(value.is_string() || value.is_number()) {
                self.place(&inner, name_at);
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

/// The value of text that stands without quotes in `mkdocs.yml`.
pub fn mkdocs_scalar(text: &str) -> Value {
    plain(text, ReadAs::MkdocsSettings)
}

fn plain(text: &str, read_as: ReadAs) -> Value {
    let is_mkdocs = read_as == ReadAs::MkdocsSettings;
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        "yes" | "Yes" | "YES" | "on" | "On" | "ON" if is_mkdocs => true.into(),
        "no" | "No" | "NO" | "off" | "Off" | "OFF" if is_mkdocs => false.into(),
        _ => number_or_text(text),
    }
}

fn tagged(tag: &Tag, value: Value, read_as: ReadAs) -> Value {
    let name = tag.suffix();
    match (name.strip_prefix("python/object/apply:"), value) {
        (Some(function), value) => {
            let mut call = if let Value::Object(map) = value { map } else { Map::new() };
            call.insert("!!python/object/apply".into(), function.into());
            call.into()
        }
        _ if name.starts_with("python/name:") => format!("!!{name}").into(),
        (_, value) if name == "ENV" && read_as == ReadAs::MkdocsSettings => {
            let names = if value.is_array() { value } else { vec![value].into() };
            Map::from_iter([(ENVIRONMENT.to_owned(), names)]).into()
        }
        // MkDocs replaces these with a folder; the config's translation does the same.
        (_, Value::String(path)) if name == "relative" && path.is_empty() => "$page_dir".into(),
        (_, Value::String(text)) if matches!(name, "int" | "float" | "bool" | "null") => {
            plain(&text, read_as)
        }
        (_, value) => value,
    }
}

/// The texts of a setting that may be a list of them or a single one.
pub fn texts(value: &Value) -> impl Iterator<Item = &str> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str)
}

/// The names and the default of a value that was `!ENV NAME` or `!ENV [NAME, …, default]`.
pub fn environment_reference(value: &Value) -> Option<(&[Value], &Value)> {
    Some(match value.get(ENVIRONMENT)?.as_array()?.as_slice() {
        [names @ .., default] if !names.is_empty() => (names, default),
        name => (name, &Value::Null),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn parse(text: &str) -> YamlResult<(Value, Places)> {
        read(&Source::new("a.yml", text), 0..text.len())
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
            ("- !ENV [A, B, true]\n- !ENV A", json!([{"!ENV": ["A", "B", true]}, {"!ENV": ["A"]}])),
            ("# nothing", json!(null)),
        ];
        for (text, expected) in cases {
            assert_eq!(read_mkdocs(&Source::new("a.yml", text)).unwrap().0, expected, "{text}");
        }
    }

    #[test]
    fn data_keeps_its_spelling_and_never_sees_the_environment() {
        let (value, _) = parse("[1.10, 1.5, 007, no, !ENV CARGO_PKG_NAME]").unwrap();
        assert_eq!(value, json!(["1.10", 1.5, "007", "no", "CARGO_PKG_NAME"]));
    }

    #[test]
    fn values_have_their_places() {
        let (_, places) = parse("ü: 1\nnav:\n  - Home: index.md\n").unwrap();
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
            assert_eq!(parse(&text).unwrap_err().rule.name, "limit-exceeded");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::config())]

        #[test]
        fn json_is_read_as_json(map in prop::collection::btree_map("[a-zü :#]{1,6}", prop::collection::vec("\\PC{0,8}", 0..4), 0..5)) {
            let value = json!(map);
            prop_assert_eq!(parse(&value.to_string()).unwrap().0, value);
        }
    }
}
