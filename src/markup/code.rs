//! Values within JavaScript and CSS.

use std::fmt::Write;

/// Follows a script far enough to know whether it stands within quotes.
#[derive(Default)]
pub struct Script {
    /// What ends the string or comment that is open.
    awaited: Option<&'static str>,
}

impl Script {
    pub fn read(&mut self, mut code: &str) {
        const PAIRS: [(&str, &str); 5] =
            [("\"", "\""), ("'", "'"), ("`", "`"), ("//", "\n"), ("/*", "*/")];
        while let Some(next) = code.chars().next() {
            let mut len = next.len_utf8();
            match self.awaited {
                Some(_) if next == '\\' => {
                    len += code[1..].chars().next().map_or(0, char::len_utf8)
                }
                Some(end) if code.starts_with(end) => (self.awaited, len) = (None, end.len()),
                // This was a quote in a regular expression.
                Some("\"" | "'") if next == '\n' => self.awaited = None,
                Some(_) => {}
                None => {
                    if let Some((start, end)) = PAIRS.iter().find(|it| code.starts_with(it.0)) {
                        (self.awaited, len) = (Some(*end), start.len());
                    }
                }
            }
            code = &code[len..];
        }
    }

    pub fn is_in_text(&self) -> bool {
        self.awaited.is_some()
    }

    /// A value as it is written here, if it can be text. Every sign that could call or assign is
    /// escaped, so a mistake about the quotes runs nothing either.
    pub fn literal(&self, value: &str) -> Option<String> {
        if !self.is_in_text() {
            let is_number = value.parse::<serde_json::Number>().is_ok();
            return (is_number || matches!(value, "true" | "false")).then(|| value.to_owned());
        }
        let mut escaped = String::new();
        for letter in value.chars() {
            if letter.is_alphanumeric() || " .,:/_-@".contains(letter) {
                escaped.push(letter);
            } else {
                for unit in letter.encode_utf16(&mut [0; 2]) {
                    let _ = write!(escaped, "\\u{unit:04x}");
                }
            }
        }
        Some(escaped)
    }
}

/// Whether a value stays within the declaration, string or `url(…)` that `before` ends in.
pub fn stays_in_style(value: &str, before: &str) -> bool {
    let is_address = before.rsplit(')').next().is_some_and(|open| open.contains("url("));
    let signs = if is_address { " #.,%-_/+:?=&~@" } else { " #.,%-_/+" };
    let inside = |name: &&str| value.strip_prefix(*name)?.strip_prefix('(')?.strip_suffix(')');
    let colour = ["rgb", "rgba", "hsl", "hsla", "oklch", "var"].iter().find_map(inside);
    colour.unwrap_or(value).chars().all(|it| it.is_alphanumeric() || signs.contains(it))
}
