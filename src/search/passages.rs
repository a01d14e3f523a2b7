//! Cuts a rendered page into passages: what is ranked, and what a result leads to.
//!
//! A passage is a section, a stretch of a long section, or a table row that has an id.

use std::mem;
use std::ops::Range;

use base::url::Url;

use super::content::{self, ArticleContent, Element};
use super::panels::Panels;

/// A passage of this many bytes ends with its block.
const USUAL_LENGTH: usize = 900;
/// A passage of this many bytes ends at the next space.
const GREATEST_LENGTH: usize = 1800;
/// Headings and titles are cut to this many bytes, because every passage repeats its own.
const LONGEST_LABEL: usize = 300;

/// How much a word says about the passage that it is in, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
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
    Row(TableRow),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableRow {
    /// The entry of a spec that it is about, such as `birch/partitions/batch`, or empty.
    pub fact: String,
    /// How many limits of that entry it shows.
    pub limits: usize,
    /// A host list, each of whose names stands for the row.
    pub hosts: String,
    /// The page that it is on, if that is not the passage's own.
    pub page: Option<Url>,
}

impl TableRow {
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
    /// Each offset in `text` at which the weight changes.
    pub weights: Vec<(usize, Weight)>,
}

impl Passage {
    pub fn new(start: Start, anchor: String, heading: String) -> Self {
        Self { start, anchor, heading, text: String::new(), weights: Vec::new() }
    }
}

impl Default for Passage {
    /// The top of a page.
    fn default() -> Self {
        Self::new(Start::Section(0), String::new(), String::new())
    }
}

/// A link, whose text is a range of a passage's.
pub struct PassageLink {
    pub href: String,
    pub passage: usize,
    pub text: Range<usize>,
}

/// The passages of an article, of which the first is the top of the page, and its links.
pub fn read(html: &str) -> (Vec<Passage>, Vec<PassageLink>) {
    let mut splitter = Splitter::default();
    content::read(html, |token| match token {
        ArticleContent::Open(tag) => splitter.open(tag),
        ArticleContent::Close(name) => splitter.close(name),
        ArticleContent::Text(text) => splitter.text(text),
    });
    splitter.continue_section();
    (splitter.done, splitter.links)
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
    let mut done = 0;
    for (at, byte) in text.bytes().enumerate() {
        let is_space = byte <= b' ';
        if byte < b' ' || (is_space && after_space) {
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

fn is_inline(name: &str) -> bool {
    matches!(name, "span" | "a" | "code" | "strong" | "em" | "b" | "i" | "abbr" | "kbd" | "mark")
        || matches!(name, "del" | "ins" | "s" | "u" | "small" | "var" | "samp" | "wbr")
}

#[derive(Default)]
struct OpenTable {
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

/// Follows the tokens of a page, and ends a passage wherever another has to start.
#[derive(Default)]
struct Splitter {
    done: Vec<Passage>,
    current: Passage,
    links: Vec<PassageLink>,
    link: Option<PassageLink>,
    /// The section to go on with after a row or a cut.
    section_anchor: String,
    section_heading: String,
    /// The open elements that change the weight.
    weights: Vec<(String, Weight)>,
    /// The element whose text is the heading of the current passage.
    heading_in: Option<String>,
    /// The element that is the current row.
    row_in: Option<String>,
    /// The level of a heading whose section is left out.
    excluded: Option<u8>,
    table: OpenTable,
    panels: Panels<OuterSection>,
}

/// The section that a tab or collapsible began in, and that goes on after it.
#[derive(Default)]
struct OuterSection {
    anchor: String,
    heading: String,
    excluded: Option<u8>,
}

impl Splitter {
    fn open(&mut self, tag: &Element) {
        self.panels.open(tag, || OuterSection {
            anchor: self.section_anchor.clone(),
            heading: self.section_heading.clone(),
            excluded: self.excluded,
        });
        if let Some(level) = tag.heading_level() {
            return self.open_heading(tag, level);
        }
        if self.excluded.is_some() {
            return;
        }
        if !is_inline(&tag.name) {
            self.end_block();
        }
        match tag.name.as_str() {
            "a" => self.open_link(tag),
            "pre" => self.weight(tag, Weight::Passing),
            "strong" | "b" | "summary" | "dt" | "label" => self.weight(tag, Weight::Strong),
            "p" if tag.class == "admonition-title" => self.weight(tag, Weight::Strong),
            "table" => self.table = OpenTable::default(),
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
        if let Some(at) = self.weights.iter().rposition(|(open, _)| open == name) {
            self.weights.truncate(at);
        }
        if self.heading_in.as_deref() == Some(name) {
            self.end_heading();
        }
        if self.row_in.as_deref() == Some(name) {
            self.continue_section();
        }
        // A heading in a tab or collapsible is not the heading of what follows that.
        if let Some(outer) = self.panels.close(name) {
            self.excluded = outer.excluded;
            if outer.anchor != self.section_anchor {
                (self.section_anchor, self.section_heading) = (outer.anchor, outer.heading);
                self.continue_section();
            }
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
            let weight = self.weights.last().map_or(Weight::Prose, |(_, weight)| *weight);
            if self.current.weights.last().map_or(Weight::Prose, |(_, last)| *last) != weight {
                self.current.weights.push((self.current.text.len(), weight));
            }
            let room =
                text.ceil_char_boundary(GREATEST_LENGTH.saturating_sub(self.current.text.len()));
            if room == text.len() || self.row_in.is_some() {
                return push_words(&mut self.current.text, text);
            }
            let space = text.as_bytes()[room..].iter().take(100).position(|byte| *byte <= b' ');
            let (fits, rest) = text.split_at(room + space.unwrap_or(0));
            push_words(&mut self.current.text, fits);
            self.continue_section();
            text = rest;
        }
    }

    fn weight(&mut self, tag: &Element, weight: Weight) {
        // Unclosed raw HTML must not make every closing tag search a long list.
        if self.weights.len() < 16 {
            self.weights.push((tag.name.clone(), weight));
        }
    }

    fn open_heading(&mut self, tag: &Element, level: u8) {
        let is_in_excluded_panel = self.panels.innermost().is_some_and(|it| it.excluded.is_some());
        if is_in_excluded_panel || self.excluded.is_some_and(|excluded| level > excluded) {
            return;
        }
        self.excluded = tag.is_excluded.then_some(level);
        if self.excluded.is_some() {
            return;
        }
        self.weights.clear();
        let is_title = level == 1 && self.done.is_empty() && self.current.heading.is_empty();
        if !is_title {
            let anchor = tag.id.as_deref().map_or_else(|| self.section_anchor.clone(), label);
            self.begin(Passage::new(Start::Section(level), anchor, String::new()));
        }
        self.heading_in = Some(tag.name.clone());
    }

    fn end_heading(&mut self) {
        if self.heading_in.take().is_some() {
            self.current.heading = label(&self.current.heading);
            if self.row_in.is_none() {
                self.section_anchor.clone_from(&self.current.anchor);
                self.section_heading.clone_from(&self.current.heading);
            }
        }
    }

    /// A table that is turned on its side has the attributes of a row on the head of a column.
    fn open_row(&mut self, tag: &Element) {
        let Some(id) = &tag.id else { return };
        // Each row repeats the names of the columns, which by themselves would make a poor result.
        if let Some((passage, at)) = self.table.head_at.take()
            && passage == self.done.len()
        {
            self.current.text.truncate(at);
            let is_cut = |link: &mut PassageLink| link.passage == passage && link.text.end > at;
            while self.links.pop_if(is_cut).is_some() {}
        }
        let fact = tag.fact.clone().unwrap_or_default();
        let row = TableRow { fact, limits: tag.limits, ..TableRow::default() };
        let name = label(row.entry().1);
        self.begin(Passage::new(Start::Row(row), label(id), name));
        self.row_in = Some(tag.name.clone());
    }

    fn open_cell(&mut self, tag: &Element) {
        self.table.cells += 1;
        self.table.pending = None;
        if self.table.in_head {
            self.table.columns.push(String::new());
        }
        if self.row_in.as_deref() != Some("tr") {
            self.open_row(tag);
        }
        if self.row_in.is_some() && self.current.heading.is_empty() {
            self.heading_in = Some(tag.name.clone());
        } else if self.row_in.as_deref() == Some("tr") {
            let column = self.table.columns.get(self.table.cells - 1);
            self.table.pending = Some(column.map(|name| label(name)).unwrap_or_default());
        } else if self.table.cells == 1 || self.table.in_head {
            self.weight(tag, Weight::Strong);
        }
    }

    fn open_link(&mut self, tag: &Element) {
        let Some(href) = tag.href.clone() else { return };
        self.weight(tag, Weight::Passing);
        let at = self.current.text.len();
        self.link = Some(PassageLink { href, passage: self.done.len(), text: at..at });
    }

    fn close_link(&mut self) {
        if let Some(mut link) = self.link.take()
            && link.text.start < self.current.text.len()
        {
            link.text.end = self.current.text.len();
            self.links.push(link);
        }
    }

    fn end_block(&mut self) {
        if self.heading_in.is_some() {
            push_words(&mut self.current.heading, " ");
        } else if self.current.text.len() >= USUAL_LENGTH && self.row_in.is_none() {
            self.continue_section();
        } else {
            push_words(&mut self.current.text, " ");
        }
    }

    /// Ends the passage, and starts another in the same section.
    fn continue_section(&mut self) {
        self.end_heading();
        let (anchor, heading) = (self.section_anchor.clone(), self.section_heading.clone());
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
            assert_eq!((&*passage.anchor, &*passage.weights), ("x", &[(0, Weight::Passing)][..]));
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
