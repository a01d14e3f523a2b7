//! Takes quotas and the like from the sentences of pages about storage.

use spec::{Cluster, EntryKind};

use super::entry::{DraftEntry, Fact};
use super::field::Field;
use crate::check::figures::claim::Claim;
use crate::check::figures::judge::StorageKey;
use crate::check::figures::referent::{Referent, file_systems_named};

/// The file systems that a sentence may tell of although no table does.
const USUAL: [&str; 2] = ["home", "scratch"];

/// Adds an empty entry for each usual file system that is missing, so that its name is known.
pub fn add_usual(entries: &mut Vec<DraftEntry>, span: &base::source::Span) {
    for name in USUAL {
        let is_it = |it: &DraftEntry| it.kind == EntryKind::FileSystem && it.key.contains(name);
        if !entries.iter().any(is_it) {
            entries.push(DraftEntry::new(EntryKind::FileSystem, name, span));
        }
    }
}

/// What the sentences of a site say of each file system.
#[derive(Default)]
pub struct StorageClaims(Vec<DraftEntry>);

impl StorageClaims {
    pub fn add(&mut self, claim: &Claim, cluster: &Cluster) {
        let Referent::Storage(names) = &claim.subject else { return };
        let [name] = &names[..] else { return };
        let [key] = file_systems_named(cluster, name)[..] else { return };
        let Some(fact) = Fact::of_claim(EntryKind::FileSystem, claim) else { return };
        // How long files are kept often depends on more than their age, such as a project's end.
        if fact.field == Field::Storage(StorageKey::PurgeAfter) {
            return;
        }
        if !self.0.iter().any(|it| it.key == key) {
            self.0.push(DraftEntry::new(EntryKind::FileSystem, key, &fact.span));
        }
        self.0.iter_mut().filter(|it| it.key == key).for_each(|it| it.add(fact.clone()));
    }

    /// A file system that no table has is added only with a quota, which shows that users have it.
    pub fn apply(&self, entries: &mut Vec<DraftEntry>) {
        for said in self.0.iter().map(DraftEntry::undisputed) {
            match entries.iter_mut().find(|it| it.kind == said.kind && it.key == said.key) {
                Some(entry) => said.facts.into_iter().for_each(|fact| entry.fill(fact)),
                None if said.get(&Field::Storage(StorageKey::Quota)).is_some() => {
                    entries.push(said)
                }
                None => {}
            }
        }
    }
}
