//! Keeps text as text in HTML, SVG and XML.

use crate::text::ByteSet;

/// The signs of markup, and every control character but the tab, line feed and carriage return.
static SPECIAL: ByteSet = ByteSet::of(b"&<>\"'")
    .with(b"\x00\x01\x02\x03\x04\x05\x06\x07\x08\x0b\x0c\x0e\x0f")
    .with(b"\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f");

/// Appends `text`, escaped for both element content and quoted attributes.
///
/// Control characters are replaced, because XML has no way to write them.
pub fn push_html(out: &mut String, text: &str) {
    let mut rest = text;
    while let Some(at) = SPECIAL.find(rest.as_bytes()) {
        out.push_str(&rest[..at]);
        out.push_str(match rest.as_bytes()[at] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            b'\'' => "&#39;",
            _ => "\u{fffd}",
        });
        rest = &rest[at + 1..];
    }
    out.push_str(rest);
}

/// `text`, escaped as by [`push_html`].
pub fn html(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_html(&mut out, text);
    out
}

/// Reverses [`html`], and leaves any other entity as text.
pub fn reversed(html: &str) -> String {
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
    entities.iter().fold(html.to_owned(), |text, (entity, sign)| text.replace(entity, sign))
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_and_control_characters_are_escaped() {
        assert_eq!(
            super::html("<a b='ü'>&\"\u{1b}\n"),
            "&lt;a b=&#39;ü&#39;&gt;&amp;&quot;\u{fffd}\n"
        );
        for control in '\0'..' ' {
            let expected = if "\t\n\r".contains(control) { control } else { '\u{fffd}' };
            assert_eq!(super::html(&control.to_string()), expected.to_string());
        }
    }
}
