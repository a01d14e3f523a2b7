//! The titles of entries in an MkDocs site.

use std::sync::LazyLock;

use base::url;
use pulldown_cmark::{Event, Parser};
use regex::{Captures, Regex};

use crate::markdown::BlockKind;
use crate::site::page::{Page, title_from_name};

/// What MkDocs calls a page. A heading counts only if nothing at all comes before it.
pub fn of_page(page: &Page) -> String {
    let (document, path) = (&page.document, page.path.as_str());
    let is_heading_first =
        document.blocks.first().is_some_and(|block| matches!(block.kind, BlockKind::Heading(1)));
    if page.has_title && (is_heading_first || document.front_matter.contains_key("title")) {
        page.title.clone()
    } else if !url::is_index(path) {
        title_from_name(url::page_stem(path).unwrap_or(path))
    } else {
        if path.contains('/') { "Index" } else { "Home" }.to_owned()
    }
}

/// What readers saw of a title, which MkDocs prints as HTML. A word in angle brackets that is no
/// tag of text, like `<name>`, stays.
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
