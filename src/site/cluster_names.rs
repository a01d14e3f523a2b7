//! Finds the names of a site's clusters in headings, titles, tab labels and paths.

use spec::Spec;

use super::unread_spec::UnreadSpec;

/// A cluster that a page names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClusterRef {
    /// An index into the site's specs.
    Spec(usize),
    /// An index into the specs that could not be read.
    Unreadable(usize),
    /// An id that no spec has.
    Unknown,
}

/// Each name of each cluster as words in lower case, the names with most words first.
#[derive(Default, Hash)]
pub struct ClusterNames(Vec<(Vec<String>, ClusterRef)>);

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

impl ClusterNames {
    /// A cluster goes by its id, name, aliases and systems. One whose spec is `unreadable` goes by
    /// what can be made out of those.
    pub(super) fn new(specs: &[Spec], unreadable: &[UnreadSpec]) -> Self {
        let mut names = Self::default();
        for (index, Spec { id, cluster, .. }) in specs.iter().enumerate() {
            let systems = cluster.systems.values().filter_map(|system| system.name.as_ref());
            for name in [id, &cluster.name].into_iter().chain(&cluster.aliases).chain(systems) {
                names.add(name, ClusterRef::Spec(index));
            }
        }
        for (index, spec) in unreadable.iter().enumerate() {
            spec.names.iter().for_each(|name| names.add(name, ClusterRef::Unreadable(index)));
        }
        names
    }

    fn add(&mut self, name: &str, cluster: ClusterRef) {
        let words = words(name);
        if !words.is_empty() {
            let at = self.0.partition_point(|(known, _)| known.len() >= words.len());
            self.0.insert(at, (words, cluster));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The clusters that `text` names in whole words. "Birch GPU" does not also name "Birch".
    pub fn found_in(&self, text: &str) -> Vec<ClusterRef> {
        let words = words(text);
        let mut rest = words.as_slice();
        let mut found = Vec::new();
        while !rest.is_empty() {
            let (length, here) = self.at_start(rest);
            for cluster in here {
                if !found.contains(&cluster) {
                    found.push(cluster);
                }
            }
            rest = &rest[length.max(1)..];
        }
        found
    }

    /// The longest name that `words` start with: its number of words, and the clusters that have
    /// it. The words are in lower case.
    pub fn at_start<W: AsRef<str>>(&self, words: &[W]) -> (usize, Vec<ClusterRef>) {
        let starts = |name: &[String]| {
            name.len() <= words.len() && name.iter().zip(words).all(|(a, b)| a == b.as_ref())
        };
        let here = self.0.iter().filter(|(name, _)| starts(name));
        let longest = here.clone().next().map_or(0, |(name, _)| name.len());
        let with_longest = here.take_while(|(name, _)| name.len() == longest);
        (longest, with_longest.map(|(_, cluster)| *cluster).collect())
    }

    /// Whether `text` pairs a cluster with a name that no spec has, as "Elm and Birch" or
    /// "Birch/Elm" do on a site that knows only Birch.
    pub(super) fn pairs_with_unknown_name(&self, text: &str) -> bool {
        let spaced = text.replace(['/', '&'], " and ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let is_cluster = |word: &str| !self.found_in(word).is_empty();
        let is_unknown = |word: &str| {
            word.trim_start_matches('(').starts_with(char::is_uppercase) && !is_cluster(word)
        };
        words.windows(3).any(|three| {
            let &[left, "and" | "or" | "vs" | "vs." | "versus", right] = three else {
                return false;
            };
            is_cluster(left) && is_unknown(right) || is_unknown(left) && is_cluster(right)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_as_whole_words_and_the_longest_wins() {
        let mut names = ClusterNames::default();
        let [birch, birch_gpu, arc] = [0, 1, 2].map(ClusterRef::Spec);
        for (name, cluster) in [("birch", birch), ("Birch GPU", birch_gpu), ("ARC", arc)] {
            names.add(name, cluster);
        }
        let cases: &[(&str, &[ClusterRef])] = &[
            ("Jobs on BIRCH", &[birch]),
            ("birch-gpu.md", &[birch_gpu]),
            ("ARC's queues, and Birch's", &[arc, birch]),
            ("Search the archive", &[]),
            ("birch2", &[]),
        ];
        for (text, expected) in cases {
            assert_eq!(names.found_in(text), *expected, "{text}");
        }
    }
}
