//! Pairs `<!-- clusterdoc: begin … -->` with `<!-- clusterdoc: end -->`.
//!
//! `--fix` writes between the two, so a pair that leaves any doubt about where it ends is reported,
//! and is no kept block.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::suggest;
use base::text::{leading, offset_in};

use super::checker_comments::{self, KEYWORDS};
use super::lines::{SPACES, join_spans};
use super::rules::{INVALID_BLOCK, MALFORMED_TABLE};
use super::tree::{Block, BlockKind, InlineKind, KeptBlock, walk_inlines};

const SAME_LEVEL: &str = "with the same indentation and in the same file";

enum Marker {
    /// Holds what follows `begin`.
    Begin(Span),
    End,
    Checksum,
    /// It may have been meant as one of the others. Holds why it is not, unless that is reported
    /// with the checker comments.
    Misspelt(Option<&'static str>),
}

/// A `begin` that waits for its `end`.
struct Open {
    /// Its index among the blocks of its container.
    at: usize,
    comment: Span,
    call: Span,
    /// Whether a fault within it has been reported.
    is_spoilt: bool,
}

#[derive(Default)]
struct Pairing {
    faults: Vec<Diagnostic>,
    /// The checksums outside any pair.
    strays: Vec<Span>,
    kept: Vec<Span>,
}

/// Makes one block of each pair of markers and what lies between, and takes all markers out.
pub fn pair(blocks: &mut Vec<Block>, faults: &mut Vec<Diagnostic>) {
    let mut pairing = Pairing::default();
    pairing.container(blocks, None);
    // A cell too many makes the block stale, and that one finding says so.
    let is_kept = |span: &Span| pairing.kept.iter().any(|block| block.contains(span));
    faults.retain(|fault| !(fault.is(&MALFORMED_TABLE) && is_kept(&fault.span)));
    if pairing.faults.is_empty() {
        for stray in std::mem::take(&mut pairing.strays) {
            pairing.report(&stray, "this checksum is in no kept block", "remove it");
        }
    }
    faults.append(&mut pairing.faults);
}

impl Pairing {
    /// `outer` is the block that is open around this container.
    fn container(&mut self, blocks: &mut Vec<Block>, mut outer: Option<&mut Open>) {
        let (mut open, mut pairs, mut markers) = (None::<Open>, Vec::new(), Vec::new());
        // How many `begin`s were reported for want of an `end`, which may yet come.
        let mut awaited = 0_usize;
        for (at, block) in blocks.iter_mut().enumerate() {
            let around = open.as_mut().or(outer.as_deref_mut());
            let Some(marker) = marker(block) else {
                let is_misplaced = self.report_inline_markers(block);
                let mut around = around;
                around.iter_mut().for_each(|it| it.is_spoilt |= is_misplaced);
                self.container(&mut block.children, around);
                continue;
            };
            let comment = block.span.clone();
            if !matches!(marker, Marker::Misspelt(None)) {
                markers.push(at);
            }
            match marker {
                Marker::Begin(call) => {
                    let is_spoilt = around.is_some();
                    if let Some(around) = around {
                        around.is_spoilt = true;
                        let message = "this block begins before the one above it has ended";
                        let fault = Diagnostic::new(&INVALID_BLOCK, comment.clone(), message)
                            .related(around.comment.clone(), "that one begins here")
                            .help("end that one first, with `<!-- clusterdoc: end -->`");
                        self.faults.push(fault);
                    }
                    awaited += usize::from(open.is_some());
                    open = Some(Open { at, comment, call, is_spoilt });
                }
                Marker::End => match open.take() {
                    Some(open) if open.is_spoilt => {}
                    Some(open) => {
                        pairs.extend(self.kept(&open, &comment).map(|it| (open.at, at, it)))
                    }
                    None if awaited > 0 => awaited -= 1,
                    None => {
                        outer.iter_mut().for_each(|it| it.is_spoilt = true);
                        let help = format!(
                            "put `<!-- clusterdoc: begin COMPONENT -->` above it, {SAME_LEVEL}"
                        );
                        self.report(&comment, "this `end` has no `begin`", &help);
                    }
                },
                Marker::Checksum if around.is_none() => self.strays.push(comment),
                Marker::Checksum => {}
                Marker::Misspelt(help) => {
                    match (help, &around) {
                        (Some(help), _) => self.report(&comment, "this marker is misspelt", help),
                        (None, Some(around)) if !around.is_spoilt => {
                            let message = "this comment leaves open where the block ends";
                            let help = "correct it, or move it out of the block";
                            self.report(&comment, message, help);
                        }
                        (None, _) => {}
                    }
                    around.into_iter().for_each(|it| it.is_spoilt = true);
                }
            }
        }
        if let Some(open) = open.filter(|open| !open.is_spoilt) {
            let help = format!("put `<!-- clusterdoc: end -->` below it, {SAME_LEVEL}");
            self.report(&open.comment, "this `begin` has no `end`", &help);
        }
        if !markers.is_empty() {
            *blocks = self.regroup(std::mem::take(blocks), &markers, pairs);
        }
    }

    /// The blocks without the markers, and with those of each pair as the children of one.
    fn regroup(
        &mut self,
        blocks: Vec<Block>,
        markers: &[usize],
        pairs: Vec<(usize, usize, KeptBlock)>,
    ) -> Vec<Block> {
        let (mut out, mut pairs) = (Vec::<Block>::new(), pairs.into_iter().peekable());
        // The index of the `end` of the pair that is being filled.
        let mut until = None;
        for (at, block) in blocks.into_iter().enumerate() {
            if let Some((_, end, kept)) = pairs.next_if(|(begin, ..)| *begin == at) {
                until = Some(end);
                out.push(Block::new(BlockKind::Kept(Box::new(kept)), block.span));
                continue;
            }
            match out.last_mut().filter(|_| until.is_some()) {
                Some(kept) if until == Some(at) => {
                    kept.span = join_spans(&kept.span, &block.span);
                    self.kept.push(kept.span.clone());
                    until = None;
                }
                _ if markers.binary_search(&at).is_ok() => {}
                Some(kept) => kept.children.push(block),
                None => out.push(block),
            }
        }
        out
    }

    /// What lies between two markers in their file, if it can be written there.
    fn kept(&mut self, open: &Open, end: &Span) -> Option<KeptBlock> {
        if let Some(printed) = [&open.comment, end].into_iter().find(|it| is_printed(it)) {
            let help = "type it out, since `--fix` cannot write into what a template prints";
            self.report(printed, "a template prints this marker, or a part of it", help);
            return None;
        }
        let (begin, end) = (open.comment.as_written(), end.as_written());
        if begin.path() != end.path() || end.range().start < begin.range().end {
            let help = "put both markers into the page, or both into the snippet";
            self.report(&end, "the `begin` of this block is in another file", help);
            return None;
        }
        let file = begin.source();
        let first_line = file.line_around(begin.range().end);
        let last_line = file.line_around(end.range().start);
        let margin = &file.text[last_line.start..end.range().start];
        let rest = &file.text[begin.range().end..first_line.end];
        let crowded = match () {
            () if !rest.trim_matches(SPACES).is_empty() => &begin,
            () if !is_margin(margin) => &end,
            () => {
                let inside = file.span(first_line.end + 1..last_line.start);
                let (call, margin) = (open.call.as_written(), margin.to_owned());
                return Some(KeptBlock { begin, call, inside, margin });
            }
        };
        self.report_crowded(crowded);
        None
    }

    /// Reports the markers that stand within a block's text, and says whether there are any.
    fn report_inline_markers(&mut self, block: &Block) -> bool {
        let before = self.faults.len();
        for run in block.runs() {
            walk_inlines(run, &mut |inline| {
                if let InlineKind::Html(html) = &inline.kind
                    && let Some(inside) = html.text.strip_prefix("<!--")
                    && let Some(rest) = checker_comments::addressed(inside)
                    && matches!(keyword(rest), "begin" | "end")
                {
                    self.report_crowded(&inline.span);
                }
            });
        }
        self.faults.len() > before
    }

    fn report_crowded(&mut self, marker: &Span) {
        let help = "give it a line of its own, indented like the text around it";
        self.report(marker, "this marker stands within other text", help);
    }

    fn report(&mut self, at: &Span, message: &str, help: &str) {
        self.faults.push(Diagnostic::new(&INVALID_BLOCK, at.clone(), message).help(help));
    }
}

/// Whether the start of a line holds only indentation and the marks of quotations.
pub fn is_margin(start: &str) -> bool {
    start.chars().all(|c| c == '>' || SPACES.contains(&c))
}

/// Whether a template has made a part of a comment, or repeats it in a loop or a macro.
fn is_printed(comment: &Span) -> bool {
    let written = comment.as_written();
    written.text() != comment.text() || written.bytes_on_disk() != comment.bytes_on_disk()
}

fn keyword(text: &str) -> &str {
    leading(text.trim_start(), char::is_alphanumeric)
}

fn marker(block: &Block) -> Option<Marker> {
    let inside = checker_comments::comment(block)?;
    let Some(rest) = checker_comments::addressed(inside) else {
        let name = leading(inside.trim_start(), |c| c.is_alphanumeric() || "-_".contains(c));
        let rest = inside.trim_start()[name.len()..].trim_start().trim_start_matches([':', ';']);
        let is_meant = matches!(keyword(rest), "begin" | "end")
            && suggest::closest(name, ["clusterdoc"]).is_some();
        return is_meant.then_some(Marker::Misspelt(Some("start it with `<!-- clusterdoc:`")));
    };
    let word = keyword(rest);
    let after = rest.trim_start()[word.len()..].trim();
    Some(match word {
        "begin" => {
            let start = offset_in(block.span.text(), after);
            Marker::Begin(block.span.part(start..start + after.len()))
        }
        "end" if after.is_empty() => Marker::End,
        "end" => Marker::Misspelt(Some("`end` stands alone: write `<!-- clusterdoc: end -->`")),
        "checksum" => Marker::Checksum,
        _ if KEYWORDS.contains(&word) => return None,
        _ => Marker::Misspelt(None),
    })
}
