//! The table that the `begin` comment of a kept block asks for.
//!
//! The comment names a built-in component and gives its arguments. The same functions make the table
//! as for `{{ <name … /> }}`, but no template prints it.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::suggest;
use base::text::{is_word, leading, offset_in};
use spec::Spec;
use tera::value::Key;
use tera::{Kwargs, Map, Value};

use super::expression::Expression;
use super::rules::{INVALID_COMPONENT, UNKNOWN_COMPONENT};
use super::{Templates, faults, functions, syntax};
use crate::render::view::KINDS;
use crate::render::view::table::Table;

type Fault = Box<Diagnostic>;

pub struct CalledTable {
    pub table: Table,
    /// Whether the call gives one.
    pub has_caption: bool,
    /// The id of its cluster, unless the call gives that or the table needs none.
    pub implied_cluster: Option<String>,
    /// The fault of a call that names a row which does not exist. The table has the other rows.
    pub unknown_row: Option<Diagnostic>,
}

impl Templates {
    /// Evaluates `name argument="value" …`, which follows `begin` in the comment `marker`. `None` if
    /// it may depend on a file that could not be read.
    pub fn table(
        &self,
        marker: &Span,
        call: &Span,
        cluster: Option<&Spec>,
    ) -> Result<Option<CalledTable>, Fault> {
        let name = leading(call.text(), |c| !c.is_whitespace());
        let known = self.arguments_of(marker, &call.part(0..name.len()))?;
        let mut given = Map::new();
        for (key, value) in arguments(&call.part(name.len()..call.text().len()))? {
            let Some(&known) = known.iter().find(|known| **known == key.text()) else {
                let message = format!("`{name}` has no argument `{}`", key.text());
                return Err(invalid(&key, message, suggest::help(key.text(), known.to_vec())));
            };
            let Some(value) = self.argument(&value, cluster)? else { return Ok(None) };
            if given.insert(known.into(), value).is_some() {
                return Err(invalid(&key, format!("`{known}` is given twice"), "remove one"));
            }
        }
        let value_of =
            |key: &'static str| given.get(&Key::from(key)).filter(|it| !it.is_none()).cloned();
        let (has_caption, chosen) = (value_of("caption").is_some(), value_of("clusters"));
        let is_implied = known.contains(&"cluster") && value_of("cluster").is_none();
        let implied_cluster = cluster.filter(|_| is_implied).map(|spec| spec.id.clone());
        given.extend(implied_cluster.as_deref().map(|id| ("cluster".into(), id.into())));
        given.extend(chosen.map(|ids| ("rows".into(), ids)));
        given.insert("kind".into(), name.into());
        let Some(made) = self.make_table(name, given.clone()) else { return Ok(None) };
        let fault = |error: String| {
            let (message, help) = error.split_once('\n').unwrap_or((&error, "correct it"));
            invalid(call, message, help)
        };
        let (table, unknown_row) = match made.map_err(fault) {
            Ok(table) => (table, None),
            Err(fault) => {
                given.insert(functions::SKIPS_UNKNOWN_ROWS.into(), true.into());
                let Some(Ok(table)) = self.make_table(name, given) else { return Err(fault) };
                (table, Some(*fault))
            }
        };
        Ok(Some(CalledTable { table, has_caption, implied_cluster, unknown_row }))
    }

    /// `None` if the table may depend on a spec that could not be read.
    fn make_table(&self, name: &str, given: Map) -> Option<Result<Table, String>> {
        let (given, all) = (Kwargs::new(Arc::new(given)), &*self.publications);
        Some(match name {
            "data_table" => functions::data_table(&given),
            "comparison" if self.lacks_a_spec => return None,
            "comparison" => functions::comparison_table(all, &given),
            _ if self.lacks_a_spec && functions::meant(all, &given).is_err() => return None,
            _ => functions::spec_table(all, &given),
        })
    }

    /// The arguments that the table of this name takes.
    fn arguments_of(&self, marker: &Span, name: &Span) -> Result<&'static [&'static str], Fault> {
        let of_specs = || KINDS.iter().map(|kind| kind.name);
        let all = of_specs().chain(["comparison", "data_table"]);
        match name.text() {
            "comparison" => Ok(&["clusters", "columns", "caption", "transpose"]),
            "data_table" => Ok(&["data", "rows", "columns", "caption", "transpose"]),
            typed if of_specs().any(|name| name == typed) => {
                Ok(&["cluster", "rows", "columns", "caption", "transpose"])
            }
            "" => {
                let help = "name a table, as in `<!-- clusterdoc: begin partitions -->`";
                Err(invalid(marker, "this block names no component", help))
            }
            typed if self.tera.contains_component(typed) => {
                let message = format!("`{typed}` is no built-in table, so a block cannot keep it");
                Err(invalid(name, message, suggest::help("", all)))
            }
            typed => {
                let message = format!("there is no component `{typed}`");
                let fault = Diagnostic::new(&UNKNOWN_COMPONENT, name.clone(), message);
                Err(Box::new(fault.help(suggest::help(typed, all))))
            }
        }
    }

    fn argument(&self, written: &Span, cluster: Option<&Spec>) -> Result<Option<Value>, Fault> {
        let Some(expression) = Expression::read(written, self, cluster)? else { return Ok(None) };
        if let Some(value) = expression.as_lookup() {
            return Ok(Some(value.clone()));
        }
        // Tera evaluates only templates, so the value comes back as text.
        let template = format!("{{{{ {}(value=({})) }}}}", functions::AS_JSON, expression.code);
        let json = self.tera.render_str(&template, &expression.context(), false);
        let json =
            json.map_err(|it| faults::in_page(&it, &self.sources, &INVALID_COMPONENT, written))?;
        let value: serde_json::Value = serde_json::from_str(&json)
            .map_err(|error| invalid(written, error.to_string(), "write a simpler value"))?;
        Ok(Some(Value::from_serializable(&value)))
    }
}

fn invalid(at: &Span, message: impl Into<String>, help: impl Into<String>) -> Fault {
    Box::new(Diagnostic::new(&INVALID_COMPONENT, at.clone(), message).help(help))
}

/// The name of each argument, and its value: a string with its quotes, or what stands in braces.
fn arguments(all: &Span) -> Result<Vec<(Span, Span)>, Fault> {
    let place = |part: &str| {
        let start = offset_in(all.text(), part);
        all.part(start..start + part.len())
    };
    let (mut found, mut rest) = (Vec::new(), all.text());
    loop {
        // In a quotation, the further lines of a comment start with `>`.
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        if rest.is_empty() {
            return Ok(found);
        }
        let name = leading(rest, is_word);
        let after = rest[name.len()..].trim_start().strip_prefix('=').filter(|_| !name.is_empty());
        let Some((value, later)) = after.and_then(|after| value_at(after.trim_start())) else {
            let typed = leading(rest, |c| !c.is_whitespace());
            let help = "write `name=\"text\"` with straight quotes, or `name={true}`";
            let message = format!("the argument at `{typed}` cannot be read");
            return Err(invalid(&place(typed), message, help));
        };
        found.push((place(name), place(value)));
        rest = later;
    }
}

/// The value that `text` starts with, and the text after it.
fn value_at(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0_usize;
    for token in syntax::tokens(text) {
        match token.as_str() {
            "{" => depth += 1,
            "}" if depth == 1 => return Some((&text[1..token.start()], &text[token.end()..])),
            "}" if depth > 1 => depth -= 1,
            _ if depth > 0 => {}
            other => return syntax::string(other).map(|_| text.split_at(token.end())),
        }
    }
    None
}
