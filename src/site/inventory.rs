//! What a page says, listed in one pass over its tree.
//!
//! The checks read these lists, and neither the tree nor any HTML. Each entry has its span, and
//! most have their [`Surroundings`], so no check needs to know how Markdown nests. An inventory
//! borrows from the page and is dropped once the page is checked; only its links are kept.

mod placed_text;
mod surroundings;
mod table;
mod text;

use base::source::Span;
pub use placed_text::{Origin, PlacedText};
use surroundings::is_comment;
pub use surroundings::{Neighbour, Surroundings};
use table::HtmlTables;
pub use table::{TableCell, TypedTable};
pub use text::{InlineText, TextPiece, TextStyle};

use super::{ClusterRef, Leads, Link, Site, page_clusters};
use crate::markdown::{
    self, Attributes, Block, BlockKind, CheckerComment, Code, Html, Inline, InlineKind,
    Instruction, KeptBlock, LinkKind,
};

/// Each list is in reading order.
#[derive(Default)]
pub struct Inventory<'a> {
    /// The page's path in the content folder.
    pub path: &'a str,
    pub title: &'a str,
    /// Whether its front matter gives a date, as that of a post does.
    pub is_dated: bool,
    pub code: Vec<CodeBlock<'a>>,
    pub tables: Vec<TypedTable<'a>>,
    /// Every paragraph, heading, title and table cell.
    pub prose: Vec<Prose<'a>>,
    pub html: Vec<RawHtml<'a>>,
    pub links: Vec<Link>,
    /// The attributes given to blocks and phrases, as in `{ data-src=… }`.
    pub attributes: Vec<&'a Attributes>,
    pub embeds: Vec<Embed<'a>>,
    pub kept: Vec<Kept<'a>>,
    /// The `<!-- clusterdoc: … -->` comments.
    pub checker_comments: &'a [CheckerComment],
    /// The ids that `cluster:` gives in the front matter, each with the place of that key.
    pub front_matter_clusters: Vec<(&'a str, Span)>,
}

pub struct CodeBlock<'a> {
    pub code: &'a Code,
    pub span: &'a Span,
    /// How many headings come before it.
    pub section: usize,
    /// The two blocks before it, nearest first. If it opens a container, those before that.
    pub before: [Neighbour<'a>; 2],
    /// Likewise the two blocks after it.
    pub after: [Neighbour<'a>; 2],
    pub surroundings: Surroundings<'a>,
}

pub struct Prose<'a> {
    pub text: InlineText<'a>,
    pub position: Position<'a>,
    pub surroundings: Surroundings<'a>,
}

#[derive(Clone, Copy)]
pub enum Position<'a> {
    OutsideTables,
    TableHead,
    /// In a table's body, below this cell of its head. In a table of HTML, that is empty.
    Below(InlineText<'a>),
}

/// Raw HTML, or an HTML comment.
pub struct RawHtml<'a> {
    /// With its values printed.
    pub text: &'a str,
    pub span: &'a Span,
    /// Whether it stands within a line of text.
    pub is_inline: bool,
    pub surroundings: Surroundings<'a>,
}

/// A kept block. It is judged as a whole, so what stands in it is in no other list.
pub struct Kept<'a> {
    pub block: &'a KeptBlock,
    pub tables: Vec<TypedTable<'a>>,
    pub surroundings: Surroundings<'a>,
}

/// A block whose content the page does not hold itself.
pub enum Embed<'a> {
    /// `{{ <name … /> }}`.
    Component(&'a Span),
    /// `[TAGS]` or `<!-- material/tags … -->`, and the level that its headings get.
    Listing { marker: &'a Span, level: u8 },
}

impl<'a> Inventory<'a> {
    /// Lists the page at `index`.
    pub fn of(site: &'a Site, index: usize) -> Self {
        let page = &site.pages[index];
        let document = &page.document;
        let ids = page_clusters::ids_in(&document.front_matter);
        let ids = ids.map(|id| (id, document.front_matter_places.get("cluster"))).collect();
        let checker_comments = document.checker_comments.as_slice();
        let mut pass = Pass {
            site,
            index,
            inventory: Self {
                path: &page.path,
                title: &page.title,
                is_dated: document.front_matter.contains_key("date"),
                checker_comments,
                front_matter_clusters: ids,
                ..Self::default()
            },
            upcoming: checker_comments,
            in_force: Vec::new(),
            headings: 0,
            heading_level: 1,
            table_title: None,
            html_tables: HtmlTables::default(),
        };
        let surroundings = Surroundings::of_page(&page.clusters.named);
        pass.blocks(&document.blocks, &surroundings, Beside::default());
        pass.html_tables.end_all();
        pass.add_html_tables();
        pass.inventory
    }
}

struct Pass<'a> {
    site: &'a Site,
    index: usize,
    inventory: Inventory<'a>,
    /// The comments whose blocks are still to come.
    upcoming: &'a [CheckerComment],
    /// The comments that cover the current block, outermost first.
    in_force: Vec<&'a CheckerComment>,
    /// How many headings have been passed, and the level of the last.
    headings: usize,
    heading_level: u8,
    /// The last heading or tab label, until a table takes it.
    table_title: Option<InlineText<'a>>,
    html_tables: HtmlTables<'a>,
}

#[derive(Clone, Copy, Default)]
struct Beside<'a> {
    before: [Neighbour<'a>; 2],
    after: [Neighbour<'a>; 2],
}

impl<'a> Pass<'a> {
    /// Lists the blocks of one container, given what is around that container and beside it.
    fn blocks(&mut self, blocks: &'a [Block], outer: &Surroundings<'a>, outside: Beside<'a>) {
        // The level of each heading that is still open, and the surroundings below it.
        let mut sections: Vec<(u8, Surroundings<'a>)> = Vec::new();
        // The last paragraph or term of this container, since the last heading.
        let mut last_text = None;
        for (at, block) in blocks.iter().enumerate() {
            if let BlockKind::Heading(level) = block.kind {
                sections.retain(|(open, _)| *open < level);
                last_text = None;
            }
            let mut surroundings = sections.last().map_or(outer, |(_, below)| below).clone();
            surroundings.follow(last_text, block);
            surroundings.read_clusters(block, &self.site.inputs.cluster_names);

            // Tabs and items stand on their own, so the next one does not comment on this one.
            let mut beside = outside;
            let is_apart = matches!(block.kind, BlockKind::Tab { .. } | BlockKind::Item(_));
            if !is_apart && !is_comment(block) {
                if at > 0 {
                    beside.before = Neighbour::nearest(blocks[..at].iter().rev());
                }
                if at + 1 < blocks.len() {
                    beside.after = Neighbour::nearest(blocks[at + 1..].iter());
                }
            }
            let mut own = self.with_comments(surroundings.clone(), &block.span);
            if self.lacks_value(block) {
                (own.lacks_value, own.clusters) = (true, [ClusterRef::Unknown].into());
            }
            let own_text = (!block.content.is_empty()).then_some(self.inventory.prose.len());
            if let BlockKind::Kept(kept) = &block.kind {
                self.kept(kept, &block.children, own);
                continue;
            }
            self.block(block, own, beside);
            if matches!(block.kind, BlockKind::Paragraph | BlockKind::Plain)
                || block.is_element("dt")
            {
                last_text = own_text;
            }

            surroundings.push_label(block, own_text);
            self.blocks(&block.children, &surroundings, beside);
            self.html_tables.leave(block);
            self.add_html_tables();
            if let BlockKind::Heading(level) = block.kind {
                sections.push((level, surroundings));
            }
        }
    }

    /// Whether a block prints a value from a file that could not be read.
    fn lacks_value(&self, block: &Block) -> bool {
        // The lines of a block of code may be those of a snippet.
        let lines = if let BlockKind::Code(code) = &block.kind { &code.lines[..] } else { &[] };
        let is_within = |value| lines.iter().chain([&block.span]).any(|it| it.contains(value));
        self.site.pages[self.index].unknown_values.iter().any(is_within)
    }

    fn kept(&mut self, block: &'a KeptBlock, inside: &'a [Block], surroundings: Surroundings<'a>) {
        let Inventory { code, tables, prose, html, links, .. } = &self.inventory;
        let before = (code.len(), tables.len(), prose.len(), html.len(), links.len());
        self.blocks(inside, &surroundings, Beside::default());
        let Inventory { code, tables, prose, html, links, kept, .. } = &mut self.inventory;
        code.truncate(before.0);
        prose.truncate(before.2);
        html.truncate(before.3);
        // What a site-wide reference shows depends on other pages, which is known by its link.
        let own_links = links.split_off(before.4).into_iter();
        links.extend(own_links.filter(|link| matches!(link.leads, Leads::Reference(_))));
        kept.push(Kept { block, tables: tables.split_off(before.1), surroundings });
    }

    /// Adds what the comments say that cover the block at `span`, which is the next one.
    fn with_comments(&mut self, mut own: Surroundings<'a>, span: &Span) -> Surroundings<'a> {
        self.in_force.retain(|comment| comment.covers(span));
        while let [next, later @ ..] = self.upcoming {
            let is_passed =
                |its: &Span| its.path() == span.path() && its.range().end <= span.range().start;
            if next.covers(span) {
                self.in_force.push(next);
            } else if !next.block.first().is_none_or(is_passed) {
                break;
            }
            self.upcoming = later;
        }
        for comment in &self.in_force {
            match &comment.kind {
                Instruction::Ignore => own.is_ignored = true,
                Instruction::Expect(_) => own.expects_fault = true,
                Instruction::Cluster(id) => {
                    own.clusters = [page_clusters::with_id(&self.site.inputs, id.text())].into();
                    own.has_cluster_comment = true;
                }
            }
        }
        own
    }

    fn block(&mut self, block: &'a Block, surroundings: Surroundings<'a>, beside: Beside<'a>) {
        let span = &block.span;
        let text = InlineText { run: &block.content, span };
        self.attributes(&block.attributes);
        self.html_tables.enter(block, &surroundings);
        let position = match self.html_tables.has_any() {
            true => Position::Below(InlineText { run: &[], span }),
            false => Position::OutsideTables,
        };
        self.prose(text, position, &surroundings);
        match &block.kind {
            BlockKind::Heading(level) => {
                self.headings += 1;
                self.heading_level = *level;
                self.table_title = Some(text);
            }
            BlockKind::Tab { .. } => self.table_title = Some(text),
            BlockKind::Code(code) => {
                let (section, Beside { before, after }) = (self.headings, beside);
                let block = CodeBlock { code, span, section, before, after, surroundings };
                self.inventory.code.push(block);
            }
            BlockKind::Table(table) => self.table(block, table, surroundings),
            BlockKind::Html(html) => self.html(html, span, false, surroundings),
            BlockKind::Component => {
                self.inventory.embeds.push(Embed::Component(span));
                if let Some(rows) = table::printed_by(span, self.site) {
                    self.add_table(rows, None, surroundings);
                }
            }
            BlockKind::Listing => {
                let level = (self.heading_level + 1).min(6);
                self.inventory.embeds.push(Embed::Listing { marker: span, level });
            }
            _ => {}
        }
    }

    fn table(
        &mut self,
        block: &'a Block,
        table: &'a markdown::Table,
        surroundings: Surroundings<'a>,
    ) {
        let mut cells = |row: &'a markdown::Row, head: &[InlineText<'a>]| {
            let cells = row.cells.iter().enumerate().map(|(column, cell)| {
                let text = InlineText { run: &cell.content, span: &cell.span };
                let position =
                    head.get(column).copied().map_or(Position::TableHead, Position::Below);
                self.attributes(&cell.attributes);
                self.prose(text, position, &surroundings);
                text
            });
            cells.collect::<Vec<_>>()
        };
        let head = cells(&table.head, &[]);
        let rows =
            std::iter::once(head.clone()).chain(table.rows.iter().map(|it| cells(it, &head)));
        let rows = rows.map(|row| row.into_iter().map(TableCell::Markdown).collect()).collect();
        self.add_table(rows, Some(block), surroundings);
    }

    /// Adds a table whose first row is its header.
    fn add_table(
        &mut self,
        rows: Vec<Vec<TableCell<'a>>>,
        block: Option<&'a Block>,
        surroundings: Surroundings<'a>,
    ) {
        let title = self.table_title.take();
        let table = TypedTable { title, caption: None, rows, header_rows: 1, surroundings, block };
        self.inventory.tables.push(table);
    }

    fn add_html_tables(&mut self) {
        for table in self.html_tables.take_finished() {
            self.inventory.tables.push(TypedTable { title: self.table_title.take(), ..table });
        }
    }

    fn prose(
        &mut self,
        text: InlineText<'a>,
        position: Position<'a>,
        surroundings: &Surroundings<'a>,
    ) {
        if !text.run.is_empty() {
            self.inventory.prose.push(Prose { text, position, surroundings: surroundings.clone() });
            self.inlines(text.run, surroundings);
        }
    }

    fn inlines(&mut self, run: &'a [Inline], surroundings: &Surroundings<'a>) {
        for Inline { kind, span, attributes, children } in run {
            self.attributes(attributes);
            match kind {
                InlineKind::Link(target) if !target.is_empty() => {
                    self.link(target, LinkKind::Link, span);
                }
                // An image's children are its alternative text, in which nothing is a link.
                InlineKind::Image(target) => {
                    self.link(target, LinkKind::Image, span);
                    continue;
                }
                InlineKind::Reference(id) => {
                    self.inventory.links.push(Link::reference(self.site, self.index, id, span));
                }
                InlineKind::Html(html) => self.html(html, span, true, surroundings.clone()),
                _ => {}
            }
            self.inlines(children, surroundings);
        }
    }

    fn html(
        &mut self,
        html: &'a Html,
        span: &'a Span,
        is_inline: bool,
        surroundings: Surroundings<'a>,
    ) {
        html.links.iter().for_each(|link| self.link(&link.target, LinkKind::Html, &link.span));
        self.inventory.html.push(RawHtml { text: &html.text, span, is_inline, surroundings });
    }

    fn link(&mut self, target: &str, kind: LinkKind, at: &Span) {
        self.inventory.links.push(Link::new(self.site, self.index, target, kind, at));
    }

    fn attributes(&mut self, attributes: &'a Attributes) {
        if !attributes.is_empty() {
            self.inventory.attributes.push(attributes);
        }
    }
}
