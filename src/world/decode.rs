//! Turns bytes into text: UTF-8, or UTF-16 with a byte-order mark. Nothing is guessed.

use std::sync::Arc;

use base::source::Source;
use encoding_rs::{Encoding, UTF_8};

use super::ReadError;

/// The text of a file, with U+FFFD for each byte that is not text.
pub struct Decoded {
    text: String,
    has_stray_bytes: bool,
    has_byte_order_mark: bool,
}

impl Decoded {
    pub fn new(bytes: &[u8]) -> Self {
        let (text, _, has_stray_bytes) = UTF_8.decode(bytes);
        let has_byte_order_mark = Encoding::for_bom(bytes).is_some();
        Self { text: text.into_owned(), has_stray_bytes, has_byte_order_mark }
    }

    /// The text, with a line feed for every line end.
    pub fn into_source(self, path: &str) -> Arc<Source> {
        let mut text = self.text;
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Source::new(path, text)
    }

    /// The text with its byte-order mark and its own line ends, for a check of how it was saved.
    pub fn into_source_as_saved(mut self, path: &str) -> Arc<Source> {
        if self.has_byte_order_mark {
            self.text.insert(0, '\u{feff}');
        }
        Source::new(path, self.text)
    }
}

/// Decodes a file whose text may be published, and so refuses one with a byte that is not text.
pub fn decode(path: &str, bytes: Vec<u8>) -> Result<Arc<Source>, ReadError> {
    let decoded = Decoded::new(&bytes);
    let not_text = if decoded.has_stray_bytes { '\u{fffd}' } else { '\0' };
    without(not_text, decoded.into_source(path))
}

/// Like [`decode`], for a file whose reader refuses a stray byte only where it matters.
pub fn decode_with_stray_bytes(path: &str, bytes: Vec<u8>) -> Result<Arc<Source>, ReadError> {
    without('\0', Decoded::new(&bytes).into_source(path))
}

/// Refuses a text that holds `not_text`. A zero is valid UTF-8, but in no text that people write.
fn without(not_text: char, source: Arc<Source>) -> Result<Arc<Source>, ReadError> {
    match source.text.find(not_text) {
        Some(at) => Err(ReadError::Encoding(source.span(at..at + 1))),
        None => Ok(source),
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

    #[test]
    fn stray_bytes_can_be_accepted() {
        let decoded = Decoded::new(b"# J\xfclich\r\nb");
        assert_eq!(decoded.into_source("a").text, "# J\u{fffd}lich\nb");
    }

    #[test]
    fn the_mark_and_line_ends_can_be_kept() {
        let decoded = Decoded::new(b"\xef\xbb\xbf#!\r\n");
        assert_eq!(decoded.into_source_as_saved("a").text, "\u{feff}#!\r\n");
    }
}
