//! The functions behind the built-in components. Their errors are a message, then a line of help.

use std::sync::Arc;

use base::suggest;
use serde::Serialize;
use spec::published::Publication;
use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

use super::expression::field;
use crate::render::view::table::{self, Table, TableArguments};
use crate::render::view::{COMPARISON, KINDS};
use crate::render::{builder, diagram};

type Function = fn(&[Publication], &Kwargs) -> Result<Value, String>;

/// The function that prints its `value` as JSON.
pub const AS_JSON: &str = "cd_as_json";

pub fn register(tera: &mut Tera, clusters: Arc<[Publication]>) {
    let functions: [(&str, Function); 6] = [
        ("spec_table", |clusters, arguments| value(&spec_table(clusters, arguments)?)),
        ("comparison_table", |clusters, arguments| value(&comparison_table(clusters, arguments)?)),
        ("data_table", |_, arguments| value(&data_table(arguments)?)),
        (AS_JSON, as_json),
        ("spec_diagrams", spec_diagrams),
        ("job_form", job_form),
    ];
    for (name, function) in functions {
        let clusters = Arc::clone(&clusters);
        tera.register_function(name, move |arguments: Kwargs, _: &State| -> TeraResult<Value> {
            function(&clusters, &arguments).map_err(Error::message)
        });
    }
}

/// The cluster that the argument `cluster` is, or is the id of.
pub fn meant<'a>(
    clusters: &'a [Publication],
    arguments: &Kwargs,
) -> Result<&'a Publication, String> {
    let cluster = given(arguments, "cluster").ok_or(
        "this page belongs to no cluster\nadd `cluster=\"ID\"`, or set `cluster:` in the front matter",
    )?;
    let id = field(cluster, "id").unwrap_or(cluster).to_string();
    clusters.iter().find(|one| one.cluster.id == id).ok_or_else(|| {
        let help = suggest::help(&id, clusters.iter().map(|one| one.cluster.id.as_str()));
        format!("there is no cluster `{id}`\n{help}")
    })
}

/// An argument of the tables that only kept blocks give.
pub const SKIPS_UNKNOWN_ROWS: &str = "skips_unknown_rows";

pub fn spec_table(clusters: &[Publication], arguments: &Kwargs) -> Result<Table, String> {
    let name = text(arguments, "kind").unwrap_or_default();
    let kind = KINDS.iter().find(|kind| kind.name == name).ok_or_else(|| {
        let help = suggest::help(&name, KINDS.iter().map(|kind| kind.name));
        format!("there is no table `{name}`\n{help}")
    })?;
    let cluster = &meant(clusters, arguments)?.cluster;
    table::of_cluster(kind, cluster, &table_arguments(arguments)?)
}

pub fn comparison_table(clusters: &[Publication], arguments: &Kwargs) -> Result<Table, String> {
    let all = clusters.iter().map(|one| &one.cluster);
    table::of_clusters(&COMPARISON, all, &table_arguments(arguments)?)
}

pub fn data_table(arguments: &Kwargs) -> Result<Table, String> {
    let data = given(arguments, "data");
    if data.and_then(Value::len).is_some_and(|records| records > table::MAX_RECORDS) {
        let limit = table::MAX_RECORDS;
        return Err(format!("`data` has more than the limit of {limit} records\nsplit the file"));
    }
    let data = serde_json::to_value(data).map_err(|error| error.to_string())?;
    table::of_data(data, &table_arguments(arguments)?)
}

fn as_json(_: &[Publication], arguments: &Kwargs) -> Result<Value, String> {
    let value = arguments.get::<&Value>("value").ok().flatten().filter(|it| !it.is_undefined());
    let value = value.ok_or("this value is not defined\nput text in quotes")?;
    serde_json::to_string(value).map(Value::from).map_err(|error| error.to_string())
}

fn spec_diagrams(clusters: &[Publication], arguments: &Kwargs) -> Result<Value, String> {
    let kind = text(arguments, "kind").unwrap_or_default();
    value(&diagram::draw(&kind, meant(clusters, arguments)?, names(arguments, "of").as_deref())?)
}

fn job_form(clusters: &[Publication], arguments: &Kwargs) -> Result<Value, String> {
    value(&builder::form(&meant(clusters, arguments)?.concealed))
}

fn value(made: &impl Serialize) -> Result<Value, String> {
    Value::try_from_serializable(made).map_err(|error| error.to_string())
}

fn table_arguments(arguments: &Kwargs) -> Result<TableArguments, String> {
    let as_flag = |typed: String| {
        typed.parse().map_err(|_| format!("`transpose` is `{typed}`\nwrite `transpose={{true}}`"))
    };
    let transpose = text(arguments, "transpose").map(as_flag).transpose()?;
    let (rows, columns) = (names(arguments, "rows"), names(arguments, "columns"));
    let skips_unknown_rows = given(arguments, SKIPS_UNKNOWN_ROWS).is_some();
    let caption = text(arguments, "caption");
    Ok(TableArguments { rows, skips_unknown_rows, columns, caption, transpose })
}

fn given<'a>(arguments: &'a Kwargs, name: &'a str) -> Option<&'a Value> {
    let value = arguments.get::<&Value>(name).ok()??;
    Some(value).filter(|value| !value.is_none() && !value.is_undefined())
}

fn text(arguments: &Kwargs, name: &str) -> Option<String> {
    given(arguments, name).map(ToString::to_string)
}

/// A list, or a text with commas.
fn names(arguments: &Kwargs, name: &str) -> Option<Vec<String>> {
    let names = given(arguments, name)?;
    if let Some(all) = names.as_array() {
        return Some(all.iter().map(ToString::to_string).collect());
    }
    let text = names.to_string();
    let names = text.split(',').map(str::trim).filter(|name| !name.is_empty());
    Some(names.map(str::to_owned).collect())
}
