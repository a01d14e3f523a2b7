//! A lexer for languages that are made of words, numbers, strings and comments.

use base::text::{first_line, is_word, leading};

use super::languages::{self, Language};
use super::lines::{Class, Lines};
use super::scan;

pub fn highlight(code: &str, language: Language, lines: &mut Lines) {
    let (mut at, mut line_start) = (0, true);
    while at < code.len() {
        let rest = &code[at..];
        let (class, length) = match (rest.as_bytes()[0], language) {
            (b'@', Language::Python) if line_start => directive(rest, '@'),
            (b'#', Language::C | Language::Cpp) if line_start => directive(rest, '#'),
            _ => token(rest, language, code[..at].ends_with('.')),
        };
        let text = &rest[..length];
        lines.push(class, text);
        line_start = text.trim().is_empty() && (line_start || text.contains('\n'));
        at += length;
    }
}

/// A decorator, or a line for the preprocessor.
fn directive(text: &str, mark: char) -> (Class, usize) {
    let indent = 1 + leading(&text[1..], |c| c == ' ' && mark == '#').len();
    let name = indent + leading(&text[indent..], |c| is_word(c) || c == '.').len();
    let line = first_line(text);
    let length = match &text[indent..name] {
        // What follows these is not code.
        "include" | "pragma" | "error" | "warning" if mark == '#' => {
            let comment = [line.find("//"), line.find("/*")].into_iter().flatten().min();
            line[..comment.unwrap_or(line.len())].trim_end().len()
        }
        _ => name,
    };
    (Class::PREPROCESSOR, length)
}

fn token(text: &str, language: Language, after_dot: bool) -> (Class, usize) {
    let is_python = language == Language::Python;
    let is_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if text.starts_with(char::is_whitespace) {
        (Class::PLAIN, leading(text, char::is_whitespace).len())
    } else if text.starts_with(if is_python { "#" } else { "//" }) {
        (Class::COMMENT, first_line(text).len())
    } else if !is_python && text.starts_with("/*") {
        (Class::COMMENT, text[2..].find("*/").map_or(text.len(), |end| end + 4))
    } else if is_digit(text.strip_prefix('.').unwrap_or(text)) {
        (Class::NUMBER, scan::number(text))
    } else if let Some(length) = string(text, is_python) {
        let is_key =
            language == Language::Json && text[length..].trim_start_matches(' ').starts_with(':');
        (if is_key { Class::TAG } else { Class::STRING }, length)
    } else if text.starts_with(is_word) {
        let (word, rest) = text.split_at(leading(text, is_word).len());
        let known = if after_dot { None } else { languages::class_of(word, language) };
        let called = if rest.starts_with('(') { Class::FUNCTION } else { Class::PLAIN };
        // In `type=int`, a built-in's name is only the name of an argument.
        let named = known == Some(Class::BUILTIN) && rest.starts_with('=');
        (if named { called } else { known.unwrap_or(called) }, word.len())
    } else {
        (Class::PLAIN, text.ceil_char_boundary(1))
    }
}

/// A string, with any prefix such as `u8` or `rb`. Python's `"""…"""` and C's `R"(…)"` span lines.
fn string(text: &str, is_python: bool) -> Option<usize> {
    let letters: &[u8] = if is_python { b"rbfutRBFUT" } else { b"LuU8R" };
    let prefix = text.bytes().take(3).take_while(|byte| letters.contains(byte)).count();
    let rest = &text[prefix..];
    let quote = scan::quote(rest, is_python)?;
    if !is_python && text[..prefix].ends_with('R') {
        let name = leading(&rest[1..], is_word);
        let end = format!("){name}\"");
        return Some(text.find(&end).map_or(text.len(), |at| at + end.len()));
    }
    Some(prefix + scan::string(rest, quote, true, quote.len() == 3))
}
