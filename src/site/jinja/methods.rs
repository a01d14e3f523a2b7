//! The methods of Python's lists and dictionaries that minijinja's `pycompat` lacks.

use minijinja::value::{Kwargs, ValueKind, from_args};
use minijinja::{State, Value};

use super::failure::{Outcome, mistake};
use super::values::{self, Dict, List, Role};
use super::{dates, filters, text_methods};

/// The methods that change their object.
pub const CHANGING: [&str; 10] = [
    "append",
    "extend",
    "insert",
    "pop",
    "remove",
    "clear",
    "sort",
    "reverse",
    "update",
    "setdefault",
];

/// `None` if the method is not one of these.
pub fn call(
    state: &mut State,
    object: &Value,
    name: &str,
    args: &[Value],
) -> Outcome<Option<Value>> {
    if let Some(list) = object.downcast_object_ref::<List>() {
        of_list(state, object, list, name, args)
    } else if let Some(dict) = object.downcast_object_ref::<Dict>() {
        of_dict(state, dict, name, args)
    } else if let (Some(date), "strftime" | "isoformat" | "date" | "weekday") =
        (dates::of_text(object), name)
    {
        Ok(Some(date.call_method(state, name, args)?))
    } else {
        object.as_str().map_or(Ok(None), |text| text_methods::call(state, text, name, args))
    }
}

fn of_list(
    state: &mut State,
    object: &Value,
    list: &List,
    name: &str,
    args: &[Value],
) -> Outcome<Option<Value>> {
    let length = list.read().len();
    if name != "append" {
        values::pay(state, values::weigh(state, std::slice::from_ref(object))? / 4)?;
    }
    let position = |item: &Value| {
        let found = list.read().clone().iter().position(|other| other == item);
        found.ok_or_else(|| mistake(format!("`{item}` is not in the list")))
    };
    let from_start = |index: &Value| {
        let index = i64::try_from(index.clone())?;
        Outcome::Ok(if index < 0 { index.saturating_add(length as i64) } else { index })
    };
    match (name, args) {
        ("append", [item]) => list.write()?.push(item.clone()),
        ("extend", [more]) => {
            let more = values::items(state, more)?;
            list.write()?.extend(more);
        }
        ("insert", [index, item]) => {
            list.write()?.insert(from_start(index)?.clamp(0, length as i64) as usize, item.clone());
        }
        ("remove", [item]) => {
            let index = position(item)?;
            list.write()?.remove(index);
        }
        ("clear", []) => list.write()?.clear(),
        ("reverse", []) => list.write()?.reverse(),
        ("sort", _) => {
            let (options,): (Kwargs,) = from_args(args)?;
            let reverse = options.get::<Option<bool>>("reverse")?.unwrap_or(false);
            options.assert_all_used()?;
            let sorted =
                filters::apply(state, "sort", &[object.clone(), reverse.into(), true.into()])?;
            let sorted = values::items(state, &sorted)?;
            *list.write()? = sorted;
        }
        ("pop", [] | [_]) => {
            let index = usize::try_from(from_start(args.first().unwrap_or(&Value::from(-1)))?);
            let index = index.ok().filter(|&index| index < length);
            let index = index.ok_or_else(|| mistake("the list has no such item to pop"))?;
            return Ok(Some(list.write()?.remove(index)));
        }
        ("index", [item]) => return Ok(Some(position(item)?.into())),
        ("copy", []) => return Ok(Some(values::list(list.read().clone()))),
        _ => return Ok(None),
    }
    Ok(Some(Value::from(())))
}

fn of_dict(state: &State, dict: &Dict, name: &str, args: &[Value]) -> Outcome<Option<Value>> {
    let none = Value::from(());
    if matches!(name, "pop" | "copy") {
        values::pay(state, 64 * dict.read().len())?;
    }
    Ok(Some(match (name, args) {
        ("update", _) => {
            let more = entries(state, args)?;
            dict.write()?.extend(more);
            none
        }
        ("setdefault", [key, default @ ..]) => {
            let (key, default) = (values::key(key)?, default.first().cloned().unwrap_or(none));
            dict.write()?.entry(key).or_insert(default).clone()
        }
        ("pop", [key, default @ ..]) => {
            let key = values::key(key)?;
            let taken = dict.write()?.shift_remove(&key).or(default.first().cloned());
            taken.ok_or_else(|| mistake(format!("there is no key `{key}`")))?
        }
        ("clear", []) => {
            dict.write()?.clear();
            none
        }
        ("copy", []) => values::dict(Role::Own, dict.read().clone()),
        _ => return Ok(None),
    }))
}

/// What `dict()` and `update()` take: dictionaries, lists of pairs, and keyword arguments.
pub fn entries(state: &State, args: &[Value]) -> Outcome<Vec<(Value, Value)>> {
    let mut entries = Vec::new();
    for from in args {
        for item in values::items(state, from)? {
            let pair = match from.kind() {
                ValueKind::Map => vec![item.clone(), from.get_item(&item)?],
                _ => values::items(state, &item)?,
            };
            let [key, value] = &pair[..] else { return Err(mistake("an entry must be a pair")) };
            entries.push((values::key(key)?, value.clone()));
        }
    }
    Ok(entries)
}
