//! Values within JavaScript and CSS.

use std::fmt::Write;

use serde::de::IgnoredAny;

/// Follows a script far enough to know whether it stands within quotes.
#[derive(Default)]
pub struct ScriptContext {
    /// What ends the string, comment or regular expression that is open.
    awaited: Option<&'static str>,
    /// The last sign outside those, which tells a regular expression from a division.
    last: char,
}

impl ScriptContext {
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
                // None of these can hold a line end, so its start was misread.
                Some("\"" | "'" | "/") if next == '\n' => self.awaited = None,
                Some(_) => {}
                None => {
                    if let Some((start, end)) = PAIRS.iter().find(|it| code.starts_with(it.0)) {
                        (self.awaited, len) = (Some(*end), start.len());
                    } else if next == '/' && "\0(,=:[!&|?;{".contains(self.last) {
                        self.awaited = Some("/");
                    }
                    if !next.is_whitespace() {
                        self.last = next;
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
            // Numbers, `true` and `false`, alone or in lists.
            let is_json = serde_json::from_str::<IgnoredAny>(&format!("[{value}]")).is_ok();
            return (is_json && !value.is_empty() && !value.contains('"'))
                .then(|| value.to_owned());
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
    colour.unwrap_or(value).split(',').all(|item| {
        // The name of a font may stand in quotes.
        let font = |quote: char| item.trim().strip_prefix(quote)?.strip_suffix(quote);
        let words = if is_address { item } else { font('"').or(font('\'')).unwrap_or(item) };
        words.chars().all(|it| it.is_alphanumeric() || signs.contains(it))
    })
}
