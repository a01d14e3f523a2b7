//! Keeps the editor's documents and their sites, and the findings that the editor shows.

mod requests;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use indexmap::IndexSet;
use lsp_types::notification::{PublishDiagnostics, ShowMessage};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, InitializeParams, MessageType, PublishDiagnosticsParams,
    ShowMessageParams,
};

use self::settings::Settings;
use super::background::{Background, Checked, Order};
use super::document::{Document, Documents, View};
use super::launch::Launch;
use super::open_site::OpenSite;
use super::workspace::{self, Folder};
use super::{findings, script, transport, uri};
use crate::pipeline::LoadedSite;
use crate::world::World;

const NO_SITE: &str = "there is no site.toml, zensical.toml or mkdocs.yml above this file, so \
                       pages are not checked, and batch scripts only for what is wrong on any cluster";

/// Takes the result of a check of a whole site, on another thread.
pub type Deliver = Arc<dyn Fn(Checked) + Send + Sync>;

struct WatchedSite {
    /// Without any unsaved text.
    world: World,
    site: OpenSite,
    background: Background,
}

pub struct Server {
    launch: Arc<Launch>,
    deliver: Deliver,
    settings: Settings,
    folders: Vec<Folder>,
    documents: Documents,
    /// By their roots.
    sites: BTreeMap<PathBuf, WatchedSite>,
    /// The root of each document that has a site, by the document's address.
    roots: BTreeMap<String, PathBuf>,
    /// Counts the changes in the editor, and those that the sites have been told of.
    revision: u64,
    ordered: u64,
    /// The documents whose findings have not been published since they changed.
    edited: IndexSet<String>,
    published: BTreeMap<String, Vec<lsp_types::Diagnostic>>,
    /// Each message is shown once.
    said: BTreeSet<String>,
}

impl Server {
    pub fn new(launch: Arc<Launch>, params: InitializeParams, deliver: Deliver) -> Self {
        let settings = Settings::of(&params);
        let named = launch.root.iter().filter_map(|root| std::path::absolute(root).ok());
        let folders = named.chain(settings::folders(&params)).map(|it| Folder::new(&it)).collect();
        let documents = Documents { open: BTreeMap::new(), unit: settings.unit };
        let (sites, roots, edited, published, said) = Default::default();
        let (revision, ordered) = (0, 0);
        Self {
            launch,
            deliver,
            settings,
            folders,
            documents,
            sites,
            roots,
            revision,
            ordered,
            edited,
            published,
            said,
        }
    }

    pub fn open(&mut self, params: DidOpenTextDocumentParams) {
        let document = Document::new(params.text_document);
        let address = document.uri.as_str().to_owned();
        // The file may be new, and its folders too.
        self.note_change(document.real.ancestors());
        self.documents.open.insert(address.clone(), document);
        self.edited.insert(address);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let (address, unit) = (params.text_document.uri.as_str(), self.documents.unit);
        let Some(document) = self.documents.open.get_mut(address) else { return };
        params.content_changes.into_iter().for_each(|change| document.change(change, unit));
        document.version = params.text_document.version;
        let real = document.real.clone();
        self.note_change([real.as_path()].into_iter());
        self.edited.insert(address.to_owned());
    }

    pub fn close(&mut self, params: &DidCloseTextDocumentParams) {
        let address = params.text_document.uri.as_str();
        let Some(document) = self.documents.open.remove(address) else { return };
        self.note_change(document.real.ancestors());
        self.edited.shift_remove(address);
        self.roots.remove(address);
        self.published.remove(address);
        let params = PublishDiagnosticsParams::new(document.uri, Vec::new(), None);
        transport::notify::<PublishDiagnostics>(params);
    }

    pub fn change_folders(&mut self, params: &DidChangeWorkspaceFoldersParams) {
        let folder = |it: &lsp_types::WorkspaceFolder| Some(Folder::new(&uri::to_path(&it.uri)?));
        for removed in params.event.removed.iter().filter_map(folder) {
            self.folders.retain(|folder| folder.path != removed.path);
        }
        self.folders.extend(params.event.added.iter().filter_map(folder));
        self.edited.extend(self.documents.open.keys().cloned());
        self.revision += 1;
    }

    /// For the file systems that report no changes, and for a site that has just been made.
    pub fn look_at_disk(&mut self) {
        let without_site = self.documents.open.keys().filter(|it| !self.roots.contains_key(*it));
        self.edited.extend(without_site.cloned());
        self.revision += 1;
    }

    fn note_change<'a>(&mut self, paths: impl Iterator<Item = &'a Path> + Clone) {
        self.revision += 1;
        for WatchedSite { site, background, .. } in self.sites.values_mut() {
            site.changed.extend(paths.clone().map(Path::to_owned));
            background.restart();
        }
    }

    /// Publishes the findings of the edited documents, and then has the whole sites checked.
    pub fn catch_up(&mut self) {
        for address in std::mem::take(&mut self.edited) {
            let findings = self.check(&address);
            // An editor waits for the findings of each version, even if they are the same.
            self.published.remove(&address);
            self.publish(&address, &findings);
        }
        if std::mem::replace(&mut self.ordered, self.revision) != self.revision {
            for WatchedSite { site, background, .. } in self.sites.values() {
                let (unsaved, examined) = (self.documents.unsaved(None), site.examined.clone());
                background.order(Order { revision: self.revision, unsaved, examined });
            }
        }
    }

    /// Takes over the check of a whole site, unless a text has changed since it began.
    pub fn adopt(&mut self, Checked { root, revision, examined, findings }: Checked) {
        let Some(WatchedSite { site, .. }) = self.sites.get_mut(&root) else { return };
        if revision != self.revision {
            return;
        }
        match examined {
            Ok(examined) => *site = OpenSite { examined: Some(examined), ..OpenSite::default() },
            Err(faults) => site.faults = faults,
        }
        let in_site = self.roots.iter().filter(|(_, own)| **own == root);
        for address in Vec::from_iter(in_site.map(|(address, _)| address.clone())) {
            let document = &self.documents.open[&address];
            let of_check = findings.get(&document.real).cloned().unwrap_or_default();
            let all = self.with_lint(document, document.text.as_bytes(), of_check);
            self.publish(&address, &all);
        }
    }

    /// The findings of a document as it is now. Its site is up to date with it afterwards.
    fn check(&mut self, address: &str) -> Vec<Diagnostic> {
        self.find_site(address);
        let Some(document) = self.documents.open.get(address) else { return Vec::new() };
        let watched = self.roots.get(address).and_then(|root| self.sites.get_mut(root));
        let of_check = watched.map_or_else(Vec::new, |WatchedSite { world, site, .. }| {
            site.check(&world.with_unsaved(self.documents.unsaved(Some(document))), &document.real)
        });
        self.with_lint(document, document.text.as_bytes(), of_check)
    }

    fn find_site(&mut self, address: &str) {
        self.roots.remove(address);
        let document = self.documents.open.get(address);
        let Some(root) = document.and_then(|it| workspace::site_of(it, &self.folders)) else {
            return;
        };
        if !self.sites.contains_key(&root) {
            match self.watch(&root) {
                Ok(site) => self.sites.insert(root.clone(), site),
                Err(error) => return self.say(MessageType::ERROR, format!("{error:#}")),
            };
        }
        self.roots.insert(address.to_owned(), root);
    }

    fn watch(&self, root: &Path) -> anyhow::Result<WatchedSite> {
        let world = World::open(root, &self.launch.allow_read, &self.launch.allow_env)?;
        let deliver = Arc::clone(&self.deliver);
        let background = Background::start(world.clone(), &self.launch, move |it| deliver(it))?;
        Ok(WatchedSite { world, site: OpenSite::default(), background })
    }

    fn site_of(&self, document: &Document) -> Option<&WatchedSite> {
        self.sites.get(self.roots.get(document.uri.as_str())?)
    }

    fn loaded(&self, document: &Document) -> Option<&LoadedSite> {
        self.site_of(document)?.site.loaded()
    }

    /// A script that a page shows is an example, in which a reader may have to fill things in.
    fn is_linted(&self, document: &Document) -> bool {
        script::is_batch_script(&document.real, &document.text)
            && self.loaded(document).is_none_or(|it| it.pages_showing(&document.real).is_empty())
    }

    /// Adds the findings of `lint` if the document, which now holds `bytes`, is a batch script.
    fn with_lint(
        &self,
        document: &Document,
        bytes: &[u8],
        of_check: Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        if !self.is_linted(document) {
            return of_check;
        }
        let (loaded, named) = (self.loaded(document), self.settings.cluster.as_deref());
        let cluster = loaded.and_then(|it| script::cluster_of(&document.real, it, named).ok());
        script::findings(&document.real, bytes, loaded, cluster, of_check)
    }

    fn view<'a>(&'a self, document: &'a Document) -> View<'a> {
        let root = self.site_of(document).map_or(Path::new("/"), |site| site.world.root());
        View { document, documents: &self.documents, root }
    }

    fn publish(&mut self, address: &str, findings: &[Diagnostic]) {
        let Some(document) = self.documents.open.get(address) else { return };
        let shown = findings::shown(findings, self.view(document));
        if self.published.get(address) != Some(&shown) {
            let (uri, version) = (document.uri.clone(), Some(document.version));
            let params = PublishDiagnosticsParams::new(uri, shown.clone(), version);
            transport::notify::<PublishDiagnostics>(params);
            self.published.insert(address.to_owned(), shown);
        }
        if let Some((kind, why)) = self.why_unchecked(document) {
            self.say(kind, why);
        }
    }

    /// What keeps a document from being checked in full, unless the editor shows that already.
    fn why_unchecked(&self, document: &Document) -> Option<(MessageType, String)> {
        let (is_script, view) = (self.is_linted(document), self.view(document));
        let Some(WatchedSite { site, .. }) = self.site_of(document) else {
            let name = document.real.to_string_lossy();
            let is_ours = is_script
                || base::url::page_stem(&name).is_some()
                || name.ends_with(spec::FILE_NAME);
            return is_ours.then(|| (MessageType::INFO, NO_SITE.to_owned()));
        };
        if let Some(Diagnostic { span, message, .. }) =
            site.faults.iter().min_by_key(|it| std::cmp::Reverse(it.severity))
        {
            let why =
                format!("the site is not checked: {}:{}: {message}", span.path(), span.line());
            return view
                .open_at(&view.real_path(span))
                .is_none()
                .then_some((MessageType::ERROR, why));
        }
        let loaded = site.loaded().filter(|_| is_script)?;
        let why = script::cluster_of(&document.real, loaded, self.settings.cluster.as_deref());
        let why = why.err().flatten()?;
        Some((MessageType::WARNING, format!("scripts are not held to a cluster's limits: {why}")))
    }

    fn say(&mut self, typ: MessageType, text: String) {
        let message = format!("clusterdoc: {text}");
        if self.said.insert(text) {
            transport::notify::<ShowMessage>(ShowMessageParams { typ, message });
        }
    }
}
