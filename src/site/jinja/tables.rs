//! The macros of the plugin `table-reader`.

use std::sync::Arc;

use base::source::Span;
use minijinja::value::{Rest, ValueOrKwargs};
use minijinja::{Error, State, Value};
use rustc_hash::FxHashMap;

use super::failure::{Cause, Failure};
use super::run::Run;
use super::values;
use crate::markdown::{Budget, TableReader};

const FORMATS: [&str; 8] = ["csv", "table", "fwf", "yaml", "json", "excel", "feather", "raw"];

/// `read_csv` and the like, for the page at `page` from the root.
pub fn readers(run: &Arc<Run>, page: &str) -> FxHashMap<String, Value> {
    let reader = |name: String| {
        // A page can put the function into a list that the run holds.
        let (run, page, reader) = (Arc::downgrade(run), page.to_owned(), name.clone());
        let call = move |state: &State, args: Rest<ValueOrKwargs>| {
            let Some(run) = run.upgrade() else { return Ok(Value::UNDEFINED) };
            read(&run, state, &page, &reader, &arguments(&args.into_values())?)
        };
        (name, Value::from_function(call))
    };
    let names = FORMATS.iter().map(|format| format!("read_{format}"));
    let is_built_in =
        |name: &String| run.site.markdown.data_tables.enabled && !run.site.is_set_in_python(name);
    names.filter(is_built_in).map(reader).collect()
}

fn read(
    run: &Run,
    state: &State,
    page: &str,
    reader: &str,
    arguments: &str,
) -> Result<Value, Error> {
    let read = |path: &str, encoding: &str| run.site.files.read_in(&run.world, path, encoding);
    let (budget, at) = (Budget::new(), Span::file(""));
    let tables = TableReader { options: &run.site.markdown, read: &read, budget: &budget, page };
    let mut faults = Vec::new();
    let table = tables.table(reader, arguments, &at, &mut faults);
    run.progress().unreported.append(&mut faults);
    state.consume_fuel(if budget.is_spent() {
        u64::MAX
    } else {
        256 + budget.spent() as u64 / 64
    })?;
    let Some(table) = table else {
        let failure = Failure::new(Cause::Mistake, "the table cannot be read");
        return Ok(values::unknown(Failure { is_reported: true, ..failure }));
    };
    let text = Value::from(table.text());
    run.progress().trace(&text, &table.places(&at));
    Ok(text)
}

/// The arguments as a page without Jinja would have them.
fn arguments(args: &[Value]) -> Result<String, Error> {
    let mut written = Vec::new();
    for argument in args {
        if !argument.is_kwargs() {
            written.push(format!("{argument:?}"));
            continue;
        }
        for name in argument.try_iter()? {
            written.push(format!("{name}={:?}", argument.get_item(&name)?));
        }
    }
    Ok(written.join(", "))
}
