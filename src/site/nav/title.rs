//! The titles of entries in an MkDocs site, whose themes print them as HTML.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser};
use regex::{Captures, Regex};

/// What readers saw of a title. A word in angle brackets that is no tag of text, like `<name>`, stays.
pub fn without_html(title: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let names =
            "abbr|b|code|div|em|font|i|img|kbd|mark|path|s|small|span|strong|sub|sup|svg|tt|u|wbr";
        let pattern = format!(r"(?i-u)(&#?\w+;)|(<br\s*/?>)|</?(?:{names})(?:\s(?u:[^<>])*)?/?>");
        Regex::new(&pattern).expect("a valid pattern")
    });
    let shown = |found: &Captures<'_>| match (found.get(1), found.get(2)) {
        (Some(entity), _) => Parser::new(entity.as_str()).filter_map(text_of).collect(),
        (_, Some(_)) => " ".to_owned(),
        _ => String::new(),
    };
    match MARKUP.replace_all(title, shown).trim() {
        "" => title.to_owned(),
        text => text.to_owned(),
    }
}

fn text_of(event: Event<'_>) -> Option<String> {
    if let Event::Text(text) = event { Some(text.into_string()) } else { None }
}
