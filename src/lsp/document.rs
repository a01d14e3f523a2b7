//! The texts that are open in the editor, and places in them and in other files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::source::{Source, Span};
use lsp_types::{Location, Position, Range, TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use super::position::Unit;
use super::uri;
use crate::world::{self, Unsaved};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Document {
    pub uri: Uri,
    /// As the editor names it. A text that is in no file has none.
    pub path: Option<PathBuf>,
    /// With all links resolved. For a text that is in no file, its address stands in.
    pub real: PathBuf,
    pub version: i32,
    pub text: Arc<str>,
}

impl Document {
    pub fn new(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Self {
        let path = uri::to_path(&uri);
        let real = path.as_deref().map_or_else(|| uri.as_str().into(), world::real_path_once_saved);
        Self { uri, path, real, version, text: text.into() }
    }

    pub fn change(&mut self, change: TextDocumentContentChangeEvent, unit: Unit) {
        self.text = match change.range {
            None => change.text.into(),
            Some(Range { start, end }) => {
                let [start, end] = [start, end].map(|it| unit.offset(&self.text, it));
                let (before, after) = (&self.text[..start.min(end)], &self.text[start.max(end)..]);
                [before, &change.text, after].concat().into()
            }
        };
    }

    /// The text as the checks see it: with line feeds, and without a byte-order mark.
    pub fn source(&self) -> Arc<Source> {
        let text = self.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.text);
        Source::of_file(&self.real.to_string_lossy(), text.to_owned(), None)
    }

    /// How far the first line of a source is moved by a byte-order mark that only this text has.
    fn mark_width(&self, source: &Source, unit: Unit) -> u32 {
        let is_dropped =
            self.text.starts_with(BYTE_ORDER_MARK) && !source.text.starts_with(BYTE_ORDER_MARK);
        if is_dropped { unit.count(BYTE_ORDER_MARK) } else { 0 }
    }

    /// The offset of a position in [`Document::source`].
    pub fn offset(&self, source: &Source, mut position: Position, unit: Unit) -> usize {
        if position.line == 0 {
            position.character = position.character.saturating_sub(self.mark_width(source, unit));
        }
        unit.offset(&source.text, position)
    }

    /// The range of a span that was read from this text.
    pub fn range(&self, span: &Span, unit: Unit) -> Range {
        let span = span.as_written();
        let mut range = unit.range(&span);
        for position in [&mut range.start, &mut range.end].into_iter().filter(|it| it.line == 0) {
            position.character += self.mark_width(span.source(), unit);
        }
        range
    }
}

pub struct Documents {
    /// By their addresses.
    pub open: BTreeMap<String, Document>,
    pub unit: Unit,
}

impl Documents {
    pub fn get(&self, uri: &Uri) -> Option<&Document> {
        self.open.get(uri.as_str())
    }

    /// A file may be open under several names. Each of them can be made the one that counts.
    pub fn unsaved(&self, counting: Option<&Document>) -> Unsaved {
        let files = self.open.values().chain(counting).filter(|it| it.path.is_some());
        files.map(|it| (it.real.clone(), Arc::from(Arc::clone(&it.text)))).collect()
    }
}

/// Names places as the editor that shows one document knows them.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub document: &'a Document,
    pub documents: &'a Documents,
    /// The folder that the paths of spans start from.
    pub root: &'a Path,
}

impl<'a> View<'a> {
    pub fn real_path(&self, span: &Span) -> PathBuf {
        match Path::new(span.path()) == self.document.real {
            true => self.document.real.clone(),
            false => world::real_path_once_saved(&self.root.join(span.path())),
        }
    }

    pub fn open_at(&self, real: &Path) -> Option<&'a Document> {
        std::iter::once(self.document)
            .chain(self.documents.open.values())
            .find(|it| it.real == real)
    }

    /// The range of a span in the document itself.
    pub fn range(&self, span: &Span) -> Range {
        self.document.range(span, self.documents.unit)
    }

    pub fn location(&self, span: &Span) -> Option<Location> {
        let (span, unit) = (span.as_written(), self.documents.unit);
        let real = self.real_path(&span);
        Some(match self.open_at(&real) {
            Some(open) => Location::new(open.uri.clone(), open.range(&span, unit)),
            None => Location::new(uri::of_path(&self.as_named(real))?, unit.range(&span)),
        })
    }

    /// Leads to a file through the same linked folder as to the document. An editor would take the
    /// real path for a file of another project.
    fn as_named(&self, real: PathBuf) -> PathBuf {
        let mut folders = self.document.path.iter().flat_map(|path| path.ancestors().skip(1));
        let through = |folder: &Path| {
            Some(folder.join(real.strip_prefix(world::real_path_once_saved(folder)).ok()?))
        };
        folders.find_map(through).unwrap_or(real)
    }
}
