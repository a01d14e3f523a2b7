//! Decides from a page's own text whether readers get it, and which parts of it.

use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Example, Rule, Severity};
use base::paths;
use base::source::{Source, Span};
use base::toml_file::INVALID_VALUE;
use base::yaml;
use ignore::gitignore::Gitignore;
use jiff::Timestamp;
use jiff::tz::Offset;
use regex::RegexSet;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::jinja::{self, JinjaSyntax, Uncertainty, Variables};
use super::page_keys::{self, folders_above};
use super::{SharedInputs, editorial, filter};
use crate::config::{Jinja, Withhold};
use crate::markdown::{self, FrontMatter};
use crate::world::World;

pub static MAYBE_WITHHELD: Rule = Rule {
    summary: "A page, or a part of one, may not be meant for readers.",
    explanation: "It is left out, also if the finding is accepted. This happens to a post that may \
                  be a draft by its date, if that cannot be read; to text under an \
                  `{% if %}` that needs more than `extra` and the front matter to decide; to a \
                  page whose `draft` or `password` cannot be read; and to a page that quotes a \
                  hidden entry of a spec.",
    failing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nplugins: [macros]\n"),
        ("docs/index.md", "{% if is_staff() %}Call the operator.{% endif %}\n"),
    ]),
    passing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nplugins: [macros]\nextra:\n  staff: false\n"),
        ("docs/index.md", "{% if staff %}Call the operator.{% endif %}\n"),
    ]),
    ..Rule::error("maybe-withheld")
};

/// How many faults in its Jinja one page reports.
const MAX_JINJA_FAULTS: usize = 100;

/// The text that a page is made from.
pub struct PageText {
    pub source: Arc<Source>,
    /// Whether it was made from a spec.
    pub generated: bool,
    /// Whether the settings keep it out of search.
    pub is_unsearchable: bool,
    /// Those of its tags that the settings withhold.
    pub withheld_tags: Vec<Value>,
    /// Set if Jinja runs over the page, and so over what it includes.
    pub jinja: Option<PageJinja>,
}

/// The marks and the variables of one page's Jinja.
pub struct PageJinja {
    syntax: JinjaSyntax,
    keys: Map<String, Value>,
}

impl PageJinja {
    /// What Jinja would not print of an included text, and the findings about that.
    pub fn unprinted(
        &self,
        text: &str,
        extra: &Map<String, Value>,
        place: &dyn Fn(Range<usize>) -> Span,
    ) -> (Vec<Range<usize>>, Vec<Diagnostic>) {
        // The page may have set any other name.
        let found = jinja::unprinted(text, &self.syntax, Variables::new(&self.keys, extra, false));
        let uncertain = found.uncertain.into_iter().take(MAX_JINJA_FAULTS);
        (found.cuts, uncertain.map(|(range, why)| jinja_fault(place(range), why)).collect())
    }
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
    jinja: Option<(JinjaSyntax, Gitignore)>,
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
        let jinja = settings.jinja.as_ref().and_then(|jinja| {
            let pages = filter::own_patterns(&jinja.pages, "withhold.jinja.pages", places, faults);
            let syntax = JinjaSyntax::new(jinja);
            if syntax.is_none() {
                let message = "Jinja's marks must each be a few characters";
                let fault = Diagnostic::new(&INVALID_VALUE, places.get("withhold.jinja"), message);
                faults.push(fault.help("write them like `comment = [\"{#\", \"#}\"]`"));
            }
            Some((syntax?, pages))
        });
        let mut globs = |globs, key| filter::globs(globs, key, places, faults);
        let unsearchable = globs(&settings.unsearchable, "withhold.unsearchable");
        let tags = globs(&settings.tags, "withhold.tags");
        let in_nav = || config.nav_paths().into_iter().collect();
        let searchable = settings.unsearchable_outside_nav.then(in_nav);
        Self { inputs, settings, tags, unsearchable, searchable, jinja }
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
        if *self.settings == Withhold::default() {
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
        let source = self.without_jinja(path, source, &front, &keys, faults);
        let source = editorial::settle_changes(source, self.settings.changes);
        let tags = keys.get("tags").into_iter().flat_map(yaml::texts);
        let withheld_tags = tags.filter(|tag| self.tags.is_match(tag)).map(Value::from).collect();
        let jinja = self
            .jinja_of(path, &keys)
            .map(|(syntax, _)| PageJinja { syntax: syntax.clone(), keys });
        Ok(PageText { source, generated: false, is_unsearchable, withheld_tags, jinja })
    }

    /// The site's Jinja, if it runs over the page at `path`.
    fn jinja_of(&self, path: &str, keys: &Map<String, Value>) -> Option<(&JinjaSyntax, &Jinja)> {
        let ((syntax, pages), jinja) = self.jinja.as_ref().zip(self.settings.jinja.as_ref())?;
        let by_default = || jinja.by_default || filter::matches(pages, path);
        switch(keys, "render_macros").unwrap_or_else(by_default).then_some((syntax, jinja))
    }

    fn without_jinja(
        &self,
        path: &str,
        source: Arc<Source>,
        front: &FrontMatter,
        keys: &Map<String, Value>,
        faults: &mut Vec<Diagnostic>,
    ) -> Arc<Source> {
        let Some((syntax, jinja)) = self.jinja_of(path, keys) else { return source };
        // A header that is not set off by dashes may be shown as text, so it counts as such.
        let is_yaml = source.text.starts_with("---");
        let title = if is_yaml { front.places.exact("title").map(|at| at.range()) } else { None };
        let body = if is_yaml { front.end.min(source.text.len()) } else { 0 }..source.text.len();
        let mut cuts = Vec::new();
        for part in title.into_iter().chain([body]) {
            let text = &source.text[part.clone()];
            let extra = &self.inputs.config.extra;
            let variables = Variables::new(keys, extra, jinja.all_variables_known);
            let found = jinja::unprinted(text, syntax, variables);
            let in_page = |range: Range<usize>| part.start + range.start..part.start + range.end;
            cuts.extend(found.cuts.into_iter().map(in_page));
            for (range, why) in found.uncertain.into_iter().take(MAX_JINJA_FAULTS) {
                faults.push(jinja_fault(source.span(in_page(range)), why));
            }
        }
        source.without(&cuts)
    }
}

fn jinja_fault(tag: Span, why: Uncertainty) -> Diagnostic {
    let start = tag.range().end - tag.text().trim_start().len();
    let at = tag.source().span(start..tag.source().line_around(start).end.min(tag.range().end));
    let (message, help) = match why {
        Uncertainty::Unclosed => (
            "this is never closed, so the rest of the page is left out",
            "close it, or put it in `raw`",
        ),
        Uncertainty::Condition | Uncertainty::ConditionInLoop => (
            "the text under this condition is left out, because clusterdoc cannot decide it",
            "test a plain value of `extra` or of the front matter, or remove the condition",
        ),
    };
    let severity =
        if why == Uncertainty::ConditionInLoop { Severity::Note } else { Severity::Error };
    Diagnostic::new(&MAYBE_WITHHELD, at, message).help(help).severity(severity)
}

/// A key as MkDocs reads a boolean. Whatever is not plainly off is on.
fn switch(keys: &Map<String, Value>, key: &str) -> Option<bool> {
    match keys.get(key)? {
        Value::Null => None,
        Value::String(text) => Some(yaml::mkdocs_scalar(text) != false),
        other => Some(*other != false),
    }
}

/// A post's `date` or `date.created`. As in Material, one without an offset is in UTC.
fn date_of_post(keys: &Map<String, Value>) -> Option<Timestamp> {
    let date = keys.get("date")?;
    let text = date.get("created").unwrap_or(date).as_str()?;
    text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse().ok()?).ok())
}
