//! Figures such as `2.50`, which are held as text so that they print as they are typed.
//!
//! To Python they are numbers, so here they become numbers wherever one is compared or computed.

use std::sync::LazyLock;

use base::numeral::spelt_number;
use minijinja::value::Kwargs;
use minijinja::{State, Value, context};
use regex::Regex;

use super::failure::Outcome;
use super::values;

/// The number that a figure stands for. Any other value stays as it is.
pub fn as_number(value: &Value) -> Value {
    let number = value.as_str().filter(|text| text.contains('.')).and_then(spelt_number);
    number.map_or_else(|| value.clone(), Value::from)
}

pub fn operands(a: &Value, sign: &str, b: &Value) -> [Value; 2] {
    let numbers = [a, b].map(as_number);
    let takes_numbers = match sign {
        "~" | "in" | "not in" => false,
        "%" => numbers[0].is_number(),
        // Two of them may be versions, of which `1.10` is not `1.100`.
        "==" | "!=" => a.is_number() || b.is_number(),
        _ => true,
    };
    let are_numbers = numbers.iter().all(Value::is_number);
    if takes_numbers && are_numbers { numbers } else { [a.clone(), b.clone()] }
}

/// Gives a filter that takes single numbers the first of `args`, or what its format asks for.
pub fn convert_arguments(filter: &str, args: &mut [Value]) {
    static FIELD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"%%|%[-+ #0-9.]*([a-zA-Z])").expect("a valid pattern"));
    match (filter, args) {
        ("round" | "abs", [value, ..]) => *value = as_number(value),
        ("format", [format, args @ ..]) => {
            let fields = FIELD.captures_iter(format.as_str().unwrap_or(""));
            for (kind, value) in fields.filter_map(|field| field.get(1)).zip(args) {
                match (kind.as_str(), f64::try_from(as_number(value))) {
                    ("d" | "i", Ok(number)) if !value.is_integer() => {
                        *value = (number as i64).into();
                    }
                    ("e" | "E" | "f" | "F" | "g" | "G", Ok(number)) => *value = number.into(),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

/// Applies a filter that orders, adds or picks the items of a list. `None` if it is no such filter,
/// or if what it looks at is not numbers with figures among them.
pub fn filter_list(state: &mut State, filter: &str, args: &[Value]) -> Outcome<Option<Value>> {
    let Some((list, rest)) = args.split_first() else { return Ok(None) };
    let options = rest.last().filter(|last| last.is_kwargs());
    let option = |name: &str| options?.get_attr(name).ok().filter(|it| !it.is_undefined());
    let (attribute, test) = match (filter, rest) {
        ("sort" | "min" | "max" | "sum", []) => (None, None),
        ("sort" | "min" | "max" | "sum", [_]) if options.is_some() => (option("attribute"), None),
        ("select" | "reject", [test, limit]) if limit.is_number() => (None, Some([test, limit])),
        ("selectattr" | "rejectattr", [attribute, test, limit]) if limit.is_number() => {
            (Some(attribute.clone()), Some([test, limit]))
        }
        _ => return Ok(None),
    };
    let path = attribute.map(|it| it.to_string());
    let key_of = |item: &Value| {
        let step = |value: Value, name: &str| match name.parse() {
            Ok(index) => value.get_item_by_index(index).ok(),
            Err(_) => value.get_attr(name).ok(),
        };
        path.iter().flat_map(|path| path.split('.')).try_fold(item.clone(), step)
    };
    let Ok(items) = list.try_iter() else { return Ok(None) };
    let (mut keyed, mut has_figure) = (Vec::new(), false);
    for item in items {
        let key = key_of(&item).unwrap_or_default();
        let number = as_number(&key);
        if !number.is_number() {
            return Ok(None);
        }
        has_figure |= !key.is_number();
        keyed.push(context! { number, item });
    }
    if !has_figure {
        return Ok(None);
    }

    let (keyed, by_number) = (Value::from(keyed), Value::from("number"));
    let result = match test {
        Some([test, limit]) => {
            let filter = if filter.starts_with("select") { "selectattr" } else { "rejectattr" };
            state.apply_filter(filter, &[keyed, by_number, test.clone(), limit.clone()])?
        }
        None => {
            let kept = ["reverse", "start"].into_iter().filter_map(|it| Some((it, option(it)?)));
            let options: Kwargs = kept.chain([("attribute", by_number)]).collect();
            state.apply_filter(filter, &[keyed, options.into()])?
        }
    };
    let item = |entry: &Value| entry.get_attr("item").unwrap_or_default();
    Ok(Some(match filter {
        "sum" => result,
        "min" | "max" => item(&result),
        _ => values::list(values::items(state, &result)?.iter().map(item)),
    }))
}
