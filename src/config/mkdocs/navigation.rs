//! The plugins that arrange the navigation, give folders front matter, or redirect.

use serde_json::json;

use super::translation::{MkdocsSetting, Translation};

/// How MkDocs itself follows the folders.
pub fn translate(t: &mut Translation<'_>) {
    let nav = t.get("nav");
    for (key, value) in [("weights", false), ("index_titles", false), ("names_pages", true)] {
        t.set(&format!("navigation.{key}"), value, &nav);
    }
}

/// Translates a plugin, and returns whether it is one of these.
pub fn plugin(t: &mut Translation<'_>, name: &str, options: &MkdocsSetting<'_>) -> bool {
    match name {
        "awesome-nav" => awesome_nav(t, options),
        "awesome-pages" => {
            let keys = ["collapse_single_pages", "order", "sort_type", "order_by", "ignore_case"];
            table(t, "navigation.awesome_pages", options, "filename", &keys);
            // An entry that is not found gets a finding either way.
            options.get("strict");
        }
        "literate-nav" => {
            let keys = ["implicit_index", "tab_length"];
            table(t, "navigation.literate_nav", options, "nav_file", &keys);
            // Its wildcards know nothing of `not_in_nav`.
            t.set("navigation.exclude", json!([]), options);
        }
        "section-index" => {
            let has_indexes = t.settings["section_page"] == "index";
            t.set("section_page", if has_indexes { "first" } else { "untitled" }, options);
        }
        "meta" => meta_file(t, &options.get("meta_file")),
        "meta-manager" => {
            meta_file(t, &options.get("meta_filename"));
            t.set("meta.merge", json!([]), options);
            t.copy("meta.merge", &options.get("merge_entries"));
        }
        "redirects" => {
            t.copy("redirects", &options.get("redirect_maps"));
            t.copy_text("redirects_file", &options.get("map_file"));
            t.set("urls.prefer_redirects", true, options);
        }
        // Only its `weight` carries over, so it still gets the note for a plugin that is not run.
        "mkdocs-nav-weight" => {
            t.set("navigation.weights", true, options);
            return false;
        }
        _ => return false,
    }
    true
}

fn awesome_nav(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    table(t, "navigation.awesome_nav", options, "filename", &[]);
    // These are the levels of its own messages.
    let logs = options.get("logs");
    for message in ["nav_override", "root_title", "root_hide", "no_matches"] {
        logs.get(message);
    }
    if t.settings.as_object_mut().and_then(|settings| settings.shift_remove("nav")).is_some() {
        let help = "move it to the top folder's file, or remove it";
        t.note(&t.get("nav"), "`nav` has no effect, because `awesome-nav` replaces it", help);
    }
}

/// Makes our table at `key`. `file` is the option that names each folder's file, and `same` are
/// those that keep their names.
fn table(
    t: &mut Translation<'_>,
    key: &str,
    options: &MkdocsSetting<'_>,
    file: &str,
    same: &[&str],
) {
    t.set(key, json!({}), options);
    t.copy_text(&format!("{key}.file"), &options.get(file));
    same.iter().for_each(|name| t.copy(&format!("{key}.{name}"), &options.get(name)));
}

fn meta_file(t: &mut Translation<'_>, name: &MkdocsSetting<'_>) {
    t.set("meta.file", name.text().unwrap_or(".meta.yml"), name);
}
