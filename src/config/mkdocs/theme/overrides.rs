//! `theme.custom_dir`: its static files, and the parts of its templates that are the same on every
//! page.

use std::path::Path;
use std::sync::LazyLock;

use base::{paths, url};
use minijinja::Environment;
use minijinja::value::Serde;
use regex::Regex;
use serde_json::{Value, json};

use crate::config::ROOT_PLACEHOLDER;
use crate::config::mkdocs::environment;
use crate::config::mkdocs::translation::{MkdocsSetting, Translation};
use crate::markdown::icons;
use crate::world::World;

/// The keys of `config` that a template may print. Others, such as `plugins`, may hold passwords.
const PUBLIC: [&str; 9] = [
    "site_name",
    "site_url",
    "site_description",
    "site_author",
    "repo_url",
    "repo_name",
    "copyright",
    "theme",
    "extra",
];
const MAX_INCLUDES: usize = 100;
/// How many instructions a template may take.
const FUEL: u64 = 20_000;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static JINJA_COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)\{#.*?#\}"));
static HTML_COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<!--.*?-->"));
static ANNOUNCE_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)\{%[-+]?\s*block\s+announce\s*[-+]?%\}(.*?)\{%[-+]?\s*endblock\b")
});
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"\{%[-+]?\s*include\s+["']([^"']+)["']\s*(?:with context\s*)?[-+]?%\}"#)
});

pub fn translate(t: &mut Translation<'_>, setting: &MkdocsSetting<'_>) {
    let (Some(folder), world) = (setting.text(), t.from.world) else { return };
    let real = world.locate(folder);
    if real.is_err() && world.kind(&world.root().join(folder)).is_err() {
        t.note(setting, format!("the folder `{folder}` does not exist"), "remove `custom_dir`");
        return;
    }
    t.push("theme.static_folders", folder, setting);
    // If the site may not read it, the walk over the static folders reports why.
    let Ok(real) = real else { return };
    let mut message =
        format!("the Jinja templates in `{folder}` are not used; its other files are");
    match announcement(t) {
        Ok(banner) if banner.is_empty() => {}
        Ok(banner) => {
            t.set("announcement", banner, setting);
            message = format!("of the Jinja templates in `{folder}`, only the banner is used");
        }
        Err(why) => message = format!("{message}. The banner is left out, as {why}"),
    }
    if holds_html(world, &real) {
        let help = "put a banner in `extra.clusterdoc.announcement`; for anything else, turn on \
                    `extra.clusterdoc.theme.overrides` and write Tera templates in `templates/`";
        t.note(setting, message, help);
    }
}

fn holds_html(world: &World, folder: &Path) -> bool {
    world.entries(folder).unwrap_or_default().iter().any(|entry| {
        let path = folder.join(&entry.name);
        path.extension().is_some_and(|ending| ending == "html")
            || (entry.kind.is_dir() && holds_html(world, &path))
    })
}

/// What the `announce` block prints, or else why that is not known.
fn announcement(t: &Translation<'_>) -> Result<String, String> {
    let block = ["main.html", "base.html"]
        .into_iter()
        .find_map(|name| Some(ANNOUNCE_BLOCK.captures(&template(t, name)?)?[1].to_owned()));
    let html = block.map_or(Ok(String::new()), |block| printed(t, block))?;
    Ok(HTML_COMMENT.replace_all(&html, "").trim().to_owned())
}

/// The text of a file in `custom_dir` without Jinja's comments, or else of an icon of Material's.
pub fn template(t: &Translation<'_>, name: &str) -> Option<String> {
    // As in Jinja, a name cannot lead out of the folder.
    let folder = t.get("theme.custom_dir").text().filter(|_| !name.contains(".."))?;
    match t.from.world.read(&paths::join(folder, name.trim_start_matches('/'))) {
        Ok(file) => Some(JINJA_COMMENT.replace_all(&file.text, "").into_owned()),
        Err(_) => {
            icons::svg(&name.strip_prefix(".icons/")?.strip_suffix(".svg")?.replace('/', "-"))
        }
    }
}

/// What a template prints if that depends only on the settings, or else why it is not known.
pub fn printed(t: &Translation<'_>, source: String) -> Result<String, String> {
    let source = with_includes(t, source)?.replace("super()", "''");
    let mut jinja = Environment::new();
    jinja.set_fuel(Some(FUEL));
    jinja.add_filter("url", |target: String| {
        let is_whole = url::is_external(&target) || target.starts_with(['/', '#']);
        if is_whole { target } else { format!("{ROOT_PLACEHOLDER}{target}") }
    });
    let failed = |error: minijinja::Error| format!("it cannot be run ({})", error.kind());
    let template = jinja.template_from_str(&source).map_err(failed)?;
    let is_known = |path: &str| match path.split('.').collect::<Vec<_>>()[..] {
        ["config", key, ..] => PUBLIC.contains(&key),
        [name, ..] => ["config", "base_url", "range", "namespace", "dict"].contains(&name),
        [] => true,
    };
    let unknown = template.undeclared_variables(true).into_iter().filter(|path| !is_known(path));
    if let Some(path) = unknown.min() {
        return Err(format!("it needs `{path}`"));
    }
    let config: Value = PUBLIC.into_iter().map(|key| (key, t.from.value[key].clone())).collect();
    // Unlike our link to the top of the site, `base_url` has no slash at its end.
    let base_url = format!("{ROOT_PLACEHOLDER}.");
    let html = template.render(Serde(json!({ "config": config, "base_url": base_url })));
    let html = html.map_err(failed)?.replace(&format!("{base_url}/"), ROOT_PLACEHOLDER);
    let refused = environment::stand_ins(&html).next();
    refused.map_or(Ok(html), |number| Err(refusal(t, number)))
}

fn with_includes(t: &Translation<'_>, mut source: String) -> Result<String, String> {
    for _ in 0..=MAX_INCLUDES {
        let Some(found) = INCLUDE.captures(&source) else { return Ok(source) };
        let (range, name) = (found.get_match().range(), &found[1]);
        let text = template(t, name).ok_or_else(|| format!("`{name}` cannot be read"))?;
        source.replace_range(range, &text);
    }
    Err(format!("it includes more than {MAX_INCLUDES} files"))
}

/// Why the variable behind a stand-in is not read.
pub fn refusal(t: &Translation<'_>, number: usize) -> String {
    t.from.refusals.get(number).map(|refusal| refusal.message.clone()).unwrap_or_default()
}
