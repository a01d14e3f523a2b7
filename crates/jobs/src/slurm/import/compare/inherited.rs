//! What a partition or QoS has although its own table does not say so: the limits that
//! `[scheduler]` gives all partitions, and the QoS that another cluster's spec defines.

use spec::{Scope, Spec};
use toml::Value as Toml;

use super::{Comparison, KeyPath};
use crate::slurm::import::fact::{Agreement, Fact, Facts};

/// The spec's file as plain TOML, with the QoS that it takes from other files.
pub fn written(spec: &Spec) -> Toml {
    let mut own: toml::Table = spec.places.source().text.parse().unwrap_or_default();
    for name in spec.cluster.qos.keys() {
        let Some(file) = spec.taken_from(&format!("qos.{name}")) else { continue };
        let theirs: toml::Table = file.text.parse().unwrap_or_default();
        let entry = theirs.get("qos").and_then(|all| all.get(name));
        let all = own.entry("qos").or_insert_with(|| toml::Table::new().into());
        if let Some((all, entry)) = all.as_table_mut().zip(entry) {
            all.insert(name.clone(), entry.clone());
        }
    }
    Toml::Table(own)
}

impl Comparison<'_> {
    /// The author's limit for all partitions that stands in for a fact about one. Memory and the
    /// defaults for GPUs are not among these: Slurm has them for the cluster too.
    fn limit_for_all(&self, fact: &Fact) -> Option<&Toml> {
        let key = fact.limit.as_ref()?;
        let is_slurms = key.is_memory_setting() || key.scope == Scope::Gpu;
        self.written(&["scheduler", &fact.key]).filter(|_| !is_slurms)
    }

    pub(super) fn partition_facts(&mut self, path: KeyPath, facts: &Facts) {
        for fact in &facts.0 {
            let own = self.written(&[path, &[&fact.key]].concat());
            match (own, self.limit_for_all(fact)) {
                // Accounting or a plugin may enforce what the partition itself does not limit.
                (None, Some(_)) if fact.is_unset() => self.figures.skipped += 1,
                (own, for_all) => {
                    let written = own.or(for_all).cloned();
                    self.fact(path, fact, written.as_ref());
                }
            }
        }
    }

    /// The facts that a new partition must state, because it does not inherit them.
    pub(super) fn beyond_limits_for_all(&self, facts: &Facts) -> Facts {
        let is_inherited = |fact: &&Fact| {
            self.limit_for_all(fact).is_some_and(|for_all| {
                fact.is_unset() || fact.judge(Some(for_all)) == Agreement::Agrees
            })
        };
        Facts(facts.0.iter().filter(|fact| !is_inherited(fact)).cloned().collect())
    }
}
