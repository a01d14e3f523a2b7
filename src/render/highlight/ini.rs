//! A lexer for TOML, and for the looser files of sections and settings that it resembles.

use super::lines::{Class, Lines};
use super::scan;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Toml,
    /// A value is the rest of its line, and `;` starts a comment too.
    Ini,
}

pub fn highlight(code: &str, format: Format, lines: &mut Lines) {
    let (mut at, mut depth, mut in_value) = (0, 0_usize, false);
    while at < code.len() {
        let text = &code[at..];
        let after_space = at == 0 || code[..at].ends_with(char::is_whitespace);
        let (class, length) = match (text.as_bytes()[0], format) {
            _ if text.starts_with(char::is_whitespace) => {
                let length = scan::run(text, char::is_whitespace);
                in_value &= depth > 0 || !text[..length].contains('\n');
                (Class::Plain, length)
            }
            (b'#', Format::Toml) => (Class::Comment, scan::line(text)),
            (b'#' | b';', Format::Ini) if after_space => (Class::Comment, scan::line(text)),
            (b'[', _) if !in_value => (Class::Keyword, section(text)),
            (_, Format::Ini) if in_value => {
                (Class::String, scan::run(text, |c| !c.is_whitespace()))
            }
            (b'=', _) | (b':', Format::Ini) => {
                in_value = true;
                (Class::Plain, 1)
            }
            (b'[' | b'{', Format::Toml) => {
                depth += 1;
                (Class::Plain, 1)
            }
            (b']' | b'}', Format::Toml) => {
                depth = depth.saturating_sub(1);
                (Class::Plain, 1)
            }
            _ => word(text, in_value),
        };
        lines.push(class, &text[..length]);
        at += length;
    }
}

fn section(text: &str) -> usize {
    let name = scan::run(text, |c| c != ']' && c != '\n');
    name + scan::run(&text[name..], |c| c == ']')
}

fn word(text: &str, in_value: bool) -> (Class, usize) {
    let quote = scan::quote(text, true);
    let length = match quote {
        Some(quote) => scan::string(text, quote, quote.starts_with('"'), quote.len() == 3),
        None => {
            scan::run(text, |c| scan::is_word(c) || "-+.".contains(c) || (in_value && c == ':'))
        }
    };
    let class = match &text[..length] {
        "" => return (Class::Plain, scan::character(text)),
        _ if !in_value || text[length..].trim_start_matches(' ').starts_with('=') => Class::Tag,
        _ if quote.is_some() => Class::String,
        "true" | "false" => Class::Constant,
        word if word.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)) => Class::Number,
        _ => Class::Plain,
    };
    (class, length)
}
