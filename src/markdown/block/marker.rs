//! The bullet or number that starts an item of a list.

use crate::markdown::limits::MAX_NESTING;
use crate::markdown::lines::{Line, SPACES};

#[derive(Clone, Copy)]
pub struct Marker {
    pub number: Option<u32>,
    /// The bullet, or what follows the number.
    pub sign: u8,
    pub len: usize,
    /// Whether nothing follows it on its line.
    pub is_empty: bool,
}

impl Marker {
    pub fn of(line: &Line) -> Option<Self> {
        let digits = line.body.bytes().take(10).take_while(u8::is_ascii_digit).count();
        let sign = *line.body.as_bytes().get(digits)?;
        let number = match (digits, sign) {
            (0, b'-' | b'+' | b'*') => None,
            (1..=9, b'.' | b')') => line.body[..digits].parse().ok(),
            _ => return None,
        };
        let (len, rest) = (digits + 1, &line.body[digits + 1..]);
        let is_empty = rest.trim_start_matches(SPACES).is_empty();
        (is_empty || rest.starts_with(SPACES)).then_some(Self { number, sign, len, is_empty })
    }

    /// Whether this starts a list even below a line of text, where `2026.` would not.
    pub fn interrupts(self) -> bool {
        !self.is_empty && self.number.is_none_or(|number| number == 1)
    }
}

/// The text of a line after its list markers, indented as far as it stands.
pub fn behind_markers<'a>(line: &Line<'a>) -> Line<'a> {
    let mut line = *line;
    for _ in 0..MAX_NESTING {
        let Some(marker) = Marker::of(&line) else { break };
        line = line.after(marker.len).indented(line.indent + marker.len);
    }
    line
}
