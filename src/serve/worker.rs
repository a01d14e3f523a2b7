//! Keeps the snapshot up to date with the files.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{SystemTime, UNIX_EPOCH};

use base::diagnostic::Diagnostic;
use rustc_hash::FxHashSet;
use tokio::sync::watch::{self, Receiver, Sender};

use super::snapshot::Snapshot;
use super::watch::{Interest, Watch};
use crate::config;
use crate::output::console;
use crate::pipeline::{ExaminedSite, LoadedSite, SiteRequest, SiteVerdict, Tick};
use crate::world::Look;

pub struct Worker {
    request: SiteRequest,
    watch: Watch,
    current: Snapshot,
    snapshots: Sender<Snapshot>,
    /// The findings that the terminal has shown and that still stand.
    said: FxHashSet<(&'static str, String, String)>,
}

impl Worker {
    /// Reads the site for the first time.
    pub fn start(request: SiteRequest, poll: bool) -> anyhow::Result<(Self, Receiver<Snapshot>)> {
        let watch = Watch::new(request.world.root(), poll)?;
        // A page from an earlier run of the server must not take itself for up to date.
        let version =
            SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |now| now.as_millis() as u64);
        let current = Snapshot { version, ..Snapshot::default() };
        let (snapshots, receiver) = watch::channel(current.clone());
        let mut worker = Self { request, watch, current, snapshots, said: FxHashSet::default() };
        worker.show(Look::Everywhere, &console::progress("reading"));
        Ok((worker, receiver))
    }

    pub fn run(mut self) {
        loop {
            self.follow();
            // Whatever the site has begun to read is watched first, and then read again.
            while self.settle() && self.follow() {}
            let Some(paths) = self.watch.next() else { return };
            self.show(Look::At(&paths), &|_| true);
        }
    }

    /// Watches all that the site reads. Returns whether any of it was not watched before.
    fn follow(&mut self) -> bool {
        let world = &self.request.world;
        let site = self.current.loaded.as_ref().map(|loaded| &loaded.site);
        let mut excluded = site.iter().flat_map(|site| &site.inputs.config.exclude);
        let settings = config::FILES.iter().map(|name| world.root().join(name));
        let sources = site.iter().flat_map(|site| site.listing.sources.clone());
        self.watch.follow(Interest {
            folders: sources.chain(world.searched_folders()).collect(),
            files: world.named_paths().into_iter().chain(settings).collect(),
            keeps_strays: excluded.any(|pattern| pattern.starts_with('!')),
        })
    }

    /// Makes a change visible as soon as it can be.
    fn show(&mut self, look: Look<'_>, tick: &Tick<'_>) {
        let verdict = match self.request.load(self.current.loaded.as_deref(), look, tick) {
            Ok(loaded) => {
                let verdict = loaded.first_verdict(None).with_baseline(&loaded.site);
                self.adopt(&Arc::new(loaded));
                verdict
            }
            Err(faults) => SiteVerdict::of_faults(faults),
        };
        let root = self.request.world.root();
        let is_touched = |path: &str| matches!(look, Look::At(at) if at.contains(&root.join(path)));
        let stands = |old: &&Diagnostic| {
            base::url::page_stem(old.span.path()).is_some() && !is_touched(old.span.path())
        };
        let in_other_pages = self.current.findings.iter().filter(stands);
        let found = SiteVerdict::of_faults(verdict.open().chain(in_other_pages).cloned().collect());
        self.current.findings = found.findings.diagnostics.into();
        self.current.version += 1;
        self.current.is_settled = false;
        self.snapshots.send_replace(self.current.clone());
    }

    /// Shows this site from now on, unless it has lost all its pages. Returns whether it does.
    fn adopt(&mut self, loaded: &Arc<LoadedSite>) -> bool {
        let is_shown = !loaded.site.listing.sources.is_empty() || self.current.loaded.is_none();
        if is_shown {
            self.current.loaded = Some(Arc::clone(loaded));
        }
        is_shown
    }

    /// Reads and checks everything. Returns false if a further change came first.
    fn settle(&mut self) -> bool {
        let has_news = self.watch.has_news();
        let go_on = |_| !has_news.load(Ordering::Relaxed);
        let shown = self.current.loaded.clone();
        let (verdict, pages) = match self.request.load(shown.as_deref(), Look::Everywhere, &go_on) {
            Err(faults) if faults.is_empty() => return false,
            Err(faults) => (SiteVerdict::of_faults(faults), None),
            Ok(loaded) => {
                let loaded = Arc::new(loaded);
                let previous = self.current.examined.as_deref();
                let Some(examined) = ExaminedSite::new(Arc::clone(&loaded), previous, &go_on)
                else {
                    return false;
                };
                let verdict = examined.verdict().with_baseline(&loaded.site);
                if self.adopt(&loaded) {
                    self.current.version += u64::from(shown.is_none_or(|it| it.key != loaded.key));
                    let first = examined.pages.first();
                    if first.is_some_and(|page| loaded.page(0, &page.rendered.article).is_some()) {
                        self.current.last_good = Some(Arc::clone(&loaded));
                    }
                    self.current.examined = Some(Arc::new(examined));
                    self.current.search = Arc::default();
                }
                (verdict, Some(loaded.site.pages.len()))
            }
        };
        self.current.findings = verdict.open().cloned().collect();
        let is_news = !std::mem::replace(&mut self.current.is_settled, true);
        self.snapshots.send_replace(self.current.clone());
        self.say(&verdict, pages, is_news);
        true
    }

    fn say(&mut self, verdict: &SiteVerdict, pages: Option<usize>, is_news: bool) {
        let key = |finding: &Diagnostic| {
            (finding.rule.name, finding.span.path().to_owned(), finding.message.clone())
        };
        let said = std::mem::replace(&mut self.said, verdict.open().map(key).collect());
        console::say_findings(verdict.open().filter(|finding| !said.contains(&key(finding))));
        if is_news || said != self.said {
            console::say_summary(verdict, pages);
        }
    }
}
