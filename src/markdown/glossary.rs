//! The terms that are explained on every page.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

type Meanings = IndexMap<String, String>;

/// The terms and their meanings. Preparing them for a page costs the same however many there are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Meanings", into = "Meanings")]
pub struct Glossary {
    meanings: Arc<Meanings>,
    samples: Arc<[String]>,
}

impl Glossary {
    pub fn meaning(&self, term: &str) -> Option<&String> {
        self.meanings.get(term)
    }

    /// A few terms, among which is every length and every first byte that any term has.
    pub fn samples(&self) -> &[String] {
        &self.samples
    }
}

impl From<Meanings> for Glossary {
    fn from(meanings: Meanings) -> Self {
        let (mut lengths, mut starts) = (FxHashSet::default(), FxHashSet::default());
        let is_new =
            |term: &&String| lengths.insert(term.len()) | starts.insert(term.bytes().next());
        let samples = meanings.keys().filter(is_new).cloned().collect();
        Self { meanings: Arc::new(meanings), samples }
    }
}

impl From<Glossary> for Meanings {
    fn from(glossary: Glossary) -> Self {
        Arc::unwrap_or_clone(glossary.meanings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_samples_are_few_and_lack_no_length_or_start() {
        let terms = (1000..9999).map(|n| format!("T{n}")).chain(["QoS".into(), "Slurm".into()]);
        let glossary = Glossary::from(terms.map(|term| (term, "a".into())).collect::<Meanings>());
        assert_eq!(glossary.samples(), ["T1000", "QoS", "Slurm"]);
    }
}
