//! What a site's own templates print, made safe before it joins a page.
//!
//! Tera escapes a value in one way, wherever it stands. So each is written again here, once the
//! markup around it is known.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::escape;
use base::source::{Source, Span};
use rustc_hash::FxHashSet;

use super::syntax;
use super::trace::Printed;
use crate::markdown::markup::{self, Draft, LeftOpen};
use crate::site::ThemeFiles;

/// Further values are left out too, but a finding for each would say nothing new.
const MAX_REFUSALS: usize = 100;

/// The templates that are not the built-in ones.
pub struct OwnTemplates {
    sources: BTreeMap<String, Arc<Source>>,
    replaces_frame: bool,
    replaces_components: bool,
    /// The strings in their expressions, escaped. An author wrote these, so they are not values.
    strings: FxHashSet<String>,
    /// What each of them leaves open when it is read alone, which another template may yet close.
    left_open: Vec<(LeftOpen, Span)>,
}

impl OwnTemplates {
    pub fn new(theme: &ThemeFiles) -> Self {
        let sources = theme.own.clone();
        let left_open = sources.values().flat_map(|source| {
            let found = markup::close(&source.text, true).1.into_iter();
            found.map(|fault| (fault.open, source.span(fault.range)))
        });
        let strings = sources.values().flat_map(|source| syntax::strings(&source.text));
        let is_component = |name: &String| name.starts_with("components/");
        Self {
            replaces_frame: !theme.replaced.iter().all(is_component),
            replaces_components: theme.replaced.iter().any(is_component),
            strings: strings.map(escape::html).collect(),
            left_open: left_open.collect(),
            sources,
        }
    }

    /// Whether a template of the site's own may have a part in the template of this name.
    pub fn touches_template(&self, name: &str) -> bool {
        self.replaces_frame || self.sources.contains_key(name)
    }

    /// Whether one may have a part in the component of this name.
    pub fn touches_component(&self, name: &str) -> bool {
        self.replaces_components || self.sources.values().any(|source| source.text.contains(name))
    }

    /// The HTML with its values written and nothing left open. The `settled` parts of it, such as a
    /// page's article, are passed over. A fault that no template shows is placed at `call`.
    pub fn finish(
        &self,
        printed: Printed,
        settled: &[&str],
        call: &Span,
    ) -> (String, Vec<Diagnostic>) {
        let Printed { html, mut values } = printed;
        let arguments: Vec<String> = syntax::strings(call.text()).map(escape::html).collect();
        values.retain(|range| {
            let text = &html[range.clone()];
            !self.strings.contains(text) && !arguments.iter().any(|typed| typed == text)
        });
        let mut draft = draft(&html, values, settled);
        let mut faults = Vec::new();
        for (fault, line) in draft.close(true) {
            let at = self.place_of_opening(&fault.open, &line).unwrap_or(call);
            faults.push(fault.open.diagnostic(at.clone()));
        }
        let (html, refusals) = draft.finish();
        for refusal in refusals.iter().take(MAX_REFUSALS) {
            let fault = refusal.diagnostic(call.clone());
            faults.push(match self.place_of_value(&refusal.lead) {
                Some(at) if call.text().is_empty() => refusal.diagnostic(at),
                Some(at) => fault.related(at, "printed here"),
                None => fault,
            });
        }
        (html, faults)
    }

    /// The place in a template that is most like the printed `line`.
    fn place_of_opening(&self, open: &LeftOpen, line: &str) -> Option<&Span> {
        let places = self.left_open.iter().filter(|(its, _)| its == open).map(|(_, at)| at);
        places.max_by_key(|at| {
            let typed = at.source().text[at.range().start..].bytes();
            typed.zip(line.bytes()).take_while(|(a, b)| a == b).count()
        })
    }

    /// The first expression in a template that follows the markup `lead`.
    fn place_of_value(&self, lead: &str) -> Option<Span> {
        let typed = format!("{}{{{{", lead.rsplit('\n').next().filter(|lead| !lead.is_empty())?);
        self.sources.values().find_map(|source| {
            let end = source.text.find(&typed)? + typed.len();
            Some(source.span(end - 2..end + source.text[end..].find("}}")? + 2))
        })
    }
}

fn draft(html: &str, values: Vec<Range<usize>>, settled: &[&str]) -> Draft {
    let settled = settled.iter().filter(|part| part.contains('<')).filter_map(|part| {
        let start = memchr::memmem::find(html.as_bytes(), part.as_bytes())?;
        Some((start..start + part.len(), true))
    });
    let mut parts: Vec<_> = settled.chain(values.into_iter().map(|range| (range, false))).collect();
    parts.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    let (mut draft, mut done) = (Draft::default(), 0);
    for (range, is_settled) in parts {
        let start = range.start.max(done);
        if start >= range.end {
            continue;
        }
        draft.push_markup(&html[done..start]);
        match is_settled {
            true => draft.push_settled(&html[start..range.end]),
            false => draft.push_escaped(&html[start..range.end]),
        }
        done = range.end;
    }
    draft.push_markup(&html[done..]);
    draft
}
