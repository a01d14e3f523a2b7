//! The macros, filters and variables that Jinja2 and the macros plugin provide.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use base::url::{self, Url};
use minijinja::value::{Enumerator, Object, ObjectRepr, Rest, Tuple, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, Value};

use super::failure::{Cause, Failure, Outcome, Stop};
use super::values::{self, Role};
use super::{dates, methods};
use crate::world::World;

/// What describes the machine or the Python of a build, or needs the other pages.
const NOT_PROVIDED: [&str; 9] = [
    "environment",
    "plugin",
    "macros",
    "filters",
    "filters_builtin",
    "macros_info",
    "navigation",
    "files",
    "lipsum",
];

fn unknown(reason: impl Into<String>) -> Value {
    values::unknown(Failure::new(Cause::Python, reason))
}

/// The result of a function, which is unknown if it has failed.
fn returned(outcome: Outcome) -> Result<Value, Error> {
    outcome.or_else(|stop| match stop {
        Stop::Failed(failure) => Ok(values::unknown(failure)),
        Stop::Limit(error) => Err(error),
    })
}

pub fn variable(name: &str, world: &World) -> Option<Value> {
    Some(match name {
        "range" => Value::from_function(minijinja::functions::range),
        "dict" | "namespace" => Value::from_function(|state: &State, args: Rest<ValueOrKwargs>| {
            returned(
                methods::entries(state, &args.into_values()).map(|it| values::dict(Role::Own, it)),
            )
        }),
        "joiner" => Value::from_function(|mark: Option<String>| {
            minijinja_contrib::globals::joiner(mark.map(Value::from))
        }),
        "cycler" => Value::from_function(|items: Rest<Value>| {
            Value::from_object(Cycler { items: items.0, turns: AtomicUsize::new(0) })
        }),
        "fix_url" => Value::from_function(fix_url),
        "context" => Value::from_function(context),
        "git" => git(world),
        // The clock would make two builds of one commit differ.
        "now" => {
            let world = world.clone();
            Value::from_function(move || match git(&world).get_attr("date") {
                Ok(date) if !date.is_none() => date,
                _ => unknown("`now()` is the time of the last commit, and there is none"),
            })
        }
        _ if NOT_PROVIDED.contains(&name) => unknown(format!("only MkDocs knows `{name}`")),
        _ => return None,
    })
}

pub fn add_filters(engine: &mut Environment<'_>, page: Url) {
    engine.add_filter("fix_url", fix_url);
    engine.add_filter("pretty", pretty);
    engine.add_filter("relative_url", move |path: String| match path.as_str() {
        "" | "." => page.root(),
        _ if path.starts_with(['/', '#']) => path,
        _ => page.href_to_setting(&path),
    });
}

fn fix_url(address: String) -> String {
    let is_relative = !url::is_external(&address) && !url::split_suffix(&address).0.is_empty();
    if is_relative { format!("../{address}") } else { address }
}

fn git(world: &World) -> Value {
    let Ok(commit) = world.git_last_commit() else {
        return values::dict(Role::Own, [("status", false.into()), ("date", Value::from(()))]);
    };
    // Git writes `Z` for UTC, which the parser of a local time refuses.
    let date = commit.iter().find(|(name, _)| *name == "date");
    let date = date.and_then(|(_, it)| it.trim_end_matches('Z').parse().ok());
    let texts = commit.into_iter().map(|(name, text)| (name, Value::from(text)));
    let date = date.map_or(Value::from(()), dates::moment);
    values::dict(Role::Part("git"), texts.chain([("status", true.into()), ("date", date)]))
}

/// The name, type and value of each entry of a dictionary.
fn context(of: Option<Value>) -> Result<Value, Error> {
    let Some(of) = of.filter(|it| it.kind() == ValueKind::Map) else {
        return Ok(unknown("only MkDocs can list all its variables"));
    };
    let row = |name: Value| {
        let value = of.get_item(&name)?;
        let kind = match value.kind() {
            ValueKind::String => "str",
            ValueKind::Bool => "bool",
            ValueKind::Number if value.is_integer() => "int",
            ValueKind::Number => "float",
            ValueKind::Seq => "list",
            ValueKind::Map => "dict",
            _ => "NoneType",
        };
        Ok(Value::from(Tuple::from([name, kind.into(), format!("{value:?}").into()])))
    };
    Ok(values::list(of.try_iter()?.map(row).collect::<Result<Vec<_>, Error>>()?))
}

/// The table of what `context()` gives.
fn pretty(rows: Vec<Vec<Value>>) -> String {
    let mut html = "<table>\n<tr><th>Variable</th><th>Type</th><th>Content</th></tr>\n".to_owned();
    for row in rows {
        let cell = |it: &Value| format!("<td>{}</td>", base::escape::html(&it.to_string()));
        html += &format!("<tr>{}</tr>\n", row.iter().map(cell).collect::<String>());
    }
    html + "</table>"
}

#[derive(Debug)]
struct Cycler {
    items: Vec<Value>,
    turns: AtomicUsize,
}

impl Cycler {
    fn item(&self, turn: usize) -> Value {
        turn.checked_rem(self.items.len())
            .map(|index| self.items[index].clone())
            .unwrap_or_default()
    }
}

impl Object for Cycler {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        (key.as_str() == Some("current")).then(|| self.item(self.turns.load(Ordering::Relaxed)))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.items.clone())
    }

    fn call_method(
        self: &Arc<Self>,
        _: &mut State<'_, '_>,
        method: &str,
        _: &[Value],
    ) -> Result<Value, Error> {
        match method {
            "next" => Ok(self.item(self.turns.fetch_add(1, Ordering::Relaxed))),
            "reset" => {
                self.turns.store(0, Ordering::Relaxed);
                Ok(().into())
            }
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }
}
