//! The addresses in a file that a browser or its reader would fetch or follow.

use std::sync::LazyLock;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use regex::Regex;

use super::inventory::Inventory;

/// Finds the addresses in a kind of text.
pub type Finder = fn(&str) -> Vec<String>;

/// How to search a static file, if it is of a kind that can refer to others.
pub fn finder_for(path: &str) -> Option<Finder> {
    match path.rsplit('.').next()?.to_lowercase().as_str() {
        "html" | "htm" | "xhtml" | "svg" | "xml" => Some(in_html),
        "css" => Some(in_style),
        "js" | "mjs" | "json" | "webmanifest" => Some(in_program),
        _ => None,
    }
}

/// The addresses in a page besides its links: in raw HTML, in attributes, in text and in code.
pub fn in_page(page: &Inventory<'_>) -> Vec<String> {
    let mut found: Vec<String> = page.html.iter().flat_map(|html| in_html(html.text)).collect();
    for (name, value) in page.attributes.iter().flat_map(|attributes| attributes.iter()) {
        found.extend(in_attribute(name.to_lowercase().as_bytes(), value));
    }
    for prose in &page.prose {
        // A printed value may be part of an address, and markup may be all that ends one.
        found.extend(in_prose(&prose.text.plain()));
        found.extend(prose.text.pieces().iter().flat_map(|piece| in_prose(piece.text)));
    }
    let code = page.code.iter().flat_map(|block| block.code.title.iter().chain([&block.code.text]));
    found.extend(code.flat_map(|text| in_prose(text)));
    found
}

pub fn in_html(html: &str) -> Vec<String> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut found = Vec::new();
    let mut in_text: Finder = in_prose;
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => {
                for (name, value) in &tag.attributes {
                    let value = String::from_utf8_lossy(&value.value);
                    found.extend(in_attribute(name, &value));
                }
                in_text = match tag.name.as_slice() {
                    b"style" => in_style,
                    b"script" => in_program,
                    _ => in_prose,
                };
            }
            Token::String(text) => {
                let text = String::from_utf8_lossy(&text.value);
                found.extend(in_text(&text));
            }
            _ => in_text = in_prose,
        }
    }
    found
}

fn in_attribute(name: &[u8], value: &str) -> Vec<String> {
    match name {
        b"style" => in_style(value),
        b"srcset" => {
            let addresses = value.split(',').filter_map(|one| one.split_whitespace().next());
            addresses.map(str::to_owned).collect()
        }
        b"poster" | b"data" | b"content" | b"action" => vec![value.to_owned()],
        _ if [&b"href"[..], b"src", b"url"].iter().any(|ending| name.ends_with(ending)) => {
            vec![value.to_owned()]
        }
        _ if name.starts_with(b"on") => in_program(value),
        _ => Vec::new(),
    }
}

/// The whole addresses that readers are told to fetch, as with `wget`.
fn in_prose(text: &str) -> Vec<String> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(https?://[^\s"'`<>|;]*[^\s"'`<>|;.,:!?)])"#).expect("a valid pattern")
    });
    captured(&ADDRESS, text)
}

fn in_style(css: &str) -> Vec<String> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s:/\*.*?(?:\*/|$))|"([^"\n]*)"|'([^'\n]*)'|url\(\s*([^"'()\s]+)"#)
            .expect("a valid pattern")
    });
    captured(&ADDRESS, css)
}

/// Every string of a script or template, since any of them may be an address.
pub fn in_program(code: &str) -> Vec<String> {
    static STRING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"["'`]([^"'`\s<>{}=]*\.[^"'`\s<>{}?]+)["'`?]"#).expect("a valid pattern")
    });
    captured(&STRING, code)
}

/// What the one group that took part holds, for each match.
fn captured(regex: &Regex, text: &str) -> Vec<String> {
    let groups = regex.captures_iter(text).filter_map(|all| all.iter().skip(1).flatten().next());
    groups.map(|group| group.as_str().to_owned()).collect()
}
