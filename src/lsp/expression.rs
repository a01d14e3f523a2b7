//! The `{{ … }}` or the `begin` comment around the cursor, which may be half typed.

use std::sync::LazyLock;

use base::source::Span;
use regex::Regex;

use super::cursor::Cursor;

/// A root and its keys, such as `cluster.partitions["gpu-dev"].max_time`.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let key = r#"\??\.[\w-]*|\??\[(?:"[^"]*"|'[^']*'|[0-9]+)\]"#;
    Regex::new(&format!(r"\b(?:clusters|cluster|site|data)(?:{key})+"))
        .expect("the pattern is valid")
});
static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|'[^']*'|[\w-]+"#).expect("the pattern is valid"));
static BEGIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<!--\s*clusterdoc:\s*begin\s+").expect("the pattern is valid"));

/// From the `{{` before the cursor to its `}}`, or else to the end of the line.
pub fn braces(cursor: &Cursor<'_>) -> Option<Span> {
    let (text, line) = (&cursor.source.text, cursor.line());
    let mut openings = text[line.clone()].match_indices("{{").map(|(at, _)| line.start + at);
    let start = openings.by_ref().take_while(|&at| at <= cursor.offset).last()?;
    let end = text[start..line.end].find("}}").map_or(line.end, |at| start + at + 2);
    cursor.touches(&(start..end)).then(|| cursor.source.span(start..end))
}

/// What is typed of a value or component between its `{{` and the cursor.
pub fn typed_in_braces<'a>(cursor: &'a Cursor<'_>) -> Option<&'a str> {
    let typed = cursor.before().rsplit_once("{{")?.1;
    (!typed.contains("}}")).then_some(typed)
}

/// What is typed of a component's name and arguments, and whether it is in a `begin` comment.
pub fn typed_call<'a>(cursor: &'a Cursor<'_>) -> Option<(&'a str, bool)> {
    let before = cursor.before();
    let (typed, is_kept) = match BEGIN.find_iter(before).last() {
        Some(begin) => (&before[begin.end()..], true),
        None => (typed_in_braces(cursor)?.trim_start().strip_prefix('<')?, false),
    };
    (!typed.contains("-->") && !typed.contains("/>")).then_some((typed, is_kept))
}

/// Each path in a span.
pub fn paths(span: &Span) -> impl Iterator<Item = Span> {
    PATH.find_iter(span.text()).map(|found| span.part(found.range()))
}

/// The root and the keys of a path.
pub fn keys(path: &str) -> Vec<&str> {
    KEY.find_iter(path).map(|key| key.as_str().trim_matches(['"', '\''])).collect()
}
