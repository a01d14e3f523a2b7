//! Decides from a page's own text whether readers get it, and whether Jinja runs over it.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::paths;
use base::source::Source;
use base::yaml;
use jiff::Timestamp;
use regex::RegexSet;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::maybe_withheld::MAYBE_WITHHELD;
use super::moment::Moment;
use super::page_keys::{self, folders_above};
use super::{SharedInputs, editorial, filter};
use crate::config::Withhold;
use crate::markdown;
use crate::world::World;

/// The text that a page is made from.
pub struct PageText {
    pub source: Arc<Source>,
    /// Whether it was made from a spec.
    pub generated: bool,
    /// Whether the settings keep it out of search.
    pub is_unsearchable: bool,
    /// Those of its tags that the settings withhold.
    pub withheld_tags: Vec<Value>,
    /// If Jinja runs over the page, its front matter over the keys of its meta files.
    pub jinja: Option<Map<String, Value>>,
}

/// Why readers do not get a page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Withheld {
    Draft,
    Password,
    /// A finding says why.
    Uncertain,
}

pub struct PageFilter<'a> {
    inputs: &'a SharedInputs,
    settings: &'a Withhold,
    tags: RegexSet,
    unsearchable: RegexSet,
    /// The pages that search may find, if not all.
    searchable: Option<FxHashSet<String>>,
}

impl PageText {
    pub fn new(source: Arc<Source>, generated: bool) -> Self {
        Self { source, generated, is_unsearchable: false, withheld_tags: Vec::new(), jinja: None }
    }
}

impl<'a> PageFilter<'a> {
    pub fn new(inputs: &'a SharedInputs, faults: &mut Vec<Diagnostic>) -> Self {
        let (config, places) = (&inputs.config, &inputs.places);
        let settings = &config.withhold;
        let mut globs = |globs, key| filter::globs(globs, key, places, faults);
        let unsearchable = globs(&settings.unsearchable, "withhold.unsearchable");
        let tags = globs(&settings.tags, "withhold.tags");
        let in_nav = || config.nav_paths().into_iter().collect();
        let searchable = settings.unsearchable_outside_nav.then(in_nav);
        Self { inputs, settings, tags, unsearchable, searchable }
    }

    /// What readers get of the page at `path` in the content folder.
    pub fn page(
        &self,
        world: &World,
        path: &str,
        source: Arc<Source>,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<PageText, Withheld> {
        let mut leave_out = |problem: &str, help: &str| {
            let message = format!("`{path}` is left out, because {problem}");
            faults.push(Diagnostic::new(&MAYBE_WITHHELD, source.span(0..0), message).help(help));
            Err(Withheld::Uncertain)
        };
        if self.inputs.spec_copies.is_quoted_in(&source.text) {
            return leave_out("it quotes what a spec hides", "take that out, or print a component");
        }
        if *self.settings == Withhold::default() && self.inputs.jinja.is_none() {
            return Ok(PageText::new(source, false));
        }
        let front = markdown::front_matter_for_plugins(&source);
        let Some(keys) = self.inputs.meta_files.withholding_keys(path, &front) else {
            return leave_out("the keys that may withhold it cannot be read", "correct their YAML");
        };
        if self.settings.passwords && page_keys::has_password(&keys) {
            return Err(Withheld::Password);
        }
        let is_in = |folders: &[String]| {
            let mut folders = folders.iter().map(|folder| paths::normalise(folder));
            folders.any(|folder| folders_above(path).any(|above| above == folder))
        };
        let is_dated = is_in(&self.settings.dated_drafts);
        match switch(&keys, "draft") {
            Some(true) if is_dated || is_in(&self.settings.drafts) => return Err(Withheld::Draft),
            None if is_dated => match date_of_post(&keys) {
                Some(date) if world.is_future(date) => return Err(Withheld::Draft),
                Some(_) => {}
                None => {
                    let problem = "it is a draft until its date, which cannot be read";
                    return leave_out(problem, "write `date: 2025-03-31` in its front matter");
                }
            },
            _ => {}
        }
        let is_home = base::url::is_index(path) && !path.contains('/');
        let is_unlisted = self.searchable.as_ref().is_some_and(|listed| !listed.contains(path));
        let is_unsearchable = keys.get("search").is_some_and(|search| search["exclude"] == true)
            || (!is_home && (is_unlisted || self.unsearchable.is_match(path)));
        let source = editorial::settle_changes(source, self.settings.changes);
        let tags = keys.get("tags").into_iter().flat_map(yaml::texts);
        let withheld_tags = tags.filter(|tag| self.tags.is_match(tag)).map(Value::from).collect();
        let jinja = self.has_jinja(path, &keys).then_some(keys);
        Ok(PageText { source, generated: false, is_unsearchable, withheld_tags, jinja })
    }

    fn has_jinja(&self, path: &str, keys: &Map<String, Value>) -> bool {
        let asked = switch(keys, "render_macros").or_else(|| Some(!switch(keys, "ignore_macros")?));
        (self.inputs.jinja.as_ref())
            .is_some_and(|it| asked.unwrap_or_else(|| it.runs_by_default(path)))
    }
}

/// A key as MkDocs reads a boolean. Whatever is not plainly off is on.
fn switch(keys: &Map<String, Value>, key: &str) -> Option<bool> {
    match keys.get(key)? {
        Value::Null => None,
        Value::String(text) => Some(yaml::mkdocs_scalar(text) != false),
        other => Some(*other != false),
    }
}

/// A post's `date` or `date.created`.
fn date_of_post(keys: &Map<String, Value>) -> Option<Timestamp> {
    let date = keys.get("date")?;
    Some(Moment::read(date.get("created").unwrap_or(date).as_str()?)?.instant())
}
