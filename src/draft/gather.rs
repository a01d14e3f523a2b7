//! Goes through a site's pages for the tables and sentences that are about one cluster.

use std::collections::BTreeMap;

use anyhow::ensure;
use spec::Spec;

use super::merge::SourceTable;
use super::neighbours::NeighbourSigns;
use super::relevance::{OwnCluster, PageRelevance, Relevance};
use super::sentences::SentenceClaims;
use super::{notes, table, titles};
use crate::check::figures::prose::{KnownNames, PageSentences, PageTexts};
use crate::check::figures::vocabulary::words_of;
use crate::check::site_names::SiteNames;
use crate::site::inventory::Inventory;
use crate::site::{ClusterRef, Site};

fn written_pages(site: &Site) -> impl Iterator<Item = usize> + Clone {
    (0..site.pages.len()).filter(|&index| !site.pages[index].generated)
}

/// The other clusters of a site, by their names in lower case.
pub struct Neighbours {
    pub all: Vec<String>,
    /// Those that have tables of their own.
    pub described: Vec<String>,
    /// Whether any page mentions the cluster that is drafted.
    pub is_own_mentioned: bool,
}

pub fn neighbours(site: &Site, id: &str) -> Neighbours {
    let own = words_of(id);
    let mut signs = NeighbourSigns::new(&own);
    for index in written_pages(site) {
        let page = Inventory::of(site, index);
        signs.read(&page, &table::in_page(&page, &own));
    }
    let all = signs.names(&site.inputs.config.title);
    let described = all.iter().filter(|name| signs.has_table(name)).cloned().collect();
    Neighbours { all, described, is_own_mentioned: signs.mentions_own() }
}

/// The indices of the pages that are at these paths from the root, or below them. With no path, all.
pub fn chosen_pages(site: &Site, paths: &[String]) -> anyhow::Result<Vec<usize>> {
    let is_in = |index: usize, path: &String| {
        std::path::Path::new(&site.pages[index].source.path).starts_with(path)
    };
    for path in paths {
        ensure!(written_pages(site).any(|it| is_in(it, path)), "`{path}` is no page of the site");
    }
    let is_chosen = |index: &usize| paths.is_empty() || paths.iter().any(|it| is_in(*index, it));
    Ok(written_pages(site).filter(is_chosen).collect())
}

pub struct PageReader<'a> {
    /// It has a spec for each of its clusters, if only a blank one.
    site: &'a Site,
    id: &'a str,
    own: ClusterRef,
    pages: Vec<usize>,
    /// Whether the author has named the pages, and so says that they are about the cluster.
    are_named: bool,
}

impl<'a> PageReader<'a> {
    pub fn new(site: &'a Site, id: &'a str, pages: Vec<usize>, are_named: bool) -> Self {
        let index = site.inputs.specs.iter().position(|spec| spec.id == id);
        Self {
            site,
            id,
            own: index.map_or(ClusterRef::Unknown, ClusterRef::Spec),
            pages,
            are_named,
        }
    }

    /// Whether the site is about this cluster: it has no other, or its title names only this one.
    pub fn is_only_cluster(&self) -> bool {
        let inputs = &self.site.inputs;
        inputs.specs.len() == 1 || inputs.cluster_names.found_in(&inputs.config.title) == [self.own]
    }

    fn relevance<'p>(&'p self, page: &'p Inventory<'p>) -> PageRelevance<'p> {
        let is_default = self.are_named || self.is_only_cluster();
        let names = &self.site.inputs.cluster_names;
        PageRelevance::new(OwnCluster { own: self.own, names, is_default }, page)
    }

    /// Calls `read` with each page that is no record of its day, and its sentences.
    fn each_page(
        &self,
        specs: &[Spec],
        mut read: impl FnMut(usize, &Inventory<'_>, &PageSentences<'_>),
    ) {
        let inputs = &self.site.inputs;
        let entries = SiteNames::new(specs, &inputs.config.title);
        let names = KnownNames { clusters: &inputs.cluster_names, entries: &entries, specs };
        for &index in &self.pages {
            let page = Inventory::of(self.site, index);
            if self.are_named || !page.is_dated {
                read(index, &page, &PageSentences::new(&PageTexts::new(&page), names));
            }
        }
    }

    pub fn tables(&self) -> Vec<SourceTable> {
        let (own, mut tables) = (words_of(self.id), Vec::new());
        self.each_page(&[], |index, page, sentences| {
            let relevance = self.relevance(page);
            for read in table::in_page(page, &own) {
                let surroundings = read.surroundings;
                if titles::lead_elsewhere(&read.titles) && !self.are_named
                    || titles::tell_of_other_time(surroundings)
                    || titles::follows_former_cluster(page, surroundings)
                {
                    continue;
                }
                let of_table = relevance.of_block(surroundings);
                let mut table = SourceTable {
                    page: index,
                    kind: read.kind,
                    relevance: Relevance::None,
                    entries: Vec::new(),
                    form: read.form,
                    is_named_by_title: read
                        .rows
                        .iter()
                        .any(|it| read.titles.first() == Some(&it.entry.key)),
                    has_unread_row: read.has_unread_row,
                };
                for mut row in read.rows {
                    let of_row = relevance.of_row(&row, of_table);
                    if of_row != Relevance::None {
                        notes::add(&mut row, surroundings, sentences);
                        table.relevance = table.relevance.max(of_row);
                        table.entries.push(row.entry);
                    }
                }
                tables.extend(Some(table).filter(|table| !table.entries.is_empty()));
            }
        });
        tables
    }

    /// `of_tables` holds what the tables say.
    pub fn sentence_claims(&self, of_tables: &Spec) -> SentenceClaims {
        let mut claims = SentenceClaims::default();
        self.each_page(std::slice::from_ref(of_tables), |index, page, sentences| {
            let cluster = (self.own, &of_tables.cluster);
            claims.read((index, page), sentences, &self.relevance(page), cluster);
        });
        claims
    }

    /// The cluster's name as the pages most often spell it, unless that is in lower case.
    pub fn spelling(&self) -> Option<String> {
        let mut spellings: BTreeMap<&str, usize> = BTreeMap::new();
        for page in written_pages(self.site).map(|index| &self.site.pages[index]) {
            let words = page.source.text.split(|c: char| !c.is_alphanumeric() && c != '_');
            for word in words
                .filter(|it| it.eq_ignore_ascii_case(self.id) && it.starts_with(char::is_uppercase))
            {
                *spellings.entry(word).or_default() += 1;
            }
        }
        spellings.into_iter().max_by_key(|(_, count)| *count).map(|(word, _)| word.to_owned())
    }
}
