//! Keeps text as text in HTML, SVG and XML.

/// Appends `text`, escaped for both element content and quoted attributes.
///
/// Control characters are replaced, because XML has no way to write them.
pub fn push_html(out: &mut String, text: &str) {
    let mut rest = text;
    while let Some(at) = first_special(rest.as_bytes()) {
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

fn first_special(bytes: &[u8]) -> Option<usize> {
    // Written without branches, so that the compiler tests sixteen bytes at once.
    let is_special = |b: u8| {
        let is_control = (b < 32) & (b != b'\t') & (b != b'\n') & (b != b'\r');
        is_control | (b == b'&') | (b == b'<') | (b == b'>') | (b == b'"') | (b == b'\'')
    };
    let is_plain = |chunk: &&[u8; 16]| !chunk.iter().fold(false, |any, &b| any | is_special(b));
    let plain = 16 * bytes.as_chunks().0.iter().take_while(is_plain).count();
    bytes[plain..].iter().position(|&b| is_special(b)).map(|at| plain + at)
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
        let long = "a long stretch of plain text, ";
        assert_eq!(super::html(&format!("{long}<{long}")), format!("{long}&lt;{long}"));
    }
}
