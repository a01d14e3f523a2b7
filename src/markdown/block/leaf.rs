//! Paragraphs, headings, rules and displayed maths.

use super::Taken;
use crate::markdown::attributes;
use crate::markdown::lines::{Line, Run, SPACES, TAB, next_filled, span_of};
use crate::markdown::options::MathsMarks;
use crate::markdown::parser::PageParser;
use crate::markdown::tree::{Attributes, Block, BlockKind, Inline, InlineKind};
use crate::markdown::values::TemplateCall;

pub fn is_rule(line: &Line) -> bool {
    let Some(mark) = line.body.chars().next().filter(|mark| "*-_".contains(*mark)) else {
        return false;
    };
    line.body.chars().all(|c| c == mark || SPACES.contains(&c))
        && line.body.matches(mark).count() >= 3
}

pub fn rule(lines: &[Line], out: &mut Vec<Block>) -> Taken {
    is_rule(&lines[0]).then(|| {
        out.push(Block::new(BlockKind::Rule, lines[0].span()));
        1
    })
}

/// The level of the heading that a line of `=` or `-` makes of the text above it.
fn underline(line: &Line) -> Option<usize> {
    let is_all = |mark| line.trimmed().bytes().all(|byte| byte == mark);
    let level = match line.body.bytes().next()? {
        b'=' if is_all(b'=') => 1,
        b'-' if is_all(b'-') => 2,
        _ => return None,
    };
    (line.indent < TAB).then_some(level)
}

impl<'a> PageParser<'a> {
    /// How many `#` make this line a heading.
    pub(super) fn heading_marks(&self, line: &Line) -> Option<usize> {
        let marks = line.body.bytes().take_while(|&byte| byte == b'#').count();
        let rest = &line.body[marks..];
        let is_plain = (1..=6).contains(&marks) && (rest.is_empty() || rest.starts_with(SPACES));
        let is_tolerated =
            marks > 0 && line.indent == 0 && self.is_mkdocs() && !self.options.headings.need_space;
        (is_plain || is_tolerated).then_some(marks.min(6))
    }

    pub(super) fn heading(&mut self, lines: &[Line<'a>], out: &mut Vec<Block>) -> Taken {
        let level = self.heading_marks(&lines[0])?;
        let mut text = [without_closing_marks(lines[0].after(level))];
        let attributes = self.take_trailing_attributes(&mut text[0], self.is_mkdocs());
        text[0] = without_closing_marks(text[0]);
        let level = level.saturating_add_signed(lines[0].heading_shift.into()).max(1);
        let block = Block::new(self.heading_kind(level), lines[0].span());
        out.push(Block { attributes, content: self.inlines(&text), ..block });
        Some(1)
    }

    fn heading_kind(&self, level: usize) -> BlockKind {
        let level = level + usize::from(self.options.headings.base_level.saturating_sub(1));
        BlockKind::Heading(level.min(6) as u8)
    }

    /// Takes an attribute list off the end of a heading, term or cell.
    pub(super) fn take_trailing_attributes(&self, line: &mut Line, any_words: bool) -> Attributes {
        match attributes::list_at_end(line.trimmed()) {
            Some((text, list)) if self.options.attributes && (list.is_certain || any_words) => {
                *line = line.until(text.len());
                list.attributes
            }
            _ => Attributes::default(),
        }
    }

    /// The attributes of a line that holds nothing but a list.
    pub(super) fn attribute_line(&self, line: &Line) -> Option<Attributes> {
        let list = attributes::list_at(line.body)?;
        let is_alone = list.len == line.trimmed().len();
        (self.options.attributes && list.is_certain && is_alone).then_some(list.attributes)
    }

    pub(super) fn paragraph(&mut self, lines: &mut [Line<'a>], out: &mut Vec<Block>) -> usize {
        let mut len = 1;
        while let Some(line) = lines.get(len) {
            // To Python-Markdown, dashes below several lines are a rule.
            let may_underline = if self.is_mkdocs() { len == 1 } else { !line.is_lazy };
            if may_underline && let Some(level) = underline(line) {
                let block = Block::new(self.heading_kind(level), span_of(&lines[..=len]));
                let attributes =
                    self.take_trailing_attributes(&mut lines[len - 1], self.is_mkdocs());
                out.push(Block { attributes, content: self.inlines(&lines[..len]), ..block });
                return len + 1;
            }
            // A lazy line was found to be text while it still had its indentation.
            let is_text = line.is_lazy && !line.is_blank() && !self.is_mkdocs();
            if !is_text && (self.interrupts(&lines[len..]) || self.starts_sub_list(line)) {
                break;
            }
            len += 1;
        }
        if let Some(next) = next_filled(lines, len).filter(|&at| self.is_definition(&lines[at])) {
            return next + self.terms_and_definition(lines, len, next, out);
        }
        let span = span_of(&lines[..len]);
        if let Some(kind) = self.marker_kind(&lines[..len]) {
            out.push(Block::new(kind, span));
            return len;
        }
        self.check_for_broken_table(&lines[..len]);
        let attributes = if len > 1 { self.attribute_line(&lines[len - 1]) } else { None };
        let content = self.inlines(&lines[..len - usize::from(attributes.is_some())]);
        let attributes = attributes.unwrap_or_default();
        let is_lone_tag = attributes.is_empty() && is_lone_tag(&content);
        let kind = if is_lone_tag { BlockKind::Plain } else { BlockKind::Paragraph };
        out.push(Block { attributes, content, ..Block::new(kind, span) });
        // A fence or sub-list that is indented far below text is not indented code.
        match lines.get(len).filter(|line| line.indent >= TAB && !line.is_blank()) {
            Some(line) if self.starts_sub_list(line) => {
                len + self.list(&mut lines[len..], out).unwrap_or(0)
            }
            Some(_) => len + self.fence(&mut lines[len..], out).unwrap_or(0),
            None => len,
        }
    }

    /// What a paragraph stands for, if it is not text.
    fn marker_kind(&self, lines: &[Line]) -> Option<BlockKind> {
        match lines {
            [line] if line.trimmed() == self.options.headings.contents_marker => {
                Some(BlockKind::Contents)
            }
            [line] if line.trimmed() == "[TAGS]" => Some(BlockKind::Listing),
            [first, ..] if first.body.starts_with("{{") => {
                let text = Run::verbatim(lines).text;
                let is_call =
                    self.call_at(&text) == Some((TemplateCall::Component, text.trim_end().len()));
                is_call.then_some(BlockKind::Component)
            }
            _ => None,
        }
    }

    /// Reads `$$…$$`, `\[…\]` or `\begin{…}…\end{…}` on lines of their own.
    pub(super) fn maths(&mut self, lines: &[Line<'a>], out: &mut Vec<Block>) -> Taken {
        let first = lines[0].trimmed();
        let (marks, open, close) = match first.get(..2)? {
            "$$" => (MathsMarks::TwoDollars, 2, "$$".to_owned()),
            "\\[" => (MathsMarks::Square, 2, "\\]".to_owned()),
            _ => {
                let (name, _) = first.strip_prefix("\\begin{")?.split_once('}')?;
                (MathsMarks::Begin, 0, format!("\\end{{{name}}}"))
            }
        };
        self.options.maths_marks.contains(&marks).then_some(())?;
        let mut filled = lines.iter().take_while(|line| !line.is_blank()).enumerate();
        let (last, _) = filled.find(|(at, line)| {
            !self.budget.scan(line.body.len() + 8)
                || line.body[if *at == 0 { open } else { 0 }..].contains(&close)
        })?;
        let text = Run::verbatim(&lines[..=last]).text;
        let inside = text.trim_end().get(open..)?.strip_suffix(&close)?;
        if inside.contains(&close) {
            return None;
        }
        let tex = if open == 0 { text.trim_end() } else { inside.trim() };
        let span = span_of(&lines[..=last]);
        let formula = self.formula(tex, true, &span);
        out.push(Block::new(BlockKind::Maths(formula), span));
        Some(last + 1)
    }
}

/// Whether a paragraph is only the start or end of an element that holds further blocks.
fn is_lone_tag(content: &[Inline]) -> bool {
    matches!(content, [Inline { kind: InlineKind::Html(html), .. }] if !html.text.starts_with("<img"))
}

fn without_closing_marks(line: Line) -> Line {
    let text = line.trimmed().trim_end_matches('#');
    let is_closed = text.is_empty() || text.ends_with(SPACES);
    if is_closed { line.until(text.trim_end_matches(SPACES).len()) } else { line }
}
