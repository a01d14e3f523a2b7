//! Reports `[text][label]` and `[^label]` whose label the page does not define.
//!
//! Brackets also stand in patterns and in the usage of commands, such as `[^0-9]` and `[-a][-b]`.
//! So there has to be a sign that a link was meant.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::suggest;
use base::text::is_word;

use crate::markdown::parser::{PageParser, link_key};
use crate::markdown::rules::UNDEFINED_LABEL;

/// Looking for a likely label compares with each of them.
const COST_OF_A_LABEL: usize = 256;

impl PageParser<'_> {
    /// `typed` is the whole of `[text][label]` or `[label][]`.
    pub(super) fn report_undefined_link(&mut self, typed: &str, label: &str, at: Span) {
        let Some(links) = self.definitions.map(|all| &all.links) else { return };
        let text = typed[1..].rsplit_once("][").map_or("", |(text, _)| text);
        let starts_a_word = |text: &str| text.starts_with(char::is_alphanumeric);
        if !starts_a_word(label) || !self.budget.scan(links.len() * COST_OF_A_LABEL) {
            return;
        }
        let mut labels: Vec<&str> = links.keys().map(String::as_str).collect();
        labels.sort_unstable();
        let meant = suggest::closest(&link_key(label), labels).filter(|_| label.len() > 3);
        if meant.is_some() || (text.contains(' ') && starts_a_word(text)) {
            let advice = format!("add a line `[{label}]: ADDRESS`, or write `\\[` for a bracket");
            self.report_label(format!("[{label}]"), suggest::meant_or(meant, &advice), at);
        }
    }

    pub(super) fn report_undefined_footnote(&mut self, label: &str, at: Span) {
        let Some(notes) = self.definitions.map(|all| &all.footnotes) else { return };
        let is_name = label.chars().all(|c| is_word(c) || c == '-')
            && label.split('-').all(|part| part.len() > 1);
        let is_number = label.parse::<u8>().is_ok_and(|number| number > 0);
        if (is_number || (is_name && !notes.is_empty()))
            && self.budget.scan(notes.len() * COST_OF_A_LABEL)
        {
            let meant = suggest::closest(label, notes.keys().map(String::as_str));
            let advice = format!("add a line `[^{label}]: TEXT`, or remove the mark");
            let help = suggest::meant_or(meant.filter(|_| !is_number), &advice);
            self.report_label(format!("[^{label}]"), help, at);
        }
    }

    fn report_label(&mut self, label: String, help: String, at: Span) {
        let message = format!("the page does not define `{label}`, so the brackets are shown");
        self.report(Diagnostic::new(&UNDEFINED_LABEL, at, message).help(help));
    }
}
