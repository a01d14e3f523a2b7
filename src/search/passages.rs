//! Cuts a rendered page into passages: what is ranked, and what a result leads to.
//!
//! A passage is a section, a stretch of a long section, or a table row that has an id.

use std::mem;
use std::ops::Range;

use base::url::Url;

use super::markup::{Tag, Token, Tokens, decode};

/// A passage of this many bytes ends with its block.
const USUAL_LENGTH: usize = 900;
/// A passage of this many bytes ends at the next space.
const GREATEST_LENGTH: usize = 1800;
/// Headings and titles are cut to this many bytes, because every passage repeats its own.
const LONGEST_LABEL: usize = 300;

/// How much a word says about the passage that it is in, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stress {
    /// In a code block or a link: used here, but explained elsewhere.
    Passing,
    #[default]
    Prose,
    /// In bold, in the title of a note or tab, or at the head of a row or column.
    Strong,
    Heading,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    /// At a heading of this level. The top of the page is level 0.
    Section(u8),
    /// In the middle of a section.
    Continued,
    Row(Row),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// The entry of a spec that it is about, such as `birch/partitions/batch`, or empty.
    pub fact: String,
    /// A host list, each of whose names stands for the row.
    pub hosts: String,
    /// The page that it is on, if that is not the passage's own.
    pub page: Option<Url>,
}

impl Row {
    /// The list and the name of its entry.
    pub fn entry(&self) -> (&str, &str) {
        self.fact.split_once('/').and_then(|(_, rest)| rest.split_once('/')).unwrap_or_default()
    }
}

#[derive(Debug)]
pub struct Passage {
    pub start: Start,
    /// The id that a result links to; empty for the top of the page.
    pub anchor: String,
    pub heading: String,
    /// With single spaces for all white space.
    pub text: String,
    /// Each offset in `text` at which the stress changes.
    pub stresses: Vec<(usize, Stress)>,
}

impl Passage {
    pub fn new(start: Start, anchor: String, heading: String) -> Self {
        Self { start, anchor, heading, text: String::new(), stresses: Vec::new() }
    }
}

/// A link, whose text is a range of a passage's.
pub struct Link {
    pub href: String,
    pub passage: usize,
    pub text: Range<usize>,
}

/// The passages of an article, of which the first is the top of the page, and its links.
pub fn read(html: &str) -> (Vec<Passage>, Vec<Link>) {
    let mut reader = Reader::new();
    let mut tokens = Tokens(html);
    while let Some(token) = tokens.next() {
        match token {
            Token::Text(text) => reader.text(&decode(text)),
            Token::Open(tag) if is_furniture(&tag) => tokens.skip_element(&tag),
            Token::Open(tag) => reader.open(&tag),
            Token::Close(name) => reader.close(name),
        }
    }
    reader.finish()
}

/// `text` on one line, of bounded length.
pub fn label(text: &str) -> String {
    let mut line = String::new();
    push_words(&mut line, &text[..text.floor_char_boundary(LONGEST_LABEL)]);
    line.truncate(line.trim_end().len());
    line
}

/// Appends `text` with one space for each run of white space and control characters.
pub fn push_words(out: &mut String, text: &str) {
    let mut after_space = out.is_empty() || out.ends_with(' ');
    // Without an early exit, this test runs on many bytes at a time.
    let pairs = text.as_bytes().iter().zip(text.as_bytes().get(1..).unwrap_or_default());
    let is_untidy =
        pairs.fold(false, |found, (a, b)| found | (*b < b' ') | ((*a == b' ') & (*b == b' ')));
    if !is_untidy && text.bytes().next().is_some_and(|b| b > b' ' || (b == b' ' && !after_space)) {
        return out.push_str(text);
    }
    let mut done = 0;
    for (at, byte) in text.bytes().enumerate() {
        let is_space = byte <= b' ';
        if byte < b' ' || (is_space & after_space) {
            out.push_str(&text[done..at]);
            if !after_space {
                out.push(' ');
            }
            done = at + 1;
        }
        after_space = is_space;
    }
    out.push_str(&text[done..]);
}

fn is_furniture(tag: &Tag) -> bool {
    let has_class = |names: &[&str]| {
        tag.get("class").is_some_and(|all| all.split(' ').any(|class| names.contains(&class)))
    };
    match tag.name {
        "script" | "style" | "svg" | "button" | "select" | "textarea" | "template" => true,
        "noscript" | "nav" | "math" => true,
        "a" => has_class(&["headerlink", "footnote-ref", "footnote-backref"]),
        "span" => has_class(&["linenos"]) || tag.get("data-search-exclude").is_some(),
        name if heading_level(name).is_some() => false,
        _ => has_class(&["toc", "linenos", "mermaid"]) || tag.get("data-search-exclude").is_some(),
    }
}

fn heading_level(name: &str) -> Option<u8> {
    match name.as_bytes() {
        [b'h', level @ b'1'..=b'6'] => Some(level - b'0'),
        _ => None,
    }
}

fn is_inline(name: &str) -> bool {
    matches!(name, "span" | "a" | "code" | "strong" | "em" | "b" | "i" | "abbr" | "kbd" | "mark")
        || matches!(name, "del" | "ins" | "s" | "u" | "small" | "var" | "samp" | "wbr")
}

#[derive(Default)]
struct Table {
    /// The text of the cells in the head.
    columns: Vec<String>,
    in_head: bool,
    /// The passage and the offset in it at which the head starts.
    head_at: Option<(usize, usize)>,
    /// How many cells of this row have begun.
    cells: usize,
    /// The column's name, to be written before the cell's text if it has any.
    pending: Option<String>,
}

struct Reader<'a> {
    done: Vec<Passage>,
    current: Passage,
    links: Vec<Link>,
    link: Option<Link>,
    /// The anchor and heading of the section, to go on with after a row or a cut.
    section: (String, String),
    /// The open elements that change the stress.
    stresses: Vec<(&'a str, Stress)>,
    /// The element whose text is the heading of the current passage.
    heading_in: Option<&'a str>,
    /// The element that is the current row.
    row_in: Option<&'a str>,
    /// The level of a heading whose section is left out.
    excluded: Option<u8>,
    table: Table,
}

impl<'a> Reader<'a> {
    fn new() -> Self {
        Self {
            done: Vec::new(),
            current: Passage::new(Start::Section(0), String::new(), String::new()),
            links: Vec::new(),
            link: None,
            section: Default::default(),
            stresses: Vec::new(),
            heading_in: None,
            row_in: None,
            excluded: None,
            table: Table::default(),
        }
    }

    fn open(&mut self, tag: &Tag<'a>) {
        if let Some(level) = heading_level(tag.name) {
            return self.open_heading(tag, level);
        }
        if self.excluded.is_some() {
            return;
        }
        if !is_inline(tag.name) {
            self.end_block();
        }
        match tag.name {
            "a" => self.open_link(tag),
            "pre" => self.stress(tag, Stress::Passing),
            "strong" | "b" | "summary" | "dt" | "label" => self.stress(tag, Stress::Strong),
            "p" if tag.get("class").is_some_and(|class| class == "admonition-title") => {
                self.stress(tag, Stress::Strong);
            }
            "table" => self.table = Table::default(),
            "thead" => {
                self.table.in_head = true;
                self.table.head_at = Some((self.done.len(), self.current.text.len()));
            }
            "tr" => {
                self.table.cells = 0;
                self.open_row(tag);
            }
            "td" | "th" => self.open_cell(tag),
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        if !is_inline(name) {
            self.end_block();
        }
        if let Some(at) = self.stresses.iter().rposition(|(open, _)| *open == name) {
            self.stresses.truncate(at);
        }
        if self.heading_in == Some(name) {
            self.end_heading();
        }
        if self.row_in == Some(name) {
            self.go_on();
        }
        match name {
            "a" => self.close_link(),
            "thead" => self.table.in_head = false,
            _ => {}
        }
    }

    fn text(&mut self, mut text: &str) {
        if self.excluded.is_some() {
            return;
        }
        if self.table.in_head
            && let Some(column) = self.table.columns.last_mut().filter(|c| c.len() < LONGEST_LABEL)
        {
            column.push_str(text);
        }
        if self.heading_in.is_some() {
            return push_words(&mut self.current.heading, text);
        }
        if self.table.pending.is_some() && !text.chars().any(char::is_alphanumeric) {
            return;
        }
        if let Some(column) = self.table.pending.take() {
            let separator = if self.current.text.is_empty() { "" } else { " · " };
            let colon = if column.is_empty() { "" } else { ": " };
            push_words(&mut self.current.text, &format!("{separator}{column}{colon}"));
        }
        loop {
            let stress = self.stresses.last().map_or(Stress::Prose, |(_, stress)| *stress);
            if self.current.stresses.last().map_or(Stress::Prose, |(_, last)| *last) != stress {
                self.current.stresses.push((self.current.text.len(), stress));
            }
            let room =
                text.ceil_char_boundary(GREATEST_LENGTH.saturating_sub(self.current.text.len()));
            if room == text.len() || self.row_in.is_some() {
                return push_words(&mut self.current.text, text);
            }
            let space = text.as_bytes()[room..].iter().take(100).position(|byte| *byte <= b' ');
            let (fits, rest) = text.split_at(room + space.unwrap_or(0));
            push_words(&mut self.current.text, fits);
            self.go_on();
            text = rest;
        }
    }

    fn finish(mut self) -> (Vec<Passage>, Vec<Link>) {
        self.go_on();
        (self.done, self.links)
    }

    fn stress(&mut self, tag: &Tag<'a>, stress: Stress) {
        // Unclosed raw HTML must not make every closing tag search a long list.
        if self.stresses.len() < 16 {
            self.stresses.push((tag.name, stress));
        }
    }

    fn open_heading(&mut self, tag: &Tag<'a>, level: u8) {
        if self.excluded.is_some_and(|excluded| level > excluded) {
            return;
        }
        self.excluded = tag.get("data-search-exclude").map(|_| level);
        if self.excluded.is_some() {
            return;
        }
        self.stresses.clear();
        let is_title = level == 1 && self.done.is_empty() && self.current.heading.is_empty();
        if !is_title {
            let anchor = tag.get("id").map_or_else(|| self.section.0.clone(), |id| label(&id));
            self.begin(Passage::new(Start::Section(level), anchor, String::new()));
        }
        self.heading_in = Some(tag.name);
    }

    fn end_heading(&mut self) {
        if self.heading_in.take().is_some() {
            self.current.heading = label(&self.current.heading);
            if self.row_in.is_none() {
                self.section = (self.current.anchor.clone(), self.current.heading.clone());
            }
        }
    }

    /// A table that is turned on its side has the attributes of a row on the head of a column.
    fn open_row(&mut self, tag: &Tag<'a>) {
        let Some(id) = tag.get("id") else { return };
        // Each row repeats the names of the columns, which by themselves would make a poor result.
        if let Some((passage, at)) =
            self.table.head_at.take().filter(|head| head.0 == self.done.len())
        {
            self.current.text.truncate(at);
            while self.links.pop_if(|link| link.passage == passage && link.text.end > at).is_some()
            {
            }
        }
        let fact = tag.get("data-fact").unwrap_or_default().into_owned();
        let row = Row { fact, ..Row::default() };
        let name = label(row.entry().1);
        self.begin(Passage::new(Start::Row(row), label(&id), name));
        self.row_in = Some(tag.name);
    }

    fn open_cell(&mut self, tag: &Tag<'a>) {
        self.table.cells += 1;
        self.table.pending = None;
        if self.table.in_head {
            self.table.columns.push(String::new());
        }
        if self.row_in != Some("tr") {
            self.open_row(tag);
        }
        if self.row_in.is_some() && self.current.heading.is_empty() {
            self.heading_in = Some(tag.name);
        } else if self.row_in == Some("tr") {
            let column = self.table.columns.get(self.table.cells - 1);
            self.table.pending = Some(column.map(|name| label(name)).unwrap_or_default());
        } else if self.table.cells == 1 || self.table.in_head {
            self.stress(tag, Stress::Strong);
        }
    }

    fn open_link(&mut self, tag: &Tag<'a>) {
        let Some(href) = tag.get("href") else { return };
        self.stress(tag, Stress::Passing);
        let at = self.current.text.len();
        self.link = Some(Link { href: href.into_owned(), passage: self.done.len(), text: at..at });
    }

    fn close_link(&mut self) {
        if let Some(mut link) =
            self.link.take().filter(|link| link.text.start < self.current.text.len())
        {
            link.text.end = self.current.text.len();
            self.links.push(link);
        }
    }

    fn end_block(&mut self) {
        if self.heading_in.is_some() {
            push_words(&mut self.current.heading, " ");
        } else if self.current.text.len() >= USUAL_LENGTH && self.row_in.is_none() {
            self.go_on();
        } else {
            push_words(&mut self.current.text, " ");
        }
    }

    /// Ends the passage, and goes on with the section.
    fn go_on(&mut self) {
        self.end_heading();
        let (anchor, heading) = self.section.clone();
        self.begin(Passage::new(Start::Continued, anchor, heading));
    }

    fn begin(&mut self, next: Passage) {
        self.end_heading();
        self.close_link();
        (self.row_in, self.table.pending) = (None, None);
        let mut ended = mem::replace(&mut self.current, next);
        // The buffer that has grown goes on; the passage keeps a copy.
        mem::swap(&mut self.current.text, &mut ended.text);
        ended.text.push_str(&self.current.text);
        self.current.text.clear();
        if ended.start != Start::Continued || !ended.text.is_empty() {
            self.done.push(ended);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn outline(html: &str) -> Vec<String> {
        let line = |p: &Passage| format!("{}|{}|{}", p.anchor, p.heading, p.text.trim_end());
        read(html).0.iter().map(line).collect()
    }

    #[test]
    fn a_page_is_cut_at_its_headings() {
        let html = "<h1 id=\"t\">Top</h1><p>a\n b</p><p>c<em>d</em></p>\
            <h2 id=\"x\">Use <code>x</code><a class=\"headerlink\" href=\"#x\">¶</a></h2>e<h3>No id</h3>";
        assert_eq!(outline(html), ["|Top|a b cd", "x|Use x|e", "x|No id|"]);
    }

    #[test]
    fn a_row_with_an_id_is_a_passage_that_names_its_columns() {
        let html = "<h2 id=\"p\">Partitions</h2><table><thead><tr><th>Name</th><th>Time</th>\
            <th>GPUs</th><th>Nodes</th></tr></thead><tr id=\"r\"><td>batch</td><td>2 days</td>\
            <td>–</td><td>32</td></tr></table>after";
        let expected = ["p|Partitions|", "r|batch|Time: 2 days · Nodes: 32", "p|Partitions|after"];
        assert_eq!(outline(html)[1..], expected);
    }

    #[test]
    fn excluded_elements_and_sections_are_left_out() {
        let html = "a<script>if (1<b) x</script><div data-search-exclude><div>b</div>c</div>\
            <h2 id=\"x\" data-search-exclude>X</h2>d<h3>Y</h3>e<h2 id=\"z\">Z</h2>f";
        assert_eq!(outline(html), ["||a", "z|Z|f"]);
    }

    #[test]
    fn a_long_section_is_cut_between_words_and_keeps_its_anchor() {
        let (passages, _) =
            read(&format!("<h2 id=\"x\">X</h2><pre>{}</pre>", "word ".repeat(1000)));
        assert_eq!(passages.len(), 4);
        for passage in &passages[1..] {
            assert_eq!((&*passage.anchor, &*passage.stresses), ("x", &[(0, Stress::Passing)][..]));
            assert!(passage.text.split_whitespace().all(|word| word == "word"));
        }
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn any_markup_gives_lines_and_links_within_them(
            html in "(</?(h1|h2|a|tr|td|th|thead|pre|p|svg)( id=\"é\t\"| href='x'| x=\")?>?|[é<&\t\n a]|é{500}){0,40}"
        ) {
            let (passages, links) = read(&html);
            prop_assert_eq!(&passages[0].start, &Start::Section(0));
            for Passage { anchor, heading, text, .. } in &passages {
                prop_assert!(![anchor, heading, text].iter().any(|part| part.contains(['\t', '\n'])));
            }
            for link in links {
                prop_assert!(passages[link.passage].text.get(link.text).is_some());
            }
        }
    }
}
