//! Attribute lists: `{ #id .class key="value" }`.

use super::escapes::unescape;
use super::limits::MAX_ATTRIBUTES;
use super::lines::SPACES;
use super::tree::Attributes;

/// The longest list that is looked for, which keeps the search for its end short.
const MAX_BYTES: usize = 1024;

/// Words that mean something in HTML without a value.
const FLAGS: &[&str] = &["download", "hidden", "open"];

pub struct AttributeList {
    pub attributes: Attributes,
    /// The bytes that the list takes, with its braces.
    pub len: usize,
    /// Whether this cannot be ordinary text in braces, as `{name}` can.
    pub is_certain: bool,
}

/// Reads the list that `text` starts with.
pub fn list_at(text: &str) -> Option<AttributeList> {
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    let inside = text.strip_prefix('{').filter(|inside| !inside.starts_with(['{', '%']))?;
    let (typed, rest, is_certain) = words(inside.strip_prefix(':').unwrap_or(inside));
    let len = text.len() - rest.strip_prefix('}')?.len();
    // Formatters escape values as they do text: `target=\_blank`.
    let mut attributes = Attributes::default();
    typed.iter().for_each(|(name, value)| attributes.set(name, &unescape(value)));
    let is_certain = is_certain || inside.starts_with(':');
    (!attributes.is_empty()).then_some(AttributeList { attributes, len, is_certain })
}

/// Reads the list that `text` ends with, after a space, and gives the text before it.
pub fn list_at_end(text: &str) -> Option<(&str, AttributeList)> {
    if !text.ends_with('}') {
        return None;
    }
    let from = text.ceil_char_boundary(text.len().saturating_sub(MAX_BYTES));
    let starts = text[from..].match_indices('{').map(|(at, _)| from + at);
    starts.filter(|&at| text[..at].ends_with(SPACES)).take(MAX_ATTRIBUTES).find_map(|at| {
        let list = list_at(&text[at..]).filter(|list| at + list.len == text.len())?;
        Some((text[..at].trim_end_matches(SPACES), list))
    })
}

/// Reads attributes up to a `}` or the end of the line. Also gives the rest of the text, and
/// whether any word was surely an attribute.
pub fn words(mut text: &str) -> (Attributes, &str, bool) {
    let (mut attributes, mut is_certain) = (Attributes::default(), false);
    let word_len = |text: &str| text.find([' ', '\t', '\u{a0}', '\n', '=', '}']);
    for _ in 0..MAX_ATTRIBUTES {
        text = text.trim_start_matches(SPACES);
        let (word, rest) = text.split_at(word_len(text).unwrap_or(text.len()));
        if word.is_empty() {
            break;
        }
        text = rest;
        if let Some(rest) = rest.strip_prefix('=') {
            let quoted = |quote| rest.strip_prefix(quote)?.split_once(quote);
            let bare = rest.split_at(rest.find([' ', '\n', '}']).unwrap_or(rest.len()));
            let (value, rest) = quoted('"').or_else(|| quoted('\'')).unwrap_or(bare);
            attributes.set(&name(word), value);
            text = rest;
        } else if let Some(class) = word.strip_prefix('.').filter(|name| is_name(name)) {
            attributes.set("class", class);
        } else if let Some(id) = word.strip_prefix('#') {
            attributes.set("id", id);
        } else {
            attributes.set(&name(word), "");
            is_certain |= FLAGS.contains(&word) || word.starts_with("data-");
            continue;
        }
        is_certain = true;
    }
    (attributes, text, is_certain)
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphanumeric() || "_-".contains(first))
}

/// `word`, made safe to print as an attribute's name.
pub fn name(word: &str) -> String {
    word.replace(|c: char| !c.is_alphanumeric() && !":-.".contains(c), "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_as_python_markdown_reads_them() {
        for (text, expected, is_certain) in [
            ("{#a .b .c}", "id=a class=b c", true),
            ("{: title=\"a } b\" width=50% }", "title=a } b width=50%", true),
            ("{ download }", "download=", true),
            ("{ data-search-exclude }", "data-search-exclude=", true),
            ("{target=\\_blank}", "target=_blank", true),
            ("{name}", "name=", false),
            ("{a\"b=1}", "a_b=1", true),
        ] {
            let list = list_at(text).unwrap();
            let pairs: Vec<_> = list.attributes.iter().map(|(k, v)| format!("{k}={v}")).collect();
            assert_eq!(pairs.join(" "), expected);
            assert_eq!((list.len, list.is_certain), (text.len(), is_certain), "{text}");
        }
    }

    #[test]
    fn shell_and_template_braces_are_not_lists() {
        for text in ["Using ${SCRATCH}", "a {{ b }}", "a {}", "a {#b} c"] {
            assert!(list_at_end(text).is_none(), "{text}");
        }
    }
}
