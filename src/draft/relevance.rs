//! Whether a block or a row is about the cluster that is drafted.

use std::cell::OnceCell;

use super::table::TableRow;

use crate::site::inventory::{Inventory, Surroundings};
use crate::site::{ClusterNames, ClusterRef};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    /// It is about another cluster.
    None,
    /// It may hold for several clusters, and this is one of them.
    Shared,
    Own,
}

/// The cluster that is drafted, among those of its site.
#[derive(Clone, Copy)]
pub struct OwnCluster<'a> {
    pub own: ClusterRef,
    pub names: &'a ClusterNames,
    /// Whether what names no cluster is about this one.
    pub is_default: bool,
}

pub struct PageRelevance<'a> {
    cluster: OwnCluster<'a>,
    page: &'a Inventory<'a>,
    of_text: OnceCell<Relevance>,
}

impl OwnCluster<'_> {
    /// `None` if the list is empty.
    fn among(&self, named: &[ClusterRef]) -> Option<Relevance> {
        match named {
            [] => None,
            _ if !named.contains(&self.own) => Some(Relevance::None),
            [_] => Some(Relevance::Own),
            _ => Some(Relevance::Shared),
        }
    }
}

impl<'a> PageRelevance<'a> {
    pub fn new(cluster: OwnCluster<'a>, page: &'a Inventory<'a>) -> Self {
        Self { cluster, page, of_text: OnceCell::new() }
    }

    pub fn of_block(&self, surroundings: &Surroundings<'_>) -> Relevance {
        let cluster = &self.cluster;
        let named_in = |text: &str| cluster.among(&cluster.names.found_in(text));
        match cluster.among(&surroundings.clusters) {
            // "Moving from Birch to Elm", on a page about Elm.
            Some(Relevance::Shared) => named_in(self.page.path).unwrap_or(Relevance::Shared),
            Some(relevance) => relevance,
            None => {
                let before = surroundings.previous.map(|it| self.page.prose[it].text.plain());
                match before.as_deref().and_then(named_in) {
                    Some(Relevance::None) if !cluster.is_default => Relevance::None,
                    _ if cluster.is_default => Relevance::Own,
                    Some(relevance) => relevance,
                    None => *self.of_text.get_or_init(|| self.of_text()),
                }
            }
        }
    }

    /// A page is about the clusters that it mentions, and with none about all.
    fn of_text(&self) -> Relevance {
        let texts = self.page.prose.iter().map(|prose| prose.text.plain());
        let named: Vec<_> = texts.flat_map(|text| self.cluster.names.found_in(&text)).collect();
        self.cluster.among(&named).map_or(Relevance::Shared, |it| it.min(Relevance::Shared))
    }

    /// A row may name its cluster itself. If not, it is about what its table is.
    pub fn of_row(&self, row: &TableRow, of_table: Relevance) -> Relevance {
        let cluster = &self.cluster;
        let in_column = row.cluster.as_ref().map(|cell| cluster.names.found_in(cell));
        let in_labels = row.labels.iter().map(|it| cluster.names.found_in(it));
        let mut named = in_column.into_iter().chain(in_labels);
        named.find_map(|named| cluster.among(&named)).unwrap_or(of_table)
    }
}
