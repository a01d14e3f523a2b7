//! The options of the plugin `include-markdown`, most of which keep their names.

use serde_json::Value;

use super::translation::{MkdocsSetting, Translation};

/// These only matter for what is fetched from the web, or have been dealt with.
const NEEDLESS: [&str; 4] = ["cache", "cache_dir", "include_from_url", "enabled"];

const SAME: [&str; 14] = [
    "opening_tag",
    "closing_tag",
    "encoding",
    "preserve_includer_indent",
    "dedent",
    "trailing_newlines",
    "comments",
    "rewrite_relative_urls",
    "heading_offset",
    "order",
    "start",
    "end",
    "exclude",
    "recursive",
];

pub fn plugin(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    t.set("markdown.includes.enabled", true, options);
    for name in options.value.as_object().into_iter().flat_map(|table| table.keys()) {
        let option = options.get(name);
        match (name.as_str(), option.value) {
            ("directives", _) => {
                t.copy("markdown.includes.text_directive", &option.get("include"));
                t.copy("markdown.includes.markdown_directive", &option.get("include-markdown"));
            }
            (name, _) if SAME.contains(&name) => {
                t.copy(&format!("markdown.includes.{name}"), &option);
            }
            (name, value) if NEEDLESS.contains(&name) || *value == Value::Null => {}
            _ => {
                let message = format!("the plugin `include-markdown` has no option `{name}`");
                t.note(&option, message, "remove it, or correct its name");
            }
        }
    }
}
