//! The hooks, plugins and Markdown extensions of an MkDocs site.

use serde_json::Value;

use super::translation::{Setting, Translation};
use crate::files;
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

/// Returns whether any plugin or hook is left out.
pub fn translate(t: &mut Translation<'_>) -> bool {
    let hooks = t.get("hooks");
    let mut lacks_python = !hooks.items().is_empty();
    if lacks_python {
        let help = "commit the pages that they generate, or list their data under `data` and \
                    print it with a component";
        t.note(&hooks, "Python hooks are not run", help);
    }
    let mut has_references = false;
    let mut has_tags = false;
    for (name, options) in t.get("plugins").named() {
        let name = name.strip_prefix("material/").unwrap_or(name);
        if *options.get("enabled").value == false {
            continue;
        }
        match name {
            "autorefs" => has_references = true,
            "section-index" => t.set("section_page", "first", &options),
            "redirects" => t.copy("redirects", &options.get("redirect_maps")),
            "tags" => {
                has_tags = true;
                t.copy_text("tags.page", &options.get("tags_file"));
            }
            "git-revision-date" | "git-revision-date-localized" => last_changed(t, &options),
            "exclude" if options.get("regex").value.is_null() => {
                for glob in options.get("glob").items() {
                    // There `*` also matches `/`, so a pattern that starts with it holds at any depth.
                    let pattern = glob.text().unwrap_or("");
                    let top = if pattern.starts_with('*') { "**/" } else { "/" };
                    t.push("exclude", format!("{top}{pattern}"), &glob);
                }
            }
            _ if NEEDLESS.contains(&name) => {}
            _ => {
                lacks_python = true;
                has_references |= name == "mkdocstrings";
                t.note(&options, format!("the plugin `{name}` is not run"), instead_of(name));
            }
        }
    }
    t.set("tags.enabled", has_tags, &t.get("plugins"));
    extensions(t, has_references);
    lacks_python
}

fn instead_of(plugin: &str) -> &'static str {
    match plugin {
        "macros" | "markdownextradata" | "jinja2" => {
            "Jinja in pages stays text: print `extra` with `{{ site.extra.NAME }}`, list data files \
             under `data`, and turn loops into components"
        }
        "table-reader" => "list the file under `data`, and print it with a component",
        "include-markdown" | "include" => "include the file with a snippet: `--8<-- \"FILE\"`",
        "awesome-pages" | "awesome-nav" | "literate-nav" => {
            "write `nav`, in which a folder stands for its pages, or give pages a `weight`"
        }
        "blog" | "rss" => "posts are published as ordinary pages: link to them from an index page",
        "i18n" | "static-i18n" => "build each language as a site of its own",
        "glightbox" | "mermaid2" => "add its script to `extra_javascript`",
        "meta" => "put the keys of each `.meta.yml` in the front matter of its pages",
        "privacy" => {
            "the theme loads nothing from other hosts; copy what your pages load into the site"
        }
        _ => "if pages need what it generates, commit that as Markdown or static files",
    }
}

fn last_changed(t: &mut Translation<'_>, options: &Setting<'_>) {
    t.set("last_changed.enabled", true, options);
    t.copy_text("last_changed.ignored_commits_file", &options.get("ignored_commits_file"));
    for pattern in options.get("exclude").items() {
        t.push("last_changed.exclude", format!("/{}", pattern.text().unwrap_or("")), &pattern);
    }
}

fn extensions(t: &mut Translation<'_>, has_references: bool) {
    let setting = t.get("markdown_extensions");
    let named = setting.named();
    let list: Vec<(String, Value)> =
        named.iter().map(|(name, options)| ((*name).to_owned(), options.value.clone())).collect();
    let (mut options, unsupported) = Options::from_mkdocs(&list);
    options.references = has_references;
    let docs = t.get("docs_dir").text().unwrap_or("docs");
    for path in &mut options.snippets.paths {
        let folder = files::normalise(&path.replace("$docs_dir", docs).replace("$config_dir", "."));
        *path = if folder.is_empty() { ".".to_owned() } else { folder };
    }
    t.set("markdown", serde_json::to_value(options).unwrap_or_default(), &setting);
    for one in unsupported {
        t.note(named.get(one.index).map_or(&setting, |(_, at)| at), one.message, one.help);
    }
}
