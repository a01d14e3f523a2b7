//! The options of the plugin `include-markdown`, most of which keep their names.

use super::translation::{MkdocsSetting, Translation};

/// These only matter for what is fetched from the web.
const NEEDLESS: [&str; 3] = ["cache", "cache_dir", "include_from_url"];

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
    options.pass_over(NEEDLESS);
    let directives = options.get("directives");
    t.copy("markdown.includes.text_directive", &directives.get("include"));
    t.copy("markdown.includes.markdown_directive", &directives.get("include-markdown"));
    for name in SAME {
        t.copy(&format!("markdown.includes.{name}"), &options.get(name));
    }
}
