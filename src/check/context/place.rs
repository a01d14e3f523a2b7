//! Walks a page, and knows at each block which labels stand above it.

use std::cell::OnceCell;

use super::{About, Clusters};
use crate::markdown::{Block, BlockKind, Directive, DirectiveKind, plain_text};
use crate::site::Page;

/// Where a block stands. Labels are only read when a check asks, which most blocks never cause.
pub struct Place<'a> {
    clusters: &'a Clusters,
    page: &'a Page,
    of_page: OnceCell<Vec<usize>>,
    /// The headings and containers above the block, outermost first, and last the block itself.
    labels: Vec<Label<'a>>,
    /// The comments that cover the block, outermost first.
    directives: Vec<&'a Directive>,
    /// How many of the page's comments have been reached.
    reached: usize,
}

struct Label<'a> {
    block: &'a Block,
    /// The blocks before and after it in its container.
    neighbours: (&'a [Block], &'a [Block]),
    /// The clusters that it names. For a set of tabs, those that any of its tabs names.
    names: OnceCell<Vec<usize>>,
    has_stranger: OnceCell<bool>,
}

impl Clusters {
    /// Visits every block of a page in reading order.
    pub fn walk<'a>(&'a self, page: &'a Page, mut visit: impl FnMut(&'a Block, &Place<'a>)) {
        let mut place = Place {
            clusters: self,
            page,
            of_page: OnceCell::new(),
            labels: Vec::new(),
            directives: Vec::new(),
            reached: 0,
        };
        place.descend(&page.document.blocks, &mut visit);
    }
}

impl<'a> Place<'a> {
    fn descend(&mut self, blocks: &'a [Block], visit: &mut impl FnMut(&'a Block, &Self)) {
        let outer = self.labels.len();
        for (index, block) in blocks.iter().enumerate() {
            if let BlockKind::Heading(level) = block.kind {
                let ends =
                    |label: &Label| matches!(label.block.kind, BlockKind::Heading(l) if l >= level);
                let kept = self.labels[outer..].iter().take_while(|label| !ends(label)).count();
                self.labels.truncate(outer + kept);
            }
            self.labels.push(Label {
                block,
                neighbours: (&blocks[..index], &blocks[index + 1..]),
                names: OnceCell::new(),
                has_stranger: OnceCell::new(),
            });
            self.reach(block);
            visit(block, self);
            self.descend(&block.children, visit);
            if !matches!(block.kind, BlockKind::Heading(_)) {
                self.labels.pop();
            }
        }
        self.labels.truncate(outer);
    }

    /// Comments are in reading order, so only the next few can start to apply.
    fn reach(&mut self, block: &Block) {
        self.directives.retain(|directive| directive.covers(&block.span));
        while let Some(next) = self.page.document.directives.get(self.reached) {
            if next.covers(&block.span) {
                self.directives.push(next);
            } else if !is_behind(next, block) {
                break;
            }
            self.reached += 1;
        }
    }

    /// Whether a comment tells the checks to skip this block.
    pub fn is_ignored(&self) -> bool {
        self.directives.iter().any(|directive| matches!(directive.kind, DirectiveKind::Ignore))
    }

    /// Whether a comment says which fault the block has.
    pub fn expects_fault(&self) -> bool {
        self.directives.iter().any(|directive| matches!(directive.kind, DirectiveKind::Expect(_)))
    }

    /// The block itself, then the containers and headings above it, nearest first.
    pub fn labels(&self) -> impl Iterator<Item = &'a Block> {
        self.labels.iter().rev().map(|label| label.block)
    }

    /// The blocks that lead up to this one, or to the container that it opens.
    pub fn before(&self) -> &'a [Block] {
        self.neighbours().map(|(before, _)| before).find(|all| !all.is_empty()).unwrap_or(&[])
    }

    /// The blocks that follow this one, or the container that it ends.
    pub fn after(&self) -> &'a [Block] {
        self.neighbours().map(|(_, after)| after).find(|all| !all.is_empty()).unwrap_or(&[])
    }

    /// Those of the block, then of each container but a tab or an item, which stand on their own.
    fn neighbours(&self) -> impl Iterator<Item = (&'a [Block], &'a [Block])> {
        let is_apart = |kind: &BlockKind| {
            matches!(kind, BlockKind::Heading(_) | BlockKind::Tab { .. } | BlockKind::Item(_))
        };
        let labels = self.labels.iter().rev().filter(move |label| !is_apart(&label.block.kind));
        labels.map(|label| label.neighbours)
    }

    pub fn about(&self) -> About<'a> {
        let clusters = self.clusters;
        if clusters.names.is_empty() {
            return About::Unknown;
        }
        for directive in self.directives.iter().rev() {
            if let DirectiveKind::Cluster(id) = &directive.kind {
                let index = clusters.with_id(id.text());
                return index.map_or(About::Unknown, |index| clusters.about(&[index]));
            }
        }
        // Beside a tab for one cluster, a tab that names none is about some other system.
        let mut elsewhere: Vec<usize> = Vec::new();
        // Under "Birch and Elm", a block is about Birch only if something further out says so.
        let mut perhaps: Option<&Vec<usize>> = None;
        let mut named = None;
        for label in self.labels.iter().rev() {
            let names = label.names.get_or_init(|| self.names_in(label.block));
            let has_stranger = || clusters.names.has_stranger(&label_of(label.block));
            if matches!(label.block.kind, BlockKind::Tabs) {
                elsewhere.extend(names);
            } else if !names.is_empty() && *label.has_stranger.get_or_init(has_stranger) {
                perhaps.get_or_insert(names);
            } else if !names.is_empty() {
                named = Some(names);
                break;
            }
        }
        let named =
            named.unwrap_or_else(|| self.of_page.get_or_init(|| clusters.of_page(self.page)));
        let is_left = |i: &usize| !elsewhere.contains(i) && perhaps.is_none_or(|p| p.contains(i));
        let left: Vec<usize> = named.iter().copied().filter(is_left).collect();
        clusters.about(&left)
    }

    fn names_in(&self, block: &Block) -> Vec<usize> {
        if !matches!(block.kind, BlockKind::Tabs) {
            return self.clusters.names.found_in(&label_of(block));
        }
        let mut all: Vec<usize> =
            block.children.iter().flat_map(|tab| self.names_in(tab)).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}

/// The text by which a block says what it is about.
pub fn label_of(block: &Block) -> String {
    match &block.kind {
        BlockKind::Code(code) => code.title.clone().unwrap_or_default(),
        BlockKind::Heading(_)
        | BlockKind::Tab { .. }
        | BlockKind::Admonition
        | BlockKind::Details => plain_text(&block.content),
        _ => String::new(),
    }
}

/// Whether a comment has no block, or one that the walk has passed.
fn is_behind(directive: &Directive, block: &Block) -> bool {
    directive.block.first().is_none_or(|covered| {
        covered.path() == block.span.path() && covered.range().end <= block.span.range().start
    })
}
