//! The hooks, plugins and Markdown extensions of an MkDocs site.

use super::translation::{MkdocsSetting, Translation};
use super::{blog, embedding, extensions, includes, macros, navigation, withholding};

/// Plugins whose work clusterdoc does anyway, or that leave the pages as they are.
const NEEDLESS: [&str; 11] = [
    "offline",
    "minify",
    "minify_html",
    "minify-html",
    "optimize",
    "info",
    "typeset",
    "htmlproofer",
    "linkcheck",
    "caseinsensitivefiles",
    "open-in-new-tab",
];

pub fn translate(t: &mut Translation<'_>) {
    let hooks = t.get("hooks");
    if !hooks.items().is_empty() {
        t.lacks_python = true;
        let help = "commit the pages that they generate, or list their data under `data` and \
                    print it with a component";
        t.note(&hooks, "Python hooks are not run", help);
    }
    withholding::hooks(t, &hooks);
    let plugins = listed(t, &t.get("plugins"), true);
    let resolves = |plugin: &Plugin| matches!(plugin.name, "autorefs" | "mkdocstrings");
    extensions::translate(t, plugins.iter().any(|plugin| plugin.is_on && resolves(plugin)));
    // Jinja keeps comments and branches from readers, so it runs if its plugin may be on.
    let with_jinja = plugins.iter().filter(|plugin| macros::is_plugin(plugin.name));
    macros::translate(t, &Vec::from_iter(with_jinja.map(|it| (it.name, it.options.clone()))));
    let mut has_tags = false;
    for Plugin { name, options, is_on } in plugins {
        let is_followed = withholding::plugin(t, name, &options);
        if is_followed || !is_on || navigation::plugin(t, name, &options) {
            continue;
        }
        match name {
            "blog" => blog::blog(t, &options),
            "rss" => blog::rss(t, &options),
            "mermaid2" => options.pass_over(["version"]),
            "table-reader" => embedding::table_reader(t, &options),
            "mkdocs-video" => embedding::video(t, &options),
            "glightbox" => super::theme::zoom(t, &options),
            "include-markdown" => includes::plugin(t, &options),
            "tags" => {
                has_tags = true;
                t.copy_text("tags.page", &options.get("tags_file"));
            }
            "git-revision-date" | "git-revision-date-localized" => last_changed(t, &options),
            "autorefs" | "macros" | "markdownextradata" | "search" => {}
            _ if NEEDLESS.contains(&name) => options.settle(),
            _ => {
                t.lacks_python = true;
                t.note(&options, format!("the plugin `{name}` is not run"), instead_of(name));
            }
        }
    }
    t.set("tags.enabled", has_tags, &t.get("plugins"));
}

struct Plugin<'a> {
    name: &'a str,
    options: MkdocsSetting<'a>,
    /// If not, it may be on in a later build.
    is_on: bool,
}

/// The plugins that are or may be on, with those of each of Material's groups in its place.
fn listed<'a>(t: &Translation<'a>, list: &MkdocsSetting<'a>, list_is_on: bool) -> Vec<Plugin<'a>> {
    let mut plugins = Vec::new();
    for (name, options) in list.named() {
        let name = name.strip_prefix("material/").unwrap_or(name);
        let (switch, is_group) = (options.get("enabled"), name == "group");
        let is_off = *switch.value == false || (is_group && switch.value.is_null());
        let is_on = list_is_on && !is_off;
        if !is_on {
            options.settle();
        }
        if is_off && !t.may_change(&switch) {
            continue;
        } else if is_group {
            plugins.extend(listed(t, &options.get("plugins"), is_on));
        } else {
            plugins.push(Plugin { name, options, is_on });
        }
    }
    plugins
}

fn instead_of(plugin: &str) -> &'static str {
    match plugin {
        "jinja2" => "its Jinja runs as that of `macros` does, with `extra` as its variables",
        "include" => "include the file with a snippet: `--8<-- \"FILE\"`",
        "encryptcontent" => "pages with a password are left out: publish them behind a login",
        "i18n" | "static-i18n" => "build each language as a site of its own",
        "privacy" => {
            "the theme loads nothing from other hosts; copy what your pages load into the site"
        }
        _ => "if pages need what it generates, commit that as Markdown or static files",
    }
}

fn last_changed(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    t.set("last_changed.enabled", true, options);
    t.copy_text("last_changed.ignored_commits_file", &options.get("ignored_commits_file"));
    for pattern in options.get("exclude").items() {
        t.push("last_changed.exclude", format!("/{}", pattern.text().unwrap_or("")), &pattern);
    }
}
