//! A table as text, laid out with one entry to a row.

use base::source::Span;

use super::heading::{self, ColumnHeading, Topic};
use crate::site::inventory::{InlineText, TypedTable};

#[derive(Clone)]
pub struct GridCell {
    pub text: String,
    pub span: Span,
    /// Struck through, which is how authors keep a row for something that is gone.
    pub struck: bool,
}

pub struct Grid {
    /// What each column asks: nothing if its heading cannot be read, and rarely two things.
    pub headings: Vec<Vec<ColumnHeading>>,
    pub rows: Vec<Vec<GridCell>>,
    /// It seems to hold measurements or examples.
    pub is_example: bool,
}

impl GridCell {
    fn new(cell: &InlineText<'_>) -> Self {
        let statement = cell.statement();
        let (all, struck) = (statement.as_str(), statement.has_struck_text);
        let lines = all.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        let text = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        Self { text, span: cell.span.clone(), struck }
    }
}

impl Grid {
    /// The ways to read a table: by row, by column and, if it is a list of properties, as the one
    /// entry that its title names. Only those with a heading that can be read are given.
    pub fn layouts(table: &TypedTable<'_>) -> Vec<Self> {
        let asks = |cell: &InlineText<'_>| {
            let headings = heading::read(&GridCell::new(cell).text);
            headings.iter().any(|heading| heading.topic != Topic::Name)
        };
        let across = table.head.iter().any(asks);
        let down = table.rows.iter().filter_map(|row| row.first()).any(asks);
        if !across && !down {
            return Vec::new();
        }
        let rows = std::iter::once(&table.head).chain(&table.rows);
        let cells: Vec<Vec<GridCell>> =
            rows.map(|row| row.iter().map(GridCell::new).collect()).collect();
        let title = table.title.map(|title| GridCell {
            text: title.plain(),
            span: title.span.clone(),
            struck: false,
        });
        let is_example = title.as_ref().is_some_and(|title| heading::suggests_example(&title.text));
        let mut layouts = Vec::new();
        if down {
            let column =
                |index: usize| cells.iter().filter_map(|row| row.get(index).cloned()).collect();
            let mut turned: Vec<Vec<GridCell>> = (0..table.head.len()).map(column).collect();
            layouts.push(Self::new(turned.clone(), true));
            if let (Some(title), [_, only]) = (title, &mut turned[..]) {
                only[0] = title;
                layouts.push(Self::new(turned, true));
            }
        }
        if across {
            layouts.insert(0, Self::new(cells, false));
        }
        layouts.iter_mut().for_each(|grid| grid.is_example |= is_example);
        layouts
    }

    fn new(mut rows: Vec<Vec<GridCell>>, turned: bool) -> Self {
        let head = rows.remove(0);
        let mut headings: Vec<Vec<ColumnHeading>> =
            head.iter().map(|cell| heading::read(&cell.text)).collect();
        // The corner of such a table may say anything: "Property", "Limit".
        if turned && !matches!(headings[0][..], [ColumnHeading { topic: Topic::Names(_), .. }]) {
            headings[0] = heading::read("");
        }
        rows.retain(|row| row.len() == headings.len());
        let is_example = head.iter().any(|cell| heading::suggests_example(&cell.text));
        Self { headings, rows, is_example }
    }

    pub fn topic(&self, column: usize) -> Option<Topic> {
        self.headings[column].first().map(|heading| heading.topic)
    }

    /// The first column with this topic.
    pub fn column(&self, topic: Topic) -> Option<usize> {
        (0..self.headings.len()).find(|&column| self.topic(column) == Some(topic))
    }

    /// The cells that say something, outside the column of names.
    pub fn size(&self) -> usize {
        self.rows.iter().flat_map(|row| &row[1..]).filter(|cell| !cell.text.is_empty()).count()
    }
}
