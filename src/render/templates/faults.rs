//! Loads the templates, and turns Tera's errors into findings with a place.
//!
//! Tera has a type for an error of syntax, of rendering and of inheritance. An unknown filter,
//! function, component or template comes only as text that is laid out for a terminal, which
//! [`LaidOutError::in_text`] reads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Rule};
use base::source::{Source, Span};
use tera::{Error, ErrorKind, Tera};

use super::figures::{self, Addition};
use super::rules::TEMPLATE_ERROR;
use crate::site::ThemeFiles;

/// The templates by name.
pub type Sources = BTreeMap<String, Template>;

pub struct Template {
    typed: Arc<Source>,
    /// What Tera reads in it besides.
    additions: Vec<Addition>,
}

/// Gives Tera the templates, the site's own with the additions of [`figures`].
pub fn load(tera: &mut Tera, theme: &ThemeFiles) -> (Sources, Vec<Diagnostic>) {
    let template = |typed| Template { typed: Arc::clone(typed), additions: Vec::new() };
    let mut sources: Sources =
        theme.templates.iter().map(|(name, typed)| (name.clone(), template(typed))).collect();
    // A syntax error is best told of the text as it was typed.
    let diagnostics = load_as_typed(tera, &sources);
    let mut longer = Vec::new();
    for (name, Template { typed, additions }) in &mut sources {
        if theme.own.contains_key(name) && tera.contains_template(name) {
            *additions = figures::in_template(&typed.text);
        }
        if !additions.is_empty() {
            longer.push((name.clone(), figures::with_additions(&typed.text, additions)));
        }
    }
    // Tera takes all or none. Without the additions, it says where it cannot compute with a figure.
    if !longer.is_empty() && tera.add_raw_templates(longer).is_err() {
        sources.values_mut().for_each(|template| template.additions.clear());
    }
    (sources, diagnostics)
}

/// Adds every template that can be added, and reports the others.
///
/// Tera takes all of a batch or none, and stops at the first syntax error, so the faulty files are
/// taken out in turn. A template that only misses one of those goes without a finding of its own.
fn load_as_typed(tera: &mut Tera, sources: &Sources) -> Vec<Diagnostic> {
    let mut left: BTreeMap<&str, &str> =
        sources.iter().map(|(name, it)| (name.as_str(), it.typed.text.as_str())).collect();
    let mut diagnostics = Vec::new();
    while let Err(error) = tera.add_raw_templates(left.iter()) {
        let is_consequence = !diagnostics.is_empty();
        let before = left.len();
        for placed in placed(&error, sources) {
            left.remove(placed.template);
            if !(is_consequence && placed.misses_another) {
                diagnostics.push(placed.diagnostic);
            }
        }
        if left.len() == before {
            diagnostics.push(finding(&TEMPLATE_ERROR, Span::file("templates"), &error.to_string()));
            break;
        }
    }
    diagnostics
}

/// The finding for an error in rendering the template `name`.
pub fn in_template(error: &Error, sources: &Sources, name: &str) -> Diagnostic {
    placed(error, sources).into_iter().next().map_or_else(
        || finding(&TEMPLATE_ERROR, Span::file(format!("templates/{name}")), &message(error)),
        |placed| placed.diagnostic,
    )
}

/// The finding for an error in what a page wrote at `written`.
pub fn in_page(
    error: &Error,
    sources: &Sources,
    rule: &'static Rule,
    written: &Span,
) -> Diagnostic {
    let text = message(error);
    let fault = finding(rule, written.clone(), &text);
    match placed(error, sources).into_iter().next() {
        // A message with help comes from a built-in function, and is about the page's arguments.
        Some(inner) if !text.contains('\n') => fault.related(inner.diagnostic.span, "raised here"),
        _ => fault,
    }
}

/// A finding in a template.
struct TemplateFault<'a> {
    template: &'a str,
    diagnostic: Diagnostic,
    /// Whether the fault is that another template, or a component of one, is not loaded.
    misses_another: bool,
}

/// Each fault that `error` holds, if it is in one of the templates.
fn placed<'a>(error: &Error, sources: &'a Sources) -> Vec<TemplateFault<'a>> {
    let at = |name: &str, range: Range<usize>, text: &str, misses_another| {
        let (template, Template { typed, additions }) = sources.get_key_value(name)?;
        let offset = |offset| figures::typed_offset(offset, additions);
        let span = typed.span(offset(range.start)..offset(range.end));
        let diagnostic = finding(&TEMPLATE_ERROR, span, text);
        Some(TemplateFault { template, diagnostic, misses_another })
    };
    Vec::from_iter(match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
            at(report.filename(), report.span().range.clone(), report.message(), false)
        }
        ErrorKind::CircularExtend { tpl, .. } | ErrorKind::CircularInclude { tpl, .. } => {
            at(tpl, 0..0, &error.to_string(), false)
        }
        ErrorKind::MissingParent { current, .. } => at(current, 0..0, &error.to_string(), true),
        ErrorKind::Msg(text) if text.starts_with("error: ") => {
            let place = |report: LaidOutError| {
                let start = report.offset_in(&sources.get(report.template)?.typed.text);
                at(report.template, start..start, report.message, report.misses_another())
            };
            return LaidOutError::in_text(text).filter_map(place).collect();
        }
        // "Component `a` is defined in both `b.html` and `c.html`" names its files only in words.
        ErrorKind::Msg(text) => text.rsplit('`').find_map(|name| at(name, 0..0, text, false)),
        _ => None,
    })
}

/// An error that Tera has already laid out as `error: MESSAGE` and `--> TEMPLATE:LINE:COLUMN`.
struct LaidOutError<'a> {
    message: &'a str,
    template: &'a str,
    line: usize,
    column: usize,
}

impl<'a> LaidOutError<'a> {
    fn in_text(text: &'a str) -> impl Iterator<Item = Self> {
        text.lines().zip(text.lines().skip(1)).filter_map(|(first, second)| {
            let mut place = second.trim_start().strip_prefix("--> ")?.rsplitn(3, ':');
            let (column, line) = (place.next()?.parse().ok()?, place.next()?.parse().ok()?);
            let message = first.strip_prefix("error: ")?;
            Some(Self { message, template: place.next()?, line, column })
        })
    }

    fn misses_another(&self) -> bool {
        ["Unknown component", "Unknown template"].iter().any(|lead| self.message.starts_with(lead))
    }

    fn offset_in(&self, template: &str) -> usize {
        let lines = template.split_inclusive('\n').take(self.line.saturating_sub(1));
        let start: usize = lines.map(str::len).sum();
        let within = template[start..].chars().take(self.column.saturating_sub(1));
        start + within.map(char::len_utf8).sum::<usize>()
    }
}

fn message(error: &Error) -> String {
    match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
            report.message().to_owned()
        }
        other => {
            let text = other.to_string();
            LaidOutError::in_text(&text).next().map_or(&*text, |report| report.message).to_owned()
        }
    }
}

/// A second line of `text` is the help.
fn finding(rule: &'static Rule, span: Span, text: &str) -> Diagnostic {
    let (text, help) = text.split_once('\n').unwrap_or((text, ""));
    let mut letters = text.trim_end_matches('.').chars();
    let first = letters.next().into_iter().flat_map(char::to_lowercase);
    let fault = Diagnostic::new(rule, span, first.chain(letters).collect::<String>());
    if help.is_empty() { fault } else { fault.help(help) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_are_read_as_tera_words_them() {
        let text = "ü {{ 1 | nope }}\n{{ <nope /> }}\n{% include 'nope' %}";
        let error = Tera::new().add_raw_template("a.html", text).unwrap_err().to_string();
        let reports: Vec<_> = LaidOutError::in_text(&error).collect();
        let misses: Vec<_> =
            reports.iter().map(|it| (it.template, it.line, it.misses_another())).collect();
        assert_eq!(misses, [("a.html", 1, false), ("a.html", 2, true), ("a.html", 3, true)]);
        assert!(text[reports[0].offset_in(text)..].starts_with("nope"));
    }
}
