//! Turns bytes into text: UTF-8, or UTF-16 with a byte-order mark. Nothing is guessed.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::ReadError;
use crate::source::Source;

/// Decodes a file, and makes every line end a line feed.
pub fn decode(path: &str, bytes: Vec<u8>) -> Result<Arc<Source>, ReadError> {
    let mut text = text(path, bytes)?;
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(Source::new(path, text))
}

fn text(path: &str, bytes: Vec<u8>) -> Result<String, ReadError> {
    let (text, malformed) = if Encoding::for_bom(&bytes).is_some() {
        let (text, _, malformed) = UTF_8.decode(&bytes);
        (text.into_owned(), malformed)
    } else {
        match String::from_utf8(bytes) {
            Ok(text) => (text, false),
            Err(error) => (String::from_utf8_lossy(error.as_bytes()).into_owned(), true),
        }
    };
    // UTF-16 without its mark is valid UTF-8, with a zero in every other byte.
    let fault = if malformed { text.find('\u{fffd}') } else { text.find('\0') };
    match fault {
        Some(at) => Err(ReadError::Encoding(Source::new(path, text).span(at..at + 1))),
        None => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_line_ends_leave_no_trace() {
        let utf16 = "\u{feff}ü\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [b"\xef\xbb\xbf\xc3\xbc\r\nb".to_vec(), utf16, "ü\rb".into()] {
            assert_eq!(decode("a", bytes).unwrap().text, "ü\nb");
        }
    }

    #[test]
    fn another_encoding_is_refused_at_its_first_odd_byte() {
        let Err(ReadError::Encoding(at)) = decode("a", b"one\nJ\xfclich".to_vec()) else {
            panic!("Latin-1 was accepted");
        };
        assert_eq!((at.line(), at.column()), (2, 2));
    }
}
