//! The hooks, plugins and Markdown extensions of an MkDocs site.

use base::paths;
use serde_json::Value;

use super::translation::{MkdocsSetting, Translation};
use super::{includes, withholding};
use crate::markdown::Options;

/// Plugins whose work clusterdoc does anyway, or that leave the pages as they are.
const NEEDLESS: [&str; 12] = [
    "search",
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
    let mut has_references = false;
    let mut has_tags = false;
    let mut include_plugin = None;
    for Plugin { name, options, is_on } in listed(t, &t.get("plugins"), true) {
        let is_followed = withholding::plugin(t, name, &options);
        if is_followed || !is_on {
            continue;
        }
        match name {
            "autorefs" => has_references = true,
            "section-index" => t.set("section_page", "first", &options),
            "redirects" => t.copy("redirects", &options.get("redirect_maps")),
            "include-markdown" => include_plugin = Some(options),
            "tags" => {
                has_tags = true;
                t.copy_text("tags.page", &options.get("tags_file"));
            }
            "git-revision-date" | "git-revision-date-localized" => last_changed(t, &options),
            _ if NEEDLESS.contains(&name) => {}
            _ => {
                t.lacks_python = true;
                has_references |= name == "mkdocstrings";
                t.note(&options, format!("the plugin `{name}` is not run"), instead_of(name));
            }
        }
    }
    t.set("tags.enabled", has_tags, &t.get("plugins"));
    extensions(t, has_references);
    if let Some(options) = include_plugin {
        includes::plugin(t, &options);
    }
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
        "macros" | "markdownextradata" | "jinja2" => {
            "Jinja's values and loops stay text: print `extra` with `{{ site.extra.NAME }}`, list \
             data files under `data`, and turn loops into components"
        }
        "table-reader" => "list the file under `data`, and print it with a component",
        "include" => "include the file with a snippet: `--8<-- \"FILE\"`",
        "awesome-pages" | "awesome-nav" | "literate-nav" => {
            "write `nav`, in which a folder stands for its pages, or give pages a `weight`"
        }
        "blog" | "rss" => {
            "posts other than drafts become ordinary pages: link to them from an index"
        }
        "encryptcontent" => "pages with a password are left out: publish them behind a login",
        "i18n" | "static-i18n" => "build each language as a site of its own",
        "glightbox" | "mermaid2" => "add its script to `extra_javascript`",
        "meta" => "put the keys of each `.meta.yml` in the front matter of its pages",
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

fn extensions(t: &mut Translation<'_>, has_references: bool) {
    let setting = t.get("markdown_extensions");
    let named = setting.named();
    named.iter().for_each(|(name, options)| withholding::extension(t, name, options));
    let list: Vec<(String, Value)> =
        named.iter().map(|(name, options)| ((*name).to_owned(), options.value.clone())).collect();
    let (mut options, unsupported) = Options::from_mkdocs(&list);
    options.references = has_references;
    let docs = t.get("docs_dir").text().unwrap_or("docs");
    for path in options.snippets.paths.iter_mut().chain([&mut options.short_includes.folder]) {
        let folder = paths::normalise(&path.replace("$docs_dir", docs).replace("$config_dir", "."));
        *path = if folder.is_empty() { ".".to_owned() } else { folder };
    }
    t.set("markdown", serde_json::to_value(options).unwrap_or_default(), &setting);
    for (index, one) in unsupported {
        t.note(named.get(index).map_or(&setting, |(_, at)| at), one.message, one.help);
    }
}
