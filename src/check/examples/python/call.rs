//! The keyword arguments of one call in Python source, as far as they are literals.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// A comment, a string with its prefix, a name or number, or any other character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let string =
        r#"\w{0,2}(?:"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"#;
    Regex::new(&format!(r"#.*|{string}|\w+|\S")).expect("the pattern is valid")
});

/// A call with more tokens is not read, which bounds the cost of one that is never closed.
const MOST_TOKENS: usize = 2000;

pub(super) struct Keyword<'a> {
    pub(super) name: &'a str,
    pub(super) name_at: Range<usize>,
    pub(super) value: Literal,
}

/// Each range is that of a whole number, or of a string without its quotation marks.
pub(super) enum Literal {
    One(Range<usize>),
    List(Vec<Range<usize>>),
    /// Anything that has to be evaluated.
    Unknown,
}

/// The arguments that start at the offset `start`, after an opening parenthesis. `None` if the call
/// is not closed, or has an argument that is no `name=value`, such as `**options`.
pub(super) fn keywords(text: &str, start: usize) -> Option<Vec<Keyword<'_>>> {
    let tokens = TOKEN.find_iter(&text[start..]).take(MOST_TOKENS);
    let (mut keywords, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
    for token in tokens.filter(|token| !token.as_str().starts_with('#')) {
        match token.as_str() {
            end @ ("," | ")") if depth == 0 => {
                if !argument.is_empty() {
                    keywords.push(keyword(text, &std::mem::take(&mut argument))?);
                }
                if end == ")" {
                    return Some(keywords);
                }
                continue;
            }
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        argument.push(start + token.start()..start + token.end());
    }
    None
}

fn keyword<'a>(text: &'a str, tokens: &[Range<usize>]) -> Option<Keyword<'a>> {
    let of = |token: &Range<usize>| &text[token.clone()];
    let [name, equals, value @ ..] = tokens else { return None };
    let value = match value {
        [one] => scalar(text, one).map(Literal::One),
        [open, items @ .., close] if of(open) == "[" && of(close) == "]" => {
            let items = items.iter().filter(|item| of(item) != ",");
            items.map(|item| scalar(text, item)).collect::<Option<_>>().map(Literal::List)
        }
        _ => None,
    };
    let value = value.unwrap_or(Literal::Unknown);
    (of(equals) == "=").then(|| Keyword { name: of(name), name_at: name.clone(), value })
}

/// A whole number, or a string of one line that has no prefix and no escapes.
fn scalar(text: &str, token: &Range<usize>) -> Option<Range<usize>> {
    let typed = &text[token.clone()];
    if typed.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(token.clone());
    }
    let quote = typed.get(..1).filter(|quote| ["\"", "'"].contains(quote))?;
    let inner = typed[1..].strip_suffix(quote)?;
    (!inner.is_empty() && !inner.contains(['\\', '\n']) && !inner.contains(quote))
        .then(|| token.start + 1..token.end - 1)
}
