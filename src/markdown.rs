//! Parses a page into a tree with byte ranges.
//!
//! The steps are front matter, includes, Jinja, snippets, blocks, the text within each block, and ids. None
//! of them can fail: what is not understood stays text, and what is wrong becomes a diagnostic.
//!
//! A new extension gets a row in `options.rs`, and its syntax goes into one of three files:
//!
//! | Syntax | Like | Where |
//! |---|---|---|
//! | A pair of marks around text | `==marked==` | a row of `PAIRS` in `inline/pairs.rs` |
//! | Anything else within a line | `:smile:` | an arm of `node_at` in `inline/scan.rs` |
//! | A block | `!!! note` | an arm of `block` in `block.rs` |
//!
//! [`InlineKind::Styled`] and [`BlockKind::Element`] stand for any HTML element, so most extensions
//! need no new kind of node, and no change to the renderer.

mod anchors;
mod attributes;
mod block;
mod checker_comments;
mod escapes;
mod fence;
mod file_order;
mod front_matter;
mod glossary;
pub mod icons;
mod includes;
mod inline;
mod kept_blocks;
mod limits;
mod lines;
pub mod markup;
mod maths;
mod options;
mod parser;
mod raw_html;
mod rules;
mod slug;
mod snippets;
mod symbols;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod tree;
mod unclosed;
mod values;

use std::sync::Arc;

pub use anchors::footnote_reference_id;
use base::diagnostic::{Diagnostic, Severity};
use base::source::{Pieces, Source, Span};
pub use escapes::unescape;
pub use front_matter::{FrontMatter, for_plugins as front_matter_for_plugins};
pub use includes::TableReader;
pub use kept_blocks::is_margin;
pub use limits::{Budget, MAX_EXPANDED_BYTES};
pub use maths::mathml;
pub use options::{Dialect, MathsMarks, Options, Slug};
pub use rules::{INVALID_BLOCK, RULES};
use serde_json::{Map, Value};
pub use slug::Ids;
pub use symbols::{Symbols, symbol_at};
pub use tree::*;

use self::includes::Included;
use self::parser::{Definitions, PageInput, PageParser, Within};
use crate::world::ReadError;

/// How a link is written, which decides where its target starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// A Markdown link, relative to the page's source file.
    Link,
    Image,
    /// An attribute in raw HTML, which MkDocs leaves relative to the page's URL.
    Html,
}

/// What Jinja has made of a text.
pub struct Printed {
    pub text: String,
    pub pieces: Pieces,
    pub diagnostics: Vec<Diagnostic>,
}

/// What a page needs from the site around it.
pub trait Environment {
    /// Reads a snippet, by its path from the site's root.
    fn read(&self, path: &str) -> Result<Arc<Source>, ReadError>;

    /// Like [`Environment::read`], for a file that is said to be in an encoding, such as `latin-1`.
    fn read_in(&self, path: &str, encoding: &str) -> Result<Arc<Source>, ReadError>;

    /// The paths of the files that lie at most `depth` names below a folder, without dot files.
    fn files_below(&self, folder: &str, depth: usize) -> Result<Vec<String>, ReadError>;

    /// Whether Jinja runs over the page, and has anything to do in this text of it.
    fn has_jinja(&self, _text: &str) -> bool {
        false
    }

    /// Whether `{{ read_csv(…) }}` is a call in Jinja, and so is text wherever Jinja passes it by.
    fn jinja_reads_tables(&self) -> bool {
        false
    }

    fn run_jinja(&self, _source: &Arc<Source>) -> Option<Printed> {
        None
    }

    /// Prints `{{ cluster.… }}` as plain text. The span includes the braces.
    fn value(
        &self,
        expression: &Span,
        front_matter: &Map<String, Value>,
    ) -> Result<String, Box<Diagnostic>>;
}

/// Parses a page. Whatever is wrong with it is among the document's diagnostics.
pub fn parse(source: &Arc<Source>, options: &Options, environment: &dyn Environment) -> Document {
    let front = front_matter::read(source, options.dialect);
    let Included { lines, link_folders, mut diagnostics } =
        includes::expand(source, front.end, options, environment);
    let mut expanded = snippets::expand(source, front.end, lines, &options.snippets, environment);
    diagnostics.append(&mut expanded.diagnostics);
    diagnostics.extend(front.hidden_sentence);
    // MkDocs builds such a page, so it must not stop a site that comes from there.
    let severity =
        if options.dialect == Dialect::Mkdocs { Severity::Warning } else { Severity::Error };
    diagnostics.extend(front.fault.map(|fault| fault.severity(severity)));
    let (sources, link_folders) = (&expanded.sources, &link_folders);
    let input =
        PageInput { options, environment, front_matter: &front.values, sources, link_folders };

    // A link may come before its definition, so a page that has any is first read for those alone.
    let mut definitions = Definitions::default();
    let mut lines = expanded.lines();
    if lines.iter().any(|line| may_define(line.body)) {
        let mut survey = PageParser::new(input, None);
        survey.blocks(&mut lines.clone(), Within::Page);
        definitions = survey.found;
    }
    let mut parser = PageParser::new(input, Some(&definitions));
    let mut blocks = parser.blocks(&mut lines, Within::Page);
    blocks.extend(parser.take_footnotes());
    diagnostics.append(&mut parser.diagnostics);
    let abbreviations = parser.found.abbreviations;

    unclosed::close_enclosures(&mut blocks, &mut diagnostics);
    kept_blocks::pair(&mut blocks, &mut diagnostics);
    let mut checker_comments = Vec::new();
    checker_comments::take(&mut blocks, &mut checker_comments, &mut diagnostics);
    let mut document = Document {
        front_matter: front.values,
        front_matter_places: front.places,
        blocks,
        headings: Vec::new(),
        anchors: Vec::new(),
        checker_comments,
        abbreviations,
        diagnostics,
    };
    anchors::assign(&mut document, options);
    document
}

/// Whether a line may define a link or a footnote.
fn may_define(line: &str) -> bool {
    let mut ends = memchr::memchr_iter(b']', line.as_bytes());
    !line.starts_with("*[")
        && ends.any(|at| line[at + 1..].trim_start_matches(' ').starts_with(':'))
}
