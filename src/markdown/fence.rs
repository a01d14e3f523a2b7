//! The lines of backticks or tildes that open and close a block of code.

use super::lines::{Line, SPACES, TAB};

pub struct Fence<'a> {
    /// The backticks or tildes.
    pub marks: &'a str,
    /// What follows the marks: the language and the options.
    pub info: &'a str,
    pub indent: usize,
}

impl<'a> Fence<'a> {
    pub fn opened_by(line: &Line<'a>) -> Option<Self> {
        Self::opened_by_text(line.body, line.indent)
    }

    pub fn is_closed_by(&self, line: &Line) -> bool {
        self.is_closed_by_text(line.body, line.indent)
    }

    /// `text` is a line without its indentation.
    pub fn opened_by_text(text: &'a str, indent: usize) -> Option<Self> {
        let mark = text.bytes().next().filter(|mark| matches!(mark, b'`' | b'~'))?;
        let (marks, info) = text.split_at(text.bytes().take_while(|&b| b == mark).count());
        let is_code_span = mark == b'`' && info.contains('`');
        (marks.len() >= 3 && !is_code_span).then_some(Self { marks, info, indent })
    }

    pub fn is_closed_by_text(&self, text: &str, indent: usize) -> bool {
        text.starts_with(self.marks)
            && indent < self.indent + TAB
            && text.trim_end_matches(SPACES).bytes().all(|byte| byte == self.marks.as_bytes()[0])
    }
}
