//! Keeps the snapshot up to date with the files.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{SystemTime, UNIX_EPOCH};

use base::diagnostic::Diagnostic;
use rustc_hash::FxHashSet;
use tokio::sync::watch::{self, Receiver, Sender};

use super::snapshot::Snapshot;
use super::stand_in::LastReadSpecs;
use crate::output::console;
use crate::pipeline::{ExaminedSite, LoadedSite, SiteRequest, SiteVerdict, Tick};
use crate::watch::{Interest, Watch};
use crate::world::Look;

pub struct Worker {
    request: SiteRequest,
    watch: Watch,
    current: Snapshot,
    snapshots: Sender<Snapshot>,
    /// The findings that the terminal has shown and that still stand.
    said: FxHashSet<(&'static str, String, String)>,
    last_read: LastReadSpecs,
    /// The files that have changed since the start, until the site has once been checked with all
    /// its specs. Findings that come to light in other files are taken for old ones.
    touched: Option<FxHashSet<PathBuf>>,
}

impl Worker {
    /// Reads the site for the first time.
    pub fn start(request: SiteRequest, poll: bool) -> anyhow::Result<(Self, Receiver<Snapshot>)> {
        let watch = Watch::new(request.world.root(), poll)?;
        // A page from an earlier run of the server must not take itself for up to date.
        let version =
            SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |now| now.as_millis() as u64);
        let current = Snapshot { version, revision: version, ..Snapshot::default() };
        let (snapshots, receiver) = watch::channel(current.clone());
        let (said, last_read, touched) = Default::default();
        let mut worker =
            Self { request, watch, current, snapshots, said, last_read, touched: Some(touched) };
        worker.show(Look::Everywhere, &console::progress("reading"));
        Ok((worker, receiver))
    }

    pub fn run(mut self) {
        loop {
            self.follow();
            // Whatever the site has begun to read is watched first, and then read again.
            while self.settle() && self.follow() {}
            let Some(paths) = self.watch.next() else { return };
            self.touched.iter_mut().for_each(|touched| touched.extend(paths.iter().cloned()));
            self.show(Look::At(&paths), &|_| true);
        }
    }

    /// Watches all that the site reads. Returns whether any of it was not watched before.
    fn follow(&mut self) -> bool {
        let site = self.current.loaded.as_ref().map(|loaded| &loaded.site);
        self.watch.follow(Interest::of(&self.request.world, site))
    }

    /// Makes a change visible as soon as it can be.
    fn show(&mut self, look: Look<'_>, tick: &Tick<'_>) {
        let verdict = match self.request.load(self.current.loaded.as_deref(), look, tick) {
            Ok(loaded) => {
                let verdict = loaded.first_verdict(None).with_baseline(&loaded.site);
                self.adopt(&Arc::new(loaded), look);
                verdict
            }
            Err(faults) => self.keep_last(faults),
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
        self.publish();
    }

    fn publish(&mut self) {
        self.current.revision += 1;
        self.snapshots.send_replace(self.current.clone());
    }

    /// Goes on showing the last site, since these faults keep the files from being read.
    fn keep_last(&mut self, faults: Vec<Diagnostic>) -> SiteVerdict {
        self.current.is_outdated = true;
        SiteVerdict::of_faults(faults)
    }

    /// Shows this site from now on, unless it has lost all its pages. Returns whether it does.
    fn adopt(&mut self, loaded: &Arc<LoadedSite>, look: Look<'_>) -> bool {
        let is_shown = !loaded.site.listing.sources.is_empty() || self.current.loaded.is_none();
        self.current.is_outdated = !is_shown;
        if is_shown {
            let (site, previous) = (&loaded.site, self.current.shown().map(|it| &**it));
            let base = site.inputs.base.path();
            if previous.is_some() && base != self.current.base().path() {
                console::say(&format!("The site is now below the path {base}"));
            }
            self.last_read.note(site);
            self.current.stand_in = self.last_read.stand_in(&self.request, site, previous, look);
            self.current.loaded = Some(Arc::clone(loaded));
        }
        is_shown
    }

    /// Learns which findings the site had at the start.
    fn note_old_findings(&mut self) {
        let Some(touched) = &self.touched else { return };
        let root = self.request.world.root();
        let is_old = |finding: &&Diagnostic| !touched.contains(&root.join(finding.span.path()));
        let known = Arc::make_mut(self.current.known.get_or_insert_default());
        known.add(self.current.findings.iter().filter(is_old));
        let has_specs = |loaded: &Arc<LoadedSite>| loaded.site.inputs.unreadable.is_empty();
        if !self.current.is_outdated && self.current.loaded.as_ref().is_some_and(has_specs) {
            self.touched = None;
        }
    }

    /// Reads and checks everything. Returns false if a further change came first.
    fn settle(&mut self) -> bool {
        let has_news = self.watch.has_news();
        let go_on = |_| !has_news.load(Ordering::Relaxed);
        let (last, shown) = (self.current.loaded.clone(), self.current.shown().map(|it| it.key));
        let (verdict, pages) = match self.request.load(last.as_deref(), Look::Everywhere, &go_on) {
            Err(faults) if faults.is_empty() => return false,
            Err(faults) => (self.keep_last(faults), None),
            Ok(loaded) => {
                let loaded = Arc::new(loaded);
                let previous = self.current.examined.as_deref();
                let Some(examined) = ExaminedSite::new(Arc::clone(&loaded), previous, &go_on)
                else {
                    return false;
                };
                let verdict = examined.verdict().with_baseline(&loaded.site);
                if self.adopt(&loaded, Look::Everywhere) {
                    self.current.version +=
                        u64::from(shown != self.current.shown().map(|it| it.key));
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
        self.note_old_findings();
        self.publish();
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
