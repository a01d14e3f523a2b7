//! Fenced and indented code.

use base::diagnostic::Diagnostic;

use super::Taken;
use crate::markdown::attributes;
use crate::markdown::fence::Fence;
use crate::markdown::lines::{Line, SPACES, TAB, span_of};
use crate::markdown::parser::PageParser;
use crate::markdown::rules::UNCLOSED_FENCE;
use crate::markdown::tree::{Attributes, Block, BlockKind, Code, Numbering};

impl<'a> PageParser<'a> {
    /// The length of the closed fence that these lines open.
    pub(super) fn fence_len(&self, lines: &[Line]) -> Option<usize> {
        if self.budget.is_spent() {
            return None;
        }
        let fence = Fence::opened_by(&lines[0])?;
        let last = lines[1..].iter().position(|line| fence.is_closed_by(line));
        self.budget.lines(last.unwrap_or(lines.len()));
        let last = last? + 1;
        let is_longer = self.is_mkdocs() && lines[last].trimmed() != fence.marks;
        Some(last + 1 + if is_longer { self.lines_to_exact_end(&fence, &lines[last..]) } else { 0 })
    }

    /// To Python-Markdown only the same marks end a block, so a longer row of them is code. But if
    /// the next block opens first, the longer row was a slip, and the distance is 0.
    fn lines_to_exact_end(&self, fence: &Fence, lines: &[Line]) -> usize {
        let has_same_marks =
            |line| Fence::opened_by(line).is_some_and(|it| it.marks == fence.marks);
        let next = lines.iter().position(has_same_marks);
        self.budget.lines(next.unwrap_or(lines.len()));
        next.filter(|&at| fence.is_closed_by(&lines[at])).unwrap_or(0)
    }

    pub(super) fn starts_fence(&self, lines: &[Line]) -> bool {
        Fence::opened_by(&lines[0]).is_some()
            && (lines[0].indent < TAB || self.fence_len(lines).is_some())
    }

    pub(super) fn fence(&mut self, lines: &mut [Line<'a>], out: &mut Vec<Block>) -> Taken {
        let fence = Fence::opened_by(&lines[0])?;
        let closed = self.fence_len(lines);
        if closed.is_none() {
            let message = format!("no line of {} closes this block", fence.marks);
            let fault = Diagnostic::new(&UNCLOSED_FENCE, lines[0].span(), message);
            self.report(fault.help("end the code with the same marks, indented as far as these"));
            // CommonMark would take the rest of the page for code, headings and all.
            if self.is_mkdocs() {
                return None;
            }
        }
        let len = closed.unwrap_or(lines.len());
        let span = span_of(&lines[..len]);
        let (mut code, mut attributes) = self.read_info(fence.info);
        let has_values = attributes.remove("values").is_some_and(|value| value != "false");
        let inside = &mut lines[1..closed.map_or(len, |len| len - 1)];
        self.fill(&mut code, inside, fence.indent, has_values);
        out.push(Block { attributes, ..Block::new(BlockKind::Code(Box::new(code)), span) });
        Some(len)
    }

    pub(super) fn indented_code(&mut self, lines: &mut [Line<'a>], out: &mut Vec<Block>) -> usize {
        let within = lines.iter().take_while(|line| line.is_blank() || line.indent >= TAB).count();
        let len = lines[..within].iter().rposition(|line| !line.is_blank()).unwrap_or(0) + 1;
        let mut code = self.read_info("").0;
        self.fill(&mut code, &mut lines[..len], TAB, false);
        let start = lines[0].whole().1.start;
        let span = lines[0].source.span(start..span_of(&lines[..len]).range().end);
        out.push(Block::new(BlockKind::Code(Box::new(code)), span));
        len
    }

    fn fill(&mut self, code: &mut Code, lines: &mut [Line<'a>], indent: usize, has_values: bool) {
        if self.definitions.is_none() {
            return;
        }
        code.text.reserve(lines.iter().map(|line| line.indent.min(32) + line.body.len() + 1).sum());
        code.lines.reserve(lines.len());
        for line in lines {
            line.strip(indent);
            let (pad, range) = line.whole();
            if !self.budget.keep(pad) {
                return;
            }
            let typed = &line.source.text[range.clone()];
            let span = line.source.span(range.clone());
            let line_start = code.text.len();
            code.text.extend(std::iter::repeat_n(' ', pad));
            if has_values {
                let place = |part: std::ops::Range<usize>| {
                    line.source.span(range.start + part.start..range.start + part.end)
                };
                code.text.push_str(&self.with_values(typed, place));
                let added = code.text[line_start..].matches('\n').count();
                code.lines.extend(std::iter::repeat_n(span.clone(), added));
            } else {
                code.text.push_str(typed);
            }
            code.text.push('\n');
            code.lines.push(span);
        }
    }

    /// Reads `bash title="a"`, `{ .bash title="a" }` or a mixture.
    fn read_info(&self, info: &str) -> (Code, Attributes) {
        let settings = &self.options.code;
        let info = info.trim_matches(SPACES);
        let (first, rest) = info.split_at(info.find([' ', '\t', '{']).unwrap_or(info.len()));
        let (label, rest) = if first.contains('=') { ("", info) } else { (first, rest) };
        let (mut options, rest, _) = attributes::words(rest.split('{').next().unwrap_or(rest));
        let mut language = label.trim_start_matches('.').to_owned();
        let mut attributes = Attributes::default();
        let braces = info.match_indices('{').take(4).find_map(|(at, _)| {
            attributes::list_at(&info[at..]).filter(|list| at + list.len == info.len())
        });
        if let Some(list) = braces {
            attributes = list.attributes;
        } else if rest.is_empty() && info.contains('{') {
            options = attributes::words(&info[label.len()..]).0;
        }
        if language.is_empty()
            && let Some(classes) = attributes.remove("class")
        {
            let (first, others) = classes.split_once(' ').unwrap_or((&classes, ""));
            first.clone_into(&mut language);
            others.split_whitespace().for_each(|class| attributes.set("class", class));
        }
        if let Some(values) = options.remove("values") {
            attributes.set("values", &values);
        }
        let mut take = |name| attributes.remove(name).or_else(|| options.remove(name));
        let code = Code {
            title: take("title").filter(|title| !title.is_empty()),
            numbering: match take("linenums") {
                Some(numbers) => numbering(&numbers),
                None => settings.line_numbers.then_some(Numbering { start: 1, step: 1 }),
            },
            highlighted: take("hl_lines").map(|lines| line_ranges(&lines)).unwrap_or_default(),
            custom: settings.custom_fences.get(&language).cloned(),
            language,
            ..Code::default()
        };
        (code, attributes)
    }
}

/// Reads `"10"` or `"10 5"`: the first number, and how often one is shown. `"0"` is none.
fn numbering(text: &str) -> Option<Numbering> {
    let mut numbers = text.split_whitespace().map(|number| number.parse::<u32>().ok());
    let start = numbers.next().unwrap_or(Some(1)).filter(|&start| start > 0)? as usize;
    Some(Numbering { start, step: numbers.next().flatten().unwrap_or(1).max(1) as usize })
}

fn line_ranges(text: &str) -> Vec<(usize, usize)> {
    let range = |word: &str| {
        let (first, last) = word.split_once('-').unwrap_or((word, word));
        first.parse().ok().zip(last.parse().ok())
    };
    let mut ranges: Vec<_> = text.split([' ', ',']).filter_map(range).collect();
    ranges.sort_unstable();
    ranges
}
