//! Collects one spec's findings by key, and counts what was compared.

use base::diagnostic::{Count, Diagnostic, Rule, Skip, Skipped};
use indexmap::IndexMap;

use crate::{Cluster, Members, Partition, Spec};

/// How many of a long list a finding shows.
pub const SHOWN: usize = 6;

pub struct Report<'a> {
    pub spec: &'a Spec,
    pub cluster: &'a Cluster,
    /// The nodes of every partition, by its name and in the spec's order.
    pub members: &'a IndexMap<&'a str, Members<'a>>,
    /// Each finding, with the key that it is at.
    pub found: Vec<(String, Diagnostic)>,
    pub figures: Count,
    pub skips: Vec<Skip>,
}

/// A finding that has just been reported, and can be added to.
pub struct Finding<'a> {
    spec: &'a Spec,
    diagnostic: &'a mut Diagnostic,
}

/// Another key that a finding points to, and what it says there.
#[derive(Clone)]
pub struct RelatedLabel {
    key: String,
    text: String,
}

pub fn label(key: impl Into<String>, text: impl Into<String>) -> RelatedLabel {
    RelatedLabel { key: key.into(), text: text.into() }
}

impl<'a> Report<'a> {
    pub fn partitions(
        &self,
    ) -> impl Iterator<Item = (&'a str, &'a Partition, &'a Members<'a>)> + use<'a> {
        let all = self.cluster.partitions.values().zip(self.members);
        all.map(|(partition, (&name, members))| (name, partition, members))
    }

    /// Counts a comparison that was made, and passes its result on.
    pub fn compared(&mut self, result: bool) -> bool {
        self.figures.checked += 1;
        result
    }

    /// Counts the figure at `key` as skipped, with the reason and what would get it checked.
    pub fn skip(&mut self, key: &str, reason: String, remedy: &'static str) {
        self.figures.skipped += 1;
        let span = self.spec.places.get(key);
        self.skips.push(Skip {
            what: Skipped::Figure,
            span,
            reason: reason.into(),
            remedy: remedy.into(),
        });
    }

    /// Counts a comparison of the figure at `key` with `other`, or a skipped one if that is unknown.
    /// `needs` says what `other` is.
    pub fn count<T>(&mut self, key: &str, other: Option<T>, needs: &str) -> Option<T> {
        match other {
            Some(_) => self.figures.checked += 1,
            None => {
                self.skip(key, format!("the spec does not give {needs}"), "add that to the spec")
            }
        }
        other
    }

    /// The figure that the author gave and the one to compare it with, if both are known. Once the
    /// first is given, this counts as a comparison.
    pub fn both<A, B>(
        &mut self,
        key: &str,
        given: Option<A>,
        other: Option<B>,
        needs: &str,
    ) -> Option<(A, B)> {
        Some((given?, self.count(key, other, needs)?))
    }

    pub fn add(&mut self, rule: &'static Rule, key: &str, message: String) -> Finding<'_> {
        let diagnostic = Diagnostic::new(rule, self.spec.places.get(key), message);
        let (_, diagnostic) = self.found.push_mut((key.to_owned(), diagnostic));
        Finding { spec: self.spec, diagnostic }
    }

    /// The first of the keys `names` in the table `parent` that the file has, else the table.
    pub fn first_key(&self, parent: &str, names: &[&str]) -> String {
        let mut keys = names.iter().map(|name| format!("{parent}.{name}"));
        keys.find(|key| self.spec.places.exact(key).is_some()).unwrap_or_else(|| parent.to_owned())
    }

    /// Where the size of a node type is given.
    pub fn count_key(&self, node: &str) -> String {
        self.first_key(&format!("nodes.{node}"), &["hosts", "count"])
    }

    /// Where the nodes of a partition are given.
    pub fn members_key(&self, partition: &str) -> String {
        self.first_key(&format!("partitions.{partition}"), &["node_count", "nodes", "hosts"])
    }
}

impl Finding<'_> {
    /// Adds the other side of the contradiction.
    pub fn related(self, key: &str, message: impl Into<String>) -> Self {
        let span = self.spec.places.get(key);
        self.diagnostic.related.push(base::diagnostic::Related { span, message: message.into() });
        self
    }

    /// Adds the first few of several other places.
    pub fn related_all(self, places: impl IntoIterator<Item = RelatedLabel>) -> Self {
        let shown = places.into_iter().take(SHOWN);
        shown.fold(self, |finding, RelatedLabel { key, text }| finding.related(&key, text))
    }

    pub fn severity(self, severity: base::diagnostic::Severity) -> Self {
        self.diagnostic.severity = severity;
        self
    }

    pub fn help(self, help: impl Into<String>) {
        self.diagnostic.help = Some(help.into());
    }
}

/// The first few of `names`, quoted.
pub fn listed<S: AsRef<str>>(names: &[S]) -> String {
    let shown: Vec<String> =
        names.iter().take(SHOWN).map(|n| format!("`{}`", n.as_ref())).collect();
    match names.len() - shown.len() {
        0 if names.is_empty() => "none".to_owned(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
