//! Reads lines as blocks.
//!
//! Material's containers nest by indentation, and its pages rely on Python-Markdown's tolerance, so
//! blocks are read here and only their text goes to pulldown-cmark. A container takes its markers
//! off its lines in place and reads them again, which keeps every position true.

mod admonition;
mod body;
mod code;
mod definitions;
mod element;
mod leaf;
mod list;
mod marker;
mod slashes;
mod table;

pub use slashes::FIGURE_KIND;

use self::marker::Marker;
use super::limits::{MAX_ELEMENTS, MAX_NESTING};
use super::lines::{Line, TAB};
use super::parser::{PageParser, Within};
use super::tree::Block;

/// How many lines a block took, or `None` if they do not start that kind of block.
///
/// A block that ends within a line leaves the rest of that line in its place, and does not count it.
type Taken = Option<usize>;

impl<'a> PageParser<'a> {
    pub fn blocks(&mut self, lines: &mut [Line<'a>], within: Within) -> Vec<Block> {
        let mut out = Vec::new();
        self.read_into(lines, within, &mut out);
        out
    }

    /// Adds blocks to `out`, and says whether a blank line stood between any two.
    fn read_into(&mut self, lines: &mut [Line<'a>], within: Within, out: &mut Vec<Block>) -> bool {
        if self.depth > MAX_NESTING && !lines.is_empty() {
            let message = format!("blocks are nested more than {MAX_NESTING} deep");
            self.report_limit(lines[0].span(), message);
            return false;
        }
        let outer = std::mem::replace(&mut self.within, within);
        self.depth += 1;
        let (mut at, mut is_spaced) = (0, false);
        while at < lines.len() {
            if lines[at].is_blank() {
                at += 1;
                continue;
            }
            is_spaced |= !out.is_empty() && at > 0 && lines[at - 1].is_blank();
            let first = lines[at];
            at += self.block(&mut lines[at..], out);
            if !self.budget.elements(1) {
                let message = format!(
                    "the page has more than {MAX_ELEMENTS} elements, or thousands that never close"
                );
                self.report_limit(first.span(), message);
                break;
            }
        }
        self.depth -= 1;
        self.within = outer;
        is_spaced
    }

    /// Reads one block. Each kind has an arm here by its first byte, and one in
    /// [`Self::interrupts`] if it may follow a paragraph without a blank line.
    fn block(&mut self, lines: &mut [Line<'a>], out: &mut Vec<Block>) -> usize {
        if self.is_code(&lines[0]) {
            return self.indented_code(lines, out);
        }
        let first = lines[0].body.as_bytes()[0];
        let taken = match first {
            b'`' | b'~' => self.fence(lines, out),
            b'<' => self.html_block(lines, out),
            _ => None,
        };
        let taken = taken.or_else(|| self.table(lines, out)).or_else(|| match first {
            b'#' => self.heading(lines, out),
            b'>' => self.quote(lines, out),
            b'!' | b'?' | b'=' => self.admonition(lines, out),
            b'/' => self.slashes(lines, out),
            b'[' => self.footnote(lines).or_else(|| self.link_definition(lines)),
            b'$' | b'\\' if self.options.maths => self.maths(lines, out),
            b':' => self.definition(lines, out),
            b'*' | b'-' | b'+' | b'_' | b'0'..=b'9' => leaf::rule(lines, out)
                .or_else(|| self.abbreviation(lines))
                .or_else(|| self.list(lines, out)),
            _ => None,
        });
        taken.unwrap_or_else(|| self.paragraph(lines, out))
    }

    /// Whether a line is indented so far that it is code. HTML is indented for its looks.
    fn is_code(&self, line: &Line) -> bool {
        line.indent >= TAB
            && match self.within {
                Within::RawElement => false,
                Within::MarkdownElement => !line.body.starts_with('<'),
                Within::Page | Within::Container => true,
            }
    }

    /// Whether the first of these lines ends a paragraph that stands right above it.
    fn interrupts(&self, lines: &[Line<'a>]) -> bool {
        let line = &lines[0];
        let Some(first) = line.body.bytes().next() else { return true };
        if matches!(first, b'`' | b'~') && self.starts_fence(lines) {
            return true;
        }
        if self.is_code(line) {
            return false;
        }
        let is_marked = match first {
            b'#' => self.heading_marks(line).is_some(),
            b'>' => true,
            b'<' => self.html_start(lines).is_some(),
            b'!' | b'?' | b'=' => self.admonition_header(line).is_some(),
            b'/' => self.slashes_header(line).is_some(),
            b':' => self.is_definition(line),
            b'[' => self.footnote_at(line).is_some() || self.link_at(lines).is_some(),
            b'*' | b'-' | b'+' | b'_' | b'0'..=b'9' => {
                leaf::is_rule(line)
                    || self.abbreviation_at(line).is_some()
                    || Marker::of(line).is_some_and(|marker| marker.interrupts())
            }
            _ => false,
        };
        is_marked || self.table_columns(lines).is_some()
    }
}
