//! What a site's own templates print, made safe before it joins a page.
//!
//! Tera escapes a value in one way, wherever it stands. So it only marks the values here, and they
//! are written once the markup around them is known.

use std::sync::Arc;

use tera::Tera;

use crate::diagnostic::Diagnostic;
use crate::markup::{self, Draft, Open};
use crate::source::{Source, Span};

/// Stands for HTML that has been seen to already. Escaped text never holds it.
const SETTLED: char = '\u{3}';

/// Further values are left out too, but a finding for each would say nothing new.
const MAX_REFUSALS: usize = 100;

pub struct Output {
    /// The templates that are not the built-in ones.
    own: Vec<Arc<Source>>,
    /// What each of them leaves open when it is read alone, which another template may yet close.
    left_open: Vec<(Open, Span)>,
}

impl Output {
    pub fn new(tera: &mut Tera, own: Vec<Arc<Source>>) -> Self {
        tera.set_escape_fn(|value, out| out.write_all(markup::marked(value).as_bytes()));
        let left_open = own.iter().flat_map(|source| {
            let found = markup::close(&source.text, true).1.into_iter();
            found.map(|fault| (fault.open, source.span(fault.range)))
        });
        Self { left_open: left_open.collect(), own }
    }

    /// The HTML with its values written and nothing left open. The `settled` parts of it, such as a
    /// page's article, are passed over. A fault that no template shows is placed at `call`.
    pub fn finish(&self, html: &str, settled: &[&str], call: &Span) -> (String, Vec<Diagnostic>) {
        let mut html = html.replace(SETTLED, "");
        let stand_in = |index: usize| format!("{SETTLED}{index}{SETTLED}");
        let settled = || settled.iter().enumerate().filter(|(_, part)| part.contains('<'));
        for (index, part) in settled() {
            html = html.replace(part, &stand_in(index));
        }
        let mut draft = Draft::of_marked(&html);
        let mut faults = Vec::new();
        for (fault, line) in draft.close(true) {
            let at = self.place_of_opening(&fault.open, &line).unwrap_or(call);
            faults.push(fault.open.diagnostic(at.clone()));
        }
        let (mut html, refusals) = draft.finish();
        for refusal in refusals.iter().take(MAX_REFUSALS) {
            let fault = refusal.diagnostic(call.clone());
            faults.push(match self.place_of_value(&refusal.lead) {
                Some(at) if call.text().is_empty() => refusal.diagnostic(at),
                Some(at) => fault.related(at, "printed here"),
                None => fault,
            });
        }
        for (index, part) in settled() {
            html = html.replace(&stand_in(index), part);
        }
        (html, faults)
    }

    /// The place in a template that is most like the printed `line`.
    fn place_of_opening(&self, open: &Open, line: &str) -> Option<&Span> {
        let places = self.left_open.iter().filter(|(its, _)| its == open).map(|(_, at)| at);
        places.max_by_key(|at| {
            let typed = at.source().text[at.range().start..].bytes();
            typed.zip(line.bytes()).take_while(|(a, b)| a == b).count()
        })
    }

    /// The first expression in a template that follows the markup `lead`.
    fn place_of_value(&self, lead: &str) -> Option<Span> {
        let typed = format!("{}{{{{", lead.rsplit('\n').next().filter(|lead| !lead.is_empty())?);
        self.own.iter().find_map(|source| {
            let end = source.text.find(&typed)? + typed.len();
            Some(source.span(end - 2..end + source.text[end..].find("}}")? + 2))
        })
    }
}
