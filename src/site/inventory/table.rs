//! A table that an author wrote, in Markdown, in HTML or in a data file.

mod data_file;
mod html;

use std::rc::Rc;

use base::source::Span;
pub(super) use data_file::printed_by;
pub(super) use html::HtmlTables;

use super::{InlineText, PlacedText, Surroundings};
use crate::markdown::Block;

pub struct TypedTable<'a> {
    /// The heading or tab label above it, unless an earlier table stands below that.
    pub title: Option<InlineText<'a>>,
    pub caption: Option<TableCell<'a>>,
    /// Each has one cell for each column. A cell that spans several places stands in each of them.
    pub rows: Vec<Vec<TableCell<'a>>>,
    /// How many of the rows are marked as the header.
    pub header_rows: usize,
    pub surroundings: Surroundings<'a>,
    /// Its block, if it is a table of Markdown.
    pub block: Option<&'a Block>,
}

#[derive(Clone)]
pub enum TableCell<'a> {
    Markdown(InlineText<'a>),
    Text(Rc<PlacedText>, Span),
}

impl TableCell<'_> {
    pub fn span(&self) -> &Span {
        match self {
            Self::Markdown(text) => text.span,
            Self::Text(_, span) => span,
        }
    }

    /// What it states, which leaves out footnote marks and what is struck through.
    pub fn statement(&self) -> Rc<PlacedText> {
        match self {
            Self::Markdown(text) => text.statement().into(),
            Self::Text(text, _) => Rc::clone(text),
        }
    }
}
