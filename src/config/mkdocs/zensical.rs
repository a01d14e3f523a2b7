//! Reads `zensical.toml` into the keys of `mkdocs.yml`, which are nearly the same.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::places::{Places, child_key};
use base::source::Source;
use base::toml_file::{self, INVALID_VALUE, Parsed};
use serde_json::{Map, Value, json};

const EXTENSIONS: &str = "markdown_extensions";

/// The extensions of a site that lists none, apart from those in [`default_extensions`].
const PLAIN_DEFAULTS: &str = "abbr admonition attr_list def_list footnotes md_in_html \
    pymdownx.arithmatex pymdownx.betterem pymdownx.caret pymdownx.details pymdownx.emoji \
    pymdownx.inlinehilite pymdownx.keys pymdownx.magiclink pymdownx.mark pymdownx.smartsymbols \
    pymdownx.tasklist pymdownx.tilde";

/// The tables that a dotted name of an extension makes when it is typed without quotes.
const PACKAGES: [&str; 4] = ["pymdownx", "pymdownx.blocks", "zensical", "zensical.extensions"];

/// Zensical's own extensions, and the plugin whose work each does.
const PLUGINS: [(&str, &str); 6] = [
    ("zensical.extensions.autorefs", "autorefs"),
    ("zensical.extensions.glightbox", "glightbox"),
    ("zensical.extensions.include_markdown", "include-markdown"),
    ("zensical.extensions.macros", "macros"),
    ("zensical.extensions.markdownextradata", "markdownextradata"),
    ("zensical.extensions.table_reader", "table-reader"),
];

pub fn read(source: &Arc<Source>) -> Result<(Value, Places), Vec<Diagnostic>> {
    let Parsed { value, mut places, diagnostics } = toml_file::read::<Map<String, Value>>(source);
    let mut settings = value.ok_or(diagnostics)?;
    if let Some(project) = settings.shift_remove("project") {
        let Value::Object(project) = project else {
            let fault = Diagnostic::new(&INVALID_VALUE, places.get("project"), "expected a table");
            return Err(vec![fault.help("write `[project]`, and the settings below it")]);
        };
        settings = project;
        let typed = std::mem::replace(&mut places, Places::new(source));
        copy_places(&typed, "project", &mut places, "");
    }
    extensions(&mut settings, &mut places);
    snippets_of_includes(&mut settings);
    validation(&mut settings, &mut places);
    default_edit_uri(&mut settings);
    Ok((settings.into(), places))
}

/// Gives `to` and each key within it the place that it has under `from`.
fn copy_places(typed: &Places, from: &str, places: &mut Places, to: &str) {
    for key in typed.keys() {
        match key.strip_prefix(from) {
            Some("") => places.insert(to.to_owned(), typed.get(key)),
            Some(rest) if rest.starts_with('.') => {
                places.insert(child_key(to, &rest[1..]), typed.get(key));
            }
            _ => {}
        }
    }
}

fn default_extensions() -> Value {
    let mut all = json!({
        "toc": { "permalink": true },
        "pymdownx.highlight": { "anchor_linenums": true },
        "pymdownx.superfences": { "custom_fences": [{ "name": "mermaid", "class": "mermaid" }] },
        "pymdownx.tabbed": { "combine_header_slug": true },
    });
    PLAIN_DEFAULTS.split_whitespace().for_each(|name| all[name] = json!({}));
    all
}

/// Makes one table of the extensions by their whole names, and moves out those that are plugins.
fn extensions(settings: &mut Map<String, Value>, places: &mut Places) {
    let typed = settings.shift_remove(EXTENSIONS).unwrap_or_else(default_extensions);
    let mut named = Vec::new();
    match typed {
        Value::Array(items) => {
            for (index, item) in items.into_iter().enumerate() {
                flatten(item, "", &child_key(EXTENSIONS, index), &mut named);
            }
        }
        table => flatten(table, "", EXTENSIONS, &mut named),
    }
    let (typed_places, mut extensions) = (places.clone(), Map::new());
    for (name, key, mut options) in named {
        let new_key = match PLUGINS.iter().find(|(extension, _)| *extension == name) {
            Some((_, plugin)) => add_plugin(settings, plugin, options),
            None => {
                spell_functions_as_in_yaml(&mut options);
                let new_key = child_key(EXTENSIONS, &name);
                extensions.insert(name, options);
                new_key
            }
        };
        if new_key != key {
            copy_places(&typed_places, &key, places, &new_key);
        }
    }
    settings.insert(EXTENSIONS.to_owned(), extensions.into());
}

/// Lists the extensions of `package` that stand at `key`, each with its name, key and options.
fn flatten(value: Value, package: &str, key: &str, out: &mut Vec<(String, String, Value)>) {
    match value {
        Value::String(name) => out.push((name, key.to_owned(), Value::Null)),
        Value::Object(table) => {
            for (part, options) in table {
                let (name, key) = (child_key(package, &part), child_key(key, &part));
                if PACKAGES.contains(&name.as_str()) {
                    flatten(options, &name, &key, out);
                } else {
                    out.push((name, key, options));
                }
            }
        }
        _ => {}
    }
}

/// Adds a plugin to the list or table of them, and gives its key.
fn add_plugin(settings: &mut Map<String, Value>, name: &str, options: Value) -> String {
    match settings.entry("plugins").or_insert_with(|| json!({})) {
        Value::Array(list) => {
            list.push(json!({ name: options }));
            format!("plugins.{}.{name}", list.len() - 1)
        }
        other => {
            if let Value::Object(table) = other {
                table.insert(name.to_owned(), options);
            }
            child_key("plugins", name)
        }
    }
}

/// Zensical does the work of `include-markdown` with snippets, whose paths then start at `docs_dir`.
fn snippets_of_includes(settings: &mut Map<String, Value>) {
    const PLUGIN: &str = "include-markdown";
    let Some(plugins) = settings.get("plugins") else { return };
    let is_on = |entry: &Value| {
        entry == PLUGIN || entry.get(PLUGIN).is_some_and(|options| options["enabled"] != false)
    };
    if !plugins.as_array().map_or_else(|| is_on(plugins), |list| list.iter().any(is_on)) {
        return;
    }
    let snippets = &mut settings[EXTENSIONS]["pymdownx.snippets"];
    if !snippets.is_object() {
        *snippets = json!({});
    }
    if snippets["base_path"].is_null() {
        snippets["base_path"] = json!(["$docs_dir"]);
    }
}

/// TOML has no tags, so a call of a Python function is a table of `object` and `kwds`.
fn spell_functions_as_in_yaml(options: &mut Value) {
    if let Some(Value::Object(call)) = options.get_mut("slugify") {
        let function = call.shift_remove("object").unwrap_or("pymdownx.slugs.slugify".into());
        call.insert("!!python/object/apply".to_owned(), function);
    }
    let fences = options.get_mut("custom_fences").and_then(Value::as_array_mut);
    for format in fences.into_iter().flatten().filter_map(|fence| fence.get_mut("format")) {
        if format.is_object() {
            *format = format["object"].take();
        }
    }
}

/// Zensical has switches of its own for links, which win over the levels of MkDocs.
fn validation(settings: &mut Map<String, Value>, places: &mut Places) {
    let Some(validation) = settings.get_mut("validation") else { return };
    if let Value::Bool(is_on) = *validation {
        *validation = json!({ "invalid_links": is_on, "invalid_link_anchors": is_on });
    }
    for (switch, key, on, off) in [
        ("invalid_links", "not_found", "warn", "ignore"),
        ("invalid_link_anchors", "anchors", "warn", "ignore"),
        ("absolute_links_relative_to_docs", "absolute_links", "relative_to_docs", "info"),
    ] {
        let typed = validation.as_object_mut().and_then(|table| table.shift_remove(switch));
        let Some(Value::Bool(is_on)) = typed else { continue };
        if !validation["links"].is_object() {
            validation["links"] = json!({});
        }
        validation["links"][key] = if is_on { on } else { off }.into();
        let at = places.get(&child_key("validation", switch));
        places.insert(child_key("validation.links", key), at);
    }
}

/// Unlike that of MkDocs, it follows `docs_dir`.
fn default_edit_uri(settings: &mut Map<String, Value>) {
    let text = |key: &str| settings.get(key).and_then(Value::as_str);
    let docs = base::paths::normalise(text("docs_dir").unwrap_or("docs"));
    let uri = text("repo_url").and_then(|address| super::site::default_edit_uri(address, &docs));
    if let Some(uri) = uri {
        settings.entry("edit_uri").or_insert(uri.into());
    }
}
