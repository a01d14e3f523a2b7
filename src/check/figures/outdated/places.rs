//! Every text of a page, with the texts around it that may say what it is about.

use std::ops::Range;

use base::source::Span;
use spec::EntryKind;

use super::text::{Form, Reader, Text, is_ordinary, kind_called};
use crate::check::examples;
use crate::check::figures::prose::token::TokenKind;
use crate::markdown::markup::{HtmlToken, HtmlTokens};
use crate::markdown::{self, Code};
use crate::site::inventory::{Inventory, Position, RawHtml, Surroundings, TypedTable};
use crate::site::{ClusterRef, Site};

/// So many lines above and below a line of code are looked at, and so many cells beside a cell.
const MOST_NEIGHBOURS: usize = 30;
/// How many lists around an item are looked at.
const MOST_LEAD_INS: usize = 4;

/// How far some words stand from a figure or a name, the nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    /// Between it and the figures of its kind on either side.
    Clause,
    /// In its sentence or line, or in the heading of its row or column.
    Sentence,
    Row,
    /// In its script, in the sentences before it, or in what introduces its list.
    Block,
    /// In the rest of its paragraph, or in the one before.
    Paragraph,
    /// In a heading above it, counted outwards up to the page's title and path.
    Title(usize),
}

pub struct Place<'a> {
    pub text: &'a Text<'a>,
    /// Of a cell, the headings of its column and then the first cell of its row.
    pub labels: Vec<&'a Text<'a>>,
    /// The cells of its row, or the lines of its block.
    pub neighbours: &'a [Text<'a>],
    page: &'a PageProse<'a>,
    /// `None` in the front matter.
    surroundings: Option<&'a Surroundings<'a>>,
}

/// The texts that may stand around a place.
struct PageProse<'a> {
    inventory: &'a Inventory<'a>,
    /// One for each piece of the inventory's prose.
    prose: Vec<Text<'a>>,
    /// The page's title, its name and its folders.
    own_names: Vec<Text<'a>>,
    clusters: &'a [ClusterRef],
}

impl<'a> Place<'a> {
    /// The other texts that bear on this one, the nearest first.
    pub fn around(&self) -> Vec<(Distance, &'a Text<'a>)> {
        let mut around: Vec<_> = self.labels.iter().map(|&it| (Distance::Sentence, it)).collect();
        let beside = if self.text.form == Form::Code { Distance::Block } else { Distance::Row };
        let others = self.neighbours.iter().filter(|it| !std::ptr::eq(*it, self.text));
        around.extend(others.map(|it| (beside, it)));
        let PageProse { inventory, prose, own_names, .. } = self.page;
        let mut titles = Vec::new();
        if let Some(surroundings) = self.surroundings {
            let outer = |&index: &usize| inventory.prose[index].surroundings.lead_in;
            let lead_ins = std::iter::successors(surroundings.lead_in, outer).take(MOST_LEAD_INS);
            around.extend(lead_ins.map(|index| (Distance::Block, &prose[index])));
            around.extend(surroundings.previous.map(|index| (Distance::Paragraph, &prose[index])));
            titles.extend(surroundings.labels().filter_map(|label| Some(&prose[label.prose?])));
        }
        let titles = titles.into_iter().chain(own_names).enumerate();
        around.extend(titles.map(|(depth, title)| (Distance::Title(depth), title)));
        around
    }

    /// The clusters that its page, headings or comments say it is about.
    pub fn clusters(&self) -> &[ClusterRef] {
        self.surroundings.map_or(self.page.clusters, |surroundings| &surroundings.clusters)
    }

    /// Whether a heading is like another of the page, but for a word where that one names a cluster:
    /// "Elm partitions" beside "Birch partitions".
    pub fn heads_other_machine(&self, heading: &Text<'_>) -> bool {
        let Some((name, rest)) = heading.as_str().split_once(' ') else { return false };
        let is_unknown = heading.words().first().is_some_and(|it| it.kind == TokenKind::Word);
        let names = &self.text.reader.names;
        let is_of_cluster = |other: &Text<'_>| {
            let start = other.as_str().strip_suffix(rest).and_then(|it| it.strip_suffix(' '));
            start.is_some_and(|it| !it.contains(' ') && !names.clusters.found_in(it).is_empty())
        };
        is_unknown
            && !is_ordinary(name)
            && !names.is_entry(name)
            && self.page.prose.iter().any(is_of_cluster)
    }

    /// Whether it is in a record of its day, such as a piece of news.
    pub fn is_dated(&self) -> bool {
        self.surroundings.map_or(self.page.inventory.is_dated, self.text.reader.is_dated)
    }
}

/// Calls `look` with each paragraph, heading, cell, line of code and line of front matter.
pub fn visit<'a>(
    site: &'a Site,
    index: usize,
    inventory: &'a Inventory<'a>,
    reader: &'a Reader<'a>,
    look: &mut dyn FnMut(&Place<'_>),
) {
    let own = &site.pages[index];
    let stem = base::url::page_stem(inventory.path).unwrap_or(inventory.path);
    let own_names = std::iter::once(inventory.title).chain(stem.rsplit('/'));
    let of_name =
        |name: &str| Text::at(&name.replace('_', " "), &Span::file(""), Form::Prose, reader);
    let prose =
        inventory.prose.iter().map(|it| Text::new(it.text.statement(), Form::Prose, reader));
    let page = PageProse {
        inventory,
        prose: prose.collect(),
        own_names: own_names.map(of_name).collect(),
        clusters: own.clusters.named(),
    };
    let mut visitor = Visitor { page: &page, reader, look };

    let front_matter = markdown::front_matter_for_plugins(&own.source);
    if !own.document.front_matter.is_empty() {
        let mut start = 0;
        for line in own.source.text[..front_matter.end].split_inclusive('\n') {
            let span = own.source.span(start..start + line.len());
            visitor.alone(&Text::at(line, &span, Form::Prose, reader), None);
            start += line.len();
        }
    }
    for (prose, text) in inventory.prose.iter().zip(&page.prose) {
        if matches!(prose.position, Position::OutsideTables) {
            visitor.alone(text, Some(&prose.surroundings));
        }
    }
    inventory.tables.iter().for_each(|table| visitor.table(table));
    inventory.html.iter().filter(|html| !html.is_inline).for_each(|html| visitor.html(html));
    inventory.code.iter().for_each(|block| visitor.code(block.code, &block.surroundings));
    for (code, surroundings) in examples::linked_scripts(inventory, site) {
        visitor.code(&code, surroundings);
    }
}

struct Visitor<'a, 'l> {
    page: &'a PageProse<'a>,
    reader: &'a Reader<'a>,
    look: &'l mut dyn FnMut(&Place<'_>),
}

fn window(at: usize, length: usize) -> Range<usize> {
    at.saturating_sub(MOST_NEIGHBOURS)..length.min(at + MOST_NEIGHBOURS)
}

impl Visitor<'_, '_> {
    fn alone(&mut self, text: &Text<'_>, surroundings: Option<&Surroundings<'_>>) {
        let (labels, page) = (Vec::new(), self.page);
        (self.look)(&Place { text, labels, neighbours: &[], page, surroundings });
    }

    fn code(&mut self, code: &Code, surroundings: &Surroundings<'_>) {
        let of_line = |(line, span)| Text::at(line, span, Form::Code, self.reader);
        let lines: Vec<Text> = code.placed_lines().map(of_line).collect();
        let (page, surroundings) = (self.page, Some(surroundings));
        for (at, text) in lines.iter().enumerate() {
            let neighbours = &lines[window(at, lines.len())];
            (self.look)(&Place { text, labels: Vec::new(), neighbours, page, surroundings });
        }
    }

    /// The text between the tags of raw HTML, but for that of tables.
    fn html(&mut self, html: &RawHtml<'_>) {
        let (start, mut open_tables) = (html.span.range().start, 0usize);
        for (token, range) in HtmlTokens::new(html.span.text()) {
            match token {
                HtmlToken::Start(tag) if tag.name == "table" => open_tables += 1,
                HtmlToken::End(name) if name == "table" => {
                    open_tables = open_tables.saturating_sub(1)
                }
                HtmlToken::Text if open_tables == 0 => {
                    let span = html.span.source().span(start + range.start..start + range.end);
                    let text = span.text().replace("&nbsp;", " ");
                    let text = Text::at(&text, &span, Form::Prose, self.reader);
                    self.alone(&text, Some(&html.surroundings));
                }
                _ => {}
            }
        }
    }

    fn table(&mut self, table: &TypedTable<'_>) {
        if let Some(caption) = &table.caption {
            let text = Text::new(caption.statement(), Form::Prose, self.reader);
            self.alone(&text, Some(&table.surroundings));
        }
        let cells: Vec<Vec<_>> = table
            .rows
            .iter()
            .map(|row| row.iter().map(|cell| cell.statement()).collect())
            .collect();
        let header_rows = table.header_rows.max(1);
        // Where the corner is silent, two headings that are names of queues tell what all are.
        let kind_across = cells.get(header_rows - 1).and_then(|headings| {
            [EntryKind::Partition, EntryKind::Qos].into_iter().find(|&kind| {
                let entries = self.reader.holders.all.iter().filter(|it| it.kind == Some(kind));
                let is_name = |text: &str| entries.clone().any(|it| it.key == text);
                headings.iter().skip(1).filter(|it| is_name(it.as_str().trim())).count() >= 2
            })
        });
        let kind_over = |row: usize, column: usize| -> Option<EntryKind> {
            // The corner of a table also says what its headings name.
            let heading = if row < header_rows {
                &cells[row][0]
            } else {
                cells[header_rows - 1].get(column)?
            };
            kind_called(heading.as_str())
                .or(kind_across.filter(|_| row < header_rows && column > 0))
        };
        let text_at = |row: usize, column: usize| {
            Text::new(cells[row][column].clone(), Form::Cell(kind_over(row, column)), self.reader)
        };
        let rows: Vec<Vec<Text>> = (cells.iter().enumerate())
            .map(|(row, cells)| (0..cells.len()).map(|column| text_at(row, column)).collect())
            .collect();
        let (page, surroundings) = (self.page, Some(&table.surroundings));
        for (index, row) in rows.iter().enumerate() {
            for (column, text) in row.iter().enumerate() {
                let above = rows[..header_rows.min(index)].iter().rev();
                let mut labels: Vec<&Text> = above.filter_map(|row| row.get(column)).collect();
                labels.extend(row.first().filter(|_| column > 0));
                let is_heading = index < header_rows;
                let neighbours = if is_heading { &[] } else { &row[window(column, row.len())] };
                (self.look)(&Place { text, labels, neighbours, page, surroundings });
            }
        }
    }
}
