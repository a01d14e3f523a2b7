//! Runs the Jinja of a site that has the macros plugin, with minijinja as the engine.
//!
//! The engine stops at the first fault and knows nothing of Python's values, while a page should
//! lose only the tag that cannot run. So each text is first written anew as a template of calls:
//!
//! | Step | Where |
//! |---|---|
//! | The text is split into tags | `tags` |
//! | Each is parsed by the engine, and written as calls | `program`, `statement`, `expression` |
//! | The engine runs the loops, scopes and macros, and makes the calls | `run`, `operations` |
//! | Each byte that it prints gets its place | `output` |

mod built_in;
mod data_files;
mod dates;
mod expression;
mod failure;
mod figures;
mod files;
mod filtered;
mod filters;
mod loading;
mod methods;
mod operations;
mod output;
mod page;
mod program;
mod report;
mod rules;
mod run;
mod site;
mod statement;
mod tables;
mod tags;
mod text_methods;
mod values;

use std::io;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::places::{Places, child_key};
use base::source::{Source, Span};
use base::url::Base;
use minijinja::Value;
use minijinja::value::Object;
use rustc_hash::FxHashMap;

use self::data_files::DataFiles;
use self::failure::{Cause, Failure};
pub use self::page::PageFacts;
use self::report::{Flaw, Loss};
pub use self::rules::{JINJA_ERROR, NEEDS_PYTHON};
use self::run::Run;
pub use self::site::SiteJinja;
use crate::config::{Config, NavEntry, NavTarget, VariableFile};
use crate::markdown::{Document, Printed};
use crate::world::World;

/// The Jinja of one page.
pub struct PageJinja<'a> {
    pub site: &'a Arc<SiteJinja>,
    pub world: &'a World,
    pub facts: PageFacts<'a>,
}

impl PageJinja<'_> {
    pub fn has_tags(&self, text: &str) -> bool {
        self.site.syntax.has_tags(text)
    }

    /// Runs over a text that belongs to the page.
    pub fn print(&self, source: &Arc<Source>) -> Printed {
        // The variables are among the shared inputs.
        self.world.depend_on_offer();
        let run = Arc::new(Run::new(Arc::clone(self.site), self.world.clone()));
        let mut diagnostics = Vec::new();
        let mut page = tables::readers(&run, &self.facts.source.path);
        page.extend(self.own_files(&mut diagnostics));
        page.extend(self.facts.variables());
        let variables = Value::from_object(Variables { run: Arc::clone(&run), page: page.into() });

        let mut engine = self.site.engine.clone();
        built_in::add_filters(&mut engine, self.facts.url());
        let loaded = Arc::clone(&run);
        engine.set_loader(move |path| {
            Ok(Some(loaded.progress().templates.get(path).cloned().unwrap_or_default()))
        });
        run.progress().places.add(source.span(0..0));
        let code = run.translate(source, source.text.len());
        let ended = (engine.template_from_str(&code))
            .and_then(|template| template.render_captured_to(variables, Printer(&run)).map(drop));

        let mut progress = run.progress();
        if let Err(error) = ended {
            let place = &progress.places.0[progress.last_tag];
            diagnostics.push(if failure::is_limit(&error) {
                place.flaw(Flaw::Limit)
            } else {
                place.failure(&Failure::new(Cause::Mistake, failure::describe(&error)), Loss::Rest)
            });
        }
        diagnostics.append(&mut progress.findings);
        let pieces = progress.places.of(&progress.output.pieces);
        Printed { text: std::mem::take(&mut progress.output.text), pieces, diagnostics }
    }

    /// Runs over the title in the front matter.
    pub fn print_title(&self, document: &mut Document) {
        if let Some(serde_json::Value::String(title)) = document.front_matter.get_mut("title") {
            let place = document.front_matter_places.get("title");
            self.print_in_place(title, place, &mut document.diagnostics);
        }
    }

    fn print_in_place(&self, title: &mut String, place: Span, faults: &mut Vec<Diagnostic>) {
        if self.has_tags(title) {
            let source = Source::of_pieces(place.path(), title.clone(), vec![(0, place.clone())]);
            let mut printed = self.print(&source);
            faults.append(&mut printed.diagnostics);
            *title = printed.text;
        }
    }

    /// The variables of the files that the front matter names, as Zensical lets it.
    fn own_files(&self, faults: &mut Vec<Diagnostic>) -> FxHashMap<String, Value> {
        let Some(named) = self.facts.keys.get("include_yaml") else { return FxHashMap::default() };
        let mut files = DataFiles::new(self.world, &self.site.files, faults);
        for entry in named.as_array().map_or(std::slice::from_ref(named), Vec::as_slice) {
            if let Ok(entry) = serde_json::from_value::<VariableFile>(entry.clone()) {
                files.include(&entry, &self.facts.source.span(0..0));
            }
        }
        let read =
            files.variables.iter().map(|(name, value)| (name.clone(), values::shared(value)));
        read.chain(files.unread.iter().map(|name| (name.clone(), site::unread(name)))).collect()
    }
}

/// The site's navigation, with the Jinja run in the titles that it gives to pages.
pub fn printed_nav(
    site: &Arc<SiteJinja>,
    world: &World,
    (config, places): (&Config, &Places),
    base: &Base,
    faults: &mut Vec<Diagnostic>,
) -> Option<Vec<NavEntry>> {
    let mut nav = config.nav.clone()?;
    let (source, keys) = (&Source::new("", ""), &serde_json::Map::new());
    let mut lists = vec![("nav".to_owned(), &mut nav)];
    while let Some((key, entries)) = lists.pop() {
        for (index, NavEntry { title, target }) in entries.iter_mut().enumerate() {
            let Some(title) = title else { continue };
            let key = child_key(&child_key(&key, index), &title);
            match target {
                NavTarget::Section(entries) => lists.push((key, entries)),
                NavTarget::Path(path) if site.runs_by_default(path) => {
                    let fallback_title = String::new();
                    let facts = PageFacts { path, source, keys, fallback_title, config, base };
                    PageJinja { site, world, facts }.print_in_place(
                        title,
                        places.get(&key),
                        faults,
                    );
                }
                NavTarget::Path(_) => {}
            }
        }
    }
    Some(nav)
}

/// What the engine looks in for a name that no statement has assigned.
#[derive(Debug)]
struct Variables {
    run: Arc<Run>,
    /// Those of the page, and those of the site that have been looked up.
    page: std::sync::Mutex<FxHashMap<String, Value>>,
}

impl Object for Variables {
    fn get_value(self: &Arc<Self>, name: &Value) -> Option<Value> {
        let name = name.as_str()?;
        if name == expression::RUN {
            return Some(Value::from_dyn_object(Arc::clone(&self.run)));
        }
        let mut known = self.page.lock().ok()?;
        if !known.contains_key(name) {
            let Some(value) = self.run.site.variable(name, &self.run.world) else {
                self.run.progress().lacking.insert(name.to_owned());
                return None;
            };
            known.insert(name.to_owned(), value);
        }
        known.get(name).cloned()
    }
}

struct Printer<'a>(&'a Run);

impl io::Write for Printer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut progress = self.0.progress();
        let last_tag = progress.last_tag;
        progress.output.write(&String::from_utf8_lossy(bytes), last_tag)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
