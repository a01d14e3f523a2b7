//! A lexer for YAML, which also takes fragments and templates that are not valid.

use base::text::{first_line, leading};

use super::lines::{Class, Lines};
use super::scan;

pub fn highlight(code: &str, lines: &mut Lines) {
    let mut lexer = YamlLexer { depth: 0, parent: 0 };
    let (mut at, mut line_start) = (0, 0);
    while at < code.len() {
        let rest = &code[at..];
        let after_space = at == 0 || code[..at].ends_with(char::is_whitespace);
        let (class, length) = lexer.token(rest, at - line_start, after_space);
        lines.push(class, &rest[..length]);
        line_start = rest[..length].rfind('\n').map_or(line_start, |feed| at + feed + 1);
        at += length;
        if class == Class::OPERATOR {
            let (header, body) = code[at..].split_at(first_line(&code[at..]).len());
            let (space, comment) = header.split_at(leading(header, char::is_whitespace).len());
            let body = &body[..block_scalar(body, lexer.parent)];
            lines.push(Class::PLAIN, space);
            lines.push(Class::COMMENT, comment);
            lines.push(Class::STRING, body);
            at += header.len() + body.len();
        }
    }
}

struct YamlLexer {
    /// How many brackets and braces are open.
    depth: usize,
    /// The column of the latest key or dash, which a block scalar is indented beyond.
    parent: usize,
}

impl YamlLexer {
    /// The header of a block scalar is the only operator.
    fn token(&mut self, text: &str, column: usize, after_space: bool) -> (Class, usize) {
        match text.as_bytes()[0] {
            _ if text.starts_with(char::is_whitespace) => {
                (Class::PLAIN, leading(text, char::is_whitespace).len())
            }
            b'#' if after_space => (Class::COMMENT, first_line(text).len()),
            b'-' | b'?' if is_break(&text[1..]) => {
                (self.parent, self.depth) = (column, 0);
                (Class::PLAIN, 1)
            }
            b':' if is_break(&text[1..]) || !after_space => (Class::PLAIN, 1),
            b'[' | b'{' => {
                self.depth += 1;
                (Class::PLAIN, 1)
            }
            b']' | b'}' | b',' => {
                self.depth = self.depth.saturating_sub(usize::from(!text.starts_with(',')));
                (Class::PLAIN, 1)
            }
            b'&' | b'*' | b'!' => {
                (Class::VARIABLE, leading(text, |c| !c.is_whitespace() && !",]}".contains(c)).len())
            }
            b'|' | b'>' if self.depth == 0 && is_block_header(text) => {
                (Class::OPERATOR, 1 + leading(&text[1..], is_block_indicator).len())
            }
            _ => self.scalar(text, column),
        }
    }

    fn scalar(&mut self, text: &str, column: usize) -> (Class, usize) {
        let quote = scan::quote(text, false);
        let length = match quote {
            Some(quote) => scan::string(text, quote, quote == "\"", true),
            None => self.plain_scalar(text),
        };
        let after = text[length..].trim_start_matches(' ').strip_prefix(':');
        if after.is_some_and(|after| is_break(after) || self.depth > 0) {
            self.parent = column;
            return (Class::TAG, length);
        }
        let class = match &text[..length] {
            "---" | "..." => Class::PLAIN,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" | "yes" | "no" | "null"
            | "~" => Class::CONSTANT,
            value if is_number(value) => Class::NUMBER,
            _ => Class::STRING,
        };
        (class, length)
    }

    fn plain_scalar(&self, text: &str) -> usize {
        let ends = |&(at, c): &(usize, char)| match c {
            '\n' => true,
            ':' => is_break(&text[at + 1..]),
            '#' => text[..at].ends_with([' ', '\t']),
            ',' | '[' | ']' | '{' | '}' => self.depth > 0,
            _ => false,
        };
        let end = text.char_indices().skip(1).find(ends).map_or(text.len(), |(at, _)| at);
        text[..end].trim_end().len()
    }
}

fn is_break(text: &str) -> bool {
    text.is_empty() || text.starts_with(char::is_whitespace)
}

fn is_block_indicator(c: char) -> bool {
    matches!(c, '+' | '-' | '1'..='9')
}

fn is_block_header(text: &str) -> bool {
    let rest = text[1..].trim_start_matches(is_block_indicator).trim_start_matches([' ', '\t']);
    rest.is_empty() || rest.starts_with(['\n', '#'])
}

/// The length of the lines that are blank or indented beyond `parent`. `text` starts with a line
/// feed, and what is left does too.
fn block_scalar(text: &str, parent: usize) -> usize {
    let inside = |line: &&str| line.trim().is_empty() || leading(line, |c| c == ' ').len() > parent;
    text.split('\n').skip(1).take_while(inside).map(|line| line.len() + 1).sum()
}

fn is_number(value: &str) -> bool {
    let digits = value.trim_start_matches(['-', '+', '.']);
    let hex = digits.strip_prefix("0x").is_some_and(|hex| u64::from_str_radix(hex, 16).is_ok());
    hex || (digits.starts_with(|c: char| c.is_ascii_digit()) && value.parse::<f64>().is_ok())
}
