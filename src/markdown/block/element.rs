//! Blocks of raw HTML, and elements with Markdown inside.
//!
//! CommonMark ends a block of HTML at a blank line, and Python-Markdown at the end tag. Here the
//! element reaches to its end tag, but text after a blank line within it is Markdown.

use base::text::among;

use super::Taken;
use crate::markdown::fence::Fence;
use crate::markdown::lines::{Line, Run, dedent, span_of};
use crate::markdown::markup::{self, CommentEnd, LeftOpen};
use crate::markdown::parser::{PageParser, Within};
use crate::markdown::raw_html::{TagEnd, attributes_of, tag_name};
use crate::markdown::tree::{Attributes, Block, BlockKind};

/// Elements that start a block of HTML at the start of a line.
#[rustfmt::skip]
const BLOCK_TAGS: &[&str] = &[
    "address", "article", "aside", "audio", "blockquote", "body", "canvas", "caption", "center",
    "colgroup", "dd", "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure",
    "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "head", "header", "hgroup", "hr", "html",
    "iframe", "legend", "li", "link", "main", "map", "menu", "meta", "nav", "noscript", "object",
    "ol", "p", "picture", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead",
    "tr", "ul", "video",
];

/// Elements whose content is never Markdown.
const VERBATIM_TAGS: &[&str] = &["pre", "script", "style", "textarea", "svg", "math"];

/// Elements that hold text rather than blocks.
#[rustfmt::skip]
const TEXT_TAGS: &[&str] = &[
    "address", "caption", "dd", "dt", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6", "legend",
    "li", "p", "summary", "td", "th",
];

/// Block elements that have no end tag.
const EMPTY_TAGS: &[&str] = &["hr", "link", "meta"];

/// How far into a line a second `<script>` is looked for, which shows that the first is left open.
const MAX_LEAD: usize = 256;

/// A line, by its index, and an offset in its body.
type Point = (usize, usize);

/// Where an end tag starts and ends.
struct EndTag {
    line: usize,
    start: usize,
    end: usize,
}

pub enum HtmlStart {
    /// A comment or the like, and the point after its end.
    Verbatim(Point),
    Tag(&'static str),
    EndTag,
}

/// Leaves what follows `end` on its line to be read next, and counts the lines before that.
fn take_until(lines: &mut [Line], (line, offset): Point) -> usize {
    let rest = lines[line].part(&lines[line].body[offset..]);
    if rest.is_blank() {
        return line + 1;
    }
    lines[line] = rest;
    line
}

fn lines_until<'a>(lines: &[Line<'a>], (line, offset): Point) -> Vec<Line<'a>> {
    lines[..line].iter().copied().chain([lines[line].until(offset)]).collect()
}

impl<'a> PageParser<'a> {
    pub(super) fn html_start(&self, lines: &[Line]) -> Option<HtmlStart> {
        let text = lines[0].body;
        if text.starts_with("<!--") {
            return Some(HtmlStart::Verbatim(self.comment_end(lines)));
        }
        let ends = [("<?", "?>"), ("<![CDATA[", "]]>"), ("<!DOCTYPE", ">")];
        if let Some((_, end)) = ends.iter().find(|(start, _)| text.starts_with(start)) {
            return self.point_after(lines, end).map(HtmlStart::Verbatim);
        }
        let (name, is_end) = tag_name(text)?;
        if !is_end && let Some(name) = among(VERBATIM_TAGS, name) {
            let end = self.end_tag(lines, name, (0, 1), false)?;
            // An icon within a sentence is not a block.
            let is_alone = lines[end.line].trimmed().len() == end.end || name != "svg";
            return is_alone.then_some(HtmlStart::Verbatim((end.line, end.end)));
        }
        let name = among(BLOCK_TAGS, name)?;
        if is_end {
            return Some(HtmlStart::EndTag);
        }
        let tag = self.budget.find(text, ">").map(|end| &text[..=end]);
        (!tag.is_some_and(|tag| self.is_placeholder(tag))).then_some(HtmlStart::Tag(name))
    }

    /// The point after the comment that these lines start with.
    ///
    /// One that is never closed takes its paragraph, or all up to the end of the fence whose arrow
    /// a browser would take for its end.
    fn comment_end(&self, lines: &[Line]) -> Point {
        let (mut end, mut fence_end) = (CommentEnd::default(), None);
        for (at, line) in lines.iter().enumerate() {
            let starts_another =
                end.has_passed_arrow && !end.is_in_fence() && line.body.contains("<!--");
            if starts_another || !self.budget.lines(1) {
                break;
            }
            let found = end.find(line.body, line.indent);
            self.budget.scan(found.unwrap_or(line.body.len()));
            if let Some(offset) = found {
                return (at, offset);
            }
            if end.has_passed_arrow && !end.is_in_fence() {
                fence_end.get_or_insert(at);
            }
        }
        let last = match fence_end {
            Some(last) => last,
            None if end.has_passed_arrow => lines.len() - 1,
            None => lines.iter().take_while(|line| !line.is_blank()).count().max(1) - 1,
        };
        (last, lines[last].body.len())
    }

    fn point_after(&self, lines: &[Line], end: &str) -> Option<Point> {
        let mut lines = lines.iter().enumerate().take_while(|_| self.budget.lines(1));
        lines.find_map(|(at, line)| Some((at, self.budget.find(line.body, end)? + end.len())))
    }

    pub(super) fn html_block(&mut self, lines: &mut [Line<'a>], out: &mut Vec<Block>) -> Taken {
        let name = match self.html_start(lines)? {
            HtmlStart::Verbatim(end) => {
                out.push(self.raw_block(&lines_until(lines, end)));
                return Some(take_until(lines, end));
            }
            HtmlStart::Tag(name) => Some(name),
            HtmlStart::EndTag => None,
        };
        let tag_end = self.tag_end(lines).unwrap_or((0, lines[0].body.len()));
        let name = name.filter(|name| !EMPTY_TAGS.contains(name));
        if let Some(name) = name
            && let Some(attributes) = self.markdown_attributes(lines)
        {
            return Some(self.element(lines, name, attributes, tag_end, out));
        }
        if self.within == Within::RawElement {
            return Some(self.raw_lines(lines, tag_end.0, out));
        }
        let end = match name {
            Some(name) => self.end_tag(lines, name, tag_end, true).map(|end| (end.line, end.end)),
            None => Some(tag_end),
        };
        let Some((last, offset)) = end else { return Some(self.raw_lines(lines, tag_end.0, out)) };
        // Python-Markdown goes on with Markdown right after the end tag. Jinja's `-%}` puts it there.
        let tail = lines[last].part(&lines[last].body[offset..]);
        let is_markdown_after = name.is_some()
            && self.is_mkdocs()
            && self.within != Within::Container
            && tail.trimmed().trim_start().starts_with(|first| first != '<');
        if is_markdown_after {
            lines[last] = lines[last].until(offset);
        }
        let len = self.raw_lines(&lines[..=last], tag_end.0, out);
        self.read_into(&mut lines[len..=last], Within::RawElement, out);
        if is_markdown_after {
            lines[last] = tail;
            return Some(last);
        }
        Some(last + 1)
    }

    /// Takes the lines up to `from`, and those after it until one starts something else.
    fn raw_lines(&mut self, lines: &[Line<'a>], from: usize, out: &mut Vec<Block>) -> usize {
        let is_other = |&at: &usize| {
            let (line, rest) = (&lines[at], &lines[at..]);
            line.is_blank()
                || self.fence_len(rest).is_some()
                || (line.body.starts_with("##") && self.heading_marks(line).is_some())
                || match self.html_start(rest) {
                    Some(HtmlStart::Verbatim(_)) => true,
                    Some(HtmlStart::Tag(_)) => self.markdown_attributes(rest).is_some(),
                    Some(HtmlStart::EndTag) | None => false,
                }
        };
        let end_after = |line: usize| (line + 1..lines.len()).find(is_other).unwrap_or(lines.len());
        let (mut start, mut len) = (0, end_after(from));
        while let Some(last) = self.awaited_line(&lines[start..len], &lines[len..]) {
            (start, len) = (len + last, end_after(len + last));
        }
        // Within a container, Python-Markdown takes tags for part of a paragraph.
        out.push(if self.within == Within::Container && self.is_mkdocs() {
            let block = Block::new(BlockKind::Plain, span_of(&lines[..len]));
            Block { content: self.inlines(&lines[..len]), ..block }
        } else {
            self.raw_block(&lines[..len])
        });
        len
    }

    /// Which of the `later` lines ends a comment, script or the like that `taken` leaves open.
    fn awaited_line(&self, taken: &[Line<'a>], later: &[Line]) -> Option<usize> {
        later.first()?;
        let (start, end) = match markup::first_left_open(&Run::verbatim(taken).text)? {
            LeftOpen::Element(name) => (format!("<{name}"), format!("</{name}")),
            _ => ("<!--".to_owned(), "-->".to_owned()),
        };
        let lines = later.iter().take_while(|line| self.budget.scan(line.body.len() + 8));
        let lines = lines.map(|line| line.body.to_ascii_lowercase());
        let mut last = None;
        for (at, line) in lines.take_while(|line| !line.contains(&start)).enumerate() {
            if line.contains(&end) {
                return Some(at);
            }
            last = Some(at);
        }
        // The text of a comment stays hidden even if nothing ends it.
        if start == "<!--" { last } else { None }
    }

    fn raw_block(&mut self, lines: &[Line<'a>]) -> Block {
        let run = Run::verbatim(lines);
        let comment = run.text.strip_prefix("<!--").filter(|it| it.ends_with("-->"));
        let kind = match comment {
            Some(text) if text.trim_start().starts_with("material/tags") => BlockKind::Listing,
            _ => BlockKind::Html(self.html(&run, 0..run.text.len())),
        };
        Block::new(kind, span_of(lines))
    }

    /// The point after the `>` of the tag that these lines start with.
    fn tag_end(&self, lines: &[Line]) -> Option<Point> {
        let mut end = TagEnd::default();
        let filled = lines.iter().enumerate().take_while(|(_, line)| !line.is_blank());
        filled.take_while(|_| self.budget.lines(1)).find_map(|(at, line)| {
            let found = end.find(line.body);
            self.budget.scan(found.unwrap_or(line.body.len()));
            Some((at, found?))
        })
    }

    /// The attributes of the tag that these lines start with, if it asks for Markdown.
    fn markdown_attributes(&self, lines: &[Line]) -> Option<Attributes> {
        if !self.options.markdown_in_html {
            return None;
        }
        let end = self.tag_end(lines)?;
        let tag = Run::verbatim(&lines_until(lines, end)).text;
        let attributes = tag.contains("markdown").then(|| attributes_of(&tag))?;
        attributes.get("markdown").is_some_and(|mode| mode != "0").then_some(attributes)
    }

    /// The end tag of an element whose content starts at `from`.
    fn end_tag(&self, lines: &[Line], name: &str, from: Point, has_code: bool) -> Option<EndTag> {
        let (mut line, mut at) = from;
        let mut open = 1;
        while let Some(text) = lines.get(line).map(|line| line.body) {
            if at == 0 && has_code && Fence::opened_by(&lines[line]).is_some() {
                line += self.fence_len(&lines[line..]).unwrap_or(1);
                continue;
            }
            let next = text.as_bytes().get(at..).and_then(|rest| memchr::memchr2(b'<', b'`', rest));
            if !self.budget.scan(16 + next.unwrap_or(text.len().saturating_sub(at))) {
                break;
            }
            let Some(start) = next.map(|next| at + next) else {
                (line, at) = (line + 1, 0);
                continue;
            };
            let rest = &text[start..];
            at = start
                + if has_code && rest.starts_with('`') { self.code_span_len(rest) } else { 1 };
            match tag_name(rest).filter(|(found, _)| found.eq_ignore_ascii_case(name)) {
                Some((_, true)) if open == 1 => {
                    let end = start + rest.find('>').map_or(rest.len(), |end| end + 1);
                    return Some(EndTag { line, start, end });
                }
                Some((_, true)) => open -= 1,
                // A paragraph ends where the next one starts.
                Some((_, false)) if name == "p" => return None,
                Some((_, false))
                    if markup::is_text_element(name)
                        && start < MAX_LEAD
                        && markup::reopens(&text[..start]) =>
                {
                    return None;
                }
                Some((_, false)) if has_code || name == "svg" => open += 1,
                _ => {}
            }
        }
        None
    }

    fn element(
        &mut self,
        lines: &mut [Line<'a>],
        name: &'static str,
        mut attributes: Attributes,
        from: Point,
        out: &mut Vec<Block>,
    ) -> usize {
        let mode = attributes.remove("markdown").unwrap_or_default();
        let is_text = mode == "span" || (mode != "block" && TEXT_TAGS.contains(&name));
        let end = self.end_tag(lines, name, from, true).unwrap_or_else(|| {
            let blank = lines.iter().position(|line| is_text && line.is_blank());
            let line = blank.unwrap_or(lines.len()) - 1;
            EndTag { line, start: lines[line].body.len(), end: lines[line].body.len() }
        });
        let level = name.strip_prefix('h').and_then(|level| level.parse().ok());
        let kind = level.map_or_else(|| BlockKind::Element(name.to_owned()), BlockKind::Heading);
        let mut block = Block { attributes, ..Block::new(kind, span_of(&lines[..=end.line])) };
        let mut inside = lines_until(&lines[from.0..], (end.line - from.0, end.start));
        inside[0] = inside[0].part(&inside[0].body[from.1..]);
        self.budget.lines(inside.len() * 8);
        if is_text || level.is_some() {
            block.content = self.inlines(&inside);
        } else {
            dedent(&mut inside[1..]);
            block.children = self.blocks(&mut inside, Within::MarkdownElement);
        }
        out.push(block);
        take_until(lines, (end.line, end.end))
    }
}
