//! The plugins, extensions and hooks that keep something from readers. Each is followed, or stops
//! the build.

use std::sync::LazyLock;

use base::diagnostic::Diagnostic;
use base::paths;
use base::yaml;
use regex::Regex;
use serde_json::{Value, json};

use super::translation::{MkdocsSetting, Translation};
use crate::config::UNFOLLOWED_FILTER;

/// What the name of a plugin holds if its job is to keep files or text from readers.
const TELLING_WORDS: [&str; 22] = [
    "exclud",
    "crypt",
    "password",
    "vercel-pw",
    "draft",
    "unpublish",
    "publish-control",
    "pub-meta",
    "pub-blog",
    "private",
    "protect",
    "secret",
    "redact",
    "hidden",
    "ignore",
    "conditional",
    "select-files",
    "file-filter",
    "role-filter",
    "word-filter",
    "tablestrip",
    "same-dir",
];

/// The endings that `exclude-unused-files` looks at unless it is told otherwise.
const UNUSED_ENDINGS: &str = "png jpg jpeg gif pdf ico drawio tif tiff zip rar tar.gz ogg mp3 mp4 \
    ogv mov svg pot potx ppsx ppt pptx xlt xltx xls xlsx doc docx dot dotx vst vstx vsd vsdx";

/// Translates what a plugin withholds. Returns whether that is all that the plugin does.
pub fn plugin(t: &mut Translation<'_>, name: &str, options: &MkdocsSetting<'_>) -> bool {
    let spelling = name.to_lowercase().replace('_', "-");
    match spelling.trim_start_matches("mkdocs-") {
        "exclude" | "excluder" => {
            push_all(t, "withhold.globs", &options.get("glob"));
            push_all(t, "withhold.regexes", &options.get("regex"));
            return true;
        }
        "file-filter" if only_excludes_paths(options) => {
            push_all(t, "withhold.globs", &options.get("exclude_glob"));
            push_all(t, "withhold.regexes", &options.get("exclude_regex"));
            return true;
        }
        "exclude-unused-files" => {
            unused_files(t, options);
            return true;
        }
        "exclude-search" => {
            unsearchable_pages(t, options);
            return true;
        }
        "encryptcontent" => passwords(t, name, options),
        "tags" => shadow_tags(t, options),
        "i18n" | "static-i18n" => unbuilt_languages(t, options),
        "minify" => {
            let switches =
                [options.get("minify_html"), options.get("htmlmin_opts").get("remove_comments")];
            if switches.iter().all(|switch| t.may_be_on(switch)) {
                t.set("withhold.html_comments", true, options);
            }
        }
        "blog" => drafts(t, options),
        "meta" => {
            let file = options.get("meta_file");
            t.set("withhold.meta_file", file.text().unwrap_or(".meta.yml"), &file);
        }
        other if TELLING_WORDS.iter().any(|word| other.contains(word)) => {
            let problem = format!("the plugin `{name}` may keep something from readers");
            stop_unless_checked(t, name, options, &problem);
        }
        _ => {}
    }
    false
}

/// Translates what a Markdown extension withholds.
pub fn extension(t: &mut Translation<'_>, name: &str, options: &MkdocsSetting<'_>) {
    match name.split(':').next() {
        Some("pymdownx.striphtml") if !t.is_surely(&options.get("strip_comments"), false) => {
            t.set("withhold.html_comments", true, options);
        }
        Some("pymdownx.critic") if options.get("mode").text() != Some("view") => {
            t.copy_text("withhold.changes", &options.get("mode"));
        }
        _ => {}
    }
}

/// Stops at each hook whose code takes files out of the site.
pub fn hooks(t: &mut Translation<'_>, hooks: &MkdocsSetting<'_>) {
    static REMOVES_FILES: LazyLock<Regex> = LazyLock::new(|| {
        let in_place = r"files\.remove\(|\.inclusion\s*=\s*[\w.]*(EXCLUDED|DRAFT)";
        let anew = r"\bFiles\(|type\(files\)\(";
        Regex::new(&format!(r"(?m)^[^#\n]*({in_place}|{anew})")).expect("a valid pattern")
    });
    for hook in hooks.items() {
        let Some(path) = hook.value.as_str() else { continue };
        if t.from.world.read_unpublished(path).is_ok_and(|code| REMOVES_FILES.is_match(&code.text))
        {
            let problem = format!("the hook `{path}` may take files out of the site");
            stop_unless_checked(t, path, &hook, &problem);
        }
    }
}

fn stop_unless_checked(t: &mut Translation<'_>, name: &str, at: &MkdocsSetting<'_>, problem: &str) {
    const KEY: &str = "extra.clusterdoc.withhold.checked_plugins";
    if !t.get(KEY).items().iter().any(|checked| checked.text() == Some(name)) {
        let help = format!(
            "list what must not be published in `extra.clusterdoc.exclude`, then add `{name}` to `{KEY}`"
        );
        let message = format!("{problem}, and clusterdoc cannot follow it");
        let at = t.from.places.get(&at.key);
        t.diagnostics.push(Diagnostic::new(&UNFOLLOWED_FILTER, at, message).help(help));
    }
}

/// Adds the items of a list as they are, so that one of the wrong kind is reported.
fn push_all(t: &mut Translation<'_>, key: &str, list: &MkdocsSetting<'_>) {
    for item in list.items().iter().filter(|item| !item.value.is_null()) {
        t.push(key, item.value.clone(), item);
    }
}

fn only_excludes_paths(options: &MkdocsSetting<'_>) -> bool {
    const FOLLOWED: [&str; 5] =
        ["enabled", "enabled_on_serve", "filter_nav", "exclude_glob", "exclude_regex"];
    let mut given = options.value.as_object().into_iter().flatten();
    given.all(|(key, value)| {
        FOLLOWED.contains(&key.as_str()) || *value == false || *value == json!([])
    })
}

fn unused_files(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    if t.is_surely(&options.get("dry_run"), true) {
        return;
    }
    let list = |key: &str, default: &'static str| match options.get(key) {
        unset if unset.value.is_null() => default.split_whitespace().collect(),
        given => given.items().iter().filter_map(MkdocsSetting::text).collect::<Vec<_>>(),
    };
    let given = list("file_types_to_check", "");
    let mut endings: Vec<&str> = UNUSED_ENDINGS.split_whitespace().collect();
    match options.get("file_types_override_mode").text() {
        Some("append") => endings.extend(given),
        Some("remove") => endings.retain(|ending| !given.contains(ending)),
        _ if given.is_empty() => {}
        _ => endings = given,
    }
    let names = list("file_names_to_never_remove", "favicon");
    let folders = list("folders_to_never_remove_from", "assets");
    let patterns = (endings.iter().map(|ending| format!("*{ending}")))
        .chain(names.iter().map(|name| format!("!{name}.*")))
        .chain(folders.iter().map(|folder| format!("!/{}/**", paths::normalise(folder))));
    patterns.for_each(|pattern| t.push("withhold.unused", pattern, options));
}

fn unsearchable_pages(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    for entry in options.get("exclude").items() {
        let Some(text) = entry.text() else { continue };
        let (page, section) = text.split_once('#').unwrap_or((text, ""));
        // The plugin compares addresses, which a page shares with the index page of a folder.
        let stem = page.strip_suffix(".md").unwrap_or(page);
        for ending in [".md", "/index.md", "/README.md"] {
            t.push("withhold.unsearchable", format!("{stem}{ending}"), &entry);
        }
        if !section.is_empty() {
            let help = "to leave out one section alone, give its heading `{ data-search-exclude }`";
            t.note(&entry, format!("search leaves out the whole of `{page}`"), help);
        }
    }
    let outside_nav = options.get("exclude_unreferenced");
    if t.may_be_on(&outside_nav) {
        t.set("withhold.unsearchable_outside_nav", true, &outside_nav);
    }
}

fn passwords(t: &mut Translation<'_>, name: &str, options: &MkdocsSetting<'_>) {
    t.set("withhold.passwords", true, options);
    // The key counts even if it is empty: its variable may be set only where the site is deployed.
    let has_global_level = |inventory: &Value| inventory.get("_global").is_some();
    let is_global = options.value.get("global_password").is_some()
        || has_global_level(options.get("password_inventory").value);
    let is_global_in_file =
        options.get("password_file").value.as_str().map_or(Some(false), |path| {
            let file = t.from.world.read_unpublished(path).ok()?;
            Some(has_global_level(&yaml::read(&file, 0..file.text.len()).ok()?.0))
        });
    let problem = match is_global_in_file {
        _ if is_global => "the whole site has a password",
        Some(true) => "`password_file` gives the whole site a password",
        None => "`password_file` cannot be read, so the whole site may have a password",
        Some(false) => return,
    };
    stop_unless_checked(t, name, options, problem);
}

fn shadow_tags(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    if t.is_surely(&options.get("shadow"), true) {
        return;
    }
    for (key, before, after) in
        [("shadow_tags", "", ""), ("shadow_tags_prefix", "", "*"), ("shadow_tags_suffix", "*", "")]
    {
        for item in options.get(key).items() {
            let Some(text) = item.text() else { continue };
            let literal = text.replace('[', "[[]").replace('*', "[*]").replace('?', "[?]");
            t.push("withhold.tags", format!("{before}{literal}{after}"), &item);
        }
    }
}

/// Leaves out the translations that are not built yet.
fn unbuilt_languages(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    let in_folders = options.get("docs_structure").text() == Some("folder");
    for language in options.get("languages").items() {
        let build = language.get("build");
        let Some(locale) = language.get("locale").text() else { continue };
        if *build.value == false || t.may_change(&build) {
            let glob = if in_folders { format!("{locale}/*") } else { format!("*.{locale}.*") };
            t.push("withhold.globs", glob, &language);
        }
    }
}

fn drafts(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    if t.is_surely(&options.get("draft"), true) {
        return;
    }
    let blog = options.get("blog_dir").text().unwrap_or("blog");
    let posts = options.get("post_dir").text().unwrap_or("{blog}/posts").replace("{blog}", blog);
    let is_dated = t.may_be_on(&options.get("draft_if_future_date"));
    let key = if is_dated { "withhold.dated_drafts" } else { "withhold.drafts" };
    t.push(key, paths::normalise(&posts), options);
}
