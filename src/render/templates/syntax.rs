//! The words and signs of Tera's expressions. Tera keeps its own lexer private.

use std::sync::LazyLock;

use regex::{Match, Regex};

/// Put before a filter's name, this names the guard through which a page calls it.
pub const GUARDED: &str = "in_page_";

const STRING: &str = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`"#;

/// A comment, a raw passage, or a tag with its code as the first group.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = r"\{#.*?#\}|\{%-?\s*raw\s*-?%\}.*?\{%-?\s*endraw\s*-?%\}";
    let tag = [r"\{[{%]-?((?:", STRING, r"|.)*?)-?[%}]\}"].concat();
    Regex::new(&format!("(?s){skipped}|{tag}")).expect("it is valid")
});

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let others = r"[0-9][0-9a-z_.]*|[0-9A-Za-z_]+|</|/>|\?[.\[]|\.\.\.|[<>=!]=|\*\*|//|\S";
    Regex::new(&format!("(?s){STRING}|{others}")).expect("it is valid")
});

/// What stands within each `{{ … }}` and `{% … %}` of a template.
pub fn code(template: &str) -> impl Iterator<Item = Match<'_>> {
    TAG.captures_iter(template).filter_map(|tag| tag.get(1))
}

pub fn tokens(code: &str) -> impl Iterator<Item = Match<'_>> {
    TOKEN.find_iter(code)
}

/// What stands between the quotes of a token that is a string.
pub fn string(token: &str) -> Option<&str> {
    token.strip_prefix(['"', '\'', '`'])?.strip_suffix(['"', '\'', '`'])
}

/// The strings in the code of a template.
pub fn strings(template: &str) -> impl Iterator<Item = &str> {
    code(template).flat_map(|code| tokens(code.as_str())).filter_map(|token| string(token.as_str()))
}
