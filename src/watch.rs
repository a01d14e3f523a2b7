//! Says when to look again, and where.

#![expect(clippy::disallowed_methods, reason = "what is watched has no part in what is built")]

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::Context;
use notify::event::ModifyKind;
use notify::{
    Config, Event, EventKind, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode,
    Watcher,
};
use rustc_hash::FxHashSet;

use crate::config;
use crate::output::console;
use crate::site::{Site, is_stray};
use crate::world::World;

/// A save is several events. They are one change if none is this far from the next.
const QUIET: Duration = Duration::from_millis(8);
/// A stream of changes that does not pause is shown this often.
const LONGEST_BATCH: Duration = Duration::from_millis(250);
const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// The paths whose changes matter.
#[derive(Default)]
pub struct Interest {
    /// With everything below them.
    folders: Vec<PathBuf>,
    /// Whether or not they exist.
    files: BTreeSet<PathBuf>,
    /// Whether the site publishes some of what is usually left out as stray.
    keeps_strays: bool,
}

impl Interest {
    /// All that has been read through a world, and the folders of its site if that could be loaded.
    pub fn of(world: &World, site: Option<&Site>) -> Self {
        let mut excluded = site.iter().flat_map(|site| &site.inputs.config.exclude);
        let settings = config::FILES.iter().map(|name| world.root().join(name));
        let sources = site.iter().flat_map(|site| site.listing.sources.clone());
        Self {
            folders: sources.chain(world.searched_folders()).collect(),
            files: world.named_paths().into_iter().chain(settings).collect(),
            keeps_strays: excluded.any(|pattern| pattern.starts_with('!')),
        }
    }

    fn covers(&self, path: &Path) -> bool {
        let leads_to_file =
            self.files.range(path.to_owned()..).next().is_some_and(|file| file.starts_with(path));
        let mut inside = self.folders.iter().filter_map(|folder| path.strip_prefix(folder).ok());
        leads_to_file || inside.any(|rest| self.keeps_strays || !is_stray(rest))
    }
}

/// Tells a [`Watch`] of a change, from any thread.
#[derive(Clone)]
pub struct Reporter {
    changes: Sender<PathBuf>,
    has_news: Arc<AtomicBool>,
}

impl Reporter {
    pub fn report(&self, path: PathBuf) {
        self.has_news.store(true, Ordering::Relaxed);
        let _ = self.changes.send(path);
    }
}

pub struct Watch {
    watcher: Box<dyn Watcher + Send>,
    changes: Receiver<PathBuf>,
    interest: Arc<RwLock<Interest>>,
    reporter: Reporter,
    watched: BTreeMap<PathBuf, RecursiveMode>,
}

impl Watch {
    pub fn new(root: &Path, poll: bool) -> anyhow::Result<Self> {
        let (sender, changes) = mpsc::channel();
        let interest = Arc::<RwLock<Interest>>::default();
        let reporter = Reporter { changes: sender, has_news: Arc::default() };
        let (filter, events, root) = (Arc::clone(&interest), reporter.clone(), root.to_owned());
        // An error, such as a loop of links, is for the next look at the site to report.
        let handler = move |event: notify::Result<Event>| {
            let Ok(mut event) = event else { return };
            if event.need_rescan() {
                event.paths = vec![root.clone()];
            }
            let is_touch = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
            let filter = filter.read().unwrap_or_else(PoisonError::into_inner);
            event.paths.retain(|path| filter.covers(path) && !(is_touch && path.is_dir()));
            event.paths.into_iter().for_each(|path| events.report(path));
        };
        // Without the mask, reading the site would count as a change. Links are watched one by
        // one, once it is known that the site may read them.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let watcher: notify::Result<Box<dyn Watcher + Send>> = if poll {
            PollWatcher::new(handler, config.with_poll_interval(POLL_INTERVAL))
                .map(|w| Box::new(w) as _)
        } else {
            RecommendedWatcher::new(handler, config).map(|w| Box::new(w) as _)
        };
        let watcher = watcher.context("cannot watch for changes; try `--poll`")?;
        Ok(Self { watcher, changes, interest, reporter, watched: BTreeMap::new() })
    }

    /// Watches these paths from now on. If any is new, a change to it may have been missed.
    pub fn follow(&mut self, interest: Interest) -> bool {
        // An editor saves by renaming over a file, so it is the folder that is watched.
        let files = interest.files.iter();
        let holders = files.filter_map(|file| file.ancestors().skip(1).find(|it| it.is_dir()));
        let mut wanted: BTreeMap<PathBuf, RecursiveMode> =
            holders.map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive)).collect();
        let folders: BTreeSet<&Path> =
            interest.folders.iter().map(PathBuf::as_path).filter(|it| it.is_dir()).collect();
        wanted.extend(folders.iter().map(|&folder| (folder.to_owned(), RecursiveMode::Recursive)));
        wanted.retain(|path, _| !path.ancestors().skip(1).any(|above| folders.contains(above)));

        let mut current = self.interest.write().unwrap_or_else(PoisonError::into_inner);
        let mut is_wider = !interest.files.is_subset(&current.files);
        *current = interest;
        drop(current);
        for (path, _) in self.watched.iter().filter(|(path, mode)| wanted.get(*path) != Some(mode))
        {
            let _ = self.watcher.unwatch(path);
        }
        for (path, &mode) in
            wanted.iter().filter(|(path, mode)| self.watched.get(*path) != Some(mode))
        {
            is_wider = true;
            if let (Err(error), true) = (self.watcher.watch(path, mode), path.exists()) {
                let path = path.display();
                console::say(&format!("Changes in {path} may be missed; try `--poll`: {error}"));
            }
        }
        self.watched = wanted;
        is_wider
    }

    /// Set while a change is waiting.
    pub fn has_news(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.reporter.has_news)
    }

    /// For the changes that the file system does not see, such as those in an editor.
    pub fn reporter(&self) -> Reporter {
        self.reporter.clone()
    }

    /// Waits for the next change. `None` if there will be no more.
    pub fn next(&mut self) -> Option<FxHashSet<PathBuf>> {
        let mut paths = FxHashSet::from_iter([self.changes.recv().ok()?]);
        let started = Instant::now();
        self.reporter.has_news.store(false, Ordering::Relaxed);
        while started.elapsed() <= LONGEST_BATCH
            && let Ok(path) = self.changes.recv_timeout(QUIET)
        {
            paths.insert(path);
            self.reporter.has_news.store(false, Ordering::Relaxed);
        }
        // A watched folder that was replaced has to be watched again.
        self.watched.retain(|folder, _| {
            let is_replaced = folder.ancestors().any(|path| paths.contains(path));
            if is_replaced {
                let _ = self.watcher.unwatch(folder);
            }
            !is_replaced
        });
        Some(paths)
    }
}
