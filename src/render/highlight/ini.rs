//! A lexer for TOML, and for the looser files of sections and settings that it resembles.

use base::text::{first_line, is_word, leading};

use super::lines::{Class, Lines};
use super::scan;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Toml,
    /// A value is the rest of its line, and `;` starts a comment too.
    Ini,
}

pub fn highlight(code: &str, format: Syntax, lines: &mut Lines) {
    let (mut at, mut depth, mut in_value) = (0, 0_usize, false);
    while at < code.len() {
        let text = &code[at..];
        let after_space = at == 0 || code[..at].ends_with(char::is_whitespace);
        let (class, length) = match (text.as_bytes()[0], format) {
            _ if text.starts_with(char::is_whitespace) => {
                let length = leading(text, char::is_whitespace).len();
                in_value &= depth > 0 || !text[..length].contains('\n');
                (Class::PLAIN, length)
            }
            (b'#', Syntax::Toml) => (Class::COMMENT, first_line(text).len()),
            (b'#' | b';', Syntax::Ini) if after_space => (Class::COMMENT, first_line(text).len()),
            (b'[', _) if !in_value => (Class::KEYWORD, section(text)),
            (_, Syntax::Ini) if in_value => {
                (Class::STRING, leading(text, |c| !c.is_whitespace()).len())
            }
            (b'=', _) | (b':', Syntax::Ini) => {
                in_value = true;
                (Class::PLAIN, 1)
            }
            (b'[' | b'{', Syntax::Toml) => {
                depth += 1;
                (Class::PLAIN, 1)
            }
            (b']' | b'}', Syntax::Toml) => {
                depth = depth.saturating_sub(1);
                (Class::PLAIN, 1)
            }
            _ => word(text, in_value),
        };
        lines.push(class, &text[..length]);
        at += length;
    }
}

fn section(text: &str) -> usize {
    let name = leading(text, |c| c != ']' && c != '\n').len();
    name + leading(&text[name..], |c| c == ']').len()
}

fn word(text: &str, in_value: bool) -> (Class, usize) {
    let quote = scan::quote(text, true);
    let length = match quote {
        Some(quote) => scan::string(text, quote, quote.starts_with('"'), quote.len() == 3),
        None => leading(text, |c| is_word(c) || "-+.".contains(c) || (in_value && c == ':')).len(),
    };
    let class = match &text[..length] {
        "" => return (Class::PLAIN, text.ceil_char_boundary(1)),
        _ if !in_value || text[length..].trim_start_matches(' ').starts_with('=') => Class::TAG,
        _ if quote.is_some() => Class::STRING,
        "true" | "false" => Class::CONSTANT,
        word if word.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)) => Class::NUMBER,
        _ => Class::PLAIN,
    };
    (class, length)
}
