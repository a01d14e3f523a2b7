//! Turns bytes into text: UTF-8, or UTF-16 with a byte-order mark. Nothing is guessed.

use std::sync::Arc;

use base::source::{Encoding, Source};
use encoding_rs::UTF_8;

use super::ReadError;

/// The text of some bytes, without their byte-order mark. If any of them are not text, U+FFFD
/// stands in their place, and there is no encoding.
fn decode(bytes: &[u8]) -> (String, Option<Encoding>) {
    let (text, _, has_stray_bytes) = UTF_8.decode(bytes);
    let encoding = match encoding_rs::Encoding::for_bom(bytes) {
        _ if has_stray_bytes => None,
        Some((marked, _)) if marked == UTF_8 => Some(Encoding::MarkedUtf8),
        Some(_) => Some(Encoding::MarkedUtf16),
        None => Some(Encoding::Utf8),
    };
    (text.into_owned(), encoding)
}

/// Decodes a file whose text may be published, and so refuses one with a byte that is not text.
pub fn strictly(path: &str, bytes: &[u8]) -> Result<Arc<Source>, ReadError> {
    let (text, encoding) = decode(bytes);
    let not_text = if encoding.is_some() { '\0' } else { '\u{fffd}' };
    refuse(not_text, Source::of_file(path, text, encoding))
}

/// Like [`strictly`], in an encoding as Python or the web names it. An unknown one is UTF-8.
pub fn named(path: &str, bytes: &[u8], name: &str) -> Result<Arc<Source>, ReadError> {
    let spellings =
        [name.replace('_', "-"), name.replace(['-', '_'], ""), name.replace("-le", "le")];
    let known = spellings.iter().find_map(|it| encoding_rs::Encoding::for_label(it.as_bytes()));
    match known.map(|encoding| encoding.decode(bytes)) {
        Some((text, _, false)) => refuse('\0', Source::of_file(path, text.into_owned(), None)),
        _ => strictly(path, bytes),
    }
}

/// Like [`strictly`], for a file whose reader refuses a stray byte only where it matters.
pub fn with_stray_bytes(path: &str, bytes: &[u8]) -> Result<Arc<Source>, ReadError> {
    let (text, encoding) = decode(bytes);
    refuse('\0', Source::of_file(path, text, encoding))
}

/// Keeps the byte-order mark and the line ends, for a check of how a file was saved.
pub fn verbatim(path: &str, bytes: &[u8]) -> Arc<Source> {
    let (mut text, encoding) = decode(bytes);
    if encoding_rs::Encoding::for_bom(bytes).is_some() {
        text.insert(0, '\u{feff}');
    }
    Source::of_file_verbatim(path, text, encoding)
}

/// All that can be made out of a file that is searched and never shown.
pub fn lossy_text(bytes: &[u8]) -> String {
    Source::of_file("", decode(bytes).0, None).text.clone()
}

/// Refuses a text that holds `not_text`. A zero is valid UTF-8, but in no text that people write.
fn refuse(not_text: char, source: Arc<Source>) -> Result<Arc<Source>, ReadError> {
    match source.text.find(not_text) {
        Some(at) => Err(ReadError::Encoding(source.span(at..at + 1))),
        None => Ok(source),
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{UTF_16BE, UTF_16LE};
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    #[test]
    fn marks_and_line_ends_leave_no_trace() {
        let utf16 = "\u{feff}ü\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [b"\xef\xbb\xbf\xc3\xbc\r\nb".to_vec(), utf16, "ü\rb".into()] {
            assert_eq!(strictly("a", &bytes).unwrap().text, "ü\nb");
        }
    }

    #[test]
    fn another_encoding_is_refused_at_its_first_odd_byte() {
        let Err(ReadError::Encoding(at)) = strictly("a", b"one\nJ\xfclich") else {
            panic!("Latin-1 was accepted");
        };
        assert_eq!((at.line(), at.column()), (2, 2));
    }

    #[test]
    fn stray_bytes_can_be_accepted_and_then_no_span_leads_to_the_disk() {
        let source = with_stray_bytes("a", b"# J\xfclich\r\nb").unwrap();
        assert_eq!(source.text, "# J\u{fffd}lich\nb");
        assert_eq!(source.span(0..1).bytes_on_disk(), None);
    }

    #[test]
    fn the_mark_and_line_ends_can_be_kept() {
        assert_eq!(verbatim("a", b"\xef\xbb\xbf#!\r\n").text, "\u{feff}#!\r\n");
    }

    /// A file with any line ends, in each way of saving it that is accepted.
    fn saved_file() -> impl Strategy<Value = (Vec<u8>, &'static encoding_rs::Encoding)> {
        let ends = select(vec![&["\n"][..], &["\r\n"], &["\n", "\r\n", "\r"]]);
        let lines = prop::collection::vec(("[a ü€😀]{0,4}", any::<Index>()), 0..8);
        (ends, lines, 0..4).prop_map(|(ends, lines, way)| {
            let text: String = lines.into_iter().map(|(line, end)| line + *end.get(ends)).collect();
            let marked = format!("\u{feff}{text}");
            match way {
                0 => (text.into_bytes(), UTF_8),
                1 => (marked.into_bytes(), UTF_8),
                2 => (marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), UTF_16LE),
                _ => (marked.encode_utf16().flat_map(u16::to_be_bytes).collect(), UTF_16BE),
            }
        })
    }

    fn any_span(source: &Arc<Source>, ends: [Index; 2]) -> base::source::Span {
        let [a, b] = ends.map(|end| end.index(source.text.len() + 1));
        source.span(a.min(b)..a.max(b))
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn the_bytes_on_disk_decode_to_the_text_of_a_span(
            (bytes, encoding) in saved_file(),
            cuts in prop::collection::vec(any::<[Index; 2]>(), 0..3),
            ends in any::<[Index; 2]>(),
        ) {
            let saved = |range| encoding.decode_without_bom_handling(&bytes[range]).0.into_owned();
            let whole = any_span(&verbatim("a", &bytes), ends);
            prop_assert_eq!(saved(whole.bytes_on_disk().unwrap()), whole.text());

            let mut source = strictly("a", &bytes).unwrap();
            for cut in cuts {
                source = source.without(&[any_span(&source, cut).range()]);
            }
            let span = any_span(&source, ends);
            match span.bytes_on_disk() {
                Some(range) => {
                    let text = saved(range.clone());
                    prop_assert_eq!(text.replace("\r\n", "\n").replace('\r', "\n"), span.text());
                    // What comes before is right too, so these are not equal bytes elsewhere.
                    let before = strictly("a", &bytes[..range.start]).unwrap();
                    prop_assert_eq!(before.text.len(), span.as_written().range().start);
                }
                None => prop_assert!(span.as_written().text().len() > span.text().len()),
            }
        }
    }
}
