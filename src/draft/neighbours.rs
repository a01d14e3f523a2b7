//! Finds the other clusters of a site, which have no spec to say that they exist.

use std::collections::{BTreeMap, BTreeSet};

use super::table::TableEntries;
use crate::check::figures::tables::grid::GridCell;
use crate::check::figures::tables::heading;
use crate::check::figures::vocabulary::{WordTrait, is_everyday, terms_in, words_of};
use crate::site::inventory::Inventory;

/// How a site uses one word.
#[derive(Default)]
struct WordUses {
    capitalised: usize,
    lower_case: usize,
    /// "On Elm".
    after_on: usize,
    /// "The Elm cluster".
    before_cluster: usize,
    /// "Birch and Elm", where Birch is the cluster that is drafted.
    beside_own: usize,
}

/// What pages show of the names of clusters. Names are in lower case.
pub struct NeighbourSigns<'a> {
    /// The words of the name of the cluster that is drafted.
    own: &'a [String],
    words: BTreeMap<String, WordUses>,
    in_cluster_columns: BTreeSet<String>,
    /// The words that stand in a table's first row or column, where the own name stands too.
    listed_with_own: BTreeSet<String>,
    /// The words of the titles of each table, outermost first, after the kind of its entries.
    tables: Vec<(spec::EntryKind, Vec<Vec<String>>)>,
}

impl<'a> NeighbourSigns<'a> {
    pub fn new(own: &'a [String]) -> Self {
        let (words, in_cluster_columns, listed_with_own, tables) = Default::default();
        Self { own, words, in_cluster_columns, listed_with_own, tables }
    }

    pub fn read(&mut self, page: &Inventory<'_>, tables: &[TableEntries<'_>]) {
        for prose in &page.prose {
            let pieces = prose.text.pieces().into_iter();
            let text: String = pieces.map(|it| if it.is_code { " ` " } else { it.text }).collect();
            self.read_text(&text.replace(['/', '&', ','], " and "));
        }
        for table in &page.tables {
            let words = |cell| words_of(&GridCell::new(cell).text);
            let across = Vec::from_iter(table.rows.iter().take(1).flatten().skip(1).map(words));
            let down =
                Vec::from_iter(table.rows.iter().skip(1).filter_map(|it| it.first()).map(words));
            for line in [across, down].into_iter().filter(|it| it.iter().any(|it| it == self.own)) {
                self.listed_with_own.extend(line.into_iter().filter(|it| it.len() == 1).flatten());
            }
        }
        for table in tables {
            let cells = table.rows.iter().filter_map(|row| row.cluster.as_deref());
            let names = cells.flat_map(|cell| cell.split([',', '/', '\n']));
            self.in_cluster_columns.extend(names.filter_map(|it| words_of(it).into_iter().next()));
            let titles = table.titles.iter().rev().map(|title| words_of(title));
            self.tables.push((table.kind, titles.collect()));
        }
    }

    fn read_text(&mut self, text: &str) {
        let bare = |word| str::trim_matches(word, |c: char| !c.is_alphanumeric());
        let mut words: Vec<&str> = text.split_whitespace().map(bare).collect();
        words.dedup_by(|next, word| *word == "and" && ["and", "or"].contains(next));
        let at = |index: Option<usize>| index.and_then(|it| words.get(it)).copied().unwrap_or("");
        let is_own = |word: &str| self.own.first().is_some_and(|it| word.eq_ignore_ascii_case(it));
        let is_pair = |link: &str, other| ["and", "or"].contains(&link) && is_own(other);
        for (index, word) in words.iter().enumerate() {
            if !word.starts_with(char::is_alphabetic) || !word.chars().all(char::is_alphanumeric) {
                continue;
            }
            let [far_before, before, after, far_after] =
                [-2, -1, 1, 2].map(|step| at(index.checked_add_signed(step)));
            let uses = self.words.entry(word.to_lowercase()).or_default();
            if !word.starts_with(char::is_uppercase) {
                uses.lower_case += 1;
                continue;
            }
            uses.capitalised += 1;
            uses.after_on += usize::from(before.eq_ignore_ascii_case("on"));
            let is_some = ["a", "an"].contains(&before);
            uses.before_cluster +=
                usize::from(after != "machine" && WordTrait::Computer.is_of(after) && !is_some);
            uses.beside_own +=
                usize::from(is_pair(before, far_before) || is_pair(after, far_after));
        }
    }

    /// The words that stand in a table's title where the own name stands in that of a like table,
    /// as in "Birch partitions" and "Elm partitions", or in `birch/` and `elm/`.
    fn in_like_titles(&self) -> BTreeSet<&String> {
        let mut found = BTreeSet::new();
        let is_named =
            |titles: &Vec<Vec<String>>| titles.iter().flatten().any(|it| self.own.contains(it));
        for (kind, own) in self.tables.iter().filter(|(_, titles)| is_named(titles)) {
            for (_, other) in
                self.tables.iter().filter(|(it, titles)| it == kind && !is_named(titles))
            {
                let Some((own, other)) = own.iter().zip(other).find(|(a, b)| a != b) else {
                    continue;
                };
                let mut differing = own.iter().zip(other).filter(|(a, b)| a != b);
                if let (Some((word, name)), None) = (differing.next(), differing.next())
                    && own.len() == other.len()
                    && self.own.contains(word)
                {
                    found.insert(name);
                }
            }
        }
        found
    }

    /// The names of the other clusters. A word of the site's title names the centre.
    pub fn names(&self, site_title: &str) -> Vec<String> {
        let title = words_of(site_title);
        let is_free = |word: &&String| {
            word.len() > 2
                && !self.own.contains(word)
                && !title.contains(word)
                && !is_everyday(word)
                && terms_in(word).is_empty()
                && heading::WORDS.spelling(word).is_none()
        };
        let is_proper = |word: &&String| {
            self.words.get(*word).is_some_and(|uses| uses.capitalised > 2 * uses.lower_case)
        };
        let by_use = self.words.iter().filter(|(word, uses)| match uses.beside_own {
            0 => uses.after_on.min(uses.before_cluster) > usize::from(!self.has_table(word)),
            // A program is named far more often than something is done on it.
            _ => 20 * (uses.after_on + uses.before_cluster) > uses.capitalised,
        });
        let listed = self.listed_with_own.iter().filter(|word| self.has_table(word));
        let guessed = by_use.map(|(word, _)| word).chain(listed).chain(self.in_like_titles());
        let guessed = guessed.filter(is_proper);
        let all: BTreeSet<_> = guessed.chain(&self.in_cluster_columns).filter(is_free).collect();
        all.into_iter().cloned().collect()
    }

    /// Whether a name stands above a table of figures, or in a column of clusters.
    pub fn has_table(&self, name: &String) -> bool {
        let mut titles = self.tables.iter().flat_map(|(_, titles)| titles);
        self.in_cluster_columns.contains(name) || titles.any(|words| words.contains(name))
    }

    /// Whether the text of any page has the own name.
    pub fn mentions_own(&self) -> bool {
        self.own
            .iter()
            .all(|word| self.words.contains_key(word) || self.in_cluster_columns.contains(word))
            || self
                .tables
                .iter()
                .flat_map(|(_, titles)| titles)
                .any(|it| it.windows(self.own.len()).any(|it| it == self.own))
    }
}
