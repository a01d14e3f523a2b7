//! What mends a finding: edits to the author's files, and how sure they are to be right.

use std::ops::Range;

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// There is one right answer.
    Safe,
    /// It chooses a side, such as the spec's figure over the page's, or drops what an author typed.
    Unsafe,
}

/// Edits that mend one finding. They are made together or not at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub safety: Safety,
    /// What it does, as an order in lower case: "write `--partition`".
    pub message: String,
    /// Never empty. They are in order, and do not overlap.
    pub edits: Vec<Edit>,
}

impl Fix {
    /// `None` if there is no edit, if one of them cannot be made, or if two overlap, as they do
    /// when a snippet is included twice.
    pub fn new(
        safety: Safety,
        message: impl Into<String>,
        edits: impl IntoIterator<Item = Option<Edit>>,
    ) -> Option<Self> {
        let mut edits: Vec<Edit> = edits.into_iter().collect::<Option<_>>()?;
        edits.sort_by(|a, b| (a.span.path(), a.bytes.start).cmp(&(b.span.path(), b.bytes.start)));
        let are_apart = edits.is_sorted_by(|a, b| {
            a.span.path() != b.span.path() || a.bytes.end <= b.bytes.start && a.bytes != b.bytes
        });
        (are_apart && !edits.is_empty()).then(|| Self { safety, message: message.into(), edits })
    }

    /// Writes `text` in place of `read`, which a check has read at `span`. See [`Edit::new`].
    pub fn writing(safety: Safety, span: &Span, read: &str, text: &str) -> Option<Self> {
        Self::new(safety, format!("write `{text}`"), [Edit::new(span, read, text)])
    }
}

/// New text for a range of a file that its author typed.
#[derive(Clone, Debug)]
pub struct Edit {
    span: Span,
    bytes: Range<usize>,
    text: String,
}

impl Edit {
    /// Writes `text`, whose lines end in line feeds, in place of `read`, which a check has read at
    /// `span`. `None` unless the file itself says `read` there: what a template or a value has
    /// printed cannot be edited.
    pub fn new(span: &Span, read: &str, text: &str) -> Option<Self> {
        let bytes = span.bytes_on_disk().filter(|_| span.text() == read && read != text)?;
        let span = span.as_written();
        let text = text.replace('\n', span.source().line_end_near(span.range().start));
        Some(Self { span, bytes, text })
    }

    /// The place in the file as its author sees it.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// The bytes on disk that it replaces.
    pub fn bytes(&self) -> Range<usize> {
        self.bytes.clone()
    }

    /// The new text, with the line ends that the file has there.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl PartialEq for Edit {
    fn eq(&self, other: &Self) -> bool {
        (self.span.path(), &self.bytes, &self.text)
            == (other.span.path(), &other.bytes, &other.text)
    }
}

impl Eq for Edit {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::{Encoding, Source};

    #[test]
    fn an_edit_takes_the_line_ends_of_its_place() {
        let file = Source::of_file("a.md", "a\nb\r\nc".into(), Some(Encoding::Utf8));
        let text = |at: usize| Edit::new(&file.span(at..at), "", "x\n").unwrap().text;
        assert_eq!([0, 2, 4].map(text), ["x\n", "x\r\n", "x\r\n"]);
    }

    #[test]
    fn there_is_no_edit_for_text_that_the_file_does_not_hold() {
        let file = Source::of_file("a.md", "{{ x }}".into(), Some(Encoding::Utf8));
        assert_eq!(Edit::new(&file.span(0..7), "printed", "new"), None);
        assert_eq!(Edit::new(&Source::new("a.md", "old").span(0..3), "old", "new"), None);
    }
}
