//! Reports raw HTML that is left open, where that takes a look at the Markdown around it.
//!
//! What a piece of HTML shows by itself is found by [`markup::close`].

use std::ops::Range;

use base::diagnostic::{Diagnostic, Severity};
use base::source::Span;
use base::text::{among, spliced};

use super::lines::Run;
use super::parser::PageParser;
use super::raw_html::{TagEnd, tag_name};
use super::tree::{Block, BlockKind, Html, Inline, InlineKind};
use crate::markdown::markup::{self, Enclosures, LeftOpen};

/// Elements whose names are also ordinary words for something to fill in, as in `sbatch <script>`.
const WORDS: [&str; 10] = [
    "audio", "canvas", "dialog", "object", "script", "select", "style", "template", "title",
    "video",
];

fn is_plain_word(name: &str) -> bool {
    among(&WORDS, name).is_some()
}

impl PageParser<'_> {
    /// Reports a tag that is shown as text, if it was surely meant to open an element.
    pub fn check_placeholder(&mut self, tag: &str, starts_line: bool, at: &Span) {
        let Some((name, _)) = tag_name(tag) else { return };
        let swallows = markup::is_text_element(name) || markup::is_enclosure(name);
        if swallows && (starts_line || !is_plain_word(name)) {
            self.report(LeftOpen::Element(name.to_ascii_lowercase()).diagnostic(at.clone()));
        }
    }

    /// Reports a comment or tag at `at` that has no end, and so is shown as text.
    pub fn check_opening(&mut self, run: &Run, at: usize) {
        let text = &run.text[at..];
        if text.starts_with("<!--") {
            if self.budget.find(text, "-->").is_none() {
                self.report(LeftOpen::Comment.diagnostic(run.span(at..at + 4)));
            }
        } else if let Some((name, false)) = tag_name(text)
            && starts_with_quoted_attribute(&text[1 + name.len()..])
            && !self.budget.is_spent()
        {
            let len = TagEnd::default().find(text);
            let tag = &text[..len.unwrap_or(text.len())];
            self.budget.scan(tag.len());
            if len.is_none() || (tag[1..].contains('<') && markup::starts_with_open_tag(tag)) {
                self.report(LeftOpen::Tag.diagnostic(run.span(at..at + 1)));
            }
        }
    }

    /// The HTML of a comment. One that is never closed is reported, and left out.
    pub fn comment(&mut self, typed: &str, place: impl Fn(Range<usize>) -> Span) -> String {
        let Some(inside) = typed.strip_suffix("-->") else {
            self.report(LeftOpen::Comment.diagnostic(place(0..4)));
            return String::new();
        };
        self.check_comment(typed, place);
        inside.replace("-->", "--&gt;") + "-->"
    }

    /// Reports a comment that only an arrow in a later paragraph closes, or the end of a later
    /// comment. Its text stays hidden.
    fn check_comment(&mut self, comment: &str, place: impl Fn(Range<usize>) -> Span) {
        let end = place(comment.len() - "-->".len()..comment.len());
        let line = end.source().line_around(end.range().start);
        let (before, rest) = end.source().text.split_at(end.range().end);
        let line_start = &before[line.start..];
        if comment.contains("\n\n")
            && line_start.contains(char::is_alphanumeric)
            && !line_start.contains("<!--")
            && !rest.trim_start_matches(' ').starts_with('<')
            && markup::is_arrow(&end.source().text[line.clone()], end.range().start - line.start)
        {
            let fault = LeftOpen::Comment.diagnostic(place(0..4)).severity(Severity::Warning);
            return self.report(fault.related(end.clone(), "all is hidden up to this arrow"));
        }
        let Some(later) = comment.rfind("<!--") else { return };
        let (hidden, own_end) = comment.split_at(later);
        if !hidden.contains("\n\n") || own_end.starts_with("<!-->") {
            return;
        }
        // A second end shows that a passage was put out of use together with its comments.
        let next_start = self.budget.find(rest, "<!--").unwrap_or(rest.len());
        if !rest[..next_start].lines().any(|line| line.trim_end().ends_with("-->")) {
            let fault = LeftOpen::Comment.diagnostic(place(0..4)).severity(Severity::Warning);
            let message = "all is hidden up to the end of this comment";
            self.report(fault.related(place(later..later + 4), message));
        }
    }
}

fn starts_with_quoted_attribute(text: &str) -> bool {
    let name = |c: char| c.is_ascii_alphanumeric() || c == '-';
    let after = text.trim_start().strip_prefix(name).map(|rest| rest.trim_start_matches(name));
    after.is_some_and(|after| after.starts_with("=\"") || after.starts_with("='"))
}

/// Closes each element such as `<iframe>` that no later piece of the page's HTML closes.
pub fn close_enclosures(blocks: &mut [Block], faults: &mut Vec<Diagnostic>) {
    EnclosureCloser { enclosures: Enclosures::default(), faults }.blocks(blocks);
}

/// Goes through a page from its end to its start.
struct EnclosureCloser<'a> {
    enclosures: Enclosures,
    faults: &'a mut Vec<Diagnostic>,
}

impl EnclosureCloser<'_> {
    fn blocks(&mut self, blocks: &mut [Block]) {
        for block in blocks.iter_mut().rev() {
            self.blocks(&mut block.children);
            match &mut block.kind {
                BlockKind::Html(html) => self.html(html),
                BlockKind::Table(table) => {
                    let rows = std::iter::once(&mut table.head).chain(&mut table.rows);
                    let cells = rows.flat_map(|row| &mut row.cells);
                    cells.rev().for_each(|cell| self.inlines(&mut cell.content));
                }
                _ => {}
            }
            self.inlines(&mut block.content);
        }
    }

    fn inlines(&mut self, run: &mut [Inline]) {
        for inline in run.iter_mut().rev() {
            self.inlines(&mut inline.children);
            let InlineKind::Html(html) = &mut inline.kind else { continue };
            if let [(tag, _)] = html.boundaries.as_slice()
                && is_plain_word(tag.name)
                && html.text.len() == tag.name.len() + "<>".len()
            {
                if self.enclosures.missing_end(tag).is_some() {
                    inline.kind = InlineKind::Placeholder(std::mem::take(&mut html.text));
                }
            } else {
                self.html(html);
            }
        }
    }

    fn html(&mut self, html: &mut Html) {
        // From the last to the first: where an end tag goes, and the tag.
        let mut ends = Vec::new();
        for (tag, span) in html.boundaries.iter().rev() {
            if let Some(at) = self.enclosures.missing_end(tag) {
                self.faults.push(LeftOpen::Element(tag.name.to_owned()).diagnostic(span.clone()));
                ends.push((at..at, format!("</{}>", tag.name)));
            }
        }
        if ends.is_empty() {
            return;
        }
        // Each link moves by the end tags that go before it.
        let (mut earlier, mut added) = (ends.iter().rev().peekable(), 0);
        for link in &mut html.links {
            while let Some((_, tag)) = earlier.next_if(|(at, _)| at.start <= link.range.start) {
                added += tag.len();
            }
            link.range = link.range.start + added..link.range.end + added;
        }
        html.text = spliced(&html.text, ends.into_iter().rev());
    }
}
