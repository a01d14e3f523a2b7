//! The variables of one page: its front matter, and `page`.

use std::sync::Arc;

use base::source::Source;
use base::url::{self, Base, Url};
use base::{paths, yaml};
use minijinja::Value;
use rustc_hash::FxHashMap;
use serde_json::Map;

use super::values::{self, Role};
use crate::config::{Config, NavEntry, NavTarget};
use crate::markdown;

/// What Jinja is told of a page.
pub struct PageFacts<'a> {
    /// Its path in the content folder.
    pub path: &'a str,
    pub source: &'a Arc<Source>,
    /// Its front matter, over the keys of its meta files.
    pub keys: &'a Map<String, serde_json::Value>,
    /// What it is called if nothing gives it a title.
    pub fallback_title: String,
    pub config: &'a Config,
    pub base: &'a Base,
}

impl PageFacts<'_> {
    pub(super) fn url(&self) -> Url {
        Url::of_page(self.path, self.config.urls.directories)
    }

    pub(super) fn variables(&self) -> FxHashMap<String, Value> {
        let body = markdown::front_matter_for_plugins(self.source).end.min(self.source.text.len());
        let keys = self.keys_as_python_reads_them(body);
        let meta: Vec<_> =
            keys.iter().map(|(key, value)| (key.clone(), values::own(value))).collect();
        let url = self.url();
        let address = Value::from(url::encode(url.as_str()));
        let name = url::page_stem(paths::file_name(self.path)).unwrap_or("");
        let file = [
            ("src_path", self.path.into()),
            ("src_uri", self.path.into()),
            ("dest_path", url.output_path().into()),
            ("dest_uri", url.output_path().into()),
            ("name", if name == "README" { "index" } else { name }.into()),
            ("url", if url.as_str().is_empty() { "./".into() } else { address.clone() }),
        ];
        let canonical = self.base.absolute(&url);
        let on_host = canonical.as_ref().map(|_| format!("{}{address}", self.base.path()));
        let is_index = url::is_index(self.path);
        let page = [
            ("title", self.title(&keys, &self.source.text[body..])),
            ("meta", values::dict(Role::Variables, meta.clone())),
            ("url", address),
            ("abs_url", on_host.into()),
            ("canonical_url", canonical.into()),
            ("file", values::dict(Role::Part("page.file"), file)),
            ("is_homepage", (is_index && !self.path.contains('/')).into()),
            ("is_index", is_index.into()),
            ("is_page", true.into()),
            ("is_section", false.into()),
            ("is_link", false.into()),
        ];
        [("page".to_owned(), values::dict(Role::Part("page"), page))]
            .into_iter()
            .chain(meta)
            .collect()
    }

    /// To Python, `no` and `off` are false unless they stand in quotes.
    fn keys_as_python_reads_them(&self, body: usize) -> Map<String, serde_json::Value> {
        let mut keys = self.keys.clone();
        for value in keys.values_mut() {
            let switch = value.as_str().map(yaml::mkdocs_scalar).filter(|it| it.is_boolean());
            *value = switch.unwrap_or_else(|| value.take());
        }
        let front = Source::new("", &self.source.text[..body]);
        if let Ok((serde_json::Value::Object(typed), _)) = yaml::read_mkdocs(&front) {
            keys.extend(typed.into_iter().filter(|(key, _)| self.keys.contains_key(key)));
        }
        keys
    }

    /// The title that MkDocs knows before it has read the Markdown.
    fn title(&self, keys: &Map<String, serde_json::Value>, body: &str) -> Value {
        let first_line = body.lines().map(str::trim).find(|line| !line.is_empty());
        let heading = first_line
            .filter(|it| it.starts_with("# "))
            .map(|it| it.trim_start_matches(['#', ' ']));
        (self.config.nav.as_ref().and_then(|nav| title_in(nav, self.path)).map(Value::from))
            .or_else(|| keys.get("title").map(values::own))
            .unwrap_or_else(|| heading.unwrap_or(&self.fallback_title).into())
    }
}

fn title_in<'a>(entries: &'a [NavEntry], page: &str) -> Option<&'a str> {
    entries.iter().find_map(|entry| match &entry.target {
        NavTarget::Path(path) => entry.title.as_deref().filter(|_| paths::from_top(path) == page),
        NavTarget::Section(entries) => title_in(entries, page),
    })
}
