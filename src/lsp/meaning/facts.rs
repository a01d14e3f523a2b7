//! What is said of a place, and where each part of that is written.

use base::source::Span;

pub struct Meaning {
    /// The text in the document that it is about.
    pub typed: Span,
    /// Markdown.
    summary: String,
    place: Option<Span>,
    /// The items of a list below the summary, the one that matters most first.
    pub facts: Vec<(String, Span)>,
}

impl Meaning {
    /// Without a `place`, a jump goes to that of the first fact.
    pub fn new(typed: Span, summary: String, place: Option<Span>) -> Self {
        Self { typed, summary, place, facts: Vec::new() }
    }

    pub fn place(&self) -> Option<&Span> {
        self.place.as_ref().or(self.facts.first().map(|(_, place)| place))
    }

    pub fn markdown(&self) -> String {
        let list = String::from_iter(self.facts.iter().map(|(fact, _)| format!("- {fact}\n")));
        let place = self.place().map(|place| match place.range().end {
            0 => format!("`{}`", place.path()),
            _ => format!("`{}:{}`", place.path(), place.line()),
        });
        let parts = [self.summary.as_str(), list.trim_end(), place.as_deref().unwrap_or("")];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n")
    }
}

/// A user's text, such that an editor shows it as it is typed and follows no link or image in it.
pub fn as_text(text: &str) -> String {
    let escaped = text.chars().flat_map(|c| {
        let mark = "\\`*_[]<>&".contains(c).then_some('\\');
        mark.into_iter().chain([if c == '\n' { ' ' } else { c }])
    });
    escaped.collect()
}
