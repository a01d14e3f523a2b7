//! Reads the list of links in a folder's `SUMMARY.md`.
//!
//! The page parser is of no use here, because how far an item must be indented is a setting.

use std::iter::Peekable;
use std::sync::{Arc, LazyLock};

use base::diagnostic::Diagnostic;
use base::source::{Source, Span};
use base::text::offset_in;
use base::toml_file::INVALID_VALUE;
use pulldown_cmark::{Event, Parser};
use regex::Regex;

use super::{Entry, EntryTarget};
use crate::markdown;

const MARK: &str = "<!--nav-->";
const MAX_DEPTH: usize = 64;

/// An item of a list, without its bullet or number.
struct Item {
    depth: usize,
    text: String,
    at: Span,
}

/// The first list after the last `<!--nav-->`, or else the last list. `None` if there is none.
pub fn read(
    file: &Arc<Source>,
    tab_length: usize,
    faults: &mut Vec<Diagnostic>,
) -> Option<Vec<Entry>> {
    let text = file.text.as_str();
    let mark = text.lines().rfind(|line| line.trim() == MARK);
    let mut lists = match mark {
        Some(line) => lists(file, offset_in(text, line) + line.len(), tab_length),
        None if text.starts_with("---") => {
            lists(file, markdown::front_matter_for_plugins(file).end.min(text.len()), tab_length)
        }
        None => lists(file, 0, tab_length),
    };
    let items = if mark.is_some() { lists.into_iter().next() } else { lists.pop() }?;
    Some(entries(&mut items.into_iter().peekable(), 0, text, faults))
}

/// The lists from the offset `start` on.
fn lists(file: &Arc<Source>, start: usize, tab_length: usize) -> Vec<Vec<Item>> {
    static ITEM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([ \t]*)(?:[*+-]|[0-9]+\.)[ \t]+(\S.*)").expect("a valid pattern")
    });
    static RULE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^ *([*_-] *){3,}$").expect("a valid pattern"));
    let mut lists: Vec<Vec<Item>> = Vec::new();
    let (mut in_list, mut in_comment, mut after_item) = (false, false, false);
    for line in file.text[start..].lines().map(str::trim_end) {
        let follows_item = std::mem::take(&mut after_item);
        if in_comment || line.trim_start().starts_with("<!--") {
            in_comment = !line.contains("-->");
        } else if line.starts_with('#') || RULE.is_match(line) {
            in_list = false;
        } else if let Some([indent, text]) = ITEM.captures(line).map(|found| found.extract().1) {
            let tabs = indent.matches('\t').count();
            let depth = tabs + (indent.len() - tabs) / tab_length;
            if !in_list && depth == 0 {
                lists.push(Vec::new());
                in_list = true;
            }
            // Outside a list, an indented item is code.
            if let Some(list) = lists.last_mut().filter(|_| in_list) {
                let deepest = list.last().map_or(0, |above| above.depth + 1).min(MAX_DEPTH);
                let start = offset_in(&file.text, text);
                let at = file.span(start..start + text.len());
                list.push(Item { depth: depth.min(deepest), text: text.to_owned(), at });
                after_item = true;
            }
        } else if !line.is_empty() {
            match lists.last_mut().and_then(|list| list.last_mut()).filter(|_| follows_item) {
                Some(item) => item.text.extend([" ", line.trim_start()]),
                None => in_list = false,
            }
            after_item = follows_item;
        }
    }
    lists
}

/// Takes the items of one depth, each with those below it. `page` may define their links.
fn entries(
    items: &mut Peekable<impl Iterator<Item = Item>>,
    depth: usize,
    page: &str,
    faults: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let mut list = Vec::new();
    while let Some(Item { text, at, .. }) = items.next_if(|item| item.depth == depth) {
        let mut below = entries(items, depth + 1, page, faults);
        let text = text.split("<!--").next().unwrap_or(&text).trim_end();
        let (title, target) = match link(text, page) {
            Some((title, path)) if below.is_empty() => (Some(title), EntryTarget::Path(path)),
            Some((title, path)) => {
                let own = Entry { title: None, target: EntryTarget::Path(path), at: at.clone() };
                below.insert(0, own);
                (Some(title), EntryTarget::Section(below))
            }
            None if !below.is_empty() => (Some(plain(text)), EntryTarget::Section(below)),
            None if text.contains('*') && !text.contains("](") => {
                let (glob, options) = (text.replace('\\', ""), Box::default());
                (None, EntryTarget::Pattern { glob, options, may_match_nothing: false })
            }
            None => {
                let message = "this item is neither a link, a wildcard nor the title of a list";
                let help = "write `[Title](page.md)` alone, or indent the items below it further";
                faults.push(Diagnostic::new(&INVALID_VALUE, at, message).help(help));
                continue;
            }
        };
        list.push(Entry { title, target, at });
    }
    list
}

/// The title and the target of a text that is one link. As in Python-Markdown, a target may hold spaces.
fn link(text: &str, page: &str) -> Option<(String, String)> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| {
        let title = r"((?:\\.|[^\[\]\\]|\[[^\]]*\])*)";
        let target = r#"\(\s*<?(.*?)>?(?:\s+["'].*["'])?\s*\)(?:\{[^}]*\})?"#;
        Regex::new(&format!(r"^\[{title}\](?:{target}| ?\[([^\]]*)\])?$")).expect("a valid pattern")
    });
    let found = LINK.captures(text)?;
    let defined = || {
        let label = found.get(3).map(|it| it.as_str()).filter(|it| !it.is_empty());
        let label = label.unwrap_or(&found[1]);
        page.lines().find_map(|line| {
            let (name, rest) = line.trim_start().strip_prefix('[')?.split_once("]:")?;
            let target = rest.split_whitespace().next()?.trim_matches(['<', '>']);
            name.eq_ignore_ascii_case(label).then_some(target)
        })
    };
    let target = found.get(2).map(|it| it.as_str()).or_else(defined)?;
    (!target.contains("](")).then(|| (plain(&found[1]), target.replace('\\', "")))
}

/// What a reader sees of some Markdown within a line.
fn plain(markdown: &str) -> String {
    // In a heading, text such as `1. Start` opens no list.
    let heading = format!("# {markdown} #");
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    };
    Parser::new(&heading).filter_map(text).collect::<String>().trim().to_owned()
}
