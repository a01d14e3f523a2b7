//! Records what a piece of work reads, so that its result is reused for as long as that holds.
//!
//! A read is a question to the world. The record keeps each question with a hash of its answer, and
//! a step is still good if every question gets the same answer again. A read that fails is
//! recorded like any other, so a file that was missing and appears is a change.

use std::hash::Hash;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use base::diagnostic::Diagnostic;
use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3Default;

use super::{World, lock};

/// A hash that is wide enough to stand for what was hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u128);

impl Key {
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = Xxh3Default::new();
        value.hash(&mut hasher);
        Self(hasher.digest128())
    }

    /// A key for some values that does not depend on their order.
    pub fn of_unordered(values: impl IntoIterator<Item: Hash>) -> Self {
        Self(values.into_iter().fold(0, |sum, value| sum.wrapping_add(Self::of(value).0)))
    }
}

impl std::fmt::LowerHex for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// Where to look for changes, before a step is reused.
#[derive(Clone, Copy)]
pub enum Look<'a> {
    /// There will be no second look, so nothing is recorded.
    Once,
    Everywhere,
    /// Only at these real paths and the folders that list them. This is quick, and may miss a
    /// change, so a look everywhere has to follow.
    At(&'a FxHashSet<PathBuf>),
}

/// The result of some work, with the record of what it read.
pub struct Step<T> {
    pub value: T,
    pub faults: Vec<Diagnostic>,
    /// Stands for the value: it is the hash of all that the step was given and has read.
    pub key: Key,
    given: Key,
    reads: Reads,
}

impl<T> Step<T> {
    /// Whether it has opened the file at this real path.
    pub fn has_read(&self, file: &Path) -> bool {
        self.reads.iter().any(|(question, _)| match question {
            WorldQuestion::Bytes(read) | WorldQuestion::Start(read, _) => read.as_os_str() == file,
            _ => false,
        })
    }
}

impl<T> Deref for Step<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Everything that can be read, each named after the method of [`World`] that reads it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum WorldQuestion {
    Bytes(PathBuf),
    Start(PathBuf, u64),
    Entries(PathBuf),
    Kind(PathBuf),
    LinkText(PathBuf),
    RealPath(PathBuf),
    IsIgnored { path: PathBuf, trusted: PathBuf },
    GitHead,
    GitLastCommit,
    Variable(String),
    IsFuture(Timestamp),
    Offered,
}

/// Each question, with the hash of its answer.
type Reads = Vec<(WorldQuestion, Key)>;

/// The part of a [`World`] that serves its steps.
#[derive(Clone, Default)]
pub(super) struct Recorder {
    /// `None` if nothing is recorded.
    look: Option<Arc<CurrentLook>>,
    /// What the running step has read so far.
    reads: Option<Arc<Mutex<Reads>>>,
    /// See [`World::offering`].
    offered: Option<Key>,
}

struct CurrentLook {
    /// The only paths that may have changed, if they are known.
    changed: Option<FxHashSet<PathBuf>>,
    /// The answers so far, so that a snippet is read once however many pages include it.
    answers: Mutex<FxHashMap<WorldQuestion, Key>>,
}

impl World {
    /// The world for reading the site anew. It has forgotten what git ignores.
    pub fn look(&self, look: Look<'_>) -> Self {
        let looking = |changed| Some(Arc::new(CurrentLook { changed, answers: Mutex::default() }));
        let look = match look {
            Look::Once => None,
            Look::Everywhere => looking(None),
            Look::At(paths) => {
                let with_folders = paths.iter().flat_map(|path| path.ancestors().take(2));
                looking(Some(with_folders.map(Path::to_owned).collect()))
            }
        };
        let recorder = Recorder { look, ..Recorder::default() };
        Self { recorder, ignored: Arc::default(), ..self.clone() }
    }

    /// Whether there may be a later look, as in the preview.
    pub(super) fn is_recording(&self) -> bool {
        self.recorder.look.is_some()
    }

    /// Does `work`, unless `previous` was given the same and all that it read is unchanged.
    ///
    /// `given` must stand for all that the work depends on, besides what it reads from the world
    /// that it is handed. Most often that is the keys of earlier steps.
    pub fn step<T>(
        &self,
        previous: Option<&Arc<Step<T>>>,
        given: impl Hash,
        work: impl FnOnce(&Self, &mut Vec<Diagnostic>) -> T,
    ) -> Arc<Step<T>> {
        let given = Key::of(given);
        if let (Some(previous), Some(look)) = (previous, &self.recorder.look)
            && previous.given == given
            && previous.reads.par_iter().with_min_len(256).all(|read| self.confirms(look, read))
        {
            return Arc::clone(previous);
        }
        let (mut world, mut faults) = (self.clone(), Vec::new());
        world.recorder.reads = self.is_recording().then(Arc::default);
        let value = work(&world, &mut faults);
        let reads = world.recorder.reads.map(|reads| std::mem::take(&mut *lock(&reads)));
        let reads = reads.unwrap_or_default();
        // A step may read on several threads, and so in any order.
        let key = Key::of((given, Key::of_unordered(&reads)));
        Arc::new(Step { value, faults, key, given, reads })
    }

    /// Like [`World::step`], but the key is the hash of the value itself. Later steps then outlive
    /// a change that makes no difference, such as an editor's swap file among the pages.
    pub fn step_keyed_by_value<T: Hash>(
        &self,
        previous: Option<&Arc<Step<T>>>,
        given: impl Hash,
        work: impl FnOnce(&Self, &mut Vec<Diagnostic>) -> T,
    ) -> Arc<Step<T>> {
        let mut step = self.step(previous, given, work);
        if let (Some(fresh), Some(_)) = (Arc::get_mut(&mut step), &self.recorder.look) {
            fresh.key = Key::of(&fresh.value);
        }
        step
    }

    /// The world for steps that find out only as they run whether they need the result with this
    /// key. One that does need it calls [`World::depend_on_offer`].
    pub fn offering(&self, result: Key) -> Self {
        let mut world = self.clone();
        world.recorder.offered = Some(result);
        world
    }

    /// Records that the running step may be reused only while the same result is offered.
    pub fn depend_on_offer(&self) {
        self.record(|| WorldQuestion::Offered, self.recorder.offered);
    }

    /// Records an answer for the running step, if there is one, and hands it back.
    pub(super) fn record<A: Hash>(&self, question: impl FnOnce() -> WorldQuestion, answer: A) -> A {
        if let Some(reads) = &self.recorder.reads {
            let read = (question(), Key::of(&answer));
            lock(reads).push(read);
        }
        answer
    }

    /// Whether a question still has the answer that was recorded.
    fn confirms(&self, look: &CurrentLook, (question, recorded): &(WorldQuestion, Key)) -> bool {
        use WorldQuestion::*;
        let may_have_changed = match (question, &look.changed) {
            (Offered, _) => return Key::of(self.recorder.offered) == *recorded,
            (Variable(_) | IsFuture(_), _) | (_, None) => true,
            (GitHead | GitLastCommit, Some(_)) => false,
            (Bytes(path) | Start(path, _) | Entries(path) | Kind(path), Some(changed))
            | (LinkText(path) | RealPath(path) | IsIgnored { path, .. }, Some(changed)) => {
                changed.contains(path)
            }
        };
        if !may_have_changed {
            return true;
        }
        let known = lock(&look.answers).get(question).copied();
        let answer = known.unwrap_or_else(|| self.ask_again(question));
        lock(&look.answers).insert(question.clone(), answer);
        answer == *recorded
    }

    fn ask_again(&self, question: &WorldQuestion) -> Key {
        match question {
            WorldQuestion::Bytes(file) => Key::of(self.read_bytes(file)),
            WorldQuestion::Start(file, length) => Key::of(self.read_start(file, *length)),
            WorldQuestion::Entries(folder) => Key::of(self.entries(folder)),
            WorldQuestion::Kind(path) => Key::of(self.kind(path)),
            WorldQuestion::LinkText(link) => Key::of(self.link_text(link)),
            WorldQuestion::RealPath(path) => Key::of(self.real_path(path)),
            WorldQuestion::IsIgnored { path, trusted } => Key::of(self.is_ignored(path, trusted)),
            WorldQuestion::GitHead => Key::of(self.git_head()),
            WorldQuestion::GitLastCommit => Key::of(self.git_last_commit()),
            WorldQuestion::Variable(name) => Key::of(self.variable(name)),
            WorldQuestion::IsFuture(moment) => Key::of(self.is_future(*moment)),
            WorldQuestion::Offered => Key::of(self.recorder.offered),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn world() -> (tempfile::TempDir, World) {
        let folder = tempfile::tempdir().unwrap();
        let world = World::open(folder.path(), &[], &[]).unwrap();
        (folder, world)
    }

    /// Whether a step that reads `a.md` is reused after `change`.
    fn survives(world: &World, look: Look<'_>, change: impl FnOnce()) -> bool {
        let read = |world: &World, _: &mut _| world.read("a.md").is_ok();
        let first = world.look(Look::Everywhere).step(None, (), read);
        change();
        let second = world.look(look).step(Some(&first), (), read);
        assert_eq!(first.key == second.key, Arc::ptr_eq(&first, &second));
        first.key == second.key
    }

    #[test]
    fn a_step_is_reused_until_what_it_read_appears_changes_or_goes() {
        let (_folder, world) = world();
        let write = |name: &str, text: &str| fs::write(world.root().join(name), text).unwrap();
        let survives = |change: &dyn Fn()| survives(&world, Look::Everywhere, change);
        assert!(survives(&|| write("b.md", "other")));
        assert!(!survives(&|| write("a.md", "one")));
        assert!(survives(&|| write("a.md", "one")));
        assert!(!survives(&|| write("a.md", "two")));
        assert!(!survives(&|| fs::remove_file(world.root().join("a.md")).unwrap()));
    }

    #[test]
    fn a_quick_look_reads_only_the_paths_that_it_is_given() {
        let (_folder, world) = world();
        let write = |text: &str| fs::write(world.root().join("a.md"), text).unwrap();
        let only = |name: &str| FxHashSet::from_iter([world.root().join(name)]);
        assert!(!survives(&world, Look::At(&only("a.md")), || write("one")));
        assert!(survives(&world, Look::At(&only("b.md")), || write("two")));
    }

    #[test]
    fn a_step_depends_on_what_it_is_given_and_on_an_offer_only_if_it_uses_that() {
        let world = world().1.look(Look::Everywhere);
        let offering = |result: u8| world.offering(Key::of(result));
        let using = offering(1).step(None, "a", |world, _| {
            world.depend_on_offer();
            "first"
        });
        let not_using = offering(1).step(None, "a", |_, _| "first");
        let again =
            |first, result, given| offering(result).step(first, given, |_, _| "second").value;
        assert_eq!(again(Some(&using), 1, "a"), "first");
        assert_eq!(again(Some(&using), 2, "a"), "second");
        assert_eq!(again(Some(&using), 1, "b"), "second");
        assert_eq!(again(Some(&not_using), 2, "a"), "first");
    }
}
