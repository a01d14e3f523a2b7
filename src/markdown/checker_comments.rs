//! `<!-- clusterdoc: … -->` comments, which tell the checks how to treat the block after them.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::suggest;
use base::text::offset_in;

use super::rules::INVALID_COMMENT;
use super::tree::{Block, BlockKind, CheckerComment, Instruction};

/// The most comments, or rules named in them, before one block.
const MAX_IN_A_ROW: usize = 32;

/// The words that a comment may start with. The last two belong to kept blocks.
pub const KEYWORDS: [&str; 5] = ["expect", "ignore", "cluster", "begin", "end"];

/// Moves the comments out of the tree and into `found`.
pub fn take(
    blocks: &mut Vec<Block>,
    found: &mut Vec<CheckerComment>,
    faults: &mut Vec<Diagnostic>,
) {
    let mut waiting: Vec<(Instruction, Span)> = Vec::new();
    blocks.retain_mut(|block| {
        if let Some(words) = words(block) {
            match read(&block.span, words) {
                Ok(kinds) if waiting.len() + kinds.len() <= MAX_IN_A_ROW => {
                    waiting.extend(kinds.into_iter().map(|kind| (kind, block.span.clone())));
                }
                Ok(_) => {
                    let message = format!("a block has more than {MAX_IN_A_ROW} comments or rules");
                    faults.push(super::limits::exceeded(block.span.clone(), message));
                }
                Err(help) => {
                    let (at, message) = (block.span.clone(), "this comment is not understood");
                    faults.push(Diagnostic::new(&INVALID_COMMENT, at, message).help(help));
                }
            }
            return false;
        }
        if !waiting.is_empty() && comment(block).is_none() {
            let mut places = Vec::new();
            add_places(block, &mut places);
            let placed = |(kind, _)| CheckerComment { kind, block: places.clone() };
            found.extend(waiting.drain(..).map(placed));
        }
        take(&mut block.children, found, faults);
        true
    });
    for (_, span) in waiting {
        let fault = Diagnostic::new(&INVALID_COMMENT, span, "no block follows this comment");
        faults.push(fault.help("put it right before the block, at the same indentation"));
    }
}

/// What is inside a block that is a comment.
pub fn comment(block: &Block) -> Option<&str> {
    let BlockKind::Html(html) = &block.kind else { return None };
    if !html.text.starts_with("<!--") {
        return None;
    }
    let inside = block.span.text().strip_prefix("<!--")?;
    Some(inside.split("-->").next()?.trim_matches('-'))
}

/// What follows `clusterdoc:` inside a comment that starts with it.
pub fn addressed(inside: &str) -> Option<&str> {
    inside.trim_start().strip_prefix("clusterdoc")?.trim_start().strip_prefix(':')
}

fn words(block: &Block) -> Option<Vec<&str>> {
    let words = addressed(comment(block)?)?.split(|c: char| c.is_whitespace() || c == ',');
    Some(words.filter(|word| !word.is_empty()).collect())
}

/// The instructions of a comment, or what to write instead.
fn read(comment: &Span, words: Vec<&str>) -> Result<Vec<Instruction>, String> {
    let place = |word: &str| {
        let start = offset_in(&comment.source().text, word);
        comment.source().span(start..start + word.len())
    };
    match words.as_slice() {
        ["ignore"] => Ok(vec![Instruction::Ignore]),
        ["ignore", ..] => Err("`ignore` stands alone; to name a rule, write `expect RULE`".into()),
        ["cluster", id] => Ok(vec![Instruction::Cluster(place(id))]),
        ["cluster", ..] => Err("name one cluster: `cluster ID`".into()),
        ["expect"] => Err("name the rule: `expect RULE`".into()),
        ["expect", rules @ ..] => {
            Ok(rules.iter().map(|rule| Instruction::Expect(place(rule))).collect())
        }
        _ => Err(suggest::help(words.first().unwrap_or(&""), KEYWORDS)),
    }
}

/// Adds the places of a block: its own, and those of what it includes from other files.
fn add_places(block: &Block, places: &mut Vec<Span>) {
    let mut add = |span: &Span| {
        // What Jinja has printed is one text, which may come from several files.
        let holds = |it: &Span| it.contains(span) && it.as_written().contains(&span.as_written());
        if places.first().is_some_and(holds) {
            return;
        }
        match places.last_mut() {
            Some(last) if holds(last) => {}
            // The next line of the same snippet.
            Some(last)
                if last.path() == span.path()
                    && last.range().end + 1 == span.range().start
                    && last.as_written().path() == span.as_written().path() =>
            {
                *last = super::lines::join_spans(last, span);
            }
            _ => places.push(span.clone()),
        }
    };
    add(&block.span);
    match &block.kind {
        BlockKind::Code(code) => code.lines.iter().for_each(add),
        BlockKind::Table(table) => table.rows.iter().for_each(|row| add(&row.span)),
        _ => {}
    }
    block.children.iter().for_each(|child| add_places(child, places));
}
