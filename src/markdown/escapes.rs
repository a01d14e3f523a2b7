//! Backslash escapes and character references, in text that pulldown-cmark does not read.

use std::borrow::Cow;

use html5gum::{Token, Tokenizer};

/// Resolves backslash escapes and whole entities.
pub fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains(['\\', '&']) {
        return Cow::Borrowed(text);
    }
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.find(['\\', '&']) {
        out.push_str(&rest[..at]);
        let (mark, after) = rest[at..].split_at(1);
        let name_len =
            after.bytes().take_while(|&b| b.is_ascii_alphanumeric() || b == b'#').count();
        let taken = if mark == "\\" && after.starts_with(|c: char| c.is_ascii_punctuation()) {
            out.push_str(&after[..1]);
            1
        } else if mark == "&" && after[name_len..].starts_with(';') {
            for token in Tokenizer::new(&rest[at..at + name_len + 2]).flatten() {
                if let Token::String(text) = token {
                    out.push_str(&String::from_utf8_lossy(&text.value));
                }
            }
            name_len + 1
        } else {
            out.push_str(mark);
            0
        };
        rest = &after[taken..];
    }
    Cow::Owned(out + rest)
}
