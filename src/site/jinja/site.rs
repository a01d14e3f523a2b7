//! What the Jinja of all a site's pages shares: its marks, its variables and its files.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::paths;
use base::places::{Places, child_key};
use base::toml_file::INVALID_VALUE;
use ignore::gitignore::Gitignore;
use indexmap::IndexMap;
use minijinja::{Environment, Value};
use rustc_hash::FxHashMap;
use serde_json::{Map, json};

use super::data_files::{self, DataFiles};
use super::failure::{Cause, Failure};
use super::files::Files;
use super::tags::Syntax;
use super::values::{self, Role};
use super::{built_in, filters};
use crate::config::{Config, Macros};
use crate::markdown;
use crate::site::filter;
use crate::site::spec_copies::SpecCopies;
use crate::world::World;

pub struct SiteJinja {
    pub settings: Macros,
    pub(super) syntax: Syntax,
    pub(super) engine: Environment<'static>,
    pub(super) files: Files,
    pub(super) markdown: markdown::Options,
    forced_pages: Gitignore,
    include_dir: String,
    /// The variables that the site has named a file for. They stand in for those of Python.
    named: FxHashMap<String, Value>,
    extra: IndexMap<String, Value>,
    /// The variables of `include_yaml`.
    included: FxHashMap<String, Value>,
    config: IndexMap<String, Value>,
    /// Whether a file that may define any variable could not be read.
    lacks_file: bool,
    has_specs: bool,
}

fn shared<T: FromIterator<(String, Value)>>(variables: &Map<String, serde_json::Value>) -> T {
    variables.iter().map(|(name, value)| (name.clone(), values::shared(value))).collect()
}

pub(super) fn unread(name: &str) -> Value {
    values::unknown(Failure::new(Cause::Python, format!("the file for `{name}` cannot be read")))
}

impl SiteJinja {
    /// `None` if the site has no Jinja. `data` are the values of its data files.
    pub fn read(
        world: &World,
        config: &Config,
        places: &Places,
        data: &IndexMap<String, tera::Value>,
        spec_copies: &Arc<SpecCopies>,
        has_specs: bool,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Arc<Self>> {
        let (key, settings) = config.jinja()?;
        if config.macros.is_some() && config.withhold.jinja.is_some() {
            let message = "`macros` and `withhold.jinja` are two names for the same settings";
            let fault = Diagnostic::new(&INVALID_VALUE, places.get("withhold.jinja"), message);
            faults.push(fault.help("move these keys to `macros`"));
        }
        let Some(syntax) = Syntax::new(settings) else {
            let message = "Jinja's marks must each be a few characters";
            let fault = Diagnostic::new(&INVALID_VALUE, places.get(key), message);
            faults.push(fault.help("write them like `comment = [\"{#\", \"#}\"]`"));
            return None;
        };
        let forced_pages =
            filter::own_patterns(&settings.pages, &child_key(key, "pages"), places, faults);
        let place = |list: &str, index: usize| places.get(&child_key(&child_key(key, list), index));
        let readable =
            Files { withhold: config.withhold.clone(), spec_copies: Arc::clone(spec_copies) };
        let mut files = DataFiles::new(world, &readable, faults);
        for (index, folder) in settings.data_folders.iter().enumerate() {
            files.include_folder(folder, &place("data_folders", index));
        }
        let mut extra = config.extra.clone();
        data_files::merge(&mut extra, std::mem::take(&mut files.variables));
        for (index, entry) in settings.include_yaml.iter().enumerate() {
            files.include(entry, &place("include_yaml", index));
        }
        if let Some(serde_json::Value::Object(more)) = files.variables.shift_remove("extra") {
            data_files::merge(&mut extra, more);
        }
        let of_data = data.iter().map(|(name, value)| match serde_json::to_value(value) {
            Ok(value) if !value.is_null() => (name.clone(), values::shared(&value)),
            _ => (name.clone(), unread(name)),
        });
        let of_unread = files.unread.iter().map(|name| (name.clone(), unread(name)));
        Some(Arc::new(Self {
            settings: settings.clone(),
            syntax,
            engine: filters::engine(),
            forced_pages,
            include_dir: settings.include_dir.clone().unwrap_or_else(|| config.content_folder()),
            named: of_unread.chain(of_data).collect(),
            extra: shared(&extra),
            included: shared(&files.variables),
            config: mkdocs_settings(config, settings),
            lacks_file: files.unread.iter().any(String::is_empty),
            has_specs,
            files: readable,
            markdown: config.markdown.clone(),
        }))
    }

    /// Whether it runs over a page that does not say.
    pub fn runs_by_default(&self, path: &str) -> bool {
        self.settings.by_default || filter::matches(&self.forced_pages, path)
    }

    /// The value of a name that the page does not define. `None` if it is undefined.
    pub(super) fn variable(&self, name: &str, world: &World) -> Option<Value> {
        let unknown = |cause, reason| values::unknown(Failure::new(cause, reason));
        if let Some(value) = self.named.get(name) {
            return Some(value.clone());
        }
        let included = || self.included.get(name).cloned();
        if self.is_set_in_python(name) {
            let reason = format!("`{name}` is defined in Python");
            return included().or_else(|| Some(unknown(Cause::Python, reason)));
        }
        let extra = || values::dict(Role::Variables, self.extra.clone());
        let found = self.extra.get(name).cloned().or_else(|| match name {
            "extra" => Some(extra()),
            "config" => {
                let mut entries = self.config.clone();
                entries.insert("extra".into(), extra());
                if let Some(serde_json::Value::Object(theme)) = self.settings.config.get("theme") {
                    let known = shared::<Vec<_>>(theme);
                    entries.insert("theme".into(), values::dict(Role::Part("config.theme"), known));
                }
                Some(values::dict(Role::Part("config"), entries))
            }
            _ => included().or_else(|| built_in::variable(name, world)),
        });
        let setting = || self.config.get(name).filter(|_| self.settings.config_variables).cloned();
        let may_be_defined = self.lacks_file || !self.settings.all_variables_known;
        found.or_else(setting).or_else(|| {
            let by = if self.lacks_file { "a file that cannot be read" } else { "Python" };
            may_be_defined
                .then(|| unknown(Cause::MaybePython, format!("only {by} could define `{name}`")))
        })
    }

    pub(super) fn is_set_in_python(&self, name: &str) -> bool {
        self.settings.python_names.iter().any(|known| known == name)
    }

    /// Whether clusterdoc has anything to print for a value that starts with this name.
    pub(super) fn offers(&self, name: &str) -> bool {
        match name {
            "site" => true,
            "data" => !self.named.is_empty(),
            _ => self.has_specs,
        }
    }

    /// The path from the root of a file that a tag names. As in Jinja, no `..` leads anywhere.
    pub(super) fn path_of(&self, name: &str) -> Option<String> {
        let is_within = !name.is_empty() && name.split('/').all(|part| part != "..");
        is_within.then(|| paths::join(&self.include_dir, name.trim_start_matches('/')))
    }
}

/// What pages see of `config`. The plugins, with their passwords and tokens, are no part of it.
fn mkdocs_settings(config: &Config, settings: &Macros) -> IndexMap<String, Value> {
    let with_slash = |url: &String| format!("{}/", url.trim_end_matches('/'));
    let known = [
        ("site_name", json!(config.title)),
        ("site_description", json!(config.description)),
        ("site_url", json!(config.base_url.as_ref().map(with_slash))),
        ("site_author", json!(null)),
        ("copyright", json!(config.copyright)),
        ("repo_url", json!(config.repository.url)),
        ("repo_name", json!(config.repository.name)),
        ("use_directory_urls", json!(config.urls.directories)),
    ];
    let known = known.map(|(name, value)| (name.to_owned(), value));
    shared(&known.into_iter().chain(settings.config.clone()).collect())
}
