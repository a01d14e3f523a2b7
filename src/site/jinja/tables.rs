//! The macros and the filter of the plugin `table-reader`.
//!
//! Its tables are read after Jinja has run. So a call only prints itself again, with the values
//! of its arguments in place of their expressions.

use minijinja::value::{Kwargs, Rest, ValueOrKwargs};
use minijinja::{Error, State, Value};

const FORMATS: [&str; 8] = ["csv", "table", "fwf", "yaml", "json", "excel", "feather", "raw"];

pub fn reader(name: &str) -> Option<Value> {
    name.strip_prefix("read_").filter(|format| FORMATS.contains(format))?;
    let name = name.to_owned();
    Some(Value::from_function(move |args: Rest<ValueOrKwargs>| {
        Ok::<_, Error>(format!("{{{{ {name}({}) }}}}", arguments(&args.into_values())?))
    }))
}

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

pub fn add_indentation(state: &State, text: String, keywords: Kwargs) -> Result<String, Error> {
    let spaces = keywords.get::<Option<u8>>("spaces")?.unwrap_or(0);
    let tabs = keywords.get::<Option<u8>>("tabs")?.unwrap_or(0);
    if let Some(call) = text.strip_suffix(" }}").filter(|_| text.starts_with("{{ read_")) {
        let (unit, width) = if tabs > 0 { ("tabs", tabs) } else { ("spaces", spaces) };
        return Ok(format!("{call} | add_indentation({unit}={width}) }}}}"));
    }
    let indent = " ".repeat(spaces.into()) + &"\t".repeat(tabs.into());
    state.consume_fuel((text.lines().count() * indent.len() / 64) as u64)?;
    Ok(text.lines().map(|line| format!("\n{indent}{line}")).collect::<String>() + "\n")
}
