//! Tags and text of rendered HTML.
//!
//! A conforming tokenizer would cost more than all the rest of the index. This one is enough to
//! find text: on broken raw HTML it can misplace a few words, and nothing else depends on it.

use std::borrow::Cow;

use memchr::{memchr, memchr3, memmem};

pub enum Token<'a> {
    Open(Tag<'a>),
    Close(&'a str),
    /// With its character references still in place.
    Text(&'a str),
}

pub struct Tag<'a> {
    pub name: &'a str,
    attributes: &'a str,
}

impl<'a> Tag<'a> {
    /// The value of an attribute, which is empty if it has none.
    pub fn get(&self, wanted: &str) -> Option<Cow<'a, str>> {
        if self.attributes.len() < wanted.len() {
            return None;
        }
        let mut rest = self.attributes;
        loop {
            rest = rest.trim_ascii_start();
            let length = rest.bytes().position(|b| b == b'=' || b.is_ascii_whitespace());
            let (name, after) = rest.split_at(length.unwrap_or(rest.len()));
            let (value, after) = match after.trim_ascii_start().strip_prefix('=') {
                Some(value) => split_value(value.trim_ascii_start()),
                None if name.is_empty() => return None,
                None => ("", after),
            };
            if name == wanted {
                return Some(decode(value));
            }
            rest = after;
        }
    }

    /// Whether the element can have no content, and so has no closing tag.
    pub fn is_void(&self) -> bool {
        matches!(self.name, "area" | "br" | "col" | "embed" | "hr" | "img" | "input" | "link")
            || matches!(self.name, "meta" | "source" | "track" | "wbr")
            || self.attributes.ends_with('/')
    }
}

fn split_value(text: &str) -> (&str, &str) {
    match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].split_once(quote).unwrap_or((&text[1..], "")),
        _ => text.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((text, "")),
    }
}

pub struct Tokens<'a>(pub &'a str);

impl<'a> Tokens<'a> {
    /// Passes over the content and the closing tag of the element that `tag` has just opened.
    pub fn skip_element(&mut self, tag: &Tag) {
        if matches!(tag.name, "script" | "style" | "textarea") {
            self.skip_past(&format!("</{}", tag.name));
            return self.skip_past(">");
        }
        let mut depth = usize::from(!tag.is_void());
        while depth > 0 {
            match self.next() {
                Some(Token::Open(inner)) if inner.name == tag.name && !inner.is_void() => {
                    depth += 1
                }
                Some(Token::Close(name)) if name == tag.name => depth -= 1,
                Some(_) => {}
                None => return,
            }
        }
    }

    fn skip_past(&mut self, end: &str) {
        let found = memmem::find(self.0.as_bytes(), end.as_bytes());
        self.0 = found.map_or("", |at| &self.0[at + end.len()..]);
    }

    /// Takes a tag whose name starts at `start`, and gives its name and attributes.
    fn take_tag(&mut self, start: usize) -> Tag<'a> {
        let (text, bytes) = (self.0, self.0.as_bytes());
        let name = bytes[start..].iter().take_while(|b| b.is_ascii_alphanumeric() || **b == b'-');
        let name_end = start + name.count();
        let mut end = name_end;
        while end < bytes.len() && bytes[end] != b'>' {
            let is_quote = matches!(bytes[end], b'"' | b'\'') && bytes[end - 1] == b'=';
            let rest = &bytes[end + 1..];
            let step = if is_quote {
                memchr(bytes[end], rest).map(|at| at + 1)
            } else {
                memchr3(b'>', b'"', b'\'', rest)
            };
            end = step.map_or(bytes.len(), |step| end + 1 + step);
        }
        self.0 = text.get(end + 1..).unwrap_or("");
        Tag { name: &text[start..name_end], attributes: &text[name_end..end] }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            match self.0.as_bytes() {
                [] => return None,
                [b'<', b'!', b'-', b'-', ..] => self.skip_past("-->"),
                [b'<', b'!' | b'?', ..] => self.skip_past(">"),
                [b'<', b'/', ..] => return Some(Token::Close(self.take_tag(2).name)),
                [b'<', first, ..] if first.is_ascii_alphabetic() => {
                    return Some(Token::Open(self.take_tag(1)));
                }
                [_, rest @ ..] => {
                    let end = memchr(b'<', rest).map_or(self.0.len(), |at| at + 1);
                    let text;
                    (text, self.0) = self.0.split_at(end);
                    return Some(Token::Text(text));
                }
            }
        }
    }
}

/// Replaces character references.
pub fn decode(text: &str) -> Cow<'_, str> {
    const COMMON: [(&str, char); 5] =
        [("quot;", '"'), ("amp;", '&'), ("lt;", '<'), ("gt;", '>'), ("#39;", '\'')];
    if memchr(b'&', text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    let mut parts = text.split('&');
    let mut out = String::with_capacity(text.len());
    out.extend(parts.next());
    for part in parts {
        if let Some((name, c)) = COMMON.iter().find(|(name, _)| part.starts_with(name)) {
            out.push(*c);
            out.push_str(&part[name.len()..]);
            continue;
        }
        let reference = format!("&{}", part.replace('<', "&lt;"));
        for token in html5gum::Tokenizer::new(reference.as_str()).flatten() {
            if let html5gum::Token::String(decoded) = token {
                out.push_str(&String::from_utf8_lossy(&decoded));
            }
        }
    }
    Cow::Owned(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(html: &str) -> String {
        let describe = |token| match token {
            Token::Open(tag) => format!("({}:{})", tag.name, tag.get("id").unwrap_or_default()),
            Token::Close(name) => format!("(/{name})"),
            Token::Text(text) => decode(text).into_owned(),
        };
        Tokens(html).map(describe).collect()
    }

    #[test]
    fn tags_attributes_and_references_are_read() {
        let cases = [
            ("<p>é</p>", "(p:)é(/p)"),
            ("<a title=\"x > id=y\" hidden id = 'a&amp;b'>", "(a:a&b)"),
            ("<a data-id=\"x\" id=y z>", "(a:y)"),
            ("a<!-- <b> -->c < d", "ac < d"),
            ("&lt;&copy;&#x41;&nope; & &amp;lt;", "<©A&nope; & &lt;"),
            ("<p id=\"open", "(p:open)"),
        ];
        for (html, expected) in cases {
            assert_eq!(outline(html), expected);
        }
    }
}
