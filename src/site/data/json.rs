//! JSON, with the place of a fault.

use std::sync::{Arc, LazyLock};

use base::diagnostic::Diagnostic;
use base::numeral;
use base::source::Source;
use base::toml_file::{INVALID_SYNTAX, MAX_VALUES, repeated_key, too_many_values};
use regex::Regex;
use rustc_hash::FxHashSet;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

/// In valid JSON: a key with its colon, a text, a number or word, or a bracket.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"(?:[ \t\n]*:)?|[-+.0-9a-zA-Z]+|[\[{}]"#).expect("it is valid")
});

pub fn json<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T, Box<Diagnostic>> {
    serde_json::from_str(&source.text).map_err(|error| {
        let lines = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        let message = message.split(" at line ").next().unwrap_or(&message);
        let fault = Diagnostic::new(&INVALID_SYNTAX, source.span(at..at + 1), message);
        fault.help(help(&source.text, at)).into()
    })
}

/// What to do about the fault at this offset.
fn help(text: &str, at: usize) -> &'static str {
    let (before, rest) = text.split_at(text.floor_char_boundary(at));
    if text.trim().is_empty() {
        "the file is empty: write `[]` for a list of nothing"
    } else if rest.starts_with([']', '}']) && before.trim_end().ends_with(',') {
        "remove the comma after the last item"
    } else if rest.starts_with(['/', '#']) {
        "JSON has no comments: remove this one, or use YAML or TOML"
    } else if rest.starts_with("NaN") || rest.starts_with("Infinity") {
        "JSON has no such number: write `null`, or put it in quotes"
    } else {
        "correct the JSON at this place"
    }
}

/// Reads a data file. serde_json alone would read `3.10` as `3.1`, and drop a repeated key.
pub fn read_data(source: &Arc<Source>) -> Result<Value, Box<Diagnostic>> {
    json::<IgnoredAny>(source)?;
    let (mut quoted, mut done, mut values) = (String::new(), 0, 0);
    let mut open_objects: Vec<FxHashSet<&str>> = Vec::new();
    for token in TOKEN.find_iter(&source.text) {
        let text = token.as_str();
        if let Some(key) = text.strip_suffix(':').map(str::trim_end) {
            if open_objects.last_mut().is_some_and(|keys| !keys.insert(key)) {
                return Err(repeated_key(source.span(token.range()), key.trim_matches('"')).into());
            }
            continue;
        }
        match text.as_bytes()[0] {
            b'}' => {
                open_objects.pop();
                continue;
            }
            b'{' => open_objects.push(FxHashSet::default()),
            b'-' | b'0'..=b'9' if numeral::number(text).is_none() => {
                quoted.extend([&source.text[done..token.start()], "\"", text, "\""]);
                done = token.end();
            }
            _ => {}
        }
        // A table takes more room than other values.
        values += if text == "{" { 2 } else { 1 };
        if values > MAX_VALUES {
            return Err(too_many_values(source.span(token.range())).into());
        }
    }
    // What can still fail, such as the depth, fails in the file as it was typed too.
    serde_json::from_str(&(quoted + &source.text[done..])).or_else(|_| json(source))
}
