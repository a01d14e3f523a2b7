//! A table as text, laid out with one entry to a row. Nothing here needs a spec.

mod components;

use std::rc::Rc;

use base::source::Span;

use super::heading::{self, ColumnHeading, Topic};
use crate::check::figures::claim::Quantity;
use crate::site::inventory::{Origin, PlacedText, TableCell, TypedTable};

#[derive(Clone)]
pub struct GridCell {
    /// Its lines, each with single spaces between the words.
    pub text: String,
    pub span: Span,
    /// Struck through, which is how authors keep a row for something that is gone.
    pub struck: bool,
    pub placed: Rc<PlacedText>,
}

/// How the table has its entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Rows,
    Columns,
    /// A list of the properties of one entry, which stands in the first cell if a title names it.
    Properties,
}

#[derive(Clone)]
pub struct GridRow {
    /// One for each column.
    pub cells: Vec<GridCell>,
    /// What stands over it and its like: a row such as "GPU partitions", or a spanning header.
    pub group: Option<GridCell>,
}

pub struct Grid {
    pub layout: Layout,
    /// Each column's heading as typed, after those that span it.
    pub head: Vec<GridCell>,
    /// What each column asks: nothing if its heading cannot be read, and sometimes several things.
    pub headings: Vec<Vec<ColumnHeading>>,
    pub rows: Vec<GridRow>,
    /// It seems to hold measurements or examples.
    pub is_example: bool,
}

type Cells = Vec<GridCell>;

impl GridCell {
    pub fn new(cell: &TableCell<'_>) -> Self {
        let placed = cell.statement();
        let text = single_spaced(placed.as_str());
        Self { text, span: cell.span().clone(), struck: placed.has_struck_text, placed }
    }

    /// A cell that says `text`, however the file words that at `span`.
    pub fn of_text(text: &str, span: Span) -> Self {
        let mut placed = PlacedText::default();
        placed.push(text, &span, Origin::Typed);
        Self { text: text.to_owned(), span, struck: false, placed: placed.into() }
    }

    /// Whether all its numbers are printed by `{{ … }}`.
    pub fn is_printed(&self) -> bool {
        let numbers = self.placed.stretches();
        let mut numbers = numbers
            .filter(|(range, _)| self.placed.as_str()[range.clone()].contains(char::is_numeric))
            .peekable();
        numbers.peek().is_some() && numbers.all(|(_, origin)| origin == Origin::Printed)
    }

    /// The place of a part of its text.
    pub fn span_of(&self, part: &str) -> Span {
        let all = self.placed.as_str();
        let is_whole_number = |&(at, _): &(usize, &str)| {
            !all[..at].ends_with(char::is_numeric)
                && !all[at + part.len()..].starts_with(char::is_numeric)
        };
        match all.match_indices(part).find(is_whole_number) {
            Some((at, _)) if part != self.text && !part.is_empty() => {
                self.placed.span(at..at + part.len())
            }
            _ => self.span.clone(),
        }
    }

    /// Whether both are places of one cell that spans them.
    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.placed, &other.placed)
    }

    fn starts_with_figure(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// This heading with the one that spans it, unless only its own words can be read.
    fn below(&self, upper: &Self) -> Self {
        let both = format!("{} {}", upper.text, self.text).trim().to_owned();
        let is_about_else = heading::names_other_thing(&upper.text);
        match self.text.is_empty() || self.is_same(upper) {
            true => upper.clone(),
            false if heading::read(&both).is_empty() && !is_about_else => self.clone(),
            false => Self { text: both, ..self.clone() },
        }
    }
}

/// The lines of a text that are not empty, each with single spaces between the words.
pub fn single_spaced(text: &str) -> String {
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    text.lines().map(words).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Whether a text is a heading of something other than names and remarks.
fn asks(text: &str) -> bool {
    let says_little = |it: &ColumnHeading| {
        matches!(it.topic, Topic::Name | Topic::Notes)
            || text.starts_with(|c: char| c.is_ascii_digit())
    };
    !heading::read(text).iter().all(says_little)
}

impl Grid {
    /// The ways to read a table: by row, by column and as a list of properties. Only those with a
    /// heading that can be read are given.
    pub fn layouts(table: &TypedTable<'_>) -> Vec<Self> {
        let cell_asks = |cell: &TableCell<'_>| asks(&GridCell::new(cell).text);
        let may_be_across =
            table.rows.iter().take(table.header_rows.max(2)).flatten().any(cell_asks);
        let is_down = table.rows.iter().filter_map(|row| row.first()).any(cell_asks);
        if !may_be_across && !is_down {
            return Vec::new();
        }
        let cells = table.rows.iter().map(|row| row.iter().map(GridCell::new).collect());
        let cells: Vec<Cells> = cells.collect();
        let title = table.caption.clone().or(table.title.map(TableCell::Markdown));
        let title = title.as_ref().map(GridCell::new);
        let by_rows = Self::by_rows(cells.clone(), table.header_rows);
        let mut layouts =
            Vec::from_iter(by_rows.filter(|it| it.head.iter().any(|it| asks(&it.text))));
        if is_down {
            layouts.extend(Self::by_columns(cells, table.header_rows, title.as_ref()));
        }
        let is_example = title.is_some_and(|title| {
            heading::suggests_example(&title.text) || heading::suggests_prices(&title.text)
        });
        layouts.iter_mut().for_each(|grid| grid.is_example |= is_example);
        layouts
    }

    /// A table that has nothing but a header and rows as wide as that.
    pub fn of_rows(head: Cells, rows: Vec<Cells>) -> Self {
        let rows = rows.into_iter().map(|cells| GridRow { cells, group: None });
        Self::new(Layout::Rows, head, rows.collect())
    }

    fn by_rows(mut cells: Vec<Cells>, header_rows: usize) -> Option<Self> {
        let mut group = take_banner(&mut cells);
        let marked = header_rows.saturating_sub(usize::from(group.is_some()));
        let count = marked.max(1 + usize::from(has_second_header(&cells))).min(cells.len());
        let head = joined_header(cells.drain(..count).collect())?;
        let mut rows = Vec::new();
        for mut cells in cells {
            if let Some(above) = rows.last() {
                repeat_dittos(&mut cells, above);
            }
            let repeats_head = cells.iter().zip(&head).skip(1).all(|(a, b)| a.text == b.text);
            match group_label(&cells) {
                Some(label) => group = Some(label.clone()),
                None if repeats_head && cells[0].text != head[0].text => {
                    group = Some(cells[0].clone())
                }
                None if repeats_head => {}
                None => rows.push(GridRow { cells, group: group.clone() }),
            }
        }
        Some(Self::new(Layout::Rows, head, rows))
    }

    fn by_columns(
        mut cells: Vec<Cells>,
        header_rows: usize,
        title: Option<&GridCell>,
    ) -> Vec<Self> {
        let mut banner = take_banner(&mut cells);
        let mut groups = None;
        if header_rows > 1 + usize::from(banner.is_some()) && cells.len() > 2 {
            groups = Some(cells.remove(0));
        }
        components::unfold(&mut cells);
        join_labels(&mut cells);
        let Some(width) = cells.first().map(Vec::len).filter(|&width| width > 1) else {
            return Vec::new();
        };
        // A list of properties may have no header at all.
        let is_headless = width == 2
            && asks(&cells[0][0].text)
            && (header_rows == 0 || banner.is_some() || cells[0][1].starts_with_figure());
        let column = |index: usize| Cells::from_iter(cells.iter().map(|row| row[index].clone()));
        let group = |index: usize| groups.as_ref().map(|it| it[it.len() - width + index].clone());
        let row = |index| GridRow { cells: column(index), group: group(index).or(banner.clone()) };
        let mut layouts =
            vec![Self::new(Layout::Columns, column(0), (1..width).map(row).collect())];
        let has_remarks = |index: usize| {
            let topic = heading::read(&cells[0][index].text).first().map(|it| it.topic);
            topic == Some(Topic::Notes)
        };
        if (2..width).all(has_remarks) {
            let (mut head, mut only) = (column(0), row(1));
            let nothing = GridCell { text: String::new(), ..head[0].clone() };
            if is_headless {
                head.insert(0, nothing.clone());
                only.cells.insert(0, nothing.clone());
            }
            let name = banner.take().or(title.cloned()).unwrap_or(nothing);
            only.group = Some(std::mem::replace(&mut only.cells[0], name));
            layouts.push(Self::new(Layout::Properties, head, vec![only]));
        }
        layouts
    }

    fn new(layout: Layout, head: Cells, rows: Vec<GridRow>) -> Self {
        let mut headings: Vec<_> = head.iter().map(|cell| heading::read(&cell.text)).collect();
        let is_names = |it: &ColumnHeading| matches!(it.topic, Topic::Names(_) | Topic::Cluster);
        // The corner of such a table may say anything: "Property", "Limit".
        if layout != Layout::Rows && !headings[0].iter().any(is_names) {
            headings[0] = vec![ColumnHeading::bare(Topic::Name)];
        }
        if headings[0].iter().all(|it| it.topic == Topic::Figure(Quantity::Size))
            && are_numbered(&rows)
        {
            headings[0].clear();
        }
        // A soft or a hard quota is the quota, unless the table has both.
        let says = |word: &str| headings.iter().flatten().any(|it| it.unknown_words == [word]);
        if says("soft") != says("hard") {
            let all = headings.iter_mut().flatten();
            all.for_each(|it| {
                it.unknown_words.retain(|word| !heading::is_among(word, "soft hard"))
            });
        }
        // "Typical use" above words measures nothing, nor does "Throughput" among a system's properties.
        let is_measured = |(column, cell): (usize, &GridCell)| {
            heading::suggests_example(&cell.text)
                && (column == 0 || rows.iter().any(|row| row.cells[column].starts_with_figure()))
        };
        let is_example = layout == Layout::Rows && head.iter().enumerate().any(is_measured);
        Self { layout, head, headings, rows, is_example }
    }

    /// Whether the first column only numbers the rows.
    pub fn is_numbered(&self) -> bool {
        self.headings[0].is_empty() && self.rows.len() > 1 && are_numbered(&self.rows)
    }

    pub fn topic(&self, column: usize) -> Option<Topic> {
        self.headings[column].first().map(|heading| heading.topic)
    }

    /// The first column with this topic.
    pub fn column(&self, topic: Topic) -> Option<usize> {
        (0..self.headings.len()).find(|&column| self.topic(column) == Some(topic))
    }
}

fn are_numbered(rows: &[GridRow]) -> bool {
    rows.iter().enumerate().all(|(index, row)| row.cells[0].text == (index + 1).to_string())
}

/// A ditto mark repeats the cell above, as if that spanned both rows.
fn repeat_dittos(cells: &mut [GridCell], above: &GridRow) {
    for (cell, upper) in cells.iter_mut().zip(&above.cells) {
        if heading::is_among(&cell.text, "\" ” “ 〃 ditto") {
            *cell = upper.clone();
        }
    }
}

/// The one text of a row that holds nothing else.
fn group_label(cells: &[GridCell]) -> Option<&GridCell> {
    let first = cells.first().filter(|first| !first.text.is_empty() && cells.len() > 1)?;
    cells[1..].iter().all(|cell| cell.text.is_empty() || cell.is_same(first)).then_some(first)
}

/// Takes off a first row that is a title for the whole table.
fn take_banner(cells: &mut Vec<Cells>) -> Option<GridCell> {
    let banner = group_label(cells.first()?).filter(|_| cells.len() > 2)?.clone();
    cells.remove(0);
    Some(banner)
}

/// Markdown has one row of header, so authors type a second one as the first of the body.
fn has_second_header(cells: &[Cells]) -> bool {
    let [first, second, _, ..] = cells else { return false };
    let is_heading = |cell: &&GridCell| asks(&cell.text);
    let has_gap = first.iter().chain(second).any(|cell| cell.text.is_empty())
        || first.windows(2).any(|pair| pair[0].is_same(&pair[1]));
    let is_unnamed =
        second[0].text.is_empty() || second[0].is_same(&first[0]) || asks(&second[0].text);
    has_gap
        && is_unnamed
        && !second.iter().any(|cell| cell.text.contains(char::is_numeric))
        && second[1..].iter().any(|cell| is_heading(&cell) || cell.text.starts_with(['(', '[']))
}

/// One heading for each column. An empty cell above a heading continues the one on its left.
fn joined_header(mut rows: Vec<Cells>) -> Option<Cells> {
    let mut head = rows.pop().filter(|row| !row.is_empty())?;
    for mut upper in rows.into_iter().rev() {
        for at in 2..upper.len() {
            if upper[at].text.is_empty()
                && !head[at].text.is_empty()
                && !head[at - 1].text.is_empty()
            {
                upper[at] = upper[at - 1].clone();
            }
        }
        head = head.iter().zip(&upper).map(|(own, upper)| own.below(upper)).collect();
    }
    Some(head)
}

/// Gives each property the label of its group, so that "Memory" below "GPU" is the GPU's. The group
/// may have a row of its own, or stand in a first column.
fn join_labels(rows: &mut Vec<Cells>) {
    let body = || rows.iter().skip(1);
    let has_two_columns = rows.first().is_some_and(|row| row.len() > 2)
        && body().filter(|row| asks(&row[1].text)).count() * 2 > body().count()
        && !body().any(|row| row[1].starts_with_figure());
    let mut group: Option<GridCell> = None;
    let mut is_first = true;
    rows.retain_mut(|row| {
        let is_header = std::mem::take(&mut is_first);
        if has_two_columns {
            group = Some(row.remove(0)).filter(|it| !it.text.is_empty()).or(group.take());
        } else if let Some(label) = group_label(row).filter(|_| !is_header) {
            group = Some(label.clone());
            return false;
        }
        if let Some(group) = group.as_ref().filter(|_| !is_header) {
            row[0] = row[0].below(group);
        }
        true
    });
}
