//! Checks a whole site behind the editor's back: when the typing pauses, and when the disk changes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Context;
use base::diagnostic::Diagnostic;

use super::launch::Launch;
use crate::pipeline::{ExaminedSite, Purpose, SiteRequest, SiteVerdict};
use crate::watch::{Interest, Reporter, Watch};
use crate::world::{Look, Unsaved, World, real_path_once_saved};

/// Reading every file at each keystroke would only take the processor from the edited one.
const PAUSE: Duration = Duration::from_millis(120);

/// The editor's texts at one moment.
pub struct Order {
    /// Counts the changes in the editor.
    pub revision: u64,
    pub unsaved: Unsaved,
    /// Its steps are reused where they hold.
    pub examined: Option<Arc<ExaminedSite>>,
}

/// What `check` would say if the texts of an order were saved.
pub struct Checked {
    pub root: PathBuf,
    pub revision: u64,
    /// The error holds why the site cannot be read.
    pub examined: Result<Arc<ExaminedSite>, Vec<Diagnostic>>,
    /// Those of the open files, by their real paths.
    pub findings: BTreeMap<PathBuf, Vec<Diagnostic>>,
}

type Mailbox = Arc<Mutex<Option<Order>>>;

pub struct Background {
    mailbox: Mailbox,
    reporter: Reporter,
}

impl Background {
    pub fn start(
        world: World,
        launch: &Launch,
        deliver: impl Fn(Checked) + Send + 'static,
    ) -> anyhow::Result<Self> {
        // On a login node, a user may have used up the watches that the system allows.
        let watch = |poll| Watch::new(world.root(), poll);
        let watch = watch(launch.options.poll).or_else(|_| watch(true))?;
        let (mailbox, reporter) = (Mailbox::default(), watch.reporter());
        let worker = Worker { world, watch, mailbox: Arc::clone(&mailbox) };
        // With threads of its own, its pages never queue before that which is being edited.
        let threads = (launch.threads)()?;
        let run = move || threads.install(move || worker.run(deliver));
        std::thread::Builder::new().spawn(run).context("cannot start a thread")?;
        Ok(Self { mailbox, reporter })
    }

    /// Stops the check that is under way, and has it begun again after a pause.
    pub fn restart(&self) {
        self.reporter.report(PathBuf::new());
    }

    pub fn order(&self, order: Order) {
        *self.mailbox.lock().unwrap_or_else(PoisonError::into_inner) = Some(order);
        self.restart();
    }
}

struct Worker {
    world: World,
    watch: Watch,
    mailbox: Mailbox,
}

impl Worker {
    fn run(mut self, deliver: impl Fn(Checked)) -> Option<()> {
        let (mut current, has_news) = (None, self.watch.has_news());
        loop {
            self.watch.next()?;
            std::thread::sleep(PAUSE);
            current = self.mailbox.lock().ok()?.take().or(current);
            let Some(order) = &mut current else { continue };
            // Whatever the site has begun to read is watched first, and then read again.
            self.follow(order);
            while !has_news.load(Ordering::Relaxed)
                && let Some(checked) = self.check(order)
            {
                order.examined = checked.examined.clone().ok().or(order.examined.take());
                deliver(checked);
                if !self.follow(order) {
                    break;
                }
            }
        }
    }

    /// Watches all that the site reads. Returns whether any of it was not watched before.
    fn follow(&mut self, order: &Order) -> bool {
        let site = order.examined.as_ref().map(|examined| &examined.loaded.site);
        self.watch.follow(Interest::of(&self.world, site))
    }

    /// `None` if a further change came first.
    fn check(&self, order: &Order) -> Option<Checked> {
        let has_news = self.watch.has_news();
        let go_on = |_| !has_news.load(Ordering::Relaxed);
        let request =
            SiteRequest::new(self.world.with_unsaved(order.unsaved.clone()), Purpose::Check);
        let previous = order.examined.as_deref();
        let loaded = request.load(previous.map(|it| &*it.loaded), Look::Everywhere, &go_on);
        let (verdict, examined) = match loaded {
            Err(faults) if faults.is_empty() => return None,
            Err(faults) => (SiteVerdict::of_faults(faults.clone()), Err(faults)),
            Ok(loaded) => {
                let examined = ExaminedSite::new(loaded.into(), previous, &go_on)?;
                (examined.verdict().with_baseline(&examined.loaded.site), Ok(examined.into()))
            }
        };
        let (root, mut findings) = (self.world.root().to_owned(), BTreeMap::<_, Vec<_>>::new());
        for in_file in verdict.findings.diagnostics.chunk_by(|a, b| a.span.path() == b.span.path())
        {
            let real = real_path_once_saved(&root.join(in_file[0].span.path()));
            if order.unsaved.contains_key(&real) {
                findings.entry(real).or_default().extend_from_slice(in_file);
            }
        }
        Some(Checked { root, revision: order.revision, examined, findings })
    }
}
