//! Filters beyond Tera's own, and the guard through which a page calls any of them.

use base::units::{Duration, Memory, grouped};
use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

use super::figures;
use super::syntax::GUARDED;
use crate::render::view::words;

/// The filters that a page may use.
#[rustfmt::skip]
pub const NAMES: &[&str] = &[
    "slurm", "thousands", "list", "default", "abs", "capitalize", "escape", "escape_html",
    "escape_xml", "first", "float", "get", "group_by", "indent", "int", "join", "keys", "last",
    "length", "lower", "newlines_to_br", "nth", "pairs", "pluralize", "replace", "reverse", "round",
    "safe", "sort", "split", "str", "title", "trim", "trim_end", "trim_start", "truncate", "unique",
    "upper", "values", "wordcount",
];

/// The name of [`print`] as a filter.
pub const PRINT: &str = "print_in_page";

/// The most bytes or items that a filter in a page may work on.
const MAX_WORK: usize = 1 << 22;
/// The longest value that a page may print, in bytes.
const MAX_PRINTED: usize = 1 << 16;

/// How many keys the help for a table names.
const SHOWN_KEYS: usize = 6;

pub fn register(tera: &mut Tera) {
    tera.register_filter("slurm", slurm);
    tera.register_filter("thousands", thousands);
    tera.register_filter("list", list);
    tera.register_filter("default", default);
    tera.register_filter(PRINT, |value: &Value, _: Kwargs, _: &State| print(value));
    for &name in NAMES {
        let guard = move |value: &Value, arguments: Kwargs, state: &State| {
            if work(name, value, &arguments) > MAX_WORK {
                let problem =
                    format!("`{name}` would work on more than the limit of {MAX_WORK} bytes");
                return Err(Error::message(problem));
            }
            state.call_filter(if name == "sort" { figures::SORT } else { name }, value, arguments)
        };
        tera.register_filter(format!("{GUARDED}{name}"), guard);
    }
}

/// A value as it stands in a sentence.
pub fn print(value: &Value) -> TeraResult<String> {
    let text = match value.as_array() {
        Some(items) => items.iter().map(print).collect::<TeraResult<Vec<_>>>()?.join(", "),
        None => scalar(value)?,
    };
    if text.len() > MAX_PRINTED {
        let problem = format!("this value is longer than the limit of {MAX_PRINTED} bytes");
        return Err(Error::message(problem));
    }
    Ok(text)
}

fn scalar(value: &Value) -> TeraResult<String> {
    if let Some(map) = value.as_map() {
        let keys: Vec<String> = map.keys().take(SHOWN_KEYS).map(|key| format!("`{key}`")).collect();
        let help = format!("add one of its keys, such as {}", words::list(&keys, "or"));
        return Err(Error::message(format!("this is a table of keys, not one value\n{help}")));
    }
    if value.is_none() || value.is_undefined() {
        return Err(Error::message("this expression has no value"));
    }
    // Tera prints the result of `4 / 2` as `2.0`.
    Ok(match value.as_f64() {
        Some(number) if value.is_f64() => number.to_string(),
        _ => value.to_string(),
    })
}

/// An upper estimate of what a filter reads or writes.
fn work(name: &str, value: &Value, arguments: &Kwargs) -> usize {
    let size = |value: &Value| value.as_str().map(str::len).or(value.len()).unwrap_or(1);
    let inserted = match name {
        "replace" | "join" => arguments.iter().map(|(_, argument)| size(argument)).sum(),
        "indent" => 1000,
        _ => 1,
    };
    size(value).max(1).saturating_mul(inserted.max(1))
}

/// A duration, an amount of memory or a list, as an option of Slurm takes it.
fn slurm(value: &Value, _: Kwargs, _: &State) -> TeraResult<String> {
    if let Some(items) = value.as_array() {
        return Ok(items.iter().map(scalar).collect::<TeraResult<Vec<_>>>()?.join(","));
    }
    let text = scalar(value)?;
    if value.is_number() {
        Ok(text)
    } else if text == "unlimited" {
        Ok("UNLIMITED".to_owned())
    } else if let Ok(time) = text.parse::<Duration>() {
        Ok(time.slurm())
    } else if let Ok(memory) = text.parse::<Memory>() {
        Ok(memory.slurm())
    } else {
        Err(Error::message(format!("`{text}` is not an exact duration or amount of memory")))
    }
}

fn thousands(value: &Value, _: Kwargs, _: &State) -> TeraResult<String> {
    value.as_u64().map_or_else(|| scalar(value), |number| Ok(grouped(number)))
}

/// `a, b and c`. For the keys of a table too.
fn list(value: &Value, arguments: Kwargs, _: &State) -> TeraResult<String> {
    let items: Vec<String> = match (value.as_array(), value.as_map()) {
        (Some(items), _) => items.iter().map(scalar).collect::<TeraResult<_>>()?,
        (_, Some(map)) => map.keys().map(ToString::to_string).collect(),
        _ => vec![scalar(value)?],
    };
    let last: &str = arguments.get::<&str>("last")?.unwrap_or("and");
    Ok(words::list(&items, last))
}

/// Unlike Tera's own, this also stands in for a value that the spec does not give.
fn default(value: Value, arguments: Kwargs, _: &State) -> TeraResult<Value> {
    let fallback = arguments.must_get::<Value>("value")?;
    let is_false = arguments.get::<bool>("boolean")? == Some(true) && !value.is_truthy();
    Ok(if value.is_none() || value.is_undefined() || is_false { fallback } else { value })
}
