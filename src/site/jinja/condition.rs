//! Decides the plain conditions of `{% if %}`: names and literals, with `==`, `!=`, `not`, `and`
//! and `or`. Any other is unknown.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

/// The values that a page's Jinja would see, as far as they are known without Python.
pub struct Variables<'a> {
    pub front_matter: &'a Map<String, Value>,
    pub extra: &'a Map<String, Value>,
    /// The names that the page's own statements may give other values.
    pub assigned: FxHashSet<&'a str>,
}

impl Variables<'_> {
    pub fn holds(&self, condition: &str) -> Option<bool> {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#""[^"\\]*"|'[^'\\]*'|[=!]=|[A-Za-z0-9_.]+|\S"#).expect("a valid pattern")
        });
        let tokens: Vec<&str> = TOKEN.find_iter(condition).map(|token| token.as_str()).collect();
        if tokens.iter().any(|token| ["(", "[", "{", "if", "\"", "'"].contains(token)) {
            return None;
        }
        let all = |terms: &[&str]| {
            decide(terms.split(|token| *token == "and").map(|term| self.term(term)), false)
        };
        decide(tokens.split(|token| *token == "or").map(all), true)
    }

    fn term(&self, tokens: &[&str]) -> Option<bool> {
        let negations = tokens.iter().take_while(|token| **token == "not").count();
        let holds = match tokens[negations..] {
            [only] => is_true(&self.value(only)?),
            [left, sign @ ("==" | "!="), right] => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                // Values of two kinds may have been of one kind to Python, as `1.10` and `1.1` are.
                let is_one_kind = std::mem::discriminant(&left) == std::mem::discriminant(&right);
                let is_sure = (is_one_kind && !left.is_f64()) || left.is_null() || right.is_null();
                is_sure.then_some((left == right) == (sign == "=="))?
            }
            _ => return None,
        };
        Some(holds == negations.is_multiple_of(2))
    }

    fn value(&self, token: &str) -> Option<Value> {
        match token {
            "true" | "True" => return Some(true.into()),
            "false" | "False" => return Some(false.into()),
            "none" | "None" => return Some(Value::Null),
            _ if token.starts_with(['"', '\'']) => return Some(token[1..token.len() - 1].into()),
            _ if token.starts_with(|c: char| c.is_ascii_digit()) => {
                return token.parse::<u64>().ok().map(Value::from);
            }
            _ => {}
        }
        let names: Vec<&str> = token.split('.').collect();
        let (table, path) = match names.as_slice() {
            [first, ..] if self.assigned.contains(first) => return None,
            ["page", "meta", path @ ..] => (self.front_matter, path),
            ["config", "extra", path @ ..] | ["extra", path @ ..] => (self.extra, path),
            path @ [first, ..] if self.front_matter.contains_key(*first) => {
                (self.front_matter, path)
            }
            path @ [first, ..] if self.extra.contains_key(*first) => (self.extra, path),
            _ => return None,
        };
        let (first, inner) = path.split_first()?;
        let top = table.get(*first).unwrap_or(&Value::Null);
        let found = inner.iter().fold(top, |value, name| &value[*name]);
        // To Python, a bare `no` in the front matter is false, and a quoted one is not.
        let is_ambiguous = |text: &str| ["yes", "no", "on", "off"].contains(&&*text.to_lowercase());
        Some(found.clone()).filter(|found| !found.as_str().is_some_and(is_ambiguous))
    }
}

/// Joins answers by `or` if `decisive` is true, and else by `and`.
fn decide(answers: impl Iterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let mut result = Some(!decisive);
    for answer in answers {
        match answer {
            Some(answer) if answer == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

fn is_true(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(map) => !map.is_empty(),
    }
}
