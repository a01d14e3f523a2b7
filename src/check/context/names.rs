//! Finds the names of clusters in labels, headings and paths.

/// Names as lower-case words, longest first, each with the index of its cluster.
#[derive(Default)]
pub(super) struct Names(Vec<(Vec<String>, usize)>);

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

impl Names {
    pub(super) fn add(&mut self, name: &str, cluster: usize) {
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
    pub(super) fn found_in(&self, text: &str) -> Vec<usize> {
        let words = words(text);
        let mut rest = words.as_slice();
        let mut found = Vec::new();
        while !rest.is_empty() {
            let here = self.0.iter().filter(|(name, _)| rest.starts_with(name));
            let longest = here.clone().next().map_or(1, |(name, _)| name.len());
            for (_, cluster) in here.take_while(|(name, _)| name.len() == longest) {
                if !found.contains(cluster) {
                    found.push(*cluster);
                }
            }
            rest = &rest[longest..];
        }
        found
    }

    /// Whether `text` joins a cluster with a name that is no cluster's: "Elm and Birch", "Birch/Elm".
    pub(super) fn has_stranger(&self, text: &str) -> bool {
        let spaced = text.replace(['/', '&'], " and ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let is_cluster = |word: &str| !self.found_in(word).is_empty();
        let is_stranger = |word: &str| {
            word.trim_start_matches('(').starts_with(char::is_uppercase) && !is_cluster(word)
        };
        words.windows(3).any(|three| {
            let joins = ["and", "or", "vs", "vs.", "versus"].contains(&three[1]);
            joins
                && [(0, 2), (2, 0)]
                    .iter()
                    .any(|&(a, b)| is_cluster(three[a]) && is_stranger(three[b]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_as_whole_words_and_the_longest_wins() {
        let mut names = Names::default();
        for (index, name) in ["birch", "Birch GPU", "ARC"].into_iter().enumerate() {
            names.add(name, index);
        }
        let cases: &[(&str, &[usize])] = &[
            ("Jobs on BIRCH", &[0]),
            ("birch-gpu.md", &[1]),
            ("ARC's queues, and Birch's", &[2, 0]),
            ("Search the archive", &[]),
            ("birch2", &[]),
        ];
        for (text, expected) in cases {
            assert_eq!(names.found_in(text), *expected, "{text}");
        }
    }
}
