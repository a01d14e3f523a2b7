//! Takes quotas and the like from the sentences of pages about storage.

use spec::{Cluster, EntryKind};

use super::entry::{DraftEntry, Fact};
use super::field::Field;
use super::names;
use crate::check::figures::claim::Claim;
use crate::check::figures::judge::StorageKey;
use crate::check::figures::referent::{Referent, file_systems_named};

/// The file systems that a sentence may tell of although no table does.
const USUAL: [&str; 2] = ["home", "scratch"];
/// A size from which storage is taken for a whole file system, and not for a quota.
pub const LEAST_CAPACITY: u64 = 100_000_000_000_000;
/// A size up to which it is taken for a quota, as in "a 50 GB home directory".
const MOST_QUOTA: u64 = 5_000_000_000_000;

const SIGNS_OF_USE: [StorageKey; 3] =
    [StorageKey::Quota, StorageKey::FileQuota, StorageKey::PurgeAfter];

/// Adds an empty entry for each usual file system that is missing, so that its name is known.
pub fn add_usual(entries: &mut Vec<DraftEntry>, span: &base::source::Span) {
    for name in USUAL {
        let is_it = |it: &DraftEntry| it.kind == EntryKind::FileSystem && it.key.contains(name);
        if !entries.iter().any(is_it) {
            entries.push(DraftEntry::new(EntryKind::FileSystem, name, span));
        }
    }
}

/// The key of the file system that a sentence names. A path or a variable may name a new one.
fn key_of(name: &str, cluster: &Cluster) -> Option<String> {
    let only = |name: &str| match file_systems_named(cluster, name)[..] {
        [key] => Some(Some(key.to_owned())),
        [] => None,
        _ => Some(None),
    };
    only(name).unwrap_or_else(|| {
        let key = names::file_system(name)
            .filter(|it| name.starts_with(['/', '$']) && names::is_area(it))?;
        only(&key).unwrap_or(Some(key))
    })
}

/// What the sentences of a site say of each file system.
#[derive(Default)]
pub struct StorageClaims(Vec<DraftEntry>);

impl StorageClaims {
    pub fn add(&mut self, claim: &Claim, cluster: &Cluster) {
        let Referent::Storage(names) = &claim.subject else { return };
        let [name] = &names[..] else { return };
        let Some(key) = key_of(name, cluster) else { return };
        let key = key.as_str();
        let Some(mut fact) = Fact::of_claim(EntryKind::FileSystem, claim) else { return };
        match (&fact.field, fact.value.figure().map_or(0, |it| it.size())) {
            // Elsewhere, how long files are kept often depends on more than their age.
            (Field::Storage(StorageKey::PurgeAfter), _) if !key.contains("scratch") => return,
            (Field::Storage(StorageKey::Capacity), ..=MOST_QUOTA) => {
                fact.field = Field::Storage(StorageKey::Quota)
            }
            (Field::Storage(StorageKey::Capacity), ..LEAST_CAPACITY) => return,
            _ => {}
        }
        if !self.0.iter().any(|it| it.key == key) {
            self.0.push(DraftEntry::new(EntryKind::FileSystem, key, &fact.span));
        }
        self.0.iter_mut().filter(|it| it.key == key).for_each(|it| it.add(fact.clone()));
    }

    /// A file system that no table has is added only with a quota or an age of purging, which shows
    /// that users have it.
    pub fn apply(&self, entries: &mut Vec<DraftEntry>) {
        for said in self.0.iter().map(DraftEntry::undisputed) {
            match entries.iter_mut().find(|it| it.kind == said.kind && it.key == said.key) {
                Some(entry) => said.facts.into_iter().for_each(|fact| entry.fill(fact)),
                None if SIGNS_OF_USE.iter().any(|it| said.get(&Field::Storage(*it)).is_some()) => {
                    entries.push(said)
                }
                None => {}
            }
        }
    }
}
