//! The one script that the preview adds to a page.

use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex::bytes::Regex;
use serde_json::{Value, json};

/// What a page asks for news, below the top of the site.
pub const EVENTS: &str = ".clusterdoc-events";

/// They go into the page as one, so that it needs nothing more of a server that may have stopped.
/// There they are a classic script, since Firefox ignores an import map that follows a module.
const MODULES: [&str; 6] = [
    include_str!("browser/storage.js"),
    include_str!("browser/pairing.js"),
    include_str!("browser/place.js"),
    include_str!("browser/panel.js"),
    include_str!("browser/connection.js"),
    include_str!("browser/main.js"),
];

static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let lines = lines.filter(|line| !line.starts_with("import "));
    lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect()
});

/// What may come before the script: comments, the doctype, and whole start tags of `html` and
/// `head`. Whatever follows those may be left open, and would swallow it.
static PROLOGUE: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"<!--(?:-?>|.*?--!?>)|<\?[^>]*>";
    let tag = r#"<(?:html|head)(?:\s(?:[^<>"']|"[^"<>]*"|'[^'<>]*')*)?>"#;
    let pattern = format!(r"(?is-u)\A(?:\xEF\xBB\xBF)?(?:\s*(?:{comment}|<!doctype[^>]*>|{tag}))*");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Adds the script to a page. `root` is the link to the top of the site.
pub fn inject(mut html: Vec<u8>, root: &str, state: &Value) -> Vec<u8> {
    if let Some((encoding, _)) = Encoding::for_bom(&html).filter(|it| it.0 != encoding_rs::UTF_8) {
        html = encoding.decode(&html).0.into_owned().into_bytes();
    }
    let arguments = json!([format!("{root}{EVENTS}"), state, include_str!("browser/panel.css")]);
    // With no `<` in it, a finding cannot end the script.
    let (code, arguments) = (&*SCRIPT, arguments.to_string().replace('<', "\\u003c"));
    let script = format!(
        "<script data-clusterdoc-reload>'use strict';{{{code}preview(...{arguments});}}</script>"
    );
    let at = PROLOGUE.find(&html).map_or(0, |prologue| prologue.end());
    [&html[..at], script.as_bytes(), &html[at..]].concat()
}
