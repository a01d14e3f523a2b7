//! The inputs that all pages share, and that are read before them: settings, theme, specs and data.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::paths;
use base::places::Places;
use base::toml_file::INVALID_VALUE;
use base::url::Base;
use indexmap::IndexMap;
use spec::Spec;
use spec::sharing::{self, Resolved};

use super::authors::{self, Author, Authors};
use super::cluster_names::ClusterNames;
use super::jinja::{self, SiteJinja};
use super::nav_files::NavFiles;
use super::page_keys::MetaFiles;
use super::spec_copies::SpecCopies;
use super::unread_spec::UnreadSpec;
use super::{File, Listing, ThemeFiles, blog_paths, data, redirects_file, safe_settings};
use crate::config::{self, Blog, Config, Settings};
use crate::world::{Key, World};

pub struct SharedInputs {
    pub config: Config,
    /// Where each key of `config` was written.
    pub places: Places,
    pub base: Base,
    pub theme: ThemeFiles,
    pub specs: Vec<Spec>,
    /// The specs that could not be read. Checks that depend on them stay silent.
    pub unreadable: Vec<UnreadSpec>,
    pub cluster_names: ClusterNames,
    pub data: IndexMap<String, tera::Value>,
    /// For each blog of the settings.
    pub(super) authors: Vec<Authors>,
    pub nav_files: NavFiles,
    pub meta_files: MetaFiles,
    pub(super) jinja: Option<Arc<SiteJinja>>,
    pub(super) spec_copies: Arc<SpecCopies>,
}

impl SharedInputs {
    pub fn read(
        world: &World,
        Settings { mut config, mut places }: Settings,
        spec_files: &[File],
        listing: &Listing,
        spec_copies: Arc<SpecCopies>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        safe_settings::make_safe(&mut config, &places, diagnostics);
        blog_paths::check_formats(&config, &places, diagnostics);
        let with_drafts = config.blog.iter().filter(|blog| !blog.publish_drafts);
        config.withhold.drafts.extend(with_drafts.map(Blog::posts_folder));
        redirects_file::add(world, &mut config, &mut places, diagnostics);
        let base = Base::parse(config.base_url.as_deref().unwrap_or("")).unwrap_or_else(|| {
            let message = "the site's address has neither a scheme nor a leading `/`";
            let fault = Diagnostic::new(&INVALID_VALUE, places.get("base_url"), message);
            diagnostics.push(fault.help("write it like `https://example.org/hpc/`"));
            Base::default()
        });
        let mut specs = Vec::new();
        let mut unreadable: Vec<_> = listing.lost_specs.iter().map(UnreadSpec::lost).collect();
        for file in spec_files {
            let folder = paths::parent(&file.path);
            let source = file.read(world, diagnostics);
            let (spec, faults) = source.map(|text| spec::read(&text, folder)).unwrap_or_default();
            diagnostics.extend(faults);
            match spec {
                Some(spec) => specs.push(spec),
                None => unreadable.push(UnreadSpec::of(world, file)),
            }
        }
        let names: Vec<String> = unreadable.iter().flat_map(|it| it.names.clone()).collect();
        let Resolved { specs, failed, diagnostics: faults } = sharing::resolve(specs, &names);
        let has_failed = |file: &&File| failed.iter().any(|it| it == paths::parent(&file.path));
        unreadable.extend(spec_files.iter().filter(has_failed).map(|it| UnreadSpec::of(world, it)));
        diagnostics.extend(faults);
        let theme = ThemeFiles::read(world, &config, &listing.templates, diagnostics);
        let data = data::read(world, &config, &places, &spec_copies, diagnostics);
        let jinja = SiteJinja::read(
            world,
            &config,
            &places,
            &data,
            &spec_copies,
            !specs.is_empty() || !unreadable.is_empty(),
            diagnostics,
        );
        if let Some(jinja) = &jinja {
            config.nav = jinja::printed_nav(jinja, world, (&config, &places), &base, diagnostics);
        }
        let cluster_names = ClusterNames::new(&specs, &unreadable);
        let authors =
            config.blog.iter().map(|blog| authors::read(world, &config, blog, diagnostics));
        let authors = authors.map(Option::unwrap_or_default).collect();
        let folders = listing.folders_with_settings(&config);
        let nav_files = NavFiles::read(world, &config, &folders, diagnostics);
        let meta_files = MetaFiles::read(world, &config, &folders, diagnostics);
        Self {
            config,
            places,
            base,
            theme,
            specs,
            unreadable,
            cluster_names,
            data,
            authors,
            nav_files,
            meta_files,
            jinja,
            spec_copies,
        }
    }

    /// With specs that are in no file.
    pub fn with_specs(mut self, specs: &[Spec]) -> Self {
        self.specs.extend_from_slice(specs);
        Self { cluster_names: ClusterNames::new(&self.specs, &self.unreadable), ..self }
    }

    /// Stands for all that the tree of a page takes from these inputs, unless it prints a value.
    ///
    /// It leaves out what authors often edit and no tree holds: the figures of the specs, the data,
    /// the theme, the redirects and the navigation. A new setting counts until it is named here.
    pub fn key_for_parsing(&self) -> Key {
        let (nav, navigation, theme, redirects) = Default::default();
        let mut config = Config { nav, navigation, theme, redirects, ..self.config.clone() };
        if config.withhold.unsearchable_outside_nav {
            config.nav.clone_from(&self.config.nav);
        }
        let folders: Vec<_> = self.specs.iter().map(|spec| (&spec.id, &spec.folder)).collect();
        let clusters = (folders, &self.unreadable, &self.cluster_names, &self.spec_copies);
        Key::of((serde_json::to_string(&config).ok(), self.is_mkdocs(), clusters, &self.meta_files))
    }

    /// Whether the settings are those of an MkDocs site.
    pub fn is_mkdocs(&self) -> bool {
        self.places.source().path != config::OWN_FILE
    }

    /// The author with this id, of the blog at that index in the settings.
    pub fn author(&self, blog: usize, id: &str) -> Option<&Author> {
        self.authors[blog].get(id)
    }

    /// Whether a spec that cannot be read might have made what lies at a path or an address from
    /// the top of the site.
    pub(super) fn awaits(&self, path: &str) -> bool {
        self.unreadable.iter().any(|spec| spec.may_make(path))
    }

    /// Whether the specs, be they readable or not, hide anything that those of `earlier` did not.
    pub fn hides_more_than(&self, earlier: &Self) -> bool {
        self.spec_copies.hide_more_than(&earlier.spec_copies)
    }

    pub fn spec(&self, id: &str) -> Option<&Spec> {
        self.specs.iter().find(|spec| spec.id == id)
    }
}
