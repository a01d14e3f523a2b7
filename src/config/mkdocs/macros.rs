//! The plugins that run Jinja over pages: `macros` and `markdownextradata`.

use base::paths;
use serde_json::json;

use super::python::{self, Definitions};
use super::site;
use super::translation::{MkdocsSetting, Translation};
use crate::config::{Macros, ZENSICAL_FILE};

/// The settings that pages may print besides those that our own keys hold in full. None holds a secret.
const PRINTABLE: [&str; 6] =
    ["site_author", "repo_name", "edit_uri", "theme.name", "theme.logo", "theme.language"];
/// The extensions of Jinja that are always on.
const EXTENSIONS: [&str; 4] = ["do", "loopcontrols", "with_", "autoescape"];

pub fn is_plugin(name: &str) -> bool {
    matches!(name, "macros" | "markdownextradata" | "jinja2")
}

/// Translates those of a site's plugins that run Jinja. They become one run of it.
pub fn translate(t: &mut Translation<'_>, plugins: &[(&str, MkdocsSetting<'_>)]) {
    let Some((_, first)) = plugins.first() else { return };
    // Our own settings are laid over these, so they must be under the same name.
    let own = &t.from.value["extra"]["clusterdoc"];
    let key = if own["withhold"]["jinja"].is_object() { "withhold.jinja" } else { "macros" };
    t.set(key, json!({}), first);
    let mut python = Definitions::default();
    for hook in t.get("hooks").items() {
        python.add_hook(t.from.world, hook.value.as_str().unwrap_or(""));
    }
    for (name, options) in plugins {
        match *name {
            "macros" => macros(t, key, options, &mut python),
            "markdownextradata" => extra_data(t, key, options),
            _ => {
                python.may_define_any = true;
                jinja_options(t, key, &options.get("jinja_options"), "");
            }
        }
    }
    t.set(&format!("{key}.python_names"), json!(python.names), first);
    t.set(&format!("{key}.all_variables_known"), !python.may_define_any, first);
    for name in PRINTABLE {
        let value = name.split('.').fold(&t.from.value, |value, part| &value[part]);
        if value.is_string() && !t.from.keys.contains(name) {
            t.set(&format!("{key}.config.{name}"), value.clone(), &t.get(name));
        } else if let Some(default) = default_of(t, name).filter(|_| value.is_null()) {
            t.set(&format!("{key}.config.{name}"), default, first);
        }
    }
}

/// What MkDocs fills in for a printable setting that the site leaves out.
fn default_of(t: &Translation<'_>, name: &str) -> Option<String> {
    let plain = |key: &str| t.from.value[key].as_str().filter(|_| !t.from.keys.contains(key));
    match name {
        "theme.name" => plain("theme").map(str::to_owned),
        "theme.language" => t.from.value["theme"]["locale"].is_null().then(|| "en".to_owned()),
        "edit_uri" => Some(site::default_edit_uri(plain("repo_url")?, "docs")? + "/"),
        "repo_name" => Some(match &*plain("repo_url")?.split('/').nth(2)?.to_lowercase() {
            "github.com" => "GitHub".to_owned(),
            "gitlab.com" => "GitLab".to_owned(),
            host => base::text::capitalised(host.split('.').next()?),
        }),
        _ => None,
    }
}

fn macros(
    t: &mut Translation<'_>,
    key: &str,
    options: &MkdocsSetting<'_>,
    python: &mut Definitions,
) {
    let ours = |name: &str| format!("{key}.{name}");
    jinja_options(t, key, options, "j2_");
    let by_default = options.get("render_by_default");
    t.set(&ours("by_default"), !t.is_surely(&by_default, false), &by_default);
    let forced = options.get("force_render_paths");
    forced.text().unwrap_or("").lines().for_each(|line| t.push(&ours("pages"), line, &forced));
    t.copy_text(&ours("include_dir"), &options.get("include_dir"));
    t.copy(&ours("on_undefined"), &options.get("on_undefined"));
    t.copy(&ours("on_error_fail"), &options.get("on_error_fail"));
    for entry in options.get("include_yaml").items() {
        entry.settle();
        t.push(&ours("include_yaml"), entry.value.clone(), &entry);
    }
    options.pass_over(["verbose"]);
    if t.from.places.source().path == ZENSICAL_FILE {
        // Zensical's macros read tables without a further plugin.
        t.set("markdown.data_tables.enabled", true, options);
    }

    let help = "each place where readers miss something is a warning; for a variable, name a data \
                file in `extra.clusterdoc.data`";
    let name = options.get("module_name");
    if let Some(path) = python::module(t.from.world, name.text().unwrap_or("main")) {
        python.add_module(t.from.world, &path);
        t.lacks_python = true;
        let at = if name.value.is_null() { options.get("modules") } else { name };
        t.note(&at, format!("the Python module `{path}` is not run"), help);
    } else if name.text().is_some_and(|name| name != "main") {
        python.may_define_any = true;
    }
    for module in options.get("modules").items() {
        (python.may_define_any, t.lacks_python) = (true, true);
        let name = module.text().unwrap_or("");
        t.note(&module, format!("the Python module `{name}` is not run"), help);
    }
}

fn extra_data(t: &mut Translation<'_>, key: &str, options: &MkdocsSetting<'_>) {
    jinja_options(t, key, &options.get("jinja_options"), "");
    t.set(&format!("{key}.config_variables"), true, options);
    let (data, docs) = (options.get("data"), t.get("docs_dir").text().unwrap_or("docs"));
    let folders = match data.text() {
        Some(listed) => listed.split(',').map(|folder| paths::normalise(folder.trim())).collect(),
        None => vec!["_data".to_owned(), paths::join(docs, "_data")],
    };
    folders.into_iter().for_each(|folder| t.push(&format!("{key}.data_folders"), folder, &data));
}

/// The options that a plugin hands on to Jinja, whose names start with `prefix`.
fn jinja_options(t: &mut Translation<'_>, key: &str, options: &MkdocsSetting<'_>, prefix: &str) {
    let Macros { comment, block, variable, .. } = Macros::default();
    for (kind, usual) in [("comment", comment), ("block", block), ("variable", variable)] {
        let given =
            ["start", "end"].map(|side| options.get(&format!("{prefix}{kind}_{side}_string")));
        if let Some(first) = given.iter().find(|mark| mark.text().is_some()) {
            let marks = [0, 1].map(|side| given[side].text().unwrap_or(&usual[side]));
            t.set(&format!("{key}.{kind}"), json!(marks), first);
        }
    }
    if prefix.is_empty() {
        for name in ["trim_blocks", "lstrip_blocks"] {
            t.copy(&format!("{key}.{name}"), &options.get(name));
        }
    }
    for extension in options.get(&format!("{prefix}extensions")).items() {
        let name = extension.text().unwrap_or("");
        if !name.strip_prefix("jinja2.ext.").is_some_and(|name| EXTENSIONS.contains(&name)) {
            let help = "each of its tags and filters is a warning where it is used";
            t.note(&extension, format!("the Jinja extension `{name}` is not run"), help);
        }
    }
}
