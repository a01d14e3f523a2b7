//! What the lexers share. Each function gives the length of something at the start of a text.

/// A string between two of `quote`. If it has no end, it stops with its line or with the text.
pub fn string(text: &str, quote: &str, escapes: bool, multiline: bool) -> usize {
    let bytes = text.as_bytes();
    let mut at = quote.len();
    while at < bytes.len() {
        match bytes[at] {
            b'\\' if escapes => at += 2,
            b'\n' if !multiline => return at,
            _ if bytes[at..].starts_with(quote.as_bytes()) => return at + quote.len(),
            _ => at += 1,
        }
    }
    bytes.len()
}

/// The quotation marks that open a string here: one, or three where `triple` allows.
pub fn quote(text: &str, triple: bool) -> Option<&'static str> {
    let quotes = ["\"\"\"", "'''", "\"", "'"];
    quotes.into_iter().skip(if triple { 0 } else { 2 }).find(|quote| text.starts_with(quote))
}

/// A number with any base, exponent or suffix.
pub fn number(text: &str) -> usize {
    let bytes = text.as_bytes();
    let exponent: &[u8] = if text.starts_with("0x") { b"pP" } else { b"eE" };
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => at > 0 && exponent.contains(&bytes[at - 1]),
        b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        byte => byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.',
    };
    (0..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}
