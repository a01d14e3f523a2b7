//! PyMdown's blocks: `/// name | argument`, options in YAML, content, and `///`.

use base::escape;
use base::source::Source;
use base::yaml;
use serde_json::Value;

use super::admonition::{default_title, push_tab};
use super::{Taken, list};
use crate::markdown::attributes;
use crate::markdown::limits::MAX_ATTRIBUTES;
use crate::markdown::lines::{Line, Run, SPACES, TAB, dedent, join_spans, span_of};
use crate::markdown::parser::PageParser;
use crate::markdown::tree::{Attributes, Block, BlockKind, Html};

/// Marks a figure that is to be numbered: the word before the number, then the number if given.
pub const FIGURE_KIND: &str = "data-numbered";

pub struct SlashesHeader<'a> {
    marks: usize,
    name: &'a str,
    argument: Option<Line<'a>>,
}

impl<'a> PageParser<'a> {
    pub(super) fn slashes_header(&self, line: &Line<'a>) -> Option<SlashesHeader<'a>> {
        let rest = line.trimmed().trim_start_matches('/');
        let marks = line.trimmed().len() - rest.len();
        let (name, argument) = match rest.split_once('|') {
            Some((name, argument)) => (name, Some(line.part(argument))),
            None => (rest, None),
        };
        let name = name.trim_matches(SPACES);
        let is_name = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        (self.options.blocks && marks >= 3 && is_name && !name.is_empty())
            .then_some(SlashesHeader { marks, name, argument })
    }

    /// The index of the line that closes a block.
    fn closing_slashes(&self, lines: &[Line<'a>], marks: usize) -> Option<usize> {
        let (mut at, mut open) = (1, 1);
        while let Some(line) = lines.get(at)
            && self.budget.lines(2)
        {
            if line.indent < TAB && line.body.starts_with("///") {
                if line.trimmed().len() == marks && line.trimmed().bytes().all(|b| b == b'/') {
                    open -= 1;
                } else if self.slashes_header(line).is_some_and(|inner| inner.marks == marks) {
                    open += 1;
                }
            }
            if open == 0 {
                return Some(at);
            }
            at += self.fence_len(&lines[at..]).unwrap_or(1);
        }
        None
    }

    pub(super) fn slashes(&mut self, lines: &mut [Line<'a>], out: &mut Vec<Block>) -> Taken {
        let header = self.slashes_header(&lines[0])?;
        let last = self.closing_slashes(lines, header.marks)?;
        let mut block = Block::new(BlockKind::Admonition, span_of(&lines[..=last]));
        let (settings, taken) = settings(&lines[1..last]);
        for (name, value) in
            settings["attrs"].as_object().into_iter().flatten().take(MAX_ATTRIBUTES)
        {
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            block.attributes.set(&attributes::name(name), &value);
        }
        let first = lines[0];
        let inside = &mut lines[1 + taken..last];
        let argument = header.argument.map_or("", |argument| argument.body);
        match header.name {
            "html" => {
                let name = selector(argument, &mut block.attributes);
                block.kind = BlockKind::Element(name.unwrap_or("div").to_owned());
                self.fill_element(&mut block, inside, settings["markdown"].as_str());
            }
            "define" => block = self.define(block, inside),
            name if name.ends_with("caption") => {
                let mut caption = Block::new(element("figcaption"), block.span.clone());
                caption.children = self.blocks(inside, self.within);
                block = figure(block, caption, name, argument, out);
            }
            name => {
                let is_general = matches!(name, "admonition" | "details" | "tab");
                let class = if is_general { settings["type"].as_str().unwrap_or("") } else { name };
                if !class.is_empty() {
                    block.attributes.set("class", class);
                }
                block.content = match header.argument {
                    Some(title) => self.inlines(&[title]),
                    None => default_title(class, &first),
                };
                block.children = self.blocks(inside, self.within);
                if name == "tab" {
                    block.kind = BlockKind::Tab { selected: settings["select"] == true };
                    push_tab(out, block, settings["new"] == true);
                    return Some(last + 1);
                } else if name == "details" || settings["open"].is_boolean() {
                    block.kind = BlockKind::Details;
                }
                if settings["open"] == true {
                    block.attributes.set("open", "");
                }
            }
        }
        out.push(block);
        Some(last + 1)
    }

    fn fill_element(&mut self, block: &mut Block, inside: &mut [Line<'a>], mode: Option<&str>) {
        let is_any = |names: &[&str]| names.iter().any(|name| block.is_element(name));
        // Markdown, and the values in it, would become a part of the code.
        let is_code = matches!(&block.kind, BlockKind::Element(name)
            if ["script", "style"].iter().any(|code| code.eq_ignore_ascii_case(name)));
        let mode = mode.filter(|mode| *mode != "auto" && !is_code).unwrap_or(match () {
            () if is_code => "html",
            () if is_any(&["pre", "code", "textarea"]) => "raw",
            () if is_any(&["p", "span", "a", "summary", "td", "th", "li", "dt"]) => "inline",
            () => "block",
        });
        match mode {
            "inline" => block.content = self.inlines(inside),
            "raw" | "html" if !inside.is_empty() => {
                dedent(inside);
                let run = Run::verbatim(inside);
                let html = match mode {
                    "raw" => Html { text: escape::html(&run.text), ..Html::default() },
                    _ if is_code => Html { text: run.text, ..Html::default() },
                    _ => self.html(&run, 0..run.text.len()),
                };
                block.children.push(Block::new(BlockKind::Html(html), span_of(inside)));
            }
            _ => block.children = self.blocks(inside, self.within),
        }
    }

    /// Reads a list of terms in which paragraphs are terms, and list items their definitions.
    fn define(&mut self, mut list: Block, inside: &mut [Line<'a>]) -> Block {
        list.kind = element("dl");
        for block in self.blocks(inside, self.within) {
            if matches!(block.kind, BlockKind::List(_)) {
                for mut item in block.children {
                    if item.children.len() == 1 {
                        list::tighten(&mut item);
                    }
                    list.children.push(Block { kind: element("dd"), ..item });
                }
            } else if matches!(block.kind, BlockKind::Paragraph) {
                list.children.push(Block { kind: element("dt"), ..block });
            } else {
                let definition = Block::new(element("dd"), block.span.clone());
                list.children.push(Block { children: vec![block], ..definition });
            }
        }
        list
    }
}

fn element(name: &str) -> BlockKind {
    BlockKind::Element(name.to_owned())
}

/// The options that are indented right below a header, and their number of lines.
fn settings(lines: &[Line]) -> (Value, usize) {
    let len = lines.iter().take_while(|line| line.indent >= TAB && !line.is_blank()).count();
    let mut typed = lines[..len].to_vec();
    dedent(&mut typed);
    let source = Source::new("", Run::verbatim(&typed).text);
    match (len > 0).then(|| yaml::read(&source, 0..source.text.len())) {
        Some(Ok((settings @ Value::Object(_), _))) => (settings, len),
        _ => (Value::Null, 0),
    }
}

/// Reads `div.class#id[name=value]` into attributes, and gives the tag if it names one.
fn selector<'t>(text: &'t str, attributes: &mut Attributes) -> Option<&'t str> {
    let word_len = |text: &str| text.find(['.', '#', '[', ' ']).unwrap_or(text.len());
    let (tag, mut rest) = text.split_at(word_len(text));
    for _ in 0..MAX_ATTRIBUTES {
        rest = rest.trim_start();
        if let Some((inside, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        {
            attributes.merge(&attributes::words(inside).0);
            rest = after;
        } else if rest.starts_with(['.', '#']) {
            let (word, after) = rest.split_at(1 + word_len(&rest[1..]));
            attributes.merge(&attributes::words(word).0);
            rest = after;
        }
    }
    let is_name = tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (is_name && tag.starts_with(char::is_alphabetic)).then_some(tag)
}

/// Makes a figure of the last block and its caption.
fn figure(
    mut figure: Block,
    caption: Block,
    name: &str,
    argument: &str,
    out: &mut Vec<Block>,
) -> Block {
    figure.kind = element("figure");
    if let Some(mut last) = out.pop() {
        figure.span = join_spans(&last.span, &figure.span);
        let is_bare = last.is_element("figure")
            && !last.children.iter().any(|child| child.is_element("figcaption"));
        if is_bare {
            figure.attributes.merge(&last.attributes);
            figure.content = std::mem::take(&mut last.content);
            figure.children = last.children;
        } else if last.is_element("figure") && last.children.iter().any(|c| c.is_element("figure"))
        {
            // Each caption would wrap the last, without any limit to the depth.
            figure.span = caption.span.clone();
            out.push(last);
        } else {
            figure.children.push(last);
        }
    }
    let rest = argument.trim_start_matches(['<', '>', ' ']);
    let selectors = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '^');
    let selectors = match rest.len() - selectors.len() {
        0 => rest,
        _ => rest.split_once(' ').map_or("", |(_, selectors)| selectors),
    };
    let number = rest[..rest.len() - selectors.len()].trim();
    selector(selectors, &mut figure.attributes);
    if let Some(kind) = name.strip_suffix("-caption") {
        figure.attributes.set(FIGURE_KIND, &format!("{kind} {number}"));
    }
    let at = if argument.starts_with('<') { 0 } else { figure.children.len() };
    figure.children.insert(at, caption);
    figure
}
