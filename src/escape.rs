//! Keeps text as text in HTML, SVG and XML.

/// Appends `text`, escaped for both element content and quoted attributes.
///
/// Control characters are replaced, because XML has no way to write them.
pub fn push_html(out: &mut String, text: &str) {
    let mut done = 0;
    for (at, byte) in text.bytes().enumerate() {
        let entity = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            b'\'' => "&#39;",
            0..=8 | 11 | 12 | 14..=31 => "\u{fffd}",
            _ => continue,
        };
        out.push_str(&text[done..at]);
        out.push_str(entity);
        done = at + 1;
    }
    out.push_str(&text[done..]);
}

/// `text`, escaped as by [`push_html`].
pub fn html(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_html(&mut out, text);
    out
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_and_control_characters_are_escaped() {
        assert_eq!(
            super::html("<a b='ü'>&\"\u{1b}\n"),
            "&lt;a b=&#39;ü&#39;&gt;&amp;&quot;\u{fffd}\n"
        );
    }
}
