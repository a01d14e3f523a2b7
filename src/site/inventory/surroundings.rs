//! What stands above and beside a block, and which clusters it is therefore about.

use std::rc::Rc;

use super::text::InlineText;
use crate::markdown::{Block, BlockKind, Code, plain_text};
use crate::site::cluster_names::{ClusterNames, ClusterRef};

#[derive(Clone)]
pub struct Surroundings<'a> {
    nearest_label: Option<Rc<OuterLabel<'a>>>,
    /// The clusters that the block is about, or none if nothing names one. The nearest of these
    /// decides: a `cluster` comment, the block's title, the labels above it, and the page.
    pub clusters: Rc<[ClusterRef]>,
    /// The same, before a label such as "Birch and Elm" narrowed them.
    candidates: Rc<[ClusterRef]>,
    /// Whether it is a comment that names them.
    pub has_cluster_comment: bool,
    /// Whether a comment tells the checks to skip the block.
    pub is_ignored: bool,
    /// Whether the block prints a value that is not known, so that it does not say what it will.
    pub lacks_value: bool,
    /// Whether a comment says which fault the block has.
    pub expects_fault: bool,
    /// The text that introduces the list, or the term of the definition, that holds the block. Like
    /// `previous`, it is an index into the inventory's `prose`.
    pub lead_in: Option<usize>,
    /// The last paragraph before the block in its section.
    pub previous: Option<usize>,
    /// Whether the block is in a list or a definition.
    pub is_in_list: bool,
}

/// A heading above a block, or the tab or admonition that holds it.
pub struct OuterLabel<'a> {
    pub title: Option<InlineText<'a>>,
    /// The index of the title in the inventory's `prose`.
    pub prose: Option<usize>,
    /// Whether it is a box such as `!!! failure` around nothing but a block of code.
    pub marks_failure: bool,
    outer: Option<Rc<OuterLabel<'a>>>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn of_page(clusters: &[ClusterRef]) -> Self {
        let (clusters, candidates) = (clusters.into(), clusters.into());
        Self {
            nearest_label: None,
            clusters,
            candidates,
            has_cluster_comment: false,
            is_ignored: false,
            lacks_value: false,
            expects_fault: false,
            lead_in: None,
            previous: None,
            is_in_list: false,
        }
    }

    /// The headings, tabs and admonitions above the block, nearest first.
    pub fn labels(&self) -> impl Iterator<Item = &OuterLabel<'a>> {
        std::iter::successors(self.nearest_label.as_deref(), |label| label.outer.as_deref())
    }

    /// Takes in the last text that stands before `block` in the same container and section.
    pub(super) fn follow(&mut self, last_text: Option<usize>, block: &Block) {
        if matches!(block.kind, BlockKind::List(_)) || block.is_element("dd") {
            self.lead_in = last_text.or(self.lead_in);
            (self.previous, self.is_in_list) = (None, true);
        } else if matches!(block.kind, BlockKind::Heading(_)) {
            self.previous = None;
        } else {
            self.previous = last_text.or(self.previous);
        }
    }

    /// Adds `block` as the nearest label, if it is one. `prose` is the index of its own text.
    pub(super) fn push_label(&mut self, block: &'a Block, prose: Option<usize>) {
        // With more in it than the example, such a box is about a failure and how to mend it.
        let mut classes = block.attributes.get("class").unwrap_or("").split(' ');
        let marks_failure = matches!(block.children[..], [Block { kind: BlockKind::Code(_), .. }])
            && classes.any(|class| matches!(class, "failure" | "fail" | "error"));
        let title = title_of(block);
        if title.is_some() || marks_failure {
            let outer = self.nearest_label.take();
            self.nearest_label = Some(Rc::new(OuterLabel { title, prose, marks_failure, outer }));
        }
    }

    /// Takes in the clusters that the title of `block` names.
    pub(super) fn read_clusters(&mut self, block: &Block, names: &ClusterNames) {
        let title = match &block.kind {
            _ if names.is_empty() => None,
            // Beside a tab for one cluster, a tab that names none is about some other system.
            BlockKind::Tabs => {
                let labels = block.children.iter().map(|tab| plain_text(&tab.content));
                let named: Vec<_> = labels.flat_map(|label| names.found_in(&label)).collect();
                self.clusters = only(&self.clusters, |cluster| !named.contains(cluster));
                self.candidates = only(&self.candidates, |cluster| !named.contains(cluster));
                None
            }
            BlockKind::Code(code) => code.title.clone(),
            _ => title_of(block).map(InlineText::plain),
        };
        let Some(title) = title else { return };
        let named = names.found_in(&title);
        if named.is_empty() {
            return;
        }
        if names.pairs_with_unknown_name(&title) {
            // Under "Birch and Elm", a block is about Birch only if something further out says so.
            self.clusters = only(&self.candidates, |cluster| named.contains(cluster));
        } else {
            self.clusters = named.into();
            self.candidates = Rc::clone(&self.clusters);
        }
    }
}

fn only(clusters: &[ClusterRef], keeps: impl Fn(&ClusterRef) -> bool) -> Rc<[ClusterRef]> {
    clusters.iter().copied().filter(keeps).collect()
}

fn title_of(block: &Block) -> Option<InlineText<'_>> {
    use BlockKind::{Admonition, Details, Heading, Tab};
    matches!(block.kind, Heading(_) | Tab { .. } | Admonition | Details)
        .then_some(InlineText { run: &block.content, span: &block.span })
}

/// A block beside a block of code.
#[derive(Clone, Copy, Default)]
pub enum Neighbour<'a> {
    /// A paragraph, or an admonition or quotation that holds nothing else.
    Text(InlineText<'a>),
    Code(&'a Code),
    /// Any other block, or none at all.
    #[default]
    Other,
}

impl<'a> Neighbour<'a> {
    /// The first two of `blocks` that a reader sees.
    pub(super) fn nearest(blocks: impl Iterator<Item = &'a Block>) -> [Self; 2] {
        let mut shown = blocks.filter(|block| !is_comment(block)).map(Self::of);
        std::array::from_fn(|_| shown.next().unwrap_or_default())
    }

    fn of(block: &'a Block) -> Self {
        match (&block.kind, &block.children[..]) {
            (BlockKind::Code(code), _) => Self::Code(code),
            (BlockKind::Paragraph | BlockKind::Plain, _) => {
                Self::Text(InlineText { run: &block.content, span: &block.span })
            }
            (BlockKind::Admonition | BlockKind::Quote, [only]) => match Self::of(only) {
                text @ Self::Text(_) => text,
                _ => Self::Other,
            },
            _ => Self::Other,
        }
    }
}

pub(super) fn is_comment(block: &Block) -> bool {
    matches!(&block.kind, BlockKind::Html(html) if html.text.starts_with("<!--"))
}
