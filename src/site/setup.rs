//! Everything that is read before the pages: settings, theme, specs and data.

use std::hash::Hash;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::paths;
use base::places::{Places, child_key};
use base::source::{Source, Span};
use base::toml_file::INVALID_VALUE;
use base::url::Base;
use spec::Spec;
use xxhash_rust::xxh3::Xxh3;

use super::cluster_names::ClusterNames;
use super::spec_copies::SpecCopies;
use super::{Listing, ThemeFiles, data, frame};
use crate::config::{self, Config};
use crate::world::{self, ReadError, Root};

pub struct Setup {
    pub root: Root,
    pub config: Config,
    /// Where each key of `config` was written.
    pub places: Places,
    pub base: Base,
    pub theme: ThemeFiles,
    pub specs: Vec<Spec>,
    /// The folders of specs that could not be read. Checks that depend on them stay silent.
    pub unreadable: Vec<String>,
    pub(super) cluster_names: ClusterNames,
    pub data: data::Data,
    pub(super) spec_copies: SpecCopies,
}

impl Setup {
    pub fn read(
        root: &Root,
        mut config: Config,
        places: Places,
        listing: &Listing,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        frame::make_safe(&mut config, &places, diagnostics);
        let base = Base::parse(config.base_url.as_deref().unwrap_or("")).unwrap_or_else(|| {
            let message = "the site's address has neither a scheme nor a leading `/`";
            let fault = Diagnostic::new(&INVALID_VALUE, places.get("base_url"), message);
            diagnostics.push(fault.help("write it like `https://example.org/hpc/`"));
            Base::default()
        });
        let (mut specs, mut unreadable) = (Vec::new(), Vec::new());
        for file in &listing.specs {
            let folder = paths::parent(&file.path);
            let (spec, faults) = match world::read_text(&file.real, &file.shown) {
                Ok(source) => spec::read(&source, folder),
                Err(error) => (None, vec![error.diagnostic(&file.shown, Span::file(&file.shown))]),
            };
            diagnostics.extend(faults);
            match spec {
                Some(spec) => specs.push(spec),
                None => unreadable.push(folder.to_owned()),
            }
        }
        let theme = ThemeFiles::read(listing, diagnostics);
        let data = data::read(root, &config, &places, diagnostics);
        let (root, spec_copies) = (root.clone(), listing.spec_copies.clone());
        let cluster_names = ClusterNames::new(&specs, &unreadable);
        let mut setup = Self {
            root,
            config,
            places,
            base,
            theme,
            specs,
            unreadable,
            cluster_names,
            data,
            spec_copies,
        };
        setup.drop_hidden_data(diagnostics);
        setup
    }

    /// Reads a file whose text a page wants to show.
    pub fn include(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        let source = self.root.read(path)?;
        let gives_away = match base::url::page_stem(path) {
            Some(_) => self.spec_copies.is_quoted_in(&source.text),
            None => self.spec_copies.gives_away(&source.text),
        };
        if gives_away { Err(ReadError::HiddenEntries) } else { Ok(source) }
    }

    fn drop_hidden_data(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        for (name, path) in &self.config.data {
            if let Err(error @ ReadError::HiddenEntries) = self.include(path) {
                diagnostics.push(error.diagnostic(path, self.places.get(&child_key("data", name))));
                self.data.values.insert(name.clone(), tera::Value::none());
            }
        }
    }

    /// A hash of all that a page's tree, findings and HTML can depend on here.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        let specs = self.specs.iter().map(|spec| spec.places.source());
        let sources = specs.chain(self.theme.templates.values()).chain(&self.data.sources);
        for source in sources.chain([self.places.source()]) {
            (&source.path, &source.text).hash(&mut hasher);
        }
        serde_json::to_string(&(&self.config, &self.unreadable)).ok().hash(&mut hasher);
        hasher.digest128()
    }

    /// Whether the settings are those of an MkDocs site.
    pub fn is_mkdocs(&self) -> bool {
        self.places.source().path != config::OWN_FILE
    }

    pub fn spec(&self, id: &str) -> Option<&Spec> {
        self.specs.iter().find(|spec| spec.id == id)
    }
}
