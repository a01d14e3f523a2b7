//! A lexer for languages that are made of words, numbers, strings and comments.

use super::lines::{Class, Lines};
use super::scan;

pub struct ProgramSyntax {
    pub line_comment: &'static str,
    /// Comments between `/*` and `*/`.
    pub block_comments: bool,
    pub strings: Strings,
    /// Starts a preprocessor line or a decorator, as the first character of a line.
    pub directive: Option<char>,
    /// A string before a colon is a key.
    pub keys: bool,
    /// The class of a reserved or built-in word.
    pub word: fn(&str) -> Option<Class>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strings {
    /// They end with their line, and may have a prefix such as `u8`. `R"(…)"` is raw.
    C,
    /// Three quotes span lines. They may have a prefix such as `rb`.
    Python,
}

pub fn highlight(code: &str, syntax: &ProgramSyntax, lines: &mut Lines) {
    let (mut at, mut line_start) = (0, true);
    while at < code.len() {
        let rest = &code[at..];
        let (class, length) = match syntax.directive {
            Some(mark) if line_start && rest.starts_with(mark) => directive(rest, mark),
            _ => token(rest, syntax, code[..at].ends_with('.')),
        };
        let text = &rest[..length];
        lines.push(class, text);
        line_start = text.trim().is_empty() && (line_start || text.contains('\n'));
        at += length;
    }
}

fn directive(text: &str, mark: char) -> (Class, usize) {
    let indent = 1 + scan::run(&text[1..], |c| c == ' ' && mark == '#');
    let name = indent + scan::run(&text[indent..], |c| scan::is_word(c) || c == '.');
    let line = &text[..scan::line(text)];
    let length = match &text[indent..name] {
        // What follows these is not code.
        "include" | "pragma" | "error" | "warning" if mark == '#' => {
            let comment = [line.find("//"), line.find("/*")].into_iter().flatten().min();
            line[..comment.unwrap_or(line.len())].trim_end().len()
        }
        _ => name,
    };
    (Class::Preprocessor, length)
}

fn token(text: &str, syntax: &ProgramSyntax, after_dot: bool) -> (Class, usize) {
    let is_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if text.starts_with(char::is_whitespace) {
        (Class::Plain, scan::run(text, char::is_whitespace))
    } else if text.starts_with(syntax.line_comment) {
        (Class::Comment, scan::line(text))
    } else if syntax.block_comments && text.starts_with("/*") {
        (Class::Comment, text[2..].find("*/").map_or(text.len(), |end| end + 4))
    } else if is_digit(text.strip_prefix('.').unwrap_or(text)) {
        (Class::Number, scan::number(text))
    } else if let Some(length) = string(text, syntax.strings) {
        let is_key = syntax.keys && text[length..].trim_start_matches(' ').starts_with(':');
        (if is_key { Class::Tag } else { Class::String }, length)
    } else if text.starts_with(scan::is_word) {
        let (word, rest) = text.split_at(scan::run(text, scan::is_word));
        let known = if after_dot { None } else { (syntax.word)(word) };
        let called = if rest.starts_with('(') { Class::Function } else { Class::Plain };
        // In `type=int`, a built-in's name is only the name of an argument.
        let named = known == Some(Class::Builtin) && rest.starts_with('=');
        (if named { called } else { known.unwrap_or(called) }, word.len())
    } else {
        (Class::Plain, scan::character(text))
    }
}

fn string(text: &str, strings: Strings) -> Option<usize> {
    let letters: &[u8] = if strings == Strings::C { b"LuU8R" } else { b"rbfutRBFUT" };
    let prefix = text.bytes().take(3).take_while(|byte| letters.contains(byte)).count();
    let rest = &text[prefix..];
    let quote = scan::quote(rest, strings == Strings::Python)?;
    if strings == Strings::C && text[..prefix].ends_with('R') {
        let name = &rest[1..][..scan::run(&rest[1..], scan::is_word)];
        let end = format!("){name}\"");
        return Some(text.find(&end).map_or(text.len(), |at| at + end.len()));
    }
    Some(prefix + scan::string(rest, quote, true, quote.len() == 3))
}
