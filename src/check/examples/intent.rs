//! Whether a page says that an example is wrong.
//!
//! The page is only read for this once an example has a finding, which few have.

mod lines;
mod mentions;
mod wording;

use base::diagnostic::Diagnostic;
use base::source::Span;
use rustc_hash::FxHashMap;
use wording::Stance;

use super::mentions_slurm;
use crate::check::context::{Place, label_of};
use crate::markdown::{Block, BlockKind, Code, plain_text};

/// What a page says about the examples of one block.
pub(super) struct Intent<'a> {
    of_block: Option<Stance>,
    /// What comments and output say about single lines of code, by file and line.
    of_lines: FxHashMap<(&'a str, usize), Stance>,
    /// The inline code that its sentence or its column calls wrong, in order.
    wrong_mentions: Vec<&'a Span>,
}

impl<'a> Intent<'a> {
    pub(super) fn of(block: &'a Block, place: &Place) -> Self {
        let mut labels = place.labels().map(of_label);
        let own = labels.next().flatten();
        let mut outer = || labels.find_map(|stance| stance);
        match &block.kind {
            BlockKind::Code(code) => Self {
                of_block: own
                    .or_else(|| is_wrong_by(place.after()).then_some(Stance::Wrong))
                    .or_else(|| lead_in(place.before()))
                    .or_else(outer),
                of_lines: lines::stances(code),
                wrong_mentions: Vec::new(),
            },
            _ => Self {
                of_block: outer(),
                of_lines: FxHashMap::default(),
                wrong_mentions: mentions::called_wrong(block),
            },
        }
    }

    /// Whether the page calls wrong the example, or the part of one, that stands at `span`.
    pub(super) fn calls_wrong(&self, span: &Span) -> bool {
        let start = span.range().start;
        let next = self.wrong_mentions.partition_point(|mention| mention.range().end <= start);
        self.of_line(span).or(self.of_block) == Some(Stance::Wrong)
            || self.wrong_mentions.get(next).is_some_and(|mention| mention.contains(span))
    }

    pub(super) fn foretells(&self, finding: &Diagnostic) -> bool {
        let is_wrong = |span| self.of_line(span) == Some(Stance::Wrong);
        self.calls_wrong(&finding.span) || finding.related.iter().any(|r| is_wrong(&r.span))
    }

    fn of_line(&self, span: &Span) -> Option<Stance> {
        self.of_lines.get(&(span.path(), span.line())).copied()
    }
}

fn of_label(block: &Block) -> Option<Stance> {
    // With more in it than the example, such a box is about a failure and how to mend it.
    let mut classes = block.attributes.get("class").unwrap_or("").split(' ');
    let shows_failure = matches!(&block.children[..], [only] if code_of(only).is_some())
        && classes.any(|class| matches!(class, "failure" | "fail" | "error"));
    wording::of_label(&label_of(block)).or(shows_failure.then_some(Stance::Wrong))
}

fn code_of(block: &Block) -> Option<&Code> {
    if let BlockKind::Code(code) = &block.kind { Some(code) } else { None }
}

fn is_shown(block: &&Block) -> bool {
    !matches!(&block.kind, BlockKind::Html(html) if html.text.starts_with("<!--"))
}

/// The text of a paragraph, or of an admonition or quotation that holds nothing else.
fn text_of(block: &Block) -> Option<String> {
    match (&block.kind, &block.children[..]) {
        (BlockKind::Paragraph | BlockKind::Plain, _) => Some(plain_text(&block.content)),
        (BlockKind::Admonition | BlockKind::Quote, [only]) => text_of(only),
        _ => None,
    }
}

fn lead_in(before: &[Block]) -> Option<Stance> {
    let mut blocks = before.iter().rev().filter(is_shown);
    let text = text_of(blocks.next()?)?;
    wording::of_lead_in(&text, blocks.next().and_then(code_of).is_some())
}

/// Whether what follows an example says that it fails, or shows how Slurm refuses it.
fn is_wrong_by(after: &[Block]) -> bool {
    let mut blocks = after.iter().filter(is_shown);
    let Some(next) = blocks.next() else { return false };
    let Some(text) = text_of(next) else { return shows_refusal(next) };
    let then = blocks.next();
    if then.is_some_and(shows_refusal) {
        return wording::introduces_result(&text) || wording::looks_back_at_failure(&text, false);
    }
    let has_example = then.and_then(code_of).is_some_and(|code| mentions_slurm(&code.text));
    wording::looks_back_at_failure(&text, has_example)
}

/// Whether a block is Slurm's refusal, with no job of its own that could have caused it.
fn shows_refusal(block: &Block) -> bool {
    let Some(code) = code_of(block) else { return false };
    let gives_options = |line: &str| mentions_slurm(line) && line.contains(" -");
    let mut lines = code.text.lines();
    lines
        .find(|line| wording::is_refusal(line) || gives_options(line))
        .is_some_and(wording::is_refusal)
}
