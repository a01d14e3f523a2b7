//! Whether a page says that an example is wrong.
//!
//! The page is only read for this once an example has a finding, which few have.

mod lines;
mod phrases;
mod stance;

use base::diagnostic::Diagnostic;
use base::source::Span;
use rustc_hash::FxHashMap;
use stance::Stance;

use super::mentions_slurm;
use crate::markdown::Code;
use crate::site::inventory::{CodeBlock, Neighbour, Position, Prose, Surroundings, TextStyle};

/// How many bytes are read on each side of inline code.
const REACH: usize = 160;
/// What stands for each piece of code while the sentence is read.
const CODE: &str = "code";

/// What a page says about the examples of one block.
pub(super) struct Intent<'a> {
    of_block: Option<Stance>,
    /// What comments and output say about single lines of code, by file and line.
    of_lines: FxHashMap<(&'a str, usize), Stance>,
    /// The inline code that its sentence or its column calls wrong, in order.
    wrong_mentions: Vec<&'a Span>,
}

impl<'a> Intent<'a> {
    /// The block's own title counts first, then the text after it, before it and above it.
    pub(super) fn of_code(block: &CodeBlock<'a>) -> Self {
        let of_block = (block.code.title.as_deref().and_then(stance::of_label))
            .or_else(|| is_wrong_by(block.after).then_some(Stance::Wrong))
            .or_else(|| lead_in(block.before))
            .or_else(|| of_labels(&block.surroundings));
        Self { of_block, of_lines: lines::stances(block.code), wrong_mentions: Vec::new() }
    }

    /// For a linked script, with the surroundings of its link.
    pub(super) fn of_download(code: &'a Code, surroundings: &Surroundings<'_>) -> Self {
        let (of_block, of_lines) = (of_labels(surroundings), lines::stances(code));
        Self { of_block, of_lines, wrong_mentions: Vec::new() }
    }

    pub(super) fn of_prose(prose: &Prose<'a>) -> Self {
        Self {
            of_block: of_labels(&prose.surroundings),
            of_lines: FxHashMap::default(),
            wrong_mentions: mentions_called_wrong(prose),
        }
    }

    /// Whether the page calls wrong the example, or the part of one, that stands at `span`.
    pub(super) fn calls_wrong(&self, span: &Span) -> bool {
        let start = span.range().start;
        let next = self.wrong_mentions.partition_point(|mention| mention.range().end <= start);
        self.of_line(span).or(self.of_block) == Some(Stance::Wrong)
            || self.wrong_mentions.get(next).is_some_and(|mention| mention.contains(span))
    }

    /// Whether the page itself says that the example has this fault.
    pub(super) fn announces(&self, finding: &Diagnostic) -> bool {
        let is_wrong = |span| self.of_line(span) == Some(Stance::Wrong);
        self.calls_wrong(&finding.span) || finding.related.iter().any(|r| is_wrong(&r.span))
    }

    fn of_line(&self, span: &Span) -> Option<Stance> {
        self.of_lines.get(&(span.path(), span.line())).copied()
    }
}

/// The stance of the nearest heading, tab or admonition that has one.
fn of_labels(surroundings: &Surroundings<'_>) -> Option<Stance> {
    surroundings.labels().find_map(|label| {
        let of_title = label.title.and_then(|title| stance::of_label(&title.plain()));
        of_title.or(label.marks_failure.then_some(Stance::Wrong))
    })
}

fn lead_in([nearest, earlier]: [Neighbour<'_>; 2]) -> Option<Stance> {
    let Neighbour::Text(text) = nearest else { return None };
    stance::of_lead_in(&text.plain(), matches!(earlier, Neighbour::Code(_)))
}

/// Whether what follows an example says that it fails, or shows how Slurm refuses it.
fn is_wrong_by(after: [Neighbour<'_>; 2]) -> bool {
    match after {
        [Neighbour::Code(code), _] => shows_refusal(code),
        [Neighbour::Text(text), Neighbour::Code(code)] if shows_refusal(code) => {
            let text = text.plain();
            stance::introduces_result(&text) || stance::looks_back_at_failure(&text, false)
        }
        [Neighbour::Text(text), then] => {
            let is_example = matches!(then, Neighbour::Code(code) if mentions_slurm(&code.text));
            stance::looks_back_at_failure(&text.plain(), is_example)
        }
        [Neighbour::Other, _] => false,
    }
}

/// Whether a block is Slurm's refusal, with no job of its own that could have caused it.
fn shows_refusal(code: &Code) -> bool {
    let gives_options = |line: &str| mentions_slurm(line) && line.contains(" -");
    let mut lines = code.text.lines();
    lines
        .find(|line| stance::is_refusal(line) || gives_options(line))
        .is_some_and(stance::is_refusal)
}

/// The inline code that its sentence, its column or a stroke through it calls wrong, in order.
fn mentions_called_wrong<'a>(prose: &Prose<'a>) -> Vec<&'a Span> {
    let is_in_wrong_column = match prose.position {
        Position::OutsideTables => false,
        Position::TableHead => return Vec::new(),
        Position::Below(head) => stance::of_label(&head.plain()) == Some(Stance::Wrong),
    };
    let (mut text, mut mentions) = (String::new(), Vec::new());
    for piece in prose.text.pieces() {
        let at = text.len();
        text.push_str(if piece.is_code { CODE } else { piece.text });
        if piece.is_code {
            mentions.push((at, piece));
        }
    }
    mentions.retain(|&(at, ref mention)| {
        let before = &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at];
        let after = &text[at + CODE.len()..text.floor_char_boundary(at + REACH)];
        is_in_wrong_column
            || mention.style == TextStyle::Struck
            || stance::calls_mention_wrong(before, after)
    });
    mentions.into_iter().map(|(_, mention)| mention.span).collect()
}
