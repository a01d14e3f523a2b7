//! The engine, with its filters made like those of Jinja2.

use minijinja::value::{Kwargs, Rest, ValueKind, ValueOrKwargs};
use minijinja::{AutoEscape, Environment, Error, State, Value};
use minijinja_contrib::{filters as contrib, pycompat};

use super::failure::{Outcome, python};
use super::{figures, text_methods, values};

/// The work that one text may take. A unit is an instruction of the engine, or 64 bytes.
const FUEL: u64 = 5_000_000;

/// The parameters of the filters that the engine only takes by name.
const BY_NAME: [(&str, &[&str]); 8] = [
    ("sort", &["reverse", "case_sensitive", "attribute"]),
    ("dictsort", &["case_sensitive", "by", "reverse"]),
    ("unique", &["case_sensitive", "attribute"]),
    ("min", &["case_sensitive", "attribute"]),
    ("max", &["case_sensitive", "attribute"]),
    ("groupby", &["attribute", "default", "case_sensitive"]),
    ("truncate", &["length", "killwords", "end", "leeway"]),
    ("wordwrap", &["width", "break_long_words", "wrapstring"]),
];

/// The parameters, with their defaults, of those that it only takes by position.
fn by_position(filter: &str) -> Vec<(&'static str, Value)> {
    match filter {
        "default" | "d" => vec![("default_value", "".into()), ("boolean", false.into())],
        "int" => vec![("default", 0.into()), ("base", 10.into())],
        "float" => vec![("default", 0.0.into())],
        "center" => vec![("width", 80.into())],
        "filesizeformat" => vec![("binary", false.into())],
        "batch" => vec![("linecount", 1.into()), ("fill_with", ().into())],
        "slice" => vec![("slices", 1.into()), ("fill_with", ().into())],
        _ => Vec::new(),
    }
}

pub fn engine() -> Environment<'static> {
    let mut engine = Environment::new();
    engine.set_fuel(Some(FUEL));
    engine.set_auto_escape_callback(|_| AutoEscape::None);
    engine.set_unknown_method_callback(pycompat::unknown_method_callback);
    engine.remove_global("debug");
    // Jinja2 has none of these, so a page that uses one means a filter of its Python module.
    ["split", "lines", "bool", "chain", "zip"].into_iter().for_each(|it| engine.remove_filter(it));
    for name in ["escape", "e"] {
        engine.add_filter(name, |it: &Value| if it.is_safe() { it.clone() } else { escape(it) });
    }
    engine.add_filter("forceescape", escape);
    engine.add_filter("striptags", contrib::striptags);
    engine.add_filter("truncate", contrib::truncate);
    engine.add_filter("filesizeformat", |size: &Value, binary: Option<bool>| {
        contrib::filesizeformat(size.to_string().parse().unwrap_or(0.0), binary)
    });
    engine.add_filter("format", |state: &mut State, format: &Value, args: Rest<ValueOrKwargs>| {
        text_methods::require_ascii_keys(format.as_str().unwrap_or(""))?;
        minijinja::filters::format(state, format, args)
    });
    engine.add_filter("wordcount", |text: String| {
        text.split(|it| !base::text::is_word(it)).filter(|word| !word.is_empty()).count()
    });
    engine.add_filter("wordwrap", word_wrap);
    engine.add_filter("xmlattr", attributes);
    engine.add_filter("add_indentation", add_indentation);
    engine.add_filter("tojson", to_json);
    engine.add_test("callable", |it: &Value| {
        it.kind() == ValueKind::Plain || it.to_string().starts_with("<macro ")
    });
    engine
}

/// Applies a filter to the first of `args`.
pub fn apply(state: &mut State, name: &str, args: &[Value]) -> Outcome {
    let keywords = args
        .last()
        .and_then(|last| Kwargs::try_from(last.clone()).ok().filter(|_| last.is_kwargs()));
    let mut given = args[..args.len() - usize::from(keywords.is_some())].to_vec();
    // These look no further than the value itself.
    if !matches!(name, "length" | "count" | "default" | "d" | "first" | "last") {
        values::pay(state, values::weigh(state, args)? / 16)?;
    }
    let named = |name: &str| keywords.as_ref()?.peek::<Option<Value>>(name).ok()?;
    let parameters = by_position(name);
    if let Some((_, names)) = BY_NAME.iter().find(|(filter, _)| *filter == name) {
        let positional = given.split_off(1.min(given.len()));
        let by_name =
            keywords.iter().flat_map(Kwargs::args).filter_map(|it| Some((it, named(it)?)));
        given.push(names.iter().copied().zip(positional).chain(by_name).collect::<Kwargs>().into());
    } else if parameters.is_empty() {
        given = args.to_vec();
    } else {
        let missing = parameters.into_iter().skip(given.len().saturating_sub(1));
        given.extend(missing.map(|(name, default)| named(name).unwrap_or(default)));
    }
    figures::convert_arguments(name, &mut given);
    let result = match (name, &given[..]) {
        ("center", [text, width]) => {
            text_methods::call(state, &text.to_string(), name, std::slice::from_ref(width))?
                .unwrap_or_default()
        }
        ("urlencode", [query]) if query.kind() == ValueKind::Map => {
            state.apply_filter(name, &given)?.to_string().replace("%20", "+").into()
        }
        ("random", _) => return Err(python("`random` would differ from one build to the next")),
        _ if !state.perform_test("filter", &[name.into()])? => {
            return Err(python(format!("the filter `{name}` is not built in")));
        }
        _ => match figures::filter_list(state, name, &given)? {
            Some(result) => result,
            None => state.apply_filter(name, &given)?,
        },
    };
    values::known(&result)?;
    values::changeable(state, result)
}

fn escape(value: &Value) -> Value {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&#34;"), ("'", "&#39;")];
    let text = entities.iter().fold(value.to_string(), |text, (from, to)| text.replace(from, to));
    Value::from_safe_string(text)
}

fn attributes(of: &Value) -> Result<String, Error> {
    let mut html = String::new();
    for name in of.try_iter()? {
        let value = of.get_item(&name)?;
        if !value.is_none() && !value.is_undefined() {
            html += &format!(" {}=\"{}\"", escape(&name), escape(&value));
        }
    }
    Ok(html)
}

/// As in Jinja2, keys are sorted.
fn to_json(value: &Value, indent: Option<usize>, keywords: Kwargs) -> Result<Value, Error> {
    let indent = indent.or(keywords.get("indent")?).map(|width: usize| width.min(16).into());
    let mut sorted = serde_json::to_value(value).unwrap_or_default();
    sorted.sort_all_objects();
    minijinja::filters::tojson(&values::own(&sorted), indent, keywords)
}

/// Breaks lines at spaces only.
fn word_wrap(state: &State, text: String, keywords: Kwargs) -> Result<String, Error> {
    let width = keywords.get::<Option<usize>>("width")?.unwrap_or(79);
    let mark = keywords.get::<Option<&str>>("wrapstring")?.unwrap_or("\n");
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let (mut line, mut length) = (String::new(), 0);
        for word in paragraph.split_whitespace() {
            let more = word.chars().count();
            if length > 0 && length + 1 + more > width {
                lines.push(std::mem::take(&mut line));
                length = 0;
            } else if length > 0 {
                line.push(' ');
                length += 1;
            }
            line.push_str(word);
            length += more;
        }
        lines.push(line);
    }
    state.consume_fuel((lines.len().saturating_mul(mark.len()) / 64) as u64)?;
    Ok(lines.join(mark))
}

/// The filter of the plugin `table-reader`.
fn add_indentation(state: &State, text: String, keywords: Kwargs) -> Result<String, Error> {
    let spaces = keywords.get::<Option<u8>>("spaces")?.unwrap_or(0);
    let tabs = keywords.get::<Option<u8>>("tabs")?.unwrap_or(0);
    let indent = " ".repeat(spaces.into()) + &"\t".repeat(tabs.into());
    state.consume_fuel((text.lines().count() * indent.len() / 64) as u64)?;
    Ok(text.lines().map(|line| format!("\n{indent}{line}")).collect::<String>() + "\n")
}
