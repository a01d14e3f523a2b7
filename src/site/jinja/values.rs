//! Python's lists and dictionaries, which a page may change, and values that nobody knows.

use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use indexmap::IndexMap;
use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{State, Value};

use super::failure::{Failure, Outcome, Stop, mistake, too_much};

/// How many bytes one value may stand for, with all that it holds.
const MAX_WEIGHT: usize = 64 << 20;
/// What each value weighs besides its text.
const ITEM_WEIGHT: usize = 16;
const MAX_DEPTH: usize = 130;
/// A lookup costs no fuel, so it must not go through all of a large dictionary.
const MAX_COMPARED_KEYS: usize = 1000;

pub type List = Container<Vec<Value>>;
pub type Dict = Container<IndexMap<Value, Value>>;

#[derive(Debug)]
pub struct Container<T> {
    content: RwLock<T>,
    pub role: Role,
    /// Set once a statement that might have changed it could not be run.
    spoilt: OnceLock<Failure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The page has made it.
    Own,
    /// All pages share it, so none may change it.
    Shared { weight: usize },
    /// `extra` or `page.meta`, to which Python may add.
    Variables,
    /// A part of an object of MkDocs, such as `config`. A missing key is unknown, not undefined.
    Part(&'static str),
}

/// Stands in a variable for a value that could not be worked out.
#[derive(Debug)]
pub struct Unknown(pub Failure);

impl Object for Unknown {}

pub fn unknown(failure: Failure) -> Value {
    Value::from_object(Unknown(failure))
}

impl<T> Container<T> {
    fn new(content: T, role: Role) -> Self {
        Self { content: RwLock::new(content), role, spoilt: OnceLock::new() }
    }

    pub fn read(&self) -> RwLockReadGuard<'_, T> {
        self.content.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> Outcome<RwLockWriteGuard<'_, T>> {
        if self.is_shared() {
            return Err(mistake("it changes data that all pages share, and not a copy"));
        }
        Ok(self.content.write().unwrap_or_else(PoisonError::into_inner))
    }

    fn is_shared(&self) -> bool {
        matches!(self.role, Role::Shared { .. })
    }

    fn spoil(&self, failure: &Failure) {
        if !self.is_shared() {
            self.spoilt.get_or_init(|| failure.clone());
        }
    }
}

impl Object for List {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.read().get(key.as_usize()?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.read().len())
    }
}

impl Object for Dict {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let entries = self.read();
        // The keys of data files are text, also where YAML would make them numbers. To YAML and
        // to Jinja alike, `2_10_0` is the number 2100.
        let as_text = || {
            let digits = key.as_i64()?.to_string();
            let is_same = |typed: &str| typed.chars().filter(|&c| c != '_').eq(digits.chars());
            let grouped = || {
                entries
                    .iter()
                    .take(MAX_COMPARED_KEYS)
                    .find(|(key, _)| key.as_str().is_some_and(is_same))
            };
            entries.get(&Value::from(&digits)).or_else(|| Some(grouped()?.1))
        };
        entries.get(key).or_else(as_text).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let this = Arc::clone(self);
        let key = move |index| this.read().get_index(index).map(|(key, _)| key.clone());
        Enumerator::RevIter(Box::new(
            (0..self.read().len()).map(move |i| key(i).unwrap_or_default()),
        ))
    }
}

pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Value::from_object(List::new(items.into_iter().collect(), Role::Own))
}

pub fn dict<K: Into<Value>>(role: Role, entries: impl IntoIterator<Item = (K, Value)>) -> Value {
    let entries = entries.into_iter().map(|(key, value)| (key.into(), value));
    Value::from_object(Dict::new(entries.collect(), role))
}

/// Data that one page has to itself.
pub fn own(data: &serde_json::Value) -> Value {
    converted(data, &|_| Role::Own).0
}

/// Data that all pages share.
pub fn shared(data: &serde_json::Value) -> Value {
    converted(data, &|weight| Role::Shared { weight }).0
}

/// A value with its weight.
fn converted(data: &serde_json::Value, role: &dyn Fn(usize) -> Role) -> (Value, usize) {
    use serde_json::Value as Data;
    let mut weight = ITEM_WEIGHT;
    let mut inner = |key: &str, data| {
        let (value, more) = converted(data, role);
        weight += key.len() + more;
        value
    };
    let value = match data {
        Data::Array(items) => {
            let items = items.iter().map(|item| inner("", item)).collect();
            Value::from_object(List::new(items, role(weight)))
        }
        Data::Object(map) => {
            let entries = map.iter().map(|(k, item)| (k.as_str().into(), inner(k, item))).collect();
            Value::from_object(Dict::new(entries, role(weight)))
        }
        Data::String(text) => return (text.as_str().into(), weight + text.len()),
        single => minijinja::value::Serde(single).into(),
    };
    (value, weight)
}

fn role(value: &Value) -> Option<Role> {
    let of_list = value.downcast_object_ref::<List>().map(|list| list.role);
    of_list.or_else(|| Some(value.downcast_object_ref::<Dict>()?.role))
}

/// Fails for a value that is unknown.
pub fn known(value: &Value) -> Outcome<()> {
    let failure = (value.downcast_object_ref::<Unknown>().map(|unknown| &unknown.0))
        .or_else(|| value.downcast_object_ref::<List>()?.spoilt.get())
        .or_else(|| value.downcast_object_ref::<Dict>()?.spoilt.get());
    failure.map_or(Ok(()), |failure| Err(Stop::Failed(failure.clone())))
}

/// Makes a list or dictionary unknown, under all its names.
pub fn spoil(value: &Value, failure: &Failure) {
    let failure = failure.clone().passed_on();
    value.downcast_object_ref::<List>().inspect(|list| list.spoil(&failure));
    value.downcast_object_ref::<Dict>().inspect(|dict| dict.spoil(&failure));
}

/// Lets go of what a list or dictionary holds, which may be itself.
pub fn empty(value: &Value) {
    if let Some(Ok(mut items)) = value.downcast_object_ref::<List>().map(List::write) {
        items.clear();
    }
    if let Some(Ok(mut entries)) = value.downcast_object_ref::<Dict>().map(Dict::write) {
        entries.clear();
    }
}

/// Roughly how many bytes some values stand for. It fails if any part of them is unknown.
///
/// Whatever prints, compares or hashes a value weighs it first. A list can hold itself, or double
/// with each statement while it takes no more memory, and neither would ever be done with.
pub fn weigh(state: &State, values: &[Value]) -> Outcome<usize> {
    let mut weight = 0;
    values.iter().try_for_each(|value| add_weight(state, value, 0, &mut weight))?;
    Ok(weight)
}

fn add_weight(state: &State, value: &Value, depth: usize, sum: &mut usize) -> Outcome<()> {
    *sum += ITEM_WEIGHT + value.as_str().map_or(0, str::len);
    if let Some(Role::Shared { weight }) = role(value) {
        *sum += weight;
    } else if let Some(object) = value.as_object() {
        known(value)?;
        if depth > MAX_DEPTH {
            return Err(mistake("a list or dictionary holds itself, or is nested too deeply"));
        }
        for item in object.try_iter().into_iter().flatten() {
            state.consume_fuel(1)?;
            add_weight(state, &item, depth + 1, sum)?;
            if object.repr() == ObjectRepr::Map {
                add_weight(state, &object.get_value(&item).unwrap_or_default(), depth + 1, sum)?;
            }
        }
    }
    if *sum > MAX_WEIGHT { Err(too_much()) } else { Ok(()) }
}

/// Pays for making or going through so many bytes.
pub fn pay(state: &State, bytes: usize) -> Outcome<()> {
    Ok(state.consume_fuel(bytes as u64 / 64)?)
}

/// The items of anything that a loop can run over.
pub fn items(state: &State, value: &Value) -> Outcome<Vec<Value>> {
    if value.is_none() {
        return Err(mistake("`None` has no items"));
    }
    let paid = |item: Result<Value, _>| Ok(state.consume_fuel(1).and(item)?);
    value.try_iter()?.checked().map(paid).collect()
}

/// Turns a list that the engine has made into one that the page may change.
pub fn changeable(state: &State, value: Value) -> Outcome {
    let is_list =
        value.kind() == ValueKind::Iterable || value.downcast_object_ref::<Vec<Value>>().is_some();
    Ok(if is_list { list(items(state, &value)?) } else { value })
}

/// As in Python, nothing that can change is the key of a dictionary.
pub fn key(value: &Value) -> Outcome {
    let is_flat = || value.try_iter().is_ok_and(|mut it| it.all(|item| item.as_object().is_none()));
    if value.as_object().is_none() || (value.is_tuple() && is_flat()) {
        return Ok(value.clone());
    }
    Err(mistake(format!("a {} cannot be a key", value.kind())))
}
