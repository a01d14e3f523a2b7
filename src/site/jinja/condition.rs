//! Decides the conditions of `{% if %}`, as far as their values are known without Python.

use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value, filters, tests};
use rustc_hash::FxHashMap;
use serde_json::{Map, json};

/// The names that Jinja and the macros plugin give values, besides `config` and `page`.
const BUILT_IN: [&str; 8] =
    ["loop", "navigation", "files", "environment", "plugin", "git", "macros", "filters"];
/// How many bytes an expression may have, which bounds its depth.
const MAX_BYTES: usize = 1_000;

/// Has no filter or function that makes much out of little, since a page is not trusted.
static JINJA: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut jinja = Environment::empty();
    jinja.set_undefined_behavior(UndefinedBehavior::Chainable);
    jinja.add_filter("default", filters::default);
    jinja.add_filter("length", filters::length);
    jinja.add_filter("lower", filters::lower);
    jinja.add_filter("upper", filters::upper);
    jinja.add_test("defined", tests::is_defined);
    jinja.add_test("undefined", tests::is_undefined);
    jinja.add_test("none", tests::is_none);
    jinja.add_test("true", tests::is_true);
    jinja.add_test("false", tests::is_false);
    jinja
});

/// The values that a page's Jinja would see.
pub struct Variables<'a> {
    front_matter: &'a Map<String, serde_json::Value>,
    extra: &'a Map<String, serde_json::Value>,
    /// Whether any other name is undefined, and not merely unknown.
    are_all_known: bool,
    /// The names that have been read or assigned so far.
    values: FxHashMap<String, Value>,
}

impl<'a> Variables<'a> {
    pub fn new(
        front_matter: &'a Map<String, serde_json::Value>,
        extra: &'a Map<String, serde_json::Value>,
        are_all_known: bool,
    ) -> Self {
        Self { front_matter, extra, are_all_known, values: FxHashMap::default() }
    }

    pub fn holds(&mut self, condition: &str) -> Option<bool> {
        self.evaluate(condition).map(|value| value.is_true())
    }

    /// Follows `{% set name = expression %}`.
    pub fn assign(&mut self, name: &str, expression: &str) {
        // Anything else that is made from variables could double in size with each statement.
        let is_literal = || {
            let compiled = JINJA.compile_expression(expression);
            compiled.is_ok_and(|compiled| compiled.undeclared_variables(false).is_empty())
        };
        let is_small = |value: &Value| value.kind() == minijinja::value::ValueKind::Bool;
        let value = self.evaluate(expression).filter(|value| is_small(value) || is_literal());
        self.values.insert(name.to_owned(), value.unwrap_or_else(unknown));
    }

    /// Takes every name in the targets of a statement to be unknown from here on.
    pub fn forget(&mut self, targets: &str) {
        let names = targets.split(|letter| !base::text::is_word(letter));
        self.values.extend(names.map(|name| (name.to_owned(), unknown())));
    }

    fn evaluate(&mut self, code: &str) -> Option<Value> {
        // A `*` can repeat a list without bound.
        if code.len() > MAX_BYTES || code.contains('*') {
            return None;
        }
        let expression = JINJA.compile_expression(code).ok()?;
        let mut context = FxHashMap::default();
        for path in expression.undeclared_variables(true) {
            let path: Vec<&str> = path.split('.').collect();
            let value = self.value(path[0]);
            let is_known = match path[..] {
                ["config", "extra", ..] | ["page", "meta", ..] => true,
                ["config" | "page", ..] => false,
                _ => true,
            };
            let leaf = path[1..].iter().try_fold(value.clone(), |at, name| at.get_attr(name));
            let entry = context.entry(path[0].to_owned()).or_insert(value);
            if !is_known || leaf.is_ok_and(|leaf| is_ambiguous(&leaf, code)) {
                *entry = unknown();
            }
        }
        expression.eval(Value::from_pairs(context)).ok()
    }

    fn value(&mut self, name: &str) -> Value {
        let (front_matter, extra) = (self.front_matter, self.extra);
        let read = || match (name, front_matter.get(name).or_else(|| extra.get(name))) {
            ("page", _) => Serde(json!({"meta": front_matter})).into(),
            ("config", _) => Serde(json!({"extra": extra})).into(),
            (_, Some(value)) => Serde(value).into(),
            ("extra", _) => Serde(extra).into(),
            _ if self.are_all_known && !BUILT_IN.contains(&name) => Value::UNDEFINED,
            _ => unknown(),
        };
        self.values.entry(name.to_owned()).or_insert_with(read).clone()
    }
}

/// A value that fails any expression which gets as far as reading it.
fn unknown() -> Value {
    Error::from(ErrorKind::UndefinedError).into()
}

/// Whether a text may be something else to Python. A bare `no` is false to it, and a bare `1.10` is
/// a number, which `code` would not compare with anything in quotes.
fn is_ambiguous(value: &Value, code: &str) -> bool {
    value.as_str().is_some_and(|text| {
        ["yes", "no", "on", "off"].iter().any(|word| word.eq_ignore_ascii_case(text))
            || (text.parse::<f64>().is_ok() && !code.contains(['"', '\'']))
    })
}
